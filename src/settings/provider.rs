//! One JWT provider, whichever dialect it was written in.

use std::collections::HashSet;

use super::spelling::Spelling;
use crate::cel::Program;
use crate::source::{Location, Text};
use crate::trust::bundle::Bundle;
use crate::trust::key::ALGORITHMS;

#[derive(Debug)]
pub struct Provider {
    pub name: String,
    pub at: Option<Location>,
    pub spelling: Spelling,
    pub platform: Platform,
    pub issuer: Text,
    pub discovery_url: Text,
    pub audiences: Vec<Text>,
    pub match_policy: Text,
    pub egress_selector: Text,
    pub authority: Authority,
    pub algorithms: Vec<Text>,
    pub username: Mapping,
    pub groups: Mapping,
    pub uid: Mapping,
    pub extra: Vec<Extra>,
    pub claim_rules: Vec<ClaimRule>,
    pub user_rules: Vec<UserRule>,
    /// NVKE: names that are reserved only if the fleet has a trust domain, which is not known.
    pub maybe_reserved: Vec<String>,
}

/// What sets a provider apart from one that kube-apiserver was handed directly.
#[derive(Clone, Debug, Default)]
pub enum Platform {
    #[default]
    Plain,
    Eks,
    NvkeFleet {
        is_trust_domain_known: bool,
    },
    NvkeShared {
        is_cluster_name_known: bool,
    },
    Gke(Gke),
}

#[derive(Clone, Debug, Default)]
pub struct Gke {
    pub proxy: Text,
    pub uses_userinfo: bool,
    /// `Some` for an `azureAD` entry.
    pub graph: Option<GroupFormat>,
    /// The Entra tenant is named by domain, so the issuer is whatever its discovery document says.
    pub is_issuer_an_alias: bool,
    /// It is an Entra `oidc` entry that shuts out an `azureAD` one.
    pub overrides_azure_ad: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GroupFormat {
    Id,
    Name,
}

#[derive(Clone, Debug, Default)]
pub struct Authority {
    pub pem: Text,
    pub origin: Origin,
    /// `--ca-file` took the place of what `origin` says.
    pub is_stand_in: bool,
    /// `None` means the public roots, unless the bundle is not at hand.
    pub roots: Option<Bundle>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Origin {
    #[default]
    Unset,
    Inline,
    /// A file or an object that the settings name.
    Named(String),
    NotAtHand(String),
}

#[derive(Debug, Default)]
pub struct Mapping {
    pub claim: Text,
    pub prefix: Option<Text>,
    /// Nobody wrote the prefix: it is the issuer and `#`.
    pub is_prefix_implicit: bool,
    pub expression: Expression,
}

#[derive(Debug, Default)]
pub struct Expression {
    pub text: Text,
    /// Set by validation.
    pub program: Option<Program>,
}

#[derive(Debug)]
pub struct Extra {
    pub key: Text,
    pub value: Expression,
}

#[derive(Debug, Default)]
pub struct ClaimRule {
    pub claim: Text,
    pub required_value: Text,
    pub expression: Expression,
    pub message: Text,
}

#[derive(Debug)]
pub struct UserRule {
    pub expression: Expression,
    pub message: Text,
    /// What the rule stands for, when NVKE wrote it.
    pub reserved: Option<Reserved>,
}

#[derive(Clone, Debug)]
pub struct Reserved {
    pub is_about_groups: bool,
    pub names: ReservedNames,
}

#[derive(Clone, Debug)]
pub enum ReservedNames {
    Prefixes(Vec<String>),
    BoundUser(String),
}

impl ReservedNames {
    /// The prefix or the user that `name` runs into.
    pub fn matching(&self, name: &str) -> Option<&str> {
        match self {
            Self::Prefixes(prefixes) => prefixes.iter().find(|prefix| name.starts_with(*prefix)),
            Self::BoundUser(user) => (user == name).then_some(user),
        }
        .map(String::as_str)
    }
}

impl Provider {
    pub fn new(name: impl Into<String>, at: Option<Location>, spelling: Spelling) -> Self {
        Self {
            name: name.into(),
            spelling,
            platform: Platform::Plain,
            issuer: Text::default(),
            discovery_url: Text::default(),
            audiences: Vec::new(),
            match_policy: Text::default(),
            egress_selector: Text::default(),
            authority: Authority::default(),
            algorithms: ALGORITHMS.iter().map(|&name| Text::new(name, &None)).collect(),
            username: Mapping::default(),
            groups: Mapping::default(),
            uid: Mapping::default(),
            extra: Vec::new(),
            claim_rules: Vec::new(),
            user_rules: Vec::new(),
            maybe_reserved: Vec::new(),
            at,
        }
    }

    pub fn gke(&self) -> Option<&Gke> {
        if let Platform::Gke(gke) = &self.platform { Some(gke) } else { None }
    }

    /// The first of its audiences that a token has.
    pub fn shared_audience(&self, found: &[String]) -> Option<&Text> {
        if self.audiences.len().min(found.len()) <= 8 {
            return self.audiences.iter().find(|own| found.contains(&own.value));
        }
        let found: HashSet<_> = found.iter().collect();
        self.audiences.iter().find(|own| found.contains(&own.value))
    }

    pub fn audience_place(&self) -> &Option<Location> {
        self.audiences.first().map_or(&self.at, |first| &first.at)
    }
}

impl Authority {
    pub fn inline(pem: Text) -> Self {
        Self { origin: if pem.is_empty() { Origin::Unset } else { Origin::Inline }, pem, ..Self::default() }
    }

    /// `at` is where it is named.
    pub fn named(what: String, pem: Option<String>, at: &Option<Location>) -> Self {
        let origin = if pem.is_some() { Origin::Named(what) } else { Origin::NotAtHand(what) };
        Self { pem: Text::new(pem.unwrap_or_default(), at), origin, ..Self::default() }
    }

    pub fn is_missing(&self) -> bool {
        matches!(self.origin, Origin::NotAtHand(_)) && !self.is_stand_in
    }
}

impl Mapping {
    pub fn of_claim(claim: Text, prefix: Text) -> Self {
        Self { claim, prefix: Some(prefix), ..Self::default() }
    }

    /// The rule of `--oidc-username-prefix`: unset means `ISSUER#` except for `email`, and `-` means none.
    pub fn with_legacy_prefix(claim: Text, mut prefix: Text, issuer: &str) -> Self {
        let is_prefix_implicit = prefix.is_empty() && &*claim != "email";
        if is_prefix_implicit {
            prefix.value = format!("{issuer}#");
        } else if &*prefix == "-" {
            prefix.value.clear();
        }
        Self { is_prefix_implicit, ..Self::of_claim(claim, prefix) }
    }

    pub fn prefix(&self) -> &str {
        self.prefix.as_deref().unwrap_or("")
    }

    pub fn is_set(&self) -> bool {
        !self.claim.is_empty() || !self.expression.text.is_empty()
    }

    /// The claim or the expression, whichever is in use.
    pub fn written(&self) -> &Text {
        if self.expression.text.is_empty() { &self.claim } else { &self.expression.text }
    }
}

impl From<Text> for Expression {
    fn from(text: Text) -> Self {
        Self { text, program: None }
    }
}

impl ClaimRule {
    pub fn requiring(claim: Text, required_value: Text) -> Self {
        Self { claim, required_value, ..Self::default() }
    }
}
