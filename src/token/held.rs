//! Finds the token in what a person pasted or a tool saved.

use super::pasted::{self, Repaired};
use crate::go::json::{Json, Object};

/// Where tools put an ID token in their JSON, best first.
pub const ID_TOKEN: &[&str] = &[
    "status.token",
    "id_token",
    "idToken",
    "id-token",
    "credential.id_token",
    "AuthenticationResult.IdToken",
    "value",
    "token",
    "access_token",
    "accessToken",
];
pub const ACCESS_TOKEN: &[&str] = &["access_token", "accessToken", "status.token", "token"];
const MOST_OBJECTS: usize = 8;

#[derive(Debug, PartialEq)]
pub enum Held {
    Token {
        token: String,
        /// The JSON member that held it.
        member: Option<&'static str>,
        /// What was taken away, each in a few words.
        repairs: Vec<&'static str>,
    },
    Claims(Object),
}

/// The error says what the text is, to follow "FILE holds".
pub fn find(text: &str, members: &[&'static str]) -> Result<Held, String> {
    let text = text.trim();
    let in_json = || objects_in(text).find_map(|object| in_object(object, members).ok());
    match text.starts_with('{').then(|| Json::parse(text.as_bytes())) {
        Some(Ok(json)) => in_object(json.as_object().cloned().unwrap_or_default(), members),
        Some(Err(error)) => in_json().ok_or(format!("broken JSON ({})", error.message)),
        // A token says more than the claims that are printed beside it.
        None => repaired(text, None).or_else(|why| in_json().ok_or(why)),
    }
}

fn in_object(object: Object, members: &[&'static str]) -> Result<Held, String> {
    let member = |path: &str| match path.split_once('.') {
        Some((outer, inner)) => object.get(outer)?.as_object()?.text(inner),
        None => object.text(path),
    };
    let is_whole = |it: &&Object| it.get("iss").is_some() || ["aud", "exp"].iter().all(|name| it.get(name).is_some());
    if let Some(claims) = claims_of(&object).filter(is_whole) {
        return Ok(Held::Claims(claims.clone()));
    }
    match members.iter().find_map(|&path| Some((path, member(path).filter(|token| !token.is_empty())?))) {
        Some((path, token)) => repaired(token.trim(), Some(path)),
        None if member("status.clientCertificateData").is_some() => Err("a client certificate, not a token".to_owned()),
        None => Err(match object.text("error") {
            Some(error) => format!("the provider's error {}, not a token", crate::finding::words::q(error)),
            None => format!("JSON with none of the members {}", members.join(", ")),
        }),
    }
}

fn repaired(text: &str, member: Option<&'static str>) -> Result<Held, String> {
    pasted::repair(text).map(|Repaired { token, repairs }| Held::Token { token, member, repairs })
}

/// The JSON objects that start a line, as decoders and `curl -i` print them among other text.
fn objects_in(text: &str) -> impl Iterator<Item = Object> {
    let starts = text.match_indices('{').map(|(at, _)| at).filter(|&at| at == 0 || text[..at].ends_with('\n'));
    starts.take(MOST_OBJECTS).filter_map(|start| {
        let mut values = serde_json::Deserializer::from_str(&text[start..]).into_iter::<serde::de::IgnoredAny>();
        values.next()?.ok()?;
        Json::parse(&text.as_bytes()[start..start + values.byte_offset()]).ok()?.as_object().cloned()
    })
}

/// Some decoders print the header and the claims side by side.
pub fn claims_of(object: &Object) -> Option<&Object> {
    let is_claims = |object: &&Object| ["iss", "aud", "exp", "sub"].iter().any(|name| object.get(name).is_some());
    [object].into_iter().chain(object.get("payload").and_then(Json::as_object)).find(is_claims)
}

/// `None` unless exactly one object in the text is a token's claims.
pub fn claims_in(text: &str) -> Option<Object> {
    let mut found = objects_in(text).filter_map(|object| claims_of(&object).cloned());
    found.next().filter(|_| found.next().is_none())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn token_in(text: &str) -> Result<String, String> {
        find(text, ID_TOKEN).map(|held| if let Held::Token { token, .. } = held { token } else { "claims".to_owned() })
    }

    #[test]
    fn every_form_gives_the_same_token() {
        for text in [
            "a.b.c\r\n",
            "'Authorization: Bearer a.b.c'",
            "BEARER\t\"a.b.c\"",
            "“a.\n  b.\\\nc”",
            r#"{"access_token": "x", "id_token": "a.b.c"}"#,
            r#"{"kind": "ExecCredential", "status": {"token": "a.b.c"}}"#,
        ] {
            assert_eq!(token_in(text).as_deref(), Ok("a.b.c"), "{text}");
        }
    }

    #[test]
    fn what_is_no_token_is_named() {
        assert!(token_in("Bearer <masked>").unwrap_err().contains("verbose kubectl"));
        assert!(token_in("eyJa.b.c\neyJd.e.f").unwrap_err().contains("several tokens"));
        assert_eq!(token_in("\"").as_deref(), Ok("\""));
        assert_eq!(token_in(r#"{"iss": "a", "token": "b"}"#).as_deref(), Ok("claims"));
    }
}
