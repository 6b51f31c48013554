//! Arithmetic, comparison, `in` and `size`.

use std::cmp::Ordering;

use super::time::shifted;
use super::{Context, Function, Signature, define, function, method};
use crate::cel::fault::{Fault, Outcome};
use crate::cel::types::shapes::*;
use crate::cel::value::{Key, List, Value, equal, equal_or_error, order};

const ORDERED: &[Signature] = &[
    function(&[BOOL, BOOL], BOOL),
    function(&[INT, INT], BOOL),
    function(&[INT, DOUBLE], BOOL),
    function(&[INT, UINT], BOOL),
    function(&[UINT, UINT], BOOL),
    function(&[UINT, DOUBLE], BOOL),
    function(&[UINT, INT], BOOL),
    function(&[DOUBLE, DOUBLE], BOOL),
    function(&[DOUBLE, INT], BOOL),
    function(&[DOUBLE, UINT], BOOL),
    function(&[STRING, STRING], BOOL),
    function(&[BYTES, BYTES], BOOL),
    function(&[TIMESTAMP, TIMESTAMP], BOOL),
    function(&[DURATION, DURATION], BOOL),
];
const ADD: &[Signature] = &[
    function(&[BYTES, BYTES], BYTES),
    function(&[DOUBLE, DOUBLE], DOUBLE),
    function(&[DURATION, DURATION], DURATION),
    function(&[DURATION, TIMESTAMP], TIMESTAMP),
    function(&[TIMESTAMP, DURATION], TIMESTAMP),
    function(&[INT, INT], INT),
    function(&[LIST_A, LIST_A], LIST_A),
    function(&[STRING, STRING], STRING),
    function(&[UINT, UINT], UINT),
];
const SUBTRACT: &[Signature] = &[
    function(&[DOUBLE, DOUBLE], DOUBLE),
    function(&[DURATION, DURATION], DURATION),
    function(&[INT, INT], INT),
    function(&[TIMESTAMP, DURATION], TIMESTAMP),
    function(&[TIMESTAMP, TIMESTAMP], DURATION),
    function(&[UINT, UINT], UINT),
];
const NUMERIC: &[Signature] =
    &[function(&[DOUBLE, DOUBLE], DOUBLE), function(&[INT, INT], INT), function(&[UINT, UINT], UINT)];
const SIZE: &[Signature] = &[
    function(&[BYTES], INT),
    method(&[BYTES], INT),
    function(&[LIST_A], INT),
    method(&[LIST_A], INT),
    function(&[MAP_AB], INT),
    method(&[MAP_AB], INT),
    function(&[STRING], INT),
    method(&[STRING], INT),
];

pub const FUNCTIONS: &[Function] = &[
    define("!_", &[function(&[BOOL], BOOL)], |args, _| Ok((!args[0].boolean()?).into())).unguarded(),
    define("-_", &[function(&[DOUBLE], DOUBLE), function(&[INT], INT)], negate).unguarded(),
    define("_==_", &[function(&[A, A], BOOL)], |args, context| {
        equal_or_error(&args[0], &args[1], &mut context.meter)?.map(Value::Bool).ok_or_else(Fault::no_overload)
    })
    .unguarded(),
    define("_!=_", &[function(&[A, A], BOOL)], |args, context| {
        Ok((!equal(&args[0], &args[1], &mut context.meter)?).into())
    })
    .unguarded(),
    define("_<_", ORDERED, |args, context| compare(args, context, Ordering::is_lt)).unguarded(),
    define("_<=_", ORDERED, |args, context| compare(args, context, Ordering::is_le)).unguarded(),
    define("_>_", ORDERED, |args, context| compare(args, context, Ordering::is_gt)).unguarded(),
    define("_>=_", ORDERED, |args, context| compare(args, context, Ordering::is_ge)).unguarded(),
    define("_+_", ADD, add).unguarded(),
    define("_-_", SUBTRACT, subtract).unguarded(),
    define("_*_", NUMERIC, |args, context| arithmetic(args, context, i128::checked_mul, |a, b| a * b)).unguarded(),
    define("_/_", NUMERIC, divide).unguarded(),
    define("_%_", NUMERIC.split_at(1).1, remainder).unguarded(),
    define("@in", &[function(&[A, LIST_A], BOOL), function(&[A, MAP_AB], BOOL)], is_in).unguarded(),
    define("size", SIZE, size).unguarded(),
];

pub static IN_SET: Function = define("@in", &[function(&[A, LIST_A], BOOL)], |args, context| {
    Key::require_hashable(&args[0]).and_then(|()| is_in(args, context))
})
.unguarded();

pub fn overflow() -> Fault {
    Fault::error("integer overflow")
}

pub fn unsigned_overflow() -> Fault {
    Fault::error("unsigned integer overflow")
}

fn narrow<T: TryFrom<i128>>(wide: Option<i128>) -> Option<T> {
    wide?.try_into().ok()
}

fn arithmetic<'a>(
    args: &[Value<'a>],
    context: &Context,
    whole: fn(i128, i128) -> Option<i128>,
    double: fn(f64, f64) -> f64,
) -> Outcome<'a> {
    match *args {
        [Value::Int(a), Value::Int(b)] => narrow(whole(a.into(), b.into())).map(Value::Int).ok_or_else(overflow),
        [Value::Uint(a), Value::Uint(b)] => {
            narrow(whole(a.into(), b.into())).map(Value::Uint).ok_or_else(unsigned_overflow)
        }
        [Value::Double(a), Value::Double(b)] => Ok(Value::Double(double(a, b))),
        [Value::Int(_) | Value::Uint(_) | Value::Double(_), _] => Err(Fault::no_overload()),
        _ => Err(context.unsupported(&args[0])),
    }
}

