//! Private keys by name, made afresh for each run.
//!
//! A name is a kind (`rsa2048`, `rsa2048e3`, `p256`, `p384`, `p521`, `ed25519`, ...) with an optional label:
//! `p256-old` and `p256-new` are different keys.

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex};

use josekit::jwk::KeyPair;
use josekit::jwk::alg::{ec::EcKeyPair, ed::EdKeyPair, rsa::RsaKeyPair};
use openssl::bn::BigNum;
use openssl::ec::{EcGroup, EcKey};
use openssl::nid::Nid;
use openssl::pkey::{Id, PKey, Private};
use openssl::rsa::Rsa;
use serde_json::Value;

pub type Key = PKey<Private>;

pub fn key(name: &str) -> Key {
    static MADE: LazyLock<Mutex<HashMap<String, Key>>> = LazyLock::new(Mutex::default);
    let kind = name.split_once('-').map_or(name, |(kind, _label)| kind);
    MADE.lock().unwrap().entry(name.to_owned()).or_insert_with(|| generate(kind)).clone()
}

fn generate(kind: &str) -> Key {
    if let Some(size) = kind.strip_prefix("rsa") {
        let (bits, exponent) = size.split_once('e').unwrap_or((size, "65537"));
        let rsa = Rsa::generate_with_e(bits.parse().unwrap(), &BigNum::from_dec_str(exponent).unwrap());
        return PKey::from_rsa(rsa.unwrap()).unwrap();
    }
    let curve = match kind {
        "ed25519" => return PKey::generate_ed25519().unwrap(),
        "p224" => Nid::SECP224R1,
        "p256" => Nid::X9_62_PRIME256V1,
        "p384" => Nid::SECP384R1,
        "p521" => Nid::SECP521R1,
        "secp256k1" => Nid::SECP256K1,
        _ => panic!("no such kind of key: {kind}"),
    };
    PKey::from_ec_key(EcKey::generate(&EcGroup::from_curve_name(curve).unwrap()).unwrap()).unwrap()
}

pub fn pem(key: &Key) -> String {
    String::from_utf8(key.private_key_to_pem_pkcs8().unwrap()).unwrap()
}

/// The key as a provider publishes it, with its name as `kid`.
pub fn public_jwk(name: &str) -> Value {
    identified(pair(name).to_jwk_public_key(), name)
}

pub fn private_jwk(name: &str) -> Value {
    identified(pair(name).to_jwk_key_pair(), name)
}

fn pair(name: &str) -> Box<dyn KeyPair> {
    let key = key(name);
    match key.id() {
        Id::RSA => Box::new(RsaKeyPair::from_pem(pem(&key)).unwrap()),
        Id::EC => Box::new(EcKeyPair::from_pem(pem(&key), None).unwrap()),
        _ => Box::new(EdKeyPair::from_pem(pem(&key)).unwrap()),
    }
}

fn identified(mut jwk: josekit::jwk::Jwk, name: &str) -> Value {
    jwk.set_key_id(name);
    Value::Object(jwk.into())
}
