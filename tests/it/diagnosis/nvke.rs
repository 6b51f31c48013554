//! NVKE: its controller's messages, its chart's refusals, bound users and the shared provider.

use base64::prelude::*;
use serde_json::{Value, json};

use super::scene::{Dialect, Report, changed, command, explain, sign, with_token};
use crate::support::pki::ROOT;
use crate::support::provider::Provider;
use crate::support::yaml;

/// Never contacted: the settings that name it are refused.
const ISSUER: &str = "https://sso.example.test";

fn provider(changes: Value) -> Value {
    Dialect::Nvke.entry(ISSUER, &changes)
}

fn config_map(name: &str, key: &str, text: &str) -> String {
    yaml::write(&json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": name}, "data": {key: text}}))
}

fn controller(config: &Value) -> String {
    config_map("nvke-controller-config", "config.yaml", &yaml::write(config))
}

fn refusal(settings: &str) -> Report {
    let report = Report::of(command("check", settings));
    report.ends("invalid-config");
    report
}

#[track_caller]
fn assert_controller_says(oidc: Value, expected: &str) {
    let prefix = "Error loading configuration: invalid controller config \"config.yaml\": oidc: ";
    assert_eq!(refusal(&controller(&json!({"oidc": oidc}))).json["serverError"], format!("{prefix}{expected}"));
}

#[test]
fn the_controller_stops_at_its_first_complaint() {
    // Each row mends the fault that the row before it was told of.
    let mut entry = provider(json!({
        "name": " ", "issuerURL": " ", "discoveryURL": "https://d.test ", "usernameClaim": null,
        "usernamePrefix": "nvidia:a", "groupsClaim": null, "groupsPrefix": "kubeadm:b", "audiences": [], "caBundle": "\n",
    }));
    assert_controller_says(json!({"providers": [entry]}), "providers[0]: name is required and must not be empty");
    let discovery =
        |url: &str, problem: &str| (json!({"discoveryURL": url}), format!("discoveryURL {url:?} {problem}"));
    let row = |changes, words: &str| (changes, words.to_owned());
    for (changes, expected) in [
        row(json!({"name": "corp"}), "issuerURL is required and must not be empty"),
        row(json!({"issuerURL": ISSUER}), "discoveryURL \"https://d.test \" has leading or trailing whitespace"),
        discovery("https://d.test/%zz", "is not a URL: parse \"https://d.test/%zz\": invalid URL escape \"%zz\""),
        discovery("http://d.test?a", "must be an absolute https URL"),
        discovery("https://d.test#a", "must not contain a query or fragment"),
        discovery(
            "https://sso.example.test//",
            "must differ from issuerURL; leave it unset to use the issuer's own discovery document",
        ),
        row(
            json!({"discoveryURL": "https://me:pw@d.test?a"}),
            "discoveryURL \"https://***@d.test?a\" must not contain a username or password",
        ),
        row(json!({"discoveryURL": " "}), "usernameClaim is required and must not be empty"),
        row(
            json!({"usernameClaim": "sub"}),
            "groupsPrefix \"kubeadm:b\" is inside the reserved \"kubeadm:\" namespace",
        ),
        row(
            json!({"groupsPrefix": "nvidia:b"}),
            "usernamePrefix \"nvidia:a\" is inside the reserved \"nvidia:\" namespace",
        ),
        row(json!({"usernamePrefix": null, "groupsPrefix": null}), "audiences is required and must not be empty"),
        row(json!({"audiences": ["a", " "]}), "audiences[1] must not be empty"),
        row(json!({"audiences": ["a"]}), "caBundle is required and must not be empty"),
    ] {
        entry = changed(entry, &changes);
        assert_controller_says(json!({"providers": [entry]}), &format!("providers[0] (corp): {expected}"));
    }
}

#[test]
fn the_controller_compares_providers() {
    let (six, detour) = (vec![provider(json!({})); 6], "https://d.test/document");
    let first = provider(json!({"discoveryURL": detour}));
    let second = |changes| changed(provider(json!({"name": "b", "issuerURL": "https://b.test"})), &changes);
    let shared = |issuer: &str| json!({"enabled": true, "issuerURL": issuer, "discoveryURL": detour});
    let repeated =
        |field: &str, value: &str, holder: &str| format!("duplicate {field} {value:?}, already used by {holder}");
    for (oidc, expected) in [
        (
            json!({"providers": six, "managementOIDCAuth": shared(" ")}),
            "managementOIDCAuth.issuerURL is required when managementOIDCAuth.enabled is true".to_owned(),
        ),
        (json!({"providers": six}), "providers has 6 entries, more than the 5-entry cap".to_owned()),
        (
            json!({"providers": [first, second(json!({"name": "corp "}))]}),
            format!("providers[1]: {}", repeated("name", "corp", "providers[0]")),
        ),
        (
            json!({"providers": [first, second(json!({"issuerURL": format!(" {ISSUER}")}))]}),
            format!("providers[1] (b): {}", repeated("issuerURL", ISSUER, "providers[0]")),
        ),
        (
            json!({"providers": [first, second(json!({"discoveryURL": detour}))]}),
            format!("providers[1] (b): {}", repeated("discoveryURL", detour, "providers[0]")),
        ),
        (
            json!({"providers": [first], "managementOIDCAuth": shared(ISSUER)}),
            format!("providers[0] (corp): {}", repeated("issuerURL", ISSUER, "managementOIDCAuth")),
        ),
        (
            json!({"providers": [first], "managementOIDCAuth": shared("https://b.test")}),
            format!("providers[0] (corp): {}", repeated("discoveryURL", detour, "managementOIDCAuth")),
        ),
    ] {
        assert_controller_says(oidc, &expected);
    }
}

#[test]
fn the_chart_the_controller_and_the_server_each_refuse_their_own() {
    let values = |rest: Value| yaml::write(&changed(json!({"oidc": {"providers": [provider(json!({}))]}}), &rest));
    let with = |changes| Dialect::Nvke.file(&provider(changes));
    let shared_on = json!({"enabled": true, "issuerURL": "https://shared.test"});
    let twice = with(json!({})) + "    usernameClaim: sub\n";
    for (settings, id, words) in [
        (
            values(json!({"oidc": {"providers": vec![provider(json!({})); 6]}})),
            "too-many-providers",
            "oidc.providers has 6 entries; at most 5 are allowed",
        ),
        (values(json!({"nkeOIDCAuth": {"enabled": false}})), "chart-refuses", "nkeOIDCAuth"),
        (values(json!({"env": {"NKE_OIDC_AUTH_ENABLED": "1"}})), "chart-refuses", "NKE_OIDC_AUTH_ENABLED"),
        (values(json!({"env": [{"name": "NKE_OIDC_AUTH_ISSUER"}]})), "chart-refuses", "NKE_OIDC_AUTH_ISSUER"),
        (
            values(json!({"nvkeOIDCAuth": shared_on, "tenantAccess": {"enabled": false}})),
            "chart-refuses",
            "tenantAccess",
        ),
        (
            values(json!({"spiffe": {"trustDomain": "spiffe://Mgmt.test/"}})),
            "invalid-value",
            "`trustDomain: \"mgmt.test\"`",
        ),
        (
            values(json!({"nvkeOIDCAuth": shared_on, "spiffe": {"enabled": false}})),
            "conflicting-fields",
            "spiffe.enabled",
        ),
        (with(json!({"groupPrefix": "a:"})), "unknown-field", "`groupsPrefix`"),
        (config_map("any-name", "config.yaml", &twice), "repeated-key", "usernameClaim"),
        (with(json!({"issuerURL": format!("{ISSUER} ")})), "invalid-url", "issuerURL"),
        (with(json!({"caBundle": "/etc/ca.crt"})), "invalid-bundle", "caBundle is a path"),
    ] {
        refusal(&settings).says(id, &[words]);
    }
}

fn binding(user: &str, annotations: Value) -> Value {
    let subjects = [json!({"kind": "User", "name": user}), json!({"kind": "Group", "name": "bound-group"})];
    json!({"kind": "ClusterRoleBinding", "metadata": {"name": user, "annotations": annotations}, "subjects": subjects})
}

#[test]
fn bound_users_are_reserved_wherever_they_are_named() {
    let provider = Provider::working();
    let bare = json!({"usernameClaim": "sub", "usernamePrefix": null, "groupsPrefix": null});
    let fleet = json!({"oidc": {"providers": [Dialect::Nvke.entry(&provider.url(), &bare)]}});
    let bindings =
        [binding("robot", json!({})), binding("human", json!({"nvke.nvidia.com/identity-source": "operator"}))];
    let manifest = bindings.each_ref().map(yaml::write).join("---\n");
    let values = |rest: Value| {
        yaml::write(&changed(changed(fleet.clone(), &json!({"spiffe": {"trustDomain": "mgmt.test"}})), &rest))
    };
    let judge = |settings: &str, claims| {
        Report::of(
            with_token("explain", settings, &sign(&provider.url(), &claims)).args(&["--trust-domain", "mgmt.test"]),
        )
    };
    for settings in [
        values(json!({"spiffe": {"controllerSubject": "robot", "cweSubject": "human"}})),
        values(json!({"spiffe": {"cweSubject": "robot"}})),
        values(json!({"spiffe": {"capdManagerSubject": "robot"}})),
        values(json!({"tenantAccess": {"additionalRBAC": bindings}})),
        values(json!({"tenantAccess": {"additionalRBAC": manifest}})),
        format!("{}---\n{}", controller(&fleet), config_map("nvke-rbac", "manifest.yaml", &manifest)),
        format!("{}---\n{}", values(json!({})), config_map("nke-rbac", "manifest.yaml", &manifest)),
    ] {
        println!("{settings}");
        judge(&settings, json!({"sub": "robot"}))
            .ends("rejected at user-rules")
            .says("reserved-username", &["\"robot\"", "bindings"]);
        judge(&settings, json!({"groups": ["robot"]}))
            .ends("rejected at user-rules")
            .says("reserved-group", &["\"robot\""]);
        judge(&settings, json!({"sub": "human", "groups": ["bound-group"]})).accepts("human in bound-group");
    }

    // The chart binds users only with a trust domain, which the installer may or may not supply.
    let partial = yaml::write(&changed(fleet, &json!({"tenantAccess": {"additionalRBAC": bindings}})));
    let unsure = explain(&partial, &sign(&provider.url(), &json!({"sub": "robot"})));
    unsure.ends("unknown at user-rules").says("partial-values", &["\"robot\"", "--trust-domain"]);
    explain(&partial, &sign(&provider.url(), &json!({}))).accepts("u-42 in dev, qa").finding("cluster-may-differ");
}

#[test]
fn the_shared_provider_is_judged_as_far_as_its_facts_are_known() {
    let (provider, subject) = (Provider::working(), "spiffe://mgmt.test/nvke-service/nvke-controller");
    let token = sign(&provider.url(), &json!({"sub": subject, "aud": ["gpu-1"]}));
    let reference = json!({"namespace": "spire-server", "name": "upstream-ca", "key": "bundle"});
    let shared = |key: &str, is_on: bool| json!({"enabled": is_on, "issuerURL": provider.url(), key: reference});
    let secret = json!({"kind": "Secret", "metadata": {"name": "upstream-ca"}, "data": {"bundle": BASE64_STANDARD.encode(ROOT.pem())}});
    let forms = |is_on| {
        [
            yaml::write(&json!({"nvkeOIDCAuth": shared("caBundleSecret", is_on)})),
            controller(&json!({"oidc": {"managementOIDCAuth": shared("caBundleSecretRef", is_on)}})),
        ]
    };
    for (on, off) in forms(true).iter().zip(forms(false)) {
        let judge = |args: &[&str]| {
            Report::of(with_token("explain", on, &token).file("secret", yaml::write(&secret)).args(args))
        };
        assert_eq!(judge(&["-c", "secret", "--cluster-name", "gpu-1"]).accepts(subject).complaints(), [""; 0]);
        judge(&["--ca-file", "ca.crt", "--cluster-name", "gpu-1"])
            .accepts(subject)
            .says("cluster-may-differ", &["enableOidc"]);
        judge(&["-c", "secret", "--cluster-name", "gpu-2"])
            .ends("rejected at audience")
            .says("wrong-audience", &["gpu-1", "gpu-2"]);
        judge(&["-c", "secret"]).ends("unknown at audience").says("partial-values", &["--cluster-name"]);
        judge(&["--cluster-name", "gpu-1"])
            .ends("unknown at discovery")
            .says("file-not-at-hand", &["spire-server/upstream-ca"]);
        explain(&off, &token).ends("rejected at issuer").says("provider-not-in-effect", &["is off"]);
    }
}
