//! `tokenwhy test`

use std::path::Path;

use super::flags::{Test, TestFormat};
use super::inputs::{self, Judge};
use super::{Ending, credential, exit_code, terminal};
use crate::diagnose::by_severity;
use crate::finding::Severity;
use crate::replay::fault::Verdict;
use crate::report;
use crate::source::read::BadInput;
use crate::trial::suite::Suite;

pub fn load_suite(path: &Path) -> Result<Suite, BadInput> {
    Suite::load(path, |file| credential::from_file(file, None).map(|(credential, _)| credential))
}

pub fn run(flags: &Test) -> Ending {
    let (suite, common) = (load_suite(&flags.suite)?, &flags.common);
    suite.require_verdicts()?;
    let mut findings = Vec::new();
    let settings = match suite.config.clone().filter(|_| common.config.is_empty()) {
        Some(path) => inputs::load_files(&[path], &inputs::settings_options(common)?)?,
        None => inputs::settings_alone(common, &mut findings)?,
    };
    findings.extend(settings.findings.iter().filter(|finding| finding.severity != Severity::Note).cloned());
    let (findings, judge) = (by_severity(findings), Judge::from_flags(settings, common, &flags.judging)?);
    let authenticator = judge.authenticator();
    let results: Vec<_> = suite.cases.iter().map(|case| case.run(&authenticator)).collect();
    terminal::print(&match flags.output {
        TestFormat::Text => report::suite::text(&results, &findings, terminal::page()),
        TestFormat::Json => report::suite::json(&results, &findings),
        TestFormat::Junit => report::suite::junit(&suite.name, &results),
    })?;
    // A case that fails by being accepted is as much a failure as one that fails by being rejected.
    let failed = results.iter().filter(|result| !result.has_passed());
    let worst =
        failed.map(|result| if result.verdict == Verdict::Accepted { Verdict::Rejected } else { result.verdict }).max();
    Ok(exit_code(worst.unwrap_or(Verdict::Accepted)))
}
