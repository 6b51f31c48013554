//! `matches`, `find` and `findAll`.

use regex::Regex;

use super::strings::limit;
use super::{Context, Function, define, function, method};
use crate::cel::fault::Fault;
use crate::cel::types::shapes::*;
use crate::cel::value::Value;
use crate::go::regexp::{Pattern, Refusal};

/// The work that building a matcher counts as.
const BUILDING: usize = 10_000;

pub const FUNCTIONS: &[Function] = &[
    define("matches", &[function(&[STRING, STRING], BOOL), method(&[STRING, STRING], BOOL)], |args, context| {
        if context.pattern.is_none() && args[0].text().is_err() {
            return Err(context.unsupported(&args[0]));
        }
        let text = args[0].native_text()?;
        Ok(matcher(args, context)?.is_match(text).into())
    })
    .unguarded(),
    define("find", &[method(&[STRING, STRING], STRING)], |args, context| {
        let text = args[0].native_text()?;
        Ok(matcher(args, context)?.find(text).map_or("", |found| found.as_str()).to_owned().into())
    }),
    define(
        "findAll",
        &[method(&[STRING, STRING], STRINGS), method(&[STRING, STRING, INT], STRINGS)],
        |args, context| {
            let (text, most) = (args[0].native_text()?, limit(args.get(2))?);
            context.meter.work(text.len())?;
            Ok(Value::go_strings(matcher(args, context)?.find_iter(text).take(most).map(|found| found.as_str())))
        },
    ),
];

fn matcher<'c>(args: &[Value], context: &'c mut Context) -> Result<&'c Regex, Fault> {
    let source = args[1].text()?;
    if context.pattern.is_none() && context.recent_pattern.as_ref().is_none_or(|recent| recent.0 != source) {
        context.meter.work(BUILDING + 200 * source.len())?;
        let pattern = Pattern::new(source).map_err(|refusal| match refusal {
            Refusal::Invalid(reason) => Fault::error(format!("error parsing regexp: {reason}")),
            Refusal::Doubtful(why) => Fault::unsure(format!("the regular expression is not replayed: {why}")),
        })?;
        context.recent_pattern = Some(Box::new((source.to_owned(), pattern)));
    }
    let pattern = context.pattern.or(context.recent_pattern.as_ref().map(|recent| &recent.1));
    pattern.and_then(Pattern::matcher).ok_or_else(|| Fault::unsure("the regular expression is too large to replay"))
}
