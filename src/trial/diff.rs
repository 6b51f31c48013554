//! Who gains, loses or changes identity between two settings.

use std::collections::{BTreeMap, HashSet};

use serde::Serialize;

use crate::diagnose;
use crate::finding::words::{listed, q};
use crate::finding::{Finding, Id};
use crate::identity::Identity;
use crate::replay::Authenticator;
use crate::replay::fault::Verdict;
use crate::source::secrecy::scrub;
use crate::token::Credential;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Loses,
    Gains,
    Changes,
    /// One side's verdict is unknown.
    Unknown,
}

#[derive(Serialize)]
pub struct Member {
    /// The case's name, or the token's line.
    pub name: String,
    pub detail: String,
    pub before: Option<Identity>,
    pub after: Option<Identity>,
}

pub struct Difference {
    kind: Kind,
    cause: String,
    finding: Option<Finding>,
    member: Member,
}

pub enum Comparison {
    Same,
    /// No difference, but no evidence either.
    RejectedByBoth,
    Differs(Box<Difference>),
}

pub struct Group {
    pub kind: Kind,
    pub cause: String,
    /// The first member's.
    pub finding: Option<Finding>,
    pub count: usize,
    pub members: Vec<Member>,
}

#[derive(Default)]
pub struct Differences {
    pub compared: usize,
    pub rejected_by_both: usize,
    groups: BTreeMap<(Kind, String), Group>,
}

/// The groups that only `after` has, and those that only `before` has.
pub fn group_changes<'a>(before: &'a [String], after: &'a [String]) -> (Vec<&'a str>, Vec<&'a str>) {
    let only = |these: &'a [String], those: &'a [String]| {
        let those: HashSet<_> = those.iter().collect();
        these.iter().filter(|group| !those.contains(group)).map(String::as_str).collect()
    };
    (only(after, before), only(before, after))
}

pub fn compare(sides: [&Authenticator; 2], name: impl FnOnce() -> String, credential: &Credential) -> Comparison {
    let outcomes = sides.map(|side| side.replay(credential));
    let (kind, blamed) = match outcomes.each_ref().map(|outcome| outcome.verdict()) {
        [_, Verdict::Unknown] => (Kind::Unknown, 1),
        [Verdict::Unknown, _] => (Kind::Unknown, 0),
        [Verdict::Accepted, Verdict::Accepted] => (Kind::Changes, 0),
        [Verdict::Accepted, _] => (Kind::Loses, 1),
        [_, Verdict::Accepted] => (Kind::Gains, 0),
        _ => return Comparison::RejectedByBoth,
    };
    let finding = diagnose::cause(sides[blamed], credential, &outcomes[blamed]);
    let [before, after] = outcomes.map(|outcome| outcome.into_user());
    let (cause, detail) = match (&finding, before.as_ref().zip(after.as_ref())) {
        (Some(finding), _) => {
            let place = finding.at.as_ref().map(|at| at.position()).map(|at| format!(" at {}:{}", at.file, at.line));
            let who = before.as_ref().or(after.as_ref()).map(|user| format!("{}: ", q(&user.username)));
            (
                format!("{}{}", finding.id.title(), place.unwrap_or_default()),
                who.unwrap_or_default() + &scrub(&finding.message),
            )
        }
        (None, users) => match users.and_then(changes) {
            Some(changes) => changes,
            None => return Comparison::Same,
        },
    };
    Comparison::Differs(Box::new(Difference {
        kind,
        cause,
        finding,
        member: Member { name: name(), detail, before, after },
    }))
}

/// A line that holds no token can be judged by neither side.
pub fn unreadable(name: String, why: String) -> Comparison {
    let (cause, member) =
        (Id::TokenDamaged.title().to_owned(), Member { name, detail: why, before: None, after: None });
    Comparison::Differs(Box::new(Difference { kind: Kind::Unknown, cause, finding: None, member }))
}

fn changes((before, after): (&Identity, &Identity)) -> Option<(String, String)> {
    if before == after {
        return None;
    }
    let (added, removed) = group_changes(&before.groups, &after.groups);
    let signed = removed.iter().map(|group| format!("-{group}")).chain(added.iter().map(|group| format!("+{group}")));
    let extras = |user: &Identity| serde_json::to_string(&user.extra).unwrap_or_default();
    let parts = [
        (before.username != after.username).then(|| ("the username", format!("becomes {}", q(&after.username)))),
        (added.len() + removed.len() > 0).then(|| ("the groups", format!("groups {}", listed(signed)))),
        (before.uid != after.uid).then(|| ("the uid", format!("uid {} becomes {}", q(&before.uid), q(&after.uid)))),
        (before.extra != after.extra)
            .then(|| ("the extras", format!("extras {} become {}", extras(before), extras(after)))),
    ];
    let (fields, details): (Vec<_>, Vec<_>) = parts.into_iter().flatten().unzip();
    (!fields.is_empty()).then(|| (fields.join(" and "), format!("{}: {}", q(&before.username), details.join("; "))))
}

impl Differences {
    /// Counts one token, and keeps at most `most_kept` members for each cause.
    pub fn add(&mut self, comparison: Comparison, most_kept: usize) {
        self.compared += 1;
        self.rejected_by_both += usize::from(matches!(comparison, Comparison::RejectedByBoth));
        let Comparison::Differs(difference) = comparison else { return };
        let Difference { kind, cause, finding, member } = *difference;
        let group = self.groups.entry((kind, cause.clone())).or_insert(Group {
            kind,
            cause,
            finding,
            count: 0,
            members: Vec::new(),
        });
        group.count += 1;
        group.members.extend((group.count <= most_kept).then_some(member));
    }

    pub fn groups(&self) -> impl Iterator<Item = &Group> {
        self.groups.values()
    }

    pub fn count(&self, kind: Kind) -> usize {
        self.groups().filter(|group| group.kind == kind).map(|group| group.count).sum()
    }

    /// `Accepted` when the two sides are the same, and `Rejected` when they differ.
    pub fn verdict(&self) -> Verdict {
        match (self.differing(), self.count(Kind::Unknown)) {
            // Expired or damaged tokens would pass any change at all.
            (0, 0) if self.rejected_by_both < self.compared => Verdict::Accepted,
            (0, _) => Verdict::Unknown,
            _ => Verdict::Rejected,
        }
    }

    pub fn differing(&self) -> usize {
        self.count(Kind::Loses) + self.count(Kind::Gains) + self.count(Kind::Changes)
    }
}
