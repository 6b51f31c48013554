//! `render`

use serde_json::{Value, json};

use crate::support::apiserver::Launch;
use crate::support::pki::ROOT;
use crate::support::product::{Output, tokenwhy};
use crate::support::setup::Setup;
use crate::support::yaml;

/// The same provider in several dialects, each with something that is easy to render wrongly.
fn dialects(setup: &Setup) -> Vec<String> {
    let (issuer, ca) = (setup.provider.url(), ROOT.pem());
    let required = format!("--oidc-issuer-url={issuer} --oidc-client-id=kubernetes --oidc-ca-file=ca.crt");
    let nvke = json!({"oidc": {"providers": [{
        "name": "corp", "issuerURL": issuer, "audiences": ["kubernetes", "284731946201"], "caBundle": ca,
        "usernameClaim": "email", "usernamePrefix": "yes", "groupsClaim": "groups", "requiredClaims": {"sub": "u-42"},
    }]}, "spiffe": {"enabled": true, "trustDomain": "fleet.example"}});
    let openshift = json!({"apiVersion": "config.openshift.io/v1", "kind": "Authentication", "spec": {"type": "OIDC", "oidcProviders": [{
        "name": "corp", "issuer": {"issuerURL": issuer, "audiences": ["kubernetes"], "issuerCertificateAuthority": {"name": "corp"}},
        "claimMappings": {"username": {"claim": "sub"}, "groups": {"claim": "groups"}},
    }]}});
    vec![
        required.clone(),
        format!("{required} --oidc-username-claim=email --oidc-groups-claim=groups '--oidc-groups-prefix=a: #b' --oidc-required-claim=sub=u-42"),
        format!("{required} --oidc-username-prefix=-"),
        yaml::write(&nvke),
        yaml::write(&openshift),
        setup.settings(json!({"claimMappings/extra": [{"key": "example.com/note", "valueExpression": "claims.sub +\n ': # \"x\"'\n"}]})),
    ]
}

fn run(arguments: &[&str], settings: &str, token: &str) -> Output {
    tokenwhy(arguments)
        .args(&["-c", "settings", "--ca-file", "ca.crt"])
        .file("settings", settings)
        .file("ca.crt", ROOT.pem())
        .file("token", token)
        .output()
}

fn user(settings: &str, token: &str) -> Value {
    run(&["explain", "--token-file", "token", "-o", "json"], settings, token).json().unwrap()["user"].take()
}

fn tokens(setup: &Setup) -> [String; 3] {
    [json!({}), json!({"sub": "another"}), json!({"groups": ["spiffe://fleet.example/a"]})]
        .map(|change| setup.token(change))
}

#[test]
fn the_file_gives_the_identities_of_its_source() {
    let setup = Setup::new();
    for settings in dialects(&setup) {
        assert!(user(&settings, &setup.token(json!({}))).is_object(), "{settings}");
        for format in ["yaml", "json"] {
            let file = run(&["render", "-o", format], &settings, "").success();
            tokens(&setup).iter().for_each(|token| assert_eq!(user(&file, token), user(&settings, token), "{file}"));
        }
    }
}

#[test]
#[ignore = "needs kube-apiserver"]
fn a_real_server_starts_on_the_file_and_gives_the_same_identities() {
    let setup = Setup::new();
    for settings in dialects(&setup) {
        let file = run(&["render"], &settings, "").success();
        let server = Launch::with_configuration(&file).start().unwrap();
        for token in tokens(&setup) {
            assert_eq!(server.authenticate(&token).unwrap_or(Value::Null), user(&settings, &token), "{file}");
        }
    }
}

#[test]
fn it_says_what_a_file_cannot_express() {
    let output = run(&["render", "--kubernetes-version", "1.33"], &dialects(&Setup::new())[0], "");
    assert!(output.stderr.contains("cannot limit signing algorithms to RS256"), "{output:?}");
    assert!(output.success().starts_with("apiVersion: apiserver.config.k8s.io/v1beta1\n"));
}

#[test]
fn it_prints_no_file_that_would_lack_its_ca() {
    let output = tokenwhy(&["render", "-c", "-"]).stdin(&dialects(&Setup::new())[0]).output();
    assert_eq!((output.code, &*output.stdout), (Some(4), ""));
    assert!(output.stderr.contains("ca.crt is not at hand"), "{output:?}");
}
