//! The names that NVKE keeps from fleet-wide providers, as the CEL rules that it writes.

use std::collections::HashSet;

use super::TrustDomain;
use crate::go::quote;
use crate::settings::provider::{Reserved, ReservedNames, UserRule};
use crate::settings::spelling::RESERVED_PREFIXES;
use crate::source::{Source, Text};
use crate::yaml::{self, Node};

const SUBJECTS: [&str; 4] = [
    "capiManagerSubject",
    "capiKubeadmControlPlaneManagerSubject",
    "capiKubeadmBootstrapManagerSubject",
    "capdManagerSubject",
];

/// From the bindings' ConfigMap when it is at hand, else from the values that the chart makes it of.
pub fn bound_users(manifest: Option<Text>, values: Option<&Node>, named: &[String]) -> Vec<String> {
    let mut users = Vec::new();
    match (manifest, values) {
        (Some(manifest), _) => users_in_text(&manifest, &mut users),
        (None, Some(values)) => {
            let subject =
                |key: &str| Some(values.str(&format!("spiffe.{key}")).to_owned()).filter(|name| !name.is_empty());
            users.extend(subject("controllerSubject").or_else(|| subject("cweSubject")));
            users.extend(SUBJECTS.into_iter().filter_map(subject));
            match values.find("tenantAccess.additionalRBAC") {
                Some(node) if node.as_str().is_some() => users_in_text(node.scalar(), &mut users),
                Some(node) => users_in(node, &mut users),
                None => {}
            }
        }
        _ => {}
    }
    let mut seen = HashSet::new();
    users.into_iter().chain(named.iter().cloned()).filter(|user| seen.insert(user.clone())).collect()
}

fn users_in_text(text: &str, users: &mut Vec<String>) {
    yaml::parse(&Source::new("", text)).documents.iter().for_each(|document| users_in(document, users));
}

fn users_in(node: &Node, users: &mut Vec<String>) {
    if node.get("subjects").is_none() {
        return node
            .items()
            .iter()
            .chain(node.entries().iter().map(|(_, value)| value))
            .for_each(|it| users_in(it, users));
    }
    let source = node.find("metadata.annotations").and_then(|notes| notes.get("nvke.nvidia.com/identity-source"));
    if source.is_none_or(|source| source.scalar() != "operator") {
        let subjects = node.all("subjects.*").into_iter().filter(|subject| subject.str("kind") == "User");
        users.extend(subjects.map(|subject| subject.str("name").to_owned()));
    }
}

pub fn rules(domain: &TrustDomain, users: &[String]) -> Vec<UserRule> {
    let always = ReservedNames::Prefixes(RESERVED_PREFIXES.map(str::to_owned).to_vec());
    let spiffe = match domain {
        TrustDomain::Named(name) => Some(ReservedNames::Prefixes(vec![format!("spiffe://{name}/")])),
        _ => None,
    };
    let all = [always].into_iter().chain(spiffe).chain(users.iter().cloned().map(ReservedNames::BoundUser));
    all.flat_map(|names| [rule(&names, false), rule(&names, true)]).collect()
}

fn rule(names: &ReservedNames, is_about_groups: bool) -> UserRule {
    let allows = |variable: &str| match names {
        ReservedNames::Prefixes(prefixes) => prefixes
            .iter()
            .map(|prefix| format!("!{variable}.startsWith({})", quote(prefix)))
            .collect::<Vec<_>>()
            .join(" && "),
        ReservedNames::BoundUser(user) => format!("{variable} != {}", quote(user)),
    };
    let (expression, message) = match is_about_groups {
        true => (format!("user.groups.all(group, {})", allows("group")), "groups use a reserved prefix"),
        false => (allows("user.username"), "username uses a reserved prefix"),
    };
    UserRule {
        expression: Text::new(expression, &None).into(),
        message: Text::new(message, &None),
        reserved: Some(Reserved { is_about_groups, names: names.clone() }),
    }
}
