//! Evaluates a checked expression, and keeps the server's account of its cost.

mod access;
mod macros;

use std::sync::Arc;

pub use macros::steps;

use super::Input;
use super::cost::{Meter, NEW_LIST, NEW_MAP};
use super::fault::{Fault, Operand, Outcome, unless_final};
use super::library::{Context, Style};
use super::syntax::{Call, Expr, Item, Node};
use super::value::{Entries, Key, Map, Value};
use crate::version::{Feature, Version};

pub struct Evaluator<'a> {
    input: Value<'a>,
    /// A variable can hold an error, which only matters if it is read.
    pub locals: Vec<Outcome<'a>>,
    pub context: Context<'a>,
    /// Whether faults record the operands that caused them.
    pub explains: bool,
}

/// The value of a literal or conversion whose children are all constants.
pub fn constant_value(expr: &Expr, version: Version) -> Outcome<'static> {
    let operands: Vec<_> = expr.children().into_iter().filter_map(|child| child.constant().cloned()).collect();
    let mut operands = operands.into_iter();
    let mut next = |_| operands.next().ok_or_else(Fault::no_overload);
    match &expr.node {
        Node::List(items) => build_list(items, next),
        Node::Map(entries) => build_map(entries, next),
        Node::Call(call) => call.callee.run(&[next(expr)?], &mut Context::new(version)),
        _ => Err(Fault::no_overload()),
    }
}

fn item_value<'a>(item: &Item, value: Value<'a>) -> Result<Option<Value<'a>>, Fault> {
    match value {
        Value::Optional(content) if item.optional => Ok(content.map(Arc::unwrap_or_clone)),
        _ if item.optional => Err(Fault::error("cannot initialize optional entry from non-optional value")),
        value => Ok(Some(value)),
    }
}

fn build_list<'e, 'a>(items: &'e [Item], mut value_of: impl FnMut(&'e Expr) -> Outcome<'a>) -> Outcome<'a> {
    let mut list = Vec::with_capacity(items.len());
    for item in items {
        list.extend(item_value(item, value_of(&item.value)?)?);
    }
    Ok(Value::new_list(list, false))
}

fn build_map<'e, 'a>(entries: &'e [(Expr, Item)], mut value_of: impl FnMut(&'e Expr) -> Outcome<'a>) -> Outcome<'a> {
    let mut map = Entries::new();
    for (key, item) in entries {
        let key = value_of(key)?;
        match item_value(item, value_of(&item.value)?)? {
            Some(value) => map.insert(Key::new(&key)?, value),
            None => map.remove(&Key::new(&key)?),
        };
    }
    Ok(Value::Map(Map::Made(Arc::new(map))))
}

impl<'a> Evaluator<'a> {
    pub fn new(input: Input<'a>, version: Version) -> Self {
        let input = Value::Map(Map::of_input(input, version.has(Feature::CelLazyInput)));
        Self { input, locals: Vec::new(), context: Context::new(version), explains: false }
    }

    pub fn meter(&mut self) -> &mut Meter {
        &mut self.context.meter
    }

    pub fn eval(&mut self, expr: &'a Expr) -> Outcome<'a> {
        self.eval_at_price(expr, 1)
    }

    /// Reading a variable or a path costs 1, but nothing in a branch of `? :` or between square brackets.
    fn eval_at_price(&mut self, expr: &'a Expr, read_price: u64) -> Outcome<'a> {
        self.meter().work(1)?;
        let outcome = match &expr.node {
            Node::Constant(value) => return Ok(value.borrowed()),
            Node::Input => self.meter().charge(read_price).map(|()| self.input.clone()),
            Node::Local(index) => self.meter().charge(read_price).and_then(|()| self.locals[*index].clone()),
            Node::Access(access) => self.access(access, expr, read_price),
            Node::Call(call) => self.call(call),
            Node::Logic { decisive, terms } => self.logic(*decisive, terms),
            Node::Choice(parts) => {
                self.test(&parts[0]).and_then(|it| self.eval_at_price(&parts[2 - usize::from(it)], 0))
            }
            Node::Macro(it) => self.run_macro(it),
            Node::List(items) => {
                self.meter().charge(NEW_LIST)?;
                self.meter().work_on_elements(items.len())?;
                build_list(items, |item| self.eval(item))
            }
            Node::Map(entries) => {
                self.meter().charge(NEW_MAP)?;
                self.meter().work_on_elements(2 * entries.len())?;
                build_map(entries, |part| self.eval(part).and_then(|it| self.meter().work_on(&it).map(|()| it)))
            }
            Node::Name(_) | Node::Message(_) => Err(Fault::unsure("the expression has not been checked")),
        };
        outcome.map_err(|fault| self.blame(fault, expr, []))
    }

    /// Pins a fault on `expr` and its operands, unless it arose further in.
    #[cold]
    fn blame<'v>(
        &self,
        mut fault: Fault,
        expr: &Expr,
        operands: impl IntoIterator<Item = (&'a Expr, &'v Value<'a>)>,
    ) -> Fault
    where
        'a: 'v,
    {
        if fault.span.is_none() {
            fault.span = Some(expr.span.clone());
            self.describe(&mut fault, operands);
        }
        fault
    }

    fn describe<'v>(&self, fault: &mut Fault, operands: impl IntoIterator<Item = (&'a Expr, &'v Value<'a>)>)
    where
        'a: 'v,
    {
        if self.explains {
            fault.operands.extend(operands.into_iter().map(|(expr, value)| Operand::new(expr, value)));
        }
    }

