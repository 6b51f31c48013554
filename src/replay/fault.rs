//! Every way in which a token can fail, each with its evidence.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::documents::Exchange;
use super::issuer::{Fetched, Issuer};
use crate::cel::{self, Slot};
use crate::go::json::Object;
use crate::settings::provider::{ClaimRule, Expression, Provider, UserRule};
use crate::settings::{Absent, Standing};
use crate::source::Text;
use crate::token::jwt::{Malformed, Unreadable};
use crate::token::registered::Mistyped;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Step {
    Settings,
    Token,
    Issuer,
    Discovery,
    Audience,
    Time,
    Keys,
    Signature,
    Mapping,
    ClaimRules,
    UserRules,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Accepted,
    Unknown,
    Rejected,
    InvalidConfig,
}

#[derive(Debug)]
pub enum Fault<'a> {
    Settings(Standing),
    NoCredential,
    /// It holds a line break or another character that no HTTP header can carry.
    Unsendable,
    Unreadable(Unreadable),
    NoProvider,
    NotInEffect(&'a Absent),
    /// No provider takes it, but something else may.
    Foreign(Foreign<'a>),
    /// GKE: the issuers differ by a final slash.
    SlashUnsure(&'a Provider),
    Discovery(Arc<Issuer>),
    Malformed(Malformed),
    Mistyped(Mistyped),
    Audience,
    ClusterNameUnknown,
    Expired,
    NotYetValid,
    Algorithm(String),
    /// EKS does not say that it takes anything but RS256.
    AlgorithmUnsure(String),
    Keys(Arc<Issuer>),
    Signature,
    Distributed(Box<Distributed<'a>>),
    Lookup(Lookup),
    Claim(Target<'a>, ClaimProblem),
    EmailUnverified,
    EmailVerifiedMistyped(String),
    EmptyUsername,
    Expression(Target<'a>, &'a Expression, cel::Failure),
    RuleFalse(Target<'a>, &'a Expression),
    /// NVKE: this name is refused if it lies in the fleet's trust domain.
    TrustDomainUnknown(String),
}

#[derive(Debug)]
pub enum Foreign<'a> {
    ServiceAccount,
    Bootstrap,
    Platform,
    Other(&'a Text),
}

/// The setting that a claim or an expression serves.
#[derive(Clone, Copy, Debug)]
pub enum Target<'a> {
    Username,
    Groups,
    Uid,
    Extra(&'a Text),
    ClaimRule(&'a ClaimRule),
    UserRule(&'a UserRule),
}

#[derive(Debug)]
pub enum ClaimProblem {
    Missing,
    Mistyped(String),
    Differs(String),
}

#[derive(Debug)]
pub struct Distributed<'a> {
    pub endpoint: String,
    pub problem: DistributedProblem<'a>,
}

#[derive(Debug)]
pub enum DistributedProblem<'a> {
    /// The token did not verify, so its URL is not trusted.
    NotFollowed,
    Misshapen(String),
    Fetch(Box<Exchange>),
    NotJwt(Unreadable),
    Unverified {
        issuer: String,
        checked: Box<super::Checked<'a>>,
    },
    ClaimAbsent,
}

/// GKE's own requests for a user's groups.
#[derive(Debug)]
pub enum Lookup {
    NotAsked,
    NoAccessToken,
    NoUserinfoEndpoint,
    Userinfo(Box<Fetched<Object>>),
    /// The access token belongs to this other subject.
    OtherUser(String),
    TooManyGroups {
        count: usize,
        characters: usize,
    },
    OverageUnderOidc,
    Graph(Box<Fetched<Object>>),
    GraphNamesHidden,
}

impl Step {
    pub const ALL: [Self; 11] = [
        Self::Settings,
        Self::Token,
        Self::Issuer,
        Self::Discovery,
        Self::Audience,
        Self::Time,
        Self::Keys,
        Self::Signature,
        Self::Mapping,
        Self::ClaimRules,
        Self::UserRules,
    ];
}

impl Target<'_> {
    pub fn slot(self) -> Slot {
        match self {
            Self::Username | Self::Uid => Slot::Text,
            Self::Groups | Self::Extra(_) => Slot::List,
            Self::ClaimRule(_) => Slot::ClaimRule,
            Self::UserRule(_) => Slot::UserRule,
        }
    }
}

impl Fault<'_> {
    pub fn step(&self) -> Step {
        match self {
            Self::Settings(_) => Step::Settings,
            Self::NoCredential | Self::Unsendable | Self::Unreadable(_) | Self::Malformed(_) | Self::Mistyped(_) => {
                Step::Token
            }
            Self::NoProvider | Self::NotInEffect(_) | Self::Foreign(_) | Self::SlashUnsure(_) => Step::Issuer,
            Self::Discovery(_) => Step::Discovery,
            Self::Audience | Self::ClusterNameUnknown => Step::Audience,
            Self::Expired | Self::NotYetValid => Step::Time,
            Self::Keys(_) => Step::Keys,
            Self::Algorithm(_) | Self::AlgorithmUnsure(_) | Self::Signature => Step::Signature,
            Self::Claim(target, _) | Self::Expression(target, ..) | Self::RuleFalse(target, _) => match target {
                Target::ClaimRule(_) => Step::ClaimRules,
                Target::UserRule(_) => Step::UserRules,
                _ => Step::Mapping,
            },
            Self::TrustDomainUnknown(_) => Step::UserRules,
            Self::Distributed(_)
            | Self::Lookup(_)
            | Self::EmailUnverified
            | Self::EmailVerifiedMistyped(_)
            | Self::EmptyUsername => Step::Mapping,
        }
    }

    /// What the verdict is when this is the first fault.
    pub fn verdict(&self) -> Verdict {
        let is_certain = match self {
            Self::Settings(Standing::Refused) => return Verdict::InvalidConfig,
            Self::NotInEffect(absent) => absent.is_certain,
            Self::Discovery(issuer) => issuer.discovery.as_ref().is_some_and(Fetched::is_conclusive),
            Self::Keys(issuer) => issuer.keys.as_ref().is_some_and(Fetched::is_conclusive),
            Self::Distributed(distributed) => match &distributed.problem {
                DistributedProblem::NotFollowed | DistributedProblem::NotJwt(Unreadable::BeyondLimits(_)) => false,
                DistributedProblem::Fetch(exchange) => exchange.is_conclusive(),
                DistributedProblem::Unverified { checked, .. } => {
                    return checked.faults.first().map_or(Verdict::Unknown, Fault::verdict);
                }
                _ => true,
            },
            Self::Lookup(lookup) => match lookup {
                Lookup::Userinfo(fetched) => fetched.is_conclusive(),
                other => matches!(
                    other,
                    Lookup::NoUserinfoEndpoint | Lookup::TooManyGroups { .. } | Lookup::OverageUnderOidc
                ),
            },
            Self::Settings(_)
            | Self::NoCredential
            | Self::Unreadable(Unreadable::BeyondLimits(_))
            | Self::Foreign(_)
            | Self::SlashUnsure(_)
            | Self::ClusterNameUnknown
            | Self::AlgorithmUnsure(_)
            | Self::Expression(_, _, cel::Failure::Unsure(_))
            | Self::TrustDomainUnknown(_) => false,
            _ => true,
        };
        if is_certain { Verdict::Rejected } else { Verdict::Unknown }
    }
}

/// Both are written as they are in JSON.
macro_rules! display_as_in_json {
    ($($kind:ty),*) => {$(
        impl std::fmt::Display for $kind {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                self.serialize(f)
            }
        }
    )*};
}
display_as_in_json!(Step, Verdict);
