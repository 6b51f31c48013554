//! `int()`, `string()` and the other conversions.

use super::operators::{overflow, unsigned_overflow};
use super::{Context, Function, Signature, define, function};
use crate::cel::fault::{Fault, Outcome};
use crate::cel::types::shapes::*;
use crate::cel::types::{Class, Kind, Shape};
use crate::cel::value::Value;
use crate::go::float;
use crate::go::time::{NANOS_PER_SECOND, is_digits};
use crate::version::Feature;

/// A signature from each of the types after the arrow to the one before it.
macro_rules! conversions {
    ($to:ident <- $($from:ident)+) => { &[$(function(&[$from], $to)),+] };
}

const TO_STRING: &[Signature] = conversions!(STRING <- STRING BOOL BYTES DOUBLE DURATION INT TIMESTAMP UINT);

pub const FUNCTIONS: &[Function] = &[
    define("dyn", conversions!(DYN <- A), |args, _| Ok(args[0].clone())).unguarded(),
    define("type", &[function(&[A], Shape(Kind::Type, &[A]))], type_of).unguarded(),
    define("bool", conversions!(BOOL <- BOOL STRING), to_bool),
    define("bytes", conversions!(BYTES <- BYTES STRING), |args, _| {
        Ok(args[0].text().map_or_else(|_| args[0].clone(), |text| Value::Bytes(text.as_bytes().into())))
    }),
    define("double", conversions!(DOUBLE <- DOUBLE INT STRING UINT), to_double),
    define("int", conversions!(INT <- INT DOUBLE DURATION STRING TIMESTAMP UINT), to_int),
    define("uint", conversions!(UINT <- UINT DOUBLE INT STRING), to_uint),
    define("string", TO_STRING, |args, _| match &args[0] {
        text @ Value::Text(_) => Ok(text.clone()),
        other => to_text(other).map(Value::from),
    }),
];

pub fn unconvertible(from: &Value, to: Kind) -> Fault {
    Fault::error(format!("type conversion error from '{}' to '{}'", from.kind().name(), to.name()))
}

fn type_of<'a>(args: &[Value<'a>], context: &mut Context<'a>) -> Outcome<'a> {
    Ok(Value::Type(match args[0].kind() {
        Kind::Optional if !context.version.has(Feature::CelOptionalTypeName) => Kind::Object(Class::EarlyOptional),
        kind => kind,
    }))
}

fn to_bool<'a>(args: &[Value<'a>], _: &mut Context<'a>) -> Outcome<'a> {
    match args[0].text() {
        Ok(text) => crate::go::parse_bool(text).map(Value::Bool).ok_or_else(|| unconvertible(&args[0], Kind::Bool)),
        Err(_) => Ok(args[0].clone()),
    }
}

fn to_double<'a>(args: &[Value<'a>], _: &mut Context<'a>) -> Outcome<'a> {
    Ok(Value::Double(match &args[0] {
        Value::Int(number) => *number as f64,
        Value::Uint(number) => *number as f64,
        Value::Text(text)
            if text.contains(['p', 'P']) && text.to_lowercase().trim_start_matches(['+', '-']).starts_with("0x") =>
        {
            return Err(Fault::unsure("hexadecimal floating-point text is not replayed"));
        }
        Value::Text(text) => float::parse(text).ok_or_else(|| unconvertible(&args[0], Kind::Double))?,
        other => return Ok(other.clone()),
    }))
}

fn to_int<'a>(args: &[Value<'a>], _: &mut Context<'a>) -> Outcome<'a> {
    Ok(Value::Int(match &args[0] {
        Value::Double(number) if number.abs() < i64::MAX as f64 => *number as i64,
        Value::Double(_) => return Err(overflow()),
        Value::Uint(number) => i64::try_from(*number).map_err(|_| overflow())?,
        Value::Text(text) => text.parse().map_err(|_| unconvertible(&args[0], Kind::Int))?,
        Value::Duration(nanos) => *nanos,
        Value::Timestamp(time) => time.seconds,
        other => *other.int()?,
    }))
}

fn to_uint<'a>(args: &[Value<'a>], _: &mut Context<'a>) -> Outcome<'a> {
    Ok(Value::Uint(match &args[0] {
        Value::Double(number) if (0.0..u64::MAX as f64).contains(number) => *number as u64,
        Value::Double(_) => return Err(unsigned_overflow()),
        Value::Int(number) => u64::try_from(*number).map_err(|_| unsigned_overflow())?,
        Value::Text(text) => {
            text.parse().ok().filter(|_| is_digits(text)).ok_or_else(|| unconvertible(&args[0], Kind::Uint))?
        }
        other => return Ok(other.clone()),
    }))
}

pub fn to_text(value: &Value) -> Result<String, Fault> {
    match value {
        Value::Bytes(bytes) => String::from_utf8(bytes.to_vec())
            .map_err(|_| Fault::error("invalid UTF-8 in bytes, cannot convert to string")),
        Value::Duration(nanos) => Ok(format!(
            "{}s",
            float::plain((nanos / NANOS_PER_SECOND) as f64 + (nanos % NANOS_PER_SECOND) as f64 / 1e9)
        )),
        other => Ok(other.printed()),
    }
}
