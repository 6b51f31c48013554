//! GKE's `oidc` entries: their order, defaults, userinfo and proxy.

use std::process::Command;

use base64::prelude::*;
use serde_json::{Value, json};

use super::scene::{Dialect, Report, changed, client_config, command, explain, sign, with_token};
use crate::support::pki::Profile;
use crate::support::process::{Daemon, Folder, free_port};
use crate::support::product::Run;
use crate::support::provider::{DISCOVERY_PATH, Provider, Reply, discovery};
use crate::support::real_provider::{Claims, RealProvider};

pub const ACCESS_TOKEN: &str = "access-71c4e0";
const MIA: &str = "sso:mia@example.com in sso:dev, sso:qa";

pub fn oidc(name: &str, issuer: &str, changes: &Value) -> Value {
    json!({"name": name, "oidc": changed(Dialect::Gke.entry(issuer, &json!({})), changes)})
}

pub fn with_access_token(run: Run, access_token: &str) -> Run {
    run.args(&["--access-token-file", "access"]).file("access", access_token)
}

/// Where requests with a credential went.
pub fn authorized(provider: &Provider) -> Vec<String> {
    let requests = provider.requests().into_iter().filter(|request| request.header("Authorization").is_some());
    requests.map(|request| request.target().to_owned()).collect()
}

#[test]
fn the_first_entry_that_succeeds_wins() {
    let provider = Provider::working();
    let (url, token) = (provider.url(), sign(&provider.url(), &json!({})));
    let entries = [
        json!({"name": "directory", "ldap": {"host": "ldap.example.test"}}),
        oidc("console", &url, &json!({"clientID": "console"})),
        oidc("by-upn", &url, &json!({"userClaim": "upn"})),
        oidc("corp", &url, &json!({})),
        oidc("late", &url, &json!({"userPrefix": "late:"})),
    ];
    let report = explain(&client_config(&entries), &token);
    report.accepts(MIA).says("entry-skipped", &["ldap", "directory"]);
    let reasons: Vec<_> = report.json["otherProviders"].as_array().unwrap().iter().map(|it| &it["reason"]).collect();
    assert_eq!(reasons, ["stops at audience", "stops at mapping", "comes later, and is not tried"]);
    assert!(with_token("whoami", &client_config(&entries), &token).output().success().contains("sso:mia@example.com"));

    let furthest = explain(&client_config(&entries[..3]), &token);
    assert_eq!(furthest.ends("rejected at mapping").json["provider"], "by-upn");
    assert_eq!(furthest.finding("claim-missing")["assumed"], true);
    assert_eq!(furthest.json.get("serverError"), None);
}

#[test]
fn an_entry_that_differs_by_a_slash_casts_doubt_only_if_it_has_a_turn() {
    let provider = Provider::working();
    let (url, with_slash) = (provider.url(), format!("{}/", provider.url()));
    let (exact, unmet) = (oidc("corp", &url, &json!({})), oidc("corp", &url, &json!({"userClaim": "upn"})));
    let near = oidc("near", &with_slash, &json!({"userPrefix": "near:"}));
    let for_console = oidc("near", &with_slash, &json!({"clientID": "console"}));
    for (entries, claims, verdict) in [
        ([&near, &exact], json!({}), "unknown at issuer"),
        ([&unmet, &near], json!({}), "unknown at issuer"),
        ([&exact, &near], json!({}), "accepted"),
        ([&for_console, &exact], json!({}), "accepted"),
        ([&near, &exact], json!({"exp": 1}), "rejected at time"),
    ] {
        explain(&client_config(&entries.map(Value::clone)), &sign(&url, &claims)).ends(verdict);
    }
}

#[test]
fn defaults_follow_the_documentation() {
    let provider = Provider::working();
    let (url, token) = (provider.url(), sign(&provider.url(), &json!({"jti": "1"})));
    for (changes, user) in [
        (json!({"userClaim": null, "userPrefix": null, "groupsClaim": null}), format!("{url}#u-42")),
        (json!({"userPrefix": null, "groupPrefix": null}), "mia@example.com in dev, qa".to_owned()),
        (json!({"userClaim": "sub", "userPrefix": "-"}), "u-42 in sso:dev, sso:qa".to_owned()),
    ] {
        let report = explain(&client_config(&[oidc("corp", &url, &changes)]), &token);
        report.accepts(&user).says("gke-assumed", &["assumed", "replaces the public roots"]);
        assert!(!report.output.stdout.contains("credential-id"));
    }
}

