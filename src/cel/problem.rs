//! Why an expression does not compile.

use super::types::Kind;
use super::{CompileError, Remark, Span};

pub const INSTANTIATION: &str = "program instantiation failed: ";
pub const PANIC: &str = "panic: ";

/// The server lists no more than this many.
const MOST_PROBLEMS: usize = 100;

#[derive(Clone, Debug)]
pub struct Problem {
    pub cause: Cause,
    pub span: Span,
    /// The byte that the server points at.
    pub at: usize,
    pub server: String,
    pub message: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Cause {
    /// A token that does not belong where it stands.
    Syntax,
    BadEscape,
    HasArgument,
    UnknownName,
    UnknownFunction,
    UnknownField,
    NoOverload(Vec<Kind>),
    NotIterable,
    /// An element of a literal, beside others of this kind.
    MixedLiteral(Kind),
    FormatArgument,
    NotBool(Kind),
    /// Found after checking, when constants are worked out.
    Instantiation,
    Crash,
    Unsure,
    Other,
}

impl Problem {
    pub fn new(cause: Cause, span: Span, server: impl Into<String>) -> Self {
        let server = server.into();
        Self { cause, at: span.start, span, message: server.clone(), server }
    }

    /// Plainer words than the server's.
    pub fn saying(self, message: impl Into<String>) -> Self {
        Self { message: message.into(), ..self }
    }

    fn in_server_words(&self, text: &str) -> String {
        let before = &text[..text.floor_char_boundary(self.at)];
        let line_start = before.rfind('\n').map_or(0, |at| at + 1);
        let (row, column) = (before.matches('\n').count() + 1, before[line_start..].chars().count());
        let line = text[line_start..].split('\n').next().unwrap_or_default();
        format!("ERROR: <input>:{row}:{}: {}\n | {line}\n | {}^", column + 1, self.server, ".".repeat(column))
    }
}

impl CompileError {
    pub(super) fn new(text: &str, mut problems: Vec<Problem>) -> Self {
        let unsure = problems.iter().all(|problem| problem.cause == Cause::Unsure);
        problems.retain(|problem| unsure || problem.cause != Cause::Unsure);
        problems.truncate(MOST_PROBLEMS);
        problems.sort_by_key(|problem| problem.at);
        let alone = problems.iter().find_map(|problem| match problem.cause {
            Cause::NotBool(_) => Some(problem.server.clone()),
            Cause::Instantiation => Some(format!("{INSTANTIATION}{}", problem.server)),
            Cause::Crash => Some(format!("{PANIC}{}", problem.server)),
            _ => None,
        });
        let server = alone.unwrap_or_else(|| {
            let each: Vec<_> = problems.iter().map(|problem| problem.in_server_words(text)).collect();
            format!("compilation failed: {}", each.join("\n"))
        });
        let problems = problems.into_iter().map(|Problem { message, span, .. }| Remark { message, span }).collect();
        Self { server, problems, unsure }
    }
}
