//! A live cluster. Everything here reads, or asks for a review, which the server does not store.

pub mod bindings;
pub mod settings;

use serde_json::{Value, json};

use crate::fetch::client::{self, Client, Peer};
use crate::fetch::{Network, Trust};
use crate::identity::Identity;
use crate::kubeconfig::{Context, Credentials};
use crate::replay::documents::{Exchange, Request, Response};
use crate::trust::bundle;
use crate::version::{Version, minor_in};

const REVIEWS: &str = "/apis/authentication.k8s.io/v1";
const PAGE: usize = 500;

#[derive(Debug)]
pub enum Trouble {
    /// The kubeconfig does not allow a safe connection.
    Kubeconfig(String),
    /// The context's token file or exec plugin failed.
    Credentials(String),
    Unreachable(Box<Exchange>),
    /// An HTTP status, and the server's message.
    Status(u16, String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    Accepted(Identity),
    Rejected,
}

pub struct Cluster<'a> {
    pub server: String,
    /// Known once it has been reached.
    pub minor: Option<u32>,
    client: Client<'a>,
    bearer: Option<String>,
}

impl<'a> Cluster<'a> {
    /// Presents nothing but `credentials`, whatever else the context has.
    pub fn connect(network: &'a Network, context: &Context, credentials: Credentials) -> Result<Self, Trouble> {
        let unusable = |why: &str| Trouble::Kubeconfig(why.to_owned());
        let cluster = context.cluster.as_ref().ok_or_else(|| unusable("the context's cluster is not defined"))?;
        let field = |name| Some(cluster.node.str(name).to_owned()).filter(|value| !value.is_empty());
        let server = field("server").unwrap_or_default().trim_end_matches('/').to_owned();
        if !server.starts_with("https://") {
            return Err(unusable("the cluster's server is not an https URL, and credentials go over nothing else"));
        }
        if cluster.node.str("insecure-skip-tls-verify") == "true" {
            return Err(unusable(
                "the cluster has insecure-skip-tls-verify, and credentials go only to a verified server",
            ));
        }
        let trust = match cluster.content("certificate-authority").map_err(Trouble::Kubeconfig)? {
            Some(pem) => Trust::Bundle(
                bundle::parse(&String::from_utf8_lossy(&pem), Version::OLDEST).map_err(Trouble::Kubeconfig)?,
            ),
            None => Trust::Local,
        };
        let identity = credentials.certificate.map(|(certificate, key)| client::identity(&certificate, &key));
        let identity = identity
            .map(|it| it.ok_or_else(|| unusable("the client certificate or its key cannot be read")))
            .transpose()?;
        let peer = Peer { trust, proxy: field("proxy-url"), name: field("tls-server-name"), identity };
        Ok(Self { server, minor: None, client: Client::new(network, peer), bearer: credentials.token })
    }

    fn send(&mut self, path: &str, body: Option<Value>) -> Result<Response, Trouble> {
        self.client.restart_clock();
        let url = format!("{}{path}", self.server);
        let request = Request { url: &url, bearer: self.bearer.as_deref(), is_confined: true, detour: None };
        let exchange = self.client.send(&request, body.map(|body| body.to_string()).as_deref());
        match exchange.result {
            Ok(response) if (200..300).contains(&response.status) => Ok(response),
            Ok(response) => {
                let message = json_of(&response)["message"].as_str().map(str::to_owned);
                Err(Trouble::Status(response.status, message.unwrap_or_else(|| response.status_line())))
            }
            Err(_) => Err(Trouble::Unreachable(Box::new(exchange))),
        }
    }

    /// Asks for the version, and fails only if no later request could fare better.
    pub fn reach(&mut self) -> Result<(), Trouble> {
        match self.send("/version", None) {
            Ok(response) => self.minor = json_of(&response)["gitVersion"].as_str().and_then(minor_in),
            Err(Trouble::Status(403 | 404, _)) => {}
            Err(trouble) => return Err(trouble),
        }
        Ok(())
    }

    /// What `kubectl auth whoami` asks.
    pub fn who_am_i(&mut self) -> Result<Answer, Trouble> {
        let review = json!({"apiVersion": "authentication.k8s.io/v1", "kind": "SelfSubjectReview"});
        match self.send(&format!("{REVIEWS}/selfsubjectreviews"), Some(review)) {
            Err(Trouble::Status(401, _)) => Ok(Answer::Rejected),
            Err(trouble) => Err(trouble),
            Ok(response) => serde_json::from_value(json_of(&response)["status"]["userInfo"].clone())
                .map(Answer::Accepted)
                .map_err(|_| Trouble::Status(response.status, "the answer is not a SelfSubjectReview".to_owned())),
        }
    }

    /// The server's own reason for rejecting a token.
    pub fn reason_for(&mut self, token: &str) -> Result<Option<String>, Trouble> {
        let review = json!({"apiVersion": "authentication.k8s.io/v1", "kind": "TokenReview", "spec": {"token": token}});
        let answer = json_of(&self.send(&format!("{REVIEWS}/tokenreviews"), Some(review))?);
        // Each authenticator that passed on the token adds the same first words.
        let bare = |error: &str| {
            error
                .strip_prefix("[invalid bearer token, ")
                .and_then(|rest| rest.strip_suffix(']'))
                .unwrap_or(error)
                .to_owned()
        };
        Ok(answer["status"]["error"].as_str().map(bare))
    }

    /// The items of a list, page by page. `path` ends in `?` or `&`.
    fn each_page(&mut self, path: &str, mut take: impl FnMut(Vec<Value>)) -> Result<(), Trouble> {
        let mut cursor = String::new();
        loop {
            let query = url::form_urlencoded::Serializer::new(String::new()).append_pair("continue", &cursor).finish();
            let mut page = json_of(&self.send(&format!("{path}limit={PAGE}&{query}"), None)?);
            take(page.get_mut("items").and_then(Value::as_array_mut).map(std::mem::take).unwrap_or_default());
            match page["metadata"]["continue"].as_str() {
                Some(next) if !next.is_empty() && next != cursor => cursor = next.to_owned(),
                _ => return Ok(()),
            }
        }
    }
}

/// Always an object, so that it can be indexed.
fn json_of(response: &Response) -> Value {
    Value::Object(serde_json::from_slice(&response.body).unwrap_or_default())
}