#[test]
fn entries_are_validated() {
    let provider = Provider::working();
    let check = |name, changes| Report::of(command("check", &client_config(&[oidc(name, &provider.url(), &changes)])));
    let data = |text: &str| json!({"certificateAuthorityData": text});
    let other = BASE64_STANDARD.encode(Profile::authority("Other Root").self_signed().pem());
    for (changes, verdict, id, words) in [
        (json!({"scopes": null}), "invalid-config", "missing-field", "scopes"),
        (json!({"kubectlRedirectURI": null}), "invalid-config", "missing-field", "kubectlRedirectURI"),
        (json!({"issuerURI": provider.plain_url()}), "invalid-config", "invalid-url", "https"),
        (data("-----BEGIN CERTIFICATE-----"), "invalid-config", "invalid-bundle", "base64"),
        (data("aGVsbG8="), "invalid-config", "invalid-bundle", "no PEM certificate"),
        (data(&other), "rejected", "ca-missing", "certificateAuthorityData, as base64"),
        (json!({"certificateAuthorityData": null}), "rejected", "ca-missing", "only public roots"),
        (json!({"enableAccessToken": true}), "accepted", "lookup-failed", "no userinfo_endpoint"),
    ] {
        check("corp", changes).ends(verdict).says(id, &[words]);
    }
    for (name, is_allowed) in [("Corp-2", true), ("corp-", false), ("2corp", false), ("Okta OIDC", false)] {
        assert_eq!(check(name, json!({})).ends("accepted").complaints().is_empty(), is_allowed, "{name}");
    }
}

struct Userinfo {
    provider: Provider,
    settings: String,
}

impl Userinfo {
    fn answering(reply: Reply) -> Self {
        let provider = Provider::working();
        provider.route("/me", Reply { bearer: Some(ACCESS_TOKEN.into()), ..reply });
        let settings = client_config(&[oidc("corp", &provider.url(), &json!({"enableAccessToken": true}))]);
        let userinfo = Self { provider, settings };
        userinfo.advertise(&userinfo.provider.url());
        userinfo
    }

    fn advertise(&self, base: &str) {
        let document = discovery(&self.provider.url(), &self.provider.url());
        let document = changed(document, &json!({"userinfo_endpoint": format!("{base}/me")}));
        self.provider.route(DISCOVERY_PATH, Reply::json(&document));
    }

    fn explain(&self, token: &str) -> Report {
        let report = Report::of(with_access_token(with_token("explain", &self.settings, token), ACCESS_TOKEN));
        assert!(!report.output.stdout.contains(ACCESS_TOKEN));
        report
    }

    fn token(&self, changes: Value) -> String {
        sign(&self.provider.url(), &changes)
    }
}

#[test]
fn userinfo_gives_the_user_and_the_groups() {
    let answer = json!({"sub": "u-42", "email": "m@example.com", "email_verified": true, "groups": ["ops"]});
    let userinfo = Userinfo::answering(Reply::json(&answer));
    let report = userinfo.explain(&userinfo.token(json!({"email_verified": false})));
    assert!(report.accepts("sso:m@example.com in sso:ops").json["steps"][8]["detail"].to_string().contains("assumed"));
    let without = explain(&userinfo.settings, &userinfo.token(json!({})));
    without.ends("unknown at mapping").says("access-token-needed", &["--access-token-file"]);
}

#[test]
fn userinfo_is_limited_to_170_000_characters_of_groups() {
    for (length, verdict) in [(169_999, "accepted"), (170_000, "rejected at mapping")] {
        let groups = ["é".repeat(100_000), "b".repeat(length - 100_000)];
        let userinfo = Userinfo::answering(Reply::json(&json!({"sub": "u-42", "groups": groups})));
        userinfo.explain(&userinfo.token(json!({}))).ends(verdict);
    }
}

