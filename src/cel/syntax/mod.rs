//! The tree of an expression, in which every node knows its place in the text.

mod literal;
mod macros;
mod parser;

pub use macros::{introduced_by as macro_introduced_by, names as macro_names};
pub use parser::parse;

use super::Span;
use super::library::Callee;
use super::problem::{Cause, Problem};
use super::types::Type;
use super::value::Value;

#[derive(Debug)]
pub struct Expr {
    pub node: Node,
    pub span: Span,
    /// The byte that the server's messages point at: an operator, a dot or an opening bracket.
    pub at: usize,
    /// Set by the checker.
    pub ty: Type,
    /// How many of the levels below count towards the server's depth limit.
    height: usize,
}

#[derive(Debug)]
pub enum Node {
    Constant(Value<'static>),
    /// The checker replaces it with a constant, `Input` or `Local`.
    Name(String),
    /// `claims` or `user`
    Input,
    /// A macro's variable, counted from the outermost.
    Local(usize),
    Access(Box<Access>),
    Call(Box<Call>),
    /// `||` when `decisive` is true, `&&` when it is false.
    Logic {
        decisive: bool,
        terms: Vec<Expr>,
    },
    /// The condition and both branches of `? :`.
    Choice(Box<[Expr; 3]>),
    List(Vec<Item>),
    Map(Vec<(Expr, Item)>),
    /// `Name{field: value}`
    Message(String),
    Macro(Box<Macro>),
}

/// `a.b`, `a.?b`, `a[b]`, `a[?b]` or `has(a.b)`
#[derive(Debug)]
pub struct Access {
    pub operand: Expr,
    pub key: Expr,
    pub dotted: bool,
    pub optional: bool,
    pub presence_test: bool,
}

/// A function, method or operator. Operators have cel-go's names, such as `_+_`.
#[derive(Debug)]
pub struct Call {
    pub name: String,
    pub name_span: Span,
    /// The first argument is written before the name.
    pub is_method: bool,
    pub arguments: Vec<Expr>,
    /// Set by the checker.
    pub callee: Callee,
}

/// An element or map value, which `?` leaves out when it is an empty optional.
#[derive(Debug)]
pub struct Item {
    pub value: Expr,
    pub optional: bool,
}

#[derive(Debug)]
pub struct Macro {
    pub form: Form,
    pub range: Expr,
    pub variables: Vec<String>,
    pub filter: Option<Expr>,
    pub body: Expr,
    /// For `sortBy`: the checker knows the type of its keys.
    pub keys_are_typed: bool,
    /// For `optMap` and `optFlatMap`: the server evaluates the optional again to set the variable.
    pub evaluates_twice: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    All,
    Exists,
    ExistsOne,
    /// `map`, `filter` and `transformList`
    ToList,
    TransformMap,
    TransformMapEntry,
    SortBy,
    OptMap,
    OptFlatMap,
}

/// Lists a node's children, for shared and for exclusive references alike.
macro_rules! children {
    ($node:expr, $iter:ident, $($borrow:tt)+) => {
        match $node {
            Node::Constant(_) | Node::Name(_) | Node::Input | Node::Local(_) | Node::Message(_) => Vec::new(),
            Node::Access(access) => vec![$($borrow)+ access.operand, $($borrow)+ access.key],
            Node::Call(call) => call.arguments.$iter().collect(),
            Node::Logic { terms, .. } => terms.$iter().collect(),
            Node::Choice(parts) => parts.$iter().collect(),
            Node::List(items) => items.$iter().map(|item| $($borrow)+ item.value).collect(),
            Node::Map(entries) => entries.$iter().flat_map(|(key, item)| [key, $($borrow)+ item.value]).collect(),
            Node::Macro(it) => [$($borrow)+ it.range].into_iter().chain($($borrow)+ it.filter).chain([$($borrow)+ it.body]).collect(),
        }
    };
}

impl Expr {
    fn leaf(node: Node, span: Span) -> Self {
        Self { node, at: span.start, span, ty: Type::default(), height: 0 }
    }

    pub fn problem(&self, cause: Cause, server: impl Into<String>) -> Problem {
        Problem { at: self.at, ..Problem::new(cause, self.span.clone(), server) }
    }

    pub fn children(&self) -> Vec<&Expr> {
        children!(&self.node, iter, &)
    }

    pub fn children_mut(&mut self) -> Vec<&mut Expr> {
        children!(&mut self.node, iter_mut, &mut)
    }

    pub fn constant(&self) -> Option<&Value<'static>> {
        if let Node::Constant(value) = &self.node { Some(value) } else { None }
    }

    pub fn constant_text(&self) -> Option<&str> {
        self.constant()?.text().ok()
    }

    /// `a.b.c`, when the expression is no more than that.
    pub fn dotted_name(&self) -> Option<String> {
        match &self.node {
            Node::Name(name) => Some(name.clone()),
            Node::Access(access) if access.dotted && !access.optional && !access.presence_test => {
                Some(access.operand.dotted_name()? + "." + access.key.constant_text()?)
            }
            _ => None,
        }
    }
}

impl Call {
    /// The operator as it is written, or `None` for a function.
    pub fn operator(&self) -> Option<&str> {
        let symbol = self.name.trim_matches(['_', '@']);
        (self.name == "@in" || symbol.starts_with(|c: char| c.is_ascii_punctuation())).then_some(symbol)
    }
}
