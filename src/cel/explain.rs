//! Says which part of an expression made a rule false or evaluation fail, and with what values.

use super::cost::LIMIT_EXCEEDED;
use super::eval::{Evaluator, steps};
use super::fault::{Fault, NO_KEY, NO_OVERLOAD, Operand, Severity};
use super::spelling::excerpt;
use super::syntax::{Expr, Form, Macro, Node};
use super::types::{Class, Kind};
use super::value::Value;
use super::{Input, Program, Remark, Slot, Span};
use crate::go::quote;

const MOST_KEYS: usize = 20;
const MOST_FACTS: usize = 4;

impl Program {
    /// Why a rule is false, evaluation fails, or the slot refuses the result. `None` when all is well.
    pub fn explain(&self, input: Input) -> Option<Remark> {
        let mut inquiry = Inquiry { text: self.text(), evaluator: Evaluator::new(input, self.version) };
        let value = match self.run_with_evidence(input) {
            Ok(value) => value,
            Err(fault) => return Some(inquiry.failure(&fault, self.root.span.clone())),
        };
        if let Some(refusal) = self.refusal(&value) {
            let wanted = match self.slot {
                Slot::Text => "a string",
                Slot::List => "a string or a list of strings",
                Slot::ClaimRule | Slot::UserRule => "a bool",
            };
            let message = format!("the result must be {wanted}, and it is {refusal}");
            return Some(Remark { message, span: self.root.span.clone() });
        }
        matches!(value, Value::Bool(false)).then(|| {
            let Finding { span, holds, facts } = inquiry.decisive_part(&self.root, false);
            let colon = if facts.is_empty() { "" } else { ": " };
            Remark { message: format!("{} is {holds}{colon}{}", inquiry.source(&span), facts.join(", and ")), span }
        })
    }

    /// Gathering evidence is work too, so a plain run decides, and a second one only adds to its fault.
    pub(super) fn run_with_evidence<'a>(&'a self, input: Input<'a>) -> Result<Value<'a>, Fault> {
        self.run(&mut Evaluator::new(input, self.version)).map_err(|plain| {
            if plain.severity != Severity::Error {
                return plain;
            }
            let mut evaluator = Evaluator::new(input, self.version);
            evaluator.explains = true;
            self.run(&mut evaluator).err().filter(|fault| fault.message == plain.message).unwrap_or(plain)
        })
    }
}

/// A part of a rule that decided it, its value, and the values that it was given.
struct Finding {
    span: Span,
    holds: bool,
    facts: Vec<String>,
}

struct Inquiry<'a> {
    text: &'a str,
    evaluator: Evaluator<'a>,
}

impl<'a> Inquiry<'a> {
    fn source(&self, span: &Span) -> String {
        excerpt(&self.text[span.clone()])
    }

