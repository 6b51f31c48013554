//! Which names a provider could hand out, found by trying its mapping on made-up claims.

use crate::cel::{Input, Program};
use crate::go::json::{Json, Object};
use crate::identity::Identity;
use crate::settings::provider::{GroupFormat, Mapping, Provider, UserRule};

/// Bounds the claims that are made up.
const MOST_MEMBERS: usize = 16;
/// Stands for any name that a provider may send.
const SAMPLE: &str = "someone@example.com";

#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Username,
    Groups,
}

impl Part {
    pub fn of(self, provider: &Provider) -> &Mapping {
        if self == Self::Username { &provider.username } else { &provider.groups }
    }
}

/// How a claim holds a name: how many objects down, and whether in a list.
type Shape = (usize, bool);

const SHAPES: [Shape; 5] = [(2, true), (1, true), (1, false), (0, true), (0, false)];

/// An expression, and claims that suit it.
struct Probe<'a> {
    program: &'a Program,
    claims: Vec<String>,
    /// Whatever member the expression selects, its name is one of the expression's own words.
    members: Vec<&'a str>,
    shapes: Vec<Shape>,
}

impl<'a> Probe<'a> {
    fn new(program: &'a Program) -> Self {
        let words = program.text().split(|c: char| !c.is_alphanumeric() && !"_-".contains(c));
        let mut members: Vec<_> = words.filter(|word| !word.is_empty()).collect();
        members.sort_unstable();
        members.dedup();
        members.truncate(MOST_MEMBERS);
        let claims = program.claims_read().into_iter().take(MOST_MEMBERS).collect();
        let mut probe = Self { program, claims, members, shapes: SHAPES.to_vec() };
        // Each provider is tried on the names of every other, so shapes that add nothing are dropped first.
        let passes_on = |shape: &Shape| probe.run(*shape, SAMPLE).iter().any(|name| name.contains(SAMPLE));
        let useful: Vec<_> = SHAPES.into_iter().filter(passes_on).collect();
        if !useful.is_empty() {
            probe.shapes = useful;
        }
        probe
    }

    fn run(&self, (depth, is_list): Shape, sent: &str) -> Vec<String> {
        let text = Json::String(sent.to_owned());
        let within = |inner: Json, _| {
            Json::Object(Object(self.members.iter().map(|&key| (key.to_owned(), inner.clone())).collect()))
        };
        let value = (0..depth).fold(if is_list { Json::Array(vec![text]) } else { text }, within);
        let held = |name: &str| if name == "email_verified" { Json::Bool(true) } else { value.clone() };
        let claims = Object(self.claims.iter().map(|name| (name.clone(), held(name))).collect());
        self.program.eval_list(Input::Claims(&claims)).unwrap_or_default()
    }
}

/// One mapping of one provider.
pub struct Minter<'a> {
    pub provider: &'a Provider,
    part: Part,
    probe: Option<Probe<'a>>,
}

impl<'a> Minter<'a> {
    pub fn new(provider: &'a Provider, part: Part) -> Self {
        Self { provider, part, probe: part.of(provider).expression.program.as_ref().map(Probe::new) }
    }

    /// A name such as its users have.
    pub fn sample(&self) -> Option<String> {
        self.names(SAMPLE).into_iter().find(|name| name.contains(SAMPLE))
    }

    /// The names that the mapping makes when every claim that it reads holds `sent`.
    fn names(&self, sent: &str) -> Vec<String> {
        let mapping = self.part.of(self.provider);
        match &self.probe {
            Some(probe) => probe.shapes.iter().flat_map(|&shape| probe.run(shape, sent)).collect(),
            None if self.part == Part::Groups && !mapping.is_set() => Vec::new(),
            None => vec![format!("{}{sent}", mapping.prefix())],
        }
    }

    /// Whether some token from this provider could end up with `name`, past its own user rules.
    pub fn can_mint(&self, name: &str) -> bool {
        // Entra chooses the IDs of groups.
        if self.part == Part::Groups && self.provider.gke().is_some_and(|entry| entry.graph == Some(GroupFormat::Id)) {
            return false;
        }
        let tails = name.match_indices([':', '#']).map(|(at, _)| &name[at + 1..]).take(7);
        let mut sent = tails.chain(name.strip_prefix(self.part.of(self.provider).prefix()));
        sent.any(|sent| self.names(sent).iter().any(|made| made == name)) && self.passes_rules(name.to_owned())
    }

    fn passes_rules(&self, name: String) -> bool {
        let (username, groups) = match self.part {
            Part::Username => (name, Vec::new()),
            Part::Groups => {
                (Self::new(self.provider, Part::Username).names(SAMPLE).pop().unwrap_or_default(), vec![name])
            }
        };
        let user = Identity { username, groups, ..Identity::default() };
        let allows = |rule: &UserRule| {
            rule.expression.program.as_ref().is_some_and(|it| it.eval_rule(Input::User(&user)) != Ok(false))
        };
        self.provider.user_rules.iter().all(allows)
    }
}
