//! Recognises the user's files by their content, and picks the settings that the others serve.

use std::sync::Arc;

use base64::prelude::*;

use super::placeholder::is_directive;
use super::wrapping::{described_entries, pieces, script};
use super::{gke, nvke, server, structured};
use crate::finding::{Finding, Id};
use crate::kubeconfig;
use crate::slip::closest;
use crate::source::read::BadInput;
use crate::source::{Source, Text};
use crate::yaml::{self, Node, Stream};

/// Text that starts a line with one of these is meant as YAML, however broken.
const YAML_MARKS: [&str; 11] = [
    "apiVersion:",
    "kind:",
    "jwt:",
    "oidc:",
    "nvkeOIDCAuth:",
    "kube-apiserver-arg",
    "machine:",
    "apiServer:",
    "\"apiVersion\":",
    "\"kind\":",
    "\"identityProviderConfig\":",
];

pub enum Kind {
    Server(server::Found),
    Gke(Node),
    Nvke(nvke::Found),
    OpenShift(Node),
    Structured(Arc<Source>),
    Broken(yaml::Error),
}

pub struct Inventory {
    pub kind: Kind,
    /// Every document of every file, lists taken apart.
    pub objects: Vec<Node>,
    /// AuthenticationConfigurations, which may be the file that a server's flags name.
    pub structured: Vec<Arc<Source>>,
    /// The first of those that was passed by itself, and not inside a ConfigMap or a Secret.
    pub bare: Option<Arc<Source>>,
    pub remarks: Vec<Finding>,
}

#[derive(Default)]
struct Gathered {
    objects: Vec<Node>,
    structured: Vec<Arc<Source>>,
    loose: Vec<Arc<Source>>,
    /// The `config.yaml` of NVKE's controller, as found in a ConfigMap.
    controller: Option<Node>,
    broken: Option<yaml::Error>,
    /// A ConfigMap may be any program's, so its syntax is blamed only when nothing else is there.
    broken_embedded: Option<yaml::Error>,
}

pub fn parse(source: &Arc<Source>) -> Result<Stream, BadInput> {
    let stream = yaml::parse(source);
    match &stream.error {
        Some(error) if error.is_limit => Err(BadInput(format!("cannot read {}: {}", source.name, error.message))),
        _ => Ok(stream),
    }
}

impl Inventory {
    pub fn take(sources: &[Arc<Source>]) -> Result<Self, BadInput> {
        let mut gathered = Gathered::default();
        let mut held = Vec::new();
        for source in sources {
            let described = described_entries(source);
            if described.is_empty() {
                let is_useful = gathered.add(&unscripted(source)?, false)?;
                // Beside other files, any map may be a layer of Helm values.
                let is_layer = |stream: Stream| {
                    stream.error.is_none() && stream.documents.iter().all(|it| it.is_map() || it.is_null())
                };
                if !is_useful && (sources.len() == 1 || !is_layer(parse(source)?)) {
                    return Err(unrecognised(&source.name));
                }
            }
            held.extend(described);
        }
        let bare = gathered.structured.first().cloned();
        held.extend(gathered.objects.iter().flat_map(entries).map(|(key, text)| (key.to_owned(), text)));
        for (key, text) in held.iter().filter(|(_, text)| mentions_settings(text)) {
            gathered.add(&document_in(text, key), true)?;
        }
        let names: Vec<_> = sources.iter().map(|source| &*source.name).collect();
        gathered.choose(bare).ok_or_else(|| unrecognised(&names.join(" and ")))
    }

    /// What to take for a file that the settings name. Among several ConfigMaps, nothing says which is meant.
    pub fn stand_in(&self) -> Option<Arc<Source>> {
        self.bare.clone().or_else(|| self.structured.first().filter(|_| self.structured.len() == 1).cloned())
    }

    pub fn has(&self, kind: &str, name: &str) -> bool {
        self.holders(kind, name).next().is_some()
    }

