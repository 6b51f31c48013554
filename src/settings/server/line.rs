//! One line of pasted text, split into words as the program that wrote or reads it would.

use std::ops::Range;
use std::sync::{Arc, LazyLock};

use regex::Regex;

use crate::source::{Location, Source, Style, Text};

const MICROK8S: [(&str, &str); 5] = [
    ("${SNAP_DATA}", "/var/snap/microk8s/current"),
    ("$SNAP_DATA", "/var/snap/microk8s/current"),
    ("${SNAP_COMMON}", "/var/snap/microk8s/common"),
    ("$SNAP_COMMON", "/var/snap/microk8s/common"),
    ("${SNAP}", "/snap/microk8s/current"),
];

/// grep's `file:`, `12:` or `file-12-`, before the line that it found.
static GREP_LABEL: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r"^(?:(?:[^\s=:#-][^\s=:]*[:-])?[0-9]+[:-]|[^\s=:#]*[/.][^\s=:]*:)").ok());

#[derive(Clone, Copy, PartialEq)]
pub enum Quotes {
    /// They group words, and are then removed.
    Shell,
    /// In `ps` output any that remain are part of the value.
    Kept,
    /// MicroK8s deletes them, and splits at every space.
    Deleted,
}

/// Without its indentation, or grep's label.
#[derive(Clone)]
pub struct Line<'a> {
    source: &'a Arc<Source>,
    start: usize,
    pub text: &'a str,
}

pub fn lines(source: &Arc<Source>) -> impl Iterator<Item = Line<'_>> {
    let lines = source.text.split_inclusive(['\n', '\r']).scan(0, move |next, whole| {
        let label = GREP_LABEL.as_ref().and_then(|label| label.find(whole)).map_or(0, |label| label.end());
        let text = whole[label..].trim_start();
        *next += whole.len();
        Some(Line { source, start: *next - text.len(), text: text.trim_end() })
    });
    lines.filter(|line| !line.text.is_empty())
}

/// Whether `c`, which `next` follows, ends a command or is the syntax of a list such as `["--a=1", --b=2]`.
fn is_punctuation(started: &str, c: char, next: Option<char>, is_list: bool) -> bool {
    let is_quoted = ['"', '\''].iter().any(|&quote| started.starts_with(quote) && started.ends_with(quote));
    let ends_word = next.is_none_or(char::is_whitespace);
    match c {
        ';' => true,
        '&' => ends_word,
        '[' => started.is_empty(),
        ',' | ']' => is_quoted || is_list && ends_word,
        _ => false,
    }
}

impl Line<'_> {
    fn word(&self, value: impl Into<String>, from: usize, to: usize) -> Text {
        let at = Location::new(self.source, self.start + from..self.start + to, Style::Bare);
        Text { value: value.into(), at: Some(at) }
    }

    pub fn part(&self, range: Range<usize>) -> Text {
        self.word(&self.text[range.clone()], range.start, range.end)
    }

    pub fn is_continued(&self) -> bool {
        self.text.ends_with(['\\', '`'])
    }

    pub fn whole(&self) -> Text {
        self.word(self.text, 0, self.text.len())
    }

    /// The YAML scalar that `rest`, the end of this line, holds; and whether it is quoted.
    fn scalar(&self, rest: &str) -> (Text, bool) {
        let rest = rest.trim_start();
        let from = self.text.len() - rest.len();
        let written = rest.split(" #").next().unwrap_or(rest).trim_end();
        let inner = ['"', '\''].into_iter().find_map(|quote| written.strip_prefix(quote)?.strip_suffix(quote));
        (self.word(inner.unwrap_or(written), from, from + written.len()), inner.is_some())
    }

    pub fn list_item(&self) -> Option<(Text, bool)> {
        self.text.strip_prefix("- ").map(|rest| self.scalar(rest))
    }

    /// YAML's `key: value`, perhaps as the first of an item.
    pub fn field(&self) -> Option<(&str, Text)> {
        let (key, rest) = self.text.strip_prefix("- ").unwrap_or(self.text).split_once(": ")?;
        let key = key.trim_matches(['"', '\'']);
        key.chars().all(|c| c.is_ascii_alphanumeric() || c == '-').then(|| (key, self.scalar(rest).0))
    }

    /// A line that is one `--name=value`, whose value may then hold spaces.
    pub fn whole_flag(&self) -> Option<Text> {
        let (flag, _) = self.scalar(self.text);
        let is_one_flag = flag.starts_with("--oidc") && flag.split(' ').next()?.contains('=') && !flag.contains(" -");
        let ends_command = flag.ends_with([';', '&']) || flag.contains(';') && flag.contains(' ');
        (is_one_flag && !ends_command && !flag.contains(['"', '\'', '\\', '`'])).then_some(flag)
    }

    /// `ps` puts a time of day or of CPU before the command.
    pub fn is_process(&self) -> bool {
        let is_time = |word: &str| {
            word.contains(':') && word.chars().all(|c| c.is_ascii_digit() || ":-".contains(c)) && !word.ends_with(':')
        };
        self.text.split_whitespace().take_while(|word| !word.starts_with("--")).any(is_time)
    }

    pub fn words(&self, quotes: Quotes) -> Vec<Text> {
        let text = self.text.strip_suffix(['\\', '`']).unwrap_or(self.text);
        let (mut words, mut current, mut open) = (Vec::new(), None::<(usize, String)>, None);
        let is_list = text.contains(": [");
        let mut chars = text.char_indices().chain([(text.len(), '\n')]);
        while let Some((at, c)) = chars.next() {
            let started = current.as_ref().map_or("", |(from, _)| &text[*from..at]);
            let is_gap = c.is_whitespace()
                || quotes == Quotes::Shell && is_punctuation(started, c, text[at..].chars().nth(1), is_list);
            if c == '\n' || is_gap && open.is_none() {
                words.extend(current.take().map(|(from, value)| self.word(value, from, at)));
                continue;
            }
            if c == '#' && current.is_none() {
                break;
            }
            let (_, value) = current.get_or_insert((at, String::new()));
            match (quotes, c) {
                (Quotes::Deleted, '"' | '\'') => {}
                (Quotes::Shell, '"' | '\'') if open.is_none() => open = Some(c),
                (Quotes::Shell, _) if open == Some(c) => open = None,
                (Quotes::Shell, '\\') if open != Some('\'') && at + 1 < text.len() => {
                    value.extend(chars.next().map(|(_, next)| next))
                }
                _ => value.push(c),
            }
        }
        for word in words.iter_mut().filter(|_| quotes == Quotes::Deleted) {
            word.value = MICROK8S.iter().fold(word.value.clone(), |value, (name, path)| value.replace(name, path));
        }
        words.into_iter().flat_map(|word| self.split_options(word)).collect()
    }

    /// `ARGS="server --a=1 --b=2"` in an environment file holds several flags in one word.
    fn split_options(&self, word: Text) -> Vec<Text> {
        let starts_flag = |&at: &usize| word[..at].ends_with(['=', ' ']);
        match word.match_indices("--").map(|(at, _)| at).find(starts_flag) {
            Some(at) if !word.starts_with('-') && word[..at].contains('=') => {
                let place = |flag: &str| self.find(flag).or_else(|| self.find(flag.rsplit_once('=')?.0));
                shlex::Shlex::new(&word[at..]).map(|value| Text { at: place(&value), value }).collect()
            }
            _ => vec![word],
        }
    }

    fn find(&self, part: &str) -> Option<Location> {
        let from = self.text.get(..4096).unwrap_or(self.text).find(part)?;
        self.word("", from, from + part.len()).at
    }
}
