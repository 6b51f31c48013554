//! Parser events to a tree, within limits that no alias can get around.

use std::collections::HashMap;
use std::sync::Arc;

use base64::prelude::*;
use granit_parser::{Event, Parser, ScalarStyle, Span, Tag};

use super::disguise::Disguised;
use super::{Node, Value, scalar};
use crate::go::json;
use crate::source::{Location, Source, Style};

const MAX_DEPTH: usize = 128;
pub const MAX_NODES: usize = 1_000_000;
const MAX_ALIASED_TEXT: usize = 64 << 20;
/// Each place that has to be mended for the parser costs another reading of the file.
const MAX_REREAD_TEXT: usize = 16 << 20;

#[derive(Clone, Debug)]
pub struct Error {
    pub message: String,
    pub at: Location,
    /// One of tokenwhy's limits, not a fault in the YAML.
    pub is_limit: bool,
}

/// The documents up to the first error. Empty ones are null.
#[derive(Debug)]
pub struct Stream {
    pub documents: Vec<Node>,
    pub error: Option<Error>,
}

pub fn parse(source: &Arc<Source>) -> Stream {
    parse_up_to(source, MAX_NODES)
}

pub(super) fn options() -> granit_parser::Options {
    granit_parser::options! {
        bom_inside_document_as_content: true,
        block_scalar_eof_without_line_feed: true,
        block_scalar_indent_at_least_one: true,
    }
}

pub fn parse_up_to(source: &Arc<Source>, max_nodes: usize) -> Stream {
    let text =
        if source.is_json() { json::with_sound_unicode(source.text.as_bytes()) } else { source.text.as_str().into() };
    let mut disguised = Disguised::new(text);
    let mut retries = 0..MAX_REREAD_TEXT / source.text.len().max(1);
    loop {
        let (stream, stopped_at) = read(source, &disguised, max_nodes);
        if !stopped_at
            .is_some_and(|(offset, is_in_brackets)| retries.next().is_some() && disguised.mend(offset, is_in_brackets))
        {
            return stream;
        }
    }
}

/// Also gives the offset of a syntax error in the disguised text, and whether it lies between brackets.
fn read(source: &Arc<Source>, disguised: &Disguised, max_nodes: usize) -> (Stream, Option<(usize, bool)>) {
    let (open, anchors, size) = (Vec::new(), HashMap::new(), Size::default());
    let mut builder = Builder { source, disguised, max_nodes, open, anchors, size, aliased_text: 0 };
    let (mut documents, mut stopped_at) = (Vec::new(), None);
    let error = Parser::new_from_str_with_options(&disguised.text, options()).try_for_each(|event| {
        let (event, span) = event.map_err(|error| {
            stopped_at = error.marker().byte_offset();
            let at = Location::on_line(source, disguised.offset(stopped_at.unwrap_or(0)));
            // The parser looks ahead, so it can meet its own deeper limit before ours is reached.
            let is_limit = error.info().contains("recursion limit");
            Error { message: if is_limit { too_deep() } else { error.info() }, at, is_limit }
        })?;
        documents.extend(builder.take(event, span)?);
        Ok(())
    });
    let is_in_brackets = builder.open.last().is_some_and(|open| open.at.written().starts_with(['[', '{']));
    (Stream { documents, error: error.err() }, stopped_at.map(|offset| (offset, is_in_brackets)))
}

fn too_deep() -> String {
    format!("it is nested deeper than {MAX_DEPTH} levels, the limit for YAML")
}

/// What a node amounts to with its aliases expanded.
#[derive(Clone, Copy, Default)]
struct Size {
    nodes: usize,
    text: usize,
    depth: usize,
}

struct Collection {
    is_map: bool,
    anchor: usize,
    at: Location,
    children: Vec<Node>,
    size_before: Size,
    depth: usize,
}

struct Builder<'a> {
    source: &'a Arc<Source>,
    disguised: &'a Disguised<'a>,
    max_nodes: usize,
    open: Vec<Collection>,
    anchors: HashMap<usize, (Node, Size)>,
    size: Size,
    aliased_text: usize,
}

