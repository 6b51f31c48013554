//! A kubeconfig, merged and followed as kubectl does.

mod obstacles;
mod plugin;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use base64::prelude::*;

use crate::finding::words::{listed, q};
use crate::source::Source;
use crate::source::read::{self, BadInput};
use crate::source::secrecy::without_tokens;
use crate::yaml::{self, Node};

const LIMIT: read::Limit = read::SETTINGS.of("a kubeconfig");

/// A part of one file, whose paths are relative to that file's folder.
#[derive(Clone)]
pub struct Entry {
    pub node: Node,
    folder: PathBuf,
}

/// Its files in order; the first to define a name wins.
pub struct Kubeconfig(Vec<Entry>);

pub struct Context {
    pub name: String,
    pub cluster: Option<Entry>,
    /// Why kubectl would not send the user's token, to follow "because".
    pub obstacle: Option<String>,
    user_name: String,
    user: Option<Entry>,
}

/// What kubectl would present.
#[derive(Default)]
pub struct Credentials {
    pub token: Option<String>,
    /// Where the token came from, or who has none.
    pub origin: String,
    /// A client certificate and its key, in PEM.
    pub certificate: Option<(Vec<u8>, Vec<u8>)>,
    /// kubectl would renew the token before it sent an expired one.
    pub is_refreshable: bool,
    pub impersonates: bool,
}

pub fn recognises(document: &Node) -> bool {
    let has = |key| document.get(key).is_some();
    matches!(document.str("kind"), "Config" | "") && has("users") && (has("contexts") || has("clusters") || has("kind"))
}

impl Kubeconfig {
    /// `--kubeconfig`, else `KUBECONFIG`, else `~/.kube/config`. `None` when there is no such file.
    pub fn load(explicit: Option<&Path>) -> Result<Option<Self>, BadInput> {
        let mut paths: Vec<PathBuf> = match (explicit, std::env::var_os("KUBECONFIG").filter(|list| !list.is_empty())) {
            (Some(path), _) => vec![path.into()],
            (_, Some(list)) => std::env::split_paths(&list).collect(),
            _ => std::env::home_dir().map(|home| home.join(".kube/config")).into_iter().collect(),
        };
        paths.retain(|path| explicit.is_some() || path.metadata().is_ok_and(|file| file.len() > 0));
        let files =
            paths.iter().map(|path| Self::file(&read::text(path, LIMIT)?, path)).collect::<Result<Vec<_>, _>>()?;
        Ok((!files.is_empty()).then_some(Self(files)))
    }

    /// `None` when the text is something else.
    pub fn recognised(source: &Arc<Source>, path: &Path) -> Option<Self> {
        let file = source.text.contains("users").then(|| Self::file(source, path).ok())??;
        recognises(&file.node).then(|| Self(vec![file]))
    }

    fn file(source: &Arc<Source>, path: &Path) -> Result<Entry, BadInput> {
        let stream = yaml::parse(source);
        match (stream.documents.into_iter().find(Node::is_map), stream.error) {
            (Some(node), None) => Ok(Entry { node, folder: path.parent().unwrap_or(path).into() }),
            (_, Some(error)) => {
                Err(BadInput(format!("the kubeconfig is broken at {}: {}", error.at.position(), error.message)))
            }
            _ => Err(BadInput(format!("{} is not a kubeconfig", source.name))),
        }
    }

    fn entry(&self, kind: &str, name: &str) -> Option<Entry> {
        self.0.iter().find_map(|file| {
            let item = file.node.get(&format!("{kind}s"))?.items().iter().find(|item| item.str("name") == name)?;
            Some(Entry { node: item.get(kind)?.clone(), folder: file.folder.clone() })
        })
    }

