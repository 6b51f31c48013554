//! URLs.

use std::sync::Arc;

use super::{Context, Function, Signature, define, function, method};
use crate::cel::fault::{Fault, Outcome};
use crate::cel::types::shapes::*;
use crate::cel::types::{Class, Shape};
use crate::cel::value::{Entries, Key, Map, Value};
use crate::go::url::Url;

const URL: Shape = object(Class::Url);
const PART: &[Signature] = &[method(&[URL], STRING)];

pub const FUNCTIONS: &[Function] = &[
    define("url", &[function(&[STRING], URL)], |args, _| {
        let text = args[0].text()?;
        let url = request_url(text)?.and_then(|_| Url::parse(text));
        let url =
            url.map_err(|error| Fault::error(format!("URL parse error during conversion from string: {error}")))?;
        Ok(Value::Url(Arc::new(url)))
    }),
    define("isURL", &[function(&[STRING], BOOL)], |args, _| Ok(request_url(args[0].text()?)?.is_ok().into())),
    define("getScheme", PART, |args, _| Ok(args[0].url()?.scheme.clone().into())),
    define("getHost", PART, |args, _| Ok(args[0].url()?.host.clone().into())),
    define("getHostname", PART, |args, _| Ok(args[0].url()?.hostname_and_port().0.to_owned().into())),
    define("getPort", PART, |args, _| Ok(args[0].url()?.hostname_and_port().1.to_owned().into())),
    define("getEscapedPath", PART, |args, _| Ok(args[0].url()?.escaped_path.clone().into())),
    define("getQuery", &[method(&[URL], STRING_LISTS)], query),
];

/// The URL or Go's error, unless that depends on which Go built the server.
pub fn request_url(text: &str) -> Result<Result<Url, String>, Fault> {
    match Url::parse_request(text) {
        Ok(url) if url.has_doubtful_host() || url.host.contains(char::REPLACEMENT_CHARACTER) => {
            Err(Fault::unsure("what the server makes of this URL's host depends on the Go release that built it"))
        }
        parsed => Ok(parsed),
    }
}

fn query<'a>(args: &[Value<'a>], context: &mut Context<'a>) -> Outcome<'a> {
    let url = args[0].url()?;
    context.meter.work(2 * url.raw_query.len())?;
    let text = |bytes| String::from_utf8(bytes).map_err(|_| Fault::unsure("a query that is not UTF-8 is not replayed"));
    let mut entries = Entries::new();
    for (key, values) in url.query() {
        let values: Result<Vec<_>, _> = values.into_iter().map(text).collect();
        entries.insert(Key::Text(text(key)?), Value::go_strings(values?));
    }
    Ok(Value::Map(Map::Made(Arc::new(entries))))
}
