//! Types the macros, with the results that the server gets by expanding them.

use super::calls::OPTIONAL_VALUE;
use super::{Checker, optional_of};
use crate::cel::library::SORT;
use crate::cel::problem::{Cause, Problem};
use crate::cel::syntax::{Expr, Form, Macro, Node};
use crate::cel::types::{Kind, Type};
use crate::version::Feature;

fn first_use(expr: &Expr, variable: usize) -> Option<&Expr> {
    match expr.node {
        Node::Local(index) if index == variable => Some(expr),
        _ => expr.children().into_iter().find_map(|child| first_use(child, variable)),
    }
}

/// Whether checking `expr` brought in type variables. Checking it twice, as older servers do, brings in others.
fn is_inferred(expr: &Expr, first_variable: u32) -> bool {
    fn has_variable(ty: &Type, first: u32) -> bool {
        matches!(ty.kind, Kind::Variable(index) if index >= first)
            || ty.parameters.iter().any(|it| has_variable(it, first))
    }
    matches!(&expr.node, Node::Macro(it) if matches!(it.form, Form::ToList | Form::OptMap | Form::OptFlatMap))
        || has_variable(&expr.ty, first_variable)
        || expr.children().into_iter().any(|child| is_inferred(child, first_variable))
}

impl Checker<'_> {
    pub(super) fn expand_macro(&mut self, it: &mut Macro, here: Problem) -> Type {
        let first_variable = self.unifier.reserve(0);
        let range = self.check(&mut it.range);
        let on_optional = matches!(it.form, Form::OptMap | Form::OptFlatMap);
        if on_optional && !self.version.has(Feature::CelOptMapOnInferredTypes) && is_inferred(&it.range, first_variable)
        {
            let since = Feature::CelOptMapOnInferredTypes.since();
            let problem = it.range.problem(Cause::Other, "incompatible type already exists for expression");
            self.report(problem.saying(format!("optMap and optFlatMap on this need Kubernetes {since}")));
        }
        let variables = match it.form {
            Form::OptMap | Form::OptFlatMap => vec![self.content(range.clone(), here.clone())],
            _ => self.variables(it, &range),
        };
        let (first, outer) = (variables[0].clone(), self.locals.len());
        self.locals.extend(it.variables.iter().cloned().zip(variables));
        if it.variables.iter().any(|name| name == "__result__") {
            self.report(Problem { cause: Cause::Unsure, ..here.clone() }.saying("this variable name is not replayed"));
        }
        if let Some(filter) = &mut it.filter {
            self.condition(filter);
        }
        let body = match it.form {
            Form::All | Form::Exists | Form::ExistsOne => {
                self.condition(&mut it.body);
                Kind::Bool.into()
            }
            _ => self.check(&mut it.body),
        };
        self.locals.truncate(outer);
        it.evaluates_twice =
            on_optional && (!self.version.has(Feature::CelLazyBinding) || first_use(&it.body, outer).is_some());
        if !self.version.has(Feature::CelSecondVariableOverDyn) && it.variables.len() == 2 {
            self.refuse_untyped_variable(it, &range, outer + 1);
        }
        let ty = match it.form {
            Form::All | Form::Exists | Form::ExistsOne => body,
            Form::ToList => Type::of(Kind::List, [body]),
            Form::TransformMap => Type::of(Kind::Map, [first, body]),
            Form::OptMap => optional_of(body),
            Form::TransformMapEntry => {
                let map = Type::of(Kind::Map, [self.unifier.variable(), self.unifier.variable()]);
                let types = [map.clone(), body];
                let words = |types: &[Type]| format!("transformMapEntry needs a map from each step, not {}", types[1]);
                let fits = self.unifier.accepts(&types[1], &map);
                if fits { map } else { self.no_overload("@mapInsert", false, &types, here, words) }
            }
            Form::OptFlatMap => {
                let types = [Kind::Bool.into(), body, optional_of(self.unifier.variable())];
                let words = |types: &[Type]| format!("optFlatMap needs an optional from its step, not {}", types[1]);
                match self.unifier.accepts(&types[2], &types[1]) {
                    true => super::more_general(&types[2], &types[1]).clone(),
                    false => self.no_overload("_?_:_", false, &types, here, words),
                }
            }
            Form::SortBy => self.sort_by(it, [range, Type::of(Kind::List, [body])], here),
        };
        self.unifier.resolved(&ty)
    }

    fn refuse_untyped_variable(&mut self, it: &Macro, range: &Type, index: usize) {
        let first_use = it.filter.iter().chain([&it.body]).find_map(|part| first_use(part, index));
        if let Some(expr) = first_use.filter(|_| self.unifier.resolved(range).kind.is_open()) {
            let since = Feature::CelSecondVariableOverDyn.since();
            let message = format!("before Kubernetes {since}, a loop over dyn cannot use its second variable");
            self.report(
                expr.problem(Cause::Other, "found no matching overload for a value of no type").saying(message),
            );
        }
    }

    fn content(&mut self, optional: Type, here: Problem) -> Type {
        let types = [optional];
        let words =
            |types: &[Type]| format!("this macro works on an optional, such as claims.?name, not on {}", types[0]);
        let content = self.overloads(OPTIONAL_VALUE, &types).1;
        content.unwrap_or_else(|| self.no_overload("hasValue", true, &types, here, words))
    }

    fn variables(&mut self, it: &Macro, range: &Type) -> Vec<Type> {
        let range = self.unifier.resolved(range);
        match range.kind {
            Kind::List if it.variables.len() == 2 => vec![Kind::Int.into(), range.parameter(0)],
            Kind::List | Kind::Map => vec![range.parameter(0), range.parameter(1)],
            Kind::Dyn | Kind::Error | Kind::Variable(_) => {
                self.unifier.accepts(&Type::default(), &range);
                vec![Type::default(); 2]
            }
            kind => {
                let source = self.source(&it.range.span);
                let message = match kind {
                    Kind::Any => format!("a macro cannot loop over a bare claim; write dyn({source})"),
                    _ => format!("{source} is {}, and a macro loops over a list or a map", kind.with_article()),
                };
                let server = format!(
                    "expression of type '{range}' cannot be range of a comprehension (must be list, map, or dynamic)"
                );
                vec![self.report(it.range.problem(Cause::NotIterable, server).saying(message)); 2]
            }
        }
    }

    fn sort_by(&mut self, it: &mut Macro, types: [Type; 2], here: Problem) -> Type {
        let list = Type::of(Kind::List, [self.unifier.variable()]);
        let key_types = self.overloads(SORT, &types[1..]).0.len();
        it.keys_are_typed = key_types == 1;
        if key_types > 0 && self.unifier.accepts(&types[0], &list) {
            // Each overload that fits infers a list type of its own, and only a typed target makes those agree.
            return if key_types > 1 && types[0].kind.is_dynamic() { Type::default() } else { list };
        }
        let words = |types: &[Type]| format!("sortBy cannot sort {} by {}", types[0], types[1].parameter(0));
        self.no_overload("@sortByAssociatedKeys", true, &types, here, words)
    }
}
