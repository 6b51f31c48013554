//! Recognises the calls that are macros, by name and number of arguments.

use super::{Call, Expr, Form, Macro, Node};
use crate::cel::problem::{Cause, Problem};
use crate::version::{Feature, Version};

const TWO_VARIABLES: Option<Feature> = Some(Feature::CelTwoVariableMacros);

/// Name, form, how many variables, whether a filter may come before the body, and what introduced it.
const MACROS: [(&str, Form, usize, bool, Option<Feature>); 15] = [
    ("all", Form::All, 1, false, None),
    ("exists", Form::Exists, 1, false, None),
    ("exists_one", Form::ExistsOne, 1, false, None),
    ("map", Form::ToList, 1, true, None),
    ("filter", Form::ToList, 1, false, None),
    ("optMap", Form::OptMap, 1, false, None),
    ("optFlatMap", Form::OptFlatMap, 1, false, None),
    ("sortBy", Form::SortBy, 1, false, Some(Feature::CelListExtensions)),
    ("all", Form::All, 2, false, TWO_VARIABLES),
    ("exists", Form::Exists, 2, false, TWO_VARIABLES),
    ("exists_one", Form::ExistsOne, 2, false, TWO_VARIABLES),
    ("existsOne", Form::ExistsOne, 2, false, TWO_VARIABLES),
    ("transformList", Form::ToList, 2, true, TWO_VARIABLES),
    ("transformMap", Form::TransformMap, 2, true, TWO_VARIABLES),
    ("transformMapEntry", Form::TransformMapEntry, 2, true, TWO_VARIABLES),
];

pub fn names() -> impl Iterator<Item = &'static str> {
    MACROS.iter().map(|row| row.0)
}

fn find(call: &Call) -> Option<(Form, usize, Option<Feature>)> {
    MACROS.iter().find_map(|&(name, form, variables, may_filter, since)| {
        let fits = call.arguments.len() == variables + 2 || may_filter && call.arguments.len() == variables + 3;
        (call.is_method && name == call.name && fits).then_some((form, variables, since))
    })
}

/// What introduced the macro that `call` has the look of.
pub fn introduced_by(call: &Call) -> Option<Feature> {
    find(call)?.2
}

/// The macro that `call` spells, or else the call itself.
pub fn expand(mut call: Call, version: Version) -> Result<Node, Problem> {
    if call.name == "has" && !call.is_method && call.arguments.len() == 1 {
        return presence_test(call.arguments.remove(0));
    }
    let Some((form, count, _)) = find(&call).filter(|(.., since)| since.is_none_or(|it| version.has(it))) else {
        return Ok(Node::Call(Box::new(call)));
    };
    let mut variables = Vec::new();
    for argument in &call.arguments[1..=count] {
        match &argument.node {
            Node::Name(name) if variables.contains(name) => {
                return Err(argument.problem(Cause::Other, format!("duplicate variable name: {name}")));
            }
            Node::Name(name) => variables.push(name.clone()),
            _ => {
                let message = format!("{0} takes the name of a variable first, as in {0}(x, …)", call.name);
                return Err(argument.problem(Cause::Other, "argument must be a simple name").saying(message));
            }
        }
    }
    if call.name == "filter" {
        call.arguments.push(Expr::leaf(Node::Name(variables[0].clone()), call.arguments[1].span.clone()));
    }
    let body = call.arguments.remove(call.arguments.len() - 1);
    let filter = call.arguments.drain(count + 1..).next();
    let range = call.arguments.swap_remove(0);
    if form == Form::SortBy && matches!(range.node, Node::Constant(_) | Node::Map(_)) {
        return Err(range.problem(Cause::Other, "sortBy can only be applied to a list"));
    }
    Ok(Node::Macro(Box::new(Macro {
        form,
        range,
        variables,
        filter,
        body,
        keys_are_typed: false,
        evaluates_twice: false,
    })))
}

fn presence_test(argument: Expr) -> Result<Node, Problem> {
    let problem = argument.problem(Cause::HasArgument, "invalid argument to has() macro");
    match argument.node {
        Node::Access(mut access) if access.dotted && !access.optional => {
            access.presence_test = true;
            Ok(Node::Access(access))
        }
        _ => Err(problem.saying("has() only takes a field after a dot, as in has(claims.sub)")),
    }
}
