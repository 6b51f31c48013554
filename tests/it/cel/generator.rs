//! Random expressions from `grammar.txt`: mostly well typed, some with a wrong type, some with broken syntax.

use std::collections::HashMap;

use fastrand::Rng;
use tokenwhy::cel::Slot;

use super::probe::Probe;

const SPLINTERS: [&str; 24] = [
    "(", ")", "[", "]", "{", "}", ",", ".", "?", ":", "'", "\"", "\\", "-", "!", "=", " ", "r", "b", "0x", "e", "u",
    "//", "`",
];

pub struct Generator {
    rng: Rng,
    /// Each symbol's alternatives.
    grammar: HashMap<&'static str, Vec<&'static str>>,
    /// The macro variables in scope, with the symbols that they can stand for.
    variables: Vec<(&'static str, &'static str)>,
    /// `claims` or `user`
    input: &'static str,
}

impl Generator {
    pub fn new(seed: u64) -> Self {
        let mut grammar = HashMap::<_, Vec<_>>::new();
        for line in include_str!("grammar.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
            let (symbol, alternatives) = line.split_once(" = ").unwrap();
            grammar.entry(symbol).or_default().extend(alternatives.split(" ¦ "));
        }
        Self { rng: Rng::with_seed(seed), grammar, variables: Vec::new(), input: "claims" }
    }

    pub fn probe(&mut self) -> Probe {
        let (slot, symbol, input) = match self.rng.u8(0..10) {
            0 => (Slot::UserRule, "bool", "user"),
            1 | 2 => (Slot::ClaimRule, "bool", "claims"),
            _ => (Slot::List, "mapping", "claims"),
        };
        self.input = input;
        let depth = self.rng.u8(1..=4) + u8::from(slot == Slot::List);
        let text = self.expand(symbol, depth);
        Probe { text: if self.chance(8) { self.damage(&text) } else { text }, slot }
    }

    fn chance(&mut self, percent: u8) -> bool {
        self.rng.u8(0..100) < percent
    }

    fn pick(&mut self, symbol: &str) -> Option<&'static str> {
        self.rng.choice(self.grammar.get(symbol)?).copied()
    }

    fn value(&mut self, symbol: &'static str, depth: u8) -> String {
        let is_type = self.grammar["type"].contains(&symbol);
        let symbol = if is_type && self.chance(3) { self.pick("type").unwrap() } else { symbol };
        let text = self.expand(symbol, depth);
        if is_type && self.chance(6) { format!("dyn({text})") } else { text }
    }

    fn expand(&mut self, symbol: &str, depth: u8) -> String {
        let variable = self.variables.iter().rev().find(|(_, stands_for)| *stands_for == symbol).map(|it| it.0);
        if let Some(name) = variable.filter(|_| self.chance(50)) {
            return name.to_owned();
        }
        let compound = if depth > 0 && self.chance(85) { self.pick(&format!("{symbol}+")) } else { None };
        let from_input = if self.chance(35) { self.pick(&format!("{symbol}@{}", self.input)) } else { None };
        let template = compound.or(from_input).or_else(|| self.pick(symbol)).unwrap();
        let mut pieces = template.split(['«', '»']);
        let mut text = String::new();
        while let Some(literal) = pieces.next() {
            text += literal;
            let Some(hole) = pieces.next() else { break };
            let mut words = hole.split(' ');
            let (symbol, outer) = (words.next().unwrap(), self.variables.len());
            self.variables.extend(words.map(|binding| binding.split_once('=').unwrap()));
            text += &self.value(symbol, depth.saturating_sub(1));
            self.variables.truncate(outer);
        }
        text
    }

    fn damage(&mut self, text: &str) -> String {
        let start = text.floor_char_boundary(self.rng.usize(0..=text.len()));
        let end = text.ceil_char_boundary(start + self.rng.usize(0..2));
        let splinter = if self.chance(70) { self.rng.choice(SPLINTERS).unwrap() } else { "" };
        [&text[..start], splinter, &text[end..]].concat()
    }
}
