//! A file of named tokens or claims, each with the result that it should get.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::diagnose;
use crate::finding::Finding;
use crate::finding::words::{q, quoted_list};
use crate::go::json::{Json, Object};
use crate::identity::Identity;
use crate::replay::Authenticator;
use crate::replay::fault::{Step, Verdict};
use crate::settings::schema::{self, Shape, TEXTS};
use crate::source::read::{self, BadInput};
use crate::token::Credential;
use crate::version::Version;
use crate::yaml::{self, Node};

const USER: Shape =
    Shape::Map(&[("username", Shape::Text), ("uid", Shape::Text), ("groups", TEXTS), ("extra", Shape::Any)]);
const CASE: Shape = Shape::Map(&[
    ("name", Shape::Text),
    ("claims", Shape::Any),
    ("tokenFile", Shape::Text),
    ("verdict", Shape::Text),
    ("step", Shape::Text),
    ("user", USER),
]);
static FILE: Shape = Shape::Map(&[("config", Shape::Text), ("claims", Shape::Any), ("cases", Shape::List(&CASE))]);

/// The last second of the year 2999.
const DISTANT_EXPIRY: i64 = 32_503_679_999;

pub struct Suite {
    pub name: String,
    pub config: Option<PathBuf>,
    pub cases: Vec<Case>,
}

pub struct Case {
    pub name: String,
    pub credential: Credential,
    expected: Expected,
}

/// What is left out is not compared.
#[derive(Deserialize)]
struct Expected {
    verdict: Option<Verdict>,
    step: Option<Step>,
    #[serde(default)]
    user: ExpectedUser,
}

#[derive(Default, Deserialize)]
struct ExpectedUser {
    username: Option<String>,
    uid: Option<String>,
    groups: Option<Vec<String>>,
    extra: Option<std::collections::BTreeMap<String, Vec<String>>>,
}

pub struct CaseResult {
    pub name: String,
    pub verdict: Verdict,
    pub step: Option<Step>,
    pub user: Option<Identity>,
    /// Empty when the case passes.
    pub mismatches: Vec<String>,
    pub cause: Option<Finding>,
}

impl CaseResult {
    pub fn has_passed(&self) -> bool {
        self.mismatches.is_empty()
    }
}

impl Suite {
    /// `read_token` is given each `tokenFile`, relative to the suite.
    pub fn load(path: &Path, read_token: impl Fn(&Path) -> Result<Credential, BadInput>) -> Result<Self, BadInput> {
        let source = read::text(path, read::SETTINGS.of("a suite"))?;
        let stream = yaml::parse(&source);
        if let Some(error) = stream.error {
            return Err(BadInput(format!("{}: {}", error.at.position(), error.message)));
        }
        let document = stream.documents.iter().find(|document| !document.all("cases.*").is_empty());
        let document =
            document.ok_or_else(|| BadInput(format!("{} has no list of cases; expected a suite", source.name)))?;
        if stream.documents.iter().filter(|document| !document.is_null()).count() > 1 {
            return Err(BadInput(format!("{} has several YAML documents; expected one suite", source.name)));
        }
        let deviations =
            schema::deviations(document, &FILE, "", Version::NEWEST, false).into_iter().map(|it| it.finding);
        if let Some(Finding { message, fix, at: Some(at), .. }) =
            deviations.chain(schema::repeats(document).into_iter().map(|(_, it)| it)).next()
        {
            return Err(BadInput(format!("{}: {message}; {fix}", at.position())));
        }
        let beside = |file: &Node| path.with_file_name(file.scalar());
        let case = |node: &Node| {
            let bad = |why: &str| BadInput(format!("{}: {why}", node.at.position()));
            let credential = match (node.get("claims"), node.get("tokenFile")) {
                (Some(claims), None) if claims.is_map() => {
                    Credential::Claims(claims_of(document.get("claims"), claims))
                }
                (None, Some(file)) => read_token(&beside(file))?,
                _ => return Err(bad("a case needs either claims, as a map, or a tokenFile")),
            };
            let expected: Expected = serde_json::to_value(node.to_json())
                .and_then(serde_json::from_value)
                .map_err(|error| bad(&error.to_string()))?;
            if node.get("user").is_some() && expected.verdict.is_some_and(|verdict| verdict != Verdict::Accepted) {
                return Err(bad("only an accepted token has a user to expect"));
            }
            if let Some((key, _)) = node.all("user").iter().flat_map(|it| it.entries()).find(|(_, it)| it.is_null()) {
                return Err(bad(&format!("{} has no value; write [] for no groups, or leave it out", q(key.scalar()))));
            }
            let name = node.get("name").ok_or_else(|| bad("a case needs a name"))?.scalar().to_owned();
            Ok(Case { name, credential, expected })
        };
        let cases = document.all("cases.*").into_iter().map(case).collect::<Result<_, _>>()?;
        Ok(Self { name: source.name.clone(), config: document.get("config").map(beside), cases })
    }

