//! A mapping that succeeds, and gives a user that nobody meant.

use super::claims::{dotted_path, nested, prefixed, with_expression};
use super::lookups::unfollowed;
use super::vendor::Topic;
use super::{Case, prefix};
use crate::cel::{self, Slot};
use crate::finding::words::{q, quoted_list};
use crate::finding::{Finding, Id, Severity};
use crate::go::json::{Json, Object};
use crate::identity::Identity;
use crate::replay::GroupSource;
use crate::replay::fault::Step;
use crate::settings::provider::Platform;
use crate::slip::closest_claim;

pub fn review(case: &Case) -> Vec<Finding> {
    let Some(user) = &case.outcome.user else { return Vec::new() };
    let is_refused_by_rule = case.outcome.faults().iter().any(|fault| fault.step() == Step::UserRules);
    let reserved = system_names(case, user).filter(|_| !is_refused_by_rule);
    let groups = match case.outcome.group_source {
        GroupSource::Unavailable => None,
        // The fault in the claims that name a source has explained it.
        _ if user.groups.is_empty() && case.outcome.step() == Some(Step::Token) => None,
        _ if user.groups.is_empty() => unfollowed(case).or_else(|| no_groups(case)),
        _ => odd_groups(case, user),
    };
    let findings = [username(case, user), groups, reserved].into_iter().flatten();
    // Nothing here stops the token.
    findings.map(|finding| Finding { severity: finding.severity.max(Severity::Warning), ..finding }).collect()
}

fn username(case: &Case, user: &Identity) -> Option<Finding> {
    let (mapping, spelling) = (&case.provider.username, &case.provider.spelling);
    let (name, at) = (q(&user.username), mapping.prefix.as_ref().unwrap_or(&mapping.claim));
    Some(if user.username == mapping.prefix() {
        Finding::warning(
            Id::EmptyUsername,
            format!("the claim {} is empty, so all such users share the name {name}", q(&mapping.claim)),
        )
        .at(&mapping.claim)
        .fix(match &*mapping.claim {
            "sub" => "have the provider fill it in".to_owned(),
            _ => format!("have the provider fill it in, or write {}", spelling.set(spelling.username_claim, "sub")),
        })
    } else if mapping.is_prefix_implicit {
        let none = if spelling.has_cel {
            "`prefixPolicy: NoPrefix`".to_owned()
        } else {
            spelling.set(spelling.username_prefix, "-")
        };
        let finding = Finding::warning(
            Id::ImplicitPrefix,
            format!("with no prefix set, the issuer is put before the name: {name}"),
        );
        let finding = finding
            .at(&mapping.claim)
            .fix(format!("use that whole name in role bindings, or write {none} for no prefix"));
        Finding { assumed: case.settings.is_gke, ..finding }
    } else if mapping.prefix() == "-" {
        Finding::warning(Id::DashPrefix, format!("the prefix \"-\" is taken literally here, so the username is {name}"))
            .at(at)
            .fix(format!("write {} for no prefix", spelling.set(spelling.username_prefix, "")))
    } else {
        return None;
    })
}

fn system_names(case: &Case, user: &Identity) -> Option<Finding> {
    let (provider, spelling) = (case.provider, &case.provider.spelling);
    let groups: Vec<_> =
        user.groups.iter().filter(|group| group.starts_with("system:") && *group != "system:authenticated").collect();
    let (what, mapping, setting) = match user.username.starts_with("system:") {
        true => (format!("the username {}", q(&user.username)), &provider.username, spelling.username_prefix),
        false if groups.is_empty() => return None,
        false => (format!("the group {}", quoted_list(&groups)), &provider.groups, spelling.groups_prefix),
    };
    let power = if groups.iter().any(|group| *group == "system:masters") {
        "which passes every authorization check"
    } else {
        "a name that Kubernetes keeps for itself"
    };
    let fix = match mapping.claim.is_empty() || setting.is_empty() {
        true => "put a prefix before it in the expression, or refuse it with a user validation rule".to_owned(),
        false => format!(
            "write {}, and rename the subjects of bindings to match",
            spelling.set(setting, &prefix::own(provider))
        ),
    };
    Some(Finding::warning(Id::SystemName, format!("this token gets {what}, {power}")).at(mapping.written()).fix(fix))
}

/// Paths to the claims that look like groups: lists of text with such a name, at most three levels down.
fn lookalikes<'a>(object: &'a Object, path: &[&'a str], found: &mut Vec<Vec<&'a str>>) {
    for (name, value) in object.0.iter().take(500) {
        let path = [path, &[name]].concat();
        let is_named_so = ["group", "role", "team", "memberof"].iter().any(|word| name.to_lowercase().contains(word));
        match value {
            Json::Array(items) if is_named_so && items.first().is_some_and(|item| item.as_str().is_some()) => {
                found.push(path)
            }
            Json::String(text) if is_named_so && !text.is_empty() => found.push(path),
            Json::Object(inner) if path.len() < 3 && !name.starts_with('_') => lookalikes(inner, &path, found),
            _ => {}
        }
    }
}

