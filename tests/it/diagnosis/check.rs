//! `tokenwhy check`

use std::io;
use std::net::{Ipv4Addr, Shutdown, TcpStream};
use std::sync::{Arc, Barrier};
use std::thread;

use base64::prelude::*;
use serde_json::{Value, json};
use tokio::net::TcpSocket;

use super::scene::{DIALECTS, Dialect, Report, changed, command, structured};
use crate::support::http::Listener;
use crate::support::keys;
use crate::support::pki::{Certificate, Profile, ROOT, SERVER};
use crate::support::process::in_repository;
use crate::support::product::Run;
use crate::support::provider::{DISCOVERY_PATH, Delivery, Handshake, Provider, Reply, configuration, discovery, entry};

const STEPS: [&str; 5] = ["lookup", "connect", "tls", "discovery", "keys"];

fn check(settings: &str) -> Report {
    Report::of(command("check", settings))
}

fn trusting(issuer: &str) -> String {
    configuration(&[entry(issuer, &ROOT.pem())])
}

fn keys_at(provider: &Provider, base: &str) {
    provider.route(DISCOVERY_PATH, Reply::json(&discovery(&provider.url(), base)));
}

/// Those before the step have passed and those after it are skipped, and all that were tried have a time.
#[track_caller]
fn assert_stops_at(report: &Report, step: &str, verdict: &str, id: &str) {
    assert_eq!(report.ends(verdict).complaints(), [id]);
    let stop = STEPS.iter().position(|name| *name == step).unwrap();
    let own = if verdict == "unknown" { "unknown" } else { "failed" };
    for (index, name) in STEPS.iter().enumerate() {
        let found = &report.json["providers"][0]["steps"][index];
        let status = if index < stop {
            "passed"
        } else if index == stop {
            own
        } else {
            "skipped"
        };
        assert_eq!([&found["step"], &found["status"]], [name, status], "{}", report.output.stdout);
        assert_eq!(found["milliseconds"].is_number(), index <= stop);
    }
}

#[test]
fn a_working_provider_passes_every_step_in_every_dialect() {
    let provider = Provider::working();
    for dialect in DIALECTS {
        let settings = dialect.file(&dialect.entry(&provider.url(), &json!({})));
        let report = Report::of(command("check", &settings).args(&["--strict"]));
        let steps = report.ends("accepted").json["providers"][0]["steps"].as_array().unwrap();
        assert_eq!(steps.iter().map(|step| &step["status"]).collect::<Vec<_>>(), ["passed"; 5]);
        let text = command("check", &settings).output().success();
        assert!(text.starts_with("OK  1 of 1 provider working from this machine, 0 warnings\n"), "{text}");
        assert_eq!(text.matches(" ms  ").count(), STEPS.len(), "{text}");
    }
}

#[test]
fn a_name_that_cannot_be_looked_up_is_unknown() {
    // A label of more than 63 bytes fits no DNS query, so the resolver fails without sending one.
    let report = check(&trusting(&format!("https://{}.invalid", "a".repeat(70))));
    assert_stops_at(&report, "lookup", "unknown", "unreachable");
}

#[test]
fn a_refused_connection_fails() {
    let closed = TcpSocket::new_v4().unwrap();
    closed.bind((Ipv4Addr::LOCALHOST, 0).into()).unwrap();
    let report = check(&trusting(&format!("https://{}", closed.local_addr().unwrap())));
    assert_stops_at(&report, "connect", "rejected", "connection-refused");
}

#[test]
fn tls_is_judged_with_only_the_bundle() {
    let provider = Provider::working();
    let other = Profile::authority("Other Root").self_signed();
    assert_stops_at(&check(&configuration(&[entry(&provider.url(), &other.pem())])), "tls", "rejected", "ca-missing");
    let demanding = Handshake { demands_client_certificate: true, ..Handshake::default() };
    let provider = Provider::start(std::slice::from_ref(&SERVER), &demanding);
    assert_stops_at(&check(&trusting(&provider.url())), "tls", "rejected", "tls-handshake");
}

