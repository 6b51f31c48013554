//! `tokenwhy whoami` beside `kubectl auth whoami`, which asks a real server.

use regex::Regex;
use serde_json::{Value, json};

use crate::support::apiserver::{ApiServer, Launch};
use crate::support::pki::{Profile, ROOT};
use crate::support::product::tokenwhy;
use crate::support::provider::{self, Provider};
use crate::support::real_provider::{Claims, RealProvider};
use crate::support::token::{self, AUDIENCE, Signer};
use crate::support::yaml;

/// Prints each pair of outputs, and describes those that differ.
fn differences_from_kubectl(server: &ApiServer, settings: &str, token: &str) -> Vec<String> {
    let user = server.authenticate(token).unwrap();
    let created = Regex::new(r#"(creationTimestamp"?: )"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ""#).unwrap();
    let difference = |format: &[&str]| {
        let theirs = server.kubectl(json!({"token": token}), &["auth", "whoami"]).args(format).output().success();
        let run = tokenwhy(&["whoami", "-c", "settings.yaml", "--token-file", "-"]).args(format);
        let ours = run.file("settings.yaml", settings).stdin(token).output().success();
        let options = format.join(" ");
        println!("$ kubectl auth whoami {options}\n{theirs}\n$ tokenwhy whoami {options}\n{ours}");
        let [theirs, ours] = [&theirs, &ours].map(|text| created.replace(text, "${1}TIME"));
        (ours != theirs).then(|| format!("kubectl:\n{theirs}\ntokenwhy:\n{ours}"))
    };
    let mut formats = vec![&["-o", "json"][..], &["-o", "yaml"]];
    // kubectl's table hands control characters to the terminal, which tokenwhy must not do.
    if !has_control_characters(&user) {
        formats.insert(0, &[]);
    }
    // Nor does it copy the odd things that kubectl's YAML does with these two.
    if user.to_string().contains(['\u{feff}', '\u{2028}']) {
        formats.retain(|format| format.contains(&"json"));
    }
    formats.into_iter().filter_map(difference).collect()
}

fn has_control_characters(value: &Value) -> bool {
    match value {
        Value::String(text) => text.chars().any(char::is_control),
        Value::Array(items) => items.iter().any(has_control_characters),
        Value::Object(map) => map.values().any(has_control_characters),
        _ => false,
    }
}

fn start_real_provider() -> RealProvider {
    let account = json!({"sub": "u-42", "email": "mia@example.com", "email_verified": true, "groups": ["dev", "qa"]});
    RealProvider::start(&account, Claims::InIdTokenAndUserinfo)
}

fn nvke_values(issuer: &str, bundle: &str) -> String {
    yaml::write(&json!({"oidc": {"providers": [{
        "name": "staff", "issuerURL": issuer, "audiences": [AUDIENCE], "caBundle": bundle,
        "usernameClaim": "email", "usernamePrefix": "sso:", "groupsClaim": "groups", "groupsPrefix": "sso:",
    }]}}))
}

#[test]
#[ignore = "needs kube-apiserver, kubectl and oidc-provider"]
fn matches_kubectl_for_a_real_login_and_nvke_values() {
    let provider = start_real_provider();
    // What NVKE renders, less its rules on reserved names, which this user does not meet.
    let configuration = provider::configuration(&[provider::entry(&provider.issuer, &ROOT.pem())]);
    let server = Launch::with_configuration(configuration).start().unwrap();

    let values = nvke_values(&provider.issuer, &ROOT.pem());
    let differences = differences_from_kubectl(&server, &values, &provider.log_in().id_token);
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

#[test]
#[ignore = "needs kube-apiserver, kubectl and oidc-provider"]
fn explain_names_the_missing_authority_where_kubectl_says_unauthorized() {
    let provider = start_real_provider();
    let token = provider.log_in().id_token;
    let wrong_bundle = Profile::authority("Retired Root").self_signed().pem();
    let configuration = provider::configuration(&[provider::entry(&provider.issuer, &wrong_bundle)]);
    let server = Launch::with_configuration(configuration).start().unwrap();
    server.authenticate_until(&token, |log| log.contains("unknown authority")).unwrap_err();

    let theirs = server.kubectl(json!({"token": token}), &["auth", "whoami"]).output();
    let ours = tokenwhy(&["explain", "-c", "values.yaml", "--token", &token])
        .file("values.yaml", nvke_values(&provider.issuer, &wrong_bundle))
        .output();
    println!("$ kubectl auth whoami\n{}\n$ tokenwhy explain\n{}", theirs.stderr, ours.stdout);

    assert!(theirs.stderr.contains("Unauthorized"), "{theirs:#?}");
    assert_eq!(ours.code, Some(1), "{ours:#?}");
    assert!(ours.stdout.contains("Test Root") && ours.stdout.contains("caBundle"), "{ours:#?}");
}

#[test]
#[ignore = "needs kube-apiserver and kubectl"]
fn matches_kubectl_for_awkward_identities() {
    let provider = Provider::working();
    let mut entry = provider.entry();
    entry["claimMappings"] = json!({
        "username": {"claim": "email", "prefix": ""},
        "groups": {"claim": "groups", "prefix": ""},
        "uid": {"claim": "sub"},
        "extra": (["z", "a10", "a9", "a_b", "a-b"].iter())
            .map(|key| json!({"key": format!("example.com/{key}"), "valueExpression": "claims.notes"}))
            .collect::<Value>(),
    });
    let configuration = provider::configuration(&[entry]);
    let server = Launch::with_configuration(&configuration).start().unwrap();

    let Value::Object(identities) = yaml::read(include_str!("../../testdata/awkward-identities.yaml")) else {
        panic!("expected a mapping of identities")
    };
    let mut differences = Vec::new();
    for (name, changes) in identities {
        let mut claims = token::claims(&provider.url());
        claims["notes"] = json!([]);
        claims.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        let found = differences_from_kubectl(&server, &configuration, &Signer::default().token(&claims));
        differences.extend(found.iter().map(|difference| format!("== {name}\n{difference}")));
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}
