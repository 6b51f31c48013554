//! Tokens that are not sound JWTs, or are not for any JWT provider.

use crate::finding::words::{counted, q, shortened};
use crate::finding::{Finding, Id};
use crate::replay::fault::Foreign;
use crate::token::Credential;
use crate::token::jwt::{Malformed, Unreadable};
use crate::token::registered::Mistyped;

const COPY_AGAIN: &str = "copy the token again, whole and unchanged";

pub fn unsendable() -> Finding {
    Finding::error(Id::TokenDamaged, "the token holds a line break or a control character, so kubectl cannot send it")
        .fix("put it on one line in the kubeconfig, not in a block after |; save a tokenFile as plain ASCII")
}

pub fn unreadable(why: &Unreadable, credential: &Credential) -> Finding {
    let text = if let Credential::Token(text) = credential { &**text } else { "" };
    let damaged = |message: String| Finding::error(Id::TokenDamaged, message).fix(COPY_AGAIN);
    match why {
        _ if text.trim_end().contains(' ') => {
            Finding::error(Id::TokenDamaged, "the token holds a space, and the server reads only what comes before it")
                .fix("store the token alone, on one line, without the word Bearer")
        }
        Unreadable::Parts(5) if text.starts_with("eyJ") => Finding::error(
            Id::TokenEncrypted,
            "the token is encrypted: it is a JWE of five parts, and the server reads only signed tokens",
        )
        .fix("turn off ID token encryption for this client at the provider"),
        Unreadable::Parts(count @ ..3) if text.starts_with("eyJ") => {
            damaged(format!("the token is cut short: it has {} of a JWT's three", counted(*count, "part")))
        }
        Unreadable::Parts(count) if text.starts_with("eyJ") => {
            damaged(format!("the token has {count} parts, and a JWT has three"))
        }
        Unreadable::PayloadEncoding(_) if text.starts_with("eyJ") && text.contains(['=', '+', '/']) => {
            damaged("the token's payload has = padding, + or /, and a JWT is unpadded base64url".to_owned())
        }
        Unreadable::PayloadEncoding(error) if text.starts_with("eyJ") => {
            damaged(format!("the token's payload is damaged: {error}"))
        }
        Unreadable::Payload(error) if text.starts_with("eyJ") => {
            damaged(format!("the token's payload is not a JSON object: {error}"))
        }
        Unreadable::BeyondLimits(error) => {
            Finding::warning(Id::BeyondLimits, format!("tokenwhy cannot read the token's payload: {error}"))
                .fix("ask the cluster with --live")
        }
        _ => Finding::error(Id::TokenOpaque, "the token is not a JWT; it looks like an opaque access or refresh token")
            .fix("send the id_token from the provider's answer, which has three parts and starts with eyJ"),
    }
}

pub fn foreign(foreign: &Foreign) -> Finding {
    let (what, at) = match foreign {
        Foreign::ServiceAccount => {
            ("it is a service account token, which the server checks by itself".to_owned(), &None)
        }
        Foreign::Bootstrap => ("it has the shape of a bootstrap token".to_owned(), &None),
        Foreign::Platform => ("it is one of the platform's own tokens".to_owned(), &None),
        Foreign::Other(other) => (format!("{other} may take it"), &other.at),
    };
    Finding::warning(Id::OtherAuthenticator, format!("no JWT provider takes this token, but {what}"))
        .at(at)
        .fix("ask the cluster with --live; tokenwhy replays only JWT providers")
}

pub fn malformed(Malformed { part, error }: &Malformed) -> Finding {
    let fix = match *part {
        "signature" => {
            "copy the token again: a signature of this length is truncated, or has = padding or stray characters"
        }
        _ if error.starts_with("illegal base64") => "copy the token again, with nothing before its eyJ",
        _ => "if the token is as it was issued, the provider must correct its header",
    };
    Finding::error(Id::TokenDamaged, format!("the token's {part} is malformed: {error}")).fix(fix)
}

pub fn mistyped(mistyped: &Mistyped) -> Finding {
    match mistyped {
        Mistyped::Claim { name, wanted, found, .. } => {
            let shown = if name.starts_with('_') { "misshapen".to_owned() } else { shortened(&found.to_string(), 80) };
            Finding::error(Id::ClaimWrongType, format!("the {name} claim is {shown}, and the server needs {wanted}"))
                .fix("correct the claim at the provider; no setting of the server relaxes this")
        }
        Mistyped::Source { claim, source } => {
            let message =
                format!("_claim_names sends {} to the source {}, which _claim_sources lacks", q(claim), q(source));
            Finding::error(Id::DistributedClaim, message).fix("have the provider send both claims, or neither")
        }
    }
}
