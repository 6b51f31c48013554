//! Equality and order between values.

use std::cmp::Ordering;

use super::{List, Map, Value};
use crate::cel::cost::Meter;
use crate::cel::fault::Fault;
use crate::cel::types::Kind;

/// The value of an int, a uint, or a double with no fraction.
pub fn whole_number(value: &Value) -> Option<i128> {
    match *value {
        Value::Int(number) => Some(number.into()),
        Value::Uint(number) => Some(number.into()),
        Value::Double(number) if number.fract() == 0.0 => Some(number as i128),
        _ => None,
    }
}

fn as_double(value: &Value) -> Option<f64> {
    if let Value::Double(number) = value { Some(*number) } else { whole_number(value).map(|number| number as f64) }
}

/// `None` for NaN, and for values that have no order between them.
pub fn order(left: &Value, right: &Value) -> Option<Ordering> {
    Some(match (left, right) {
        (Value::Text(left), Value::Text(right)) => (**left).cmp(right),
        (Value::Bool(left), Value::Bool(right)) => left.cmp(right),
        (Value::Bytes(left), Value::Bytes(right)) => left.cmp(right),
        (Value::Duration(left), Value::Duration(right)) => left.cmp(right),
        (Value::Timestamp(left), Value::Timestamp(right)) => left.unix_nanos().cmp(&right.unix_nanos()),
        (Value::Double(_), _) | (_, Value::Double(_)) => as_double(left)?.partial_cmp(&as_double(right)?)?,
        _ => whole_number(left)?.cmp(&whole_number(right)?),
    })
}

pub fn equal(left: &Value, right: &Value, meter: &mut Meter) -> Result<bool, Fault> {
    Ok(equal_or_error(left, right, meter)? == Some(true))
}

/// `None` where the server gives an error: Kubernetes' own types refuse to be compared with any other.
pub fn equal_or_error(left: &Value, right: &Value, meter: &mut Meter) -> Result<Option<bool>, Fault> {
    meter.work_on(left)?;
    Ok(Some(match (left, right) {
        (Value::Text(left), Value::Text(right)) => **left == **right,
        (Value::Null, _) | (_, Value::Null) => left.kind() == right.kind(),
        (Value::List(left), Value::List(right)) => lists_equal(left, right, meter)?,
        (Value::Map(left), Value::Map(right)) if left.is_lazy() && right.is_lazy() => true,
        (Value::Map(left), Value::Map(right)) if !left.is_lazy() => maps_equal(left, right, meter)?,
        (Value::Optional(Some(left)), Value::Optional(Some(right))) => return equal_or_error(left, right, meter),
        (Value::Optional(None), Value::Optional(None)) => true,
        (Value::Type(left), Value::Type(right)) => left == right,
        (Value::Url(left), Value::Url(right)) => left == right,
        (Value::Ip(left), Value::Ip(right)) => left == right,
        (Value::Cidr(left), Value::Cidr(right)) => left == right,
        (Value::Semver(left), Value::Semver(right)) => left.cmp_precedence(right).is_eq(),
        (Value::NamedFormat(left), Value::NamedFormat(right)) => left.name == right.name,
        (Value::Quantity { amount, .. }, Value::Quantity { amount: other, computed: false }) => {
            amount.compare(other).is_eq()
        }
        _ if matches!(left.kind(), Kind::Object(_)) => return Ok(None),
        _ => order(left, right) == Some(Ordering::Equal),
    }))
}

/// An error between two elements counts as equal, as it does in the server.
fn lists_equal(left: &List, right: &List, meter: &mut Meter) -> Result<bool, Fault> {
    if left.len() != right.len() {
        return Ok(false);
    }
    for (left, right) in left.in_order()?.iter().zip(right.in_order()?.iter()) {
        if equal_or_error(&left, &right, meter)? == Some(false) {
            return Ok(false);
        }
    }
    Ok(true)
}

fn maps_equal(left: &Map, right: &Map, meter: &mut Meter) -> Result<bool, Fault> {
    let entries = left.metered_entries(meter)?;
    if entries.len() != right.metered_entries(meter)?.len() {
        return Ok(false);
    }
    for (key, value) in entries {
        let Some(other) = right.find(&key, meter)? else { return Ok(false) };
        if equal_or_error(&value, &other, meter)? == Some(false) {
            return Ok(false);
        }
    }
    Ok(true)
}
