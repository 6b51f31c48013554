//! Flags to checked inputs: the settings, and what an authenticator needs beside them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use jiff::Timestamp;

use super::flags::{Common, Judging};
use super::live::Admin;
use crate::cluster::settings::Candidate;
use crate::fetch::{self, Network};
use crate::finding::{Finding, Id};
use crate::go::json::Json;
use crate::replay::Authenticator;
use crate::replay::documents::{Documents, Offline};
use crate::settings::{self, Settings};
use crate::source::Source;
use crate::source::read::{self, BadInput};
use crate::token::held::{self, Held};

pub fn network_options(common: &Common, at: Option<Timestamp>) -> fetch::Options {
    fetch::Options { timeout: common.timeout, routes: [&common.connect_to[..], &common.resolve].concat(), at }
}

pub fn settings_options(common: &Common) -> Result<settings::Options, BadInput> {
    let ca_file =
        common.ca_file.as_deref().map(|path| read::text(path, read::SETTINGS.of("a CA bundle"))).transpose()?;
    if let Some(file) = &ca_file
        && let Err(error) = crate::trust::bundle::parse(&file.text, crate::version::Version::OLDEST)
    {
        return Err(BadInput(format!("expected PEM certificates in {}: {error}", file.name)));
    }
    if let Some(root) = common.root.as_ref().filter(|root| !root.is_dir()) {
        return Err(BadInput(format!("--root {} is not a folder", root.display())));
    }
    Ok(settings::Options {
        minor: common.kubernetes_version,
        ca_file,
        root: common.root.clone(),
        service_account_issuers: common.service_account_issuer.clone(),
        trust_domain: common.trust_domain.clone(),
        reserved_users: common.reserved_user.clone(),
        cluster_name: common.cluster_name.clone(),
        ..settings::Options::default()
    })
}

pub fn read_files(paths: &[PathBuf]) -> Result<Vec<Arc<Source>>, BadInput> {
    paths.iter().map(|path| read::text(path, read::SETTINGS)).collect()
}

pub fn load_files(paths: &[PathBuf], options: &settings::Options) -> Result<Settings, BadInput> {
    settings::load(&read_files(paths)?, options)
}

/// What is known of the cluster before its settings are read.
#[derive(Default)]
pub struct Hints<'a> {
    pub minor: Option<u32>,
    /// The token's issuer, to choose among the settings that a cluster holds.
    pub issuer: Option<&'a str>,
    /// The cluster is asked in any case, so a report can do without settings.
    pub is_live: bool,
}

/// From `-c`, else from the cluster, else from this node.
pub fn find_settings(
    common: &Common,
    admin: Option<&mut Admin>,
    hints: &Hints,
    remarks: &mut Vec<Finding>,
) -> Result<Settings, BadInput> {
    let mut options = settings_options(common)?;
    options.minor = options.minor.or(hints.minor);
    match admin {
        admin if !common.config.is_empty() => {
            options.minor = options.minor.or_else(|| admin?.minor_version());
            load_files(&common.config, &options)
        }
        Some(admin) => {
            Ok(of_cluster(admin, settings::Options { from_cluster: true, ..options }, hints.issuer, remarks))
        }
        None => of_node(common, options, hints, remarks),
    }
}

fn of_cluster(
    admin: &mut Admin,
    options: settings::Options,
    issuer: Option<&str>,
    remarks: &mut Vec<Finding>,
) -> Settings {
    let own = settings::Options { minor: options.minor.or(admin.minor_version()), ..options.clone() };
    let load =
        |it: Candidate| Some((settings::load(&it.files, if it.is_for_tenants { &options } else { &own }).ok()?, it));
    let has_issuer = |settings: &Settings| settings.providers.iter().any(|provider| Some(&*provider.issuer) == issuer);
    let candidates = admin.settings(remarks).into_iter().filter_map(load);
    let best = candidates.min_by_key(|(it, _)| (!has_issuer(it), it.providers.is_empty() && it.findings.is_empty()));
    let Some((settings, found)) = best else {
        let is_barred = remarks.iter().any(|remark| remark.id == Id::ClusterUnavailable);
        let finding = Finding::warning(Id::NoSettings, "no authentication settings could be read from the cluster");
        let note = (!is_barred).then_some("a managed control plane, k3s and MicroK8s do not show theirs");
        return Settings::unknown(&own, finding.fix("pass them with -c").noting(note));
    };
    let tenants = "they are for the clusters that this one manages, which have their own versions and bindings";
    let origin =
        origin(format!("the settings are the cluster's, from {}", found.files.first().map_or("", |it| &it.name)));
    remarks.push(origin.noting(found.is_for_tenants.then_some(tenants)));
    settings
}

