//! The table in `recorded.txt`, which holds tokenwhy and a real server to the same results.

use tokenwhy::cel::Slot;
use tokenwhy::version::Version;

use super::oracle::{Oracle, refusal_of};
use super::probe::{self, Probe};
use crate::support::apiserver::minor_version;

const CRASH: &str = "crash";

/// Each row, with its result in this version.
fn rows(version: Version) -> Vec<(Probe, &'static str)> {
    let (mut rows, mut slot) = (Vec::new(), Slot::List);
    for line in include_str!("recorded.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        match line {
            "MAPPINGS" => slot = Slot::List,
            "CLAIM RULES" => slot = Slot::ClaimRule,
            "USER RULES" => slot = Slot::UserRule,
            _ => {
                let mut cells = line.split(" ⇒ ");
                let (text, newest) = (cells.next().unwrap(), cells.next().unwrap());
                let older = cells.map(|cell| cell.strip_prefix("until 1.").unwrap().split_once(": ").unwrap());
                let applicable = older.filter(|(minor, _)| version.minor() <= minor.parse().unwrap()).last();
                rows.push((Probe { text: text.into(), slot }, applicable.map_or(newest, |(_, result)| result)));
            }
        }
    }
    rows
}

fn difference(probe: &Probe, version: Version, expected: &str, seen: &str) -> Option<String> {
    (expected != seen).then(|| format!("{version}: {} ⇒ {seen}, not {expected}\n", probe.text))
}

#[test]
fn tokenwhy_gives_the_recorded_results() {
    let mut differences = String::new();
    for version in Version::all() {
        for (probe, expected) in rows(version) {
            let seen = if probe.crashes(version) {
                CRASH.into()
            } else {
                probe.predict(&probe::claims(), version).to_string()
            };
            differences.extend(difference(&probe, version, expected, &seen));
        }
    }
    assert!(differences.is_empty(), "\n{differences}");
}

#[test]
#[ignore = "needs kube-apiserver"]
fn real_server_gives_the_recorded_cel_results() {
    let version = Version::nearest(minor_version());
    let (crashing, rows): (Vec<_>, Vec<_>) = rows(version).into_iter().partition(|(_, expected)| *expected == CRASH);
    let oracle = Oracle::start(&rows.iter().map(|(probe, _)| probe.clone()).collect::<Vec<_>>());
    let mut differences = String::new();
    for (index, (probe, expected)) in rows.iter().enumerate() {
        let seen = oracle.ask(probe, index, &oracle.claims(index));
        differences.extend(difference(probe, version, expected, &seen.to_string()));
    }
    for (probe, _) in &crashing {
        let crashed = refusal_of(std::slice::from_ref(probe)).is_some_and(|log| log.contains("panic: "));
        differences.extend(difference(probe, version, CRASH, if crashed { CRASH } else { "no crash" }));
    }
    assert!(differences.is_empty(), "\n{differences}");
}
