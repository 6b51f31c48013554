//! Documents that come inside other text: a shell script, `kubectl describe` output, or a longer paste.

use std::ops::Range;
use std::sync::Arc;

use crate::source::{Location, Source, Style, Text};

fn part_of(source: &Arc<Source>, range: Range<usize>) -> Text {
    Text::new(source.text.get(range.clone()).unwrap_or(""), &Some(Location::new(source, range, Style::Bare)))
}

/// Each with its offset, and without its end.
fn lines(source: &Source) -> impl Iterator<Item = (usize, &str)> {
    source.text.split_inclusive('\n').scan(0, |end, line| {
        *end += line.len();
        Some((*end - line.len(), line.trim_end()))
    })
}

/// The text between one `---` and the next.
pub fn pieces(source: &Arc<Source>) -> impl Iterator<Item = Arc<Source>> {
    let ends = source.text.match_indices("\n---").map(|(at, _)| at + 1).chain([source.text.len()]);
    ends.scan(0, |start, end| Some(Source::embedded(&part_of(source, std::mem::replace(start, end)..end))))
}

/// The keys and values in what `kubectl describe configmap` prints.
pub fn described_entries(source: &Arc<Source>) -> Vec<(String, Text)> {
    let mut lines = lines(source);
    if !lines.any(|(_, line)| line == "Data") || lines.next().is_none_or(|(_, line)| line != "====") {
        return Vec::new();
    }
    let lines: Vec<_> = lines.chain([(source.text.len(), ""), (source.text.len(), "====")]).collect();
    let headings: Vec<_> = (1..lines.len()).filter(|&index| matches!(lines[index].1, "----" | "====")).collect();
    let entry = |pair: &[usize]| {
        let range = lines[pair[0] + 1].0..lines[pair[1] - 1].0;
        Some((lines[pair[0] - 1].1.strip_suffix(':')?.to_owned(), part_of(source, range)))
    };
    headings.windows(2).filter_map(entry).collect()
}

/// A script's here-documents and the commands between them. Empty for any other text.
pub fn script_parts(source: &Arc<Source>) -> Vec<Arc<Source>> {
    let (mut parts, mut start, mut lines) = (Vec::new(), 0, lines(source).peekable());
    while let Some((_, line)) = lines.next() {
        let Some((closer, &(body, _))) = closing_word(line).zip(lines.peek()) else { continue };
        let Some((end, _)) = lines.find(|(_, line)| line.trim_start() == closer) else { break };
        parts.extend([start..body, body..end]);
        start = end;
    }
    parts.extend((start > 0).then_some(start..source.text.len()));
    parts.into_iter().map(|range| Source::embedded(&part_of(source, range))).collect()
}

/// `EOF`, for `cat <<'EOF' > file`. An indented line, an item or a field is taken for YAML that holds a script.
fn closing_word(line: &str) -> Option<&str> {
    let (command, rest) = line.split_once("<<")?;
    let is_command = !command.starts_with([' ', '\t', '#', '-', '"', '{']) && !command.contains(": ");
    let word = rest.trim_start_matches(['-', ' ', '\'', '"', '\\']).split([' ', '\'', '"', '>', '|']).next()?;
    (is_command && word.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')).then_some(word)
}
