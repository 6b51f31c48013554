//! The stable id and short title of each kind of finding. `docs/findings.md` has an entry for each.

macro_rules! ids {
    ($($variant:ident $name:literal $title:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Id {
            $($variant,)*
        }

        impl Id {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            pub fn title(self) -> &'static str {
                match self {
                    $(Self::$variant => $title,)*
                }
            }
        }
    };
}

ids! {
    // Settings
    BrokenYaml "broken-yaml" "the YAML is broken",
    WrongKind "wrong-kind" "wrong apiVersion or kind",
    UnknownField "unknown-field" "unknown field",
    FieldTooNew "field-too-new" "a field needs a later Kubernetes",
    WrongType "wrong-type" "a value has the wrong type",
    RepeatedKey "repeated-key" "a key is set twice",
    MissingField "missing-field" "a required setting is missing",
    ConflictingFields "conflicting-fields" "two settings conflict",
    DuplicateValue "duplicate-value" "a value is repeated",
    InvalidValue "invalid-value" "a value is not allowed",
    InvalidUrl "invalid-url" "a URL is not allowed",
    InvalidBundle "invalid-bundle" "the CA bundle is unreadable",
    PrivateKeyInBundle "private-key-in-bundle" "the CA bundle holds a private key",
    TooManyProviders "too-many-providers" "too many providers",
    UnknownFlag "unknown-flag" "unknown flag or stray argument",
    FlagRepeated "flag-repeated" "a flag is given twice",
    QuotesInValue "quotes-in-value" "quotes are part of a value",
    Placeholder "placeholder" "a value is a variable",
    FileNotMounted "file-not-mounted" "a file is not mounted",
    FileMissing "file-missing" "a file does not exist",
    FileNotAtHand "file-not-at-hand" "a named file is not at hand",
    IgnoredSettings "ignored-settings" "some settings have no effect",
    PlatformRefuses "platform-refuses" "the platform refuses a setting",
    ServersDiffer "servers-differ" "the API servers differ",
    AnonymousEnabled "anonymous-enabled" "anonymous access is on",
    UnreadSetting "unread-setting" "a setting is mentioned, but was not read",
    FeatureGate "feature-gate" "a feature gate stops the server",
    EgressSelector "egress-selector" "an egress selector is in use",
    VersionUntested "version-untested" "this Kubernetes version is not modelled",
    NoSettings "no-settings" "the settings are not at hand",
    NoProvider "no-provider" "no OIDC provider is configured",
    ProviderNotInEffect "provider-not-in-effect" "the provider is not in effect",
    CaFileUnused "ca-file-unused" "--ca-file is not used",
    WhatIf "what-if" "the server lacks this CA",
    NotRendered "not-rendered" "the file cannot express a setting",
    // Token
    InputOrigin "input-origin" "where an input came from",
    TokenNotSent "token-not-sent" "kubectl would not send the token",
    NoToken "no-token" "there is no token",
    ClientCertificate "client-certificate" "the context uses a client certificate",
    TokenRepaired "token-repaired" "the token was repaired",
    TokenOpaque "token-opaque" "the token is not a JWT",
    TokenEncrypted "token-encrypted" "the token is encrypted",
    TokenDamaged "token-damaged" "the token is damaged",
    AccessToken "access-token" "an access token in place of an ID token",
    OtherAuthenticator "other-authenticator" "the token may belong to another authenticator",
    NoSignatureChecked "no-signature-checked" "no signature was checked",
    BeyondLimits "beyond-limits" "beyond what tokenwhy can judge",
    IssuerMismatch "issuer-mismatch" "no provider has this issuer",
    IssuerNearMiss "issuer-near-miss" "the issuer nearly matches",
    WrongAudience "wrong-audience" "the token is for another audience",
    TokenExpired "token-expired" "the token has expired",
    TokenNotYetValid "token-not-yet-valid" "the token is not valid yet",
    NeverExpires "never-expires" "the token never expires",
    Algorithm "algorithm" "the signing algorithm is not accepted",
    KeyNotPublished "key-not-published" "the signing key is not published",
    KeyUndecodable "key-undecodable" "a published key is undecodable",
    BadSignature "bad-signature" "the signature does not verify",
    // Network and certificates
    Unreachable "unreachable" "the host cannot be reached from here",
    TimedOut "timed-out" "no answer in time",
    ConnectionRefused "connection-refused" "the connection is refused",
    ProxyFailed "proxy-failed" "the proxy failed",
    TlsHandshake "tls-handshake" "the TLS handshake fails",
    CaMissing "ca-missing" "the issuer's CA is not trusted",
    CaReplaced "ca-replaced" "the CA has been replaced",
    LocalRootOnly "local-root-only" "only this machine trusts the issuer",
    CertificateExpired "certificate-expired" "a certificate is out of date",
    CertificateExpiring "certificate-expiring" "a certificate expires soon",
    CertificateName "certificate-name" "the certificate is for another name",
    CertificateRefused "certificate-refused" "Go refuses a certificate",
    HttpStatus "http-status" "the provider answers with an error",
    BadAnswer "bad-answer" "the provider's answer is unusable",
    DiscoveryIssuer "discovery-issuer" "discovery names another issuer",
    PlainHttp "plain-http" "keys come over plain http",
    RedirectRefused "redirect-refused" "credentials would leave their host",
    // Mapping and rules
    ClaimMissing "claim-missing" "a mapped claim is missing",
    ClaimWrongType "claim-wrong-type" "a claim has the wrong type",
    DottedClaim "dotted-claim" "a path is used as a claim name",
    EmailUnverified "email-unverified" "the email is not verified",
    EmailUnchecked "email-unchecked" "email_verified is not checked",
    EmptyUsername "empty-username" "the username is empty",
    ImplicitPrefix "implicit-prefix" "the issuer is used as a prefix",
    DashPrefix "dash-prefix" "\"-\" is a real prefix here",
    NoGroups "no-groups" "the user has no groups",
    GroupsInOneString "groups-in-one-string" "the groups are one string",
    GroupPaths "group-paths" "the groups are paths",
    GroupOrder "group-order" "the groups come in random order",
    GroupOverage "group-overage" "too many groups for the token",
    DistributedClaim "distributed-claim" "distributed groups cannot be fetched",
    RequiredClaim "required-claim" "a required claim is not met",
    SystemName "system-name" "a name that Kubernetes keeps for itself",
    NamesOverlap "names-overlap" "providers share names",
    CelCompile "cel-compile" "an expression does not compile",
    CelError "cel-error" "an expression fails on this token",
    CelWrongType "cel-wrong-type" "an expression gives the wrong type",
    CelUnknown "cel-unknown" "an expression cannot be judged",
    ClaimRuleFalse "claim-rule-false" "a claim validation rule is false",
    UserRuleFalse "user-rule-false" "a user validation rule is false",
    VersionDiffers "version-differs" "another Kubernetes version differs",
    // NVKE and GKE
    ReservedUsername "reserved-username" "the username is reserved",
    ReservedGroup "reserved-group" "a group is reserved",
    ReservedPrefix "reserved-prefix" "a prefix is reserved",
    ChartRefuses "chart-refuses" "NVKE's chart refuses these values",
    PartialValues "partial-values" "the values lack a fact",
    ClusterMayDiffer "cluster-may-differ" "a cluster may differ from its values",
    GkeAssumed "gke-assumed" "GKE's behaviour is assumed",
    EntrySkipped "entry-skipped" "an entry is skipped",
    EntraClash "entra-clash" "Entra is configured twice",
    AccessTokenNeeded "access-token-needed" "an access token is needed",
    LookupFailed "lookup-failed" "the groups could not be looked up",
    TooManyGroups "too-many-groups" "too many groups",
    // The live cluster
    ClusterUnavailable "cluster-unavailable" "the cluster could not be asked",
    LiveDiffers "live-differs" "the cluster differs from the prediction",
    BindingNearMiss "binding-near-miss" "a binding nearly names this user",
    NoBindings "no-bindings" "no binding names this user",
}

impl Id {
    /// Whether kubectl might print another user than the one predicted.
    pub fn qualifies_the_answer(self) -> bool {
        matches!(self, Self::WhatIf | Self::ClientCertificate | Self::NoSignatureChecked | Self::ServersDiffer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_docs_have_exactly_these_ids() {
        let rows = include_str!("../../docs/findings.md").lines().filter_map(|line| line.strip_prefix("| `"));
        let documented: Vec<_> = rows.filter_map(|row| row.split('`').next()).collect();
        assert_eq!(documented, Id::ALL.iter().map(|id| id.name()).collect::<Vec<_>>());
    }
}
