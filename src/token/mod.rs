//! A token, in any form that people hold it, to its header and claims.

pub mod held;
pub mod jwt;
mod pasted;
pub mod registered;

use crate::go::json::Object;

/// What is to be judged.
#[derive(Clone, Debug)]
pub enum Credential {
    /// The text after `Bearer `.
    Token(String),
    /// Decoded claims, with no signature to check.
    Claims(Object),
    /// There is none to be had, for a reason that is reported elsewhere.
    Unavailable,
}

impl Credential {
    /// The issuer that it claims, unverified.
    pub fn issuer(&self) -> Option<String> {
        let read = |claims: &Object| jwt::issuer(claims).ok().map(str::to_owned);
        match self {
            Self::Token(text) => read(&jwt::Jwt::parse(text).ok()?.1),
            Self::Claims(claims) => read(claims),
            Self::Unavailable => None,
        }
    }
}
