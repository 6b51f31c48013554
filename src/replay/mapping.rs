//! Claims to a user.

use std::collections::BTreeMap;

use super::fault::{ClaimProblem, Fault, Target};
use crate::cel::{Failure, Input, Program};
use crate::go::json::{Json, Object};
use crate::identity::Identity;
use crate::settings::provider::{Expression, Provider};
use crate::version::{Feature, Version};

const CREDENTIAL_ID: &str = "authentication.kubernetes.io/credential-id";
/// What a GKE `azureAD` entry without a `userClaim` tries, in order.
const AZURE_AD_CLAIMS: [&str; 3] = ["email", "preferred_username", "sub"];

/// `None` when a part of it cannot be made.
pub fn identity<'a>(
    provider: &'a Provider,
    claims: &Object,
    version: Version,
    faults: &mut Vec<Fault<'a>>,
) -> Option<Identity> {
    let username = username(provider, claims).map_err(|fault| faults.push(fault));
    let groups = groups(provider, claims).map_err(|fault| faults.push(fault));
    let uid = uid(provider, claims).map_err(|fault| faults.push(fault));
    let extra = extra(provider, claims, version, faults);
    Some(Identity { username: username.ok()?, uid: uid.ok()?, groups: groups.ok()?, extra: extra? })
}

pub fn evaluate<'a, T>(
    target: Target<'a>,
    expression: &'a Expression,
    run: impl FnOnce(&Program) -> Result<T, Failure>,
) -> Result<T, Fault<'a>> {
    let result = expression.program.as_ref().map_or_else(|| Err(Failure::Unsure("it is not compiled".to_owned())), run);
    result.map_err(|failure| Fault::Expression(target, expression, failure))
}

pub fn text_claim<'a, 'c>(claims: &'c Object, name: &str, target: Target<'a>) -> Result<&'c str, Fault<'a>> {
    let value = claims.get(name).ok_or(Fault::Claim(target, ClaimProblem::Missing))?;
    value.go_string().map_err(|error| Fault::Claim(target, ClaimProblem::Mistyped(error)))
}

pub fn username_claim<'a>(provider: &'a Provider, claims: &Object) -> &'a str {
    match &*provider.username.claim {
        "" if provider.gke().is_some() => {
            AZURE_AD_CLAIMS.into_iter().find(|name| claims.get(name).is_some()).unwrap_or("sub")
        }
        name => name,
    }
}

fn username<'a>(provider: &'a Provider, claims: &Object) -> Result<String, Fault<'a>> {
    let mapping = &provider.username;
    if !mapping.expression.text.is_empty() {
        let name = evaluate(Target::Username, &mapping.expression, |it| it.eval_text(Input::Claims(claims)))?;
        return if name.is_empty() { Err(Fault::EmptyUsername) } else { Ok(name) };
    }
    let claim = username_claim(provider, claims);
    let name = text_claim(claims, claim, Target::Username)?;
    match claims.get("email_verified").filter(|_| claim == "email") {
        None | Some(Json::Bool(true)) => Ok([mapping.prefix(), name].concat()),
        Some(Json::Bool(false) | Json::Null) => Err(Fault::EmailUnverified),
        Some(other) => Err(Fault::EmailVerifiedMistyped(other.mismatch("bool"))),
    }
}

fn groups<'a>(provider: &'a Provider, claims: &Object) -> Result<Vec<String>, Fault<'a>> {
    let mapping = &provider.groups;
    if !mapping.expression.text.is_empty() {
        return evaluate(Target::Groups, &mapping.expression, |it| it.eval_list(Input::Claims(claims)));
    }
    let Some(value) = claims.get(&mapping.claim).filter(|_| !mapping.claim.is_empty()) else { return Ok(Vec::new()) };
    let names = value.go_strings().or_else(|_| value.go_string().map(|only| vec![only]));
    let names = names.map_err(|error| Fault::Claim(Target::Groups, ClaimProblem::Mistyped(error)))?;
    Ok(names.into_iter().map(|name| [mapping.prefix(), name].concat()).collect())
}

fn uid<'a>(provider: &'a Provider, claims: &Object) -> Result<String, Fault<'a>> {
    match &provider.uid {
        mapping if !mapping.is_set() => Ok(String::new()),
        mapping if mapping.claim.is_empty() => {
            evaluate(Target::Uid, &mapping.expression, |it| it.eval_text(Input::Claims(claims)))
        }
        mapping => text_claim(claims, &mapping.claim, Target::Uid).map(str::to_owned),
    }
}

fn extra<'a>(
    provider: &'a Provider,
    claims: &Object,
    version: Version,
    faults: &mut Vec<Fault<'a>>,
) -> Option<BTreeMap<String, Vec<String>>> {
    let (mut extra, before) = (BTreeMap::new(), faults.len());
    if let Some(id) =
        claims.text("jti").filter(|id| !id.is_empty() && version.has(Feature::CredentialId) && provider.gke().is_none())
    {
        extra.insert(CREDENTIAL_ID.to_owned(), vec![format!("JTI={id}")]);
    }
    for entry in &provider.extra {
        match evaluate(Target::Extra(&entry.key), &entry.value, |it| it.eval_list(Input::Claims(claims))) {
            Ok(values) => extra.extend((!values.is_empty()).then(|| (entry.key.value.clone(), values))),
            Err(fault) => faults.push(fault),
        }
    }
    errors_first(&mut faults[before..]);
    (faults.len() == before).then_some(extra)
}

/// The server evaluates a whole list of expressions before it looks at any result.
pub fn errors_first(faults: &mut [Fault]) {
    faults.sort_by_key(|fault| !matches!(fault, Fault::Expression(_, _, Failure::Error(_) | Failure::Unsure(_))));
}
