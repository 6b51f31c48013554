//! Where a case's provider is served: its host name, certificates and handshake.

use std::collections::HashMap;
use std::net::Ipv4Addr;

use serde::Deserialize;
use serde_json::{Map, Value, json};
use tokio::net::TcpSocket;

use super::template::merged;
use crate::support::pki::{Certificate, Profile};
use crate::support::process::Folder;
use crate::support::provider::{Handshake, Provider};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SitePlan {
    host: Option<String>,
    /// Changes to a sound authority, issuers first. `root` is always there, and signs any that has no `issuer`.
    authorities: Map<String, Value>,
    /// Changes to a sound server certificate, which is named `leaf`.
    leaf: Map<String, Value>,
    /// What the provider sends after its leaf.
    sends: Vec<String>,
    handshake: Handshake,
}

pub struct Site {
    pub provider: Provider,
    pub folder: Folder,
    pub host: Option<String>,
    certificates: HashMap<String, Certificate>,
    /// Bound but not listening, so that its port refuses connections and nothing else can take it.
    closed: TcpSocket,
}

impl Site {
    pub fn start(plan: SitePlan) -> Self {
        let mut certificates = HashMap::new();
        let mut issue = |name: &str, sound: Profile, changes: Value| {
            let mut fields = merged(json!(sound), &changes);
            let issuer = fields.as_object_mut().unwrap().remove("issuer").unwrap_or(json!("root"));
            let profile = Profile::deserialize(fields).unwrap();
            let certificate = match issuer.as_str().unwrap() {
                issuer if issuer == name => profile.self_signed(),
                issuer => profile.issued_by(&certificates[issuer]),
            };
            certificates.insert(name.to_owned(), certificate);
        };
        issue("root", Profile::authority("root"), json!({}));
        for (name, changes) in plan.authorities {
            issue(&name, Profile::authority(&name), changes);
        }
        issue("leaf", Profile::server("leaf"), plan.leaf.into());

        let sent = ["leaf"].into_iter().chain(plan.sends.iter().map(String::as_str));
        let chain: Vec<_> = sent.map(|name| certificates[name].clone()).collect();
        let closed = TcpSocket::new_v4().unwrap();
        closed.bind((Ipv4Addr::LOCALHOST, 0).into()).unwrap();
        Self {
            provider: Provider::start(&chain, &plan.handshake),
            folder: Folder::new(),
            host: plan.host,
            certificates,
            closed,
        }
    }

    pub fn base_url(&self) -> String {
        format!("https://{}:{}", self.host.as_deref().unwrap_or("127.0.0.1"), self.provider.port())
    }

    pub fn closed_url(&self) -> String {
        format!("https://{}", self.closed.local_addr().unwrap())
    }

    pub fn certificate(&self, name: &str) -> &Certificate {
        &self.certificates[name]
    }
}
