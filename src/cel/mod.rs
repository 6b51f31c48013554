//! CEL as the API server's authenticator compiles and evaluates it.
//!
//! One tree passes through every stage: `syntax` builds it, `check` types it and resolves its names and overloads,
//! and `eval` runs it. `explain` and `suggest` read the same tree to say what went wrong and what to write instead.

mod check;
mod cost;
mod eval;
mod explain;
mod fault;
mod library;
mod problem;
mod program;
mod spelling;
mod suggest;
mod syntax;
mod types;
mod value;

use std::ops::Range;

pub use program::{Program, compile};
pub use spelling::{claim_path, string_literal};
pub use suggest::{Premise, Suggestion, suggest};

use crate::go::json::Object;
use crate::identity::Identity;

/// Bytes of an expression.
type Span = Range<usize>;

/// Where in the settings an expression stands, which decides its variable and the result that it must give.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    /// `username` and `uid`
    Text,
    /// `groups` and `extra`
    List,
    ClaimRule,
    UserRule,
}

#[derive(Clone, Copy)]
pub enum Input<'a> {
    Claims(&'a Object),
    User(&'a Identity),
}

#[derive(Clone, Debug)]
pub struct CompileError {
    /// What the server prints after `Invalid value: "EXPRESSION": `, unless [`Self::is_internal`] or [`Self::is_crash`].
    pub server: String,
    /// At least one.
    pub problems: Vec<Remark>,
    /// The server may well compile it.
    pub unsure: bool,
}

impl CompileError {
    /// The server prints [`Self::server`] after `Internal error: `, and leaves the expression out.
    pub fn is_internal(&self) -> bool {
        self.server.starts_with(problem::INSTANTIATION)
    }

    /// The server panics while it compiles the expression, and names no field.
    pub fn is_crash(&self) -> bool {
        self.server.starts_with(problem::PANIC)
    }
}

/// One plain sentence about a part of an expression.
#[derive(Clone, Debug)]
pub struct Remark {
    pub message: String,
    /// Bytes of the expression.
    pub span: Range<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Failure {
    /// What the server prints after `resulted in error: `.
    Error(String),
    /// The slot refuses the result, which this describes.
    WrongType(String),
    /// Why the server's result cannot be known.
    Unsure(String),
}

impl Failure {
    pub fn is_missing_key(&self) -> bool {
        matches!(self, Self::Error(error) if error.starts_with(fault::NO_KEY))
    }

    pub fn is_cost_limit(&self) -> bool {
        matches!(self, Self::Error(error) if error == cost::LIMIT_EXCEEDED)
    }
}