    fn value(&mut self, expr: &'a Expr) -> Option<Value<'a>> {
        // Parts are evaluated more than once here, which the server does not pay for.
        self.evaluator.meter().cost = 0;
        self.evaluator.eval(expr).ok()
    }

    fn truth(&mut self, expr: &'a Expr) -> Option<bool> {
        self.value(expr)?.boolean().ok().copied()
    }

    fn decisive_part(&mut self, expr: &'a Expr, holds: bool) -> Finding {
        let inner = match &expr.node {
            Node::Logic { decisive, terms } if *decisive == holds => {
                terms.iter().find(|term| self.truth(term) == Some(holds)).map(|term| self.decisive_part(term, holds))
            }
            Node::Call(call) if call.name == "!_" => Some(self.decisive_part(&call.arguments[0], !holds)),
            Node::Choice(parts) => self.truth(&parts[0]).map(|condition| match &parts[2 - usize::from(condition)] {
                branch if branch.constant().is_some() => self.decisive_part(&parts[0], condition),
                branch => self.decisive_part(branch, holds),
            }),
            Node::Macro(it) if it.form == if holds { Form::Exists } else { Form::All } => self.decisive_turn(it, holds),
            _ => None,
        };
        inner.unwrap_or_else(|| {
            let mut facts = Vec::new();
            self.gather(expr, &mut facts);
            Finding { span: expr.span.clone(), holds, facts }
        })
    }

    fn decisive_turn(&mut self, it: &'a Macro, holds: bool) -> Option<Finding> {
        let range = self.value(&it.range)?;
        let steps = steps(it, &range, self.evaluator.meter()).ok()??;
        let outer = self.evaluator.locals.len();
        let turn = (0..steps.count()).find(|&turn| {
            steps.bind(turn, it, &mut self.evaluator.locals, outer);
            self.truth(&it.body) == Some(holds)
        });
        let finding = turn.map(|_| {
            let mut finding = self.decisive_part(&it.body, holds);
            if let (Some(name), Some(Ok(element))) = (it.variables.last(), self.evaluator.locals.last()) {
                let fact = format!("{name} is {}", element.shown());
                finding.facts.retain(|other| *other != fact);
                finding.facts.insert(0, format!("{fact}, from {}", self.source(&it.range.span)));
            }
            finding
        });
        self.evaluator.locals.truncate(outer);
        finding
    }

    /// The values that went into a condition, leaving out those that can be read from its text.
    fn gather(&mut self, expr: &'a Expr, facts: &mut Vec<String>) {
        let fact = match &expr.node {
            _ if facts.len() >= MOST_FACTS => None,
            Node::Constant(_) | Node::Input => None,
            Node::Access(access) if access.presence_test && self.truth(expr) == Some(false) => {
                let key = access.key.constant_text().unwrap_or_default();
                self.value(&access.operand).map(|holder| self.lacks(&Operand::new(&access.operand, &holder), key))
            }
            Node::Macro(it) if expr.ty.kind == Kind::Bool && matches!(it.range.node, Node::Input) => {
                let lazy = matches!(self.value(&it.range), Some(Value::Map(map)) if map.is_lazy());
                lazy.then(|| "in this version a loop over claims sees their values, not their names".to_owned())
            }
            Node::Macro(it) if expr.ty.kind == Kind::Bool => return self.gather(&it.range, facts),
            Node::Call(call) if call.name == "dyn" => return self.gather(&call.arguments[0], facts),
            Node::Call(call)
                if call.name == "orValue" && matches!(self.value(&call.arguments[0]), Some(Value::Optional(None))) =>
            {
                Some(format!("{} is absent", self.source(&call.arguments[0].span)))
            }
            Node::Call(_) | Node::Logic { .. } if expr.ty.kind == Kind::Bool => {
                expr.children().into_iter().for_each(|child| self.gather(child, facts));
                self.unlike_types(expr)
            }
            _ => self.value(expr).map(|value| format!("{} is {}", self.source(&expr.span), value.shown())),
        };
        facts.extend(fact.filter(|fact| !facts.contains(fact)));
    }

    /// `"true"` and `true` look alike in a report, and are never equal.
    fn unlike_types(&mut self, expr: &'a Expr) -> Option<String> {
        let Node::Call(call) = &expr.node else { return None };
        let ("_==_" | "_!=_", [left, right]) = (call.name.as_str(), &call.arguments[..]) else { return None };
        let (left, right) = (self.value(left)?.kind(), self.value(right)?.kind());
        (left != right && [left, right].contains(&Kind::String) && ![left, right].contains(&Kind::Null))
            .then(|| format!("{} never equals {}", left.with_article(), right.with_article()))
    }

    fn is_literal(&self, operand: &Operand) -> bool {
        self.source(&operand.span).replace('\'', "\"") == operand.shown
    }

    fn described(&self, operand: &Operand) -> String {
        let (source, kind) = (self.source(&operand.span), operand.kind.with_article());
        match operand.kind {
            Kind::Object(Class::Claims | Class::User) => format!("{source} is an object in this version, not a map"),
            Kind::Null => format!("{source} is null"),
            _ if self.is_literal(operand) => format!("{source} is {kind}"),
            _ => format!("{source} is {kind}, {}", operand.shown),
        }
    }

    fn lacks(&self, holder: &Operand, key: &str) -> String {
        let (source, key) = (self.source(&holder.span), Value::from(key).shown());
        if !matches!(holder.kind, Kind::Map | Kind::Object(Class::Claims | Class::User)) {
            return format!("{}, so it has no {key}", self.described(holder));
        }
        let keys: Vec<_> = holder.keys.iter().take(MOST_KEYS).map(|key| excerpt(key)).collect();
        match holder.keys.len() {
            0 => format!("{source} is empty, so it has no {key}"),
            1..=MOST_KEYS => format!("{source} has no {key}, only {}", keys.join(", ")),
            count => format!("{source} has no {key}, only {} and {} more", keys.join(", "), count - MOST_KEYS),
        }
    }

    fn failure(&self, fault: &Fault, whole: Span) -> Remark {
        if fault.message == LIMIT_EXCEEDED {
            return Remark {
                message: "evaluating this costs more than the server's limit of 1,000,000".into(),
                span: whole,
            };
        }
        let span = fault.span.clone().unwrap_or(whole);
        // A literal's type is only news when types are the fault.
        let is_news = |operand: &&Operand| fault.message.starts_with(NO_OVERLOAD) || !self.is_literal(operand);
        let facts: Vec<_> = fault.operands.iter().filter(is_news).map(|operand| self.described(operand)).collect();
        let facts = facts.join(", and ");
        let kinds = || fault.operands.iter().map(|operand| operand.kind);
        let quoted = quote(&fault.message[..fault.message.floor_char_boundary(200)]);
        let reason = quoted[1..quoted.len() - 1].replace("\\\"", "\"");
        let message = match (fault.message.strip_prefix(NO_KEY), fault.operands.first()) {
            (Some(key), Some(holder)) => self.lacks(holder, key),
            _ if facts.is_empty() || fault.severity == Severity::Unsure => reason,
            (_, Some(only)) if only.span == span && fault.message == NO_OVERLOAD => {
                format!("a bool is needed, but {facts}")
            }
            (_, Some(only)) if only.span == span => format!("a macro cannot work on this: {facts}"),
            _ if kinds().any(|it| it == Kind::Double) && kinds().any(|it| it == Kind::Int) && reason == NO_OVERLOAD => {
                format!("CEL does not mix doubles and ints in arithmetic: {facts}")
            }
            _ if reason.starts_with(NO_OVERLOAD) => {
                format!("{} does not work on these types: {facts}", self.source(&span))
            }
            _ => format!("{reason}: {facts}"),
        };
        Remark { message, span }
    }
}
