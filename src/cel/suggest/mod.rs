//! Corrections for common mistakes. Each is a guess until it has been compiled and, given an input, evaluated.

mod at_compile_time;
mod at_run_time;

use super::syntax::{Expr, Node, parse};
use super::{Input, Program, Slot, Span};
use crate::version::Version;

/// An expression can hold several mistakes, and one correction can call for another.
const MOST_CORRECTIONS: usize = 6;
const MOST_ATTEMPTS: usize = 40;
const LONGEST_TEXT: usize = 4096;
/// Evaluating a costly expression again and again would keep the report waiting.
const MOST_WORK: usize = 2_000_000;

pub struct Suggestion {
    pub text: String,
    /// The weightiest, if it rests on any.
    pub premise: Option<Premise>,
}

/// What one token cannot show, and the user must know before taking a correction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Premise {
    /// A claim has the same type in every token.
    SameType,
    /// A claim that is missing may be done without.
    Dispensable,
    /// A claim of a like name is the one that was meant.
    OtherClaim,
}

/// A corrected expression that compiles and, given an input, evaluates without failure. A rule may still be false.
pub fn suggest(text: &str, slot: Slot, version: Version, input: Option<Input>) -> Option<Suggestion> {
    let mut search = Search { slot, version, input, attempts: 0, work: 0 };
    search.mend(text.trim(), MOST_CORRECTIONS).filter(|mended| mended.text != text.trim())
}

struct Search<'a> {
    slot: Slot,
    version: Version,
    input: Option<Input<'a>>,
    attempts: usize,
    work: usize,
}

impl Search<'_> {
    fn mend(&mut self, text: &str, corrections_left: usize) -> Option<Suggestion> {
        self.attempts += 1;
        if self.attempts > MOST_ATTEMPTS || text.len() > LONGEST_TEXT {
            return None;
        }
        let tree = parse(text, self.version).ok();
        let draft = Draft { text, tree: tree.as_ref(), slot: self.slot };
        let sound = || Some(Suggestion { text: text.to_owned(), premise: None });
        let (candidates, premise) = match (Program::new(text, self.slot, self.version), self.input) {
            (Err(problems), _) => (draft.after_problem(problems.first()?, self.version), None),
            (Ok(_), None) => return sound(),
            (Ok(_), _) if self.work > MOST_WORK => return None,
            (Ok(program), Some(input)) => {
                self.work += program.metered(input).work;
                if self.work > MOST_WORK {
                    return None;
                }
                match program.run_with_evidence(input) {
                    Ok(value) if program.refusal(&value).is_none() => return sound(),
                    Ok(value) => draft.after_wrong_type(&value),
                    Err(fault) => draft.after_fault(&fault),
                }
            }
        };
        let corrections_left = corrections_left.checked_sub(1)?;
        let mended = candidates.iter().filter(|it| *it != text).find_map(|it| self.mend(it, corrections_left))?;
        Some(Suggestion { premise: mended.premise.max(premise), ..mended })
    }
}

/// An expression that is being corrected. Its methods return whole new texts.
struct Draft<'a> {
    text: &'a str,
    /// As written, before checking. `None` after a syntax error.
    tree: Option<&'a Expr>,
    slot: Slot,
}

impl<'a> Draft<'a> {
    /// The nodes that hold `span`, innermost first.
    fn around(&self, span: &Span) -> Vec<&'a Expr> {
        let holds = |expr: &&Expr| expr.span.start <= span.start && span.end <= expr.span.end;
        let inner = |expr: &&'a Expr| expr.children().into_iter().find(holds);
        let mut nodes: Vec<_> = std::iter::successors(self.tree.filter(holds), inner).collect();
        nodes.reverse();
        nodes
    }

    fn source(&self, expr: &Expr) -> &'a str {
        &self.text[expr.span.clone()]
    }

    /// The source, in parentheses if an operator or a dot could otherwise split it.
    fn operand(&self, expr: &Expr) -> String {
        let loose = match &expr.node {
            Node::Call(call) => call.operator().is_some(),
            node => matches!(node, Node::Logic { .. } | Node::Choice(_)),
        };
        if loose { format!("({})", self.source(expr)) } else { self.source(expr).to_owned() }
    }

    fn replace(&self, span: &Span, with: &str) -> String {
        [&self.text[..span.start], with, &self.text[span.end..]].concat()
    }

    /// Replaces a node with a comparison, in parentheses where the surroundings bind as tightly.
    fn replace_with_relation(&self, expr: &Expr, relation: &str) -> String {
        let tight =
            self.around(&expr.span).get(1).is_some_and(|parent| matches!(parent.node, Node::Call(_) | Node::Access(_)));
        self.replace(&expr.span, &if tight { format!("({relation})") } else { relation.to_owned() })
    }

    fn wrap(&self, expr: &Expr, function: &str) -> String {
        self.replace(&expr.span, &format!("{function}({})", self.source(expr)))
    }

    fn append(&self, expr: &Expr, suffix: &str) -> String {
        self.replace(&expr.span, &(self.operand(expr) + suffix))
    }
}
