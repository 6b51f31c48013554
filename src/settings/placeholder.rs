//! Variables and template directives, which some other program was meant to fill in.

use super::Settings;
use crate::finding::words::q;
use crate::finding::{Finding, Id};

/// `$NAME`, `${NAME}`, `$(NAME)` or `{{ name }}`.
pub fn holds_variable(value: &str) -> bool {
    let starts_name = |rest: &str| rest.starts_with(|c: char| c.is_ascii_alphabetic() || "{(".contains(c));
    value.contains("{{") || value.split('$').skip(1).any(starts_name)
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
