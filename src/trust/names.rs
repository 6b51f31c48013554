//! Whether a certificate is for a host, and whether a CA may vouch for a name.

use std::fmt;
use std::net::IpAddr;

use ipnet::IpNet;
use x509_parser::prelude::{GeneralName, GeneralSubtree, NameConstraints};

use super::certificate::address;
use crate::version::{Feature, Version};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Name {
    Dns(String),
    Ip(IpAddr),
    Email(String),
    Uri(String),
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Dns(text) | Self::Email(text) | Self::Uri(text) => f.write_str(text),
            Self::Ip(address) => address.fmt(f),
        }
    }
}

impl Name {
    /// A wildcard stands for exactly one label, and only the first.
    pub fn covers(&self, host: &str) -> bool {
        match (self, host.parse::<IpAddr>()) {
            (Self::Ip(own), Ok(address)) => own.to_canonical() == address.to_canonical(),
            (Self::Dns(pattern), Err(_)) => {
                let name = host.strip_suffix('.').unwrap_or(host);
                match (pattern.strip_prefix("*."), name.split_once('.')) {
                    (Some(parent), Some((_, domain))) => parent.eq_ignore_ascii_case(domain),
                    _ => pattern.eq_ignore_ascii_case(name) || pattern.eq_ignore_ascii_case(host),
                }
            }
            _ => false,
        }
    }
}

#[derive(Debug)]
enum Subtree {
    Dns(String),
    Ip(IpNet),
    Email(String),
    Uri(String),
}

#[derive(Debug)]
pub struct Constraints {
    permitted: Vec<Subtree>,
    excluded: Vec<Subtree>,
}

impl Constraints {
    /// Also says whether every constraint is of a kind that Go enforces.
    pub fn read(written: &NameConstraints) -> (Self, bool) {
        let mut is_complete = true;
        let mut subtrees = |list: &Option<Vec<GeneralSubtree>>| {
            let read: Vec<_> = list.iter().flatten().map(|subtree| Subtree::read(&subtree.base)).collect();
            is_complete &= read.iter().all(Option::is_some);
            read.into_iter().flatten().collect()
        };
        let constraints =
            Self { permitted: subtrees(&written.permitted_subtrees), excluded: subtrees(&written.excluded_subtrees) };
        (constraints, is_complete)
    }

    pub fn allow(&self, name: &Name, version: Version) -> bool {
        // Under any constraint at all, Go refuses a name that it cannot split into labels.
        if matches!(name, Name::Dns(host) if host.split('.').any(str::is_empty)) {
            return false;
        }
        let mut permitted = self.permitted.iter().filter_map(|subtree| subtree.holds(name, false)).peekable();
        (permitted.peek().is_none() || permitted.any(|holds| holds))
            && !self
                .excluded
                .iter()
                .any(|subtree| subtree.holds(name, version.has(Feature::WildcardsExcluded)) == Some(true))
    }
}

impl Subtree {
    fn read(base: &GeneralName) -> Option<Self> {
        match base {
            GeneralName::DNSName(text) => Some(Self::Dns(text.to_ascii_lowercase())),
            GeneralName::RFC822Name(text) => Some(Self::Email(text.to_ascii_lowercase())),
            GeneralName::URI(text) => Some(Self::Uri(text.to_ascii_lowercase())),
            GeneralName::IPAddress(bytes) => {
                let (network, mask) = bytes.split_at(bytes.len() / 2);
                IpNet::with_netmask(address(network)?, address(mask)?).ok().map(Self::Ip)
            }
            _ => None,
        }
    }

    /// `None` for a name of another kind.
    fn holds(&self, name: &Name, counts_any_match: bool) -> Option<bool> {
        Some(match (self, name) {
            (Self::Ip(network), Name::Ip(address)) => network.contains(address),
            (Self::Dns(domain), Name::Dns(host)) => match (host.strip_prefix("*."), domain.split_once('.')) {
                // A wildcard could stand for the excluded host.
                (Some(parent), Some((_, above))) if counts_any_match && parent.eq_ignore_ascii_case(above) => true,
                _ => is_within(host, domain),
            },
            (Self::Email(mailbox), Name::Email(email)) if mailbox.contains('@') => mailbox.eq_ignore_ascii_case(email),
            (Self::Email(domain), Name::Email(email)) => is_within(email.rsplit('@').next()?, domain),
            (Self::Uri(domain), Name::Uri(uri)) => {
                url::Url::parse(uri).is_ok_and(|uri| uri.host_str().is_some_and(|host| is_within(host, domain)))
            }
            _ => return None,
        })
    }
}

fn is_within(host: &str, domain: &str) -> bool {
    let host = host.to_ascii_lowercase();
    let fits = |front: &str| domain.starts_with('.') || front.is_empty() || front.ends_with('.');
    domain.is_empty() || host.strip_suffix(domain).is_some_and(fits)
}
