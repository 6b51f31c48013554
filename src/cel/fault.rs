//! Why evaluation gives no value.

use std::ops::{Deref, DerefMut};

use super::Span;
use super::types::Kind;
use super::value::Value;

pub type Outcome<'a> = Result<Value<'a>, Fault>;

pub const NO_OVERLOAD: &str = "no such overload";
pub const NO_KEY: &str = "no such key: ";

/// Boxed, so that an outcome is no larger than a value.
#[derive(Clone, Debug)]
pub struct Fault(Box<Details>);

#[derive(Clone, Debug)]
pub struct Details {
    pub severity: Severity,
    pub message: String,
    /// The innermost expression that failed.
    pub span: Option<Span>,
    /// What that expression was given. Only an evaluator that explains fills it in.
    pub operands: Vec<Operand>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// CEL's error value, which `&&`, `||`, `all` and `exists` can absorb.
    Error,
    /// The server stops evaluating: the cost limit, or a panic that it recovers from.
    Fatal,
    Unsure,
}

#[derive(Clone, Debug)]
pub struct Operand {
    pub span: Span,
    pub kind: Kind,
    pub shown: String,
    pub keys: Vec<String>,
}

impl Fault {
    #[cold]
    fn new(severity: Severity, message: String) -> Self {
        Self(Box::new(Details { severity, message, span: None, operands: Vec::new() }))
    }

    pub fn error(message: impl Into<String>) -> Self {
        Self::new(Severity::Error, message.into())
    }

    pub fn fatal(message: impl Into<String>) -> Self {
        Self::new(Severity::Fatal, message.into())
    }

    pub fn unsure(why: impl Into<String>) -> Self {
        Self::new(Severity::Unsure, why.into())
    }

    pub fn no_overload() -> Self {
        Self::error(NO_OVERLOAD)
    }

    pub fn no_overload_of(function: &str) -> Self {
        Self::error(format!("{NO_OVERLOAD}: {function}"))
    }

    pub fn no_key(key: &Value) -> Self {
        Self::error(format!("{NO_KEY}{}", key.printed()))
    }

    pub fn random_order() -> Self {
        Self::unsure("the result depends on the order of a map's keys, which the server picks at random")
    }
}

/// Lets through the faults that end evaluation, and leaves an error value for the caller to weigh.
pub fn unless_final<T>(outcome: Result<T, Fault>) -> Result<Result<T, Fault>, Fault> {
    match outcome {
        Err(fault) if fault.severity != Severity::Error => Err(fault),
        outcome => Ok(outcome),
    }
}

impl Deref for Fault {
    type Target = Details;

    fn deref(&self) -> &Details {
        &self.0
    }
}

impl DerefMut for Fault {
    fn deref_mut(&mut self) -> &mut Details {
        &mut self.0
    }
}
