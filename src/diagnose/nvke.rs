//! What is particular to NVKE: reserved names, the shared provider, and clusters that differ from their values.

use super::{Case, prefix};
use crate::finding::words::{q, quoted_list};
use crate::finding::{Finding, Id};
use crate::replay::fault::{Step, Target};
use crate::settings::provider::{Platform, ReservedNames};

pub fn reserved(case: &Case, target: Target) -> Option<Finding> {
    let Target::UserRule(rule) = target else { return None };
    let (reserved, user, provider) = (rule.reserved.as_ref()?, case.outcome.user.as_ref()?, case.provider);
    let (id, noun, names, mapping, setting, otherwise) = match reserved.is_about_groups {
        true => (
            Id::ReservedGroup,
            "group",
            &user.groups[..],
            &provider.groups,
            provider.spelling.groups_prefix,
            "take the user out of that group",
        ),
        false => (
            Id::ReservedUsername,
            "username",
            std::slice::from_ref(&user.username),
            &provider.username,
            provider.spelling.username_prefix,
            "rename the user",
        ),
    };
    let (name, matched) = names.iter().find_map(|name| Some((name, reserved.names.matching(name)?)))?;
    let why = match reserved.names {
        ReservedNames::BoundUser(_) => "it is the name of a user that NVKE's own bindings give rights to".to_owned(),
        ReservedNames::Prefixes(_) => format!("NVKE refuses every {noun} that starts with {}", q(matched)),
    };
    let at = mapping.prefix.as_ref().filter(|prefix| !prefix.is_empty()).unwrap_or(&mapping.claim);
    let fix = format!("write {}, or {otherwise}", provider.spelling.set(setting, &prefix::own(provider)));
    Some(Finding::error(id, format!("the {noun} {} is reserved: {why}", q(name))).at(at).fix(fix))
}

pub fn trust_domain_unknown(name: &str) -> Finding {
    let condition = match name.starts_with("spiffe://") {
        true => "if it lies in the fleet's",
        false => "as a bound user if the fleet has a",
    };
    let message = format!("NVKE refuses {} {condition} SPIFFE trust domain, which these settings do not name", q(name));
    Finding::warning(Id::PartialValues, message).fix("pass --trust-domain")
}

pub fn cluster_name_unknown(case: &Case) -> Finding {
    let found = quoted_list(&case.outcome.checked.registered.audiences);
    let message =
        format!("the token is for {found}; the shared provider's audience is the cluster's name, which no file holds");
    Finding::warning(Id::PartialValues, message).fix("pass --cluster-name")
}

pub fn other_cluster(case: &Case, found: &[&str]) -> Finding {
    let own = quoted_list(&case.provider.audiences);
    Finding::error(
        Id::WrongAudience,
        format!(
            "the token is for {}, and the shared provider takes only this cluster's name, {own}",
            quoted_list(found)
        ),
    )
    .fix(format!("request the token with the audience {own}"))
}

pub fn drift(case: &Case) -> Option<Finding> {
    let (message, fix) = match case.provider.platform {
        Platform::NvkeFleet { .. } => (
            "a cluster keeps the providers it was created with, and has none if that was before Kubernetes 1.34",
            "after a change, restart the controller and create the cluster anew; --live shows what one really does",
        ),
        Platform::NvkeShared { .. } => (
            "a cluster has the shared provider only if it was switched on, and each node keeps the settings that it joined with",
            "set enableOidc, which cannot be undone, and roll the control plane after a change; --live shows what a cluster does",
        ),
        _ => return None,
    };
    let is_unreachable = matches!(case.outcome.step(), Some(Step::Discovery | Step::Keys));
    let unchecked = "NVKE never checks that the control-plane nodes can reach discovery and jwks_uri";
    Some(Finding::note(Id::ClusterMayDiffer, message).fix(fix).noting(is_unreachable.then_some(unchecked)))
}
