//! Settings that work, and should worry whoever runs the cluster.

use super::certificates::Roots;
use super::minting::{Minter, Part};
use super::prefix;
use crate::finding::words::{duration, moment, q};
use crate::finding::{Finding, Id};
use crate::replay::documents::{Connection, Exchange};
use crate::replay::issuer::Issuer;
use crate::settings::Settings;
use crate::settings::provider::{Expression, Origin, Platform, Provider};
use crate::settings::spelling::short;

const EXPIRY_NOTICE: i64 = 21 * 86_400;

fn connections(issuer: &Issuer) -> impl Iterator<Item = &Connection> {
    let exchanges: [Option<&Exchange>; 2] =
        [issuer.discovery.as_ref().map(|it| &it.exchange), issuer.keys.as_ref().map(|it| &it.exchange)];
    exchanges.into_iter().flatten().flat_map(|exchange| &exchange.connections)
}

/// What holds however the token fares.
pub fn of_fetching(provider: &Provider, issuer: &Issuer) -> Vec<Finding> {
    let (authority, setting) = (&provider.authority, short(provider.spelling.ca));
    let plain = connections(issuer).find(|connection| !connection.is_tls).map(|connection| {
        let message = format!(
            "the keys, or the way to them, come over plain http from {}, so anyone on the path can forge tokens",
            connection.host
        );
        Finding::warning(Id::PlainHttp, message).fix("have the provider use https in jwks_uri and in its redirects")
    });
    let what_if =
        (authority.is_stand_in && authority.origin == Origin::Unset && issuer.discovery.is_some()).then(|| {
            let fix = match setting {
                "" => "give the issuer a certificate from a public CA; this platform takes no other".to_owned(),
                _ => format!("put that CA in {setting}"),
            };
            Finding::warning(
                Id::WhatIf,
                "this is a what-if: the server lacks the CA in --ca-file, and trusts only public roots",
            )
            .at(&provider.issuer)
            .fix(fix)
        });
    let private_key = authority.pem.contains("PRIVATE KEY-----").then(|| {
        let message = format!("{} holds a private key, which the server does not need", Roots::of(provider).name);
        Finding::warning(Id::PrivateKeyInBundle, message)
            .at(&authority.pem)
            .fix("take it out, and replace the key, since whoever can read these settings has it")
    });
    plain.into_iter().chain(what_if).chain(private_key).collect()
}

pub fn near_expiry(issuer: &Issuer, now: i64) -> Vec<Finding> {
    let paths = connections(issuer).filter_map(|connection| connection.chain.as_ref()?.outcome.as_ref().ok());
    let mut ending: Vec<_> =
        paths.flatten().filter(|certificate| certificate.not_after - now < EXPIRY_NOTICE).collect();
    ending.sort_by_key(|certificate| &certificate.der);
    ending.dedup_by_key(|certificate| certificate.der.clone());
    let finding = |it: &std::sync::Arc<crate::trust::certificate::Certificate>| {
        let message = format!(
            "the certificate {} expires in {}, at {}",
            q(&it.subject),
            duration(it.not_after - now),
            moment(it.not_after)
        );
        Finding::warning(Id::CertificateExpiring, message)
            .fix("renew it; if it is a CA, add its successor to the bundle first")
    };
    ending.into_iter().map(finding).collect()
}

pub fn of_mappings(settings: &Settings) -> Vec<Finding> {
    // NVKE's shared provider is the platform's own, and has no prefix by design.
    let providers: Vec<_> =
        settings.providers.iter().filter(|it| !matches!(it.platform, Platform::NvkeShared { .. })).collect();
    let mut findings = Vec::new();
    for (part, noun, system) in
        [(Part::Username, "username", "system:kube-controller-manager"), (Part::Groups, "group", "system:masters")]
    {
        let minters: Vec<_> = providers.iter().map(|provider| Minter::new(provider, part)).collect();
        let samples: Vec<_> = minters.iter().filter_map(|it| Some((it.provider, it.sample()?))).collect();
        for minter in &minters {
            let provider = minter.provider;
            let (mapping, spelling) = (part.of(provider), &provider.spelling);
            let setting = if part == Part::Username { spelling.username_prefix } else { spelling.groups_prefix };
            let fix = match mapping.expression.text.is_empty() && !setting.is_empty() {
                true => format!(
                    "give it a prefix of its own, such as {}, and rename the subjects of bindings to match",
                    spelling.set(setting, &prefix::own(provider))
                ),
                false if setting.is_empty() => {
                    "make sure that nobody can choose such a name at the provider".to_owned()
                }
                false => "put a prefix of its own in the expression, or add a user validation rule against such names"
                    .to_owned(),
            };
            let warning = |id, message: String| Finding::warning(id, message).at(mapping.written()).fix(&fix);
            if minter.can_mint(system) {
                findings.push(warning(
                    Id::SystemName,
                    format!("whoever controls {} can send the {noun} {}", provider.name, q(system)),
                ));
            }
            let victim =
                samples.iter().find(|(other, name)| *other.issuer != *provider.issuer && minter.can_mint(name));
            findings.extend(victim.map(|(other, name)| {
                warning(
                    Id::NamesOverlap,
                    format!("{} can send the same {noun}s as {}, such as {}", provider.name, other.name, q(name)),
                )
            }));
        }
    }
    findings.extend(providers.into_iter().filter_map(email_unchecked));
    findings
}

/// With `claim: email` the server checks `email_verified` by itself.
fn email_unchecked(provider: &Provider) -> Option<Finding> {
    let reads = |expression: &Expression, claim: &str| {
        expression.program.as_ref().is_some_and(|it| it.claims_read().iter().any(|read| read == claim))
    };
    let user = [&provider.username, &provider.groups]
        .into_iter()
        .map(|mapping| &mapping.expression)
        .find(|it| reads(it, "email"))?;
    let is_checked = &*provider.username.claim == "email"
        || reads(user, "email_verified")
        || provider
            .claim_rules
            .iter()
            .any(|rule| &*rule.claim == "email_verified" || reads(&rule.expression, "email_verified"))
        || !provider.user_rules.is_empty() && provider.extra.iter().any(|extra| reads(&extra.value, "email_verified"));
    (!is_checked).then(|| {
        Finding::warning(
            Id::EmailUnchecked,
            format!("{} maps the email claim, and no rule checks email_verified", provider.name),
        )
        .at(&user.text)
        .fix("add under claimValidationRules: `- expression: \"claims.?email_verified.orValue(false) == true\"`")
    })
}
