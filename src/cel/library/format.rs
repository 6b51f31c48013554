//! `'%s has %d'.format([…])`

use super::conversions::to_text;
use super::{Context, Function, define, method};
use crate::cel::cost::Meter;
use crate::cel::fault::{Fault, Outcome};
use crate::cel::types::Kind;
use crate::cel::types::shapes::*;
use crate::cel::value::Value;
use crate::go::time::split_digits;
use crate::go::{float, quote};
use crate::version::{Feature, Version};

const DEFAULT_PRECISION: usize = 6;

pub const FUNCTIONS: &[Function] = &[define("format", &[method(&[STRING, LIST_DYN], STRING)], format)];

pub enum Part<'a> {
    Text(&'a str),
    Clause(Clause),
}

pub struct Clause {
    pub verb: char,
    precision: usize,
}

/// The parts of a format string, up to and including its first fault.
pub fn format_parts(mut rest: &str) -> impl Iterator<Item = Result<Part<'_>, String>> {
    std::iter::from_fn(move || {
        let text = std::mem::take(&mut rest);
        let part;
        (part, rest) = match text.strip_prefix('%') {
            None if text.is_empty() => return None,
            None => {
                let (plain, after) = text.split_at(text.find('%').unwrap_or(text.len()));
                (Part::Text(plain), after)
            }
            Some(after) if after.starts_with('%') => (Part::Text("%"), &after[1..]),
            Some(after) => match read_clause(after) {
                Ok((clause, after)) => (Part::Clause(clause), after),
                Err(reason) => return Some(Err(format!("could not parse formatting clause: {reason}"))),
            },
        };
        Some(Ok(part))
    })
}

fn read_clause(text: &str) -> Result<(Clause, &str), String> {
    let (precision, rest) = match text.strip_prefix('.').map(split_digits) {
        Some((digits, rest)) => (digits.parse::<i64>().map_err(|_| "error while parsing precision")? as usize, rest),
        None => (DEFAULT_PRECISION, text),
    };
    match rest.chars().next().ok_or("unexpected end of string")? {
        verb if "sdfebxXo".contains(verb) => Ok((Clause { verb, precision }, &rest[1..])),
        other => Err(format!("unrecognized formatting clause {}", quote(&other.to_string()))),
    }
}

impl Clause {
    pub fn takes(&self, kind: Kind) -> bool {
        match self.verb {
            's' => !matches!(kind, Kind::Any | Kind::Optional | Kind::Object(_)),
            'f' | 'e' => matches!(kind, Kind::Double | Kind::String),
            'b' => matches!(kind, Kind::Int | Kind::Uint | Kind::Bool),
            'x' | 'X' => matches!(kind, Kind::Int | Kind::Uint | Kind::String | Kind::Bytes),
            _ => matches!(kind, Kind::Int | Kind::Uint),
        }
    }

    pub fn refusal(&self, kind: Kind) -> String {
        let rule = match self.verb {
            's' => {
                "string clause can only be used on strings, bools, bytes, ints, doubles, maps, lists, types, \
                 durations, and timestamps"
            }
            'd' => "decimal clause can only be used on integers",
            'f' => "fixed-point clause can only be used on doubles",
            'e' => "scientific clause can only be used on doubles",
            'b' => "only integers and bools can be formatted as binary",
            'o' => "octal clause can only be used on integers",
            _ => "only integers, byte buffers, and strings can be formatted as hex",
        };
        format!("{rule}, was given {}", kind.name())
    }

    fn print(&self, value: &Value, context: &mut Context) -> Result<String, Fault> {
        let (meter, version) = (&mut context.meter, context.version);
        let refused = || Fault::error(format!("error during formatting: {}", self.refusal(value.kind())));
        meter.work_on(value)?;
        let hex = |bytes: &[u8]| bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>();
        let printed = match (self.verb, value) {
            _ if !self.takes(value.kind()) => return Err(refused()),
            ('s', Value::List(_) | Value::Map(_)) => as_literal(value, meter)?,
            ('s', Value::Bytes(_)) => to_text(value).map_err(|_| invalid_bytes())?,
            ('s' | 'd', _) => to_text(value)?,
            ('f' | 'e', Value::Double(number)) => self.localised(*number, version)?,
            ('f' | 'e', Value::Text(text)) if matches!(&**text, "NaN" | "Infinity" | "-Infinity") => {
                self.localised(float::parse(text).unwrap_or(f64::NAN), version)?
            }
            ('f' | 'e', _) => return Err(refused()),
            (_, Value::Text(text)) => meter.work(4 * text.len()).map(|()| hex(text.as_bytes()))?,
            (_, Value::Bytes(bytes)) => meter.work(4 * bytes.len()).map(|()| hex(bytes))?,
            (_, Value::Bool(value)) => u8::from(*value).to_string(),
            (_, Value::Uint(number)) => self.in_radix(*number),
            _ => value.int().map(|number| {
                format!("{}{}", if *number < 0 { "-" } else { "" }, self.in_radix(number.unsigned_abs()))
            })?,
        };
        Ok(if self.verb == 'X' { printed.to_uppercase() } else { printed })
    }

