//! What the fuzz targets share. Nothing here opens a socket or a file.

use std::sync::Arc;

use jiff::Timestamp;
use tokenwhy::go::json::{Json, Object};
use tokenwhy::replay::Authenticator;
use tokenwhy::replay::documents::Offline;
use tokenwhy::replay::fault::Verdict;
use tokenwhy::report::{self, Page};
use tokenwhy::settings::{self, Options, Settings};
use tokenwhy::source::Source;
use tokenwhy::token::Credential;

pub const CLAIMS: &str = r#"{"iss": "https://idp.example", "aud": "kubernetes", "exp": 4000000000, "sub": "u-1",
    "email": "é@example.com", "email_verified": true, "groups": ["dev", ""], "level": 3, "ratio": 0.5, "none": null,
    "realm_access": {"roles": ["a", 1], "k8s-cli": {}}}"#;

const SETTINGS: &str = r#"
apiVersion: apiserver.config.k8s.io/v1
kind: AuthenticationConfiguration
jwt:
- issuer: {url: "https://idp.example", audiences: [kubernetes]}
  claimMappings:
    username: {claim: email, prefix: ""}
    groups: {claim: groups, prefix: "idp:"}
    extra: [{key: example.com/roles, valueExpression: claims.realm_access.roles}]
  claimValidationRules: [{claim: sub, requiredValue: u-1}, {expression: "claims.level < 5"}]
"#;

pub fn claims() -> Object {
    Json::parse(CLAIMS.as_bytes()).unwrap().as_object().unwrap().clone()
}

/// As if from a cluster, so that no path in them is opened.
pub fn load(source: Arc<Source>) -> Option<Settings> {
    settings::load(&[source], &Options { from_cluster: true, ..Options::default() }).ok()
}

pub fn sound_settings() -> Settings {
    load(Source::new("auth.yaml", SETTINGS)).unwrap()
}

/// Goes all the way to both reports, which must be safe to print.
pub fn explain(settings: &Settings, keys: &Source, credential: &Credential) -> Verdict {
    let authenticator = Authenticator::new(settings, &Offline, Timestamp::UNIX_EPOCH).with_keys(keys);
    let explanation =
        tokenwhy::diagnose::explain(&authenticator, credential, &authenticator.replay(credential), Vec::new());
    for report in [report::explain::text(&explanation, Page::new(false)), report::explain::json(&explanation)] {
        assert!(!report.contains(|c: char| c.is_control() && c != '\n'), "{report:?}");
    }
    explanation.verdict
}
