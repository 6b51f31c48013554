//! `oidc-provider` from npm, behind the test CA: a provider that owes nothing to this project.

use std::process::Command;

use serde::Deserialize;
use serde_json::{Value, json};

use super::pki::{ROOT, SERVER};
use super::process::{Daemon, Folder, free_port, in_repository};
use super::product::Run;
use super::token::AUDIENCE;

/// Where the account's claims other than `sub` can be read.
#[derive(PartialEq)]
pub enum Claims {
    InIdTokenAndUserinfo,
    OnlyInUserinfo,
}

#[derive(Deserialize)]
pub struct Tokens {
    pub id_token: String,
    pub access_token: String,
}

pub struct RealProvider {
    pub issuer: String,
    pub port: u16,
    settings_file: String,
    folder: Folder,
    _daemon: Daemon,
}

impl RealProvider {
    /// `account` holds `sub`, and any of `email`, `email_verified` and `groups`.
    pub fn start(account: &Value, claims: Claims) -> Self {
        assert!(in_repository("tests/provider/node_modules").exists(), "run scripts/install-test-tools");
        let (folder, port) = (Folder::new(), free_port());
        let issuer = format!("https://127.0.0.1:{port}");
        let settings = json!({
            "issuer": issuer, "certificate": SERVER.pem(), "key": SERVER.key_pem(), "clientId": AUDIENCE,
            "account": account, "claimsInIdToken": claims == Claims::InIdTokenAndUserinfo,
        });
        let settings_file = folder.write("settings.json", settings.to_string());
        let mut daemon = Daemon::start(Command::new("node").args([&script("serve.js"), &settings_file]));
        daemon.wait_for_port(port);
        Self { issuer, port, settings_file, folder, _daemon: daemon }
    }

    pub fn log_in(&self) -> Tokens {
        let login = Run::new("node")
            .args(&[&script("login.js"), &self.settings_file])
            .env("PATH", &std::env::var("PATH").unwrap())
            .env("NODE_EXTRA_CA_CERTS", &self.folder.write("ca.crt", ROOT.pem()));
        serde_json::from_str(&login.output().success()).unwrap()
    }
}

fn script(name: &str) -> String {
    in_repository("tests/provider").join(name).display().to_string()
}
