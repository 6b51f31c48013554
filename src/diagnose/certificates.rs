//! Certificate chains: where one breaks, drawn beside the bundle.

use std::sync::Arc;

use crate::finding::words::{moment, q, quoted_list};
use crate::finding::{Finding, Id};
use crate::replay::documents::{Connection, Exchange, Failure};
use crate::settings::provider::{Origin, Platform, Provider};
use crate::settings::spelling::short;
use crate::source::Location;
use crate::trust::certificate::Certificate;
use crate::trust::chain::{Broken, Problem};

const MOST_DRAWN: usize = 6;

/// What a chain was held against, as the user knows it.
pub struct Roots<'a> {
    /// Such as `caBundle`. Empty where the platform has no such setting.
    pub name: String,
    /// `None` for the public roots.
    pub held: Option<&'a [Arc<Certificate>]>,
    pub at: Option<Location>,
}

impl<'a> Roots<'a> {
    pub fn of(provider: &'a Provider) -> Self {
        let (authority, setting) = (&provider.authority, short(provider.spelling.ca));
        let name = match &authority.origin {
            _ if authority.is_stand_in => "the --ca-file".to_owned(),
            Origin::Named(what) | Origin::NotAtHand(what) => format!("{what} ({setting})"),
            _ if matches!(provider.platform, Platform::Eks) => String::new(),
            _ => setting.to_owned(),
        };
        Self { name, held: authority.roots.as_deref(), at: authority.pem.at.clone().or(provider.issuer.at.clone()) }
    }
}

pub fn trusted_through(provider: &Provider, connection: Option<&Connection>) -> String {
    let root = connection.and_then(|it| it.chain.as_ref()?.outcome.as_ref().ok()?.last());
    match (root, Roots::of(provider)) {
        (None, _) => "over plain http".to_owned(),
        (Some(root), Roots { held: None, .. }) => format!("trusted through the public root {}", q(&root.subject)),
        (Some(root), Roots { name, .. }) => format!("trusted through {} in {name}", q(&root.subject)),
    }
}

pub fn untrusted(exchange: &Exchange, failure: &Failure, roots: &Roots) -> Finding {
    let host = exchange.connection().map_or("", |connection| &connection.host);
    let sent = exchange.connection().and_then(|it| it.chain.as_ref()).map_or(&[][..], |chain| &chain.sent);
    let broken = exchange.broken_chain();
    let finding = match (failure, broken) {
        (Failure::BundleMissing, _) => {
            let finding = Finding::warning(
                Id::FileNotAtHand,
                format!("the CA bundle {} is not at hand, so {host} cannot be verified", roots.name),
            );
            return finding.at(&roots.at).fix("pass a copy as --ca-file, or the node's files as --root DIR");
        }
        (Failure::Untrusted, Some(broken)) => break_in(broken, host, roots),
        _ => Finding::warning(
            Id::LocalRootOnly,
            format!("{host} is trusted only by a root of this machine, which the server's image may lack"),
        )
        .at(&roots.at)
        .fix(add_authority(roots, "that root")),
    };
    Finding { drawing: draw(host, sent, broken, roots), ..finding }
}

fn add_authority(roots: &Roots, what: &str) -> String {
    match &*roots.name {
        "" => "give the issuer a certificate from a public CA; this platform takes no other".to_owned(),
        name @ "certificateAuthorityData" => {
            format!(
                "get {what} from whoever runs that CA, not from this connection, and put its PEM in {name}, as base64"
            )
        }
        name => format!("get {what} from whoever runs that CA, not from this connection, and add it to {name}"),
    }
}