pub fn add<'a>(args: &[Value<'a>], context: &mut Context<'a>) -> Outcome<'a> {
    match args {
        [Value::Text(a), Value::Text(b)] => Ok([&**a, &**b].concat().into()),
        [Value::Bytes(a), Value::Bytes(b)] => Ok(Value::Bytes([&**a, &**b].concat().into())),
        [Value::List(a), Value::List(_)] if a.is_empty() => Ok(args[1].clone()),
        [Value::List(_), Value::List(b)] if b.is_empty() => Ok(args[0].clone().unwrapped()),
        [Value::List(a), Value::List(b)] => {
            context.meter.work_on_elements(a.len() + b.len())?;
            let items = a.clone().unwrapped().iter().chain(b.iter()).collect();
            Ok(Value::new_list(items, a.quirks().shuffled || b.quirks().shuffled))
        }
        [Value::Duration(a), Value::Duration(b)] => a.checked_add(*b).map(Value::Duration).ok_or_else(overflow),
        [Value::Timestamp(time), Value::Duration(by)] | [Value::Duration(by), Value::Timestamp(time)] => {
            shifted(*time, i128::from(*by))
        }
        [Value::List(_) | Value::Bytes(_), _] => Err(Fault::no_overload()),
        _ => arithmetic(args, context, i128::checked_add, |a, b| a + b),
    }
}

fn subtract<'a>(args: &[Value<'a>], context: &mut Context<'a>) -> Outcome<'a> {
    let nanos = match *args {
        [Value::Timestamp(time), Value::Duration(by)] if by != i64::MIN => return shifted(time, -i128::from(by)),
        [Value::Timestamp(_), Value::Duration(_)] => None,
        [Value::Timestamp(a), Value::Timestamp(b)] => narrow(Some(a.unix_nanos() - b.unix_nanos())),
        [Value::Duration(a), Value::Duration(b)] => a.checked_sub(b),
        _ => return arithmetic(args, context, i128::checked_sub, |a, b| a - b),
    };
    nanos.map(Value::Duration).ok_or_else(overflow)
}

fn divide<'a>(args: &[Value<'a>], context: &mut Context<'a>) -> Outcome<'a> {
    match args {
        [Value::Int(_), Value::Int(0)] | [Value::Uint(_), Value::Uint(0)] => Err(Fault::error("division by zero")),
        _ => arithmetic(args, context, i128::checked_div, |a, b| a / b),
    }
}

fn remainder<'a>(args: &[Value<'a>], context: &mut Context<'a>) -> Outcome<'a> {
    match args {
        [Value::Int(_), Value::Int(0)] | [Value::Uint(_), Value::Uint(0)] => Err(Fault::error("modulus by zero")),
        [Value::Int(i64::MIN), Value::Int(-1)] => Err(overflow()),
        [Value::Double(_), _] => Err(context.unsupported(&args[0])),
        _ => arithmetic(args, context, i128::checked_rem, |a, b| a % b),
    }
}

fn negate<'a>(args: &[Value<'a>], context: &mut Context<'a>) -> Outcome<'a> {
    match args[0] {
        Value::Int(number) => number.checked_neg().map(Value::Int).ok_or_else(overflow),
        Value::Duration(nanos) => nanos.checked_neg().map(Value::Duration).ok_or_else(overflow),
        Value::Double(number) => Ok(Value::Double(-number)),
        Value::Bool(_) => Err(Fault::no_overload()),
        _ => Err(context.unsupported(&args[0])),
    }
}

pub fn is_ordered(value: &Value) -> bool {
    ORDERED.iter().any(|signature| signature.parameters[0].0 == value.kind())
}

pub fn is_nan(value: &Value) -> bool {
    matches!(value, Value::Double(number) if number.is_nan())
}

fn compare<'a>(args: &[Value<'a>], context: &Context, holds: fn(Ordering) -> bool) -> Outcome<'a> {
    match order(&args[0], &args[1]) {
        Some(ordering) => Ok(holds(ordering).into()),
        None if !is_ordered(&args[0]) => Err(context.unsupported(&args[0])),
        None if args.iter().any(is_nan) => Err(Fault::error("NaN values cannot be ordered")),
        None => Err(Fault::no_overload()),
    }
}

pub fn contains(list: &List, wanted: &Value, context: &mut Context) -> Result<bool, Fault> {
    for item in list.iter() {
        if equal(wanted, &item, &mut context.meter)? {
            return Ok(true);
        }
    }
    Ok(false)
}

fn is_in<'a>(args: &[Value<'a>], context: &mut Context<'a>) -> Outcome<'a> {
    match &args[1] {
        Value::List(list) => contains(list, &args[0], context).map(Value::Bool),
        Value::Map(map) if !map.is_lazy() => {
            Ok(map.clone().unwrapped().find(&args[0], &mut context.meter)?.is_some().into())
        }
        _ => Err(Fault::no_overload()),
    }
}

fn size<'a>(args: &[Value<'a>], context: &mut Context<'a>) -> Outcome<'a> {
    let size = match &args[0] {
        Value::Text(text) => text.chars().count(),
        Value::Bytes(bytes) => bytes.len(),
        Value::List(list) => list.len(),
        Value::Map(map) if !map.is_lazy() => map.metered_entries(&mut context.meter)?.len(),
        other => return Err(context.unsupported(other)),
    };
    Ok(Value::Int(size as i64))
}
