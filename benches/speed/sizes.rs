//! Every command and format, on an input and on ten times as much.

use serde_json::{Value, json};

use crate::measure::{TOKENWHY, usage, wall_time};
use crate::support::keys::public_jwk;
use crate::support::pki::ROOT;
use crate::support::process::Folder;
use crate::support::provider::{self, DISCOVERY_PATH, Reply};
use crate::support::setup::{Setup, changed};
use crate::support::yaml;

/// What is counted, the larger count, what to write to the file `input`, and the commands to time.
type Row = (&'static str, usize, fn(&Setup, usize) -> String, &'static [&'static str]);

const ROWS: [Row; 8] = [
    (
        "tokens",
        1_000_000,
        token_list,
        &["whoami -c auth.yaml --tokens input", "whoami -c auth.yaml --tokens input -o json"],
    ),
    (
        "differing tokens",
        100_000,
        token_list,
        &["diff auth.yaml strict.yaml --tokens input", "diff auth.yaml strict.yaml --tokens input -o json"],
    ),
    (
        "providers",
        64,
        providers,
        &["explain -c input --token-file token", "check -c input", "check -c input -o sarif", "render -c input"],
    ),
    (
        "groups",
        10_000,
        groups,
        &[
            "explain -c auth.yaml --token-file input",
            "explain -c auth.yaml --token-file input -o json",
            "whoami -c auth.yaml --token-file input -o yaml",
        ],
    ),
    (
        "cases",
        10_000,
        suite,
        &["test input -c auth.yaml", "test input -c strict.yaml -o json", "test input -c strict.yaml -o junit"],
    ),
    (
        "bindings in JSON",
        50_000,
        |_, count| format!("{:#}", bindings(count)),
        &["explain -c auth.yaml --token-file token --bindings input"],
    ),
    (
        "bindings in YAML",
        50_000,
        |_, count| yaml::write(&bindings(count)),
        &["explain -c auth.yaml --token-file token --bindings input -o json"],
    ),
    ("kB of manifests", 10_000, manifests, &["explain -c input --token-file token"]),
];
/// Last, since it replaces the key set.
const KEYS: Row = ("keys", 1000, keys, &["explain -c auth.yaml --token-file token", "check -c auth.yaml -o json"]);

pub fn table(setup: &Setup, folder: &Folder, only: &str) {
    folder.write(
        "strict.yaml",
        setup.settings(json!({"claimValidationRules": [{"expression": "claims.hd == 'example.com'"}]})),
    );
    println!("\nOne verdict takes {:.1} MB.\n", usage(folder, "explain -c auth.yaml --token-file token").megabytes);
    println!("| Input | Command | A tenth | Whole | Memory |\n|---|---|---|---|---|");
    for (what, count, input, commands) in ROWS.into_iter().chain([KEYS]).filter(|(what, ..)| what.contains(only)) {
        let [tenth, whole] = [count / 10, count].map(|count| {
            folder.write("input", input(setup, count));
            commands.iter().map(|command| wall_time(folder, TOKENWHY, command)).collect::<Vec<_>>()
        });
        for (index, command) in commands.iter().enumerate() {
            let words: Vec<_> = command.split(' ').collect();
            let format = words
                .iter()
                .position(|word| *word == "-o")
                .map_or(String::new(), |at| format!(" -o {}", words[at + 1]));
            let megabytes = usage(folder, command).megabytes;
            println!(
                "| {count} {what} | `{}{format}` | {:.1?} | {:.1?} | {megabytes:.0} MB |",
                words[0], tenth[index], whole[index]
            );
        }
    }
}

/// Nothing is remembered from one token to the next, so a thousand different ones are repeated.
pub fn token_list(setup: &Setup, count: usize) -> String {
    let distinct: String =
        (0..1000).map(|index| setup.token(json!({"email": format!("user{index}@example.com")})) + "\n").collect();
    distinct.repeat(count / 1000)
}

fn providers(setup: &Setup, count: usize) -> String {
    let entry = |index| {
        let issuer = format!("{}/{index}", setup.provider.url());
        setup.provider.route(
            &format!("/{index}{DISCOVERY_PATH}"),
            Reply::json(&provider::discovery(&issuer, &setup.provider.url())),
        );
        let groups = json!({"expression": format!("dyn(claims.groups).map(g, 'sso{index}:' + g)")});
        changed(provider::entry(&issuer, &ROOT.pem()), &json!({"claimMappings/groups": groups}))
    };
    provider::configuration(&(1..count).map(entry).chain([setup.provider.entry()]).collect::<Vec<_>>())
}

fn groups(setup: &Setup, count: usize) -> String {
    setup.token(json!({"groups": (0..count).map(|index| format!("team-{index}")).collect::<Vec<_>>()}))
}

fn suite(setup: &Setup, count: usize) -> String {
    let case = |index| json!({"name": format!("case {index}"), "claims": {"email": format!("user{index}@example.com")}, "verdict": "accepted"});
    yaml::write(&json!({"claims": setup.claims(json!({})), "cases": (0..count).map(case).collect::<Vec<_>>()}))
}

fn bindings(count: usize) -> Value {
    let binding = |index: usize| {
        let group = ["sso:dev", "dev"].get(index % 100).map_or(format!("team-{index}"), |name| name.to_string());
        json!({
            "apiVersion": "rbac.authorization.k8s.io/v1",
            "kind": "RoleBinding",
            "metadata": {"name": "edit", "namespace": format!("space-{index}"), "resourceVersion": "1", "creationTimestamp": "2026-01-01T00:00:00Z"},
            "roleRef": {"apiGroup": "rbac.authorization.k8s.io", "kind": "ClusterRole", "name": "edit"},
            "subjects": [{"apiGroup": "rbac.authorization.k8s.io", "kind": "Group", "name": group}],
        })
    };
    json!({"apiVersion": "v1", "kind": "List", "items": (0..count).map(binding).collect::<Vec<_>>()})
}

fn manifests(setup: &Setup, kilobytes: usize) -> String {
    let variables: Vec<_> = (0..15)
        .map(
            |index| json!({"name": format!("SETTING_{index}"), "value": "https://service.namespace.svc.cluster.local"}),
        )
        .collect();
    let pod = json!({"kind": "Pod", "metadata": {"name": "app"}, "spec": {"containers": [{"name": "app", "env": variables}]}});
    let mut items = vec![pod.clone(); kilobytes * 1000 / yaml::write(&json!([pod])).len()];
    items.push(json!({"kind": "ConfigMap", "data": {"auth.yaml": setup.settings(json!({}))}}));
    yaml::write(&json!({"kind": "List", "items": items}))
}

fn keys(setup: &Setup, count: usize) -> String {
    let kinds = [public_jwk("p256"), public_jwk("rsa2048-other")];
    let others = (1..count).map(|index| changed(kinds[index % 2].clone(), &json!({"kid": format!("key-{index}")})));
    setup
        .provider
        .route("/keys", Reply::json(&json!({"keys": others.chain([public_jwk("rsa2048")]).collect::<Vec<_>>()})));
    String::new()
}
