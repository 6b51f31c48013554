//! The checks that kube-apiserver makes before it starts, in its order and its words.

mod errors;
mod expression;
mod issuer;
mod mappings;
mod rules;

use std::collections::HashSet;

use self::errors::{Errors, Field};
use super::{Settings, Standing, gates};
use crate::finding::words::q;
use crate::finding::{Finding, Id};
use crate::go::quote;
use crate::trust::key::ALGORITHMS;
use crate::version::{Feature, Gate};

const MAX_PROVIDERS: usize = 64;

pub fn run(settings: &mut Settings) {
    let mut errors = Errors::new(settings.version, settings.standing == Standing::Refused);
    if let Some(surplus) = settings.providers.get(MAX_PROVIDERS) {
        let count = settings.providers.len();
        let finding = Finding::error(
            Id::TooManyProviders,
            format!("there are {count} providers, and {MAX_PROVIDERS} is the most"),
        );
        let finding = finding.at(&surplus.at).fix("remove some, or put a broker such as Dex in front of several");
        errors.add(format!("jwt: Too many: {count}: must have at most {MAX_PROVIDERS} items"), finding);
        return errors.report(settings);
    }
    let is_egress_gated = settings.version.has(Feature::EgressSelector) && !settings.is_on(Gate::EgressSelector);
    let (mut issuers, mut discovery_urls) = (HashSet::new(), HashSet::new());
    for (index, provider) in settings.providers.iter_mut().enumerate() {
        let path = format!("jwt[{index}]");
        issuer::check(provider, &path, &mut errors);
        issuer::check_egress_selector(&provider.egress_selector, is_egress_gated, &path, &mut errors);
        rules::check_claim_rules(&mut provider.claim_rules, &path, &mut errors);
        mappings::check(provider, &path, &mut errors);
        rules::check_user_rules(&mut provider.user_rules, &path, &mut errors);
        let fix = "keep one provider for each issuer; it can list several audiences";
        if !issuers.insert(provider.issuer.value.clone()) {
            errors.duplicate(Field::new(&path, "issuer.url", &provider.issuer), fix);
        }
        if !provider.discovery_url.is_empty() && !discovery_urls.insert(provider.discovery_url.value.clone()) {
            errors.duplicate(
                Field::new(&path, "issuer.discoveryURL", &provider.discovery_url),
                "give each provider its own",
            );
        }
    }
    anonymous(settings, &mut errors);
    errors.report(settings);
    while_starting(settings);
    egress(settings);
}

fn anonymous(settings: &Settings, errors: &mut Errors) {
    let Some(anonymous) = &settings.anonymous else { return };
    if !settings.is_on(Gate::Anonymous) {
        let words = "anonymous: Forbidden: anonymous is not supported when AnonymousAuthConfigurableEnpoints feature gate is disabled";
        errors.add(words.to_owned(), gates::turned_off(Gate::Anonymous, "anonymous").at(anonymous));
    }
    let paths: Vec<_> =
        anonymous.all("conditions.*").iter().map(|it| serde_json::json!({"Path": it.str("path")})).collect();
    if anonymous.str("enabled") != "true" && !paths.is_empty() {
        let detail = "enabled should be set to true when conditions are defined";
        let finding = Finding::error(Id::ConflictingFields, "anonymous has conditions, yet is not enabled");
        let finding = finding.at(&anonymous.text("enabled")).fix("write `enabled: true`, or remove the conditions");
        errors
            .add(format!("anonymous.conditions: Invalid value: {}: {detail}", serde_json::Value::from(paths)), finding);
    }
}

/// What the server only notices as it builds each authenticator.
fn while_starting(settings: &mut Settings) {
    let mut own_issuers = settings.neighbours.service_account_issuers.clone();
    own_issuers.sort();
    own_issuers.dedup();
    let mut refusals = Vec::new();
    for provider in &settings.providers {
        let issuer = &provider.issuer;
        if own_issuers.contains(&issuer.value) {
            let message = format!("{} is also the server's own --service-account-issuer", q(issuer));
            let fix = "remove this provider; the server already accepts its own service account tokens";
            let detail = format!("URL must not overlap with disallowed issuers: [{}]", own_issuers.join(" "));
            let words = format!("issuer.url: Invalid value: {}: {detail}", quote(issuer));
            refusals.push((Finding::error(Id::InvalidUrl, message).at(issuer).fix(fix), words));
        }
        for algorithm in provider.algorithms.iter().filter(|name| !ALGORITHMS.contains(&&***name)) {
            let finding =
                Finding::error(Id::InvalidValue, format!("the server has no signing algorithm {}", q(algorithm)));
            let finding = finding.at(algorithm).fix(format!("choose from {}, with no spaces", ALGORITHMS.join(",")));
            refusals.push((finding, format!("oidc: unsupported signing alg: {}", quote(algorithm))));
        }
    }
    refusals.into_iter().for_each(|(finding, words)| settings.refuse(finding, Some(words)));
}

fn egress(settings: &mut Settings) {
    let mut selectors = settings.providers.iter().map(|provider| provider.egress_selector.clone());
    let Some(selector) = selectors.find(|it| !it.is_empty() && settings.standing != Standing::Refused) else { return };
    let needs = "with egressSelectorType the server starts only if it has --egress-selector-config-file";
    match settings.has_egress_selector {
        Some(false) => {
            let words = format!("oidc: egress lookup required with egress selector type {}", quote(&selector));
            let finding = Finding::error(Id::EgressSelector, needs).at(&selector);
            settings.refuse(finding.fix("remove the field, or give the server that flag"), Some(words));
        }
        None => {
            let finding = Finding::warning(Id::EgressSelector, format!("{needs}, and its flags are not at hand"));
            settings.doubt(finding.at(&selector).fix("pass the server's manifest or flags with a second -c"));
        }
        Some(true) => {
            let finding = Finding::note(
                Id::EgressSelector,
                "the server fetches through its egress selector, and tokenwhy directly",
            );
            settings
                .remark(finding.at(&selector).fix("make sure that the selector has this type, and reaches the issuer"));
        }
    }
}
