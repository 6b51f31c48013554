//! Gets the token: from a flag, a file, a pipe or the kubeconfig.

use std::path::Path;
use std::sync::Arc;

use super::flags::{Common, Token};
use crate::finding::{Finding, Id};
use crate::go::json::{Json, Object};
use crate::kubeconfig::{Context, Kubeconfig};
use crate::source::Source;
use crate::source::read::{self, BadInput};
use crate::token::Credential;
use crate::token::held::{self, Held};

/// A credential, and what is worth saying about where it came from.
pub type Acquired = (Credential, Vec<Finding>);

/// `purpose` says what it is needed for, should there be no kubeconfig.
pub fn context(common: &Common, name: Option<&str>, purpose: &str) -> Result<Context, BadInput> {
    Kubeconfig::load(common.kubeconfig.as_deref())?
        .ok_or_else(|| BadInput(format!("found no kubeconfig {purpose}")))?
        .context(name)
}

pub fn acquire(flags: &Token, common: &Common) -> Result<Acquired, BadInput> {
    let name = flags.context.as_deref();
    match (flags.token.as_deref(), &flags.token_file, &flags.claims) {
        (Some("-"), ..) => from_file(Path::new("-"), name),
        (Some(text), ..) => from_text(&Source::new("--token", text)),
        (_, Some(path), _) => from_file(path, name),
        (.., Some(path)) => Ok((Credential::Claims(claims(path)?), Vec::new())),
        _ => Ok(from_context(
            &context(common, name, "to take a token from; pass --token-file FILE, or --claims FILE")?,
            true,
        )),
    }
}

pub fn from_file(path: &Path, context: Option<&str>) -> Result<Acquired, BadInput> {
    let source = read::text(path, read::TOKEN)?;
    let Some(kubeconfig) = Kubeconfig::recognised(&source, path) else { return from_text(&source) };
    match from_context(&kubeconfig.context(context)?, false) {
        (Credential::Unavailable, why) => Err(BadInput(format!(
            "{} is a kubeconfig, and {}",
            source.name,
            why.first().map_or("", |why| &why.message)
        ))),
        acquired => Ok(acquired),
    }
}

fn from_text(source: &Arc<Source>) -> Result<Acquired, BadInput> {
    let name = &source.name;
    let (token, member, repairs) =
        match held::find(&source.text, held::ID_TOKEN).map_err(|what| BadInput(format!("{name} holds {what}")))? {
            Held::Claims(claims) => return Ok((Credential::Claims(claims), Vec::new())),
            Held::Token { token, member, repairs } => (token, member, repairs),
        };
    let origin = member.map(|member| {
        let fix = if member.starts_with("access") {
            "if it is rejected, send an ID token; ask for the scope openid to get one"
        } else {
            ""
        };
        Finding::note(Id::InputOrigin, format!("the token is the member {member} of {name}")).fix(fix)
    });
    let repaired = (!repairs.is_empty()).then(|| {
        Finding::note(Id::TokenRepaired, format!("{} had to be taken off the token", repairs.join(" and ")))
            .fix("make sure that the client sends the token alone; the server repairs nothing")
    });
    Ok((Credential::Token(token), origin.into_iter().chain(repaired).collect()))
}

fn claims(path: &Path) -> Result<Object, BadInput> {
    let source = read::text(path, read::TOKEN.of("claims"))?;
    let text = source.text.trim();
    // YAML would take broken JSON, or PowerShell's `groups : {a, b}`, for something else.
    let is_yaml = !text.contains("\"iss\"") && !text.contains("iss  ") && !text.contains("iss :");
    let as_yaml = || {
        let json = crate::yaml::parse(&source).documents.first()?.to_json();
        held::claims_of(json.as_object()?).cloned()
    };
    held::claims_in(text).or_else(|| is_yaml.then(as_yaml).flatten()).ok_or_else(|| {
        let error = Json::parse(text.as_bytes()).err().filter(|_| text.starts_with('{'));
        let hint =
            error.map_or("a token goes in --token-file".to_owned(), |it| format!("its JSON is broken: {}", it.message));
        BadInput(format!(
            "expected decoded claims, such as iss, aud and exp, as JSON or YAML in {}; {hint}",
            source.name
        ))
    })
}

/// The token is left exactly as kubectl would send it.
fn from_context(context: &Context, may_execute: bool) -> Acquired {
    let unavailable =
        |id, message: String, fix: &str| (Credential::Unavailable, vec![Finding::warning(id, message).fix(fix)]);
    let credentials = match context.credentials(may_execute) {
        Ok(credentials) => credentials,
        Err(why) => {
            return unavailable(
                Id::NoToken,
                why,
                "mend that, as kubectl fails the same way, or pass a token with --token-file",
            );
        }
    };
    let (origin, other_context) =
        (&credentials.origin, "name the OIDC context with --context, or pass a token with --token-file");
    let token = match credentials.token {
        Some(token) => token,
        None if credentials.certificate.is_some() => {
            return unavailable(
                Id::ClientCertificate,
                format!("{origin} sends a client certificate, not a token"),
                other_context,
            );
        }
        None => return unavailable(Id::NoToken, format!("{origin} has no token"), other_context),
    };
    let source = Finding::note(Id::InputOrigin, format!("the token comes from {origin}"))
        .noting(
            credentials
                .is_refreshable
                .then_some("kubectl would renew an expired one with its refresh token; tokenwhy does not"),
        )
        .noting(
            credentials
                .impersonates
                .then_some("the context also impersonates someone, so kubectl acts as another user"),
        );
    let certificate = credentials.certificate.map(|_| {
        Finding::warning(
            Id::ClientCertificate,
            "the context also sends a client certificate, and if that is valid the server ignores the token",
        )
        .fix("remove the certificate from this user, to act as the token's identity")
    });
    let obstacle = context.obstacle.as_ref().map(|why| {
        Finding::warning(Id::TokenNotSent, format!("kubectl would not send this token, because {why}"))
            .fix("correct the kubeconfig; the verdict is for the token itself")
    });
    (Credential::Token(token), [source].into_iter().chain(certificate).chain(obstacle).collect())
}
