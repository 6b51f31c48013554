//! `matches`, `find` and `findAll`.

use regex::{Match, Regex};

use super::strings::limit;
use super::{Context, Function, define, function, method};
use crate::cel::cost::Meter;
use crate::cel::fault::{Fault, Outcome};
use crate::cel::types::shapes::*;
use crate::cel::value::Value;
use crate::go::regexp::{Pattern, Refusal};

/// The work that building the simplest matcher counts as.
const BUILDING: usize = 3_000;

pub const FUNCTIONS: &[Function] = &[
    define("matches", &[function(&[STRING, STRING], BOOL), method(&[STRING, STRING], BOOL)], |args, context| {
        if context.pattern.is_none() && args[0].text().is_err() {
            return Err(context.unsupported(&args[0]));
        }
        let text = args[0].native_text()?;
        Ok(matcher(args, context)?.0.is_match(text).into())
    })
    .unguarded(),
    define("find", &[method(&[STRING, STRING], STRING)], |args, context| {
        let text = args[0].native_text()?;
        Ok(matcher(args, context)?.0.find(text).map_or("", |found| found.as_str()).to_owned().into())
    }),
    define("findAll", &[method(&[STRING, STRING], STRINGS), method(&[STRING, STRING, INT], STRINGS)], find_all),
];

fn find_all<'a>(args: &[Value<'a>], context: &mut Context<'a>) -> Outcome<'a> {
    let (text, most) = (args[0].native_text()?, limit(args.get(2))?);
    let (matcher, meter) = matcher(args, context)?;
    // The search for each match may read to the end of the text.
    let metered = |found: Match| meter.work(8 + (text.len() - found.start()) / 16).map(|()| &text[found.range()]);
    Ok(Value::go_strings(matcher.find_iter(text).take(most).map(metered).collect::<Result<Vec<_>, _>>()?))
}

fn matcher<'c>(args: &[Value], context: &'c mut Context) -> Result<(&'c Regex, &'c mut Meter), Fault> {
    let source = args[1].text()?;
    if context.pattern.is_none() && context.recent_pattern.as_ref().is_none_or(|recent| recent.0 != source) {
        context.meter.work(BUILDING + 50 * source.len())?;
        let pattern = Pattern::new(source).map_err(|refusal| match refusal {
            Refusal::Invalid(reason) => Fault::error(format!("error parsing regexp: {reason}")),
            Refusal::Doubtful(why) => Fault::unsure(format!("the regular expression is not replayed: {why}")),
        })?;
        context.recent_pattern = Some(Box::new((source.to_owned(), pattern)));
    }
    let pattern = context.pattern.or(context.recent_pattern.as_ref().map(|recent| &recent.1));
    let too_large = || Fault::unsure("the regular expression is too large to replay");
    let pattern = pattern.ok_or_else(too_large)?;
    context.meter.work(pattern.work_to_build() + args[0].native_text()?.len() / 256 * 64 * pattern.repeats)?;
    Ok((pattern.matcher().ok_or_else(too_large)?, &mut context.meter))
}
