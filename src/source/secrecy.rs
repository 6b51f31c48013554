//! Keeps secrets and terminal control codes out of what is printed.

use std::borrow::Cow;
use std::ops::Range;

use crate::go::is_printable;

const SECRET_NAMES: [&str; 6] = ["secret", "password", "token", "key-data", "private_key", "privatekey"];
/// The members of a JSON Web Key that hold private material.
const PRIVATE_MEMBERS: [&str; 7] = ["\"d\"", "\"p\"", "\"q\"", "\"dp\"", "\"dq\"", "\"qi\"", "\"k\""];

/// A line of the user's file with its secrets overwritten by `*`, byte for byte so that offsets still hold.
pub fn mask(text: &str) -> String {
    let mut masked = text.to_owned();
    for range in credentials(text).into_iter().chain(named_secrets(text, false)) {
        masked.replace_range(range.clone(), &"*".repeat(range.len()));
    }
    masked
}

pub fn mentions_secrets(text: &str) -> bool {
    let text = text.to_ascii_lowercase();
    SECRET_NAMES.iter().chain(&["key:", "key\"", "private key", "proxy"]).any(|name| text.contains(name))
}

/// Like [`mask`], leaving only the line's own key and what YAML reads as syntax.
pub fn mask_all_but_syntax(line: &str) -> String {
    let is_key = |start: &str| {
        start.trim_start_matches([' ', '\t', '-']).chars().all(|c| c.is_ascii_alphabetic() || "-_".contains(c))
    };
    let kept = line.split_once(": ").filter(|(start, _)| is_key(start)).map_or("", |(key, _)| key);
    let hide = |byte: u8| if b" \t:,\"'{}[]".contains(&byte) { char::from(byte) } else { '*' };
    kept.chars().chain(line[kept.len()..].bytes().map(hide)).collect()
}

/// A message with each password, signature, private key and secret JSON member replaced by `***`.
pub fn scrub(text: &str) -> String {
    let mut ranges: Vec<_> = credentials(text).into_iter().chain(named_secrets(text, true)).collect();
    ranges.sort_by_key(|range| range.start);
    let (mut scrubbed, mut done) = (String::with_capacity(text.len()), 0);
    for range in ranges.into_iter().filter(|range| !range.is_empty()) {
        if range.start >= done {
            scrubbed += &text[done..range.start];
            scrubbed += "***";
        }
        done = done.max(range.end);
    }
    scrubbed + &text[done..]
}

pub fn is_token_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || "-_.".contains(c)
}

/// An argument or a path that is echoed may be a token in the wrong place, whole, wrapped or in part.
pub fn without_tokens(text: &str) -> String {
    let is_random = |run: &&str| {
        run.len() >= 40
            && [char::is_uppercase, char::is_lowercase, char::is_numeric].into_iter().all(|kind| run.contains(kind))
    };
    match text.split(|c| !is_token_character(c)).find(is_random).and_then(|run| text.split_once(run)) {
        Some((before, after)) => {
            let after = after.trim_start_matches(|c: char| is_token_character(c) || c.is_whitespace());
            // What follows may repeat it.
            format!("{before}***{}", after.split(|c| !is_token_character(c)).find(is_random).map_or(after, |_| ""))
        }
        None => text.to_owned(),
    }
}

/// Secrets that their shape gives away.
fn credentials(text: &str) -> Vec<Range<usize>> {
    let run = |start: usize, within: fn(char) -> bool| {
        start..text[start..].find(|c| !within(c)).map_or(text.len(), |length| start + length)
    };
    let mut found = Vec::new();
    for (at, _) in text.match_indices("://") {
        let authority = run(at + 3, |c| c != '/' && c != '"' && !c.is_whitespace());
        // `https://issuer#ada@example.com` is a username, not a login.
        let is_host = |front: &str| front.split_once(':').is_none_or(|(_, port)| port.parse::<u16>().is_ok());
        let written = &text[authority.clone()];
        let written =
            written.split_once(['#', '?']).filter(|(front, _)| is_host(front)).map_or(written, |(front, _)| front);
        found.extend(written.rfind('@').map(|length| authority.start..authority.start + length));
    }
    let mut done = 0;
    for (at, _) in text.match_indices(".eyJ") {
        if at >= done {
            let rest = run(at + 1, |c| is_token_character(c) || c == '=');
            found.extend(text[rest.clone()].find('.').map(|length| rest.start + length + 1..rest.end));
            done = rest.end;
        }
    }
    if let Some(at) = text.find("PRIVATE KEY-----") {
        let start = at + "PRIVATE KEY-----".len();
        found.push(start..text.rfind("-----END").filter(|&end| end > start).unwrap_or(text.len()));
    }
    found
}

