//! Seeded properties of every command.

use base64::prelude::*;
use serde_json::{Value, json};

use crate::support::keys::{private_jwk, public_jwk};
use crate::support::pki::ROOT;
use crate::support::provider::Reply;
use crate::support::setup::Setup;
use crate::support::token::Signer;
use crate::support::yaml;

const SECRET: &str = "s3cr3t-value";

/// One byte replaced, added or removed.
fn mutated(bytes: &[u8], alphabet: &[u8], random: &mut fastrand::Rng) -> Vec<u8> {
    let (mut bytes, at) = (bytes.to_vec(), random.usize(..bytes.len()));
    let added = [alphabet[random.usize(..alphabet.len())]];
    let (removed, added) = [(1, &added[..]), (0, &added[..]), (1, &[][..])][random.usize(..3)];
    bytes.splice(at..at + removed, added.iter().copied());
    bytes
}

#[test]
fn no_altered_token_is_accepted() {
    let (setup, mut random) = (Setup::new(), fastrand::Rng::with_seed(1));
    let signers =
        [("RS256", "rsa2048"), ("PS384", "rsa2048"), ("RS512", "rsa1024"), ("ES256", "p256"), ("ES512", "p521")];
    setup.provider.route("/keys", Reply::json(&json!({"keys": signers.map(|(_, key)| public_jwk(key))})));
    let every_byte: Vec<u8> = (0..=255).collect();
    for (alg, key) in signers {
        let token = Signer { alg: alg.into(), key: key.into(), salt: None }.token(&setup.claims(json!({})));
        let parts: Vec<_> = token.split('.').map(|part| BASE64_URL_SAFE_NO_PAD.decode(part).unwrap()).collect();
        let altered = (0..300).filter_map(|round| {
            let mut changed = parts.clone();
            changed[round % 3] = mutated(&parts[round % 3], &every_byte, &mut random);
            (changed != parts)
                .then(|| changed.iter().map(|part| BASE64_URL_SAFE_NO_PAD.encode(part)).collect::<Vec<_>>().join("."))
        });
        let list: Vec<_> = [token.clone()].into_iter().chain(altered).collect();
        let output = setup.run("whoami -c auth.yaml --tokens -").stdin(list.join("\n")).output().stdout;
        let accepted: Vec<_> = output.lines().map(|line| line.split('\t').nth(1) == Some("accepted")).collect();
        assert_eq!((accepted.len(), accepted.iter().rposition(|&it| it)), (list.len(), Some(0)), "{alg}");
    }
}

/// Settings with a secret in each place that one is found in practice.
fn settings_with_secrets(setup: &Setup) -> Vec<String> {
    let issuer = setup.provider.url();
    let gke = json!({"apiVersion": "authentication.gke.io/v2alpha1", "kind": "ClientConfig", "spec": {"authentication": [
        {"name": "a", "oidc": {"clientSecret": SECRET, "issuerURI": issuer, "clientID": "other", "scopes": "openid", "kubectlRedirectURI": "x"}},
        {"name": "b", "proxy": format!("http://me:{SECRET}@127.0.0.1:1"), "oidc": {
            "issuerURI": issuer, "clientSecret": SECRET, "clientID": "kubernetes", "scopes": "openid", "kubectlRedirectURI": "x",
        }},
    ]}});
    let talos = json!({"machine": {"type": "controlplane", "token": SECRET}, "cluster": {
        "secret": SECRET, "apiServer": {"extraArgs": {"oidc-issuer-url": issuer, "oidc-client-id": "other"}},
    }});
    vec![
        gke.to_string(),
        yaml::write(&gke),
        talos.to_string(),
        yaml::write(&talos),
        format!("kube-apiserver --oidc-issuer-url={issuer} --oidc-client-secret={SECRET} --oidc-client-id=other"),
        format!("kube-apiserver --etcd-password {SECRET} --oidc-client-secret {SECRET} --oidc-issuer-url={issuer}"),
        setup.settings(json!({"issuer/url": format!("https://me:{SECRET}@127.0.0.1:1")})),
        setup.settings(json!({"issuer/certificateAuthority": ROOT.key_pem()})),
        setup.settings(json!({"issuer/certificateAuthority": ROOT.key_pem().replace('\n', " ")})),
        setup.settings(json!({"issuer/certificateAuthority": ROOT.key_pem() + &ROOT.pem()})),
        setup.settings(json!({"claimMappings/groups": {"expression": "claims._claim_sources"}})),
        setup.settings(json!({"claimMappings/uid": {"claim": "_claim_sources"}})),
        setup.settings(json!({"claimValidationRules": [{"expression": "claims._claim_sources.a.size() == 0"}]})),
    ]
}

