//! Claim validation rules and user validation rules.

use std::collections::HashSet;

use super::errors::{Errors, Field};
use super::expression::{compile, tag_hint};
use crate::cel::Slot;
use crate::finding::{Finding, Id};
use crate::settings::provider::{ClaimRule, UserRule};

const ONCE: &str = "keep one of the two rules";

pub fn check_claim_rules(rules: &mut [ClaimRule], path: &str, errors: &mut Errors) {
    let (mut claims, mut expressions) = (HashSet::new(), HashSet::new());
    for (index, rule) in rules.iter_mut().enumerate() {
        let name = format!("claimValidationRules[{index}]");
        let [claim_name, message_name, value_name, expression_name] =
            ["claim", "message", "requiredValue", "expression"].map(|field| format!("{name}.{field}"));
        match (rule.claim.is_empty(), rule.expression.text.is_empty()) {
            (false, false) => {
                let finding = Finding::error(Id::ConflictingFields, format!("{name} has both claim and expression"));
                let finding = finding.fix("make it two rules, each starting with \"- \"");
                errors.invalid_as(
                    &Field::new(path, &name, &rule.claim),
                    &rule.claim,
                    "claim and expression can't both be set",
                    finding,
                );
            }
            (true, true) => {
                let fix = tag_hint(&rule.expression.text)
                    .unwrap_or("give it a claim and a requiredValue, or an expression".to_owned());
                errors.required(Field::new(path, &name, &rule.expression.text), "claim or expression is required", fix);
            }
            (false, true) => {
                if !rule.message.is_empty() {
                    let field = Field::new(path, &message_name, &rule.message);
                    errors.invalid(
                        Id::ConflictingFields,
                        &field,
                        "may not be specified when claim is set",
                        "remove message",
                    );
                }
                if !claims.insert(rule.claim.value.clone()) {
                    let fix = "keep one rule for the claim; to allow several values use an expression with `in`";
                    errors.duplicate(Field::new(path, &claim_name, &rule.claim), fix);
                }
            }
            (true, false) => {
                if !rule.required_value.is_empty() {
                    let (field, fix) = (Field::new(path, &value_name, &rule.required_value), "remove requiredValue");
                    errors.invalid(Id::ConflictingFields, &field, "may not be specified when expression is set", fix);
                }
                if expressions.insert(rule.expression.text.value.clone()) {
                    compile(&mut rule.expression, Slot::ClaimRule, path, &expression_name, errors);
                } else {
                    errors.duplicate(Field::new(path, &expression_name, &rule.expression.text), ONCE);
                }
            }
        }
    }
}

pub fn check_user_rules(rules: &mut [UserRule], path: &str, errors: &mut Errors) {
    let mut expressions = HashSet::new();
    for (index, rule) in rules.iter_mut().enumerate() {
        let (name, text) = (format!("userValidationRules[{index}].expression"), &rule.expression.text);
        if text.is_empty() {
            let fix = tag_hint(text).unwrap_or("give the rule an expression over `user`, or remove it".to_owned());
            errors.required(Field::new(path, &name, text), "", fix);
        } else if expressions.insert(text.value.clone()) {
            compile(&mut rule.expression, Slot::UserRule, path, &name, errors);
        } else {
            errors.duplicate(Field::new(path, &name, text), ONCE);
        }
    }
}