#[test]
fn a_failed_userinfo_request_is_never_an_empty_list() {
    let echo = json!({"error": ACCESS_TOKEN, "error_description": ACCESS_TOKEN}).to_string();
    for (reply, verdict, words) in [
        (Reply::new(401, echo), "rejected at mapping", "401"),
        (Reply::new(403, r#"{"error": "insufficient_scope"}"#), "rejected at mapping", "insufficient_scope"),
        (Reply::new(500, ACCESS_TOKEN), "rejected at mapping", "500"),
        (Reply::new(200, "[]"), "rejected at mapping", "wrong type"),
        (Reply::json(&json!({"sub": "u-7", "groups": ["root"]})), "unknown at mapping", "u-7"),
    ] {
        let userinfo = Userinfo::answering(reply);
        let report = userinfo.explain(&userinfo.token(json!({"groups": null})));
        assert_eq!(report.ends(verdict).says("lookup-failed", &[words]).complaints(), ["lookup-failed"]);
    }
}

#[test]
fn the_access_token_waits_for_a_verified_id_token() {
    let userinfo = Userinfo::answering(Reply::json(&json!({"sub": "u-42"})));
    let (sound, other) = (userinfo.token(json!({})), userinfo.token(json!({"sub": "u-7"})));
    let forged = format!("{}.{}", other.rsplit_once('.').unwrap().0, sound.rsplit_once('.').unwrap().1);
    userinfo.explain(&forged).ends("rejected at signature");
    userinfo.explain(&userinfo.token(json!({"exp": 1}))).ends("rejected at time");
    userinfo.explain(&userinfo.token(json!({"aud": "web"}))).ends("rejected at audience");
    with_access_token(command("check", &userinfo.settings), ACCESS_TOKEN).output().success();
    assert_eq!(authorized(&userinfo.provider), [""; 0]);
    userinfo.explain(&sound).accepts(MIA);
    assert_eq!(authorized(&userinfo.provider), ["/me"]);
}

#[test]
fn the_access_token_follows_no_redirect_to_another_host_and_never_goes_over_http() {
    let elsewhere = Provider::working();
    let userinfo = Userinfo::answering(Reply::new(302, "").header("Location", &format!("{}/me", elsewhere.url())));
    for base in [userinfo.provider.url(), elsewhere.plain_url()] {
        userinfo.advertise(&base);
        assert_eq!(
            userinfo.explain(&userinfo.token(json!({}))).ends("unknown at mapping").complaints(),
            ["redirect-refused"]
        );
    }
    assert!(elsewhere.requests().is_empty());
}

#[test]
#[ignore = "needs Node.js: see docs/testing.md"]
fn userinfo_of_a_real_provider_gives_the_groups() {
    let account = json!({"sub": "u-42", "email": "mia@example.com", "email_verified": true, "groups": ["dev", "qa"]});
    let provider = RealProvider::start(&account, Claims::OnlyInUserinfo);
    let tokens = provider.log_in();
    let run = |name, is_enabled: bool, access_token| {
        let settings = client_config(&[oidc("corp", &provider.issuer, &json!({"enableAccessToken": is_enabled}))]);
        with_access_token(with_token(name, &settings, &tokens.id_token), access_token)
    };
    Report::of(run("explain", true, &tokens.access_token)).accepts(MIA);
    assert!(
        run("whoami", true, &tokens.access_token).output().success().contains("[sso:dev sso:qa system:authenticated]")
    );
    Report::of(run("explain", false, &tokens.access_token))
        .ends("rejected at mapping")
        .says("claim-missing", &["email"]);
    Report::of(run("explain", true, ACCESS_TOKEN))
        .ends("rejected at mapping")
        .says("lookup-failed", &["401", "invalid_token"]);
}

#[test]
#[ignore = "needs tinyproxy: see docs/testing.md"]
fn an_entry_is_fetched_through_its_proxy() {
    let (folder, port) = (Folder::new(), free_port());
    let file = folder
        .write("proxy.conf", format!("Listen 127.0.0.1\nPort {port}\nLogLevel Connect\nBasicAuth gke pass-5d1\n"));
    let mut proxy = Daemon::start(Command::new("tinyproxy").args(["-d", "-c", &file]));
    proxy.wait_for_port(port);
    let mut userinfo = Userinfo::answering(Reply::json(&json!({"sub": "u-42", "groups": ["ops"]})));
    let (url, token) = (userinfo.provider.url(), userinfo.token(json!({})));
    let through = |password: &str| {
        let proxy = json!({"proxy": format!("http://gke:{password}@127.0.0.1:{port}")});
        client_config(&[changed(oidc("corp", &url, &json!({"enableAccessToken": true})), &proxy)])
    };

    userinfo.settings = through("wrong-9b2");
    let refused = userinfo.explain(&token);
    assert_eq!(refused.ends("rejected at discovery").complaints()[0], "proxy-failed");
    let text = with_token("explain", &userinfo.settings, &token).output().stdout;
    assert!(!(text + &refused.output.stdout).contains("wrong-9b2"));
    assert!(userinfo.provider.requests().is_empty());

    userinfo.settings = through("pass-5d1");
    userinfo.explain(&token).accepts("sso:mia@example.com in sso:ops");
    let tunnels = proxy.log().matches("Established connection").count();
    assert_eq!(tunnels, userinfo.provider.requests().len(), "{}", proxy.log());
    assert!(command("check", &userinfo.settings).output().success().contains("through the proxy"));
}
