//! Near misses, tokens that pass as the wrong user, and what to change at each well-known provider.

use serde_json::{Value, json};

use super::scene::{DIALECTS, Dialect, Report, changed, command, explain, sign, structured};
use crate::support::keys;
use crate::support::pki::ROOT;
use crate::support::provider::{DISCOVERY_PATH, Provider, Reply, configuration, discovery, entry};
use crate::support::token;

/// Claims need no provider to be running.
fn judge_claims(settings: &str, issuer: &str, changes: &Value) -> Report {
    let claims = changed(token::claims(issuer), changes);
    Report::of(command("explain", settings).args(&["--claims", "claims.json"]).file("claims.json", claims.to_string()))
}

fn trusting(issuer: &str) -> String {
    configuration(&[entry(issuer, &ROOT.pem())])
}

#[test]
fn an_issuer_that_nearly_matches_is_told_how_it_differs() {
    let (own, entra) = ("https://sso.example.test/main", "https://login.microsoftonline.com/1111/v2.0");
    for (configured, sent, words) in [
        (own, "https://sso.example.test/main/", &["trailing slash"][..]),
        (own, "https://SSO.example.test/Main", &["letter case"]),
        (own, "http://sso.example.test/main", &["http in place of https", "public address"]),
        (own, "sso.example.test/main", &["https://, which is missing"]),
        (own, "https://sso.example.test:443/main", &["port 443"]),
        (own, "https://sso.example.test:8443/main", &["the port", "if you trust"]),
        (own, "https://inner.example.test/main", &["the host", "if you trust"]),
        (entra, "https://sts.windows.net/1111/", &["is v1", "is v2", "requestedAccessTokenVersion: 2"]),
        (entra, "https://login.microsoftonline.com/2222/v2.0", &["tenant", "if you trust"]),
    ] {
        let report = judge_claims(&trusting(configured), sent, &json!({}));
        report.ends("rejected at issuer").says("issuer-near-miss", words).says("issuer-near-miss", &[configured, sent]);
    }
    let stranger = judge_claims(&trusting(own), "https://elsewhere.test", &json!({}));
    assert_eq!(stranger.complaints(), ["issuer-mismatch"]);
}

#[test]
fn an_access_token_is_recognised() {
    let issuer = "https://sso.example.test";
    for claims in [
        json!({"aud": "account", "azp": "kubernetes"}),
        json!({"aud": null, "token_use": "access"}),
        json!({"aud": "api://default", "jti": "AT.x1"}),
        json!({"aud": "api", "scp": "read"}),
    ] {
        judge_claims(&trusting(issuer), issuer, &claims)
            .ends("rejected at audience")
            .says("access-token", &["ID token"]);
    }
}

#[test]
fn the_audience_that_all_keycloak_clients_share_is_never_suggested() {
    let issuer = "https://sso.example.test";
    let report = judge_claims(&trusting(issuer), issuer, &json!({"aud": "account"}));
    assert!(!report.says("wrong-audience", &["ID token"]).finding("wrong-audience")["fix"].to_string().contains('`'));
}

#[test]
fn a_rotated_key_and_a_truncated_paste_are_told_apart() {
    let provider = Provider::working();
    let (settings, token) = (structured(&provider, &json!({})), sign(&provider.url(), &json!({})));
    for cut in [1, 2, 40, 343] {
        assert_eq!(explain(&settings, &token[..token.len() - cut]).complaints(), ["token-damaged"], "without {cut}");
    }
    provider.route("/keys", Reply::json(&json!({"keys": [keys::public_jwk("p256-new")]})));
    explain(&settings, &token)
        .ends("rejected at signature")
        .says("key-not-published", &["rsa2048", "p256-new", "rotated"]);
}

