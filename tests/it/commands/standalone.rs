//! `demo`, `completions` and `man`.

use crate::support::product::tokenwhy;

#[test]
fn the_demo_accepts_one_token_and_explains_four_rejections() {
    let shown = tokenwhy(&["demo"]).env("HTTPS_PROXY", "http://127.0.0.1:1").output().success();
    assert_eq!((shown.matches("\nACCEPTED").count(), shown.matches("\nREJECTED").count()), (1, 4), "{shown}");
    for id in ["wrong-audience", "token-expired", "ca-missing", "claim-rule-false", "reserved-group"] {
        assert!(shown.contains(&format!("error[{id}]")), "{id}");
    }
}

#[test]
fn the_readme_shows_a_report_that_the_demo_prints() {
    let report = include_str!("../../../README.md").split("```text\n").nth(1).unwrap().split("```").next().unwrap();
    let shown = tokenwhy(&["demo"]).output().success();
    // The token's remaining life is counted from the moment that it is judged.
    for line in report.lines().filter(|line| !line.contains("expires in")) {
        assert!(shown.lines().any(|own| own == line), "{line}");
    }
}

#[test]
fn completions_and_the_man_page_know_every_commands_flags() {
    for arguments in [&["completions", "bash"][..], &["completions", "zsh"], &["completions", "fish"], &["man"]] {
        let text = tokenwhy(arguments).output().success().replace("\\-", "-");
        for flag in ["token-file", "admin-context", "strict", "to-version"] {
            assert!(text.contains(flag), "{arguments:?} lacks {flag}");
        }
    }
}
