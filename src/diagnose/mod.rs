//! Outcomes to findings, a file for each topic.

mod assumed;
mod audience;
mod certificates;
mod claims;
mod documents;
mod expression;
pub mod health;
mod identity;
mod issuer;
pub mod live;
mod lookups;
mod minting;
mod near_issuer;
mod network;
mod nvke;
mod prefix;
pub mod roles;
mod safety;
mod signature;
pub mod steps;
mod time;
mod token;
mod vendor;

use self::steps::StepLine;
use self::vendor::{Topic, Vendor};
use crate::finding::{Finding, Id, Severity};
use crate::go::json::Object;
use crate::identity::Identity;
use crate::replay::fault::{Fault, Step, Verdict};
use crate::replay::{Authenticator, Outcome, server_words};
use crate::settings::provider::Provider;
use crate::settings::{MAX_FINDINGS, Settings};
use crate::token::Credential;

/// Everything that a report on one token says.
pub struct Explanation {
    pub verdict: Verdict,
    pub step: Option<Step>,
    pub provider: Option<String>,
    pub user: Option<Identity>,
    pub server_error: Option<String>,
    pub steps: Vec<StepLine>,
    /// Each provider that does not apply, and why.
    pub other_providers: Vec<(String, String)>,
    /// Unless the token is accepted, the first is the cause.
    pub findings: Vec<Finding>,
    pub live: Option<live::Live>,
    pub roles: Option<Vec<roles::Grant>>,
}

impl Explanation {
    /// After the findings that weigh as much or more.
    pub fn add(&mut self, finding: Finding) {
        let place = self.findings.iter().rposition(|held| held.severity <= finding.severity);
        self.findings.insert(place.map_or(0, |last| last + 1), finding);
    }
}

/// A token that reached a provider.
struct Case<'a> {
    settings: &'a Settings,
    provider: &'a Provider,
    outcome: &'a Outcome<'a>,
    claims: &'a Object,
    /// Seconds since 1970.
    now: i64,
}

impl<'a> Case<'a> {
    fn of(authenticator: &'a Authenticator, outcome: &'a Outcome<'a>) -> Option<Self> {
        let (settings, now) = (authenticator.settings, authenticator.now.as_second());
        Some(Self { settings, provider: outcome.provider?, claims: outcome.claims.as_ref()?, outcome, now })
    }

    /// Adds to the fix what to change at the provider, where the token shows which one it is.
    fn advised(&self, finding: Finding, topic: Topic) -> Finding {
        vendor::advise(finding, Vendor::of(self.claims), topic)
    }
}

/// `remarks` are about how the inputs were come by; with no credential, the first says why.
pub fn explain(
    authenticator: &Authenticator,
    credential: &Credential,
    outcome: &Outcome,
    mut remarks: Vec<Finding>,
) -> Explanation {
    let settings = authenticator.settings;
    let is_unverified = matches!(credential, Credential::Token(_)) && outcome.checked.key.is_none();
    let mut findings = Vec::new();
    let mut titles = Vec::new();
    for fault in outcome.faults().iter().take(MAX_FINDINGS) {
        let before = findings.len();
        match fault {
            Fault::Settings(_) => findings.extend(by_severity(settings.findings.clone())),
            Fault::NoCredential => findings.append(&mut remarks),
            // The claims that name its source are already reported as faulty.
            Fault::Distributed(_) if findings.iter().any(|it: &Finding| it.id == Id::DistributedClaim) => {}
            _ => findings.extend(finding(authenticator, credential, outcome, fault)),
        }
        titles.push(findings.get(before).or(findings.last()).map_or("", |first: &Finding| first.id.title()));
        findings[before..].iter_mut().for_each(|it| it.unverified = is_unverified && fault.step() > Step::Signature);
    }
    if !matches!(outcome.faults().first(), Some(Fault::Settings(_))) {
        remarks.extend(settings.findings.iter().cloned());
    }
    if let Some(case) = Case::of(authenticator, outcome) {
        let about_user = identity::review(&case).into_iter().map(|it| Finding { unverified: is_unverified, ..it });
        remarks.extend(about_user.chain(time::review(&case)).chain(expression::other_versions(&case)));
        remarks.extend(outcome.issuer.into_iter().flat_map(|issuer| safety::of_fetching(case.provider, issuer)));
        remarks.extend(nvke::drift(&case).into_iter().chain(issuer::tenant_unchecked(&case)));
    }
    if matches!(credential, Credential::Claims(_)) {
        let finding =
            Finding::note(Id::NoSignatureChecked, "these are claims without a token, so no signature was checked");
        remarks.push(finding.fix("run `tokenwhy check` to try the issuer and its keys"));
    }
    remarks.extend(assumed::behaviour(settings, outcome.provider));
    remarks.retain(|remark| !findings.iter().any(|finding| finding.message == remark.message));
    if outcome.faults().iter().any(|fault| matches!(fault, Fault::SlashUnsure(_))) {
        // The fault has said all there is to say about that slash.
        remarks.retain(|remark| remark.id != Id::InvalidUrl);
    }
    findings.extend(by_severity(remarks));
    Explanation {
        verdict: outcome.verdict(),
        step: outcome.step(),
        provider: outcome.provider.map(|provider| provider.name.clone()),
        user: outcome.accepted_user(),
        server_error: server_words::of(authenticator, outcome),
        steps: steps::lines(authenticator, credential, outcome, &titles, is_unverified),
        other_providers: issuer::others(settings, outcome),
        findings,
        live: None,
        roles: None,
    }
}

