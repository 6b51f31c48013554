//! GKE's ClientConfig. Its authenticator is closed, so what its documentation leaves open is marked as assumed.

use super::inventory::decode_base64;
use super::provider::{Authority, Gke, GroupFormat, Mapping, Platform, Provider};
use super::schema::Shape::{self, Any, Map, Switch, Text as Words};
use super::spelling::{GKE, GKE_AZURE_AD};
use super::{Absent, Settings, authority, schema};
use crate::finding::words::q;
use crate::finding::{Finding, Id, Severity};
use crate::source::Text;
use crate::yaml::Node;

pub const ENTRA: &str = "https://login.microsoftonline.com/";

const OIDC: Shape = Map(&[
    ("issuerURI", Words),
    ("clientID", Words),
    ("clientSecret", Any),
    ("kubectlRedirectURI", Words),
    ("scopes", Words),
    ("certificateAuthorityData", Words),
    ("userClaim", Words),
    ("userPrefix", Words),
    ("groupsClaim", Words),
    ("groupPrefix", Words),
    ("enableAccessToken", Switch),
    ("extraParams", Any),
    ("cloudConsoleRedirectURI", Words),
    ("deployCloudConsoleProxy", Switch),
]);
const AZURE_AD: Shape = Map(&[
    ("clientID", Words),
    ("clientSecret", Any),
    ("kubectlRedirectURI", Words),
    ("tenant", Words),
    ("userClaim", Words),
    ("groupFormat", Words),
]);
static ENTRY: Shape = Map(&[
    ("name", Words),
    ("proxy", Words),
    ("oidc", OIDC),
    ("azureAD", AZURE_AD),
    ("ldap", Any),
    ("saml", Any),
    ("aws", Any),
    ("google", Any),
]);

pub fn recognises(document: &Node) -> bool {
    document.str("kind") == "ClientConfig" && document.str("apiVersion").starts_with("authentication.gke.io/")
}

pub fn read(document: &Node, settings: &mut Settings) {
    (settings.form, settings.is_gke) = ("GKE ClientConfig".to_owned(), true);
    for (index, entry) in document.all("spec.authentication.*").into_iter().enumerate() {
        for deviation in schema::deviations(entry, &ENTRY, &format!("authentication[{index}]"), settings.version, false)
        {
            match deviation.mismatch {
                Some(_) => settings.refuse(deviation.finding.assumed(), None),
                None => settings.remark(Finding {
                    severity: Severity::Warning,
                    ..deviation.finding.and("it has no effect").assumed()
                }),
            }
        }
        check_name(entry, settings);
        let provider = match (entry.get("oidc"), entry.get("azureAD")) {
            (Some(oidc), _) => oidc_provider(entry, oidc, settings),
            (_, Some(azure)) => azure_provider(entry, azure, settings),
            _ => {
                let kind =
                    entry.entries().iter().find(|(_, value)| value.is_map()).map_or("empty", |(key, _)| key.scalar());
                let message = format!("the {kind} entry {} is skipped: it is not a JWT provider", q(entry.str("name")));
                settings
                    .remark(Finding::note(Id::EntrySkipped, message).fix("nothing, unless the token is meant for it"));
                settings
                    .neighbours
                    .for_opaque_tokens
                    .push(Text::new(format!("the {kind} entry"), &entry.text("name").at));
                continue;
            }
        };
        settings.providers.push(provider);
    }
    settings.neighbours.own_token_prefix = Some("ya29.");
    settle_entra_clash(settings);
}

/// The counterpart of kube-apiserver's validation, which does not apply here.
pub fn check_bundles(settings: &mut Settings) {
    let version = settings.version;
    let errors: Vec<_> = settings.providers.iter_mut().filter_map(|it| authority::parse(it, version)).collect();
    errors.into_iter().for_each(|(_, finding)| settings.refuse(finding.assumed(), None));
}

fn check_name(entry: &Node, settings: &mut Settings) {
    let name = entry.text("name");
    let is_plain = name.chars().skip(1).all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-');
    if !(is_plain && name.starts_with(|c: char| c.is_ascii_alphabetic()) && name.len() <= 40 && !name.ends_with('-')) {
        let finding = Finding::warning(Id::InvalidValue, format!("the name {} breaks GKE's rule for names", q(&name)));
        let fix = "use a letter, then up to 39 lower-case letters, digits or hyphens, not ending in a hyphen";
        settings.remark(finding.at(&name).fix(fix).and("it is taken to work all the same").assumed());
    }
}

fn require(block: &Node, fields: &[&str], settings: &mut Settings) {
    for &field in fields.iter().filter(|field| block.str(field).is_empty()) {
        let finding = Finding::error(Id::MissingField, format!("{field} is missing or empty")).at(block);
        settings.refuse(finding.fix(format!("set {field}; GKE requires it")), None);
    }
}

fn tenant_of(issuer: &str) -> Option<&str> {
    issuer.strip_prefix(ENTRA)?.split('/').next()
}

fn platform(entry: &Node, issuer: &str) -> Gke {
    let is_issuer_an_alias = tenant_of(issuer).is_some_and(|tenant| tenant.contains('.'));
    Gke { proxy: entry.text("proxy"), is_issuer_an_alias, ..Gke::default() }
}

