//! HTTP as Go's client speaks it, under one deadline.

use std::collections::HashMap;
use std::net::{IpAddr, SocketAddr};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use reqwest::header::{self, HeaderMap};
use reqwest::{Method, Url};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::sign::CertifiedKey;
use tokio::runtime::{Builder, Runtime};

use super::verifier::{Trust, Verifier};
use super::{Network, failure, key_exchange, route};
use crate::go;
use crate::replay::documents::{Connection, Exchange, Failure, Proxy, Request, Response, Session};
use crate::source::read::HTTP_BODY;

/// Go makes at most this many requests for one URL.
const MAX_REQUESTS: usize = 10;

/// How to reach, and how to trust, whatever a client talks to.
#[derive(Clone)]
pub struct Peer {
    pub trust: Trust,
    /// Named by the settings, and so used for every host.
    pub proxy: Option<String>,
    /// The name to expect in the certificate, if not the URL's.
    pub name: Option<String>,
    pub identity: Option<Arc<CertifiedKey>>,
}

pub fn identity(certificate: &[u8], key: &[u8]) -> Option<Arc<CertifiedKey>> {
    let chain = CertificateDer::pem_slice_iter(certificate).collect::<Result<_, _>>().ok()?;
    let key = key_exchange::provider().key_provider.load_private_key(PrivateKeyDer::from_pem_slice(key).ok()?).ok()?;
    Some(Arc::new(CertifiedKey::new(chain, key)))
}

/// The way to one origin, kept so that its connection can be used again.
struct Link {
    http: reqwest::Client,
    verifier: Arc<Verifier>,
    /// What reqwest is told the host and port are.
    dialled: (String, u16),
    connection: Connection,
}

pub struct Client<'a> {
    network: &'a Network,
    peer: Peer,
    deadline: Instant,
    runtime: Option<Runtime>,
    links: HashMap<String, Link>,
}

impl Session for Client<'_> {
    fn get(&mut self, request: &Request) -> Exchange {
        self.send(request, None)
    }

    fn pause(&mut self, duration: Duration) -> bool {
        let fits = duration < self.deadline.saturating_duration_since(Instant::now());
        fits.then(|| std::thread::sleep(duration)).is_some()
    }
}

impl Drop for Client<'_> {
    fn drop(&mut self) {
        // A name look-up cannot be cancelled, and must not be waited for.
        self.runtime.take().into_iter().for_each(Runtime::shutdown_background);
    }
}

impl<'a> Client<'a> {
    pub fn new(network: &'a Network, peer: Peer) -> Self {
        let runtime = Builder::new_current_thread().enable_all().build().ok();
        Self { network, peer, deadline: Instant::now() + network.options.timeout, runtime, links: HashMap::new() }
    }

    pub fn restart_clock(&mut self) {
        self.deadline = Instant::now() + self.network.options.timeout;
    }

    /// A GET, or with a body a POST of JSON.
    pub fn send(&mut self, request: &Request, body: Option<&str>) -> Exchange {
        let start = Instant::now();
        let mut exchange = Exchange::failed(
            request.detour.unwrap_or(request.url),
            Failure::NoRoute("no runtime could start".to_owned()),
        );
        let Some(runtime) = self.runtime.take() else { return exchange };
        let (deadline, timeout) = (self.deadline.into(), self.network.options.timeout);
        let result = runtime
            .block_on(async { tokio::time::timeout_at(deadline, self.follow(request, body, &mut exchange)).await });
        self.runtime = Some(runtime);
        exchange.result = result.unwrap_or(Err(Failure::TimedOut(timeout)));
        if let Some(connection) = exchange.connections.last_mut() {
            self.complete(connection, start);
        }
        Exchange { elapsed: start.elapsed(), ..exchange }
    }