    fn test(&mut self, condition: &'a Expr) -> Result<bool, Fault> {
        match self.eval(condition)? {
            Value::Bool(holds) => Ok(holds),
            other => Err(self.blame(Fault::no_overload(), condition, [(condition, &other)])),
        }
    }

    /// A decisive term wins over an error in any other.
    fn logic(&mut self, decisive: bool, terms: &'a [Expr]) -> Outcome<'a> {
        let mut undecided = Ok(!decisive);
        for term in terms {
            match self.absorbable(|it| it.test(term))? {
                Ok(holds) if holds == decisive => return Ok(decisive.into()),
                other => undecided = undecided.and(other),
            }
        }
        undecided.map(Value::Bool)
    }

    /// Runs a step whose error may yet be absorbed. Making errors is slow, and the server charges nothing for it.
    fn absorbable<T>(&mut self, step: impl FnOnce(&mut Self) -> Result<T, Fault>) -> Result<Result<T, Fault>, Fault> {
        let outcome = unless_final(step(self))?;
        if let Err(fault) = &outcome {
            let evidence: usize = fault.operands.iter().map(|operand| 50 + 8 * operand.keys.len()).sum();
            self.meter().work(8 + fault.message.len() / 8 + evidence)?;
        }
        Ok(outcome)
    }

    fn call(&mut self, call: &'a Call) -> Outcome<'a> {
        match (&call.arguments[..], call.callee.style()) {
            ([optional, fallback], Style::Fallback { unwraps }) => match self.eval(optional)? {
                Value::Optional(None) => self.eval(fallback),
                Value::Optional(Some(content)) if unwraps => Ok(Arc::unwrap_or_clone(content)),
                other => Ok(other),
            },
            ([only], _) => match unless_final(self.eval(only))? {
                Ok(value) => self.apply(call, &[value]),
                Err(fault) => self.skip(call, &[Value::Null], fault),
            },
            ([left, right], _) if call.callee.evaluates_both() => {
                match (unless_final(self.eval(left))?, unless_final(self.eval(right))?) {
                    (Ok(left), Ok(right)) => self.apply(call, &[left, right]),
                    (Err(fault), right) => self.skip(call, &[Value::Null, right.unwrap_or(Value::Null)], fault),
                    (Ok(left), Err(fault)) => self.skip(call, &[left, Value::Null], fault),
                }
            }
            (all, _) => {
                let mut arguments = Vec::with_capacity(all.len());
                for argument in all {
                    match unless_final(self.eval(argument))? {
                        Ok(value) => arguments.push(value),
                        Err(fault) if arguments.len() + 1 < all.len() => return Err(fault),
                        Err(fault) => {
                            arguments.push(Value::Null);
                            return self.skip(call, &arguments, fault);
                        }
                    }
                }
                self.apply(call, &arguments)
            }
        }
    }

    /// A call whose argument failed is not made, but is paid for.
    fn skip(&mut self, call: &Call, arguments: &[Value<'a>], fault: Fault) -> Outcome<'a> {
        let price = call.callee.price.before(arguments, self.meter())?;
        self.meter().charge(price.saturating_add(call.callee.price.after(None)))?;
        Err(fault)
    }

    fn apply(&mut self, call: &'a Call, arguments: &[Value<'a>]) -> Outcome<'a> {
        arguments.iter().try_for_each(|argument| self.meter().work_on(argument))?;
        let price = call.callee.price.before(arguments, self.meter());
        self.context.pattern = call.callee.pattern.as_ref();
        let made = price.and_then(|price| self.meter().charge(price));
        let mut outcome = made.and_then(|()| call.callee.run(arguments, &mut self.context));
        if let Err(fault) = &mut outcome {
            self.describe(fault, call.arguments.iter().zip(arguments));
        }
        let outcome = unless_final(outcome)?;
        self.meter().charge(call.callee.price.after(outcome.as_ref().ok()))?;
        outcome
    }
}

impl Operand {
    pub fn new(expr: &Expr, value: &Value) -> Self {
        let entries = if let Value::Map(map) = value { map.entries() } else { Vec::new() };
        let keys = entries.iter().map(|(key, _)| key.printed()).collect();
        Self { span: expr.span.clone(), kind: value.kind(), shown: value.shown(), keys }
    }
}
