//! A compact JWT, taken apart in the two stages that the server uses.

use std::borrow::Cow;

use base64::prelude::*;

use crate::go::json::{self, Json, Object};
use crate::trust::key::Material;
use crate::trust::key_set::{self, base64url, jose_object, jose_text};
use crate::version::Version;

/// Why no issuer can be read from a token, so that no provider ever looks at it.
#[derive(Clone, Debug, PartialEq)]
pub enum Unreadable {
    Json,
    Parts(usize),
    PayloadEncoding(String),
    Payload(String),
    /// JSON that Go may read and tokenwhy cannot.
    BeyondLimits(String),
}

impl Unreadable {
    pub fn server_words(&self) -> String {
        match self {
            Self::Json => "token is not compact JWT".to_owned(),
            Self::Parts(_) => "malformed token".to_owned(),
            Self::PayloadEncoding(error) => format!("error decoding token: {error}"),
            Self::Payload(error) if error.starts_with("json: ") => format!("while unmarshaling token: {error}"),
            Self::Payload(error) | Self::BeyondLimits(error) => {
                format!("while unmarshaling token: {}", json::go_words(error))
            }
        }
    }
}

/// The first stage: enough to choose a provider.
#[derive(Debug)]
pub struct Jwt<'a> {
    text: &'a str,
    parts: [&'a str; 3],
    payload: Vec<u8>,
}

#[derive(Debug, Default)]
pub struct Header {
    pub algorithm: String,
    pub key_id: String,
    /// `typ`, which the server ignores.
    pub media_type: String,
    /// A `crit` member that the server does not understand, which fails every key.
    pub unsupported_critical: Option<String>,
}

/// The second stage: what is signed, and how.
#[derive(Debug)]
pub struct Signed<'a> {
    pub header: Header,
    pub input: Cow<'a, [u8]>,
    pub signature: Vec<u8>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Malformed {
    pub part: &'static str,
    pub error: String,
}

impl<'a> Jwt<'a> {
    pub fn parse(text: &'a str) -> Result<(Self, Object), Unreadable> {
        if text.trim_start().starts_with('{') {
            return Err(Unreadable::Json);
        }
        let mut split = text.split('.');
        let (Some(header), Some(body), Some(signature), None) =
            (split.next(), split.next(), split.next(), split.next())
        else {
            return Err(Unreadable::Parts(text.split('.').count()));
        };
        let payload = base64url(body).map_err(Unreadable::PayloadEncoding)?;
        let claims = match Json::parse(&payload) {
            Ok(Json::Object(claims)) => claims,
            Ok(other) => other.go_object().map_err(Unreadable::Payload)?.clone(),
            Err(error) if error.beyond_limits => return Err(Unreadable::BeyondLimits(error.message)),
            Err(error) => return Err(Unreadable::Payload(error.message)),
        };
        Ok((Self { text, parts: [header.trim(), body, signature.trim()], payload }, claims))
    }

    pub fn signed(&self, version: Version) -> Result<Signed<'a>, Malformed> {
        let malformed = |part| move |error| Malformed { part, error };
        let raw_header = base64url(self.parts[0]).map_err(malformed("header"))?;
        let signature = base64url(self.parts[2]).map_err(malformed("signature"))?;
        let (header, is_payload_encoded) = header(&raw_header, version).map_err(malformed("header"))?;
        // The server checks the signature over the parts encoded afresh, not over the text that it was sent.
        let sent = &self.text[..self.text.rfind('.').unwrap_or(0)];
        let is_as_sent = sent.len() == self.parts[0].len() + 1 + self.parts[1].len()
            && is_canonical(self.parts[0], &raw_header)
            && is_canonical(self.parts[1], &self.payload);
        let encode = |bytes: &[u8]| BASE64_URL_SAFE_NO_PAD.encode(bytes).into_bytes();
        let input = match (is_payload_encoded, is_as_sent) {
            (true, true) => Cow::Borrowed(sent.as_bytes()),
            (true, false) => Cow::Owned([encode(&raw_header), encode(&self.payload)].join(&b'.')),
            (false, _) => Cow::Owned([encode(&raw_header), self.payload.clone()].join(&b'.')),
        };
        Ok(Signed { header, input, signature })
    }
}

/// Only the length and the last group can differ between two spellings of the same bytes.
fn is_canonical(text: &str, decoded: &[u8]) -> bool {
    let last_group = &decoded[decoded.len() / 3 * 3..];
    base64::encoded_len(decoded.len(), false) == Some(text.len())
        && text.ends_with(&BASE64_URL_SAFE_NO_PAD.encode(last_group))
}

/// Also says whether the payload is signed in base64, as it is unless `b64` is false.
fn header(raw: &[u8], version: Version) -> Result<(Header, bool), String> {
    const BAD_VALUE: &str = "failed to unmarshal value";
    if raw.is_empty() {
        return Ok((Header::default(), true));
    }
    let json = Json::parse(raw).map_err(|error| match json::go_words(&error.message) {
        words if error.beyond_limits => format!("{BAD_VALUE}: {words}"),
        words => words,
    })?;
    let object = jose_object(&json)?;
    object
        .0
        .iter()
        .try_for_each(|(_, value)| without_repeats(value))
        .map_err(|error| format!("{BAD_VALUE}: {error}"))?;
    let text = |name, noun| jose_text(object, name).map_err(|error| format!("failed to unmarshal {noun}: {error}"));
    text("nonce", "nonce")?;
    key_set::certificates(object, version).map_err(|error| format!("failed to unmarshal x5c header: {error}"))?;
    if let Some(embedded) = object.get("jwk").filter(|key| **key != Json::Null) {
        let key = key_set::key(embedded, version).map_err(|error| format!("failed to unmarshal JWK: {error}"))?;
        if key.is_private || matches!(&key.public.material, Material::Rsa { exponent, .. } if exponent.is_empty()) {
            return Err("go-jose/go-jose: invalid embedded jwk, must be public key".to_owned());
        }
    }
    let critical =
        object.get("crit").filter(|crit| !crit.go_strings().is_ok_and(|names| names.iter().all(|&n| n == "b64")));
    let header = Header {
        algorithm: text("alg", "algorithm")?.to_owned(),
        key_id: text("kid", "key ID")?.to_owned(),
        media_type: object.text("typ").unwrap_or("").to_owned(),
        unsupported_critical: critical.map(Json::to_string),
    };
    Ok((header, object.get("b64") != Some(&Json::Bool(false))))
}

fn without_repeats(value: &Json) -> Result<(), String> {
    match value {
        Json::Object(_) => jose_object(value)?.0.iter().try_for_each(|(_, inner)| without_repeats(inner)),
        Json::Array(items) => items.iter().try_for_each(without_repeats),
        _ => Ok(()),
    }
}

/// The issuer by which the server picks a provider.
pub fn issuer(claims: &Object) -> Result<&str, String> {
    Ok(match claims.string_field("iss")? {
        "accounts.google.com" => "https://accounts.google.com",
        other => other,
    })
}
