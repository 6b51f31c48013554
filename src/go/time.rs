//! Durations and RFC 3339 times as Go's `time` package reads and prints them.

use jiff::civil::{Date, DateTime};
use jiff::tz::Offset;

pub const NANOS_PER_SECOND: i64 = 1_000_000_000;

/// An instant, with the offset that it was written in.
#[derive(Clone, Copy, Debug)]
pub struct Time {
    pub seconds: i64,
    pub nanos: u32,
    pub offset: i32,
}

impl Time {
    /// `time.Parse(time.RFC3339, text)`, which also takes a one-digit hour and a decimal comma.
    pub fn parse(text: &str) -> Option<Self> {
        let (date, rest) = text.split_once('T')?;
        let (clock, zone) = rest.split_at(rest.find(['Z', '+', '-'])?);
        let (clock, fraction) = clock.split_once(['.', ',']).unwrap_or((clock, "0"));
        let (hour, rest) = clock.split_once(':')?;
        let (minute, second) = rest.split_once(':')?;
        let hour = number(hour, hour.len().clamp(1, 2), 23)?;
        let since_midnight = hour * 3600 + number(minute, 2, 59)? * 60 + number(second, 2, 59)?;
        let offset = match zone.split_at(1) {
            ("Z", rest) => rest.is_empty().then_some(0)?,
            (sign, rest) => {
                let (hours, minutes) = rest.split_once(':')?;
                (number(hours, 2, 24)? * 60 + number(minutes, 2, 60)?) * if sign == "-" { -60 } else { 60 }
            }
        };
        let nanos = is_digits(fraction).then(|| format!("{fraction:0<9.9}"))?.parse().ok()?;
        let midnight = parse_date(date)?.duration_since(Date::constant(1970, 1, 1)).as_secs();
        Some(Self { seconds: midnight + i64::from(since_midnight - offset), nanos, offset })
    }

    pub fn unix_nanos(self) -> i128 {
        i128::from(self.seconds) * i128::from(NANOS_PER_SECOND) + i128::from(self.nanos)
    }

    /// The year, and the rest of the calendar's reading, `offset` seconds east of UTC.
    pub fn civil(self, offset: i64) -> (i64, DateTime) {
        // The calendar repeats every 400 years, which keeps jiff inside its range.
        const CYCLE: i64 = 146_097 * 86_400;
        let local = self.seconds + offset;
        let reading =
            Offset::UTC.to_datetime(jiff::Timestamp::from_second(local.rem_euclid(CYCLE)).unwrap_or_default());
        (i64::from(reading.year()) + 400 * local.div_euclid(CYCLE), reading)
    }

    /// In the layout `time.RFC3339Nano`.
    pub fn format(self) -> String {
        let (year, reading) = self.civil(self.offset.into());
        let fraction = format!(".{:09}", self.nanos);
        let minutes = self.offset.abs() / 60;
        let zone = match self.offset {
            0 => "Z".to_owned(),
            offset => format!("{}{:02}:{:02}", if offset < 0 { '-' } else { '+' }, minutes / 60, minutes % 60),
        };
        let fraction = fraction.trim_end_matches('0').trim_end_matches('.');
        format!("{year:04}-{}{fraction}{zone}", reading.strftime("%m-%dT%H:%M:%S"))
    }
}

pub fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The leading digits of `text`, and the rest.
pub fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()))
}

fn number(text: &str, width: usize, most: i32) -> Option<i32> {
    text.parse().ok().filter(|&number| text.len() == width && is_digits(text) && number <= most)
}

/// `2006-01-02`
pub fn parse_date(text: &str) -> Option<Date> {
    let (year, rest) = text.split_once('-')?;
    let (month, day) = rest.split_once('-')?;
    Date::new(number(year, 4, 9999)? as i16, number(month, 2, 12)? as i8, number(day, 2, 31)? as i8).ok()
}

/// `time.ParseDuration`, in nanoseconds.
pub fn parse_duration(text: &str) -> Option<i64> {
    let mut rest = text.strip_prefix(['+', '-']).unwrap_or(text);
    if rest.len() <= 1 {
        return (rest == "0").then_some(0);
    }
    let mut total = 0_i128;
    while !rest.is_empty() {
        let (whole, after) = split_digits(rest);
        let (fraction, after) = after.strip_prefix('.').map_or(("", after), split_digits);
        let unit;
        (unit, rest) = after.split_at(after.find(|c: char| c == '.' || c.is_ascii_digit()).unwrap_or(after.len()));
        let unit = match unit {
            _ if whole.is_empty() && fraction.is_empty() => return None,
            "ns" => 1,
            "us" | "\u{b5}s" | "\u{3bc}s" => 1_000,
            "ms" => 1_000_000,
            "s" => NANOS_PER_SECOND,
            "m" => 60 * NANOS_PER_SECOND,
            "h" => 3600 * NANOS_PER_SECOND,
            _ => return None,
        };
        let whole: u64 = if whole.is_empty() { 0 } else { whole.parse().ok()? };
        // Go scales the fraction in floating point, and the rounding shows.
        let fraction = &fraction[..fraction.len().min(18)];
        let part =
            fraction.parse::<u64>().unwrap_or(0) as f64 * (unit as f64 / 10_u64.pow(fraction.len() as u32) as f64);
        total = total.checked_add(i128::from(whole) * i128::from(unit) + part as i128)?;
    }
    i64::try_from(if text.starts_with('-') { -total } else { total }).ok()
}
