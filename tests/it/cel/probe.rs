//! An expression to judge, the input that it is judged on, and what tokenwhy makes of it.

use std::fmt;

use serde_json::Value;
use tokenwhy::cel::{self, Failure, Input, Program, Slot};
use tokenwhy::go::json::{Json, Object};
use tokenwhy::identity::Identity;
use tokenwhy::version::Version;

pub const EXTRA_KEY: &str = "example.com/roles";

#[derive(Clone, Debug, PartialEq)]
pub struct Probe {
    pub text: String,
    pub slot: Slot,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    Invalid,
    Error(String),
    WrongType,
    Values(Vec<String>),
    Rule(bool),
    Unsure(String),
}

impl fmt::Display for Outcome {
    /// Only the errors whose wording tokenwhy promises are spelled out.
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Invalid => f.write_str("invalid"),
            Self::Error(text) if text.contains("cost limit") => f.write_str("too costly"),
            Self::Error(_) => f.write_str("error"),
            Self::WrongType => f.write_str("wrong type"),
            Self::Values(values) => write!(f, "{}", Value::from(values.clone())),
            Self::Rule(holds) => write!(f, "{holds}"),
            Self::Unsure(_) => f.write_str("unsure"),
        }
    }
}

pub fn claims() -> Value {
    serde_json::from_str(include_str!("claims.json")).unwrap()
}

pub fn object(claims: &Value) -> Object {
    Json::parse(claims.to_string().as_bytes()).unwrap().as_object().unwrap().clone()
}

/// The user that the oracle's providers map [`claims`] to.
pub fn user(uid: &str) -> Identity {
    let strings = |items: &[&str]| items.iter().map(ToString::to_string).collect();
    Identity {
        username: "sso:u-42".into(),
        uid: uid.into(),
        groups: strings(&["dev", "qa", "ops"]),
        extra: [(EXTRA_KEY.into(), strings(&["admin", "viewer"]))].into(),
    }
}

impl Probe {
    pub fn compile(&self, version: Version) -> Result<Program, Outcome> {
        let refusal =
            |error: cel::CompileError| if error.unsure { Outcome::Unsure(error.server) } else { Outcome::Invalid };
        cel::compile(&self.text, self.slot, version).map_err(refusal)
    }

    pub fn crashes(&self, version: Version) -> bool {
        cel::compile(&self.text, self.slot, version).is_err_and(|error| error.is_crash())
    }

    pub fn predict(&self, claims: &Value, version: Version) -> Outcome {
        let program = match self.compile(version) {
            Ok(program) => program,
            Err(outcome) => return outcome,
        };
        let (object, user) = (object(claims), user(claims["pick"].as_str().unwrap_or("0")));
        let outcome = match self.slot {
            Slot::Text => program.eval_text(Input::Claims(&object)).map(|text| Outcome::Values(vec![text])),
            Slot::List => program.eval_list(Input::Claims(&object)).map(Outcome::Values),
            Slot::ClaimRule => program.eval_rule(Input::Claims(&object)).map(Outcome::Rule),
            Slot::UserRule => program.eval_rule(Input::User(&user)).map(Outcome::Rule),
        };
        outcome.unwrap_or_else(|failure| match failure {
            Failure::Error(text) => Outcome::Error(text),
            Failure::WrongType(_) => Outcome::WrongType,
            Failure::Unsure(why) => Outcome::Unsure(why),
        })
    }
}
