//! `--live`: the cluster's own answer beside the prediction.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::samples::{self, CLIENT_ID, USERNAME, findings};
use super::scene::{Scene, assert_accepted, assert_finding, certificate_user, plugin, printing};
use crate::support::apiserver::{ADMIN_TOKEN, kubeconfig, minor_version};
use crate::support::http::Head;
use crate::support::pki::Profile;
use crate::support::process::free_port;
use crate::support::product::tokenwhy;
use crate::support::provider::{Handshake, Provider};
use crate::support::token::Signer;
use crate::support::yaml;

fn explain(scene: &Scene, config: &str, args: &[&str]) -> Value {
    scene.report(|| scene.explain(&["--live"]).args(args).file(".kube/config", config))
}

#[test]
fn a_cluster_that_cannot_be_asked_leaves_the_prediction_standing() {
    let scene = Scene::new();
    let stranger = Provider::start(&[Profile::server("Stranger").self_signed()], &Handshake::default());
    let users = [("login", json!({"token": scene.token})), ("admin", plugin("exit 1"))];
    let unverified =
        kubeconfig(&stranger.url(), &users).replace("server:", "insecure-skip-tls-verify: true\n    server:");
    for (config, words) in [
        (kubeconfig(&format!("https://127.0.0.1:{}", free_port()), &users), "refused the connection"),
        (kubeconfig(&stranger.url(), &users), "does not verify"),
        (kubeconfig(&stranger.plain_url(), &users), "not an https URL"),
        (unverified, "insecure-skip-tls-verify"),
    ] {
        let report = explain(&scene, &config, &["--admin-context", "admin"]);
        assert_accepted(&report);
        assert_finding(&report, "cluster-unavailable", words);
        assert_finding(&report, "cluster-unavailable", "exec plugin");
    }
    assert!(stranger.requests().is_empty());
}

#[test]
#[ignore = "needs kube-apiserver and kubectl"]
fn agrees_and_sends_nothing_but_the_token() {
    let scene = Scene::new();
    let server = scene.server(&scene.sample("auth.yaml"));
    let mut with_certificate = certificate_user("root", "system:masters");
    with_certificate["token"] = json!(scene.token);
    let shown = server.kubectl(with_certificate.clone(), &["auth", "whoami"]).output().success();
    assert!(shown.contains("root"), "the certificate would win if it were sent: {shown}");

    let impersonating = json!({"token": scene.token, "as": "root", "as-groups": ["system:masters"]});
    for user in [printing(&scene.exec_credential()), with_certificate, impersonating] {
        let report = explain(&scene, &server.kubeconfig(&[("login", user)]), &[]);
        assert_accepted(&report);
        assert_eq!((&report["live"]["agrees"], &report["live"]["user"]), (&json!(true), &report["user"]));
    }

    let config = server.kubeconfig(&[("admin", certificate_user("root", "system:masters"))]);
    let run = |args: &[&str]| {
        let run = tokenwhy(&["explain", "--live", "--root", ".", "--token", &scene.token]).args(args);
        run.file(".kube/config", &config).file("kind.yaml", scene.sample("kind.yaml").replace("v1.33.1", "v1.30.0"))
    };
    let without_settings = scene.report(|| run(&[]));
    assert_eq!(without_settings["verdict"], "unknown");
    assert_eq!(without_settings["live"]["user"]["username"], USERNAME);
    let settings = scene.report(|| run(&["-c", "kind.yaml"]))["steps"][0].to_string();
    assert!(settings.contains(&format!("Kubernetes 1.{}", minor_version())), "{settings}");
}

#[test]
#[ignore = "needs kube-apiserver"]
fn differs_when_the_server_runs_older_settings() {
    let scene = Scene::new();
    let server = scene.server(&scene.sample("auth.yaml").replace(CLIENT_ID, "retired").replace("sso:", "old:"));
    let config =
        server.kubeconfig(&[("login", json!({"token": scene.token})), ("admin", json!({"token": ADMIN_TOKEN}))]);

    let report = explain(&scene, &config, &[]);
    assert_eq!((&report["live"]["verdict"], &report["live"]["agrees"]), (&json!("rejected"), &json!(false)));
    assert_finding(&report, "live-differs", "not in effect");
    assert_finding(&report, "live-differs", "--admin-context");

    let report = explain(&scene, &config, &["--admin-context", "admin"]);
    assert_eq!(report["live"]["serverError"], server.authenticate(&scene.token).unwrap_err());
    assert!(report["roles"].is_null(), "a rejected token has no roles: {report:#}");
    assert_eq!(findings(&report, "live-differs")[0]["notes"].as_array().unwrap().len(), 1, "{report:#}");

    let mut for_both = samples::claims(&scene.provider.url(), "");
    for_both["aud"] = json!(["retired", CLIENT_ID]);
    let token = Signer::default().token(&for_both);
    assert_finding(&explain(&scene, &config, &["--token", &token]), "live-differs", "old:mia@example.com");

    let added = Scene::new();
    let report = explain(&added, &config, &["--token", &added.token, "--admin-context", "admin"]);
    assert_finding(&report, "live-differs", "no provider for this token's issuer");
}

#[test]
#[ignore = "needs kube-apiserver"]
fn an_admin_context_of_another_server_gets_no_token() {
    let (scene, elsewhere) = (Scene::new(), Provider::working());
    let server = scene.server(&scene.sample("auth.yaml").replace(CLIENT_ID, "retired"));
    let mut config =
        yaml::read(&server.kubeconfig(&[("login", json!({"token": scene.token})), ("admin", json!({"token": "a"}))]));
    let mut other = config["clusters"][0].clone();
    (other["name"], other["cluster"]["server"]) = (json!("other"), json!(elsewhere.url()));
    config["clusters"].as_array_mut().unwrap().push(other);
    config["contexts"][1]["context"]["cluster"] = json!("other");

    assert_finding(
        &explain(&scene, &config.to_string(), &["--admin-context", "admin"]),
        "cluster-unavailable",
        "another server",
    );
    assert_eq!(elsewhere.requests().iter().map(Head::target).collect::<BTreeSet<_>>(), ["/version"].into());
}
