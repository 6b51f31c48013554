//! What Helm and NVKE's chart do with values before the controller sees them.

use std::collections::HashMap;

use super::TrustDomain;
use crate::finding::words::q;
use crate::finding::{Finding, Id, Reader};
use crate::settings::Settings;
use crate::yaml::{Node, Value};

/// Maps merge key by key; anything else, a list included, is replaced.
pub fn merge(layers: &[&Node]) -> Option<Node> {
    let maps = &layers[layers.iter().rposition(|layer| !layer.is_map()).map_or(0, |last| last + 1)..];
    let [first, _, ..] = maps else { return layers.last().copied().cloned() };
    let (mut keys, mut values) = (Vec::new(), HashMap::<_, Vec<_>>::new());
    for (key, value) in maps.iter().flat_map(|map| map.entries()) {
        let held = values.entry(key.scalar()).or_default();
        keys.extend(held.is_empty().then_some(key));
        held.push(value);
    }
    let entries = keys.into_iter().filter_map(|key| Some((key.clone(), merge(values.get(key.scalar())?)?)));
    Some(Node { value: Value::Map(entries.collect()), at: first.at.clone() })
}

pub fn check(values: &Node, domain: &TrustDomain, settings: &mut Settings) {
    let providers = values.all("oidc.providers.*");
    if let Some(sixth) = providers.get(super::controller::MAX_PROVIDERS) {
        let words = format!("oidc.providers has {} entries; at most 5 are allowed", providers.len());
        settings.refuse(
            Finding::error(Id::TooManyProviders, &words).at(*sixth).fix("keep at most five").by(Reader::Chart),
            Some(words),
        );
    }
    let variables = values.get("env").into_iter().flat_map(|env| {
        env.entries().iter().map(|(key, _)| key).chain(env.items().iter().filter_map(|item| item.get("name")))
    });
    let old_key = values.entries().iter().find(|(key, value)| key.scalar() == "nkeOIDCAuth" && !value.is_null());
    for old in
        old_key.map(|(key, _)| key).into_iter().chain(variables.filter(|it| it.scalar().starts_with("NKE_OIDC_AUTH_")))
    {
        let finding = Finding::error(Id::ChartRefuses, format!("the chart refuses the old name {}", old.scalar()));
        settings.refuse(finding.at(old).fix("move the setting under `nvkeOIDCAuth`").by(Reader::Chart), None);
    }
    let is_shared_on = values.str("nvkeOIDCAuth.enabled") == "true";
    if is_shared_on && values.str("tenantAccess.enabled") == "false" {
        let finding = Finding::error(Id::ChartRefuses, "the shared provider needs tenantAccess, which is off");
        settings.refuse(
            finding
                .at(&values.text("tenantAccess.enabled"))
                .fix("turn it on, or turn nvkeOIDCAuth off")
                .by(Reader::Chart),
            None,
        );
    }
    let written = values.text("spiffe.trustDomain");
    if written.contains([':', '/']) || written.to_lowercase() != *written {
        let bare = written.trim_start_matches("spiffe://").split([':', '/']).next().unwrap_or("").to_lowercase();
        let finding = Finding::error(
            Id::InvalidValue,
            format!("spiffe.trustDomain is {}, and must be bare and lower-case", q(&written)),
        );
        settings.refuse(finding.at(&written).fix(format!("write `trustDomain: {}`", q(&bare))), None);
    }
    let is_needed = is_shared_on || !providers.is_empty() && values.str("spiffe.enabled") == "true";
    if is_needed && *domain == TrustDomain::Unknown {
        let finding = Finding::note(
            Id::PartialValues,
            "these values have no spiffe.trustDomain, without which the chart refuses them",
        );
        settings
            .remark(finding.fix("nothing, if the installer supplies it; pass --trust-domain to judge SPIFFE names"));
    }
}
