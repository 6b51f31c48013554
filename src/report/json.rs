//! JSON that is safe to print.

use serde::Serialize;
use serde_json::{Value, json};

use crate::finding::Finding;
use crate::source::any_byte;
use crate::source::secrecy::{is_control, scrub};

pub fn finding(finding: &Finding) -> Value {
    let scrubbed = |lines: &[String]| lines.iter().map(|line| scrub(line)).collect::<Vec<_>>();
    json!({
        "id": finding.id.name(),
        "severity": finding.severity,
        "message": scrub(&finding.message),
        "fix": scrub(&finding.fix),
        "location": finding.at.as_ref().map(|at| at.position()),
        "notes": scrubbed(&finding.notes),
        "chain": scrubbed(&finding.drawing),
        "assumed": finding.assumed,
        "unverified": finding.unverified,
    })
}

pub fn findings(findings: &[Finding]) -> Value {
    findings.iter().map(finding).collect()
}

/// Without secrets in any of its strings.
pub fn scrubbed(value: impl Serialize) -> Value {
    match json!(value) {
        Value::String(text) => scrub(&text).into(),
        Value::Array(items) => items.iter().map(scrubbed).collect(),
        Value::Object(members) => members.iter().map(|(key, value)| (key.clone(), scrubbed(value))).collect(),
        other => other,
    }
}

/// An object, indented, without its null members.
pub fn document(mut object: Value) -> String {
    if let Some(members) = object.as_object_mut() {
        members.retain(|_, value| !value.is_null());
    }
    indented(&object)
}

/// For reports too large to hold as a tree first.
pub fn indented(value: &impl Serialize) -> String {
    inert(serde_json::to_string_pretty(value).unwrap_or_default() + "\n", "")
}

/// JSON itself escapes only the ASCII control codes, and a terminal acts on others too.
pub fn inert(text: String, also: &str) -> String {
    let needs_escape = |c: char| c > '~' && is_control(c) || also.contains(c);
    if !any_byte(&text, |byte| byte > b'~') && also.is_empty() || !text.contains(needs_escape) {
        return text;
    }
    text.chars().map(|c| if needs_escape(c) { format!("\\u{:04x}", c as u32) } else { c.to_string() }).collect()
}