    /// A suite for `diff` needs no verdicts; one for `test` does.
    pub fn require_verdicts(&self) -> Result<(), BadInput> {
        match self.cases.iter().find(|case| case.expected.verdict.is_none()) {
            Some(case) => {
                Err(BadInput(format!("the case {} in {} has no verdict to expect", q(&case.name), self.name)))
            }
            None => Ok(()),
        }
    }
}

/// The suite's claims, then the case's own, in which null takes a claim away.
fn claims_of(shared: Option<&Node>, own: &Node) -> Object {
    let members = |node: &Node| if let Json::Object(object) = node.to_json() { object.0 } else { Vec::new() };
    let is_overridden = |name: &str| own.entries().iter().any(|(key, _)| key.scalar() == name);
    let mut claims = shared.map(members).unwrap_or_default();
    if !claims.iter().any(|(name, _)| name == "exp") {
        claims.push(("exp".to_owned(), Json::Int(DISTANT_EXPIRY)));
    }
    claims.retain(|(name, _)| !is_overridden(name));
    claims.extend(members(own).into_iter().filter(|(_, value)| *value != Json::Null));
    Object(claims)
}

impl Case {
    pub fn run(&self, authenticator: &Authenticator) -> CaseResult {
        let outcome = authenticator.replay(&self.credential);
        let (verdict, step, user) = (outcome.verdict(), outcome.step(), outcome.accepted_user());
        let mismatches = match (self.expected.verdict.filter(|&wanted| wanted != verdict), self.expected.step, &user) {
            (Some(wanted), ..) => vec![format!("expected {wanted}, got {verdict}")],
            (_, Some(wanted), _) if step != Some(wanted) => {
                vec![format!(
                    "expected it to stop at {wanted}, not {}",
                    step.map_or("to pass".to_owned(), |step| format!("at {step}"))
                )]
            }
            (.., Some(user)) => self.expected.user.mismatches(user),
            _ => Vec::new(),
        };
        let cause =
            (!mismatches.is_empty()).then(|| diagnose::cause(authenticator, &self.credential, &outcome)).flatten();
        CaseResult { name: self.name.clone(), verdict, step, user, mismatches, cause }
    }
}

impl ExpectedUser {
    /// Groups count in any order, and `system:authenticated` need not be written.
    fn mismatches(&self, user: &Identity) -> Vec<String> {
        let text = |field, wanted: &Option<String>, found: &str| {
            wanted
                .as_ref()
                .filter(|wanted| *wanted != found)
                .map(|wanted| format!("expected the {field} {}, got {}", q(wanted), q(found)))
        };
        let groups = self.groups.as_ref().map(|wanted| super::diff::group_changes(wanted, &user.groups));
        let (extra, missing) = groups.unwrap_or_default();
        let listed = |what: &str, mut groups: Vec<&str>| {
            groups.retain(|group| *group != "system:authenticated");
            (!groups.is_empty()).then(|| format!("{what} {}", quoted_list(groups)))
        };
        let extras = self.extra.as_ref().filter(|wanted| **wanted != user.extra);
        [
            text("username", &self.username, &user.username),
            text("uid", &self.uid, &user.uid),
            listed("lacks the groups", missing),
            listed("has the unexpected groups", extra),
            extras.map(|wanted| format!("expected the extras {wanted:?}, got {:?}", user.extra)),
        ]
        .into_iter()
        .flatten()
        .collect()
    }
}
