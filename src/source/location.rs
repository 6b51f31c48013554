//! A place in a source, and the little of it that a report may quote.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use serde::Serialize;

use super::{Source, secrecy};

/// Longer values are shown by their key alone: they are certificates and keys, not something to read.
const LONGEST_QUOTED: usize = 200;
/// How much of a long expression is shown on each side of the part in question.
const MARGIN: usize = 80;

/// How a value's characters are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Bare,
    SingleQuoted,
    DoubleQuoted,
    /// A line that could not be parsed, so that nothing says which part of it is a secret.
    Unparsed,
}

#[derive(Clone)]
pub struct Location {
    source: Arc<Source>,
    /// The key and its value. Nothing outside it is ever quoted, since a neighbour may be a secret.
    frame: Range<u32>,
    value_start: u32,
    /// The part in question, when it is less than the frame.
    focus: Range<u32>,
    style: Style,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Position {
    pub file: String,
    pub line: usize,
    pub column: usize,
}

/// Text to show, and the bytes of it to underline.
pub struct Excerpt {
    pub position: Position,
    pub text: String,
    pub underline: Range<usize>,
}

fn narrow(range: Range<usize>) -> Range<u32> {
    range.start as u32..range.end.max(range.start) as u32
}

fn widen(range: &Range<u32>) -> Range<usize> {
    range.start as usize..range.end as usize
}

impl Location {
    pub fn new(source: &Arc<Source>, range: Range<usize>, style: Style) -> Self {
        let text = &source.text;
        let frame = narrow(text.floor_char_boundary(range.start)..text.ceil_char_boundary(range.end));
        Self { source: source.clone(), value_start: frame.start, focus: frame.clone(), frame, style }
    }

    /// The line that holds `offset`, with the character there in question.
    pub fn on_line(source: &Arc<Source>, offset: usize) -> Self {
        let offset = source.text.floor_char_boundary(offset.min(source.text.trim_end().len().saturating_sub(1)));
        let start = source.line_of(offset).1;
        let end = source.text[offset..].find(['\r', '\n']).map_or(source.text.len(), |length| offset + length);
        let focus = narrow(offset..source.text.ceil_char_boundary(offset + 1).min(end));
        Self { focus, ..Self::new(source, start..end, Style::Unparsed) }
    }

    pub fn source(&self) -> &Arc<Source> {
        &self.source
    }

    pub fn file(&self) -> &str {
        &self.source.name
    }

    /// The value as it stands in the file.
    pub fn written(&self) -> &str {
        &self.source.text[self.value_start as usize..self.frame.end as usize]
    }

    /// This value together with the key that precedes it.
    pub fn after_key(&self, key: &Self) -> Self {
        if !Arc::ptr_eq(&self.source, &key.source) || key.frame.start > self.frame.start {
            return self.clone();
        }
        let frame = key.frame.start..self.frame.end;
        Self { focus: frame.clone(), frame, ..self.clone() }
    }

    /// Points at some bytes of `value`, which is what this place decodes to.
    pub fn focused(&self, value: &str, range: Range<usize>) -> Self {
        Self { focus: self.trace(value, range), ..self.clone() }
    }

    /// Only some bytes of `value`, as a place of their own.
    pub fn part(&self, value: &str, range: Range<usize>) -> Self {
        let style = if self.style == Style::DoubleQuoted { Style::DoubleQuoted } else { Style::Bare };
        Self::new(&self.source, widen(&self.trace(value, range)), style)
    }

    /// Folding and indentation only add and remove white space, so the nth visible character of the value is the
    /// nth visible one in the file.
    fn trace(&self, value: &str, range: Range<usize>) -> Range<u32> {
        let visible =
            |end: usize| value[..value.floor_char_boundary(end)].chars().filter(|c| !c.is_whitespace()).count();
        let (skipped, count) = (visible(range.start), visible(range.end).saturating_sub(visible(range.start)).max(1));
        let skipped = skipped.min(visible(value.len()).saturating_sub(1));
        let mut wanted = visible_characters(self.written(), self.style).skip(skipped).take(count);
        let Some(first) = wanted.next() else { return self.frame.clone() };
        let (base, end) = (self.value_start as usize, wanted.last().map_or(first.end, |last| last.end));
        narrow(base + first.start..base + end)
    }

