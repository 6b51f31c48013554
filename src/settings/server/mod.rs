//! Forms that come down to kube-apiserver's command line: its flags, and the files that they name.

mod files;
mod flag;
mod forms;
mod line;
mod loose;
mod oidc;
mod platforms;
mod pod;
mod relevance;
mod unread;

use std::sync::Arc;

use self::files::{Files, Opened};
use self::flag::Flags;
use self::forms::{FORMS, Form, Rules};
use super::inventory::{Inventory, document_in};
use super::spelling::{FLAGS, Spelling};
use super::{Options, Settings, gates, structured};
use crate::finding::words::q;
use crate::finding::{Finding, Id};
use crate::source::read::BadInput;
use crate::source::{Source, Text};
use crate::version::Gate;
use crate::yaml::Node;

pub use relevance::holds_flags;
pub use unread::mentions_a_flag;

pub struct Found {
    form: &'static Form,
    /// Every document of that form, in the order given.
    documents: Vec<Node>,
    loose: Vec<Arc<Source>>,
    /// The files also describe a server in some other form.
    pub has_rival: bool,
}

/// A kube-apiserver as some form describes it.
struct Server {
    flags: Flags,
    spelling: Spelling,
    files: Files,
    /// The flags are all that the server has, so one that is missing is really not set.
    is_complete: bool,
    is_k3s: bool,
    /// A bundle written in the form itself.
    inline_ca: Option<Text>,
    /// An AuthenticationConfiguration that the platform supplies without a flag.
    supplied: Option<Supplied>,
    /// Text in which every mention of a flag should have been read as one.
    texts: Vec<Arc<Source>>,
}

enum Supplied {
    Nested(Node),
    File(Arc<Source>),
    /// The settings name one, which is not at hand.
    Elsewhere,
}

pub fn recognises(document: &Node) -> bool {
    FORMS.iter().any(|form| form.matches(document))
}

pub fn find(objects: &[Node], loose: Vec<Arc<Source>>) -> Option<Found> {
    let form = FORMS.iter().find(|form| objects.iter().any(|object| form.matches(object)));
    let form = form.or((!loose.is_empty()).then_some(&forms::LOOSE))?;
    let documents: Vec<_> = objects.iter().filter(|object| form.matches(object)).cloned().collect();
    let is_one_server = matches!(form.rules, Rules::Pod | Rules::K3s | Rules::Talos) || documents.len() < 2;
    let has_rival = !is_one_server
        || !documents.is_empty() && !loose.is_empty()
        || FORMS.iter().any(|other| other.name != form.name && objects.iter().any(|object| other.matches(object)));
    Some(Found { form, documents, loose, has_rival })
}

pub fn read(found: &Found, inventory: &Inventory, options: &Options, settings: &mut Settings) -> Result<(), BadInput> {
    let form = found.form;
    settings.form = form.name.to_owned();
    let mut server = Server {
        flags: Flags::default(),
        spelling: FLAGS,
        files: Files::default(),
        is_complete: !form.args.is_empty() && !form.is_excerpt,
        is_k3s: false,
        inline_ca: None,
        supplied: None,
        texts: Vec::new(),
    };
    // Talos takes patches; of any other form, a second document is another cluster or node.
    let documents = &found.documents
        [..if form.rules == Rules::Talos { found.documents.len() } else { found.documents.len().min(1) }];
    for document in documents {
        document.all(form.version).iter().take(1).for_each(|named| settings.adopt_version(named.scalar(), options));
        server.follow(form, document, inventory, settings);
        // A pod's arguments are all that there is, whatever stands beside them.
        if form.rules != Rules::Pod && !found.has_rival {
            server.texts.push(document.at.source().clone());
        }
    }
    server.texts.dedup_by(|a, b| Arc::ptr_eq(a, b));
    platforms::apply(found, inventory, options, &mut server, settings);
    if documents.is_empty() {
        found.loose.iter().for_each(|source| loose::read(source, &mut server, options, settings));
    }
    server.configure(inventory, options, settings)?;
    platforms::review(form.rules, &server, settings);
    Ok(())
}

impl Server {
    /// Takes what the form's paths lead to.
    fn follow(&mut self, form: &Form, document: &Node, inventory: &Inventory, settings: &mut Settings) {
        for args in form.args.iter().filter_map(|path| document.find(path)) {
            // A fix is spelled like the place that holds the issuer.
            let has_issuer = self.flags.last(FLAGS.issuer).is_some();
            let syntax = self.flags.add_node(args, settings);
            if !has_issuer {
                self.spelling.syntax = syntax;
            }
        }
        for (block, spelling) in form.named.iter().filter_map(|(path, it)| Some((*document.all(path).first()?, it))) {
            oidc::add_named(block, spelling, self, settings);
        }
        settings.network.add_proxies(document.find(form.variables).map(pod::variables).unwrap_or_default());
        self.files.add_volumes(form.volumes.as_ref(), document);
        self.files.add_contents(&document.all(form.files), inventory);
    }

