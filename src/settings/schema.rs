//! Holds a document against the fields that its reader knows.

use crate::finding::words::{listed, q};
use crate::finding::{Finding, Id};
use crate::slip::closest;
use crate::version::{Feature, Version};
use crate::yaml::emit::quoted;
use crate::yaml::{self, Node, Value, child_path};

pub type Fields = &'static [(&'static str, Shape)];

pub enum Shape {
    Text,
    Switch,
    List(&'static Shape),
    Map(Fields),
    /// A map of any names to text.
    Pairs,
    Any,
    Since(Feature, &'static Shape),
}

pub const TEXTS: Shape = Shape::List(&Shape::Text);

pub struct Deviation {
    pub path: String,
    /// Go's words, for a value of the wrong type; `None` for an unknown field.
    pub mismatch: Option<String>,
    /// The value is a number or a bool where text belongs.
    pub lacks_quotes: bool,
    pub finding: Finding,
}

struct Walk {
    root: &'static Shape,
    root_path: String,
    version: Version,
    /// YAML reaches the server's decoder as JSON with sorted keys.
    sorts_keys: bool,
    found: Vec<Deviation>,
}

pub fn deviations(
    node: &Node,
    shape: &'static Shape,
    path: &str,
    version: Version,
    sorts_keys: bool,
) -> Vec<Deviation> {
    let mut walk = Walk { root: shape, root_path: path.to_owned(), version, sorts_keys, found: Vec::new() };
    walk.visit(node, shape, path);
    walk.found
}

impl Walk {
    fn visit(&mut self, node: &Node, shape: &'static Shape, path: &str) {
        match (shape, &node.value) {
            _ if self.found.len() >= super::MAX_FINDINGS => {}
            (Shape::Any, _) | (_, Value::Null) | (Shape::Text, Value::String(_)) | (Shape::Switch, Value::Bool(_)) => {}
            (Shape::Since(_, inner), _) => self.visit(node, inner, path),
            (Shape::List(inner), Value::List(items)) => {
                items.iter().enumerate().for_each(|(index, item)| self.visit(item, inner, &format!("{path}[{index}]")));
            }
            (Shape::Pairs, Value::Map(entries)) => {
                entries
                    .iter()
                    .for_each(|(key, value)| self.visit(value, &Shape::Text, &child_path(path, key.scalar())));
            }
            (Shape::Map(fields), Value::Map(entries)) => {
                let mut entries: Vec<_> = entries.iter().collect();
                if self.sorts_keys {
                    entries.sort_by_key(|(key, _)| key.scalar());
                }
                for (key, value) in entries.into_iter().take(super::MAX_FINDINGS) {
                    let path = child_path(path, key.scalar());
                    match fields.iter().find(|(name, _)| *name == key.scalar()) {
                        Some((_, Shape::Since(feature, _))) if !self.version.has(*feature) => {
                            let message =
                                format!("{path} needs Kubernetes {}, and this is {}", feature.since(), self.version);
                            let finding =
                                Finding::error(Id::FieldTooNew, message).at(key).fix("remove it, or upgrade first");
                            self.found.push(Deviation { path, mismatch: None, lacks_quotes: false, finding });
                        }
                        Some((_, inner)) => self.visit(value, inner, &path),
                        None => self.unknown(key, fields, path),
                    }
                }
            }
            _ => self.mistyped(node, shape, path),
        }
    }

    fn unknown(&mut self, key: &Node, fields: Fields, path: String) {
        let (name, names) = (key.scalar(), fields.iter().map(|(name, _)| *name));
        // Only `extra` has another word for its expression.
        let synonym = names.clone().find(|&field| (name, field) == ("expression", "valueExpression"));
        let fix = match (closest(name, names.clone()).or(synonym), home_of(name, self.root, &self.root_path)) {
            (Some(meant), _) => format!("rename it to `{meant}`"),
            (_, Some(home)) if home.is_empty() => "move it to the top level; check its indentation".to_owned(),
            (_, Some(home)) => format!("move it under {home}; check its indentation"),
            _ => format!("remove it; the fields here are {}", listed(names)),
        };
        let finding = Finding::error(Id::UnknownField, format!("there is no field {}", q(&path))).at(key).fix(fix);
        self.found.push(Deviation { path, mismatch: None, lacks_quotes: false, finding });
    }

    fn mistyped(&mut self, node: &Node, shape: &Shape, path: &str) {
        let written = node.at.written();
        let lacks_quotes = matches!((shape, &node.value), (Shape::Text, Value::Bool(_) | Value::Number(_)));
        let (wanted, go_type, fix) = match (shape, &node.value) {
            _ if lacks_quotes => ("text", "string", format!("quote it: `{}`", quoted(written))),
            (Shape::Text, Value::Map(_)) => {
                ("text", "string", "quote the whole value; it holds a colon or braces".to_owned())
            }
            (Shape::Text, _) => ("text", "string", "give one value, and quote it if it starts with [".to_owned()),
            (Shape::Switch, _) => ("true or false", "bool", "write true or false, without quotes".to_owned()),
            (Shape::List(_), Value::Map(_)) => ("a list", "slice", "start each entry with \"- \"".to_owned()),
            (Shape::List(_), _) => ("a list", "slice", format!("make it a list: `[{}]`", quoted(node.scalar()))),
            (_, Value::List(_)) => ("a map", "struct", "remove the \"- \" before its fields".to_owned()),
            _ => ("a map", "struct", "write its fields, indented, on the lines below".to_owned()),
        };
        let found = match node.value {
            Value::Bool(_) => "a boolean",
            Value::Number(_) => "a number",
            Value::List(_) => "a list",
            Value::Map(_) => "a map",
            _ => "text",
        };
        let finding = Finding::error(Id::WrongType, format!("{path} must be {wanted}, and YAML reads {found}"));
        let mismatch = format!("json: cannot unmarshal {} into Go struct field {path} of type {go_type}", node.kind());
        self.found.push(Deviation {
            path: path.to_owned(),
            mismatch: Some(mismatch),
            lacks_quotes,
            finding: finding.at(node).fix(fix),
        });
    }
}

/// The path of the first map that has a field of this name.
fn home_of(name: &str, shape: &Shape, path: &str) -> Option<String> {
    match shape {
        Shape::Map(fields) if fields.iter().any(|(field, _)| *field == name) => Some(path.to_owned()),
        Shape::Map(fields) => fields.iter().find_map(|(field, inner)| home_of(name, inner, &child_path(path, field))),
        Shape::List(inner) => home_of(name, inner, &format!("{path}[]")),
        Shape::Since(_, inner) => home_of(name, inner, path),
        _ => None,
    }
}

/// Each repeated key, with its path.
pub fn repeats(document: &Node) -> Vec<(String, Finding)> {
    let mut repeated = Vec::new();
    document.repeated_keys("", &mut repeated);
    let describe = |(parent, key): (String, Node)| {
        let path = child_path(&parent, key.scalar());
        let finding = Finding::error(Id::RepeatedKey, format!("{} is set twice", q(&path))).at(&key);
        (path, finding.fix("keep one of the two; a key that << merges in counts as set"))
    };
    repeated.into_iter().take(super::MAX_FINDINGS).map(describe).collect()
}

pub fn syntax_finding(error: &yaml::Error) -> Finding {
    let line = error.at.written();
    let value = line.split_once(": ").map_or("", |(_, value)| value.trim());
    let fix = if line.trim_start_matches(' ').starts_with('\t') {
        "indent with spaces; YAML takes no tabs there"
    } else if super::placeholder::is_directive(line) {
        "this is a template; render it, and pass the result"
    } else if value.starts_with(['!', '&', '*', '@', '%', '`']) {
        "put the whole value in double quotes; its first character means something to YAML"
    } else if value.ends_with(':') || value.contains(": ") {
        "put the whole value in double quotes; a colon at its end or before a space starts a map"
    } else if value.starts_with(['\'', '"']) {
        "put the whole value in one pair of quotes, or write >- and give it a line of its own"
    } else {
        "check the indentation and the quotes on this line and the one above"
    };
    Finding::error(Id::BrokenYaml, format!("the YAML is broken: {}", error.message)).at(&error.at).fix(fix)
}
