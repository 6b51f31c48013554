//! An issuer's discovery document and key set.

use std::time::Duration;

use super::documents::{Documents, Exchange, Request, Response};
use crate::go::json::Json;
use crate::settings::provider::Provider;
use crate::source::Source;
use crate::trust::key_set::{self, Key, Undecodable};
use crate::version::Version;

pub const WELL_KNOWN: &str = "/.well-known/openid-configuration";

#[derive(Debug)]
pub struct Fetched<T> {
    pub exchange: Exchange,
    pub value: Result<T, Defect>,
}

#[derive(Clone, Debug)]
pub enum Defect {
    /// The exchange says why.
    NoAnswer,
    Status,
    NotJson(String),
    /// JSON that Go may read and tokenwhy cannot.
    BeyondLimits(String),
    Mistyped(String),
    OtherIssuer(String),
    BadKey(Undecodable),
}

#[derive(Debug)]
pub struct Discovery {
    pub issuer: String,
    pub keys_url: String,
    pub userinfo_url: String,
    pub algorithms: Vec<String>,
}

#[derive(Debug)]
pub struct Issuer {
    /// `None` when the keys come from a file.
    pub discovery: Option<Fetched<Discovery>>,
    /// `None` when discovery did not say where they are.
    pub keys: Option<Fetched<Vec<Key>>>,
}

impl<T> Fetched<T> {
    /// Only a 200 with JSON in it is read.
    pub fn read(exchange: Exchange, read: impl FnOnce(Json) -> Result<T, Defect>) -> Self {
        let value = match &exchange.result {
            Err(_) => Err(Defect::NoAnswer),
            Ok(response) if response.status != 200 => Err(Defect::Status),
            Ok(response) => match Json::parse(&response.body) {
                Ok(json) => read(json),
                Err(error) if error.beyond_limits => Err(Defect::BeyondLimits(error.message)),
                Err(error) => Err(Defect::NotJson(error.message)),
            },
        };
        Self { exchange, value }
    }

    pub fn is_conclusive(&self) -> bool {
        self.exchange.is_conclusive() && !matches!(self.value, Err(Defect::BeyondLimits(_)))
    }
}

impl Issuer {
    /// `url` is the provider's own issuer, or one that a distributed claim leads to.
    pub fn fetch(documents: &dyn Documents, provider: &Provider, url: &str, version: Version) -> Self {
        let mut session = documents.open(provider);
        let well_known = format!("{}{WELL_KNOWN}", url.strip_suffix('/').unwrap_or(url));
        // The server compares URLs as Go prints them, so an issuer that prints differently is never redirected.
        let prints_alike =
            url.starts_with("https://") && url.chars().all(|c| c.is_ascii_graphic() && !"\"#<>\\^`{|}".contains(c));
        let detour =
            Some(&*provider.discovery_url).filter(|to| !to.is_empty() && url == &*provider.issuer && prints_alike);
        let takes_any_issuer = provider.gke().is_some_and(|gke| gke.is_issuer_an_alias);
        let discovery =
            Fetched::read(session.get(&Request { url: &well_known, detour, ..Request::default() }), |json| {
                match Discovery::read(&json).map_err(Defect::Mistyped)? {
                    found if found.issuer == url || takes_any_issuer => Ok(found),
                    found => Err(Defect::OtherIssuer(found.issuer)),
                }
            });
        let exchange =
            discovery.value.as_ref().ok().map(|it| session.get(&Request { url: &it.keys_url, ..Request::default() }));
        Self { discovery: Some(discovery), keys: exchange.map(|exchange| read_keys(exchange, version)) }
    }

    /// As if the file were what the issuer serves.
    pub fn from_file(file: &Source, version: Version) -> Self {
        let body = file.text.clone().into_bytes();
        let response =
            Response { status: 200, content_type: "application/json".to_owned(), body, ..Response::default() };
        let exchange =
            Exchange { url: file.name.clone(), connections: Vec::new(), elapsed: Duration::ZERO, result: Ok(response) };
        Self { discovery: None, keys: Some(read_keys(exchange, version)) }
    }

    pub fn document(&self) -> Option<&Discovery> {
        self.discovery.as_ref()?.value.as_ref().ok()
    }

    pub fn published_keys(&self) -> Option<&[Key]> {
        self.keys.as_ref()?.value.as_deref().ok()
    }

    /// How many seconds the issuer's clock is ahead of this machine's.
    pub fn clock_lead(&self) -> Option<i64> {
        self.discovery.as_ref()?.exchange.result.as_ref().ok()?.clock_lead
    }
}

fn read_keys(exchange: Exchange, version: Version) -> Fetched<Vec<Key>> {
    Fetched::read(exchange, |json| key_set::decode(&json, version).map_err(Defect::BadKey))
}

impl Discovery {
    fn read(json: &Json) -> Result<Self, String> {
        const ALGORITHMS: &str = "id_token_signing_alg_values_supported";
        let document = json.go_object()?;
        let text = |name| document.string_field(name).map(str::to_owned).map_err(|error| format!("{name}: {error}"));
        text("authorization_endpoint")?;
        text("token_endpoint")?;
        let algorithms = document.field(ALGORITHMS).try_fold(Vec::new(), |_, list| list.go_strings());
        let algorithms =
            algorithms.map_err(|error| format!("{ALGORITHMS}: {error}"))?.into_iter().map(str::to_owned).collect();
        Ok(Self {
            issuer: text("issuer")?,
            keys_url: text("jwks_uri")?,
            userinfo_url: text("userinfo_endpoint")?,
            algorithms,
        })
    }
}
