//! How two issuers that were meant to be one differ.

use std::fmt;

use crate::replay::issuer::WELL_KNOWN;
use crate::settings::ENTRA;

const ENTRA_V1: &str = "https://sts.windows.net/";

#[derive(Clone, Copy)]
pub enum Difference {
    Slash,
    Case,
    CaseAndSlash,
    Space,
    WellKnown,
    NoScheme,
    PlainHttp,
    DefaultPort,
    EntraVersion,
    EntraTenant,
    Port,
    Path,
    Host,
}

impl Difference {
    pub fn between(configured: &str, found: &str) -> Option<Self> {
        let rest = |url: &str| url.split_once("://").map_or(url, |(_, rest)| rest).trim_end_matches('/').to_lowercase();
        let host = |url: &str| rest(url).split(['/', ':']).next().unwrap_or("").to_owned();
        let path = |url: &str| rest(url).split_once('/').map(|(_, path)| path.to_owned());
        let are_entra = [configured, found].iter().all(|url| url.starts_with(ENTRA) || url.starts_with(ENTRA_V1));
        let before_well_known = configured.trim_end_matches('/').strip_suffix(WELL_KNOWN);
        let (is_same_rest, is_same_host) = (rest(configured) == rest(found), host(configured) == host(found));
        let is_same_path = path(configured) == path(found);
        let likeliest_first = [
            (configured.trim_end_matches('/') == found.trim_end_matches('/'), Self::Slash),
            (configured.eq_ignore_ascii_case(found), Self::Case),
            (configured.trim() == found.trim(), Self::Space),
            (before_well_known.is_some_and(|base| rest(base) == rest(found)), Self::WellKnown),
            (is_same_rest && !found.contains("://"), Self::NoScheme),
            (is_same_rest && !found.to_lowercase().starts_with("https://"), Self::PlainHttp),
            (is_same_rest, Self::CaseAndSlash),
            (rest(configured).replace(":443", "") == rest(found).replace(":443", ""), Self::DefaultPort),
            (are_entra && !is_same_host, Self::EntraVersion),
            (are_entra, Self::EntraTenant),
            (is_same_host && is_same_path, Self::Port),
            (is_same_host, Self::Path),
            (is_same_path && path(configured).is_some(), Self::Host),
        ];
        likeliest_first.into_iter().find_map(|(holds, difference)| holds.then_some(difference))
    }

    pub fn may_be_another_party(self) -> bool {
        matches!(self, Self::EntraTenant | Self::Port | Self::Path | Self::Host)
    }

    pub fn is_about_a_slash(self) -> bool {
        matches!(self, Self::Slash | Self::CaseAndSlash)
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Slash => "a trailing slash",
            Self::Case => "letter case",
            Self::CaseAndSlash => "letter case and a trailing slash",
            Self::Space => "white space at one end",
            Self::WellKnown => "the /.well-known/openid-configuration that the server adds by itself",
            Self::NoScheme => "the https://, which is missing",
            Self::PlainHttp => "http in place of https",
            Self::DefaultPort => "the port 443, written out",
            Self::EntraVersion => "Entra's token version: sts.windows.net is v1, login.microsoftonline.com is v2",
            Self::EntraTenant => "the Entra tenant, which must be its GUID, or the /v2.0 after it",
            Self::Port => "the port",
            Self::Path => "the path",
            Self::Host => "the host",
        })
    }
}
