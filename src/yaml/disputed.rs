//! What Go's YAML reader and the parser here read differently, so that no verdict may rest on it.

use std::sync::Arc;

use granit_parser::{ScalarStyle, Scanner, StrInput, TokenType};

use super::disguise::Disguised;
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
    let (mut flow_depth, mut has_content) = (0usize, false);
    for token in Scanner::with_options(StrInput::new(text), super::parse::options()) {
        let (span, kind) = match token {
            Ok(token) => token.into_parts(),
            Err(error) if error.info().contains("after document end marker") => {
                return dispute(error.marker().byte_offset()?, "reads past text after ...", "delete that text");
            }
            Err(_) => return None,
        };
        let range = span.byte_range()?;
        match kind {
            TokenType::DocumentStart { .. } if has_content => return None,
            TokenType::FlowMappingStart { .. } | TokenType::FlowSequenceStart { .. } => flow_depth += 1,
            TokenType::FlowMappingEnd { .. } | TokenType::FlowSequenceEnd { .. } => {
                flow_depth = flow_depth.saturating_sub(1)
            }
            TokenType::Scalar { style: ScalarStyle::Plain { .. }, .. }
                if flow_depth > 0 && text.get(range.start..)?.starts_with('?') =>
            {
                return dispute(range.start, "takes this ? for the start of a key", "delete it, or quote the value");
            }
            TokenType::Tag { .. } if text.get(range.end..)?.starts_with([',', ']', '}']) => {
                return dispute(range.end, "needs a space to end a tag", "put a space here");
            }
            TokenType::Scalar { .. } => has_content = true,
            _ => {}
        }
    }
    None
}
