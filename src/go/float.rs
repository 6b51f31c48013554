//! Floating-point numbers as Go prints and reads them.

/// `%g`
pub fn general(number: f64) -> String {
    if let Some(name) = special_name(number) {
        return name.into();
    }
    let (digits, exponent) = scientific(format!("{number:e}"));
    if (-4..6).contains(&exponent) {
        return plain(number);
    }
    format!(
        "{}e{exponent:+03}",
        scientific(nearest_even(number, &digits, |places| format!("{number:.places$e}")).unwrap_or(digits)).0
    )
}

/// The fewest digits that identify a finite number, with no exponent.
pub fn plain(number: f64) -> String {
    let shortest = number.to_string();
    nearest_even(number, &shortest, |places| format!("{number:.places$}")).unwrap_or(shortest)
}

/// Of two shortest forms that are equally near, Rust prints the upper and Go the even, as Rust does at a fixed length.
fn nearest_even(number: f64, shortest: &str, with_places: impl Fn(usize) -> String) -> Option<String> {
    Some(with_places(shortest.split_once('.')?.1.len())).filter(|text| text.parse() == Ok(number))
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

/// `strconv.ParseFloat` for decimal text. It takes `1_000`, and refuses a signed NaN and numbers too large for a double.
pub fn parse(text: &str) -> Option<f64> {
    let between_digits = |at: usize| {
        text[..at].ends_with(|c: char| c.is_ascii_digit()) && text[at + 1..].starts_with(|c: char| c.is_ascii_digit())
    };
    let number: f64 =
        text.replace('_', "").parse().ok().filter(|_| text.match_indices('_').all(|(at, _)| between_digits(at)))?;
    let overflowed = number.is_infinite() && text.contains(|c: char| c.is_ascii_digit());
    (!(overflowed || number.is_nan() && text.starts_with(['+', '-']))).then_some(number)
}
