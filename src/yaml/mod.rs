//! YAML and JSON as Kubernetes reads them: a tree whose nodes remember where they were written.

mod disguise;
pub mod disputed;
pub mod emit;
mod parse;
mod scalar;
pub mod strictness;
mod tokens;

use std::sync::Arc;

pub use parse::{Error, MAX_NODES, Stream, parse, parse_up_to};

use crate::go::json::{Json, Object};
use crate::source::{Location, Text};

#[derive(Clone, Debug)]
pub struct Node {
    pub value: Value,
    pub at: Location,
}

#[derive(Clone, Debug)]
pub enum Value {
    Null,
    Bool(bool),
    /// As written.
    Number(Arc<str>),
    String(Arc<str>),
    List(Arc<[Node]>),
    /// In written order, with repeats, and with merge keys expanded.
    Map(Arc<[(Node, Node)]>),
}

impl Node {
    /// The name of this type in Go's messages.
    pub fn kind(&self) -> &'static str {
        match self.value {
            Value::Null => "null",
            Value::Bool(_) => "bool",
            Value::Number(_) => "number",
            Value::String(_) => "string",
            Value::List(_) => "array",
            Value::Map(_) => "object",
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self.value, Value::Null)
    }

    pub fn is_map(&self) -> bool {
        matches!(self.value, Value::Map(_))
    }

    pub fn as_bool(&self) -> Option<bool> {
        if let Value::Bool(value) = self.value { Some(value) } else { None }
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Value::String(text) = &self.value { Some(text) } else { None }
    }

    /// Any scalar as text; anything else is empty.
    pub fn scalar(&self) -> &str {
        match &self.value {
            Value::String(text) | Value::Number(text) => text,
            Value::Bool(true) => "true",
            Value::Bool(false) => "false",
            _ => "",
        }
    }

    pub fn items(&self) -> &[Node] {
        if let Value::List(items) = &self.value { items } else { &[] }
    }

    pub fn entries(&self) -> &[(Node, Node)] {
        if let Value::Map(entries) = &self.value { entries } else { &[] }
    }

    /// The last value of this key, unless it is null.
    pub fn get(&self, key: &str) -> Option<&Node> {
        let (_, value) = self.entries().iter().rev().find(|(name, _)| name.scalar() == key)?;
        (!value.is_null()).then_some(value)
    }

    /// Every node at a dotted path, in which `*` stands for each item of a list.
    pub fn all(&self, path: &str) -> Vec<&Node> {
        path.split('.').filter(|key| !key.is_empty()).fold(vec![self], |nodes, key| match key {
            "*" => nodes.into_iter().flat_map(Node::items).collect(),
            _ => nodes.into_iter().filter_map(|node| node.get(key)).collect(),
        })
    }

    pub fn find(&self, path: &str) -> Option<&Node> {
        path.split('.').filter(|key| !key.is_empty()).try_fold(self, Node::get)
    }

    /// The scalar at a dotted path, or "".
    pub fn str(&self, path: &str) -> &str {
        self.find(path).map_or("", Node::scalar)
    }

    pub fn to_text(&self) -> Text {
        Text { value: self.scalar().to_owned(), at: Some(self.at.clone()) }
    }

    /// The scalar at a dotted path; when absent, empty text at the nearest node on the way.
    pub fn text(&self, path: &str) -> Text {
        let mut nearest = self;
        for key in path.split('.') {
            match nearest.entries().iter().rev().find(|(name, _)| name.scalar() == key) {
                Some((_, value)) => nearest = value,
                None => return Text { value: String::new(), at: Some(nearest.at.clone()) },
            }
        }
        nearest.to_text()
    }

    pub fn to_json(&self) -> Json {
        match &self.value {
            Value::Null => Json::Null,
            Value::Bool(value) => Json::Bool(*value),
            Value::Number(text) => scalar::number(text).unwrap_or(Json::Null),
            Value::String(text) => Json::String(text.to_string()),
            Value::List(items) => Json::Array(items.iter().map(Node::to_json).collect()),
            Value::Map(entries) => Json::Object(Object(
                entries.iter().map(|(key, value)| (key.scalar().to_owned(), value.to_json())).collect(),
            )),
        }
    }

    /// Each key that its map already had, with the path of that map.
    pub fn repeated_keys(&self, path: &str, found: &mut Vec<(String, Node)>) {
        let mut seen = std::collections::HashSet::new();
        let is_collection = |node: &Node| matches!(node.value, Value::List(_) | Value::Map(_));
        for (key, value) in self.entries() {
            if !seen.insert(key.scalar()) {
                found.push((path.to_owned(), key.clone()));
            }
            if is_collection(value) {
                value.repeated_keys(&child_path(path, key.scalar()), found);
            }
        }
        for (index, item) in self.items().iter().enumerate().filter(|(_, item)| is_collection(item)) {
            item.repeated_keys(&format!("{path}[{index}]"), found);
        }
    }
}

pub fn child_path(parent: &str, key: &str) -> String {
    if parent.is_empty() { key.to_owned() } else { format!("{parent}.{key}") }
}
