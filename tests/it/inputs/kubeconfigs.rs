//! With no token given, the one that kubectl would send.

use serde_json::{Value, json};

use super::samples::{SECRET, USERNAME};
use super::scene::{Scene, assert_accepted, assert_bad_input, assert_finding, certificate_user, plugin, printing};
use crate::support::apiserver::{self, program};
use crate::support::process::Folder;
use crate::support::product::{Run, tokenwhy};
use crate::support::yaml;

fn kubeconfig(users: &[(&str, Value)]) -> String {
    apiserver::kubeconfig("https://cluster.example", users)
}

/// Users that send the scene's token, and words for where it comes from. `.kube/token` and `.kube/empty` must exist.
fn users_with_the_token(scene: &Scene) -> Vec<(Value, &'static str)> {
    let token = &scene.token;
    let provider =
        json!({"id-token": token, "refresh-token": SECRET, "idp-issuer-url": scene.provider.url(), "client-id": "a"});
    let mut beside_plugin = plugin("exit 1");
    beside_plugin["token"] = json!(token);
    vec![
        (json!({"token": token}), "the field token of"),
        (json!({"tokenFile": "token", "token": SECRET}), "the field tokenFile of"),
        (json!({"tokenFile": "absent", "token": token}), "the field token of"),
        (json!({"tokenFile": "empty", "token": token}), "the field token of"),
        (json!({"auth-provider": {"name": "oidc", "config": provider}}), "auth-provider"),
        (printing(&scene.exec_credential()), "the exec plugin"),
        (printing(&yaml::write(&serde_json::from_str(&scene.exec_credential()).unwrap())), "the exec plugin"),
        (beside_plugin, "the field token of"),
    ]
}

fn with_token_files(run: Run, scene: &Scene) -> Run {
    run.file(".kube/token", format!("{}\n", scene.token)).file(".kube/empty", "")
}

fn explain_as(scene: &Scene, user: &Value) -> Value {
    scene.report(|| {
        with_token_files(scene.explain(&[]), scene).file(".kube/config", kubeconfig(&[("login", user.clone())]))
    })
}

#[test]
fn each_kind_of_user_gives_its_token_and_origin() {
    let scene = Scene::new();
    for (user, origin) in users_with_the_token(&scene) {
        let report = explain_as(&scene, &user);
        assert_accepted(&report);
        assert_finding(&report, "input-origin", origin);
    }
}

