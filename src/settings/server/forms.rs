//! Where each platform keeps kube-apiserver's flags and files. In a path, `*` stands for each item of a list.

use crate::settings::spelling::{EKS, EKSCTL, GARDENER, KOPS, KOPS_V1ALPHA3, Spelling};
use crate::yaml::Node;

/// Rules that a path cannot state; see `platforms`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rules {
    None,
    Pod,
    Kubeadm,
    ClusterApi,
    Kind,
    K3s,
    Talos,
    Eks,
    Gardener,
}

/// A list of volumes, and the fields of each that name its two sides.
pub struct Volumes {
    pub list: &'static str,
    pub inside: &'static str,
    pub outside: &'static str,
    /// Folders that the platform mounts unasked.
    pub standard: &'static [&'static str],
}

pub struct Form {
    pub name: &'static str,
    /// The start of `apiVersion`, and the whole of `kind`.
    pub label: (&'static str, &'static str),
    /// For a form without a label: one of these paths must exist.
    pub marks: &'static [&'static str],
    /// Flags as a map, as `{name, value}` items or as words.
    pub args: &'static [&'static str],
    /// It is cut from some larger file, so the server may have other flags.
    pub is_excerpt: bool,
    /// A block whose fields stand for `--oidc-*` flags.
    pub named: &'static [(&'static str, Spelling)],
    /// The server's environment variables, as a map or as `{name, value}` items.
    pub variables: &'static str,
    pub volumes: Option<Volumes>,
    /// Items with a `path` and its `content`.
    pub files: &'static str,
    pub version: &'static str,
    pub rules: Rules,
}

const BLANK: Form = Form {
    name: "",
    label: ("", ""),
    marks: &[],
    args: &[],
    is_excerpt: false,
    named: &[],
    variables: "-",
    volumes: None,
    files: "-",
    version: "-",
    rules: Rules::None,
};

const KUBEADM_FOLDERS: &[&str] = &[
    "/etc/kubernetes/pki",
    "/etc/ssl/certs",
    "/etc/ca-certificates",
    "/etc/pki",
    "/usr/share/ca-certificates",
    "/usr/local/share/ca-certificates",
];

const fn extra_volumes(list: &'static str, standard: &'static [&'static str]) -> Option<Volumes> {
    Some(Volumes { list, inside: "mountPath", outside: "hostPath", standard })
}

pub const KUBEADM: Form = Form {
    name: "kubeadm ClusterConfiguration",
    label: ("", "ClusterConfiguration"),
    marks: &["apiServer.extraArgs"],
    args: &["apiServer.extraArgs"],
    variables: "apiServer.extraEnvs",
    volumes: extra_volumes("apiServer.extraVolumes.*", KUBEADM_FOLDERS),
    version: "kubernetesVersion",
    rules: Rules::Kubeadm,
    ..BLANK
};

pub const KIND_NODE_VOLUMES: Volumes =
    Volumes { list: "extraMounts.*", inside: "containerPath", outside: "hostPath", standard: &[] };

/// Best first, for files that hold several.
pub static FORMS: [Form; 15] = [
    Form { name: "kube-apiserver pod", rules: Rules::Pod, ..BLANK },
    KUBEADM,
    Form {
        name: "kind cluster",
        label: ("kind.x-k8s.io/", "Cluster"),
        version: "nodes.*.image",
        rules: Rules::Kind,
        ..BLANK
    },
    Form {
        name: "k3s or RKE2 settings",
        marks: &["kube-apiserver-arg", "kube-apiserver-arg+", "kube-apiserver-args"],
        rules: Rules::K3s,
        ..BLANK
    },
    Form {
        name: "Talos machine settings",
        marks: &["cluster.apiServer", "machine.type", "machine.files"],
        args: &["cluster.apiServer.extraArgs"],
        variables: "cluster.apiServer.env",
        volumes: extra_volumes("cluster.apiServer.extraVolumes.*", &["/system"]),
        files: "machine.files.*",
        version: "cluster.apiServer.image",
        rules: Rules::Talos,
        ..BLANK
    },
    Form { name: "Talos machine settings", label: ("", "KubeAuthenticationConfig"), rules: Rules::Talos, ..BLANK },
    Form { name: "Talos machine settings", label: ("v1alpha1", "KubeAPIServerConfig"), rules: Rules::Talos, ..BLANK },
    Form {
        name: "k0s ClusterConfig",
        label: ("k0s.k0sproject.io/", "ClusterConfig"),
        args: &["spec.api.extraArgs", "spec.api.rawArgs"],
        ..BLANK
    },
    Form {
        name: "k0sctl cluster",
        label: ("k0sctl.k0sproject.io/", "Cluster"),
        args: &["spec.k0s.config.spec.api.extraArgs", "spec.k0s.config.spec.api.rawArgs"],
        version: "spec.k0s.version",
        ..BLANK
    },
    Form {
        name: "Cluster API control plane",
        label: ("controlplane.cluster.x-k8s.io/", "KubeadmControlPlane"),
        args: &["spec.kubeadmConfigSpec.clusterConfiguration.apiServer.extraArgs"],
        variables: "spec.kubeadmConfigSpec.clusterConfiguration.apiServer.extraEnvs",
        volumes: extra_volumes("spec.kubeadmConfigSpec.clusterConfiguration.apiServer.extraVolumes.*", KUBEADM_FOLDERS),
        files: "spec.kubeadmConfigSpec.files.*",
        version: "spec.version",
        rules: Rules::ClusterApi,
        ..BLANK
    },
    Form {
        name: "kOps cluster",
        label: ("kops.k8s.io/", "Cluster"),
        named: &[("spec.kubeAPIServer", KOPS), ("spec.authentication.oidc", KOPS_V1ALPHA3)],
        files: "spec.fileAssets.*",
        version: "spec.kubernetesVersion",
        ..BLANK
    },
    Form {
        name: "Gardener Shoot",
        label: ("core.gardener.cloud/", "Shoot"),
        named: &[("spec.kubernetes.kubeAPIServer.oidcConfig", GARDENER)],
        version: "spec.kubernetes.version",
        rules: Rules::Gardener,
        ..BLANK
    },
    Form {
        name: "eksctl ClusterConfig",
        label: ("eksctl.io/", "ClusterConfig"),
        named: &[("identityProviders.*", EKSCTL)],
        version: "metadata.version",
        rules: Rules::Eks,
        ..BLANK
    },
    Form {
        name: "EKS identity provider",
        marks: &["identityProviderConfig.oidc", "oidc.identityProviderConfigName"],
        named: &[("identityProviderConfig.oidc", EKS), ("oidc", EKS)],
        rules: Rules::Eks,
        ..BLANK
    },
    Form {
        name: "flag map",
        marks: &["oidc-issuer-url", "extraArgs.oidc-issuer-url"],
        args: &["", "extraArgs"],
        is_excerpt: true,
        ..BLANK
    },
];

pub const LOOSE: Form = Form { name: "kube-apiserver flags", ..BLANK };

impl Form {
    pub fn matches(&self, document: &Node) -> bool {
        match document.str("kind") {
            _ if self.rules == Rules::Pod => super::pod::container(document).is_some(),
            "" => self.marks.iter().any(|path| document.find(path).is_some()),
            kind => kind == self.label.1 && document.str("apiVersion").starts_with(self.label.0),
        }
    }
}
