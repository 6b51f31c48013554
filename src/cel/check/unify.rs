//! Decides whether two types can be the same, and infers type variables on the way.

use crate::cel::types::{Kind, Type};

/// A short expression can have a type of exponential size, so all work on types draws on this.
const FUEL: usize = 2_000_000;

#[derive(Default)]
pub struct Unifier {
    bindings: Vec<Option<Type>>,
    /// Earlier bindings, to restore when an attempt fails.
    undo: Vec<(usize, Option<Type>)>,
    spent: usize,
}

enum Binding {
    Made,
    Conflict,
    Circular,
}

impl Unifier {
    pub fn is_exhausted(&self) -> bool {
        self.spent > FUEL
    }

    fn spend(&mut self, amount: usize) -> bool {
        self.spent += amount;
        !self.is_exhausted()
    }

    pub fn copy(&mut self, ty: &Type) -> Type {
        if !self.is_exhausted() && self.spend(ty.size()) { ty.clone() } else { Type::default() }
    }

    /// The number of the first of `count` new variables.
    pub fn reserve(&mut self, count: usize) -> u32 {
        self.bindings.resize(self.bindings.len() + count, None);
        (self.bindings.len() - count) as u32
    }

    pub fn variable(&mut self) -> Type {
        Kind::Variable(self.reserve(1)).into()
    }

    fn bound(&mut self, ty: &Type) -> Option<Type> {
        let Kind::Variable(index) = ty.kind else { return None };
        let bound = self.bindings[index as usize].take()?;
        let copy = self.copy(&bound);
        self.bindings[index as usize] = Some(bound);
        Some(copy)
    }

    /// With what is known so far in place of its variables.
    pub fn resolved(&mut self, ty: &Type) -> Type {
        self.substituted(ty, false)
    }

    /// Resolved, with `dyn` for the variables that are left.
    pub fn settled(&mut self, ty: &Type) -> Type {
        self.substituted(ty, true)
    }

    fn substituted(&mut self, ty: &Type, settle: bool) -> Type {
        match self.bound(ty) {
            _ if !self.spend(1) => Type::default(),
            Some(bound) => self.substituted(&bound, settle),
            None if settle && matches!(ty.kind, Kind::Variable(_)) => Type::default(),
            None => Type::of(ty.kind, ty.parameters.iter().map(|it| self.substituted(it, settle)).collect::<Vec<_>>()),
        }
    }

    pub fn accepts(&mut self, left: &Type, right: &Type) -> bool {
        self.accepts_all(std::slice::from_ref(left), std::slice::from_ref(right))
    }

    /// Infers nothing unless every pair fits.
    pub fn accepts_all(&mut self, left: &[Type], right: &[Type]) -> bool {
        let fits = self.unify_all(left, right);
        while let Some((index, earlier)) = self.undo.pop() {
            if !fits {
                self.bindings[index] = earlier;
            }
        }
        fits
    }

    fn unify_all(&mut self, left: &[Type], right: &[Type]) -> bool {
        left.len() == right.len() && left.iter().zip(right).all(|(left, right)| self.unify(left, right))
    }

    fn unify(&mut self, left: &Type, right: &Type) -> bool {
        let loose = |kind: Kind| kind.is_dynamic() || kind == Kind::Error;
        let nullable =
            |kind| matches!(kind, Kind::Null | Kind::Optional | Kind::Object(_) | Kind::Duration | Kind::Timestamp);
        if !self.spend(1) {
            return true;
        }
        match self.bind(right, left) {
            Some(Binding::Made) => return true,
            Some(Binding::Conflict) => return false,
            Some(Binding::Circular) | None => {}
        }
        match (self.bind(left, right), left.kind, right.kind) {
            (Some(binding), ..) => matches!(binding, Binding::Made),
            (_, left, right) if loose(left) || loose(right) => true,
            (_, Kind::Null, other) | (_, other, Kind::Null) => nullable(other),
            (_, Kind::Type, Kind::Type) => true,
            _ => left.kind == right.kind && self.unify_all(&left.parameters, &right.parameters),
        }
    }

    /// `None` when `variable` is none. One that is bound already widens to the more general of the two types.
    fn bind(&mut self, variable: &Type, ty: &Type) -> Option<Binding> {
        let Kind::Variable(index) = variable.kind else { return None };
        let earlier = self.bound(variable);
        let wanted = match &earlier {
            _ if variable == ty || earlier.as_ref() == Some(ty) => return Some(Binding::Made),
            Some(earlier) if !self.unify(ty, earlier) => return Some(Binding::Conflict),
            Some(earlier) => more_general(ty, earlier),
            None => ty,
        };
        if self.occurs(variable, wanted) {
            return Some(if earlier.is_some() { Binding::Made } else { Binding::Circular });
        }
        let wanted = self.copy(wanted);
        self.undo.push((index as usize, self.bindings[index as usize].replace(wanted)));
        Some(Binding::Made)
    }

    fn occurs(&mut self, variable: &Type, within: &Type) -> bool {
        !self.spend(1)
            || variable.kind == within.kind
            || self.bound(within).is_some_and(|bound| self.occurs(variable, &bound))
            || within.parameters.iter().any(|parameter| self.occurs(variable, parameter))
    }
}

pub fn more_general<'t>(first: &'t Type, second: &'t Type) -> &'t Type {
    if covers(first, second) { first } else { second }
}

fn covers(general: &Type, specific: &Type) -> bool {
    let mut parameters = general.parameters.iter().zip(&specific.parameters);
    general.kind.is_open()
        || general.kind == specific.kind && (general.kind == Kind::Type || parameters.all(|(a, b)| covers(a, b)))
}
