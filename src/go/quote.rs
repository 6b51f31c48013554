//! Strings as Go's `%q` prints them.

/// Whether a terminal shows `c` as a visible character or a plain space.
pub fn is_printable(c: char) -> bool {
    if c.is_ascii() {
        return !c.is_ascii_control();
    }
    // Rust escapes the same Unicode categories as Go, and combining marks only at the start of a string.
    String::from_iter(['a', c]).escape_debug().nth(1) == Some(c)
}

pub fn quote(text: &str) -> String {
    let mut out = String::with_capacity(text.len() + 2);
    out.push('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => out.extend(['\\', c]),
            '\x07'..='\r' => out.extend(['\\', char::from(b"abtnvfr"[c as usize - 7])]),
            _ if is_printable(c) => out.push(c),
            '\0'..='\x7f' => out += &format!("\\x{:02x}", c as u32),
            '\u{80}'..='\u{ffff}' => out += &format!("\\u{:04x}", c as u32),
            _ => out += &format!("\\U{:08x}", c as u32),
        }
    }
    out.push('"');
    out
}

/// `["a" "b"]`
pub fn quote_list(items: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let quoted: Vec<_> = items.into_iter().map(|item| quote(item.as_ref())).collect();
    format!("[{}]", quoted.join(" "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_what_go_escapes() {
        assert_eq!(quote("a\"\\\n\x1b\u{202e}e\u{301}例"), "\"a\\\"\\\\\\n\\x1b\\u202ee\u{301}例\"");
        assert_eq!(quote_list(["a", ""]), r#"["a" ""]"#);
    }
}
