//! The server's cost limit, and tokenwhy's own limit on work for which the server charges nothing.

use super::fault::Fault;
use super::library::Signature;
use super::types::{Class, Kind};
use super::value::Value;
use crate::version::{Feature, Version};

pub const COST_LIMIT: u64 = 1_000_000;
/// Costs this close to the limit give no verdict.
pub const MARGIN: u64 = 10_000;
pub const LIMIT_EXCEEDED: &str = "operation cancelled: actual cost limit exceeded";
pub const NEW_LIST: u64 = 10;
pub const NEW_MAP: u64 = 30;

/// In steps of a few nanoseconds or eight bytes of memory.
const WORK_LIMIT: usize = 10_000_000;

#[derive(Default)]
pub struct Meter {
    pub cost: u64,
    pub work: usize,
}

impl Meter {
    #[inline]
    pub fn charge(&mut self, cost: u64) -> Result<(), Fault> {
        self.cost = self.cost.saturating_add(cost);
        if self.cost > COST_LIMIT + MARGIN { Err(Fault::fatal(LIMIT_EXCEEDED)) } else { Ok(()) }
    }

    #[inline]
    pub fn work(&mut self, steps: usize) -> Result<(), Fault> {
        self.work = self.work.saturating_add(steps);
        if self.work > WORK_LIMIT {
            return Err(Fault::unsure(
                "the expression takes very long, in ways that the server's cost limit does not count",
            ));
        }
        Ok(())
    }

    /// Counts one pass over a string.
    #[inline]
    pub fn work_on(&mut self, value: &Value) -> Result<(), Fault> {
        self.work(match value {
            Value::Text(text) => 1 + text.len() / 8,
            Value::Bytes(bytes) => 1 + bytes.len() / 8,
            _ => 1,
        })
    }

    /// Counts the making of a list.
    pub fn work_on_elements(&mut self, count: usize) -> Result<(), Fault> {
        self.work(count.saturating_mul(4))
    }
}

/// What the server charges for a call.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Price {
    #[default]
    One,
    Free,
    /// This many passes over the first argument.
    Passes(u8),
    Concatenation,
    Comparison,
    /// An optional counts as size 1.
    ShallowComparison,
    Membership,
    Substring,
    Regex,
    Traversal,
    Join,
    NamedFormat,
    ContainsAddress {
        of_network: bool,
        parsed: bool,
    },
    /// This many times the product of two lists' sizes.
    Pairs(u8),
    ResultList,
    Range,
    Flatten,
    AllPairs,
}

impl Price {
    /// Kubernetes prices calls by name. cel-go prices by overload, and so charges 1 when the checker found several.
    pub fn of(name: &str, only: Option<&Signature>, version: Version) -> Self {
        let kind = |index: usize| only.and_then(|it| it.parameters.get(index)).map(|shape| shape.0);
        let on_text = matches!(kind(0), Some(Kind::String | Kind::Bytes));
        match name {
            "isSorted" | "sum" | "max" | "min" | "indexOf" | "lastIndexOf" => Self::Traversal,
            "ip" if kind(0) == Some(Kind::Object(Class::Cidr)) => Self::One,
            "url" | "lowerAscii" | "upperAscii" | "substring" | "trim" | "ip" | "cidr" | "isIP" | "isCIDR"
            | "quantity" | "isQuantity" | "semver" | "isSemver" | "startsWith" | "endsWith" | "strings.quote"
            | "format" => Self::Passes(1),
            "replace" | "split" | "ip.isCanonical" => Self::Passes(2),
            "join" => Self::Join,
            "find" | "findAll" => Self::Regex,
            "matches" if only.is_some_and(|it| it.is_method) => Self::Regex,
            "validate" => Self::NamedFormat,
            "containsIP" | "containsCIDR" => {
                Self::ContainsAddress { of_network: name == "containsCIDR", parsed: kind(1) == Some(Kind::String) }
            }
            "bytes" if kind(0) == Some(Kind::String) => Self::Passes(1),
            "string" if kind(0) == Some(Kind::Bytes) => Self::Passes(1),
            "@in" if kind(1) == Some(Kind::List) => Self::Membership,
            "_==_" | "_!=_" if version.has(Feature::CelOptionalsPricedByContent) => Self::Comparison,
            "_==_" | "_!=_" => Self::ShallowComparison,
            "_<_" | "_<=_" | "_>_" | "_>=_" if on_text => Self::Comparison,
            "_+_" if on_text => Self::Concatenation,
            "contains" => Self::Substring,
            "sets.contains" | "sets.intersects" => Self::Pairs(1),
            "sets.equivalent" => Self::Pairs(2),
            "slice" | "reverse" => Self::ResultList,
            "lists.range" => Self::Range,
            "flatten" => Self::Flatten,
            "distinct" | "sort" if only.is_some() => Self::AllPairs,
            _ => Self::One,
        }
    }