#[test]
fn a_bad_document_fails_its_own_step() {
    let only_secret = json!({"keys": [{"kty": "oct", "k": "c2VjcmV0"}]});
    for (path, reply, step, id) in [
        (DISCOVERY_PATH, Reply::new(503, "busy"), "discovery", "http-status"),
        (DISCOVERY_PATH, Reply::new(200, "<html>"), "discovery", "bad-answer"),
        (DISCOVERY_PATH, Reply::json(&json!({"issuer": "https://other.test"})), "discovery", "discovery-issuer"),
        ("/keys", Reply::new(404, ""), "keys", "http-status"),
        ("/keys", Reply::json(&json!({"keys": []})), "keys", "key-not-published"),
        ("/keys", Reply::json(&json!({"keys": [{"kty": "AKP"}]})), "keys", "key-undecodable"),
        ("/keys", Reply::json(&only_secret), "keys", "algorithm"),
    ] {
        let provider = Provider::working();
        provider.route(path, reply);
        assert_stops_at(&check(&trusting(&provider.url())), step, "rejected", id);
    }
}

#[test]
fn a_document_that_never_comes_is_unknown() {
    let provider = Provider::working();
    provider.route("/keys", Reply { delivery: Delivery::Stall, ..Reply::new(200, "") });
    let report = Report::of(command("check", &trusting(&provider.url())).args(&["--timeout", "1"]));
    assert_eq!(report.ends("unknown").complaints(), ["timed-out"]);
}

#[test]
fn flags_that_allow_none_of_the_published_keys_fail() {
    let provider = Provider::working();
    provider.route("/keys", Reply::json(&json!({"keys": [keys::public_jwk("p256")]})));
    let report = check(&Dialect::Flags.file(&Dialect::Flags.entry(&provider.url(), &json!({}))));
    report.ends("rejected").says("algorithm", &["RS256", "only EC", "--oidc-signing-algs"]);
    check(&trusting(&provider.url())).ends("accepted");
}

#[test]
fn the_host_of_the_keys_may_need_another_ca() {
    let root = Profile::authority("Key Host Root").self_signed();
    let (provider, key_host) =
        (Provider::working(), Provider::working_with(&[Profile::server("keys").issued_by(&root)]));
    keys_at(&provider, &key_host.url());
    let report = check(&trusting(&provider.url()));
    assert_stops_at(report.says("ca-missing", &["Key Host Root", "jwks_uri"]), "keys", "rejected", "ca-missing");
    let both = check(&configuration(&[entry(&provider.url(), &(ROOT.pem() + &root.pem()))]));
    assert!(both.ends("accepted").json["providers"][0]["steps"][4]["detail"].to_string().contains("Key Host Root"));
}

#[test]
fn refused_settings_say_who_refuses_and_reach_for_nothing() {
    let provider = Provider::working();
    let nvke = |changes| Dialect::Nvke.file(&Dialect::Nvke.entry(&provider.url(), &changes));
    for (settings, who) in [
        (structured(&provider, &json!({"issuer": {"audiences": []}})), "the server would not start"),
        (nvke(json!({"usernamePrefix": "system:"})), "NVKE's controller would refuse"),
        (nvke(json!({})) + "nkeOIDCAuth: {enabled: true}\n", "Helm would refuse"),
    ] {
        assert_eq!(check(&settings).ends("invalid-config").json["providers"], json!([]));
        let text = command("check", &settings).output().stdout;
        assert!(text.starts_with(&format!("INVALID CONFIG  {who}")), "{text}");
    }
    assert!(provider.requests().is_empty());
}

/// The warnings leave the verdict alone, unless the run is strict.
#[track_caller]
fn assert_warns(settings: &str, ids: &[&str]) {
    assert_eq!(check(settings).ends("accepted").complaints(), ids, "{settings}");
    let strict = command("check", settings).args(&["--strict"]).output();
    assert_eq!(strict.code, Some(i32::from(!ids.is_empty())));
    assert_eq!(strict.stdout.contains("--strict counts"), !ids.is_empty());
}