fn of_node(
    common: &Common,
    mut options: settings::Options,
    hints: &Hints,
    remarks: &mut Vec<Finding>,
) -> Result<Settings, BadInput> {
    let files = settings::node::settings_files(common.root.as_deref().unwrap_or(Path::new("/")));
    options.on_node = common.root.is_none();
    match &files[..] {
        [] if hints.is_live => {
            let finding = Finding::warning(Id::NoSettings, "no settings were given, so there is only the cluster's answer");
            Ok(Settings::unknown(&options, finding.fix("pass them with -c, or read them with --admin-context NAME")))
        }
        [] => Err(BadInput("expected the cluster's settings: pass -c FILE or --admin-context NAME, or run this on a control-plane node".to_owned())),
        [first, ..] => {
            remarks.push(origin(format!("the settings are this node's, from {}", first.display())));
            load_files(&files, &options)
        }
    }
}

fn origin(message: String) -> Finding {
    Finding::note(Id::InputOrigin, message).fix("pass -c to judge others")
}

/// For commands that need the cluster for nothing else.
pub fn settings_alone(common: &Common, remarks: &mut Vec<Finding>) -> Result<Settings, BadInput> {
    let network = Network::local(&network_options(common, None));
    let mut admin = Admin::connect(common, &network, remarks)?;
    find_settings(common, admin.as_mut(), &Hints::default(), remarks)
}

/// Settings with everything that judging by them takes.
pub struct Judge {
    pub settings: Settings,
    network: Network,
    keys: Option<Arc<Source>>,
    access_token: Option<String>,
    now: Timestamp,
}

impl Judge {
    pub fn new(settings: Settings, network: &fetch::Options) -> Self {
        let (now, network) = (network.at.unwrap_or_else(Timestamp::now), Network::of_server(&settings, network));
        Self { settings, network, keys: None, access_token: None, now }
    }

    pub fn from_flags(settings: Settings, common: &Common, judging: &Judging) -> Result<Self, BadInput> {
        let keys = judging.jwks.as_deref().map(key_set).transpose()?;
        let access_token = judging.access_token_file.as_deref().map(access_token).transpose()?;
        Ok(Self { keys, access_token, ..Self::new(settings, &network_options(common, judging.at)) })
    }

    /// Other settings, with the same keys, access token and time.
    pub fn with_settings(&self, settings: Settings, network: &fetch::Options) -> Self {
        let (keys, access_token) = (self.keys.clone(), self.access_token.clone());
        Self { keys, access_token, now: self.now, ..Self::new(settings, network) }
    }

    pub fn authenticator(&self) -> Authenticator<'_> {
        let documents: &dyn Documents = if self.keys.is_some() { &Offline } else { &self.network };
        let authenticator =
            Authenticator::new(&self.settings, documents, self.now).with_access_token(self.access_token.as_deref());
        self.keys.iter().fold(authenticator, |authenticator, file| authenticator.with_keys(file))
    }
}

fn key_set(path: &Path) -> Result<Arc<Source>, BadInput> {
    let file = read::text(path, read::HTTP_BODY.of("a key set"))?;
    let is_key_set = Json::parse(file.text.as_bytes())
        .is_ok_and(|json| json.as_object().is_some_and(|it| it.field("keys").next().is_some()));
    is_key_set
        .then(|| file.clone())
        .ok_or_else(|| BadInput(format!("expected a key set, as JSON with a list of keys, in {}", file.name)))
}

fn access_token(path: &Path) -> Result<String, BadInput> {
    let file = read::text(path, read::TOKEN)?;
    match held::find(&file.text, held::ACCESS_TOKEN) {
        Ok(Held::Token { token, .. }) => Ok(token),
        Ok(Held::Claims(_)) => Err(BadInput(format!("{} holds claims; expected an access token", file.name))),
        Err(what) => Err(BadInput(format!("{} holds {what}", file.name))),
    }
}
