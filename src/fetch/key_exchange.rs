//! The key exchanges that Go offers, keyed from the operating system's random numbers.
//!
//! rustls has no P-521, and aws-lc's own generator spends some 37 ms seeding itself, many times the rest of a run.

use aws_lc_rs::agreement::{self, PrivateKey, UnparsedPublicKey};
use rustls::crypto::{
    ActiveKeyExchange, CryptoProvider, GetRandomFailed, SecureRandom, SharedSecret, SupportedKxGroup,
};
use rustls::{Error, NamedGroup, PeerMisbehaved};

#[derive(Debug)]
struct Group {
    name: NamedGroup,
    algorithm: &'static agreement::Algorithm,
    bits: usize,
}

static GROUPS: [Group; 4] = [
    Group { name: NamedGroup::X25519, algorithm: &agreement::X25519, bits: 256 },
    Group { name: NamedGroup::secp256r1, algorithm: &agreement::ECDH_P256, bits: 256 },
    Group { name: NamedGroup::secp384r1, algorithm: &agreement::ECDH_P384, bits: 384 },
    Group { name: NamedGroup::secp521r1, algorithm: &agreement::ECDH_P521, bits: 521 },
];

pub fn provider() -> CryptoProvider {
    let kx_groups = GROUPS.iter().map(|group| group as &dyn SupportedKxGroup).collect();
    CryptoProvider { kx_groups, secure_random: &SystemRandom, ..rustls::crypto::aws_lc_rs::default_provider() }
}

#[derive(Debug)]
struct SystemRandom;

impl SecureRandom for SystemRandom {
    fn fill(&self, bytes: &mut [u8]) -> Result<(), GetRandomFailed> {
        getrandom::fill(bytes).map_err(|_| GetRandomFailed)
    }
}

impl SupportedKxGroup for Group {
    fn start(&self) -> Result<Box<dyn ActiveKeyExchange>, Error> {
        let mut scalar = vec![0; self.bits.div_ceil(8)];
        SystemRandom.fill(&mut scalar)?;
        scalar[0] >>= scalar.len() * 8 - self.bits;
        // aws-lc refuses a scalar past the curve's order, which one draw in four billion is.
        let private = PrivateKey::from_private_key(self.algorithm, &scalar).map_err(|_| GetRandomFailed)?;
        let public = private.compute_public_key().map_err(|_| GetRandomFailed)?;
        Ok(Box::new(Started { name: self.name, private, public }))
    }

    fn name(&self) -> NamedGroup {
        self.name
    }
}

struct Started {
    name: NamedGroup,
    private: PrivateKey,
    public: agreement::PublicKey,
}

impl ActiveKeyExchange for Started {
    fn complete(self: Box<Self>, peer: &[u8]) -> Result<SharedSecret, Error> {
        let peer = UnparsedPublicKey::new(self.private.algorithm(), peer);
        agreement::agree(&self.private, peer, PeerMisbehaved::InvalidKeyShare.into(), |secret| Ok(secret.into()))
    }

    fn pub_key(&self) -> &[u8] {
        self.public.as_ref()
    }

    fn group(&self) -> NamedGroup {
        self.name
    }
}
