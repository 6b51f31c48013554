//! GKE's `azureAD` entries, against an Entra and a Microsoft Graph on the loopback interface.

use serde_json::{Value, json};

use super::gke::{ACCESS_TOKEN, authorized, oidc, with_access_token};
use super::scene::{CLIENT_SECRET, Report, changed, client_config, command, sign, with_token};
use crate::support::pki::{Profile, ROOT};
use crate::support::product::Run;
use crate::support::provider::{DISCOVERY_PATH, Provider, Reply, discovery};

const LOGIN: &str = "https://login.microsoftonline.com";
const TENANT: &str = "3b1f0c5e-7a42-4d19-9c60-e2a8b7d4f501";
const DOMAIN: &str = "corp.onmicrosoft.com";
const MEMBER_OF: &str = "/v1.0/me/transitiveMemberOf";
const SECOND_PAGE: &str = "/v1.0/me/transitiveMemberOf?$skiptoken=RFNwdAoAAQ%3d%3d";

struct Microsoft {
    entra: Provider,
    /// It also answers for any other host, so that a request that strays is seen.
    graph: Provider,
}

fn issuer() -> String {
    format!("{LOGIN}/{TENANT}/v2.0")
}

fn azure(changes: Value) -> Value {
    let sound = json!({"clientID": "kubernetes", "clientSecret": CLIENT_SECRET, "tenant": TENANT, "kubectlRedirectURI": "http://localhost:9000"});
    json!({"name": "entra", "azureAD": changed(sound, &changes)})
}

/// What Entra sends in place of more than 200 groups.
fn overage() -> Value {
    let endpoint = format!("https://graph.windows.net/{TENANT}/users/o-1/getMemberObjects");
    json!({"groups": null, "oid": "o-1", "_claim_names": {"groups": "src1"}, "_claim_sources": {"src1": {"endpoint": endpoint}}})
}

fn group(id: &str, name: Option<&str>) -> Value {
    json!({"@odata.type": "#microsoft.graph.group", "id": id, "displayName": name})
}

fn page(members: &[Value], next: Option<&str>) -> Reply {
    let link =
        next.map(|next| if next.starts_with('/') { format!("https://graph.microsoft.com{next}") } else { next.into() });
    let body = changed(json!({"value": members}), &json!({"@odata.nextLink": link}));
    Reply { bearer: Some(ACCESS_TOKEN.into()), ..Reply::json(&body) }
}

fn error(status: u16, code: &str) -> Reply {
    Reply::new(status, json!({"error": {"code": code, "message": format!("Not with {ACCESS_TOKEN}")}}).to_string())
}

impl Microsoft {
    fn start() -> Self {
        let mut profile = Profile::server("Microsoft");
        let names = "DNS:login.microsoftonline.com,DNS:graph.microsoft.com,DNS:*.example.test";
        profile.extensions.insert("subjectAltName".into(), names.into());
        let chain = [profile.issued_by(&ROOT)];
        let (entra, graph) = (Provider::working_with(&chain), Provider::working_with(&chain));
        for tenant in [TENANT, DOMAIN] {
            entra.route(&format!("/{tenant}/v2.0{DISCOVERY_PATH}"), Reply::json(&discovery(&issuer(), LOGIN)));
        }
        Self { entra, graph }
    }

    fn reached(&self, run: Run) -> Run {
        let entra = format!("login.microsoftonline.com:443:127.0.0.1:{}", self.entra.port());
        let rest = format!("::127.0.0.1:{}", self.graph.port());
        run.args(&["--connect-to", &entra, "--connect-to", &rest, "--ca-file", "ca.crt"])
    }

    fn run(&self, name: &str, entries: &[Value], claims: &Value) -> Run {
        self.reached(with_token(name, &client_config(entries), &sign(&issuer(), claims)))
    }

    fn explain(&self, changes: Value, claims: &Value) -> Report {
        Report::of(self.run("explain", &[azure(changes)], claims))
    }

    fn look_up(&self, changes: Value, claims: &Value) -> Report {
        let report = Report::of(with_access_token(self.run("explain", &[azure(changes)], claims), ACCESS_TOKEN));
        assert!(!report.output.stdout.contains(ACCESS_TOKEN));
        assert_eq!(authorized(&self.entra), [""; 0]);
        report
    }
}

