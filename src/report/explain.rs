//! The report on one token.

use serde_json::json;

use super::page::refusal;
use super::{Page, json};
use crate::cluster::Answer;
use crate::diagnose::Explanation;
use crate::diagnose::live::Live;
use crate::diagnose::roles::Grant;
use crate::diagnose::steps::{NOT_REACHED, Status, describe_user};
use crate::finding::words::{counted, q};
use crate::replay::fault::{Step, Verdict};

const MOST_OTHERS: usize = 5;
const MOST_ROLES: usize = 20;

pub fn text(explanation: &Explanation, mut page: Page) -> String {
    headline(explanation, &mut page);
    page.gap();
    let reached = explanation.steps.iter().rposition(|line| line.detail != NOT_REACHED).map_or(0, |last| last + 1);
    let (lines, rest) = explanation.steps.split_at(reached);
    for line in lines {
        page.step(line.status, &format!("{:13}{}", line.step.to_string(), line.detail));
        let others = &explanation.other_providers
            [..if line.step == Step::Issuer { explanation.other_providers.len() } else { 0 }];
        others.iter().take(MOST_OTHERS).for_each(|(name, why)| page.line(&format!("{:17}{name} {why}", "")));
        if others.len() > MOST_OTHERS {
            page.line(&format!("{:17}and {} more, which -o json lists", "", others.len() - MOST_OTHERS));
        }
    }
    if !rest.is_empty() {
        let names: Vec<_> = rest.iter().map(|line| line.step.to_string()).collect();
        page.step(Status::Skipped, &format!("{NOT_REACHED}: {}", names.join(", ")));
    }
    explanation.live.iter().for_each(|answer| live(answer, &mut page));
    explanation.roles.iter().for_each(|grants| roles(grants, &mut page));
    page.findings(&explanation.findings, explanation.server_error.as_deref());
    page.finish()
}

fn headline(explanation: &Explanation, page: &mut Page) {
    let by = explanation.provider.as_ref().map_or(String::new(), |name| format!("by {name}"));
    let cause = explanation.findings.first().map_or("", |finding| finding.summary());
    let (word, rest) = match (&explanation.user, explanation.verdict) {
        (Some(user), _) => ("ACCEPTED", format!("{by} as {}", q(&user.username))),
        (_, Verdict::InvalidConfig) => {
            ("INVALID CONFIG", refusal(&explanation.findings, explanation.server_error.as_deref()))
        }
        (_, Verdict::Unknown) => ("UNKNOWN", format!("at {}: {cause}", explanation.step.unwrap_or(Step::Settings))),
        _ if by.is_empty() => ("REJECTED", cause.to_owned()),
        _ => ("REJECTED", format!("{by}: {cause}")),
    };
    page.marked(Status::of(explanation.verdict), word, &format!("  {rest}"));
}

fn live(live: &Live, page: &mut Page) {
    let answer = match &live.answer {
        Answer::Accepted(user) => format!("accepts it as {}", describe_user(user)),
        Answer::Rejected => "rejects it".to_owned(),
    };
    let (status, how) = match live.agrees {
        Some(true) => (Status::Passed, ", as predicted"),
        Some(false) => (Status::Failed, ", against the prediction"),
        None => (Status::Unknown, ""),
    };
    page.gap();
    page.step(status, &format!("{:13}the cluster of context {} {answer}{how}", "live", q(&live.context)));
    live.reason.iter().for_each(|reason| {
        page.line(&format!("{:17}its own reason: {}", "", crate::finding::words::shortened(reason, 600)))
    });
}

fn roles(grants: &[Grant], page: &mut Page) {
    let (common, own): (Vec<_>, Vec<_>) = grants.iter().partition(|grant| grant.is_everyones());
    page.gap();
    page.line(&format!(
        "Bound to {}, and to {} that every authenticated user has",
        counted(own.len(), "role"),
        common.len()
    ));
    for grant in own.iter().take(MOST_ROLES) {
        let scope = grant.namespace.as_ref().map_or("everywhere".to_owned(), |namespace| format!("in {namespace}"));
        page.line(&format!("  {} {scope}, as {}, by {}", grant.role, grant.subject, grant.binding));
    }
    if own.len() > MOST_ROLES {
        page.line(&format!("  and {} more, which -o json lists", own.len() - MOST_ROLES));
    }
}

pub fn json(explanation: &Explanation) -> String {
    let live = explanation.live.as_ref().map(|live| {
        let (verdict, user) = match &live.answer {
            Answer::Accepted(user) => (Verdict::Accepted, Some(user)),
            Answer::Rejected => (Verdict::Rejected, None),
        };
        json!({"context": live.context, "verdict": verdict, "user": user, "serverError": json::scrubbed(&live.reason), "agrees": live.agrees})
    });
    let others: Vec<_> =
        explanation.other_providers.iter().map(|(name, why)| json!({"name": name, "reason": why})).collect();
    json::document(json!({
        "verdict": explanation.verdict,
        "user": explanation.user,
        "step": explanation.step,
        "provider": explanation.provider,
        "serverError": explanation.server_error,
        "steps": json::scrubbed(&explanation.steps),
        "otherProviders": json::scrubbed(others),
        "findings": json::findings(&explanation.findings),
        "live": live,
        "roles": explanation.roles,
    }))
}