#[test]
fn what_follows_from_an_unverified_token_is_marked() {
    let provider = Provider::working();
    let (settings, token) = (structured(&provider, &json!({})), sign(&provider.url(), &json!({"groups": []})));
    for (token, is_unverified) in [(&token[..], false), (&token[..token.len() - 40], true)] {
        let report = explain(&settings, token);
        assert_eq!(report.finding("no-groups")["unverified"], is_unverified);
        assert_eq!(report.json["steps"][8]["detail"].to_string().contains("(unverified)"), is_unverified);
    }
}

#[test]
fn clock_skew_is_read_from_the_date_header() {
    let (provider, now) = (Provider::working(), jiff::Timestamp::now().as_second());
    let settings = structured(&provider, &json!({}));
    let report_at = |lead: i64, claims: Value| {
        let date = jiff::Timestamp::from_second(now + lead).unwrap().strftime("%a, %d %b %Y %H:%M:%S GMT");
        let page = Reply::json(&discovery(&provider.url(), &provider.url()));
        provider.route(DISCOVERY_PATH, page.header("Date", &date.to_string()));
        explain(&settings, &sign(&provider.url(), &claims))
    };
    let hours = |count: i64| count * 3600 + count.signum() * 1800;
    report_at(hours(3), json!({"nbf": now + hours(3)})).says("token-not-yet-valid", &["clock is 3 h ahead"]);
    report_at(hours(-5), json!({"exp": now + hours(-4)})).says("token-expired", &["clock is 5 h behind"]);
    let undated = Provider::working();
    let report = explain(&structured(&undated, &json!({})), &sign(&undated.url(), &json!({"exp": now - 60})));
    assert!(!report.finding("token-expired").to_string().contains("clock"));
}

#[test]
fn a_token_that_passes_as_the_wrong_user_is_explained() {
    let issuer = "https://sso.example.test";
    let by_expression = json!({"claimMappings": {"groups": {"claim": null, "prefix": null, "expression": "claims.?groups.orValue([])"}}});
    let source =
        |source: Value| json!({"groups": null, "_claim_names": {"groups": "a"}, "_claim_sources": {"a": source}});
    let endpoint = "https://sso.example.test/groups";
    for (settings, claims, id, words) in [
        (
            json!({}),
            json!({"groups": null, "roles": ["a"], "app": {"teams": ["b"]}}),
            "no-groups",
            &["\"roles\", \"app.teams\""][..],
        ),
        (json!({}), json!({"groups": []}), "no-groups", &["is empty"]),
        (json!({}), json!({"groups": ""}), "no-groups", &["the group \"sso:\""]),
        (by_expression.clone(), json!({"groups": null, "roles": ["a"]}), "no-groups", &["read claims.roles"]),
        (
            json!({}),
            json!({"groups": null, "hasgroups": true}),
            "group-overage",
            &["200", "assigned to the application"],
        ),
        (
            json!({"claimMappings": {"groups": {"claim": "roles"}}}),
            json!({"groups": null, "hasgroups": true}),
            "no-groups",
            &["\"roles\""],
        ),
        (json!({}), source(json!({"JWT": "a.b.c"})), "distributed-claim", &["aggregated"]),
        (by_expression.clone(), source(json!({"endpoint": endpoint})), "group-overage", &["200"]),
        (
            by_expression,
            source(json!({"endpoint": endpoint, "access_token": "x"})),
            "distributed-claim",
            &["expression"],
        ),
        (json!({}), json!({"exp": 4_000_000_000_000_i64}), "never-expires", &["milliseconds"]),
    ] {
        let report = judge_claims(&configuration(&[changed(entry(issuer, &ROOT.pem()), &settings)]), issuer, &claims);
        assert_eq!(report.ends("accepted").says(id, words).complaints(), [id]);
    }
}

#[test]
fn a_dialect_without_expressions_is_not_told_to_write_one() {
    let issuer = "https://sso.example.test";
    for dialect in DIALECTS.iter().filter(|&&dialect| dialect != Dialect::Structured) {
        let settings = dialect.file(&dialect.entry(issuer, &json!({"groupsClaim": "realm_access.roles"})));
        let report = judge_claims(&settings, issuer, &json!({"realm_access": {"roles": ["a"]}}));
        report.says("dotted-claim", &["top-level claim", "only an AuthenticationConfiguration"]);
    }
}