#[test]
fn a_certificate_near_expiry_is_a_warning() {
    let lasting = |days, profile| Profile { days: (-1, days), ..profile };
    let ids = |leaf_days, root_days, ids| {
        let root: Certificate = lasting(root_days, Profile::authority("Own Root")).self_signed();
        let provider = Provider::working_with(&[lasting(leaf_days, Profile::server("sso")).issued_by(&root)]);
        assert_warns(&configuration(&[entry(&provider.url(), &root.pem())]), ids);
    };
    ids(20, 365, &["certificate-expiring"]);
    ids(365, 20, &["certificate-expiring"]);
    ids(22, 22, &[]);
}

#[test]
fn keys_over_plain_http_and_a_private_key_in_the_bundle_are_warnings() {
    let provider = Provider::working();
    let careless = configuration(&[entry(&provider.url(), &(ROOT.pem() + &ROOT.key_pem()))]);
    assert_warns(&careless, &["private-key-in-bundle"]);
    assert!(!command("check", &careless).output().stdout.contains(ROOT.key_pem().lines().nth(1).unwrap()));
    keys_at(&provider, &provider.plain_url());
    assert_warns(&trusting(&provider.url()), &["plain-http"]);
}

fn by_expression(part: &str, text: &str) -> Value {
    json!({"claimMappings": {part: {"claim": null, "prefix": null, "expression": text}}})
}

fn by_prefix(part: &str, prefix: &str) -> Value {
    json!({"claimMappings": {part: {"prefix": prefix}}})
}

#[test]
fn a_mapping_that_can_give_system_names_is_a_warning() {
    let provider = Provider::working();
    let guard = json!({"userValidationRules": [{"expression": "user.groups.all(g, !g.startsWith('system:'))"}]});
    for (changes, ids) in [
        (by_prefix("groups", ""), &["system-name"][..]),
        (by_prefix("groups", "sys"), &["system-name"]),
        (by_prefix("username", ""), &["system-name"]),
        (by_expression("groups", "claims.realm_access.roles"), &["system-name"]),
        (by_expression("groups", "claims.resource_access.kubernetes.roles"), &["system-name"]),
        (by_expression("groups", "claims.roles.split(',').map(g, g)"), &["system-name"]),
        (by_expression("username", "claims.sub"), &["system-name"]),
        (by_expression("groups", "dyn(claims.groups).map(g, 'sso:' + g)"), &[]),
        (by_expression("groups", "dyn(claims.groups).filter(g, !g.startsWith('system:'))"), &[]),
        (changed(by_prefix("groups", ""), &guard), &[]),
    ] {
        assert_warns(&structured(&provider, &changes), ids);
    }
    // NVKE writes such rules itself.
    let bare = json!({"usernamePrefix": null, "groupsPrefix": null});
    assert_warns(&Dialect::Nvke.file(&Dialect::Nvke.entry(&provider.url(), &bare)), &[]);
}

#[test]
fn providers_that_can_give_each_others_names_are_a_warning() {
    let (first, second) = (Provider::working(), Provider::working());
    let beside = |changes: Value| {
        let own = changed(by_prefix("username", "b:"), &by_prefix("groups", "b:"));
        configuration(&[first.entry(), changed(changed(second.entry(), &own), &changes)])
    };
    assert_warns(&beside(json!({})), &[]);
    assert_warns(&beside(by_prefix("username", "sso:")), &["names-overlap"; 2]);
    assert_warns(&beside(by_prefix("groups", "sso:partner:")), &["names-overlap"]);
    assert_warns(&beside(by_expression("username", "'sso:' + claims.sub")), &["names-overlap"; 2]);
    let findings = &check(&beside(by_prefix("username", "sso:"))).json["findings"];
    assert_ne!(findings[0]["fix"], findings[1]["fix"]);
}

#[test]
fn an_email_that_nothing_verifies_is_a_warning() {
    let provider = Provider::working();
    let unchecked = by_expression("username", "'sso:' + claims['email']");
    let settings = structured(&provider, &unchecked);
    assert_warns(&settings, &["email-unchecked"]);
    let fix = check(&settings).finding("email-unchecked")["fix"].as_str().unwrap().to_owned();
    assert_warns(&format!("{settings}  claimValidationRules:\n  {}\n", fix.split('`').nth(1).unwrap()), &[]);
}

