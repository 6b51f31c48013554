//! The claims that the server reads into typed fields, whether or not it goes on to use them.

use std::collections::HashSet;

use crate::go::json::{Json, Object};

#[derive(Clone, Debug, Default)]
pub struct Registered {
    pub audiences: Vec<String>,
    /// Seconds since 1970.
    pub expires: Option<i64>,
    pub not_before: Option<i64>,
    pub issued: Option<i64>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Mistyped {
    Claim {
        name: &'static str,
        wanted: &'static str,
        found: Json,
        error: String,
    },
    /// `_claim_names` points at a source that `_claim_sources` lacks.
    Source {
        claim: String,
        source: String,
    },
}

impl Registered {
    /// Reads on past a mistyped claim, and reports each.
    pub fn read(claims: &Object) -> (Self, Vec<Mistyped>) {
        let (mut read, mut mistakes) = (Self::default(), Vec::new());
        let mut each = |name, wanted, take: &mut dyn FnMut(&Json) -> Result<(), String>| {
            let mut failures = claims.field(name).filter_map(|found| Some((found, take(found).err()?)));
            mistakes.extend(failures.next().map(|(found, error)| Mistyped::Claim {
                name,
                wanted,
                found: found.clone(),
                error,
            }));
        };
        each("aud", "a string or a list of strings", &mut |value| {
            let audiences = value.go_string().map(|one| vec![one]).or_else(|_| value.go_strings())?;
            read.audiences = audiences.into_iter().map(str::to_owned).collect();
            Ok(())
        });
        const TIME: &str = "a number of seconds since 1970";
        each("exp", TIME, &mut |value| seconds(value).map(|time| read.expires = Some(time)));
        each("iat", TIME, &mut |value| seconds(value).map(|time| read.issued = Some(time)));
        each("nbf", TIME, &mut |value| {
            read.not_before = if *value == Json::Null { None } else { Some(seconds(value)?) };
            Ok(())
        });
        for name in ["sub", "nonce", "at_hash"] {
            each(name, "a string", &mut |value| value.go_string().map(drop));
        }
        let (mut names, mut sources) = (Vec::new(), HashSet::new());
        each("_claim_names", "an object of strings", &mut |value| {
            value.go_object()?.0.iter().try_for_each(|(claim, source)| {
                source.go_string().map(|source| names.push((claim.clone(), source.to_owned())))
            })
        });
        each("_claim_sources", "an object of objects", &mut |value| {
            value.go_object()?.0.iter().try_for_each(|(name, source)| {
                sources.insert(name.clone());
                ["endpoint", "access_token"]
                    .into_iter()
                    .try_for_each(|field| source.go_object()?.string_field(field).map(drop))
            })
        });
        let dangling = names.into_iter().find(|(_, source)| source.is_empty() || !sources.contains(source));
        mistakes.extend(dangling.map(|(claim, source)| Mistyped::Source { claim, source }));
        (read, mistakes)
    }
}

/// A number, or a string that holds one.
fn seconds(value: &Json) -> Result<i64, String> {
    match value {
        Json::Int(whole) => Ok(*whole),
        // Out of range, Go's conversion gives the least value on x86-64.
        Json::Float(real) => Ok(if real.abs() < i64::MAX as f64 { *real as i64 } else { i64::MIN }),
        Json::String(text) => match Json::parse(text.as_bytes()) {
            Ok(number @ (Json::Int(_) | Json::Float(_))) if text.trim() == text => seconds(&number),
            _ => Err(format!("json: invalid number literal, trying to unmarshal {value} into Number")),
        },
        Json::Null => Err("strconv.ParseFloat: parsing \"\": invalid syntax".to_owned()),
        _ => Err(value.mismatch("json.Number")),
    }
}

/// Seconds since the year 1, as Go compares times; the very largest values wrap into the past.
pub fn go_instant(seconds: i64) -> i64 {
    seconds.wrapping_add(62_135_596_800)
}
