//! Tokens, signed by code that the product does not share.

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use josekit::jws::{self, JwsSigner};
use openssl::ecdsa::EcdsaSig;
use openssl::hash::MessageDigest;
use openssl::pkey::Id;
use openssl::rsa::Padding;
use openssl::sign::{self, RsaPssSaltlen};
use serde::Deserialize;
use serde_json::{Value, json};

use super::keys::{self, Key};

pub const AUDIENCE: &str = "kubernetes";

pub fn base64url(bytes: impl AsRef<[u8]>) -> String {
    BASE64_URL_SAFE_NO_PAD.encode(bytes)
}

/// The claims of an ordinary ID token, good for an hour.
pub fn claims(issuer: &str) -> Value {
    let now = jiff::Timestamp::now().as_second();
    json!({
        "iss": issuer, "aud": AUDIENCE, "sub": "u-42", "iat": now, "exp": now + 3600,
        "email": "mia@example.com", "email_verified": true, "groups": ["dev", "qa"],
    })
}

#[derive(Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Signer {
    pub alg: String,
    /// A name for [`keys::key`], which is also the `kid`.
    pub key: String,
    /// A PSS salt length other than the standard's.
    pub salt: Option<i32>,
}

impl Default for Signer {
    fn default() -> Self {
        Self { alg: "RS256".into(), key: "rsa2048".into(), salt: None }
    }
}

impl Signer {
    pub fn header(&self) -> Value {
        json!({"alg": self.alg, "kid": self.key, "typ": "JWT"})
    }

    pub fn token(&self, claims: &Value) -> String {
        let unsigned = format!("{}.{}", base64url(self.header().to_string()), base64url(claims.to_string()));
        format!("{unsigned}.{}", self.signature(&unsigned))
    }

    /// The third part for `header.payload`, whatever those hold.
    pub fn signature(&self, unsigned: &str) -> String {
        let key = keys::key(&self.key);
        let signature = match self.josekit(&key) {
            Ok(signer) if self.salt.is_none() => signer.sign(unsigned.as_bytes()).unwrap(),
            _ => self.nonstandard_signature(&key, unsigned.as_bytes()),
        };
        base64url(signature)
    }

    fn josekit(&self, key: &Key) -> Result<Box<dyn JwsSigner>, josekit::JoseError> {
        let jwk = || josekit::jwk::Jwk::from_bytes(keys::private_jwk(&self.key).to_string());
        Ok(match self.alg.as_str() {
            "RS256" => Box::new(jws::RS256.signer_from_jwk(&jwk()?)?),
            "RS384" => Box::new(jws::RS384.signer_from_jwk(&jwk()?)?),
            "RS512" => Box::new(jws::RS512.signer_from_jwk(&jwk()?)?),
            "PS256" => Box::new(jws::PS256.signer_from_jwk(&jwk()?)?),
            "PS384" => Box::new(jws::PS384.signer_from_jwk(&jwk()?)?),
            "PS512" => Box::new(jws::PS512.signer_from_jwk(&jwk()?)?),
            "ES256" => Box::new(jws::ES256.signer_from_jwk(&jwk()?)?),
            "ES384" => Box::new(jws::ES384.signer_from_jwk(&jwk()?)?),
            "ES512" => Box::new(jws::ES512.signer_from_jwk(&jwk()?)?),
            "EdDSA" => Box::new(jws::EdDSA.signer_from_jwk(&jwk()?)?),
            // The public key as the secret, which fools a verifier that lets the token choose the algorithm.
            "HS256" => Box::new(jws::HS256.signer_from_bytes(key.public_key_to_pem().unwrap())?),
            other => panic!("no such algorithm: {other}"),
        })
    }

    /// What josekit refuses to make: short RSA keys, other salts, a curve that is not the algorithm's.
    fn nonstandard_signature(&self, key: &Key, message: &[u8]) -> Vec<u8> {
        let (family, bits) = self.alg.split_at(2);
        let mut signer = sign::Signer::new(MessageDigest::from_name(&format!("sha{bits}")).unwrap(), key).unwrap();
        if family == "PS" {
            signer.set_rsa_padding(Padding::PKCS1_PSS).unwrap();
            signer.set_rsa_pss_saltlen(self.salt.map_or(RsaPssSaltlen::DIGEST_LENGTH, RsaPssSaltlen::custom)).unwrap();
        }
        let signature = signer.sign_oneshot_to_vec(message).unwrap();
        if key.id() != Id::EC {
            return signature;
        }
        let width = match bits {
            "256" => 32,
            "384" => 48,
            _ => 66,
        };
        let pair = EcdsaSig::from_der(&signature).unwrap();
        [pair.r(), pair.s()].iter().flat_map(|half| half.to_vec_padded(width).unwrap()).collect()
    }
}
