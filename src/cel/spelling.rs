//! How names and text are written in CEL.

use crate::go::is_printable;

const KEYWORDS: [&str; 4] = ["true", "false", "null", "in"];

/// Refused as variables, but allowed as fields.
pub const RESERVED_WORDS: [&str; 17] = [
    "as",
    "break",
    "const",
    "continue",
    "else",
    "for",
    "function",
    "if",
    "import",
    "let",
    "loop",
    "package",
    "namespace",
    "return",
    "var",
    "void",
    "while",
];

pub fn string_literal(text: &str) -> String {
    let mut literal = String::from("'");
    for c in text.chars() {
        match c {
            '\'' | '\\' => literal.extend(['\\', c]),
            _ if is_printable(c) => literal.push(c),
            '\0'..='\u{ffff}' => literal += &format!("\\u{:04x}", u32::from(c)),
            _ => literal += &format!("\\U{:08x}", u32::from(c)),
        }
    }
    literal + "'"
}

/// `claims.a.b`, or `claims['a-b']` where a name is no identifier.
pub fn claim_path(path: &[&str]) -> String {
    path.iter().fold("claims".to_owned(), |text, name| text + &accessor(name))
}

/// `.name` or `['name']`
pub fn accessor(name: &str) -> String {
    let is_field = name.starts_with(|c: char| !c.is_ascii_digit())
        && name.chars().all(|c| c == '_' || c.is_ascii_alphanumeric())
        && !KEYWORDS.contains(&name);
    if is_field { format!(".{name}") } else { format!("[{}]", string_literal(name)) }
}

/// Undoes Kubernetes' escapes, such as `__dot__`. `None` when `name` holds one that does not exist.
pub fn unescape_field(name: &str) -> Option<String> {
    let (mut plain, mut rest) = (String::new(), name);
    while let Some(at) = rest.find("__") {
        let after = &rest[at + 2..];
        let (word, tail) = after.split_at(after.find('_').unwrap_or(after.len()));
        let Some(tail) = tail.strip_prefix("__").filter(|_| !word.is_empty()) else {
            plain += &rest[..=at];
            rest = &rest[at + 1..];
            continue;
        };
        plain += &rest[..at];
        plain += match word {
            "underscores" => "__",
            "dot" => ".",
            "dash" => "-",
            "slash" => "/",
            _ if word.len() + 4 == name.len() && (KEYWORDS.contains(&word) || RESERVED_WORDS.contains(&word)) => word,
            _ => return None,
        };
        rest = tail;
    }
    Some(plain + rest)
}

/// Part of an expression on one short line, fit to show.
pub fn excerpt(source: &str) -> String {
    let line = source.split_whitespace().collect::<Vec<_>>().join(" ");
    let shown = line.chars().take(70).map(|c| if is_printable(c) { c } else { char::REPLACEMENT_CHARACTER });
    shown.chain(line.chars().nth(70).map(|_| '…')).collect()
}
