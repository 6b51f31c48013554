//! JSON as Go's `encoding/json` reads it: broken Unicode is replaced, and repeated keys are kept in order.

use std::borrow::Cow;
use std::fmt;

use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Json {
    Null,
    Bool(bool),
    /// A number written without a fraction or exponent that fits 64 signed bits.
    Int(i64),
    Float(f64),
    String(String),
    Array(Vec<Json>),
    Object(Object),
}

/// Members in written order, repeats included.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Object(pub Vec<(String, Json)>);

#[derive(Clone, Debug, PartialEq)]
pub struct SyntaxError {
    pub message: String,
    /// Go may well read it: it is nested past 128 levels, or holds a number past the range of a double.
    pub beyond_limits: bool,
}

impl Json {
    pub fn parse(bytes: &[u8]) -> Result<Self, SyntaxError> {
        serde_json::from_str(&with_sound_unicode(bytes)).map_err(|error| {
            let message = error.to_string();
            let beyond_limits = message.starts_with("recursion limit") || message.starts_with("number out of range");
            SyntaxError { message, beyond_limits }
        })
    }

    /// The name that Go's messages give this type.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Null => "null",
            Self::Bool(_) => "bool",
            Self::Int(_) | Self::Float(_) => "number",
            Self::String(_) => "string",
            Self::Array(_) => "array",
            Self::Object(_) => "object",
        }
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Self::String(text) = self { Some(text) } else { None }
    }

    pub fn as_object(&self) -> Option<&Object> {
        if let Self::Object(object) = self { Some(object) } else { None }
    }

    pub fn as_array(&self) -> Option<&[Json]> {
        if let Self::Array(items) = self { Some(items) } else { None }
    }

    /// Read into a Go `string`, which `null` leaves empty.
    pub fn go_string(&self) -> Result<&str, String> {
        match self {
            Self::Null => Ok(""),
            Self::String(text) => Ok(text),
            _ => Err(self.mismatch("string")),
        }
    }

    /// Read into a Go `[]string`.
    pub fn go_strings(&self) -> Result<Vec<&str>, String> {
        match self {
            Self::Null => Ok(Vec::new()),
            Self::Array(items) => items.iter().map(Self::go_string).collect(),
            _ => Err(self.mismatch("[]string")),
        }
    }

    /// Read into a Go map or struct.
    pub fn go_object(&self) -> Result<&Object, String> {
        static EMPTY: Object = Object(Vec::new());
        match self {
            Self::Null => Ok(&EMPTY),
            Self::Object(object) => Ok(object),
            _ => Err(self.mismatch("object")),
        }
    }

    pub fn mismatch(&self, wanted: &str) -> String {
        format!("json: cannot unmarshal {} into Go value of type {wanted}", self.kind())
    }
}

impl Object {
    /// As a Go map holds it: the last member of exactly this name.
    pub fn get(&self, name: &str) -> Option<&Json> {
        self.0.iter().rev().find(|(key, _)| key == name).map(|(_, value)| value)
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.get(name)?.as_str()
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(key, _)| key.as_str())
    }

    /// Every member that a Go struct field of this lower-case name receives: letter case is ignored.
    pub fn field<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a Json> {
        self.0.iter().filter(move |(key, _)| same_folded(key, name)).map(|(_, value)| value)
    }

    /// A struct field of type `string`: the last value that is not `null`.
    pub fn string_field(&self, name: &str) -> Result<&str, String> {
        self.field(name).try_fold("", |held, value| if *value == Json::Null { Ok(held) } else { value.go_string() })
    }
}

/// A syntax error's message, begun as Go begins its own.
pub fn go_words(message: &str) -> String {
    match message {
        _ if message.starts_with("EOF") => "unexpected end of JSON input".to_owned(),
        _ if message.starts_with("number out of range") => format!("json: {message}"),
        _ => format!("invalid character ({message})"),
    }
}

fn same_folded(key: &str, name: &str) -> bool {
    if key.len() <= name.len() || key.is_ascii() {
        return key.eq_ignore_ascii_case(name);
    }
    // The only letters outside ASCII that fold into it.
    key.replace('\u{17f}', "s").replace('\u{212a}', "k").eq_ignore_ascii_case(name)
}

/// Go reads each stray byte, and each escaped half of a surrogate pair that stands alone, as U+FFFD.
pub fn with_sound_unicode(bytes: &[u8]) -> Cow<'_, str> {
    let text = std::str::from_utf8(bytes).map(Cow::Borrowed).unwrap_or_else(|_| {
        bytes.utf8_chunks().map(|chunk| chunk.valid().to_owned() + &"\u{fffd}".repeat(chunk.invalid().len())).collect()
    });
    if !text.contains("\\u") {
        return text;
    }
    let unit = |at: &str| u16::from_str_radix(at.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let (mut out, mut rest) = (String::with_capacity(text.len()), &*text);
    while let Some(at) = rest.find('\\') {
        out += &rest[..at];
        rest = &rest[at..];
        let (kept, length) = match (unit(rest), rest.get(6..).and_then(unit)) {
            (Some(0xd800..=0xdbff), Some(0xdc00..=0xdfff)) => (&rest[..12], 12),
            (Some(0xd800..=0xdfff), _) => ("\\ufffd", 6),
            _ if rest.starts_with("\\\\") => ("\\\\", 2),
            _ => ("\\", 1),
        };
        out += kept;
        rest = &rest[length..];
    }
    Cow::Owned(out + rest)
}

impl fmt::Display for Json {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&serde_json::to_string(self).map_err(|_| fmt::Error)?)
    }
}

impl Serialize for Object {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}

impl<'de> Deserialize<'de> for Json {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(JsonVisitor)
    }
}

struct JsonVisitor;

impl<'de> Visitor<'de> for JsonVisitor {
    type Value = Json;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<Json, E> {
        Ok(Json::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Json, E> {
        Ok(Json::Bool(value))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Json, E> {
        Ok(Json::Int(value))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Json, E> {
        Ok(i64::try_from(value).map_or(Json::Float(value as f64), Json::Int))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Json, E> {
        Ok(Json::Float(value))
    }

    fn visit_str<E>(self, value: &str) -> Result<Json, E> {
        Ok(Json::String(value.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<Json, A::Error> {
        std::iter::from_fn(|| access.next_element().transpose()).collect::<Result<_, _>>().map(Json::Array)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Json, A::Error> {
        let members = std::iter::from_fn(|| access.next_entry().transpose()).collect::<Result<_, _>>()?;
        Ok(Json::Object(Object(members)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn broken_unicode_is_replaced() {
        let parsed = Json::parse(b"\"\xe2\x82 \\ud800 \\ud83d\\ude00 \\\\ud800\"").unwrap();
        assert_eq!(parsed.as_str(), Some("\u{fffd}\u{fffd} \u{fffd} \u{1f600} \\ud800"));
    }

    #[test]
    fn struct_fields_ignore_case_and_maps_do_not() {
        let parsed = Json::parse(r#"{"iss": "a", "ISſ": "b", "iSS": null}"#.as_bytes()).unwrap();
        let object = parsed.as_object().unwrap();
        assert_eq!((object.text("iss"), object.string_field("iss")), (Some("a"), Ok("b")));
    }
}
