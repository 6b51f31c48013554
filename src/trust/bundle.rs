//! A CA bundle, read as Go reads PEM.

use std::sync::Arc;

use base64::engine::{GeneralPurpose, GeneralPurposeConfig};
use base64::{Engine, alphabet};

use super::certificate::Certificate;
use crate::version::Version;

pub const NO_CERTIFICATES: &str = "data does not contain any valid RSA or ECDSA certificates";

/// Go's standard base64, which ignores the unused bits of the last character.
pub const GO_BASE64: GeneralPurpose =
    GeneralPurpose::new(&alphabet::STANDARD, GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true));

pub type Bundle = Arc<[Arc<Certificate>]>;

/// Text around the blocks, and blocks that are misshapen, are passed over; one unreadable certificate spoils all.
pub fn parse(pem: &str, version: Version) -> Result<Bundle, String> {
    let (mut certificates, mut body) = (Vec::new(), None::<String>);
    for line in pem.lines().map(|line| line.trim_end_matches([' ', '\t'])) {
        if line.starts_with("-----BEGIN ") {
            body = (line == "-----BEGIN CERTIFICATE-----").then(String::new);
        } else if line.starts_with("-----END ") {
            let block = body.take().filter(|_| line == "-----END CERTIFICATE-----");
            if let Some(der) = block.and_then(|text| GO_BASE64.decode(text).ok()) {
                certificates.push(Arc::new(Certificate::parse(&der, version)?));
            }
        } else if let Some(body) = &mut body {
            body.extend(line.split([' ', '\t', '\r']));
        }
    }
    if certificates.is_empty() { Err(NO_CERTIFICATES.to_owned()) } else { Ok(certificates.into()) }
}
