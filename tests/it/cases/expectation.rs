//! What a case says must happen.

use serde::Deserialize;
use serde_json::Value;

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct Expectation {
    /// `accepted`, `invalid-config`, `unknown`, or `rejected at STEP`, with `or STEP` where two are defensible.
    expect: String,
    user: Value,
    /// Words from the real server's reason, which show that the case fails for the cause it is named after.
    #[serde(default)]
    pub because: String,
    /// tokenwhy may say `unknown` instead.
    #[serde(default)]
    pub may_be_unknown: bool,
    /// Ids that must be among tokenwhy's findings.
    #[serde(default)]
    pub findings: Vec<String>,
}

impl Expectation {
    pub fn verdict(&self) -> &str {
        self.expect.split(' ').next().unwrap()
    }

    pub fn steps(&self) -> Vec<&str> {
        match self.expect.split_once(" at ") {
            Some((_, steps)) => steps.split(" or ").collect(),
            None if self.verdict() == "invalid-config" => vec!["settings"],
            None => Vec::new(),
        }
    }

    /// How an outcome differs, if it does. It need share only one of its `steps` with the expectation.
    pub fn difference(&self, verdict: &str, steps: &[&str], user: &Value) -> Option<String> {
        if verdict != self.verdict() {
            Some(format!("{verdict} {steps:?}, expected {}", self.expect))
        } else if verdict == "accepted" {
            (*user != self.user).then(|| format!("user {user}, expected {}", self.user))
        } else {
            let agree = verdict == "unknown" || self.steps().iter().any(|step| steps.contains(step));
            (!agree).then(|| format!("stopped at {steps:?}, expected {}", self.expect))
        }
    }
}
