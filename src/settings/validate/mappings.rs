//! The `claimMappings` block.

use std::collections::HashSet;

use super::errors::{Errors, Field};
use super::expression::{compile, tag_hint};
use crate::cel::Slot;
use crate::finding::words::q;
use crate::finding::{Finding, Id};
use crate::go::domain_prefixed_path_errors;
use crate::settings::provider::{Expression, Extra, Mapping, Provider};
use crate::version::Feature;
use crate::yaml::emit::quoted;

pub fn check(provider: &mut Provider, path: &str, errors: &mut Errors) {
    if !provider.username.is_set() {
        let field = Field::new(path, "claimMappings.username", &provider.username.claim)
            .called(provider.spelling.username_claim);
        let fix = format!("name the claim that identifies a user: {}", provider.spelling.set(field.name, "sub"));
        errors.required(field, "claim or expression is required", fix);
    }
    mapping(&mut provider.username, "username", Slot::Text, path, errors);
    mapping(&mut provider.groups, "groups", Slot::List, path, errors);
    mapping(&mut provider.uid, "uid", Slot::Text, path, errors);
    extra(&mut provider.extra, path, errors);

    let selects =
        |expression: &Expression, claim| expression.program.as_ref().is_some_and(|it| it.selects_claim(claim));
    let username = &provider.username.expression;
    let extras = provider.extra.iter().map(|extra| &extra.value);
    let mut checkers = provider.claim_rules.iter().map(|rule| &rule.expression).chain(extras).chain([username]);
    if selects(username, "email") && !checkers.any(|expression| selects(expression, "email_verified")) {
        let detail = "claims.email_verified must be used in claimMappings.username.expression or \
            claimMappings.extra[*].valueExpression or claimValidationRules[*].expression when claims.email is used in \
            claimMappings.username.expression";
        let finding = Finding::error(
            Id::EmailUnchecked,
            "the username uses claims.email, and nothing reads claims.email_verified",
        )
        .fix("add under claimValidationRules: `- expression: \"claims.?email_verified.orValue(true) == true\"`");
        errors.invalid_as(
            &Field::new(path, "claimMappings.username.expression", &username.text),
            &username.text,
            detail,
            finding,
        );
    }
}

fn mapping(mapping: &mut Mapping, which: &str, slot: Slot, path: &str, errors: &mut Errors) {
    let name = format!("claimMappings.{which}");
    let prefix_name = format!("{name}.prefix");
    match (mapping.claim.is_empty(), mapping.expression.text.is_empty()) {
        (false, false) => {
            let finding = Finding::error(Id::ConflictingFields, format!("{name} has both claim and expression"));
            let finding = finding.fix("keep either the claim or the expression");
            errors.invalid_as(
                &Field::new(path, &name, &mapping.claim),
                "",
                "claim and expression can't both be set",
                finding,
            );
        }
        (true, false) => {
            if let Some(prefix) = mapping.prefix.as_ref().filter(|_| which != "uid") {
                let fix = "remove prefix, and add it inside the expression if it is wanted";
                let detail = "may not be specified when expression is set";
                errors.invalid(Id::ConflictingFields, &Field::new(path, &prefix_name, prefix), detail, fix);
            }
            compile(&mut mapping.expression, slot, path, &format!("{name}.expression"), errors);
        }
        (false, true) if mapping.prefix.is_none() && which != "uid" => {
            let detail = "prefix is required when claim is set. It can be set to an empty string to disable prefixing";
            let fix = format!("write `prefix: \"oidc:\"` under {name}; for no prefix it must still be there, as \"\"");
            errors.required(Field::new(path, &prefix_name, &mapping.claim), detail, fix);
        }
        _ => {}
    }
}

fn extra(entries: &mut [Extra], path: &str, errors: &mut Errors) {
    const OWN_DOMAIN: &str = "use a lower-case key under a domain of yours, such as example.com/tenant";
    let mut keys = HashSet::new();
    for (index, Extra { key, value }) in entries.iter_mut().enumerate() {
        let [key_name, value_name] =
            ["key", "valueExpression"].map(|field| format!("claimMappings.extra[{index}].{field}"));
        let field = Field::new(path, &key_name, key);
        if key.is_empty() {
            errors.required(Field::new(path, &key_name, key), "", OWN_DOMAIN);
        }
        for (shown, detail) in if key.is_empty() { Vec::new() } else { domain_prefixed_path_errors(key) } {
            let finding =
                Finding::error(Id::InvalidValue, format!("{key_name} is {}, which is not a domain and a path", q(key)));
            errors.invalid_as(&field, &shown, &detail, finding.fix(OWN_DOMAIN));
        }
        if key.to_lowercase() != **key {
            errors.invalid(
                Id::InvalidValue,
                &field,
                "must be lowercase",
                format!("write `key: {}`", quoted(&key.to_lowercase())),
            );
        }
        let domain = format!(".{}", key.split_once('/').map_or("", |(domain, _)| domain));
        if (domain.ends_with(".k8s.io") || domain.ends_with(".kubernetes.io"))
            && errors.version.has(Feature::ReservedExtraKeys)
        {
            let detail = "k8s.io, kubernetes.io and their subdomains are reserved for Kubernetes use";
            errors.invalid(Id::InvalidValue, &field, detail, OWN_DOMAIN);
        }
        if !keys.insert(key.value.clone()) {
            errors.duplicate(field, "keep one entry for the key; its expression can give a list");
        } else if value.text.is_empty() {
            let fix = tag_hint(&value.text).unwrap_or("give it an expression over `claims`".to_owned());
            errors.required(Field::new(path, &value_name, &value.text), "", fix);
        } else {
            compile(value, Slot::List, path, &value_name, errors);
        }
    }
}
