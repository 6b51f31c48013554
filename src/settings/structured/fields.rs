//! The fields of an AuthenticationConfiguration.

use crate::settings::provider::{Authority, ClaimRule, Extra, Mapping, Provider, UserRule};
use crate::settings::schema::Shape::{self, List, Map, Since, Switch, Text};
use crate::settings::schema::TEXTS;
use crate::settings::spelling::STRUCTURED;
use crate::version::Feature;
use crate::yaml::Node;

const PREFIXED: Shape = Map(&[("claim", Text), ("prefix", Text), ("expression", Text)]);
const ISSUER: Shape = Map(&[
    ("url", Text),
    ("discoveryURL", Text),
    ("certificateAuthority", Text),
    ("audiences", TEXTS),
    ("audienceMatchPolicy", Text),
    ("egressSelectorType", Since(Feature::EgressSelector, &Text)),
]);
const MAPPINGS: Shape = Map(&[
    ("username", PREFIXED),
    ("groups", PREFIXED),
    ("uid", Map(&[("claim", Text), ("expression", Text)])),
    ("extra", List(&Map(&[("key", Text), ("valueExpression", Text)]))),
]);
const CLAIM_RULE: Shape = Map(&[("claim", Text), ("requiredValue", Text), ("expression", Text), ("message", Text)]);
const PROVIDER: Shape = Map(&[
    ("issuer", ISSUER),
    ("claimMappings", MAPPINGS),
    ("claimValidationRules", List(&CLAIM_RULE)),
    ("userValidationRules", List(&Map(&[("expression", Text), ("message", Text)]))),
]);
const ANONYMOUS: Shape = Map(&[("enabled", Switch), ("conditions", List(&Map(&[("path", Text)])))]);

pub static FILE: Shape = Map(&[
    ("apiVersion", Text),
    ("kind", Text),
    ("jwt", List(&PROVIDER)),
    ("anonymous", Since(Feature::AnonymousField, &ANONYMOUS)),
]);

pub fn provider(entry: &Node, name: String) -> Provider {
    let mapping = |field: &str| {
        let path = |key: &str| format!("claimMappings.{field}.{key}");
        Mapping {
            claim: entry.text(&path("claim")),
            prefix: entry.find(&path("prefix")).map(Node::to_text),
            expression: entry.text(&path("expression")).into(),
            is_prefix_implicit: false,
        }
    };
    let extra = |item: &Node| Extra { key: item.text("key"), value: item.text("valueExpression").into() };
    let claim_rule = |rule: &Node| ClaimRule {
        claim: rule.text("claim"),
        required_value: rule.text("requiredValue"),
        expression: rule.text("expression").into(),
        message: rule.text("message"),
    };
    let user_rule = |rule: &Node| UserRule {
        expression: rule.text("expression").into(),
        message: rule.text("message"),
        reserved: None,
    };
    Provider {
        issuer: entry.text("issuer.url"),
        discovery_url: entry.text("issuer.discoveryURL"),
        audiences: entry.all("issuer.audiences.*").into_iter().map(Node::to_text).collect(),
        match_policy: entry.text("issuer.audienceMatchPolicy"),
        egress_selector: entry.text("issuer.egressSelectorType"),
        authority: Authority::inline(entry.text("issuer.certificateAuthority")),
        username: mapping("username"),
        groups: mapping("groups"),
        uid: mapping("uid"),
        extra: entry.all("claimMappings.extra.*").into_iter().map(extra).collect(),
        claim_rules: entry.all("claimValidationRules.*").into_iter().map(claim_rule).collect(),
        user_rules: entry.all("userValidationRules.*").into_iter().map(user_rule).collect(),
        ..Provider::new(name, Some(entry.at.clone()), STRUCTURED)
    }
}