    fn holders(&self, kind: &str, name: &str) -> impl Iterator<Item = &Node> {
        self.objects.iter().rev().filter(move |it| it.str("kind") == kind && it.str("metadata.name") == name)
    }

    /// One key of a ConfigMap or a Secret.
    pub fn supplied(&self, kind: &str, name: &str, key: &str) -> Option<Text> {
        self.holders(kind, name).flat_map(entries).find(|(held, _)| *held == key).map(|(_, text)| text)
    }
}

/// The document that a string holds. What base64 hides cannot be traced back, so it is shown decoded.
pub fn document_in(text: &Text, label: &str) -> Arc<Source> {
    match text.at.as_ref().filter(|at| !at.written().contains([':', '-'])) {
        Some(at) => Source::new(format!("{} ({label}, decoded)", at.file()), &text.value),
        None => Source::embedded(text),
    }
}

fn has_mark(line: &str) -> bool {
    YAML_MARKS.iter().any(|mark| line.trim_start().starts_with(mark))
}

/// A script's here-document, if that alone holds the settings. tokenwhy is no shell, and does not guess at more.
fn unscripted(source: &Arc<Source>) -> Result<Arc<Source>, BadInput> {
    let Some(script) = script(source, has_mark) else { return Ok(source.clone()) };
    let adds_settings = |part: &Arc<Source>| part.text.contains(structured::KIND) || server::mentions_a_flag(part);
    script.document.filter(|_| !script.rest.iter().any(adds_settings)).ok_or_else(|| {
        BadInput(format!("{} is a script that builds its settings; expected the files that it writes", source.name))
    })
}

fn unrecognised(name: &str) -> BadInput {
    BadInput(format!(
        "found no authentication settings in {name}; expected an AuthenticationConfiguration, --oidc-* flags or a file \
         that holds them, NVKE values or a GKE ClientConfig; an object needs its kind"
    ))
}

fn mentions_settings(text: &str) -> bool {
    ["AuthenticationConfiguration", "jwt:", "oidc", "ClusterConfiguration"].iter().any(|word| text.contains(word))
}

/// The keys and values of a ConfigMap or a Secret.
fn entries(holder: &Node) -> impl Iterator<Item = (&str, Text)> {
    let fields: &[(&str, bool)] = match holder.str("kind") {
        "ConfigMap" => &[("data", false), ("binaryData", true)],
        "Secret" => &[("stringData", false), ("data", true)],
        _ => &[],
    };
    fields.iter().flat_map(move |&(field, is_base64)| {
        holder.get(field).map_or(&[][..], Node::entries).iter().filter_map(move |(key, value)| {
            let mut text = value.to_text();
            if is_base64 {
                text.value = String::from_utf8_lossy(&decode_base64(&text)?).into_owned();
            }
            Some((key.scalar(), text))
        })
    })
}

pub fn decode_base64(text: &str) -> Option<Vec<u8>> {
    BASE64_STANDARD.decode(text.split_whitespace().collect::<String>()).ok()
}

fn is_structured(document: &Node) -> bool {
    let kind = document.str("kind");
    let is_other_kind = kind.ends_with("Config") || kind.ends_with("Configuration") && !kind.starts_with("Authentic");
    kind.eq_ignore_ascii_case(structured::KIND)
        || document.get("jwt").is_some_and(|jwt| jwt.kind() == "array" || !kind.is_empty())
        || !is_other_kind && closest(kind, [structured::KIND]).is_some()
        || document.str("apiVersion").starts_with(structured::GROUP) && kind.starts_with("Authentic")
}

fn is_openshift(document: &Node) -> bool {
    document.str("kind") == "Authentication" && document.str("apiVersion").starts_with("config.openshift.io/")
}

fn is_settings(document: &Node) -> bool {
    server::recognises(document) || gke::recognises(document) || nvke::recognises(document) || is_openshift(document)
}

