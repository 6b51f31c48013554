//! A working provider, its settings in any dialect, and the reports on them.

use base64::prelude::*;
use serde_json::{Value, json};

use crate::support::pki::ROOT;
use crate::support::product::{Output, Run, tokenwhy};
use crate::support::provider::{Provider, configuration};
use crate::support::token::{self, AUDIENCE, Signer};
use crate::support::yaml;

pub const CLIENT_SECRET: &str = "client-secret-3f9a";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dialect {
    Structured,
    Flags,
    Nvke,
    Gke,
}

pub const DIALECTS: &[Dialect] = &[Dialect::Structured, Dialect::Flags, Dialect::Nvke, Dialect::Gke];

/// Objects merge key by key, and null removes a key.
pub fn changed(mut base: Value, changes: &Value) -> Value {
    let Some(changes) = changes.as_object() else { return changes.clone() };
    if !base.is_object() {
        base = json!({});
    }
    for (key, change) in changes {
        match change {
            Value::Null => drop(base.as_object_mut().unwrap().shift_remove(key)),
            _ => base[key] = changed(base[key].take(), change),
        }
    }
    base
}

impl Dialect {
    /// A provider's entry, from settings under NVKE's names.
    pub fn entry(self, issuer: &str, changes: &Value) -> Value {
        let sound = json!({
            "name": "corp", "issuerURL": issuer, "audiences": [AUDIENCE], "usernameClaim": "email",
            "usernamePrefix": "sso:", "groupsClaim": "groups", "groupsPrefix": "sso:", "caBundle": ROOT.pem(),
        });
        let it = changed(sound, changes);
        let required = it["requiredClaims"].as_object().and_then(|claims| claims.iter().next());
        let entry = match self {
            Self::Nvke => it.clone(),
            Self::Structured => json!({
                "issuer": {"url": it["issuerURL"], "audiences": it["audiences"], "certificateAuthority": it["caBundle"]},
                "claimMappings": {
                    "username": {"claim": it["usernameClaim"], "prefix": it["usernamePrefix"]},
                    "groups": it.get("groupsClaim").map(|claim| json!({"claim": claim, "prefix": it["groupsPrefix"]})),
                },
                "claimValidationRules": required.map(|(claim, value)| [json!({"claim": claim, "requiredValue": value})]),
            }),
            Self::Flags => json!({
                "oidc-issuer-url": it["issuerURL"], "oidc-client-id": it["audiences"][0], "oidc-ca-file": "ca.crt",
                "oidc-username-claim": it["usernameClaim"], "oidc-username-prefix": it["usernamePrefix"],
                "oidc-groups-claim": it["groupsClaim"], "oidc-groups-prefix": it["groupsPrefix"],
                "oidc-required-claim": required.map(|(claim, value)| format!("{claim}={}", value.as_str().unwrap())),
            }),
            Self::Gke => json!({
                "issuerURI": it["issuerURL"], "clientID": it["audiences"][0], "clientSecret": CLIENT_SECRET,
                "kubectlRedirectURI": "http://localhost:9000/callback", "scopes": "email,offline_access",
                "certificateAuthorityData": it["caBundle"].as_str().map(|pem| BASE64_STANDARD.encode(pem)),
                "userClaim": it["usernameClaim"], "userPrefix": it["usernamePrefix"],
                "groupsClaim": it["groupsClaim"], "groupPrefix": it["groupsPrefix"],
            }),
        };
        changed(json!({}), &entry)
    }

    pub fn file(self, entry: &Value) -> String {
        match self {
            Self::Structured => configuration(std::slice::from_ref(entry)),
            Self::Nvke => yaml::write(&json!({"oidc": {"providers": [entry]}})),
            Self::Gke => client_config(&[json!({"name": "corp", "oidc": entry})]),
            Self::Flags => (entry.as_object().unwrap().iter())
                .map(|(name, value)| format!("--{name}={}\n", shlex::try_quote(value.as_str().unwrap()).unwrap()))
                .collect(),
        }
    }
}

