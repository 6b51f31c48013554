//! Which lines of pasted text are about kube-apiserver.

use std::sync::Arc;

use super::line::{self, Line};
use crate::source::Source;
use crate::source::read::BadInput;

const SERVER_MARKS: [&str; 5] =
    ["oidc-issuer-url", "--oidc", "authentication-config", "--extra-config", "--service-account-issuer"];
const CLIENTS: [&str; 4] = ["get-token", "oidc-login", "kubelogin", "set-credentials"];
const PROXIES: [&str; 2] = ["oauth2-proxy", "kube-oidc-proxy"];
/// Programs that run beside the server, with flags of the same names.
const NEIGHBOURS: [&str; 5] = ["kubelet", "kube-controller-manager", "kube-scheduler", "kube-proxy", "etcd"];

fn names_any(text: &str, programs: &[&str]) -> bool {
    // Clients are often named after these programs.
    let pairs = [""].into_iter().chain(text.split_whitespace()).zip(text.split_whitespace());
    let is_client_id = |before: &str| before.trim_end_matches(':').ends_with("client-id");
    let words = pairs.filter(|(before, word)| !word.starts_with('-') && !is_client_id(before)).map(|(_, word)| word);
    words.filter_map(|word| word.trim_matches(['"', '\'', ',']).rsplit('/').next()).any(|name| programs.contains(&name))
}

pub fn holds_flags(source: &Source) -> Result<bool, BadInput> {
    let holds = SERVER_MARKS.iter().any(|mark| source.text.contains(mark));
    let lookalike = match &source.text {
        text if text.contains("] FLAG: --") => "a log, which does not tell a default from a flag that was given",
        text if text.contains("apiserver") => return Ok(holds),
        text if names_any(text, &CLIENTS) => "kubelogin's flags, which only look like the server's",
        text if names_any(text, &PROXIES) || text.contains("--client-id") && !text.contains("oidc-client-id") => {
            "a login proxy's flags, which only look like the server's"
        }
        _ => return Ok(holds),
    };
    let why = BadInput(format!("{} holds {lookalike}; expected kube-apiserver's settings", source.name));
    if holds { Err(why) } else { Ok(false) }
}

/// The start of some other program's command line.
fn is_other_command(line: &Line) -> bool {
    let before_flags = line.text.split(" --").next().unwrap_or("");
    let program =
        [" | ", "||", "&&", "; "].iter().fold(before_flags, |text, gap| text.rsplit(gap).next().unwrap_or(text));
    let has_flags = line.text.contains(" --") || line.is_continued();
    let is_other = || [&CLIENTS[..], &PROXIES, &NEIGHBOURS].iter().any(|programs| names_any(program, programs));
    names_any(program, &["grep"])
        || has_flags && !program.starts_with('-') && !program.contains("apiserver") && is_other()
}

/// `kubectl describe pod` prints each argument on a line of its own, exactly as the server gets it.
pub fn is_described_pod(lines: &[Line]) -> bool {
    lines.iter().any(|line| ["Containers:", "Mounts:"].contains(&line.text))
}

/// Without comments, other programs' commands and containers, and a unit's command that a drop-in discards.
pub fn lines(source: &Arc<Source>) -> Vec<Line<'_>> {
    let (mut kept, mut command_start, mut is_continuation) = (Vec::new(), None, false);
    for line in line::lines(source).filter(|line| !line.text.starts_with(['#', ';'])) {
        if is_continuation || is_other_command(&line) {
            is_continuation = line.is_continued();
            continue;
        }
        if line.text.starts_with("ExecStart=") {
            let start = *command_start.get_or_insert(kept.len());
            kept.truncate(if line.text == "ExecStart=" { start } else { kept.len() });
        }
        kept.push(line);
    }
    let is_image = |line: &Line| line.text.starts_with("Image:");
    let is_server = |container: &&[Line]| is_image(&container[0]) && container[0].text.contains("apiserver");
    match kept.chunk_by(|_, next| !is_image(next)).find(is_server) {
        Some(container) if is_described_pod(container) => container.to_vec(),
        _ => kept,
    }
}
