//! A real kube-apiserver with its etcd, on the loopback interface.

use std::path::PathBuf;
use std::process::Command;
use std::sync::{Arc, LazyLock, Mutex, Weak};
use std::thread;
use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};

use super::http::{self, Listener};
use super::pki::{ROOT, SERVER};
use super::process::{Daemon, Folder, free_port, in_repository};
use super::product::Run;
use super::{tunnel, yaml};

pub const ADMIN_TOKEN: &str = "test-admin";
pub const SERVICE_ACCOUNT_ISSUER: &str = "https://kubernetes.default.svc";
/// The most that one AuthenticationConfiguration may hold.
pub const MAX_PROVIDERS: usize = 64;

/// `kube-apiserver`, `etcd`, `kubectl` or `kubeadm`.
pub fn program(name: &str) -> PathBuf {
    let folder = std::env::var_os("TOKENWHY_K8S_BIN").map_or_else(|| in_repository("target/tools/k8s/bin"), Into::into);
    let path = folder.join(name);
    assert!(path.exists(), "{} is missing: run scripts/install-test-tools", path.display());
    std::path::absolute(path).unwrap()
}

/// 34 for Kubernetes 1.34.3.
pub fn minor_version() -> u32 {
    static MINOR: LazyLock<u32> = LazyLock::new(|| {
        let version = Run::new(program("kube-apiserver")).args(&["--version"]).output().success();
        version.split('.').nth(1).unwrap().parse().unwrap()
    });
    *MINOR
}

/// Shared by the servers that run at one time, each under its own key prefix.
pub struct Etcd {
    url: String,
    _daemon: Daemon,
    _data: Folder,
}

impl Etcd {
    /// Hold the result to keep etcd running between servers.
    pub fn shared() -> Arc<Self> {
        static RUNNING: Mutex<Weak<Etcd>> = Mutex::new(Weak::new());
        let program = program("etcd");
        let mut running = RUNNING.lock().unwrap();
        let etcd = running.upgrade().unwrap_or_else(|| Arc::new(Self::start(Command::new(program))));
        *running = Arc::downgrade(&etcd);
        etcd
    }

    fn start(mut command: Command) -> Self {
        let (data, port) = (Folder::new(), free_port());
        let [url, peer_url] = [port, free_port()].map(|port| format!("http://127.0.0.1:{port}"));
        command.env_clear().current_dir(data.path()).args(["--unsafe-no-fsync", "--log-level=error"]);
        command.args(["--listen-client-urls", &url, "--advertise-client-urls", &url, "--listen-peer-urls", &peer_url]);
        let mut daemon = Daemon::start(&mut command);
        daemon.wait_for_port(port);
        Self { url, _daemon: daemon, _data: data }
    }
}

/// How a server is to be started.
pub struct Launch {
    folder: Folder,
    flags: Vec<String>,
}

impl Launch {
    pub fn with_flags(flags: &[impl ToString]) -> Self {
        Self { folder: Folder::new(), flags: flags.iter().map(ToString::to_string).collect() }
    }

    pub fn with_configuration(file: impl AsRef<[u8]>) -> Self {
        let folder = Folder::new();
        let flags = vec![format!("--authentication-config={}", folder.write("authentication.yaml", file))];
        Self { folder, flags }
    }

    /// Without this, everything is allowed.
    pub fn rbac(mut self) -> Self {
        self.flags.push("--authorization-mode=RBAC".into());
        self
    }

    /// Accepts client certificates issued by [`ROOT`].
    pub fn client_ca(mut self) -> Self {
        self.flags.push(format!("--client-ca-file={}", self.folder.write("client-ca.crt", ROOT.pem())));
        self
    }

    /// The error is what the server said as it refused to start.
    pub fn start(self) -> Result<ApiServer, String> {
        let (etcd, tunnel, port) = (Etcd::shared(), tunnel::start(), free_port());
        let certificate = self.folder.write("server.crt", SERVER.pem());
        let key = self.folder.write("server.key", SERVER.key_pem());
        let admins = self.folder.write("admins.csv", format!("{ADMIN_TOKEN},admin,admin,system:masters\n"));
        let proxy = format!("http://{}", tunnel.address);

        let mut command = Command::new(program("kube-apiserver"));
        command.env_clear().envs([("HTTPS_PROXY", &proxy), ("HTTP_PROXY", &proxy)]).current_dir(self.folder.path());
        // Collecting garbage less often shortens the start.
        command.env("GOGC", "400");
        command.args(["--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none"]);
        command.args(["--service-cluster-ip-range=127.2.0.0/24", "--watch-cache=false"]);
        command.args(["--enable-priority-and-fairness=false", "--secure-port", &port.to_string()]);
        command.args(["--etcd-servers", &etcd.url, "--etcd-prefix", &format!("/{port}")]);
        command.args(["--tls-cert-file", &certificate, "--tls-private-key-file", &key, "--token-auth-file", &admins]);
        command.args(["--service-account-issuer", SERVICE_ACCOUNT_ISSUER]);
        command.args(["--service-account-key-file", &certificate, "--service-account-signing-key-file", &key]);

        // RBAC's built-in roles come some time after the first answer; without RBAC there is no need to wait.
        let has_rbac = self.flags.iter().any(|flag| flag.ends_with("=RBAC"));
        let probe = if has_rbac { "/readyz" } else { "/livez/ping" };
        let mut daemon = Daemon::start(command.args(&self.flags));
        daemon
            .wait_until(|| matches!(http::exchange(port, "GET", probe, ADMIN_TOKEN, &Value::Null), Ok((200, _))))
            .map_err(|log| refusal(&log))?;
        Ok(ApiServer { port, daemon, _etcd: etcd, _tunnel: tunnel, _folder: self.folder })
    }
}