    /// The key alone stands for a value too long to show.
    fn shown(&self) -> (Range<usize>, Range<usize>) {
        let (text, frame) = (&self.source.text, widen(&self.frame));
        if self.focus != self.frame {
            return (frame, widen(&self.focus));
        }
        let whole = text[frame.clone()].trim_end();
        let key = &text[frame.start..self.value_start as usize];
        let short = match whole {
            _ if whole.len() <= LONGEST_QUOTED && !whole.contains('\n') => whole,
            _ if key.is_empty() => &whole[..whole.floor_char_boundary(24)],
            _ => key,
        };
        let range = frame.start..frame.start + short.lines().next().unwrap_or("").trim_end().len();
        (range.clone(), range)
    }

    /// The same place in the file that holds this document.
    fn outermost(&self) -> Self {
        let Some(host) = &self.source.host else { return self.clone() };
        let (frame, focus) = self.shown();
        let (frame, focus) = (host.trace(&self.source.text, frame), host.trace(&self.source.text, focus));
        Self { value_start: frame.start, frame, focus, ..host.clone() }.outermost()
    }

    fn is_bare_key(&self) -> bool {
        self.value_start == self.frame.start && self.focus == self.frame
    }

    pub fn position(&self) -> Position {
        let Self { source, focus, .. } = self.outermost();
        let (line, start) = source.line_of(focus.start as usize);
        let column = source.text[start..focus.start as usize].chars().count() + 1;
        Position { file: source.name.clone(), line, column }
    }

    pub fn excerpt(&self) -> Excerpt {
        let outer = self.outermost();
        let (text, (frame, focus)) = (&outer.source.text, outer.shown());
        let line_start = outer.source.line_of(focus.start).1;
        let start = text.floor_char_boundary(frame.start.max(line_start).max(focus.start.saturating_sub(MARGIN)));
        let focus_end = text.floor_char_boundary(focus.end.min(focus.start + 3 * LONGEST_QUOTED));
        let after = &text[focus_end..text.floor_char_boundary(frame.end.min(focus_end + MARGIN).max(focus_end))];
        let end = focus_end + after.find(['\r', '\n']).unwrap_or(after.len());

        let before = &text[line_start..start.max(line_start)];
        let is_indentation = before.len() < MARGIN && before.chars().all(|c| " \t-\"'".contains(c));
        let lead = if is_indentation { before } else { "… " };
        // Masked with what precedes it in the frame, where the name of a secret would stand.
        let context = text.floor_char_boundary(frame.start.max(line_start).min(start));
        let quoted = &text[context..frame.end.max(end)];
        let is_unsafe = self.style == Style::Unparsed && secrecy::mentions_secrets(&self.source.text);
        let masked = if is_unsafe { secrecy::mask_all_but_syntax(quoted) } else { secrecy::mask(quoted) };
        // A key keeps its colon, and an empty collection its closing bracket.
        let closing =
            text.get(end..=end).filter(|next| [":", "}", "]"].contains(next) && self.is_bare_key()).unwrap_or("");
        let shift = |offset: usize| lead.len() + offset - start;
        Excerpt {
            position: outer.position(),
            text: format!("{lead}{}{closing}", &masked[start - context..end - context]),
            underline: shift(focus.start)..shift(focus_end),
        }
    }
}

/// The bytes that write each character of a value other than white space.
fn visible_characters(written: &str, style: Style) -> impl Iterator<Item = Range<usize>> {
    let mut at =
        usize::from(matches!(style, Style::SingleQuoted | Style::DoubleQuoted) && written.starts_with(['"', '\'']));
    std::iter::from_fn(move || {
        loop {
            let mut rest = written.get(at..)?.chars();
            let (first, second) = (rest.next()?, rest.next().unwrap_or(' '));
            let (length, visible) = match (style, first, second) {
                (Style::SingleQuoted, '\'', '\'') => (2, true),
                (Style::DoubleQuoted, '\\', 'x') => (4, true),
                (Style::DoubleQuoted, '\\', 'u') => (6, true),
                (Style::DoubleQuoted, '\\', 'U') => (10, true),
                (Style::DoubleQuoted, '\\', c) => (1 + c.len_utf8(), !c.is_whitespace() && !"nrtfvN_LP".contains(c)),
                _ => (first.len_utf8(), !first.is_whitespace()),
            };
            let start = at;
            at = written.ceil_char_boundary(at + length);
            if visible {
                return Some(start..at);
            }
        }
    })
}

impl fmt::Debug for Location {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", self.position())
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}