pub fn client_config(entries: &[Value]) -> String {
    let api_version = "authentication.gke.io/v2alpha1";
    yaml::write(&json!({"apiVersion": api_version, "kind": "ClientConfig", "spec": {"authentication": entries}}))
}

pub fn sign(issuer: &str, changes: &Value) -> String {
    Signer::default().token(&changed(token::claims(issuer), changes))
}

/// The test root is in `ca.crt`.
pub fn command(name: &str, settings: &str) -> Run {
    tokenwhy(&[name, "-c", "settings.yaml"]).file("settings.yaml", settings).file("ca.crt", ROOT.pem())
}

pub fn with_token(name: &str, settings: &str, token: &str) -> Run {
    command(name, settings).args(&["--token-file", "token"]).file("token", token)
}

pub fn explain(settings: &str, token: &str) -> Report {
    Report::of(with_token("explain", settings, token))
}

/// A file whose one entry is the provider's ordinary one, with changes.
pub fn structured(provider: &Provider, changes: &Value) -> String {
    configuration(&[changed(provider.entry(), changes)])
}

#[derive(Debug)]
pub struct Report {
    pub json: Value,
    pub output: Output,
}

impl Report {
    pub fn of(run: Run) -> Self {
        let output = run.args(&["-o", "json"]).output();
        let json = output.json().unwrap_or_else(|_| panic!("no report: {output:#?}"));
        assert!(!output.stdout.contains(CLIENT_SECRET));
        Self { json, output }
    }

    /// As in `rejected at audience`. The exit code must be the verdict's.
    #[track_caller]
    pub fn ends(&self, expected: &str) -> &Self {
        let verdict = self.json["verdict"].as_str().unwrap();
        let step = self.json["step"].as_str().filter(|_| verdict != "invalid-config");
        let found = step.map_or(verdict.to_owned(), |step| format!("{verdict} at {step}"));
        assert_eq!(found, expected, "{}", self.output.stdout);
        let codes = [("accepted", 0), ("rejected", 1), ("invalid-config", 3), ("unknown", 4)];
        assert!(codes.contains(&(verdict, self.output.code.unwrap())), "{verdict}: {:?}", self.output.code);
        self
    }

    /// As in `mia in dev, qa`, without `system:authenticated`.
    #[track_caller]
    pub fn accepts(&self, expected: &str) -> &Self {
        let user = &self.ends("accepted").json["user"];
        let groups = user["groups"].as_array().unwrap().iter().map(|group| group.as_str().unwrap());
        let groups: Vec<_> = groups.filter(|group| *group != "system:authenticated").collect();
        let found = format!("{} in {}", user["username"].as_str().unwrap(), groups.join(", "));
        assert_eq!(found.trim_end_matches(" in "), expected, "{}", self.output.stdout);
        self
    }

    fn findings(&self) -> impl Iterator<Item = &Value> {
        self.json["findings"].as_array().unwrap().iter()
    }

    #[track_caller]
    pub fn finding(&self, id: &str) -> &Value {
        let found = self.findings().find(|finding| finding["id"] == id);
        found.unwrap_or_else(|| panic!("no finding {id}: {}", self.output.stdout))
    }

    /// The finding's message or fix has each of the words.
    #[track_caller]
    pub fn says(&self, id: &str, words: &[&str]) -> &Self {
        let told = ["message", "fix"].map(|part| self.finding(id)[part].as_str().unwrap()).join("\n");
        words.iter().for_each(|word| assert!(told.contains(word), "no {word:?} in: {told}"));
        self
    }

    /// The ids of the errors and warnings.
    pub fn complaints(&self) -> Vec<&str> {
        self.findings().filter(|it| it["severity"] != "note").map(|it| it["id"].as_str().unwrap()).collect()
    }
}
