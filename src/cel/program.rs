//! A compiled expression, and how each slot takes its result.

use super::check::check;
use super::cost::{COST_LIMIT, MARGIN, Meter};
use super::eval::Evaluator;
use super::fault::{Fault, Outcome, Severity};
use super::problem::Problem;
use super::spelling::unescape_field;
use super::syntax::{Expr, Node, parse};
use super::value::{List, Value};
use super::{CompileError, Failure, Input, Slot};
use crate::version::{Feature, Version};

#[derive(Debug)]
pub struct Program {
    text: String,
    pub(super) root: Expr,
    pub(super) slot: Slot,
    pub(super) version: Version,
    /// Each claim that the text names, and whether it does so after a dot.
    named_claims: Vec<(String, bool)>,
}

pub fn compile(text: &str, slot: Slot, version: Version) -> Result<Program, CompileError> {
    Program::new(text, slot, version).map_err(|problems| CompileError::new(text, problems))
}

fn collect_claims(expr: &Expr, found: &mut Vec<(String, bool)>) {
    if let Node::Access(access) = &expr.node
        && matches!(&access.operand.node, Node::Name(name) if name == "claims")
    {
        found.extend(access.key.constant_text().map(|name| (name.to_owned(), access.dotted)));
    }
    expr.children().into_iter().for_each(|child| collect_claims(child, found));
}

impl Program {
    pub(super) fn new(text: &str, slot: Slot, version: Version) -> Result<Self, Vec<Problem>> {
        let mut root = parse(text, version).map_err(|problem| vec![problem])?;
        let mut named_claims = Vec::new();
        collect_claims(&root, &mut named_claims);
        check(&mut root, text, slot, version)?;
        Ok(Self { text: text.to_owned(), root, slot, version, named_claims })
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether it holds `claims.NAME` or `claims.?NAME`: the server's test for the use of `email` and `email_verified`.
    pub fn selects_claim(&self, name: &str) -> bool {
        self.named_claims.iter().any(|(claim, dotted)| *dotted && claim == name)
    }

    /// The top-level claims that it names, each once, in written order.
    pub fn claims_read(&self) -> Vec<String> {
        let escapes = self.version.has(Feature::CelLazyInput);
        let mut seen = std::collections::HashSet::new();
        let plain = |name: &String| unescape_field(name).filter(|_| escapes).unwrap_or_else(|| name.clone());
        self.named_claims.iter().map(|(name, _)| plain(name)).filter(|name| seen.insert(name.clone())).collect()
    }

    pub fn eval_text(&self, input: Input) -> Result<String, Failure> {
        match self.run(&mut Evaluator::new(input, self.version))? {
            Value::Text(text) => Ok(text.into_string()),
            other => Err(Failure::WrongType(describe(&other))),
        }
    }

    /// Empty strings are left out. Where the server's order is random, a fixed one stands in.
    pub fn eval_list(&self, input: Input) -> Result<Vec<String>, Failure> {
        let value = self.run(&mut Evaluator::new(input, self.version))?;
        if let Some(refusal) = list_refusal(&value) {
            return Err(Failure::WrongType(refusal));
        }
        let items = if let Value::List(list) = value { list.into_vec() } else { vec![value] };
        let text = |item| match item {
            Value::Text(text) => text.into_string(),
            other => other.native_text().unwrap_or_default().to_owned(),
        };
        Ok(items.into_iter().map(text).filter(|text| !text.is_empty()).collect())
    }

    /// Whether the result is a list that the server puts in a random order, since it comes from a map's keys.
    pub fn order_is_random(&self, input: Input) -> bool {
        matches!(self.run(&mut Evaluator::new(input, self.version)), Ok(Value::List(list)) if list.quirks().shuffled)
    }

    pub fn eval_rule(&self, input: Input) -> Result<bool, Failure> {
        match self.run(&mut Evaluator::new(input, self.version))? {
            Value::Bool(holds) => Ok(holds),
            other => Err(Failure::WrongType(describe(&other))),
        }
    }

    /// What evaluating it costs by the server's reckoning, which allows 1,000,000. Counting stops soon after that.
    pub fn cost(&self, input: Input) -> u64 {
        self.metered(input).cost
    }

    pub(super) fn metered(&self, input: Input) -> Meter {
        let mut evaluator = Evaluator::new(input, self.version);
        drop(evaluator.eval(&self.root));
        evaluator.context.meter
    }

    pub(super) fn run<'a>(&'a self, evaluator: &mut Evaluator<'a>) -> Outcome<'a> {
        let outcome = evaluator.eval(&self.root);
        // A list can hold one long string many times over, and the result is a copy of each.
        if let Ok(Value::List(List::Made(items, _))) = &outcome {
            items.iter().try_for_each(|item| evaluator.meter().work_on(item))?;
        }
        let cost = evaluator.meter().cost;
        if outcome.is_ok() && cost > COST_LIMIT - MARGIN {
            return Err(Fault::unsure(format!(
                "it costs about {cost}, too close to the server's limit of {COST_LIMIT}"
            )));
        }
        outcome
    }

    /// What the slot holds against this result.
    pub(super) fn refusal(&self, value: &Value) -> Option<String> {
        match (self.slot, value) {
            (Slot::List, _) => list_refusal(value),
            (Slot::Text, Value::Text(_)) | (Slot::ClaimRule | Slot::UserRule, Value::Bool(_)) => None,
            _ => Some(describe(value)),
        }
    }
}

fn describe(value: &Value) -> String {
    if matches!(value, Value::Null) {
        value.shown()
    } else {
        format!("{}, {}", value.kind().with_article(), value.shown())
    }
}

fn list_refusal(value: &Value) -> Option<String> {
    match value {
        Value::Null | Value::Text(_) => None,
        Value::List(list) if list.quirks().go_strings => {
            Some("a list straight from a function such as split(), which the server does not recognise".to_owned())
        }
        Value::List(list) => list
            .iter()
            .find(|item| item.native_text().is_err())
            .map(|item| format!("a list that holds {}", describe(&item))),
        _ => Some(describe(value)),
    }
}

impl From<Fault> for Failure {
    fn from(mut fault: Fault) -> Self {
        let message = std::mem::take(&mut fault.message);
        if fault.severity == Severity::Unsure { Self::Unsure(message) } else { Self::Error(message) }
    }
}
