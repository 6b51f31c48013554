//! Whether the certificates that a server sent lead to a trusted one.

use std::sync::Arc;

use super::certificate::Certificate;
use super::key::{Material, Scheme};
use crate::version::{Feature, Version};

/// Go gives up after as many.
const MAX_SIGNATURE_CHECKS: usize = 100;

/// From the server's own certificate towards a root.
pub type Path = Vec<Arc<Certificate>>;

/// The path as far as it could be followed; `problem` is about its last certificate.
#[derive(Clone, Debug)]
pub struct Broken {
    pub path: Path,
    pub problem: Problem,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Problem {
    /// Nothing bears the name of its issuer.
    NoIssuer,
    /// It bears the issuer's name, but its key did not make the signature.
    OtherKey,
    /// It is signed with SHA-1, MD5 or something unknown.
    WeakSignature,
    SmallKey(usize),
    NotAuthority,
    MayNotSign,
    Expired,
    NotYetValid,
    OtherHost,
    NameForbidden(String),
    PathTooLong(u32),
    NotForServers,
    CriticalExtension(String),
    /// Something about it that Go evaluates and tokenwhy does not.
    Unjudged(&'static str),
}

pub fn least_rsa_bits(version: Version) -> usize {
    if version.has(Feature::SmallRsaRefused) { 1024 } else { 0 }
}

pub struct Verifier<'a> {
    pub roots: &'a [Arc<Certificate>],
    pub intermediates: &'a [Arc<Certificate>],
    /// Seconds since 1970.
    pub now: i64,
    pub version: Version,
}

impl Verifier<'_> {
    pub fn verify(&self, leaf: &Arc<Certificate>, host: &str) -> Result<Path, Broken> {
        let path = vec![leaf.clone()];
        let is_for_host = || leaf.extensions.names.iter().any(|name| name.covers(host));
        if let Some(problem) = self.own_problem(leaf).or_else(|| (!is_for_host()).then_some(Problem::OtherHost)) {
            return Err(Broken { path, problem });
        }
        if self.roots.iter().any(|root| root.der == leaf.der) {
            return finish(path);
        }
        self.extend(path, leaf, &mut 0)
    }

    /// Tries each possible issuer of `child`, the last of `path`. Of the failures, the one that got furthest is kept.
    fn extend(&self, path: Path, child: &Certificate, checks: &mut usize) -> Result<Path, Broken> {
        let candidates =
            self.roots.iter().map(|root| (root, true)).chain(self.intermediates.iter().map(|i| (i, false)));
        let is_new = |parent: &Certificate| !path.iter().any(|held| is_same_authority(held, parent));
        let mut furthest: Option<Broken> = None;
        for (parent, is_root) in candidates.filter(|(parent, _)| child.names_as_issuer(parent) && is_new(parent)) {
            *checks += 1;
            if *checks > MAX_SIGNATURE_CHECKS {
                break;
            }
            let longer = [&path[..], std::slice::from_ref(parent)].concat();
            let outcome = match self.link_problem(&path, child, parent, is_root) {
                Some(Problem::WeakSignature) => Err(Broken { path: path.clone(), problem: Problem::WeakSignature }),
                Some(problem) => Err(Broken { path: longer, problem }),
                None if is_root => finish(longer),
                None => self.extend(longer, parent, checks),
            };
            match outcome {
                Ok(whole) => return Ok(whole),
                Err(broken) if furthest.as_ref().is_none_or(|held| broken.rank() > held.rank()) => {
                    furthest = Some(broken)
                }
                Err(_) => {}
            }
        }
        Err(furthest.unwrap_or(Broken { path, problem: Problem::NoIssuer }))
    }

    fn own_problem(&self, certificate: &Certificate) -> Option<Problem> {
        match &certificate.extensions.unhandled_critical {
            Some(oid) => Some(Problem::CriticalExtension(oid.clone())),
            None if self.now < certificate.not_before => Some(Problem::NotYetValid),
            None => (self.now > certificate.not_after).then_some(Problem::Expired),
        }
    }

    fn link_problem(&self, below: &Path, child: &Certificate, parent: &Certificate, is_root: bool) -> Option<Problem> {
        let (rules, least_bits) = (&parent.extensions, least_rsa_bits(self.version));
        let Some(scheme) = child.scheme else { return Some(Problem::WeakSignature) };
        if let Some(bits) = parent.key.material.rsa_bits().filter(|&bits| bits < least_bits) {
            return Some(Problem::SmallKey(bits));
        }
        if parent.key.material == Material::Unusable && matches!(scheme, Scheme::Ecdsa(_)) {
            return Some(Problem::Unjudged("has a P-224 key"));
        }
        if !parent.key.verifies(scheme, &child.signed, &child.signature, least_bits) {
            return Some(Problem::OtherKey);
        }
        // Version 1 certificates cannot say that they are CAs, and are believed only as roots.
        if !rules.is_ca.unwrap_or(is_root && !parent.is_v3) {
            return Some(Problem::NotAuthority);
        }
        if rules.forbids_signing_certificates {
            return Some(Problem::MayNotSign);
        }
        let mut names = below.iter().flat_map(|certificate| &certificate.extensions.names);
        let forbidden = rules
            .constraints
            .as_ref()
            .and_then(|constraints| names.find(|name| !constraints.allow(name, self.version)));
        self.own_problem(parent)
            .or_else(|| forbidden.map(|name| Problem::NameForbidden(name.to_string())))
            .or_else(|| rules.path_length.filter(|&most| below.len() - 1 > most as usize).map(Problem::PathTooLong))
    }
}

fn is_same_authority(a: &Certificate, b: &Certificate) -> bool {
    let same_key = a.key.material == b.key.material && (a.key.material != Material::Unusable || a.der == b.der);
    a.raw_subject == b.raw_subject && same_key && a.extensions.names == b.extensions.names
}

/// The rules that hold for a whole path.
fn finish(mut path: Path) -> Result<Path, Broken> {
    let below_root = &path[..path.len().saturating_sub(1)];
    let (index, problem) = match path.iter().position(|certificate| certificate.extensions.forbids_serving) {
        Some(index) => (index, Problem::NotForServers),
        None => match below_root.iter().position(|certificate| certificate.extensions.requires_policy) {
            Some(index) => (index, Problem::Unjudged("demands a certificate policy")),
            None => return Ok(path),
        },
    };
    path.truncate(index + 1);
    Err(Broken { path, problem })
}

impl Broken {
    /// A wrong key says least about a path: that certificate only shares a name with the issuer.
    fn rank(&self) -> (u8, usize) {
        let kind = match self.problem {
            Problem::Unjudged(_) => 3,
            Problem::NoIssuer | Problem::OtherKey => 1,
            _ => 2,
        };
        (kind, self.path.len())
    }
}
