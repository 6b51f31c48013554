//! What GKE looks up beyond the token: the userinfo endpoint, and Microsoft Graph.

use std::sync::Arc;
use std::time::Duration;

use super::Authenticator;
use super::documents::{Exchange, Failure, Request, Session};
use super::fault::{Fault, Lookup};
use super::issuer::{Defect, Fetched, Issuer};
use crate::go::json::{Json, Object};
use crate::settings::provider::{Gke, GroupFormat, Provider};
use crate::token::jwt::Jwt;

/// Authentication fails when the group names together reach this length.
pub const MAX_GROUP_CHARACTERS: usize = 170_000;
const GRAPH: &str = "https://graph.microsoft.com/";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum GroupSource {
    #[default]
    Token,
    Distributed,
    Userinfo,
    Graph,
    /// A look-up failed.
    Unavailable,
}

/// Entra's marks for a user in too many groups to list.
pub fn has_overage(claims: &Object) -> bool {
    let is_named =
        claims.get("_claim_names").and_then(Json::as_object).is_some_and(|names| names.get("groups").is_some());
    claims.get("groups").is_none()
        && (is_named || claims.get("hasgroups").is_some_and(|mark| *mark != Json::Bool(false)))
}

/// Adds what it finds to `claims`. `verified` is the issuer, if the token has passed its checks.
pub fn look_up<'a>(
    authenticator: &Authenticator,
    provider: &Provider,
    entry: &Gke,
    verified: Option<&Arc<Issuer>>,
    claims: &mut Object,
) -> Result<GroupSource, Fault<'a>> {
    let is_graph_needed = |format| match claims.get("groups") {
        Some(_) => format == GroupFormat::Name,
        None => has_overage(claims) || authenticator.access_token.is_some(),
    };
    let format = entry.graph.filter(|&format| is_graph_needed(format));
    let found = match (verified, authenticator.access_token, format) {
        _ if entry.overrides_azure_ad && has_overage(claims) => Err(Lookup::OverageUnderOidc),
        _ if format.is_none() && !entry.uses_userinfo => Ok(GroupSource::Token),
        (None, ..) => Err(Lookup::NotAsked),
        (_, None, _) => Err(Lookup::NoAccessToken),
        (_, Some(bearer), Some(format)) => graph(&mut *authenticator.documents.open(provider), bearer, format, claims),
        (Some(issuer), Some(bearer), None) => {
            userinfo(&mut *authenticator.documents.open(provider), bearer, issuer, provider, claims)
        }
    };
    found.map_err(Fault::Lookup)
}

fn ask(session: &mut dyn Session, url: &str, bearer: &str) -> Exchange {
    session.get(&Request { url, bearer: Some(bearer), is_confined: true, detour: None })
}

fn object(exchange: Exchange) -> Fetched<Object> {
    Fetched::read(exchange, |json| {
        if let Json::Object(object) = json { Ok(object) } else { Err(Defect::Mistyped(json.mismatch("object"))) }
    })
}

fn userinfo(
    session: &mut dyn Session,
    bearer: &str,
    issuer: &Issuer,
    provider: &Provider,
    claims: &mut Object,
) -> Result<GroupSource, Lookup> {
    let url = &issuer.document().ok_or(Lookup::NotAsked)?.userinfo_url;
    if url.is_empty() {
        return Err(Lookup::NoUserinfoEndpoint);
    }
    let fetched = object(ask(session, url, bearer));
    let Ok(answer) = &fetched.value else { return Err(Lookup::Userinfo(fetched.into())) };
    if let Some(other) = answer.text("sub").filter(|&subject| Some(subject) != claims.text("sub")) {
        return Err(Lookup::OtherUser(other.to_owned()));
    }
    let groups = answer.get(&provider.groups.claim).and_then(|groups| groups.go_strings().ok()).unwrap_or_default();
    let characters = groups.iter().map(|group| group.chars().count()).sum();
    if characters >= MAX_GROUP_CHARACTERS {
        return Err(Lookup::TooManyGroups { count: groups.len(), characters });
    }
    // An address and its email_verified must come from the same place.
    let verification = answer.get("email").map(|_| "email_verified");
    for name in [&*provider.username.claim, &provider.groups.claim].into_iter().chain(verification) {
        claims.0.extend(answer.get(name).map(|value| (name.to_owned(), value.clone())));
    }
    Ok(if answer.get(&provider.groups.claim).is_some() { GroupSource::Userinfo } else { GroupSource::Token })
}

fn graph(
    session: &mut dyn Session,
    bearer: &str,
    format: GroupFormat,
    claims: &mut Object,
) -> Result<GroupSource, Lookup> {
    // Graph answers for whoever the access token is for. Entra's are usually JWTs, which say who that is.
    let holder = Jwt::parse(bearer).ok().and_then(|(_, held)| held.text("oid").map(str::to_owned));
    if let Some(other) = holder.filter(|holder| claims.text("oid").is_some_and(|own| own != holder)) {
        return Err(Lookup::OtherUser(other));
    }
    let (mut groups, mut next) = (Vec::new(), Some(format!("{GRAPH}v1.0/me/transitiveMemberOf")));
    while let Some(url) = next {
        let exchange = match url.starts_with(GRAPH) {
            true => ask_patiently(session, &url, bearer),
            false => Exchange::failed(GRAPH, Failure::LeftItsHost(url)),
        };
        let mut page = object(exchange);
        if let Some(flaw) = page.value.as_ref().ok().and_then(flaw_in_page) {
            page.value = Err(Defect::Mistyped(flaw.to_owned()));
        }
        let Ok(answer) = &page.value else { return Err(Lookup::Graph(page.into())) };
        // Roles and administrative units are listed too.
        let members =
            answer.get("value").and_then(Json::as_array).unwrap_or_default().iter().filter_map(Json::as_object);
        for group in members.filter(|member| member.text("@odata.type") == Some("#microsoft.graph.group")) {
            let name = group.text(if format == GroupFormat::Name { "displayName" } else { "id" });
            groups.push(Json::String(name.ok_or(Lookup::GraphNamesHidden)?.to_owned()));
        }
        next = answer.text("@odata.nextLink").map(str::to_owned);
    }
    claims.0.push(("groups".to_owned(), Json::Array(groups)));
    Ok(GroupSource::Graph)
}

/// Either would make a part of the list pass for the whole.
fn flaw_in_page(page: &Object) -> Option<&'static str> {
    match (page.get("value"), page.get("@odata.nextLink")) {
        (Some(Json::Array(_)), None | Some(Json::Null | Json::String(_))) => None,
        (Some(Json::Array(_)), _) => Some("@odata.nextLink is not a URL"),
        _ => Some("the answer has no value list"),
    }
}

/// Waits out throttling for as long as the time-out allows.
fn ask_patiently(session: &mut dyn Session, url: &str, bearer: &str) -> Exchange {
    let mut backoff = Duration::from_millis(250);
    for _ in 0..8 {
        let exchange = ask(session, url, bearer);
        match &exchange.result {
            Ok(response) if response.status == 429 && session.pause(response.retry_after.unwrap_or(backoff)) => {
                backoff *= 2
            }
            _ => return exchange,
        }
    }
    ask(session, url, bearer)
}
