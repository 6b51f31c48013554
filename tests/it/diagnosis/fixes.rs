//! Each fix that changes the settings is taken from the report, applied, and seen to work.

use regex::Regex;
use serde_json::{Value, json};

use super::scene::Dialect::{Flags, Gke, Nvke, Structured};
use super::scene::{DIALECTS, Dialect, Report, changed, explain, sign, structured, with_token};
use crate::support::keys;
use crate::support::provider::{DISCOVERY_PATH, Provider, Reply};
use crate::support::token::{self, Signer};
use crate::support::yaml;

const MIA: &str = "sso:mia@example.com in sso:dev, sso:qa";

/// Does to an entry what each part of a fix in backquotes says.
fn apply(mut entry: Value, fix: &str) -> Value {
    let suggestion = Regex::new(r"(only |the rule with )?`([^`]+)`(?: under ([\w.]*\w))?").unwrap();
    assert!(suggestion.is_match(fix), "nothing to apply in: {fix}");
    for found in suggestion.captures_iter(fix) {
        let (text, place) = (&found[2], found.get(3).map_or("", |place| place.as_str()));
        if text.starts_with("--") {
            let word = shlex::split(text).unwrap().remove(0);
            let (name, value) = word[2..].split_once('=').unwrap();
            entry[name] = value.into();
            continue;
        }
        let is_rule = text.starts_with("requiredValue") || found[0].starts_with("the rule");
        let target = match is_rule {
            true => &mut entry["claimValidationRules"][0],
            false => place.split_terminator('.').fold(&mut entry, |parent, key| &mut parent[key]),
        };
        let kept = if found.get(1).is_some() { json!({}) } else { target.take() };
        *target = changed(kept, &yaml::read(text));
    }
    entry
}

fn fix_of(report: &Report, id: &str) -> String {
    report.finding(id)["fix"].as_str().unwrap().to_owned()
}

/// The finding's id, where it arises, changes to the settings and to the claims, and the user once it is fixed.
type Row<'a> = (&'a str, &'a [Dialect], Value, Value, &'a str);

fn assert_fixes_work(provider: &Provider, rows: Vec<Row>) {
    for (id, dialects, settings, claims, user) in rows {
        for dialect in dialects {
            println!("{id} in {dialect:?}: {settings} {claims}");
            let (entry, token) = (dialect.entry(&provider.url(), &settings), sign(&provider.url(), &claims));
            let fixed = apply(entry.clone(), &fix_of(&explain(&dialect.file(&entry), &token), id));
            let report = explain(&dialect.file(&fixed), &token);
            assert!(!report.accepts(user).complaints().contains(&id), "{}", report.output.stdout);
        }
    }
}

#[test]
fn fixes_for_issuers_and_audiences_work() {
    let provider = Provider::working();
    let issuer = |suffix: &str| json!({"issuerURL": provider.url() + suffix});
    let (audience, same) = (|name: &str| json!({"audiences": [name]}), || json!({}));
    let rows: Vec<Row> = vec![
        ("issuer-near-miss", DIALECTS, issuer("/"), same(), MIA),
        ("issuer-near-miss", DIALECTS, issuer(DISCOVERY_PATH), same(), MIA),
        ("issuer-near-miss", DIALECTS, issuer("/realms/old"), same(), MIA),
        ("invalid-url", &[Structured, Flags, Nvke], issuer("?p=login"), same(), MIA),
        (
            "invalid-url",
            &[Structured, Flags, Nvke],
            json!({"issuerURL": provider.url().replace("https", "http")}),
            same(),
            MIA,
        ),
        ("wrong-audience", DIALECTS, audience("Kubernetes"), same(), MIA),
        ("wrong-audience", DIALECTS, audience("kuberentes"), same(), MIA),
        ("wrong-audience", DIALECTS, audience("kubernetes,console"), same(), MIA),
        ("wrong-audience", DIALECTS, same(), json!({"aud": "it's: a #client"}), MIA),
        ("invalid-value", &[Structured], json!({"audiences": ["kubernetes", "ci"]}), same(), MIA),
    ];
    assert_fixes_work(&provider, rows);
}