#[test]
fn the_username_falls_back_from_claim_to_claim() {
    let microsoft = Microsoft::start();
    let named = json!({"preferred_username": "mia@corp.example"});
    for (changes, claims, name) in [
        (json!({}), named.clone(), "mia@example.com"),
        (json!({}), json!({"email": null, "preferred_username": "mia@corp.example"}), "mia@corp.example"),
        (json!({}), json!({"email": null}), "u-42"),
        (json!({"userClaim": "preferred_username"}), named, "mia@corp.example"),
    ] {
        microsoft.explain(changes, &claims).accepts(&format!("{name} in dev, qa")).says("gke-assumed", &["no prefix"]);
    }
    microsoft.explain(json!({"userClaim": "upn"}), &json!({})).ends("rejected at mapping");
    assert!(microsoft.graph.requests().is_empty());
}

#[test]
fn graph_is_read_to_its_last_page() {
    let microsoft = Microsoft::start();
    let role = json!({"@odata.type": "#microsoft.graph.directoryRole", "id": "r-1", "displayName": "Reader"});
    microsoft.graph.route(MEMBER_OF, page(&[group("g-1", Some("Dev")), role], Some(SECOND_PAGE)));
    microsoft.graph.route(SECOND_PAGE, page(&[], Some("/last")));
    microsoft.graph.route("/last", page(&[group("g-2", Some("QA"))], None));
    microsoft.look_up(json!({}), &overage()).accepts("mia@example.com in g-1, g-2");
    assert_eq!(authorized(&microsoft.graph), [MEMBER_OF, SECOND_PAGE, "/last"]);
    microsoft
        .look_up(json!({"groupFormat": "ID"}), &json!({"groups": null, "hasgroups": true}))
        .accepts("mia@example.com in g-1, g-2");
    microsoft.look_up(json!({"groupFormat": "NAME"}), &json!({})).accepts("mia@example.com in Dev, QA");
    let whoami = with_access_token(microsoft.run("whoami", &[azure(json!({}))], &overage()), ACCESS_TOKEN);
    assert!(whoami.output().success().contains("[g-1 g-2 system:authenticated]"));
    microsoft
        .explain(json!({}), &overage())
        .ends("unknown at mapping")
        .says("access-token-needed", &["Microsoft Graph"]);
    microsoft
        .explain(json!({"groupFormat": "name"}), &json!({}))
        .ends("invalid-config")
        .says("invalid-value", &["NAME"]);
}

#[test]
fn throttling_is_waited_out_unless_that_would_outlast_the_timeout() {
    let (microsoft, throttled) = (Microsoft::start(), || error(429, "TooManyRequests"));
    microsoft.graph.route(MEMBER_OF, page(&[group("g-1", None)], None));
    microsoft.graph.route_once(MEMBER_OF, throttled().header("Retry-After", "0.05"));
    microsoft.graph.route_once(MEMBER_OF, throttled());
    microsoft.look_up(json!({}), &overage()).accepts("mia@example.com in g-1");
    assert_eq!(authorized(&microsoft.graph).len(), 3);

    microsoft.graph.route_once(MEMBER_OF, throttled().header("Retry-After", "3600"));
    microsoft.look_up(json!({}), &overage()).ends("unknown at mapping").says("lookup-failed", &["429", "--timeout"]);
    assert_eq!(authorized(&microsoft.graph).len(), 4);
}

#[test]
fn a_failed_page_is_never_the_end_of_the_list() {
    let microsoft = Microsoft::start();
    microsoft.graph.route(MEMBER_OF, page(&[group("g-1", Some("Dev"))], Some(SECOND_PAGE)));
    for (reply, words) in [
        (error(401, "InvalidAuthenticationToken"), &["401", "InvalidAuthenticationToken", "fresh access token"][..]),
        (error(403, "Authorization_RequestDenied"), &["403", "Authorization_RequestDenied", "User.Read"]),
        (error(500, "generalException"), &["500", "try again"]),
        (Reply::json(&json!({})), &["no value list"]),
        (Reply::json(&json!({"value": [], "@odata.nextLink": 2})), &["nextLink"]),
        (Reply::new(200, "<html>"), &["HTML"]),
        (page(&[group("g-2", None)], None), &["without their names", "GroupMember.Read.All"]),
    ] {
        microsoft.graph.route(SECOND_PAGE, reply);
        let report = microsoft.look_up(json!({"groupFormat": "NAME"}), &overage());
        assert!(!report.ends("unknown at mapping").says("lookup-failed", words).complaints().contains(&"no-groups"));
    }
}

