//! Each limit, just below it and past it, with memory and processor time capped. CEL's own are in `cel::limits`.

use serde_json::json;

use crate::support::keys::public_jwk;
use crate::support::product::{Output, Run};
use crate::support::provider::Reply;
use crate::support::setup::Setup;

const MIB: usize = 1 << 20;

/// `explain` on `auth.yaml` and `token`, one of which is replaced.
fn capped(setup: &Setup, file: &str, content: impl AsRef<[u8]>) -> Output {
    let script = "ulimit -d 1000000; ulimit -t 60; exec \"$0\" explain -c auth.yaml --token-file token --timeout 60";
    setup.supply(Run::new("/bin/sh").args(&["-c", script, env!("CARGO_BIN_EXE_tokenwhy")])).file(file, content).output()
}

#[track_caller]
fn assert_ends(output: Output, code: i32, words: &str) {
    let printed = output.stdout + &output.stderr;
    assert!(output.code == Some(code) && printed.contains(words), "{:?}: {printed:.600}", output.code);
}

fn padded(text: String, filler: &str, length: usize) -> String {
    let room = length - text.len();
    text + &filler.repeat(room)
}

#[test]
fn settings_may_have_16_mib() {
    let setup = Setup::new();
    let file = |length| padded(setup.settings(json!({})) + "#", "x", length);
    assert_ends(capped(&setup, "auth.yaml", file(16 * MIB)), 0, "ACCEPTED");
    assert_ends(capped(&setup, "auth.yaml", file(16 * MIB + 1)), 2, "larger than 16 MiB");
}

#[test]
fn a_token_may_have_1_mib() {
    let setup = Setup::new();
    let file = |length| padded(setup.token(json!({"filler": "x".repeat(MIB * 3 / 4 - 1000)})), "\n", length);
    assert_ends(capped(&setup, "token", file(MIB)), 0, "ACCEPTED");
    assert_ends(capped(&setup, "token", file(MIB + 1)), 2, "larger than 1 MiB");
}

#[test]
fn an_http_body_may_have_8_mib() {
    let setup = Setup::new();
    for (length, code, words) in [(8 * MIB, 0, "ACCEPTED"), (8 * MIB + 1, 4, "larger than 8 MiB")] {
        setup
            .provider
            .route("/keys", Reply::new(200, padded(json!({"keys": [public_jwk("rsa2048")]}).to_string(), " ", length)));
        assert_ends(capped(&setup, "unused", ""), code, words);
    }
}

/// Settings whose second document, which the server does not read, is `rest`.
fn followed_by(setup: &Setup, rest: String) -> Output {
    capped(setup, "auth.yaml", format!("{}---\n{rest}", setup.settings(json!({}))))
}

#[test]
fn yaml_may_have_128_levels() {
    let setup = Setup::new();
    for nested in
        [|depth| "[".repeat(depth) + &"]".repeat(depth), |depth| "- ".repeat(depth) + "a"] as [fn(usize) -> String; 2]
    {
        assert_ends(followed_by(&setup, nested(128)), 0, "ACCEPTED");
        assert_ends(followed_by(&setup, nested(129)), 2, "deeper than 128 levels");
        assert_ends(followed_by(&setup, nested(1_000_000)), 2, "deeper than 128 levels");
    }
    let through_aliases: String = (1..200).map(|level| format!("- &a{level} [*a{}]\n", level - 1)).collect();
    assert_ends(followed_by(&setup, format!("- &a0 x\n{through_aliases}")), 2, "deeper than 128 levels");
}

#[test]
fn yaml_may_have_a_million_nodes_after_aliases() {
    let setup = Setup::new();
    let thousands = |count: usize| format!("- &a [{}]\n{}", ["x"; 999].join(","), "- *a\n".repeat(count - 1));
    assert_ends(followed_by(&setup, thousands(999)), 0, "ACCEPTED");
    assert_ends(followed_by(&setup, thousands(1000)), 2, "more than 1000000 nodes");
    let long_text = format!("- &a {}\n{}", "x".repeat(MIB), "- *a\n".repeat(65));
    assert_ends(followed_by(&setup, long_text), 2, "more than 64 MiB");
}

#[test]
fn cel_has_the_servers_limits_through_the_whole_program() {
    let setup = Setup::new();
    let with_rule = |rule: String| {
        capped(&setup, "auth.yaml", setup.settings(json!({"claimValidationRules": [{"expression": rule}]})))
    };
    let long = |length| padded("true //".to_owned(), "x", length);
    assert_ends(with_rule(long(100_000)), 0, "ACCEPTED");
    assert_ends(with_rule(long(100_001)), 3, "cel-compile");
    let nested = |depth| format!("{}true{}", "(".repeat(depth), ")".repeat(depth));
    assert_ends(with_rule(nested(249)), 0, "ACCEPTED");
    assert_ends(with_rule(nested(250)), 3, "cel-compile");
    let loops = |depth| format!("{}a >= 0{}", "[0,1,2,3,4,5,6,7,8,9].all(a, ".repeat(depth), ")".repeat(depth));
    assert_ends(with_rule(loops(5)), 0, "ACCEPTED");
    assert_ends(with_rule(loops(6)), 1, "cost limit");
}
