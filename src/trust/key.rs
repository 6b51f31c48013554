//! Public keys, and the one place where any signature is checked.

use std::sync::OnceLock;

use aws_lc_rs::signature::{self as aws, ParsedPublicKey, RsaPublicKeyComponents};
use rsa::sha2::digest::{FixedOutputReset, const_oid::AssociatedOid};
use rsa::sha2::{Digest, Sha256, Sha384, Sha512};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hash {
    Sha256,
    Sha384,
    Sha512,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Curve {
    P256,
    P384,
    P521,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scheme {
    Pkcs1(Hash),
    /// With a salt of any length.
    Pss(Hash),
    /// With the signature in DER.
    Ecdsa(Hash),
    Ed25519,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Material {
    /// Big-endian, without leading zeros.
    Rsa {
        modulus: Vec<u8>,
        exponent: Vec<u8>,
    },
    /// An uncompressed point.
    Ec {
        curve: Curve,
        point: Vec<u8>,
    },
    Ed25519(Vec<u8>),
    /// A key that verifies nothing.
    Unusable,
}

#[derive(Debug)]
pub struct PublicKey {
    pub material: Material,
    /// The key as set up for each scheme, since that costs as much as a check.
    prepared: [OnceLock<Option<Box<ParsedPublicKey>>>; 6],
}

/// The nine algorithms that the server can accept, in the order that it lists them.
pub const ALGORITHMS: [&str; 9] = ["ES256", "ES384", "ES512", "PS256", "PS384", "PS512", "RS256", "RS384", "RS512"];

/// Past this a single check could take seconds.
const MAX_RSA_BITS: usize = 16_384;

impl Curve {
    pub fn coordinate_size(self) -> usize {
        [32, 48, 66][self as usize]
    }
}

impl Scheme {
    pub fn of_jws(algorithm: &str) -> Option<Self> {
        let (family, size) = algorithm.split_at_checked(2)?;
        let hash = match size {
            "256" => Hash::Sha256,
            "384" => Hash::Sha384,
            "512" => Hash::Sha512,
            _ => return None,
        };
        match family {
            "RS" => Some(Self::Pkcs1(hash)),
            "PS" => Some(Self::Pss(hash)),
            "ES" => Some(Self::Ecdsa(hash)),
            _ => None,
        }
    }
}

pub fn without_leading_zeros(number: &[u8]) -> &[u8] {
    &number[number.iter().take_while(|&&byte| byte == 0).count()..]
}

impl Material {
    pub fn rsa(modulus: &[u8], exponent: &[u8]) -> Self {
        Self::Rsa {
            modulus: without_leading_zeros(modulus).to_vec(),
            exponent: without_leading_zeros(exponent).to_vec(),
        }
    }

    pub fn rsa_bits(&self) -> Option<usize> {
        let Self::Rsa { modulus, .. } = self else { return None };
        Some(modulus.first().map_or(0, |first| modulus.len() * 8 - first.leading_zeros() as usize))
    }
}

impl PublicKey {
    pub fn new(material: Material) -> Self {
        Self { material, prepared: Default::default() }
    }

    /// Whether an EC point lies on its curve.
    pub fn is_on_curve(&self) -> bool {
        self.prepared(Scheme::Ecdsa(Hash::Sha256)).is_some()
    }

    /// `least_rsa_bits` is the smallest RSA key that the server's Go release uses.
    pub fn verifies(&self, scheme: Scheme, message: &[u8], signature: &[u8], least_rsa_bits: usize) -> bool {
        let is_verified = || self.prepared(scheme).is_some_and(|key| key.verify_sig(message, signature).is_ok());
        let (Material::Rsa { modulus, exponent }, Some(bits)) = (&self.material, self.material.rsa_bits()) else {
            return is_verified();
        };
        // The limit on exponents came with the one on key sizes.
        let fits_go = least_rsa_bits == 0 || exponent.len() < 4 || exponent.len() == 4 && exponent[0] < 0x80;
        if !fits_go || signature.len() != modulus.len() || !(least_rsa_bits..=MAX_RSA_BITS).contains(&bits) {
            return false;
        }
        // aws-lc is the fast path; it takes neither every key size nor every salt length that Go takes.
        let (hash, is_pss) = match scheme {
            _ if is_verified() => return true,
            Scheme::Pkcs1(hash) if !(2048..=8192).contains(&bits) => (hash, false),
            Scheme::Pss(hash) => (hash, true),
            _ => return false,
        };
        let number = rsa::BoxedUint::from_be_slice_vartime;
        let verify = [unusual_rsa::<Sha256>, unusual_rsa::<Sha384>, unusual_rsa::<Sha512>][hash as usize];
        rsa::PublicKey::new_with_size_limits(number(modulus), number(exponent), 1..=MAX_RSA_BITS)
            .is_ok_and(|key| verify(&key, is_pss, message, signature))
    }

    fn prepared(&self, scheme: Scheme) -> Option<&ParsedPublicKey> {
        let slot = match (&self.material, scheme) {
            (Material::Rsa { .. }, Scheme::Pkcs1(hash)) | (Material::Ec { .. }, Scheme::Ecdsa(hash)) => hash as usize,
            (Material::Rsa { .. }, Scheme::Pss(hash)) => 3 + hash as usize,
            (Material::Ed25519(_), Scheme::Ed25519) => 0,
            _ => return None,
        };
        self.prepared[slot].get_or_init(|| self.prepare(slot).map(Box::new)).as_deref()
    }

    fn prepare(&self, slot: usize) -> Option<ParsedPublicKey> {
        let rsa = [
            &aws::RSA_PKCS1_2048_8192_SHA256,
            &aws::RSA_PKCS1_2048_8192_SHA384,
            &aws::RSA_PKCS1_2048_8192_SHA512,
            &aws::RSA_PSS_2048_8192_SHA256,
            &aws::RSA_PSS_2048_8192_SHA384,
            &aws::RSA_PSS_2048_8192_SHA512,
        ];
        let ecdsa = [
            [&aws::ECDSA_P256_SHA256_ASN1, &aws::ECDSA_P256_SHA384_ASN1, &aws::ECDSA_P256_SHA512_ASN1],
            [&aws::ECDSA_P384_SHA256_ASN1, &aws::ECDSA_P384_SHA384_ASN1, &aws::ECDSA_P384_SHA512_ASN1],
            [&aws::ECDSA_P521_SHA256_ASN1, &aws::ECDSA_P521_SHA384_ASN1, &aws::ECDSA_P521_SHA512_ASN1],
        ];
        match &self.material {
            Material::Rsa { modulus: n, exponent: e } => {
                RsaPublicKeyComponents { n, e }.to_parsed_public_key(rsa[slot]).ok()
            }
            Material::Ec { curve, point } => ParsedPublicKey::new(ecdsa[*curve as usize][slot], point).ok(),
            Material::Ed25519(bytes) => ParsedPublicKey::new(&aws::ED25519, bytes).ok(),
            Material::Unusable => None,
        }
    }

    /// A token's signature. The server sizes an ECDSA signature by the algorithm's name, whatever the key's curve.
    pub fn verifies_jws(&self, scheme: Scheme, message: &[u8], signature: &[u8], least_rsa_bits: usize) -> bool {
        let Scheme::Ecdsa(hash) = scheme else { return self.verifies(scheme, message, signature, least_rsa_bits) };
        let half = [Curve::P256, Curve::P384, Curve::P521][hash as usize].coordinate_size();
        signature.len() == 2 * half && self.verifies(scheme, message, &der_signature(signature.split_at(half)), 0)
    }
}

fn unusual_rsa<D>(key: &rsa::PublicKey, is_pss: bool, message: &[u8], signature: &[u8]) -> bool
where
    D: Digest + FixedOutputReset + AssociatedOid,
{
    if is_pss {
        key.verify(rsa::Pss::<D> { salt_len: None, ..rsa::Pss::new() }, &D::digest(message), signature).is_ok()
    } else {
        key.pkcs1v15_verify::<D>(message, signature).is_ok()
    }
}

fn der_signature((r, s): (&[u8], &[u8])) -> Vec<u8> {
    let integer = |number: &[u8]| {
        let number = without_leading_zeros(number);
        let sign: &[u8] = if number.first().is_none_or(|&first| first >= 0x80) { &[0] } else { &[] };
        [&[0x02, (sign.len() + number.len()) as u8], sign, number].concat()
    };
    let body = [integer(r), integer(s)].concat();
    let head: &[u8] = if body.len() < 0x80 { &[0x30] } else { &[0x30, 0x81] };
    [head, &[body.len() as u8], &body].concat()
}
