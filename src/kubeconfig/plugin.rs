//! Runs an exec credential plugin as kubectl runs it.

use std::io::{IsTerminal, Read};
use std::path::Path;
use std::process::{Command, Stdio};

use base64::prelude::*;
use serde_json::{Value, json};

use super::Entry;
use crate::finding::words::q;
use crate::go::time::Time;
use crate::source::{Source, read};
use crate::yaml::{self, Node};

const VERSIONS: [&str; 2] = ["client.authentication.k8s.io/v1", "client.authentication.k8s.io/v1beta1"];

/// A token, and a client certificate with its key.
type Answer = (Option<String>, Option<(Vec<u8>, Vec<u8>)>);

pub fn run(exec: &Node, folder: &Path, cluster: Option<&Entry>) -> Result<Answer, String> {
    let (name, version) = (exec.str("command"), exec.str("apiVersion"));
    let failure = |what: &str| format!("the exec plugin {} {what}", q(name));
    if !VERSIONS.contains(&version) {
        return Err(failure(&format!(
            "has apiVersion {}, and kubectl takes only {}",
            q(version),
            VERSIONS.join(" or ")
        )));
    }
    let is_interactive = match (exec.str("interactiveMode"), std::io::stdin().is_terminal()) {
        ("", _) if version == VERSIONS[0] => {
            return Err(failure("has no interactiveMode, which kubectl requires for v1"));
        }
        ("Always", false) => return Err(failure("needs a terminal, and standard input is not one")),
        (mode, is_terminal) => is_terminal && mode != "Never",
    };
    let mut spec = json!({"interactive": is_interactive});
    if let Some(cluster) = cluster.filter(|_| exec.str("provideClusterInfo") == "true") {
        spec["cluster"] = cluster_info(cluster)?;
    }
    let mut child = Command::new(if name.contains(std::path::is_separator) { folder.join(name) } else { name.into() })
        .args(exec.all("args.*").into_iter().map(Node::scalar))
        .envs(exec.all("env.*").into_iter().map(|variable| (variable.str("name"), variable.str("value"))))
        .env("KUBERNETES_EXEC_INFO", json!({"kind": "ExecCredential", "apiVersion": version, "spec": spec}).to_string())
        .stdin(if is_interactive { Stdio::inherit() } else { Stdio::null() })
        .stdout(Stdio::piped())
        .spawn()
        .map_err(|error| {
            failure(format!("cannot be run: {error}. {}", exec.str("installHint")).trim_end_matches([' ', '.']))
        })?;
    let mut output = Vec::new();
    let read = child.stdout.take().map(|stdout| stdout.take(read::TOKEN.bytes() as u64 + 1).read_to_end(&mut output));
    if output.len() > read::TOKEN.bytes() {
        let _ = child.kill().and_then(|()| child.wait());
        return Err(failure(&format!("printed an answer {}", read::TOKEN.passed())));
    }
    let status = read.transpose().and_then(|_| child.wait()).map_err(|error| failure(&format!("failed: {error}")))?;
    if !status.success() {
        return Err(failure(&format!("failed with {status}").replace(": ", " ")));
    }
    answer(&output, version).map_err(|what| failure(&what))
}

fn cluster_info(cluster: &Entry) -> Result<Value, String> {
    let mut info = json!({"config": null});
    for key in ["server", "tls-server-name", "insecure-skip-tls-verify", "proxy-url", "disable-compression"] {
        cluster.node.get(key).into_iter().for_each(|value| info[key] = json!(value.to_json()));
    }
    if let Some(pem) = cluster.content("certificate-authority")? {
        info["certificate-authority-data"] = json!(BASE64_STANDARD.encode(pem));
    }
    let extension =
        cluster.node.all("extensions.*").into_iter().find(|it| it.str("name") == "client.authentication.k8s.io/exec");
    info["config"] = json!(extension.and_then(|it| it.get("extension")).map(Node::to_json));
    Ok(info)
}

fn answer(output: &[u8], version: &str) -> Result<Answer, String> {
    let stream = yaml::parse(&Source::new("", String::from_utf8_lossy(output)));
    let credential = stream.documents.first().filter(|document| document.is_map() && stream.error.is_none());
    let credential = credential.ok_or("printed something other than an ExecCredential")?;
    if credential.str("apiVersion") != version || credential.str("kind") != "ExecCredential" {
        return Err(format!("did not print an ExecCredential of {version}, which the kubeconfig asks for"));
    }
    let field =
        |name| credential.get("status")?.get(name)?.as_str().filter(|value| !value.is_empty()).map(str::to_owned);
    if field("expirationTimestamp").is_some_and(|time| Time::parse(&time).is_none()) {
        return Err("printed an expirationTimestamp that is not RFC 3339".to_owned());
    }
    let certificate =
        field("clientCertificateData").zip(field("clientKeyData")).map(|(pem, key)| (pem.into(), key.into()));
    match (field("token"), certificate) {
        (None, None) => Err("printed neither a token nor a certificate".to_owned()),
        answer => Ok(answer),
    }
}
