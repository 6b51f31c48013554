//! CEL expressions that fail on this token, come out false, or would come out otherwise on another version.

use super::Case;
use super::vendor::Topic;
use crate::cel::{self, Failure, Input, Premise, Program, Slot, Suggestion};
use crate::finding::words::{listed, q};
use crate::finding::{Finding, Id};
use crate::replay::fault::Target;
use crate::settings::provider::Expression;
use crate::source::Location;
use crate::version::Version;
use crate::yaml::emit::quoted;

/// Each is compiled and run once more for every version.
const MOST_COMPARED: usize = 64;

fn role(target: Target) -> String {
    match target {
        Target::Username => "the username expression".to_owned(),
        Target::Groups => "the groups expression".to_owned(),
        Target::Uid => "the uid expression".to_owned(),
        Target::Extra(key) => format!("the expression for the extra {}", q(key)),
        Target::ClaimRule(_) => "a claim validation rule".to_owned(),
        Target::UserRule(_) => "a user validation rule".to_owned(),
    }
}

fn input<'a>(case: &Case<'a>, target: Target) -> Option<Input<'a>> {
    match target {
        Target::UserRule(_) => case.outcome.user.as_ref().map(Input::User),
        _ => Some(Input::Claims(case.claims)),
    }
}

/// The engine's account of what went wrong, and where.
fn account(case: &Case, target: Target, expression: &Expression) -> (Option<String>, Option<Location>) {
    match expression.program.as_ref().zip(input(case, target)).and_then(|(program, input)| program.explain(input)) {
        Some(remark) => (Some(remark.message), expression.text.place_of(remark.span)),
        None => (None, expression.text.at.clone()),
    }
}

pub fn failed(case: &Case, target: Target, expression: &Expression, failure: &Failure) -> Finding {
    if let Failure::Unsure(why) = failure {
        let finding =
            Finding::warning(Id::CelUnknown, format!("tokenwhy cannot tell what {} gives: {why}", role(target)));
        return finding
            .at(&expression.text)
            .fix("write it so that the doubt does not arise, or ask the cluster with --live");
    }
    let (why, at) = account(case, target, expression);
    let (id, message) = match failure {
        Failure::WrongType(found) => {
            (Id::CelWrongType, format!("{} gives the wrong type: {}", role(target), why.as_ref().unwrap_or(found)))
        }
        Failure::Error(error) | Failure::Unsure(error) => {
            (Id::CelError, format!("{} fails: {}", role(target), why.as_ref().unwrap_or(error)))
        }
    };
    // With claims.email in the username, and no rule on email_verified, the server would not start.
    let is_safe = |better: &Suggestion| {
        !matches!(target, Target::Username)
            || !better.text.contains("email")
            || expression.text.contains("claims.email")
    };
    let better = cel::suggest(&expression.text, target.slot(), case.settings.version, input(case, target));
    let fix = match better.filter(is_safe) {
        Some(better) => correction(case, target, &better),
        None if failure.is_missing_key() => {
            "have the provider send it, or if it may be absent, test for it with has()".to_owned()
        }
        None if matches!(failure, Failure::WrongType(found) if found == "null") => {
            "have the provider leave out a claim that it has no value for; orValue() and has() let a null through".to_owned()
        }
        None if failure.is_cost_limit() => {
            "take out a nested loop, or have the provider send shorter lists".to_owned()
        }
        None if id == Id::CelError => {
            "guard the underlined part with a condition (test ? value : fallback), or have the provider send what it expects".to_owned()
        }
        None if target.slot() == Slot::List => "select a member that is a string or a list of strings".to_owned(),
        None => "make it give one string: pick an item with [0], or read another claim".to_owned(),
    };
    Finding::error(id, message).at(&at).fix(fix)
}

/// With what the user must be sure of first.
fn correction(case: &Case, target: Target, better: &Suggestion) -> String {
    let is_met = || {
        let program = cel::compile(&better.text, target.slot(), case.settings.version).ok()?;
        program.eval_rule(input(case, target)?).ok()
    };
    let condition = match (better.premise, target.slot()) {
        (None, _) => "",
        (Some(Premise::SameType), _) => "if every token has it in this type, ",
        (Some(Premise::OtherClaim), _) => "if the name is a slip, ",
        (_, Slot::Text) => "have the provider send it, or if such users may be known by their sub, ",
        (_, Slot::List) => "have the provider send it, or if tokens without it should go on, ",
        _ if is_met() == Some(true) => "have the provider send it, or if tokens without it may pass this rule, ",
        _ => "have the provider send it; to refuse such tokens by the rule and not by an error, ",
    };
    format!("{condition}change the expression to `{}`", quoted(&better.text))
}

