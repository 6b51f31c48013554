//! `format.dns1123Label().validate(text)` and the other named formats.

use base64::Engine;
use base64::engine::general_purpose::{GeneralPurpose, PAD};

use super::urls::request_url;
use super::{Function, define, function, method};
use crate::cel::fault::Fault;
use crate::cel::types::shapes::*;
use crate::cel::types::{Class, Shape};
use crate::cel::value::Value;
use crate::go::names;
use crate::go::time::{is_digits, parse_date};
use crate::version::Feature::CelNamedFormats;

const FORMAT: Shape = object(Class::NamedFormat);

#[derive(Debug)]
pub struct NamedFormat {
    pub name: &'static str,
    /// The length of the regular expression by which the server prices it.
    pub pattern_length: u64,
    complaints: fn(&str) -> Result<Vec<String>, Fault>,
}

/// Declares each format once: as a row of `FORMATS`, and as the function that returns it.
macro_rules! formats {
    ($($name:literal, $length:literal, $complaints:expr;)+) => {
        const FORMATS: &[NamedFormat] = &[$(NamedFormat { name: $name, pattern_length: $length, complaints: $complaints }),+];

        pub const FUNCTIONS: &[Function] = &[
            NAMED,
            VALIDATE,
            $(define(concat!("format.", $name), &[function(&[], FORMAT)], |_, _| named($name).ok_or_else(Fault::no_overload))
                .since(CelNamedFormats)),+
        ];
    };
}

formats! {
    "dns1123Label", 30, |text| Ok(names::dns_label_errors(text));
    "dns1123Subdomain", 60, |text| Ok(names::dns_subdomain_errors(text));
    "dns1035Label", 30, |text| Ok(names::dns_1035_label_errors(text));
    "dns1123LabelPrefix", 30, |text| Ok(names::dns_label_errors(&completed(text)));
    "dns1123SubdomainPrefix", 60, |text| Ok(names::dns_subdomain_errors(&completed(text)));
    "dns1035LabelPrefix", 30, |text| Ok(names::dns_1035_label_errors(&completed(text)));
    "qualifiedName", 60, |text| Ok(names::qualified_name_errors(text));
    "labelValue", 40, |text| Ok(names::label_value_errors(text));
    "uri", 1103, |text| Ok(request_url(text)?.err().into_iter().collect());
    "uuid", 70, |text| unless(is_uuid(text), "does not match the UUID format");
    "byte", 84, |text| unless(is_base64(text), "invalid base64");
    "date", 71, |text| unless(parse_date(text).is_some(), "invalid date");
    "datetime", 71, |text| unless(is_datetime(text).is_some(), "invalid datetime");
}

const NAMED: Function = define("format.named", &[function(&[STRING], optional(&[FORMAT]))], |args, _| {
    Ok(Value::some(named(args[0].text()?)))
})
.since(CelNamedFormats);

const VALIDATE: Function = define("validate", &[method(&[FORMAT, STRING], optional(&[STRINGS]))], |args, _| {
    let Value::NamedFormat(format) = args[0] else { return Err(Fault::no_overload()) };
    let complaints = (format.complaints)(args[1].text()?)?;
    Ok(Value::some((!complaints.is_empty()).then(|| Value::go_strings(complaints))))
})
.since(CelNamedFormats);

fn named(name: &str) -> Option<Value<'static>> {
    FORMATS.iter().find(|format| format.name == name).map(Value::NamedFormat)
}

fn unless(sound: bool, complaint: &str) -> Result<Vec<String>, Fault> {
    Ok(if sound { Vec::new() } else { vec![complaint.to_owned()] })
}

/// A prefix may end in a dash. The server puts one letter in place of the dash and the byte before it.
fn completed(prefix: &str) -> String {
    match prefix.as_bytes() {
        [kept @ .., _, b'-'] => String::from_utf8_lossy(kept).into_owned() + "a",
        _ => prefix.to_owned(),
    }
}

/// Each dash is optional.
fn is_uuid(text: &str) -> bool {
    let rest = [8, 4, 4, 4, 12].into_iter().try_fold(text, |rest, length| {
        let rest = rest.strip_prefix('-').filter(|_| length != 8).unwrap_or(rest);
        let (digits, rest) = rest.split_at_checked(length)?;
        digits.bytes().all(|byte| byte.is_ascii_hexdigit()).then_some(rest)
    });
    rest == Some("")
}

fn is_base64(text: &str) -> bool {
    let lenient = GeneralPurpose::new(&base64::alphabet::STANDARD, PAD.with_decode_allow_trailing_bits(true));
    !text.is_empty() && lenient.decode(text).is_ok()
}

/// Laxer than RFC 3339: any case, any offset, any character before the fraction, and anything after a second `t`.
fn is_datetime(text: &str) -> Option<()> {
    let text = text.to_lowercase();
    let mut parts = text.split('t');
    parse_date(parts.next()?)?;
    let (clock, rest) = parts.next()?.split_at_checked(8)?;
    let fields_fit = |text: &str, most: &[&str]| {
        let fields: Vec<_> = text.split(':').collect();
        fields.len() == most.len()
            && fields.iter().zip(most).all(|(it, most)| it.len() == 2 && is_digits(it) && it <= most)
    };
    let fraction = rest.strip_suffix('z').or_else(|| {
        let (fraction, offset) = rest.rsplit_once(['+', '-'])?;
        fields_fit(offset, &["99", "99"]).then_some(fraction)
    })?;
    let fraction_fits = fraction.is_empty() || fraction.strip_prefix(|c| c != '\n').is_some_and(is_digits);
    (fields_fit(clock, &["23", "59", "59"]) && fraction_fits).then_some(())
}
