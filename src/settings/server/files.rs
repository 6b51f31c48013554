//! Follows a path from inside the server's container to a file that is at hand.

use std::io::{ErrorKind, Read};
use std::path::{Component, Path, PathBuf};

use flate2::read::GzDecoder;

use super::forms::Volumes;
use crate::finding::words::q;
use crate::finding::{Finding, Id};
use crate::settings::inventory::{Inventory, decode_base64};
use crate::settings::{Options, Settings};
use crate::source::{Text, read};
use crate::yaml::Node;

/// The image brings its own roots here.
const IN_IMAGE: &str = "/etc/ssl/certs";
const CLUSTER_CA: &str = "/etc/kubernetes/pki/ca.crt";

pub struct Mount {
    pub inside: PathBuf,
    /// `None` for a volume that is not the node's, such as a ConfigMap.
    pub outside: Option<PathBuf>,
}

/// One container boundary.
pub struct Layer {
    pub mounts: Vec<Mount>,
    /// The setting that adds a mount.
    pub setting: &'static str,
}

#[derive(Default)]
pub struct Files {
    /// Innermost first. Empty when the server runs on the node itself, or its mounts are not known.
    pub layers: Vec<Layer>,
    /// Files that the settings themselves hold, each with its encoding; `None` where the content is elsewhere.
    pub contents: Vec<(PathBuf, Option<(Text, String)>)>,
}

pub enum Opened {
    Embedded(Text),
    File {
        name: String,
        bytes: Vec<u8>,
    },
    /// Why not, to follow "and".
    NotAtHand(String),
    /// The server cannot open it either, which has been reported.
    Refused,
}

impl Files {
    pub fn add_volumes(&mut self, volumes: Option<&Volumes>, document: &Node) {
        // A piece of kubeadm's settings without `kind` may have been cut before its volumes.
        let is_excerpt = |it: &Volumes| {
            document.get("kind").is_none() && document.get("apiServer").is_some() && document.all(it.list).is_empty()
        };
        let Some(volumes) = volumes.filter(|it| !is_excerpt(it)) else { return };
        let setting = volumes.list.trim_end_matches(".*").rsplit('.').next().unwrap_or("");
        let standard = volumes.standard.iter().map(|&folder| (folder, folder));
        let standard = standard.chain(document.find("certificatesDir").map(|it| (it.scalar(), it.scalar())));
        let written =
            document.all(volumes.list).into_iter().map(|it| (it.str(volumes.inside), it.str(volumes.outside)));
        let mounts = standard
            .chain(written)
            .map(|(inside, outside)| Mount { inside: inside.into(), outside: Some(outside.into()) });
        match self.layers.iter_mut().find(|layer| layer.setting == setting) {
            Some(layer) => layer.mounts.extend(mounts),
            None => self.layers.push(Layer { mounts: mounts.collect(), setting }),
        }
    }

    pub fn add_contents(&mut self, files: &[&Node], inventory: &Inventory) {
        for file in files {
            let (secret, key) = (file.str("contentFrom.secret.name"), file.str("contentFrom.secret.key"));
            let content = file.get("content").map(Node::to_text).or_else(|| inventory.supplied("Secret", secret, key));
            let encoding = if file.str("isBase64") == "true" { "base64" } else { file.str("encoding") };
            self.contents.push((file.str("path").into(), content.map(|text| (text, encoding.to_owned()))));
        }
    }

    /// `has_stand_in` spares the disk; `context` goes before the server's words when it cannot open the file.
    pub fn open(
        &self,
        path: &Text,
        has_stand_in: bool,
        context: &str,
        options: &Options,
        settings: &mut Settings,
    ) -> Opened {
        let mut refuse = |finding: Finding| {
            settings.refuse(finding.at(path), Some(format!("{context}open {path}: no such file or directory")));
            Opened::Refused
        };
        let mut current = normal(Path::new(&**path));
        for (depth, layer) in self.layers.iter().enumerate() {
            let place = current.clone();
            let holders =
                layer.mounts.iter().filter(|mount| place.starts_with(&mount.inside) && mount.inside.is_absolute());
            match holders.max_by_key(|mount| mount.inside.components().count()) {
                Some(Mount { inside, outside: Some(outside) }) => {
                    current =
                        outside.components().chain(place.components().skip(inside.components().count())).collect();
                }
                Some(_) => {
                    return self.content(&place).unwrap_or(Opened::NotAtHand("its volume is not at hand".to_owned()));
                }
                None if place.starts_with(IN_IMAGE) => {
                    return Opened::NotAtHand("it comes with the server's image".to_owned());
                }
                None if depth > 0 && place == Path::new(CLUSTER_CA) => {
                    return Opened::NotAtHand("kubeadm writes it as the cluster is created".to_owned());
                }
                None => {
                    let container = if depth == 0 { "the server's container" } else { "the node's container" };
                    let folder = place.parent().unwrap_or(&place).display().to_string();
                    let finding = Finding::error(
                        Id::FileNotMounted,
                        format!("{} is not mounted into {container}", q(&place.to_string_lossy())),
                    );
                    return refuse(finding.fix(format!("mount {} with {}", q(&folder), layer.setting)));
                }
            }
        }
        let place = current;
        if let Some(embedded) = self.content(&place) {
            return embedded;
        }
        let local = match &options.root {
            _ if has_stand_in => return Opened::NotAtHand(String::new()),
            Some(root) => root.join(place.strip_prefix("/").unwrap_or(&place)),
            None if options.from_cluster => return Opened::NotAtHand("that file is on the node".to_owned()),
            None => place,
        };
        let name = local.display().to_string();
        // A pipe or a device could keep the read waiting for ever.
        let bytes = local.metadata().and_then(|it| {
            if it.is_file() { read::bytes(&local, read::SETTINGS) } else { Err(ErrorKind::InvalidInput.into()) }
        });
        match bytes {
            Ok(bytes) => Opened::File { name, bytes },
            Err(error) if error.kind() == ErrorKind::NotFound && options.on_node => refuse(
                Finding::error(Id::FileMissing, format!("this node has no file {}", q(&name)))
                    .fix("put the file there, or correct the path"),
            ),
            Err(error) => Opened::NotAtHand(format!("{} cannot be read here: {error}", q(&name))),
        }
    }

    fn content(&self, place: &Path) -> Option<Opened> {
        let (_, content) = self.contents.iter().rev().find(|(path, _)| path == place)?;
        let text = content
            .as_ref()
            .and_then(|(text, encoding)| Some(Text::new(String::from_utf8_lossy(&decode(text, encoding)?), &text.at)));
        Some(
            text.map_or(
                Opened::NotAtHand("its content is in a Secret, or cannot be decoded".to_owned()),
                Opened::Embedded,
            ),
        )
    }
}

fn decode(text: &str, encoding: &str) -> Option<Vec<u8>> {
    match encoding {
        "" => Some(text.into()),
        "base64" => decode_base64(text),
        "gzip+base64" => {
            let (mut bytes, limit) = (Vec::new(), read::SETTINGS.bytes());
            GzDecoder::new(&*decode_base64(text)?).take(limit as u64 + 1).read_to_end(&mut bytes).ok()?;
            (bytes.len() <= limit).then_some(bytes)
        }
        _ => None,
    }
}

/// Without `..`, which would otherwise lead out of a mount or of `--root`.
fn normal(path: &Path) -> PathBuf {
    path.components().fold(PathBuf::new(), |mut normal, part| {
        if part != Component::ParentDir {
            normal.push(part);
        } else {
            normal.pop();
        }
        normal
    })
}
