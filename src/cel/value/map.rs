//! Maps, whether they come from the input or are made by the expression.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::compare::whole_number;
use super::{List, Reading, Value};
use crate::cel::Input;
use crate::cel::cost::Meter;
use crate::cel::fault::Fault;
use crate::cel::spelling::unescape_field;
use crate::cel::types::{Class, Kind};
use crate::go::json::Object;
use crate::identity::Identity;

const USER_FIELDS: [&str; 4] = ["username", "uid", "groups", "extra"];
const LAZY_READING: Reading = Reading { doubles: true, wrapped: true };
const PLAIN_READING: Reading = Reading { doubles: false, wrapped: false };

#[derive(Clone, Debug)]
pub enum Map<'a> {
    /// `claims` as an object that can be indexed and iterated, but is no map to `size`, `in` or `==`.
    LazyClaims(&'a Object),
    /// `user`, which is such an object when it is wrapped.
    User(&'a Identity, Reading),
    Json(&'a Object, Reading),
    Extra(&'a BTreeMap<String, Vec<String>>, Reading),
    Made(Arc<Entries<'a>>),
}

pub type Entries<'a> = BTreeMap<Key, Value<'a>>;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Key {
    Null,
    Bool(bool),
    Int(i64),
    Uint(u64),
    DoubleBits(u64),
    Text(String),
}

impl Key {
    /// Go panics when it is asked to hash one of these.
    pub fn require_hashable(value: &Value) -> Result<(), Fault> {
        if matches!(value, Value::Bytes(_) | Value::Semver(_) | Value::NamedFormat(_)) {
            return Err(Fault::fatal(format!(
                "internal error: runtime error: hash of unhashable type {}",
                value.kind().name()
            )));
        }
        Ok(())
    }

    pub fn new(value: &Value) -> Result<Self, Fault> {
        Self::require_hashable(value)?;
        Ok(match value {
            Value::Null => Self::Null,
            Value::Bool(value) => Self::Bool(*value),
            Value::Int(number) => Self::Int(*number),
            Value::Uint(number) => Self::Uint(*number),
            // Adding zero turns -0.0 into 0.0.
            Value::Double(number) if !number.is_nan() => Self::DoubleBits((number + 0.0).to_bits()),
            Value::Text(text) => Self::Text(text.to_string()),
            _ => return Err(Fault::unsure(format!("{} as the key of a map is not replayed", value.shown()))),
        })
    }

    fn value<'a>(&self) -> Value<'a> {
        match self {
            Self::Null => Value::Null,
            Self::Bool(value) => Value::Bool(*value),
            Self::Int(number) => Value::Int(*number),
            Self::Uint(number) => Value::Uint(*number),
            Self::DoubleBits(bits) => Value::Double(f64::from_bits(*bits)),
            Self::Text(text) => text.clone().into(),
        }
    }

    /// The entry for `key`. A whole number also finds an int or uint of the same value.
    pub fn find_in<'e, 'a>(entries: &'e Entries<'a>, key: &Value) -> Result<Option<&'e Value<'a>>, Fault> {
        if !entries.is_empty() {
            Self::require_hashable(key)?;
        }
        let exact = Self::new(key).ok();
        let whole = whole_number(key);
        let signed = whole.and_then(|number| number.try_into().ok()).map(Self::Int);
        let unsigned = whole.and_then(|number| number.try_into().ok()).map(Self::Uint);
        Ok([exact, signed, unsigned].iter().flatten().find_map(|key| entries.get(key)))
    }
}

impl<'a> Map<'a> {
    pub fn of_input(input: Input<'a>, lazy: bool) -> Self {
        match input {
            Input::Claims(claims) if lazy => Self::LazyClaims(claims),
            Input::Claims(claims) => Self::Json(claims, PLAIN_READING),
            Input::User(user) => Self::User(user, if lazy { LAZY_READING } else { PLAIN_READING }),
        }
    }

    pub fn kind(&self) -> Kind {
        match self {
            Self::LazyClaims(_) => Kind::Object(Class::Claims),
            Self::User(_, reading) if reading.wrapped => Kind::Object(Class::User),
            _ => Kind::Map,
        }
    }

    pub fn is_lazy(&self) -> bool {
        self.kind() != Kind::Map
    }

    pub fn is_wrapped(&self) -> bool {
        match self {
            Self::LazyClaims(_) => true,
            Self::User(_, reading) | Self::Json(_, reading) | Self::Extra(_, reading) => reading.wrapped,
            Self::Made(_) => false,
        }
    }

    pub fn unwrapped(self) -> Self {
        match self {
            Self::Json(object, reading) => Self::Json(object, reading.unwrapped()),
            Self::Extra(extra, reading) => Self::Extra(extra, reading.unwrapped()),
            other => other,
        }
    }

    /// How many entries it was written with, repeated keys included.
    pub fn written_len(&self) -> usize {
        match self {
            Self::LazyClaims(object) | Self::Json(object, _) => object.0.len(),
            Self::User(..) => USER_FIELDS.len(),
            Self::Extra(extra, _) => extra.len(),
            Self::Made(entries) => entries.len(),
        }
    }

    pub fn find(&self, key: &Value, meter: &mut Meter) -> Result<Option<Value<'a>>, Fault> {
        if let Self::Made(entries) = self {
            meter.work_on(key)?;
            return Ok(Key::find_in(entries, key)?.cloned());
        }
        let Value::Text(name) = key else { return if self.is_lazy() { Err(Fault::no_overload()) } else { Ok(None) } };
        meter.work(self.written_len() / 4 + name.len() / 16)?;
        if !self.is_wrapped() || !name.as_bytes().windows(2).any(|pair| pair == b"__") {
            return Ok(self.named(name));
        }
        Ok(match unescape_field(name) {
            Some(plain) => self.named(&plain),
            None if self.is_lazy() => None,
            None => self.named(name),
        })
    }

    fn named(&self, name: &str) -> Option<Value<'a>> {
        Some(match *self {
            Self::LazyClaims(object) => Value::from_json(object.get(name)?, LAZY_READING),
            Self::Json(object, reading) => Value::from_json(object.get(name)?, reading),
            Self::Extra(extra, reading) => Value::List(List::Names(extra.get(name)?, reading)),
            Self::User(user, reading) => match name {
                "username" => user.username.as_str().into(),
                "uid" => user.uid.as_str().into(),
                "groups" => Value::List(List::Names(&user.groups, reading)),
                "extra" => Value::Map(Self::Extra(&user.extra, reading)),
                _ => return None,
            },
            Self::Made(_) => return None,
        })
    }

    /// Each key once, with its value, in a fixed order. The server's order is random.
    pub fn entries(&self) -> Vec<(Value<'a>, Value<'a>)> {
        let entry = |name: &'a str| Some((name.into(), self.named(name)?));
        let members = |object: &'a Object, reading| {
            let last_wins: BTreeMap<_, _> = object.0.iter().map(|(key, value)| (key.as_str(), value)).collect();
            last_wins.into_iter().map(|(key, value)| (key.into(), Value::from_json(value, reading))).collect()
        };
        match *self {
            Self::LazyClaims(object) => members(object, LAZY_READING),
            Self::Json(object, reading) => members(object, reading),
            Self::User(..) => USER_FIELDS.into_iter().filter_map(entry).collect(),
            Self::Extra(extra, _) => extra.keys().filter_map(|key| entry(key)).collect(),
            Self::Made(ref entries) => entries.iter().map(|(key, value)| (key.value(), value.clone())).collect(),
        }
    }

    /// [`Self::entries`], counted as work.
    pub fn metered_entries(&self, meter: &mut Meter) -> Result<Vec<(Value<'a>, Value<'a>)>, Fault> {
        meter.work(self.written_len() * 8)?;
        let entries = self.entries();
        entries.iter().try_for_each(|(key, _)| meter.work_on(key))?;
        Ok(entries)
    }
}
