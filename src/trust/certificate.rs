//! What Go's `crypto/x509` reads from a certificate, and what it refuses to read.

use std::collections::HashSet;
use std::net::IpAddr;

use aws_lc_rs::digest;
use base64::prelude::*;
use x509_parser::prelude::*;
use x509_parser::public_key::PublicKey as ParsedKey;
use x509_parser::signature_algorithm::RsaSsaPssParams;

use super::key::{Curve, Hash, Material, PublicKey, Scheme};
use super::names::{Constraints, Name};
use crate::version::{Feature, Version};

#[derive(Debug)]
pub struct Certificate {
    pub der: Vec<u8>,
    /// The common name, or the whole subject when it has none.
    pub subject: String,
    pub issuer: String,
    pub not_before: i64,
    pub not_after: i64,
    pub key: PublicKey,
    pub(super) raw_subject: Vec<u8>,
    pub(super) raw_issuer: Vec<u8>,
    pub(super) signed: Vec<u8>,
    pub(super) signature: Vec<u8>,
    /// `None` for SHA-1, MD5 and anything unknown.
    pub(super) scheme: Option<Scheme>,
    pub(super) is_v3: bool,
    pub(super) extensions: Extensions,
}

#[derive(Debug, Default)]
pub(super) struct Extensions {
    /// `None` without basicConstraints.
    pub is_ca: Option<bool>,
    pub path_length: Option<u32>,
    pub forbids_signing_certificates: bool,
    pub forbids_serving: bool,
    pub names: Vec<Name>,
    pub constraints: Option<Constraints>,
    pub requires_policy: bool,
    pub unhandled_critical: Option<String>,
}

impl Certificate {
    /// The error is worded as Go's.
    pub fn parse(der: &[u8], version: Version) -> Result<Self, String> {
        let parsed = match X509Certificate::from_der(der) {
            Ok(([], parsed)) => parsed,
            Ok(_) => return Err("x509: trailing data".to_owned()),
            Err(_) => return Err("x509: malformed certificate".to_owned()),
        };
        if parsed.raw_serial().first().is_some_and(|&first| first >= 0x80)
            && version.has(Feature::NegativeSerialsRefused)
        {
            return Err("x509: negative serial number".to_owned());
        }
        if parsed.signature_algorithm != parsed.tbs_certificate.signature {
            return Err("x509: inner and outer signature algorithm identifiers don't match".to_owned());
        }
        let is_v3 = parsed.version() == X509Version::V3;
        Ok(Self {
            der: der.to_vec(),
            subject: short_name(parsed.subject()),
            issuer: short_name(parsed.issuer()),
            not_before: parsed.validity().not_before.timestamp(),
            not_after: parsed.validity().not_after.timestamp(),
            key: public_key(parsed.public_key())?,
            raw_subject: parsed.subject().as_raw().to_vec(),
            raw_issuer: parsed.issuer().as_raw().to_vec(),
            signed: parsed.tbs_certificate.as_ref().to_vec(),
            signature: parsed.signature_value.data.to_vec(),
            scheme: scheme(&parsed.signature_algorithm),
            is_v3,
            extensions: if is_v3 { extensions(parsed.extensions(), version)? } else { Extensions::default() },
        })
    }

    /// SHA-256, as `openssl x509 -fingerprint -sha256` prints it.
    pub fn fingerprint(&self) -> String {
        let hash = digest::digest(&digest::SHA256, &self.der);
        hash.as_ref().iter().map(|byte| format!("{byte:02X}")).collect::<Vec<_>>().join(":")
    }

    pub fn pem(&self) -> String {
        let lines: String = self.der.chunks(48).map(|chunk| BASE64_STANDARD.encode(chunk) + "\n").collect();
        format!("-----BEGIN CERTIFICATE-----\n{lines}-----END CERTIFICATE-----\n")
    }

    pub fn is_self_issued(&self) -> bool {
        self.raw_subject == self.raw_issuer
    }

    /// Whether `parent` bears the name of this certificate's issuer.
    pub fn names_as_issuer(&self, parent: &Self) -> bool {
        self.raw_issuer == parent.raw_subject
    }

    /// The host names and addresses that it is for.
    pub fn hosts(&self) -> Vec<String> {
        let hosts = self.extensions.names.iter().filter(|name| matches!(name, Name::Dns(_) | Name::Ip(_)));
        hosts.map(Name::to_string).collect()
    }
}

fn short_name(name: &X509Name) -> String {
    name.iter_common_name().last().and_then(|common| common.as_str().ok()).map_or_else(|| name.to_string(), Into::into)
}

fn public_key(info: &SubjectPublicKeyInfo) -> Result<PublicKey, String> {
    let bytes = info.subject_public_key.data.to_vec();
    let parameter = info.algorithm.parameters.as_ref().and_then(|any| any.as_oid().ok()).map(|oid| oid.to_id_string());
    let key = PublicKey::new(match (&*info.algorithm.algorithm.to_id_string(), parameter.as_deref(), info.parsed()) {
        ("1.2.840.113549.1.1.1", _, Ok(ParsedKey::RSA(key))) => Material::rsa(key.modulus, key.exponent),
        ("1.2.840.113549.1.1.1", ..) => return Err("x509: invalid RSA public key".to_owned()),
        ("1.2.840.10045.2.1", Some("1.2.840.10045.3.1.7"), _) => Material::Ec { curve: Curve::P256, point: bytes },
        ("1.2.840.10045.2.1", Some("1.3.132.0.34"), _) => Material::Ec { curve: Curve::P384, point: bytes },
        ("1.2.840.10045.2.1", Some("1.3.132.0.35"), _) => Material::Ec { curve: Curve::P521, point: bytes },
        // P-224, which Go reads and TLS cannot use.
        ("1.2.840.10045.2.1", Some("1.3.132.0.33"), _) => Material::Unusable,
        ("1.2.840.10045.2.1", ..) => return Err("x509: unsupported elliptic curve".to_owned()),
        ("1.3.101.112", ..) => Material::Ed25519(bytes),
        _ => Material::Unusable,
    });
    match &key.material {
        Material::Ec { point, .. } if point.first() != Some(&4) => {
            Err("x509: failed to unmarshal elliptic curve point".to_owned())
        }
        _ => Ok(key),
    }
}

