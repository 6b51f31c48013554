//! Flags in pasted text: `ps` and `grep` output, systemd units, shell commands and MicroK8s' argument file.

use std::sync::Arc;

use super::{Server, flag};
use crate::finding::words::q;
use crate::finding::{Finding, Id};
use crate::settings::spelling::Syntax;
use crate::settings::{Options, Settings};
use crate::source::read::BadInput;
use crate::source::{Location, Source, Style, Text};

const SERVER_MARKS: [&str; 5] =
    ["oidc-issuer-url", "--oidc", "authentication-config", "--extra-config", "--service-account-issuer"];
const CLIENT_MARKS: [&str; 3] = ["get-token", "oidc-login", "kubelogin"];
const MICROK8S: [(&str, &str); 3] = [
    ("${SNAP_DATA}", "/var/snap/microk8s/current"),
    ("${SNAP_COMMON}", "/var/snap/microk8s/common"),
    ("${SNAP}", "/snap/microk8s/current"),
];

#[derive(Clone, Copy, PartialEq)]
enum Quotes {
    /// They group words, and are then removed.
    Shell,
    /// In `ps` output any that remain are part of the value.
    Kept,
    /// MicroK8s deletes them, and splits at every space.
    Deleted,
}

fn is_client(text: &str) -> bool {
    CLIENT_MARKS.iter().any(|mark| {
        text.split_whitespace().any(|word| word.trim_matches(['"', '\'', ',']).rsplit('/').next() == Some(mark))
    }) && !text.contains("apiserver")
}

pub fn holds_flags(source: &Source) -> Result<bool, BadInput> {
    let holds = SERVER_MARKS.iter().any(|mark| source.text.contains(mark));
    if holds && is_client(&source.text) {
        let name = &source.name;
        return Err(BadInput(format!(
            "{name} holds kubelogin's flags, which only look like the server's; expected kube-apiserver's settings"
        )));
    }
    Ok(holds)
}

pub fn read(source: &Arc<Source>, server: &mut Server, options: &Options, settings: &mut Settings) {
    let is_microk8s = source.name.contains("microk8s")
        || source.name.ends_with("args/kube-apiserver")
        || source.text.contains("${SNAP");
    if is_microk8s {
        settings.form = "MicroK8s arguments".to_owned();
    }
    let (mut words, mut start) = (Vec::new(), 0);
    for line in source.text.split_inclusive('\n') {
        let place = Line { source, start, text: line.trim_end() };
        start += line.len();
        let content = place.text.trim_start();
        if content.starts_with(['#', ';']) || is_client(content) && content.contains("--oidc") {
            continue;
        }
        match place.list_item() {
            _ if is_microk8s => words.extend(place.words(Quotes::Deleted)),
            Some((item, is_quoted)) => {
                if !is_quoted && (item.ends_with(':') || item.contains(": ")) && item.contains("oidc-") {
                    flag::refuse_unquoted(&item, settings);
                }
                server.spelling.syntax = Syntax::FlagItem;
                words.push(if item.starts_with("oidc-") { Text::new(format!("--{item}"), &item.at) } else { item });
            }
            None => words.extend(place.whole_flag().map_or_else(|| place.words(place.quotes()), |flag| vec![flag])),
        }
    }
    let words = unwrap(words, server, options, settings);
    let strays = server.flags.add_words(words);
    if is_microk8s {
        flag::refuse_strays(&strays, settings);
    }
}

/// Takes kube-apiserver's flags out of those of minikube and k3s that carry them.
fn unwrap(words: Vec<Text>, server: &mut Server, options: &Options, settings: &mut Settings) -> Vec<Text> {
    let (mut plain, mut words) = (Vec::new(), words.into_iter());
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

struct Line<'a> {
    source: &'a Arc<Source>,
    start: usize,
    text: &'a str,
}

