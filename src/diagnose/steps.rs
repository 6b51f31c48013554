//! The list of steps, each passed, failed, unknown or not reached.

use serde::Serialize;

use super::{Case, certificates};
use crate::finding::words::{counted, duration, listed, shortened};
use crate::identity::Identity;
use crate::replay::fault::{Fault, Step, Verdict};
use crate::replay::{Authenticator, GroupSource, Outcome};
use crate::settings::Settings;
use crate::token::Credential;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Passed,
    Failed,
    Unknown,
    Skipped,
}

#[derive(Clone, Debug, Serialize)]
pub struct StepLine {
    pub step: Step,
    pub status: Status,
    pub detail: String,
}

impl Status {
    pub fn of(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Accepted => Self::Passed,
            Verdict::Unknown => Self::Unknown,
            Verdict::Rejected | Verdict::InvalidConfig => Self::Failed,
        }
    }
}

pub fn describe_settings(settings: &Settings) -> String {
    let count = settings.providers.len();
    let providers = if count == 0 && !settings.findings.is_empty() {
        String::new()
    } else {
        format!(", {}", counted(count, "provider"))
    };
    let version = if settings.is_gke { String::new() } else { format!(", Kubernetes 1.{}", settings.minor) };
    format!("{}{providers}{version}", settings.form)
}

pub fn describe_user(user: &Identity) -> String {
    let name = if user.username.is_empty() { "a user with no name".to_owned() } else { shortened(&user.username, 200) };
    if user.groups.is_empty() { format!("{name} in no groups") } else { format!("{name} in {}", listed(&user.groups)) }
}

/// `titles` has a few words for each fault.
pub(super) fn lines(
    authenticator: &Authenticator,
    credential: &Credential,
    outcome: &Outcome,
    titles: &[&str],
    is_unverified: bool,
) -> Vec<StepLine> {
    let case = Case::of(authenticator, outcome);
    let line = |step| {
        let seen = match step {
            Step::Settings => Ok(describe_settings(authenticator.settings)),
            Step::Token => token(credential, outcome).ok_or(NOT_REACHED),
            _ => case.as_ref().map_or(Err(NOT_REACHED), |case| evidence(case, step)),
        };
        let fault = outcome.faults().iter().zip(titles).find(|(fault, _)| fault.step() == step);
        let (status, detail) = match (fault, seen) {
            (Some((fault @ (Fault::Settings(_) | Fault::Audience | Fault::Expired), _)), Ok(seen)) => {
                (Status::of(fault.verdict()), seen)
            }
            (Some((fault, title)), _) => (Status::of(fault.verdict()), title.to_string()),
            (None, Ok(seen)) if is_unverified && step > Step::Signature => (Status::Passed, seen + " (unverified)"),
            (None, Ok(seen)) => (Status::Passed, seen),
            (None, Err(why)) => (Status::Skipped, why.to_owned()),
        };
        StepLine { step, status, detail }
    };
    Step::ALL.into_iter().map(line).collect()
}

pub const NOT_REACHED: &str = "not reached";

fn token(credential: &Credential, outcome: &Outcome) -> Option<String> {
    let claims = outcome.claims.as_ref()?;
    let mut parts = Vec::new();
    parts.extend(matches!(credential, Credential::Claims(_)).then(|| "decoded claims".to_owned()));
    if let Some(header) = outcome.signed.as_ref().map(|signed| &signed.header) {
        parts.extend((!header.algorithm.is_empty()).then(|| shortened(&header.algorithm, 20)));
        parts.extend((!header.key_id.is_empty()).then(|| format!("key {}", shortened(&header.key_id, 48))));
    }
    let subject = ["email", "preferred_username", "sub"]
        .into_iter()
        .find_map(|name| claims.text(name).filter(|it| !it.is_empty()));
    parts.extend(subject.map(|subject| format!("for {}", shortened(subject, 80))));
    Some(parts.join(", "))
}

/// What a step saw, or why it saw nothing.
fn evidence(case: &Case, step: Step) -> Result<String, &'static str> {
    let Case { provider, outcome, .. } = case;
    let (registered, issuer) = (&outcome.checked.registered, outcome.issuer.ok_or("not checked without a token"));
    let keys = || issuer?.published_keys().ok_or(NOT_REACHED);
    let rules = |count| if count == 0 { Err("none") } else { Ok(format!("{} met", counted(count, "rule"))) };
    match step {
        Step::Discovery => {
            let fetched = issuer?.discovery.as_ref().ok_or("not fetched with --jwks")?;
            Ok(format!("{}, from this machine", certificates::trusted_through(provider, fetched.exchange.connection())))
        }
        Step::Audience => match provider.shared_audience(&registered.audiences) {
            Some(shared) => Ok(shared.value.clone()),
            None if outcome.faults().iter().any(|fault| matches!(fault, Fault::Audience)) => {
                Ok(format!("{} in place of {}", listed(&registered.audiences), listed(&provider.audiences)))
            }
            None => Err(NOT_REACHED),
        },
        Step::Time => match registered.expires.ok_or(NOT_REACHED)?.saturating_sub(case.now) {
            left @ 1.. => Ok(format!("expires in {}", duration(left))),
            past => Ok(format!("expired {} ago", duration(past))),
        },
        Step::Keys => Ok(format!(
            "{} {}",
            keys()?.len(),
            if issuer?.discovery.is_some() { "published" } else { "in the --jwks file" }
        )),
        Step::Signature => match &*keys()?.get(outcome.checked.key.ok_or(NOT_REACHED)?).ok_or(NOT_REACHED)?.id {
            "" => Ok("a key with no id".to_owned()),
            id => Ok(format!("key {}", shortened(id, 48))),
        },
        Step::Mapping => {
            let source = match outcome.group_source {
                GroupSource::Distributed => " (groups fetched as a distributed claim)",
                GroupSource::Userinfo => " (assumed: the groups of userinfo replace the token's)",
                GroupSource::Graph => " (assumed: groups from Microsoft Graph, nested ones included)",
                GroupSource::Token | GroupSource::Unavailable => "",
            };
            Ok(describe_user(outcome.user.as_ref().ok_or(NOT_REACHED)?) + source)
        }
        Step::ClaimRules => rules(provider.claim_rules.len()),
        Step::UserRules => outcome.user.as_ref().ok_or(NOT_REACHED).and_then(|_| rules(provider.user_rules.len())),
        _ => Ok(format!("{} expects {}", provider.name, provider.issuer)),
    }
}
