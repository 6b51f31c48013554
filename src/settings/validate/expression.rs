//! Compiles an expression, and says what is wrong with one that the server would not compile.

use super::errors::{Errors, Field};
use crate::cel::{self, Slot};
use crate::finding::{Finding, Id};
use crate::settings::provider::Expression;
use crate::source::Text;
use crate::version::Version;
use crate::yaml::emit::quoted;

/// `path` and `name` lead to the field that holds it.
pub fn compile(expression: &mut Expression, slot: Slot, path: &str, name: &str, errors: &mut Errors) {
    let (text, version) = (&expression.text, errors.version);
    let error = match cel::compile(text, slot, version) {
        Ok(program) => return expression.program = Some(program),
        Err(_) if errors.is_full() => return,
        Err(error) => error,
    };
    let (first, rest) = error.problems.split_first().map_or((None, &[][..]), |(first, rest)| (Some(first), rest));
    let (problem, at) =
        first.map_or((&error.server, None), |first| (&first.message, text.place_of(first.span.clone())));
    if error.unsure {
        let finding =
            Finding::warning(Id::CelUnknown, format!("tokenwhy cannot tell whether {name} compiles: {problem}"));
        return errors.doubt(finding.at(&at).fix("write that part another way, or ask the cluster with --live"));
    }
    let suggested = || cel::suggest(text, slot, version, None).map(|better| format!("write `{}`", quoted(&better)));
    let fix = tag_hint(text).or_else(suggested).unwrap_or("correct the underlined part".to_owned());
    let elsewhere = Version::all().find(|&other| other > version && cel::compile(text, slot, other).is_ok());
    let earlier = || Version::all().rev().find(|&other| other < version && cel::compile(text, slot, other).is_ok());
    let mut finding = Finding::error(Id::CelCompile, format!("{name} does not compile: {problem}")).at(&at).fix(fix);
    finding.notes.extend(rest.iter().take(3).map(|further| format!("also: {}", further.message)));
    let finding = finding.noting(elsewhere.or_else(earlier).map(|other| format!("Kubernetes {other} compiles it")));
    if error.is_crash() {
        errors.crash(error.server, finding);
    } else if error.is_internal() {
        errors.add(format!("{path}.{name}: Internal error: {}", error.server), finding);
    } else {
        errors.invalid_as(&Field::new(path, name, text), text, &error.server, finding);
    }
}

/// YAML takes an unquoted `!word` for a tag, and drops it from the value.
pub fn tag_hint(text: &Text) -> Option<String> {
    let written = text.at.as_ref()?.written();
    let is_tagged = written.starts_with('!') && !written.starts_with("!!") && !text.starts_with('!');
    is_tagged.then(|| format!("quote it, since YAML takes a leading ! for a tag: `{}`", quoted(written)))
}
