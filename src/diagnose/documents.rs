//! A discovery document or a key set that the server cannot use.

use super::certificates::Roots;
use super::near_issuer::Difference;
use super::network;
use crate::finding::words::{q, shortened};
use crate::finding::{Finding, Id};
use crate::replay::documents::Response;
use crate::replay::issuer::{Defect, Discovery, Fetched, Issuer, WELL_KNOWN};
use crate::settings::provider::Provider;
use crate::settings::spelling::short;

/// `what` names the document. Its body is not shown when the request carried a credential, which it might echo.
pub fn unusable<T>(fetched: &Fetched<T>, what: &str, provider: &Provider, shows_body: bool) -> Option<Finding> {
    let (exchange, url) = (&fetched.exchange, &fetched.exchange.url);
    let response = match &exchange.result {
        Ok(response) => response,
        Err(failure) => return Some(network::failure(exchange, failure, &Roots::of(provider))),
    };
    let bad = |message: String, fix: &str| Finding::error(Id::BadAnswer, message).fix(fix);
    let finding = match fetched.value.as_ref().err()? {
        Defect::NotJson(_) if response.text().trim_start().starts_with('<') => bad(
            format!("{url} answers with HTML, not with {what}"),
            "let that path through without a login; a sign-in page or a proxy is answering in the provider's place",
        ),
        Defect::NotJson(_) if response.body.starts_with(b"\xef\xbb\xbf") => bad(
            format!("{what} at {url} starts with a byte-order mark, which Go's JSON refuses"),
            "serve it as UTF-8 with no mark",
        ),
        Defect::NotJson(error) => bad(
            format!("{what} at {url} is not JSON: {error}"),
            "check that the URL is right, and correct the document",
        ),
        Defect::Mistyped(error) => bad(
            format!("{what} at {url} has a value of the wrong type: {error}"),
            "correct the document at the provider",
        ),
        Defect::BeyondLimits(error) => {
            Finding::warning(Id::BeyondLimits, format!("tokenwhy cannot read {what} at {url}: {error}"))
                .fix("ask the cluster with --live")
        }
        _ => status(url, what, response).noting(shows_body.then(|| excerpt(response)).flatten()),
    };
    Some(network::through_proxy(finding, exchange))
}

pub fn status(url: &str, what: &str, response: &Response) -> Finding {
    let fix = match response.status {
        401 | 403 | 407 => "let the server fetch it without logging in; look for a firewall or an authenticating proxy",
        404 | 410 => "check the URL's path, such as the realm or the tenant in it",
        429 | 500.. => "try again once the provider is well; the server keeps retrying too",
        _ => "have the provider answer with 200; the server takes no other status",
    };
    Finding::error(Id::HttpStatus, format!("{url} answers {} in place of {what}", response.status_line())).fix(fix)
}

fn excerpt(response: &Response) -> Option<String> {
    let text = response.text();
    let words = text.split_whitespace().take(40).collect::<Vec<_>>().join(" ");
    (!words.is_empty() && !words.starts_with('<'))
        .then(|| format!("it says: {}", shortened(&crate::source::secrecy::scrub(&words), 160)))
}

pub fn discovery(provider: &Provider, fetched: &Fetched<Discovery>) -> Option<Finding> {
    let (spelling, own, detour) = (&provider.spelling, &provider.issuer, &provider.discovery_url);
    if let Err(Defect::OtherIssuer(found)) = &fetched.value {
        return Some(other_issuer(provider, found));
    }
    let mut finding = unusable(fetched, "the discovery document", provider, true)?;
    let is_wrong_page = matches!(fetched.value, Err(Defect::Status | Defect::NotJson(_)));
    match own.trim_end_matches('/').strip_suffix(WELL_KNOWN) {
        Some(base) if is_wrong_page => {
            finding.fix =
                format!("write {}; the server adds {WELL_KNOWN} by itself", spelling.set(spelling.issuer, base))
        }
        _ if is_wrong_page && !detour.is_empty() && !detour.contains("/.well-known/") => {
            let whole = format!("{}{WELL_KNOWN}", detour.trim_end_matches('/'));
            finding.fix = format!("write {}; it is fetched as it stands", spelling.set(spelling.discovery_url, &whole));
        }
        _ => {}
    }
    if finding.at.is_none() {
        finding = finding.at(if detour.is_empty() { own } else { detour });
    }
    Some(finding)
}

fn other_issuer(provider: &Provider, found: &str) -> Finding {
    let (spelling, own) = (&provider.spelling, &provider.issuer);
    let difference = Difference::between(own, found);
    let how = difference.map_or(String::new(), |how| format!("; they differ in {how}"));
    let needs_no_detour = difference.is_some_and(Difference::is_about_a_slash) || !provider.discovery_url.is_empty();
    let fix = if found.contains('{') {
        "name one tenant, by its GUID, in place of common or organizations; this document is a template for any tenant"
            .to_owned()
    } else if !found.starts_with("https://") {
        format!(
            "tell the provider that its public URL is {}; behind a proxy it must trust the forwarded host and scheme",
            q(own)
        )
    } else {
        let detour = match spelling.discovery_url {
            name if name.is_empty() || needs_no_detour => String::new(),
            name => format!(" ({} can keep today's address)", short(name)),
        };
        format!(
            "have the provider name one issuer in this document and in its tokens; if that is the document's, write {}{detour}",
            spelling.set(spelling.issuer, found)
        )
    };
    let message =
        format!("the discovery document names the issuer {}, and the settings have {}{how}", q(found), q(own));
    Finding::error(Id::DiscoveryIssuer, message).at(own).fix(fix)
}

pub fn keys(provider: &Provider, issuer: &Issuer) -> Option<Finding> {
    let fetched = issuer.keys.as_ref()?;
    if let Some(url) = issuer.document().map(|found| &found.keys_url).filter(|url| !url.contains("://")) {
        let state = if url.is_empty() { "missing".to_owned() } else { q(url) };
        let finding = Finding::error(
            Id::BadAnswer,
            format!("jwks_uri in the discovery document is {state}, and must be an absolute URL"),
        );
        return Some(finding.fix("correct the document at the provider"));
    }
    if let Err(Defect::BadKey(undecodable)) = &fetched.value {
        let reason = undecodable.reason.trim_start_matches("go-jose/go-jose: ");
        let finding = match &undecodable.key {
            Some(key) => Finding::error(
                Id::KeyUndecodable,
                format!("the server cannot decode {key}, and so drops the whole key set: {reason}"),
            ),
            None => Finding::error(
                Id::KeyUndecodable,
                format!("the key set is not an object with a list of keys: {reason}"),
            ),
        };
        return Some(
            finding.fix(format!("have the provider correct it, or stop publishing it at {}", fetched.exchange.url)),
        );
    }
    let hosts = [&issuer.discovery.as_ref()?.exchange, &fetched.exchange]
        .map(|it| it.connection().map(|it| (&it.host, it.port)));
    let mut finding = unusable(fetched, "the key set", provider, true)?;
    if hosts[0] != hosts[1] {
        finding.message += "; jwks_uri leads there, to another host than discovery does";
        finding.notes.push("the server must reach both hosts, and trust both through the one bundle".to_owned());
    } else {
        finding.message += "; the discovery document's jwks_uri leads there";
    }
    if finding.id == Id::HttpStatus && fetched.exchange.result.as_ref().is_ok_and(|it| it.status == 404) {
        finding.fix = "have the provider name in jwks_uri the URL that serves its keys".to_owned();
    }
    Some(finding)
}
