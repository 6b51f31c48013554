//! The harness's own tests, where a fault would let other tests pass for the wrong reason.

use std::io::{Read, Write};
use std::net::TcpStream;

use base64::Engine;
use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD};
use serde_json::{Value, json};

use crate::support::apiserver::{self, Launch};
use crate::support::pki::{Profile, ROOT};
use crate::support::provider::{self, Delivery, Provider, Reply};
use crate::support::real_provider::{Claims, RealProvider};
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
fn provider_can_send_without_end() {
    let provider = Provider::working();
    provider.route("/flood", Reply { delivery: Delivery::Endless, ..Reply::new(200, "") });
    let mut socket = TcpStream::connect(provider.plain_url().trim_start_matches("http://")).unwrap();
    socket.write_all(b"GET /flood HTTP/1.1\r\n\r\n").unwrap();

    assert_eq!(socket.take(1 << 24).read_to_end(&mut Vec::new()).unwrap(), 1 << 24);
}

#[test]
#[ignore = "needs oidc-provider"]
fn real_provider_can_keep_groups_for_its_userinfo_endpoint() {
    let account = json!({"sub": "u-42", "groups": ["dev"]});
    let provider = RealProvider::start(&account, Claims::OnlyInUserinfo);
    let tokens = provider.log_in();

    let claims = BASE64_URL_SAFE_NO_PAD.decode(tokens.id_token.split('.').nth(1).unwrap()).unwrap();
    let claims: Value = serde_json::from_slice(&claims).unwrap();
    assert_eq!((&claims["sub"], claims.get("groups")), (&account["sub"], None));
    let userinfo = http::exchange(provider.port, "GET", "/me", &tokens.access_token, &Value::Null).unwrap();
    assert_eq!(userinfo, (200, account));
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
