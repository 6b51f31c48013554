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

    /// Turns to spaces what the parser stopped at, if Go reads past it: a comment that touches a quote or a bracket,
    /// or a tab between brackets. Says whether there was such a thing.
    pub fn mend(&mut self, offset: usize, is_in_brackets: bool) -> bool {
        let Some((before, rest)) = self.text.split_at_checked(offset) else { return false };
        let line_start = before.rfind('\n').map_or(0, |at| at + 1);
        let indentation = self.text[line_start..].bytes().take_while(|byte| b" \t".contains(byte)).count();
        let follows_plain_value = !before.trim_end().ends_with(['"', '\'', ',', ':', '[', ']', '{', '}']);
        let blanked = match line_start..line_start + indentation {
            _ if rest.starts_with('#') => offset..offset + rest.find(['\r', '\n']).unwrap_or(rest.len()),
            range if is_in_brackets && !follows_plain_value && self.text[range.clone()].contains('\t') => range,
            _ => return false,
        };
        self.text.to_mut().replace_range(blanked.clone(), &" ".repeat(blanked.len()));
        true
    }
}
