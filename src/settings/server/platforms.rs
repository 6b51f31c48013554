//! Each platform's own rules and traps.

use super::forms::{KIND_NODE_VOLUMES, KUBEADM, Rules};
use super::{Found, Server, Supplied, flag, pod};
use crate::finding::words::q;
use crate::finding::{Finding, Id};
use crate::settings::inventory::{Inventory, document_in};
use crate::settings::provider::Platform;
use crate::settings::spelling::Syntax;
use crate::settings::{Options, Settings, Standing, schema};
use crate::source::{Source, Text};
use crate::yaml::{self, Node};

/// Before the flags are read.
pub fn apply(found: &Found, inventory: &Inventory, options: &Options, server: &mut Server, settings: &mut Settings) {
    let Some(document) = found.documents.first() else { return };
    match found.form.rules {
        Rules::None => {}
        Rules::Pod => pod::read(&found.documents, inventory, options, server, settings),
        Rules::Kubeadm | Rules::ClusterApi => {
            let args = found.form.args.iter().filter_map(|path| document.find(path));
            args.for_each(|args| check_shape(args, document.str("apiVersion"), settings));
        }
        Rules::Kind => kind(document, inventory, server, settings),
        Rules::K3s => k3s(&found.documents, server, settings),
        Rules::Talos => talos(inventory, options, server, settings),
        Rules::Eks => eks(document, server, settings),
        Rules::Gardener => gardener(document, inventory, server, settings),
    }
}

/// Once the providers are known.
pub fn review(rules: Rules, server: &Server, settings: &mut Settings) {
    let is_anonymous_unset = settings.anonymous.is_none() && server.flags.last("anonymous-auth").is_none();
    match (rules, server.flags.last("authentication-config")) {
        (Rules::Eks, _) => settings.providers.iter_mut().for_each(|provider| provider.platform = Platform::Eks),
        (_, Some(path)) if server.is_k3s && is_anonymous_unset && !settings.providers.is_empty() => {
            let finding = Finding::warning(
                Id::AnonymousEnabled,
                "with authentication-config, k3s no longer turns anonymous access off",
            );
            settings.remark(finding.at(path).fix("add `anonymous: {enabled: false}` to that file"));
        }
        _ => {}
    }
}

/// `extraArgs` turned from a map into a list between two versions of each API.
fn check_shape(args: &Node, api: &str, settings: &mut Settings) {
    let (shape, example) = match api {
        "kubeadm.k8s.io/v1beta3" | "controlplane.cluster.x-k8s.io/v1beta1" if !args.is_map() => {
            ("a map", "oidc-client-id: kubernetes")
        }
        "kubeadm.k8s.io/v1beta4" | "controlplane.cluster.x-k8s.io/v1beta2" if args.is_map() => {
            ("a list", "- {name: oidc-client-id, value: kubernetes}")
        }
        _ => return,
    };
    let finding = Finding::error(Id::WrongType, format!("in {api}, extraArgs must be {shape}"));
    settings.refuse(finding.at(args).fix(format!("write each flag like `{example}`")), None);
}

fn kind(cluster: &Node, inventory: &Inventory, server: &mut Server, settings: &mut Settings) {
    let api = if settings.minor >= 36 { "kubeadm.k8s.io/v1beta4" } else { "kubeadm.k8s.io/v1beta3" };
    let node = cluster.all("nodes.*").into_iter().find(|node| node.str("role") != "worker");
    let patches = [Some(cluster), node].into_iter().flatten().flat_map(|holder| holder.all("kubeadmConfigPatches.*"));
    for stream in patches.map(|patch| yaml::parse(&Source::embedded(&patch.to_text()))) {
        stream.error.iter().for_each(|error| settings.refuse(schema::syntax_finding(error), None));
        for patch in stream.documents.iter().filter(|patch| patch.str("kind") == KUBEADM.label.1) {
            let written = patch.text("apiVersion");
            if written.is_empty() || &*written == api {
                if let Some(args) = patch.find("apiServer.extraArgs") {
                    // A map with no apiVersion is the form that works on every version.
                    check_shape(args, if args.is_map() { &written } else { api }, settings);
                }
                if patch.find("apiServer.extraVolumes").is_some() {
                    server.files.layers.clear();
                }
                server.follow(&KUBEADM, patch, inventory, settings);
            } else {
                let message =
                    format!("kind skips this patch in silence: it uses {api} for Kubernetes 1.{}", settings.minor);
                let fix = "remove the patch's apiVersion, and write extraArgs as a map";
                settings.remark(Finding::warning(Id::IgnoredSettings, message).at(&written).fix(fix));
            }
        }
    }
    server.files.add_volumes(Some(&KIND_NODE_VOLUMES), node.unwrap_or(cluster));
}