impl Builder<'_> {
    /// Returns a document when this event completes one.
    fn take(&mut self, event: Event, span: Span) -> Result<Option<Node>, Error> {
        let disguised = self.disguised;
        let original =
            |span: Span| span.byte_range().map(|range| disguised.offset(range.start)..disguised.offset(range.end));
        let range = original(span).unwrap_or(0..0);
        let at = Location::new(self.source, range.clone(), Style::Bare);
        let fault = |message: &str| Error { message: message.to_owned(), at: at.clone(), is_limit: false };
        let (node, anchor, size) = match event {
            Event::SequenceStart { anchor_id: anchor, .. } | Event::MappingStart { anchor_id: anchor, .. } => {
                let (is_map, size_before) = (matches!(event, Event::MappingStart { .. }), self.size);
                self.grow(Size { nodes: 1, text: 0, depth: 1 }, &at)?;
                self.open.push(Collection { is_map, anchor, at, children: Vec::new(), size_before, depth: 1 });
                return Ok(None);
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                let Some(closed) = self.open.pop() else { return Ok(None) };
                let (before, anchor) = (closed.size_before, closed.anchor);
                let size = Size {
                    nodes: self.size.nodes - before.nodes,
                    text: self.size.text - before.text,
                    depth: closed.depth,
                };
                (close(closed)?, anchor, size)
            }
            Event::Scalar { value, style, anchor_id, tag, .. } => {
                let size = Size { nodes: 1, text: value.len(), depth: 0 };
                self.grow(size, &at)?;
                let value = disguised.restore(&value, matches!(style, ScalarStyle::DoubleQuoted { .. }));
                // An empty plain scalar is reported as "~" or "", over no bytes.
                let text = if range.is_empty() && matches!(style, ScalarStyle::Plain { .. }) { "" } else { &value };
                let value = typed(text, style, tag.as_deref()).map_err(|message| fault(&message))?;
                let (start, style) = match (style, span.tag_span().and_then(original)) {
                    (_, Some(tag)) if tag.start <= range.start => (tag.start..range.end.max(tag.end), Style::Bare),
                    (ScalarStyle::SingleQuoted { .. }, _) => (range, Style::SingleQuoted),
                    (ScalarStyle::DoubleQuoted { .. }, _) => (range, Style::DoubleQuoted),
                    _ => (range, Style::Bare),
                };
                (Node { value, at: Location::new(self.source, start, style) }, anchor_id, size)
            }
            Event::Alias { anchor_id, .. } => {
                let (node, size) =
                    self.anchors.get(&anchor_id).cloned().ok_or_else(|| fault("an anchor's value contains itself"))?;
                self.aliased_text += size.text;
                self.grow(size, &at)?;
                (node, 0, size)
            }
            _ => return Ok(None),
        };
        if anchor != 0 {
            self.anchors.insert(anchor, (node.clone(), size));
        }
        let Some(parent) = self.open.last_mut() else { return Ok(Some(node)) };
        parent.depth = parent.depth.max(size.depth + 1);
        parent.children.push(node);
        Ok(None)
    }

    fn grow(&mut self, by: Size, at: &Location) -> Result<(), Error> {
        self.size.nodes += by.nodes;
        self.size.text += by.text;
        let message = if self.open.len() + by.depth > MAX_DEPTH {
            too_deep()
        } else if self.size.nodes > self.max_nodes {
            format!("it has more than {} nodes once aliases are expanded, the limit for YAML", self.max_nodes)
        } else if self.aliased_text > MAX_ALIASED_TEXT {
            format!("its aliases expand to more than {} MiB, the limit for YAML", MAX_ALIASED_TEXT >> 20)
        } else {
            return Ok(());
        };
        Err(Error { message, at: at.clone(), is_limit: true })
    }
}

fn typed(text: &str, style: ScalarStyle, tag: Option<&Tag>) -> Result<Value, String> {
    let Some(tag) = tag else {
        return Ok(if matches!(style, ScalarStyle::Plain { .. }) {
            scalar::resolve(text)
        } else {
            Value::String(text.into())
        });
    };
    match (tag.suffix_in_namespace("tag:yaml.org,2002:").as_deref(), scalar::resolve(text)) {
        (Some("null"), value @ Value::Null)
        | (Some("bool"), value @ Value::Bool(_))
        | (Some("int" | "float"), value @ Value::Number(_)) => Ok(value),
        (Some(name @ ("null" | "bool" | "int" | "float")), _) => Err(format!("this value cannot be read as !!{name}")),
        (Some("binary"), _) => match BASE64_STANDARD.decode(text.replace(['\r', '\n'], "")) {
            Ok(bytes) => Ok(Value::String(String::from_utf8_lossy(&bytes).into())),
            Err(_) => Err("a !!binary value is not base64".to_owned()),
        },
        _ => Ok(Value::String(text.into())),
    }
}

/// A collection is located by its first child: its own text may be long, and hold secrets.
fn close(collection: Collection) -> Result<Node, Error> {
    let at = collection.children.first().map_or(collection.at, |first| first.at.clone());
    if !collection.is_map {
        return Ok(Node { value: Value::List(collection.children.into()), at });
    }
    let (mut entries, mut children) =
        (Vec::with_capacity(collection.children.len() / 2), collection.children.into_iter());
    while let (Some(key), Some(mut value)) = (children.next(), children.next()) {
        if key.at.written() != "<<" {
            let is_scalar = !matches!(value.value, Value::List(_) | Value::Map(_));
            value.at =
                if is_scalar && !value.at.written().is_empty() { value.at.after_key(&key.at) } else { key.at.clone() };
            entries.push((key, value));
            continue;
        }
        let merged = if matches!(value.value, Value::List(_)) { value.items() } else { std::slice::from_ref(&value) };
        if !merged.iter().all(Node::is_map) {
            return Err(Error { message: "only maps can be merged with <<".to_owned(), at: key.at, is_limit: false });
        }
        entries.extend(merged.iter().rev().flat_map(Node::entries).cloned());
    }
    Ok(Node { value: Value::Map(entries.into()), at })
}
