//! The providers that NVKE's controller writes into a cluster's file.

use std::collections::BTreeMap;

use super::{Layout, TrustDomain, reserved};
use crate::finding::words::q;
use crate::finding::{Finding, Id};
use crate::settings::inventory::Inventory;
use crate::settings::provider::{Authority, ClaimRule, Mapping, Platform, Provider};
use crate::settings::spelling::{NVKE, NVKE_SHARED, Spelling};
use crate::settings::{Absent, Options, Settings, Standing};
use crate::source::Text;
use crate::version::Feature;
use crate::yaml::Node;

pub fn add_shared(root: &Node, layout: &Layout, inventory: &Inventory, options: &Options, settings: &mut Settings) {
    let Some(shared) = root.find(layout.shared) else { return };
    let (switch, issuer) = (shared.text("enabled"), shared.text("issuerURL"));
    if &*switch != "true" {
        let why = Finding::error(
            Id::ProviderNotInEffect,
            format!("the token is for the shared provider, and {} is off", layout.shared),
        );
        let why = why.at(&switch).fix("write `enabled: true`, then switch it on for the cluster with enableOidc");
        return settings.absent.extend((!issuer.is_empty()).then_some(Absent {
            issuer: issuer.value,
            is_certain: true,
            is_wanted: false,
            why,
        }));
    }
    if issuer.trim().is_empty() {
        let message = format!("the shared provider is on, but {}.issuerURL is not in these values", layout.shared);
        let fix = "add the installer's values with a second -c, or use the controller's ConfigMap";
        let why = Finding::warning(Id::PartialValues, message).at(shared).fix(fix);
        return settings.absent.push(Absent { issuer: String::new(), is_certain: false, is_wanted: true, why });
    }
    let field = |name| shared.text(&format!("{}.{name}", layout.secret));
    let (name, key) = (field("name"), field("key"));
    let key = if key.is_empty() { "ca.crt" } else { &key };
    let authority = match name.is_empty() {
        true => Authority::inline(name),
        false => {
            let pem = inventory.supplied("Secret", &name, key).map(|text| text.value);
            Authority::named(format!("{key} of Secret {}/{name}", field("namespace")), pem, &name.at)
        }
    };
    let at = Some(shared.at.clone());
    settings.providers.push(Provider {
        platform: Platform::NvkeShared { is_cluster_name_known: options.cluster_name.is_some() },
        discovery_url: shared.text("discoveryURL"),
        audiences: options.cluster_name.iter().map(|name| Text::new(name, &None)).collect(),
        username: Mapping::of_claim(Text::new("sub", &at), Text::default()),
        issuer,
        authority,
        ..Provider::new("the shared provider", at, Spelling { ca: layout.secret, ..NVKE_SHARED })
    });
}

pub fn add_fleet(root: &Node, domain: &TrustDomain, users: &[String], maybe_bound: &[String], settings: &mut Settings) {
    // What the controller refuses never reaches a server, whose complaints would only repeat its own.
    if settings.standing == Standing::Refused {
        return settings.providers.clear();
    }
    for entry in root.all("oidc.providers.*") {
        let provider = Provider { maybe_reserved: maybe_bound.to_vec(), ..fleet_provider(entry, domain, users) };
        if settings.version.has(Feature::ConfigV1) {
            settings.providers.push(provider);
            continue;
        }
        let (needed, version) = (Feature::ConfigV1.since(), settings.version);
        let message = format!(
            "NVKE gives {} only to clusters created on Kubernetes {needed} or later, and this is {version}",
            q(&provider.name)
        );
        let why = Finding::error(Id::ProviderNotInEffect, message)
            .at(&provider.at)
            .fix(format!("create a new cluster on {needed}; an upgrade does not add providers"))
            .and("the controller logs: Creating cluster without the fleet-wide OIDC providers");
        settings.absent.push(Absent { issuer: provider.issuer.value, is_certain: true, is_wanted: true, why });
    }
}

fn fleet_provider(entry: &Node, domain: &TrustDomain, users: &[String]) -> Provider {
    let set = |field| {
        let text = entry.text(field);
        if text.trim().is_empty() { Text::new("", &text.at) } else { text }
    };
    let required = entry.get("requiredClaims").map_or(&[][..], Node::entries);
    let by_name: BTreeMap<_, _> = required.iter().map(|(name, value)| (name.scalar(), (name, value))).collect();
    Provider {
        platform: Platform::NvkeFleet { is_trust_domain_known: *domain != TrustDomain::Unknown },
        issuer: entry.text("issuerURL"),
        discovery_url: set("discoveryURL"),
        audiences: entry.all("audiences.*").into_iter().map(Node::to_text).collect(),
        match_policy: Text::new("MatchAny", &None),
        authority: Authority::inline(entry.text("caBundle")),
        username: Mapping::of_claim(entry.text("usernameClaim"), entry.text("usernamePrefix")),
        groups: Mapping::of_claim(set("groupsClaim"), entry.text("groupsPrefix")),
        claim_rules: by_name
            .into_values()
            .map(|(name, value)| ClaimRule::requiring(name.to_text(), value.to_text()))
            .collect(),
        user_rules: reserved::rules(domain, users),
        ..Provider::new(entry.str("name").trim(), entry.text("name").at, NVKE)
    }
}
