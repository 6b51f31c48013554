//! A token that is meant for someone else.

use super::vendor::{self, Topic};
use super::{Case, nvke};
use crate::finding::words::{closest, q, quoted_list};
use crate::finding::{Finding, Id};
use crate::settings::provider::Platform;

pub fn wrong(case: &Case) -> Finding {
    let (provider, spelling) = (case.provider, &case.provider.spelling);
    let found: Vec<&str> =
        case.outcome.checked.registered.audiences.iter().map(String::as_str).filter(|it| !it.is_empty()).collect();
    if matches!(provider.platform, Platform::NvkeShared { .. }) {
        return nvke::other_cluster(case, &found);
    }
    let wanted = quoted_list(&provider.audiences);
    let has = if found.is_empty() { "has no audience".to_owned() } else { format!("is for {}", quoted_list(&found)) };
    let message = format!("the token {has}, and {} takes only {wanted}", provider.name);
    let use_instead = |audience: &str| match spelling.takes_several_audiences() {
        true => format!("replace it with {} in {}", q(audience), spelling.audience),
        false => format!("write {}", spelling.set(spelling.audience, audience)),
    };
    let pairs =
        || provider.audiences.iter().take(64).flat_map(|own| found.iter().take(64).map(move |&other| (own, other)));
    let near = pairs().find_map(|(own, other)| {
        let parts = |text: &str| text.split([',', ' ']).map(str::to_owned).collect::<Vec<_>>();
        let (why, fix) = if own.eq_ignore_ascii_case(other) {
            ("they differ in letter case", use_instead(other))
        } else if own.contains(',') && parts(own).iter().any(|part| part == other) {
            (
                "a comma does not make a list here",
                use_instead(other) + "; several need the audiences list of an AuthenticationConfiguration",
            )
        } else if parts(other).contains(&own.value) {
            ("its aud is one string, not a list", "have the provider send aud as a JSON list".to_owned())
        } else {
            closest(own.trim_matches(['"', '\'', ' ']), [other])?;
            ("they are nearly alike", format!("if the setting has the slip, {}", use_instead(other)))
        };
        Some(Finding::error(Id::WrongAudience, format!("{message}; {why}")).at(own).fix(fix))
    });
    if let Some(finding) = near {
        return finding;
    }
    let is_for_client = ["azp", "client_id"]
        .iter()
        .filter_map(|name| case.claims.text(name))
        .any(|id| provider.audiences.iter().any(|own| &**own == id));
    let finding = if vendor::is_access_token(case.outcome) || is_for_client && found == ["account"] {
        Finding::error(Id::AccessToken, format!("{message}; it looks like an access token"))
            .fix("send the ID token of the same login")
    } else {
        let or_trust = match found.first() {
            Some(other) if spelling.takes_several_audiences() => {
                let policy =
                    if provider.match_policy.is_empty() { " with `audienceMatchPolicy: MatchAny`" } else { "" };
                format!(
                    ", or if that client is meant for this cluster, add {} to {}{policy}",
                    q(other),
                    spelling.audience
                )
            }
            Some(other) => format!(", or if that client is meant for this cluster, {}", use_instead(other)),
            None => String::new(),
        };
        Finding::error(Id::WrongAudience, message).fix(format!("log in with the client ID {wanted}{or_trust}"))
    };
    case.advised(finding.at(provider.audience_place()), Topic::Audience)
}
