//! Picks a token out of pasted text, and says what had to be taken off it.

use crate::source::any_byte;
use crate::source::secrecy::is_token_character;

/// The lengths in base64 of the signatures that are in use: HMAC, ECDSA, and RSA of 1024 to 8192 bits.
const SIGNATURE_LENGTHS: [usize; 10] = [43, 64, 86, 128, 171, 176, 342, 512, 683, 1366];
const SURROUNDINGS: &str = "the text around it";
const SEVERAL: &str = "several tokens; `whoami --tokens FILE` judges each";
const GAPS: &str = "line breaks and spaces";

pub struct Repaired {
    pub token: String,
    /// What was taken away, each in a few words.
    pub repairs: Vec<&'static str>,
}

/// The error says what the text is, to follow "FILE holds".
pub fn repair(text: &str) -> Result<Repaired, String> {
    let mut repairs = Vec::new();
    let text = without_wrappers(text, &mut repairs);
    let is_one_word = !any_byte(text, |byte| !byte.is_ascii_graphic());
    let token = match start_of_jwt(text) {
        // zsh prints % after output that has no line break.
        None | Some(0) if is_one_word && !text.ends_with('%') => text.to_owned(),
        Some(start) => jwt_at(text, start, &mut repairs)?,
        None => without_gaps(text, &mut repairs)?,
    };
    match &*token {
        "" => Err("no token".to_owned()),
        "null" => Err("\"null\", which jq prints for a member that is missing".to_owned()),
        "<masked>" => Err("\"<masked>\", which verbose kubectl prints in place of the token".to_owned()),
        "REDACTED" => Err("\"REDACTED\", which `kubectl config view` prints unless it is given --raw".to_owned()),
        _ if token.starts_with("-----BEGIN") => Err("a PEM certificate or key, not a token".to_owned()),
        _ if token.contains('\u{fffd}') => Err("bytes that are not text, not a token".to_owned()),
        _ => Ok(Repaired { token, repairs }),
    }
}

/// Quotes, `Authorization:` and `Bearer`, in any order.
fn without_wrappers<'a>(mut text: &'a str, repairs: &mut Vec<&'static str>) -> &'a str {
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
    text
}

fn is_gap(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}' | '\u{ad}' | '\\')
}

/// Padded or standard base64 is kept, since that is a fault of the token itself.
fn may_be_in_token(c: char) -> bool {
    is_token_character(c) || "+/=~".contains(c)
}

/// A JWT's header starts with `{"`, which is `eyJ` in base64.
fn start_of_jwt(text: &str) -> Option<usize> {
    text.match_indices("eyJ").map(|(at, _)| at).find(|&at| !text[..at].ends_with(is_token_character))
}

fn jwt_at(text: &str, start: usize, repairs: &mut Vec<&'static str>) -> Result<String, String> {
    // `>` is how mail and chat quote each line.
    let is_between = |c| is_gap(c) || c == '>';
    let run = text[start..].split(|c| !may_be_in_token(c) && !is_between(c)).next().unwrap_or("");
    let words: Vec<_> = run.split(is_between).filter(|word| !word.is_empty()).collect();
    let is_jwt = |word: &&&str| word.starts_with("eyJ") && word.matches('.').count() == 2;
    let (token, count) = match longest_whole(&words) {
        Some(whole) => whole,
        None if words.iter().filter(is_jwt).count() > 1 => return Err(SEVERAL.to_owned()),
        None => (words.concat(), words.len()),
    };
    let rest: String = words[count..].concat() + &text[start + run.len()..];
    if token.matches('.').count() != 2 && (start > 0 || !rest.is_empty()) && !text.contains('\u{fffd}') {
        return Err("text with no whole token in it; expected a JWT, a tool's JSON or a kubeconfig".to_owned());
    }
    if rest.replace(&token, "").contains(".eyJ") {
        return Err(SEVERAL.to_owned());
    }
    repairs.extend((start > 0 || !rest.is_empty()).then_some(SURROUNDINGS));
    repairs.extend((count > 1).then_some(GAPS));
    Ok(if rest.starts_with('\u{fffd}') { token + &rest } else { token })
}

/// Only its signature's length tells the rest of a wrapped token from the words after it. Also gives the words used.
fn longest_whole(words: &[&str]) -> Option<(String, usize)> {
    let (mut joined, mut dots, mut signature_start, mut best) = (String::new(), 0, 0, None);
    for (index, word) in words.iter().enumerate() {
        // A full stop may end the sentence that the token is in.
        let word = word.strip_suffix('.').filter(|rest| dots + rest.matches('.').count() == 2).unwrap_or(word);
        signature_start = word.rfind('.').map_or(signature_start, |at| joined.len() + at + 1);
        dots += word.matches('.').count();
        joined += word;
        if dots == 2 && SIGNATURE_LENGTHS.contains(&(joined.len() - signature_start)) {
            best = Some((joined.len(), index + 1));
        }
    }
    best.map(|(length, count)| (joined[..length].to_owned(), count))
}

/// A token that is no JWT, and was wrapped.
fn without_gaps(text: &str, repairs: &mut Vec<&'static str>) -> Result<String, String> {
    let joined = text.replace(is_gap, "");
    if !joined.chars().all(may_be_in_token) && !joined.contains('\u{fffd}') {
        return Err("text with no token in it; expected a JWT, a tool's JSON or a kubeconfig".to_owned());
    }
    repairs.push(GAPS);
    Ok(joined)
}
