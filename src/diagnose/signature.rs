//! Algorithms that the server does not take, and signatures that no published key verifies.

use super::Case;
use super::vendor::{self, Topic, Vendor};
use crate::finding::words::{listed, q, quoted_list};
use crate::finding::{Finding, Id};
use crate::replay::verifies;
use crate::token::jwt::Signed;
use crate::trust::key::{Material, Scheme};
use crate::trust::key_set::Key;

pub fn algorithm(case: &Case, name: &str) -> Finding {
    let (allowed, spelling) = (&case.provider.algorithms, &case.provider.spelling);
    let what = match name {
        "" => "the token has no alg in its header".to_owned(),
        "none" => "the token is unsigned, with the algorithm \"none\"".to_owned(),
        _ => format!("the token's signing algorithm {} is not accepted", q(name)),
    };
    let fix = match (Scheme::of_jws(name), spelling.algorithms) {
        (None, _) if name.starts_with("HS") => {
            "have the provider sign with a key pair, as RS256; the server cannot check a shared secret".to_owned()
        }
        (None, _) if Scheme::of_jws(&name.to_uppercase()).is_some() => {
            format!("have the provider write alg in upper case, as {}", name.to_uppercase())
        }
        (None, _) | (_, "") => "have the provider sign with RS256".to_owned(),
        (_, "signingAlgs") => format!("add {name} to signingAlgs"),
        (_, setting) => {
            let all: Vec<&str> = allowed.iter().map(|it| &**it).chain([name]).collect();
            format!("write {}", spelling.set(setting, &all.join(",")))
        }
    };
    let finding = Finding::error(Id::Algorithm, format!("{what}; the server takes only {}", listed(allowed)));
    case.advised(finding.at(allowed.first().map_or(&None, |first| &first.at)).fix(fix), Topic::Algorithm)
}

pub fn algorithm_unsure(name: &str) -> Finding {
    Finding::warning(Id::Algorithm, format!("the token is signed with {name}, and EKS is known to take only RS256"))
        .fix("have the provider sign with RS256, or ask the cluster with --live")
}

pub fn unverified(case: &Case) -> Option<Finding> {
    let (signed, keys) = (case.outcome.signed.as_ref()?, case.outcome.issuer?.published_keys()?);
    let (header, version) = (&signed.header, case.settings.version);
    let named: Vec<&Key> = keys.iter().filter(|key| header.key_id.is_empty() || key.id == header.key_id).collect();
    let (id, message, fix): (_, _, &str) = if let Some(critical) = &header.unsupported_critical {
        (
            Id::BadSignature,
            format!("the header has crit {critical}, which the server does not understand"),
            "have the provider leave out crit",
        )
    } else if keys.is_empty() {
        return Some(no_keys());
    } else if let Some(key) = keys.iter().find(|key| verifies(key, signed, version)) {
        match key.is_private {
            true => (
                Id::KeyNotPublished,
                format!("key {} is published with its private half, and the server uses no such key", q(&key.id)),
                "replace the key at once, and publish only its public half",
            ),
            false => (
                Id::KeyNotPublished,
                format!(
                    "the token names key {}, but the key that signed it is published {}",
                    q(&header.key_id),
                    if key.id.is_empty() { "with no kid".to_owned() } else { format!("as {}", q(&key.id)) }
                ),
                "have the provider use one kid in both places",
            ),
        }
    } else if named.is_empty() {
        let published = quoted_list(keys.iter().map(|key| &key.id));
        (
            Id::KeyNotPublished,
            format!("the token's key {} is not published; the key set has only the kid {published}", q(&header.key_id)),
            "log in again, since the key has probably been rotated away; if new tokens fail too, the provider's replicas have different keys",
        )
    } else {
        mismatch(case, signed, &named)
    };
    let cached = (id == Id::KeyNotPublished).then_some("a running server caches keys, so it can lag behind a rotation");
    Some(Finding::error(id, message).fix(fix).noting(cached))
}

pub fn no_keys() -> Finding {
    Finding::error(Id::KeyNotPublished, "the key set has no keys")
        .fix("give the provider a signing key, and have it publish {\"keys\": [...]} at jwks_uri")
}

/// The key is there, and the signature is not its own.
fn mismatch(case: &Case, signed: &Signed, named: &[&Key]) -> (Id, String, &'static str) {
    let (algorithm, length) = (&signed.header.algorithm, signed.signature.len());
    let is_elliptic = algorithm.starts_with("ES");
    let expected = named.iter().filter_map(|key| match &key.public.material {
        Material::Rsa { modulus, .. } if !is_elliptic => Some(modulus.len()),
        Material::Ec { curve, .. } if is_elliptic => Some(2 * curve.coordinate_size()),
        _ => None,
    });
    let is_der = Scheme::of_jws(algorithm)
        .filter(|_| is_elliptic)
        .is_some_and(|scheme| named.iter().any(|key| key.public.verifies(scheme, &signed.input, &signed.signature, 0)));
    let key = if signed.header.key_id.is_empty() {
        "any published key".to_owned()
    } else {
        format!("key {}", q(&signed.header.key_id))
    };
    let (message, fix) = match expected.min() {
        _ if is_der => (
            "the ECDSA signature is in DER, and a JWT needs r and s side by side".to_owned(),
            "have the signer convert it; KMS services return DER",
        ),
        None => (
            format!("{algorithm} does not fit {key}, which is {}", named.first().map_or("", |key| &key.kind)),
            "have the provider publish the key that it signs with",
        ),
        Some(full) if length < full => {
            return (
                Id::TokenDamaged,
                format!("the signature is truncated: it has {length} bytes of {full}"),
                "copy the token again, to its very end",
            );
        }
        Some(..128) if !is_elliptic => {
            (format!("{key} is RSA of under 1024 bits, which Go refuses"), "sign with a key of 2048 bits or more")
        }
        _ if Vendor::of(case.claims) == Some(Vendor::Entra) && vendor::is_access_token(case.outcome) => {
            return (
                Id::AccessToken,
                "this is an access token for Microsoft's own APIs, which nobody else can verify".to_owned(),
                "send the ID token, or ask for your own app's scope",
            );
        }
        _ => (
            format!("the signature does not verify with {key}"),
            "log in again: the token was altered after signing, or the provider has replaced the key and kept its id",
        ),
    };
    (Id::BadSignature, message, fix)
}
