//! Paths such as `claims.a[?'b'].c`. After one optional step, every later step is optional too.

use std::sync::Arc;

use super::Evaluator;
use crate::cel::fault::{Fault, Outcome};
use crate::cel::syntax::{Access, Expr, Node};
use crate::cel::value::{Value, whole_number};

/// How far along a path evaluation has come.
enum Progress<'a> {
    Required(Value<'a>),
    Optional(Value<'a>),
    Absent,
}

impl Value<'_> {
    /// Whether it can stand between square brackets.
    pub fn is_qualifier(&self) -> bool {
        matches!(self, Self::Text(_) | Self::Int(_) | Self::Uint(_) | Self::Double(_) | Self::Bool(_))
    }
}

impl<'a> Evaluator<'a> {
    pub(super) fn access(&mut self, access: &'a Access, expr: &'a Expr, read_price: u64) -> Outcome<'a> {
        let start = self.start(&access.operand, if access.presence_test { 0 } else { read_price })?;
        // Where reading is free, the server skips the last stage of has(), and an optional path gives an optional.
        let gives_bool = access.presence_test && (read_price > 0 || matches!(start, Progress::Required(_)));
        Ok(match self.step(start, access, expr)? {
            end if gives_bool => Value::Bool(!matches!(end, Progress::Absent)),
            Progress::Required(value) => value,
            Progress::Optional(value) => Value::some(Some(value)),
            Progress::Absent => Value::Optional(None),
        })
    }

    fn start(&mut self, operand: &'a Expr, read_price: u64) -> Result<Progress<'a>, Fault> {
        let value = match &operand.node {
            Node::Access(inner) if !inner.presence_test => {
                return self.start(&inner.operand, read_price).and_then(|start| self.step(start, inner, operand));
            }
            Node::Input | Node::Local(_) | Node::Choice(_) => self.eval_at_price(operand, read_price)?,
            _ => self.meter().charge(read_price).and_then(|()| self.eval(operand))?,
        };
        Ok(match value {
            Value::Optional(None) => Progress::Absent,
            Value::Optional(Some(mut content)) => loop {
                // The server goes on with the Go value inside, however many optionals hold it.
                match Arc::unwrap_or_clone(content) {
                    Value::Optional(Some(inner)) => content = inner,
                    Value::Map(map) if map.is_lazy() => return Err(Fault::no_overload()),
                    value => break Progress::Optional(value.unwrapped()),
                }
            },
            value => Progress::Required(value),
        })
    }

    fn step(&mut self, from: Progress<'a>, access: &'a Access, expr: &'a Expr) -> Result<Progress<'a>, Fault> {
        let (holder, optional) = match from {
            Progress::Required(holder) => (holder, access.optional || access.presence_test),
            Progress::Optional(holder) => (holder, true),
            Progress::Absent => return Ok(Progress::Absent),
        };
        let key = self.eval_at_price(&access.key, 0)?;
        let found = self.look_up(&holder, &key);
        if !optional || access.presence_test || matches!(found, Ok(Some(_))) {
            self.meter().charge(1)?;
        }
        let fault = match found {
            Ok(Some(value)) if optional => return Ok(Progress::Optional(value)),
            Ok(Some(value)) => return Ok(Progress::Required(value)),
            Ok(None) if optional => return Ok(Progress::Absent),
            Ok(None) if matches!(holder, Value::List(_)) => {
                Fault::error(format!("index out of bounds: {}", key.printed()))
            }
            Ok(None) => Fault::no_key(&key),
            Err(fault) => fault,
        };
        Err(self.blame(fault, expr, [(&access.operand, &holder), (&access.key, &key)]))
    }

    fn look_up(&mut self, holder: &Value<'a>, key: &Value<'a>) -> Result<Option<Value<'a>>, Fault> {
        match holder {
            _ if !key.is_qualifier() => Err(Fault::error(format!("invalid qualifier type: {}", key.kind().name()))),
            Value::Map(map) => map.find(key, self.meter()),
            Value::List(list) => match whole_number(key).and_then(|index| i64::try_from(index).ok()) {
                Some(index) => match usize::try_from(index) {
                    Ok(index) if index < list.len() => Ok(list.in_order()?.get(index)),
                    _ => Ok(None),
                },
                None if matches!(key, Value::Text(_) | Value::Bool(_)) => {
                    Err(Fault::error(format!("unsupported index type '{}' in list", key.kind().name())))
                }
                None => Err(Fault::error(format!("unsupported index value {} in list", key.printed()))),
            },
            _ => Ok(None),
        }
    }
}
