//! A user as `kubectl auth whoami` prints one, and the line for each token of a list.

use jiff::Timestamp;
use serde::Serialize;
use serde_json::ser::{PrettyFormatter, Serializer};
use serde_json::{Value, json};

use super::json::inert;
use super::page::clean;
use crate::identity::Identity;
use crate::replay::fault::{Step, Verdict};
use crate::source::secrecy::{escape_where, is_control};
use crate::yaml::emit;

pub const UNAUTHORIZED: &str = "error: You must be logged in to the server (Unauthorized)";

pub fn table(user: &Identity) -> String {
    let list = |values: &[String]| format!("[{}]", values.join(" "));
    let mut rows = vec![("ATTRIBUTE".to_owned(), "VALUE".to_owned())];
    rows.extend((!user.username.is_empty()).then(|| ("Username".to_owned(), user.username.clone())));
    rows.extend((!user.uid.is_empty()).then(|| ("UID".to_owned(), user.uid.clone())));
    rows.extend((!user.groups.is_empty()).then(|| ("Groups".to_owned(), list(&user.groups))));
    rows.extend(user.extra.iter().map(|(key, values)| (format!("Extra: {key}"), list(values))));
    let width = rows.iter().map(|(name, _)| name.len()).max().unwrap_or(0) + 3;
    rows.iter().map(|(name, value)| format!("{name:width$}{}\n", escape_where(value, is_control))).collect()
}

fn review(user: &Identity, now: Timestamp) -> Value {
    json!({
        "kind": "SelfSubjectReview",
        "apiVersion": "authentication.k8s.io/v1",
        "metadata": {"creationTimestamp": now.strftime("%Y-%m-%dT%H:%M:%SZ").to_string()},
        "status": {"userInfo": user},
    })
}

pub fn json(user: &Identity, now: Timestamp) -> String {
    let mut bytes = Vec::new();
    let _ =
        review(user, now).serialize(&mut Serializer::with_formatter(&mut bytes, PrettyFormatter::with_indent(b"    ")));
    // Go escapes what HTML would read.
    inert(String::from_utf8_lossy(&bytes).into_owned() + "\n", "<>&")
}

pub fn yaml(user: &Identity, now: Timestamp) -> String {
    let mut review = review(user, now);
    emit::sort_keys(&mut review);
    emit::document(&review)
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Line {
    pub line: usize,
    pub verdict: Verdict,
    pub user: Option<Identity>,
    pub step: Option<Step>,
    pub server_error: Option<String>,
    /// tokenwhy's own words, where the server has none that help.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

impl Line {
    pub fn json(&self) -> String {
        inert(serde_json::to_string(self).unwrap_or_default(), "") + "\n"
    }

    /// Fields are parted by tabs, which never occur inside one.
    pub fn text(&self) -> String {
        let (third, fourth) = match (&self.user, self.step) {
            (Some(user), _) => (user.username.clone(), user.groups.join(",")),
            (_, step) => (
                step.unwrap_or(Step::Token).to_string(),
                clean(self.reason.as_ref().or(self.server_error.as_ref()).map_or("", String::as_str)),
            ),
        };
        format!(
            "{}\t{}\t{}\t{}\n",
            self.line,
            self.verdict,
            escape_where(&third, is_control),
            escape_where(&fourth, is_control)
        )
    }
}
