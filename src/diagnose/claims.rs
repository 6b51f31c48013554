//! Claims that a mapping or a required claim cannot use.

use super::Case;
use super::vendor::Topic;
use crate::cel::{self, Input, Slot};
use crate::finding::words::{listed, q, shortened};
use crate::finding::{Finding, Id};
use crate::go::json::{Json, Object};
use crate::replay::fault::{ClaimProblem, Target};
use crate::replay::username_claim;
use crate::settings::provider::ClaimRule;
use crate::slip::closest_claim;
use crate::source::secrecy::scrub;
use crate::yaml::emit::quoted;

pub fn shown(value: Option<&Json>) -> String {
    let Some(value) = value else { return "missing".to_owned() };
    let kind = match value {
        Json::Null => return "null".to_owned(),
        Json::Array(_) => "list",
        Json::Bool(_) => "boolean",
        other => other.kind(),
    };
    format!("the {kind} {}", shortened(&scrub(&value.to_string()), 100))
}

/// What a dotted name would reach if it were a path.
pub fn nested<'a>(claims: &'a Object, name: &str) -> Option<&'a Json> {
    let (first, rest) = name.split_once('.')?;
    rest.split('.').try_fold(claims.get(first)?, |value, key| value.as_object()?.get(key))
}

/// How to use an expression in this dialect, or to do without one.
pub fn with_expression(case: &Case, role: &str, expression: &str, instead: &str) -> String {
    match case.provider.spelling.has_cel {
        true => format!("write only `expression: {}` under claimMappings.{role}", quoted(expression)),
        false => format!("{instead}; only an AuthenticationConfiguration can map {expression}"),
    }
}

/// `path` with the mapping's prefix put before it, or before each of its items.
pub fn prefixed(path: &str, prefix: &str, slot: Slot) -> String {
    match (prefix, slot) {
        ("", _) => path.to_owned(),
        (_, Slot::List) => format!("dyn({path}).map(g, {} + g)", cel::string_literal(prefix)),
        _ => format!("{} + {path}", cel::string_literal(prefix)),
    }
}

pub fn dotted_path(case: &Case, role: &str, name: &str, prefix: &str, slot: Slot) -> Finding {
    let path = cel::claim_path(&name.split('.').collect::<Vec<_>>());
    Finding::error(
        Id::DottedClaim,
        format!("no claim is named {}; a claim name is not a path into nested claims", q(name)),
    )
    .fix(with_expression(
        case,
        role,
        &prefixed(&path, prefix, slot),
        "have the provider send it as a top-level claim",
    ))
}

pub fn unusable(case: &Case, target: Target, problem: &ClaimProblem) -> Finding {
    let (provider, spelling) = (case.provider, &case.provider.spelling);
    let (mapping, name, setting, role) = match target {
        Target::ClaimRule(rule) => return required(case, rule, problem),
        Target::Groups => (&provider.groups, &*provider.groups.claim, spelling.groups_claim, "groups"),
        Target::Uid => (&provider.uid, &*provider.uid.claim, "claimMappings.uid.claim", "uid"),
        _ => (&provider.username, username_claim(provider, case.claims), spelling.username_claim, "username"),
    };
    let finding = match (case.claims.get(name), target) {
        (None, _) if nested(case.claims, name).is_some() => {
            dotted_path(case, role, name, mapping.prefix(), target.slot())
        }
        (None, _) => {
            let texts =
                case.claims.keys().filter(|key| case.claims.text(key).is_some() && !["iss", "aud"].contains(key));
            let fix = match closest_claim(name, case.claims.keys()).filter(|_| !setting.is_empty()) {
                Some(meant) => format!("write {}", spelling.set(setting, meant)),
                None => {
                    let scope = match name {
                        "email" => " by asking for its scope, as with kubelogin's --oidc-extra-scope=email",
                        "sub" => "",
                        _ => ", which may take a scope, as with kubelogin's --oidc-extra-scope=profile",
                    };
                    let other = ["preferred_username", "upn", "sub"]
                        .into_iter()
                        .find(|it| case.claims.text(it).is_some() && !setting.is_empty());
                    let other =
                        other.map_or(String::new(), |other| format!(", or write {}", spelling.set(setting, other)));
                    format!("have the provider send it{scope}{other}")
                }
            };
            let message = format!(
                "the token has no claim {} for the {role}; its text claims are {}",
                q(name),
                listed(texts.take(200))
            );
            case.advised(Finding::error(Id::ClaimMissing, message).fix(fix), Topic::Username)
        }
        (Some(value), _) => {
            let wanted = if role == "groups" { "a string or a list of strings" } else { "a string" };
            let instead = format!("have the provider send {wanted}");
            let fix = conversion(case, name, value, mapping.prefix(), target.slot())
                .map_or(instead.clone(), |it| with_expression(case, role, &it, &instead));
            let finding = Finding::error(
                Id::ClaimWrongType,
                format!("the claim {} is {}, and the {role} must be {wanted}", q(name), shown(Some(value))),
            );
            case.advised(finding.fix(fix), if role == "groups" { Topic::Groups } else { Topic::Username })
        }
    };
    finding.at(&mapping.claim)
}

