//! Every command and flag. Help, completions and the man page are made from these.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Parser, Subcommand, ValueEnum};
use jiff::Timestamp;

use crate::fetch::route::Route;
use crate::version::{Version, minor_in};

const EXIT_CODES: &str =
    "Exit codes: 0 accepted, 1 rejected, 2 wrong usage or unreadable input, 3 invalid-config, 4 unknown.";

/// Says why a Kubernetes API server accepts or rejects an OIDC token, and what to change
#[derive(Parser)]
#[command(name = "tokenwhy", version, after_help = EXIT_CODES, max_term_width = 110)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Would this token be accepted, as whom, and why?
    Explain(Explain),
    /// Print the user as `kubectl auth whoami` would, for one token or a list
    Whoami(Whoami),
    /// With no token: would the server start, can each issuer be reached, and is anything unsafe?
    Check(Check),
    /// Print the AuthenticationConfiguration that the settings stand for
    Render(Render),
    /// Hold a suite of tokens or claims against the identities that they should get
    Test(Test),
    /// List who gains, loses or changes identity between two settings or two versions
    Diff(Diff),
    /// Start a provider on the loopback interface and explain a few typical tokens
    Demo,
    /// Print completions for a shell
    Completions { shell: clap_complete::Shell },
    /// Print the man page
    Man,
}

#[derive(Args)]
pub struct Explain {
    #[arg(short, long, value_enum, default_value = "text", help = FORMAT)]
    pub output: Plain,
    #[command(flatten)]
    pub common: Common,
    #[command(flatten)]
    pub token: Token,
    /// Send the token to the context's cluster, and set its answer beside the prediction
    #[arg(long, help_heading = CLUSTER, conflicts_with = "claims")]
    pub live: bool,
    /// Output of `kubectl get clusterrolebindings,rolebindings -A -o json` (or yaml), to list the user's roles
    #[arg(long, value_name = "FILE", help_heading = CLUSTER)]
    pub bindings: Vec<PathBuf>,
    #[command(flatten)]
    pub judging: Judging,
}

#[derive(Args)]
pub struct Whoami {
    #[arg(short, long, value_enum, default_value = "text", help = FORMAT)]
    pub output: WhoamiFormat,
    #[command(flatten)]
    pub common: Common,
    #[command(flatten)]
    pub token: Token,
    /// A file with one token a line; prints one line for each. `-` is standard input
    #[arg(long, value_name = "FILE", help_heading = TOKEN, group = "credential")]
    pub tokens: Option<PathBuf>,
    #[command(flatten)]
    pub judging: Judging,
}

#[derive(Args)]
pub struct Check {
    #[arg(short, long, value_enum, default_value = "text", help = FORMAT)]
    pub output: CheckFormat,
    /// Exit with 1 on warnings too
    #[arg(long)]
    pub strict: bool,
    #[command(flatten)]
    pub common: Common,
    #[command(flatten)]
    pub judging: Judging,
}

#[derive(Args)]
pub struct Render {
    #[arg(short, long, value_enum, default_value = "yaml", help = FORMAT)]
    pub output: RenderFormat,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args)]
pub struct Test {
    /// A YAML file of cases
    pub suite: PathBuf,
    #[arg(short, long, value_enum, default_value = "text", help = FORMAT)]
    pub output: TestFormat,
    #[command(flatten)]
    pub common: Common,
    #[command(flatten)]
    pub judging: Judging,
}

#[derive(Args)]
#[command(group = clap::ArgGroup::new("subjects").required(true))]
pub struct Diff {
    /// The settings as they are. Files given with -c are added to both sides
    pub before: PathBuf,
    /// The settings as they would be
    #[arg(required_unless_present = "to_version")]
    pub after: Option<PathBuf>,
    /// The Kubernetes version of the second side, if it differs
    #[arg(long, value_name = "VERSION", value_parser = version)]
    pub to_version: Option<u32>,
    /// Compare on the cases of a suite
    #[arg(long, value_name = "FILE", group = "subjects")]
    pub suite: Option<PathBuf>,
    /// Compare on a file with one token a line. `-` is standard input
    #[arg(long, value_name = "FILE", group = "subjects")]
    pub tokens: Option<PathBuf>,
    #[arg(short, long, value_enum, default_value = "text", help = FORMAT)]
    pub output: Plain,
    #[command(flatten)]
    pub common: Common,
    #[command(flatten)]
    pub judging: Judging,
}

const FORMAT: &str = "The format of the output";
const SETTINGS: &str = "Settings";
const TOKEN: &str = "Token (default: the one that kubectl would send)";
const NETWORK: &str = "Network";
const CLUSTER: &str = "Cluster";

