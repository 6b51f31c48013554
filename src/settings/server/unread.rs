//! Flags that the user's text may hold in a way that was not understood. A verdict without them could be wrong.

use std::sync::Arc;

use super::line::{Line, Quotes};
use super::{Server, oidc, relevance};
use crate::finding::{Finding, Id, Severity};
use crate::settings::{Settings, Standing};
use crate::source::{Source, Text};

const ISSUER: &str = "oidc-issuer-url";

fn flag_names() -> impl Iterator<Item = &'static str> {
    oidc::flag_names().into_iter().chain(["authentication-config"])
}

/// Says whether the flags that were read are too few to judge by.
pub fn casts_doubt(server: &Server, settings: &mut Settings) -> bool {
    if settings.standing == Standing::Refused || settings.has(Id::IgnoredSettings) {
        return false;
    }
    let lines: Vec<_> = server.texts.iter().flat_map(relevance::lines).collect();
    let finding = match (unread_flag(server, &lines), unset_variable(&lines)) {
        (Some(finding), _) => finding,
        (_, Some(finding)) if server.flags.oidc().next().is_none() => finding,
        (_, finding) => {
            finding.into_iter().for_each(|it| settings.remark(Finding { severity: Severity::Note, ..it }));
            return false;
        }
    };
    settings.doubt(finding);
    true
}

pub fn mentions_a_flag(source: &Arc<Source>) -> bool {
    relevance::lines(source).iter().any(|line| flag_names().any(|name| mention(line, name).is_some()))
}

/// It must look like a flag or a field, since files and volumes are named after flags too.
fn mention(line: &Line, name: &str) -> Option<Text> {
    let is_setting = |&at: &usize| {
        let (before, after) = (&line.text[..at], &line.text[at + name.len()..]);
        let is_whole = !after.starts_with(|c: char| c.is_alphanumeric() || "-_./".contains(c));
        let has_value = after.trim_start_matches(['"', '\'']).starts_with(['=', ':']);
        is_whole && (has_value || name == ISSUER || before.ends_with("--") || before.ends_with("Args/"))
    };
    let at = line.text.match_indices(name).map(|(at, _)| at).find(is_setting)?;
    let is_comment = [" #", "\t#"].iter().any(|mark| line.text[..at].contains(mark));
    (!is_comment).then(|| line.part(at..at + name.len()))
}

fn unread_flag(server: &Server, lines: &[Line]) -> Option<Finding> {
    // A flag may also have been read as the value of the one before it.
    let is_value = |name: &str| server.flags.oidc().any(|it| it.value.starts_with(&format!("--{name}")));
    let mut unread: Vec<_> = flag_names().filter(|name| server.flags.last(name).is_none() && !is_value(name)).collect();
    if unread.contains(&ISSUER) {
        unread.extend(["issuerURL", "issuerUrl"]);
    }
    let name = lines.iter().find_map(|line| unread.iter().find_map(|name| mention(line, name)))?;
    let message = format!("{name} is mentioned here, but was not read as a flag with a value");
    let fix = "check its place and its value, or pass the running server's manifest or `ps` line";
    Some(Finding::warning(Id::UnreadSetting, message).at(&name).fix(fix))
}

/// A word such as `$KUBE_API_ARGS` in the server's own command. Nothing else is pointed at, as it may be a password.
fn unset_variable(lines: &[Line]) -> Option<Finding> {
    let is_server = |command: &&[Line]| command[0].text.split(' ').any(|word| word.ends_with("kube-apiserver"));
    let commands = lines.chunk_by(|line, _| line.is_continued()).filter(is_server);
    let words: Vec<_> = commands.flatten().flat_map(|line| line.words(Quotes::Kept)).collect();
    let variables = words.windows(2).filter_map(|pair| {
        let is_value = pair[0].starts_with('-') && !pair[0].contains('=');
        let name = pair[1].strip_prefix('$')?.trim_matches(['{', '}']);
        let is_name = !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_');
        (is_name && !is_value).then_some((format!("{name}="), &pair[1]))
    });
    let (_, word) = variables.take(32).find(|(set, _)| !lines.iter().any(|line| line.text.contains(set)))?;
    let finding = Finding::warning(Id::Placeholder, "this variable may hold flags, and its value is not at hand");
    Some(finding.at(word).fix("pass the file that sets it with a second -c, or the running server's `ps` line"))
}