    fn in_radix(&self, magnitude: u64) -> String {
        match self.verb {
            'b' => format!("{magnitude:b}"),
            'o' => format!("{magnitude:o}"),
            _ => format!("{magnitude:x}"),
        }
    }

    /// As American English has it: `1,234.50`, or a power of ten in superscript.
    fn localised(&self, number: f64, version: Version) -> Result<String, Fault> {
        let sign = if number < 0.0 { "-" } else { "" };
        if self.precision > if self.verb == 'e' { 12 } else { 100 } || !number.is_finite() && self.verb == 'e' {
            return Err(Fault::unsure("this use of a floating-point clause is not replayed"));
        } else if !number.is_finite() {
            return Ok(if number.is_nan() { "NaN".to_owned() } else { format!("{sign}∞") });
        } else if self.verb == 'e' {
            // The server passes the precision on as a width, which is too small here to matter.
            let (digits, exponent) = float::scientific(format!("{:.DEFAULT_PRECISION$e}", number.abs()));
            let raise = |c: char| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(c.to_digit(10).unwrap_or(10) as usize).unwrap_or('⁻');
            let power = format!("{}{:02}", if exponent < 0 { "-" } else { "" }, exponent.abs());
            let times = if version.has(Feature::CelTightExponent) { "×" } else { "\u{202f}×\u{202f}" };
            return Ok(format!("{sign}{digits}{times}10{}", power.chars().map(raise).collect::<String>()));
        }
        let mut digits = format!("{:.*}", self.precision, number.abs());
        let whole = digits.find('.').unwrap_or(digits.len());
        (1..whole).rev().skip(2).step_by(3).for_each(|at| digits.insert(at, ','));
        Ok(format!("{sign}{digits}"))
    }
}

fn invalid_bytes() -> Fault {
    Fault::error("error during formatting: invalid UTF-8 in bytes")
}

/// A value inside a list or map.
fn as_literal(value: &Value, meter: &mut Meter) -> Result<String, Fault> {
    let unprintable = |value: &Value| {
        Fault::error(format!("error during formatting: no formatting function for {}", value.kind().name()))
    };
    let printed = match value {
        Value::Text(text) => quote(text),
        Value::Bytes(_) => format!("b{}", quote(&to_text(value).map_err(|_| invalid_bytes())?)),
        Value::Double(number) => float::special_name(*number).map_or_else(|| format!("{number:.6}"), quote),
        Value::Timestamp(_) | Value::Duration(_) => {
            format!("{}({})", value.kind().short_name(), quote(&to_text(value)?))
        }
        Value::List(list) => {
            let items: Result<Vec<_>, _> = list.in_order()?.iter().map(|item| as_literal(&item, meter)).collect();
            format!("[{}]", items?.join(", "))
        }
        Value::Map(map) if !map.is_lazy() => {
            let mut entries = Vec::new();
            for (key, value) in map.metered_entries(meter)? {
                if matches!(key, Value::Double(_) | Value::Null) {
                    return Err(unprintable(&key));
                }
                entries.push([as_literal(&key, meter)?, as_literal(&value, meter)?]);
            }
            entries.sort();
            format!("{{{}}}", entries.iter().map(|entry| entry.join(":")).collect::<Vec<_>>().join(", "))
        }
        _ if matches!(value.kind(), Kind::Optional | Kind::Object(_)) => return Err(unprintable(value)),
        _ => to_text(value)?,
    };
    meter.work(8 + printed.len() / 4).map(|()| printed)
}

fn format<'a>(args: &[Value<'a>], context: &mut Context<'a>) -> Outcome<'a> {
    let mut values = args[1].list()?.in_order()?.iter();
    let (count, mut printed) = (values.len(), String::new());
    for part in format_parts(args[0].text()?) {
        match part.map_err(Fault::error)? {
            Part::Text(text) => printed += text,
            Part::Clause(clause) => {
                let value = values.next().ok_or_else(|| Fault::error(format!("index {count} out of range")))?;
                printed += &clause.print(&value, context)?;
            }
        }
    }
    Ok(printed.into())
}
