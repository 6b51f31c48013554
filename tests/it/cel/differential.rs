//! Generated expressions, put to tokenwhy and to a real server.

use std::collections::{BTreeMap, HashSet};

use serde_json::Value;
use tokenwhy::cel::{self, Input, Slot};
use tokenwhy::version::Version;

use super::generator::Generator;
use super::oracle::{MOST_PROBES, Oracle, guarded};
use super::probe::{self, Outcome, Probe};
use crate::support::apiserver::minor_version;

const COST_LIMIT: u64 = 1_000_000;
/// One mapping in this many also has its cost measured.
const COST_SAMPLING: usize = 5;

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |value| value.parse().unwrap())
}

/// Distinct expressions. Those that crash the server would hide all others, so `recorded` tries them one by one.
fn generate(seed: u64, count: usize, version: Version) -> Vec<Probe> {
    let (mut generator, mut seen) = (Generator::new(seed), HashSet::new());
    let usable =
        |probe: &Probe| !probe.text.trim().is_empty() && seen.insert(probe.text.clone()) && !probe.crashes(version);
    std::iter::repeat_with(|| generator.probe()).filter(usable).take(count).collect()
}

#[derive(Default)]
struct Tally {
    counts: BTreeMap<&'static str, usize>,
    wrong: Vec<String>,
}

impl Tally {
    fn count(&mut self, label: &'static str) {
        *self.counts.entry(label).or_default() += 1;
    }

    fn compare(&mut self, oracle: &Oracle, probe: &Probe, index: usize, version: Version) {
        let (claims, guarded) = (oracle.claims(index), guarded(probe, index));
        let mut predicted = probe.compile(version).err().unwrap_or_else(|| guarded.predict(&claims, version));
        let mut seen = oracle.ask(probe, index, &claims);
        if let (Outcome::Values(predicted), Outcome::Values(seen)) = (&mut predicted, &mut seen)
            && guarded.compile(version).unwrap().order_is_random(Input::Claims(&probe::object(&claims)))
        {
            predicted.sort();
            seen.sort();
        }
        let label = match (&predicted, &seen) {
            (Outcome::Unsure(why), _) => {
                println!("unsure: {:?}: {why}", probe.text);
                "unsure"
            }
            _ if predicted.to_string() != seen.to_string() => {
                self.wrong
                    .push(format!("{:?} {}\n  tokenwhy: {predicted:?}\n  server:   {seen:?}", probe.slot, probe.text));
                "wrong"
            }
            (Outcome::Error(ours), Outcome::Error(theirs)) if ours != theirs => {
                println!("worded differently: {ours} | {theirs} | {:?}", probe.text);
                "agreed: error, in other words"
            }
            (Outcome::Error(_), _) => "agreed: error",
            (Outcome::Invalid, _) => "agreed: does not compile",
            (Outcome::WrongType, _) => "agreed: wrong type",
            _ => "agreed: value",
        };
        self.count(label);
        if label == "agreed: value" && probe.slot == Slot::List && index.is_multiple_of(COST_SAMPLING) {
            self.compare_cost(oracle, &guarded, index, claims, version);
        }
    }

    /// Pads the cost to exactly the limit, which the server must allow, and to one more, which it must not.
    fn compare_cost(&mut self, oracle: &Oracle, probe: &Probe, index: usize, mut claims: Value, version: Version) {
        let program = probe.compile(version).unwrap();
        let cost = |claims: &Value| program.cost(Input::Claims(&probe::object(claims)));
        claims["pad1"] = "x".repeat(9_995).into();
        claims["pad2"] = "x".repeat(9_985).into();
        let Some(room) = COST_LIMIT.checked_sub(cost(&claims)).filter(|&room| room > 0) else { return };
        let mut exceeds = |extra: u64| {
            claims["pad3"] = "x".repeat((room + extra) as usize * 10 - 5).into();
            oracle.ask(probe, index, &claims).to_string() == "too costly"
        };
        match [exceeds(0), exceeds(1)] {
            [false, true] => self.count("cost: exact"),
            seen => {
                println!("cost differs {seen:?}: {:?}", probe.text);
                self.count("cost: differs");
            }
        }
    }
}

#[test]
#[ignore = "needs kube-apiserver"]
fn real_server_agrees_on_generated_expressions() {
    let (seed, count) = (setting("TOKENWHY_CEL_SEED", 1), setting("TOKENWHY_CEL_COUNT", 400));
    let version = Version::nearest(minor_version());
    let mut tally = Tally::default();
    for probes in generate(seed, count as usize, version).chunks(MOST_PROBES) {
        let oracle = Oracle::start(probes);
        probes.iter().enumerate().for_each(|(index, probe)| tally.compare(&oracle, probe, index, version));
    }
    println!("Kubernetes {version}, seed {seed}, {count} expressions: {:#?}", tally.counts);
    assert!(tally.wrong.is_empty(), "\n{}", tally.wrong.join("\n"));
}

#[test]
fn every_generated_failure_is_explained_and_every_suggestion_works() {
    let (claims, user) = (probe::object(&probe::claims()), probe::user("0"));
    for version in [Version::OLDEST, Version::NEWEST] {
        for probe in generate(setting("TOKENWHY_CEL_SEED", 2), setting("TOKENWHY_CEL_COUNT", 1500) as usize, version) {
            let Probe { text, slot } = &probe;
            let input = if *slot == Slot::UserRule { Input::User(&user) } else { Input::Claims(&claims) };
            let remarks = match cel::compile(text, *slot, version) {
                Ok(program) => Vec::from_iter(program.explain(input)),
                Err(error) => error.problems,
            };
            let outcome = probe.predict(&probe::claims(), version);
            assert_eq!(remarks.is_empty(), matches!(outcome, Outcome::Values(_) | Outcome::Rule(true)), "{text}");
            for remark in remarks {
                assert!(text.get(remark.span.clone()).is_some(), "{text}: {remark:?}");
                assert!(!remark.message.is_empty() && !remark.message.contains(char::is_control), "{text}: {remark:?}");
            }
            if let Some(mended) = cel::suggest(text, *slot, version, Some(input)) {
                let outcome = Probe { text: mended.text, slot: *slot }.predict(&probe::claims(), version);
                assert!(matches!(outcome, Outcome::Values(_) | Outcome::Rule(_)), "{text}: {outcome:?}");
            }
        }
    }
}
