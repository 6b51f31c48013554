//! The figures in `docs/performance.md`. Linux only; needs GNU time, and for the comparisons the test tools.

mod measure;
mod peers;
mod sizes;
#[allow(dead_code)]
#[path = "../../tests/it/support/mod.rs"]
mod support;

use serde_json::json;

use crate::support::process::Folder;
use crate::support::provider::{DISCOVERY_PATH, Delivery, Reply, discovery};
use crate::support::setup::Setup;

fn main() {
    let only = std::env::args().skip(1).find(|argument| !argument.starts_with("--")).unwrap_or_default();
    let (setup, folder) = (Setup::new(), Folder::new());
    // As real providers do, so that the keys come over the same connection.
    let discovery = Reply::json(&discovery(&setup.provider.url(), &setup.provider.url()));
    setup.provider.route(DISCOVERY_PATH, Reply { delivery: Delivery::KeepOpen, ..discovery });
    folder.write("token", setup.token(json!({})));
    folder.write("auth.yaml", setup.settings(typical_rules()));
    if "peers".contains(&only) {
        peers::compare(&setup, &folder);
    }
    sizes::table(&setup, &folder, &only);
}

fn typical_rules() -> serde_json::Value {
    json!({
        "claimMappings/groups": {"expression": "dyn(claims.groups).map(g, 'sso:' + g)"},
        "claimValidationRules": [{"expression": "claims.email.endsWith('@example.com')"}],
        "userValidationRules": [{"expression": "user.groups.all(g, !g.startsWith('system:'))"}],
    })
}