#[test]
fn the_access_token_stays_with_graph() {
    let targets = [
        "https://other.example.test/more",
        "http://graph.microsoft.com/more",
        "https://graph.microsoft.com@other.example.test/more",
    ];
    for target in targets {
        for reply in [page(&[], Some(target)), Reply::new(307, "").header("Location", target)] {
            let microsoft = Microsoft::start();
            microsoft.graph.route(MEMBER_OF, reply);
            microsoft.look_up(json!({}), &overage()).ends("unknown at mapping").says("redirect-refused", &["/more"]);
            assert_eq!(microsoft.graph.requests().len(), 1);
        }
    }
}

#[test]
fn graph_is_asked_only_for_a_verified_token_and_its_own_user() {
    let microsoft = Microsoft::start();
    microsoft.look_up(json!({}), &changed(overage(), &json!({"exp": 1}))).ends("rejected at time");
    microsoft.look_up(json!({"clientID": "console"}), &overage()).ends("rejected at audience");
    let run = microsoft.run("explain", &[azure(json!({}))], &overage());
    let stranger = Report::of(with_access_token(run, &sign(&issuer(), &json!({"oid": "o-2"}))));
    stranger.ends("unknown at mapping").says("lookup-failed", &["o-2"]);
    assert!(microsoft.graph.requests().is_empty());
}

#[test]
fn a_tenant_named_by_domain_resolves_through_discovery() {
    let microsoft = Microsoft::start();
    let bare = json!({"userPrefix": null, "groupPrefix": null});
    for entry in [azure(json!({"tenant": DOMAIN})), oidc("corp", &format!("{LOGIN}/{DOMAIN}/v2.0"), &bare)] {
        let entries = [entry];
        let report = Report::of(microsoft.run("explain", &entries, &json!({})));
        report.accepts("mia@example.com in dev, qa").says("gke-assumed", &["tenant's domain"]);
        let stranger = json!({"iss": format!("{LOGIN}/{}/v2.0", TENANT.replace('3', "4"))});
        Report::of(microsoft.run("explain", &entries, &stranger)).ends("rejected at issuer");
        Report::of(microsoft.reached(command("check", &client_config(&entries)))).ends("accepted");
    }
    microsoft.explain(json!({"tenant": TENANT.to_uppercase()}), &json!({})).accepts("mia@example.com in dev, qa");
}

#[test]
fn without_discovery_a_tenant_named_by_domain_is_a_warning() {
    let claims = crate::support::token::claims(&issuer()).to_string();
    for (tenant, complaints) in [(DOMAIN, &["gke-assumed"][..]), (TENANT, &[])] {
        let run = command("explain", &client_config(&[azure(json!({"tenant": tenant}))]));
        assert_eq!(Report::of(run.args(&["--claims", "claims"]).file("claims", &claims)).complaints(), complaints);
    }
}

#[test]
fn with_both_forms_oidc_wins_whatever_the_order() {
    let microsoft = Microsoft::start();
    let plain = oidc("corp", &issuer(), &json!({}));
    for entries in [[azure(json!({})), plain.clone()], [plain.clone(), azure(json!({}))]] {
        let report = Report::of(microsoft.run("explain", &entries, &json!({})));
        assert_eq!(report.accepts("sso:mia@example.com in sso:dev, sso:qa").finding("entra-clash")["assumed"], true);
        let many = Report::of(with_access_token(microsoft.run("explain", &entries, &overage()), ACCESS_TOKEN));
        many.ends("rejected at mapping").says("group-overage", &["remove this oidc entry"]);
        Report::of(microsoft.reached(command("check", &client_config(&entries))))
            .says("entra-clash", &["corp", "entra"]);
    }
    let alone = Report::of(microsoft.run("explain", &[plain], &overage()));
    assert_eq!(
        alone.accepts("sso:mia@example.com").says("group-overage", &["azureAD"]).finding("group-overage")["assumed"],
        true
    );
    let unrelated = oidc("corp", "https://sso.example.test", &json!({}));
    Report::of(microsoft.run("explain", &[unrelated, azure(json!({}))], &json!({})))
        .accepts("mia@example.com in dev, qa");
    assert!(microsoft.graph.requests().is_empty());
}
