//! Which provider a token goes to, and what becomes of one that none takes.

use super::fault::{Fault, Foreign, Step};
use super::{Authenticator, Outcome};
use crate::go::json::Object;
use crate::settings::provider::Provider;
use crate::settings::{ENTRA, Settings};
use crate::token::jwt::{self, Unreadable};

/// Indices of providers. Without `may_fetch`, a tenant named by domain is taken to be the token's.
pub fn candidates(authenticator: &Authenticator, claims: &Object, may_fetch: bool) -> Vec<usize> {
    let Ok(issuer) = jwt::issuer(claims) else { return Vec::new() };
    let takes = |(index, provider): &(usize, &Provider)| {
        if !provider.gke().is_some_and(|gke| gke.is_issuer_an_alias) {
            return &*provider.issuer == issuer;
        }
        // If discovery fails, the attempt says so.
        issuer.starts_with(ENTRA)
            && (!may_fetch || authenticator.issuer(*index).document().is_none_or(|found| found.issuer == issuer))
    };
    authenticator.settings.providers.iter().enumerate().filter(takes).map(|(index, _)| index).collect()
}

/// GKE does not say whether such an issuer matches.
fn differs_by_slash(provider: &Provider, issuer: &str) -> bool {
    let own = &*provider.issuer;
    provider.gke().is_some() && own != issuer && own.trim_end_matches('/') == issuer.trim_end_matches('/')
}

/// An entry that would have its turn, and might change the outcome, if a trailing slash does not count.
pub fn rival<'a>(settings: &'a Settings, outcome: &Outcome) -> Option<&'a Provider> {
    let chosen = outcome.provider.filter(|_| settings.is_gke)?;
    let issuer = jwt::issuer(outcome.claims.as_ref()?).ok()?;
    let has_turn = |entry: &&Provider| match outcome.step() {
        None => !std::ptr::eq(*entry, chosen),
        // These stop the token at any entry.
        Some(step) => !matches!(step, Step::Token | Step::Time),
    };
    let mut entries = settings.providers.iter().take_while(has_turn);
    entries
        .find(|it| differs_by_slash(it, issuer) && it.shared_audience(&outcome.checked.registered.audiences).is_some())
}

pub fn unreadable<'a>(settings: &'a Settings, text: &str, why: Unreadable) -> Fault<'a> {
    let neighbours = &settings.neighbours;
    let is_word =
        |part: &str, length| part.len() == length && part.bytes().all(|b| b.is_ascii_lowercase() || b.is_ascii_digit());
    match neighbours.open_ended.iter().chain(&neighbours.for_opaque_tokens).next() {
        _ if text.split_once('.').is_some_and(|(id, secret)| is_word(id, 6) && is_word(secret, 16)) => {
            Fault::Foreign(Foreign::Bootstrap)
        }
        _ if neighbours.own_token_prefix.is_some_and(|prefix| text.starts_with(prefix)) => {
            Fault::Foreign(Foreign::Platform)
        }
        Some(other) => Fault::Foreign(Foreign::Other(other)),
        None => Fault::Unreadable(why),
    }
}

pub fn unmatched<'a>(settings: &'a Settings, claims: &Object) -> Fault<'a> {
    let (issuer, subject) = (jwt::issuer(claims).unwrap_or(""), claims.text("sub").unwrap_or(""));
    let absent = settings.absent.iter().find(|absent| match &*absent.issuer {
        "" => subject.starts_with("spiffe://") || issuer == "https://nke.site-controller.internal",
        own => own == issuer,
    });
    let by_slash = settings.providers.iter().find(|it| differs_by_slash(it, issuer));
    let own_issuers = &settings.neighbours.service_account_issuers;
    let is_service_account = issuer == "kubernetes/serviceaccount"
        || own_issuers.iter().any(|own| own == issuer)
        || own_issuers.is_empty() && subject.starts_with("system:serviceaccount:");
    match (absent, by_slash, settings.neighbours.open_ended.first()) {
        (Some(absent), ..) => Fault::NotInEffect(absent),
        (_, Some(provider), _) => Fault::SlashUnsure(provider),
        _ if is_service_account => Fault::Foreign(Foreign::ServiceAccount),
        (.., Some(other)) => Fault::Foreign(Foreign::Other(other)),
        _ => Fault::NoProvider,
    }
}
