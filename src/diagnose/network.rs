//! Requests that got no answer, or none that could be trusted.

use super::certificates::{self, Roots};
use crate::finding::words::q;
use crate::finding::{Finding, Id};
use crate::replay::documents::{Exchange, Failure};
use crate::source::read::HTTP_BODY;

pub fn failure(exchange: &Exchange, failure: &Failure, roots: &Roots) -> Finding {
    let connection = exchange.connection();
    let peer = connection.map_or_else(|| exchange.url.clone(), |it| format!("{}:{}", it.host, it.port));
    let host = connection.map_or("", |it| &it.host);
    let elsewhere = "run this on a control-plane node, or give a route with --resolve or --connect-to";
    let (id, message, fix): (_, _, &str) = match failure {
        Failure::Untrusted | Failure::BundleMissing | Failure::LocalRootOnly => {
            return through_proxy(certificates::untrusted(exchange, failure, roots), exchange);
        }
        Failure::BadUrl(error) => (
            Id::InvalidUrl,
            format!("{} cannot be requested: {error}", q(&exchange.url)),
            "it must be an absolute URL; correct it where it comes from",
        ),
        Failure::Unlike(what) => (
            Id::BeyondLimits,
            format!("for {} the server would {what}, and tokenwhy cannot", q(&exchange.url)),
            "avoid that, or fetch the keys yourself and pass --jwks",
        ),
        Failure::Refused => (
            Id::ConnectionRefused,
            format!("{peer} refused the connection"),
            "start the provider, or correct the host and port",
        ),
        Failure::NoSuchHost(_) => {
            (Id::Unreachable, format!("this machine cannot look up {}; the server may be able to", q(host)), elsewhere)
        }
        Failure::NoRoute(error) => (
            Id::Unreachable,
            format!("this machine cannot reach {peer} ({error}); the server may be able to"),
            elsewhere,
        ),
        Failure::TimedOut(limit) => {
            let stage = match connection {
                Some(it) if it.handshake.is_some() || !it.is_tls => "finish its answer",
                Some(it) if it.connect.is_some() => "finish the TLS handshake",
                Some(it) if it.lookup.is_some() => "take the connection",
                _ => "resolve",
            };
            let message = format!("{peer} did not {stage} within {} s", limit.as_secs_f64());
            (
                Id::TimedOut,
                message,
                "look for a firewall or a missing proxy, run this on a control-plane node, or raise --timeout",
            )
        }
        Failure::UnreadableCertificate(error) => (
            Id::CertificateRefused,
            format!("{peer} sent a certificate that Go cannot read: {error}"),
            "reissue it, or take it out of the chain that is sent",
        ),
        Failure::BadHandshakeSignature => (
            Id::CertificateRefused,
            format!("{peer} did not prove its certificate's key, or the key is of a size that Go refuses"),
            "give it a matching certificate and key, RSA of 2048 to 8192 bits or ECDSA",
        ),
        Failure::NotTls => (
            Id::TlsHandshake,
            format!("{peer} speaks plain http, not https"),
            "use the provider's https port, or put TLS in front of it",
        ),
        Failure::OldTls => {
            (Id::TlsHandshake, format!("{peer} offers only TLS older than 1.2"), "turn on TLS 1.2 or 1.3 there")
        }
        Failure::ClientCertificateRequired => (
            Id::TlsHandshake,
            format!("{peer} demands a client certificate, and the server has none to give"),
            "make client certificates optional for the discovery document and the keys",
        ),
        Failure::Handshake(error) => (
            Id::TlsHandshake,
            format!(
                "the TLS handshake with {peer} failed ({error}); Go has a few older ciphers, so the server may succeed"
            ),
            "offer TLS 1.3, or ECDHE with AES-GCM; or fetch the keys yourself and pass --jwks",
        ),
        Failure::CutShort(error) => (
            Id::BadAnswer,
            format!("{peer} broke off its answer: {error}"),
            "look at the logs of the provider and of any proxy in front of it",
        ),
        Failure::TooLarge => (
            Id::BeyondLimits,
            format!("the answer from {} is {}", exchange.url, HTTP_BODY.passed()),
            "check that the URL is the right one",
        ),
        Failure::TooManyRedirects => (
            Id::BadAnswer,
            format!("{} still redirects after 10 requests", exchange.url),
            "serve the document directly; a proxy may be redirecting in a loop",
        ),
        Failure::LeftItsHost(url) => (
            Id::RedirectRefused,
            format!("the request was sent on to {}, and credentials go only to their own host, over https", q(url)),
            "have it answer directly, over https",
        ),
        Failure::Proxy(error) => (
            Id::ProxyFailed,
            format!("the proxy did not connect to {peer}: {error}"),
            "correct the proxy's URL or login, allow this host on it, or exempt the host in NO_PROXY",
        ),
        Failure::Offline => {
            (Id::Unreachable, format!("{} is not fetched with --jwks", exchange.url), "leave out --jwks")
        }
    };
    through_proxy(Finding::error(id, message).fix(fix), exchange)
}

pub fn through_proxy(finding: Finding, exchange: &Exchange) -> Finding {
    let proxy = exchange.connections.iter().find_map(|connection| connection.proxy.as_ref());
    finding.noting(proxy.map(|proxy| {
        // A proxy may be written without a scheme, and with a password.
        let url = proxy.url.rsplit('@').next().unwrap_or("");
        match proxy.is_local {
            true => {
                format!("this went through {url}, from this machine's proxy variables, which the server may not share")
            }
            false => format!("this went through the proxy {url}, which the settings name"),
        }
    }))
}
