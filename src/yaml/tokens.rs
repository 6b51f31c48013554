//! The scanner's tokens, each with what surrounds it.

use std::ops::Range;

use granit_parser::{ScanError, Scanner, StrInput, TokenType};

pub struct Token<'a> {
    pub kind: TokenType<'a>,
    pub range: Range<usize>,
    pub column: usize,
    /// A bracket or brace is open before it.
    pub is_in_brackets: bool,
    pub follows_content: bool,
}

pub fn scan(text: &str) -> impl Iterator<Item = Result<Token<'_>, ScanError>> {
    let (mut depth, mut has_content) = (0usize, false);
    Scanner::with_options(StrInput::new(text), super::parse::options()).map_while(move |scanned| {
        let (span, kind) = match scanned {
            Ok(token) => token.into_parts(),
            Err(error) => return Some(Err(error)),
        };
        let (is_in_brackets, follows_content) = (depth > 0, has_content);
        match kind {
            TokenType::FlowMappingStart { .. } | TokenType::FlowSequenceStart { .. } => depth += 1,
            TokenType::FlowMappingEnd { .. } | TokenType::FlowSequenceEnd { .. } => depth = depth.saturating_sub(1),
            TokenType::Scalar { .. } => has_content = true,
            _ => {}
        }
        Some(Ok(Token { kind, range: span.byte_range()?, column: span.start.col(), is_in_brackets, follows_content }))
    })
}
