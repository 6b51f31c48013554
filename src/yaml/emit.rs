//! Writes YAML as kubectl does, quoting and folding included.

use serde_json::Value as Tree;

use super::{Value, scalar};

/// kubectl breaks a value at the first space past this column.
const WIDTH: usize = 80;

pub fn document(tree: &Tree) -> String {
    let mut out = String::new();
    block(&mut out, tree, 0);
    out
}

/// Puts every map's keys in kubectl's order: signs before numbers, numbers by value, and letters last.
pub fn sort_keys(tree: &mut Tree) {
    let Tree::Object(members) = tree else { return };
    let rank = |key: &str| -> Vec<_> {
        let chars: Vec<char> = key.chars().collect();
        let runs = chars.chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit());
        runs.map(|run| (run[0].is_alphabetic(), String::from_iter(run).parse::<u128>().ok(), run.len(), run[0]))
            .collect()
    };
    let mut sorted: Vec<_> = std::mem::take(members).into_iter().collect();
    sorted.sort_by_cached_key(|(key, _)| rank(key));
    *members = sorted.into_iter().collect();
    members.values_mut().for_each(sort_keys);
}

/// A string on one line, always quoted, for a suggested fix.
pub fn quoted(text: &str) -> String {
    format!("\"{}\"", text.chars().map(escaped).collect::<String>())
}

/// Continues the current line, whose column is `indent`, and ends the last one.
fn block(out: &mut String, tree: &Tree, indent: usize) {
    let margin = |out: &mut String| out.extend(std::iter::repeat_n(' ', if out.ends_with('\n') { indent } else { 0 }));
    match tree {
        Tree::Object(members) if !members.is_empty() => {
            for (key, value) in members {
                margin(out);
                string(out, key, indent, usize::MAX);
                let (separator, inner) = match value {
                    Tree::Object(members) if !members.is_empty() => (":\n", indent + 2),
                    Tree::Array(items) if !items.is_empty() => (":\n", indent),
                    _ => (": ", indent + 2),
                };
                *out += separator;
                block(out, value, inner);
            }
        }
        Tree::Array(items) if !items.is_empty() => {
            for item in items {
                margin(out);
                *out += "- ";
                block(out, item, indent + 2);
            }
        }
        Tree::String(text) => {
            string(out, text, indent, WIDTH);
            out.extend((!out.ends_with('\n')).then_some('\n'));
        }
        other => *out += &format!("{other}\n"),
    }
}

fn needs_escape(c: char) -> bool {
    c != '\n' && (!crate::go::is_printable(c) && c != '\u{a0}' || c > '\u{ffff}')
}

fn escaped(c: char) -> String {
    match c {
        '"' | '\\' => format!("\\{c}"),
        '\0' => "\\0".to_owned(),
        '\x07'..='\r' => format!("\\{}", char::from(b"abtnvfr"[c as usize - 7])),
        '\x1b' => "\\e".to_owned(),
        _ if !needs_escape(c) => c.to_string(),
        '\0'..='\u{ff}' => format!("\\x{:02X}", c as u32),
        '\u{100}'..='\u{ffff}' => format!("\\u{:04X}", c as u32),
        _ => format!("\\U{:08X}", c as u32),
    }
}

/// Whether some YAML reader would take it for a number, a boolean, a date or a time.
fn looks_typed(text: &str) -> bool {
    let is_in = |format: &&str| jiff::fmt::strtime::parse(format, text).is_ok_and(|parts| parts.to_date().is_ok());
    let formats = ["%Y-%m-%d", "%Y-%m-%d %H:%M:%S%.f", "%Y-%m-%dT%H:%M:%S%.fZ", "%Y-%m-%dT%H:%M:%S%.f%:z"];
    let is_date = text.as_bytes().get(4) == Some(&b'-') && formats.iter().any(is_in);
    let mut parts = text.trim_start_matches(['+', '-']).split('.').next().unwrap_or("").split(':');
    let is_base_60 = text.contains(':')
        && parts.next().is_some_and(|first| first.parse::<u64>().is_ok())
        && parts.all(|part| part.len() <= 2 && part.parse::<u8>().is_ok_and(|value| value < 60));
    is_date || is_base_60 || !matches!(scalar::resolve(text), Value::String(_))
}

fn looks_like_syntax(text: &str) -> bool {
    text.starts_with(|c| " #,[]{}&*!|>'\"%@`".contains(c))
        || ["- ", "? ", "---", "..."].iter().any(|start| text.starts_with(start))
        || matches!(text, "-" | "?")
        || text.ends_with([' ', ':'])
        || text.contains(": ")
        || text.contains(" #")
}

fn string(out: &mut String, text: &str, indent: usize, width: usize) {
    let is_multiline = text.contains('\n');
    if text.contains(needs_escape) || looks_typed(text) || is_multiline && (text.ends_with(' ') || text.contains(" \n"))
    {
        folded(out, &quoted(text), indent, width, true);
    } else if is_multiline {
        literal(out, text, indent);
    } else if looks_like_syntax(text) {
        folded(out, &format!("'{}'", text.replace('\'', "''")), indent, width, false);
    } else {
        folded(out, text, indent, width, false);
    }
}

fn literal(out: &mut String, text: &str, indent: usize) {
    let chomping = match text.strip_suffix('\n') {
        None => "-",
        Some(rest) if rest.is_empty() || rest.ends_with('\n') => "+",
        Some(_) => "",
    };
    *out += &format!("|{}{chomping}\n", if text.starts_with([' ', '\n']) { "2" } else { "" });
    for line in text.split_terminator('\n') {
        *out += &format!("{:1$}{line}\n", "", if line.is_empty() { 0 } else { indent });
    }
}

fn folded(out: &mut String, written: &str, indent: usize, width: usize, has_escapes: bool) {
    let mut column = out.rsplit('\n').next().unwrap_or("").chars().count();
    let chars: Vec<char> = written.chars().collect();
    let edge = if written.starts_with(['\'', '"']) { 2 } else { 1 };
    for (index, &c) in chars.iter().enumerate() {
        let is_inner = index >= edge && index + edge < chars.len();
        let breaks = c == ' ' && column > width && is_inner && chars[index - 1] != ' ';
        let space_follows = chars.get(index + 1) == Some(&' ');
        if breaks && (has_escapes || !space_follows) {
            *out += &format!("\n{:indent$}{}", "", if space_follows { "\\" } else { "" });
            column = indent + usize::from(space_follows);
        } else {
            out.push(c);
            column += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::Source;

    #[test]
    fn every_string_reads_back_as_itself() {
        let pieces = [
            "a",
            " ",
            "  ",
            "\n",
            "'",
            "\"",
            ": ",
            "#",
            "\t",
            "yes",
            "1",
            "-",
            "é",
            "😀",
            "\\",
            "word word word word ",
        ];
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..2000 {
            let text: String = (0..random.usize(..14)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            let written = document(&serde_json::json!({"a": {"b": [text], "c": text}}));
            let stream = crate::yaml::parse(&Source::new("", &*written));
            let read = &stream.documents[0];
            assert_eq!((read.all("a.b.*")[0].as_str(), read.str("a.c")), (Some(&*text), &*text), "{written}");
        }
    }
}
