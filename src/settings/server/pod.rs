//! A pod that runs kube-apiserver.

use std::path::{Path, PathBuf};

use super::files::{Layer, Mount};
use super::flag::{self, Flags};
use super::{Server, loose};
use crate::finding::{Finding, Id};
use crate::settings::inventory::Inventory;
use crate::settings::spelling::Syntax;
use crate::settings::{Options, Settings};
use crate::source::{Source, Text};
use crate::yaml::Node;

const PROGRAM: &str = "kube-apiserver";

/// The pod's spec, and the server's container in it.
pub fn container(document: &Node) -> Option<(&Node, &Node)> {
    let spec = document.find("spec.template.spec").or(document.get("spec"))?;
    let runs_server = |container: &&Node| {
        container.str("name") == PROGRAM
            || container.all("command.*").iter().any(|word| word.scalar().ends_with(PROGRAM))
    };
    Some((spec, spec.get("containers")?.items().iter().find(runs_server)?))
}

/// From a map, or from `{name, value}` items.
pub fn variables(written: &Node) -> Vec<(String, String)> {
    let literal = written.items().iter().filter(|item| item.get("valueFrom").is_none());
    let entries = written.entries().iter().map(|(name, value)| (name.scalar(), value.scalar()));
    let pairs = literal.map(|item| (item.str("name"), item.str("value"))).chain(entries);
    pairs.map(|(name, value)| (name.to_owned(), value.to_owned())).collect()
}

fn arguments(container: &Node) -> Vec<&Node> {
    [container.all("command.*"), container.all("args.*")].concat()
}

/// What a shell is given to run, as in `bash -ec SCRIPT`, and the script's own arguments.
fn script(words: &[Text]) -> Option<(&Text, &[Text])> {
    let is_option = |word: &Text| word.starts_with('-') && word[1..].bytes().all(|b| b.is_ascii_lowercase());
    let rest = &words[words.iter().position(|word| is_option(word) && word.contains('c'))?..];
    rest[rest.iter().position(|word| !word.starts_with('-'))?..].split_first()
}

pub fn read(pods: &[Node], inventory: &Inventory, options: &Options, server: &mut Server, settings: &mut Settings) {
    let Some((spec, container)) = pods.first().and_then(container) else { return };
    settings.adopt_version(container.str("image"), options);
    (server.spelling.syntax, server.is_complete) = (Syntax::FlagItem, true);
    let variables = container.get("env").map(variables).unwrap_or_default();
    let mut words = flag::texts(arguments(container), settings);
    for word in words.iter_mut().filter(|word| word.contains("$(")) {
        word.value = variables.iter().take(64).fold(word.value.clone(), |text, (name, value)| {
            if text.len() > 4096 || value.len() > 4096 { text } else { text.replace(&format!("$({name})"), value) }
        });
    }
    match script(&words) {
        Some((script, arguments)) => {
            loose::read(&Source::embedded(script), server, options, settings);
            if script.contains("$@") {
                server.flags.add_words(arguments.iter().skip(1).cloned().collect());
            }
        }
        None => {
            let program = words.iter().position(|word| word.ends_with(PROGRAM) && !word.starts_with('-'));
            let strays = server.flags.add_words(words.split_off(program.map_or(0, |at| at + 1)));
            // Some other program, which starts the server in turn, may well take arguments.
            if program.is_some() || container.get("command").is_none() {
                flag::refuse_strays(&strays, settings);
            }
        }
    }
    // With only one of the two lists, or neither, this may be an excerpt whose mounts are not known.
    let is_whole = match container.get("volumeMounts") {
        Some(_) => spec.get("volumes").is_some(),
        None => options.root.is_some() || options.on_node,
    };
    if is_whole {
        mounts(spec, container, inventory, server);
    }
    settings.network.environment = options.on_node.then(Vec::new);
    settings.network.add_proxies(variables);
    for alias in spec.all("hostAliases.*") {
        let hosts = alias.all("hostnames.*").into_iter();
        settings
            .network
            .host_aliases
            .extend(hosts.filter_map(|host| Some((host.scalar().to_lowercase(), alias.str("ip").parse().ok()?))));
    }
    warn_of_differences(pods, settings);
}

