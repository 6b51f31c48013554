//! Reads the case files, and lays each case over the working setup that it changes.

use std::fs;

use serde_json::{Value, json};

use super::template::merged;
use crate::support::process::in_repository;
use crate::support::{provider, yaml};

pub struct Draft {
    /// `file/key`, such as `tls/expired-leaf`.
    pub name: String,
    pub fields: Value,
}

/// All cases, or those whose names start with `TOKENWHY_CASES`.
pub fn drafts() -> Vec<Draft> {
    let mut drafts = Vec::new();
    for entry in fs::read_dir(in_repository("testdata/cases")).unwrap() {
        let path = entry.unwrap().path();
        let group = path.file_stem().unwrap().display();
        let Value::Object(mut cases) = yaml::read(&fs::read_to_string(&path).unwrap()) else {
            panic!("{group} is not a mapping of cases")
        };
        let defaults = merged(working_setup(), &cases.shift_remove("defaults").unwrap_or(json!({})));
        for (name, changes) in cases {
            drafts.push(Draft { name: format!("{group}/{name}"), fields: merged(defaults.clone(), &changes) });
        }
    }
    let prefix = std::env::var("TOKENWHY_CASES").unwrap_or_default();
    drafts.retain(|draft| draft.name.starts_with(&prefix));
    drafts.sort_by(|a, b| a.name.cmp(&b.name));
    assert!(!drafts.is_empty(), "no case's name starts with {prefix:?}");
    drafts
}

fn working_setup() -> Value {
    let entry = provider::entry("<issuer>", "<ca>");
    let discovery = provider::discovery("<issuer>", "<base>");
    json!({
        "let": {"issuer": "<base>", "ca": "<pem root>", "entry": entry, "discovery": discovery, "keys": ["<jwk>"]},
        "provider": entry,
        "discovery": {"body": discovery},
        "jwks": {"body": {"keys": "<keys>"}},
        "user": {"username": "sso:mia@example.com", "groups": ["sso:dev", "sso:qa", "system:authenticated"]},
    })
}
