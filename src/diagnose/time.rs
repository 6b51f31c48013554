//! Tokens outside their time, and clocks that disagree.

use super::Case;
use super::vendor::Topic;
use crate::finding::words::{duration, moment};
use crate::finding::{Finding, Id};
use crate::replay::NOT_BEFORE_LEEWAY;

/// As seconds this is the year 5138; as milliseconds, 1973.
const LIKELY_MILLISECONDS: i64 = 100_000_000_000;
const NOTABLE_SKEW: i64 = 30;

fn skew(case: &Case) -> Option<String> {
    let lead = case.outcome.issuer?.clock_lead().filter(|lead| lead.abs() >= NOTABLE_SKEW)?;
    let side = if lead > 0 { "ahead of" } else { "behind" };
    Some(format!(
        "there is clock skew: the issuer's clock is {} {side} this machine's, by its Date header",
        duration(lead)
    ))
}

fn with_skew(mut finding: Finding, case: &Case) -> Finding {
    if let Some(skew) = skew(case) {
        finding.message += &format!("; {skew}");
        finding.fix += "; set the clocks right, since it is the control plane's that counts";
    }
    finding
}

pub fn expired(case: &Case) -> Finding {
    let registered = &case.outcome.checked.registered;
    let Some(expiry) = registered.expires else {
        return Finding::error(Id::TokenExpired, "the token has no exp claim, which the server takes for long expired")
            .fix("have the provider set exp; no setting of the server relaxes this");
    };
    let message = match expiry.checked_sub(case.now) {
        Some(past @ ..=0) => format!("the token expired {} ago, at {}", duration(past), moment(expiry)),
        _ => format!("exp is {expiry}, which overflows in the server and counts as past"),
    };
    let life = registered.issued.and_then(|issued| expiry.checked_sub(issued)).filter(|&life| life > 0);
    let finding = Finding::error(Id::TokenExpired, message)
        .fix("log in again; for the client to refresh tokens by itself, ask for the scope offline_access")
        .noting(life.map(|life| format!("it was issued for {}; --at judges it at an earlier time", duration(life))));
    with_skew(case.advised(finding, Topic::Expiry), case)
}

pub fn not_yet_valid(case: &Case) -> Finding {
    let start = case.outcome.checked.registered.not_before.unwrap_or_default();
    if start > LIKELY_MILLISECONDS {
        return Finding::error(
            Id::TokenNotYetValid,
            format!("nbf is {start}, which looks like milliseconds, and the server reads seconds"),
        )
        .fix("have the provider send seconds");
    }
    let message = format!(
        "the token is not valid for another {}; the server allows nbf to be {NOT_BEFORE_LEEWAY} s ahead",
        duration(start.saturating_sub(case.now))
    );
    let finding = Finding::error(Id::TokenNotYetValid, message)
        .fix(format!("compare the provider's clock with the control plane's, or wait until {}", moment(start)));
    with_skew(finding, case)
}

pub fn review(case: &Case) -> Option<Finding> {
    let expiry = case.outcome.checked.registered.expires.filter(|&expiry| expiry > LIKELY_MILLISECONDS)?;
    let message =
        format!("exp is {expiry}, which looks like milliseconds; the server reads seconds, so the token never expires");
    Some(Finding::warning(Id::NeverExpires, message).fix("have the provider send seconds"))
}
