//! From discovery to the signature: everything that makes a token genuine, current and meant for this cluster.

use std::sync::Arc;

use jiff::Timestamp;

use super::fault::Fault;
use super::issuer::Issuer;
use crate::go::json::Object;
use crate::settings::provider::{Platform, Provider};
use crate::token::jwt::{Malformed, Signed};
use crate::token::registered::{Mistyped, Registered, go_instant};
use crate::trust::chain::least_rsa_bits;
use crate::trust::key::Scheme;
use crate::trust::key_set::Key;
use crate::version::Version;

pub const NOT_BEFORE_LEEWAY: i64 = 60;

#[derive(Debug, Default)]
pub struct Checked<'a> {
    pub faults: Vec<Fault<'a>>,
    pub registered: Registered,
    /// The index of the published key that verified the signature.
    pub key: Option<usize>,
}

/// `proof` is `None` for claims that come without a token.
pub fn check<'a>(
    provider: &Provider,
    claims: &Object,
    proof: Option<(&Arc<Issuer>, &Result<Signed, Malformed>)>,
    now: Timestamp,
    version: Version,
) -> Checked<'a> {
    let (registered, mistakes) = Registered::read(claims);
    let is_readable = |claim| !mistakes.iter().any(|it| matches!(it, Mistyped::Claim { name, .. } if *name == claim));
    let (is_audience_readable, is_expiry_readable) = (is_readable("aud"), is_readable("exp"));
    let mut faults = Vec::new();
    if let Some((issuer, signed)) = proof {
        faults
            .extend(issuer.discovery.as_ref().filter(|it| it.value.is_err()).map(|_| Fault::Discovery(issuer.clone())));
        faults.extend(signed.as_ref().err().cloned().map(Fault::Malformed));
    }
    faults.extend(mistakes.into_iter().map(Fault::Mistyped));

    let is_for_cluster = provider.shared_audience(&registered.audiences).is_some();
    let mut audience = match provider.platform {
        Platform::NvkeShared { is_cluster_name_known: false } => Some(Fault::ClusterNameUnknown),
        _ => (!is_for_cluster && is_audience_readable).then_some(Fault::Audience),
    };
    // One audience is checked here; several only after the signature.
    faults.extend(audience.take_if(|_| provider.audiences.len() <= 1));

    let second = go_instant(now.as_second());
    let expiry = registered.expires.map_or(0, go_instant);
    if is_expiry_readable && (expiry, 0) < (second, now.subsec_nanosecond()) {
        faults.push(Fault::Expired);
    }
    if registered.not_before.is_some_and(|start| second + NOT_BEFORE_LEEWAY < go_instant(start)) {
        faults.push(Fault::NotYetValid);
    }
    let key =
        proof.and_then(|(issuer, signed)| signature(provider, issuer, signed.as_ref().ok()?, version, &mut faults));
    faults.extend(audience);
    Checked { faults, registered, key }
}

fn signature(
    provider: &Provider,
    issuer: &Arc<Issuer>,
    signed: &Signed,
    version: Version,
    faults: &mut Vec<Fault>,
) -> Option<usize> {
    let algorithm = &signed.header.algorithm;
    let scheme = Scheme::of_jws(algorithm);
    if !provider.algorithms.iter().any(|allowed| allowed.value == *algorithm) {
        let is_unsure = matches!(provider.platform, Platform::Eks) && scheme.is_some();
        faults.push(if is_unsure { Fault::AlgorithmUnsure } else { Fault::Algorithm }(algorithm.clone()));
    }
    let Ok(keys) = &issuer.keys.as_ref()?.value else {
        faults.push(Fault::Keys(issuer.clone()));
        return None;
    };
    scheme?;
    let is_named = |key: &Key| signed.header.key_id.is_empty() || key.id == signed.header.key_id;
    let is_understood = signed.header.unsupported_critical.is_none();
    let found =
        keys.iter().position(|key| is_understood && is_named(key) && !key.is_private && verifies(key, signed, version));
    faults.extend(found.is_none().then_some(Fault::Signature));
    found
}

pub fn verifies(key: &Key, signed: &Signed, version: Version) -> bool {
    Scheme::of_jws(&signed.header.algorithm).is_some_and(|scheme| {
        key.public.verifies_jws(scheme, &signed.input, &signed.signature, least_rsa_bits(version))
    })
}
