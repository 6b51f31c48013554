//! Every dialect of settings to one model of providers, which remembers where each value was written.

mod authority;
mod gates;
mod gke;
mod inventory;
pub mod node;
mod nvke;
mod openshift;
mod placeholder;
pub mod provider;
pub mod render;
pub mod schema;
mod server;
pub mod spelling;
mod structured;
mod validate;
mod wrapping;

use std::net::IpAddr;
use std::path::PathBuf;
use std::sync::Arc;

use self::gates::Gates;
use self::inventory::{Inventory, Kind};
use self::provider::Provider;
use crate::finding::{Finding, Id};
use crate::source::read::BadInput;
use crate::source::{Source, Text};
use crate::version::{Gate, Version, minor_in};
use crate::yaml::Node;

pub use gke::ENTRA;

/// Enough for any file that a person wrote.
pub const MAX_FINDINGS: usize = 500;

/// What the user knows and the files do not hold.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The Kubernetes minor version, which outranks any that the settings name.
    pub minor: Option<u32>,
    pub ca_file: Option<Arc<Source>>,
    pub root: Option<PathBuf>,
    /// The files are this machine's own, and it is a control-plane node.
    pub on_node: bool,
    /// The files came from a cluster, so their paths mean nothing here without `root`.
    pub from_cluster: bool,
    pub service_account_issuers: Vec<String>,
    pub trust_domain: Option<String>,
    pub reserved_users: Vec<String>,
    pub cluster_name: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    Sound,
    /// Something that decides the matter is not at hand.
    Unknown,
    Refused,
}

/// A provider that is written down and yet not in effect, or not wholly known.
#[derive(Clone, Debug)]
pub struct Absent {
    /// Empty when not known; a token with a `spiffe://` subject is then taken for its own.
    pub issuer: String,
    pub is_certain: bool,
    /// The settings mean to have it, so its absence is a fault even without a token.
    pub is_wanted: bool,
    pub why: Finding,
}

/// The server's other ways to accept a bearer token.
#[derive(Clone, Debug, Default)]
pub struct Neighbours {
    pub service_account_issuers: Vec<String>,
    /// Authenticators that could take any token, such as "a webhook".
    pub open_ended: Vec<Text>,
    /// Authenticators that could take a token that is not a JWT.
    pub for_opaque_tokens: Vec<Text>,
    /// How the platform's own tokens start.
    pub own_token_prefix: Option<&'static str>,
}

/// The server's own view of the network, where its pod is at hand.
#[derive(Clone, Debug, Default)]
pub struct PodNetwork {
    /// `None` leaves it to this machine's variables.
    pub environment: Option<Vec<(String, String)>>,
    pub host_aliases: Vec<(String, IpAddr)>,
}

impl PodNetwork {
    fn add_proxies(&mut self, variables: Vec<(String, String)>) {
        for variable in variables.into_iter().filter(|(name, _)| name.to_lowercase().ends_with("_proxy")) {
            self.environment.get_or_insert_default().push(variable);
        }
    }
}

#[derive(Debug)]
pub struct Settings {
    /// Such as "NVKE values".
    pub form: String,
    pub version: Version,
    /// The minor version asked for or named, which may lie outside those supported.
    pub minor: u32,
    pub is_gke: bool,
    pub providers: Vec<Provider>,
    pub absent: Vec<Absent>,
    pub anonymous: Option<Node>,
    gates: Gates,
    /// `None` where the server's flags are not known.
    has_egress_selector: Option<bool>,
    pub neighbours: Neighbours,
    pub network: PodNetwork,
    pub standing: Standing,
    /// The words with which the server, or its controller, stops.
    pub server_error: Option<String>,
    pub findings: Vec<Finding>,
}

pub fn load(sources: &[Arc<Source>], options: &Options) -> Result<Settings, BadInput> {
    let inventory = Inventory::take(sources)?;
    let mut settings = Settings::new(options);
    match &inventory.kind {
        Kind::Broken(error) => {
            settings.form = "broken YAML".to_owned();
            settings.refuse(schema::syntax_finding(error), None);
        }
        Kind::Structured(file) => {
            settings.form = "AuthenticationConfiguration".to_owned();
            structured::read(file, &file.name, &mut settings)?;
        }
        Kind::Server(found) => server::read(found, &inventory, options, &mut settings)?,
        Kind::OpenShift(document) => openshift::read(document, &inventory, &mut settings),
        Kind::Nvke(found) => nvke::read(found, &inventory, options, &mut settings),
        Kind::Gke(document) => gke::read(document, &mut settings),
    }
    settings.findings.extend(inventory.remarks);
    placeholder::warn_of_unfilled(&mut settings);
    authority::settle(&mut settings, options);
    if settings.is_gke {
        gke::check_bundles(&mut settings);
    } else {
        validate::run(&mut settings);
    }
    settings.note_version();
    Ok(settings)
}

impl Settings {
    fn new(options: &Options) -> Self {
        let minor = options.minor.unwrap_or(Version::NEWEST.minor());
        let service_account_issuers = options.service_account_issuers.clone();
        Self {
            form: String::new(),
            version: Version::nearest(minor),
            minor,
            is_gke: false,
            providers: Vec::new(),
            absent: Vec::new(),
            anonymous: None,
            gates: Gates::default(),
            has_egress_selector: None,
            neighbours: Neighbours { service_account_issuers, ..Neighbours::default() },
            network: PodNetwork::default(),
            standing: Standing::Sound,
            server_error: None,
            findings: Vec::new(),
        }
    }

    /// Settings that could not be had.
    pub fn unknown(options: &Options, why: Finding) -> Self {
        let mut settings = Self { form: "not at hand".to_owned(), ..Self::new(options) };
        settings.doubt(why);
        settings
    }

    /// Takes the version from an image tag or a version field, unless the user gave one.
    fn adopt_version(&mut self, named: &str, options: &Options) {
        let tag = named.split('@').next().and_then(|image| image.rsplit(':').next()).unwrap_or("");
        if let (None, Some(minor)) = (options.minor, minor_in(tag.trim_start_matches("stable-"))) {
            (self.minor, self.version) = (minor, Version::nearest(minor));
        }
    }

    fn is_on(&self, gate: Gate) -> bool {
        self.gates.is_on(gate, self.version)
    }

    fn note_version(&mut self) {
        let message = format!("Kubernetes 1.{} is judged by the rules of {}", self.minor, self.version);
        if self.minor > self.version.minor() {
            self.remark(Finding::note(Id::VersionUntested, message).fix("confirm the verdict with --live"));
        } else if self.minor < self.version.minor() {
            let fix = "pass --kubernetes-version 1.30 to take those rules as they are, or ask the cluster with --live";
            self.doubt(Finding::warning(Id::VersionUntested, message + ", the oldest that tokenwhy knows").fix(fix));
        }
    }

    fn has(&self, id: Id) -> bool {
        self.findings.iter().any(|finding| finding.id == id)
    }

    fn remark(&mut self, finding: Finding) {
        if self.findings.len() < MAX_FINDINGS {
            self.findings.push(finding);
        }
    }

    fn doubt(&mut self, finding: Finding) {
        self.standing = self.standing.max(Standing::Unknown);
        self.remark(finding);
    }

    /// Only the first refusal is the server's last word.
    fn refuse(&mut self, finding: Finding, server_error: Option<String>) {
        if self.standing != Standing::Refused {
            (self.standing, self.server_error) = (Standing::Refused, server_error);
        }
        self.remark(finding);
    }
}
