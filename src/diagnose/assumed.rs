//! What a verdict for GKE takes for granted, since its authenticator is closed.

use crate::finding::{Finding, Id};
use crate::settings::provider::{Origin, Provider};
use crate::settings::{Settings, Standing};

/// Names only the assumptions that bear on `providers`.
pub fn behaviour<'a>(settings: &Settings, providers: impl IntoIterator<Item = &'a Provider>) -> Option<Finding> {
    if !settings.is_gke || settings.standing == Standing::Refused {
        return None;
    }
    let mut assumptions = vec!["it checks tokens as kube-apiserver does"];
    for assumption in providers.into_iter().flat_map(of_entry) {
        if !assumptions.contains(&assumption) {
            assumptions.push(assumption);
        }
    }
    let message = format!("GKE's authenticator is closed, so it is assumed that {}", assumptions.join("; that "));
    Some(Finding::note(Id::GkeAssumed, message).fix("confirm the verdict with `tokenwhy explain --live`").assumed())
}

fn of_entry(provider: &Provider) -> Vec<&'static str> {
    let Some(entry) = provider.gke() else { return Vec::new() };
    let all = [
        (provider.authority.origin == Origin::Inline, "certificateAuthorityData replaces the public roots"),
        (entry.is_issuer_an_alias, "a tenant's domain stands for the issuer that its discovery document names"),
        (entry.graph.is_some(), "azureAD takes v2.0 tokens, adds no prefix, and gives group IDs by default"),
        (entry.uses_userinfo, "a failure of the userinfo endpoint rejects the token"),
    ];
    all.into_iter().filter_map(|(applies, assumption)| applies.then_some(assumption)).collect()
}
