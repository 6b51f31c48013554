//! `check`: whether the server would start, and whether each provider works, with no token.

use std::time::Duration;

use serde::Serialize;

use super::steps::{NOT_REACHED, Status, describe_settings};
use super::{assumed, by_severity, certificates, documents, lookups, safety, signature};
use crate::finding::words::{counted, listed};
use crate::finding::{Finding, Id, Severity};
use crate::replay::documents::Exchange;
use crate::replay::fault::Verdict;
use crate::replay::issuer::{Fetched, Issuer};
use crate::settings::provider::Provider;
use crate::settings::{Settings, Standing};
use crate::trust::key_set::Key;

pub struct Health {
    pub verdict: Verdict,
    pub settings: Stage,
    pub server_error: Option<String>,
    pub providers: Vec<ProviderHealth>,
    pub findings: Vec<Finding>,
    pub is_failed_by_warnings: bool,
}

impl Health {
    pub fn fail_on_warnings(&mut self) {
        if self.verdict == Verdict::Accepted && self.findings.iter().any(|it| it.severity <= Severity::Warning) {
            (self.verdict, self.is_failed_by_warnings) = (Verdict::Rejected, true);
        }
    }
}

#[derive(Serialize)]
pub struct ProviderHealth {
    pub name: String,
    pub issuer: String,
    pub verdict: Verdict,
    pub steps: Vec<Stage>,
}

#[derive(Serialize)]
pub struct Stage {
    pub step: &'static str,
    pub status: Status,
    pub detail: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub milliseconds: Option<f64>,
}

/// `issuers` has one for each provider, or none if the settings are refused.
pub fn examine(settings: &Settings, issuers: &[&Issuer], now: i64, remarks: Vec<Finding>) -> Health {
    let standing = match settings.standing {
        Standing::Sound => Verdict::Accepted,
        Standing::Unknown => Verdict::Unknown,
        Standing::Refused => Verdict::InvalidConfig,
    };
    let (mut findings, mut providers) = ([remarks, settings.findings.clone()].concat(), Vec::new());
    for (provider, issuer) in settings.providers.iter().zip(issuers) {
        let trouble = trouble(provider, issuer);
        providers.push(provider_health(provider, issuer, trouble.as_ref()));
        let own = trouble
            .into_iter()
            .chain(safety::of_fetching(provider, issuer))
            .chain(safety::near_expiry(issuer, now))
            .chain(lookups::lacks_userinfo(provider, issuer));
        let whose = (settings.providers.len() > 1).then(|| format!("this is about {}", provider.name));
        findings.extend(
            own.map(|finding| finding.noting(whose.as_ref()))
                .map(|finding| if finding.at.is_some() { finding } else { finding.at(&provider.issuer) }),
        );
    }
    let mut verdict = providers.iter().map(|provider| provider.verdict).fold(standing, Verdict::max);
    if settings.standing != Standing::Refused {
        findings.extend(safety::of_mappings(settings));
        // A provider that is switched off is no fault; one that the cluster will not get, or that is not known, is.
        for absent in settings.absent.iter().filter(|absent| absent.is_wanted) {
            verdict = verdict.max(if absent.is_certain { Verdict::Rejected } else { Verdict::Unknown });
            findings.push(absent.why.clone());
        }
        if settings.providers.is_empty() && verdict == Verdict::Accepted {
            findings.push(
                Finding::warning(Id::NoProvider, "these settings have no OIDC provider")
                    .fix("add one, or check another file"),
            );
        }
    }
    findings.extend(assumed::behaviour(settings, &settings.providers));
    let stage = Stage {
        step: "settings",
        status: Status::of(standing),
        detail: describe_settings(settings),
        milliseconds: None,
    };
    let server_error = settings.server_error.as_deref().map(crate::source::secrecy::scrub);
    Health {
        verdict,
        settings: stage,
        server_error,
        providers,
        findings: by_severity(findings),
        is_failed_by_warnings: false,
    }
}

/// Why no token of this provider can pass: an error, or a warning where that is not certain.
fn trouble(provider: &Provider, issuer: &Issuer) -> Option<Finding> {
    let (finding, is_certain) = match (&issuer.discovery, issuer.published_keys()) {
        (_, Some(keys)) => (unusable_keys(provider, keys)?, true),
        (Some(discovery), _) if discovery.value.is_err() => {
            (documents::discovery(provider, discovery)?, discovery.is_conclusive())
        }
        _ => (documents::keys(provider, issuer)?, issuer.keys.as_ref().is_some_and(Fetched::is_conclusive)),
    };
    Some(Finding { severity: if is_certain { Severity::Error } else { Severity::Warning }, ..finding })
}

