//! The live source of documents. With the cluster client, which it also carries, the only code that opens sockets.

pub mod client;
mod failure;
mod key_exchange;
mod proxy;
pub mod route;
mod verifier;

use std::time::Duration;

use jiff::Timestamp;

use self::client::{Client, Peer};
use self::proxy::Proxies;
use self::route::Route;
use crate::replay::documents::{Documents, Session};
use crate::settings::Settings;
use crate::settings::provider::Provider;
use crate::version::Version;

pub use verifier::Trust;

/// What the user says about reaching anything at all.
#[derive(Clone, Debug)]
pub struct Options {
    pub timeout: Duration,
    /// `--resolve` and `--connect-to`.
    pub routes: Vec<Route>,
    /// The time at which to judge certificates, if not now.
    pub at: Option<Timestamp>,
}

pub struct Network {
    options: Options,
    proxies: Proxies,
    /// The pod's `hostAliases`, which unlike the user's routes do not get around a proxy.
    aliases: Vec<Route>,
    version: Version,
}

impl Network {
    /// The network as this machine sees it.
    pub fn local(options: &Options) -> Self {
        Self {
            options: options.clone(),
            proxies: Proxies::of_this_machine(),
            aliases: Vec::new(),
            version: Version::NEWEST,
        }
    }

    /// As near as can be to how the server sees it.
    pub fn of_server(settings: &Settings, options: &Options) -> Self {
        let pod = &settings.network;
        Self {
            options: options.clone(),
            proxies: pod.environment.as_deref().map_or_else(Proxies::of_this_machine, Proxies::of_pod),
            aliases: pod.host_aliases.iter().map(|(host, address)| Route::alias(host, *address)).collect(),
            version: settings.version,
        }
    }
}

impl Documents for Network {
    fn open<'a>(&'a self, provider: &'a Provider) -> Box<dyn Session + 'a> {
        let authority = &provider.authority;
        let trust = match &authority.roots {
            Some(roots) => Trust::Bundle(roots.clone()),
            None if authority.is_missing() => Trust::Missing,
            None => Trust::Public,
        };
        let proxy = provider.gke().map(|gke| gke.proxy.value.clone()).filter(|url| !url.is_empty());
        Box::new(Client::new(self, Peer { trust, proxy, name: None, identity: None }))
    }
}
