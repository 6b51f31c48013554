//! Puts Go's certificate rules into rustls, and keeps what it saw for the report. There is no way to skip it.

use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{
    ClientSessionStore, ResolvesClientCert, Resumption, Tls12ClientSessionValue, Tls13ClientSessionValue,
};
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::sign::CertifiedKey;
use rustls::{CertificateError, ClientConfig, DigitallySignedStruct, Error, NamedGroup, SignatureScheme};

use crate::replay::documents::{Chain, Failure};
use crate::trust::bundle::Bundle;
use crate::trust::certificate::Certificate;
use crate::trust::chain::{self, Problem, least_rsa_bits};
use crate::trust::key::{Hash, Scheme};
use crate::version::Version;

const SCHEMES: [(SignatureScheme, Scheme); 10] = [
    (SignatureScheme::RSA_PSS_SHA256, Scheme::Pss(Hash::Sha256)),
    (SignatureScheme::ECDSA_NISTP256_SHA256, Scheme::Ecdsa(Hash::Sha256)),
    (SignatureScheme::ED25519, Scheme::Ed25519),
    (SignatureScheme::RSA_PSS_SHA384, Scheme::Pss(Hash::Sha384)),
    (SignatureScheme::RSA_PSS_SHA512, Scheme::Pss(Hash::Sha512)),
    (SignatureScheme::RSA_PKCS1_SHA256, Scheme::Pkcs1(Hash::Sha256)),
    (SignatureScheme::RSA_PKCS1_SHA384, Scheme::Pkcs1(Hash::Sha384)),
    (SignatureScheme::RSA_PKCS1_SHA512, Scheme::Pkcs1(Hash::Sha512)),
    (SignatureScheme::ECDSA_NISTP384_SHA384, Scheme::Ecdsa(Hash::Sha384)),
    (SignatureScheme::ECDSA_NISTP521_SHA512, Scheme::Ecdsa(Hash::Sha512)),
];
/// Go's TLS client refuses larger keys.
const MAX_RSA_BITS: usize = 8192;

static PUBLIC_ROOTS: LazyLock<Bundle> = LazyLock::new(|| readable(webpki_root_certs::TLS_SERVER_ROOT_CERTS));
static LOCAL_ROOTS: LazyLock<Bundle> = LazyLock::new(|| readable(&rustls_native_certs::load_native_certs().certs));

fn readable(certificates: &[CertificateDer]) -> Bundle {
    certificates.iter().filter_map(|der| Certificate::parse(der, Version::OLDEST).ok().map(Arc::new)).collect()
}

#[derive(Clone, Debug)]
pub enum Trust {
    Bundle(Bundle),
    /// Mozilla's roots, which stand for those of the server's image.
    Public,
    /// This machine's roots, which kubectl would use.
    Local,
    /// A bundle is named and not at hand, so nothing is trusted.
    Missing,
}

/// What one handshake showed.
#[derive(Debug, Default)]
pub struct Observed {
    pub connected: Option<Instant>,
    pub verified: Option<Instant>,
    pub chain: Option<Chain>,
    pub failure: Option<Failure>,
    pub was_asked_for_certificate: bool,
}

#[derive(Debug)]
pub struct Verifier {
    pub trust: Trust,
    /// The name that rustls is given, and the one to check in its place, where a route has made them differ.
    pub renamed: (String, String),
    pub at: Option<i64>,
    pub version: Version,
    pub identity: Option<Arc<CertifiedKey>>,
    pub observed: Mutex<Observed>,
}

impl Verifier {
    pub fn config(self: &Arc<Self>) -> Result<ClientConfig, Error> {
        let mut config = ClientConfig::builder_with_provider(super::key_exchange::provider().into())
            .with_safe_default_protocol_versions()?
            .dangerous()
            .with_custom_certificate_verifier(self.clone())
            .with_client_cert_resolver(self.clone());
        config.resumption = Resumption::store(self.clone());
        config.alpn_protocols = vec![b"http/1.1".to_vec()];
        Ok(config)
    }

    pub fn observed(&self) -> MutexGuard<'_, Observed> {
        self.observed.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn refuse<T>(&self, failure: Failure) -> Result<T, Error> {
        self.observed().failure = Some(failure);
        Err(CertificateError::ApplicationVerificationFailure.into())
    }

