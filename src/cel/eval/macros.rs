//! Runs the macros directly. The figures charged are what the server pays for the loops that it expands them to.

use std::sync::Arc;

use super::Evaluator;
use crate::cel::cost::{Meter, NEW_LIST, Price};
use crate::cel::fault::{Fault, Outcome, unless_final};
use crate::cel::library::sorted_by;
use crate::cel::syntax::{Form, Macro};
use crate::cel::value::{Entries, Key, List, Map, Value};

/// What a loop's variables take, turn by turn.
pub enum Steps<'a> {
    Elements(List<'a>),
    Numbered(List<'a>),
    Entries(Vec<(Value<'a>, Outcome<'a>)>),
}

/// `None` when `range` is neither a list nor a map.
pub fn steps<'a>(it: &Macro, range: &Value<'a>, meter: &mut Meter) -> Result<Option<Steps<'a>>, Fault> {
    Ok(Some(match range {
        Value::List(list) if it.variables.len() == 2 => Steps::Numbered(list.in_order()?.clone()),
        Value::List(list) => Steps::Elements(list.clone().unwrapped()),
        // Where a map gives its keys, a lazy object gives its values, and the second variable looks those up.
        Value::Map(map) if map.is_lazy() => {
            let mut entries = Vec::new();
            for (key, _) in map.metered_entries(meter)? {
                let unreachable = || Fault::unsure("a claim's name holds what the server takes for a broken escape");
                let value = map.find(&key, meter)?.ok_or_else(unreachable)?;
                let second = unless_final(map.find(&value, meter))?;
                let second = second.and_then(|found| found.ok_or_else(|| Fault::no_key(&value)));
                entries.push((value, second));
            }
            Steps::Entries(entries)
        }
        Value::Map(map) => {
            let entries = map.clone().unwrapped().metered_entries(meter)?;
            Steps::Entries(entries.into_iter().map(|(key, value)| (key, Ok(value))).collect())
        }
        _ => return Ok(None),
    }))
}

impl<'a> Steps<'a> {
    pub fn count(&self) -> usize {
        match self {
            Self::Elements(list) | Self::Numbered(list) => list.len(),
            Self::Entries(entries) => entries.len(),
        }
    }

    fn is_shuffled(&self) -> bool {
        match self {
            Self::Elements(list) | Self::Numbered(list) => list.quirks().shuffled,
            Self::Entries(_) => true,
        }
    }

    /// Sets the variables for one turn. They follow the first `outer` locals.
    pub fn bind(&self, turn: usize, it: &Macro, locals: &mut Vec<Outcome<'a>>, outer: usize) {
        locals.truncate(outer);
        match self {
            Self::Elements(list) => locals.extend(list.get(turn).map(Ok)),
            Self::Numbered(list) => {
                locals.extend([Some(Value::Int(turn as i64)), list.get(turn)].into_iter().flatten().map(Ok))
            }
            Self::Entries(entries) => {
                let (first, second) = &entries[turn];
                locals.push(Ok(first.clone()));
                locals.extend((it.variables.len() == 2).then(|| second.clone()));
            }
        }
    }
}

/// A value that the server has bound to a name. It takes an empty list for a loop's accumulator, and starts a new one.
fn rebound(value: Value) -> Value {
    if value.list().is_ok_and(List::is_empty) { Value::new_list(Vec::new(), false) } else { value }
}

impl<'a> Evaluator<'a> {
    pub(super) fn run_macro(&mut self, it: &'a Macro) -> Outcome<'a> {
        let (outer, cost_before) = (self.locals.len(), self.meter().cost);
        let range = self.eval(&it.range)?;
        let outcome = match it.form {
            Form::OptMap | Form::OptFlatMap => {
                let range_cost = self.meter().cost - cost_before;
                self.map_optional(it, range, range_cost)
            }
            _ => self.run_loop(it, range),
        };
        self.locals.truncate(outer);
        outcome
    }

    fn map_optional(&mut self, it: &'a Macro, range: Value<'a>, range_cost: u64) -> Outcome<'a> {
        let Value::Optional(content) = range else {
            let fault = Fault::no_overload_of(&format!("hasValue({})", range.kind().name()));
            return Err(self.blame(fault, &it.range, [(&it.range, &range)]));
        };
        let Some(content) = content else { return self.meter().charge(2).map(|()| Value::Optional(None)) };
        let binding = if it.evaluates_twice { range_cost + 1 } else { 0 };
        self.meter().charge(binding + 1 + u64::from(it.form == Form::OptMap))?;
        self.locals.push(Ok(rebound(Arc::unwrap_or_clone(content))));
        let result = self.eval(&it.body)?;
        Ok(if it.form == Form::OptMap { Value::some(Some(result)) } else { result })
    }

