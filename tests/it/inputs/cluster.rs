//! `--admin-context`: settings and bindings read from a real server.

use std::time::Duration;

use serde_json::{Value, json};

use super::bindings::binding;
use super::samples::findings;
use super::scene::{Scene, assert_accepted, assert_finding, certificate_user};
use crate::support::apiserver::{ADMIN_TOKEN, ApiServer};
use crate::support::product::tokenwhy;
use crate::support::yaml;

const RBAC: &str = "/apis/rbac.authorization.k8s.io/v1";
const CLIENT_CONFIGS: &str = "/apis/authentication.gke.io/v2alpha1/namespaces/kube-public/clientconfigs";

fn explain(scene: &Scene, server: &ApiServer, args: &[&str]) -> Value {
    let config = server.kubeconfig(&[
        ("login", json!({"token": scene.token})),
        ("admin", certificate_user("root", "system:masters")),
        ("guest", certificate_user("guest", "guests")),
    ]);
    scene.report(|| {
        let run = tokenwhy(&["explain"]).args(args).file(".kube/config", &config);
        run.file("auth.yaml", scene.sample("auth.yaml")).file("node/srv/idp/ca.crt", scene.sample("ca.crt"))
    })
}

fn define_client_config(server: &ApiServer) {
    let schema = json!({"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}});
    let definition = json!({
        "metadata": {"name": "clientconfigs.authentication.gke.io"},
        "spec": {
            "group": "authentication.gke.io", "scope": "Namespaced",
            "names": {"plural": "clientconfigs", "kind": "ClientConfig"},
            "versions": [{"name": "v2alpha1", "served": true, "storage": true, "schema": schema}],
        },
    });
    server.create("/apis/apiextensions.k8s.io/v1/customresourcedefinitions", &definition);
    let is_served = |_| {
        server.status_of(CLIENT_CONFIGS) == 200 || {
            std::thread::sleep(Duration::from_millis(100));
            false
        }
    };
    assert!((0..600).any(is_served));
}

#[test]
#[ignore = "needs kube-apiserver"]
fn finds_the_settings_that_have_the_tokens_issuer() {
    let [pod, nvke, gke] = [(); 3].map(|()| Scene::new());
    let server = pod.server(&pod.sample("auth.yaml"));
    let as_admin = |scene, args: &[&str]| explain(scene, &server, &[&["--admin-context", "admin"], args].concat());
    let report = as_admin(&pod, &[]);
    assert_eq!(report["verdict"], "unknown");
    assert_finding(&report, "no-settings", "managed control plane");

    server.create("/api/v1/namespaces/kube-system/serviceaccounts", &json!({"metadata": {"name": "default"}}));
    server.create("/api/v1/namespaces/kube-system/pods", &yaml::read(&pod.sample("pod.yaml")));
    server.create("/api/v1/namespaces", &json!({"metadata": {"name": "nvke-system"}}));
    server.create("/api/v1/namespaces/nvke-system/configmaps", &yaml::read(&nvke.sample("nvke-config-map.yaml")));
    define_client_config(&server);
    server.create(CLIENT_CONFIGS, &yaml::read(&gke.sample("client-config.yaml")));

    for (scene, origin) in [
        (&pod, "Pod kube-system/kube-apiserver-cp1"),
        (&nvke, "ConfigMap nvke-system/nvke-controller-config"),
        (&gke, "ClientConfig kube-public/default"),
    ] {
        let report = as_admin(scene, &["--root", "node"]);
        assert_accepted(&report);
        assert_finding(&report, "input-origin", origin);
    }
    assert_finding(&as_admin(&pod, &[]), "file-not-at-hand", "/etc/idp/ca.crt");

    let denied = explain(&pod, &server, &["--admin-context", "guest"]);
    assert_eq!(findings(&denied, "cluster-unavailable").len(), 1, "{denied:#}");
    assert_finding(&denied, "cluster-unavailable", "cannot list resource \"pods\"");
}

#[test]
#[ignore = "needs kube-apiserver and kubectl"]
fn reads_bindings_past_one_page_as_kubectl_lists_them() {
    let scene = Scene::new();
    let server = scene.server(&scene.sample("auth.yaml"));
    let crowd = (0..500).map(|index| binding(&format!("crowd-{index}"), "view", "User", &format!("user-{index}")));
    // The server lists by name, so these come on the second page.
    let last = [binding("viewers", "view", "Group", "sso:qa"), binding("wheel", "admin", "Group", "dev")];
    for binding in crowd.chain(last) {
        server.create(&format!("{RBAC}/clusterrolebindings"), &binding);
    }
    let mut editors = binding("editors", "edit", "Group", "sso:dev");
    editors["kind"] = json!("RoleBinding");
    server.create(&format!("{RBAC}/namespaces/default/rolebindings"), &editors);

    let report = explain(&scene, &server, &["-c", "auth.yaml", "--admin-context", "admin"]);
    let roles = report["roles"].as_array().unwrap().iter().filter(|it| it["subject"] != "group system:authenticated");
    let own: Vec<_> = roles.map(|role| &role["binding"]).collect();
    assert_eq!(own, ["ClusterRoleBinding viewers", "RoleBinding default/editors"]);
    assert_finding(&report, "binding-near-miss", r#"wheel names group "dev"; this user is in "sso:dev""#);

    for format in ["yaml", "json"] {
        let get = ["get", "clusterrolebindings,rolebindings", "-A", "-o", format];
        let listed = server.kubectl(json!({"token": ADMIN_TOKEN}), &get).output().success();
        let from_file = scene.report(|| scene.explain(&["--token", &scene.token, "--bindings", "-"]).stdin(&listed));
        assert_eq!(from_file["roles"], report["roles"]);
        assert_eq!(findings(&from_file, "binding-near-miss"), findings(&report, "binding-near-miss"));
    }

    let denied = explain(&scene, &server, &["-c", "auth.yaml", "--admin-context", "guest"]);
    assert_accepted(&denied);
    assert_finding(&denied, "cluster-unavailable", "cannot list clusterrolebindings or rolebindings");
    assert!(denied["roles"].is_null() && findings(&denied, "no-bindings").is_empty(), "{denied:#}");
}
