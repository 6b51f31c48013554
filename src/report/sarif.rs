//! Findings as SARIF 2.1.0, for code scanning.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::json;
use crate::finding::Finding;
use crate::source::Position;
use crate::source::secrecy::scrub;

const ESCAPED_IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

/// Code scanning drops a result without a place, so one that has none is put at the top of `file`.
pub fn log(findings: &[Finding], file: &str) -> String {
    let mut ids: Vec<_> = findings.iter().map(|finding| finding.id).collect();
    ids.sort();
    ids.dedup();
    let rules: Vec<_> =
        ids.iter().map(|id| json!({"id": id.name(), "shortDescription": {"text": id.title()}})).collect();
    let driver = json!({"name": "tokenwhy", "version": env!("CARGO_PKG_VERSION"), "rules": rules});
    let results: Vec<_> = findings.iter().map(|finding| result(finding, file)).collect();
    json::document(json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{"tool": {"driver": driver}, "columnKind": "unicodeCodePoints", "results": results}],
    }))
}

fn result(finding: &Finding, file: &str) -> Value {
    let top = |file: &str| Position { file: file.to_owned(), line: 1, column: 1 };
    let at = finding.at.as_ref().map_or_else(|| top(file), |at| at.position());
    // Text decoded from base64 has lines that its file lacks.
    let holder = at.file.strip_suffix(", decoded)").and_then(|name| name.rsplit_once(" ("));
    let at = holder.map(|(file, _)| top(file)).unwrap_or(at);
    let path = utf8_percent_encode(at.file.trim_start_matches("./"), ESCAPED_IN_PATH);
    let uri = format!("{}{path}", if at.file.starts_with('/') { "file://" } else { "" });
    let mut parts = vec![finding.message.clone()];
    parts.extend((!finding.fix.is_empty()).then(|| format!("Fix: {}", finding.fix)));
    parts.extend(finding.notes.iter().map(|note| format!("Note: {note}")));
    parts.extend(finding.assumed.then(|| "Assumed: the vendor does not document this".to_owned()));
    // Viewers read [text](target) in a message as a link.
    let text = scrub(&parts.join(". ")).replace("](", "\\](");
    json!({
        "ruleId": finding.id.name(),
        "level": finding.severity,
        "message": {"text": text},
        "locations": [{"physicalLocation": {"artifactLocation": {"uri": uri}, "region": {"startLine": at.line, "startColumn": at.column}}}],
    })
}
