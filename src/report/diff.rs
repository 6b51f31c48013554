//! The report of `diff`.

use serde::Serialize;
use serde_json::Value;

use super::{Page, json};
use crate::diagnose::steps::Status;
use crate::finding::Finding;
use crate::finding::words::counted;
use crate::trial::diff::{Differences, Group, Kind, Member};

/// `findings` are about the settings.
pub fn text(differences: &Differences, findings: &[Finding], mut page: Page) -> String {
    let (status, unknown) = (Status::of(differences.verdict()), differences.count(Kind::Unknown));
    let word = match status {
        Status::Passed => "SAME",
        Status::Failed => "DIFFERENT",
        Status::Unknown | Status::Skipped => "UNKNOWN",
    };
    let [loses, gains, changes] = [Kind::Loses, Kind::Gains, Kind::Changes].map(|kind| differences.count(kind));
    let total = counted(differences.compared, "token");
    page.marked(
        status,
        word,
        &format!("  of {total}: access lost for {loses}, gained for {gains}; identity changed for {changes}; unknown for {unknown}"),
    );
    if differences.rejected_by_both > 0 {
        let hint = "`tokenwhy whoami --tokens` says why, and --at judges tokens that have expired";
        page.line(&format!("  rejected by both sides: {}; {hint}", differences.rejected_by_both));
    }
    for group in differences.groups() {
        let (status, title) = match group.kind {
            Kind::Loses => (Status::Failed, "loses access"),
            Kind::Gains => (Status::Passed, "gains access, where before"),
            Kind::Changes => (Status::Unknown, "changes"),
            Kind::Unknown => (Status::Skipped, "unknown"),
        };
        page.gap();
        page.marked(status, title, &format!(": {} ({})", group.cause, group.count));
        group.members.iter().for_each(|member| page.line(&format!("  {}: {}", member.name, member.detail)));
        if group.count > group.members.len() {
            page.line(&format!("  and {} more, which -o json lists", group.count - group.members.len()));
        }
        group
            .finding
            .iter()
            .filter(|_| group.kind != Kind::Gains)
            .for_each(|finding| page.line(&format!("  = fix: {}", finding.fix)));
    }
    page.findings(findings, None);
    page.finish()
}

pub fn json(differences: &Differences, findings: &[Finding]) -> String {
    #[derive(Serialize)]
    #[serde(rename_all = "camelCase")]
    struct Report<'a> {
        compared: usize,
        rejected_by_both: usize,
        differing: usize,
        unknown: usize,
        groups: Vec<Cause<'a>>,
        findings: Value,
    }
    #[derive(Serialize)]
    struct Cause<'a> {
        kind: Kind,
        cause: &'a str,
        finding: Option<Value>,
        members: &'a [Member],
    }
    let groups = differences.groups().map(|Group { kind, cause, finding, members, .. }| Cause {
        kind: *kind,
        cause,
        finding: finding.as_ref().map(json::finding),
        members,
    });
    json::indented(&Report {
        compared: differences.compared,
        rejected_by_both: differences.rejected_by_both,
        differing: differences.differing(),
        unknown: differences.count(Kind::Unknown),
        groups: groups.collect(),
        findings: json::findings(findings),
    })
}