fn no_groups(case: &Case) -> Option<Finding> {
    let (provider, mapping) = (case.provider, &case.provider.groups);
    if nested(case.claims, &mapping.claim).is_some() {
        return Some(dotted_path(case, "groups", &mapping.claim, mapping.prefix(), Slot::List).at(&mapping.claim));
    }
    let mut candidates = Vec::new();
    lookalikes(case.claims, &[], &mut candidates);
    let misspelled = closest_claim(&mapping.claim, case.claims.keys()).filter(|_| !mapping.claim.is_empty());
    candidates.splice(..0, misspelled.filter(|meant| !candidates.contains(&vec![meant])).map(|meant| vec![meant]));
    candidates.sort_by_key(Vec::len);
    let why = match (&*mapping.claim, case.claims.get(&mapping.claim)) {
        _ if matches!(provider.platform, Platform::NvkeShared { .. }) || !mapping.is_set() && candidates.is_empty() => {
            return None;
        }
        _ if !mapping.is_set() => "no claim is mapped to groups".to_owned(),
        ("", _) => "the groups expression gives none".to_owned(),
        (name, None) => format!("the token has no claim {}", q(name)),
        (name, Some(_)) => format!("the claim {} is empty", q(name)),
    };
    let seen = match candidates.is_empty() {
        true => String::new(),
        false => {
            format!("; these claims look like groups: {}", quoted_list(candidates.iter().map(|path| path.join("."))))
        }
    };
    let fix = way_to_groups(case, candidates.first().map(Vec::as_slice));
    let finding =
        Finding::warning(Id::NoGroups, format!("the user gets no groups: {why}{seen}")).at(mapping.written()).fix(fix);
    Some(if candidates.iter().any(|path| path.len() == 1) { finding } else { case.advised(finding, Topic::Groups) })
}

/// `candidate` is the path to the claim that looks most like groups.
fn way_to_groups(case: &Case, candidate: Option<&[&str]>) -> String {
    let (mapping, spelling) = (&case.provider.groups, &case.provider.spelling);
    let prefix = if mapping.is_set() { mapping.prefix().to_owned() } else { prefix::own(case.provider) };
    match candidate {
        _ if case.outcome.group_source == GroupSource::Graph => "put the user in a group".to_owned(),
        _ if spelling.groups_claim.is_empty() => {
            "pass --access-token-file, to see the groups that Microsoft Graph would give GKE".to_owned()
        }
        Some(path) if !mapping.expression.text.is_empty() => {
            let read =
                mapping.expression.program.iter().flat_map(|it| it.claims_read()).any(|it| path.starts_with(&[&it]));
            match read {
                true => format!("check what the expression does with {}, and its type", cel::claim_path(path)),
                false => format!("if those are meant as groups, have the expression read {}", cel::claim_path(path)),
            }
        }
        // Without a prefix, the provider could hand out system:masters.
        Some([name]) if !mapping.is_set() && mapping.prefix().is_empty() => format!(
            "write {} and {}",
            spelling.set(spelling.groups_claim, name),
            spelling.set(spelling.groups_prefix, &prefix)
        ),
        Some([name]) => format!("write {}", spelling.set(spelling.groups_claim, name)),
        Some(path) => {
            let expression = prefixed(&cel::claim_path(path), &prefix, Slot::List);
            with_expression(case, "groups", &expression, "have the provider send a top-level claim")
        }
        None => "put the user in a group, and have the provider send it in the ID token; it may take a scope, as with \
            kubelogin's --oidc-extra-scope=groups"
            .to_owned(),
    }
}

fn odd_groups(case: &Case, user: &Identity) -> Option<Finding> {
    let (mapping, spelling) = (&case.provider.groups, &case.provider.spelling);
    let first = user.groups.first()?;
    if mapping.expression.program.as_ref().is_some_and(|it| it.order_is_random(cel::Input::Claims(case.claims))) {
        let finding =
            Finding::note(Id::GroupOrder, "the groups are the keys of a map, which the server lists in random order");
        return Some(finding.at(mapping.written()).fix("nothing, unless a rule depends on their order"));
    }
    Some(match case.claims.text(&mapping.claim) {
        Some(text) if text.contains(',') && !text.contains('=') => {
            let each = prefixed("g", mapping.prefix(), Slot::Text);
            let split = format!("{}.split(',').map(g, {each})", cel::claim_path(&[&mapping.claim]));
            Finding::warning(
                Id::GroupsInOneString,
                format!("the claim is one string, and is not split at commas: the one group is {}", q(first)),
            )
            .at(&mapping.claim)
            .fix(with_expression(case, "groups", &split, "have the provider send a JSON list"))
        }
        Some("") => Finding::warning(
            Id::NoGroups,
            format!(
                "the claim {} is an empty string, which the server makes into the group {}",
                q(&mapping.claim),
                q(first)
            ),
        )
        .at(&mapping.claim)
        .fix("have the provider send a list, an empty one for no groups"),
        _ if mapping.prefix() == "-" => Finding::warning(
            Id::DashPrefix,
            format!("\"-\" is a real prefix for groups, so one of them is {}", q(first)),
        )
        .at(mapping.prefix.as_ref()?)
        .fix(format!("write {} for no prefix", spelling.set(spelling.groups_prefix, ""))),
        _ if first.strip_prefix(mapping.prefix())?.starts_with('/') => {
            let finding = Finding::note(Id::GroupPaths, format!("the groups are paths, such as {}", q(first)));
            case.advised(finding.at(mapping.written()).fix("name them with the slash in bindings"), Topic::GroupPaths)
        }
        _ => return None,
    })
}
