//! A command line, read as kube-apiserver reads it.

use std::collections::HashSet;

use crate::finding::words::q;
use crate::finding::{Finding, Id};
use crate::settings::Settings;
use crate::settings::spelling::Syntax;
use crate::source::Text;
use crate::yaml::emit::quoted;
use crate::yaml::{Node, Value};

pub struct Flag {
    /// Without dashes in front, and with `_` read as `-`.
    pub name: Text,
    pub value: Text,
}

#[derive(Default)]
pub struct Flags {
    flags: Vec<Flag>,
    /// The last word, where it is a flag that needs a value.
    pub without_value: Option<Text>,
}

/// Flags that matter here and take no value from the next word.
const SWITCHES: [&str; 2] = ["anonymous-auth", "enable-bootstrap-token-auth"];

impl Flags {
    pub fn all(&self, name: &str) -> impl Iterator<Item = &Text> {
        let name = name.trim_start_matches('-');
        self.flags.iter().filter(move |flag| &*flag.name == name).map(|flag| &flag.value)
    }

    pub fn last(&self, name: &str) -> Option<&Text> {
        self.all(name).last()
    }

    pub fn oidc(&self) -> impl Iterator<Item = &Flag> {
        self.flags.iter().filter(|flag| flag.name.starts_with("oidc-"))
    }

    pub fn add(&mut self, name: Text, value: Text) {
        self.flags
            .push(Flag { name: Text { value: name.trim_start_matches('-').replace('_', "-"), at: name.at }, value });
    }

    /// `name=value`, with or without dashes; a name alone is a switch.
    pub fn add_pair(&mut self, word: &Text) {
        let (name, value) = word.split_once('=').unwrap_or((word, "true"));
        // What follows a space in a name may be a secret, so it is neither kept nor pointed at.
        let shown = name.find(' ').map_or(name, |space| &name[..=space]);
        let name_at = word.at.as_ref().map(|at| at.part(word, 0..shown.len()));
        self.add(Text { value: shown.to_owned(), at: name_at }, Text::new(value, &word.at));
    }

    /// Returns the words that are neither a flag nor its value.
    pub fn add_words(&mut self, words: Vec<Text>) -> Vec<Text> {
        let (mut words, mut strays) = (words.into_iter().peekable(), Vec::new());
        while let Some(word) = words.next() {
            let name = word.trim_start_matches('-');
            let takes_value =
                |next: &Text| name.starts_with("oidc") || !next.starts_with("--") && !SWITCHES.contains(&name);
            if !word.starts_with("--") {
                strays.push(word);
            } else if let Some(value) = words.next_if(|next| !word.contains(['=', ' ']) && takes_value(next)) {
                self.add(word, value);
            } else if name.starts_with("oidc") && !word.contains(['=', ' ']) {
                self.without_value = Some(word);
            } else {
                self.add_pair(&word);
            }
        }
        strays
    }

    /// Flags as a map, as `{name, value}` items or as words. Returns which.
    pub fn add_node(&mut self, args: &Node, settings: &mut Settings) -> Syntax {
        // A map is a patch to those before it.
        let replaced: HashSet<_> = args.entries().iter().map(|(name, _)| name.scalar()).collect();
        self.flags.retain(|flag| !replaced.contains(&*flag.name));
        for (name, value) in args.entries().iter().filter(|(_, value)| !value.is_map()) {
            let values =
                if matches!(value.value, Value::List(_)) { value.items() } else { std::slice::from_ref(value) };
            values.iter().for_each(|value| self.add(name.to_text(), value.to_text()));
        }
        let (named, words): (Vec<_>, Vec<_>) = args.items().iter().partition(|item| item.get("name").is_some());
        named.iter().for_each(|item| self.add(item.text("name"), item.text("value")));
        self.add_words(texts(words, settings));
        match args.value {
            Value::Map(_) => Syntax::Field,
            _ if named.is_empty() => Syntax::FlagItem,
            _ => Syntax::NamedItem,
        }
    }
}

/// The items of a list of arguments. One that ends in a colon is a map unless it is quoted.
pub fn texts<'a>(items: impl IntoIterator<Item = &'a Node>, settings: &mut Settings) -> Vec<Text> {
    let text = |item: &Node| match item.entries().first() {
        Some((key, value)) => {
            let meant = Text {
                value: format!("{}: {}", key.scalar(), value.scalar()).trim_end().to_owned(),
                at: key.to_text().at,
            };
            refuse_unquoted(&meant, settings);
            meant
        }
        None => item.to_text(),
    };
    items.into_iter().map(text).collect()
}

pub fn refuse_unquoted(item: &Text, settings: &mut Settings) {
    let finding =
        Finding::error(Id::WrongType, format!("YAML reads the argument {} as a map, because of its colon", q(item)));
    settings.refuse(finding.at(item).fix(format!("quote the whole item: `- {}`", quoted(item))), None);
}

pub fn refuse_strays(strays: &[Text], settings: &mut Settings) {
    let Some(first) = strays.iter().find(|word| !word.is_empty() && !word.starts_with('-')) else { return };
    let finding = Finding::error(Id::UnknownFlag, "an argument is neither a flag nor a flag's value").at(first);
    let words = "\"kube-apiserver\" does not take any arguments";
    settings
        .refuse(finding.fix("write each flag as --name=value, with no space in or around it"), Some(words.to_owned()));
}
