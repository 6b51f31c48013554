//! The `issuer` block: URLs, audiences and the CA bundle.

use std::collections::HashSet;

use super::errors::{Errors, Field};
use crate::finding::words::q;
use crate::finding::{Finding, Id};
use crate::go::url::Url;
use crate::settings::provider::{Platform, Provider};
use crate::settings::spelling::Spelling;
use crate::settings::{authority, gates};
use crate::source::Text;
use crate::version::Gate;

pub fn check(provider: &mut Provider, path: &str, errors: &mut Errors) {
    let spelling = provider.spelling;
    let issuer = Field::new(path, "issuer.url", &provider.issuer).called(spelling.issuer);
    if provider.issuer.is_empty() {
        errors.required(issuer, "", "set it to the iss claim of the provider's tokens");
    } else {
        url(&issuer, &spelling, errors);
    }
    if !provider.discovery_url.is_empty() {
        let field = Field::new(path, "issuer.discoveryURL", &provider.discovery_url).called(spelling.discovery_url);
        if !provider.issuer.is_empty() && provider.issuer.trim_end_matches('/') == field.text.trim_end_matches('/') {
            let fix = "remove it; the server then asks the issuer's own /.well-known/openid-configuration";
            errors.invalid(Id::InvalidUrl, &field, "discoveryURL must be different from URL", fix);
        }
        url(&field, &spelling, errors);
    }
    if !matches!(provider.platform, Platform::NvkeShared { is_cluster_name_known: false }) {
        audiences(provider, path, errors);
    }
    if let Some((detail, finding)) = authority::parse(provider, errors.version) {
        let field = Field::new(path, "issuer.certificateAuthority", &provider.authority.pem);
        errors.invalid_as(&field, "<omitted>", &detail, finding);
    }
}

pub fn check_egress_selector(selector: &Text, is_gated: bool, path: &str, errors: &mut Errors) {
    let (field, gate) = (Field::new(path, "issuer.egressSelectorType", selector), Gate::EgressSelector);
    if is_gated && !selector.is_empty() {
        let detail = format!("egress selector is not supported when {} feature gate is disabled", gate.name());
        errors.invalid_as(&field, selector, &detail, gates::turned_off(gate, "egressSelectorType"));
    }
    if !["", "controlplane", "cluster"].contains(&&**selector) {
        let detail = "egress selector must be either controlplane or cluster";
        errors.invalid(Id::InvalidValue, &field, detail, "use one of those two, or remove it");
    }
}

fn url(field: &Field, spelling: &Spelling, errors: &mut Errors) {
    let text = &**field.text;
    let bare = text.trim().trim_matches(['"', '\'']);
    let rewritten = |url: &str| format!("write {}", spelling.set(field.name, url));
    let parsed = match Url::parse(text) {
        Ok(parsed) => parsed,
        Err(error) if bare != text => {
            return errors.invalid(Id::InvalidUrl, field, &error, rewritten(bare) + ", with no stray quotes or spaces");
        }
        Err(error) => return errors.invalid(Id::InvalidUrl, field, &error, "copy it from the iss claim of a token"),
    };
    let cut = |mark| rewritten(text.split(mark).next().unwrap_or(text)) + ", if tokens name that issuer";
    let mut refuse = |detail, fix| errors.invalid(Id::InvalidUrl, field, detail, fix);
    if parsed.scheme != "https" {
        let secure = format!("https://{}", bare.split_once("://").map_or(bare, |(_, rest)| rest));
        refuse("URL scheme must be https", format!("serve the issuer over https, and {}", rewritten(&secure)));
    }
    if parsed.has_user {
        refuse("URL must not contain a username or password", "remove everything up to the @".to_owned());
    }
    if !parsed.raw_query.is_empty() {
        refuse("URL must not contain a query", cut('?'));
    }
    if !parsed.fragment.is_empty() {
        refuse("URL must not contain a fragment", cut('#'));
    }
}

fn audiences(provider: &Provider, path: &str, errors: &mut Errors) {
    let (name, fix) = (provider.spelling.audience, "list the client ID that tokens carry in their aud claim");
    if provider.audiences.is_empty() {
        let nothing = Text::new("", &provider.issuer.at);
        let detail = format!("at least one {path}.issuer.audiences is required");
        return errors.required(Field::new(path, "issuer.audiences", &nothing).called(name), &detail, fix);
    }
    let mut seen = HashSet::new();
    for (index, audience) in provider.audiences.iter().enumerate() {
        let field = || Field { path: format!("{path}.issuer.audiences[{index}]"), name, text: audience };
        if audience.is_empty() {
            errors.required(field(), "", fix);
        }
        if !seen.insert(&**audience) {
            errors.duplicate(field(), "list each audience once");
        }
    }
    let (policy, count) = (&provider.match_policy, provider.audiences.len());
    let (detail, message) = match &**policy {
        "MatchAny" => return,
        "" if count == 1 => return,
        _ if count == 1 => (
            "audienceMatchPolicy must be empty or MatchAny for single audience",
            format!("there is no audienceMatchPolicy {}", q(policy)),
        ),
        _ => (
            "audienceMatchPolicy must be MatchAny for multiple audiences",
            format!("{count} audiences need audienceMatchPolicy MatchAny"),
        ),
    };
    let finding = Finding::error(Id::InvalidValue, message).fix("write `audienceMatchPolicy: MatchAny` under issuer");
    errors.invalid_as(&Field::new(path, "issuer.audienceMatchPolicy", policy), policy, detail, finding);
}