#[test]
fn a_user_without_a_token_gives_unknown_and_the_reason() {
    let scene = Scene::new();
    let mut absent = plugin("");
    (absent["exec"]["command"], absent["exec"]["installHint"]) = (json!("./absent"), json!("Ask the platform team"));
    for (user, id, words) in [
        (certificate_user("root", "ops"), "client-certificate", "not a token"),
        (json!({}), "no-token", "has no token"),
        (json!({"token": "REDACTED"}), "no-token", "--raw"),
        (json!({"tokenFile": "absent"}), "no-token", "absent"),
        (plugin("exit 3"), "no-token", "failed with exit status 3"),
        (printing(SECRET), "no-token", "other than an ExecCredential"),
        (printing(&scene.exec_credential().replace("/v1", "/v1beta1")), "no-token", "which the kubeconfig asks for"),
        (
            printing(
                &scene
                    .exec_credential()
                    .replace(r#""token""#, r#""expirationTimestamp":"2030-01-01 10:00:00","token""#),
            ),
            "no-token",
            "RFC 3339",
        ),
        (absent, "no-token", "Ask the platform team"),
    ] {
        let report = explain_as(&scene, &user);
        assert_eq!((&report["verdict"], &report["steps"][0]["status"]), (&json!("unknown"), &json!("passed")));
        assert_finding(&report, id, words);
    }
}

/// Users whose sound token kubectl does not send, and words for why.
fn users_that_kubectl_refuses(scene: &Scene) -> Vec<(Value, &'static str)> {
    let config = json!({"id-token": scene.token, "idp-issuer-url": scene.provider.url(), "client-id": "a"});
    let (mut with_both, mut with_number) = (printing(&scene.exec_credential()), printing(&scene.exec_credential()));
    with_both["auth-provider"] = json!({"name": "oidc", "config": config});
    with_number["exec"]["args"].as_array_mut().unwrap().push(json!(8000));
    vec![
        (json!({"token": scene.token, "username": "mia", "password": SECRET}), "username or password"),
        (json!({"auth-provider": {"name": "azure", "config": config}}), "no auth-provider \"azure\""),
        (json!({"auth-provider": {"name": "oidc", "config": {"id-token": scene.token}}}), "idp-issuer-url"),
        (with_both, "both"),
        (with_number, "quotes"),
    ]
}

#[test]
fn a_token_that_kubectl_would_not_send_gets_a_warning() {
    let scene = Scene::new();
    for (user, words) in users_that_kubectl_refuses(&scene) {
        assert_finding(&explain_as(&scene, &user), "token-not-sent", words);
    }
    let user = || ("login", json!({"token": scene.token}));
    for (config, words) in
        [(apiserver::kubeconfig("http://cluster.example", &[user()]), "http"), (kubeconfig(&[user(), user()]), "two")]
    {
        assert_finding(&scene.report(|| scene.explain(&[]).file(".kube/config", &config)), "token-not-sent", words);
    }
}

#[test]
fn a_token_from_a_kubeconfig_is_not_repaired() {
    let scene = Scene::new();
    let report = explain_as(&scene, &json!({"token": format!("Bearer {}", scene.token)}));
    assert_eq!((&report["verdict"], &report["step"]), (&json!("rejected"), &json!("token")));
}

#[test]
fn files_merge_with_the_first_definition_winning() {
    let scene = Scene::new();
    let explain = |args: &[&str]| {
        let first = "kind: Config\nusers:\n- {name: login, user: {tokenFile: token}}\n";
        let second = kubeconfig(&[("login", json!({"token": SECRET})), ("admin", certificate_user("root", "ops"))]);
        let run = scene.explain(args).env("KUBECONFIG", "absent:a/first:empty:second").file("empty", "");
        run.file("a/first", first).file("a/token", &scene.token).file("second", second)
    };
    assert_accepted(&scene.report(|| explain(&[])));
    assert_finding(&scene.report(|| explain(&["--context", "admin"])), "client-certificate", "\"admin\"");
    assert_eq!(scene.report(|| explain(&["--kubeconfig", "second"]))["verdict"], "rejected");
    assert_bad_input(&explain(&["--context", "prod"]).output(), "it has: login, admin");
    assert_bad_input(&explain(&["--kubeconfig", "absent"]).output(), "cannot read a kubeconfig");
}

#[test]
fn a_kubeconfig_in_the_wrong_place_is_never_executed() {
    let (scene, folder) = (Scene::new(), Folder::new());
    let mark = folder.path().join("ran");
    let config = folder.write("config", kubeconfig(&[("login", plugin(&format!(": > {}", mark.display())))]));
    assert_bad_input(&scene.explain(&["--token-file", &config]).output(), "only for a file passed as --kubeconfig");
    assert_bad_input(&scene.explain(&["--claims", &config]).output(), "expected decoded claims");
    assert_bad_input(&tokenwhy(&["explain", "-c", &config, "--token", &scene.token]).output(), "is a kubeconfig");
    assert!(!mark.exists());
    scene.explain(&["--kubeconfig", &config]).output();
    assert!(mark.exists());
}

#[test]
#[ignore = "needs kube-apiserver and kubectl"]
fn kubectl_sends_the_same_token_and_runs_a_plugin_the_same_way() {
    let (scene, folder) = (Scene::new(), Folder::new());
    let server = scene.server(&scene.sample("auth.yaml"));
    for (user, _) in users_with_the_token(&scene) {
        let shown = with_token_files(server.kubectl(user.clone(), &["auth", "whoami"]), &scene).output();
        assert!(shown.stdout.contains(USERNAME), "{user}: {shown:#?}");
    }
    for (user, words) in users_that_kubectl_refuses(&scene) {
        assert_eq!(server.kubectl(user, &["auth", "whoami"]).output().code, Some(1), "{words}");
    }

    let record = folder.path().join("record");
    let script = format!(
        r#"printf '["%s", "%s", %s]' "$0" "$REALM" "$KUBERNETES_EXEC_INFO" > {}; printf %s '{}'"#,
        record.display(),
        scene.exec_credential()
    );
    let mut user = plugin(&script);
    user["exec"]["args"].as_array_mut().unwrap().push(json!("two words"));
    (user["exec"]["env"], user["exec"]["provideClusterInfo"]) =
        (json!([{"name": "REALM", "value": "staff"}]), json!(true));
    let config = folder.write("config", server.kubeconfig(&[("login", user)]));
    let [theirs, ours] = [Run::new(program("kubectl")).args(&["auth", "whoami"]), scene.explain(&[])].map(|run| {
        assert!(run.env("KUBECONFIG", &config).output().success().contains(USERNAME));
        let seen: Value = serde_json::from_slice(&std::fs::read(&record).unwrap()).unwrap();
        std::fs::remove_file(&record).unwrap();
        seen
    });
    assert_eq!(ours, theirs);
}
