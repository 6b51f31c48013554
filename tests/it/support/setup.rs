//! A working provider, with the files that lead tokenwhy to it.

use serde_json::{Value, json};

use super::product::{Run, tokenwhy};
use super::provider::{Provider, configuration};
use super::token::{self, Signer};

pub struct Setup {
    pub provider: Provider,
}

/// `base` with each value of `changes` put at its JSON pointer.
pub fn changed(mut base: Value, changes: &Value) -> Value {
    for (pointer, value) in changes.as_object().unwrap() {
        let slot = pointer.trim_start_matches('/').split('/').fold(&mut base, |node, key| &mut node[key]);
        *slot = value.clone();
    }
    base
}

impl Setup {
    pub fn new() -> Self {
        Self { provider: Provider::working() }
    }

    pub fn settings(&self, changes: Value) -> String {
        configuration(&[changed(self.provider.entry(), &changes)])
    }

    pub fn claims(&self, changes: Value) -> Value {
        changed(token::claims(&self.provider.url()), &changes)
    }

    pub fn token(&self, changes: Value) -> String {
        Signer::default().token(&self.claims(changes))
    }

    /// A run in a folder that has `auth.yaml` and `token`, both sound. The arguments are parted by spaces.
    pub fn run(&self, arguments: &str) -> Run {
        self.supply(tokenwhy(&arguments.split(' ').collect::<Vec<_>>()))
    }

    pub fn supply(&self, run: Run) -> Run {
        run.file("auth.yaml", self.settings(json!({}))).file("token", self.token(json!({})))
    }
}
