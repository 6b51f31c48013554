//! A token whose issuer no provider has, and the nearest miss.

use super::Case;
use super::near_issuer::Difference;
use super::vendor::{self, Topic, Vendor};
use crate::finding::words::{q, quoted_list, shortened};
use crate::finding::{Finding, Id};
use crate::replay::Outcome;
use crate::settings::Settings;
use crate::settings::provider::Provider;
use crate::token::jwt;

pub fn unmatched(settings: &Settings, outcome: &Outcome) -> Option<Finding> {
    let claims = outcome.claims.as_ref()?;
    let advised = |finding| vendor::advise(finding, Vendor::of(claims), Topic::Issuer);
    let found = match jwt::issuer(claims) {
        Ok(found) if !found.is_empty() => found,
        _ => {
            let state = claims.get("iss").map_or("missing".to_owned(), |value| shortened(&value.to_string(), 120));
            let finding = Finding::error(
                Id::IssuerMismatch,
                format!("the iss claim is {state}; the server picks a provider by that string"),
            );
            return Some(advised(finding.fix("have the provider put its URL in iss")));
        }
    };
    let Some(first) = settings.providers.first() else {
        let finding = Finding::error(Id::NoProvider, "these settings have no OIDC provider");
        return Some(finding.fix(format!("add one for the issuer {}, if you trust it", q(found))));
    };
    let near = settings
        .providers
        .iter()
        .filter_map(|provider| Some((provider, Difference::between(&provider.issuer, found)?)));
    let distance = |provider: &Provider| strsim::levenshtein(&shortened(&provider.issuer, 300), &shortened(found, 300));
    let finding = match near.min_by_key(|(provider, _)| distance(provider)) {
        Some((provider, how)) => {
            let message = format!(
                "the issuers differ in {how}; the token's iss is {}, and {} expects {}",
                q(found),
                provider.name,
                q(&provider.issuer)
            );
            let change = provider.spelling.set(provider.spelling.issuer, found);
            let fix = match () {
                () if !found.starts_with("https://") => {
                    "have the provider put its https URL in iss; behind a proxy it must be told its public address"
                        .to_owned()
                }
                () if provider.spelling.issuer == "tenant" => {
                    "log in at the configured tenant, for a v2 token".to_owned()
                }
                () if how.may_be_another_party() => {
                    format!("log in at the configured issuer, or if you trust the token's, write {change}")
                }
                () => format!("write {change}"),
            };
            Finding::error(Id::IssuerNearMiss, message).at(&provider.issuer).fix(fix)
        }
        None => {
            let expected = quoted_list(settings.providers.iter().map(|provider| &provider.issuer));
            Finding::error(
                Id::IssuerMismatch,
                format!("the token's issuer is {}, and the settings have only {expected}", q(found)),
            )
            .at(&first.issuer)
            .fix("log in at a configured issuer, or add a provider for this one if you trust it")
        }
    };
    Some(
        advised(finding).noting(
            vendor::is_access_token(outcome)
                .then_some("this looks like an access token; the ID token may name another issuer"),
        ),
    )
}

pub fn slash_unsure(provider: &Provider) -> Finding {
    let other = provider.issuer.strip_suffix('/').map_or_else(|| format!("{}/", provider.issuer), str::to_owned);
    let message =
        "the token's issuer differs from issuerURI only by a trailing slash, and GKE does not say whether that matches";
    let fix =
        format!("write {}, or ask the cluster with --live", provider.spelling.set(provider.spelling.issuer, &other));
    Finding::warning(Id::IssuerNearMiss, message).at(&provider.issuer).fix(fix)
}

/// Only discovery tells which tenant a domain stands for.
pub fn tenant_unchecked(case: &Case) -> Option<Finding> {
    let is_undiscovered = case.outcome.issuer.is_none_or(|issuer| issuer.discovery.is_none());
    (case.provider.gke()?.is_issuer_an_alias && is_undiscovered).then(|| {
        let message = "the tenant is named by its domain, and with no discovery it is assumed to be the token's";
        Finding::warning(Id::GkeAssumed, message)
            .at(&case.provider.issuer)
            .fix("pass the token itself, without --jwks, or name the tenant by its GUID")
            .assumed()
    })
}

pub fn others(settings: &Settings, outcome: &Outcome) -> Vec<(String, String)> {
    let Some(claims) = &outcome.claims else { return Vec::new() };
    let why = |provider: &Provider| match outcome.passed_over.iter().find(|(tried, _)| std::ptr::eq(*tried, provider)) {
        Some((_, step)) => format!("stops at {step}"),
        None if jwt::issuer(claims) == Ok(&provider.issuer) => "comes later, and is not tried".to_owned(),
        None => format!("expects {}", provider.issuer),
    };
    let others = settings
        .providers
        .iter()
        .filter(|provider| outcome.provider.is_none_or(|chosen| !std::ptr::eq(chosen, *provider)));
    others.map(|provider| (provider.name.clone(), why(provider))).collect()
}
