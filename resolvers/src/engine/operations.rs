//! Indexing, dereferencing, iterating and taking apart, for the types that all languages share.

use super::{Binder, Meaning, Place, Ty, Type};
use spectackle_langspecs::{Def, DefFlags, DefKind, Literal, Name};

/// Chains of defined types, such as Go's `type A B`, are followed this far.
const UNDERLYING_STEPS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Operation {
    Index,
    Deref,
    /// What `->` reaches.
    Arrow,
    Element,
    /// The tuple that a loop with an index or key yields.
    Entry,
    Call,
}

impl Operation {
    /// Its name among a library type's members.
    fn symbol(self) -> Name {
        Name::of(match self {
            Self::Index => "[]",
            Self::Deref => "*",
            Self::Arrow => "->",
            Self::Element => "each",
            Self::Entry => "entry",
            Self::Call => "()",
        })
    }
}

impl Binder<'_> {
    /// The type that a defined type is made from, or else the type itself.
    pub fn underlying(&mut self, mut ty: Ty) -> Ty {
        for _ in 0..UNDERLYING_STEPS {
            match self.types.shape(ty) {
                Type::Named(def, generics) if self.def(def).ty.is_known() => {
                    ty = self.named_type(self.place(def, generics), self.def(def).ty);
                }
                _ => break,
            }
        }
        ty
    }

    pub fn operate(&mut self, place: Place, operation: Operation, operand: Ty) -> Ty {
        use Operation::{Arrow, Call, Deref, Element, Entry, Index};
        let operand = self.underlying(operand);
        let integer = self.types.make(Type::Literal(Literal::Integer));
        match (operation, self.types.shape(operand)) {
            (_, Type::Outside) => Ty::OUTSIDE,
            (_, Type::Named(def, _)) => {
                let rules = self.rules(self.def(def).language);
                self.bounded(|binder| rules.operate(binder, operation, operand))
            }
            (_, Type::Foreign(..)) => self.foreign_member(place, operand, operation.symbol()),
            (Deref | Arrow, Type::Pointer(inner) | Type::Array(inner)) => inner,
            (Index, Type::Pointer(inner)) if self.library(place.language()).pointer_arithmetic => {
                inner
            }
            (_, Type::Pointer(inner)) => {
                self.bounded(|binder| binder.operate(place, operation, inner))
            }
            (Index | Element, Type::Array(inner) | Type::Channel(inner))
            | (Index, Type::Map(_, inner)) => inner,
            (Element, Type::Map(key, _)) => key,
            (Entry, Type::Array(inner)) => self.types.tuple(&[integer, inner]),
            (Entry, Type::Map(key, value)) => self.types.tuple(&[key, value]),
            (Entry, Type::Channel(inner)) => self.types.tuple(&[inner]),
            // An iterator function hands its entries to its one parameter.
            (Entry, Type::Function(parameters, _)) => {
                let callback = self.underlying(self.types.nth(parameters, 0));
                match self.types.shape(callback) {
                    Type::Function(entry, _) => self.types.make(Type::Tuple(entry)),
                    _ => Ty::UNKNOWN,
                }
            }
            (Call, Type::Function(_, result)) => result,
            (Deref, Type::Function(..)) => operand,
            _ => Ty::UNKNOWN,
        }
    }

    /// The nth field or element of an aggregate.
    pub fn piece(&mut self, place: Place, whole: Ty, index: usize) -> Meaning {
        let whole = self.underlying(whole);
        let element = match self.types.shape(whole) {
            Type::Named(def, _) => {
                let is_stored = |def: &Def| match def.kind {
                    DefKind::Field => !def.is(DefFlags::STATIC),
                    DefKind::Type => def.is(DefFlags::OPEN) && !def.is(DefFlags::ENUM),
                    _ => false,
                };
                let field = self
                    .children(def)
                    .filter(|(_, def)| is_stored(def))
                    .nth(index);
                return field.map_or(Meaning::Unknown, |(field, _)| self.found(&[field], whole));
            }
            Type::Pointer(inner) => {
                return self.bounded(|binder| binder.piece(place, inner, index));
            }
            Type::Array(element) | Type::Map(_, element) => element,
            Type::Tuple(items) => self.types.nth(items, index),
            Type::Foreign(name, items) if self.library(place.language()).tuples.has(name) => {
                self.types.nth(items, index)
            }
            Type::Foreign(..) => self.operate(place, Operation::Element, whole),
            _ => Ty::UNKNOWN,
        };
        Meaning::Value(self.types.as_const_as(element, whole))
    }
}
