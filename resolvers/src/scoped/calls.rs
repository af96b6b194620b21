//! What a call reaches: a constructor, a method beside a field of its name, or a callable object.

use super::Wanted;
use super::names::guessed;
use super::spaces::CONSTRUCTOR;
use crate::engine::{Binder, DefList, Found, Meaning, Operation, Place, Ty, Type};
use crate::lists::keep_best;
use spectackle_langspecs::scoping::Overloads;
use spectackle_langspecs::{DefFlags, DefKind, Term, TermId};

impl Binder<'_> {
    pub(super) fn called(
        &mut self,
        place: Place,
        callee: TermId,
        meaning: Meaning,
        arguments: &[TermId],
    ) -> Meaning {
        let scoping = self.scoping(place.file);
        let mut found = match meaning {
            Meaning::Defs(found) => found,
            Meaning::Type(ty) if let Type::Named(def, _) = self.types.shape(ty) => {
                let named = self.found(&[def], Ty::UNKNOWN);
                return self.called(place, callee, named, arguments);
            }
            other => return other,
        };
        if scoping.methods_apart
            && matches!(
                self.first_def(found).kind,
                DefKind::Field | DefKind::Variable
            )
            && let Meaning::Defs(method) = self.meaning_wanting(place, callee, Wanted::Callable)
        {
            found = method;
        }
        let chosen = match self.first_def(found).kind {
            DefKind::Type | DefKind::Alias => self.construction(place, callee, found, arguments),
            DefKind::Function => self.overload(place, found, arguments),
            DefKind::Variable | DefKind::Constant
                if let Meaning::Defs(function) = self.held_functions(found) =>
            {
                self.beside_holder(function, found)
            }
            DefKind::Field | DefKind::Variable if !scoping.call_method.is_empty() => {
                self.call_of_object(place, found)
            }
            _ => Meaning::Defs(found),
        };
        if found.guessed {
            guessed(chosen)
        } else {
            chosen
        }
    }

    /// A call through a variable reaches the functions, and uses the variable.
    fn beside_holder(&mut self, functions: Found, holder: Found) -> Meaning {
        let mut defs = self.def_list(functions);
        defs.extend(self.defs(holder));
        let both = self.found(&defs, functions.owner);
        if functions.guessed {
            guessed(both)
        } else {
            both
        }
    }

    /// The method that calling an object means, and the variable that holds the object.
    fn call_of_object(&mut self, place: Place, holder: Found) -> Meaning {
        let ty = self.type_of(Meaning::Defs(holder));
        let query = self.query(
            place.file,
            &self.scoping(place.file).call_method,
            Wanted::Callable,
        );
        match self.member_of_type(ty, query) {
            // A variable that was set to a type, and not to an object, makes objects.
            Meaning::Defs(method) if self.alias_of(self.first(holder)).is_none() => {
                self.beside_holder(method, holder)
            }
            _ => Meaning::Defs(holder),
        }
    }

    /// The constructors that suit the arguments, and the type itself.
    fn construction(
        &mut self,
        place: Place,
        callee: TermId,
        named: Found,
        arguments: &[TermId],
    ) -> Meaning {
        let mut defs = self.def_list(named);
        // A function of the type's name makes its objects.
        let makers: DefList = defs
            .iter()
            .copied()
            .filter(|&def| self.def(def).kind == DefKind::Function)
            .collect();
        defs.retain(|def| !makers.contains(def));
        let ty = self.type_of(Meaning::Defs(named));
        let constructors = match makers.is_empty() {
            true => self.member_of_type(ty, self.query(place.file, CONSTRUCTOR, Wanted::Callable)),
            false => self.found(&makers, Ty::UNKNOWN),
        };
        if let Meaning::Defs(constructors) = constructors
            && self.first_def(constructors).kind == DefKind::Function
        {
            let mut constructors = self.def_list(constructors);
            // A constructor with a name of its own is called by that name.
            let has_own_name =
                |binder: &Self, def| binder.name_of(def) != binder.name_of(binder.parent(def));
            keep_best(&mut constructors, |&def| !has_own_name(self, def));
            let candidates = match place.facts.term(callee) {
                Term::Member(_, object, _) if place.facts.term(object) == Term::This => {
                    self.without_caller(place, &constructors)
                }
                _ => constructors.clone(),
            };
            let suited = self.suited(place, &candidates, Ty::UNKNOWN, arguments);

            let overloads = self.scoping(place.file).overloads != Overloads::None;
            defs.splice(
                0..0,
                if suited.is_empty() && !overloads {
                    constructors
                } else {
                    suited
                },
            );
        }
        self.found(&defs, named.owner)
    }

    /// What calling or indexing an object of one of the tree's types gives.
    pub(super) fn operator_result(&mut self, operation: Operation, operand: Ty) -> Ty {
        let Type::Named(def, _) = self.types.shape(operand) else {
            return Ty::UNKNOWN;
        };
        let scoping = self.scoping(def.file);
        let method = match operation {
            // A variant with fields is called to make a value of its enum.
            Operation::Call if self.def(def).is(DefFlags::ENUM) => return operand,
            Operation::Call if scoping.indexes_by_call => return operand,
            Operation::Call => &scoping.call_method,
            Operation::Index => &scoping.index_method,
            _ => return Ty::UNKNOWN,
        };
        if method.is_empty() {
            return Ty::UNKNOWN;
        }
        let method = self.member_of_type(operand, self.query(def.file, method, Wanted::Callable));
        let method = self.type_of(method);
        if let Type::Function(_, result) = self.types.shape(method) {
            result
        } else {
            Ty::UNKNOWN
        }
    }
}
