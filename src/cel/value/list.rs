//! Lists, whether they come from the input or are made by the expression.

use std::sync::Arc;

use super::{Reading, Value};
use crate::cel::fault::Fault;
use crate::go::json::Json;

#[derive(Clone, Debug)]
pub enum List<'a> {
    Json(&'a [Json], Reading),
    Names(&'a [String], Reading),
    Made(Arc<Vec<Value<'a>>>, Quirks),
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Quirks {
    /// The server holds it as a Go `[]string`, which a mapping does not accept.
    pub go_strings: bool,
    /// The server has the same elements in a random order.
    pub shuffled: bool,
}

impl<'a> Value<'a> {
    pub fn new_list(items: Vec<Self>, shuffled: bool) -> Self {
        let shuffled = shuffled && items.len() > 1;
        Self::List(List::Made(Arc::new(items), Quirks { go_strings: false, shuffled }))
    }

    pub fn go_strings(items: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let items = items.into_iter().map(|item| item.into().into()).collect();
        Self::List(List::Made(Arc::new(items), Quirks { go_strings: true, shuffled: false }))
    }
}

impl<'a> List<'a> {
    pub fn len(&self) -> usize {
        match self {
            Self::Json(items, _) => items.len(),
            Self::Names(items, _) => items.len(),
            Self::Made(items, _) => items.len(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn quirks(&self) -> Quirks {
        if let Self::Made(_, quirks) = self { *quirks } else { Quirks::default() }
    }

    pub fn is_wrapped(&self) -> bool {
        matches!(self, Self::Json(_, reading) | Self::Names(_, reading) if reading.wrapped)
    }

    /// The list, for a use that depends on the order of its elements.
    pub fn in_order(&self) -> Result<&Self, Fault> {
        if self.quirks().shuffled { Err(Fault::random_order()) } else { Ok(self) }
    }

    pub fn get(&self, index: usize) -> Option<Value<'a>> {
        match self {
            Self::Json(items, reading) => Some(Value::from_json(items.get(index)?, *reading)),
            Self::Names(items, _) => Some(items.get(index)?.as_str().into()),
            Self::Made(items, _) => items.get(index).cloned(),
        }
    }

    /// The elements as the server gets them by index.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Value<'a>> + ExactSizeIterator {
        (0..self.len()).map(|index| self.get(index).unwrap_or(Value::Null))
    }

    /// The list that the server iterates over.
    pub fn unwrapped(self) -> Self {
        match self {
            Self::Json(items, reading) => Self::Json(items, reading.unwrapped()),
            Self::Names(items, reading) => Self::Names(items, reading.unwrapped()),
            made => made,
        }
    }

    pub fn into_vec(self) -> Vec<Value<'a>> {
        match self {
            Self::Made(items, _) => Arc::unwrap_or_clone(items),
            _ => self.iter().collect(),
        }
    }
}