/// The values of `clientSecret: x`, `--client-secret=x` and `"access_token": "x"`. Prose has colons too, so in a
/// message only JSON members and query parameters count.
fn named_secrets(text: &str, in_prose: bool) -> Vec<Range<usize>> {
    let (mut found, mut done) = (Vec::new(), 0);
    for (at, separator) in text.match_indices([':', '=']) {
        let name = text[..at].trim_end_matches(' ');
        let bare = name.trim_end_matches(['"', '\'', '\\']).as_bytes();
        let ends_in = |word: &&str| bare[bare.len().saturating_sub(word.len())..].eq_ignore_ascii_case(word.as_bytes());
        let is_secret = SECRET_NAMES.iter().any(ends_in) || PRIVATE_MEMBERS.iter().any(|member| name.ends_with(member));
        let is_prose =
            separator == ":" && !name.ends_with('"') || text[at + 1..].starts_with(['=', ' ']) && separator == "=";
        if at < done || !is_secret || in_prose && is_prose {
            continue;
        }
        let value = text[at + 1..].trim_start_matches(' ');
        let (value, ends): (&str, &[char]) = match value.strip_prefix('"') {
            Some(inside) if in_prose => (inside, &['"']),
            None if in_prose && separator == ":" => continue,
            None if in_prose => (value, &['&', ' ', '"']),
            _ => (value, &['\n']),
        };
        let start = text.len() - value.len();
        done = start + value.find(ends).unwrap_or(value.len());
        found.push(start..done);
    }
    found
}

/// A character that moves the cursor, starts a sequence, or reorders the text around it.
pub fn is_control(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Text with everything that a terminal would act on, or hide, written as an escape.
pub fn escape(text: &str) -> Cow<'_, str> {
    escape_where(text, |c| !is_printable(c))
}

pub fn escape_where(text: &str, needs_escape: impl Fn(char) -> bool) -> Cow<'_, str> {
    if !text.contains(&needs_escape) {
        return Cow::Borrowed(text);
    }
    text.chars().map(|c| if needs_escape(c) { c.escape_default().to_string() } else { c.to_string() }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn messages_lose_their_secrets() {
        assert_eq!(scrub("via http://me:p@ss@proxy:3128/a@b"), "via http://***@proxy:3128/a@b");
        assert_eq!(scrub("https://idp:8443#ada@example.com"), "https://idp:8443#ada@example.com");
        assert_eq!(scrub("got eyJh.eyJp.c2ln and more"), "got eyJh.eyJp.*** and more");
        assert_eq!(
            scrub(r#"{"n": "a", "d": "b", "access_token":"c"}"#),
            r#"{"n": "a", "d": "***", "access_token":"***"}"#
        );
        assert_eq!(scrub("https://a/b?access_token=c&d=e"), "https://a/b?access_token=***&d=e");
        assert_eq!(scrub("oidc: verify token: expired"), "oidc: verify token: expired");
    }

    #[test]
    fn quoted_lines_keep_their_length() {
        assert_eq!(mask("clientSecret: a b: ü"), "clientSecret: *******");
    }

    #[test]
    fn control_codes_become_text() {
        assert_eq!(escape("a\x1b[2J\n\u{202e}é"), "a\\u{1b}[2J\\n\\u{202e}é");
    }
}
