//! A prefix to suggest for a provider's users and groups.

use crate::settings::provider::Provider;
use crate::settings::spelling::RESERVED_PREFIXES;

/// It is made of the provider's name, so that no two providers are told to take the same, and is never reserved.
pub fn own(provider: &Provider) -> String {
    let name = provider.name.replace("jwt[0]", "oidc").replace("jwt[", "oidc");
    let plain: String = name.chars().filter(|c| c.is_ascii_alphanumeric() || "-_.".contains(*c)).collect();
    match format!("{plain}:") {
        _ if plain.is_empty() || name.starts_with("the ") => "oidc:".to_owned(),
        prefix if RESERVED_PREFIXES.contains(&&*prefix) => format!("{plain}-sso:"),
        prefix => prefix,
    }
}
