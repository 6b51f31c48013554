//! A few typical tokens, and the settings that go with them.

pub mod provider;

use serde_json::{Value, json};

use self::provider::{DemoProvider, ISSUER};
use crate::yaml::emit;

pub struct Scene {
    pub title: &'static str,
    pub file: &'static str,
    pub settings: String,
    pub token: String,
}

pub fn scenes(provider: &DemoProvider, now: i64) -> Result<Vec<Scene>, provider::Error> {
    let configuration = |ca: &str| {
        emit::document(&json!({
            "apiVersion": "apiserver.config.k8s.io/v1",
            "kind": "AuthenticationConfiguration",
            "jwt": [{
                "issuer": {"url": ISSUER, "audiences": ["kubernetes"], "certificateAuthority": ca},
                "claimMappings": {"username": {"claim": "email", "prefix": "idp:"}, "groups": {"claim": "groups", "prefix": "idp:"}},
                "claimValidationRules": [{"expression": "claims.hd == 'example.com'", "message": "staff only"}],
            }],
        }))
    };
    let values = emit::document(&json!({"oidc": {"providers": [{
        "name": "example-idp",
        "issuerURL": ISSUER,
        "audiences": ["kubernetes"],
        "usernameClaim": "email",
        "usernamePrefix": "example-idp:",
        "groupsClaim": "groups",
        "caBundle": provider.root,
    }]}}));
    let (sound, other_ca) = (("auth-config.yaml", configuration(&provider.root)), provider::unrelated_root()?);
    let scene = |title, (file, settings): (&'static str, String), change: Value| {
        let mut claims = json!({
            "iss": ISSUER, "aud": "kubernetes", "sub": "1001", "exp": now + 3300,
            "email": "dev@example.com", "email_verified": true, "hd": "example.com", "groups": ["dev"],
        });
        change.as_object().into_iter().flatten().for_each(|(name, value)| claims[name] = value.clone());
        Ok(Scene { title, file, settings, token: provider.sign(&claims)? })
    };
    [
        scene("A sound token", sound.clone(), json!({})),
        scene(
            "A token for another client, and expired too",
            sound.clone(),
            json!({"aud": "grafana", "exp": now - 600}),
        ),
        scene("The wrong CA bundle", ("auth-config.yaml", configuration(&other_ca)), json!({})),
        scene("A CEL rule that is false", sound, json!({"hd": "example.org"})),
        scene(
            "A group that NVKE reserves",
            ("oidc-values.yaml", values),
            json!({"groups": ["dev", "kubeadm:cluster-admins"]}),
        ),
    ]
    .into_iter()
    .collect()
}
