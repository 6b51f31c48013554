//! Variables and template directives, which some other program was meant to fill in.

use super::Settings;
use crate::finding::words::q;
use crate::finding::{Finding, Id};

/// `$NAME`, `$1`, `${NAME}`, `$(NAME)`, a command in backquotes, or `{{ name }}`.
pub fn holds_variable(value: &str) -> bool {
    let is_variable = |(at, _)| match value[at + 1..].chars().next() {
        Some('A'..='Z' | '{' | '(') => true,
        // Inside a word, as in `a$b`, it is likelier to be text.
        Some('a'..='z' | '1'..='9') => !value[..at].ends_with(char::is_alphanumeric),
        _ => false,
    };
    value.contains("{{") || value.starts_with('`') || value.match_indices('$').any(is_variable)
}

/// A line of Helm's, Go's or Jinja's own, such as `{{- if .Values.oidc }}`.
pub fn is_directive(line: &str) -> bool {
    ["{{", "{%"].iter().any(|mark| line.trim_start().starts_with(mark))
}

/// Nothing expands a variable in a file that a server or a controller reads, so it is judged as written.
pub fn warn_of_unfilled(settings: &mut Settings) {
    if settings.has(Id::Placeholder) {
        return;
    }
    let values = settings.providers.iter().flat_map(|it| it.audiences.iter().chain([&it.issuer]));
    let unfilled = values.into_iter().find(|value| holds_variable(value)).cloned();
    if let Some(value) = unfilled {
        let message = format!("{} holds a variable, and is judged as it is written", q(&value));
        let fix = "if something fills it in before the file is used, pass the result";
        settings.remark(Finding::warning(Id::Placeholder, message).at(&value).fix(fix));
    }
}