#[derive(Args)]
pub struct Common {
    /// The cluster's settings, in any form; may repeat. Default: those of this control-plane node
    #[arg(short, long, value_name = "FILE", help_heading = SETTINGS)]
    pub config: Vec<PathBuf>,
    /// 1.30 to 1.34. Default: the cluster's or the one that the settings name, else 1.34
    #[arg(long, value_name = "VERSION", value_parser = version, help_heading = SETTINGS)]
    pub kubernetes_version: Option<u32>,
    /// Stands in for a CA file or Secret that the settings name; where they name none, the run is a what-if
    #[arg(long, value_name = "FILE", help_heading = SETTINGS)]
    pub ca_file: Option<PathBuf>,
    /// Where the node's absolute paths are found
    #[arg(long, value_name = "DIR", help_heading = SETTINGS)]
    pub root: Option<PathBuf>,
    /// The server's own issuer, which no provider may share
    #[arg(long, value_name = "URL", help_heading = SETTINGS)]
    pub service_account_issuer: Vec<String>,
    /// NVKE: the fleet's SPIFFE trust domain
    #[arg(long, value_name = "DOMAIN", value_parser = trust_domain, help_heading = SETTINGS)]
    pub trust_domain: Option<String>,
    /// NVKE: a user that its own bindings name; may repeat
    #[arg(long, value_name = "NAME", help_heading = SETTINGS)]
    pub reserved_user: Vec<String>,
    /// NVKE: the cluster's name, which is the shared provider's audience
    #[arg(long, value_name = "NAME", help_heading = SETTINGS)]
    pub cluster_name: Option<String>,

    /// Use this address for a host and port, as in curl
    #[arg(long, value_name = "HOST:PORT:ADDRESS", value_parser = Route::resolve, help_heading = NETWORK)]
    pub resolve: Vec<Route>,
    /// Connect to another host and port, as in curl
    #[arg(long, value_name = "HOST:PORT:HOST:PORT", value_parser = Route::connect_to, help_heading = NETWORK)]
    pub connect_to: Vec<Route>,
    /// For each provider's fetches, and each request to a cluster
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds, help_heading = NETWORK)]
    pub timeout: Duration,

    /// Default: KUBECONFIG, else ~/.kube/config
    #[arg(long, value_name = "FILE", help_heading = CLUSTER)]
    pub kubeconfig: Option<PathBuf>,
    /// A context that may read the cluster, to find its settings and bindings. Nothing is written
    #[arg(long, value_name = "NAME", help_heading = CLUSTER)]
    pub admin_context: Option<String>,
}

#[derive(Args)]
pub struct Token {
    /// A file that holds the token, in any form. `-` is standard input
    #[arg(long, value_name = "FILE", help_heading = TOKEN, group = "credential")]
    pub token_file: Option<PathBuf>,
    /// The token itself, which other users of this machine can then see. `-` is standard input
    #[arg(long, value_name = "TEXT", help_heading = TOKEN, group = "credential")]
    pub token: Option<String>,
    /// Decoded claims in place of a token; no signature is checked and nothing is fetched
    #[arg(long, value_name = "FILE", help_heading = TOKEN, group = "credential")]
    pub claims: Option<PathBuf>,
    /// The kubeconfig's context. Default: the current one
    #[arg(long, value_name = "NAME", help_heading = CLUSTER)]
    pub context: Option<String>,
}

#[derive(Args, Default)]
pub struct Judging {
    /// Take the keys from this file, and fetch nothing
    #[arg(long, value_name = "FILE", help_heading = NETWORK)]
    pub jwks: Option<PathBuf>,
    /// The time at which to judge: RFC 3339, or seconds since 1970
    #[arg(long, value_name = "TIME", value_parser = time, help_heading = SETTINGS)]
    pub at: Option<Timestamp>,
    /// GKE: the access token for the userinfo endpoint or Microsoft Graph
    #[arg(long, value_name = "FILE", help_heading = NETWORK)]
    pub access_token_file: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Plain {
    Text,
    Json,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum WhoamiFormat {
    Text,
    Json,
    Yaml,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum CheckFormat {
    Text,
    Json,
    Sarif,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum RenderFormat {
    #[value(alias = "text")]
    Yaml,
    Json,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum TestFormat {
    Text,
    Json,
    Junit,
}

fn version(text: &str) -> Result<u32, String> {
    minor_in(text)
        .filter(|&minor| minor >= Version::OLDEST.minor())
        .ok_or_else(|| format!("expected {} or later", Version::OLDEST))
}

fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.trim_end_matches('s').parse().ok().filter(|seconds| (0.001..=86_400.0).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or_else(|| "expected a number of seconds, at most 86400".to_owned())
}

fn time(text: &str) -> Result<Timestamp, String> {
    let time = text
        .parse()
        .map_or_else(|_| text.parse().or_else(|_| format!("{text}T00:00:00Z").parse()), Timestamp::from_second);
    time.map_err(|_| "expected a time such as 2026-05-01T12:00:00Z, a date, or seconds since 1970".to_owned())
}

fn trust_domain(text: &str) -> Result<String, String> {
    let is_bare = !text.is_empty() && !text.contains([':', '/']) && text.to_lowercase() == text;
    is_bare.then(|| text.to_owned()).ok_or_else(|| "expected a lower-case name with no scheme, port or path".to_owned())
}
