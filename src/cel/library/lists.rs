//! Functions on lists: Kubernetes' own, cel-go's extensions, and sets.

use std::cmp::Ordering;

use super::operators::{add, contains, is_nan, is_ordered};
use super::{Context, Function, Signature, define, function, method};
use crate::cel::cost::Meter;
use crate::cel::fault::{Fault, Outcome};
use crate::cel::types::Kind;
use crate::cel::types::shapes::*;
use crate::cel::value::{List, Value, equal, order};
use crate::version::Feature::CelListExtensions;

/// A method on a list of each type that has an order. `$result` may name the element's type `$element`.
macro_rules! on_ordered_lists {
    ($element:ident => $result:expr) => {
        on_ordered_lists!($element => $result; INT UINT DOUBLE BOOL DURATION TIMESTAMP STRING BYTES)
    };
    ($element:ident => $result:expr; $($shape:ident)+) => {
        &[$({
            const $element: crate::cel::types::Shape = $shape;
            method(&[const { list(&[$element]) }], const { $result })
        }),+]
    };
}

pub const SORT: &[Signature] = on_ordered_lists!(T => list(&[T]));
const SETS: &[Signature] = &[function(&[LIST_A, LIST_A], BOOL)];
const POSITION: &[Signature] = &[method(&[LIST_A, A], INT)];
const REARRANGE: &[Signature] = &[method(&[LIST_A], LIST_A)];

/// Go sorts up to this many elements by insertion, which keeps ties in order.
const STABLE_UP_TO: usize = 12;

pub const FUNCTIONS: &[Function] = &[
    define("isSorted", on_ordered_lists!(T => BOOL), is_sorted),
    define("sum", on_ordered_lists!(T => T; INT UINT DOUBLE DURATION), sum),
    define("min", on_ordered_lists!(T => T), |args, context| extreme(args, context, Ordering::Greater)),
    define("max", on_ordered_lists!(T => T), |args, context| extreme(args, context, Ordering::Less)),
    define("indexOf", POSITION, |args, context| {
        position(args[0].list()?.in_order()?.iter().enumerate(), &args[1], context)
    }),
    define("lastIndexOf", POSITION, |args, context| {
        position(args[0].list()?.in_order()?.iter().enumerate().rev(), &args[1], context)
    }),
    define("sets.contains", SETS, |args, context| Ok((!any_is(false, &args[1], &args[0], context)?).into())),
    define("sets.intersects", SETS, |args, context| any_is(true, &args[0], &args[1], context).map(Value::Bool)),
    define("sets.equivalent", SETS, |args, context| {
        Ok((!any_is(false, &args[1], &args[0], context)? && !any_is(false, &args[0], &args[1], context)?).into())
    }),
    define("slice", &[method(&[LIST_A, INT, INT], LIST_A)], slice).since(CelListExtensions),
    define("flatten", &[method(&[list(&[LIST_A])], LIST_A), method(&[LIST_DYN, INT], LIST_DYN)], flatten)
        .unguarded()
        .since(CelListExtensions),
    define("sort", SORT, |args, context| match &args[0] {
        Value::List(list) => sorted_by(list, list, &mut context.meter),
        other => Err(context.unsupported(other)),
    })
    .unguarded()
    .since(CelListExtensions),
    define("reverse", REARRANGE, |args, _| {
        let list = args[0].list()?;
        Ok(Value::new_list(list.iter().rev().collect(), list.quirks().shuffled))
    })
    .since(CelListExtensions),
    define("distinct", REARRANGE, distinct).since(CelListExtensions),
    define("lists.range", &[function(&[INT], list(&[INT]))], |args, _| {
        Ok(Value::new_list((0..*args[0].int()?).map(Value::Int).collect(), false))
    })
    .since(CelListExtensions),
];

fn ordered<'a>(value: Value<'a>) -> Outcome<'a> {
    if is_ordered(&value) { Ok(value) } else { Err(Fault::no_overload()) }
}

/// Neighbours that cannot be compared count as sorted.
fn is_sorted<'a>(args: &[Value<'a>], _: &mut Context<'a>) -> Outcome<'a> {
    let mut previous = Value::Null;
    for item in args[0].list()?.in_order()?.iter() {
        if order(&previous, &item) == Some(Ordering::Greater) {
            return Ok(false.into());
        }
        previous = ordered(item)?;
    }
    Ok(true.into())
}

fn sum<'a>(args: &[Value<'a>], context: &mut Context<'a>) -> Outcome<'a> {
    let zero = match context.result {
        Kind::Uint => Value::Uint(0),
        Kind::Double => Value::Double(0.0),
        Kind::Duration => Value::Duration(0),
        _ => Value::Int(0),
    };
    args[0].list()?.iter().try_fold(zero, |total, item| add(&[total, item], context))
}

