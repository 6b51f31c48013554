//! OpenShift's `Authentication` resource, as its operator renders it.

use super::inventory::Inventory;
use super::provider::{Authority, ClaimRule, Mapping, Provider};
use super::spelling::OPENSHIFT;
use super::{Settings, structured};
use crate::finding::words::q;
use crate::finding::{Finding, Id};
use crate::source::Text;
use crate::yaml::Node;

pub fn read(document: &Node, inventory: &Inventory, settings: &mut Settings) {
    settings.form = "OpenShift Authentication".to_owned();
    let kind = document.text("spec.type");
    if &*kind != "OIDC" {
        settings.neighbours.own_token_prefix = Some("sha256~");
        let message = format!("spec.type is {}, so oidcProviders has no effect", q(&kind));
        return settings.remark(Finding::warning(Id::IgnoredSettings, message).at(&kind).fix("write `type: OIDC`"));
    }
    for entry in document.all("spec.oidcProviders.*") {
        let provider = provider(entry, inventory, settings);
        settings.providers.push(provider);
    }
}

fn provider(entry: &Node, inventory: &Inventory, settings: &mut Settings) -> Provider {
    let common = structured::provider(entry, entry.str("name").to_owned());
    let (issuer, map_name) = (entry.text(OPENSHIFT.issuer), entry.text("issuer.issuerCertificateAuthority.name"));
    let pem = inventory.supplied("ConfigMap", &map_name, "ca-bundle.crt").map(|text| text.value);
    let authority = match map_name.is_empty() {
        true => Authority::inline(map_name),
        false => Authority::named(format!("ca-bundle.crt of ConfigMap openshift-config/{map_name}"), pem, &map_name.at),
    };
    let rule = |rule: &Node| match rule.get("cel") {
        Some(cel) => ClaimRule {
            expression: cel.text("expression").into(),
            message: cel.text("message"),
            ..ClaimRule::default()
        },
        None => ClaimRule::requiring(rule.text("requiredClaim.claim"), rule.text("requiredClaim.requiredValue")),
    };
    let username = match common.username.claim.is_empty() {
        true => Mapping { prefix: None, ..common.username },
        false => username(entry, common.username.claim, &issuer, settings),
    };
    let groups_prefix = (!common.groups.claim.is_empty()).then(|| entry.text(OPENSHIFT.groups_prefix));
    Provider {
        spelling: OPENSHIFT,
        match_policy: Text::new("MatchAny", &None),
        groups: Mapping { prefix: groups_prefix, ..common.groups },
        claim_rules: entry.all("claimValidationRules.*").into_iter().map(rule).collect(),
        issuer,
        authority,
        username,
        ..common
    }
}

fn username(entry: &Node, claim: Text, issuer: &str, settings: &mut Settings) -> Mapping {
    let (policy, prefix) = (entry.text("claimMappings.username.prefixPolicy"), entry.text(OPENSHIFT.username_prefix));
    let (id, message, fix) = match (&*policy, prefix.is_empty()) {
        ("", true) => return Mapping::with_legacy_prefix(claim, prefix, issuer),
        ("Prefix", false) | ("NoPrefix", true) => return Mapping::of_claim(claim, prefix),
        ("Prefix", true) => {
            (Id::MissingField, "prefixPolicy Prefix needs prefix.prefixString", "add it, or use NoPrefix")
        }
        ("" | "NoPrefix", false) => {
            (Id::ConflictingFields, "a prefix is only allowed with prefixPolicy Prefix", "write `prefixPolicy: Prefix`")
        }
        _ => (Id::InvalidValue, "OpenShift has no such prefixPolicy", "use Prefix or NoPrefix, or leave it out"),
    };
    settings.refuse(Finding::error(id, message).at(&policy).fix(fix), None);
    Mapping::of_claim(claim, prefix)
}
