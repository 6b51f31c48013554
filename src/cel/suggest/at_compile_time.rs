//! Corrections for expressions that do not compile.

use super::Draft;
use crate::cel::check::USER_FIELDS;
use crate::cel::problem::{Cause, Problem};
use crate::cel::spelling::accessor;
use crate::cel::syntax::{Call, Expr, Node, macro_names};
use crate::cel::types::Kind;
use crate::cel::{Slot, Span, library};
use crate::slip::closest;
use crate::version::Version;

/// Names from other languages, in lower case and without underscores, and what CEL calls them.
const FOREIGN_FUNCTIONS: [(&[&str], &str); 14] = [
    (&["tolowercase", "tolower", "lower", "lowercase", "downcase"], "lowerAscii"),
    (&["touppercase", "toupper", "upper", "uppercase", "upcase"], "upperAscii"),
    (&["length", "len", "count"], "size"),
    (&["includes", "include", "has"], "contains"),
    (&["hasprefix", "beginswith"], "startsWith"),
    (&["hassuffix"], "endsWith"),
    (&["strip", "trimspace"], "trim"),
    (&["replaceall"], "replace"),
    (&["substr"], "substring"),
    (&["match", "test", "regexmatch"], "matches"),
    (&["some", "any"], "exists"),
    (&["every"], "all"),
    (&["orelse", "default", "getorelse"], "orValue"),
    (&["str", "tostring"], "string"),
];

const FOREIGN_WORDS: [(&str, &str); 8] = [
    ("=", "=="),
    ("&", "&&"),
    ("|", "||"),
    ("and", "&&"),
    ("or", "||"),
    ("True", "true"),
    ("False", "false"),
    ("nil", "null"),
];

