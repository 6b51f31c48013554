//! A scriptable identity provider on the loopback interface. Its TLS is OpenSSL's, which the product does not use.

use std::collections::{HashMap, VecDeque};
use std::io::{self, BufReader, Read, Write};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use openssl::ssl::{Ssl, SslContext, SslMethod, SslVerifyMode, SslVersion};
use serde::Deserialize;
use serde_json::{Value, json};

use super::http::{Head, Listener};
use super::pki::{Certificate, ROOT, SERVER};
use super::token::{AUDIENCE, Signer};
use super::{keys, yaml};

pub const DISCOVERY_PATH: &str = "/.well-known/openid-configuration";

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Handshake {
    /// The one version to speak, such as `TLSv1.2`.
    pub version: Option<String>,
    /// OpenSSL's lists: ciphers up to TLS 1.2, suites of TLS 1.3, key-exchange groups, signature algorithms.
    pub ciphers: Option<String>,
    pub suites: Option<String>,
    pub groups: Option<String>,
    pub signatures: Option<String>,
    pub demands_client_certificate: bool,
}

impl Handshake {
    fn context(&self, chain: &[Certificate]) -> Result<SslContext, openssl::error::ErrorStack> {
        let mut context = SslContext::builder(SslMethod::tls_server())?;
        context.set_security_level(0);
        context.set_certificate(&chain[0].x509)?;
        context.set_private_key(&chain[0].key)?;
        for certificate in &chain[1..] {
            context.add_extra_chain_cert(certificate.x509.clone())?;
        }
        let version = self.version.as_deref().map(|version| match version {
            "TLSv1.1" => SslVersion::TLS1_1,
            "TLSv1.2" => SslVersion::TLS1_2,
            "TLSv1.3" => SslVersion::TLS1_3,
            _ => panic!("no such TLS version: {version}"),
        });
        context.set_min_proto_version(version)?;
        context.set_max_proto_version(version)?;
        self.ciphers.iter().try_for_each(|list| context.set_cipher_list(list))?;
        self.suites.iter().try_for_each(|list| context.set_ciphersuites(list))?;
        self.groups.iter().try_for_each(|list| context.set_groups_list(list))?;
        self.signatures.iter().try_for_each(|list| context.set_sigalgs_list(list))?;
        if self.demands_client_certificate {
            context.set_verify(SslVerifyMode::PEER | SslVerifyMode::FAIL_IF_NO_PEER_CERT);
        }
        Ok(context.build())
    }
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Delivery {
    #[default]
    Whole,
    /// Whole, and the connection then takes another request.
    KeepOpen,
    Chunked,
    /// Says nothing until the client leaves.
    Stall,
    /// A byte a second.
    Drip,
    Endless,
    CloseMidway,
}

#[derive(Clone)]
pub struct Reply {
    pub status: u16,
    pub headers: Vec<(String, String)>,
    pub body: Vec<u8>,
    /// Requests without this token get 401.
    pub bearer: Option<String>,
    pub delivery: Delivery,
}

impl Reply {
    pub fn new(status: u16, body: impl Into<Vec<u8>>) -> Self {
        Self { status, headers: Vec::new(), body: body.into(), bearer: None, delivery: Delivery::Whole }
    }

    pub fn json(body: &Value) -> Self {
        Self::new(200, body.to_string()).header("Content-Type", "application/json")
    }

    pub fn header(mut self, name: &str, value: &str) -> Self {
        self.headers.retain(|(present, _)| present != name);
        self.headers.push((name.into(), value.into()));
        self
    }

