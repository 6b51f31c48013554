//! Groups that are fetched from elsewhere: distributed claims, userinfo and Microsoft Graph.

use super::certificates::Roots;
use super::vendor::{self, Topic, Vendor};
use super::{Case, documents, network};
use crate::finding::words::{q, quoted_list};
use crate::finding::{Finding, Id};
use crate::go::json::{Json, Object};
use crate::replay::fault::{Distributed, DistributedProblem, Fault, Lookup};
use crate::replay::issuer::{Fetched, Issuer};
use crate::replay::{MAX_GROUP_CHARACTERS, has_overage};
use crate::settings::provider::Provider;

/// Why a user has no groups although the token says where they are.
pub fn unfollowed(case: &Case) -> Option<Finding> {
    let mapping = &case.provider.groups;
    let read = mapping.expression.program.as_ref().map_or(vec![mapping.claim.value.clone()], |it| it.claims_read());
    let names = case.claims.get("_claim_names").and_then(Json::as_object);
    let distributed = read.iter().filter(|claim| case.claims.get(claim).is_none()).find_map(|claim| {
        let source = case.claims.get("_claim_sources")?.as_object()?.get(names?.text(claim)?)?.as_object()?;
        Some((claim, source))
    });
    let why = match distributed {
        Some((_, source)) if source.get("endpoint").is_none() => {
            "is aggregated, as a JWT in _claim_sources, and the server ignores such sources"
        }
        Some((_, source)) if source.get("access_token").is_some() && !case.settings.is_gke => {
            "is distributed, and the server follows _claim_names only for a claim mapping, not for an expression"
        }
        _ => return (has_overage(case.claims) && read.iter().any(|claim| claim == "groups")).then(|| overage(case)),
    };
    let message = format!("the user gets no groups: the claim {} {why}", q(distributed?.0));
    let finding = Finding::warning(Id::DistributedClaim, message).at(mapping.written());
    Some(finding.fix("have the provider put the groups in the token itself"))
}

fn overage(case: &Case) -> Finding {
    let message = "the token has an overage mark in place of its groups; Entra sends one, in _claim_names or hasgroups, for a user in more than 200";
    let fix = match case.settings.is_gke {
        true => "replace the oidc entry with an azureAD one, which asks Microsoft Graph, or send fewer groups",
        false => "send fewer groups, or map app roles instead; the server cannot ask Microsoft Graph",
    };
    let finding = Finding::error(Id::GroupOverage, message).at(case.provider.groups.written()).fix(fix);
    Finding { assumed: case.settings.is_gke, ..vendor::advise(finding, Some(Vendor::Entra), Topic::Overage) }
}

pub fn distributed(case: &Case, Distributed { endpoint, problem }: &Distributed) -> Option<Finding> {
    let claim = &case.provider.groups.claim;
    let sources = case.claims.get("_claim_sources").and_then(Json::as_object);
    let has_access_token = sources.is_some_and(|it| {
        it.0.iter().any(|(_, source)| source.as_object().is_some_and(|it| it.get("access_token").is_some()))
    });
    let is_graph = endpoint.contains("graph.microsoft.com") || endpoint.contains("graph.windows.net");
    let what = match problem {
        DistributedProblem::NotFollowed if is_graph => return Some(overage(case)),
        DistributedProblem::NotFollowed => {
            let message =
                format!("the groups are at {}, which is contacted only for a token that has verified", q(endpoint));
            return Some(
                Finding::warning(Id::DistributedClaim, message)
                    .fix("pass the token itself, with the other faults mended"),
            );
        }
        DistributedProblem::Fetch(exchange) => match &exchange.result {
            Ok(response) if is_graph || response.status == 401 && !has_access_token => {
                return Some(overage(case).and(format!(
                    "the server asks {} without credentials, and gets {}",
                    q(endpoint),
                    response.status_line()
                )));
            }
            Ok(response) => format!("answers {}", response.status_line()),
            Err(failure) if is_graph => {
                return Some(overage(case).and(network::failure(exchange, failure, &Roots::of(case.provider)).message));
            }
            Err(failure) => {
                let note = "the token's groups are a distributed claim, which the server fetches with the provider's own bundle";
                return Some(network::failure(exchange, failure, &Roots::of(case.provider)).and(note));
            }
        },
        DistributedProblem::Misshapen(words) => format!("is misshapen: {words}"),
        DistributedProblem::NotJwt(_) => "does not answer with a signed JWT".to_owned(),
        DistributedProblem::ClaimAbsent => "answers with a JWT that lacks the claim".to_owned(),
        DistributedProblem::Unverified { issuer, checked } => match checked.faults.first()? {
            Fault::Audience => {
                format!("answers with a JWT for {}, not for this cluster", quoted_list(&checked.registered.audiences))
            }
            other => format!("answers with a JWT from {} that fails at the {} step", q(issuer), other.step()),
        },
    };
    let finding = Finding::error(
        Id::DistributedClaim,
        format!("the claim {} is distributed, and its source {} {what}", q(claim), q(endpoint)),
    );
    Some(
        finding.at(claim).fix(
            "have the provider put the groups in the token, or serve a JWT that has them and passes the same checks",
        ),
    )
}

