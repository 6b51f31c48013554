//! Functions on strings. Positions count code points.

use super::{Context, Function, Signature, define, function, method};
use crate::cel::fault::{Fault, Outcome};
use crate::cel::types::shapes::*;
use crate::cel::value::Value;
use crate::version::Feature;

const TEST: &[Signature] = &[method(&[STRING, STRING], BOOL)];
const CHANGE: &[Signature] = &[method(&[STRING], STRING)];
const SEARCH: &[Signature] = &[method(&[STRING, STRING], INT), method(&[STRING, STRING, INT], INT)];

pub const FUNCTIONS: &[Function] = &[
    define("startsWith", TEST, |args, _| Ok(args[0].text()?.starts_with(args[1].text()?).into())).unguarded(),
    define("endsWith", TEST, |args, _| Ok(args[0].text()?.ends_with(args[1].text()?).into())).unguarded(),
    define("contains", TEST, |args, _| Ok(args[0].text()?.contains(args[1].text()?).into())).unguarded(),
    define("lowerAscii", CHANGE, |args, _| Ok(args[0].text()?.to_ascii_lowercase().into())),
    define("upperAscii", CHANGE, |args, _| Ok(args[0].text()?.to_ascii_uppercase().into())),
    define("trim", CHANGE, |args, _| Ok(args[0].text()?.trim().to_owned().into())),
    define("charAt", &[method(&[STRING, INT], STRING)], |args, _| {
        let text = args[0].text()?;
        Ok(String::from_iter(text[byte_position(text, *args[1].int()?)?..].chars().next()).into())
    }),
    define("indexOf", SEARCH, |args, context| search(args, context, false)),
    define("lastIndexOf", SEARCH, |args, context| search(args, context, true)),
    define("substring", &[method(&[STRING, INT], STRING), method(&[STRING, INT, INT], STRING)], substring),
    define(
        "replace",
        &[method(&[STRING, STRING, STRING], STRING), method(&[STRING, STRING, STRING, INT], STRING)],
        replace,
    ),
    define("split", &[method(&[STRING, STRING], STRINGS), method(&[STRING, STRING, INT], STRINGS)], split),
    define("join", &[method(&[STRINGS], STRING), method(&[STRINGS, STRING], STRING)], join),
    define("strings.quote", &[function(&[STRING], STRING)], quote),
];

fn out_of_range(index: i64) -> Fault {
    Fault::error(format!("index out of range: {index}"))
}

fn byte_position(text: &str, index: i64) -> Result<usize, Fault> {
    let mut boundaries = text.char_indices().map(|(at, _)| at).chain([text.len()]);
    usize::try_from(index).ok().and_then(|index| boundaries.nth(index)).ok_or_else(|| out_of_range(index))
}

/// An optional count, for which a negative number means no limit.
pub fn limit(argument: Option<&Value>) -> Result<usize, Fault> {
    argument.map_or(Ok(usize::MAX), |count| Ok(usize::try_from(*count.int()?).unwrap_or(usize::MAX)))
}

fn search<'a>(args: &[Value<'a>], context: &Context, backwards: bool) -> Outcome<'a> {
    let (text, wanted) = (args[0].text()?, args[1].text()?);
    let length = text.chars().count() as i64;
    let offset = match args.get(2) {
        Some(offset) => *offset.int()?,
        None if !backwards => 0,
        None if wanted.is_empty() => length,
        None if text.is_empty() && context.version.has(Feature::CelLastIndexOfInEmptyText) => {
            return Ok(Value::Int(-1));
        }
        None => length - 1,
    };
    if wanted.is_empty() {
        return Ok(Value::Int(offset));
    } else if offset >= length {
        return if context.version.has(Feature::CelSearchPastTheEnd) {
            Ok(Value::Int(-1))
        } else {
            Err(out_of_range(offset))
        };
    }
    let start = byte_position(text, offset)?;
    let found = match backwards {
        true => text[..text.floor_char_boundary(start + wanted.len())].rfind(wanted),
        false => text[start..].find(wanted).map(|at| start + at),
    };
    Ok(Value::Int(found.map_or(-1, |at| text[..at].chars().count() as i64)))
}

fn substring<'a>(args: &[Value<'a>], _: &mut Context<'a>) -> Outcome<'a> {
    let (text, start) = (args[0].text()?, *args[1].int()?);
    let end = args.get(2).map(Value::int).transpose()?;
    if let Some(end) = end.filter(|&&end| end < start) {
        return Err(Fault::error(format!("invalid substring range. start: {start}, end: {end}")));
    }
    let range = byte_position(text, start)?..end.map_or(Ok(text.len()), |&end| byte_position(text, end))?;
    Ok(text[range].to_owned().into())
}

fn replace<'a>(args: &[Value<'a>], context: &mut Context<'a>) -> Outcome<'a> {
    let (text, old, new) = (args[0].text()?, args[1].text()?, args[2].text()?);
    let count = text.matches(old).take(limit(args.get(3))?).count();
    context.meter.work(count.saturating_mul(1 + new.len() / 8))?;
    Ok(text.replacen(old, new, count).into())
}

fn split<'a>(args: &[Value<'a>], context: &mut Context<'a>) -> Outcome<'a> {
    let (text, separator, most) = (args[0].text()?, args[1].text()?, limit(args.get(2))?);
    context.meter.work_on_elements(2 * text.matches(separator).take(most).count())?;
    if !separator.is_empty() {
        return Ok(Value::go_strings(text.splitn(most, separator)));
    }
    let piece = |(index, (at, c)): (usize, (usize, char))| {
        if index + 1 == most { &text[at..] } else { &text[at..at + c.len_utf8()] }
    };
    Ok(Value::go_strings(text.char_indices().enumerate().take(most).map(piece)))
}

fn join<'a>(args: &[Value<'a>], context: &mut Context<'a>) -> Outcome<'a> {
    let separator = args.get(1).map_or(Ok(""), Value::text)?;
    let mut joined = String::new();
    for (index, item) in args[0].list()?.in_order()?.iter().enumerate() {
        let text = item.text().map_err(|_| Fault::error(format!("join: invalid input: {}", item.printed())))?;
        context.meter.work(1 + (separator.len() + text.len()) / 8)?;
        joined.extend([if index == 0 { "" } else { separator }, text]);
    }
    Ok(joined.into())
}

fn quote<'a>(args: &[Value<'a>], _: &mut Context<'a>) -> Outcome<'a> {
    let mut quoted = String::from('"');
    for c in args[0].text()?.chars() {
        match c {
            '"' | '\\' | '\x07'..='\r' => quoted += &crate::go::quote(&c.to_string())[1..3],
            _ => quoted.push(c),
        }
    }
    Ok((quoted + "\"").into())
}
