//! The user's files as text, and places in them.

mod location;
pub mod read;
pub mod secrecy;

use std::ops::Deref;
use std::sync::{Arc, OnceLock};

pub use location::{Excerpt, Location, Position, Style};

/// A file, or a document held in a string of another file.
#[derive(Debug)]
pub struct Source {
    pub name: String,
    pub text: String,
    /// It began with a byte-order mark.
    pub marked: bool,
    /// It held bytes that are not text, now U+FFFD.
    pub damaged: bool,
    /// The string that holds this document, where its characters can be traced back to it.
    host: Option<Location>,
    line_starts: OnceLock<Vec<usize>>,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Arc<Self> {
        Arc::new(Self::plain(name.into(), text.into()))
    }

    /// UTF-8, or what a byte-order mark says.
    pub fn decode(name: impl Into<String>, bytes: &[u8]) -> Arc<Self> {
        let (text, _, damaged) = encoding_rs::UTF_8.decode(bytes);
        let marked = encoding_rs::Encoding::for_bom(bytes).is_some();
        Arc::new(Self { marked, damaged, ..Self::plain(name.into(), text.into_owned()) })
    }

    pub fn embedded(text: &Text) -> Arc<Self> {
        let name = text.at.as_ref().map_or("", Location::file).to_owned();
        Arc::new(Self { host: text.at.clone(), ..Self::plain(name, text.value.clone()) })
    }

    /// Kubernetes reads a file that starts with a brace as JSON, and any other as YAML.
    pub fn is_json(&self) -> bool {
        !self.marked && self.text.trim_start().starts_with('{')
    }

    fn plain(name: String, text: String) -> Self {
        Self { name, text, marked: false, damaged: false, host: None, line_starts: OnceLock::new() }
    }

    /// The number of the line that holds `offset`, from 1, and where that line starts.
    fn line_of(&self, offset: usize) -> (usize, usize) {
        let starts = self
            .line_starts
            .get_or_init(|| std::iter::once(0).chain(self.text.match_indices('\n').map(|(at, _)| at + 1)).collect());
        let number = starts.partition_point(|&start| start <= offset);
        (number, starts[number - 1])
    }
}

/// Several times faster than `any` on text that has no such byte, since it has no branch for each.
pub fn any_byte(text: &str, test: impl Fn(u8) -> bool) -> bool {
    text.bytes().fold(false, |found, byte| found | test(byte))
}

/// A setting's value and where it was written. An absent one is empty, and points at where it would go.
#[derive(Clone, Debug, Default)]
pub struct Text {
    pub value: String,
    pub at: Option<Location>,
}

impl Text {
    pub fn new(value: impl Into<String>, at: &Option<Location>) -> Self {
        Self { value: value.into(), at: at.clone() }
    }

    /// Where these bytes of the value were written.
    pub fn place_of(&self, range: std::ops::Range<usize>) -> Option<Location> {
        self.at.as_ref().map(|at| at.focused(&self.value, range))
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.value
    }
}

impl AsRef<str> for Text {
    fn as_ref(&self) -> &str {
        &self.value
    }
}

impl std::fmt::Display for Text {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.value)
    }
}
