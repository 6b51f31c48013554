//! Settings that work, and should worry whoever runs the cluster.

use super::certificates::Roots;
use super::prefix;
use crate::cel::Input;
use crate::finding::words::{duration, moment, q};
use crate::finding::{Finding, Id};
use crate::go::json::{Json, Object};
use crate::identity::Identity;
use crate::replay::documents::{Connection, Exchange};
use crate::replay::issuer::Issuer;
use crate::settings::Settings;
use crate::settings::provider::{Expression, GroupFormat, Mapping, Origin, Platform, Provider};
use crate::settings::spelling::short;

const EXPIRY_NOTICE: i64 = 21 * 86_400;
/// Bounds the claims that are made up to try an expression on.
const MOST_MEMBERS: usize = 16;
/// Stands for any name that a provider may send.
const SAMPLE: &str = "someone@example.com";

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

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Username,
    Groups,
}

impl Part {
    fn of(self, provider: &Provider) -> &Mapping {
        if self == Self::Username { &provider.username } else { &provider.groups }
    }

    /// The names that the mapping makes when every claim that it reads holds `sent`.
    fn names(self, provider: &Provider, sent: &str) -> Vec<String> {
        let mapping = self.of(provider);
        let Some(program) = &mapping.expression.program else {
            let is_set = self == Self::Username || mapping.is_set();
            return is_set.then(|| format!("{}{sent}", mapping.prefix())).into_iter().collect();
        };
        let text = Json::String(sent.to_owned());
        let list = Json::Array(vec![text.clone()]);
        // Whatever member the expression selects, its name is one of the expression's own words.
        let words = program.text().split(|c: char| !c.is_alphanumeric() && !"_-".contains(c));
        let mut members: Vec<_> = words.filter(|word| !word.is_empty()).collect();
        members.sort_unstable();
        members.dedup();
        members.truncate(MOST_MEMBERS);
        let within =
            |inner: &Json| Json::Object(Object(members.iter().map(|&key| (key.to_owned(), inner.clone())).collect()));
        let claims = |value: &Json| {
            let held = |name: &str| if name == "email_verified" { Json::Bool(true) } else { value.clone() };
            Object(
                program.claims_read().into_iter().take(MOST_MEMBERS).map(|name| (name.clone(), held(&name))).collect(),
            )
        };
        let shapes = [within(&within(&list)), within(&list), within(&text), list, text];
        shapes.iter().flat_map(|shape| program.eval_list(Input::Claims(&claims(shape))).unwrap_or_default()).collect()
    }

    /// Whether some token from this provider could end up with `name`, past its own user rules.
    fn can_mint(self, provider: &Provider, name: &str) -> bool {
        // Entra chooses the IDs of groups.
        if self == Self::Groups && provider.gke().is_some_and(|entry| entry.graph == Some(GroupFormat::Id)) {
            return false;
        }
        let mapping = self.of(provider);
        let tails = name.match_indices([':', '#']).map(|(at, _)| &name[at + 1..]);
        let is_made = match mapping.expression.program {
            None => (self == Self::Username || mapping.is_set()) && name.starts_with(mapping.prefix()),
            Some(_) => {
                tails.chain([name]).take(8).any(|sent| self.names(provider, sent).iter().any(|made| made == name))
            }
        };
        let user = || match self {
            Self::Username => Identity { username: name.to_owned(), ..Identity::default() },
            Self::Groups => Identity {
                username: Self::Username.names(provider, SAMPLE).pop().unwrap_or_default(),
                groups: vec![name.to_owned()],
                ..Identity::default()
            },
        };
        let allows =
            |rule: &Expression| rule.program.as_ref().is_some_and(|it| it.eval_rule(Input::User(&user())) != Ok(false));
        is_made && provider.user_rules.iter().all(|rule| allows(&rule.expression))
    }
}

pub fn of_mappings(settings: &Settings) -> Vec<Finding> {
    // NVKE's shared provider is the platform's own, and has no prefix by design.
    let providers: Vec<_> =
        settings.providers.iter().filter(|it| !matches!(it.platform, Platform::NvkeShared { .. })).collect();
    let mut findings = Vec::new();
    for (part, noun, system) in
        [(Part::Username, "username", "system:kube-controller-manager"), (Part::Groups, "group", "system:masters")]
    {
        let samples: Vec<_> = providers
            .iter()
            .filter_map(|&it| Some((it, part.names(it, SAMPLE).into_iter().find(|name| name.contains(SAMPLE))?)))
            .collect();
        for &provider in &providers {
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
            if part.can_mint(provider, system) {
                findings.push(warning(
                    Id::SystemName,
                    format!("whoever controls {} can send the {noun} {}", provider.name, q(system)),
                ));
            }
            let victim =
                samples.iter().find(|(other, name)| *other.issuer != *provider.issuer && part.can_mint(provider, name));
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