fn refusal(log: &str) -> String {
    let logged = log.rsplit_once("\"command failed\" err=").or_else(|| log.rsplit_once("Error: "));
    let text = logged.map_or(log, |(_, text)| text).trim();
    match text.strip_prefix("<\n\t").and_then(|block| block.strip_suffix("\n >")) {
        Some(block) => block.replace("\n\t", "\n"),
        None => serde_json::from_str(text).unwrap_or_else(|_| text.to_owned()),
    }
}

/// A kubeconfig for a server under [`ROOT`], with a context for each named `user` entry. The first is current.
pub fn kubeconfig(server: &str, users: &[(&str, Value)]) -> String {
    let cluster = json!({"server": server, "certificate-authority-data": BASE64_STANDARD.encode(ROOT.pem())});
    let contexts = users.iter().map(|(name, _)| json!({"name": name, "context": {"cluster": "test", "user": name}}));
    yaml::write(&json!({
        "apiVersion": "v1",
        "kind": "Config",
        "current-context": users[0].0,
        "clusters": [{"name": "test", "cluster": cluster}],
        "contexts": contexts.collect::<Value>(),
        "users": users.iter().map(|(name, user)| json!({"name": name, "user": user})).collect::<Value>(),
    }))
}

pub struct ApiServer {
    port: u16,
    daemon: Daemon,
    _etcd: Arc<Etcd>,
    _tunnel: Listener,
    _folder: Folder,
}

impl ApiServer {
    pub fn log(&self) -> String {
        self.daemon.log()
    }

    /// Creates an object as the administrator, and returns the server's copy.
    pub fn create(&self, collection_path: &str, object: &Value) -> Value {
        let (status, answer) = http::exchange(self.port, "POST", collection_path, ADMIN_TOKEN, object).unwrap();
        assert_eq!(status, 201, "{answer}");
        answer
    }

    /// The status of a GET as the administrator.
    pub fn status_of(&self, path: &str) -> u16 {
        http::exchange(self.port, "GET", path, ADMIN_TOKEN, &Value::Null).unwrap().0
    }

    /// The `userInfo` of a SelfSubjectReview, or `None` for 401.
    pub fn self_subject_review(&self, token: &str) -> Option<Value> {
        let path = "/apis/authentication.k8s.io/v1/selfsubjectreviews";
        match http::exchange(self.port, "POST", path, token, &json!({})).unwrap() {
            (201, review) => Some(review["status"]["userInfo"].clone()),
            (401, _) => None,
            unexpected => panic!("{unexpected:?}"),
        }
    }

    /// The `status` of a TokenReview.
    pub fn token_review(&self, token: &str) -> Value {
        self.create("/apis/authentication.k8s.io/v1/tokenreviews", &json!({"spec": {"token": token}}))["status"].take()
    }

    /// The token's user or the server's reason, once the provider's discovery has succeeded or failed.
    pub fn authenticate(&self, token: &str) -> Result<Value, String> {
        self.authenticate_until(token, |_| false)
    }

    /// The same, for a caller who can tell from the log that discovery has failed, and so need not wait it out.
    pub fn authenticate_until(&self, token: &str, has_failed: impl Fn(&str) -> bool) -> Result<Value, String> {
        let mut reason = String::new();
        for _ in 0..200 {
            if let Some(user) = self.self_subject_review(token) {
                return Ok(user);
            }
            let review = self.token_review(token);
            if review["authenticated"] == true {
                continue;
            }
            reason = review["error"].as_str().unwrap_or_default().to_owned();
            if !reason.contains("not initialized") || has_failed(&self.log()) {
                break;
            }
            thread::sleep(Duration::from_millis(100));
        }
        let wrapped = reason.strip_prefix("[invalid bearer token, ").and_then(|rest| rest.strip_suffix(']'));
        Err(wrapped.unwrap_or(&reason).to_owned())
    }

    pub fn kubeconfig(&self, users: &[(&str, Value)]) -> String {
        kubeconfig(&format!("https://127.0.0.1:{}", self.port), users)
    }

    /// kubectl, with these credentials: a kubeconfig's `user` entry.
    pub fn kubectl(&self, user: Value, args: &[&str]) -> Run {
        Run::new(program("kubectl")).file(".kube/config", self.kubeconfig(&[("user", user)])).args(args)
    }
}
