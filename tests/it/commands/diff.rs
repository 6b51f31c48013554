//! `diff`

use serde_json::{Value, json};

use crate::support::keys::public_jwk;
use crate::support::pki::ROOT;
use crate::support::setup::Setup;
use crate::support::token::Signer;

/// Each group's kind and the names of its members.
fn groups(report: &Value) -> Value {
    let names = |group: &Value| {
        group["members"].as_array().unwrap().iter().map(|member| member["name"].clone()).collect::<Value>()
    };
    report["groups"].as_array().unwrap().iter().map(|group| json!([group["kind"], names(group)])).collect()
}

#[test]
fn losses_gains_and_changes_are_grouped_by_cause() {
    let setup = Setup::new();
    let after = setup.settings(json!({
        "issuer/audiences": ["kubernetes", "dashboard"],
        "issuer/audienceMatchPolicy": "MatchAny",
        "claimMappings/groups/prefix": "corp:",
        "claimValidationRules": [{"expression": "claims.sub != 'gone'"}],
    }));
    let changes = [
        json!({"sub": "gone"}),
        json!({"aud": "dashboard"}),
        json!({}),
        json!({"groups": []}),
        json!({"sub": "gone"}),
        json!({"exp": 1}),
    ];
    let tokens = changes.map(|change| setup.token(change)).join("\n");
    let run = |format| {
        setup
            .run(&format!("diff auth.yaml after --tokens list -o {format}"))
            .file("after", &after)
            .file("list", &tokens)
            .output()
    };
    let output = run("json");
    let expected = json!([["loses", ["line 1", "line 5"]], ["gains", ["line 2"]], ["changes", ["line 3"]]]);
    assert_eq!((groups(&output.json().unwrap()), output.code), (expected, Some(1)));
    let text = run("text").stdout;
    assert!(
        text.starts_with(
            "DIFFERENT  of 6 tokens: access lost for 2, gained for 1; identity changed for 1; unknown for 0\n"
        ),
        "{text}"
    );
    assert!(
        text.contains("line 3: \"sso:mia@example.com\": groups -sso:dev, -sso:qa, +corp:dev, +corp:qa\n"),
        "{text}"
    );
}

#[test]
fn two_dialects_of_the_same_settings_do_not_differ() {
    let setup = Setup::new();
    let flags = format!(
        "--oidc-issuer-url={} --oidc-client-id=kubernetes --oidc-ca-file=ca.crt --oidc-username-claim=email \
         --oidc-username-prefix=sso: --oidc-groups-claim=groups --oidc-groups-prefix=sso:",
        setup.provider.url()
    );
    let output =
        setup.run("diff flags auth.yaml --tokens token").file("flags", flags).file("ca.crt", ROOT.pem()).output();
    assert!(output.success().starts_with("SAME  of 1 token"));
}

#[test]
fn an_upgrade_can_lock_people_out() {
    let setup = Setup::new();
    let settings = setup.settings(json!({"claimValidationRules": [{"expression": "claims.level + 1 == 4"}]}));
    let suite = json!({"cases": [{"name": "level three", "claims": setup.claims(json!({"level": 3}))}]});
    let run = setup.run("diff rule --kubernetes-version 1.33 --to-version 1.34 --suite suite -o json");
    let report = run.file("rule", settings).file("suite", suite.to_string()).output().json().unwrap();
    assert_eq!(
        (groups(&report), &report["groups"][0]["finding"]["id"]),
        (json!([["loses", ["level three"]]]), &json!("cel-error"))
    );
}

#[test]
fn what_both_sides_share_may_come_from_standard_input() {
    let setup = Setup::new();
    let (settings, keys) =
        (setup.settings(json!({})).to_string(), json!({"keys": [public_jwk(&Signer::default().key)]}).to_string());
    for (arguments, input) in [
        ("diff - --to-version 1.34 --tokens token", &settings),
        ("diff flags flags -c - --tokens token", &settings),
        ("diff auth.yaml auth.yaml --jwks - --tokens token", &keys),
    ] {
        let output = setup.run(arguments).file("flags", "--authentication-config=/absent.yaml").stdin(input).output();
        assert!(output.success().starts_with("SAME  of 1 token"), "{arguments}");
    }
}

#[test]
fn what_cannot_be_judged_is_never_called_the_same() {
    let setup = Setup::new();
    let flags =
        format!("--oidc-issuer-url={} --oidc-client-id=kubernetes --oidc-ca-file=absent.crt", setup.provider.url());
    let unknown = setup.run("diff auth.yaml flags --tokens token").file("flags", flags).output();
    assert!(unknown.code == Some(4) && unknown.stdout.starts_with("UNKNOWN"), "{unknown:?}");
    let refused = setup
        .run("diff auth.yaml bad --tokens token")
        .file("bad", setup.settings(json!({"issuer/audiences": []})))
        .output();
    assert!(refused.code == Some(3) && refused.stdout.contains("error[missing-field]"), "{refused:?}");
}

#[test]
fn tokens_that_both_sides_reject_prove_nothing() {
    let setup = Setup::new();
    let (expired, sound) = (setup.token(json!({"exp": 1})), setup.token(json!({})));
    for (tokens, code) in [(expired.clone(), 4), (format!("{expired}\n{sound}"), 0)] {
        let output = setup.run("diff auth.yaml auth.yaml --tokens list").file("list", tokens).output();
        assert!(output.code == Some(code) && output.stdout.contains("rejected by both sides: 1;"), "{output:?}");
    }
}
