//! What Go's YAML reader and the parser here read differently, so that no verdict may rest on it.

use std::sync::Arc;

use granit_parser::{ScalarStyle, TokenType};

use super::disguise::Disguised;
use super::tokens::{self, Token};
use crate::source::{Location, Source};

pub struct Dispute {
    pub at: Location,
    /// Completes "the server …, and tokenwhy does not".
    pub server_does: &'static str,
    pub fix: &'static str,
}

/// The first such thing in a file's first document.
pub fn find(source: &Arc<Source>) -> Option<Dispute> {
    let disguised = Disguised::new(source.text.as_str().into());
    let text = &*disguised.text;
    let dispute = |offset, server_does, fix| {
        Some(Dispute { at: Location::on_line(source, disguised.offset(offset)), server_does, fix })
    };
    if let Some(offset) = text.find(['\u{85}', '\u{2028}', '\u{2029}']) {
        return dispute(offset, "takes this character for a line break", "delete it, or write it as an escape");
    }
    for token in tokens::scan(text) {
        let Token { kind, range, is_in_brackets, follows_content, .. } = match token {
            Ok(token) => token,
            Err(error) if error.info().contains("after document end marker") => {
                return dispute(error.marker().byte_offset()?, "reads past text after ...", "delete that text");
            }
            Err(_) => return None,
        };
        match kind {
            TokenType::DocumentStart { .. } if follows_content => return None,
            TokenType::Scalar { style: ScalarStyle::Plain { .. }, .. }
                if is_in_brackets && text.get(range.start..)?.starts_with('?') =>
            {
                return dispute(range.start, "takes this ? for the start of a key", "delete it, or quote the value");
            }
            TokenType::Tag { .. } if text.get(range.end..)?.starts_with([',', ']', '}']) => {
                return dispute(range.end, "needs a space to end a tag", "put a space here");
            }
            _ => {}
        }
    }
    None
}