fn mounts(spec: &Node, container: &Node, inventory: &Inventory, server: &mut Server) {
    let volumes: std::collections::HashMap<_, _> =
        spec.all("volumes.*").into_iter().map(|it| (it.str("name"), it)).collect();
    let mut mounts = Vec::new();
    for mount in container.all("volumeMounts.*") {
        let (inside, below) = (PathBuf::from(mount.str("mountPath")), mount.str("subPath"));
        let Some(volume) = volumes.get(mount.str("name")) else { continue };
        let outside = volume.find("hostPath.path").map(|path| Path::new(path.scalar()).join(below));
        for named in ["oidc-ca-file", "authentication-config"].iter().filter_map(|flag| server.flags.last(flag)) {
            let Ok(rest) = Path::new(&**named).strip_prefix(&inside) else { continue };
            let file = if below.is_empty() { rest.to_string_lossy() } else { below.into() };
            let supplied = [("ConfigMap", "configMap", "name"), ("Secret", "secret", "secretName")]
                .into_iter()
                .find_map(|(kind, field, name)| {
                    let source = volume.get(field)?;
                    let renamed = source.all("items.*").into_iter().find(|item| item.str("path") == file);
                    inventory.supplied(kind, source.str(name), renamed.map_or(&*file, |item| item.str("key")))
                });
            server.files.contents.extend(supplied.map(|text| (PathBuf::from(&**named), Some((text, String::new())))));
        }
        mounts.push(Mount { inside, outside });
    }
    server.files.layers.push(Layer { mounts, setting: "a hostPath volume and a volumeMount" });
}

/// Behind a load balancer, servers that disagree accept a token only some of the time.
fn warn_of_differences(pods: &[Node], settings: &mut Settings) {
    let authentication = |pod: &Node| {
        let mut flags = Flags::default();
        flags.add_words(
            container(pod).map(|(_, it)| arguments(it)).unwrap_or_default().into_iter().map(Node::to_text).collect(),
        );
        let oidc = flags.oidc().map(|flag| (flag.name.value.clone(), flag.value.value.clone()));
        let mut set: Vec<_> =
            oidc.chain(flags.all("authentication-config").map(|it: &Text| (String::new(), it.value.clone()))).collect();
        set.sort();
        set
    };
    let Some((first, rest)) = pods.split_first().filter(|(_, rest)| !rest.is_empty()) else { return };
    let judged = authentication(first);
    if let Some(other) = rest.iter().find(|pod| authentication(pod) != judged) {
        let [first, differing] = [first, other].map(|pod| pod.str("metadata.name"));
        let finding = Finding::warning(
            Id::ServersDiffer,
            format!("{differing} has other authentication flags than {first}, which is judged"),
        );
        settings.remark(finding.at(&other.text("metadata.name")).fix("give every control-plane node the same flags"));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settings::{Standing, load};

    #[test]
    fn only_the_node_itself_shows_that_a_file_or_a_proxy_is_absent() {
        let empty = tempfile::tempdir().unwrap();
        let pod = "spec:
          containers:
          - {name: kube-apiserver, args: [--authentication-config=/idp/auth.yaml], volumeMounts: [{name: a, mountPath: /idp}]}
          volumes: [{name: a, hostPath: {path: FOLDER}}]";
        let files = [Source::new("pod", pod.replace("FOLDER", &empty.path().to_string_lossy()))];
        let judged = |on_node| {
            let settings = load(&files, &Options { on_node, ..Options::default() }).unwrap();
            (settings.standing, settings.findings[0].id, settings.network.environment)
        };
        assert_eq!(judged(true), (Standing::Refused, Id::FileMissing, Some(Vec::new())));
        assert_eq!(judged(false), (Standing::Unknown, Id::FileNotAtHand, None));
    }
}
