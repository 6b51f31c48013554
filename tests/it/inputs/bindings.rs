//! Roles and near misses, from `--bindings`.

use serde_json::{Value, json};

use super::samples::{USERNAME, findings};
use super::saving::OTHER_WAYS;
use super::scene::{Scene, assert_bad_input, assert_finding};
use crate::support::yaml;

pub fn binding(name: &str, role: &str, kind: &str, subject: &str) -> Value {
    json!({
        "apiVersion": "rbac.authorization.k8s.io/v1", "kind": "ClusterRoleBinding", "metadata": {"name": name},
        "roleRef": {"apiGroup": "rbac.authorization.k8s.io", "kind": "ClusterRole", "name": role},
        "subjects": [{"kind": kind, "name": subject}],
    })
}

fn explain(scene: &Scene, bindings: impl AsRef<[u8]>) -> Value {
    scene.report(|| scene.explain(&["--token", &scene.token, "--bindings", "-"]).stdin(&bindings))
}

#[test]
fn a_list_or_a_manifest_gives_the_same_roles_however_it_was_saved() {
    let scene = Scene::new();
    let mut own = binding("mia", "edit", "User", USERNAME);
    own["kind"] = json!("RoleBinding");
    let items = [binding("readers", "view", "Group", "sso:qa"), own, binding("others", "admin", "Group", "sso:ops")];
    let list = json!({"apiVersion": "v1", "kind": "List", "items": items});
    let expected = json!([
        {"role": "ClusterRole view", "binding": "ClusterRoleBinding readers", "subject": "group sso:qa"},
        {"role": "ClusterRole edit", "namespace": "default", "binding": "RoleBinding default/mia", "subject": format!("user {USERNAME}")},
    ]);
    for text in [format!("{list:#}\n"), yaml::write(&list), items.each_ref().map(yaml::write).join("---\n")] {
        for (way, save) in OTHER_WAYS {
            let report = explain(&scene, save(&text));
            assert_eq!((&report["roles"], &report["findings"]), (&expected, &json!([])), "{way}");
        }
    }
}

#[test]
fn a_near_miss_names_both_spellings() {
    let scene = Scene::new();
    for (kind, subject, words) in [
        ("Group", "dev", r#"admins names group "dev"; this user is in "sso:dev""#),
        ("Group", "oidc:/Dev", r#"this user is in "sso:dev""#),
        ("User", "sso:dev", "kind: Group"),
        ("User", "mia@example.com", r#"this user is "sso:mia@example.com""#),
        ("User", "u-42", "the token's sub claim"),
    ] {
        let report = explain(&scene, binding("admins", "admin", kind, subject).to_string());
        assert_finding(&report, "binding-near-miss", words);
    }
}

#[test]
fn a_stranger_is_no_near_miss() {
    let scene = Scene::new();
    let report = explain(&scene, binding("admins", "admin", "Group", "sso:devops").to_string());
    assert!(findings(&report, "binding-near-miss").is_empty());
    assert_finding(&report, "no-bindings", "--user=sso:mia@example.com");
}

#[test]
fn a_file_without_bindings_is_bad_input() {
    let scene = Scene::new();
    let run = scene.explain(&["--token", &scene.token, "--bindings", "auth.yaml"]);
    assert_bad_input(&run.output(), "kubectl get clusterrolebindings");
}
