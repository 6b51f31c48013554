//! The type checker: gives every node a type, and resolves names and overloads in place.

mod calls;
mod constants;
mod literals;
mod macros;
mod unify;

use unify::{Unifier, more_general};

use super::problem::{Cause, Problem};
use super::spelling::excerpt;
use super::syntax::{Access, Expr, Item, Node};
use super::types::shapes::{STRING, STRING_LISTS, STRINGS};
use super::types::{Class, Kind, Shape, Type};
use super::value::Value;
use super::{Slot, Span};
use crate::version::{Feature, Version};

pub const USER_FIELDS: [(&str, Shape); 4] =
    [("username", STRING), ("uid", STRING), ("groups", STRINGS), ("extra", STRING_LISTS)];

struct Checker<'a> {
    text: &'a str,
    slot: Slot,
    version: Version,
    unifier: Unifier,
    locals: Vec<(String, Type)>,
    problems: Vec<Problem>,
}

/// Takes the stages in the server's order, and stops at the first that finds fault.
pub fn check(expr: &mut Expr, text: &str, slot: Slot, version: Version) -> Result<(), Vec<Problem>> {
    let mut checker = Checker { text, slot, version, unifier: Unifier::default(), locals: vec![], problems: vec![] };
    checker.check(expr);
    checker.settle(expr);
    if checker.unifier.is_exhausted() {
        return Err(vec![expr.problem(Cause::Unsure, "the expression's types are too large to check")]);
    }
    let mut problems = checker.problems;
    if problems.iter().any(|problem| problem.cause == Cause::Unsure) {
        problems.retain(|problem| problem.cause == Cause::Unsure);
    } else if problems.is_empty() {
        problems = literals::validate(expr, text, version);
    }
    if !problems.is_empty() {
        return Err(problems);
    }
    if matches!(slot, Slot::ClaimRule | Slot::UserRule) && expr.ty.kind != Kind::Bool {
        let message = match expr.ty.kind {
            kind if kind.is_dynamic() => {
                "the server cannot tell at start-up that this is a bool; compare it: == true".into()
            }
            kind => format!("a rule must be a bool, and this is {}", kind.with_article()),
        };
        return Err(vec![expr.problem(Cause::NotBool(expr.ty.kind), "must evaluate to bool").saying(message)]);
    }
    constants::fold(expr, version).map_err(|problem| vec![problem])
}

impl Slot {
    pub(super) fn variable(self) -> &'static str {
        if self == Self::UserRule { "user" } else { "claims" }
    }
}

fn undeclared(name: &str) -> String {
    format!("undeclared reference to '{name}' (in container '')")
}

fn optional_of(content: Type) -> Type {
    Type::of(Kind::Optional, [content])
}

