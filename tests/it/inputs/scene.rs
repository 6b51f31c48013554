//! A working provider with its settings and a token, and the kubeconfig users that could hold that token.

use base64::prelude::*;
use serde_json::{Value, json};

use super::samples::{self, SECRET, USERNAME, findings};
use crate::support::apiserver::{ApiServer, Launch};
use crate::support::pki::{Profile, ROOT};
use crate::support::product::{Output, Run, tokenwhy};
use crate::support::provider::Provider;

pub const EXEC_API: &str = "client.authentication.k8s.io/v1";

pub struct Scene {
    pub provider: Provider,
    pub token: String,
}

impl Scene {
    pub fn new() -> Self {
        let provider = Provider::working();
        Self { token: samples::token(&provider.url()), provider }
    }

    pub fn sample(&self, name: &str) -> String {
        samples::sample(name, &self.provider.url())
    }

    /// `explain` with sound settings.
    pub fn explain(&self, args: &[&str]) -> Run {
        tokenwhy(&["explain", "-c", "auth.yaml"]).args(args).file("auth.yaml", self.sample("auth.yaml"))
    }

    /// A real server with RBAC on, ready to judge the token by these settings.
    pub fn server(&self, settings: &str) -> ApiServer {
        let server = Launch::with_configuration(settings).rbac().client_ca().start().unwrap();
        server.authenticate(&self.token).ok();
        server
    }

    pub fn exec_credential(&self) -> String {
        json!({"apiVersion": EXEC_API, "kind": "ExecCredential", "status": {"token": self.token}}).to_string()
    }

    /// Runs both formats, shows the text under `--nocapture`, and returns the JSON. Neither may hold a secret.
    pub fn report(&self, run: impl Fn() -> Run) -> Value {
        let [text, json] = ["text", "json"].map(|format| run().args(&["-o", format]).output());
        println!("{}{}", text.stdout, text.stderr);
        let signature = self.token.rsplit('.').next().unwrap();
        for shown in [&text.stdout, &text.stderr, &json.stdout] {
            assert!(!shown.contains(signature) && !shown.contains(SECRET), "{shown}");
        }
        json.json().unwrap_or_else(|_| panic!("{json:#?}"))
    }
}

/// A user whose exec plugin is this shell script.
pub fn plugin(script: &str) -> Value {
    json!({"exec": {"apiVersion": EXEC_API, "interactiveMode": "Never", "command": "/bin/sh", "args": ["-c", script]}})
}

pub fn printing(text: &str) -> Value {
    plugin(&format!("printf %s '{text}'"))
}

pub fn certificate_user(name: &str, group: &str) -> Value {
    let client = Profile::client(name, group).issued_by(&ROOT);
    let [certificate, key] = [client.pem(), client.key_pem()].map(|pem| BASE64_STANDARD.encode(pem));
    json!({"client-certificate-data": certificate, "client-key-data": key})
}

#[track_caller]
pub fn assert_accepted(report: &Value) {
    assert_eq!(report["user"]["username"], USERNAME, "{report:#}");
}

#[track_caller]
pub fn assert_finding(report: &Value, id: &str, words: &str) {
    let has_words = |finding: &&Value| finding.to_string().replace("\\\"", "\"").contains(words);
    assert!(findings(report, id).iter().any(has_words), "no {id} with {words:?} in {report:#}");
}

#[track_caller]
pub fn assert_bad_input(output: &Output, words: &str) {
    assert_eq!((output.code, &*output.stdout, output.stderr.lines().count()), (Some(2), "", 1), "{output:#?}");
    assert!(output.stderr.contains(words) && !output.stderr.contains(SECRET), "no {words:?} in {output:#?}");
}
