//! The proxy variables and `hostAliases` of the server's pod apply in place of this machine's.

use serde_json::{Value, json};

use super::samples;
use super::scene::{assert_accepted, assert_finding};
use crate::support::pki::{Profile, ROOT};
use crate::support::process::free_port;
use crate::support::product::tokenwhy;
use crate::support::provider::{DISCOVERY_PATH, Handshake, Provider, Reply, discovery};
use crate::support::token::Signer;
use crate::support::{keys, tunnel, yaml};

const HOST: &str = "login.test";

/// A provider under a name that does not resolve, and its issuer.
fn named_provider() -> (Provider, String) {
    let mut profile = Profile::server(HOST);
    profile.extensions.insert("subjectAltName".into(), format!("DNS:{HOST}"));
    let provider = Provider::start(&[profile.issued_by(&ROOT)], &Handshake::default());
    let issuer = format!("https://{HOST}:{}", provider.port());
    provider.route(DISCOVERY_PATH, Reply::json(&discovery(&issuer, &issuer)));
    provider.route("/keys", Reply::json(&json!({"keys": [keys::public_jwk(&Signer::default().key)]})));
    (provider, issuer)
}

fn explain(variables: &[(&str, &str)], has_alias: bool) -> Value {
    let (_provider, issuer) = named_provider();
    let mut pod = yaml::read(&samples::sample("pod.yaml", &issuer));
    pod["spec"]["containers"][0]["env"] =
        variables.iter().map(|(name, it)| json!({"name": name, "value": it})).collect();
    if has_alias {
        pod["spec"]["hostAliases"] = json!([{"ip": "127.0.0.1", "hostnames": [HOST.to_uppercase()]}]);
    }
    let run = tokenwhy(&["explain", "-o", "json", "--root", ".", "--token", &samples::token(&issuer)]);
    let run = run.file("etc/kubernetes/manifests/kube-apiserver.yaml", pod.to_string());
    run.file("srv/idp/ca.crt", ROOT.pem()).output().json().unwrap()
}

#[test]
fn an_alias_or_the_pods_proxy_leads_to_the_issuer() {
    let tunnel = tunnel::start();
    assert_accepted(&explain(&[], true));
    assert_accepted(&explain(&[("https_proxy", &format!("http://{}", tunnel.address))], false));
}

#[test]
fn the_pods_dead_proxy_rejects_unless_the_issuer_is_exempt() {
    let dead = format!("http://127.0.0.1:{}", free_port());
    let report = explain(&[("HTTPS_PROXY", &dead)], true);
    assert_eq!(report["verdict"], "rejected", "{report:#}");
    assert_finding(&report, "proxy-failed", &dead);
    assert_accepted(&explain(&[("HTTPS_PROXY", &dead), ("NO_PROXY", ".test")], true));
}

#[test]
fn the_proxy_that_an_installer_gives_the_server_leads_to_the_issuer() {
    let ((_provider, issuer), tunnel) = (named_provider(), tunnel::start());
    let proxy = format!("http://{}", tunnel.address);
    let items = format!("extraEnvs: [{{name: HTTPS_PROXY, value: '{proxy}'}}]");
    for (name, indent, variables) in [
        ("cluster-configuration.yaml", 2, &items),
        ("cluster-api.yaml", 8, &items),
        ("talos.yaml", 4, &format!("env: {{https_proxy: '{proxy}'}}")),
    ] {
        let added = format!("{variables}\n{:indent$}extraArgs:", "");
        let settings = samples::sample(name, &issuer).replace("extraArgs:", &added);
        let run = tokenwhy(&["explain", "-c", "-", "-o", "json", "--ca-file", "ca.crt"]).file("ca.crt", ROOT.pem());
        assert_accepted(&run.args(&["--token", &samples::token(&issuer)]).stdin(settings).output().json().unwrap());
    }
}
