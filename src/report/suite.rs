//! The report of `test`.

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::page::clean;
use super::{Page, json};
use crate::diagnose::steps::Status;
use crate::finding::Finding;
use crate::trial::suite::CaseResult;

fn failures(results: &[CaseResult]) -> usize {
    results.iter().filter(|result| !result.has_passed()).count()
}

/// What differed, then why.
fn reasons(result: &CaseResult) -> Vec<String> {
    let cause = result.cause.iter().flat_map(|cause| {
        let place = cause.at.as_ref().map_or(String::new(), |at| format!(" ({})", at.position()));
        [format!("because {}{place}", cause.message), format!("fix: {}", cause.fix)]
    });
    result.mismatches.iter().cloned().chain(cause).collect()
}

/// `findings` are about the settings.
pub fn text(results: &[CaseResult], findings: &[Finding], mut page: Page) -> String {
    for result in results {
        page.step(if result.has_passed() { Status::Passed } else { Status::Failed }, &result.name);
        reasons(result).iter().for_each(|reason| page.line(&format!("      {reason}")));
    }
    page.findings(findings, None);
    page.gap();
    page.line(&format!("{} passed, {} failed", results.len() - failures(results), failures(results)));
    page.finish()
}

pub fn json(results: &[CaseResult], findings: &[Finding]) -> String {
    #[derive(Serialize)]
    struct Report<'a> {
        passed: usize,
        failed: usize,
        cases: Cases<'a>,
        findings: Value,
    }
    let failed = failures(results);
    json::indented(&Report {
        passed: results.len() - failed,
        failed,
        cases: Cases(results),
        findings: json::findings(findings),
    })
}

/// Each is made into a tree only as it is written.
struct Cases<'a>(&'a [CaseResult]);

impl Serialize for Cases<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().map(|result| {
            json!({
                "name": result.name,
                "passed": result.has_passed(),
                "verdict": result.verdict,
                "step": result.step,
                "user": result.user,
                "mismatches": result.mismatches,
                "cause": result.cause.as_ref().map(json::finding),
            })
        }))
    }
}

fn xml(text: &str) -> String {
    clean(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

pub fn junit(suite: &str, results: &[CaseResult]) -> String {
    let (suite, counts) =
        (xml(suite), format!("tests=\"{}\" failures=\"{}\" errors=\"0\"", results.len(), failures(results)));
    let case = |result: &CaseResult| {
        let start = format!("    <testcase classname=\"{suite}\" name=\"{}\"", xml(&result.name));
        let Some(first) = result.mismatches.first() else { return start + "/>\n" };
        let body: Vec<_> = reasons(result).iter().map(|reason| xml(reason)).collect();
        format!("{start}>\n      <failure message=\"{}\">{}</failure>\n    </testcase>\n", xml(first), body.join("\n"))
    };
    let cases: String = results.iter().map(case).collect();
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {counts}>\n  <testsuite name=\"{suite}\" {counts}>\n{cases}  </testsuite>\n</testsuites>\n"
    )
}
