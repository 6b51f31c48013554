//! Recognises well-known providers by their tokens, and knows where each has its switches.

use crate::finding::Finding;
use crate::go::json::{Json, Object};
use crate::replay::Outcome;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Vendor {
    Keycloak,
    Entra,
    Okta,
    Dex,
    Authentik,
    Zitadel,
    Google,
    Cognito,
    Auth0,
    GitHub,
    GitLab,
    Spire,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    Issuer,
    Audience,
    Algorithm,
    Expiry,
    Username,
    EmailVerified,
    Groups,
    GroupPaths,
    Overage,
}

impl Vendor {
    pub fn of(claims: &Object) -> Option<Self> {
        let text = |name| claims.text(name).unwrap_or("");
        let (issuer, has) = (text("iss"), |name| claims.get(name).is_some());
        Some(match issuer.trim_start_matches("https://").split('/').next().unwrap_or("") {
            "sts.windows.net" | "login.microsoftonline.com" => Self::Entra,
            "accounts.google.com" => Self::Google,
            "token.actions.githubusercontent.com" => Self::GitHub,
            host if host.ends_with(".auth0.com") => Self::Auth0,
            _ if issuer.contains("/realms/") || has("realm_access") => Self::Keycloak,
            _ if issuer.contains("/application/o/") => Self::Authentik,
            _ if has("token_use") || has("cognito:groups") => Self::Cognito,
            _ if has("ver") && ["ID.", "AT."].iter().any(|mark| text("jti").starts_with(mark)) => Self::Okta,
            _ if claims.keys().any(|name| name.starts_with("urn:zitadel:")) => Self::Zitadel,
            _ if has("groups_direct") || has("project_path") => Self::GitLab,
            _ if text("sub").starts_with("spiffe://") => Self::Spire,
            _ if issuer.ends_with("/dex") || has("federated_claims") => Self::Dex,
            _ if has("tid") && has("oid") => Self::Entra,
            _ => return None,
        })
    }

    fn advice(self, topic: Topic) -> Option<&'static str> {
        use {Topic::*, Vendor::*};
        Some(match (self, topic) {
            (Keycloak, Groups) => {
                "in Keycloak, give the client's dedicated scope a Group Membership mapper that adds to the ID token"
            }
            (Keycloak, GroupPaths) => "in Keycloak, turn off Full group path in the Group Membership mapper",
            (Keycloak, Audience) => {
                "in Keycloak, add an Audience mapper with the cluster's client as Included Client Audience"
            }
            (Keycloak, EmailVerified) => "in Keycloak, turn on Email verified for the user",
            (Keycloak, Issuer) => {
                "in Keycloak, set the hostname or the realm's Frontend URL so that iss is the same by every route"
            }
            (Entra, Issuer) => {
                "in Entra, set requestedAccessTokenVersion: 2 in the app's manifest for v2 access tokens"
            }
            (Entra, Username) => {
                "in Entra, use Token configuration, Add optional claim; v2 tokens lack upn and email by default"
            }
            (Entra, Groups) => "in Entra, use Token configuration, Add groups claim; groups arrive as object IDs",
            (Entra, Overage) => {
                "in Entra, under Token configuration, Add groups claim, choose Groups assigned to the application"
            }
            (Okta, Groups) => {
                "in Okta, add the claim under Security, API, your server, Claims, for ID Token and Always; on the org \
                 server, set the groups filter on the app's Sign On tab and ask for the scope groups"
            }
            (Dex, Groups) => {
                "in Dex, ask for the scope groups; an OIDC connector also needs insecureEnableGroups: true"
            }
            (Dex, Audience) => {
                "in Dex, list this client in trustedPeers and ask for the scope audience:server:client_id:CLIENT"
            }
            (Authentik, Issuer) => "Authentik's issuer ends in a slash",
            (Auth0, Issuer) => "Auth0's issuer ends in a slash",
            (Authentik, Algorithm) => "in Authentik, choose a Signing Key for the provider, and no Encryption Key",
            (Authentik, EmailVerified) => {
                "in Authentik, replace the email scope mapping, which sends false by default since 2025.10"
            }
            (Authentik, Groups) => "in Authentik, groups come with the scope profile",
            (Zitadel, Username) => "in Zitadel, turn on User Info inside ID Token under Token settings",
            (Zitadel, Groups) => {
                "in Zitadel, turn on User Roles Inside ID Token, and flatten the roles to a list with an Action"
            }
            (Google, Groups) => "Google puts no groups in its tokens, but Dex's Google connector can fetch them",
            (Cognito, Audience) => "with Cognito, only the ID token has an aud",
            (Cognito, Groups) => "with Cognito, the claim is cognito:groups",
            (Auth0, Groups) => {
                "in Auth0, set a namespaced claim with api.idToken.setCustomClaim in a post-login Action; plain groups and roles are withheld"
            }
            (GitHub, Audience) => {
                "in GitHub Actions, request the token with audience set; it defaults to the owner's URL"
            }
            (GitHub, Expiry) => "in GitHub Actions, tokens last minutes, so mint one afresh for each late step",
            (GitLab, Groups) => "with GitLab, map groups_direct; groups is only at the userinfo endpoint",
            (GitLab, Audience) => "in GitLab CI, set id_tokens.NAME.aud",
            (Spire, Issuer) => "in SPIRE, set jwt_issuer on the server and on the discovery provider",
            (Spire, Algorithm) => "in SPIRE, jwt_key_type chooses the algorithm",
            (Spire, Expiry) => "in SPIRE, default_jwt_svid_ttl sets the lifetime, five minutes by default",
            _ => return None,
        })
    }
}

pub fn advise(mut finding: Finding, vendor: Option<Vendor>, topic: Topic) -> Finding {
    if let Some(advice) = vendor.and_then(|vendor| vendor.advice(topic)) {
        finding.fix += &format!("; {advice}");
    }
    finding
}

pub fn is_access_token(outcome: &Outcome) -> bool {
    let Some(claims) = &outcome.claims else { return false };
    let is_typed =
        outcome.signed.as_ref().is_some_and(|it| it.header.media_type.to_ascii_lowercase().ends_with("at+jwt"));
    is_typed
        || claims.text("typ") == Some("Bearer")
        || claims.text("token_use") == Some("access")
        || claims.text("jti").is_some_and(|id| id.starts_with("AT."))
        || matches!(claims.get("scp").or(claims.get("scope")), Some(Json::String(_) | Json::Array(_)))
}
