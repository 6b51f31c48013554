//! Timestamps, durations and time zones.

use jiff::civil::DateTime;
use jiff::tz::TimeZone;

use super::conversions::unconvertible;
use super::{Function, Signature, define, function, method};
use crate::cel::fault::{Fault, Outcome};
use crate::cel::types::Kind;
use crate::cel::types::shapes::*;
use crate::cel::value::Value;
use crate::go::time::{NANOS_PER_SECOND, Time, parse_duration};

pub const YEAR_ONE: i64 = -62_135_596_800;
const END_OF_YEAR_9999: i64 = 253_402_300_799;

const CLOCK_PART: &[Signature] =
    &[method(&[TIMESTAMP], INT), method(&[TIMESTAMP, STRING], INT), method(&[DURATION], INT)];
const DATE_PART: &[Signature] = CLOCK_PART.split_at(2).0;
const TO_TIMESTAMP: &[Signature] =
    &[function(&[TIMESTAMP], TIMESTAMP), function(&[INT], TIMESTAMP), function(&[STRING], TIMESTAMP)];
const TO_DURATION: &[Signature] =
    &[function(&[DURATION], DURATION), function(&[INT], DURATION), function(&[STRING], DURATION)];

pub const FUNCTIONS: &[Function] = &[
    define("timestamp", TO_TIMESTAMP, |args, _| parse_timestamp(&args[0])),
    // The server declares duration(int), and then has no such conversion.
    define("duration", TO_DURATION, |args, _| match &args[0] {
        Value::Duration(nanos) => Ok(Value::Duration(*nanos)),
        other => other
            .text()
            .ok()
            .and_then(parse_duration)
            .map(Value::Duration)
            .ok_or_else(|| unconvertible(other, Kind::Duration)),
    }),
    define("getFullYear", DATE_PART, |args, _| Ok(Value::Int(calendar(args)?.0))),
    define("getMonth", DATE_PART, |args, _| date_part(args, |it| (it.month() - 1).into())),
    define("getDayOfYear", DATE_PART, |args, _| date_part(args, |it| it.day_of_year() - 1)),
    define("getDayOfMonth", DATE_PART, |args, _| date_part(args, |it| (it.day() - 1).into())),
    define("getDate", DATE_PART, |args, _| date_part(args, |it| it.day().into())),
    define("getDayOfWeek", DATE_PART, |args, _| date_part(args, |it| it.weekday().to_sunday_zero_offset().into())),
    define("getHours", CLOCK_PART, |args, _| clock_part(args, 3600 * NANOS_PER_SECOND, |it| it.hour().into())),
    define("getMinutes", CLOCK_PART, |args, _| clock_part(args, 60 * NANOS_PER_SECOND, |it| it.minute().into())),
    define("getSeconds", CLOCK_PART, |args, _| clock_part(args, NANOS_PER_SECOND, |it| it.second().into())),
    define("getMilliseconds", CLOCK_PART, |args, _| {
        Ok(Value::Int(match args[0] {
            Value::Duration(nanos) => nanos / 1_000_000,
            _ => calendar(args).and_then(|_| timestamp(&args[0]))?.nanos as i64 / 1_000_000,
        }))
    }),
];

fn in_range(time: Time) -> Outcome<'static> {
    let fits = (YEAR_ONE..=END_OF_YEAR_9999).contains(&time.seconds);
    if fits { Ok(Value::Timestamp(time)) } else { Err(Fault::error("timestamp overflow")) }
}

pub fn parse_timestamp(value: &Value) -> Outcome<'static> {
    in_range(match value {
        Value::Int(seconds) => Time { seconds: *seconds, nanos: 0, offset: 0 },
        Value::Text(text) => Time::parse(text).ok_or_else(|| unconvertible(value, Kind::Timestamp))?,
        other => timestamp(other)?,
    })
}

pub fn shifted(time: Time, nanos: i128) -> Outcome<'static> {
    let (total, second) = (time.unix_nanos() + nanos, i128::from(NANOS_PER_SECOND));
    in_range(Time { seconds: total.div_euclid(second) as i64, nanos: total.rem_euclid(second) as u32, ..time })
}

fn timestamp(value: &Value) -> Result<Time, Fault> {
    if let Value::Timestamp(time) = value { Ok(*time) } else { Err(Fault::no_overload()) }
}

fn date_part<'a>(args: &[Value], part: fn(DateTime) -> i16) -> Outcome<'a> {
    Ok(Value::Int(part(calendar(args)?.1).into()))
}

/// Of a duration, the whole of it in this unit.
fn clock_part<'a>(args: &[Value], unit: i64, part: fn(DateTime) -> i16) -> Outcome<'a> {
    if let Value::Duration(nanos) = args[0] { Ok(Value::Int(nanos / unit)) } else { date_part(args, part) }
}

fn calendar(args: &[Value]) -> Result<(i64, DateTime), Fault> {
    let time = timestamp(&args[0])?;
    Ok(time.civil(zone_offset(args.get(1).map_or(Ok("UTC"), Value::text)?, time)?))
}

fn zone_offset(zone: &str, time: Time) -> Result<i64, Fault> {
    let unknown = || Fault::error(format!("unknown time zone {zone}"));
    if let Some((hours, minutes)) = zone.split_once(':') {
        let (hours, minutes): (i64, i64) = hours.parse().ok().zip(minutes.parse().ok()).ok_or_else(unknown)?;
        let minutes =
            hours.wrapping_mul(60).wrapping_add(if zone.starts_with('-') { minutes.wrapping_neg() } else { minutes });
        return Ok(minutes.wrapping_mul(60 * NANOS_PER_SECOND) / NANOS_PER_SECOND);
    }
    match zone {
        "" | "UTC" => Ok(0),
        "Local" => Err(Fault::unsure("the server's local time zone is not known")),
        _ => {
            // jiff ignores letter case in names, and the server's file system does not.
            let rules = TimeZone::get(zone).ok().filter(|rules| rules.iana_name() == Some(zone)).ok_or_else(unknown)?;
            let instant = jiff::Timestamp::from_second(time.seconds).unwrap_or(jiff::Timestamp::MAX);
            Ok(rules.to_offset(instant).seconds().into())
        }
    }
}
