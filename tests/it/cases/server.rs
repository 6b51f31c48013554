//! A real kube-apiserver against the cases: the proof that what they expect is true.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use super::case::Case;
use super::catalog::{self, Draft};
use super::{assert_no_differences, product};
use crate::support::apiserver::{self, ApiServer, Etcd, Launch, MAX_PROVIDERS};
use crate::support::provider::configuration;

const DISCOVERY_FAILED: &str = "oidc authenticator: initializing plugin: ";
const SOURCE_DISCOVERY_FAILED: &str = "async token verifier for issuer";

/// From any of these on, a reason is the text of some Go library.
const LIBRARY_WORDS: &str = concat!(
    r#"(: )?Get "|json:|yaml: |x509: |go-jose/|illegal base64|invalid character|strconv\.|ERROR: |input overflows"#,
    r#"|no kind | in '|unsupported map key|strict decoding error: unknown field "jwt"$"#,
);

/// Words of the server's reason, and the steps that they can belong to. The first match counts.
const STEPS: [(&str, &[&str]); 17] = [
    ("could not expand distributed claims", &["mapping"]),
    ("invalid bearer token", &["token", "issuer"]),
    ("authenticator not initialized", &["discovery"]),
    ("malformed jwt", &["token"]),
    ("failed to unmarshal claims", &["token"]),
    ("source does not exist", &["token", "mapping"]),
    ("failed to obtain source", &["token", "mapping"]),
    ("expected audience", &["audience"]),
    ("token is expired", &["time"]),
    ("before the nbf", &["time"]),
    ("fetching keys", &["keys"]),
    ("verify token", &["signature"]),
    ("required claim", &["claim-rules"]),
    ("oidc: parse claim ", &["claim-rules"]),
    ("claim validation", &["claim-rules"]),
    ("user info validation", &["user-rules"]),
    ("", &["mapping"]),
];

#[test]
#[ignore = "needs kube-apiserver"]
fn real_server_gives_the_expected_verdicts() {
    let _etcd = Etcd::shared();
    let mut drafts = catalog::drafts();
    drafts.retain(|draft| draft.fields["documented"] != true);
    // The cases describe 1.34. An older server is asked only about those that it is known to judge otherwise.
    let minor = u64::from(apiserver::minor_version());
    drafts.retain(|draft| minor == 34 || draft.fields["accepted-until"].is_u64());
    for draft in drafts.iter_mut().filter(|draft| draft.fields["accepted-until"].as_u64() >= Some(minor)) {
        (draft.fields["expect"], draft.fields["because"]) = ("accepted".into(), "".into());
    }

    // Staged a few at a time, since each case holds three sockets.
    let mut groups: Vec<Vec<Draft>> = Vec::new();
    while !drafts.is_empty() {
        groups.push(drafts.drain(..drafts.len().min(MAX_PROVIDERS)).collect());
    }
    assert_no_differences(groups, |group| {
        let (together, apart): (Vec<_>, Vec<_>) = (group.into_iter().map(Case::stage))
            .partition(|case| case.settings.is_one_entry() && case.expected.verdict() != "invalid-config");
        let batches = apart.chunks(1).chain(together.chunks(MAX_PROVIDERS));
        batches.flat_map(differences).collect()
    });
}

fn launch(batch: &[Case]) -> Launch {
    match batch {
        [case] => match &case.settings.flags {
            Some(flags) => Launch::with_flags(&shlex::split(flags).unwrap()),
            None => Launch::with_configuration(case.settings.configuration_file()),
        },
        _ => Launch::with_configuration(configuration(
            &batch.iter().map(|case| case.settings.provider.clone()).collect::<Vec<_>>(),
        )),
    }
}

fn differences(batch: &[Case]) -> Vec<String> {
    let server = launch(batch).start();
    let difference = |case: &Case| {
        let (verdict, steps, user, reason) = match server.as_ref().map(|server| ask(server, case, batch)) {
            Ok(Ok(user)) => ("accepted", &[][..], user, String::new()),
            Ok(Err(reason)) => ("rejected", steps_of(&reason), Value::Null, reason),
            Err(refusal) => ("invalid-config", &["settings"][..], Value::Null, refusal.clone()),
        };
        println!("{}: {verdict} {reason:.400}", case.name);
        let because = &case.expected.because;
        let other_cause = (!reason.contains(because)).then(|| format!("the reason lacks {because:?}"));
        let difference =
            case.expected.difference(verdict, steps, &user).or(other_cause).or_else(|| other_words(case, &reason))?;
        Some(format!("{}: {difference}\n    {reason:.400}", case.name))
    };
    batch.iter().filter_map(difference).collect()
}

/// tokenwhy's `serverError`, if it is not the server's reason as far as the authenticator's own words go.
fn other_words(case: &Case, reason: &str) -> Option<String> {
    static VOLATILE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"from file "[^"]*"|current time [^b]*|//[^/]*@"#).unwrap());
    static LIBRARY_TEXT: LazyLock<Regex> = LazyLock::new(|| Regex::new(LIBRARY_WORDS).unwrap());
    let report = product::explain(case).args(&["-o", "json"]).output().json().unwrap();
    let own = report["serverError"].as_str().filter(|_| apiserver::minor_version() == 34)?;
    let (own, reason) = (VOLATILE.replace_all(own, ""), VOLATILE.replace_all(reason, ""));
    let agrees = match LIBRARY_TEXT.find(&reason) {
        Some(rest) => own.starts_with(&reason[..rest.start()]),
        None => own == reason || own.ends_with("not initialized") && reason.starts_with(&*own),
    };
    (!agrees).then(|| format!("tokenwhy says {own:.400}"))
}

fn steps_of(reason: &str) -> &'static [&'static str] {
    STEPS.iter().find(|(words, _)| reason.contains(words)).unwrap().1
}

/// Discovery runs in the background, and only the log tells one that has failed from one that is under way.
fn ask(server: &ApiServer, case: &Case, batch: &[Case]) -> Result<Value, String> {
    let fails_discovery = |case: &Case| case.expected.steps() == ["discovery"];
    let failures_expected = batch.iter().filter(|case| fails_discovery(case)).count();
    let port = format!(":{}", case.site.provider.port());
    let has_failed = |log: &str| match fails_discovery(case) {
        true => log.matches(DISCOVERY_FAILED).count() >= failures_expected,
        false => log.lines().any(|line| line.contains(SOURCE_DISCOVERY_FAILED) && line.contains(&port)),
    };
    server.authenticate_until(&case.token, has_failed).map_err(|reason| {
        let log = server.log();
        let mut causes = log.lines().filter_map(|line| Some(line.split_once(DISCOVERY_FAILED)?.1));
        match causes.find(|cause| cause.contains(&port)) {
            Some(cause) => format!("{reason}: {cause}"),
            None => reason,
        }
    })
}