impl Line<'_> {
    fn word(&self, value: impl Into<String>, from: usize, to: usize) -> Text {
        Text {
            value: value.into(),
            at: Some(Location::new(self.source, self.start + from..self.start + to, Style::Bare)),
        }
    }

    fn without_comment(&self, from: usize) -> &str {
        let rest = &self.text[from..];
        rest.split(" #").next().unwrap_or(rest).trim_end()
    }

    /// An item of a YAML list, perhaps after grep's `file:12:`, and whether it is quoted.
    fn list_item(&self) -> Option<(Text, bool)> {
        let dash = self.text.find("- ").filter(|&at| {
            let before = self.text[..at].trim();
            before.is_empty() || before.ends_with([':', '-']) && !before.contains(' ') && !before.starts_with('-')
        })?;
        let from = self.text.len() - self.text[dash + 1..].trim_start().len();
        let written = self.without_comment(from);
        let inner = ['"', '\''].into_iter().find_map(|quote| written.strip_prefix(quote)?.strip_suffix(quote));
        Some((self.word(inner.unwrap_or(written), from, from + written.len()), inner.is_some()))
    }

    /// A line that is one `--name=value`, whose value may then hold spaces.
    fn whole_flag(&self) -> Option<Text> {
        let from = self.text.len() - self.text.trim_start().len();
        let written = self.without_comment(from);
        let is_one_flag =
            written.starts_with("--oidc") && written.split(' ').next()?.contains('=') && !written.contains(" -");
        (is_one_flag && !written.contains(['"', '\'', '\\'])).then(|| self.word(written, from, from + written.len()))
    }

    /// `ps` puts a time of day or of CPU before the command.
    fn quotes(&self) -> Quotes {
        let columns = self.text.split_once("kube-apiserver").map_or("", |(before, _)| before);
        let is_time = |word: &str| {
            word.contains(':') && word.chars().all(|c| c.is_ascii_digit() || ":-".contains(c)) && !word.ends_with(':')
        };
        if columns.split_whitespace().any(is_time) { Quotes::Kept } else { Quotes::Shell }
    }

    fn words(&self, quotes: Quotes) -> Vec<Text> {
        let text = self.text.strip_suffix(['\\', '`']).unwrap_or(self.text);
        let (mut words, mut current, mut open) = (Vec::new(), None::<(usize, String)>, None);
        let mut chars = text.char_indices().chain([(text.len(), '\n')]);
        while let Some((at, c)) = chars.next() {
            if c == '\n' || c.is_whitespace() && open.is_none() {
                words.extend(current.take().map(|(from, value)| self.word(value, from, at)));
                continue;
            }
            if c == '#' && current.is_none() {
                break;
            }
            let (_, value) = current.get_or_insert((at, String::new()));
            match (quotes, c) {
                (Quotes::Deleted, '"' | '\'') => {}
                (Quotes::Shell, '"' | '\'') if open.is_none() => open = Some(c),
                (Quotes::Shell, _) if open == Some(c) => open = None,
                (Quotes::Shell, '\\') if open != Some('\'') && at + 1 < text.len() => {
                    value.extend(chars.next().map(|(_, next)| next))
                }
                // A JSON list of arguments has a comma after each closing quote.
                (Quotes::Shell, ',') if open.is_none() && text[..at].ends_with('"') && at + 1 == text.len() => {}
                _ => value.push(c),
            }
        }
        for word in words.iter_mut().filter(|_| quotes == Quotes::Deleted) {
            word.value = MICROK8S.iter().fold(word.value.clone(), |value, (name, path)| value.replace(name, path));
        }
        words.into_iter().flat_map(|word| self.split_options(word)).collect()
    }

    /// `ARGS="--a=1 --b=2"` in an environment file holds several flags in one word.
    fn split_options(&self, word: Text) -> Vec<Text> {
        let is_assignment = word.split_once("=--").is_some_and(|(name, _)| !name.starts_with('-'));
        match word.find("--").filter(|_| is_assignment) {
            Some(at) => {
                word[at..].split_whitespace().map(|flag| Text { value: flag.to_owned(), at: self.find(flag) }).collect()
            }
            None => vec![word],
        }
    }

    fn find(&self, part: &str) -> Option<Location> {
        let from = self.text.get(..4096).unwrap_or(self.text).find(part)?;
        self.word("", from, from + part.len()).at
    }
}