impl Checker<'_> {
    fn source(&self, span: &Span) -> String {
        excerpt(&self.text[span.clone()])
    }

    fn report(&mut self, problem: Problem) -> Type {
        self.problems.push(problem);
        Kind::Error.into()
    }

    fn settle(&mut self, expr: &mut Expr) {
        expr.ty = self.unifier.settled(&expr.ty);
        expr.children_mut().into_iter().for_each(|child| self.settle(child));
    }

    fn check(&mut self, expr: &mut Expr) -> Type {
        let ty = self.infer(expr);
        expr.ty = self.unifier.copy(&ty);
        ty
    }

    fn infer(&mut self, expr: &mut Expr) -> Type {
        if let Some(ty) = expr.dotted_name().and_then(|name| self.resolve_name(&name, expr)) {
            return ty;
        }
        let here = expr.problem(Cause::Other, "");
        match &mut expr.node {
            Node::Constant(value) => value.kind().into(),
            Node::Input | Node::Local(_) => expr.ty.clone(),
            Node::Name(name) => {
                let variable = self.slot.variable();
                let message = format!("{name} means nothing here: the only variable is {variable}");
                self.report(Problem { cause: Cause::UnknownName, server: undeclared(name), message, ..here })
            }
            Node::Message(name) if is_protobuf(name) || name == Kind::Object(Class::User).name() => {
                self.report(Problem { cause: Cause::Unsure, ..here }.saying("messages such as this are not replayed"))
            }
            Node::Message(name) => {
                let message = format!("{name} is no message type, so no {{ can follow it");
                self.report(Problem { server: undeclared(name), message, ..here })
            }
            Node::Access(access) if access.dotted => self.field(access, here),
            Node::Access(access) => self.index(access, here),
            Node::Call(call) => self.call(call, here),
            Node::Macro(it) => self.expand_macro(it, here),
            Node::Logic { terms, .. } => {
                let sound = terms.iter_mut().fold(true, |sound, term| self.condition(term) & sound);
                if sound { Kind::Bool } else { Kind::Error }.into()
            }
            Node::Choice(parts) => self.choice(parts, here),
            Node::List(items) => {
                let element = items.iter_mut().fold(None, |joined, item| {
                    let ty = self.item(item);
                    self.join(joined, ty)
                });
                Type::of(Kind::List, [element.unwrap_or_else(|| self.unifier.variable())])
            }
            Node::Map(entries) => {
                let (mut keys, mut values) = (None, None);
                for (key, item) in entries {
                    let key = self.check(key);
                    keys = self.join(keys, key);
                    let value = self.item(item);
                    values = self.join(values, value);
                }
                Type::of(Kind::Map, [keys, values].map(|ty| ty.unwrap_or_else(|| self.unifier.variable())))
            }
        }
    }

    /// Replaces `expr` with what its name, which may have dots in it, stands for.
    fn resolve_name(&mut self, name: &str, expr: &mut Expr) -> Option<Type> {
        let (node, ty) = if name == "__result__" {
            return Some(self.report(expr.problem(Cause::Unsure, "the hidden variable of macros is not replayed")));
        } else if let Some(index) = self.locals.iter().rposition(|(local, _)| local == name) {
            (Node::Local(index), self.unifier.copy(&self.locals[index].1))
        } else if name == self.slot.variable() {
            let claims = || Type::of(Kind::Map, [Kind::String.into(), Kind::Any.into()]);
            (Node::Input, if self.slot == Slot::UserRule { Kind::Object(Class::User).into() } else { claims() })
        } else if let Some(kind) = self.type_named(name) {
            (Node::Constant(Value::Type(kind)), Type::of(Kind::Type, [kind.into()]))
        } else if is_protobuf(name) || name == Kind::Object(Class::User).name() {
            return Some(self.report(expr.problem(Cause::Unsure, format!("the type {name} is not replayed"))));
        } else {
            return None;
        };
        expr.node = node;
        Some(ty)
    }

    fn type_named(&self, name: &str) -> Option<Kind> {
        use Kind::*;
        let standard = [Bool, Bytes, Double, Duration, Int, List, Map, Null, String, Timestamp, Type, Uint];
        let added = [Object(Class::Ip), Object(Class::Cidr)];
        let optional = self.version.has(Feature::CelOptionalTypeName).then_some(Optional);
        standard.into_iter().chain(added).chain(optional).find(|kind| kind.name() == name)
    }

    fn field(&mut self, access: &mut Access, here: Problem) -> Type {
        let operand = self.check(&mut access.operand);
        let operand = self.unifier.resolved(&operand);
        let in_optional = operand.kind == Kind::Optional;
        let holder = if in_optional { operand.parameter(0) } else { operand };
        let name = access.key.constant_text().unwrap_or_default();
        let here = Problem { at: here.at, ..Problem::new(Cause::Other, access.key.span.clone(), "") };
        let ty = match holder.kind {
            Kind::Map => holder.parameter(1),
            Kind::Object(Class::User) => match USER_FIELDS.iter().find(|(field, _)| *field == name) {
                Some((_, shape)) => shape.instantiate(0),
                None => {
                    let message = format!("user has no {name}, only username, uid, groups and extra");
                    let server = format!("undefined field '{name}'");
                    self.report(Problem { cause: Cause::UnknownField, server, message, ..here })
                }
            },
            kind if kind.is_open() || kind == Kind::Error => {
                self.unifier.accepts(&Type::default(), &holder);
                Type::default()
            }
            kind => {
                let message =
                    format!("{} is {}, which has no fields", self.source(&access.operand.span), kind.with_article());
                self.report(Problem {
                    server: format!("type '{holder}' does not support field selection"),
                    message,
                    ..here
                });
                Type::default()
            }
        };
        match access {
            Access { presence_test: true, .. } => Kind::Bool.into(),
            Access { optional, .. } if *optional || in_optional => optional_of(ty),
            _ => ty,
        }
    }

    /// Whether `expr` can be a bool.
    fn condition(&mut self, expr: &mut Expr) -> bool {
        let ty = self.check(expr);
        let fits = self.unifier.accepts(&ty, &Kind::Bool.into());
        if !fits {
            let ty = self.unifier.settled(&ty);
            let problem = expr.problem(Cause::Other, format!("expected type 'bool' but found '{ty}'"));
            self.report(problem.saying(format!("a bool is needed here, and this is {}", ty.kind.with_article())));
        }
        fits
    }

    fn item(&mut self, item: &mut Item) -> Type {
        let ty = self.check(&mut item.value);
        match ty.kind {
            Kind::Optional if item.optional => ty.parameter(0),
            kind if item.optional && !kind.is_dynamic() => {
                let problem =
                    item.value.problem(Cause::Other, format!("expected type 'optional_type({ty})' but found '{ty}'"));
                self.report(problem.saying("only an optional can follow ? in a list or map"))
            }
            _ => ty,
        }
    }

    fn join(&mut self, earlier: Option<Type>, ty: Type) -> Option<Type> {
        Some(match earlier {
            None => ty,
            Some(earlier) if self.unifier.accepts(&earlier, &ty) => self.unifier.copy(more_general(&earlier, &ty)),
            Some(_) => Type::default(),
        })
    }
}

fn is_protobuf(name: &str) -> bool {
    name.starts_with("google.protobuf.")
}