fn scheme(algorithm: &AlgorithmIdentifier) -> Option<Scheme> {
    Some(match &*algorithm.algorithm.to_id_string() {
        "1.2.840.113549.1.1.11" => Scheme::Pkcs1(Hash::Sha256),
        "1.2.840.113549.1.1.12" => Scheme::Pkcs1(Hash::Sha384),
        "1.2.840.113549.1.1.13" => Scheme::Pkcs1(Hash::Sha512),
        "1.2.840.10045.4.3.2" => Scheme::Ecdsa(Hash::Sha256),
        "1.2.840.10045.4.3.3" => Scheme::Ecdsa(Hash::Sha384),
        "1.2.840.10045.4.3.4" => Scheme::Ecdsa(Hash::Sha512),
        "1.3.101.112" => Scheme::Ed25519,
        "1.2.840.113549.1.1.10" => {
            let parameters = RsaSsaPssParams::try_from(algorithm.parameters.as_ref()?).ok()?;
            // Go takes only a salt as long as the hash.
            Scheme::Pss(match (&*parameters.hash_algorithm_oid().to_id_string(), parameters.salt_length()) {
                ("2.16.840.1.101.3.4.2.1", 32) => Hash::Sha256,
                ("2.16.840.1.101.3.4.2.2", 48) => Hash::Sha384,
                ("2.16.840.1.101.3.4.2.3", 64) => Hash::Sha512,
                _ => return None,
            })
        }
        _ => return None,
    })
}

fn extensions(written: &[X509Extension], version: Version) -> Result<Extensions, String> {
    let (mut read, mut seen) = (Extensions::default(), HashSet::new());
    for extension in written {
        let oid = extension.oid.to_id_string();
        if !seen.insert(oid.clone()) {
            return Err(format!("x509: certificate contains duplicate extension with OID {oid:?}"));
        }
        let is_handled = match extension.parsed_extension() {
            ParsedExtension::BasicConstraints(basic) => {
                (read.is_ca, read.path_length) = (Some(basic.ca), basic.path_len_constraint);
                true
            }
            ParsedExtension::KeyUsage(usage) => {
                read.forbids_signing_certificates = usage.flags != 0 && !usage.key_cert_sign();
                true
            }
            ParsedExtension::ExtendedKeyUsage(usage) => {
                let is_empty = extension.value.len() <= 2;
                read.forbids_serving = !(usage.any || usage.server_auth || is_empty);
                true
            }
            ParsedExtension::SubjectAlternativeName(alternatives) => {
                read.names = alternatives.general_names.iter().filter_map(name).collect::<Result<_, _>>()?;
                !read.names.is_empty()
            }
            ParsedExtension::NameConstraints(constraints) => {
                let (constraints, is_complete) = Constraints::read(constraints);
                read.constraints = Some(constraints);
                is_complete
            }
            ParsedExtension::PolicyConstraints(policy) if version.has(Feature::CertificatePolicies) => {
                read.requires_policy = policy.require_explicit_policy.is_some();
                true
            }
            ParsedExtension::SubjectKeyIdentifier(_)
            | ParsedExtension::AuthorityKeyIdentifier(_)
            | ParsedExtension::AuthorityInfoAccess(_) => {
                if extension.critical && version.has(Feature::CriticalIdentifiersRefused) {
                    return Err(format!("x509: extension {oid} incorrectly marked critical"));
                }
                true
            }
            ParsedExtension::ParseError { .. }
                if matches!(&*oid, "2.5.29.15" | "2.5.29.17" | "2.5.29.19" | "2.5.29.30") =>
            {
                return Err(format!("x509: invalid extension {oid}"));
            }
            // Policy mappings and inhibitAnyPolicy.
            _ if matches!(&*oid, "2.5.29.33" | "2.5.29.54") => version.has(Feature::CertificatePolicies),
            // Revocation lists and certificate policies.
            _ => matches!(&*oid, "2.5.29.31" | "2.5.29.32"),
        };
        if extension.critical && !is_handled {
            read.unhandled_critical = Some(oid);
        }
    }
    Ok(read)
}

pub(super) fn address(bytes: &[u8]) -> Option<IpAddr> {
    <[u8; 4]>::try_from(bytes).map(IpAddr::from).or_else(|_| <[u8; 16]>::try_from(bytes).map(IpAddr::from)).ok()
}

fn name(general: &GeneralName) -> Option<Result<Name, String>> {
    let name = match general {
        GeneralName::DNSName(text) => text.is_ascii().then(|| Name::Dns(text.to_string())),
        GeneralName::RFC822Name(text) => text.is_ascii().then(|| Name::Email(text.to_string())),
        GeneralName::URI(text) => text.is_ascii().then(|| Name::Uri(text.to_string())),
        GeneralName::IPAddress(bytes) => address(bytes).map(Name::Ip),
        _ => return None,
    };
    Some(name.ok_or_else(|| "x509: a subject alternative name is malformed".to_owned()))
}
