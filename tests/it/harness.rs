//! The harness's own tests, where a fault would let other tests pass for the wrong reason.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};

use crate::support::apiserver::{self, Launch};
use crate::support::pki::{Profile, ROOT};
use crate::support::provider::{self, Provider, Reply};
use crate::support::token::{self, Signer};
use crate::support::{http, yaml};

#[test]
fn written_yaml_reads_back() {
    let document = json!({"list": [{"pem": ROOT.pem(), "empty": []}, ["1", 1, null]], "map": {"text": "a: b\n"}});
    assert_eq!(yaml::read(&yaml::write(&document)), document);
}

#[test]
fn provider_checks_the_bearer_and_logs_requests() {
    let provider = Provider::working();
    provider.route("/private", Reply { bearer: Some("right".into()), ..Reply::json(&json!([1])) });
    let get = |bearer| http::exchange(provider.port(), "GET", "/private", bearer, &Value::Null).unwrap();

    assert_eq!(get("right"), (200, json!([1])));
    assert_eq!(get("wrong").0, 401);
    assert_eq!(provider.requests()[1].header("authorization"), Some("Bearer wrong"));
}

#[test]
#[ignore = "needs kube-apiserver"]
fn real_server_says_why_it_does_not_start() {
    let refusal = Launch::with_flags(&["--oidc-client-id=kubernetes"]).start().err().unwrap();
    assert!(refusal.starts_with("oidc-issuer-url and oidc-client-id must be specified together"), "{refusal}");
    assert!(apiserver::minor_version() >= 30);
}

#[test]
#[ignore = "needs kube-apiserver and kubectl"]
fn real_server_applies_bindings_to_tokens_and_certificates() {
    let provider = Provider::working();
    let server =
        Launch::with_configuration(provider::configuration(&[provider.entry()])).rbac().client_ca().start().unwrap();
    let token = Signer::default().token(&token::claims(&provider.url()));
    assert_eq!(server.authenticate(&token).unwrap()["username"], "sso:mia@example.com");

    let binding = json!({
        "metadata": {"name": "developers"},
        "roleRef": {"kind": "ClusterRole", "name": "cluster-admin"},
        "subjects": [{"kind": "Group", "name": "sso:dev"}],
    });
    server.create("/apis/rbac.authorization.k8s.io/v1/clusterrolebindings", &binding);
    let outsider = Profile::client("noor", "guests").issued_by(&ROOT);
    let certificate = json!({
        "client-certificate-data": BASE64_STANDARD.encode(outsider.pem()),
        "client-key-data": BASE64_STANDARD.encode(outsider.key_pem()),
    });

    let list_as = |user| server.kubectl(user, &["get", "namespaces"]).output();
    assert!(list_as(certificate).stderr.contains(r#"User "noor" cannot list"#));
    assert!(list_as(json!({"token": token})).success().contains("kube-system"));
}
