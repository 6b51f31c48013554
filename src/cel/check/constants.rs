//! Works out constants as the server does when it builds a program. That changes the cost, and can stop the server.

use super::literals::regex_problem;
use crate::cel::cost::Price;
use crate::cel::eval::constant_value;
use crate::cel::fault::Severity;
use crate::cel::problem::{Cause, Problem};
use crate::cel::syntax::{Expr, Node};
use crate::cel::types::Kind;
use crate::cel::value::Value;
use crate::go::regexp::Pattern;
use crate::version::Version;

const CONVERSIONS: [&str; 10] =
    ["bool", "bytes", "double", "duration", "dyn", "int", "string", "timestamp", "type", "uint"];

pub fn fold(expr: &mut Expr, version: Version) -> Result<(), Problem> {
    let mut all_constant = true;
    for child in expr.children_mut() {
        fold(child, version)?;
        all_constant &= child.constant().is_some();
    }
    match &mut expr.node {
        Node::Local(_) if expr.ty.kind == Kind::Type => {
            let problem = expr.problem(Cause::Instantiation, "reference to undefined type");
            return Err(problem.saying("the server cannot use a macro's variable that holds a type"));
        }
        Node::Access(access) if access.key.constant().is_some_and(|key| !key.is_qualifier()) => {
            let problem = access.key.problem(Cause::Instantiation, "invalid qualifier type");
            return Err(problem.saying("an index is a string, a number or a bool"));
        }
        Node::List(_) | Node::Map(_) if all_constant => evaluate(expr, version)?,
        Node::Call(call) if all_constant && CONVERSIONS.contains(&call.name.as_str()) => evaluate(expr, version)?,
        Node::Call(call) if call.callee.price == Price::Membership => match call.arguments[1].constant() {
            // The left side is then never evaluated, so its errors vanish.
            Some(Value::List(list)) if list.is_empty() => expr.node = Node::Constant(false.into()),
            Some(Value::List(list)) if list.iter().all(|item| item.is_qualifier()) => call.callee.use_hash_set(),
            _ => {}
        },
        Node::Call(call) if matches!(call.name.as_str(), "matches" | "find" | "findAll") => {
            let argument = &call.arguments[1];
            let pattern = argument.constant_text().map(Pattern::new).transpose();
            let refused = |refusal| regex_problem(argument, refusal, Cause::Instantiation, "error parsing regexp");
            call.callee.pattern = pattern.map_err(refused)?;
        }
        _ => {}
    }
    Ok(())
}

fn evaluate(expr: &mut Expr, version: Version) -> Result<(), Problem> {
    match constant_value(expr, version) {
        Ok(value) => expr.node = Node::Constant(value),
        Err(fault) => {
            let cause = match fault.severity {
                Severity::Error if !matches!(expr.node, Node::Call(_)) => return Ok(()),
                Severity::Error => Cause::Instantiation,
                Severity::Fatal => Cause::Crash,
                Severity::Unsure => Cause::Unsure,
            };
            let message = format!("the server works this out at start-up: {}", fault.message);
            return Err(expr.problem(cause, &fault.message).saying(message));
        }
    }
    Ok(())
}