impl Draft<'_> {
    pub(super) fn after_problem(&self, problem: &Problem, version: Version) -> Vec<String> {
        let (span, written) = (&problem.span, &self.text[problem.span.clone()]);
        let foreign = FOREIGN_WORDS.iter().find(|(word, _)| *word == written).map(|(_, word)| self.replace(span, word));
        match problem.cause {
            Cause::Syntax => return self.after_syntax_error(span).or(foreign).into_iter().collect(),
            Cause::BadEscape => return vec![self.replace(span, &format!("r{}", written.replace(r"\\", r"\")))],
            Cause::HasArgument => return self.presence_by_index(span).into_iter().collect(),
            _ => {}
        }
        let around = self.around(span);
        let Some(&expr) = around.first() else { return Vec::new() };
        match (&problem.cause, &expr.node) {
            (Cause::UnknownName, _) => foreign
                .or_else(|| self.dashed_field(span))
                .into_iter()
                .chain(self.unknown_name(expr, around.get(1).copied()))
                .collect(),
            (Cause::UnknownFunction, Node::Call(call)) => {
                self.unknown_function(expr, call, version).into_iter().collect()
            }
            (Cause::UnknownField, _) => {
                user_field(written).map(|field| self.replace(span, field)).into_iter().collect()
            }
            (Cause::NoOverload(kinds), _) => self.other_types(expr, kinds),
            (Cause::NotIterable, Node::Access(access)) if access.optional => vec![self.append(expr, ".orValue([])")],
            (Cause::NotIterable, _) if problem.server.contains("'any'") => vec![self.wrap(expr, "dyn")],
            (Cause::FormatArgument, _) if problem.server.ends_with(Kind::Any.name()) => vec![self.wrap(expr, "dyn")],
            (Cause::MixedLiteral(first), _) => {
                self.same_type(expr, *first, around.get(1).copied()).into_iter().collect()
            }
            (Cause::NotBool(Kind::Optional), _) => vec![self.append(expr, ".orValue(false)")],
            (Cause::NotBool(Kind::Dyn | Kind::Any), _) => vec![self.append(expr, " == true")],
            _ => Vec::new(),
        }
    }

    fn after_syntax_error(&self, span: &Span) -> Option<String> {
        let (before, written) = (&self.text[..span.start], &self.text[span.clone()]);
        if written == "=" && (before.ends_with("==") || before.ends_with("!=")) {
            return Some(self.replace(span, ""));
        }
        let name = written.strip_prefix('`')?.strip_suffix('`')?;
        Some(self.replace(&(before.strip_suffix('.')?.len()..span.end), &accessor(name)))
    }

    /// `has(claims['a'])` becomes `claims[?'a'].hasValue()`.
    fn presence_by_index(&self, argument: &Span) -> Option<String> {
        let start = self.text[..argument.start].strip_suffix("has(")?.len();
        let (holder, key) = self.text[argument.clone()].rsplit_once('[')?;
        let whole = start..argument.end + self.text[argument.end..].find(')')? + 1;
        Some(self.replace(&whole, &format!("{holder}[?{}.hasValue()", key.trim_start_matches('?'))))
    }

    /// In `claims.k8s-cli`, the dash is read as a minus sign and `cli` as a variable.
    fn dashed_field(&self, name: &Span) -> Option<String> {
        let in_field = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
        let dot = self.text[..name.start].strip_suffix('-')?.trim_end_matches(in_field).strip_suffix('.')?.len();
        let end = self.text.len() - self.text[name.end..].trim_start_matches(in_field).len();
        Some(self.replace(&(dot..end), &accessor(&self.text[dot + 1..end])))
    }

    fn unknown_name(&self, expr: &Expr, parent: Option<&Expr>) -> Vec<String> {
        let (name, variable) = (self.source(expr), self.slot.variable());
        match parent.map(|parent| &parent.node) {
            // The namespace of a library that the server lacks.
            Some(Node::Call(_))
                if ["math", "base64", "cel", "strings", "lists", "sets", "format", "optional"].contains(&name) =>
            {
                Vec::new()
            }
            _ if ["claims", "user"].contains(&name) => Vec::new(),
            _ if closest(name, [variable]).is_some() || ["token", "jwt", "assertion"].contains(&name) => {
                vec![self.replace(&expr.span, variable)]
            }
            _ if self.slot == Slot::UserRule => vec![self.replace(&expr.span, &format!("user.{name}"))],
            _ => vec![self.replace(&expr.span, &format!("claims.{name}"))],
        }
    }

    fn unknown_function(&self, expr: &Expr, call: &Call, version: Version) -> Option<String> {
        if library::named(&call.name).next().is_some() {
            return None;
        }
        let plain = call.name.to_lowercase().replace('_', "");
        let foreign =
            FOREIGN_FUNCTIONS.iter().find(|(names, _)| names.contains(&plain.as_str())).map(|(_, name)| *name);
        let known = library::all().filter(|it| it.exists_in(version)).map(|it| it.name).chain(macro_names());
        let name = foreign.or_else(|| closest(&call.name, known.filter(|it| *it != call.name)))?;
        let exists_as =
            |is_method| library::named(name).flat_map(|it| it.signatures).any(|it| it.is_method == is_method);
        Some(match &call.arguments[..] {
            [only] if !exists_as(call.is_method) && call.is_method => {
                self.replace(&expr.span, &format!("{name}({})", self.source(only)))
            }
            [only] if !exists_as(call.is_method) => {
                self.replace(&expr.span, &format!("{}.{name}()", self.operand(only)))
            }
            _ => self.replace(&call.name_span, name),
        })
    }

    fn same_type(&self, element: &Expr, first: Kind, literal: Option<&Expr>) -> Option<String> {
        match first {
            Kind::String | Kind::Dyn | Kind::Int | Kind::Double => Some(self.wrap(element, first.name())),
            Kind::Any => Some(self.wrap(literal?.children().first()?, "string")),
            _ => None,
        }
    }
}

fn user_field(written: &str) -> Option<&'static str> {
    match written {
        "name" | "email" => Some("username"),
        "id" | "sub" => Some("uid"),
        _ => closest(written, USER_FIELDS.map(|(name, _)| name)),
    }
}
