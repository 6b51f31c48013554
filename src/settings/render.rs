//! The AuthenticationConfiguration that some settings stand for.

use serde_json::{Map, Value, json};

use super::provider::{ClaimRule, Mapping, Origin, Platform, Provider};
use super::{Settings, structured};
use crate::finding::words::listed;
use crate::finding::{Finding, Id};
use crate::trust::key::ALGORITHMS;
use crate::version::Feature;

pub fn configuration(settings: &Settings) -> Value {
    let version = if settings.version.has(Feature::ConfigV1) { "v1" } else { "v1beta1" };
    let mut file = json!({
        "apiVersion": format!("{}/{version}", structured::GROUP),
        "kind": structured::KIND,
        "jwt": settings.providers.iter().map(provider).collect::<Vec<_>>(),
    });
    if let Some(anonymous) = &settings.anonymous {
        file["anonymous"] = json!(anonymous.to_json());
    }
    file
}

/// An object without its empty members.
fn object<const N: usize>(members: [(&str, Value); N]) -> Value {
    let is_empty = |value: &Value| value.is_null() || *value == json!("") || *value == json!([]) || *value == json!({});
    Value::Object(
        members
            .into_iter()
            .filter(|(_, value)| !is_empty(value))
            .map(|(key, value)| (key.to_owned(), value))
            .collect::<Map<_, _>>(),
    )
}

fn mapping(mapping: &Mapping) -> Value {
    let mut written = object([("claim", json!(*mapping.claim)), ("expression", json!(*mapping.expression.text))]);
    if let Some(prefix) = mapping.prefix.as_ref().filter(|_| !mapping.claim.is_empty()) {
        written["prefix"] = json!(**prefix);
    }
    written
}

fn claim_rule(rule: &ClaimRule) -> Value {
    object([
        ("claim", json!(*rule.claim)),
        ("requiredValue", json!(*rule.required_value)),
        ("expression", json!(*rule.expression.text)),
        ("message", json!(*rule.message)),
    ])
}

fn provider(provider: &Provider) -> Value {
    // Only certificates: a bundle may have a private key pasted into it.
    let roots = provider.authority.roots.iter().flat_map(|roots| roots.iter());
    let issuer = object([
        ("url", json!(*provider.issuer)),
        ("discoveryURL", json!(*provider.discovery_url)),
        ("audiences", provider.audiences.iter().map(|audience| &**audience).collect()),
        ("audienceMatchPolicy", json!(*provider.match_policy)),
        ("egressSelectorType", json!(*provider.egress_selector)),
        ("certificateAuthority", json!(roots.map(|root| root.pem()).collect::<String>())),
    ]);
    let extra = provider.extra.iter().map(|extra| json!({"key": *extra.key, "valueExpression": *extra.value.text}));
    let mappings = object([
        ("username", mapping(&provider.username)),
        ("groups", mapping(&provider.groups)),
        ("uid", mapping(&provider.uid)),
        ("extra", extra.collect()),
    ]);
    let user_rules = provider.user_rules.iter();
    let user_rules = user_rules
        .map(|rule| object([("expression", json!(*rule.expression.text)), ("message", json!(*rule.message))]));
    object([
        ("issuer", issuer),
        ("claimValidationRules", provider.claim_rules.iter().map(claim_rule).collect()),
        ("claimMappings", mappings),
        ("userValidationRules", user_rules.collect()),
    ])
}

/// Where the file would differ from the settings. An error means that it cannot be written whole.
pub fn gaps(settings: &Settings) -> Vec<Finding> {
    let mut gaps: Vec<_> =
        settings.absent.iter().filter(|absent| absent.is_wanted).map(|absent| absent.why.clone()).collect();
    for provider in &settings.providers {
        let (name, authority) = (&provider.name, &provider.authority);
        let lacking = |what: String, fix: &str| Finding::error(Id::NotRendered, what).at(&provider.at).fix(fix);
        let differing = |what: String, fix: &str| Finding::warning(Id::NotRendered, what).fix(fix);
        if provider.algorithms.len() < ALGORITHMS.len() {
            let what = format!(
                "a file cannot limit signing algorithms to {}; it accepts all nine",
                listed(&provider.algorithms)
            );
            gaps.push(differing(what, "make sure that the provider publishes only keys that you trust"));
        }
        match &authority.origin {
            Origin::NotAtHand(what) if !authority.is_stand_in => {
                gaps.push(lacking(
                    format!("{what} is not at hand"),
                    "pass it as --ca-file, or the node's files as --root",
                ));
            }
            Origin::Named(what) => {
                gaps.push(differing(
                    format!("the file holds a copy of {what}"),
                    "render it again when that CA changes",
                ));
            }
            _ => {}
        }
        match provider.platform {
            Platform::NvkeShared { is_cluster_name_known: false } => {
                gaps.push(lacking(format!("the audience of {name} is the cluster's name"), "pass --cluster-name"));
            }
            Platform::NvkeFleet { is_trust_domain_known: false } => gaps.push(differing(
                format!("{name} lacks the rules for SPIFFE names and bound users, if the fleet has any"),
                "pass --trust-domain and --reserved-user",
            )),
            _ => {}
        }
    }
    gaps
}
