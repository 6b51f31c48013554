//! Run-time values. They borrow from the token and from the expression wherever they can.

mod compare;
mod list;
mod map;

use std::net::IpAddr;
use std::ops::Deref;
use std::sync::Arc;

pub use compare::{equal, equal_or_error, order, whole_number};
use ipnet::IpNet;
pub use list::List;
pub use map::{Entries, Key, Map};

use super::fault::Fault;
use super::library::NamedFormat;
use super::types::{Class, Kind};
use crate::go::json::Json;
use crate::go::quantity::Quantity;
use crate::go::time::Time;
use crate::go::url::Url;
use crate::go::{float, quote};

#[derive(Clone, Debug)]
pub enum Value<'a> {
    Null,
    Bool(bool),
    Int(i64),
    Uint(u64),
    Double(f64),
    Text(Text<'a>),
    Bytes(Arc<[u8]>),
    /// In nanoseconds.
    Duration(i64),
    Timestamp(Time),
    List(List<'a>),
    Map(Map<'a>),
    Optional(Option<Arc<Value<'a>>>),
    Type(Kind),
    Url(Arc<Url>),
    Ip(IpAddr),
    Cidr(IpNet),
    /// The server holds a sum or difference by pointer, and then finds it equal to nothing on the right of `==`.
    Quantity {
        amount: Arc<Quantity>,
        computed: bool,
    },
    Semver(Arc<semver::Version>),
    NamedFormat(&'static NamedFormat),
}

#[derive(Clone, Debug)]
pub enum Text<'a> {
    Borrowed(&'a str),
    Shared(Arc<String>),
}

/// How the server presents a part of its input.
#[derive(Clone, Copy, Debug)]
pub struct Reading {
    /// Every number is a double.
    pub doubles: bool,
    /// It is wrapped so that `__dot__` and the like work in keys. Iterating sheds the wrapper.
    pub wrapped: bool,
}

impl Reading {
    fn unwrapped(self) -> Self {
        Self { wrapped: false, ..self }
    }
}

/// Accessors that fail as the server does on a value of another type.
macro_rules! accessors {
    ($($name:ident: $variant:ident -> $type:ty,)*) => {$(
        pub fn $name(&self) -> Result<&$type, Fault> {
            if let Self::$variant(inner) = self { Ok(inner) } else { Err(Fault::no_overload()) }
        }
    )*};
}

impl<'a> Value<'a> {
    accessors! {
        boolean: Bool -> bool,
        int: Int -> i64,
        text: Text -> str,
        list: List -> List<'a>,
        optional: Optional -> Option<Arc<Value<'a>>>,
        url: Url -> Url,
        ip: Ip -> IpAddr,
        cidr: Cidr -> IpNet,
        semver: Semver -> semver::Version,
    }

    pub fn from_json(json: &'a Json, reading: Reading) -> Self {
        match json {
            Json::Null => Self::Null,
            Json::Bool(value) => Self::Bool(*value),
            Json::Int(number) if reading.doubles => Self::Double(*number as f64),
            Json::Int(number) => Self::Int(*number),
            Json::Float(number) => Self::Double(*number),
            Json::String(text) => text.as_str().into(),
            Json::Array(items) => Self::List(List::Json(items, reading)),
            Json::Object(object) => Self::Map(Map::Json(object, reading)),
        }
    }

    pub fn some(value: Option<Self>) -> Self {
        Self::Optional(value.map(Arc::new))
    }

    pub fn kind(&self) -> Kind {
        match self {
            Self::Null => Kind::Null,
            Self::Bool(_) => Kind::Bool,
            Self::Int(_) => Kind::Int,
            Self::Uint(_) => Kind::Uint,
            Self::Double(_) => Kind::Double,
            Self::Text(_) => Kind::String,
            Self::Bytes(_) => Kind::Bytes,
            Self::Duration(_) => Kind::Duration,
            Self::Timestamp(_) => Kind::Timestamp,
            Self::List(_) => Kind::List,
            Self::Map(map) => map.kind(),
            Self::Optional(_) => Kind::Optional,
            Self::Type(_) => Kind::Type,
            Self::Url(_) => Kind::Object(Class::Url),
            Self::Ip(_) => Kind::Object(Class::Ip),
            Self::Cidr(_) => Kind::Object(Class::Cidr),
            Self::Quantity { .. } => Kind::Object(Class::Quantity),
            Self::Semver(_) => Kind::Object(Class::Semver),
            Self::NamedFormat(_) => Kind::Object(Class::NamedFormat),
        }
    }

    /// A copy that borrows a constant's text instead of counting references to it.
    pub fn borrowed(&'a self) -> Self {
        if let Self::Text(text) = self { Self::Text(Text::Borrowed(text)) } else { self.clone() }
    }

    /// The same list or map without the wrapper that `Reading` describes.
    pub fn unwrapped(self) -> Self {
        match self {
            Self::List(list) => Self::List(list.unwrapped()),
            Self::Map(map) => Self::Map(map.unwrapped()),
            other => other,
        }
    }

    /// The Go string underneath, which the server also finds in an optional and in a type.
    pub fn native_text(&self) -> Result<&str, Fault> {
        match self {
            Self::Optional(Some(inner)) => inner.native_text(),
            Self::Type(kind) => Ok(kind.name()),
            _ => self.text(),
        }
    }

    /// As Go's `%v` prints a scalar.
    pub fn printed(&self) -> String {
        match self {
            Self::Text(text) => text.to_string(),
            Self::Double(number) => float::general(*number),
            Self::Uint(number) => number.to_string(),
            _ => self.shown(),
        }
    }

    /// Short, and safe for a terminal.
    pub fn shown(&self) -> String {
        self.shown_within(2)
    }

    fn shown_within(&self, depth: usize) -> String {
        let most = [0, 3, 8][depth];
        let abridged = |mut parts: Vec<String>, total: usize| {
            parts.extend(
                (total > most).then(|| if most == 0 { "…".into() } else { format!("… {} more", total - most) }),
            );
            parts.join(", ")
        };
        match self {
            Self::Null => "null".into(),
            Self::Bool(value) => value.to_string(),
            Self::Int(number) => number.to_string(),
            Self::Uint(number) => format!("{number}u"),
            Self::Double(number) => format!("{number:?}"),
            Self::Text(text) if text.len() > 120 => quote(&text[..text.floor_char_boundary(100)]) + "…",
            Self::Text(text) => quote(text),
            Self::Bytes(bytes) => format!("b\"{}\"", bytes[..bytes.len().min(40)].escape_ascii()),
            Self::Duration(nanos) => format!("{:#}", jiff::SignedDuration::from_nanos(*nanos)),
            Self::Timestamp(time) => time.format(),
            Self::List(list) => {
                let items = list.iter().take(most).map(|item| item.shown_within(depth - 1));
                format!("[{}]", abridged(items.collect(), list.len()))
            }
            Self::Map(map) => {
                let entries = map.entries();
                let show = |(key, value): &(Self, Self)| format!("{}: {}", key.shown(), value.shown_within(depth - 1));
                format!("{{{}}}", abridged(entries.iter().take(most).map(show).collect(), entries.len()))
            }
            Self::Optional(None) => "optional.none()".into(),
            Self::Optional(Some(inner)) if depth > 0 => format!("optional.of({})", inner.shown_within(depth - 1)),
            Self::Type(kind) => kind.name().into(),
            Self::Ip(address) => address.to_string(),
            Self::Cidr(network) => network.to_string(),
            Self::Semver(version) => version.to_string(),
            Self::Quantity { amount, .. } => amount.approximate().to_string(),
            Self::Optional(_) | Self::Url(_) | Self::NamedFormat(_) => self.kind().with_article(),
        }
    }
}

impl<'a> From<&'a str> for Value<'a> {
    fn from(text: &'a str) -> Self {
        Self::Text(Text::Borrowed(text))
    }
}

impl From<String> for Value<'_> {
    fn from(text: String) -> Self {
        Self::Text(Text::Shared(Arc::new(text)))
    }
}

impl From<bool> for Value<'_> {
    fn from(value: bool) -> Self {
        Self::Bool(value)
    }
}

impl Text<'_> {
    pub fn into_string(self) -> String {
        match self {
            Self::Borrowed(text) => text.to_owned(),
            Self::Shared(text) => Arc::unwrap_or_clone(text),
        }
    }
}

impl Deref for Text<'_> {
    type Target = str;

    fn deref(&self) -> &str {
        match self {
            Self::Borrowed(text) => text,
            Self::Shared(text) => text,
        }
    }
}