    fn run_loop(&mut self, it: &'a Macro, range: Value<'a>) -> Outcome<'a> {
        let Some(steps) = steps(it, &range, self.meter())? else {
            let (initial, rest) = range.kind().short_name().split_at(1);
            let fault = Fault::error(format!("got 'types.{}{rest}', expected iterable type", initial.to_uppercase()));
            return Err(self.blame(fault, &it.range, [(&it.range, &range)]));
        };
        // Reading the result.
        self.meter().charge(1)?;
        match it.form {
            Form::All | Form::Exists => self.quantify(it, &steps),
            Form::ExistsOne => {
                let mut count = 0;
                self.each_turn(it, &steps, |this| {
                    let holds = this.test(&it.body)?;
                    count += usize::from(holds);
                    this.meter().charge(2 * u64::from(holds))
                })?;
                self.meter().charge(1).map(|()| Value::Bool(count == 1))
            }
            Form::TransformMap | Form::TransformMapEntry => self.collect_map(it, &steps),
            Form::SortBy => {
                let keys = unless_final(self.collect_list(it, &steps))?;
                let price = if it.keys_are_typed { Price::AllPairs } else { Price::One }
                    .before(&[keys.clone().unwrap_or(Value::Null)], self.meter())?;
                self.meter().charge(price + 2)?;
                sorted_by(rebound(range).list()?, keys?.list()?, self.meter())
            }
            _ => self.collect_list(it, &steps),
        }
    }

    fn quantify(&mut self, it: &'a Macro, steps: &Steps<'a>) -> Outcome<'a> {
        let (outer, decisive) = (self.locals.len(), it.form == Form::Exists);
        let condition_price = 2 + u64::from(decisive);
        let mut undecided = Ok(!decisive);
        for turn in 0..steps.count() {
            steps.bind(turn, it, &mut self.locals, outer);
            self.meter().charge(condition_price + 1)?;
            match self.absorbable(|this| this.test(&it.body))? {
                Ok(holds) if holds == decisive => {
                    self.meter().charge(if turn + 1 < steps.count() { condition_price } else { 0 })?;
                    return Ok(decisive.into());
                }
                other => undecided = undecided.and(other),
            }
        }
        undecided.map(Value::Bool)
    }

    /// Runs `step` on each turn that passes the filter. Like the server, it goes on after an error.
    fn each_turn(
        &mut self,
        it: &'a Macro,
        steps: &Steps<'a>,
        mut step: impl FnMut(&mut Self) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let (outer, mut so_far) = (self.locals.len(), Ok(()));
        for turn in 0..steps.count() {
            steps.bind(turn, it, &mut self.locals, outer);
            let passes = it.filter.as_ref().map_or(Ok(Ok(true)), |filter| self.absorbable(|this| this.test(filter)))?;
            match passes {
                Ok(true) => so_far = so_far.and(self.absorbable(&mut step)?),
                Ok(false) => {}
                Err(fault) => so_far = Err(fault),
            }
        }
        so_far
    }

    fn collect_list(&mut self, it: &'a Macro, steps: &Steps<'a>) -> Outcome<'a> {
        let price = 2 + if it.body.constant().is_some() { 0 } else { NEW_LIST };
        let mut items = Vec::with_capacity(if it.filter.is_none() { steps.count() } else { 0 });
        self.each_turn(it, steps, |this| {
            this.meter().charge(price)?;
            items.push(this.eval(&it.body)?);
            Ok(())
        })?;
        Ok(Value::new_list(items, steps.is_shuffled() && it.body.constant().is_none()))
    }

    fn collect_map(&mut self, it: &'a Macro, steps: &Steps<'a>) -> Outcome<'a> {
        let (outer, mut map) = (self.locals.len(), Entries::new());
        self.each_turn(it, steps, |this| {
            this.meter().charge(2 + u64::from(it.form == Form::TransformMap))?;
            let entries = match this.eval(&it.body)? {
                value if it.form == Form::TransformMap => vec![(this.locals[outer].clone()?, value)],
                Value::Map(entries) if !entries.is_lazy() => entries.unwrapped().metered_entries(this.meter())?,
                _ => return Err(Fault::no_overload_of("@mapInsert")),
            };
            for (key, value) in entries {
                this.meter().work_on(&key)?;
                if Key::find_in(&map, &key)?.is_some() {
                    return Err(Fault::error(format!("insert failed: key {} already exists", key.printed())));
                }
                map.insert(Key::new(&key)?, value);
            }
            Ok(())
        })?;
        Ok(Value::Map(Map::Made(Arc::new(map))))
    }
}
