//! Flags that the user's text mentions in a way that was not understood. A verdict without them could be wrong.

use std::sync::LazyLock;

use regex::Regex;

use super::{Server, loose, oidc};
use crate::finding::{Finding, Id};
use crate::settings::placeholder::holds_variable;
use crate::settings::{Settings, Standing};
use crate::source::Text;

/// The file's flag must look like one, since folders and volumes are named after it too.
static MENTION: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let (flags, file) = (oidc::flag_names().join("|"), "authentication-config");
    let pattern =
        format!(r#"({flags})(?:[^\w./-]|$)|(?:--|Args/)({file})\b|({file})["']?[=:]|(issuerU[Rr][Ll])["']?:"#);
    Regex::new(&pattern).ok()
});

pub fn find(server: &Server, settings: &Settings) -> Option<Finding> {
    let is_explained = settings.standing == Standing::Refused || settings.has(Id::IgnoredSettings);
    if is_explained {
        return None;
    }
    mention(server).or_else(|| variable(&server.strays).filter(|_| server.flags.oidc().next().is_none()))
}

fn mention(server: &Server) -> Option<Finding> {
    let lines = server.texts.iter().flat_map(loose::relevant_lines);
    // A flag may also have been read as the value of the one before it.
    let is_read = |name: &str| {
        server.flags.last(name).is_some() || server.flags.oidc().any(|it| it.value.starts_with(&format!("--{name}")))
    };
    let mut suspects: Vec<_> = oidc::flag_names().into_iter().chain(["authentication-config"]).collect();
    suspects.retain(|name| !is_read(name));
    suspects.extend(suspects.contains(&"oidc-issuer-url").then_some("issuerU"));
    // The pattern is slow to build, so it waits for a line that could match.
    lines.filter(|line| suspects.iter().any(|name| line.text.contains(name))).find_map(|line| {
        let uncommented = line.text.split(" #").next()?;
        let names = MENTION.as_ref()?.captures_iter(uncommented).filter_map(|it| it.iter().skip(1).flatten().next());
        let name = names.into_iter().find(|name| suspects.iter().any(|it| name.as_str().starts_with(it)))?;
        let message = format!("{} is mentioned here, but was not read as a flag with a value", name.as_str());
        let fix = "check its place and its value, or pass the running server's manifest or `ps` line";
        Some(Finding::warning(Id::UnreadSetting, message).at(&line.part(name.range())).fix(fix))
    })
}

/// A word such as `$KUBE_API_ARGS`, which may stand for any flags.
fn variable(strays: &[Text]) -> Option<Finding> {
    let word = strays.iter().find(|word| word.starts_with('$') && holds_variable(word))?;
    let finding = Finding::warning(Id::Placeholder, "this variable may hold flags, and its value is not at hand");
    Some(finding.at(word).fix("pass the file that sets it with a second -c, or the running server's `ps` line"))
}
