//! The files in `testdata/forms/samples`, filled in for a provider, and what every test here expects of a report.

use std::collections::BTreeMap;
use std::io::Read;
use std::sync::LazyLock;

use base64::prelude::*;
use flate2::Compression;
use flate2::read::GzEncoder;
use regex::{Captures, Regex};
use serde_json::{Value, json};

use crate::support::pki::ROOT;
use crate::support::process::in_repository;
use crate::support::token::{self, Signer};
use crate::support::yaml;

pub const CLIENT_ID: &str = "k8s-login";
pub const USERNAME: &str = "sso:mia@example.com";
/// Stands for every secret in the samples.
pub const SECRET: &str = "not-for-printing";

pub fn claims(issuer: &str, audience: &str) -> Value {
    let mut claims = token::claims(issuer);
    claims["aud"] = json!(audience);
    claims
}

pub fn token(issuer: &str) -> String {
    Signer::default().token(&claims(issuer, CLIENT_ID))
}

pub fn findings<'a>(report: &'a Value, id: &str) -> Vec<&'a Value> {
    report["findings"].as_array().into_iter().flatten().filter(|finding| finding["id"] == id).collect()
}

pub fn exists(name: &str) -> bool {
    in_repository("testdata/forms/samples").join(name).is_file()
}

pub fn sample(name: &str, issuer: &str) -> String {
    edited(name, issuer, &BTreeMap::new())
}

/// Replaces text, then `<issuer>`, `<pem>`, and `<include NAME>` with another sample; or `base64`, `gzip`, `json`.
pub fn edited(name: &str, issuer: &str, edits: &BTreeMap<String, String>) -> String {
    static PLACEHOLDER: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?m)^(.*)<(pem|include|base64|json|gzip) ?([^>]*)>").unwrap());
    let text = std::fs::read_to_string(in_repository("testdata/forms/samples").join(name)).unwrap();
    let text = edits.iter().fold(text, |text, (old, new)| text.replace(old, new)).replace("<issuer>", issuer);
    let fill = |found: &Captures| {
        let other = || edited(&found[3], issuer, edits);
        let value = match &found[2] {
            "pem" => ROOT.pem(),
            "base64" => BASE64_STANDARD.encode(other()),
            "gzip" => {
                let mut packed = Vec::new();
                GzEncoder::new(other().as_bytes(), Compression::fast()).read_to_end(&mut packed).unwrap();
                BASE64_STANDARD.encode(packed)
            }
            "json" => yaml::read(&other()).to_string(),
            _ => other(),
        };
        format!("{}{}", &found[1], value.trim_end().replace('\n', &format!("\n{}", " ".repeat(found[1].len()))))
    };
    PLACEHOLDER.replace_all(&text, fill).into_owned()
}
