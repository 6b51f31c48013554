//! Asks a real server about thousands of expressions with two starts.
//!
//! The first start holds them all, and fails with every compile error at once. The second holds those that compile,
//! each behind a test of the claim `pick`, so that a token evaluates just one of them.

use std::collections::HashSet;
use std::slice;

use serde_json::{Value, json};
use tokenwhy::cel::Slot;

use super::probe::{self, EXTRA_KEY, Outcome, Probe};
use crate::support::apiserver::{ApiServer, Launch};
use crate::support::keys;
use crate::support::pki::{ROOT, SERVER};
use crate::support::provider::{self, DISCOVERY_PATH, Handshake, Provider, Reply};
use crate::support::token::{self, Signer};

/// Few enough that a token passes the other probes quickly.
const PER_PROVIDER: usize = 100;
/// As many as one server takes.
pub const MOST_PROBES: usize = 60 * PER_PROVIDER;

pub struct Oracle {
    provider: Provider,
    server: ApiServer,
    refused: HashSet<usize>,
}

/// The probe as the second start holds it. Long `pad` claims add a known cost to a mapping.
pub fn guarded(probe: &Probe, index: usize) -> Probe {
    let text = &probe.text;
    let padding = "claims.pad1.contains(claims.pad2) && claims.pad3.startsWith('')";
    let text = match probe.slot {
        Slot::Text | Slot::List => format!("claims.pick == '{index}' && {padding} ? dyn({text}\n) : dyn(null)"),
        Slot::ClaimRule => format!("claims.pick != '{index}' || ({text}\n)"),
        Slot::UserRule => format!("user.uid != '{index}' || ({text}\n)"),
    };
    Probe { text, ..*probe }
}

fn issuer(provider: &Provider, index: usize) -> String {
    format!("{}/{}", provider.url(), index / PER_PROVIDER)
}

/// The settings, and the path by which the server's errors name each probe.
fn configuration(provider: &Provider, probes: &[(usize, Probe)]) -> (String, Vec<String>) {
    let (mut entries, mut paths) = (Vec::new(), Vec::new());
    for group in probes.chunk_by(|a, b| a.0 / PER_PROVIDER == b.0 / PER_PROVIDER) {
        let mut extra = vec![json!({"key": EXTRA_KEY, "valueExpression": "claims.realm.roles"})];
        let (mut claim_rules, mut user_rules) = (Vec::new(), Vec::new());
        for (index, Probe { text, slot }) in group {
            let (list, field, entry) = match slot {
                Slot::ClaimRule => (&mut claim_rules, "claimValidationRules", json!({"expression": text})),
                Slot::UserRule => (&mut user_rules, "userValidationRules", json!({"expression": text})),
                _ => (
                    &mut extra,
                    "claimMappings.extra",
                    json!({"key": format!("probe.example/{index}"), "valueExpression": text}),
                ),
            };
            paths.push(format!("jwt[{}].{field}[{}].", entries.len(), list.len()));
            list.push(entry);
        }
        let mut entry = provider::entry(&issuer(provider, group[0].0), &ROOT.pem());
        entry["claimMappings"] = json!({
            "username": {"claim": "sub", "prefix": "sso:"},
            "groups": {"claim": "groups", "prefix": ""},
            "uid": {"claim": "pick"},
            "extra": extra,
        });
        entry["claimValidationRules"] = claim_rules.into();
        entry["userValidationRules"] = user_rules.into();
        entries.push(entry);
    }
    (provider::configuration(&entries), paths)
}

/// What the server says as it refuses to start with these expressions.
pub fn refusal_of(probes: &[Probe]) -> Option<String> {
    let numbered: Vec<_> = probes.iter().cloned().enumerate().collect();
    Launch::with_configuration(configuration(&Provider::working(), &numbered).0).start().err()
}

impl Oracle {
    pub fn start(probes: &[Probe]) -> Self {
        let provider = Provider::start(slice::from_ref(&SERVER), &Handshake::default());
        provider.route("/keys", Reply::json(&json!({"keys": [keys::public_jwk(&Signer::default().key)]})));
        for index in (0..probes.len()).step_by(PER_PROVIDER) {
            let discovery = provider::discovery(&issuer(&provider, index), &provider.url());
            provider.route(&format!("/{}{DISCOVERY_PATH}", index / PER_PROVIDER), Reply::json(&discovery));
        }
        let mut numbered: Vec<_> = probes.iter().cloned().enumerate().collect();
        let (settings, paths) = configuration(&provider, &numbered);
        let refusal = Launch::with_configuration(settings).start().err().unwrap_or_default();
        let named: HashSet<_> =
            refusal.match_indices("jwt[").filter_map(|(at, _)| field_path(&refusal[at..])).collect();
        let refused: HashSet<_> = (0..probes.len()).filter(|&index| named.contains(paths[index].as_str())).collect();
        assert_eq!(refused.is_empty(), refusal.is_empty(), "{refusal}");

        numbered.retain(|(index, _)| !refused.contains(index));
        numbered.iter_mut().for_each(|(index, probe)| *probe = guarded(probe, *index));
        let server = Launch::with_configuration(configuration(&provider, &numbered).0).start().unwrap();
        Self { provider, server, refused }
    }

    /// The claims of the token that picks this probe.
    pub fn claims(&self, index: usize) -> Value {
        let mut claims = token::claims(&issuer(&self.provider, index));
        let own = json!({"pick": index.to_string(), "pad1": "", "pad2": "", "pad3": ""});
        for more in [probe::claims(), own] {
            claims.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        }
        claims
    }

    pub fn ask(&self, probe: &Probe, index: usize, claims: &Value) -> Outcome {
        if self.refused.contains(&index) {
            return Outcome::Invalid;
        }
        let token = Signer::default().token(claims);
        let mut review = self.server.token_review(&token);
        if review["error"].as_str().is_some_and(|error| error.contains("not initialized")) {
            drop(self.server.authenticate(&token));
            review = self.server.token_review(&token);
        }
        let Some(error) = review["error"].as_str() else {
            let values = review["user"]["extra"][format!("probe.example/{index}")].take();
            let values = Outcome::Values(serde_json::from_value(values).unwrap_or_default());
            return if probe.slot == Slot::List { values } else { Outcome::Rule(true) };
        };
        match error.rsplit_once("' resulted in error: ") {
            Some((_, reason)) => Outcome::Error(reason.strip_suffix(']').unwrap_or(reason).to_owned()),
            None if error.contains("expression must return a") => Outcome::WrongType,
            None if error.contains("' failed: ") => Outcome::Rule(false),
            None => panic!("{}: {error}", probe.text),
        }
    }
}

/// `jwt[1].userValidationRules[2].`, from the start of an error.
fn field_path(error: &str) -> Option<&str> {
    error.match_indices("].").nth(1).map(|(at, _)| &error[..at + 2])
}
