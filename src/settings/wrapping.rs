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

/// A script, cut round the here-document that holds its first line of YAML.
pub struct Script {
    /// `None` when a shell would change the text, or the document does not end.
    pub document: Option<Arc<Source>>,
    pub rest: Vec<Arc<Source>>,
}

/// `None` for any other text, YAML that holds a script included.
pub fn script(source: &Arc<Source>, is_yaml: impl Fn(&str) -> bool) -> Option<Script> {
    let (first, _) = lines(source).find(|(_, line)| is_yaml(line))?;
    let openers = lines(source).take_while(|&(at, _)| at < first).filter_map(|(at, line)| Some((at, opening(line)?)));
    let (opener, (closer, is_quoted)) = openers.last()?;
    let mut after = lines(source).skip_while(|&(at, _)| at <= opener).peekable();
    let start = after.peek()?.0;
    let end = after.find(|(_, line)| line.trim_start() == closer).map_or(start, |(at, _)| at);
    let [before, document, after] =
        [0..start, start..end, end..source.text.len()].map(|range| Source::embedded(&part_of(source, range)));
    let is_expanded = !is_quoted && document.text.contains(['$', '`', '\\']) || document.text.starts_with('\t');
    Some(Script { document: (end > first && !is_expanded).then_some(document), rest: vec![before, after] })
}

/// For `cat <<'EOF' > file`: `EOF`, and that it is quoted.
fn opening(line: &str) -> Option<(&str, bool)> {
    let (command, rest) = line.split_once("<<")?;
    let rest = rest.trim_start_matches(['-', ' ']);
    let bare = rest.trim_start_matches(['\'', '"', '\\']);
    let word = bare.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next()?;
    (!word.is_empty() && !command.contains('#')).then_some((word, bare.len() < rest.len()))
}
