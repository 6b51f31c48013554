//! Resource quantities such as `500Mi`.

use std::cmp::Ordering;
use std::sync::Arc;

use super::{Function, Signature, define, function, method};
use crate::cel::fault::{Fault, Outcome};
use crate::cel::types::shapes::*;
use crate::cel::types::{Class, Shape};
use crate::cel::value::Value;
use crate::go::quantity::{Quantity, Refusal};

const QUANTITY: Shape = object(Class::Quantity);
const COMPARISON: &[Signature] = &[method(&[QUANTITY, QUANTITY], BOOL)];
const ARITHMETIC: &[Signature] = &[method(&[QUANTITY, QUANTITY], QUANTITY), method(&[QUANTITY, INT], QUANTITY)];

pub const FUNCTIONS: &[Function] = &[
    define("quantity", &[function(&[STRING], QUANTITY)], |args, _| {
        let malformed = "quantities must match the regular expression '^([+-]?[0-9.]+)([eEinumkKMGTP]*[-+]?[0-9]*)$'";
        let amount = parse(&args[0])?.ok_or_else(|| Fault::error(malformed))?;
        Ok(Value::Quantity { amount: Arc::new(amount), computed: false })
    }),
    define("isQuantity", &[function(&[STRING], BOOL)], |args, _| Ok(parse(&args[0])?.is_some().into())),
    define("sign", &[function(&[QUANTITY], INT)], |args, _| {
        Ok(Value::Int(amount(&args[0])?.compare(&0.into()) as i64))
    }),
    define("isGreaterThan", COMPARISON, |args, _| Ok(compare(args)?.is_gt().into())),
    define("isLessThan", COMPARISON, |args, _| Ok(compare(args)?.is_lt().into())),
    define("compareTo", &[method(&[QUANTITY, QUANTITY], INT)], |args, _| Ok(Value::Int(compare(args)? as i64))),
    define("asApproximateFloat", &[method(&[QUANTITY], DOUBLE)], |args, _| {
        Ok(Value::Double(amount(&args[0])?.approximate()))
    }),
    define("isInteger", &[method(&[QUANTITY], BOOL)], |args, _| Ok(amount(&args[0])?.as_integer().is_some().into())),
    define("asInteger", &[method(&[QUANTITY], INT)], |args, _| {
        amount(&args[0])?.as_integer().map(Value::Int).ok_or_else(|| Fault::error("cannot convert value to integer"))
    }),
    define("add", ARITHMETIC, |args, _| sum(args, amount(&args[1])?)),
    define("sub", ARITHMETIC, |args, _| sum(args, amount(&args[1])?.negated())),
];

fn parse(text: &Value) -> Result<Option<Quantity>, Fault> {
    match Quantity::parse(text.text()?) {
        Err(Refusal::Enormous) => Err(Fault::unsure("a quantity with so many digits is not replayed")),
        parsed => Ok(parsed.ok()),
    }
}

fn amount(value: &Value) -> Result<Quantity, Fault> {
    match value {
        Value::Quantity { amount, .. } => Ok(Quantity::clone(amount)),
        other => other.int().map(|&number| number.into()),
    }
}

fn compare(args: &[Value]) -> Result<Ordering, Fault> {
    Ok(amount(&args[0])?.compare(&amount(&args[1])?))
}

fn sum<'a>(args: &[Value], addend: Quantity) -> Outcome<'a> {
    Ok(Value::Quantity { amount: Arc::new(amount(&args[0])?.plus(addend)), computed: true })
}
