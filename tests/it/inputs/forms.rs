//! Every form of settings, from the table in `testdata/forms/cases.yaml`.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Value, json};

use super::samples::{self, CLIENT_ID, SECRET, USERNAME, findings};
use super::saving::{CLEAN, OTHER_WAYS, Saving};
use crate::support::product::{Output, tokenwhy};
use crate::support::provider::Provider;
use crate::support::setup::Setup;
use crate::support::token::Signer;
use crate::support::yaml;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct Case {
    /// A word that names a sample brings that file. `node/srv/idp` always has `ca.crt` and `auth.yaml`.
    args: String,
    /// Further paths, and the sample at each.
    files: BTreeMap<String, String>,
    /// Replacements in every sample.
    edit: BTreeMap<String, String>,
    /// The verdict, if not `accepted`.
    expect: Option<String>,
    username: Option<String>,
    groups: Option<Vec<String>>,
    version: Option<String>,
    /// An id that must be reported. Without one there must be no warning.
    finding: Option<String>,
    /// Text on the line that it points at.
    at: Option<String>,
    /// Text on the line that a wrong audience points at, if not the client ID.
    audience_at: Option<String>,
}

impl Case {
    fn text_of(&self, path: &str, issuer: &str) -> String {
        let name = self.files.get(path).map_or_else(|| path.rsplit('/').next().unwrap(), String::as_str);
        samples::edited(name, issuer, &self.edit)
    }

    fn run(&self, issuer: &str, audience: &str, format: &str, save: Saving) -> Output {
        let args: Vec<_> = self.args.split(' ').collect();
        let token = Signer::default().token(&samples::claims(issuer, audience));
        let mut run = tokenwhy(&["explain", "-o", format, "--token", &token]).args(&args);
        for path in args.iter().filter(|word| samples::exists(word)) {
            run = run.file(path, save(&self.text_of(path, issuer)));
        }
        for path in self.files.keys().map(String::as_str).chain(["node/srv/idp/ca.crt", "node/srv/idp/auth.yaml"]) {
            run = run.file(path, self.text_of(path, issuer));
        }
        run.output()
    }

    fn report(&self, issuer: &str, audience: &str, save: Saving) -> Result<Value, String> {
        let output = self.run(issuer, audience, "json", save);
        output.json().map_err(|_| format!("no report: {output:?}"))
    }

    fn points_at(&self, report: &Value, id: &str, words: &str, issuer: &str) -> Result<(), String> {
        let place = &findings(report, id).first().ok_or(format!("no {id} in {:#}", report["findings"]))?["location"];
        let file = place["file"].as_str().unwrap_or_default();
        let text = match file {
            _ if words.is_empty() => return Ok(()),
            "" => String::new(),
            _ if file.ends_with(", decoded)") => self.text_of("auth.yaml", issuer),
            _ => self.text_of(file, issuer),
        };
        // A list is pointed at by its key, on the line before its first item.
        let line = place["line"].as_u64().unwrap_or(1) as usize - 1;
        let lines: Vec<_> = text.lines().skip(line).take(2).collect();
        let is_right = matches!(lines[..], [first, ..] if first.contains(words))
            || matches!(lines[..], [key, item] if key.ends_with("audiences:") && item.contains(words));
        is_right.then_some(()).ok_or(format!("{id} points at {place}, {:?}, and not at {words:?}", lines.first()))
    }

    fn check_outcome(&self, report: &Value, issuer: &str) -> Result<(), String> {
        let username = self.username.as_deref().unwrap_or(USERNAME).replace("<issuer>", issuer);
        let mut groups = self.groups.clone().unwrap_or(vec!["sso:dev".into(), "sso:qa".into()]);
        groups.push("system:authenticated".into());
        let expected = self.expect.as_ref().map_or(json!(["accepted", username, groups]), |it| json!([it, null, null]));
        let outcome = json!([report["verdict"], report["user"]["username"], report["user"]["groups"]]);
        if outcome != expected {
            return Err(format!("{outcome}, expected {expected}: {:#}", report["findings"]));
        }
        let settings = report["steps"][0].to_string();
        if self.version.as_ref().is_some_and(|version| !settings.contains(&format!("Kubernetes {version}"))) {
            return Err(format!("another version: {settings}"));
        }
        match (&self.finding, report["findings"].as_array().unwrap().iter().find(|it| it["severity"] != "note")) {
            (Some(id), _) => self.points_at(report, id, self.at.as_deref().unwrap_or(""), issuer),
            (None, Some(warning)) => Err(format!("a sound case has {warning:#}")),
            (None, None) => Ok(()),
        }
    }
}

