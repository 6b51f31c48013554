//! Semantic versions.

use std::cmp::Ordering;
use std::sync::Arc;

use semver::Version;

use super::{Function, Signature, define, function, method};
use crate::cel::fault::Fault;
use crate::cel::types::shapes::*;
use crate::cel::types::{Class, Shape};
use crate::cel::value::Value;
use crate::go::quote;
use crate::go::time::is_digits;
use crate::version::Feature::CelSemver;

const SEMVER: Shape = object(Class::Semver);
const COMPARISON: &[Signature] = &[method(&[SEMVER, SEMVER], BOOL)];
const PART: &[Signature] = &[method(&[SEMVER], INT)];

pub const FUNCTIONS: &[Function] = &[
    define("semver", &[function(&[STRING], SEMVER), function(&[STRING, BOOL], SEMVER)], |args, _| {
        Ok(Value::Semver(Arc::new(parse(args)?)))
    })
    .since(CelSemver),
    define("isSemver", &[function(&[STRING], BOOL), function(&[STRING, BOOL], BOOL)], |args, _| {
        Ok(parse(args).is_ok().into())
    })
    .since(CelSemver),
    define("isGreaterThan", COMPARISON, |args, _| Ok(compare(args)?.is_gt().into())).since(CelSemver),
    define("isLessThan", COMPARISON, |args, _| Ok(compare(args)?.is_lt().into())).since(CelSemver),
    define("compareTo", &[method(&[SEMVER, SEMVER], INT)], |args, _| Ok(Value::Int(compare(args)? as i64)))
        .since(CelSemver),
    define("major", PART, |args, _| Ok(Value::Int(args[0].semver()?.major as i64))).since(CelSemver),
    define("minor", PART, |args, _| Ok(Value::Int(args[0].semver()?.minor as i64))).since(CelSemver),
    define("patch", PART, |args, _| Ok(Value::Int(args[0].semver()?.patch as i64))).since(CelSemver),
];

fn compare(args: &[Value]) -> Result<Ordering, Fault> {
    Ok(args[0].semver()?.cmp_precedence(args[1].semver()?))
}

fn parse(args: &[Value]) -> Result<Version, Fault> {
    let text = args[0].text()?;
    let parsed = if matches!(args.get(1), Some(Value::Bool(true))) {
        Version::parse(&normalised(text))
    } else {
        Version::parse(text)
    };
    // The server reads a numeric pre-release identifier into 64 bits.
    let fits = |version: &Version| version.pre.split('.').all(|part| !is_digits(part) || part.parse::<u64>().is_ok());
    parsed.ok().filter(fits).ok_or_else(|| Fault::error(format!("{} is not a semantic version", quote(text))))
}

/// Without a leading `v` or leading zeros, and with a missing minor or patch number as 0.
fn normalised(text: &str) -> String {
    let mut parts = Vec::new();
    for part in text.strip_prefix('v').unwrap_or(text).splitn(3, '.') {
        let bare = if part.len() > 1 { part.trim_start_matches('0') } else { part };
        let needs_zero = part.len() > 1 && !bare.starts_with(|c: char| c.is_ascii_digit());
        parts.push(if needs_zero { format!("0{bare}") } else { bare.to_owned() });
    }
    parts.resize(3, "0".to_owned());
    parts.join(".")
}
