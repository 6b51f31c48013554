//! The cluster's own answer beside the prediction, and what could set the two apart.

use super::certificates::Roots;
use super::steps::describe_user;
use super::{Explanation, network};
use crate::cluster::{Answer, Trouble};
use crate::finding::words::q;
use crate::finding::{Finding, Id};
use crate::identity::Identity;
use crate::replay::documents::{Exchange, Failure};
use crate::replay::fault::{Step, Verdict};
use crate::settings::Settings;
use crate::settings::provider::Platform;

pub struct Live {
    pub context: String,
    pub answer: Answer,
    /// From a TokenReview.
    pub reason: Option<String>,
    /// `None` when there is no prediction.
    pub agrees: Option<bool>,
}

pub fn trouble(what: &str, context: &str, trouble: &Trouble) -> Finding {
    let (why, fix) = match trouble {
        Trouble::Kubeconfig(why) => (
            why.clone(),
            "correct the kubeconfig; the cluster needs an https server and its certificate-authority".to_owned(),
        ),
        Trouble::Credentials(why) => (why.clone(), "mend that, as kubectl fails the same way".to_owned()),
        Trouble::Status(401, _) => (
            "the cluster does not accept that context's credentials".to_owned(),
            "log in again, or name another context".to_owned(),
        ),
        Trouble::Status(403, message) => (
            format!("the credentials are accepted, but {message}"),
            "name a context that is allowed to, or pass the files with -c and --bindings".to_owned(),
        ),
        Trouble::Status(status, message) => {
            (format!("the cluster answers {status}: {message}"), "try the same with kubectl".to_owned())
        }
        Trouble::Unreachable(exchange) => (
            why_unreachable(exchange),
            "check the cluster's server and certificate-authority in the kubeconfig, as with `kubectl version`"
                .to_owned(),
        ),
    };
    Finding::warning(Id::ClusterUnavailable, format!("cannot {what} through context {}: {why}", q(context))).fix(fix)
}

/// The words for an issuer speak of what the server might do, which is beside the point here.
fn why_unreachable(exchange: &Exchange) -> String {
    let host = q(exchange.connection().map_or(&exchange.url, |connection| &connection.host));
    match &exchange.result {
        Ok(_) => String::new(),
        Err(Failure::NoSuchHost(_)) => format!("this machine cannot look up {host}"),
        Err(Failure::NoRoute(error)) => format!("this machine cannot reach {host} ({error})"),
        Err(Failure::Untrusted) => format!("the certificate of {host} does not verify with the kubeconfig's CA"),
        Err(failure) => {
            let roots = Roots { name: "the kubeconfig's certificate-authority".to_owned(), held: Some(&[]), at: None };
            network::failure(exchange, failure, &roots).message
        }
    }
}

pub fn compare(
    explanation: &mut Explanation,
    settings: &Settings,
    context: &str,
    answer: Answer,
    reason: Option<String>,
) {
    let agrees = match (&answer, explanation.verdict) {
        (_, Verdict::Unknown) => None,
        (Answer::Accepted(user), _) => {
            Some(explanation.user.as_ref().is_some_and(|predicted| sorted(predicted) == sorted(user)))
        }
        (Answer::Rejected, verdict) => Some(verdict == Verdict::Rejected),
    };
    if agrees == Some(false) {
        explanation.add(difference(explanation, settings, &answer, reason.as_deref()));
    }
    explanation.live = Some(Live { context: context.to_owned(), answer, reason, agrees });
}

fn difference(explanation: &Explanation, settings: &Settings, answer: &Answer, reason: Option<&str>) -> Finding {
    let message = match answer {
        Answer::Accepted(user) => {
            format!("the cluster differs from these settings: it accepts the token as {}", describe_user(user))
        }
        Answer::Rejected => "the cluster differs from these settings: it rejects the token".to_owned(),
    };
    let is_rejected = *answer == Answer::Rejected;
    let may_be =
        |words: &[&str]| is_rejected && reason.is_none_or(|reason| words.iter().any(|word| reason.contains(word)));
    let is_nvke = settings
        .providers
        .iter()
        .any(|it| matches!(it.platform, Platform::NvkeFleet { .. } | Platform::NvkeShared { .. }));
    let causes = [
        (reason == Some("invalid bearer token"), "the running server has no provider for this token's issuer"),
        (
            true,
            "the settings are not in effect: flags need a restart, and a file that fails to reload leaves the old one running",
        ),
        (
            matches!(explanation.step, Some(Step::Token | Step::Issuer)) && !is_rejected,
            "another authenticator takes this token, such as a webhook or the platform's own",
        ),
        (is_nvke, "the NVKE cluster is older than this provider, and keeps those that it was created with"),
        (
            may_be(&["not initialized", "fetching keys"]),
            "a control-plane node cannot reach the issuer, by DNS, firewall or proxy; run `tokenwhy check` there",
        ),
        (
            may_be(&["signature"]) || matches!(explanation.step, Some(Step::Discovery | Step::Keys | Step::Signature)),
            "the server still has a cached discovery document or key set",
        ),
        (
            may_be(&["expired", "nbf"]) || explanation.step == Some(Step::Time),
            "the control plane's clock differs from this machine's",
        ),
    ];
    let fix = match reason {
        None if is_rejected => {
            "add --admin-context NAME for the server's own reason, and compare every control-plane node with this file"
        }
        _ => "compare every control-plane node with this file, and restart those that differ",
    };
    let notes =
        causes.into_iter().filter(|(applies, _)| *applies).map(|(_, cause)| format!("perhaps {cause}")).collect();
    Finding { notes, ..Finding::warning(Id::LiveDiffers, message).fix(fix) }
}

/// The order of groups means nothing, and is sometimes random.
fn sorted(user: &Identity) -> Identity {
    let mut user = user.clone();
    user.extra.values_mut().chain([&mut user.groups]).for_each(|list| list.sort());
    user
}