/// A later file's list replaces the earlier; with `+` it is appended.
fn k3s(files: &[Node], server: &mut Server, settings: &mut Settings) {
    let mut items: Vec<&Node> = Vec::new();
    for (key, value) in
        files.iter().flat_map(Node::entries).filter(|(key, _)| key.scalar().starts_with("kube-apiserver-arg"))
    {
        if !["kube-apiserver-arg", "kube-apiserver-arg+"].contains(&key.scalar()) {
            let finding =
                Finding::warning(Id::IgnoredSettings, format!("k3s skips the unknown key {}", q(key.scalar())));
            settings.remark(finding.at(key).fix("rename it to `kube-apiserver-arg`"));
            continue;
        }
        let dropped = if key.scalar().ends_with('+') { Vec::new() } else { std::mem::take(&mut items) };
        if dropped.iter().any(|item| ["oidc-", "authentication-config"].iter().any(|flag| item.scalar().contains(flag)))
        {
            let finding = Finding::warning(
                Id::IgnoredSettings,
                "this list replaces an earlier one, which had authentication flags",
            );
            settings.remark(finding.at(key).fix("write `kube-apiserver-arg+` to append to it"));
        }
        items.extend(if value.as_str().is_some() { std::slice::from_ref(value) } else { value.items() });
    }
    flag::texts(items, settings).iter().for_each(|item| server.flags.add_pair(item));
    (server.spelling.syntax, server.is_k3s) = (Syntax::BareItem, true);
}

fn talos(inventory: &Inventory, options: &Options, server: &mut Server, settings: &mut Settings) {
    for document in &inventory.objects {
        match (document.str("kind"), document.get("configuration")) {
            ("KubeAuthenticationConfig", Some(text)) if text.as_str().is_some() => {
                server.supplied = Some(Supplied::File(Source::embedded(&text.to_text())))
            }
            ("KubeAuthenticationConfig", Some(nested)) => server.supplied = Some(Supplied::Nested(nested.clone())),
            ("KubeAPIServerConfig", _) => {
                settings.adopt_version(document.str("image"), options);
                let Some(args) = document.get("extraArgs") else { continue };
                for (key, _) in args.entries().iter().filter(|(key, _)| key.scalar().starts_with("oidc-")) {
                    let finding = Finding::error(
                        Id::PlatformRefuses,
                        format!("KubeAPIServerConfig refuses the argument {}", key.scalar()),
                    );
                    settings.refuse(
                        finding.at(key).fix("move the provider into a KubeAuthenticationConfig document"),
                        None,
                    );
                }
                if settings.standing != Standing::Refused {
                    server.flags.add_node(args, settings);
                }
            }
            _ => {}
        }
    }
}

fn eks(document: &Node, server: &Server, settings: &mut Settings) {
    settings.neighbours.own_token_prefix = Some("k8s-aws-v1.");
    if let Some(second) = document.all("identityProviders.*").get(1) {
        let finding = Finding::error(Id::TooManyProviders, "an EKS cluster takes one OIDC provider").at(*second);
        settings.refuse(finding.fix("keep one, or put a broker such as Dex in front of several"), None);
    }
    let prefixes =
        ["oidc-username-prefix", "oidc-groups-prefix"].into_iter().filter_map(|flag| server.flags.last(flag));
    for prefix in prefixes.filter(|prefix| prefix.contains("system:")) {
        let finding = Finding::error(
            Id::ReservedPrefix,
            format!("EKS refuses the prefix {}, which holds \"system:\"", q(prefix)),
        );
        settings.refuse(finding.at(prefix).fix("use a prefix of your own, such as \"oidc:\""), None);
    }
    let status = document.text("identityProviderConfig.oidc.status");
    if !["", "ACTIVE"].contains(&&*status) {
        let finding =
            Finding::warning(Id::ProviderNotInEffect, format!("the provider's status is {}, not ACTIVE", q(&status)));
        settings.doubt(finding.at(&status).fix("wait until the cluster's update has finished, and describe it again"));
    }
}

fn gardener(shoot: &Node, inventory: &Inventory, server: &mut Server, settings: &mut Settings) {
    let Some(api_server) = shoot.find("spec.kubernetes.kubeAPIServer") else { return };
    if let Some(old) = api_server.get("oidcConfig").filter(|_| settings.minor >= 32) {
        let finding = Finding::error(Id::PlatformRefuses, "Gardener forbids oidcConfig from Kubernetes 1.32").at(old);
        let fix = "use structuredAuthentication.configMapName; `tokenwhy render --kubernetes-version 1.31` prints that ConfigMap's config.yaml";
        settings.refuse(finding.fix(fix), None);
    }
    let name: Text = api_server.text("structuredAuthentication.configMapName");
    if name.is_empty() {
        return;
    }
    let file = inventory.supplied("ConfigMap", &name, "config.yaml").map(|text| document_in(&text, "config.yaml"));
    let file = inventory.bare.clone().or(file);
    if file.is_none() && inventory.has("ConfigMap", &name) {
        let finding = Finding::error(Id::MissingField, format!("ConfigMap {} has no key config.yaml", q(&name)));
        settings.refuse(finding.at(&name).fix("put the AuthenticationConfiguration under that key"), None);
    } else if file.is_none() {
        let message = format!("the providers are in config.yaml of ConfigMap {}, which is not at hand", q(&name));
        settings
            .doubt(Finding::warning(Id::FileNotAtHand, message).at(&name).fix("pass that ConfigMap with a second -c"));
    }
    server.supplied = Some(file.map_or(Supplied::Elsewhere, Supplied::File));
}
