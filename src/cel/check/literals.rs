//! The server's checks of literals: durations, timestamps, regular expressions, format strings and mixed lists.

use crate::cel::library::{Part, format_parts, parse_timestamp};
use crate::cel::problem::{Cause, Problem};
use crate::cel::spelling::excerpt;
use crate::cel::syntax::{Call, Expr, Item, Node};
use crate::cel::types::{Kind, Type};
use crate::cel::value::Value;
use crate::go::regexp::{Pattern, Refusal};
use crate::go::time::parse_duration;
use crate::version::{Feature, Version};

struct Validator<'a> {
    text: &'a str,
    version: Version,
    problems: Vec<Problem>,
}

pub fn validate(expr: &Expr, text: &str, version: Version) -> Vec<Problem> {
    let mut validator = Validator { text, version, problems: Vec::new() };
    validator.visit(expr, false);
    validator.problems
}

pub fn regex_problem(pattern: &Expr, refusal: Refusal, cause: Cause, server: &str) -> Problem {
    match refusal {
        Refusal::Invalid(reason) => {
            pattern.problem(cause, server).saying(format!("Go refuses this regular expression: {reason}"))
        }
        Refusal::Doubtful(why) => {
            pattern.problem(Cause::Unsure, format!("this regular expression is not replayed: {why}"))
        }
    }
}

impl Validator<'_> {
    /// The arguments of `format` may mix types.
    fn visit(&mut self, expr: &Expr, may_mix: bool) {
        match &expr.node {
            Node::Call(call) => self.call(call, expr),
            Node::List(items) if !may_mix => self.same_type(items.iter().map(|item| (&item.value, content_type(item)))),
            Node::Map(entries) if !may_mix => {
                self.same_type(entries.iter().map(|(key, _)| (key, Some(&key.ty))));
                self.same_type(entries.iter().map(|(_, item)| (&item.value, content_type(item))));
            }
            _ => {}
        }
        let may_mix = match &expr.node {
            Node::Call(call) if call.name == "format" => true,
            Node::List(_) | Node::Map(_) => may_mix,
            _ => may_mix && self.version.has(Feature::CelFormatChecked),
        };
        expr.children().into_iter().for_each(|child| self.visit(child, may_mix));
    }

    fn same_type<'e>(&mut self, elements: impl Iterator<Item = (&'e Expr, Option<&'e Type>)>) {
        let mut first = None;
        for (element, ty) in elements {
            let Some(ty) = ty else {
                let problem = element.problem(Cause::Crash, "runtime error: index out of range [0] with length 0");
                return self.problems.push(problem.saying("? before a value that is no optional crashes the server"));
            };
            let first = *first.get_or_insert(ty);
            if first != ty {
                let server = format!("expected type '{first}' but found '{ty}'");
                let source = excerpt(&self.text[element.span.clone()]);
                let spell =
                    |ty: &Type| if ty.kind == Kind::Any { "a claim of unknown type".into() } else { ty.to_string() };
                let message = format!(
                    "a literal holds one type only: {source} is {}, and the first is {}",
                    spell(ty),
                    spell(first)
                );
                return self.problems.push(element.problem(Cause::MixedLiteral(first.kind), server).saying(message));
            }
        }
    }

    fn call(&mut self, call: &Call, expr: &Expr) {
        let Some(argument) = call.arguments.get(usize::from(call.is_method)) else { return };
        let invalid = || argument.problem(Cause::Other, format!("invalid {} argument", call.name));
        let problem = match (call.name.as_str(), argument.constant()) {
            ("duration", Some(value)) if value.text().ok().and_then(parse_duration).is_none() => {
                Some(invalid().saying("a duration is text such as '1h30m', and its largest unit is h"))
            }
            ("timestamp", Some(value)) if !matches!(value, Value::Null) && parse_timestamp(value).is_err() => {
                Some(invalid().saying("a timestamp is written as '2030-01-31T12:00:00Z', in the years 1 to 9999"))
            }
            // The server checks the first argument in parentheses, which in matches(text, pattern) is the text.
            ("matches", Some(Value::Text(pattern))) => Pattern::new(pattern)
                .err()
                .map(|refusal| regex_problem(argument, refusal, Cause::Other, "invalid matches argument")),
            ("format", _) if self.version.has(Feature::CelFormatChecked) => {
                match (call.arguments[0].constant_text(), &argument.node) {
                    (Some(template), Node::List(items)) => format_problem(template, items, expr).err(),
                    (None, _) if !self.version.has(Feature::CelFormatOnAnyString) => {
                        let problem = expr
                            .problem(Cause::Crash, "runtime error: invalid memory address or nil pointer dereference");
                        Some(
                            problem
                                .saying("format() on anything but a literal string crashes this version of the server"),
                        )
                    }
                    _ => None,
                }
            }
            _ => None,
        };
        self.problems.extend(problem);
    }
}

fn content_type(item: &Item) -> Option<&Type> {
    if item.optional { item.value.ty.parameters.first() } else { Some(&item.value.ty) }
}

fn format_problem(template: &str, items: &[Item], call: &Expr) -> Result<(), Problem> {
    let mut used = 0;
    for part in format_parts(template) {
        let Part::Clause(clause) = part.map_err(|reason| call.problem(Cause::Other, reason))? else { continue };
        let missing = || call.problem(Cause::Other, format!("index {used} out of range"));
        let item = items.get(used).ok_or_else(|| missing().saying("the format has more clauses than arguments"))?;
        if let Some(misfit) = misfit(&item.value, clause.verb == 's', &|kind| clause.takes(kind)) {
            let server = format!("error during formatting: {}", clause.refusal(misfit.ty.kind));
            let message = match misfit.ty.kind {
                Kind::Any => "format takes no bare claim; wrap it in dyn() or string()".to_owned(),
                kind => format!("%{} cannot print {}", clause.verb, kind.with_article()),
            };
            return Err(misfit.problem(Cause::FormatArgument, server).saying(message));
        }
        used += 1;
    }
    if used < items.len() {
        let server = format!("too many arguments supplied to string.format (expected {used}, got {})", items.len());
        return Err(call.problem(Cause::Other, server));
    }
    Ok(())
}

fn misfit<'e>(expr: &'e Expr, look_inside: bool, takes: &impl Fn(Kind) -> bool) -> Option<&'e Expr> {
    match expr.node {
        _ if expr.ty.kind != Kind::Dyn && !takes(expr.ty.kind) => Some(expr),
        Node::List(_) | Node::Map(_) if look_inside => {
            expr.children().into_iter().find_map(|it| misfit(it, true, takes))
        }
        _ => None,
    }
}
