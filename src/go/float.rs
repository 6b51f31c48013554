//! Floating-point numbers as Go prints and reads them.

/// `%g`
pub fn general(number: f64) -> String {
    if let Some(name) = special_name(number) {
        return name.into();
    }
    match scientific(format!("{number:e}")) {
        (_, -4..6) => number.to_string(),
        (digits, exponent) => format!("{digits}e{exponent:+03}"),
    }
}

pub fn special_name(number: f64) -> Option<&'static str> {
    match number {
        f64::INFINITY => Some("+Inf"),
        f64::NEG_INFINITY => Some("-Inf"),
        _ => number.is_nan().then_some("NaN"),
    }
}

/// The two halves of what Rust's `{:e}` prints.
pub fn scientific(printed: String) -> (String, i32) {
    let (digits, exponent) = printed.split_once('e').unwrap_or((&printed, "0"));
    (digits.to_owned(), exponent.parse().unwrap_or(0))
}

/// `strconv.ParseFloat` for decimal text: a number too large for a double is refused, as is a signed NaN.
pub fn parse(text: &str) -> Option<f64> {
    let number: f64 = text.parse().ok()?;
    let overflowed = number.is_infinite() && text.contains(|c: char| c.is_ascii_digit());
    (!(overflowed || number.is_nan() && text.starts_with(['+', '-']))).then_some(number)
}