impl Gathered {
    /// Says whether the source holds anything of use.
    fn add(&mut self, source: &Arc<Source>, is_embedded: bool) -> Result<bool, BadInput> {
        let Stream { documents, error } = parse(source)?;
        if !is_embedded && documents.iter().any(kubeconfig::recognises) {
            return Err(BadInput(format!(
                "{} is a kubeconfig, which holds a client's settings and not the server's; pass it as --kubeconfig, \
                 and add --admin-context NAME to read the settings from the cluster",
                source.name
            )));
        }
        let is_file = documents.iter().any(is_structured);
        let objects: Vec<Node> = documents.iter().flat_map(listed_objects).cloned().collect();
        let is_marked = || source.text.trim_start().starts_with('{') || source.text.lines().any(has_mark);
        let is_useful = objects.iter().any(|it| is_settings(it) || matches!(it.str("kind"), "ConfigMap" | "Secret"));
        if is_embedded && self.controller.is_none() {
            self.controller = objects.iter().find(|it| nvke::recognises(it)).cloned();
        }
        self.objects.extend(objects.into_iter().filter(|it| !is_embedded || !nvke::recognises(it)));
        match error {
            // Pasted together with the settings that name it, it is a file of its own.
            _ if is_file && documents.len() > 1 && documents.iter().any(is_settings) => {
                let holds_file = |piece: &Arc<Source>| yaml::parse(piece).documents.iter().any(is_structured);
                self.structured.extend(pieces(source).find(holds_file));
            }
            _ if is_file => self.structured.push(source.clone()),
            Some(_) if source.text.contains(structured::KIND) && !source.text.contains("ConfigMap") && is_marked() => {
                self.structured.push(source.clone());
            }
            Some(_) if !is_embedded && is_marked() && source.text.lines().any(is_directive) => {
                return Err(BadInput(format!("{} is a template; expected the file that it renders to", source.name)));
            }
            Some(error) if is_marked() && (!is_embedded || source.text.contains("oidc")) => {
                if is_embedded { &mut self.broken_embedded } else { &mut self.broken }.get_or_insert(error);
            }
            _ if is_useful => {}
            // Other programs' flags, such as those of a login proxy, are kept in ConfigMaps too.
            _ if is_embedded
                && (!source.text.contains("--oidc-client-id") || source.text.contains("client-secret")) =>
            {
                return Ok(false);
            }
            _ if server::holds_flags(source).or_else(|why| if is_embedded { Ok(false) } else { Err(why) })? => {
                self.loose.push(source.clone())
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn choose(self, bare: Option<Arc<Source>>) -> Option<Inventory> {
        let Self { objects, structured, loose, controller, broken, broken_embedded } = self;
        let first = |test: fn(&Node) -> bool| objects.iter().find(|object| test(object)).cloned();
        let mut candidates = [
            broken.map(Kind::Broken),
            first(gke::recognises).map(Kind::Gke),
            nvke::find(&objects, controller).map(Kind::Nvke),
            first(is_openshift).map(Kind::OpenShift),
            server::find(&objects, loose).map(Kind::Server),
        ]
        .into_iter()
        .flatten();
        let (kind, unused) = match candidates.next() {
            Some(kind) => (kind, candidates.next().is_some()),
            None => match structured.first() {
                Some(file) => (Kind::Structured(file.clone()), structured.len() > 1),
                None => (Kind::Broken(broken_embedded?), false),
            },
        };
        let unused = match &kind {
            Kind::Broken(_) => false,
            Kind::Server(found) => found.has_rival,
            _ => unused,
        };
        let remark = Finding::warning(
            Id::IgnoredSettings,
            "the files hold more than one set of settings, and only one is judged",
        )
        .fix("pass one set at a time, or compare two with `tokenwhy diff`");
        Some(Inventory { kind, objects, structured, bare, remarks: unused.then_some(remark).into_iter().collect() })
    }
}

/// A document, or the items of a `List`.
fn listed_objects(document: &Node) -> &[Node] {
    match document.get("items") {
        Some(items) if document.str("kind").ends_with("List") => items.items(),
        _ => std::slice::from_ref(document),
    }
}
