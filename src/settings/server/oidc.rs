//! The `--oidc-*` flags, with their defaults, as one provider.

use super::Server;
use super::files::Opened;
use crate::finding::words::q;
use crate::finding::{Finding, Id};
use crate::settings::placeholder::holds_variable;
use crate::settings::provider::{Authority, ClaimRule, Mapping, Provider};
use crate::settings::spelling::{FLAGS, Spelling};
use crate::settings::{Options, Settings};
use crate::slip::closest;
use crate::source::Text;
use crate::yaml::{Node, Value};

/// kOps' fields for the other flags that bear on a token.
const OTHER_FIELDS: [(&str, &str); 5] = [
    ("authenticationConfigFile", "authentication-config"),
    ("anonymousAuth", "anonymous-auth"),
    ("authenticationTokenWebhookConfigFile", "authentication-token-webhook-config-file"),
    ("serviceAccountIssuer", "service-account-issuer"),
    ("tokenAuthFile", "token-auth-file"),
];

fn names(spelling: &Spelling) -> [&'static str; 9] {
    let Spelling { issuer, audience, ca, username_claim, username_prefix, groups_claim, groups_prefix, .. } = *spelling;
    [
        issuer,
        audience,
        ca,
        username_claim,
        username_prefix,
        groups_claim,
        groups_prefix,
        spelling.algorithms,
        spelling.required_claims,
    ]
}

pub fn flag_names() -> [&'static str; 9] {
    names(&FLAGS).map(|name| name.trim_start_matches('-'))
}

/// A block of fields that its platform turns into flags.
pub fn add_named(block: &Node, spelling: &Spelling, server: &mut Server, settings: &mut Settings) {
    let known = names(spelling);
    for (key, value) in block.entries().iter().filter(|(_, value)| !value.is_null()) {
        let Some(index) = known.iter().position(|name| !name.is_empty() && name.eq_ignore_ascii_case(key.scalar()))
        else {
            if let Some((_, flag)) = OTHER_FIELDS.iter().find(|(field, _)| *field == key.scalar()) {
                server.flags.add(Text::new(*flag, &key.to_text().at), value.to_text());
            } else if let Some(meant) = closest(key.scalar(), known) {
                let finding = Finding::warning(Id::UnknownField, format!("there is no field {}", q(key.scalar())));
                settings.doubt(
                    finding
                        .at(key)
                        .fix(format!("rename it to `{meant}`"))
                        .and("the platform may refuse it, or ignore it"),
                );
            }
            continue;
        };
        server.spelling = *spelling;
        let flag = names(&FLAGS)[index];
        let values = match &value.value {
            _ if known[index] == "caBundle" => {
                server.inline_ca = Some(value.to_text());
                continue;
            }
            // kOps joins them into the name of one claim.
            Value::List(items) if flag == FLAGS.groups_claim => {
                vec![Text::new(items.iter().map(Node::scalar).collect::<Vec<_>>().join(","), &value.to_text().at)]
            }
            Value::List(items) => items.iter().map(Node::to_text).collect(),
            Value::Map(pairs) => pairs
                .iter()
                .map(|(name, it)| Text::new(format!("{}={}", name.scalar(), it.scalar()), &it.to_text().at))
                .collect(),
            _ => vec![value.to_text()],
        };
        values.into_iter().for_each(|value| server.flags.add(Text::new(flag, &key.to_text().at), value));
    }
}

/// What the flag parser refuses, and what it takes in a way that nobody means.
pub fn check_names(server: &Server, settings: &mut Settings) {
    let known = flag_names();
    if let Some(flag) = &server.flags.without_value {
        let finding = Finding::error(Id::MissingField, format!("{flag} has no value")).at(flag);
        settings
            .refuse(finding.fix(format!("write it as {flag}=VALUE")), Some(format!("flag needs an argument: {flag}")));
    }
    for flag in server.flags.oidc() {
        let (name, value) = (&*flag.name, &flag.value);
        if !known.contains(&name) {
            let fix = match closest(name.trim_end(), known) {
                Some(meant) if name.ends_with(' ') => {
                    format!("join the flag and its value with =, as in `--{meant}=VALUE`")
                }
                Some(meant) => format!("rename it to `--{meant}`"),
                None => "remove it; flags such as this belong to kubelogin, in the kubeconfig".to_owned(),
            };
            let finding =
                Finding::error(Id::UnknownFlag, format!("kube-apiserver has no flag {}", q(&format!("--{name}"))));
            settings.refuse(finding.at(&flag.name).fix(fix), Some(format!("unknown flag: --{name}")));
        } else if holds_variable(value) {
            let finding =
                Finding::warning(Id::Placeholder, format!("--{name} holds a variable, whose value is not at hand"));
            settings.doubt(
                finding.at(value).fix("put its value in a copy of the file, or use the running server's own flags"),
            );
        } else if value.len() > 1 && ['"', '\''].iter().any(|&quote| value.starts_with(quote) && value.ends_with(quote))
        {
            let finding =
                Finding::warning(Id::QuotesInValue, format!("the quotes in --{name}={value} are part of its value"));
            settings.remark(
                finding.at(value).fix(format!("write {}", server.spelling.set(name, &value[1..value.len() - 1]))),
            );
        }
    }
    for name in &known[..7] {
        let values: Vec<_> = server.flags.all(name).collect();
        if let [first, .., last] = values[..]
            && values.iter().any(|value| value.value != last.value)
        {
            let finding = Finding::warning(
                Id::FlagRepeated,
                format!("--{name} is given more than once, and only the last, {}, counts", q(last)),
            );
            let fix = "keep one; several issuers or audiences need an AuthenticationConfiguration, which `tokenwhy render` starts";
            settings.remark(finding.at(first).fix(fix));
        }
    }
}

