//! Groups that a token does not hold, but says where to fetch.

use std::sync::{Arc, PoisonError};

use super::documents::Request;
use super::fault::{Distributed, DistributedProblem as Problem, Fault};
use super::issuer::Issuer;
use super::{Authenticator, GroupSource, verify};
use crate::go::json::{Json, Object};
use crate::token::jwt::{self, Jwt, Unreadable};

/// Adds the groups claim to `claims`, if it is distributed.
pub fn expand<'a>(
    authenticator: &Authenticator,
    index: usize,
    is_verified: bool,
    claims: &mut Object,
) -> Result<GroupSource, Fault<'a>> {
    let name = &*authenticator.settings.providers[index].groups.claim;
    let Some(names) = claims.get("_claim_names").filter(|_| !name.is_empty() && claims.get(name).is_none()) else {
        return Ok(GroupSource::Token);
    };
    let fault =
        |endpoint: &str, problem| Fault::Distributed(Box::new(Distributed { endpoint: endpoint.to_owned(), problem }));
    let Some(sources) = claims.get("_claim_sources") else {
        return Err(fault("", Problem::Misshapen("oidc: no claim sources".to_owned())));
    };
    let source = names.as_object().and_then(|names| sources.as_object()?.get(names.text(name)?)?.as_object());
    let field = |name| source.and_then(|source| source.string_field(name).ok()).filter(|value| !value.is_empty());
    let Some(endpoint) = field("endpoint") else { return Ok(GroupSource::Token) };
    if let Some(Err(error)) = source.map(|source| source.string_field("jwt")) {
        return Err(fault(endpoint, Problem::Misshapen(format!("oidc: could not parse claim sources: {error}"))));
    }
    let groups = if is_verified {
        fetch(authenticator, index, endpoint, field("access_token"))
    } else {
        Err(Problem::NotFollowed)
    };
    let groups = groups.map_err(|problem| fault(endpoint, problem))?;
    claims.0.push((name.to_owned(), groups));
    Ok(GroupSource::Distributed)
}

fn fetch<'a>(
    authenticator: &Authenticator,
    index: usize,
    url: &str,
    bearer: Option<&str>,
) -> Result<Json, Problem<'a>> {
    let (provider, version) = (&authenticator.settings.providers[index], authenticator.settings.version);
    let exchange = authenticator.documents.open(provider).get(&Request { url, bearer, ..Request::default() });
    let text = match &exchange.result {
        Ok(response) if (200..=226).contains(&response.status) => response.text().into_owned(),
        _ => return Err(Problem::Fetch(exchange.into())),
    };
    let (token, claims) = Jwt::parse(&text).map_err(Problem::NotJwt)?;
    let url = jwt::issuer(&claims).map_err(|error| Problem::NotJwt(Unreadable::Payload(error)))?;
    let issuer = issuer(authenticator, index, url);
    let checked = verify::check(provider, &claims, Some((&issuer, &token.signed(version))), authenticator.now, version);
    if !checked.faults.is_empty() {
        return Err(Problem::Unverified { issuer: url.to_owned(), checked: checked.into() });
    }
    claims.get(&provider.groups.claim).cloned().ok_or(Problem::ClaimAbsent)
}

fn issuer(authenticator: &Authenticator, index: usize, url: &str) -> Arc<Issuer> {
    let provider = &authenticator.settings.providers[index];
    if url == &*provider.issuer {
        return authenticator.issuer(index).clone();
    }
    let mut known = authenticator.other_issuers.lock().unwrap_or_else(PoisonError::into_inner);
    let fetch = || Arc::new(Issuer::fetch(authenticator.documents, provider, url, authenticator.settings.version));
    known.entry((index, url.to_owned())).or_insert_with(fetch).clone()
}