fn extreme<'a>(args: &[Value<'a>], context: &Context, replaced_if: Ordering) -> Outcome<'a> {
    let list = args[0].list()?;
    let mut items = list.iter().map(ordered);
    let first = items.next().ok_or_else(|| Fault::error(format!("{} called on empty list", context.name)))??;
    items.try_fold(first, |best, item| {
        let item = item?;
        match order(&best, &item) {
            None => list.in_order().map(|_| best),
            Some(ordering) => Ok(if ordering == replaced_if { item } else { best }),
        }
    })
}

fn position<'a>(items: impl Iterator<Item = (usize, Value<'a>)>, wanted: &Value, context: &mut Context) -> Outcome<'a> {
    for (index, item) in items {
        if equal(&item, wanted, &mut context.meter)? {
            return Ok(Value::Int(index as i64));
        }
    }
    Ok(Value::Int(-1))
}

/// Whether any of `items` is in `set`, or with `present` false, is not.
fn any_is(present: bool, items: &Value, set: &Value, context: &mut Context) -> Result<bool, Fault> {
    for item in items.list()?.iter() {
        context.meter.work(1)?;
        if contains(set.list()?, &item, context)? == present {
            return Ok(true);
        }
    }
    Ok(false)
}

fn slice<'a>(args: &[Value<'a>], _: &mut Context<'a>) -> Outcome<'a> {
    let (list, start, end) = (args[0].list()?, *args[1].int()?, *args[2].int()?);
    let reason = if start < 0 || end < 0 {
        "negative indexes not supported".to_owned()
    } else if start > end {
        "start index must be less than or equal to end index".to_owned()
    } else if end > list.len() as i64 {
        format!("list is length {}", list.len())
    } else {
        let list = list.in_order()?;
        return Ok(Value::new_list((start..end).filter_map(|index| list.get(index as usize)).collect(), false));
    };
    Err(Fault::error(format!("cannot slice({start}, {end}), {reason}")))
}

fn flatten<'a>(args: &[Value<'a>], context: &mut Context<'a>) -> Outcome<'a> {
    let (list, depth) = (args[0].list()?, args.get(1).map_or(Ok(&1), Value::int)?);
    let mut flat = Vec::new();
    let shuffled = flatten_into(&mut flat, list, *depth, &mut context.meter)?;
    Ok(Value::new_list(flat, shuffled))
}

/// Returns whether any of the lists was shuffled.
fn flatten_into<'a>(flat: &mut Vec<Value<'a>>, list: &List<'a>, depth: i64, meter: &mut Meter) -> Result<bool, Fault> {
    meter.work_on_elements(list.len())?;
    let mut shuffled = list.quirks().shuffled;
    for item in list.clone().unwrapped().iter() {
        match item {
            Value::List(inner) if depth > 0 => shuffled |= flatten_into(flat, &inner, depth - 1, meter)?,
            other => flat.push(other),
        }
    }
    Ok(shuffled)
}

fn distinct<'a>(args: &[Value<'a>], context: &mut Context<'a>) -> Outcome<'a> {
    let list = args[0].list()?;
    if list.is_empty() {
        return Ok(args[0].clone());
    }
    let mut kept = Vec::new();
    'items: for item in list.iter() {
        for earlier in &kept {
            if equal(&item, earlier, &mut context.meter)? {
                continue 'items;
            }
        }
        kept.push(item);
    }
    Ok(Value::new_list(kept, list.quirks().shuffled))
}

pub fn sorted_by<'a>(list: &List<'a>, keys: &List<'a>, meter: &mut Meter) -> Outcome<'a> {
    let Some(first) = keys.get(0) else { return Ok(Value::List(list.clone())) };
    meter.work_on_elements(list.len() * (1 + list.len().ilog2() as usize))?;
    if !is_ordered(&first) {
        return Err(Fault::error("list elements must be comparable"));
    } else if keys.iter().any(|key| key.kind() != first.kind()) {
        return Err(Fault::error("list elements must have the same type"));
    } else if keys.iter().any(|key| is_nan(&key)) {
        return Err(Fault::unsure("NaN has no place in a sorted list"));
    }
    let mut pairs: Vec<_> = keys.iter().zip(list.iter()).collect();
    pairs.sort_by(|a, b| order(&a.0, &b.0).unwrap_or(Ordering::Equal));
    let mut ties_show = false;
    for pair in pairs.windows(2).filter(|_| list.len() > STABLE_UP_TO || list.quirks().shuffled) {
        ties_show |= equal(&pair[0].0, &pair[1].0, meter)? && !equal(&pair[0].1, &pair[1].1, meter)?;
    }
    Ok(Value::new_list(pairs.into_iter().map(|(_, item)| item).collect(), ties_show))
}