    fn send(&self, stream: &mut (impl Read + Write)) -> io::Result<()> {
        let length = self.body.len();
        let framing = match self.delivery {
            Delivery::Stall => return io::copy(stream, &mut io::sink()).map(drop),
            Delivery::Endless => String::new(),
            Delivery::Chunked => "Transfer-Encoding: chunked\r\n".into(),
            _ => format!("Content-Length: {length}\r\n"),
        };
        let reason = reqwest::StatusCode::from_u16(self.status).unwrap().canonical_reason().unwrap_or_default();
        let headers: String = self.headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        let closing = if matches!(self.delivery, Delivery::KeepOpen) { "" } else { "Connection: close\r\n" };
        let head = format!("HTTP/1.1 {} {reason}\r\n{closing}{headers}{framing}\r\n", self.status);
        stream.write_all(head.as_bytes())?;
        match self.delivery {
            Delivery::Endless => io::copy(&mut io::repeat(b' '), stream).map(drop),
            Delivery::CloseMidway => stream.write_all(&self.body[..length / 2]),
            Delivery::Drip => self.body.iter().try_for_each(|byte| {
                thread::sleep(Duration::from_secs(1));
                stream.write_all(&[*byte])
            }),
            Delivery::Chunked => (self.body.chunks(64).chain([&[][..]])).try_for_each(|chunk| {
                stream.write_all(&[format!("{:x}\r\n", chunk.len()).as_bytes(), chunk, b"\r\n"].concat())
            }),
            _ => stream.write_all(&self.body),
        }
    }
}

#[derive(Default)]
struct Script {
    routes: HashMap<String, Reply>,
    /// Each is sent once, before the route's own reply.
    interruptions: HashMap<String, VecDeque<Reply>>,
    requests: Vec<Head>,
}

impl Script {
    fn reply_to(&mut self, request: Head) -> Reply {
        let sent = request.header("Authorization").and_then(|value| value.strip_prefix("Bearer "));
        let interruption = self.interruptions.get_mut(request.target()).and_then(VecDeque::pop_front);
        let reply = match interruption.as_ref().or(self.routes.get(request.target())) {
            None => Reply::new(404, "no such page"),
            Some(reply) if reply.bearer.is_some() && reply.bearer.as_deref() != sent => Reply::new(401, "who is this?"),
            Some(reply) => reply.clone(),
        };
        self.requests.push(request);
        reply
    }
}

fn serve(script: &Mutex<Script>, stream: &mut (impl Read + Write)) -> io::Result<()> {
    let request = Head::read(&mut BufReader::new(&mut *stream))?;
    let reply = script.lock().unwrap().reply_to(request);
    reply.send(stream)?;
    if matches!(reply.delivery, Delivery::KeepOpen) { serve(script, stream) } else { Ok(()) }
}

/// The same routes on two ports: one with TLS, one without.
pub struct Provider {
    script: Arc<Mutex<Script>>,
    https: Listener,
    http: Listener,
}

impl Provider {
    /// A provider with no routes yet. The chain starts with its own certificate.
    pub fn start(chain: &[Certificate], handshake: &Handshake) -> Self {
        let context = handshake.context(chain).unwrap();
        let script = Arc::<Mutex<Script>>::default();
        let (secure, plain) = (script.clone(), script.clone());
        let https = Listener::start(move |socket| {
            let mut stream = Ssl::new(&context)?.accept(socket).map_err(io::Error::other)?;
            serve(&secure, &mut stream)?;
            stream.shutdown().map(drop).map_err(io::Error::other)
        });
        Self { script, https, http: Listener::start(move |mut socket| serve(&plain, &mut socket)) }
    }

    /// A provider under [`ROOT`] whose issuer is its [`url`](Self::url), publishing the default [`Signer`]'s key.
    pub fn working() -> Self {
        Self::working_with(std::slice::from_ref(&SERVER))
    }

    pub fn working_with(chain: &[Certificate]) -> Self {
        let provider = Self::start(chain, &Handshake::default());
        provider.route(DISCOVERY_PATH, Reply::json(&discovery(&provider.url(), &provider.url())));
        provider.route("/keys", Reply::json(&json!({"keys": [keys::public_jwk(&Signer::default().key)]})));
        provider
    }

    pub fn route(&self, target: &str, reply: Reply) {
        self.script.lock().unwrap().routes.insert(target.into(), reply);
    }

    pub fn route_once(&self, target: &str, reply: Reply) {
        self.script.lock().unwrap().interruptions.entry(target.into()).or_default().push_back(reply);
    }

    pub fn requests(&self) -> Vec<Head> {
        self.script.lock().unwrap().requests.clone()
    }

    pub fn port(&self) -> u16 {
        self.https.address.port()
    }

    pub fn url(&self) -> String {
        format!("https://{}", self.https.address)
    }

    pub fn plain_url(&self) -> String {
        format!("http://{}", self.http.address)
    }

    /// The `jwt` entry that trusts a [`working`](Self::working) provider.
    pub fn entry(&self) -> Value {
        entry(&self.url(), &ROOT.pem())
    }
}

pub fn discovery(issuer: &str, base_url: &str) -> Value {
    json!({"issuer": issuer, "jwks_uri": format!("{base_url}/keys"), "id_token_signing_alg_values_supported": ["RS256"]})
}

/// An ordinary entry of an AuthenticationConfiguration's `jwt`.
pub fn entry(issuer: &str, bundle: &str) -> Value {
    json!({
        "issuer": {"url": issuer, "audiences": [AUDIENCE], "certificateAuthority": bundle},
        "claimMappings": {
            "username": {"claim": "email", "prefix": "sso:"},
            "groups": {"claim": "groups", "prefix": "sso:"},
        },
    })
}

/// An AuthenticationConfiguration that Kubernetes 1.30 and later can read.
pub fn configuration(entries: &[Value]) -> String {
    let api_version = "apiserver.config.k8s.io/v1beta1";
    yaml::write(&json!({"apiVersion": api_version, "kind": "AuthenticationConfiguration", "jwt": entries}))
}
