//! A provider's CA bundle: what stands in for it, and why it cannot be read.

use base64::prelude::*;

use super::provider::{Origin, Provider};
use super::{Options, Settings};
use crate::finding::{Finding, Id};
use crate::trust::bundle;
use crate::version::Version;

const BEGIN: &str = "-----BEGIN CERTIFICATE-----";

/// Puts `--ca-file` in the place of every bundle that is not written in the settings themselves.
pub fn settle(settings: &mut Settings, options: &Options) {
    let Some(file) = &options.ca_file else { return };
    let mut is_used = false;
    for authority in settings.providers.iter_mut().map(|provider| &mut provider.authority) {
        if authority.origin != Origin::Inline {
            (authority.pem.value, authority.is_stand_in, is_used) = (file.text.clone(), true, true);
        }
    }
    if !is_used && !settings.providers.is_empty() {
        let finding =
            Finding::note(Id::CaFileUnused, "--ca-file is not used: the settings hold each provider's bundle");
        settings.remark(finding.fix("to try another bundle, change it in a copy of the settings"));
    }
}

/// Fills in the roots, or says why not: in Go's words, and as a finding.
pub fn parse(provider: &mut Provider, version: Version) -> Option<(String, Finding)> {
    let authority = &mut provider.authority;
    if authority.pem.is_empty() {
        return None;
    }
    let error = match bundle::parse(&authority.pem, version) {
        Ok(roots) => {
            authority.roots = Some(roots);
            return None;
        }
        Err(error) => error,
    };
    let name = if let Origin::Named(what) = &authority.origin { what } else { provider.spelling.ca };
    let (what, fix) = match error == bundle::NO_CERTIFICATES {
        true => why_empty(&authority.pem),
        false => {
            ("holds a certificate that Go cannot read", "remove or replace it; one bad certificate spoils the bundle")
        }
    };
    let finding = Finding::error(Id::InvalidBundle, format!("{name} {what}")).at(&authority.pem).fix(fix);
    let finding = finding.noting((error != bundle::NO_CERTIFICATES).then_some(&error));
    Some((error, finding))
}

fn why_empty(pem: &str) -> (&'static str, &'static str) {
    let decoded = BASE64_STANDARD.decode(pem.split_whitespace().collect::<String>()).unwrap_or_default();
    let after_begin = pem.split_once(BEGIN).map(|(_, rest)| rest.trim_start_matches([' ', '\t', '\r']));
    match after_begin {
        None if decoded.starts_with(b"-----") => {
            ("is base64, not PEM", "decode it once (base64 -d) and use the PEM text")
        }
        None if decoded.starts_with(&[0x30, 0x82]) => {
            ("is bare base64, not PEM", "put it between BEGIN CERTIFICATE and END CERTIFICATE lines")
        }
        None if pem.contains(['\0', '\u{fffd}']) => {
            ("is binary or UTF-16, not PEM", "convert it with `openssl x509 -inform der`, or save it as plain ASCII")
        }
        None if pem.contains("-----BEGIN") => {
            ("holds PEM, but no CERTIFICATE block", "use the CA's certificate, not a key or a request")
        }
        None if !pem.trim().contains('\n') && pem.contains(['/', '.']) => {
            ("is a path, and the server wants the PEM text itself", "paste the file's content as a block, after |")
        }
        None => ("holds no PEM certificate", "paste the CA's certificate, BEGIN and END lines included"),
        Some(rest) if !rest.starts_with('\n') => {
            ("has its PEM on one line", "keep the line breaks: write it as a block after |, not after > or in quotes")
        }
        Some(_) if pem.starts_with('\u{feff}') => {
            ("starts with a byte-order mark", "save the file as ASCII, with no mark")
        }
        Some(_) if !pem.lines().any(|line| line.starts_with(BEGIN)) || pem.contains(" -----END") => {
            ("has indented PEM lines", "indent every line of the block alike, so that BEGIN and END start their lines")
        }
        Some(_) => ("holds a certificate that is cut short or damaged", "copy it again, up to and with its END line"),
    }
}
