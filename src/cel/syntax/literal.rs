//! The values of number, string and bytes tokens.

use ::cel::parser::pratt_parser::TokenKind;

use crate::cel::Span;
use crate::cel::problem::{Cause, Problem};
use crate::cel::spelling::excerpt;
use crate::cel::value::Value;
use crate::go::float;
use crate::version::{Feature, Version};

pub fn number(kind: TokenKind, token: &str, negative: bool) -> Option<Value<'static>> {
    if kind == TokenKind::TokFloat {
        return float::parse(token).map(|number| Value::Double(if negative { -number } else { number }));
    }
    let digits = token.trim_end_matches(['u', 'U']);
    let (digits, radix) = digits.strip_prefix("0x").map_or((digits, 10), |digits| (digits, 16));
    let magnitude = u64::from_str_radix(digits, radix).ok()?;
    match kind {
        TokenKind::TokUint => Some(Value::Uint(magnitude)),
        _ => i64::try_from(i128::from(magnitude) * if negative { -1 } else { 1 }).ok().map(Value::Int),
    }
}

pub fn quoted(token: &str, span: Span, version: Version) -> Result<Value<'static>, Problem> {
    let (prefix, body) = token.split_at(token.find(['\'', '"']).unwrap_or(0));
    let prefix = prefix.to_ascii_lowercase();
    if prefix == "rb" {
        return Err(Problem::new(Cause::Other, span, "Syntax error: raw bytes are written br, not rb"));
    }
    let quotes = if body.starts_with("'''") || body.starts_with("\"\"\"") { 3 } else { 1 };
    let body = body.get(quotes..body.len().saturating_sub(quotes)).unwrap_or_default();
    let body = body.replace("\r\n", "\n").replace('\r', "\n");
    let is_bytes = prefix.contains('b');
    let (mut bytes, mut rest) = (Vec::new(), body.as_str());
    while let Some((plain, escape)) = rest.split_once('\\').filter(|_| !prefix.contains('r')) {
        let Some((c, length)) = escaped(escape, is_bytes, version) else {
            let written = excerpt(&escape[..escape.ceil_char_boundary(1)]);
            let problem = Problem::new(Cause::BadEscape, span, format!("Syntax error: invalid escape '\\{written}'"));
            return Err(
                problem.saying(format!("CEL cannot read the escape \\{written}; double the backslash to keep it"))
            );
        };
        bytes.extend(plain.bytes());
        if is_bytes {
            bytes.push(c as u8)
        } else {
            bytes.extend(c.to_string().bytes())
        }
        rest = &escape[length..];
    }
    bytes.extend(rest.bytes());
    Ok(if is_bytes { Value::Bytes(bytes.into()) } else { String::from_utf8_lossy(&bytes).into_owned().into() })
}

/// The character that the text after a backslash stands for, and how many bytes spell it.
fn escaped(text: &str, is_bytes: bool, version: Version) -> Option<(char, usize)> {
    let (digits, radix) = match text.chars().next()? {
        c @ ('\\' | '\'' | '"' | '`' | '?') => return Some((c, 1)),
        '0'..='3' => (0..3, 8),
        'x' | 'X' => (1..3, 16),
        'u' if !is_bytes => (1..5, 16),
        'U' if !is_bytes => (1..9, 16),
        c => return "abtnvfr".find(c).map(|at| (char::from(7 + at as u8), 1)),
    };
    let code = u32::from_str_radix(text.get(digits.clone()).filter(|digits| !digits.starts_with('+'))?, radix).ok()?;
    let replaced = (0xd800..0xe000).contains(&code) && !version.has(Feature::CelSurrogatesRefused);
    Some((if replaced { char::REPLACEMENT_CHARACTER } else { char::from_u32(code)? }, digits.end))
}
