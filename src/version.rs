//! Kubernetes versions, and the one table of what differs between them.

use std::fmt;

/// A supported Kubernetes 1.x release.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version(u32);

/// A behaviour that some supported versions have and others lack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Feature {
    /// The `anonymous` field is decoded.
    AnonymousField,
    /// A feature gate may be written with `kube:` before it.
    GatesByComponent,
    /// `jti` becomes the `credential-id` extra.
    CredentialId,
    /// Extra keys under `k8s.io` and `kubernetes.io` are refused.
    ReservedExtraKeys,
    /// Go 1.23 refuses certificates with a negative serial number.
    NegativeSerialsRefused,
    /// Go 1.23 refuses a key identifier or an issuer's address that is marked critical.
    CriticalIdentifiersRefused,
    /// Go 1.24 reads policy constraints and mappings.
    CertificatePolicies,
    /// A wildcard that could stand for an excluded name is refused.
    WildcardsExcluded,
    /// Go 1.24 refuses RSA keys under 1,024 bits, and exponents over 31.
    SmallRsaRefused,
    /// `apiserver.config.k8s.io/v1` holds AuthenticationConfiguration.
    ConfigV1,
    /// `issuer.egressSelectorType` is decoded.
    EgressSelector,
    /// CEL: the arguments of `format` are checked at compile time, which refuses a bare claim.
    CelFormatChecked,
    /// CEL: `optMap` and `optFlatMap` work on an optional whose type is partly inferred.
    CelOptMapOnInferredTypes,
    /// CEL: `format` on anything but a literal no longer crashes the server.
    CelFormatOnAnyString,
    /// CEL: `optMap` evaluates its optional a second time only if its variable is read.
    CelLazyBinding,
    /// CEL: comparing optionals costs as much as comparing their contents.
    CelOptionalsPricedByContent,
    /// CEL: `containsCIDR` finds every subnet, not only those that start at the range's first address.
    CelContainsAnySubnet,
    /// CEL: `%e` has no spaces round its `×`.
    CelTightExponent,
    /// CEL: `format.dns1123Label()` and the other named formats.
    CelNamedFormats,
    /// CEL: the type of optionals is `optional_type`, and can be written; it was `optional`.
    CelOptionalTypeName,
    /// CEL: `fieldSelector` and `labelSelector` are declared.
    CelAuthorizerSelectors,
    /// CEL: `indexOf` and `lastIndexOf` give -1, not an error, from an offset past the end.
    CelSearchPastTheEnd,
    /// CEL: `all(i, v, …)`, `transformList` and the other macros with two variables.
    CelTwoVariableMacros,
    /// CEL: the second variable of a loop over `dyn` can be used.
    CelSecondVariableOverDyn,
    /// CEL: `first`, `last`, `optional.unwrap` and `unwrapOpt`.
    CelOptionalListFunctions,
    /// CEL: `semver` and its methods.
    CelSemver,
    /// CEL: `\ud800` and its like do not compile.
    CelSurrogatesRefused,
    /// CEL: `''.lastIndexOf('a')` is -1, not an error.
    CelLastIndexOfInEmptyText,
    /// CEL: `sort`, `sortBy`, `distinct`, `flatten`, `slice`, `reverse` and `lists.range`.
    CelListExtensions,
    /// CEL: `claims` and `user` are objects rather than maps, numbers are doubles, and `__dot__` escapes work.
    CelLazyInput,
}

impl Feature {
    /// The first version that has it.
    pub const fn since(self) -> Version {
        Version(match self {
            Self::AnonymousField | Self::GatesByComponent => 31,
            Self::CredentialId | Self::ReservedExtraKeys => 32,
            Self::NegativeSerialsRefused | Self::CriticalIdentifiersRefused => 32,
            Self::SmallRsaRefused | Self::CertificatePolicies => 33,
            Self::ConfigV1 | Self::EgressSelector | Self::WildcardsExcluded => 34,
            Self::CelFormatChecked | Self::CelNamedFormats | Self::CelOptionalTypeName => 31,
            Self::CelOptMapOnInferredTypes
            | Self::CelLazyBinding
            | Self::CelFormatOnAnyString
            | Self::CelAuthorizerSelectors
            | Self::CelSearchPastTheEnd
            | Self::CelTwoVariableMacros => 32,
            Self::CelSecondVariableOverDyn
            | Self::CelOptionalListFunctions
            | Self::CelOptionalsPricedByContent
            | Self::CelContainsAnySubnet
            | Self::CelTightExponent
            | Self::CelSemver
            | Self::CelSurrogatesRefused => 33,
            Self::CelLastIndexOfInEmptyText | Self::CelListExtensions | Self::CelLazyInput => 34,
        })
    }
}

/// A feature gate that bears on authentication.
#[derive(Clone, Copy, Debug)]
pub enum Gate {
    ConfigFile,
    Anonymous,
    EgressSelector,
}

pub enum Stage {
    Absent,
    Alpha,
    Beta,
    LockedOn,
}

impl Gate {
    pub const ALL: [Self; 3] = [Self::ConfigFile, Self::Anonymous, Self::EgressSelector];

    pub fn name(self) -> &'static str {
        match self {
            Self::ConfigFile => "StructuredAuthenticationConfiguration",
            Self::Anonymous => "AnonymousAuthConfigurableEndpoints",
            Self::EgressSelector => "StructuredAuthenticationConfigurationEgressSelector",
        }
    }

    pub fn stage(self, version: Version) -> Stage {
        match (self, version.0) {
            (Self::Anonymous, ..31) | (Self::EgressSelector, ..34) => Stage::Absent,
            (Self::Anonymous, 31) => Stage::Alpha,
            (Self::ConfigFile | Self::Anonymous, 34..) => Stage::LockedOn,
            _ => Stage::Beta,
        }
    }
}

impl Version {
    pub const OLDEST: Self = Self(30);
    pub const NEWEST: Self = Self(34);

    /// Every supported version, oldest first.
    pub fn all() -> impl DoubleEndedIterator<Item = Self> {
        (Self::OLDEST.0..=Self::NEWEST.0).map(Self)
    }

    /// The supported version closest to 1.`minor`.
    pub fn nearest(minor: u32) -> Self {
        Self(minor.clamp(Self::OLDEST.0, Self::NEWEST.0))
    }

    pub fn minor(self) -> u32 {
        self.0
    }

    pub fn has(self, feature: Feature) -> bool {
        self >= feature.since()
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "1.{}", self.0)
    }
}

/// The minor number in `1.33`, `v1.33.4` or `v1.33.4+k3s1`.
pub fn minor_in(text: &str) -> Option<u32> {
    let rest = text.trim().trim_start_matches('v').strip_prefix("1.")?;
    rest.split(['.', '+', '-']).next()?.parse().ok()
}