#[test]
fn fixes_for_usernames_work() {
    let (same, by_id) = (|| json!({}), "sso:u-42 in sso:dev, sso:qa");
    let claim = |name: &str| json!({"usernameClaim": name});
    let bare = |name: &str| json!({"name": name, "usernameClaim": "sub", "usernamePrefix": ""});
    let admin = || json!({"sub": "system:admin"});
    let rows: Vec<Row> = vec![
        ("claim-missing", DIALECTS, claim("e-mail"), same(), MIA),
        ("claim-missing", DIALECTS, same(), json!({"email": null}), by_id),
        ("email-unverified", DIALECTS, same(), json!({"email_verified": false}), by_id),
        ("empty-username", DIALECTS, same(), json!({"email": ""}), by_id),
        ("dotted-claim", &[Structured], claim("user.id"), json!({"user": {"id": "u-42"}}), by_id),
        ("claim-wrong-type", &[Structured], claim("number"), json!({"number": 7}), "sso:7 in sso:dev, sso:qa"),
        ("claim-wrong-type", &[Structured], claim("ids"), json!({"ids": ["u-42"]}), by_id),
        ("implicit-prefix", &[Flags, Gke], bare("corp"), same(), "u-42 in sso:dev, sso:qa"),
        (
            "dash-prefix",
            &[Structured, Nvke],
            json!({"usernamePrefix": "-"}),
            same(),
            "mia@example.com in sso:dev, sso:qa",
        ),
        (
            "missing-field",
            &[Structured],
            json!({"usernamePrefix": null}),
            same(),
            "oidc:mia@example.com in sso:dev, sso:qa",
        ),
        ("system-name", &[Structured], bare("corp"), admin(), "oidc:system:admin in sso:dev, sso:qa"),
        ("reserved-username", &[Nvke], bare("corp"), admin(), "corp:system:admin in sso:dev, sso:qa"),
        ("reserved-username", &[Nvke], bare("nvidia"), admin(), "nvidia-sso:system:admin in sso:dev, sso:qa"),
    ];
    assert_fixes_work(&Provider::working(), rows);
}

#[test]
fn fixes_for_groups_work() {
    let (same, groups) = (|| json!({}), |value: Value| json!({"groups": value}));
    let (unmapped, bare) = (|| json!({"groupsClaim": null, "groupsPrefix": null}), || json!({"groupsPrefix": ""}));
    let nested = || json!({"groups": null, "resource_access": {"k8s-cli": {"roles": ["dev", "qa"]}}});
    let masters = || groups(json!(["system:masters"]));
    let rows: Vec<Row> = vec![
        ("no-groups", &[Structured, Flags], unmapped(), same(), "sso:mia@example.com in oidc:dev, oidc:qa"),
        ("no-groups", &[Nvke, Gke], unmapped(), same(), "sso:mia@example.com in corp:dev, corp:qa"),
        ("no-groups", DIALECTS, json!({"groupsClaim": "group"}), same(), MIA),
        ("no-groups", DIALECTS, same(), json!({"groups": null, "cognito:groups": ["dev", "qa"]}), MIA),
        ("no-groups", &[Structured], same(), nested(), MIA),
        ("dotted-claim", &[Structured], json!({"groupsClaim": "resource_access.k8s-cli.roles"}), nested(), MIA),
        ("groups-in-one-string", &[Structured], same(), groups(json!("dev,qa")), MIA),
        ("claim-wrong-type", &[Structured], same(), groups(json!([{"name": "dev"}, {"name": "qa"}])), MIA),
        (
            "claim-wrong-type",
            &[Structured],
            same(),
            groups(json!({"dev": {"id": 1}})),
            "sso:mia@example.com in sso:dev",
        ),
        ("dash-prefix", DIALECTS, json!({"groupsPrefix": "-"}), same(), "sso:mia@example.com in dev, qa"),
        ("system-name", &[Structured, Flags], bare(), masters(), "sso:mia@example.com in oidc:system:masters"),
        ("system-name", &[Gke], bare(), masters(), "sso:mia@example.com in corp:system:masters"),
        ("reserved-group", &[Nvke], bare(), masters(), "sso:mia@example.com in corp:system:masters"),
    ];
    assert_fixes_work(&Provider::working(), rows);
}

#[test]
fn fixes_for_required_claims_work() {
    let requiring = |claim: &str, value: &str| json!({"requiredClaims": {claim: value}});
    let rows: Vec<Row> = vec![
        ("required-claim", &[Structured, Flags, Nvke], requiring("hd", "a.example"), json!({"hd": "b.example"}), MIA),
        ("required-claim", &[Structured, Flags, Nvke], requiring("hd", ""), json!({"hd": "b.example"}), MIA),
        ("required-claim", &[Structured], requiring("email_verified", "true"), json!({}), MIA),
        ("required-claim", &[Structured], requiring("groups", "qa"), json!({}), MIA),
        ("required-claim", &[Structured], requiring("org.id", "o'1"), json!({"org": {"id": "o'1"}}), MIA),
    ];
    assert_fixes_work(&Provider::working(), rows);
}

