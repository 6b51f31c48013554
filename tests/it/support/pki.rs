//! Certificates of any shape, sound or not, made by OpenSSL.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use openssl::asn1::Asn1Time;
use openssl::bn::BigNum;
use openssl::hash::MessageDigest;
use openssl::pkey::Id;
use openssl::x509::{X509, X509Builder, X509Extension, X509Name};
use serde::Deserialize;

use super::keys::{self, Key};

pub static ROOT: LazyLock<Certificate> = LazyLock::new(|| Profile::authority("Test Root").self_signed());
/// Serves `127.0.0.1` and `localhost`, under [`ROOT`].
pub static SERVER: LazyLock<Certificate> = LazyLock::new(|| Profile::server("Test Server").issued_by(&ROOT));

#[derive(Clone)]
pub struct Certificate {
    pub x509: X509,
    pub key: Key,
}

impl Certificate {
    pub fn pem(&self) -> String {
        String::from_utf8(self.x509.to_pem().unwrap()).unwrap()
    }

    pub fn key_pem(&self) -> String {
        keys::pem(&self.key)
    }
}

/// What a certificate says.
#[derive(Clone, Deserialize, serde::Serialize)]
#[serde(deny_unknown_fields)]
pub struct Profile {
    /// The common name.
    pub subject: String,
    pub organization: Option<String>,
    /// A name for [`keys::key`].
    pub key: String,
    /// First and last day of validity, counted from now.
    pub days: (i64, i64),
    pub digest: String,
    pub version: i32,
    pub serial: i64,
    /// In the syntax of OpenSSL's `x509v3_config`.
    pub extensions: BTreeMap<String, String>,
}

impl Profile {
    pub fn authority(subject: &str) -> Self {
        Self::new(subject, [("basicConstraints", "critical,CA:TRUE"), ("keyUsage", "critical,keyCertSign")])
    }

    pub fn server(subject: &str) -> Self {
        Self::new(subject, [("subjectAltName", "IP:127.0.0.1,DNS:localhost"), ("extendedKeyUsage", "serverAuth")])
    }

    pub fn client(user: &str, group: &str) -> Self {
        Self { organization: Some(group.into()), ..Self::new(user, [("extendedKeyUsage", "clientAuth")]) }
    }

    fn new<const N: usize>(subject: &str, extensions: [(&str, &str); N]) -> Self {
        Self {
            subject: subject.into(),
            organization: None,
            key: format!("p256-{subject}"),
            days: (-1, 365),
            digest: "sha256".into(),
            version: 3,
            serial: fastrand::i64(1..),
            extensions: extensions.map(|(name, value)| (name.into(), value.into())).into(),
        }
    }

    pub fn self_signed(&self) -> Certificate {
        self.sign(None)
    }

    pub fn issued_by(&self, issuer: &Certificate) -> Certificate {
        self.sign(Some(issuer))
    }

    fn sign(&self, issuer: Option<&Certificate>) -> Certificate {
        let (key, name) = (keys::key(&self.key), self.name());
        let day = |offset: i64| Asn1Time::from_unix(jiff::Timestamp::now().as_second() + offset * 86_400).unwrap();
        let serial = BigNum::from_dec_str(&self.serial.to_string()).unwrap();

        let mut draft = X509::builder().unwrap();
        draft.set_version(self.version - 1).unwrap();
        draft.set_serial_number(&serial.to_asn1_integer().unwrap()).unwrap();
        draft.set_subject_name(&name).unwrap();
        draft.set_issuer_name(issuer.map_or(&name, |issuer| issuer.x509.subject_name())).unwrap();
        draft.set_not_before(&day(self.days.0)).unwrap();
        draft.set_not_after(&day(self.days.1)).unwrap();
        draft.set_pubkey(&key).unwrap();
        if self.version == 3 {
            self.extend(&mut draft, issuer);
        }

        let signer = issuer.map_or(&key, |issuer| &issuer.key);
        let digest = match signer.id() {
            Id::ED25519 => MessageDigest::null(),
            _ => MessageDigest::from_name(&self.digest).unwrap(),
        };
        draft.sign(signer, digest).unwrap();
        Certificate { x509: draft.build(), key }
    }

    fn name(&self) -> X509Name {
        let mut name = X509Name::builder().unwrap();
        if let Some(organization) = &self.organization {
            name.append_entry_by_text("O", organization).unwrap();
        }
        name.append_entry_by_text("CN", &self.subject).unwrap();
        name.build()
    }

    #[expect(deprecated, reason = "the typed builders cover few extensions, and no malformed ones")]
    fn extend(&self, draft: &mut X509Builder, issuer: Option<&Certificate>) {
        for (name, value) in &self.extensions {
            let context = draft.x509v3_context(issuer.map(|issuer| &*issuer.x509), None);
            let extension = X509Extension::new(None, Some(&context), name, value);
            draft.append_extension(extension.unwrap_or_else(|error| panic!("{name} = {value}: {error}"))).unwrap();
        }
    }
}