fn check_each(check: impl Fn(&Case, &str) -> Result<(), String>) {
    let table = yaml::read(include_str!("../../../testdata/forms/cases.yaml"));
    let cases: BTreeMap<String, Case> = serde_json::from_value(table).unwrap();
    let provider = Provider::working();
    let failure = |(name, case)| check(case, &provider.url()).err().map(|why| format!("{name}: {why}"));
    let failures: Vec<_> = cases.iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

#[test]
fn each_form_gives_its_verdict_user_and_finding() {
    check_each(|case, issuer| case.check_outcome(&case.report(issuer, CLIENT_ID, CLEAN)?, issuer));
}

#[test]
fn a_wrong_audience_points_into_the_original_file_and_quotes_no_secret() {
    check_each(|case, issuer| {
        let text = case.run(issuer, "another-client", "text", CLEAN);
        if text.stdout.contains(SECRET) || text.stderr.contains(SECRET) {
            return Err(format!("a secret is quoted: {text:?}"));
        }
        if case.expect.is_some() {
            return Ok(());
        }
        let report = case.report(issuer, "another-client", CLEAN)?;
        case.points_at(&report, "wrong-audience", case.audience_at.as_deref().unwrap_or(CLIENT_ID), issuer)
    });
}

#[test]
fn files_saved_in_other_ways_give_the_same_outcome() {
    check_each(|case, issuer| {
        let ways = &OTHER_WAYS[..if case.edit.is_empty() && case.expect.is_none() { OTHER_WAYS.len() } else { 0 }];
        ways.iter().try_for_each(|(way, save)| {
            let outcome = case.report(issuer, CLIENT_ID, *save).and_then(|it| case.check_outcome(&it, issuer));
            outcome.map_err(|why| format!("with {way}: {why}"))
        })
    });
}

#[test]
fn a_fix_is_in_the_forms_own_spelling() {
    let provider = Provider::working();
    for (name, spelling) in [
        ("pod.yaml", r#"`- "--oidc-client-id=cli"`"#),
        ("ps.txt", "`--oidc-client-id=cli`"),
        ("k3s.yaml", r#"`- "oidc-client-id=cli"`"#),
        ("kubeadm.yaml", r#"`- {name: oidc-client-id, value: "cli"}`"#),
        ("k0s.yaml", r#"`oidc-client-id: "cli"`"#),
        ("minikube.sh", "`--extra-config=apiserver.oidc-client-id=cli`"),
        ("k3s-install.sh", "`--kube-apiserver-arg=oidc-client-id=cli`"),
        ("kops.yaml", r#"`oidcClientID: "cli"`"#),
        ("eks.json", r#"`clientId: "cli"`"#),
    ] {
        let case = Case { args: format!("-c {name} --ca-file ca.crt"), ..Case::default() };
        let report = case.report(&provider.url(), "cli", CLEAN).unwrap();
        let fix = findings(&report, "wrong-audience")[0]["fix"].as_str().unwrap();
        assert!(fix.contains(spelling), "{name}: {fix}");
    }
}

#[test]
fn pasted_text_may_end_its_lines_with_cr_alone() {
    let (provider, case) =
        (Provider::working(), Case { args: "-c kube-apiserver.service --root node".into(), ..Case::default() });
    let report = case.report(&provider.url(), CLIENT_ID, |text| text.replace('\n', "\r").into()).unwrap();
    case.check_outcome(&report, &provider.url()).unwrap();
}

#[test]
fn json_in_place_of_yaml_gives_the_same_user() {
    let provider = Provider::working();
    for name in ["auth", "pod", "config-map", "secret", "kind", "kubeadm-config", "nvke-values", "client-config"] {
        let as_json = yaml::read(&samples::sample(&format!("{name}.yaml"), &provider.url()));
        let run = tokenwhy(&["whoami", "-c", "-", "--ca-file", "ca.crt", "--token", &samples::token(&provider.url())]);
        let shown = run.file("ca.crt", samples::sample("ca.crt", "")).stdin(format!("{as_json:#}")).output().success();
        assert!(shown.contains(USERNAME), "{name}: {shown}");
    }
}

#[test]
fn other_programs_config_maps_are_passed_over() {
    let setup = Setup::new();
    let maps = ["{{ oidc: [ }}", "jwt: some-key", &setup.settings(json!({}))]
        .map(|text| json!({"kind": "ConfigMap", "data": {"a": text}}));
    let list = json!({"kind": "List", "items": maps}).to_string();
    assert!(
        setup.run("explain -c list --token-file token").file("list", list).output().success().starts_with("ACCEPTED")
    );
}

#[test]
fn openshifts_kind_is_not_taken_for_talos() {
    let settings = "apiVersion: kubecontrolplane.config.openshift.io/v1\nkind: KubeAPIServerConfig\n";
    let output = tokenwhy(&["render", "-c", "-"]).stdin(settings).output();
    assert!(output.code == Some(2) && output.stderr.contains("no authentication settings"), "{output:?}");
}
