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
    let suggested = || {
        cel::suggest(text, slot, version, None)
            .map(|better| format!("change the expression to `{}`", quoted(&better.text)))
    };
    let fix = tag_hint(text).or_else(suggested).unwrap_or_else(|| way_around(problem).to_owned());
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

/// For the mistakes that no corrected text can be offered for.
fn way_around(problem: &str) -> &'static str {
    const ADVICE: [(&str, &str); 10] = [
        ("no function now()", "rules cannot read the clock; compare the token's own times, such as exp and iat"),
        ("no function bind()", "write the value out wherever it is used; the server has no cel.bind"),
        ("no function", "do without it; Kubernetes has CEL's string, list and set functions, but not math or base64"),
        (
            "the only variable is user",
            "move the rule to claimValidationRules, or map the claim to an extra and read user.extra",
        ),
        (
            "the only variable is claims",
            "read a claim as claims.NAME, and quote text; only userValidationRules see user",
        ),
        (
            "regular expression",
            "keep to RE2's syntax, which has no lookahead or back-reference; join two tests with &&",
        ),
        ("a duration is text", "use only h, m and s, as in duration('24h')"),
        ("must be a bool", "compare the value with something, using ==, in or startsWith()"),
        ("does not work on", "give both sides one type, with string(), int() or double()"),
        ("there is no", "convert the argument to the type that the function takes"),
    ];
    let advice = ADVICE.iter().find(|(words, _)| problem.contains(words));
    advice.map_or("correct the underlined part", |(_, advice)| advice)
}

/// YAML takes an unquoted `!word` for a tag, and drops it from the value.
pub fn tag_hint(text: &Text) -> Option<String> {
    let written = text.at.as_ref()?.written();
    let is_tagged = written.starts_with('!') && !written.starts_with("!!") && !text.starts_with('!');
    is_tagged.then(|| format!("quote it, since YAML takes a leading ! for a tag: `{}`", quoted(written)))
}
