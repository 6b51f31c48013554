//! Values as they appear in sentences.

use jiff::Timestamp;

use crate::go::quote;

const LONGEST_VALUE: usize = 160;
const LONGEST_LIST: usize = 12;

pub fn shortened(text: &str, most: usize) -> String {
    if text.len() <= most { text.to_owned() } else { format!("{}…", &text[..text.floor_char_boundary(most)]) }
}

/// In double quotes, without secrets, and cut to a readable length.
pub fn q(text: &str) -> String {
    quote(&shortened(&crate::source::secrecy::scrub(text), LONGEST_VALUE))
}

/// `a, b, c`, cut to a readable length.
pub fn listed(items: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut items = items.into_iter();
    let shown: Vec<_> =
        items.by_ref().take(LONGEST_LIST).map(|item| shortened(item.as_ref(), 2 * LONGEST_VALUE)).collect();
    match (shown.is_empty(), items.count()) {
        (true, _) => "none".to_owned(),
        (_, 0) => shown.join(", "),
        (_, more) => format!("{} and {more} more", shown.join(", ")),
    }
}

pub fn quoted_list(items: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    listed(items.into_iter().map(|item| q(item.as_ref())))
}

/// `"a" or "b"`
pub fn either(items: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    items.into_iter().take(LONGEST_LIST).map(|item| q(item.as_ref())).collect::<Vec<_>>().join(" or ")
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub fn duration(seconds: i64) -> String {
    match seconds.unsigned_abs() {
        s @ 0..120 => format!("{s} s"),
        s @ 120..7200 => format!("{} min", s / 60),
        s @ 7200..172_800 => format!("{} h", s / 3600),
        s @ 172_800..63_072_000 => format!("{} days", s / 86_400),
        s => format!("{} years", s / 31_536_000),
    }
}

pub fn moment(seconds: i64) -> String {
    Timestamp::from_second(seconds).map_or_else(|_| format!("second {seconds}"), |time| time.to_string())
}

/// One word of a shell command.
pub fn shell(word: &str) -> String {
    let is_plain = !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || "-_=:/.,@+".contains(c));
    if is_plain { word.to_owned() } else { shlex::try_quote(word).map_or_else(|_| quote(word), Into::into) }
}
