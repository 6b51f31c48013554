//! `whoami --tokens`

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::support::process::Folder;
use crate::support::setup::Setup;

fn lines(output: &str) -> Vec<Value> {
    output.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn results_keep_their_order_and_the_issuer_is_fetched_once() {
    let setup = Setup::new();
    let tokens: Vec<_> = (0..7).map(|index| setup.token(json!({"email": format!("user{index}")})) + "\n").collect();
    // Enough for several batches, so that the threads take turns.
    let list: String = tokens.iter().cycle().take(1500).cloned().collect();
    let results = lines(&setup.run("whoami -c auth.yaml --tokens - -o json").stdin(list).output().success());
    assert_eq!(results.len(), 1500);
    for (index, result) in results.iter().enumerate() {
        assert_eq!(
            (&result["line"], &result["user"]["username"]),
            (&json!(index + 1), &json!(format!("sso:user{}", index % 7)))
        );
    }
    assert_eq!(setup.provider.requests().len(), 2);
}

#[test]
fn a_bad_line_gets_its_own_result() {
    let setup = Setup::new();
    let (good, expired) = (setup.token(json!({})), setup.token(json!({"exp": 1})));
    let (long, claims) = ("a".repeat(3 << 20), setup.claims(json!({})));
    let list = [
        format!("\u{feff}{good}\r\n\r\nopaque\n{expired}\n{long}\n{claims}\n").as_bytes(),
        b"\xff\xfe\nBearer ",
        good.as_bytes(),
    ]
    .concat();
    let output = setup.run("whoami -c auth.yaml --tokens list -o json").file("list", list).output();
    let results = lines(&output.stdout);
    let summary: Vec<_> = results.iter().map(|it| json!([it["line"], it["verdict"], it["step"]])).collect();
    let expected = json!([
        [1, "accepted", null],
        [3, "rejected", "token"],
        [4, "rejected", "time"],
        [5, "unknown", "token"],
        [6, "unknown", "token"],
        [7, "unknown", "token"],
        [8, "accepted", null],
    ]);
    assert_eq!((json!(summary), output.code), (expected, Some(1)));
    assert_eq!(results[1]["serverError"], "invalid bearer token");
    assert!(results[3]["reason"].as_str().unwrap().contains("1 MiB"));
}

#[test]
fn text_has_one_line_of_four_fields_for_each_token() {
    let setup = Setup::new();
    let list = format!("{}\n{}\n", setup.token(json!({"email": "a\tb\nc"})), setup.token(json!({"aud": "other"})));
    let utf16: Vec<u8> = format!("\u{feff}{list}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for list in [list.into_bytes(), utf16] {
        assert_eq!(
            setup.run("whoami -c auth.yaml --tokens list").file("list", list).output().stdout,
            "1\taccepted\tsso:a\\tb\\nc\tsso:dev,sso:qa,system:authenticated\n\
             2\trejected\taudience\toidc: verify token: oidc: expected audience \"kubernetes\" got [\"other\"]\n"
        );
    }
}

#[test]
fn refused_settings_and_an_empty_list_print_no_lines() {
    let setup = Setup::new();
    let refused =
        setup.run("whoami -c bad --tokens token").file("bad", setup.settings(json!({"issuer/audiences": []}))).output();
    assert_eq!((refused.code, &*refused.stdout), (Some(3), ""));
    let empty = setup.run("whoami -c auth.yaml --tokens -").stdin("\n").output();
    assert_eq!((empty.code, &*empty.stderr), (Some(2), "error: standard input is empty; expected one token a line\n"));
}

#[test]
fn a_pipe_is_answered_line_by_line_and_a_closed_one_ends_quietly() {
    let (setup, folder) = (Setup::new(), Folder::new());
    let mut child = Command::new(env!("CARGO_BIN_EXE_tokenwhy"))
        .args(["whoami", "--tokens", "-", "-c", &folder.write("auth.yaml", setup.settings(json!({})))])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut input, token, mut answer) = (child.stdin.take().unwrap(), setup.token(json!({})) + "\n", String::new());
    input.write_all(token.as_bytes()).unwrap();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut answer).unwrap();
    assert!(answer.starts_with("1\taccepted\t"), "{answer}");
    // The input has no end, so only the closed output can stop it.
    assert!((0..1_000_000).any(|_| input.write_all(token.as_bytes()).is_err()));
    let ending = child.wait_with_output().unwrap();
    assert_eq!((ending.status.code(), ending.stderr), (Some(0), Vec::new()));
}
