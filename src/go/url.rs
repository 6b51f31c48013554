//! URLs as Go's `net/url` reads them. Unlike a browser, it normalises nothing and refuses stray `%` signs.

use std::collections::BTreeMap;
use std::net::Ipv6Addr;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode};

use super::quote;

const ESCAPED_IN_PATHS: &AsciiSet = &without(NON_ALPHANUMERIC, b"-_.~$&+,/:;=@");

const fn without(set: &AsciiSet, bytes: &[u8]) -> AsciiSet {
    match bytes {
        [] => set.union(AsciiSet::EMPTY),
        [byte, rest @ ..] => without(&set.remove(*byte), rest),
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Url {
    /// In lower case.
    pub scheme: String,
    pub has_user: bool,
    /// With the port, and with escapes decoded.
    pub host: String,
    /// As `EscapedPath` returns it.
    pub escaped_path: String,
    pub raw_query: String,
    /// With escapes decoded.
    pub fragment: String,
    user: Vec<u8>,
    /// What follows the scheme when no slash does, as in `mailto:ada`.
    opaque: String,
    has_query: bool,
    has_authority: bool,
}

/// Each query parameter's values, decoded to bytes that need not be UTF-8.
pub type Query = BTreeMap<Vec<u8>, Vec<Vec<u8>>>;

impl Url {
    /// `url.Parse`, with its error text.
    pub fn parse(text: &str) -> Result<Self, String> {
        let (front, fragment) = text.split_once('#').unwrap_or((text, ""));
        let url = Self::read(front, false).map_err(|reason| failure(front, &reason))?;
        let fragment = decode(fragment).map_err(|reason| failure(text, &reason))?;
        Ok(Self { fragment: String::from_utf8_lossy(&fragment).into_owned(), ..url })
    }

    /// `url.ParseRequestURI`: an absolute URL or path, in which `#` is an ordinary character.
    pub fn parse_request(text: &str) -> Result<Self, String> {
        Self::read(text, true).map_err(|reason| failure(text, &reason))
    }

    fn read(text: &str, absolute: bool) -> Result<Self, String> {
        if text.contains(|c: char| c.is_ascii_control()) {
            return Err("net/url: invalid control character in URL".into());
        }
        match text {
            "" if absolute => return Err("empty url".into()),
            "*" => return Ok(Self { escaped_path: text.into(), ..Self::default() }),
            _ if text.starts_with(':') => return Err("missing protocol scheme".into()),
            _ => {}
        }
        let (scheme, rest) = text.split_once(':').filter(|(scheme, _)| is_scheme(scheme)).unwrap_or(("", text));
        let has_query = rest.contains('?');
        let (mut path, query) = rest.split_once('?').unwrap_or((rest, ""));
        let mut url =
            Self { scheme: scheme.to_ascii_lowercase(), raw_query: query.into(), has_query, ..Self::default() };
        if !path.starts_with('/') {
            if !scheme.is_empty() {
                return Ok(Self { opaque: path.into(), ..url });
            } else if absolute {
                return Err("invalid URI for request".into());
            } else if path.split('/').next().is_some_and(|segment| segment.contains(':')) {
                return Err("first path segment in URL cannot contain colon".into());
            }
        }
        if let Some(rest) = path.strip_prefix("//")
            && (!scheme.is_empty() || !absolute && !rest.starts_with('/'))
        {
            let authority;
            (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
            url.read_authority(authority)?;
        }
        let decoded = decode(path)?;
        url.escaped_path = match path.chars().all(|c| is_plain(c, ":@/[]%")) {
            true => path.into(),
            false => percent_encode(&decoded, ESCAPED_IN_PATHS).to_string(),
        };
        Ok(url)
    }

    fn read_authority(&mut self, authority: &str) -> Result<(), String> {
        let (user, host) = authority.rsplit_once('@').map_or((None, authority), |(user, host)| (Some(user), host));
        self.has_authority = true;
        self.host = read_host(host)?;
        if let Some(user) = user {
            if !user.chars().all(|c| is_plain(c, ":%@")) {
                return Err("net/url: invalid userinfo".into());
            }
            (self.has_user, self.user) = (true, decode(user)?);
        }
        Ok(())
    }

    /// The host without brackets, and the port, which may be empty.
    pub fn hostname_and_port(&self) -> (&str, &str) {
        let (name, port) = self.host.rsplit_once(':').filter(|(_, port)| is_port(port)).unwrap_or((&self.host, ""));
        (name.strip_prefix('[').and_then(|name| name.strip_suffix(']')).unwrap_or(name), port)
    }

    /// Brackets around anything but an IPv6 address, which only recent patch releases of Go refuse.
    pub fn has_doubtful_host(&self) -> bool {
        let address = self.hostname_and_port().0.split('%').next().and_then(|text| text.parse::<Ipv6Addr>().ok());
        let is_ipv6 = self.host.rfind('[') == Some(0) && address.is_some_and(|it| it.to_ipv4_mapped().is_none());
        self.host.contains('[') && !is_ipv6
    }

    /// `Query`, which skips the parameters that it cannot decode.
    pub fn query(&self) -> Query {
        let mut query = Query::new();
        for pair in self.raw_query.replace('+', " ").split('&').filter(|pair| !pair.is_empty() && !pair.contains(';')) {
            let (key, value) = pair.split_once('=').unwrap_or((pair, ""));
            if let (Ok(key), Ok(value)) = (decode(key), decode(value)) {
                query.entry(key).or_default().push(value);
            }
        }
        query
    }
}

fn failure(text: &str, reason: &str) -> String {
    format!("parse {}: {reason}", quote(text))
}

fn is_scheme(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c))
}

fn is_port(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

/// RFC 3986's unreserved characters and sub-delimiters, and those in `also`.
fn is_plain(c: char, also: &str) -> bool {
    c.is_ascii_alphanumeric() || "-_.~!$&'()*+,;=".contains(c) || also.contains(c)
}

fn fits_host(c: char) -> bool {
    is_plain(c, ":[]<>\"")
}

fn read_host(host: &str) -> Result<String, String> {
    let bracketed = host.starts_with('[');
    let name_end = match bracketed {
        true => host.rfind(']').ok_or("missing ']' in host")? + 1,
        false => host.rfind(':').unwrap_or(host.len()),
    };
    let (name, port) = host.split_at(name_end);
    if !port.is_empty() && !port.strip_prefix(':').is_some_and(is_port) {
        return Err(format!("invalid port {} after host", quote(port)));
    }
    let zone_start = name.find("%25").filter(|_| bracketed).unwrap_or(host.len());
    for (at, c) in host.char_indices() {
        if c == '%' {
            let byte = char::from(escape_at(host, at)?);
            let allowed = if at < zone_start { !byte.is_ascii() } else { byte == ' ' || fits_host(byte) };
            if !allowed && byte != '%' {
                return Err(bad_escape(host, at));
            }
        } else if c.is_ascii() && !fits_host(c) {
            return Err(format!("invalid character {} in host name", quote(&c.to_string())));
        }
    }
    Ok(percent_decode_str(host).decode_utf8_lossy().into_owned())
}

fn decode(text: &str) -> Result<Vec<u8>, String> {
    text.match_indices('%').try_for_each(|(at, _)| escape_at(text, at).map(drop))?;
    Ok(percent_decode_str(text).collect())
}

fn escape_at(text: &str, at: usize) -> Result<u8, String> {
    let digits = text.get(at + 1..at + 3).filter(|digits| !digits.starts_with('+'));
    digits.and_then(|digits| u8::from_str_radix(digits, 16).ok()).ok_or_else(|| bad_escape(text, at))
}

fn bad_escape(text: &str, at: usize) -> String {
    format!("invalid URL escape {}", quote(&text[at..text.ceil_char_boundary(at + 3)]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splits_without_normalising() {
        let url = Url::parse("HTTPS://ada@Idp.example:443/a b/../c?x=1&x=%32+;&y#%41").unwrap();
        assert_eq!((url.scheme.as_str(), url.has_user, url.fragment.as_str()), ("https", true, "A"));
        assert_eq!(url.hostname_and_port(), ("Idp.example", "443"));
        assert_eq!(url.escaped_path, "/a%20b/../c");
        assert_eq!(url.query(), Query::from([(b"x".into(), vec![b"1".into()]), (b"y".into(), vec![vec![]])]));
    }

    #[test]
    fn refuses_in_the_words_of_go() {
        for (text, reason) in [
            ("https://a/%zz", r#"invalid URL escape "%zz""#),
            ("https://a:b/", r#"invalid port ":b" after host"#),
            ("https://a b/", r#"invalid character " " in host name"#),
            ("https://[::1/", "missing ']' in host"),
            ("://a", "missing protocol scheme"),
            ("10.0.0.1:443", "first path segment in URL cannot contain colon"),
        ] {
            assert_eq!(Url::parse(text), Err(format!("parse \"{text}\": {reason}")));
        }
    }
}