    fn configure(&self, inventory: &Inventory, options: &Options, settings: &mut Settings) -> Result<(), BadInput> {
        self.note_neighbours(settings);
        oidc::check_names(self, settings);
        gates::read(self.flags.all("feature-gates"), self.flags.last("emulated-version"), settings);
        let named = self.flags.last("authentication-config").filter(|path| !path.is_empty());
        if let Some(file) = self.flags.last("openshift-config") {
            let finding =
                Finding::warning(Id::FileNotAtHand, "OpenShift keeps the server's flags in a file of its own");
            let fix = "pass the output of `oc get authentication.config/cluster -o yaml` in place of the pod";
            settings.doubt(finding.at(file).fix(fix));
        }
        if named.is_none() && self.supplied.is_none() {
            if unread::casts_doubt(self, settings) {
                return Ok(());
            }
            if !inventory.structured.is_empty() {
                let finding = Finding::warning(
                    Id::IgnoredSettings,
                    "the server is not told to read the AuthenticationConfiguration",
                );
                settings.remark(finding.fix(format!("add {}", FLAGS.set("authentication-config", "PATH"))));
            }
            oidc::add_provider(self, options, settings);
            return Ok(());
        }
        if let Some(flag) = self.flags.oidc().next() {
            let finding = Finding::error(
                Id::ConflictingFields,
                "--oidc-* flags cannot stand beside an AuthenticationConfiguration",
            );
            let finding =
                finding.at(&flag.name).fix("remove every --oidc-* flag; `tokenwhy render` turns them into a jwt entry");
            settings
                .refuse(finding, Some("authentication-config file and oidc-* flags are mutually exclusive".to_owned()));
        }
        if let Some(path) = named.filter(|_| !settings.is_on(Gate::ConfigFile)) {
            let words =
                format!("set --feature-gates={}=true to use authentication-config file", Gate::ConfigFile.name());
            let finding = gates::turned_off(Gate::ConfigFile, "--authentication-config");
            settings.refuse(finding.at(path), Some(words));
        }
        match (&self.supplied, named) {
            (Some(Supplied::Nested(document)), _) => structured::read_nested(document, settings),
            (Some(Supplied::File(file)), _) => structured::read(file, "config.yaml", settings)?,
            (None, Some(path)) => {
                if let Some(file) = self.open_configuration(path, inventory, options, settings) {
                    structured::read(&file, path, settings)?;
                }
            }
            (Some(Supplied::Elsewhere), _) | (None, None) => {}
        }
        self.check_against_file(settings);
        Ok(())
    }

    fn open_configuration(
        &self,
        path: &Text,
        inventory: &Inventory,
        options: &Options,
        settings: &mut Settings,
    ) -> Option<Arc<Source>> {
        let context = format!("failed to load authentication configuration from file {}: ", crate::go::quote(path));
        let stand_in = inventory.stand_in();
        match self.files.open(path, stand_in.is_some(), &context, options, settings) {
            // A file passed by itself is a what-if for whatever the settings hold.
            Opened::Embedded(text) if inventory.bare.is_none() => Some(document_in(&text, path)),
            _ if stand_in.is_some() => stand_in,
            Opened::Embedded(_) | Opened::Refused => None,
            Opened::File { name, bytes } => Some(Source::decode(name, &bytes)),
            Opened::NotAtHand(why) => {
                let finding = Finding::warning(
                    Id::FileNotAtHand,
                    format!("the server reads its providers from {}, and {why}", q(path)),
                );
                settings
                    .doubt(finding.at(path).fix("pass a copy with a second -c, or the node's files with --root DIR"));
                None
            }
        }
    }

    fn check_against_file(&self, settings: &mut Settings) {
        if let Some(flag) = self.flags.last("anonymous-auth").filter(|_| settings.anonymous.is_some()) {
            let words = "anonymous: Forbidden: --anonymous-auth flag cannot be set when anonymous field is configured in authentication configuration file";
            let finding = Finding::error(
                Id::ConflictingFields,
                "--anonymous-auth cannot stand beside the file's anonymous field",
            );
            settings.refuse(finding.at(flag).fix("remove the flag, or the field"), Some(words.to_owned()));
        }
        let is_set = self.flags.last("egress-selector-config-file").is_some();
        settings.has_egress_selector = (is_set || self.is_complete).then_some(is_set);
    }

    fn note_neighbours(&self, settings: &mut Settings) {
        let neighbours = &mut settings.neighbours;
        neighbours.service_account_issuers.extend(self.flags.all("service-account-issuer").map(|it| it.value.clone()));
        for (flag, what) in [
            ("authentication-token-webhook-config-file", "the token webhook"),
            ("token-auth-file", "the static token file"),
        ] {
            neighbours
                .open_ended
                .extend(self.flags.last(flag).filter(|it| !it.is_empty()).map(|it| Text::new(what, &it.at)));
        }
    }
}
