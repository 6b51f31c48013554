//! A case's token: a sound one, or one that no library would write.

use serde::Deserialize;
use serde_json::{Map, Value};

use super::template::{Edits, merged};
use crate::support::token::{self, Signer, base64url};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct TokenRecipe {
    claims: Map<String, Value>,
    header: Map<String, Value>,
    signer: Signer,
    header_json: Edits,
    claims_json: Edits,
    /// Applied after signing.
    token_text: Edits,
    forgery: Option<Forgery>,
}

/// "Slack" is the bits of a last base64 digit that encode nothing.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Forgery {
    SlackInHeader,
    SlackInClaims,
    SlackInSignature,
    SignedSlackInClaims,
    SignedUnencodedClaims,
}

impl TokenRecipe {
    pub fn mint(&self, issuer: &str) -> String {
        let json = |sound, changes: &Map<_, _>, edits: &Edits| {
            let mut text = edits.apply(merged(sound, &changes.clone().into()).to_string());
            while self.forgery.is_some() && text.len() % 3 != 1 {
                text.push(' ');
            }
            text
        };
        let claims_json = json(token::claims(issuer), &self.claims, &self.claims_json);
        let header = base64url(json(self.signer.header(), &self.header, &self.header_json));
        let claims = base64url(&claims_json);
        let sign = |claims: &str| self.signer.signature(&format!("{header}.{claims}"));

        let parts = match self.forgery {
            None => [header.clone(), claims.clone(), sign(&claims)],
            Some(Forgery::SlackInHeader) => [with_slack(&header), claims.clone(), sign(&claims)],
            Some(Forgery::SlackInClaims) => [header.clone(), with_slack(&claims), sign(&claims)],
            Some(Forgery::SlackInSignature) => [header.clone(), claims.clone(), with_slack(&sign(&claims))],
            Some(Forgery::SignedSlackInClaims) => [header.clone(), with_slack(&claims), sign(&with_slack(&claims))],
            Some(Forgery::SignedUnencodedClaims) => [header.clone(), claims, sign(&claims_json)],
        };
        self.token_text.apply(parts.join("."))
    }
}

fn with_slack(encoded: &str) -> String {
    assert_eq!(encoded.len() % 4, 2, "the last digit has four spare bits only at this length");
    let (rest, last) = encoded.split_at(encoded.len() - 1);
    format!("{rest}{}", char::from(last.as_bytes()[0] + 1))
}
