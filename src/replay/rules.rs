//! Required claims, claim validation rules and user validation rules.

use super::fault::{ClaimProblem, Fault, Target};
use super::mapping::{errors_first, evaluate, text_claim};
use crate::cel::Input;
use crate::go::json::Object;
use crate::identity::Identity;
use crate::settings::provider::{Expression, Platform, Provider};

pub fn check<'a>(provider: &'a Provider, claims: &Object, user: Option<&Identity>, faults: &mut Vec<Fault<'a>>) {
    for rule in provider.claim_rules.iter().filter(|rule| !rule.claim.is_empty()) {
        match text_claim(claims, &rule.claim, Target::ClaimRule(rule)) {
            Ok(found) if found == &*rule.required_value => {}
            Ok(found) => faults.push(Fault::Claim(Target::ClaimRule(rule), ClaimProblem::Differs(found.to_owned()))),
            Err(fault) => faults.push(fault),
        }
    }
    let expressions = provider.claim_rules.iter().filter(|rule| rule.claim.is_empty());
    hold(expressions.map(|rule| (Target::ClaimRule(rule), &rule.expression)), Input::Claims(claims), faults);

    let Some(user) = user else { return };
    hold(provider.user_rules.iter().map(|rule| (Target::UserRule(rule), &rule.expression)), Input::User(user), faults);
    if matches!(provider.platform, Platform::NvkeFleet { is_trust_domain_known: false }) {
        let name = std::iter::once(&user.username)
            .chain(&user.groups)
            .find(|name| name.starts_with("spiffe://") || provider.maybe_reserved.contains(name));
        faults.extend(name.cloned().map(Fault::TrustDomainUnknown));
    }
}

fn hold<'a>(rules: impl Iterator<Item = (Target<'a>, &'a Expression)>, input: Input, faults: &mut Vec<Fault<'a>>) {
    let before = faults.len();
    faults.extend(rules.filter_map(|(target, expression)| {
        match evaluate(target, expression, |it| it.eval_rule(input)) {
            Ok(true) => None,
            Ok(false) => Some(Fault::RuleFalse(target, expression)),
            Err(fault) => Some(fault),
        }
    }));
    errors_first(&mut faults[before..]);
}