fn oidc_provider(entry: &Node, oidc: &Node, settings: &mut Settings) -> Provider {
    require(oidc, &["issuerURI", "clientID", "kubectlRedirectURI", "scopes"], settings);
    let issuer = oidc.text("issuerURI");
    if !issuer.is_empty() && !issuer.starts_with("https://") {
        let finding = Finding::error(Id::InvalidUrl, format!("issuerURI is {}, and must be https", q(&issuer)));
        settings.refuse(finding.at(&issuer).fix("serve the issuer over https, and name that URL"), None);
    } else if issuer.ends_with('/') {
        let finding = Finding::warning(Id::InvalidUrl, "issuerURI ends in a slash, which GKE's documentation forbids");
        let fix =
            format!("write {}, unless tokens' iss ends in one too", GKE.set(GKE.issuer, issuer.trim_end_matches('/')));
        settings.remark(finding.at(&issuer).fix(fix).assumed());
    }
    let needs_offline_access = issuer.starts_with(ENTRA) || issuer.contains(".okta.com");
    if needs_offline_access && !oidc.str("scopes").contains("offline_access") {
        let finding = Finding::warning(Id::MissingField, "Entra and Okta need the scope offline_access");
        settings.remark(finding.at(&oidc.text("scopes")).fix("add offline_access to scopes"));
    }
    let mut pem = oidc.text("certificateAuthorityData");
    match decode_base64(&pem) {
        Some(decoded) => pem.value = String::from_utf8_lossy(&decoded).into_owned(),
        None => {
            let finding = Finding::error(Id::InvalidBundle, "certificateAuthorityData is not base64").at(&pem);
            settings.refuse(finding.fix("give the PEM on one line, as `base64 -w0 ca.crt` prints it").assumed(), None);
            pem.value.clear();
        }
    }
    let mut claim = oidc.text("userClaim");
    if claim.is_empty() {
        claim.value = "sub".to_owned();
    }
    Provider {
        platform: Platform::Gke(Gke {
            uses_userinfo: oidc.str("enableAccessToken") == "true",
            ..platform(entry, &issuer)
        }),
        audiences: vec![oidc.text("clientID")],
        authority: Authority::inline(pem),
        username: Mapping::with_legacy_prefix(claim, oidc.text("userPrefix"), &issuer),
        groups: Mapping::of_claim(oidc.text("groupsClaim"), oidc.text("groupPrefix")),
        issuer,
        ..Provider::new(entry.str("name"), entry.text("name").at, GKE)
    }
}

fn azure_provider(entry: &Node, azure: &Node, settings: &mut Settings) -> Provider {
    require(azure, &["clientID", "clientSecret", "kubectlRedirectURI", "tenant"], settings);
    let (tenant, format) = (azure.text("tenant"), azure.text("groupFormat"));
    if !["", "ID", "NAME"].contains(&&*format) {
        let finding = Finding::error(Id::InvalidValue, format!("there is no groupFormat {}", q(&format)));
        settings.refuse(finding.at(&format).fix("use ID or NAME"), None);
    }
    let graph = Some(if &*format == "NAME" { GroupFormat::Name } else { GroupFormat::Id });
    let issuer = Text::new(format!("{ENTRA}{}/v2.0", tenant.to_lowercase()), &tenant.at);
    Provider {
        platform: Platform::Gke(Gke { graph, ..platform(entry, &issuer) }),
        audiences: vec![azure.text("clientID")],
        username: Mapping::of_claim(azure.text("userClaim"), Text::default()),
        groups: Mapping::of_claim(Text::new("groups", &format.at), Text::default()),
        issuer,
        ..Provider::new(entry.str("name"), entry.text("name").at, GKE_AZURE_AD)
    }
}

/// With Entra configured both ways, `oidc` wins.
fn settle_entra_clash(settings: &mut Settings) {
    let is_azure = |provider: &Provider| provider.gke().is_some_and(|gke| gke.graph.is_some());
    let is_entra_oidc = |provider: &Provider| !is_azure(provider) && provider.issuer.starts_with(ENTRA);
    let Some(winner) = settings.providers.iter().find(|it| is_entra_oidc(it)).map(|it| it.name.clone()) else { return };
    let shut_out: Vec<_> = settings.providers.extract_if(.., |provider| is_azure(provider)).collect();
    for provider in settings.providers.iter_mut().filter(|it| !shut_out.is_empty() && is_entra_oidc(it)) {
        if let Platform::Gke(gke) = &mut provider.platform {
            gke.overrides_azure_ad = true;
        }
    }
    for azure in shut_out {
        let message = format!(
            "Entra is configured both ways, so the oidc entry {} wins over the azureAD entry {}",
            q(&winner),
            q(&azure.name)
        );
        let why = Finding::warning(Id::EntraClash, message)
            .at(&azure.at)
            .fix(format!("remove the oidc entry {}", q(&winner)));
        let why = why.and("users in more than 200 groups fail to log in").assumed();
        settings.remark(why.clone());
        settings.absent.push(Absent { issuer: azure.issuer.value, is_certain: false, is_wanted: false, why });
    }
}
