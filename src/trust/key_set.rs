//! A JSON Web Key Set, read as the server's JOSE library reads it: one bad key spoils the set.

use std::collections::HashSet;

use aws_lc_rs::digest;
use base64::engine::{GeneralPurpose, general_purpose};
use base64::{DecodeError, Engine, alphabet};
use bigdecimal::num_bigint::BigUint;

use super::bundle::GO_BASE64;
use super::certificate::Certificate;
use super::key::{Curve, Material, PublicKey};
use crate::go::json::{Json, Object};
use crate::version::Version;

#[derive(Debug)]
pub struct Key {
    pub id: String,
    /// `RSA`, `EC`, `OKP` or `oct`.
    pub kind: String,
    pub public: PublicKey,
    /// Published with its private half. The server verifies nothing with such a key.
    pub is_private: bool,
}

#[derive(Clone, Debug)]
pub struct Undecodable {
    /// Which key, such as `key "a1" (OKP X25519)`; `None` when the set as a whole is misshapen.
    pub key: Option<String>,
    pub reason: String,
}

pub fn decode(document: &Json, version: Version) -> Result<Vec<Key>, Undecodable> {
    let whole = |reason| Undecodable { key: None, reason };
    let entries = match document.go_object().map_err(whole)?.field("keys").last() {
        None | Some(Json::Null) => &[][..],
        Some(Json::Array(entries)) => entries,
        Some(other) => return Err(whole(other.mismatch("[]jose.JSONWebKey"))),
    };
    let decoded = entries.iter().enumerate().map(|(index, entry)| {
        key(entry, version).map_err(|reason| Undecodable { key: Some(describe(entry, index)), reason })
    });
    decoded.collect()
}

fn describe(entry: &Json, index: usize) -> String {
    let member = |name| entry.as_object().and_then(|object| object.text(name));
    let name = member("kid").map_or_else(|| format!("number {}", index + 1), crate::go::quote);
    let kind: Vec<_> = ["kty", "crv"].into_iter().filter_map(member).collect();
    if kind.is_empty() { format!("key {name}") } else { format!("key {name} ({})", kind.join(" ")) }
}

/// Go's unpadded URL base64, which skips line breaks and ignores the unused bits of the last character.
pub fn base64url(text: &str) -> Result<Vec<u8>, String> {
    const ENGINE: GeneralPurpose =
        GeneralPurpose::new(&alphabet::URL_SAFE, general_purpose::NO_PAD.with_decode_allow_trailing_bits(true));
    ENGINE.decode(text).or_else(|_| ENGINE.decode(text.replace(['\r', '\n'], ""))).map_err(|error| {
        let offset = match error {
            DecodeError::InvalidByte(offset, _) => offset,
            _ => text.find('=').unwrap_or(text.len().saturating_sub(1)),
        };
        format!("illegal base64 data at input byte {offset}")
    })
}

/// The JOSE library has a JSON reader of its own, which minds letter case and refuses a repeated member.
pub fn jose_object(json: &Json) -> Result<&Object, String> {
    let (object, mut seen) = (json.go_object()?, HashSet::new());
    let is_repeat = |(index, key): &(usize, &str)| match object.0.len() {
        0..16 => object.keys().take(*index).any(|earlier| earlier == *key),
        _ => !seen.insert(key.to_string()),
    };
    match object.keys().enumerate().find(is_repeat) {
        Some((_, key)) => Err(format!("json: duplicate key '{key}' in object")),
        None => Ok(object),
    }
}

pub fn jose_text<'a>(object: &'a Object, name: &str) -> Result<&'a str, String> {
    object.get(name).map_or(Ok(""), Json::go_string)
}

/// The certificates of an `x5c` member.
pub fn certificates(object: &Object, version: Version) -> Result<Vec<Certificate>, String> {
    let parse = |text: &str| {
        let der = GO_BASE64.decode(text.replace(['\r', '\n'], "")).map_err(|_| "illegal base64 data".to_owned())?;
        Certificate::parse(&der, version)
    };
    object.get("x5c").map_or(Ok(Vec::new()), Json::go_strings)?.into_iter().map(parse).collect()
}

fn refusal<T>(reason: &str) -> Result<T, String> {
    Err(format!("go-jose/go-jose: {reason}"))
}