pub fn by_severity(mut findings: Vec<Finding>) -> Vec<Finding> {
    findings.sort_by_key(|finding| finding.severity);
    findings
}

/// Only the finding for the first fault.
pub fn cause(authenticator: &Authenticator, credential: &Credential, outcome: &Outcome) -> Option<Finding> {
    match outcome.faults().first()? {
        Fault::Settings(_) => authenticator.settings.findings.iter().min_by_key(|finding| finding.severity).cloned(),
        fault => finding(authenticator, credential, outcome, fault),
    }
}

fn finding(
    authenticator: &Authenticator,
    credential: &Credential,
    outcome: &Outcome,
    fault: &Fault,
) -> Option<Finding> {
    let settings = authenticator.settings;
    let mut finding = match (fault, Case::of(authenticator, outcome)) {
        (Fault::Unsendable, _) => token::unsendable(),
        (Fault::Unreadable(why), _) => token::unreadable(why, credential),
        (Fault::Foreign(foreign), _) => token::foreign(foreign),
        (Fault::NoProvider, _) => issuer::unmatched(settings, outcome)?,
        (Fault::NotInEffect(absent), _) => absent.why.clone(),
        (Fault::SlashUnsure(provider), _) => issuer::slash_unsure(provider),
        (_, case) => at_provider(&case?, fault)?,
    };
    finding.severity = if fault.verdict() == Verdict::Unknown { Severity::Warning } else { Severity::Error };
    finding.assumed |= settings.is_gke
        && !matches!(fault, Fault::Lookup(_) | Fault::Discovery(_) | Fault::Keys(_) | Fault::Foreign(_));
    Some(finding)
}

fn at_provider(case: &Case, fault: &Fault) -> Option<Finding> {
    Some(match fault {
        Fault::Discovery(issuer) => documents::discovery(case.provider, issuer.discovery.as_ref()?)?,
        Fault::Keys(issuer) => documents::keys(case.provider, issuer)?,
        Fault::Malformed(malformed) => token::malformed(malformed),
        Fault::Mistyped(mistyped) => token::mistyped(mistyped),
        Fault::Audience => audience::wrong(case),
        Fault::ClusterNameUnknown => nvke::cluster_name_unknown(case),
        Fault::Expired => time::expired(case),
        Fault::NotYetValid => time::not_yet_valid(case),
        Fault::Algorithm(name) => signature::algorithm(case, name),
        Fault::AlgorithmUnsure(name) => signature::algorithm_unsure(name),
        Fault::Signature => signature::unverified(case)?,
        Fault::Distributed(distributed) => lookups::distributed(case, distributed)?,
        Fault::Lookup(lookup) => lookups::gke(case, lookup)?,
        Fault::Claim(target, problem) => claims::unusable(case, *target, problem),
        Fault::EmailUnverified | Fault::EmailVerifiedMistyped(_) => claims::email_unverified(case),
        Fault::EmptyUsername => expression::empty_username(case),
        Fault::Expression(target, expression, failure) => expression::failed(case, *target, expression, failure),
        Fault::RuleFalse(target, rule) => {
            nvke::reserved(case, *target).unwrap_or_else(|| expression::rule_false(case, *target, rule))
        }
        Fault::TrustDomainUnknown(name) => nvke::trust_domain_unknown(name),
        _ => return None,
    })
}