    async fn follow(
        &mut self,
        request: &Request<'_>,
        body: Option<&str>,
        exchange: &mut Exchange,
    ) -> Result<Response, Failure> {
        let detour = request.detour.map(parse).transpose()?;
        let first = parse(request.url)?;
        let (mut url, mut bearer) = (first.clone(), request.bearer);
        for _ in 0..MAX_REQUESTS {
            // Redirects are resolved against the URL asked for, not against its detour.
            let target = detour.as_ref().filter(|_| url == first).unwrap_or(&url).clone();
            if request.is_confined && (target.scheme() != "https" || target.origin() != first.origin()) {
                return Err(Failure::LeftItsHost(target.into()));
            }
            exchange.url = target.to_string();
            let start = Instant::now();
            let (response, location) = self.once(target, bearer, body, exchange).await?;
            let Some(location) =
                location.filter(|_| [301, 302, 303, 307, 308].contains(&response.status) && body.is_none())
            else {
                return Ok(response);
            };
            exchange.connections.last_mut().into_iter().for_each(|connection| self.complete(connection, start));
            let joined =
                go::url::Url::parse(&location).and_then(|_| url.join(&location).map_err(|error| error.to_string()));
            url = joined.map_err(|error| Failure::BadUrl(format!("failed to parse Location header: {error}")))?;
            let (host, home) = (url.host_str().unwrap_or(""), first.host_str().unwrap_or(""));
            bearer = bearer.filter(|_| host == home || host.ends_with(&format!(".{home}")));
        }
        Err(Failure::TooManyRedirects)
    }

    /// One request. Also returns the answer's `Location`.
    async fn once(
        &mut self,
        mut url: Url,
        bearer: Option<&str>,
        body: Option<&str>,
        exchange: &mut Exchange,
    ) -> Result<(Response, Option<String>), Failure> {
        let origin = url.origin().ascii_serialization();
        let authority = url[url::Position::BeforeHost..url::Position::AfterPort].to_owned();
        let link = match self.links.remove(&origin) {
            Some(link) => {
                exchange.connections.push(Connection { is_reused: true, ..link.connection.clone() });
                link
            }
            None => self.link(&url, exchange).await?,
        };
        let link = self.links.entry(origin).or_insert(link);
        let (host, port) = &link.dialled;
        let bracketed = if host.contains(':') { format!("[{host}]") } else { host.clone() };
        url.set_host(Some(&bracketed)).map_err(|error| Failure::BadUrl(error.to_string()))?;
        url.set_port(Some(*port)).map_err(|()| Failure::BadUrl("invalid port".to_owned()))?;
        let mut request = link
            .http
            .request(if body.is_some() { Method::POST } else { Method::GET }, url)
            .header(header::HOST, authority);
        if let Some(bearer) = bearer {
            request = request.bearer_auth(bearer);
        }
        if let Some(body) = body {
            request = request.header(header::CONTENT_TYPE, "application/json").body(body.to_owned());
        }
        let failed = |error| failure::classify(&error, &link.connection, &link.verifier.observed());
        let mut reply = request.send().await.map_err(failed)?;
        if reply
            .headers()
            .get(header::CONTENT_ENCODING)
            .is_some_and(|name| name.as_bytes().eq_ignore_ascii_case(b"gzip"))
        {
            return Err(Failure::Unlike("unpack an answer whose Content-Encoding is gzip in upper case"));
        }
        let (mut response, location) = describe(reply.status(), reply.headers());
        while let Some(chunk) = reply.chunk().await.map_err(failed)? {
            response.body.extend_from_slice(&chunk);
            if response.body.len() > HTTP_BODY.bytes() {
                return Err(Failure::TooLarge);
            }
        }
        Ok((response, location))
    }

