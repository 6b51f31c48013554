//! Picks the overloads that a call, an index or `? :` may use.

use super::{Checker, undeclared};
use crate::cel::library::{self, Callee, Signature, function, method};
use crate::cel::problem::{Cause, Problem};
use crate::cel::syntax::{Access, Call, Expr, macro_introduced_by, macro_names};
use crate::cel::types::shapes::*;
use crate::cel::types::{Kind, Type, comma_separated};

const INDEX: &[Signature] = &[
    function(&[LIST_A, INT], A),
    function(&[MAP_AB, A], B),
    function(&[optional(&[LIST_A]), INT], OPTIONAL_A),
    function(&[optional(&[MAP_AB]), A], optional(&[B])),
];
const OPTIONAL_INDEX: &[Signature] = &[
    function(&[LIST_A, INT], OPTIONAL_A),
    function(&[optional(&[LIST_A]), INT], OPTIONAL_A),
    function(&[MAP_AB, A], optional(&[B])),
    function(&[optional(&[MAP_AB]), A], optional(&[B])),
];
const CHOICE: &[Signature] = &[function(&[BOOL, A, A], A)];
pub const OPTIONAL_VALUE: &[Signature] = &[method(&[OPTIONAL_A], A)];

impl Checker<'_> {
    /// The signatures that fit, and their result: `dyn` if they disagree, `None` if there are none.
    pub(super) fn overloads<'s>(
        &mut self,
        signatures: impl IntoIterator<Item = &'s Signature>,
        arguments: &[Type],
    ) -> (Vec<&'s Signature>, Option<Type>) {
        let (mut fitting, mut result) = (Vec::new(), None::<Type>);
        for signature in signatures.into_iter().filter(|it| it.parameters.len() == arguments.len()) {
            let first_variable = self.unifier.reserve(2);
            let parameters: Vec<_> = signature.parameters.iter().map(|it| it.instantiate(first_variable)).collect();
            if self.unifier.accepts_all(arguments, &parameters) {
                let ty = self.unifier.resolved(&signature.result.instantiate(first_variable));
                result = Some(match result {
                    Some(earlier) if earlier.kind.is_dynamic() || earlier == ty => earlier,
                    Some(_) => Type::default(),
                    None => ty,
                });
                fitting.push(signature);
            }
        }
        (fitting, result)
    }

    pub(super) fn no_overload(
        &mut self,
        name: &str,
        is_method: bool,
        arguments: &[Type],
        here: Problem,
        words: impl FnOnce(&[Type]) -> String,
    ) -> Type {
        let types: Vec<_> = arguments.iter().map(|ty| self.unifier.settled(ty)).collect();
        let applied_to = match &types[..] {
            [target, rest @ ..] if is_method => format!("{target}.({})", comma_separated(rest)),
            all => format!("({})", comma_separated(all)),
        };
        let server = format!("found no matching overload for '{name}' applied to '{applied_to}'");
        let cause = Cause::NoOverload(types.iter().map(|ty| ty.kind).collect());
        self.report(Problem { cause, server, message: words(&types), ..here })
    }

    pub(super) fn index(&mut self, access: &mut Access, here: Problem) -> Type {
        let types = [self.check(&mut access.operand), self.check(&mut access.key)];
        let (name, signatures) = if access.optional { ("_[?_]", OPTIONAL_INDEX) } else { ("_[_]", INDEX) };
        let words = |types: &[Type]| format!("{} cannot be indexed by {}", types[0], types[1].kind.with_article());
        self.overloads(signatures, &types).1.unwrap_or_else(|| self.no_overload(name, false, &types, here, words))
    }

    pub(super) fn choice(&mut self, parts: &mut [Expr; 3], here: Problem) -> Type {
        let types = parts.each_mut().map(|part| self.check(part));
        let words = |types: &[Type]| match types[0].kind {
            Kind::Bool | Kind::Dyn | Kind::Any => {
                format!("both branches of ? : must have one type, and these are {} and {}", types[1], types[2])
            }
            kind => format!("a bool is needed before ?, and this is {}", kind.with_article()),
        };
        self.overloads(CHOICE, &types).1.unwrap_or_else(|| self.no_overload("_?_:_", false, &types, here, words))
    }

    pub(super) fn call(&mut self, call: &mut Call, here: Problem) -> Type {
        let namespace = call.arguments.first().filter(|_| call.is_method).and_then(Expr::dotted_name);
        if let Some(name) = namespace.map(|namespace| format!("{namespace}.{}", call.name))
            && library::named(&name).any(|function| function.exists_in(self.version))
        {
            call.name_span.start = call.arguments.remove(0).span.start;
            (call.name, call.is_method) = (name, false);
        }
        let functions: Vec<_> = library::named(&call.name).filter(|it| it.exists_in(self.version)).collect();
        if functions.is_empty() {
            return self.unknown_function(call, here);
        }
        // The server checks a method's target after its arguments, which matters to what is inferred.
        let target_count = usize::from(call.is_method);
        let (target, rest) = call.arguments.split_at_mut(target_count);
        let mut types: Vec<_> = rest.iter_mut().chain(target).map(|argument| self.check(argument)).collect();
        types.rotate_right(target_count);
        let signatures = || functions.iter().flat_map(|function| function.signatures);
        let (fitting, result) = self.overloads(signatures().filter(|it| it.is_method == call.is_method), &types);
        let Some(result) = result else {
            let words = |types: &[Type]| wrong_arguments(call, types, signatures());
            return self.no_overload(&call.name, call.is_method, &types, here, words);
        };
        call.callee = Callee::new(&functions, &fitting, self.version);
        result
    }

    /// The arguments are left unchecked, since those of an unknown macro would only add noise.
    fn unknown_function(&mut self, call: &Call, here: Problem) -> Type {
        let namespace = call.arguments.first().filter(|_| call.is_method).and_then(Expr::dotted_name);
        let full_name = namespace.map(|namespace| format!("{namespace}.{}", call.name)).unwrap_or_default();
        let later = library::named(&call.name).chain(library::named(&full_name)).find_map(|function| function.since);
        let name = &call.name;
        let message = match later.or(macro_introduced_by(call)) {
            Some(feature) => format!("{name}() in this form needs Kubernetes {}", feature.since()),
            None if name == "has" || macro_names().any(|it| it == name) => {
                format!("{name}() is not written this way; it is used as in {}", macro_example(name))
            }
            None => format!("the server's CEL has no function {name}()"),
        };
        let span = call.name_span.clone();
        self.report(Problem { cause: Cause::UnknownFunction, server: undeclared(name), message, span, ..here })
    }
}

fn macro_example(name: &str) -> String {
    match name {
        "has" => "has(claims.sub)".to_owned(),
        _ if name.starts_with("transform") || name == "existsOne" => format!("list.{name}(index, element, …)"),
        _ => format!("list.{name}(element, …)"),
    }
}

fn wrong_arguments<'s>(call: &Call, types: &[Type], signatures: impl Iterator<Item = &'s Signature>) -> String {
    if let Some(operator) = call.operator() {
        let operands: Vec<_> = types.iter().map(Type::to_string).collect();
        return format!("{operator} does not work on {}", operands.join(" and "));
    }
    let spell = |is_method: bool, types: &[Type]| match types {
        [target, rest @ ..] if is_method => format!("{target}.{}({})", call.name, comma_separated(rest)),
        all => format!("{}({})", call.name, comma_separated(all)),
    };
    let declared = |it: &Signature| it.parameters.iter().map(|shape| shape.instantiate(0)).collect::<Vec<_>>();
    let known: Vec<_> = signatures.map(|it| spell(it.is_method, &declared(it))).collect();
    format!("there is no {}, only {}", spell(call.is_method, types), known.join(", "))
}