pub fn gke(case: &Case, lookup: &Lookup) -> Option<Finding> {
    let uses_graph = case.provider.gke()?.graph.is_some();
    let source = if uses_graph { "Microsoft Graph" } else { "the userinfo endpoint" };
    let (id, message, fix) = match lookup {
        Lookup::OverageUnderOidc => {
            return Some(
                overage(case).at(&case.provider.at).fix("remove this oidc entry, which shuts out the azureAD one"),
            );
        }
        Lookup::Userinfo(fetched) => return Some(refusal(case, fetched, "the user's claims")?.assumed()),
        Lookup::Graph(fetched) => return refusal(case, fetched, "the user's groups"),
        Lookup::NotAsked => (
            Id::LookupFailed,
            format!("the groups come from {source}, which is asked only for a token that has verified"),
            "pass the token itself, with the other faults mended, and without --jwks",
        ),
        Lookup::NoAccessToken => (
            Id::AccessTokenNeeded,
            format!("GKE takes this user's groups from {source}, which needs an access token"),
            "pass the access token of the same login with --access-token-file",
        ),
        Lookup::NoUserinfoEndpoint => return lacks_userinfo(case.provider, case.outcome.issuer?),
        Lookup::OtherUser(subject) => (
            Id::LookupFailed,
            format!("the access token is for another subject, {}", q(subject)),
            "pass both tokens of one login",
        ),
        Lookup::GraphNamesHidden => (
            Id::LookupFailed,
            "Microsoft Graph lists the groups without their names".to_owned(),
            "grant the app GroupMember.Read.All, or write `groupFormat: ID`",
        ),
        Lookup::TooManyGroups { count, characters } => (
            Id::TooManyGroups,
            format!(
                "the {count} groups from userinfo have {characters} characters together, and GKE fails from {MAX_GROUP_CHARACTERS}"
            ),
            "filter the groups claim at the provider, down to those that bindings use",
        ),
    };
    let assumed = matches!(lookup, Lookup::TooManyGroups { .. } | Lookup::GraphNamesHidden);
    Some(Finding { assumed, ..Finding::error(id, message).at(&case.provider.at).fix(fix) })
}

pub fn lacks_userinfo(provider: &Provider, issuer: &Issuer) -> Option<Finding> {
    (provider.gke()?.uses_userinfo && issuer.document()?.userinfo_url.is_empty()).then(|| {
        let message = "enableAccessToken is on, and the discovery document has no userinfo_endpoint";
        Finding::warning(Id::LookupFailed, message).at(&provider.at).fix("write `enableAccessToken: false`").assumed()
    })
}

fn refusal(case: &Case, fetched: &Fetched<Object>, what: &str) -> Option<Finding> {
    let mut finding = documents::unusable(fetched, what, case.provider, false)?;
    let Ok(response) = &fetched.exchange.result else { return Some(finding) };
    // Only the code: a message may repeat the access token.
    let body = Json::parse(&response.body).ok();
    let error = body.as_ref().and_then(|body| body.as_object()?.get("error"));
    let code = error.and_then(|error| error.as_str().or_else(|| error.as_object()?.text("code")));
    finding.id = Id::LookupFailed;
    let is_word = |code: &&str| code.len() < 40 && code.chars().all(|c| c.is_ascii_alphabetic() || c == '_');
    finding.message.extend(code.filter(is_word).map(|code| format!(" ({code})")));
    match response.status {
        401 => finding.fix = "pass a fresh access token from the same login, issued for this service".to_owned(),
        403 => {
            finding.fix = "grant the access token more: the scope openid for userinfo, or User.Read for Microsoft Graph"
                .to_owned()
        }
        429 => finding.fix = "try again later, or raise --timeout to wait out the throttling".to_owned(),
        500.. => finding.fix = "try again once the service is well".to_owned(),
        _ => {}
    }
    Some(finding)
}