/// An expression that makes text of the claim, and has been seen to work on this token.
fn conversion(case: &Case, name: &str, value: &Json, prefix: &str, slot: Slot) -> Option<String> {
    let path = cel::claim_path(&[name]);
    let each = |item: &str| format!("dyn({path}).map(g, {})", prefixed(item, prefix, Slot::Text));
    let candidates = match (value, slot) {
        (Json::Object(_), Slot::List) => vec![each("g")],
        (Json::Array(_), Slot::List) => ["g.name", "g.id", "string(int(g))"].map(each).to_vec(),
        (Json::Array(_), _) => vec![prefixed(&format!("{path}[0]"), prefix, Slot::Text)],
        _ => vec![prefixed(&format!("string(int({path}))"), prefix, Slot::Text)],
    };
    let works = |text: &String| {
        let program = cel::compile(text, slot, case.settings.version)
            .ok()
            .filter(|it| slot == Slot::List || !it.selects_claim("email"));
        program.is_some_and(|program| program.eval_list(Input::Claims(case.claims)).is_ok())
    };
    candidates.into_iter().find(works)
}

fn required(case: &Case, rule: &ClaimRule, problem: &ClaimProblem) -> Finding {
    let (name, wanted) = (&rule.claim, &rule.required_value);
    let value = case.claims.get(name).or_else(|| nested(case.claims, name));
    let path = if case.claims.get(name).is_some() {
        cel::claim_path(&[name])
    } else {
        cel::claim_path(&name.split('.').collect::<Vec<_>>())
    };
    let literal = cel::string_literal(wanted);
    let as_expression = |expression: String| match case.provider.spelling.has_cel {
        true => format!("replace the rule with `expression: {}`", quoted(&expression)),
        false => format!(
            "have the provider send a top-level string; only an AuthenticationConfiguration takes the expression {expression}"
        ),
    };
    let (state, fix) = match (problem, value) {
        (ClaimProblem::Differs(found), _) if wanted.starts_with(&format!("{found},")) && wanted.contains('=') => {
            (q(found), "give each required claim a flag of its own; a comma does not separate them".to_owned())
        }
        (ClaimProblem::Differs(found), _) if wanted.is_empty() => {
            let change = case.provider.spelling.require(name, found);
            (q(found), format!("an empty value does not mean any: write {change}, or remove the rule"))
        }
        (ClaimProblem::Differs(found), _) => {
            let change = case.provider.spelling.require(name, found);
            (q(found), format!("log in with an account that has it, or if only such users belong here, write {change}"))
        }
        (ClaimProblem::Missing, None) => {
            let fix = closest_claim(name, case.claims.keys())
                .map(|meant| format!("require the claim {}, which the token has", q(meant)));
            (
                "missing".to_owned(),
                fix.unwrap_or("have the provider send it, which may take another scope, or remove the rule".to_owned()),
            )
        }
        (_, Some(Json::Array(_))) => (shown(value), as_expression(format!("{literal} in {path}"))),
        (_, Some(Json::String(_))) => {
            ("nested, and a claim name is not a path".to_owned(), as_expression(format!("{path} == {literal}")))
        }
        _ => (shown(value), as_expression(format!("string({path}) == {literal}"))),
    };
    let message = format!("the required claim {} must be the string {}, and is {state}", q(name), q(wanted));
    Finding::error(Id::RequiredClaim, message)
        .at(if matches!(problem, ClaimProblem::Differs(_)) { wanted } else { name })
        .fix(fix)
}

pub fn email_unverified(case: &Case) -> Finding {
    let (value, spelling) = (case.claims.get("email_verified"), &case.provider.spelling);
    let (state, first) = match value {
        Some(Json::Bool(false)) => ("false".to_owned(), "have the user verify the address at the provider"),
        _ => (shown(value), "have the provider send the JSON boolean true"),
    };
    let finding = Finding::error(
        Id::EmailUnverified,
        format!("email_verified is {state}, and with email as the username it must be true or absent"),
    );
    let fix = format!("{first}, or write {}", spelling.set(spelling.username_claim, "sub"));
    case.advised(finding.at(&case.provider.username.claim).fix(fix), Topic::EmailVerified)
}
