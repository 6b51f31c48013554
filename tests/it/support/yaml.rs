//! YAML for test data, kept apart from the product's reader so that a fault there cannot hide itself.

use std::collections::HashMap;

use granit_parser::{Event, Parser, ScalarStyle};
use serde_json::{Map, Value};

/// Reads one document. An unquoted scalar is a number, boolean or null only where JSON would say so.
pub fn read(text: &str) -> Value {
    let mut events = Parser::new_from_str(text).map(|event| event.unwrap_or_else(|error| panic!("{error}")).0);
    next_node(&mut events, &mut HashMap::new()).unwrap_or_default()
}

/// `None` at the end of a collection.
fn next_node<'a>(events: &mut impl Iterator<Item = Event<'a>>, anchors: &mut HashMap<usize, Value>) -> Option<Value> {
    let (node, anchor) = match events.next()? {
        Event::Scalar { value, style: ScalarStyle::Plain { .. }, anchor_id, .. } => {
            (serde_json::from_str::<Value>(&value).unwrap_or_else(|_| value.into()), anchor_id)
        }
        Event::Scalar { value, anchor_id, .. } => (value.into(), anchor_id),
        Event::SequenceStart { anchor_id, .. } => {
            (std::iter::from_fn(|| next_node(events, anchors)).collect(), anchor_id)
        }
        Event::MappingStart { anchor_id, .. } => {
            let mut map = Map::new();
            while let Some(key) = next_node(events, anchors) {
                let key = key.as_str().map_or_else(|| key.to_string(), str::to_owned);
                assert!(!map.contains_key(&key), "{key} appears twice");
                map.insert(key, next_node(events, anchors)?);
            }
            (map.into(), anchor_id)
        }
        Event::Alias { anchor_id, .. } => return Some(anchors[&anchor_id].clone()),
        Event::SequenceEnd { .. } | Event::MappingEnd { .. } => return None,
        _ => return next_node(events, anchors),
    };
    anchors.insert(anchor, node.clone());
    Some(node)
}

/// Writes block style, with strings in double quotes and PEM as a literal block.
pub fn write(node: &Value) -> String {
    let indented = |node| write(node).lines().map(|line| format!("  {line}\n")).collect::<String>();
    match node {
        Value::Object(map) if !map.is_empty() => (map.iter())
            .map(|(key, value)| match value {
                Value::Object(inner) if !inner.is_empty() => format!("{key}:\n{}", indented(value)),
                Value::Array(items) if !items.is_empty() => format!("{key}:\n{}", write(value)),
                _ => format!("{key}: {}", write(value)),
            })
            .collect(),
        Value::Array(items) if !items.is_empty() => {
            items.iter().map(|item| format!("-{}", &indented(item)[1..])).collect()
        }
        Value::String(pem) if pem.starts_with("-----") && pem.ends_with("-\n") && !pem.contains('\r') => {
            format!("|\n  {}\n", pem.trim_end().replace('\n', "\n  "))
        }
        scalar => format!("{scalar}\n"),
    }
}
