//! The message that kube-apiserver would log for an outcome.

use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::documents::{Exchange, Failure};
use super::fault::{ClaimProblem, Distributed, DistributedProblem, Fault, Target, Verdict};
use super::issuer::{Defect, Fetched};
use super::{Authenticator, Checked, Outcome};
use crate::cel;
use crate::finding::words::shortened;
use crate::go::{json, quote, quote_list};
use crate::settings::provider::{Expression, Provider};
use crate::source::secrecy::scrub;
use crate::token::registered::Mistyped;

/// The server quotes whole bodies.
const LONGEST_BODY: usize = 2000;

/// `None` for GKE, which is not kube-apiserver, and wherever the verdict is not certain.
pub fn of(authenticator: &Authenticator, outcome: &Outcome) -> Option<String> {
    let fault =
        outcome.faults().first().filter(|it| it.verdict() != Verdict::Unknown && !authenticator.settings.is_gke)?;
    let words = match (fault, outcome.provider) {
        (Fault::Settings(_), _) => authenticator.settings.server_error.clone()?,
        (Fault::Unsendable, _) => return None,
        (_, None) => "invalid bearer token".to_owned(),
        (Fault::Discovery(_), _) => "oidc: authenticator not initialized".to_owned(),
        (_, Some(provider)) => {
            let context = Context { provider, now: authenticator.now };
            match context.verification(fault, &outcome.checked) {
                Some(words) => format!("oidc: verify token: {words}"),
                None => context.mapping(fault)?,
            }
        }
    };
    Some(scrub(&words))
}

struct Context<'a> {
    provider: &'a Provider,
    now: Timestamp,
}

impl Context<'_> {
    fn verification(&self, fault: &Fault, checked: &Checked) -> Option<String> {
        let registered = &checked.registered;
        Some(match fault {
            Fault::Malformed(malformed) => format!("oidc: malformed jwt: {}", malformed.error),
            Fault::Mistyped(Mistyped::Claim { error, .. }) => format!("oidc: failed to unmarshal claims: {error}"),
            Fault::Mistyped(Mistyped::Source { source, .. }) if source.is_empty() => {
                "oidc: failed to obtain source from claim name".to_owned()
            }
            Fault::Mistyped(Mistyped::Source { .. }) => "oidc: source does not exist".to_owned(),
            Fault::Audience => {
                let mut wanted: Vec<&str> = self.provider.audiences.iter().map(|audience| &**audience).collect();
                wanted.sort_unstable();
                let wanted = if let [only] = wanted[..] { quote(only) } else { format!("in {}", quote_list(wanted)) };
                format!("oidc: expected audience {wanted} got {}", quote_list(&registered.audiences))
            }
            Fault::Expired => format!("oidc: token is expired (Token Expiry: {})", go_time(registered.expires)),
            Fault::NotYetValid => {
                let (now, start) = (go_time(Some(self.now.as_second())), go_time(registered.not_before));
                format!("oidc: current time {now} before the nbf (not before) time: {start}")
            }
            Fault::Algorithm(found) => {
                let wanted = quote_list(&self.provider.algorithms);
                format!("oidc: id token signed with unsupported algorithm, expected {wanted} got {}", quote(found))
            }
            Fault::Keys(issuer) => format!("failed to verify signature: fetching keys {}", keys(issuer.keys.as_ref()?)),
            Fault::Signature => "failed to verify signature: failed to verify id token signature".to_owned(),
            _ => return None,
        })
    }

    fn mapping(&self, fault: &Fault) -> Option<String> {
        Some(match fault {
            Fault::Distributed(distributed) => {
                format!("oidc: could not expand distributed claims: {}", self.distributed(distributed)?)
            }
            Fault::Claim(target, problem) => self.claim(*target, problem),
            Fault::EmailUnverified => "oidc: email not verified".to_owned(),
            Fault::EmailVerifiedMistyped(error) => format!("oidc: parse 'email_verified' claim: {error}"),
            Fault::EmptyUsername => "oidc: empty username via CEL expression is not allowed".to_owned(),
            Fault::Expression(target, expression, failure) => expression_failure(*target, expression, failure),
            Fault::RuleFalse(target, expression) => {
                let message = match target {
                    Target::ClaimRule(rule) => &rule.message,
                    Target::UserRule(rule) => &rule.message,
                    _ => return None,
                };
                format!("{}validation expression '{}' failed: {message}", evaluating(*target), expression.text)
            }
            _ => return None,
        })
    }

    fn claim(&self, target: Target, problem: &ClaimProblem) -> String {
        let error = if let ClaimProblem::Mistyped(error) = problem { error } else { "claim not present" };
        match (target, problem) {
            (Target::ClaimRule(rule), ClaimProblem::Missing) => {
                format!("oidc: required claim {} not present in ID token", rule.claim)
            }
            (Target::ClaimRule(rule), ClaimProblem::Differs(found)) => {
                format!(
                    "oidc: required claim {} value does not match. Got = {found}, want = {}",
                    rule.claim, rule.required_value
                )
            }
            (Target::ClaimRule(rule), _) => format!("oidc: parse claim {}: {error}", rule.claim),
            (Target::Groups, _) => format!("oidc: parse groups claim {}: {error}", quote(&self.provider.groups.claim)),
            (Target::Uid, _) => format!("oidc: parse uid claim {}: {error}", quote(&self.provider.uid.claim)),
            _ => format!("oidc: parse username claims {}: {error}", quote(&self.provider.username.claim)),
        }
    }

    fn distributed(&self, Distributed { endpoint, problem }: &Distributed) -> Option<String> {
        let claim = &self.provider.groups.claim;
        Some(match problem {
            DistributedProblem::NotFollowed => return None,
            DistributedProblem::Misshapen(words) => words.clone(),
            DistributedProblem::Fetch(exchange) => {
                let error = exchange.result.as_ref().map_or_else(
                    |failure| transport(exchange, failure),
                    |response| format!("error while getting distributed claim JWT: {}", response.status_line()),
                );
                format!("while getting distributed claim {}: {error}", quote(claim))
            }
            DistributedProblem::NotJwt(why) => {
                format!(
                    "getting untrusted issuer from endpoint {endpoint} failed for claim {}: {}",
                    quote(claim),
                    why.server_words()
                )
            }
            DistributedProblem::Unverified { issuer, checked } => {
                match self.verification(checked.faults.first()?, checked) {
                    Some(words) => format!("verify distributed claim token: {words}"),
                    None => format!(
                        "verifying untrusted issuer {issuer} failed: verifier not initialized for issuer: {}",
                        quote(issuer)
                    ),
                }
            }
            DistributedProblem::ClaimAbsent => {
                format!("jwt returned by distributed claim endpoint {} did not contain claim: {claim}", quote(endpoint))
            }
        })
    }
}

