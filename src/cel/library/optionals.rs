//! Optional values.

use super::time::YEAR_ONE;
use super::{Context, Function, Signature, Style, define, function, method};
use crate::cel::fault::{Fault, Outcome};
use crate::cel::types::shapes::*;
use crate::cel::value::Value;
use crate::version::Feature::CelOptionalListFunctions;

const WRAP: &[Signature] = &[function(&[A], OPTIONAL_A)];
const END: &[Signature] = &[method(&[LIST_A], OPTIONAL_A)];

pub const FUNCTIONS: &[Function] = &[
    define("optional.of", WRAP, |args, _| Ok(Value::some(Some(args[0].clone())))),
    define("optional.ofNonZeroValue", WRAP, |args, _| Ok(Value::some(Some(args[0].clone()).filter(|it| !is_zero(it))))),
    define("optional.none", &[function(&[], OPTIONAL_A)], |_, _| Ok(Value::Optional(None))),
    define("hasValue", &[method(&[OPTIONAL_A], BOOL)], |args, _| Ok(args[0].optional()?.is_some().into())),
    define("value", &[method(&[OPTIONAL_A], A)], |args, _| {
        args[0].optional()?.as_deref().cloned().ok_or_else(|| Fault::error("optional.none() dereference"))
    }),
    fallback("or", &[method(&[OPTIONAL_A, OPTIONAL_A], OPTIONAL_A)], false),
    fallback("orValue", &[method(&[OPTIONAL_A, A], A)], true),
    define("first", END, |args, _| Ok(Value::some(args[0].list()?.in_order()?.iter().next())))
        .since(CelOptionalListFunctions),
    define("last", END, |args, _| Ok(Value::some(args[0].list()?.in_order()?.iter().next_back())))
        .since(CelOptionalListFunctions),
    define("optional.unwrap", &[function(&[list(&[OPTIONAL_A])], LIST_A)], unwrap_all).since(CelOptionalListFunctions),
    define("unwrapOpt", &[method(&[list(&[OPTIONAL_A])], LIST_A)], unwrap_all).since(CelOptionalListFunctions),
];

/// The evaluator runs these itself, so as to leave the fallback unevaluated.
const fn fallback(name: &'static str, signatures: &'static [Signature], unwraps: bool) -> Function {
    Function { style: Style::Fallback { unwraps }, ..define(name, signatures, |_, _| Err(Fault::no_overload())) }
}

/// The server's wrapper round a list or map of the input hides that it is empty.
fn is_zero(value: &Value) -> bool {
    match value {
        Value::Null | Value::Bool(false) | Value::Int(0) | Value::Uint(0) | Value::Duration(0) => true,
        Value::Double(number) => *number == 0.0,
        Value::Text(text) => text.is_empty(),
        Value::Bytes(bytes) => bytes.is_empty(),
        Value::Timestamp(time) => (time.seconds, time.nanos) == (YEAR_ONE, 0),
        Value::List(list) => list.is_empty() && !list.is_wrapped(),
        Value::Map(map) => map.written_len() == 0 && !map.is_wrapped(),
        _ => false,
    }
}

fn unwrap_all<'a>(args: &[Value<'a>], context: &mut Context<'a>) -> Outcome<'a> {
    let (list, mut contents) = (args[0].list()?, Vec::new());
    context.meter.work_on_elements(list.len())?;
    for item in list.iter() {
        let optional =
            item.optional().map_err(|_| Fault::error(format!("value {} is not optional", item.printed())))?;
        contents.extend(optional.as_deref().cloned());
    }
    Ok(Value::new_list(contents, list.quirks().shuffled))
}