#[test]
fn a_well_known_provider_gets_its_own_advice() {
    let (plain, keycloak) = ("https://sso.example.test", "https://sso.example.test/realms/main");
    let (authentik, entra) =
        ("https://sso.example.test/application/o/k8s/", "https://login.microsoftonline.com/1111/v2.0");
    let groupless = || json!({"groups": null});
    for (issuer, claims, id, advice) in [
        (keycloak, groupless(), "no-groups", "Group Membership mapper"),
        (keycloak, json!({"groups": ["/org/dev"]}), "group-paths", "Full group path"),
        (keycloak, json!({"aud": "account"}), "wrong-audience", "Included Client Audience"),
        (keycloak, json!({"email_verified": false}), "email-unverified", "Email verified"),
        (entra, json!({"email": null}), "claim-missing", "Add optional claim"),
        (entra, groupless(), "no-groups", "Add groups claim"),
        (plain, json!({"groups": null, "ver": 1, "jti": "ID.x"}), "no-groups", "Sign On tab"),
        ("https://sso.example.test/dex", groupless(), "no-groups", "insecureEnableGroups"),
        ("https://sso.example.test/dex", json!({"aud": "web"}), "wrong-audience", "trustedPeers"),
        (authentik, json!({"email_verified": false}), "email-unverified", "email scope mapping"),
        (plain, json!({"email": null, "urn:zitadel:iam:org:id": "1"}), "claim-missing", "User Info inside ID Token"),
        ("https://accounts.google.com", groupless(), "no-groups", "Dex's Google connector"),
        (plain, json!({"groups": null, "token_use": "id"}), "no-groups", "cognito:groups"),
        ("https://corp.auth0.com/", groupless(), "no-groups", "setCustomClaim"),
        ("https://token.actions.githubusercontent.com", json!({"aud": "x"}), "wrong-audience", "owner's URL"),
        (plain, json!({"aud": "x", "project_path": "a/b"}), "wrong-audience", "id_tokens.NAME.aud"),
        (plain, json!({"exp": 1, "sub": "spiffe://example.test/a"}), "token-expired", "default_jwt_svid_ttl"),
    ] {
        judge_claims(&trusting(issuer), issuer, &claims).says(id, &[advice]);
    }
}

#[test]
fn a_misplaced_field_is_sent_to_its_whole_path() {
    let issuer = "https://sso.example.test";
    let gke =
        Dialect::Gke.file(&changed(Dialect::Gke.entry(issuer, &json!({})), &json!({"proxy": "http://proxy.test"})));
    let report = judge_claims(&gke, issuer, &json!({}));
    report.ends("accepted").says("unknown-field", &["move it under authentication[0];"]);
    assert_eq!(report.finding("unknown-field")["assumed"], true);
}

#[test]
fn fixes_to_expressions_say_what_they_would_do() {
    let issuer = "https://sso.example.test";
    let rule = |text: &str| json!({"claimValidationRules": [{"expression": text}]});
    let extra = json!({"claimMappings": {"extra": [{"key": "example.com/a", "expression": "claims.sub"}]}});
    let username =
        json!({"claimMappings": {"username": {"claim": null, "prefix": null, "expression": "claims.upn[0]"}}});
    for (changes, id, words) in [
        (rule("claims.hd == 'a'"), "cel-error", "to refuse such tokens by the rule"),
        (rule("claims.hd != 'a'"), "cel-error", "if tokens without it may pass this rule"),
        (username, "cel-wrong-type", "let a null through"),
        (extra, "unknown-field", "rename it to `valueExpression`"),
    ] {
        let settings = Dialect::Structured.file(&changed(Dialect::Structured.entry(issuer, &json!({})), &changes));
        judge_claims(&settings, issuer, &json!({"upn": [null]})).says(id, &[words]);
    }
}
