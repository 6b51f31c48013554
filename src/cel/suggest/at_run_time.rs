//! Corrections for expressions that meet values of the wrong type, or none.

use super::{Draft, Premise};
use crate::cel::Slot;
use crate::cel::fault::{Fault, NO_KEY, NO_OVERLOAD, Operand, Severity};
use crate::cel::spelling::{accessor, unescape_field};
use crate::cel::syntax::{Call, Expr, Node};
use crate::cel::types::{Class, Kind};
use crate::cel::value::Value;
use crate::slip::closest_claim;

impl Draft<'_> {
    pub(super) fn after_wrong_type(&self, value: &Value) -> (Vec<String>, Option<Premise>) {
        // An optional, or what split() gives, is refused whatever the token.
        let is_always_wrong =
            matches!(value, Value::Optional(_)) || value.list().is_ok_and(|it| it.quirks().go_strings);
        (self.conversions(value), (!is_always_wrong).then_some(Premise::SameType))
    }

    fn conversions(&self, value: &Value) -> Vec<String> {
        let Some(root) = self.tree else { return Vec::new() };
        vec![match value {
            Value::Optional(Some(content)) if content.is_qualifier() => self.append(root, ".orValue('')"),
            Value::Optional(_) => {
                return self
                    .defaults(&[root])
                    .into_iter()
                    .map(|it| self.append(root, &format!(".orValue({it})")))
                    .collect();
            }
            Value::List(list) if self.slot == Slot::List && list.quirks().go_strings => self.append(root, ".map(x, x)"),
            Value::List(list) if self.slot == Slot::List && list.iter().all(|item| item.is_qualifier()) => {
                self.append(root, ".map(x, string(x))")
            }
            // In a map of bools, a key may be there to deny.
            Value::Map(map)
                if self.slot == Slot::List && !map.entries().iter().any(|(_, it)| it.kind() == Kind::Bool) =>
            {
                self.append(root, ".map(key, key)")
            }
            // A conversion would also apply to the branch that this token does not take.
            _ if matches!(root.node, Node::Choice(_)) => return Vec::new(),
            // A large double would be printed with an exponent.
            Value::Double(number) if number.fract() == 0.0 => {
                self.replace(&root.span, &format!("string(int({}))", self.source(root)))
            }
            _ if value.is_qualifier() => self.wrap(root, "string"),
            _ => return Vec::new(),
        }]
    }

    pub(super) fn after_fault(&self, fault: &Fault) -> (Vec<String>, Option<Premise>) {
        let around = fault.span.as_ref().map(|span| self.around(span)).unwrap_or_default();
        let Some(&expr) = around.first().filter(|_| fault.severity == Severity::Error) else {
            return (Vec::new(), None);
        };
        let kinds: Vec<_> = fault.operands.iter().map(|operand| operand.kind).collect();
        let is_looped_over =
            matches!(around.get(1), Some(Expr { node: Node::Macro(it), .. }) if it.range.span == expr.span);
        match (fault.message.strip_prefix(NO_KEY), fault.operands.first(), &expr.node) {
            (Some(key), Some(holder), _) => self.missing_key(&around, key, holder),
            (_, Some(Operand { kind: Kind::Optional, .. }), Node::Call(call)) if call.name == "value" => {
                let tail = call.name_span.start..expr.span.end;
                let with = |default| self.replace(&tail, &format!("orValue({default})"));
                (self.defaults(&around).into_iter().map(with).collect(), Some(Premise::Dispensable))
            }
            _ if fault.message.starts_with(NO_OVERLOAD) => {
                let is_about_shape = kinds.iter().any(|kind| matches!(kind, Kind::String | Kind::List))
                    && !kinds.contains(&Kind::Object(Class::Claims));
                (self.other_types(expr, &kinds), is_about_shape.then_some(Premise::SameType))
            }
            _ if is_looped_over && kinds == [Kind::String] => {
                (vec![self.replace(&expr.span, &format!("[{}]", self.source(expr)))], Some(Premise::SameType))
            }
            _ => (Vec::new(), None),
        }
    }

    fn missing_key(&self, around: &[&Expr], key: &str, holder: &Operand) -> (Vec<String>, Option<Premise>) {
        let (expr, keys) = (around[0], || holder.keys.iter().map(String::as_str));
        let Node::Access(access) = &expr.node else { return (Vec::new(), None) };
        let unescaped = unescape_field(key).and_then(|plain| keys().find(|it| *it == plain && *it != key));
        let tail = expr.at..if access.dotted { access.key.span.end } else { expr.span.end };
        match unescaped.or_else(|| closest_claim(key, keys())).filter(|_| access.key.constant().is_some()) {
            Some(meant) => {
                (vec![self.replace(&tail, &accessor(meant))], unescaped.is_none().then_some(Premise::OtherClaim))
            }
            // A default would hide that the value is not an object at all.
            None if !matches!(holder.kind, Kind::Map | Kind::Object(_)) => (Vec::new(), None),
            None => (self.without(around), Some(Premise::Dispensable)),
        }
    }

    /// Ways to do without the field that `around[0]` selects.
    fn without(&self, around: &[&Expr]) -> Vec<String> {
        let expr = around[0];
        // The default belongs after the last step of the path.
        let continues = |pair: &&[&Expr]| matches!(&pair[1].node, Node::Access(it) if it.operand.span == pair[0].span);
        let around = &around[around.windows(2).take_while(continues).count()..];
        let mark = expr.at + 1..expr.at + 1;
        if matches!(&around[0].node, Node::Access(it) if it.presence_test) {
            return vec![self.replace(&mark, "?")];
        }
        let end = around[0].span.end;
        let with = |default| {
            format!(
                "{}?{}.orValue({default}){}",
                &self.text[..mark.start],
                &self.text[mark.end..end],
                &self.text[end..]
            )
        };
        let is_the_only_name = |expr: &&Expr| match &expr.node {
            Node::List(items) => items.len() == 1,
            _ => !expr.children().iter().any(|child| matches!(child.node, Node::List(_))),
        };
        match self.slot == Slot::List && self.is_part_of_a_name(around) {
            true if around.iter().all(is_the_only_name) => {
                vec![format!("has({}) ? {} : []", self.source(around[0]), self.text)]
            }
            true => Vec::new(),
            false => self.defaults(around).into_iter().map(with).collect(),
        }
    }

    /// Whether `around[0]` is joined to other text. A constant in its place would give many users one name.
    fn is_part_of_a_name(&self, around: &[&Expr]) -> bool {
        let is_text = |expr: &Expr| expr.constant_text().is_some();
        let joins = |expr: &&Expr| match &expr.node {
            Node::Call(call) => call.name == "format" || call.name == "_+_" && call.arguments.iter().any(is_text),
            _ => false,
        };
        around.iter().skip(1).take_while(|expr| !matches!(expr.node, Node::Macro(_))).any(joins)
    }

    /// What could stand in for the missing value of `around[0]`, likeliest first.
    fn defaults(&self, around: &[&Expr]) -> Vec<&'static str> {
        let is_condition =
            |pair: &[&Expr]| matches!(&pair[1].node, Node::Choice(parts) if parts[0].span == pair[0].span);
        let passes_on = |pair: &&[&Expr]| match &pair[1].node {
            Node::Call(call) => call.name == "dyn",
            node => matches!(node, Node::Choice(_)) && !is_condition(pair),
        };
        let parent = around.windows(2).find(|pair| !passes_on(pair)).map(|pair| &pair[1].node);
        let is_in_result = !around.windows(2).any(is_condition);
        let (likeliest, others): (_, &[_]) = match parent {
            // Every token has a subject, and no two users share one.
            _ if self.slot == Slot::Text && is_in_result => ("claims.sub", &[]),
            None if self.slot == Slot::List => ("[]", &["''"]),
            Some(Node::Macro(_)) if self.slot == Slot::List => ("[]", &[]),
            Some(Node::Macro(_)) => ("[]", &["false"]),
            None | Some(Node::Logic { .. } | Node::Choice(_)) => ("false", &[]),
            _ if self.slot == Slot::List && is_in_result && self.is_part_of_a_name(around) => return Vec::new(),
            Some(Node::Call(call)) => (default_beside(call, around[0]), &["''", "[]"]),
            _ => ("''", &["[]"]),
        };
        let others = others.iter().copied().filter(|it| *it != likeliest);
        [likeliest].into_iter().chain(others).collect()
    }

    /// Corrections for a call or `? :` whose operands have these kinds.
    pub(super) fn other_types(&self, expr: &Expr, kinds: &[Kind]) -> Vec<String> {
        use Kind::{Double, Int, List, Object, Optional, String};
        let operands = expr.children();
        if operands.len() != kinds.len() {
            return Vec::new();
        }
        let name = if let Node::Call(call) = &expr.node { call.name.as_str() } else { "" };
        let of_kind = |wanted: Kind| operands.iter().zip(kinds).find(|(_, kind)| **kind == wanted).map(|(it, _)| *it);
        if let Some(optional) = of_kind(Optional) {
            let around = self.around(&optional.span);
            let with_default =
                self.defaults(&around).into_iter().map(|it| self.append(optional, &format!(".orValue({it})")));
            return with_default.chain([self.append(optional, ".value()")]).collect();
        }
        let relation = |text: std::string::String| self.replace_with_relation(expr, &text);
        vec![match (name, kinds, &operands[..]) {
            ("split", [List, _], [list, _]) => self.replace(&expr.span, &format!("dyn({})", self.source(list))),
            ("contains", [List, _], [list, item]) => {
                relation(format!("{} in {}", self.operand(item), self.operand(list)))
            }
            ("startsWith" | "endsWith" | "matches", [List, _], [list, text]) => {
                self.replace(&expr.span, &format!("{}.exists(x, x.{name}({}))", self.operand(list), self.source(text)))
            }
            ("@in", [_, Object(Class::Claims)], [key, claims]) => {
                let field = key.constant_text().map(accessor).filter(|field| field.starts_with('.'));
                let by_index = || format!("{}[?{}].hasValue()", self.operand(claims), self.source(key));
                self.replace(
                    &expr.span,
                    &field.map_or_else(by_index, |field| format!("has({}{field})", self.operand(claims))),
                )
            }
            ("@in", [String, String], [item, text]) => {
                relation(format!("{} == {}", self.operand(text), self.operand(item)))
            }
            ("_+_", [String, Double], [_, number]) => {
                self.replace(&number.span, &format!("string(int({}))", self.source(number)))
            }
            ("_+_", [String, Int | Kind::Bool], [_, other]) => self.wrap(other, "string"),
            ("_+_", [List, String], [_, text]) | ("_+_", [String, List], [text, _]) if self.slot == Slot::List => {
                match operands[0].constant() {
                    Some(_) => self.replace(
                        &expr.span,
                        &format!("{}.map(x, {} + x)", self.operand(operands[1]), self.source(text)),
                    ),
                    // Its default is a list already, and would end up inside another.
                    None if self.source(text).ends_with("orValue([])") => return Vec::new(),
                    None => self.replace(&text.span, &format!("[{}]", self.source(text))),
                }
            }
            ("", [_, String, List], [_, text, _]) | ("", [_, List, String], [_, _, text]) => {
                self.replace(&text.span, &format!("[{}]", self.source(text)))
            }
            _ => return self.whole_numbers(of_kind(Double), of_kind(Int)),
        }]
    }

    /// `int(…)` round a claim works in every version, whether its numbers are ints or doubles.
    fn whole_numbers(&self, double: Option<&Expr>, int: Option<&Expr>) -> Vec<String> {
        match (double, int) {
            (Some(double), Some(int)) if double.constant().is_some() && int.constant().is_some() => {
                vec![self.append(int, ".0")]
            }
            (Some(double), Some(int)) if double.constant().is_some() => vec![self.wrap(int, "double")],
            (Some(double), _) => vec![self.wrap(double, "int")],
            _ => Vec::new(),
        }
    }
}

fn default_beside(call: &Call, missing: &Expr) -> &'static str {
    let is_last = call
        .arguments
        .last()
        .is_some_and(|last| last.span.end >= missing.span.end && last.span.start <= missing.span.start);
    let other = call.arguments.iter().find_map(|argument| match &argument.node {
        Node::List(_) => Some(Kind::List),
        _ => argument.constant().map(Value::kind),
    });
    match (call.name.as_str(), other) {
        ("@in", _) if is_last => "[]",
        ("@in", _) => "''",
        ("!_", _) | (_, Some(Kind::Bool)) => "false",
        ("join" | "size", _) | (_, Some(Kind::List)) => "[]",
        (_, Some(Kind::Int)) if call.operator().is_some() => "0",
        (_, Some(Kind::Double)) => "0.0",
        _ => "''",
    }
}
