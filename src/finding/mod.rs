//! One thing worth telling the user: what is so, where, and what to change.

mod id;
pub mod words;

use serde::Serialize;

pub use id::Id;

use crate::source::Location;

const LONGEST_SUMMARY: usize = 76;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
    Note,
}

/// The program that acts on a setting, and in whose words a refusal comes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reader {
    Server,
    Controller,
    Chart,
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub id: Id,
    pub severity: Severity,
    pub message: String,
    pub fix: String,
    pub at: Option<Location>,
    pub notes: Vec<String>,
    /// Lines that are shown as they are, such as a certificate chain.
    pub drawing: Vec<String>,
    /// It rests on behaviour that the vendor does not document.
    pub assumed: bool,
    /// It follows from claims whose signature did not verify.
    pub unverified: bool,
    pub reader: Reader,
}

impl Finding {
    pub fn new(severity: Severity, id: Id, message: impl Into<String>) -> Self {
        let (message, fix) = (message.into(), String::new());
        Self {
            id,
            severity,
            message,
            fix,
            at: None,
            notes: vec![],
            drawing: vec![],
            assumed: false,
            unverified: false,
            reader: Reader::Server,
        }
    }

    pub fn error(id: Id, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, id, message)
    }

    pub fn warning(id: Id, message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, id, message)
    }

    pub fn note(id: Id, message: impl Into<String>) -> Self {
        Self::new(Severity::Note, id, message)
    }

    pub fn fix(self, fix: impl Into<String>) -> Self {
        Self { fix: fix.into(), ..self }
    }

    pub fn at(self, at: impl Place) -> Self {
        Self { at: at.place(), ..self }
    }

    /// Adds a note, if there is one.
    pub fn noting(mut self, note: Option<impl Into<String>>) -> Self {
        self.notes.extend(note.map(Into::into));
        self
    }

    pub fn and(self, note: impl Into<String>) -> Self {
        self.noting(Some(note))
    }

    pub fn assumed(self) -> Self {
        Self { assumed: true, ..self }
    }

    pub fn by(self, reader: Reader) -> Self {
        Self { reader, ..self }
    }

    /// The message's first clause, which has the values, or else the title if that is too long for a headline.
    pub fn summary(&self) -> &str {
        let is_unquoted = |&end: &usize| self.message[..end].matches('"').count().is_multiple_of(2);
        let breaks = self.message.match_indices([':', ';']).map(|(at, _)| at);
        let end = breaks.filter(|at| self.message[at + 1..].starts_with(' ')).take(20).find(is_unquoted);
        let clause = &self.message[..end.unwrap_or(self.message.len())];
        if clause.len() <= LONGEST_SUMMARY { clause } else { self.id.title() }
    }
}

/// Anything that a finding can point at.
pub trait Place {
    fn place(self) -> Option<Location>;
}

impl Place for &Option<Location> {
    fn place(self) -> Option<Location> {
        self.clone()
    }
}

impl Place for &Location {
    fn place(self) -> Option<Location> {
        Some(self.clone())
    }
}

impl Place for &crate::source::Text {
    fn place(self) -> Option<Location> {
        self.at.clone()
    }
}

impl Place for &crate::yaml::Node {
    fn place(self) -> Option<Location> {
        Some(self.at.clone())
    }
}