fn break_in(Broken { path, problem }: &Broken, host: &str, roots: &Roots) -> Finding {
    let Some(last) = path.last() else { return Finding::error(Id::CertificateRefused, "the chain is empty") };
    let subject = q(&last.subject);
    let is_in_bundle = roots.held.is_some_and(|held| held.iter().any(|root| root.der == last.der));
    let place =
        if is_in_bundle { format!("{subject} in {}", roots.name) } else { format!("{subject}, sent by {host},") };
    let reissue = |how: &str| {
        if is_in_bundle {
            format!("replace it in {} with one {how}", roots.name)
        } else {
            format!("have {host} send one {how}")
        }
    };
    let refused =
        |what: &str, how: &str| (Id::CertificateRefused, format!("the certificate {place} {what}"), reissue(how));
    let (id, message, fix) = match problem {
        Problem::NoIssuer => return missing_issuer(last, host, roots),
        Problem::OtherKey => (
            Id::CaReplaced,
            format!("the certificate {place} has the same name as the CA that signed the chain, but a different key"),
            format!(
                "the CA was probably reissued: {}",
                if is_in_bundle {
                    add_authority(roots, "its current certificate")
                } else {
                    reissue("that did sign it")
                }
            ),
        ),
        Problem::Expired => (
            Id::CertificateExpired,
            format!("the certificate {place} expired on {}", moment(last.not_after)),
            reissue("that is renewed"),
        ),
        Problem::NotYetValid => (
            Id::CertificateExpired,
            format!("the certificate {place} is not valid until {}", moment(last.not_before)),
            "check the clocks of this machine and of the CA, or wait until then".to_owned(),
        ),
        Problem::OtherHost if last.hosts().is_empty() => (
            Id::CertificateName,
            format!("the certificate {subject} has no subject alternative name (SAN), and Go ignores the common name"),
            format!("reissue it with {} as a SAN", q(host)),
        ),
        Problem::OtherHost => (
            Id::CertificateName,
            format!("the certificate is for {}, not for {}", quoted_list(last.hosts()), q(host)),
            format!(
                "reissue it with {} as a subject alternative name (SAN), or reach the issuer by a name that it has",
                q(host)
            ),
        ),
        Problem::WeakSignature => {
            refused("is signed with SHA-1 or another scheme that Go refuses", "signed with SHA-256")
        }
        Problem::SmallKey(bits) => refused(&format!("has an RSA key of only {bits} bits"), "of 2048 bits or more"),
        Problem::NotAuthority => refused("is not marked as a CA", "that has basicConstraints CA:TRUE"),
        Problem::MayNotSign => refused("may not sign certificates", "whose key usage has keyCertSign"),
        Problem::NotForServers => refused("is not for TLS servers", "whose extended key usage has serverAuth"),
        Problem::CriticalExtension(oid) => {
            refused(&format!("has the critical extension {oid}, which Go does not know"), "without it")
        }
        Problem::PathTooLong(most) => {
            refused(&format!("has a path length of {most}, less than the intermediates below it"), "that allows more")
        }
        Problem::NameForbidden(name) => (
            Id::CertificateRefused,
            format!("the name constraints of {subject} do not allow {}", q(name)),
            "reissue the certificate with only names that this CA may sign; every name in it counts".to_owned(),
        ),
        Problem::Unjudged(what) => (
            Id::BeyondLimits,
            format!("the certificate {place} {what}, which tokenwhy does not evaluate"),
            "fetch the keys yourself and pass --jwks, or ask the cluster with --live".to_owned(),
        ),
    };
    Finding::error(id, message).at(if is_in_bundle { &roots.at } else { &None }).fix(fix)
}

fn missing_issuer(last: &Certificate, host: &str, roots: &Roots) -> Finding {
    let (missing, name) = (q(&last.issuer), &roots.name);
    let lack = match roots.held {
        Some(held) => format!("{name} holds only {}", quoted_list(held.iter().map(|root| &root.subject))),
        None if name.is_empty() => "it is not a public root".to_owned(),
        None => format!("with no {name} the server trusts only public roots"),
    };
    let mut fix = add_authority(roots, &missing);
    if !last.is_self_issued() {
        fix += &format!("; if it is an intermediate, have {host} send its full chain instead");
    }
    Finding::error(Id::CaMissing, format!("the CA {missing}, which {host} needs, is missing: {lack}"))
        .at(&roots.at)
        .fix(fix)
}

fn draw(host: &str, sent: &[Arc<Certificate>], broken: Option<&Broken>, roots: &Roots) -> Vec<String> {
    let last = broken.and_then(|broken| broken.path.last());
    let lacks_issuer = broken.is_some_and(|broken| broken.problem == Problem::NoIssuer);
    let entry = |certificate: &Arc<Certificate>| {
        let is_last = last.is_some_and(|last| last.der == certificate.der);
        let day = |time| moment(time).chars().take(10).collect::<String>();
        let (from, to, print) = (day(certificate.not_before), day(certificate.not_after), certificate.fingerprint());
        let mark = |is_here| if is_here { "  ✗ the chain breaks here" } else { "" };
        let signer = if certificate.is_self_issued() {
            "self-signed".to_owned()
        } else {
            format!("signed by {}", q(&certificate.issuer))
        };
        [
            format!(
                "  {}  {from} to {to}  SHA-256 {}…{}",
                q(&certificate.subject),
                &print[..23],
                mark(is_last && !lacks_issuer)
            ),
            format!("  └ {signer}{}", mark(is_last && lacks_issuer)),
        ]
    };
    let list = |title: String, certificates: &[Arc<Certificate>]| {
        let mut ordered: Vec<_> = certificates.iter().collect();
        if ordered.len() > MOST_DRAWN {
            ordered.sort_by_key(|certificate| last.is_none_or(|last| last.der != certificate.der));
        }
        let more =
            ordered.len().checked_sub(MOST_DRAWN).filter(|&more| more > 0).map(|more| format!("  and {more} more"));
        [title].into_iter().chain(ordered.into_iter().take(MOST_DRAWN).flat_map(entry)).chain(more).collect::<Vec<_>>()
    };
    let mut lines = list(format!("{host} sent, unverified:"), sent);
    lines.extend(roots.held.into_iter().flat_map(|held| list(format!("{} holds:", roots.name), held)));
    lines
}
