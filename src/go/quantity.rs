//! Kubernetes' resource quantities.

use std::cmp::Ordering;
use std::str::FromStr;

use bigdecimal::num_bigint::BigInt;
use bigdecimal::{BigDecimal, RoundingMode, ToPrimitive, Zero};

use super::time::split_digits;

const FINEST_SCALE: i64 = 9;
const MOST_DIGITS: usize = 400;

#[derive(Clone, Debug)]
pub struct Quantity {
    value: BigDecimal,
    /// Kubernetes holds it in 64 bits. Only then, and only with no decimal places, does it count as an integer.
    compact: bool,
}

#[derive(Debug, PartialEq)]
pub enum Refusal {
    Malformed,
    /// Well-formed, but too long to work with.
    Enormous,
}

impl From<i64> for Quantity {
    fn from(number: i64) -> Self {
        Self { value: number.into(), compact: true }
    }
}

impl Quantity {
    pub fn parse(text: &str) -> Result<Self, Refusal> {
        let (written, rest) = split_digits(text.strip_prefix(['+', '-']).unwrap_or(text));
        let (fraction, suffix) = rest.strip_prefix('.').map_or(("", rest), split_digits);
        let whole = Some(written.trim_start_matches('0')).filter(|it| !it.is_empty()).unwrap_or("0");
        let (twos, tens) = powers(suffix).filter(|_| !text.is_empty()).ok_or(Refusal::Malformed)?;
        let length = whole.len() + fraction.len();
        if length > MOST_DIGITS || tens.unsigned_abs() > MOST_DIGITS as u64 {
            return Err(Refusal::Enormous);
        }
        let sign = if text.starts_with('-') { "-" } else { "" };
        let digits = BigInt::from_str(&format!("{sign}{whole}{fraction}")).map_err(|_| Refusal::Malformed)? << twos;
        let scale = fraction.len() as i64 - tens;
        let short = if twos == 0 { length <= 18 } else { fraction.is_empty() && length + twos * 3 / 10 <= 14 };
        let compact = short && scale <= FINEST_SCALE && digits.to_i64().is_some();
        let mut value = BigDecimal::new(digits, scale);
        if !compact && written.is_empty() && fraction.is_empty() {
            return Err(Refusal::Malformed);
        } else if !compact && !value.is_zero() {
            value = value.with_scale_round(FINEST_SCALE, RoundingMode::Up);
        }
        if twos > 0 && value.abs() > i64::MAX {
            value = BigDecimal::from(if sign.is_empty() { i64::MAX } else { -i64::MAX });
        }
        Ok(Self { value, compact })
    }

    pub fn compare(&self, other: &Self) -> Ordering {
        self.value.cmp(&other.value)
    }

    pub fn negated(self) -> Self {
        // In 64 bits, the most negative number is its own negation.
        if self.compact && self.value == i64::MIN { self } else { Self { value: -self.value, ..self } }
    }

    pub fn plus(self, other: Self) -> Self {
        let both_compact = self.compact && other.compact;
        if both_compact && (self.value.is_zero() || other.value.is_zero()) {
            return if other.value.is_zero() { self } else { other };
        }
        let scale = self.value.fractional_digit_count().max(other.value.fractional_digit_count());
        let [left, right] = [self, other].map(|it| it.value.with_scale(scale).into_bigint_and_exponent().0);
        let sum = &left + &right;
        let compact = both_compact && [&left, &right, &sum].iter().all(|digits| digits.to_i64().is_some());
        Self { value: BigDecimal::new(sum, scale), compact }
    }

    pub fn as_integer(&self) -> Option<i64> {
        self.value.to_i64().filter(|_| self.compact && self.value.fractional_digit_count() <= 0)
    }

    /// With the rounding of Go's `math.Pow10`, which combines two table entries.
    pub fn approximate(&self) -> f64 {
        let (digits, scale) = self.value.as_bigint_and_exponent();
        let ten_to = |power: i64| format!("1e{power}").parse().unwrap_or(f64::NAN);
        let (coarse, fine): (f64, f64) = (ten_to(-scale / 32 * 32), ten_to(scale.abs() % 32));
        digits.to_f64().unwrap_or(f64::NAN) * if scale > 0 { coarse / fine } else { coarse * fine }
    }
}

/// The powers of two and of ten that a suffix stands for.
fn powers(suffix: &str) -> Option<(usize, i64)> {
    let decimal = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"].iter().position(|it| *it == suffix);
    let binary = ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"].iter().position(|it| *it == suffix);
    match (decimal, binary) {
        (Some(index), _) => Some((0, 3 * index as i64 - 9)),
        (_, Some(index)) => Some((10 * (index + 1), 0)),
        _ => Some((0, suffix.strip_prefix(['e', 'E'])?.parse().ok()?)),
    }
}
