//! RoleBindings and ClusterRoleBindings, from a cluster or from kubectl's output.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;

use super::{Cluster, Trouble};
use crate::source::Source;
use crate::source::read::BadInput;
use crate::yaml::{self, MAX_NODES};

/// An object of some list, read as far as a binding's fields go.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Binding {
    pub kind: String,
    pub metadata: Named,
    pub role_ref: Named,
    pub subjects: Option<Vec<Named>>,
    items: Option<Vec<Binding>>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Named {
    pub kind: String,
    pub name: String,
    pub namespace: String,
}

impl Binding {
    /// Itself, or its items, which the server sends without their kind.
    fn flatten(self, found: &mut Vec<Self>) {
        match self.items {
            Some(items) => items.into_iter().for_each(|item| item.flatten(found)),
            None if self.role_ref.name.is_empty() => {}
            // A manifest may leave its namespace to kubectl.
            None if self.kind == "RoleBinding" && self.metadata.namespace.is_empty() => {
                found.push(Self { metadata: Named { namespace: "default".to_owned(), ..self.metadata }, ..self });
            }
            None if !self.kind.is_empty() => found.push(self),
            None => {
                let kind = if self.metadata.namespace.is_empty() { "ClusterRoleBinding" } else { "RoleBinding" };
                found.push(Self { kind: kind.to_owned(), ..self });
            }
        }
    }
}

pub fn from_cluster(cluster: &mut Cluster, resource: &str, found: &mut Vec<Binding>) -> Result<(), Trouble> {
    cluster.each_page(&format!("/apis/rbac.authorization.k8s.io/v1/{resource}?"), |items: Vec<Value>| {
        items.into_iter().filter_map(|item| Binding::deserialize(item).ok()).for_each(|binding| binding.flatten(found));
    })
}

pub fn from_file(file: &Arc<Source>) -> Result<Vec<Binding>, BadInput> {
    let bad = |why: &dyn std::fmt::Display| BadInput(format!("cannot read bindings from {}: {why}", file.name));
    let mut found = Vec::new();
    let mut is_list = false;
    let mut take = |document: Binding| {
        is_list |= document.items.as_ref().is_some_and(Vec::is_empty);
        document.flatten(&mut found);
    };
    if file.text.trim_start().starts_with('{') {
        for document in serde_json::Deserializer::from_str(&file.text).into_iter() {
            take(document.map_err(|error| bad(&error))?);
        }
    } else {
        let stream = yaml::parse_up_to(file, 10 * MAX_NODES);
        if let Some(error) = stream.error {
            return Err(bad(&format!("line {}: {}", error.at.position().line, error.message)));
        }
        for document in stream.documents.iter().filter(|document| document.is_map()) {
            let items = document.get("items").map_or(std::slice::from_ref(document), |items| items.items());
            let read = |item: &yaml::Node| serde_json::to_value(item.to_json()).and_then(Binding::deserialize);
            take(Binding {
                items: Some(items.iter().map(read).collect::<Result<_, _>>().map_err(|error| bad(&error))?),
                ..Binding::default()
            });
        }
    }
    if found.is_empty() && !is_list {
        return Err(bad(&"expected the output of `kubectl get clusterrolebindings,rolebindings -A -o json`"));
    }
    Ok(found)
}
