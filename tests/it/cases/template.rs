//! The three ways in which a case changes things: merging, placeholders and edits of text.

use std::sync::LazyLock;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use regex::{Captures, Regex};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::forgery::TokenRecipe;
use super::site::Site;
use crate::support::{keys, yaml};

const DROP: &str = "<drop>";

/// Mappings merge key by key; anything else replaces. A `<drop>` with nothing to remove waits for a later merge.
pub fn merged(base: Value, changes: &Value) -> Value {
    let (Value::Object(mut base), Value::Object(changes)) = (base, changes) else { return changes.clone() };
    for (key, change) in changes {
        if change != DROP || base.shift_remove(key).is_none() {
            let slot = base.entry(key).or_insert(Value::Null);
            *slot = merged(slot.take(), change);
        }
    }
    base.into()
}

/// Regular expressions with their replacements. Each must match, so that no case is quietly the unchanged one.
#[derive(Default, Deserialize)]
pub struct Edits(Map<String, Value>);

impl Edits {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn apply(&self, text: String) -> String {
        self.0.iter().fold(text, |text, (pattern, replacement)| {
            let pattern = Regex::new(pattern).unwrap();
            assert!(pattern.is_match(&text), "{pattern} matches nothing in {text}");
            pattern.replace_all(&text, as_text(replacement)).into_owned()
        })
    }
}

pub struct Placeholders<'a> {
    pub site: &'a Site,
    /// The case's `let`.
    pub named: &'a Value,
    pub signing_key: &'a str,
}

impl Placeholders<'_> {
    pub fn fill(&self, template: &Value) -> Value {
        match template {
            Value::String(text) => self.fill_text(text),
            Value::Array(items) => items.iter().map(|item| self.fill(item)).collect(),
            Value::Object(map) => {
                let mut map: Map<_, _> = map.iter().map(|(key, value)| (key.clone(), self.fill(value))).collect();
                if let Some(recipe) = map.get("<token>") {
                    return TokenRecipe::deserialize(recipe).unwrap().mint(&self.text("issuer")).into();
                }
                match map.shift_remove("<like>") {
                    Some(original) => merged(original, &map.into()),
                    None => map.into(),
                }
            }
            other => other.clone(),
        }
    }

    pub fn text(&self, name: &str) -> String {
        as_text(&self.value(name, ""))
    }

    /// A string that is one placeholder takes that value's type.
    fn fill_text(&self, text: &str) -> Value {
        static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| Regex::new("<([a-z][a-z0-9-]*) ?([^<>]*)>").unwrap());
        let value = |found: &Captures| self.value(&found[1], &found[2]);
        match PLACEHOLDER.captures(text) {
            Some(found) if &found[0] == text => value(&found),
            _ => PLACEHOLDER.replace_all(text, |found: &Captures| as_text(&value(found))).into(),
        }
    }

    fn value(&self, name: &str, argument: &str) -> Value {
        let key = if argument.is_empty() { self.signing_key } else { argument };
        match name {
            "drop" => DROP.into(),
            "base" => self.site.base_url().into(),
            "port" => self.site.provider.port().into(),
            "plain" => self.site.provider.plain_url().into(),
            "closed" => self.site.closed_url().into(),
            "now" => (jiff::Timestamp::now().as_second() + argument.parse::<i64>().unwrap()).into(),
            "jwk" => keys::public_jwk(key),
            "private-jwk" => keys::private_jwk(key),
            "pem" => self.site.certificate(argument).pem().into(),
            "der" => BASE64_STANDARD.encode(self.site.certificate(argument).x509.to_der().unwrap()).into(),
            "file" => self.site.folder.write(argument, self.text(argument)).into(),
            "base64" => BASE64_STANDARD.encode(self.text(argument)).into(),
            "json" => self.value(argument, "").to_string().into(),
            "yaml" => yaml::write(&self.value(argument, "")).into(),
            "repeat" => {
                let (count, text) = argument.split_once(' ').unwrap();
                text.repeat(count.parse().unwrap()).into()
            }
            _ => self.fill(self.named.get(name).unwrap_or_else(|| panic!("no such placeholder: <{name}>"))),
        }
    }
}

pub fn as_text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
