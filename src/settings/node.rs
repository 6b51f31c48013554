//! Finds the settings on a control-plane node.

use std::path::{Path, PathBuf};

/// Best first: a pod's manifest says what really runs, and names the version.
const PLACES: [&str; 6] = [
    "etc/kubernetes/manifests/kube-apiserver.yaml",
    "var/lib/rancher/rke2/agent/pod-manifests/kube-apiserver.yaml",
    "etc/rancher/rke2/config.yaml",
    "etc/rancher/k3s/config.yaml",
    "var/snap/microk8s/current/args/kube-apiserver",
    "etc/kubernetes/oidc/auth-config.yaml",
];

/// The first of the usual files that exists below `root`, followed by its drop-ins.
pub fn settings_files(root: &Path) -> Vec<PathBuf> {
    let with_drop_ins = |place: &&str| {
        let file = root.join(place);
        let folder = std::fs::read_dir(file.with_added_extension("d")).into_iter().flatten().flatten();
        let is_yaml = |path: &PathBuf| path.extension().is_some_and(|ending| ending == "yaml" || ending == "yml");
        let mut files: Vec<_> = folder.map(|entry| entry.path()).filter(is_yaml).collect();
        files.sort();
        // A file in a folder closed to this user is kept, so that the error names it.
        files.splice(..0, file.try_exists().unwrap_or(true).then_some(file));
        files
    };
    PLACES.iter().map(with_drop_ins).find(|files| !files.is_empty()).unwrap_or_default()
}