/// Settings with a warning that has a place of its own, and an error that has none.
fn sarif_log() -> Value {
    let provider = Provider::working();
    provider.route("/keys", Reply::new(500, ""));
    let output = command("check", &structured(&provider, &by_prefix("groups", ""))).args(&["-o", "sarif"]).output();
    assert_eq!(output.code, Some(1));
    output.json().unwrap()
}

#[test]
fn sarif_has_a_rule_and_a_place_for_each_result() {
    let log = sarif_log();
    let run = &log["runs"][0];
    assert_eq!([&log["version"], &run["tool"]["driver"]["name"]], ["2.1.0", "tokenwhy"]);
    let rules = run["tool"]["driver"]["rules"].as_array().unwrap();
    let results = run["results"].as_array().unwrap().iter().map(|result| {
        let place = &result["locations"][0]["physicalLocation"];
        assert!(rules.iter().any(|rule| rule["id"] == result["ruleId"]));
        assert!(result["message"]["text"].as_str().unwrap().contains(". Fix: "));
        json!([result["ruleId"], result["level"], place["artifactLocation"]["uri"], place["region"]["startColumn"]])
    });
    let expected =
        json!([["http-status", "error", "settings.yaml", 5], ["system-name", "warning", "settings.yaml", 7]]);
    assert_eq!(results.collect::<Value>(), expected);
}

#[test]
fn sarif_points_at_the_file_that_holds_encoded_settings() {
    let encoded = BASE64_STANDARD.encode(trusting("http://sso.example.test"));
    let secret = json!({"apiVersion": "v1", "kind": "Secret", "data": {"auth.yaml": encoded}});
    let log = command("check", &secret.to_string()).args(&["-o", "sarif"]).output().json().unwrap();
    let place = &log["runs"][0]["results"][0]["locations"][0]["physicalLocation"];
    assert_eq!(json!([place["artifactLocation"]["uri"], place["region"]["startLine"]]), json!(["settings.yaml", 1]));
}

#[test]
#[ignore = "needs Node.js: see docs/testing.md"]
fn sarif_is_valid_against_its_schema() {
    let validate = |log: &Value| {
        let run = Run::new("node").args(&[in_repository("tests/provider/validate-sarif.js")]);
        run.env("PATH", &std::env::var("PATH").unwrap()).stdin(log.to_string()).output()
    };
    let provider = Provider::working();
    validate(&command("check", &trusting(&provider.url())).args(&["-o", "sarif"]).output().json().unwrap()).success();
    let mut log = sarif_log();
    validate(&log).success();
    log["runs"][0]["results"][0]["level"] = "fatal".into();
    assert!(validate(&log).stderr.contains("level"));
}

#[test]
fn all_providers_are_asked_at_once() {
    const PROVIDERS: usize = 64;
    // No provider answers until all have been called, so those that pass were in flight beside the silent ones.
    let (provider, all_called) = (Provider::working(), Arc::new(Barrier::new(PROVIDERS)));
    let (port, gate) = (provider.port(), all_called.clone());
    let answering = Listener::start(move |mut client| {
        gate.wait();
        let mut server = TcpStream::connect((Ipv4Addr::LOCALHOST, port))?;
        let (mut from_client, mut to_server) = (client.try_clone()?, server.try_clone()?);
        thread::spawn(move || io::copy(&mut from_client, &mut to_server));
        io::copy(&mut server, &mut client)?;
        client.shutdown(Shutdown::Both)
    });
    let silent = Listener::start(move |mut client| {
        all_called.wait();
        io::copy(&mut client, &mut io::sink()).map(drop)
    });
    let entries: Vec<_> = (0..PROVIDERS)
        .map(|index| {
            let issuer = format!("https://{}/{index}", [&answering, &silent][index % 2].address);
            provider.route(&format!("/{index}{DISCOVERY_PATH}"), Reply::json(&discovery(&issuer, &provider.url())));
            entry(&issuer, &ROOT.pem())
        })
        .collect();
    let report = check(&configuration(&entries));
    let verdicts: Vec<_> =
        report.ends("unknown").json["providers"].as_array().unwrap().iter().map(|it| &it["verdict"]).collect();
    assert_eq!(verdicts, ["accepted", "unknown"].repeat(PROVIDERS / 2));
    report.says("timed-out", &["did not finish the TLS handshake"]);
}