pub fn empty_username(case: &Case) -> Finding {
    Finding::error(Id::EmptyUsername, "the username expression gives an empty string, which the server refuses")
        .at(&case.provider.username.expression.text)
        .fix("have the provider send the claim that it reads, or fall back to another, such as claims.sub")
}

pub fn rule_false(case: &Case, target: Target, expression: &Expression) -> Finding {
    let (why, at) = account(case, target, expression);
    let (id, said) = match target {
        Target::UserRule(rule) => (Id::UserRuleFalse, &*rule.message),
        Target::ClaimRule(rule) => (Id::ClaimRuleFalse, &*rule.message),
        _ => (Id::ClaimRuleFalse, ""),
    };
    let why = why.filter(|why| why != "false is false");
    let rule = if said.is_empty() { role(target) } else { format!("the rule {}", q(said)) };
    let finding =
        Finding::error(id, format!("{rule} is not met{}", why.map_or(String::new(), |why| format!(": {why}"))));
    let finding = finding.at(&at).fix("use a token that meets the rule, or change the rule if this user belongs here");
    if expression.text.contains("email_verified") { case.advised(finding, Topic::EmailVerified) } else { finding }
}

/// In a few words. `None` when the engine is not sure.
fn result(program: &Program, slot: Slot, input: Input) -> Option<String> {
    let value = match slot {
        Slot::Text => program.eval_text(input).map(|text| format!("gives {}", q(&text))),
        Slot::List => program.eval_list(input).map(|list| format!("gives {}", listed(list))),
        Slot::ClaimRule | Slot::UserRule => program.eval_rule(input).map(|holds| format!("is {holds}")),
    };
    match value {
        Ok(words) => Some(words),
        Err(Failure::Unsure(_)) => None,
        // Running into the cost limit again for each version would take long, and show nothing.
        Err(failure) if failure.is_cost_limit() => None,
        Err(_) => Some("fails".to_owned()),
    }
}

pub fn other_versions(case: &Case) -> Vec<Finding> {
    let provider = case.provider;
    let mappings =
        [(Target::Username, &provider.username), (Target::Groups, &provider.groups), (Target::Uid, &provider.uid)];
    let expressions = (mappings.into_iter().map(|(target, mapping)| (target, &mapping.expression)))
        .chain(provider.extra.iter().map(|extra| (Target::Extra(&extra.key), &extra.value)))
        .chain(provider.claim_rules.iter().map(|rule| (Target::ClaimRule(rule), &rule.expression)))
        .chain(provider.user_rules.iter().map(|rule| (Target::UserRule(rule), &rule.expression)));
    let compared = expressions.filter(|(_, expression)| provider.spelling.has_cel && expression.program.is_some());
    compared.take(MOST_COMPARED).filter_map(|(target, expression)| other_version(case, target, expression)).collect()
}

fn other_version(case: &Case, target: Target, expression: &Expression) -> Option<Finding> {
    let (own, slot, input) = (case.settings.version, target.slot(), input(case, target)?);
    let here = result(expression.program.as_ref()?, slot, input)?;
    let on = |version| match cel::compile(&expression.text, slot, version) {
        Ok(program) => result(&program, slot, input),
        Err(error) => (!error.unsure).then(|| "does not compile".to_owned()),
    };
    // An upgrade matters more than the past.
    let others = Version::all().filter(|&other| other > own).chain(Version::all().rev().filter(|&other| other < own));
    let (other, there) = others.filter_map(|other| Some((other, on(other)?))).find(|(_, there)| *there != here)?;
    let finding = Finding::note(
        Id::VersionDiffers,
        format!("{} {here} on Kubernetes {own}, but {there} on {other}", role(target)),
    );
    Some(finding.at(&expression.text).fix("make sure that --kubernetes-version is the cluster's"))
}
