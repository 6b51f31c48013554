//! tokenwhy against the cases.

use super::case::Case;
use super::{assert_no_differences, catalog};
use crate::support::product::{Run, tokenwhy};

/// In the order of their exit codes; 2 is for wrong usage.
const VERDICTS: [&str; 5] = ["accepted", "rejected", "", "invalid-config", "unknown"];

/// What changes from run to run.
const VOLATILE: [(&str, &str); 6] = [
    (r"(127\.0\.0\.1|localhost|\.test):\d+", "$1:PORT"),
    (r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d+)?)?( ?(Z|UTC|\+0000 UTC))?)?( m=\+[\d.]+)?", "DATE"),
    (r"\b\d+ ?(ms|s|min|h|d|seconds?|minutes?|hours?|days?)\b( \d+ ?(s|min|h)\b)?", "DURATION"),
    (r"(?i)\b([0-9a-f]{2}:){3,}[0-9a-f]{2}\b|\b[0-9a-f]{16,}\b", "FINGERPRINT"),
    (r"\b1\d{9}\b", "SECONDS"),
    (r"tokenwhy-test-\w+", "SCRATCH"),
];

#[test]
fn tokenwhy_gives_the_expected_verdicts() {
    assert_no_differences(catalog::drafts(), |draft| {
        let case = Case::stage(draft);
        difference(&case).map(|difference| format!("{}: {difference}", case.name)).into_iter().collect()
    });
}

#[test]
fn older_versions_accept_what_they_did() {
    for draft in catalog::drafts() {
        let Some(last) = draft.fields["accepted-until"].as_u64() else { continue };
        let case = Case::stage(draft);
        let is_accepted =
            |minor| explain(&case).args(&["--kubernetes-version", &format!("1.{minor}")]).output().code == Some(0);
        assert_eq!([last, last + 1].map(is_accepted), [true, false], "{}", case.name);
    }
}

#[test]
fn text_reports_match_their_snapshots() {
    for draft in catalog::drafts().into_iter().filter(|draft| draft.fields["snapshot"] == true) {
        let case = Case::stage(draft);
        let report = explain(&case).output().stdout;
        insta::with_settings!({filters => VOLATILE.to_vec(), prepend_module_to_snapshot => false, omit_expression => true}, {
            insta::assert_snapshot!(case.name.replace('/', "-"), report);
        });
    }
}

pub fn explain(case: &Case) -> Run {
    let run = tokenwhy(&["explain", "-c", "settings.yaml", "--token-file", "token"])
        .file("settings.yaml", case.settings.for_tokenwhy())
        .file("token", &case.token)
        .args(&case.settings.args);
    match &case.site.host {
        Some(host) => run.args(&["--resolve", &format!("{host}:{}:127.0.0.1", case.site.provider.port())]),
        None => run,
    }
}

fn difference(case: &Case) -> Option<String> {
    let output = explain(case).args(&["-o", "json"]).output();
    let Ok(report) = output.json() else {
        return Some(format!("no report; exit code {:?}; {}", output.code, output.stderr.trim()));
    };
    let verdict = report["verdict"].as_str().unwrap_or_default();
    if output.code.and_then(|code| VERDICTS.get(code as usize)) != Some(&verdict) {
        return Some(format!("exit code {:?} with verdict {verdict}", output.code));
    }
    if verdict == "unknown" && case.expected.may_be_unknown {
        return None;
    }

    let findings = report["findings"].as_array().cloned().unwrap_or_default();
    let missing = case.expected.findings.iter().find(|id| !findings.iter().any(|finding| finding["id"] == **id));
    let outcome = case.expected.difference(verdict, report["step"].as_str().as_slice(), &report["user"]);
    let difference = outcome.or(missing.map(|id| format!("no finding {id}")))?;
    Some(format!("{difference}\n    {}", report["findings"][0]["message"]))
}