    fn verify_signature(
        &self,
        message: &[u8],
        der: &[u8],
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        let scheme = SCHEMES.iter().find(|(name, _)| *name == signed.scheme).map(|(_, scheme)| *scheme);
        let leaf =
            self.observed().chain.as_ref().and_then(|chain| chain.sent.first().cloned()).filter(|leaf| leaf.der == der);
        let is_proven = scheme.zip(leaf).is_some_and(|(scheme, leaf)| {
            leaf.key.material.rsa_bits().is_none_or(|bits| bits <= MAX_RSA_BITS)
                && leaf.key.verifies(scheme, message, signed.signature(), least_rsa_bits(self.version))
        });
        if !is_proven {
            return self.refuse(Failure::BadHandshakeSignature);
        }
        self.observed().verified = Some(Instant::now());
        Ok(HandshakeSignatureValid::assertion())
    }
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        leaf: &CertificateDer,
        others: &[CertificateDer],
        name: &ServerName,
        _stapled: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        let parsed = std::iter::once(leaf).chain(others).map(|der| Certificate::parse(der, self.version).map(Arc::new));
        let sent = parsed
            .collect::<Result<Vec<_>, _>>()
            .or_else(|error| self.refuse(Failure::UnreadableCertificate(error)))?;
        let (name, now) = (name.to_str(), now.as_secs() as i64);
        let host = if name == self.renamed.0 { &self.renamed.1 } else { &*name };
        let verify_at = |roots: &[Arc<Certificate>], now| {
            chain::Verifier { roots, intermediates: &sent[1..], now, version: self.version }.verify(&sent[0], host)
        };
        // Today's certificate may be younger than a time in the past, and says nothing against it.
        let verify = |roots: &[Arc<Certificate>]| match self.at {
            Some(at) if at < now => verify_at(roots, at).or_else(|_| verify_at(roots, now)),
            at => verify_at(roots, at.unwrap_or(now)),
        };
        let outcome = verify(match &self.trust {
            Trust::Bundle(roots) => roots,
            Trust::Public => &PUBLIC_ROOTS,
            Trust::Local => &LOCAL_ROOTS,
            Trust::Missing => &[],
        });
        let lacks_root =
            outcome.as_ref().is_err_and(|broken| matches!(broken.problem, Problem::NoIssuer | Problem::OtherKey));
        let failure = match self.trust {
            _ if outcome.is_ok() => None,
            Trust::Missing if lacks_root => Some(Failure::BundleMissing),
            Trust::Public if lacks_root && verify(&LOCAL_ROOTS).is_ok() => Some(Failure::LocalRootOnly),
            _ => Some(Failure::Untrusted),
        };
        self.observed().chain = Some(Chain { sent, outcome });
        failure.map_or(Ok(ServerCertVerified::assertion()), |failure| self.refuse(failure))
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        der: &CertificateDer,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        self.verify_signature(message, der, signed)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        der: &CertificateDer,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        match SCHEMES.iter().any(|(name, scheme)| *name == signed.scheme && matches!(scheme, Scheme::Pkcs1(_))) {
            true => self.refuse(Failure::BadHandshakeSignature),
            false => self.verify_signature(message, der, signed),
        }
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        SCHEMES.iter().map(|(name, _)| *name).collect()
    }
}

impl ResolvesClientCert for Verifier {
    fn resolve(&self, _: &[&[u8]], _: &[SignatureScheme]) -> Option<Arc<CertifiedKey>> {
        self.observed().was_asked_for_certificate = true;
        self.identity.clone()
    }

    fn has_certs(&self) -> bool {
        self.identity.is_some()
    }
}

/// Keeps no session, so that every connection is verified. rustls consults it as it writes its first message, which
/// is the only sign that the connection stands.
impl ClientSessionStore for Verifier {
    fn kx_hint(&self, _: &ServerName) -> Option<NamedGroup> {
        self.observed().connected.get_or_insert_with(Instant::now);
        None
    }

    fn set_kx_hint(&self, _: ServerName<'static>, _: NamedGroup) {}

    fn set_tls12_session(&self, _: ServerName<'static>, _: Tls12ClientSessionValue) {}

    fn tls12_session(&self, _: &ServerName) -> Option<Tls12ClientSessionValue> {
        None
    }

    fn remove_tls12_session(&self, _: &ServerName<'static>) {}

    fn insert_tls13_ticket(&self, _: ServerName<'static>, _: Tls13ClientSessionValue) {}

    fn take_tls13_ticket(&self, _: &ServerName<'static>) -> Option<Tls13ClientSessionValue> {
        None
    }
}
