//! The type that YAML 1.1, as Go reads it, gives an unquoted scalar.

use super::Value;
use crate::go::json::Json;

pub fn resolve(text: &str) -> Value {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Value::Null,
        "y" | "Y" | "yes" | "Yes" | "YES" | "true" | "True" | "TRUE" | "on" | "On" | "ON" => Value::Bool(true),
        "n" | "N" | "no" | "No" | "NO" | "false" | "False" | "FALSE" | "off" | "Off" | "OFF" => Value::Bool(false),
        _ if number(text).is_some() || is_not_finite(text) => Value::Number(text.into()),
        _ => Value::String(text.into()),
    }
}

fn is_not_finite(text: &str) -> bool {
    matches!(text, ".nan" | ".NaN" | ".NAN")
        || matches!(text.strip_prefix(['+', '-']).unwrap_or(text), ".inf" | ".Inf" | ".INF")
}

pub fn number(text: &str) -> Option<Json> {
    if !text.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c)) {
        return None;
    }
    let text = if text.starts_with('.') { text.to_owned() } else { text.replace('_', "") };
    let digits = text.strip_prefix(['+', '-']).unwrap_or(&text).to_ascii_lowercase();
    let (radix, figures) = [("0x", 16), ("0o", 8), ("0b", 2), ("0", 8)]
        .into_iter()
        .find_map(|(mark, radix)| Some((radix, digits.strip_prefix(mark).filter(|rest| !rest.is_empty())?)))
        .unwrap_or((10, &digits));
    if let Ok(size) = u64::from_str_radix(figures, radix)
        && !figures.starts_with('+')
    {
        let value = if text.starts_with('-') { -i128::from(size) } else { i128::from(size) };
        return Some(i64::try_from(value).map_or(Json::Float(value as f64), Json::Int));
    }
    text.parse().ok().filter(|value: &f64| value.is_finite()).map(Json::Float)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_those_that_go_reads() {
        for text in ["0", "017", "089", "0x1F", "1_000", "-1.5e3", ".5", "1.", "12e34", "+.inf"] {
            assert!(matches!(resolve(text), Value::Number(_)), "{text}");
        }
        for text in ["1:30", "12e999", "0x", "1.2.3", "2024-01-01", "-inf", "+", "_1", "0+1"] {
            assert!(matches!(resolve(text), Value::String(_)), "{text}");
        }
        assert_eq!(number("017"), Some(Json::Int(15)));
    }
}
