//! The authorizer's methods. An authenticator has no authorizer, but they compile on a claim, and fail on every token.

use super::{Function, Signature, define, method};
use crate::cel::fault::Fault;
use crate::cel::types::shapes::*;
use crate::cel::types::{Class, Shape};
use crate::version::Feature::CelAuthorizerSelectors;

const AUTHORIZER: Shape = object(Class::Authorizer);
const PATH: Shape = object(Class::PathCheck);
const GROUP: Shape = object(Class::GroupCheck);
const RESOURCE: Shape = object(Class::ResourceCheck);
const DECISION: Shape = object(Class::Decision);
const NARROW: &[Signature] = &[method(&[RESOURCE, STRING], RESOURCE)];

pub const FUNCTIONS: &[Function] = &[
    declare("path", &[method(&[AUTHORIZER, STRING], PATH)]),
    declare("group", &[method(&[AUTHORIZER, STRING], GROUP)]),
    declare("serviceAccount", &[method(&[AUTHORIZER, STRING, STRING], AUTHORIZER)]),
    declare("resource", &[method(&[GROUP, STRING], RESOURCE)]),
    declare("subresource", NARROW),
    declare("namespace", NARROW),
    declare("name", NARROW),
    declare("fieldSelector", NARROW).since(CelAuthorizerSelectors),
    declare("labelSelector", NARROW).since(CelAuthorizerSelectors),
    declare("check", &[method(&[PATH, STRING], DECISION), method(&[RESOURCE, STRING], DECISION)]),
    declare("allowed", &[method(&[DECISION], BOOL)]),
    declare("errored", &[method(&[DECISION], BOOL)]),
    declare("reason", &[method(&[DECISION], STRING)]),
    declare("error", &[method(&[DECISION], STRING)]),
];

const fn declare(name: &'static str, signatures: &'static [Signature]) -> Function {
    define(name, signatures, |_, _| Err(Fault::no_overload()))
}
