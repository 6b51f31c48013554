//! Go's YAML reader takes a few things that the parser here refuses. They are hidden from it, and put back afterwards.

use std::borrow::Cow;

/// Private-use characters that stand in for the `:` of `{prefix: sso:}`, the `-` of `[a, -]` and the `\` of `"\'"`.
const STAND_INS: [(u8, char); 3] = [(b':', '\u{10fffb}'), (b'-', '\u{10fffc}'), (b'\\', '\u{10fffd}')];
/// Each is this much longer than the byte that it replaces.
const GROWTH: usize = 3;

pub struct Disguised<'a> {
    pub text: Cow<'a, str>,
    /// Where the stand-ins are, in `text`.
    places: Vec<usize>,
}

impl<'a> Disguised<'a> {
    pub fn new(text: Cow<'a, str>) -> Self {
        let bytes = text.as_bytes();
        let (mut hidden, mut places, mut done) = (String::new(), Vec::new(), 0);
        for (at, pair) in bytes.windows(2).enumerate().filter(|(_, pair)| matches!(pair[1], b',' | b']' | b'}' | b'\''))
        {
            let before = at.checked_sub(1).map_or(b'\n', |previous| bytes[previous]);
            let (_, stand_in) = match *pair {
                [b'\\', b'\''] if bytes[..at].iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 0 => {
                    STAND_INS[2]
                }
                [_, b'\''] => continue,
                [b':', _] if !b"\"']} ".contains(&before) => STAND_INS[0],
                [b'-', _] if b" [{,".contains(&before) => STAND_INS[1],
                _ => continue,
            };
            hidden += &text[done..at];
            places.push(hidden.len());
            hidden.push(stand_in);
            done = at + 1;
        }
        Self { text: if places.is_empty() { text } else { Cow::Owned(hidden + &text[done..]) }, places }
    }

    /// The same place in the original text.
    pub fn offset(&self, offset: usize) -> usize {
        offset.saturating_sub(GROWTH * self.places.partition_point(|&place| place < offset))
    }

    pub fn restore<'v>(&self, value: &'v str, has_escapes: bool) -> Cow<'v, str> {
        if self.places.is_empty() || value.is_ascii() {
            return Cow::Borrowed(value);
        }
        let original =
            |c: char| STAND_INS.iter().find(|(_, stand_in)| *stand_in == c).map_or(c, |(byte, _)| char::from(*byte));
        value.chars().filter(|&c| !has_escapes || c != STAND_INS[2].1).map(original).collect()
    }

    /// Go needs no space before a comment that follows a quote or a bracket.
    pub fn blank_comment(&mut self, offset: usize) -> bool {
        let Some(rest) = self.text.get(offset..).filter(|rest| rest.starts_with('#')) else { return false };
        let length = rest.find(['\r', '\n']).unwrap_or(rest.len());
        self.text.to_mut().replace_range(offset..offset + length, &" ".repeat(length));
        true
    }
}