const COMMANDS: [&str; 11] = [
    "explain -c settings --token-file token",
    "explain -c settings --token-file token -o json",
    "whoami -c settings --token-file token",
    "whoami -c settings --tokens token -o json",
    "check -c settings",
    "check -c settings -o json",
    "check -c settings -o sarif",
    "render -c settings",
    "test suite -c settings -o junit",
    "diff auth.yaml settings --tokens token",
    "diff settings auth.yaml --suite suite -o json",
];

#[track_caller]
fn assert_discreet(setup: &Setup, command: &str, settings: &[u8], token: &str, more: &[&str]) {
    let suite = json!({"cases": [{"name": "a", "tokenFile": "token", "verdict": "accepted"}]}).to_string();
    let output = setup.run(command).file("settings", settings).file("token", token).file("suite", suite).output();
    let (printed, key) = (output.stdout + &output.stderr, ROOT.key_pem());
    let context = format!("{command}\n{}\n{printed}", String::from_utf8_lossy(settings));
    assert!(matches!(output.code, Some(0..=4)), "{context}");
    let secrets = [SECRET, &token[token.len() - 40..], &key.lines().nth(2).unwrap()[..24], "\x1b"];
    assert_eq!(secrets.iter().chain(more).find(|secret| printed.contains(**secret)), None, "{context}");
}

fn token_with_secrets(setup: &Setup, groups: Value) -> String {
    let source = json!({"a": {"endpoint": format!("{}/groups", setup.provider.url()), "access_token": SECRET}});
    let mut claims = setup.claims(
        json!({"email": "\u{1b}[2J", "_claim_names": {"groups": "a"}, "_claim_sources": source, "groups": groups}),
    );
    claims.as_object_mut().unwrap().retain(|_, value| !value.is_null());
    Signer::default().token(&claims)
}

#[test]
fn no_output_holds_a_secret_from_the_settings() {
    let setup = Setup::new();
    let token = token_with_secrets(&setup, json!(["dev"]));
    for settings in settings_with_secrets(&setup) {
        COMMANDS.iter().for_each(|command| assert_discreet(&setup, command, settings.as_bytes(), &token, &[]));
    }
}

#[test]
fn nor_does_it_when_the_settings_are_damaged() {
    let (setup, mut random) = (Setup::new(), fastrand::Rng::with_seed(2));
    let token = token_with_secrets(&setup, json!(["dev"]));
    // Only syntax is damaged, and with --jwks no damaged host name is ever looked up.
    for settings in &settings_with_secrets(&setup)[..4] {
        for _ in 0..60 {
            let mut damaged = settings.clone().into_bytes();
            let marks: Vec<_> = (0..damaged.len()).filter(|&at| b"\"{}[], \n".contains(&damaged[at])).collect();
            let at = marks[random.usize(..marks.len())];
            let replacement = mutated(&damaged[at..=at], b"\"'{}[],: \t\n", &mut random);
            damaged.splice(at..=at, replacement);
            let keys = crate::support::process::Folder::new();
            let command = format!("{} --jwks {}", COMMANDS[0], keys.write("keys", r#"{"keys": []}"#));
            assert_discreet(&setup, &command, &damaged, &token, &[]);
        }
    }
}

#[test]
fn no_output_holds_a_secret_that_a_provider_sends_back() {
    let private = private_jwk("rsa2048");
    let exponent = &private["d"].as_str().unwrap()[..24];
    let key_set = json!({"keys": [private, {"kty": "unheard-of"}]});
    for (path, reply) in [("/groups", Reply::new(401, format!("bad token {SECRET}"))), ("/keys", Reply::json(&key_set))]
    {
        let setup = Setup::new();
        setup.provider.route(path, reply);
        let (settings, token) = (setup.settings(json!({})), token_with_secrets(&setup, Value::Null));
        COMMANDS.iter().for_each(|command| assert_discreet(&setup, command, settings.as_bytes(), &token, &[exponent]));
    }
}

#[test]
fn a_token_in_the_wrong_place_is_not_repeated() {
    let setup = Setup::new();
    let token = setup.token(json!({}));
    for command in
        ["explain -c auth.yaml", "explain -c auth.yaml --token-file", "explain --token-file token -c", "test"]
    {
        assert_discreet(&setup, &format!("{command} {token}"), b"", &token, &[]);
    }
    assert_discreet(&setup, "explain -c token --token-file auth.yaml", b"", &token, &[]);
}
