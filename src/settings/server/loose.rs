//! Flags in pasted text: `ps`, `grep` and `kubectl describe` output, systemd units, shell commands and MicroK8s' argument file.

use std::sync::Arc;

use super::line::{Line, Quotes};
use super::{Server, flag, relevance};
use crate::finding::words::q;
use crate::finding::{Finding, Id};
use crate::settings::spelling::Syntax;
use crate::settings::{Options, Settings};
use crate::source::{Source, Text};

const IMAGE: &str = "kube-apiserver:v";

fn is_authentication(name: &str) -> bool {
    ["oidc-", "authentication-", "anonymous-auth"].iter().any(|start| name.starts_with(start))
}

pub fn read(source: &Arc<Source>, server: &mut Server, options: &Options, settings: &mut Settings) {
    let lines = relevance::lines(source);
    let is_named_so = source.name.contains("microk8s") || source.name.ends_with("args/kube-apiserver");
    let is_microk8s =
        (is_named_so || source.text.contains("${SNAP")) && lines.first().is_some_and(|it| it.text.starts_with('-'));
    let words = if is_microk8s {
        settings.form = "MicroK8s arguments".to_owned();
        lines.iter().flat_map(|line| line.words(Quotes::Deleted)).collect()
    } else {
        pasted_words(&lines, server, settings)
    };
    if let Some(image) = source.text.split_whitespace().find(|word| word.contains(IMAGE)) {
        settings.adopt_version(image, options);
    }
    let words = unwrap(words, server, options, settings);
    let strays = server.flags.add_words(words);
    if is_microk8s {
        flag::refuse_strays(&strays, settings);
    }
    server.texts.push(source.clone());
}

fn pasted_words(lines: &[Line], server: &mut Server, settings: &mut Settings) -> Vec<Text> {
    let is_described_pod = relevance::is_described_pod(lines);
    let (mut words, mut item_name) = (Vec::new(), None::<Text>);
    for line in lines {
        match (item_name.take(), line.field(), line.list_item()) {
            _ if is_described_pod && !line.is_continued() => words.push(line.whole()),
            (Some(name), Some(("value", value)), _) => {
                server.spelling.syntax = Syntax::NamedItem;
                words.push(Text::new(format!("--{name}={value}"), &value.at));
            }
            (_, Some(("name", name)), _) if is_authentication(&name) => item_name = Some(name),
            (_, Some((name, value)), _) if is_authentication(name) => {
                server.spelling.syntax = Syntax::Field;
                words.push(Text::new(format!("--{name}={value}"), &value.at));
            }
            (_, None, Some((item, is_quoted))) => {
                if !is_quoted && (item.ends_with(':') || item.contains(": ")) && item.contains("oidc-") {
                    flag::refuse_unquoted(&item, settings);
                }
                let is_bare = is_authentication(&item) && item.contains('=');
                server.spelling.syntax = if is_bare { Syntax::BareItem } else { Syntax::FlagItem };
                words.push(if is_bare { Text::new(format!("--{item}"), &item.at) } else { item });
            }
            _ if line.is_process() => words.extend(line.words(Quotes::Kept)),
            _ => words.extend(line.whole_flag().map_or_else(|| line.words(Quotes::Shell), |flag| vec![flag])),
        }
    }
    words
}

/// `ARGUMENT`, for k3d's `--k3s-arg=ARGUMENT@server:0`.
fn without_k3d(word: Text) -> Text {
    let argument = word.strip_prefix("--k3s-arg=").unwrap_or(&word);
    let is_filter = |filter: &str| filter == "all" || ["server:", "servers:"].iter().any(|it| filter.starts_with(it));
    match argument.rsplit_once('@') {
        _ if !argument.starts_with("--kube-apiserver-arg") => word,
        Some((argument, filter)) if is_filter(filter) => Text::new(argument, &word.at),
        _ => Text::new(argument, &word.at),
    }
}

/// Takes kube-apiserver's flags out of those of minikube and k3s that carry them.
fn unwrap(words: Vec<Text>, server: &mut Server, options: &Options, settings: &mut Settings) -> Vec<Text> {
    let (mut plain, mut words) = (Vec::new(), words.into_iter().map(without_k3d));
    while let Some(word) = words.next() {
        let (name, inline) = word.split_once('=').map_or((&*word, None), |(name, value)| (name, Some(value)));
        if !["--extra-config", "--kube-apiserver-arg", "--kubernetes-version"].contains(&name) {
            plain.push(word);
            continue;
        }
        let Some(value) = inline.map(|value| Text::new(value, &word.at)).or_else(|| words.next()) else { break };
        match (name, value.strip_prefix("apiserver.")) {
            ("--kubernetes-version", _) => settings.adopt_version(&value, options),
            ("--kube-apiserver-arg", _) => {
                (server.is_k3s, server.spelling.syntax) = (true, Syntax::K3s);
                plain.push(Text::new(format!("--{}", value.trim_start_matches('-')), &value.at))
            }
            (_, Some(old)) if old.starts_with("Authentication.") => {
                let message =
                    format!("minikube's old spelling {} has no effect", q(old.split('=').next().unwrap_or(old)));
                let fix = "use the flag's own name, as in `--extra-config=apiserver.oidc-issuer-url=URL`";
                settings.remark(Finding::warning(Id::IgnoredSettings, message).at(&value).fix(fix));
            }
            (_, Some(flag)) => {
                (server.spelling.syntax, settings.form) = (Syntax::Minikube, "minikube command".to_owned());
                plain.push(Text::new(format!("--{flag}"), &value.at));
            }
            _ => {}
        }
    }
    plain
}
