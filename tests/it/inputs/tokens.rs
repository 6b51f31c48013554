//! The forms that a token or its claims come in, and input that is neither.

use serde_json::json;

use super::samples::{self, CLIENT_ID, SECRET};
use super::saving::{CLEAN, OTHER_WAYS};
use super::scene::{Scene, assert_accepted, assert_bad_input, assert_finding};
use crate::support::apiserver::kubeconfig;
use crate::support::product::tokenwhy;
use crate::support::yaml;

fn forms(scene: &Scene) -> Vec<(String, Option<(&'static str, &'static str)>)> {
    let token = &scene.token;
    let lines: Vec<_> = token.as_bytes().chunks(64).map(String::from_utf8_lossy).collect();
    let (repaired, origin) = (|words| Some(("token-repaired", words)), |words| Some(("input-origin", words)));
    vec![
        (format!("{token}\n"), None),
        (format!("Authorization: BEARER {token}\n"), repaired("Bearer")),
        (format!("'{token}'\n"), repaired("quotes")),
        (lines.join("\n"), repaired("line breaks")),
        (lines.join(" "), repaired("line breaks")),
        (format!("{token} expires soon\n"), repaired("text around")),
        (format!("curl -H \"Authorization: Bearer {token}\" https://cluster.example/api\n"), repaired("text around")),
        (format!("  id-token: {token}\n  refresh-token: {SECRET}\n"), repaired("text around")),
        (format!("export TOKEN={token}\n"), repaired("text around")),
        (format!("http://localhost:8000/#id_token={token}&state=1"), repaired("text around")),
        (format!("Token\n{token}\nThanks\n"), repaired("text around")),
        (format!("{token}%\n"), repaired("text around")),
        (format!("my token is {token}."), repaired("text around")),
        (format!("Here it is:\n> {}\n> thanks\n", lines.join("\n> ")), repaired("line breaks")),
        (format!("[authorization: Bearer {token}]\n> Authorization: Bearer {token}\n"), repaired("text around")),
        (format!("HTTP/2 200\n\n{}", json!({"access_token": "eyJa.eyJb.c", "id_token": token})), origin("id_token")),
        (json!({"credential": {"id_token": token}}).to_string(), origin("id_token")),
        (scene.exec_credential(), origin("status.token")),
        (json!({"id_token": token, "refresh_token": SECRET}).to_string(), origin("id_token")),
        (format!("{:#}\n", json!({"access_token": SECRET, "id_token": token})), origin("id_token")),
        (json!({"count": 1, "value": token}).to_string(), origin("value")),
        (kubeconfig("https://cluster.example", &[("login", json!({"token": token}))]), origin("\"login\"")),
    ]
}

#[test]
fn every_form_is_read_from_a_pipe_and_says_what_was_done() {
    let scene = Scene::new();
    for (text, remark) in forms(&scene) {
        let report = scene.report(|| scene.explain(&["--token-file", "-"]).stdin(&text));
        assert_accepted(&report);
        match remark {
            Some((id, words)) => assert_finding(&report, id, words),
            None => assert_eq!(report["findings"], json!([])),
        }
    }
}

#[test]
fn every_form_is_read_from_a_file_however_it_was_saved() {
    let scene = Scene::new();
    for (text, _) in forms(&scene) {
        for (way, save) in OTHER_WAYS {
            let output = scene.explain(&["--token-file", "held"]).file("held", save(&text)).output();
            assert_eq!(output.code, Some(0), "{text} with {way}: {output:#?}");
        }
    }
}

#[test]
fn claims_are_judged_without_the_provider() {
    let scene = Scene::new();
    let claims = samples::claims(&scene.provider.url(), CLIENT_ID);
    let decoded = json!({"header": {"alg": "RS256"}, "payload": claims});
    let beside_header = format!("Header:\n{:#}\nClaims:\n{claims:#}\nDone.", decoded["header"]);
    for text in [beside_header, format!("{claims:#}\n"), yaml::write(&claims), decoded.to_string()] {
        for save in OTHER_WAYS.map(|(_, save)| save).into_iter().chain([CLEAN]) {
            let report = scene.report(|| scene.explain(&["--claims", "-"]).stdin(save(&text)));
            assert_accepted(&report);
            assert_finding(&report, "no-signature-checked", "signature");
        }
    }
    assert_accepted(&scene.report(|| scene.explain(&["--token-file", "-"]).stdin(claims.to_string())));
    assert!(scene.provider.requests().is_empty());
}

