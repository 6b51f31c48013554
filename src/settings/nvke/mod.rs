//! NVKE: the chart's values, or its controller's `config.yaml`, to the providers that a cluster is given.

mod chart;
mod controller;
mod providers;
mod reserved;

use super::inventory::Inventory;
use super::{Options, Settings};
use crate::yaml::Node;

/// The two inputs hold the same things under different names.
pub struct Layout {
    shared: &'static str,
    secret: &'static str,
    spiffe_switch: &'static str,
}

const VALUES: Layout = Layout { shared: "nvkeOIDCAuth", secret: "caBundleSecret", spiffe_switch: "spiffe.enabled" };
const CONTROLLER: Layout =
    Layout { shared: "oidc.managementOIDCAuth", secret: "caBundleSecretRef", spiffe_switch: "spire.spiffeEnabled" };

pub struct Found {
    /// Merged, as Helm would.
    values: Option<Node>,
    controller: Option<Node>,
}

/// What is known of the fleet's SPIFFE trust domain.
#[derive(Clone, PartialEq)]
enum TrustDomain {
    Named(String),
    None,
    Unknown,
}

pub fn recognises(document: &Node) -> bool {
    let has = |path| document.find(path).is_some();
    let has_providers = document
        .get("oidc")
        .is_some_and(|oidc| oidc.entries().iter().any(|(key, _)| key.scalar().eq_ignore_ascii_case("providers")));
    !has("kind") && (has_providers || [VALUES.shared, CONTROLLER.shared, "nkeOIDCAuth"].into_iter().any(has))
}

pub fn find(objects: &[Node], embedded: Option<Node>) -> Option<Found> {
    let is_controller = |it: &&Node| {
        recognises(it) && [CONTROLLER.shared, "spire.spiffeEnabled"].iter().any(|path| it.find(path).is_some())
    };
    let controller = embedded.or_else(|| objects.iter().find(is_controller).cloned());
    let layers = objects.iter().filter(|it| it.is_map() && it.get("kind").is_none() && !is_controller(it));
    let values = chart::merge(&layers.collect::<Vec<_>>());
    (controller.is_some() || objects.iter().any(recognises)).then_some(Found { values, controller })
}

pub fn read(found: &Found, inventory: &Inventory, options: &Options, settings: &mut Settings) {
    let (root, layout, form) = match (&found.controller, &found.values) {
        (Some(config), _) => (config, &CONTROLLER, "NVKE controller settings"),
        (_, Some(values)) => (values, &VALUES, "NVKE values"),
        _ => return,
    };
    settings.form = form.to_owned();
    let in_values =
        found.values.as_ref().map(|values| values.str("spiffe.trustDomain")).filter(|name| !name.is_empty());
    let domain = match (options.trust_domain.as_deref(), root.str(layout.spiffe_switch), in_values) {
        (Some(name), ..) => TrustDomain::Named(name.to_owned()),
        (_, "false", _) => TrustDomain::None,
        (.., Some(name)) => TrustDomain::Named(name.to_owned()),
        _ => TrustDomain::Unknown,
    };
    let is_values = found.controller.is_none();
    if is_values {
        chart::check(root, &domain, settings);
    }
    controller::check(root, layout, is_values, settings);
    let bindings =
        ["nvke-rbac", "nke-rbac"].iter().find_map(|name| inventory.supplied("ConfigMap", name, "manifest.yaml"));
    let has_bindings = bindings.is_some() || in_values.is_some();
    controller::check_trust_domain(root, layout, &domain, has_bindings, settings);

    // The chart binds the users that the values name only if there is a trust domain.
    let values = found.values.as_ref().filter(|_| bindings.is_none());
    let maybe_bound = reserved::bound_users(None, values.filter(|_| domain == TrustDomain::Unknown), &[]);
    let values = values.filter(|_| matches!(domain, TrustDomain::Named(_)));
    let users = reserved::bound_users(bindings, values, &options.reserved_users);
    providers::add_shared(root, layout, inventory, options, settings);
    providers::add_fleet(root, &domain, &users, &maybe_bound, settings);
}
