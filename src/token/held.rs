//! Finds the token in what a person pasted or a tool saved.

use crate::go::json::{Json, Object};

/// Where tools put an ID token in their JSON, best first.
pub const ID_TOKEN: &[&str] =
    &["status.token", "id_token", "idToken", "id-token", "value", "token", "access_token", "accessToken"];
pub const ACCESS_TOKEN: &[&str] = &["access_token", "accessToken", "status.token", "token"];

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
    if !text.starts_with('{') {
        return repaired(text, None);
    }
    let object = match Json::parse(text.as_bytes()) {
        Ok(Json::Object(object)) => object,
        Ok(_) => Object::default(),
        Err(error) => return Err(format!("broken JSON ({})", error.message)),
    };
    let member = |path: &str| match path.split_once('.') {
        Some((outer, inner)) => object.get(outer)?.as_object()?.text(inner),
        None => object.text(path),
    };
    let is_claims = object.get("iss").is_some() || ["aud", "exp"].iter().all(|name| object.get(name).is_some());
    match members.iter().find_map(|&path| Some((path, member(path).filter(|token| !token.is_empty() && !is_claims)?))) {
        Some((path, token)) => repaired(token.trim(), Some(path)),
        None if is_claims => Ok(Held::Claims(object)),
        None if member("status.clientCertificateData").is_some() => Err("a client certificate, not a token".to_owned()),
        None => Err(match object.text("error") {
            Some(error) => format!("the provider's error {}, not a token", crate::finding::words::q(error)),
            None => format!("JSON with none of the members {}", members.join(", ")),
        }),
    }
}

fn repaired(mut text: &str, member: Option<&'static str>) -> Result<Held, String> {
    let mut repairs = Vec::new();
    let mut strip = |text: &mut &str, repair, rest: Option<usize>, end: usize| {
        if let Some(inner) = rest.and_then(|start| text.get(start..text.len() - end)) {
            *text = inner.trim();
            repairs.extend((!repairs.contains(&repair)).then_some(repair));
        }
    };
    for _ in 0..3 {
        for (open, close) in [("\"", "\""), ("'", "'"), ("`", "`"), ("“", "”"), ("‘", "’"), ("\"", "\",")] {
            let is_quoted = text.starts_with(open) && text.ends_with(close);
            strip(&mut text, "quotes", is_quoted.then_some(open.len()), close.len());
        }
        for (label, repair) in [("authorization:", "the header's name"), ("bearer", "\"Bearer\"")] {
            let is_labelled = text.split_at_checked(label.len()).is_some_and(|(start, rest)| {
                start.eq_ignore_ascii_case(label) && (label.ends_with(':') || rest.starts_with(char::is_whitespace))
            });
            strip(&mut text, repair, is_labelled.then_some(label.len()), 0);
        }
    }
    // The first test is only there for speed: it has no branch for each byte.
    let is_plain = text.bytes().fold(true, |all, byte| all & byte.is_ascii_graphic());
    let token = match !is_plain && text.contains(is_gap) {
        true => without_gaps(text, &mut repairs)?,
        false => text.to_owned(),
    };
    match &*token {
        "" => Err("no token".to_owned()),
        "<masked>" => Err("\"<masked>\", which verbose kubectl prints in place of the token".to_owned()),
        "REDACTED" => Err("\"REDACTED\", which `kubectl config view` prints unless it is given --raw".to_owned()),
        _ if token.starts_with("-----BEGIN") => Err("a PEM certificate or key, not a token".to_owned()),
        _ if token.contains('\u{fffd}') => Err("bytes that are not text, not a token".to_owned()),
        _ => Ok(Held::Token { token, member, repairs }),
    }
}

fn is_gap(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}' | '\u{ad}')
}

fn is_token_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || "-_.".contains(c)
}

/// Joins a token that was wrapped, or picks it out of other text.
fn without_gaps(text: &str, repairs: &mut Vec<&'static str>) -> Result<String, String> {
    let is_whole = |word: &&str| word.starts_with("eyJ") && word.matches('.').count() == 2;
    let whole: Vec<_> = text.split(|c| !is_token_character(c)).filter(is_whole).collect();
    let joined = text.replace("\\\r\n", "").replace("\\\n", "").replace(is_gap, "");
    let is_wrapped = joined.chars().all(|c| is_token_character(c) || "+/=~".contains(c));
    match whole[..] {
        [_, _, ..] => Err("several tokens; `whoami --tokens FILE` judges each".to_owned()),
        // The server too reads only up to the first space.
        [only] if !is_wrapped || !text.contains('\n') && text.split(' ').any(|word| word == only) => {
            repairs.push("the text around it");
            Ok(only.to_owned())
        }
        _ if is_wrapped || joined.starts_with("eyJ") || joined.contains('\u{fffd}') => {
            repairs.push("line breaks and spaces");
            Ok(joined)
        }
        _ => Err("text with no token in it; expected a JWT, a tool's JSON or a kubeconfig".to_owned()),
    }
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
