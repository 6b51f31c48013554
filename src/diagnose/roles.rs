//! The roles that an identity is bound to, and the bindings that nearly name it.

use std::collections::{HashMap, HashSet};

use serde::Serialize;

use crate::cluster::bindings::{Binding, Named};
use crate::finding::words::q;
use crate::finding::{Finding, Id};
use crate::go::json::Object;
use crate::identity::Identity;
use crate::settings::provider::Provider;
use crate::yaml::emit::quoted;

const MOST_NEAR_MISSES: usize = 10;
const EVERYONE: &str = "system:authenticated";

#[derive(Serialize)]
pub struct Grant {
    /// Such as `ClusterRole view`.
    pub role: String,
    /// Absent for the whole cluster.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub namespace: Option<String>,
    pub binding: String,
    /// The user or the group that the binding names.
    pub subject: String,
}

impl Grant {
    pub fn is_everyones(&self) -> bool {
        self.subject == format!("group {EVERYONE}")
    }
}

/// What is left of a name without any prefix, path mark or letter case.
fn stem(name: &str, prefix: &str) -> String {
    let bare = name.strip_prefix(prefix).unwrap_or(name);
    bare.rsplit([':', '#']).next().unwrap_or(bare).trim_matches(['/', ' ', '"', '\'']).to_lowercase()
}

/// A kind and a name.
type Subject<'a> = (&'static str, &'a str);

struct Matcher<'a> {
    user: &'a Identity,
    groups: HashSet<&'a str>,
    prefixes: [&'a str; 2],
    /// By stem: what this user has or is, in words, and the subject that would name it.
    stems: HashMap<String, (String, Option<Subject<'a>>)>,
}

impl<'a> Matcher<'a> {
    fn new(user: &'a Identity, token: Option<(&'a Provider, &Object)>) -> Self {
        let prefixes = token.map_or(["", ""], |(provider, _)| [provider.username.prefix(), provider.groups.prefix()]);
        let mut stems = HashMap::new();
        let own_name = Some(("User", &*user.username));
        for claim in ["sub", "email", "preferred_username", "upn", "groups", "roles"] {
            let value = token.and_then(|(_, claims)| claims.get(claim));
            let is_about_groups = claim.ends_with('s');
            for text in value
                .and_then(|value| value.go_strings().ok().or(value.as_str().map(|only| vec![only])))
                .unwrap_or_default()
            {
                let words = format!(
                    "that is in the token's {claim} claim, but this user is {}",
                    if is_about_groups { "not mapped to it".to_owned() } else { q(&user.username) }
                );
                stems.insert(stem(text, ""), (words, own_name.filter(|_| !is_about_groups)));
            }
        }
        for group in user.groups.iter().filter(|group| *group != EVERYONE) {
            stems
                .insert(stem(group, prefixes[1]), (format!("this user is in {}", q(group)), Some(("Group", &**group))));
        }
        stems.insert(stem(&user.username, prefixes[0]), (format!("this user is {}", q(&user.username)), own_name));
        stems.remove("");
        Self { user, groups: user.groups.iter().map(String::as_str).collect(), prefixes, stems }
    }

    fn is_named(&self, subject: &Named, binding: &Binding) -> bool {
        match &*subject.kind {
            "User" => subject.name == self.user.username,
            "Group" => self.groups.contains(&*subject.name),
            _ => self.user.username.strip_prefix("system:serviceaccount:").is_some_and(|rest| {
                let namespace =
                    if subject.namespace.is_empty() { &binding.metadata.namespace } else { &subject.namespace };
                rest == format!("{namespace}:{}", subject.name)
            }),
        }
    }

    fn near_miss(&self, subject: &Named, binding: &Binding) -> Option<Finding> {
        if subject.kind == "ServiceAccount" || ["system:", "kubeadm:"].iter().any(|own| subject.name.starts_with(own)) {
            return None;
        }
        let (words, meant) =
            self.stems.get(&stem(&subject.name, self.prefixes[usize::from(subject.kind == "Group")]))?;
        let fix = match meant {
            Some((kind, name)) => {
                format!("if it is meant for this user, make that subject `{{kind: {kind}, name: {}}}`", quoted(name))
            }
            None => "map that claim to groups, if the binding is meant for this user".to_owned(),
        };
        let message = format!("{} names {} {}; {words}", title(binding), subject.kind.to_lowercase(), q(&subject.name));
        Some(Finding::warning(Id::BindingNearMiss, message).fix(fix))
    }
}

fn title(binding: &Binding) -> String {
    match &*binding.metadata.namespace {
        "" => format!("{} {}", binding.kind, binding.metadata.name),
        namespace => format!("{} {namespace}/{}", binding.kind, binding.metadata.name),
    }
}

fn subjects(binding: &Binding) -> &[Named] {
    binding.subjects.as_deref().unwrap_or_default()
}

pub fn review(
    user: &Identity,
    token: Option<(&Provider, &Object)>,
    bindings: &[Binding],
) -> (Vec<Grant>, Vec<Finding>) {
    let matcher = Matcher::new(user, token);
    let role = |binding: &Binding| format!("{} {}", binding.role_ref.kind, binding.role_ref.name);
    let grant = |binding: &Binding| {
        let named = subjects(binding).iter().filter(|subject| matcher.is_named(subject, binding));
        let subject = named.min_by_key(|subject| subject.name == EVERYONE)?;
        Some(Grant {
            role: role(binding),
            namespace: Some(binding.metadata.namespace.clone()).filter(|_| binding.kind != "ClusterRoleBinding"),
            binding: title(binding),
            subject: format!("{} {}", subject.kind.to_lowercase(), subject.name),
        })
    };
    let grants: Vec<_> = bindings.iter().filter_map(grant).collect();
    // A near miss is no loss where the user has that role anyway.
    let held: HashSet<_> =
        grants.iter().map(|grant| (grant.role.clone(), grant.namespace.as_deref().unwrap_or(""))).collect();
    let is_held = |binding: &Binding| {
        ["", &binding.metadata.namespace].iter().any(|scope| held.contains(&(role(binding), scope)))
    };
    let mut misses = bindings.iter().filter_map(|binding| {
        subjects(binding).iter().find_map(|subject| matcher.near_miss(subject, binding)).filter(|_| !is_held(binding))
    });
    let mut findings: Vec<_> = misses.by_ref().take(MOST_NEAR_MISSES).collect();
    match (misses.count(), findings.last_mut()) {
        (more @ 1.., Some(last)) => last.notes.push(format!("{more} more bindings nearly name this user")),
        (_, None) if grants.iter().all(Grant::is_everyones) && !matcher.groups.contains("system:masters") => {
            let finding = Finding::warning(
                Id::NoBindings,
                "no binding names this user or a group of theirs, so most requests are Forbidden",
            );
            let subject = crate::finding::words::shell(&format!("--user={}", user.username));
            findings.push(
                finding.fix(format!(
                    "bind a role, as with `kubectl create rolebinding NAME --clusterrole=view {subject}`"
                )),
            );
        }
        _ => {}
    }
    (grants, findings)
}
