//! Finds the settings on a control-plane node.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use crate::source::{Source, read};

const K3S_ARGUMENT: &str = "kube-apiserver-arg";

/// Each file with what it must mention, best first: a pod's manifest says what really runs, and k3s' command line
/// outranks its files.
const PLACES: [(&str, &str); 7] = [
    ("etc/kubernetes/manifests/kube-apiserver.yaml", ""),
    ("var/lib/rancher/rke2/agent/pod-manifests/kube-apiserver.yaml", ""),
    ("etc/rancher/rke2/config.yaml", K3S_ARGUMENT),
    ("etc/systemd/system/k3s.service", K3S_ARGUMENT),
    ("etc/rancher/k3s/config.yaml", K3S_ARGUMENT),
    ("var/snap/microk8s/current/args/kube-apiserver", ""),
    ("etc/kubernetes/oidc/auth-config.yaml", ""),
];

/// The first of the usual files that exists below `root`, followed by its drop-ins.
pub fn settings_files(root: &Path) -> Vec<PathBuf> {
    let with_drop_ins = |&(place, mark): &(&str, &str)| {
        let file = root.join(place);
        let folder = std::fs::read_dir(file.with_added_extension("d")).into_iter().flatten().flatten();
        let is_drop_in = |path: &PathBuf| {
            path.extension().is_some_and(|ending| ["yaml", "yml", "conf"].iter().any(|it| ending == *it))
        };
        let mut files: Vec<_> = folder.map(|entry| entry.path()).filter(is_drop_in).collect();
        files.sort();
        files.insert(0, file);
        files.retain(|file| may_mention(file, mark));
        files
    };
    PLACES.iter().map(with_drop_ins).find(|files| !files.is_empty()).unwrap_or_default()
}

/// A file that is closed to this user counts, so that the error names it.
fn may_mention(file: &Path, mark: &str) -> bool {
    match read::bytes(file, read::SETTINGS) {
        Ok(bytes) => Source::decode("", &bytes).text.contains(mark),
        Err(error) => !matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory),
    }
}
