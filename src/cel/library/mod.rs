//! The functions of the authenticator's environment: what the checker knows of each, and how each runs.

mod authorization;
mod conversions;
mod format;
mod lists;
mod named_formats;
mod network;
mod operators;
mod optionals;
mod quantities;
mod regex;
mod strings;
mod time;
mod urls;
mod versions;

use std::fmt;

pub use format::{Part, format_parts};
pub use lists::{SORT, sorted_by};
pub use named_formats::NamedFormat;
pub use time::parse_timestamp;

use super::cost::{Meter, Price};
use super::fault::{Fault, Outcome};
use super::types::{Kind, Shape};
use super::value::Value;
use crate::go::regexp::Pattern;
use crate::version::{Feature, Version};

static LIBRARIES: [&[Function]; 14] = [
    operators::FUNCTIONS,
    conversions::FUNCTIONS,
    strings::FUNCTIONS,
    format::FUNCTIONS,
    regex::FUNCTIONS,
    lists::FUNCTIONS,
    optionals::FUNCTIONS,
    time::FUNCTIONS,
    urls::FUNCTIONS,
    network::FUNCTIONS,
    quantities::FUNCTIONS,
    versions::FUNCTIONS,
    named_formats::FUNCTIONS,
    authorization::FUNCTIONS,
];

pub fn all() -> impl Iterator<Item = &'static Function> {
    LIBRARIES.iter().copied().flatten()
}

/// Several libraries can give meanings to one name.
pub fn named(name: &str) -> impl Iterator<Item = &'static Function> {
    all().filter(move |function| function.name == name)
}

type Run = for<'a> fn(&[Value<'a>], &mut Context<'a>) -> Outcome<'a>;

pub struct Function {
    pub name: &'static str,
    pub signatures: &'static [Signature],
    pub since: Option<Feature>,
    style: Style,
    /// Is given as many arguments as one of the signatures has.
    run: Run,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// Runs only if the arguments have the types of a signature.
    Guarded,
    /// Takes what comes, and words its own refusal.
    Unguarded,
    /// `or` and `orValue`, which evaluate their argument only if they need it.
    Fallback { unwraps: bool },
}

#[derive(Debug)]
pub struct Signature {
    pub is_method: bool,
    /// A method's target comes first.
    pub parameters: &'static [Shape],
    pub result: Shape,
}

pub const fn function(parameters: &'static [Shape], result: Shape) -> Signature {
    Signature { is_method: false, parameters, result }
}

pub const fn method(parameters: &'static [Shape], result: Shape) -> Signature {
    Signature { is_method: true, parameters, result }
}

const fn define(name: &'static str, signatures: &'static [Signature], run: Run) -> Function {
    Function { name, signatures, since: None, style: Style::Guarded, run }
}

impl Function {
    const fn since(self, feature: Feature) -> Self {
        Self { since: Some(feature), ..self }
    }

    const fn unguarded(self) -> Self {
        Self { style: Style::Unguarded, ..self }
    }

    pub fn exists_in(&self, version: Version) -> bool {
        self.since.is_none_or(|feature| version.has(feature))
    }
}

impl fmt::Debug for Function {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name)
    }
}

/// What a function has besides its arguments.
pub struct Context<'a> {
    pub version: Version,
    pub meter: Meter,
    /// The call's regular expression, if it is a constant.
    pub pattern: Option<&'a Pattern>,
    /// The last regular expression that was not, and its source.
    recent_pattern: Option<Box<(String, Pattern)>>,
    name: &'static str,
    /// What the chosen signature returns.
    result: Kind,
}

impl Context<'_> {
    pub fn new(version: Version) -> Self {
        Self { version, meter: Meter::default(), pattern: None, recent_pattern: None, name: "", result: Kind::Dyn }
    }

    /// The refusal of an operand that lacks the operator altogether.
    fn unsupported(&self, operand: &Value) -> Fault {
        match operand {
            Value::Text(_) | Value::Duration(_) | Value::Timestamp(_) => Fault::no_overload(),
            _ => Fault::no_overload_of(self.name),
        }
    }
}

/// What the checker has decided about one call.
#[derive(Debug, Default)]
pub struct Callee {
    /// The one overload that fits, or else all of that name, to be tried on the values in turn.
    overloads: Vec<(&'static Function, &'static Signature)>,
    pub price: Price,
    pub pattern: Option<Pattern>,
}

impl Callee {
    pub fn new(functions: &[&'static Function], fitting: &[&'static Signature], version: Version) -> Self {
        let only = if let [only] = fitting { Some(*only) } else { None };
        let all = functions.iter().flat_map(|&function| function.signatures.iter().map(move |it| (function, it)));
        let overloads = all.filter(|(_, signature)| only.is_none_or(|only| std::ptr::eq(only, *signature))).collect();
        let price = functions.first().map_or(Price::One, |function| Price::of(function.name, only, version));
        Self { overloads, price, pattern: None }
    }

    /// The server turns `x in [constants]` into a look-up that costs nothing.
    pub fn use_hash_set(&mut self) {
        self.price = Price::Free;
        self.overloads = vec![(&operators::IN_SET, &operators::IN_SET.signatures[0])];
    }

    pub fn style(&self) -> Style {
        self.overloads.first().map_or(Style::Guarded, |(function, _)| function.style)
    }

    /// Whether the second of two arguments is evaluated even after the first has failed.
    pub fn evaluates_both(&self) -> bool {
        self.overloads.len() == 1 || self.style() == Style::Unguarded
    }

    pub fn run<'a>(&self, arguments: &[Value<'a>], context: &mut Context<'a>) -> Outcome<'a> {
        let takes = |signature: &Signature| {
            signature.parameters.len() == arguments.len()
                && signature.parameters.iter().zip(arguments).all(|(shape, value)| admits(shape, value))
        };
        let unguarded = self.style() == Style::Unguarded || self.pattern.is_some();
        let Some((function, signature)) = self.overloads.iter().find(|(_, signature)| unguarded || takes(signature))
        else {
            let kinds: Vec<_> = arguments.iter().map(|argument| argument.kind().name()).collect();
            let name = self.overloads.first().map_or("", |(function, _)| function.name);
            return Err(Fault::no_overload_of(&format!("{name}({})", kinds.join(", "))));
        };
        (context.name, context.result) = (function.name, signature.result.0);
        (function.run)(arguments, context)
    }
}

/// Of a list, the server looks at the first element only.
fn admits(shape: &Shape, value: &Value) -> bool {
    match (shape, value) {
        (Shape(Kind::List, [element]), Value::List(list)) => list.get(0).is_none_or(|first| admits(element, &first)),
        (Shape(kind, _), _) => kind.is_open() || *kind == value.kind(),
    }
}