    /// The part of the price that the arguments decide. It is charged first, so that a costly call is never made.
    pub fn before(self, arguments: &[Value], meter: &mut Meter) -> Result<u64, Fault> {
        let size_of = |index: usize| arguments.get(index).map_or(1, size);
        let scan = |pattern: u64, text: u64| tenth(text + 1).saturating_mul(pattern.div_ceil(4));
        Ok(match (self, arguments) {
            (Self::One, _) => 1,
            (Self::Free | Self::Join | Self::ResultList, _) => 0,
            (Self::Passes(count), _) => tenth(size_of(0) * u64::from(count)),
            (Self::Concatenation, _) => tenth(size_of(0) + size_of(1)),
            (Self::Comparison, [Value::Ip(_) | Value::Cidr(_), _]) => 1,
            (Self::ShallowComparison, [Value::Optional(_), _] | [_, Value::Optional(_)]) => 1,
            (Self::Comparison | Self::ShallowComparison, _) => tenth(size_of(0).min(size_of(1))),
            (Self::Membership, _) => size_of(1),
            (Self::Substring, _) => tenth(size_of(0)).saturating_mul(tenth(size_of(1))),
            (Self::Regex, _) => scan(size_of(1), size_of(0)),
            (Self::NamedFormat, [Value::NamedFormat(format), _]) => scan(format.pattern_length, size_of(1)),
            (Self::Traversal, [first, ..]) => traversal(first, meter)?,
            (Self::ContainsAddress { of_network, parsed }, _) => {
                let masking = if of_network { tenth(size_of(0)) + 1 } else { 0 };
                tenth(2 * size_of(0)) + masking + if parsed { tenth(size_of(1)) } else { 0 }
            }
            (Self::Pairs(count), _) => 1 + size_of(0) * size_of(1) * u64::from(count),
            (Self::Range, [Value::Int(count)]) => 1 + NEW_LIST + u64::try_from(*count).unwrap_or(0),
            (Self::Range, _) => 2 + NEW_LIST,
            (Self::Flatten, [_]) => 1 + NEW_LIST + size_of(0),
            (Self::Flatten, [_, Value::Int(depth)]) => {
                // The server's price for a negative depth is negative too, and wraps round.
                let depth = u64::try_from(*depth)
                    .map_err(|_| Fault::unsure("flatten with a negative depth is not replayed"))?;
                size_of(0).saturating_mul(depth).saturating_add(1 + NEW_LIST)
            }
            (Self::AllPairs, [Value::List(list)]) => {
                let factor = if matches!(list.get(0), Some(Value::Text(_) | Value::Bytes(_))) { 2.1 } else { 2.0 };
                ((list.len() as f64).powi(2) * factor) as u64 + 1 + NEW_LIST
            }
            // The server's pricing of these takes the types for granted, even when an argument is an error.
            (Self::Flatten | Self::AllPairs, _) => return Err(Fault::fatal("internal error: interface conversion")),
            (Self::NamedFormat | Self::Traversal, _) => 1,
        })
    }

    /// The part of the price that the result decides.
    pub fn after(self, result: Option<&Value>) -> u64 {
        match self {
            Self::Join => tenth(2 * result.map_or(1, size)),
            Self::ResultList => 1 + NEW_LIST + result.map_or(1, size),
            _ => 0,
        }
    }
}

/// In floating point, as the server has it: a tenth of 30 rounds up to 4.
fn tenth(size: u64) -> u64 {
    let exact = size as f64 * 0.1;
    exact as u64 + u64::from((exact as u64 as f64) < exact)
}

fn size(value: &Value) -> u64 {
    (match value {
        Value::Text(text) if text.is_ascii() => text.len(),
        Value::Text(text) => text.chars().count(),
        Value::Bytes(bytes) => bytes.len(),
        Value::List(list) => list.len(),
        Value::Map(map) => map.written_len(),
        Value::Optional(Some(content)) => return size(content),
        Value::Ip(address) => {
            if address.is_ipv4() {
                4
            } else {
                16
            }
        }
        Value::Cidr(network) => network.prefix_len().div_ceil(8).into(),
        _ => 1,
    }) as u64
}

fn traversal(value: &Value, meter: &mut Meter) -> Result<u64, Fault> {
    meter.work(1)?;
    match value {
        Value::Text(text) => Ok(text.len() as u64 / 10),
        Value::Bytes(bytes) => Ok(bytes.len() as u64 / 10),
        Value::List(list) => list.iter().map(|item| traversal(&item, meter)).sum(),
        Value::Map(map) => {
            let entries = map.metered_entries(meter)?;
            entries.iter().flat_map(|(key, value)| [key, value]).map(|part| traversal(part, meter)).sum()
        }
        _ => Ok(1),
    }
}
