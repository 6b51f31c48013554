//! The replay's only view of the outside: something that answers requests, and the record of each exchange.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use crate::settings::provider::Provider;
use crate::trust::certificate::Certificate;
use crate::trust::chain::{Broken, Path, Problem};

pub trait Documents: Sync {
    /// A run of requests on behalf of one provider, which share its trust and one time-out.
    fn open<'a>(&'a self, provider: &'a Provider) -> Box<dyn Session + 'a>;
}

pub trait Session {
    fn get(&mut self, request: &Request) -> Exchange;

    /// Returns false, at once, if the time-out would pass first.
    fn pause(&mut self, duration: Duration) -> bool;
}

#[derive(Default)]
pub struct Request<'a> {
    pub url: &'a str,
    /// Where to send any request for `url` instead, as `discoveryURL` does.
    pub detour: Option<&'a str>,
    pub bearer: Option<&'a str>,
    /// Only over https, and only to the first host.
    pub is_confined: bool,
}

#[derive(Clone, Debug)]
pub struct Exchange {
    /// The last one asked for.
    pub url: String,
    pub connections: Vec<Connection>,
    pub elapsed: Duration,
    pub result: Result<Response, Failure>,
}

#[derive(Clone, Debug, Default)]
pub struct Response {
    pub status: u16,
    pub reason: &'static str,
    pub content_type: String,
    /// How many seconds the sender's clock is ahead of this machine's.
    pub clock_lead: Option<i64>,
    pub retry_after: Option<Duration>,
    pub body: Vec<u8>,
}

/// Each stage has a time once it has succeeded.
#[derive(Clone, Debug, Default)]
pub struct Connection {
    pub host: String,
    pub port: u16,
    pub is_tls: bool,
    pub is_reused: bool,
    pub proxy: Option<Proxy>,
    pub addresses: Vec<SocketAddr>,
    pub lookup: Option<Duration>,
    pub connect: Option<Duration>,
    pub handshake: Option<Duration>,
    pub chain: Option<Chain>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Proxy {
    pub url: String,
    /// From this machine's variables, which the server may not share.
    pub is_local: bool,
}

#[derive(Clone, Debug)]
pub struct Chain {
    pub sent: Vec<Arc<Certificate>>,
    pub outcome: Result<Path, Broken>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Failure {
    BadUrl(String),
    Refused,
    /// The connection's chain says why.
    Untrusted,
    UnreadableCertificate(String),
    /// The server did not prove that it holds its certificate's key, or the key is too weak.
    BadHandshakeSignature,
    NotTls,
    OldTls,
    ClientCertificateRequired,
    CutShort(String),
    TooManyRedirects,
    Proxy(String),
    // What follows says nothing certain about the server.
    NoSuchHost(String),
    NoRoute(String),
    TimedOut(Duration),
    /// rustls and the peer could not agree; Go might.
    Handshake(String),
    /// A confined request was sent elsewhere, and tokenwhy did not follow.
    LeftItsHost(String),
    LocalRootOnly,
    BundleMissing,
    TooLarge,
    /// Something that Go's client does and this one cannot, to follow "the server would".
    Unlike(&'static str),
    Offline,
}

impl Exchange {
    pub fn failed(url: &str, failure: Failure) -> Self {
        Self { url: url.to_owned(), connections: Vec::new(), elapsed: Duration::ZERO, result: Err(failure) }
    }

    /// The connection on which it ended.
    pub fn connection(&self) -> Option<&Connection> {
        self.connections.last()
    }

    pub fn local_proxy(&self) -> Option<&Proxy> {
        self.connections.iter().filter_map(|connection| connection.proxy.as_ref()).find(|proxy| proxy.is_local)
    }

    pub fn broken_chain(&self) -> Option<&Broken> {
        self.connection()?.chain.as_ref()?.outcome.as_ref().err()
    }

    /// Whether the server, if this exchange did not give what it needs, would fare no better.
    pub fn is_conclusive(&self) -> bool {
        use Failure::*;
        let is_silence = matches!(
            self.result,
            Err(NoSuchHost(_)
                | NoRoute(_)
                | TimedOut(_)
                | Handshake(_)
                | LeftItsHost(_)
                | LocalRootOnly
                | BundleMissing
                | TooLarge
                | Unlike(_)
                | Offline)
        );
        let is_unjudged = self.broken_chain().is_some_and(|broken| matches!(broken.problem, Problem::Unjudged(_)));
        !is_silence && !is_unjudged && self.local_proxy().is_none()
    }
}

impl Response {
    /// `404 Not Found`
    pub fn status_line(&self) -> String {
        format!("{} {}", self.status, self.reason)
    }

    pub fn text(&self) -> std::borrow::Cow<'_, str> {
        String::from_utf8_lossy(&self.body)
    }
}

/// A source that reaches nothing.
pub struct Offline;

impl Documents for Offline {
    fn open<'a>(&'a self, _: &'a Provider) -> Box<dyn Session + 'a> {
        Box::new(Offline)
    }
}

impl Session for Offline {
    fn get(&mut self, request: &Request) -> Exchange {
        Exchange::failed(request.url, Failure::Offline)
    }

    fn pause(&mut self, _: Duration) -> bool {
        false
    }
}