fn unusable_keys(provider: &Provider, keys: &[Key]) -> Option<Finding> {
    let is_allowed = |key: &Key| {
        provider.algorithms.iter().any(|name| key.kind == if name.starts_with("ES") { "EC" } else { "RSA" })
    };
    if keys.is_empty() {
        return Some(signature::no_keys());
    }
    (!keys.iter().any(|key| is_allowed(key) && !key.is_private)).then(|| {
        let message = format!(
            "no published key can verify {}: the key set has only {}",
            listed(&provider.algorithms),
            listed(keys.iter().map(|key| format!("{}{}", if key.is_private { "private " } else { "" }, key.kind)))
        );
        let setting = Some(provider.spelling.algorithms).filter(|name| !name.is_empty());
        let or_allow = setting.map_or(String::new(), |name| format!(", or allow its algorithm in {name}"));
        Finding::error(Id::Algorithm, message).fix(format!("have the provider publish a public RSA key{or_allow}"))
    })
}

fn provider_health(provider: &Provider, issuer: &Issuer, trouble: Option<&Finding>) -> ProviderHealth {
    let verdict = trouble.map_or(Verdict::Accepted, |it| {
        if it.severity == Severity::Error { Verdict::Rejected } else { Verdict::Unknown }
    });
    // Each with what it found, if it passed, and how long it took.
    let mut attempts: Vec<(&str, Option<String>, Option<Duration>)> = Vec::new();
    if let Some(discovery) = &issuer.discovery {
        attempts.extend(connecting(provider, &discovery.exchange));
        let spent: Duration = attempts.iter().filter_map(|(.., time)| *time).sum();
        let found = discovery.value.as_ref().ok().map(|_| "names the same issuer".to_owned());
        attempts.push(("discovery", found, Some(discovery.exchange.elapsed.saturating_sub(spent))));
    }
    let keys =
        issuer.published_keys().filter(|_| trouble.is_none()).zip(issuer.keys.as_ref()).map(|(keys, fetched)| {
            let fresh = fetched.exchange.connection().filter(|connection| !connection.is_reused);
            let from =
                fresh.map(|it| format!(" from {}, {}", it.host, certificates::trusted_through(provider, Some(it))));
            format!("{}{}", counted(keys.len(), "key"), from.unwrap_or_default())
        });
    attempts.push(("keys", keys, issuer.keys.as_ref().map(|keys| keys.exchange.elapsed)));

    let failed = attempts.iter().position(|(_, found, _)| found.is_none()).unwrap_or(usize::MAX);
    let unspent: Duration = attempts.iter().skip(failed).filter_map(|(.., time)| *time).sum();
    let steps = attempts.into_iter().enumerate().map(|(index, (step, found, time))| {
        let (status, detail, time) = match found {
            _ if index > failed => (Status::Skipped, NOT_REACHED.to_owned(), None),
            Some(found) => (Status::Passed, found, time),
            None => (Status::of(verdict), trouble.map_or("", |finding| finding.id.title()).to_owned(), Some(unspent)),
        };
        Stage { step, status, detail, milliseconds: time.map(|time| (time.as_secs_f64() * 10_000.0).round() / 10.0) }
    });
    ProviderHealth {
        name: provider.name.clone(),
        issuer: provider.issuer.value.clone(),
        verdict,
        steps: steps.collect(),
    }
}

/// The first connection of an exchange, stage by stage.
fn connecting(provider: &Provider, exchange: &Exchange) -> [(&'static str, Option<String>, Option<Duration>); 3] {
    let connection = exchange.connections.first().cloned().unwrap_or_default();
    let (addresses, way) = match &connection.proxy {
        Some(_) => ("left to the proxy".to_owned(), "through the proxy"),
        None => (listed(connection.addresses.iter().map(|address| address.ip().to_string())), "from this machine"),
    };
    // Under TLS 1.3 a demand for a client certificate shows only after the handshake.
    let is_accepted = !matches!(exchange.result, Err(crate::replay::documents::Failure::ClientCertificateRequired));
    [
        ("lookup", connection.lookup.map(|_| addresses), connection.lookup),
        ("connect", connection.connect.map(|_| format!("port {}, {way}", connection.port)), connection.connect),
        (
            "tls",
            connection
                .handshake
                .filter(|_| is_accepted)
                .map(|_| certificates::trusted_through(provider, Some(&connection))),
            connection.handshake,
        ),
    ]
}
