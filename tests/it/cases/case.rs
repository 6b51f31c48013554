//! A case made real: its provider serving, its token signed, its settings written.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Value, json};

use super::catalog::Draft;
use super::expectation::Expectation;
use super::forgery::TokenRecipe;
use super::route::Route;
use super::site::{Site, SitePlan};
use super::template::{Edits, Placeholders};
use crate::support::provider::{DISCOVERY_PATH, configuration};
use crate::support::token::Signer;
use crate::support::yaml;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Fields {
    #[serde(flatten)]
    token: TokenRecipe,
    #[serde(flatten)]
    settings: Settings,
    #[serde(flatten)]
    expected: Expectation,
    discovery: Route,
    jwks: Route,
    #[serde(default)]
    routes: BTreeMap<String, Route>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Settings {
    /// An entry of `jwt`.
    pub provider: Value,
    /// Entries that come before it.
    others: Vec<Value>,
    /// The whole file, in place of those.
    file: Option<String>,
    file_text: Edits,
    encoding: Option<Encoding>,
    /// Shell words, in place of a file.
    pub flags: Option<String>,
    /// What tokenwhy is handed in place of the file that the server gets.
    dialect: Option<Value>,
    /// Further arguments for tokenwhy.
    pub args: Vec<String>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Encoding {
    Latin1,
    Utf16le,
    Utf16be,
}

impl Settings {
    /// Whether `provider` is all there is, so that one server can judge it beside other cases.
    pub fn is_one_entry(&self) -> bool {
        self.others.is_empty()
            && self.file.is_none()
            && self.file_text.is_empty()
            && self.encoding.is_none()
            && self.flags.is_none()
    }

    pub fn configuration_file(&self) -> Vec<u8> {
        let entries = [&self.others[..], std::slice::from_ref(&self.provider)].concat();
        let text = self.file_text.apply(self.file.clone().unwrap_or_else(|| configuration(&entries)));
        match self.encoding {
            None => text.into(),
            Some(Encoding::Latin1) => text.chars().map(|letter| u8::try_from(letter).unwrap()).collect(),
            Some(Encoding::Utf16le) => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Some(Encoding::Utf16be) => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        }
    }

    pub fn for_tokenwhy(&self) -> Vec<u8> {
        let text = self.dialect.as_ref().map(yaml::write).or_else(|| self.flags.clone());
        text.map_or_else(|| self.configuration_file(), Into::into)
    }
}

pub struct Case {
    pub name: String,
    pub site: Site,
    pub token: String,
    pub settings: Settings,
    pub expected: Expectation,
}

impl Case {
    pub fn stage(Draft { name, mut fields }: Draft) -> Self {
        let mut take = |key| fields.as_object_mut().unwrap().shift_remove(key).unwrap_or(json!({}));
        let (plan, named) = (take("site"), take("let"));
        // These only choose the tests that run the case.
        take("snapshot");
        take("documented");
        take("accepted-until");

        let site = Site::start(SitePlan::deserialize(plan).unwrap_or_else(|error| panic!("{name}: {error}")));
        let signing_key = fields["signer"]["key"].as_str().map_or(Signer::default().key, Into::into);
        let placeholders = Placeholders { site: &site, named: &named, signing_key: &signing_key };
        let fields = Fields::deserialize(placeholders.fill(&fields)).unwrap_or_else(|error| panic!("{name}: {error}"));

        fields.discovery.publish(&site.provider, DISCOVERY_PATH);
        fields.jwks.publish(&site.provider, "/keys");
        for (path, route) in &fields.routes {
            route.publish(&site.provider, path);
        }
        let token = fields.token.mint(&placeholders.text("issuer"));
        Self { name, site, token, settings: fields.settings, expected: fields.expected }
    }
}
