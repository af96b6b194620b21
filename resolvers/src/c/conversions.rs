//! What it costs to pass a value of one type where another is wanted.

use crate::engine::{Binder, Place, Ty, Type};
use crate::library::Number;
use crate::tree::DefRef;
use spectackle_langspecs::{DefFlags, Literal, Name};

/// What it takes to pass an argument. An overload's cost is the sum over its arguments.
pub(super) mod cost {
    pub const EXACT: u32 = 0;
    /// Adding `const`, or binding the less apt kind of reference.
    pub const ADJUSTED: u32 = 1;
    pub const DEDUCED: u32 = 3;
    pub const PROMOTED: u32 = 6;
    pub const UNKNOWN: u32 = 10;
    pub const CONVERTED: u32 = 14;
    pub const CONSTRUCTED: u32 = 40;
    /// No conversion is in sight, but types from outside the tree may have one.
    pub const DOUBTFUL: u32 = 200;
    pub const IMPOSSIBLE: u32 = 2_000;
}

pub(super) const BRACED_LIST: Name = Name::constant("initializer_list");
const VOID: Name = Name::constant("void");

impl Binder<'_> {
    fn number(&self, place: Place, ty: Ty) -> Option<Number> {
        match self.types.shape(ty) {
            Type::Foreign(name, _) => self.library(place.language()).number(name),
            Type::Literal(Literal::Integer) => Some(Number::I32),
            Type::Literal(Literal::Unsigned) => Some(Number::U32),
            Type::Literal(Literal::Long) => Some(Number::I64),
            Type::Literal(Literal::UnsignedLong) => Some(Number::U64),
            Type::Literal(Literal::Single) => Some(Number::F32),
            Type::Literal(Literal::Float) => Some(Number::F64),
            Type::Literal(Literal::Bool) => Some(Number::Bool),
            Type::Literal(Literal::Char) => Some(Number::Char),
            _ => None,
        }
    }

    pub(super) fn conversion_cost(
        &mut self,
        place: Place,
        wanted: Ty,
        given: Ty,
        may_construct: bool,
    ) -> u32 {
        if self.types.plain(wanted) == self.types.plain(given) && given.is_known() {
            return cost::EXACT;
        }
        let numbers = (self.number(place, wanted), self.number(place, given));
        let library = self.library(place.language());
        let is_enum = |binder: &Self, def| binder.def(def).is(DefFlags::ENUM);
        match (self.types.shape(wanted), self.types.shape(given)) {
            // Few values are such lists without being written in braces.
            (Type::Foreign(BRACED_LIST, _), Type::Unknown | Type::Outside) => cost::CONVERTED,
            (Type::Unknown | Type::Outside, _) | (_, Type::Unknown | Type::Outside) => {
                cost::UNKNOWN
            }
            _ if let (Some(to), Some(from)) = numbers => number_cost(to, from),
            (_, Type::Literal(Literal::Aggregate)) if numbers.0.is_some() => cost::DOUBTFUL,
            (Type::Pointer(_), Type::Literal(Literal::Aggregate)) => cost::DOUBTFUL,
            (Type::Foreign(BRACED_LIST, _), Type::Literal(Literal::Aggregate)) => cost::EXACT,
            (_, Type::Literal(Literal::Aggregate)) => cost::UNKNOWN,
            (Type::Pointer(to) | Type::Array(to), Type::Pointer(from) | Type::Array(from)) => {
                self.pointer_cost(place, to, from)
            }
            (Type::Pointer(_), Type::Literal(Literal::Null)) => cost::PROMOTED,
            (Type::Pointer(to), Type::Literal(Literal::String))
                if self.number(place, to) == Some(Number::Char) =>
            {
                cost::EXACT
            }
            (Type::Pointer(to), Type::Function(..))
                if matches!(self.types.shape(to), Type::Function(..)) =>
            {
                cost::ADJUSTED
            }
            (Type::Pointer(_), Type::Literal(Literal::Integer | Literal::Long)) => cost::DOUBTFUL,
            (_, Type::Pointer(_) | Type::Literal(Literal::String))
                if numbers.0 == Some(Number::Bool) =>
            {
                cost::CONVERTED + 2
            }
            (_, Type::Named(from, _)) if numbers.0.is_some() && is_enum(self, from) => {
                match numbers.0 {
                    _ if !self.def(from).is(DefFlags::OPEN) => cost::IMPOSSIBLE,
                    Some(Number::I32) => cost::PROMOTED,
                    _ => cost::CONVERTED,
                }
            }
            _ if self.is_same_class(wanted, given) => cost::ADJUSTED,
            (Type::Named(to, _), _) if is_enum(self, to) => cost::IMPOSSIBLE,
            (Type::Named(..), _) if let Some(steps) = self.derivation(wanted, given) => {
                cost::PROMOTED + steps
            }
            (Type::Named(to, _), _) if may_construct => {
                self.construction_cost(place, to, wanted, given)
            }
            (Type::Foreign(to, wanted), Type::Foreign(from, given)) if to == from => {
                let (wanted, given) = (self.types.nth(wanted, 0), self.types.nth(given, 0));
                self.pointer_cost(place, wanted, given).min(cost::DOUBTFUL)
            }
            (
                Type::Foreign(name, _),
                Type::Literal(Literal::String) | Type::Pointer(_) | Type::Array(_),
            ) if library.strings.has(name) => cost::CONSTRUCTED,
            (Type::Foreign(name, _), Type::Function(..) | Type::Literal(Literal::Null))
                if numbers.0.is_none() && !library.strings.has(name) =>
            {
                cost::CONSTRUCTED
            }
            (Type::Foreign(name, _), _) | (_, Type::Foreign(name, _)) if !library.is_type(name) => {
                cost::CONSTRUCTED + cost::UNKNOWN
            }
            (Type::Foreign(..), Type::Foreign(..)) if numbers == (None, None) => cost::DOUBTFUL,
            (_, Type::Named(..)) => cost::DOUBTFUL,
            _ => cost::IMPOSSIBLE,
        }
    }

    fn pointer_cost(&mut self, place: Place, to: Ty, from: Ty) -> u32 {
        let constness = match (self.types.is_const(to), self.types.is_const(from)) {
            (true, false) => cost::ADJUSTED,
            (false, true) if to.is_known() => cost::DOUBTFUL,
            _ => cost::EXACT,
        };
        let numbers = (self.number(place, to), self.number(place, from));
        constness
            + match (self.types.shape(to), self.types.shape(from)) {
                (Type::Unknown, _) => cost::DEDUCED,
                (_, Type::Unknown | Type::Outside) => cost::UNKNOWN,
                (to, from) if to == from || (numbers.0.is_some() && numbers.0 == numbers.1) => {
                    cost::EXACT
                }
                (Type::Foreign(VOID, _), _) => cost::CONVERTED,
                _ if self.is_same_class(to, from) => cost::ADJUSTED,
                (Type::Foreign(to, wanted), Type::Foreign(from, given)) if to == from => {
                    let (wanted, given) = (self.types.nth(wanted, 0), self.types.nth(given, 0));
                    self.bounded(|binder| binder.pointer_cost(place, wanted, given))
                }
                (Type::Pointer(to), Type::Pointer(from)) => {
                    self.bounded(|binder| binder.pointer_cost(place, to, from))
                }
                _ => self
                    .derivation(to, from)
                    .map_or(cost::IMPOSSIBLE, |steps| cost::PROMOTED + steps),
            }
    }

    /// The same class, with type arguments that do not contradict each other.
    pub(super) fn is_same_class(&self, a: Ty, b: Ty) -> bool {
        let (Type::Named(a, left), Type::Named(b, right)) =
            (self.types.shape(a), self.types.shape(b))
        else {
            return false;
        };
        let mut pairs = self.types.items(left).iter().zip(self.types.items(right));
        a == b && pairs.all(|(left, right)| left == right || !left.is_known() || !right.is_known())
    }

    /// How far up from `derived` the class `base` is.
    fn derivation(&mut self, base: Ty, derived: Ty) -> Option<u32> {
        let steps = self
            .ancestry(derived)
            .iter()
            .position(|&ancestor| self.is_same_class(ancestor, base))?;
        Some(steps.min(7) as u32)
    }

    fn construction_cost(&mut self, place: Place, class: DefRef, wanted: Ty, given: Ty) -> u32 {
        let mut best = cost::IMPOSSIBLE;
        let mut constructors = self.constructors(class);
        constructors.retain(|&constructor| self.def(constructor).required <= 1);
        for constructor in constructors {
            if !self
                .facts_of(constructor.file)
                .parameters(constructor.def)
                .is_empty()
            {
                let first = self.first_parameter(constructor, wanted);
                best =
                    best.min(cost::CONSTRUCTED + self.conversion_cost(place, first, given, false));
            }
        }
        best
    }
}

fn number_cost(to: Number, from: Number) -> u32 {
    use Number::{Bool, Char, F32, F64, I8, I16, I32, U8, U16};
    match (to, from) {
        _ if to == from => cost::EXACT,
        (I32, Bool | Char | I8 | U8 | I16 | U16) | (F64, F32) => cost::PROMOTED,
        // Arithmetic blurs widths: staying in kind is likelier.
        (F32, F64) => cost::PROMOTED + 1,
        (F32 | F64 | Bool | Char, _) | (_, F32 | F64) => cost::CONVERTED + 1,
        _ => cost::CONVERTED,
    }
}
