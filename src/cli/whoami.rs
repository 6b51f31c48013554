//! `tokenwhy whoami`

use std::path::Path;

use super::flags::{Whoami, WhoamiFormat};
use super::inputs::{self, Judge};
use super::{Ending, credential, exit_code, lines, terminal};
use crate::diagnose;
use crate::finding::Severity;
use crate::replay::fault::{Step, Verdict};
use crate::replay::{Authenticator, server_words};
use crate::report::whoami::{self, Line};
use crate::settings::Standing;
use crate::source::read::BadInput;
use crate::source::secrecy::scrub;
use crate::token::Credential;

pub fn run(flags: &Whoami) -> Ending {
    let (credential, mut remarks) = match flags.tokens {
        Some(_) => (Credential::Unavailable, Vec::new()),
        None => credential::acquire(&flags.token, &flags.common)?,
    };
    let judge = Judge::from_flags(inputs::settings_alone(&flags.common, &mut remarks)?, &flags.common, &flags.judging)?;
    let authenticator = judge.authenticator();
    if let Some(path) = flags.tokens.as_deref().filter(|_| judge.settings.standing != Standing::Refused) {
        return many(&authenticator, path, flags.output);
    }
    let outcome = authenticator.replay(&credential);
    let mut explanation = diagnose::explain(&authenticator, &credential, &outcome, remarks);
    match &explanation.user {
        Some(user) => {
            terminal::print(&match flags.output {
                WhoamiFormat::Text => whoami::table(user),
                WhoamiFormat::Json => whoami::json(user, authenticator.now),
                WhoamiFormat::Yaml => whoami::yaml(user, authenticator.now),
            })?;
            // Only what would make kubectl print someone else; `explain` has the rest.
            explanation.findings.retain(|finding| finding.id.qualifies_the_answer());
        }
        None if explanation.verdict == Verdict::Rejected => terminal::complain(whoami::UNAUTHORIZED),
        None => {}
    }
    let most = if explanation.verdict == Verdict::Unknown { Severity::Warning } else { Severity::Error };
    explanation.findings.retain(|finding| explanation.user.is_some() || finding.severity <= most);
    terminal::show_findings(&explanation.findings, explanation.server_error.as_deref());
    Ok(exit_code(explanation.verdict))
}

fn many(authenticator: &Authenticator, path: &Path, format: WhoamiFormat) -> Ending {
    if format == WhoamiFormat::Yaml {
        return Err(BadInput("--tokens prints one line for each token, as text or json".to_owned()));
    }
    let judge_batch = |batch: lines::Batch| {
        batch.fold((String::new(), Verdict::Accepted), |(text, worst), (number, credential)| {
            let line = line(authenticator, number, credential);
            (text + &if format == WhoamiFormat::Json { line.json() } else { line.text() }, worst.max(line.verdict))
        })
    };
    let mut worst = Verdict::Accepted;
    lines::in_order(path, true, judge_batch, |(text, verdict)| {
        worst = worst.max(verdict);
        terminal::print(&text)
    })?;
    Ok(exit_code(worst))
}

fn line(authenticator: &Authenticator, line: usize, credential: Result<Credential, String>) -> Line {
    let credential = match credential {
        Ok(credential) => credential,
        Err(why) => {
            return Line {
                line,
                verdict: Verdict::Unknown,
                user: None,
                step: Some(Step::Token),
                server_error: None,
                reason: Some(why),
            };
        }
    };
    let outcome = authenticator.replay(&credential);
    let (verdict, step, server_error) = (outcome.verdict(), outcome.step(), server_words::of(authenticator, &outcome));
    // Up to discovery, the server's words are the same whatever the cause.
    let is_vague = step.is_some_and(|step| step <= Step::Discovery || server_error.is_none());
    let reason = is_vague
        .then(|| diagnose::cause(authenticator, &credential, &outcome))
        .flatten()
        .map(|cause| scrub(&cause.message));
    Line { line, verdict, user: outcome.into_user(), step, server_error, reason }
}