#[test]
fn input_that_is_no_token_gets_one_sentence() {
    let scene = Scene::new();
    let (settings, certificate) = (scene.sample("k3s.yaml"), scene.sample("ca.crt"));
    let exec_certificate = json!({"status": {"clientCertificateData": certificate, "clientKeyData": SECRET}});
    let (exec_certificate, two_tokens) =
        (exec_certificate.to_string(), format!("{}\n{}\n", scene.token, samples::token("https://other.test")));
    for (flag, content, words) in [
        ("--token-file", &b" \n"[..], "is empty"),
        ("--token-file", b"\x7fELF\0\0", "is binary"),
        ("--token-file", settings.as_bytes(), "no token in it"),
        ("--token-file", certificate.as_bytes(), "PEM"),
        ("--token-file", exec_certificate.as_bytes(), "a client certificate"),
        ("--token-file", two_tokens.as_bytes(), "several tokens"),
        ("--token-file", b"Authorization: Bearer <masked>", "verbose kubectl"),
        ("--token-file", br#"{"error": "invalid_grant"}"#, "invalid_grant"),
        ("--token-file", br#"{"id_token": "#, "broken JSON"),
        ("--token-file", b"null\n", "jq prints"),
        ("--claims", b"{\"iss\": \"a\", \"exp\": 1 // soon\n}", "its JSON is broken"),
        ("--claims", b"iss    : a\ngroups : {dev, qa}\n", "expected decoded claims"),
        ("--claims", scene.token.as_bytes(), "--token-file"),
        ("--claims", settings.as_bytes(), "expected decoded claims"),
    ] {
        assert_bad_input(&scene.explain(&[flag, "held"]).file("held", content).output(), words);
    }
    assert_bad_input(&scene.explain(&["--token-file", "absent"]).output(), "cannot read a token from absent");
    assert_bad_input(&scene.explain(&[]).output(), "found no kubeconfig");
}

#[test]
fn input_that_is_no_settings_gets_one_sentence() {
    let scene = Scene::new();
    let explain = |args: &[&str]| tokenwhy(&["explain", "--token", &scene.token]).args(args);
    let kubelogin = format!("- oidc-login\n- get-token\n- --oidc-issuer-url=a\n- --oidc-client-secret={SECRET}\n");
    for (content, words) in [
        ("\n", "is empty"),
        ("\0\0", "is binary"),
        ("replicas: 3\n", "found no authentication settings in given"),
        (&scene.token, "found no authentication settings in given"),
        ("I0302 09:14:05.1 1 flags.go:64] FLAG: --oidc-client-id=\"a\"\n", "holds a log"),
        (&kubelogin, "kubelogin's flags"),
        ("oauth2-proxy --oidc-issuer-url=https://a.test --client-id=web", "a login proxy's flags"),
        ("cat <<EOF\nkube-apiserver-arg: [oidc-client-id=$ID]\nEOF\n", "is a script"),
        ("cat <<EOF\nkube-apiserver-arg:\nEOF\necho '- oidc-client-id=a' >> config.yaml\n", "is a script"),
        ("kind: ClusterConfiguration\n{% if oidc %}\napiServer: {}\n{% endif %}\n", "is a template"),
    ] {
        assert_bad_input(&explain(&["-c", "given"]).file("given", content).output(), words);
    }
    assert_bad_input(&explain(&["-c", "absent"]).output(), "cannot read settings from absent");
    assert_bad_input(&explain(&["--root", "."]).output(), "pass -c FILE");
    let beside = scene.explain(&["-c", "ca.crt", "--token", &scene.token]).file("ca.crt", scene.sample("ca.crt"));
    assert_bad_input(&beside.output(), "found no authentication settings in ca.crt");
}

#[test]
fn a_token_in_the_wrong_argument_is_not_echoed() {
    let scene = Scene::new();
    let (front, back) = scene.token.split_at(scene.token.len() - 100);
    let wrapped = scene.token.as_bytes().chunks(76).map(String::from_utf8_lossy).collect::<Vec<_>>().join("\n");
    for args in [&[&*wrapped][..], &["--token-file", &wrapped], &["--token", front, &format!("A{back}")]] {
        let output = scene.explain(args).output();
        assert!(output.code == Some(2) && !output.stderr.contains(&back[90..]), "{output:?}");
    }
}
