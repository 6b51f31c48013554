//! Finds the authentication settings in a cluster.

use std::sync::Arc;

use serde_json::{Value, json};

use super::{Cluster, Trouble, json_of};
use crate::source::Source;
use crate::yaml::emit;

const CLIENT_CONFIG: &str = "/apis/authentication.gke.io/v2alpha1/namespaces/kube-public/clientconfigs/default";
const PODS: &str = "/api/v1/namespaces/kube-system/pods?labelSelector=component%3Dkube-apiserver&";
const NVKE: &str = "NVKE's ConfigMap";

/// One set of settings.
pub struct Candidate {
    pub files: Vec<Arc<Source>>,
    /// They are not this cluster's own, but for those that it manages.
    pub is_for_tenants: bool,
}

#[derive(Default)]
pub struct Found {
    /// Likeliest first.
    pub candidates: Vec<Candidate>,
    /// What could not be read.
    pub troubles: Vec<(&'static str, Trouble)>,
}

pub fn find(cluster: &mut Cluster) -> Found {
    type Search = fn(&mut Cluster) -> Result<Vec<Arc<Source>>, Trouble>;
    let searches: [(&str, Search); 3] =
        [("the kube-apiserver pod", pods), ("GKE's ClientConfig", client_config), (NVKE, nvke)];
    let mut found = Found::default();
    for (what, search) in searches {
        match search(cluster) {
            Ok(files) if files.is_empty() => {}
            Ok(files) => found.candidates.push(Candidate { files, is_for_tenants: what == NVKE }),
            Err(Trouble::Status(404, _)) => {}
            Err(trouble @ Trouble::Status(403, _)) => found.troubles.push((what, trouble)),
            Err(trouble) => return Found { troubles: vec![("the settings", trouble)], ..found },
        }
    }
    found
}

/// As `kubectl get -o yaml` would show it, less what says nothing about authentication.
fn file(kind: &str, object: &Value) -> Arc<Source> {
    let (name, namespace) = (&object["metadata"]["name"], &object["metadata"]["namespace"]);
    let api = object.get("apiVersion").cloned().unwrap_or(json!("v1"));
    let mut document = json!({"apiVersion": api, "kind": kind, "metadata": {"name": name, "namespace": namespace}});
    for (key, value) in ["spec", "data"].into_iter().filter_map(|key| Some((key, object.get(key)?))) {
        document[key] = value.clone();
    }
    let [name, namespace] = [name, namespace].map(|value| value.as_str().unwrap_or(""));
    Source::new(format!("{kind} {namespace}/{name}"), emit::document(&document))
}

fn client_config(cluster: &mut Cluster) -> Result<Vec<Arc<Source>>, Trouble> {
    Ok(vec![file("ClientConfig", &json_of(&cluster.send(CLIENT_CONFIG, None)?))])
}

fn list(cluster: &mut Cluster, kind: &str, path: &str) -> Result<Vec<Arc<Source>>, Trouble> {
    let mut files = Vec::new();
    cluster.each_page(path, |items| files.extend(items.iter().map(|item| file(kind, item))))?;
    Ok(files)
}

fn pods(cluster: &mut Cluster) -> Result<Vec<Arc<Source>>, Trouble> {
    list(cluster, "Pod", PODS)
}

/// The shared provider's CA is in a Secret, which is not read: `--ca-file` stands in for it.
fn nvke(cluster: &mut Cluster) -> Result<Vec<Arc<Source>>, Trouble> {
    let mut named = |names: [&str; 2]| -> Result<Vec<_>, Trouble> {
        let lists = names.map(|name| {
            list(cluster, "ConfigMap", &format!("/api/v1/configmaps?fieldSelector=metadata.name%3D{name}&"))
        });
        Ok(lists.into_iter().collect::<Result<Vec<_>, _>>()?.concat())
    };
    let mut files = named(["nvke-controller-config", "nke-controller-config"])?;
    if !files.is_empty() {
        files.extend(named(["nvke-rbac", "nke-rbac"])?);
    }
    Ok(files)
}