#[test]
fn the_fix_for_an_algorithm_works() {
    let (provider, signer) = (Provider::working(), Signer { alg: "ES256".into(), key: "p256".into(), salt: None });
    provider.route("/keys", Reply::json(&json!({"keys": [keys::public_jwk("p256")]})));
    let (entry, token) = (Flags.entry(&provider.url(), &json!({})), signer.token(&token::claims(&provider.url())));
    let fix = fix_of(&explain(&Flags.file(&entry), &token), "algorithm");
    explain(&Flags.file(&apply(entry, &fix)), &token).accepts(MIA);
}

#[test]
fn the_fix_for_a_discovery_url_works() {
    let (provider, issuer) = (Provider::working(), "https://sso.example.test");
    provider.route(DISCOVERY_PATH, Reply::json(&crate::support::provider::discovery(issuer, &provider.url())));
    let (url, token) = (json!({"discoveryURL": provider.url()}), sign(issuer, &json!({})));
    for (dialect, changes) in [(Structured, json!({"issuer": url})), (Nvke, url)] {
        let entry = changed(dialect.entry(issuer, &json!({})), &changes);
        let fix = fix_of(&explain(&dialect.file(&entry), &token), "http-status");
        explain(&dialect.file(&apply(entry, &fix)), &token).accepts(MIA);
    }
}

/// Puts the first part of the fix in backquotes on the line that the finding points at: as its key or as its value.
fn mend_line(settings: &str, finding: &Value) -> String {
    let fix = finding["fix"].as_str().unwrap();
    let suggestion = fix.split('`').nth(1).unwrap_or_else(|| panic!("nothing to apply in: {fix}"));
    let mut lines: Vec<String> = settings.lines().map(str::to_owned).collect();
    let line = &mut lines[finding["location"]["line"].as_u64().unwrap() as usize - 1];
    let parts = Regex::new(r"^([ -]*)(\w+)(: ?)(.*)").unwrap().captures(line).unwrap();
    *line = match fix.starts_with("rename") {
        true => [&parts[1], suggestion, &parts[3], &parts[4]].concat(),
        false => [&parts[1], &parts[2], &parts[3], suggestion].concat(),
    };
    lines.join("\n") + "\n"
}

#[test]
fn fixes_for_one_line_work() {
    let provider = Provider::working();
    let token = sign(&provider.url(), &json!({"roles": "sso:dev,sso:qa", "level": 3}));
    let rule = |text: &str| structured(&provider, &json!({"claimValidationRules": [{"expression": text}]}));
    let groups = |text: &str| {
        structured(
            &provider,
            &json!({"claimMappings": {"groups": {"claim": null, "prefix": null, "expression": text}}}),
        )
    };
    let file = |dialect: Dialect| dialect.file(&dialect.entry(&provider.url(), &json!({})));
    let negation = "!claims.sub.startsWith('x')";
    let rows = [
        ("cel-compile", groups("claims.groups.map(g, 'sso:' + g)")),
        ("cel-compile", rule("claims.email_verified")),
        ("cel-compile", rule("claims.sub.toLowerCase() = 'u-42'")),
        ("cel-compile", rule(r"claims.email.matches('example\.com')")),
        ("cel-wrong-type", groups("claims.roles.split(',')")),
        ("cel-error", rule("claims.level + 1 == 4")),
        ("cel-error", rule("claims.groups.contains('dev')")),
        ("cel-error", rule("claims.hd != 'other.example'")),
        ("missing-field", rule(negation).replace(&format!("\"{negation}\""), negation)),
        ("wrong-type", structured(&provider, &json!({"issuer": {"audiences": "kubernetes"}}))),
        ("wrong-type", Nvke.file(&Nvke.entry(&provider.url(), &json!({"audiences": "kubernetes"})))),
        ("unknown-field", file(Structured).replace("claimMappings", "claimMapping")),
        ("unknown-field", file(Nvke).replace("issuerURL", "issuerUrl")),
        ("unknown-field", file(Gke).replace("groupPrefix", "groupsPrefix")),
    ];
    for (id, settings) in rows {
        explain(&mend_line(&settings, explain(&settings, &token).finding(id)), &token).accepts(MIA);
    }
}

#[test]
fn sound_settings_fit_one_screen_with_no_warning() {
    let provider = Provider::working();
    let token = sign(&provider.url(), &json!({}));
    for dialect in DIALECTS {
        let settings = dialect.file(&dialect.entry(&provider.url(), &json!({})));
        assert_eq!(explain(&settings, &token).accepts(MIA).complaints(), [""; 0]);
        let text = with_token("explain", &settings, &token).output().success();
        assert!(text.lines().count() < 24, "{text}");
    }
}
