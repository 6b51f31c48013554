//! Expressions that are too long, too deep or too costly.

use serde_json::json;
use tokenwhy::cel::Slot;
use tokenwhy::version::Version;

use super::oracle::refusal_of;
use super::probe::{self, Outcome, Probe};

fn mapping(text: String) -> Probe {
    Probe { text, slot: Slot::List }
}

/// On a stack as large as the product's.
fn judge(probe: Probe, claims: serde_json::Value) -> Outcome {
    let thread = std::thread::Builder::new().stack_size(64 << 20);
    thread.spawn(move || probe.predict(&claims, Version::NEWEST)).unwrap().join().unwrap()
}

fn nested(open: &str, core: &str, close: &str, depth: usize) -> Probe {
    mapping([&open.repeat(depth), core, &close.repeat(depth)].concat())
}

/// Ways to nest, each with the greatest depth that the server compiles.
const NESTINGS: [(&str, &str, &str, usize); 9] = [
    ("(", "1", ")", 249),
    ("[", "1", "]", 249),
    ("dyn(", "1", ")", 249),
    ("", "1", " + 1", 250),
    ("1 + (", "1", ")", 124),
    ("1 + 1 * (", "1", ")", 83),
    ("true == (", "true", ")", 124),
    ("", "claims", ".a", 250),
    ("true ? 1 : ", "1", "", 249),
];

#[test]
fn nesting_is_refused_past_the_servers_depth() {
    for (open, core, close, deepest) in NESTINGS {
        let refused = |depth| judge(nested(open, core, close, depth), probe::claims()) == Outcome::Invalid;
        assert_eq!([deepest, deepest + 1, 9_000].map(refused), [false, true, true], "{open}{core}{close}");
    }
}

#[test]
#[ignore = "needs kube-apiserver"]
fn real_server_has_the_same_depth() {
    let at = |extra| NESTINGS.map(|(open, core, close, deepest)| nested(open, core, close, deepest + extra));
    let refusal = refusal_of(&[at(0), at(1)].concat()).unwrap();
    // The oracle's own mapping comes first.
    let refused: Vec<_> = (1..=2 * NESTINGS.len()).map(|index| refusal.contains(&format!("extra[{index}]."))).collect();
    assert_eq!(refused, [[false; NESTINGS.len()], [true; NESTINGS.len()]].concat());
}

#[test]
fn length_is_counted_in_code_points() {
    let of_length = |length: usize| judge(mapping(format!("'{}'", "é".repeat(length - 2))), json!({}));
    assert!(matches!(of_length(100_000), Outcome::Values(_)));
    assert_eq!(of_length(100_001), Outcome::Invalid);
    assert_eq!(judge(nested("", "true", " && true", 12_000), json!({})), Outcome::WrongType);
}

#[test]
fn a_cost_near_the_limit_gives_no_verdict() {
    // Each turn costs 6.
    let turns =
        |count: usize| judge(mapping(format!("string(lists.range({count}).all(n, n >= 0))")), json!({})).to_string();
    assert_eq!([160_000, 166_000, 167_000, 170_000].map(turns), [r#"["true"]"#, "unsure", "unsure", "too costly"]);
}

#[test]
fn ten_thousand_groups_are_within_every_limit() {
    let groups: Vec<_> = (0..10_000).map(|number| format!("g{number}")).collect();
    let text = "dyn(claims.groups).filter(g, g.startsWith('g') && size(claims.groups) > 1).map(g, 'sso:' + g)";
    let expected = groups.iter().map(|group| format!("sso:{group}")).collect();
    assert_eq!(judge(mapping(text.into()), json!({"groups": groups})), Outcome::Values(expected));
}

#[test]
fn runaway_expressions_end() {
    let long_text = nested("", "'a'", ".replace('a', 'aaaaaaaaaa')", 5).text;
    for (probe, expected) in [
        (nested("[0, 1, 2, 3].all(n, ", "true", ")", 40), "too costly"),
        (mapping("lists.range(9000000000000000000)".into()), "too costly"),
        (mapping("lists.range(10000).distinct()".into()), "too costly"),
        // The server charges little or nothing for these, and would run out of time or memory.
        (nested("", "[dyn('ab')]", ".map(s, s + s)", 80), "unsure"),
        (nested("", "[[1]]", ".map(l, l + l)", 80), "unsure"),
        (nested("", "[1]", ".map(m, {m: m})", 80), "unsure"),
        (mapping(format!("[{}].map(l, l == l)", nested("", "[1]", ".map(l, dyn([l, l]))", 80).text)), "unsure"),
        (mapping(format!("[{long_text}].map(s, lists.range(40000).map(n, s))[0]")), "unsure"),
        (mapping(format!("{long_text}.findAll('a*b|a')")), "unsure"),
        (mapping("[lists.range(40000)].map(l, l.map(a, l.filter(b, false)))".into()), "unsure"),
        (mapping("[lists.range(40000)].map(l, l.map(a, dyn(l).sum()))".into()), "too costly"),
    ] {
        assert_eq!(judge(probe.clone(), json!({})).to_string(), expected, "{}", probe.text);
    }
}