    pub fn context(&self, wanted: Option<&str>) -> Result<Context, BadInput> {
        let current = self.0.iter().map(|file| file.node.str("current-context")).find(|name| !name.is_empty());
        let known = || listed(self.0.iter().flat_map(|file| file.node.all("contexts.*.name")).map(Node::scalar));
        let name = wanted.or(current).ok_or_else(|| {
            BadInput(format!("the kubeconfig has no current context; pass --context with one of: {}", known()))
        })?;
        let context = self
            .entry("context", name)
            .ok_or_else(|| BadInput(format!("the kubeconfig has no context {}; it has: {}", q(name), known())))?;
        let user_name = context.node.str("user").to_owned();
        let (cluster, user) = (self.entry("cluster", context.node.str("cluster")), self.entry("user", &user_name));
        let in_context = || obstacles::in_context(&user.as_ref()?.node, cluster.as_ref().map(|it| &it.node));
        let obstacle = self.0.iter().find_map(|file| obstacles::in_file(&file.node)).or_else(in_context);
        Ok(Context { name: name.to_owned(), cluster, obstacle, user_name, user })
    }
}

impl Entry {
    /// `KEY-data` in base64, else the file that `KEY` names.
    pub fn content(&self, key: &str) -> Result<Option<Vec<u8>>, String> {
        match (self.node.str(&format!("{key}-data")), self.node.str(key)) {
            ("", "") => Ok(None),
            ("", path) => self.read(path).map(Some),
            (data, _) => BASE64_STANDARD.decode(data.trim()).map(Some).map_err(|_| {
                format!("{key}-data is not base64; `kubectl config view` leaves it out unless it is given --raw")
            }),
        }
    }

    fn read(&self, path: &str) -> Result<Vec<u8>, String> {
        let path = self.folder.join(path);
        read::bytes(&path, read::TOKEN)
            .map_err(|error| format!("cannot read {}: {error}", without_tokens(&path.to_string_lossy())))
    }
}

impl Context {
    /// Runs the exec plugin only if `may_execute`.
    pub fn credentials(&self, may_execute: bool) -> Result<Credentials, String> {
        let who = format!("user {} in the kubeconfig's context {}", q(&self.user_name), q(&self.name));
        let Some(user) = &self.user else { return Ok(Credentials { origin: who, ..Credentials::default() }) };
        let field = |path| Some(user.node.str(path).to_owned()).filter(|value| !value.is_empty());
        let from_file = field("tokenFile")
            .map(|path| user.read(&path).map(|bytes| String::from_utf8_lossy(&bytes).trim().to_owned()));
        let (token, source) = match (from_file, field("token")) {
            (Some(Ok(token)), _) if !token.is_empty() => (Some(token), "tokenFile"),
            (_, Some(token)) => (Some(token), "token"),
            (Some(Err(error)), _) => return Err(error),
            _ => (field("auth-provider.config.id-token"), "auth-provider.config.id-token"),
        };
        if token.as_deref() == Some("REDACTED") {
            return Err(
                "the token is \"REDACTED\", which `kubectl config view` prints unless it is given --raw".to_owned()
            );
        }
        let mut credentials = Credentials {
            origin: if token.is_some() { format!("the field {source} of {who}") } else { who.clone() },
            certificate: user.content("client-certificate")?.zip(user.content("client-key")?),
            is_refreshable: field("auth-provider.config.refresh-token").is_some(),
            impersonates: field("as").is_some(),
            token,
        };
        // kubectl leaves the plugin alone when the user has anything else.
        if let Some(exec) =
            user.node.get("exec").filter(|_| credentials.token.is_none() && credentials.certificate.is_none())
        {
            if !may_execute {
                return Err(format!(
                    "{who} gets its token from a program, which is run only for a file passed as --kubeconfig"
                ));
            }
            (credentials.token, credentials.certificate) = plugin::run(exec, &user.folder, self.cluster.as_ref())?;
            credentials.origin = format!("the exec plugin {} of {who}", q(exec.str("command")));
        }
        Ok(credentials)
    }
}
