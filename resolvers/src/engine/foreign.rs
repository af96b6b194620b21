//! The types that code outside the tree yields, by the formulas of a `library.toml`.

use super::{Binder, Operation, Place, Ty, TyList, Type, Tys};
use crate::library::Formula;
use spectackle_langspecs::{List, Name, TermId};

/// What the parts of a formula stand for.
struct Operands<'a> {
    itself: Ty,
    generics: Tys,
    arguments: &'a [TermId],
}

impl Binder<'_> {
    /// The type of a member of a type from outside the tree.
    pub fn foreign_member(&mut self, place: Place, owner: Ty, member: Name) -> Ty {
        let Type::Foreign(name, generics) = self.types.shape(owner) else {
            return Ty::OUTSIDE;
        };
        match self.library(place.language()).member(name, member) {
            Some(formula) => {
                let operands = Operands {
                    itself: owner,
                    generics,
                    arguments: &[],
                };
                self.formula(place, formula, &operands)
            }
            // Without type arguments, nothing in it can be of the tree's types.
            None if generics == Tys::NONE => Ty::OUTSIDE,
            None => Ty::UNKNOWN,
        }
    }

    pub(super) fn foreign_call(
        &mut self,
        place: Place,
        name: Name,
        generics: Tys,
        arguments: List,
    ) -> Option<Ty> {
        let formula = self.library(place.language()).function(name)?;
        let operands = Operands {
            itself: Ty::UNKNOWN,
            generics,
            arguments: place.facts.list(arguments),
        };
        Some(self.formula(place, formula, &operands))
    }

    fn formula(&mut self, place: Place, formula: &Formula, operands: &Operands) -> Ty {
        let argument = |binder: &mut Self, index: usize| {
            operands
                .arguments
                .get(index)
                .map_or(Ty::UNKNOWN, |&term| binder.ty(place, term))
        };
        match formula {
            Formula::Itself => operands.itself,
            Formula::Generic(index) => self.types.nth(operands.generics, *index),
            Formula::Content(index) => self
                .types
                .as_const_as(self.types.nth(operands.generics, *index), operands.itself),
            Formula::Argument(index) => argument(self, *index),
            Formula::Result => {
                self.operate(place, Operation::Call, self.types.nth(operands.generics, 0))
            }
            Formula::Pointer(inner) => {
                let inner = self.formula(place, inner, operands);
                self.types.make(Type::Pointer(inner))
            }
            Formula::Named(name, arguments) => {
                let arguments: TyList = arguments
                    .iter()
                    .map(|argument| self.formula(place, argument, operands))
                    .collect();
                let arguments = self.types.list(&arguments);
                self.types.make(if *name == Name::EMPTY {
                    Type::Tuple(arguments)
                } else {
                    Type::Foreign(*name, arguments)
                })
            }
        }
    }
}