pub fn add_provider(server: &Server, options: &Options, settings: &mut Settings) {
    let Some(first) = server.flags.oidc().next() else { return };
    // These have a syntax, which a variable would be refused for breaking.
    let mut parsed = [FLAGS.issuer, FLAGS.algorithms, FLAGS.required_claims].into_iter();
    if parsed.any(|name| server.flags.all(name).any(|value| holds_variable(value))) {
        return;
    }
    let at = server.flags.last(FLAGS.issuer).unwrap_or(&first.value).at.clone();
    let value = |name, default: &str| server.flags.last(name).cloned().unwrap_or_else(|| Text::new(default, &at));
    let (issuer, audience, spelling) = (value(FLAGS.issuer, ""), value(FLAGS.audience, ""), server.spelling);
    let claim_rules = required_claims(server, settings);
    if issuer.is_empty() || audience.is_empty() {
        let missing = [(&issuer, spelling.issuer), (&audience, spelling.audience)]
            .map(|(text, name)| text.is_empty().then_some(name));
        let missing = missing.into_iter().flatten().collect::<Vec<_>>().join(" and ");
        let finding = Finding::error(Id::MissingField, format!("OIDC is configured without {missing}")).at(&at);
        let finding = finding
            .fix(format!("add {missing}"))
            .noting((!server.is_complete).then_some("if this is only a part of the settings, pass the whole"));
        let words = "oidc-issuer-url and oidc-client-id must be specified together when any oidc-* flags are set";
        return settings.refuse(finding, Some(words.to_owned()));
    }
    let lists = server.flags.all(FLAGS.algorithms).filter(|list| !list.is_empty());
    let mut algorithms: Vec<_> =
        lists.flat_map(|list| list.split(',').map(|name| Text::new(name.trim_matches('"'), &list.at))).collect();
    if algorithms.is_empty() {
        algorithms.push(Text::new("RS256", &None));
    }
    let authority = authority(server, value(FLAGS.ca, ""), options, settings);
    settings.providers.push(Provider {
        audiences: vec![audience],
        username: Mapping::with_legacy_prefix(
            value(FLAGS.username_claim, "sub"),
            value(FLAGS.username_prefix, ""),
            &issuer,
        ),
        groups: Mapping::of_claim(value(FLAGS.groups_claim, ""), value(FLAGS.groups_prefix, "")),
        issuer,
        authority,
        algorithms,
        claim_rules,
        ..Provider::new("the OIDC provider", at, spelling)
    });
}

fn authority(server: &Server, path: Text, options: &Options, settings: &mut Settings) -> Authority {
    if path.is_empty() {
        return Authority::inline(server.inline_ca.clone().unwrap_or(path));
    }
    let pem = match server.files.open(&path, options.ca_file.is_some(), "", options, settings) {
        Opened::Embedded(text) => Some(text.value),
        // Go reads the bytes as they are: a byte-order mark is not taken off.
        Opened::File { bytes, .. } => Some(String::from_utf8_lossy(&bytes).into_owned()),
        Opened::NotAtHand(_) | Opened::Refused => None,
    };
    Authority::named(path.value, pem, &path.at)
}

/// Each flag is one `name=value`, both trimmed; a later one of the same name replaces the earlier.
fn required_claims(server: &Server, settings: &mut Settings) -> Vec<ClaimRule> {
    let mut rules = std::collections::BTreeMap::new();
    for pair in server.flags.all(FLAGS.required_claims) {
        let Some((name, value)) = pair.split_once('=') else {
            let finding = Finding::error(Id::InvalidValue, format!("the required claim {} has no value", q(pair)));
            let words = format!(
                "invalid argument {} for \"--oidc-required-claim\" flag: malformed pair, expect string=string",
                crate::go::quote(pair)
            );
            settings.refuse(finding.at(pair).fix("write it as name=value"), Some(words));
            continue;
        };
        rules.insert(
            name.trim(),
            ClaimRule::requiring(Text::new(name.trim(), &pair.at), Text::new(value.trim(), &pair.at)),
        );
    }
    rules.into_values().collect()
}
