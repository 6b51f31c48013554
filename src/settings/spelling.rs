//! What each dialect calls each setting, so that a fix reads like the user's own file.

use crate::finding::words::shell;
use crate::yaml::emit::quoted;

/// NVKE refuses names and prefixes that start so.
pub const RESERVED_PREFIXES: [&str; 5] = ["system:", "kubeadm:", "nke:", "nvke:", "nvidia:"];

/// How a name and a value are put together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    /// `name: "value"`
    Field,
    /// `--name=value`
    Flag,
    /// `- "--name=value"`
    FlagItem,
    /// `- "name=value"`
    BareItem,
    /// `- {name: name, value: "value"}`
    NamedItem,
    /// `--extra-config=apiserver.name=value`
    Minikube,
    /// `--kube-apiserver-arg=name=value`
    K3s,
}

/// A name is empty where the dialect has no such setting. Dots lead into nested fields.
#[derive(Clone, Copy, Debug)]
pub struct Spelling {
    pub syntax: Syntax,
    pub has_cel: bool,
    pub issuer: &'static str,
    pub discovery_url: &'static str,
    pub audience: &'static str,
    pub ca: &'static str,
    pub algorithms: &'static str,
    pub username_claim: &'static str,
    pub username_prefix: &'static str,
    pub groups_claim: &'static str,
    pub groups_prefix: &'static str,
    pub required_claims: &'static str,
}

pub const STRUCTURED: Spelling = Spelling {
    syntax: Syntax::Field,
    has_cel: true,
    issuer: "issuer.url",
    discovery_url: "issuer.discoveryURL",
    audience: "issuer.audiences",
    ca: "issuer.certificateAuthority",
    algorithms: "",
    username_claim: "claimMappings.username.claim",
    username_prefix: "claimMappings.username.prefix",
    groups_claim: "claimMappings.groups.claim",
    groups_prefix: "claimMappings.groups.prefix",
    required_claims: "claimValidationRules",
};

pub const FLAGS: Spelling = Spelling {
    syntax: Syntax::Flag,
    has_cel: false,
    issuer: "--oidc-issuer-url",
    discovery_url: "",
    audience: "--oidc-client-id",
    ca: "--oidc-ca-file",
    algorithms: "--oidc-signing-algs",
    username_claim: "--oidc-username-claim",
    username_prefix: "--oidc-username-prefix",
    groups_claim: "--oidc-groups-claim",
    groups_prefix: "--oidc-groups-prefix",
    required_claims: "--oidc-required-claim",
};

pub const EKSCTL: Spelling = Spelling {
    syntax: Syntax::Field,
    has_cel: false,
    issuer: "issuerURL",
    discovery_url: "",
    audience: "clientID",
    ca: "",
    algorithms: "",
    username_claim: "usernameClaim",
    username_prefix: "usernamePrefix",
    groups_claim: "groupsClaim",
    groups_prefix: "groupsPrefix",
    required_claims: "requiredClaims",
};

pub const EKS: Spelling = Spelling { issuer: "issuerUrl", audience: "clientId", ..EKSCTL };
pub const GARDENER: Spelling = Spelling { ca: "caBundle", algorithms: "signingAlgs", ..EKSCTL };
pub const KOPS_V1ALPHA3: Spelling = Spelling { groups_claim: "groupsClaims", ..EKSCTL };
pub const NVKE: Spelling = Spelling { discovery_url: "discoveryURL", audience: "audiences", ca: "caBundle", ..EKSCTL };

pub const KOPS: Spelling = Spelling {
    issuer: "oidcIssuerURL",
    audience: "oidcClientID",
    ca: "oidcCAFile",
    username_claim: "oidcUsernameClaim",
    username_prefix: "oidcUsernamePrefix",
    groups_claim: "oidcGroupsClaim",
    groups_prefix: "oidcGroupsPrefix",
    required_claims: "oidcRequiredClaim",
    ..EKSCTL
};

pub const NVKE_SHARED: Spelling = Spelling {
    audience: "",
    ca: "caBundleSecret",
    username_claim: "",
    username_prefix: "",
    groups_claim: "",
    groups_prefix: "",
    required_claims: "",
    ..NVKE
};

pub const OPENSHIFT: Spelling = Spelling {
    issuer: "issuer.issuerURL",
    ca: "issuer.issuerCertificateAuthority",
    username_prefix: "claimMappings.username.prefix.prefixString",
    ..STRUCTURED
};

pub const GKE: Spelling = Spelling {
    issuer: "issuerURI",
    ca: "certificateAuthorityData",
    username_claim: "userClaim",
    username_prefix: "userPrefix",
    groups_prefix: "groupPrefix",
    required_claims: "",
    ..EKSCTL
};

pub const GKE_AZURE_AD: Spelling =
    Spelling { issuer: "tenant", ca: "", username_prefix: "", groups_claim: "", groups_prefix: "", ..GKE };

/// A setting's own name, without the fields that hold it.
pub fn short(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or(name)
}

impl Spelling {
    /// What to write, in backquotes, and where when that is not plain.
    pub fn set(&self, name: &str, value: &str) -> String {
        let bare = name.trim_start_matches('-');
        match (self.syntax, bare.rsplit_once('.')) {
            (Syntax::Field, Some((parent, field))) => format!("`{field}: {}` under {parent}", quoted(value)),
            (Syntax::Field, None) => format!("`{bare}: {}`", quoted(value)),
            (Syntax::Flag, _) => format!("`--{bare}={}`", shell(value)),
            (Syntax::FlagItem, _) => format!("`- {}`", quoted(&format!("--{bare}={value}"))),
            (Syntax::BareItem, _) => format!("`- {}`", quoted(&format!("{bare}={value}"))),
            (Syntax::NamedItem, _) => format!("`- {{name: {bare}, value: {}}}`", quoted(value)),
            (Syntax::K3s, _) => format!("`--kube-apiserver-arg={bare}={}`", shell(value)),
            (Syntax::Minikube, _) => format!("`--extra-config=apiserver.{bare}={}`", shell(value)),
        }
    }

    /// How to require a claim's value, where a rule for that claim is already there.
    pub fn require(&self, claim: &str, value: &str) -> String {
        match (self.syntax, self.required_claims) {
            _ if self.has_cel => format!("`requiredValue: {}`", quoted(value)),
            (Syntax::Field, "oidcRequiredClaim") => format!("`- {}`", quoted(&format!("{claim}={value}"))),
            (Syntax::Field, name) => format!("`{}: {}` under {name}", quoted(claim), quoted(value)),
            (_, name) => self.set(name, &format!("{claim}={value}")),
        }
    }

    /// How to take exactly these audiences; a dialect with room for one takes the last.
    pub fn audiences(&self, audiences: &[&str]) -> String {
        if !self.takes_several_audiences() {
            return self.set(self.audience, audiences.last().unwrap_or(&""));
        }
        let list = audiences.iter().map(|it| quoted(it)).collect::<Vec<_>>().join(", ");
        let place = self.audience.rsplit_once('.').map_or(String::new(), |(parent, _)| format!(" under {parent}"));
        format!("`{}: [{list}]`{place}", short(self.audience))
    }

    pub fn takes_several_audiences(&self) -> bool {
        self.audience.ends_with("audiences")
    }
}
