//! What Go's YAML reader refuses in a file's first document, and the parser here lets pass.

use std::sync::Arc;

use granit_parser::{ScalarStyle, TokenType};

use super::Error;
use super::disguise::Disguised;
use super::tokens::{self, Token};
use crate::source::{Location, Source};

pub fn refusal(source: &Arc<Source>) -> Option<Error> {
    let disguised = Disguised::new(source.text.as_str().into());
    let (offset, message) = scan(&disguised.text)?;
    Some(Error {
        message: message.to_owned(),
        at: Location::on_line(source, disguised.offset(offset)),
        is_limit: false,
    })
}

fn scan(text: &str) -> Option<(usize, &'static str)> {
    let mut key_column = 0;
    let (mut gap_start, mut follows_plain, mut follows_dash) = (0, false, false);
    for Token { kind, range, column, is_in_brackets, follows_content } in tokens::scan(text).map_while(Result::ok) {
        let (written, gap) = (text.get(range.clone())?, text.get(gap_start..range.start).unwrap_or(""));
        let is_block_scalar =
            matches!(kind, TokenType::Scalar { style: ScalarStyle::Literal { .. } | ScalarStyle::Folded { .. }, .. });
        let tab = match is_block_scalar {
            true => tab_in_block(text.get(gap_start..range.end).unwrap_or("")),
            // A plain value swallows the tabs after it that are indented further than its key.
            false => indenting_tab(gap, follows_dash, if follows_plain { key_column } else { usize::MAX }),
        };
        if let Some(at) = tab.filter(|_| !is_in_brackets) {
            return Some((gap_start + at, "a tab stands where only spaces may"));
        }
        let message = match &kind {
            TokenType::DocumentStart { .. } | TokenType::DocumentEnd { .. } if follows_content => return None,
            TokenType::DocumentEnd { .. } => Some("the file starts with the end of a document"),
            TokenType::ReservedDirective { .. } => Some("unknown directive"),
            TokenType::VersionDirective { .. } => (!written.contains("1.1")).then_some("only YAML 1.1 is read"),
            TokenType::Anchor { name, .. } => (!name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c)))
                .then_some("an anchor's name takes only letters, digits, - and _"),
            TokenType::Value { .. } if is_in_brackets => {
                gap.contains('\n').then_some("a key and its colon must share a line")
            }
            TokenType::Scalar { style: ScalarStyle::Plain { .. }, .. } if is_in_brackets => (written.contains('?')
                || written.starts_with(':'))
            .then_some("between braces or brackets, a value with ? needs quotes"),
            TokenType::Scalar { style: ScalarStyle::DoubleQuoted { .. }, .. } => {
                has_json_escape(written).then_some("YAML 1.1 has no \\/ and no escaped surrogate pairs")
            }
            _ => None,
        };
        if let Some(message) = message {
            return Some((range.start, message));
        }
        if matches!(kind, TokenType::Key { .. }) {
            key_column = column;
        }
        follows_dash = matches!(kind, TokenType::BlockEntry { .. });
        follows_plain = matches!(kind, TokenType::Scalar { style: ScalarStyle::Plain { .. }, .. });
        // The parser puts the white space after a dash, or the dash itself, on either side of that token.
        gap_start = if follows_dash {
            text[..range.end].rfind('-').map_or(range.end, |dash| dash + 1)
        } else {
            range.end.max(gap_start)
        };
    }
    None
}

/// A tab before anything else on a line of `gap`, at most `deepest` columns in.
fn indenting_tab(gap: &str, counts_first_line: bool, deepest: usize) -> Option<usize> {
    let starts = gap.match_indices('\n').map(|(at, _)| at + 1).chain(counts_first_line.then_some(0));
    starts.map(|start| (start, gap[start..].bytes().take_while(|&byte| byte == b' ').count())).find_map(
        |(start, spaces)| (gap[start + spaces..].starts_with('\t') && spaces <= deepest).then_some(start + spaces),
    )
}

/// A tab within the indentation of a block scalar, which its first line sets unless its header does.
fn tab_in_block(block: &str) -> Option<usize> {
    let (header, lines) = block.split_once('\n')?;
    let first = lines.lines().find(|line| !line.trim_start_matches(' ').is_empty())?;
    let indent = first.len() - first.trim_start_matches(' ').len();
    let deepest = if first[indent..].starts_with('\t') { usize::MAX } else { indent.checked_sub(1)? };
    indenting_tab(block, false, deepest).filter(|_| !header.contains(|c: char| c.is_ascii_digit()))
}

fn has_json_escape(written: &str) -> bool {
    let is_surrogate = |rest: &str| {
        rest.get(1..5).and_then(|hex| u16::from_str_radix(hex, 16).ok()).is_some_and(|unit| unit >> 11 == 0x1b)
    };
    written
        .replace("\\\\", "")
        .split('\\')
        .skip(1)
        .any(|rest| rest.starts_with('/') || rest.starts_with('u') && is_surrogate(rest))
}