    /// Chooses the proxy or looks the host up, adding a connection to `exchange` first so that a time-out has one.
    async fn link(&self, url: &Url, exchange: &mut Exchange) -> Result<Link, Failure> {
        let (network, is_tls) = (self.network, url.scheme() == "https");
        let (host, port) = match (url.host_str(), url.port_or_known_default()) {
            (Some(host), Some(port)) if is_tls || url.scheme() == "http" => {
                (host.trim_matches(['[', ']']).to_owned(), port)
            }
            _ => return Err(Failure::BadUrl(format!("unsupported protocol scheme {}", go::quote(url.scheme())))),
        };
        let routed = route::follow(network.options.routes.iter(), &host, port);
        let named = self.peer.proxy.clone().map(|url| Proxy { url, is_local: false });
        let proxy = named.or_else(|| network.proxies.choose(is_tls, &host, port).filter(|_| routed.is_none()));
        let aliased = || route::follow(network.aliases.iter(), &host, port).filter(|_| proxy.is_none());
        let (hosts, to_port) = routed.or_else(aliased).unwrap_or((vec![host.clone()], port));
        let mut connection = Connection { host: host.clone(), port, is_tls, proxy, ..Connection::default() };
        exchange.connections.push(connection.clone());

        let mut builder = reqwest::Client::builder()
            .no_proxy()
            // Go reads such answers, so they must not count against the provider.
            .http1_allow_obsolete_multiline_headers_in_responses(true)
            .http1_allow_spaces_after_header_name_in_responses(true)
            .http1_max_headers(1000)
            .redirect(reqwest::redirect::Policy::none())
            .user_agent(concat!("tokenwhy/", env!("CARGO_PKG_VERSION")));
        let (start, name) = (Instant::now(), self.peer.name.clone().unwrap_or(host));
        let dialled = if let Some(proxy) = &connection.proxy {
            builder = builder
                .proxy(reqwest::Proxy::all(&proxy.url).map_err(|_| Failure::Proxy("its URL is not valid".to_owned()))?);
            hosts.first().unwrap_or(&name).clone()
        } else {
            for host in &hosts {
                let found = tokio::net::lookup_host((&**host, to_port)).await;
                connection.addresses.extend(found.map_err(|error| Failure::NoSuchHost(error.to_string()))?);
            }
            builder = builder.resolve_to_addrs(&name, &connection.addresses);
            // reqwest does not look up an address, so a routed one is replaced outright.
            let address = connection.addresses.first().filter(|_| name.parse::<IpAddr>().is_ok());
            address.map_or(name.clone(), |address: &SocketAddr| address.ip().to_string())
        };
        connection.lookup = Some(start.elapsed());
        exchange.connections.last_mut().into_iter().for_each(|last| *last = connection.clone());
        let verifier = Arc::new(Verifier {
            trust: self.peer.trust.clone(),
            renamed: (dialled.clone(), name),
            at: network.options.at.map(|at| at.as_second()),
            version: network.version,
            identity: self.peer.identity.clone(),
            observed: Mutex::default(),
        });
        let config = verifier.config().map_err(|error| Failure::Handshake(error.to_string()))?;
        let http =
            builder.tls_backend_preconfigured(config).build().map_err(|error| Failure::Handshake(error.to_string()))?;
        Ok(Link { http, verifier, dialled: (dialled, to_port), connection })
    }

    /// Adds what the handshake showed to a connection that was opened at `start`.
    fn complete(&self, connection: &mut Connection, start: Instant) {
        let is_same =
            |link: &&Link| (&link.connection.host, link.connection.port) == (&connection.host, connection.port);
        let Some(link) = self.links.values().find(is_same) else { return };
        let observed = link.verifier.observed();
        let looked_up = start + connection.lookup.unwrap_or_default();
        connection.connect = observed.connected.map(|at| at.saturating_duration_since(looked_up));
        connection.handshake =
            observed.verified.zip(observed.connected).map(|(end, begin)| end.saturating_duration_since(begin));
        connection.chain.clone_from(&observed.chain);
    }
}

/// Only a URL that Go would send, and would send the same.
fn parse(text: &str) -> Result<Url, Failure> {
    let as_go = go::url::Url::parse(text).map_err(Failure::BadUrl)?;
    if !["http", "https"].contains(&&*as_go.scheme) {
        return Err(Failure::BadUrl(format!("unsupported protocol scheme {}", go::quote(&as_go.scheme))));
    }
    if as_go.host.is_empty() {
        return Err(Failure::BadUrl("http: no Host in request URL".to_owned()));
    }
    if text.split(['?', '#']).next().unwrap_or(text).split('/').any(|segment| segment == "." || segment == "..") {
        return Err(Failure::Unlike("send a . or .. in the path as it stands"));
    }
    // Go keeps a space at the end, and a backslash anywhere, as part of the path.
    Url::parse(&text.replace(' ', "%20").replace('\\', "%5C")).map_err(|error| Failure::BadUrl(error.to_string()))
}

fn describe(status: reqwest::StatusCode, headers: &HeaderMap) -> (Response, Option<String>) {
    let text = |name| headers.get(name).map(|value| String::from_utf8_lossy(value.as_bytes()).into_owned());
    let date = text(header::DATE).and_then(|date| jiff::fmt::rfc2822::DateTimeParser::new().parse_timestamp(date).ok());
    let response = Response {
        status: status.as_u16(),
        reason: status.canonical_reason().unwrap_or(""),
        content_type: text(header::CONTENT_TYPE).unwrap_or_default(),
        clock_lead: date.map(|date| date.as_second() - jiff::Timestamp::now().as_second()),
        retry_after: text(header::RETRY_AFTER)
            .and_then(|seconds| Duration::try_from_secs_f64(seconds.trim().parse().ok()?).ok()),
        body: Vec::new(),
    };
    (response, text(header::LOCATION).filter(|location| !location.is_empty()))
}