pub fn key(entry: &Json, version: Version) -> Result<Key, String> {
    let object = jose_object(entry)?;
    let text = |name| jose_text(object, name);
    let bytes = |name| {
        let present = object.get(name).filter(|value| **value != Json::Null);
        present.map(|value| base64url(value.go_string()?)).transpose()
    };
    ["use", "alg", "crv"].into_iter().try_for_each(|name| text(name).map(drop))?;
    let [k, x, y, n, e, d, p, q, rest @ ..] = ["k", "x", "y", "n", "e", "d", "p", "q", "dp", "dq", "qi"].map(bytes);
    let (k, x, y, n, e, d, p, q) = (k?, x?, y?, n?, e?, d?, p?, q?);
    rest.into_iter().try_for_each(|member| member.map(drop))?;
    if let Some(url) = object.get("x5u").filter(|url| url.go_object().is_err()) {
        return Err(format!("x5u: {}", url.mismatch("url.URL")));
    }
    let chain =
        certificates(object, version).or_else(|error| refusal(&format!("failed to unmarshal x5c field: {error}")))?;

    let material = match (text("kty")?, text("crv")?) {
        ("RSA", _) => {
            let (Some(n), Some(e)) = (n, e) else { return refusal("invalid RSA key, missing n/e values") };
            let number = |bytes: &[u8]| BigUint::from_bytes_be(bytes);
            let is_small = |factor: &Vec<u8>| factor.len() <= 2048;
            let has_factors = || {
                p.filter(is_small).zip(q.filter(is_small)).is_some_and(|(p, q)| number(&p) * number(&q) == number(&n))
            };
            if d.is_some() && !has_factors() {
                return refusal("invalid RSA private key");
            }
            // The exponent is read into 64 bits.
            Material::rsa(&n, &e[e.len().saturating_sub(8)..])
        }
        ("EC", curve) => elliptic(curve, x, y, d.as_deref())?,
        ("OKP", curve) => match x.filter(|_| curve == "Ed25519") {
            Some(x) => Material::Ed25519(x),
            None => return refusal(&format!("unknown curve {curve}'")),
        },
        ("oct", _) if k.is_none() => return refusal("invalid OCT (symmetric) key, missing k value"),
        ("oct", _) => Material::Unusable,
        (other, _) => return refusal(&format!("unknown json web key type '{other}'")),
    };
    if chain.first().is_some_and(|leaf| leaf.key.material != material) {
        return refusal("invalid JWK, public keys in key and x5c fields do not match");
    }
    thumbprint("x5t", text("x5t")?, &digest::SHA1_FOR_LEGACY_USE_ONLY, chain.first())?;
    thumbprint("x5t#S256", text("x5t#S256")?, &digest::SHA256, chain.first())?;
    let (is_elliptic, public) = (matches!(material, Material::Ec { .. }), PublicKey::new(material));
    if is_elliptic && !public.is_on_curve() {
        return refusal("invalid EC key, X/Y are not on declared curve");
    }
    let kind = text("kty")?.to_owned();
    Ok(Key { id: text("kid")?.to_owned(), is_private: d.is_some() || kind == "oct", kind, public })
}

fn elliptic(name: &str, x: Option<Vec<u8>>, y: Option<Vec<u8>>, d: Option<&[u8]>) -> Result<Material, String> {
    let curve = match name {
        "P-256" => Curve::P256,
        "P-384" => Curve::P384,
        "P-521" => Curve::P521,
        _ => return refusal(&format!("unsupported elliptic curve '{name}'")),
    };
    let (Some(x), Some(y)) = (x, y) else { return refusal("invalid EC key, missing x/y values") };
    match [("x", &*x), ("y", &*y)]
        .into_iter()
        .chain(d.map(|d| ("d", d)))
        .find(|(_, value)| value.len() != curve.coordinate_size())
    {
        Some((axis, _)) => refusal(&format!("invalid EC public key, wrong length for {axis}")),
        None => Ok(Material::Ec { curve, point: [&[4], &x[..], &y].concat() }),
    }
}

fn thumbprint(
    name: &str,
    text: &str,
    hash: &'static digest::Algorithm,
    leaf: Option<&Certificate>,
) -> Result<(), String> {
    let mut value =
        base64url(text).or_else(|_| refusal(&format!("invalid JWK, {name} header has invalid encoding")))?;
    // Some providers encode the hexadecimal form, and the library allows for it.
    if value.len() == 2 * hash.output_len() {
        let digit = |byte: u8| char::from(byte).to_digit(16);
        match value.chunks(2).map(|pair| Some((digit(pair[0])? * 16 + digit(pair[1])?) as u8)).collect() {
            Some(decoded) => value = decoded,
            None => return refusal(&format!("invalid JWK, unable to hex decode {name}")),
        }
    }
    match leaf {
        _ if value.is_empty() => Ok(()),
        _ if value.len() != hash.output_len() => refusal(&format!("invalid JWK, {name} header is of incorrect size")),
        Some(leaf) if digest::digest(hash, &leaf.der).as_ref() != value => {
            refusal(&format!("invalid JWK, x5c thumbprint does not match {name} value"))
        }
        _ => Ok(()),
    }
}
