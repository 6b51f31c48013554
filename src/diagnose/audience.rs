//! A token that is meant for someone else.

use super::vendor::{self, Topic};
use super::{Case, nvke};
use crate::finding::words::{either, quoted_list};
use crate::finding::{Finding, Id};
use crate::settings::provider::Platform;
use crate::slip::closest;

pub fn wrong(case: &Case) -> Finding {
    let (provider, spelling) = (case.provider, &case.provider.spelling);
    let found: Vec<&str> =
        case.outcome.checked.registered.audiences.iter().map(String::as_str).filter(|it| !it.is_empty()).collect();
    if matches!(provider.platform, Platform::NvkeShared { .. }) {
        return nvke::other_cluster(case, &found);
    }
    let wanted = either(&provider.audiences);
    let has = match found.is_empty() {
        true => "has no audience in its aud claim".to_owned(),
        false => format!("is for another audience, {}", quoted_list(&found)),
    };
    let message = format!("the token {has}; {} takes only {wanted}", provider.name);
    let configured = || provider.audiences.iter().map(|it| &**it);
    let replace = |own: &str, other: &str| {
        let all: Vec<_> = configured().map(|it| if it == own { other } else { it }).collect();
        format!("write {}", spelling.audiences(&all))
    };
    let pairs =
        || provider.audiences.iter().take(64).flat_map(|own| found.iter().take(64).map(move |&other| (own, other)));
    let several = match spelling.takes_several_audiences() {
        true => "; give each further audience as an item of its own",
        false if case.settings.is_gke => "; each client needs an entry of its own",
        false => "; several need the audiences list of an AuthenticationConfiguration",
    };
    let near = pairs().find_map(|(own, other)| {
        let parts = |text: &str| text.split([',', ' ']).map(str::to_owned).collect::<Vec<_>>();
        let (why, fix) = if own.eq_ignore_ascii_case(other) {
            ("they differ in letter case", replace(own, other))
        } else if own.contains(',') && parts(own).iter().any(|part| part == other) {
            ("a comma does not make a list here", replace(own, other) + several)
        } else if parts(other).contains(&own.value) {
            ("its aud is one string, not a list", "have the provider send aud as a JSON list".to_owned())
        } else {
            closest(own.trim_matches(['"', '\'', ' ']), [other])?;
            ("they are nearly alike", format!("if the setting has the slip, {}", replace(own, other)))
        };
        Some(Finding::error(Id::WrongAudience, format!("{message}, and {why}")).at(own).fix(fix))
    });
    if let Some(finding) = near {
        return finding;
    }
    let is_for_client = ["azp", "client_id"]
        .iter()
        .filter_map(|name| case.claims.text(name))
        .any(|id| provider.audiences.iter().any(|own| &**own == id));
    let finding = if vendor::is_access_token(case.outcome) || is_for_client && found == ["account"] {
        Finding::error(Id::AccessToken, format!("{message}. It looks like an access token"))
            .fix("send the ID token of the same login")
    } else {
        let otherwise = match found.first() {
            None => ", and have the provider put that in aud".to_owned(),
            // Every client of a Keycloak realm gets this audience, so trusting it would let them all in.
            Some(&"account") => {
                ", and send the ID token; \"account\" is the mark of a Keycloak access token".to_owned()
            }
            Some(other) => {
                let all: Vec<_> = configured().chain([*other]).collect();
                let needs_policy = provider.match_policy.is_empty() && spelling.takes_several_audiences();
                let policy = if needs_policy { " and `audienceMatchPolicy: MatchAny` under issuer" } else { "" };
                format!(", or if that client is meant for this cluster, write {}{policy}", spelling.audiences(&all))
            }
        };
        Finding::error(Id::WrongAudience, message).fix(format!("log in with the client ID {wanted}{otherwise}"))
    };
    case.advised(finding.at(provider.audience_place()), Topic::Audience)
}
