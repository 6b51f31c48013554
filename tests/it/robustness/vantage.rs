//! What only this machine sees gives no verdict; `--jwks` and `--at` take its network and clock out of it.

use serde_json::{Value, json};

use crate::support::keys::public_jwk;
use crate::support::pki::ROOT;
use crate::support::process::free_port;
use crate::support::product::Run;
use crate::support::setup::Setup;

const EXPLAIN: &str = "explain -c auth.yaml --token-file token -o json";

fn summary(run: Run) -> Value {
    let report = run.output().json().unwrap();
    json!([report["verdict"], report["findings"][0]["id"]])
}

#[test]
fn a_failure_through_this_machines_proxy_is_unknown() {
    let (setup, issuer) = (Setup::new(), "https://login.test");
    let run = setup.run(EXPLAIN).env("HTTPS_PROXY", &format!("me:hidden@127.0.0.1:{}", free_port()));
    let run = run
        .file("auth.yaml", setup.settings(json!({"issuer/url": issuer})))
        .file("token", setup.token(json!({"iss": issuer})));
    let output = run.output();
    assert_eq!((output.code, &output.json().unwrap()["findings"][0]["id"]), (Some(4), &json!("proxy-failed")));
    assert!(!output.stdout.contains("hidden"));
}

#[test]
fn a_root_of_this_machine_is_not_the_servers() {
    let setup = Setup::new();
    let run = |more: &str| {
        let settings = setup.settings(json!({"issuer/certificateAuthority": ""}));
        setup.run(&format!("{EXPLAIN}{more}")).file("auth.yaml", settings).file("root.crt", ROOT.pem())
    };
    assert_eq!(summary(run("")), json!(["rejected", "ca-missing"]));
    assert_eq!(summary(run("").env("SSL_CERT_FILE", "root.crt")), json!(["unknown", "local-root-only"]));
    assert_eq!(summary(run(" --ca-file root.crt")), json!(["accepted", "what-if"]));
}

#[test]
fn keys_from_a_file_need_no_network() {
    let setup = Setup::new();
    for (key, expected) in
        [("rsa2048", json!(["accepted", null])), ("rsa2048-next", json!(["rejected", "key-not-published"]))]
    {
        let run =
            setup.run(&format!("{EXPLAIN} --jwks keys")).file("keys", json!({"keys": [public_jwk(key)]}).to_string());
        assert_eq!(summary(run), expected);
    }
    assert!(setup.provider.requests().is_empty());
}

#[test]
fn the_time_can_be_chosen_to_the_second() {
    let setup = Setup::new();
    let token = setup.token(json!({"nbf": 1_000_000_060, "exp": 1_000_003_600}));
    for (time, expected) in [
        ("999999999", json!(["rejected", "token-not-yet-valid"])),
        ("2001-09-09T01:46:40Z", json!(["accepted", null])),
        ("1000003600", json!(["accepted", null])),
        ("2001-09-09T02:46:40.5Z", json!(["rejected", "token-expired"])),
        ("2200-01-01", json!(["rejected", "certificate-expired"])),
    ] {
        assert_eq!(summary(setup.run(&format!("{EXPLAIN} --at {time}")).file("token", &token)), expected, "{time}");
    }
}
