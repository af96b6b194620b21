//! What a call reaches: a constructor, a method beside a field of its name, or a callable object.

use super::Wanted;
use super::names::guessed;
use super::spaces::CONSTRUCTOR;
use crate::engine::{Binder, DefList, Found, Meaning, Operation, Place, Ty, Type};
use crate::lists::keep_best;
use spectackle_langspecs::scoping::Overloads;
use spectackle_langspecs::{DefFlags, DefKind, Term, TermId, Unary};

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
            DefKind::Type | DefKind::Alias => self.construction(place, found, arguments),
            DefKind::Function => self.overload(place, found, arguments),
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

    /// The method that calling an object means, and the variable that holds the object.
    fn call_of_object(&mut self, place: Place, holder: Found) -> Meaning {
        let ty = self.type_of(Meaning::Defs(holder));
        let query = self.query(
            place.file,
            &self.scoping(place.file).call_method,
            Wanted::Callable,
        );
        // A variable that was set to a type, and not to an object, makes objects.
        let entry = self.first_def(holder);
        let facts = self.facts_of(self.first(holder).file);
        let is_alias = matches!(facts.term(entry.ty), Term::Unary(Unary::TypeOf, value) if facts.term(value).sym().is_some());
        match self.member_of_type(ty, query) {
            Meaning::Defs(method) if !is_alias => {
                let defs: DefList = [method, holder]
                    .iter()
                    .flat_map(|&found| self.defs(found))
                    .copied()
                    .collect();
                self.found(&defs, method.owner)
            }
            _ => Meaning::Defs(holder),
        }
    }

    /// The constructors that suit the arguments, and the type itself.
    fn construction(&mut self, place: Place, named: Found, arguments: &[TermId]) -> Meaning {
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
            let suited = self.suited(place, &constructors, Ty::UNKNOWN, arguments);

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
