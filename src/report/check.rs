//! The report of `check`.

use serde_json::json;

use super::page::refusal;
use super::{Page, json};
use crate::diagnose::health::{Health, Stage};
use crate::diagnose::steps::Status;
use crate::finding::Severity;
use crate::finding::words::counted;
use crate::replay::fault::Verdict;

pub fn text(health: &Health, mut page: Page) -> String {
    let count = |verdict| health.providers.iter().filter(|provider| provider.verdict == verdict).count();
    let (working, total) = (count(Verdict::Accepted), counted(health.providers.len(), "provider"));
    let warnings = health.findings.iter().filter(|finding| finding.severity == Severity::Warning).count();
    let cause = health.findings.first().map_or("", |finding| finding.id.title());
    let (word, rest) = match health.verdict {
        Verdict::Accepted => {
            ("OK", format!("{working} of {total} working from this machine, {}", counted(warnings, "warning")))
        }
        Verdict::Rejected if health.is_failed_by_warnings => (
            "FAILED",
            format!(
                "{working} of {total} working from this machine, but --strict counts {}",
                counted(warnings, "warning")
            ),
        ),
        Verdict::Rejected => ("FAILED", format!("{working} of {total} working from this machine: {cause}")),
        Verdict::Unknown => ("UNKNOWN", format!("{working} of {total} known to work from this machine: {cause}")),
        Verdict::InvalidConfig => ("INVALID CONFIG", refusal(&health.findings, health.server_error.as_deref())),
    };
    page.marked(Status::of(health.verdict), word, &format!("  {rest}"));
    page.gap();
    page.step(health.settings.status, &format!("{:11}{}", health.settings.step, health.settings.detail));
    for provider in &health.providers {
        page.gap();
        page.line(&format!("{}  {}", provider.name, provider.issuer));
        for Stage { step, status, detail, milliseconds } in &provider.steps {
            let time = milliseconds.map_or(String::new(), |time| format!("{time:.1} ms"));
            page.step(*status, &format!("{step:9}{time:>10}  {detail}"));
        }
    }
    page.findings(&health.findings, health.server_error.as_deref());
    page.finish()
}

pub fn json(health: &Health) -> String {
    json::document(json!({
        "verdict": health.verdict,
        "settings": health.settings,
        "serverError": health.server_error,
        "providers": json::scrubbed(&health.providers),
        "findings": json::findings(&health.findings),
    }))
}
