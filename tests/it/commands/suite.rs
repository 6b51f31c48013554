//! `test`

use serde_json::{Value, json};

use crate::support::process::in_repository;
use crate::support::product::{Output, tokenwhy};
use crate::support::setup::Setup;

fn run(setup: &Setup, format: &str, cases: Value) -> Output {
    let shared =
        json!({"iss": setup.provider.url(), "aud": "kubernetes", "email": "a@example.com", "groups": ["dev", "qa"]});
    let suite = json!({"config": "auth.yaml", "claims": shared, "cases": cases});
    setup.run(&format!("test suite.yaml -o {format}")).file("suite.yaml", suite.to_string()).output()
}

#[test]
fn claims_need_no_network() {
    let setup = Setup::new();
    let cases = json!([
        {"name": "staff", "claims": {}, "verdict": "accepted", "user": {"username": "sso:a@example.com", "groups": ["sso:qa", "sso:dev"]}},
        {"name": "no email", "claims": {"email": null}, "verdict": "rejected", "step": "mapping"},
        {"name": "expired", "claims": {"exp": 1}, "verdict": "rejected", "step": "time"},
    ]);
    assert_eq!(run(&setup, "text", cases).success(), "  ✓ staff\n  ✓ no email\n  ✓ expired\n\n3 passed, 0 failed\n");
    assert!(setup.provider.requests().is_empty());
}

#[test]
fn each_kind_of_mismatch_is_named() {
    let cases = json!([
        {"name": "token", "tokenFile": "token", "verdict": "rejected"},
        {"name": "step", "claims": {"aud": "other"}, "verdict": "rejected", "step": "time"},
        {"name": "user", "claims": {}, "verdict": "accepted", "user": {"username": "a", "groups": ["sso:dev", "ops"]}},
    ]);
    let output = run(&Setup::new(), "json", cases);
    let report = output.json().unwrap();
    assert_eq!((output.code, &report["failed"]), (Some(1), &json!(3)));
    assert_eq!(report["cases"][0]["mismatches"], json!(["expected rejected, got accepted"]));
    assert_eq!(report["cases"][1]["mismatches"], json!(["expected it to stop at time, not at audience"]));
    assert_eq!(report["cases"][1]["cause"]["id"], "wrong-audience");
    let user = [
        "expected the username \"a\", got \"sso:a@example.com\"",
        "lacks the groups \"ops\"",
        "has the unexpected groups \"sso:qa\"",
    ];
    assert_eq!(report["cases"][2]["mismatches"], json!(user));
}

#[test]
fn junit_keeps_names_as_text() {
    let cases = json!([{"name": "<a> & \"b\"\u{1b}", "claims": {}, "verdict": "rejected"}, {"name": "fine", "claims": {}, "verdict": "accepted"}]);
    let expected = r#"<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="2" failures="1" errors="0">
  <testsuite name="suite.yaml" tests="2" failures="1" errors="0">
    <testcase classname="suite.yaml" name="&lt;a&gt; &amp; &quot;b&quot;\u{1b}">
      <failure message="expected rejected, got accepted">expected rejected, got accepted</failure>
    </testcase>
    <testcase classname="suite.yaml" name="fine"/>
  </testsuite>
</testsuites>
"#;
    assert_eq!(run(&Setup::new(), "junit", cases).stdout, expected);
}

#[test]
fn a_suite_that_could_pass_by_mistake_is_refused() {
    let setup = Setup::new();
    for (case, complaint) in [
        (json!({"name": "a", "claims": {}, "verdict": "accepted", "usr": {}}), "there is no field \"cases[0].usr\""),
        (json!({"name": "a", "claims": {}}), "has no verdict"),
        (json!({"name": "a", "claims": {}, "verdict": "allowed"}), "unknown variant `allowed`"),
        (json!({"name": "a", "verdict": "accepted"}), "either claims"),
        (json!({"name": "a", "claims": {}, "verdict": "rejected", "user": {"username": "a"}}), "only an accepted"),
    ] {
        let output = run(&setup, "text", json!([case]));
        assert!(output.code == Some(2) && output.stderr.contains(complaint), "{output:?}");
    }
}

#[test]
fn the_example_suite_passes() {
    let suite = in_repository("examples/suite.yaml");
    assert!(tokenwhy(&["test", suite.to_str().unwrap()]).output().success().ends_with("4 passed, 0 failed\n"));
}

#[test]
fn nothing_in_a_suite_is_passed_over_in_silence() {
    let case = "cases: [{name: a, claims: {sub: a}, verdict: accepted";
    for (suite, words) in [
        (format!("{case}}}]\n---\n{case}}}]"), "several YAML documents"),
        (format!("{case}, user: {{groups: }}}}]"), "has no value"),
    ] {
        let output = Setup::new().run("test suite -c auth.yaml").file("suite", suite).output();
        assert!(output.code == Some(2) && output.stderr.contains(words), "{output:?}");
    }
}