fn evaluating(target: Target) -> &'static str {
    match target {
        Target::Username => "oidc: error evaluating username claim expression: ",
        Target::Groups => "oidc: error evaluating group claim expression: ",
        Target::Uid => "oidc: error evaluating uid claim expression: ",
        Target::Extra(_) => "oidc: error evaluating extra claim expression: ",
        Target::ClaimRule(_) => "oidc: error evaluating claim validation expression: ",
        Target::UserRule(_) => "oidc: error evaluating user info validation rule: ",
    }
}

fn expression_failure(target: Target, expression: &Expression, failure: &cel::Failure) -> String {
    const LIST: &str = "expression must return a string or a list of strings";
    let (context, text) = (evaluating(target), &expression.text);
    match (failure, target) {
        (cel::Failure::Error(error), Target::Extra(_)) => format!("expression '{text}' resulted in error: {error}"),
        (cel::Failure::Error(error), _) => format!("{context}expression '{text}' resulted in error: {error}"),
        (_, Target::Username) => format!("{context}username claim expression must return a string"),
        (_, Target::Uid) => format!("{context}uid claim expression must return a string"),
        (_, Target::Groups) => format!("{context}{LIST}"),
        (_, Target::Extra(_)) => format!("{context}{text}: {LIST}"),
        _ => format!("{context}validation expression must return a boolean"),
    }
}

fn keys<T>(fetched: &Fetched<T>) -> String {
    let response = match &fetched.exchange.result {
        Ok(response) => response,
        Err(Failure::BadUrl(error)) if error.starts_with("parse ") => {
            return format!("oidc: can't create request: {error}");
        }
        Err(Failure::CutShort(error)) if error.contains("end of file") => {
            return "unable to read response body: unexpected EOF".to_owned();
        }
        Err(failure) => return format!("oidc: get keys failed {}", transport(&fetched.exchange, failure)),
    };
    let body = shortened(&scrub(&response.text()), LONGEST_BODY);
    let error = match &fetched.value {
        Err(Defect::BadKey(undecodable)) => undecodable.reason.clone(),
        Err(Defect::NotJson(error)) => json::go_words(error),
        _ => return format!("oidc: get keys failed: {} {body}", response.status_line()),
    };
    let problem =
        match response.content_type.split(';').next().unwrap_or("").trim().eq_ignore_ascii_case("application/json") {
            true => "got Content-Type = application/json, but could not unmarshal as JSON".to_owned(),
            false => format!("expected Content-Type = application/json, got {}", quote(&response.content_type)),
        };
    format!("oidc: failed to decode keys: {problem}: {error} {body}")
}

fn transport(exchange: &Exchange, failure: &Failure) -> String {
    let error = match failure {
        Failure::BadUrl(error) | Failure::CutShort(error) | Failure::Proxy(error) => error,
        Failure::Refused => "connect: connection refused",
        Failure::Untrusted | Failure::UnreadableCertificate(_) => "tls: failed to verify certificate",
        Failure::NotTls => "http: server gave HTTP response to HTTPS client",
        Failure::TooManyRedirects => "stopped after 10 redirects",
        _ => "tls: handshake failure",
    };
    format!("Get {}: {error}", quote(&exchange.url))
}

/// Go prints any year, and the calendar repeats every 400.
fn go_time(seconds: Option<i64>) -> String {
    const CYCLE: i128 = 146_097 * 86_400;
    // Counted as Go does, from a start so early that the least values wrap round to the greatest.
    const GO_START: i64 = 9_223_372_028_715_321_600;
    let Some(seconds) = seconds else { return "0001-01-01 00:00:00 +0000 UTC".to_owned() };
    let seconds = i128::from(seconds.wrapping_add(GO_START).cast_unsigned()) - i128::from(GO_START);
    let time = Timestamp::from_second(seconds.rem_euclid(CYCLE) as i64).unwrap_or_default();
    let year = i128::from(time.to_zoned_datetime(TimeZone::UTC).year()) + 400 * seconds.div_euclid(CYCLE);
    format!("{year:04}-{} +0000 UTC", time.strftime("%m-%d %H:%M:%S"))
}
