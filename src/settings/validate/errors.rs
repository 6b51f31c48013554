//! Validation errors, each both as a finding and in the server's words.

use std::collections::HashSet;

use crate::finding::words::q;
use crate::finding::{Finding, Id};
use crate::go::quote;
use crate::settings::{MAX_FINDINGS, Settings};
use crate::source::Text;
use crate::version::Version;

pub struct Field<'a> {
    /// As the server names it.
    pub path: String,
    /// As the user's dialect names it.
    pub name: &'a str,
    pub text: &'a Text,
}

impl<'a> Field<'a> {
    pub fn new(parent: &str, name: &'a str, text: &'a Text) -> Self {
        Self { path: format!("{parent}.{name}"), name, text }
    }

    pub fn called(self, name: &'a str) -> Self {
        Self { name, ..self }
    }
}

pub struct Errors {
    pub version: Version,
    /// After a misspelled or mistyped field, that it is also missing is no news.
    hides_missing: bool,
    found: Vec<(String, Finding)>,
    doubts: Vec<Finding>,
    /// The server panics before it has listed anything.
    panic: Option<String>,
}

impl Errors {
    pub fn new(version: Version, hides_missing: bool) -> Self {
        Self { version, hides_missing, found: Vec::new(), doubts: Vec::new(), panic: None }
    }

    pub fn is_full(&self) -> bool {
        self.found.len() >= MAX_FINDINGS
    }

    pub fn add(&mut self, words: String, finding: Finding) {
        if !self.is_full() {
            self.found.push((words, finding));
        }
    }

    pub fn crash(&mut self, words: String, finding: Finding) {
        self.panic.get_or_insert(words.clone());
        self.add(words, finding);
    }

    pub fn doubt(&mut self, finding: Finding) {
        self.doubts.push(finding);
    }

    pub fn required(&mut self, field: Field, detail: &str, fix: impl Into<String>) {
        if self.hides_missing {
            return;
        }
        let words = format!("{}: Required value{}{detail}", field.path, if detail.is_empty() { "" } else { ": " });
        let finding = Finding::error(Id::MissingField, format!("{} is missing or empty", field.name));
        self.add(words, finding.at(field.text).fix(fix));
    }

    /// `shown` is the value as the server prints it, which is not always the field's.
    pub fn invalid_as(&mut self, field: &Field, shown: &str, detail: &str, finding: Finding) {
        let finding = if finding.at.is_some() { finding } else { finding.at(field.text) };
        self.add(format!("{}: Invalid value: {}: {detail}", field.path, quote(shown)), finding);
    }

    pub fn invalid(&mut self, id: Id, field: &Field, detail: &str, fix: impl Into<String>) {
        let finding = Finding::error(id, format!("{} is {}: {detail}", field.name, q(field.text))).fix(fix);
        self.invalid_as(field, field.text, detail, finding);
    }

    pub fn duplicate(&mut self, field: Field, fix: &str) {
        let finding = Finding::error(Id::DuplicateValue, format!("{} repeats {}", field.name, q(field.text)));
        self.add(format!("{}: Duplicate value: {}", field.path, quote(field.text)), finding.at(field.text).fix(fix));
    }

    pub fn report(self, settings: &mut Settings) {
        let mut seen = HashSet::new();
        let distinct: Vec<&str> =
            self.found.iter().map(|(words, _)| &**words).filter(|words| seen.insert(*words)).collect();
        let all = if distinct.len() > 1 { format!("[{}]", distinct.join(", ")) } else { distinct.concat() };
        let mut words = self.panic.or(Some(format!("invalid authentication configuration: {all}")));
        self.found.into_iter().for_each(|(_, finding)| settings.refuse(finding, words.take()));
        self.doubts.into_iter().for_each(|finding| settings.doubt(finding));
    }
}
