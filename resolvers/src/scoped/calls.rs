//! What a call reaches: a constructor, a method beside a field of its name, or one of overloads.

use super::Wanted;
use super::names::guessed;
use super::spaces::CONSTRUCTOR;
use crate::engine::library::Number;
use crate::engine::{Binder, DefList, Found, Meaning, Operation, Place, Ty, Type, Tys};
use crate::tree::{DefRef, keep_best};
use spectackle_langspecs::scoping::Overloads;
use spectackle_langspecs::{DefFlags, DefKind, Literal, Name, Term, TermId, Unary};

const STRING: Name = Name::constant("String");

/// How well an argument suits a parameter.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    No,
    Maybe,
    Derived,
    Exact,
}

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
        let kind = |binder: &Self, found| binder.def(binder.defs(found)[0]).kind;
        if scoping.methods_apart
            && matches!(kind(self, found), DefKind::Field | DefKind::Variable)
            && let Meaning::Defs(method) = self.meaning_wanting(place, callee, Wanted::Callable)
        {
            found = method;
        }
        let chosen = match kind(self, found) {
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
        let entry = self.def(self.defs(holder)[0]);
        let facts = self.facts_of(self.defs(holder)[0].file);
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
        let mut defs = DefList::from(self.defs(named));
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
            && self.def(self.defs(constructors)[0]).kind == DefKind::Function
        {
            let mut constructors = DefList::from(self.defs(constructors));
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

    fn overload(&mut self, place: Place, found: Found, arguments: &[TermId]) -> Meaning {
        let overloads = self.scoping(place.file).overloads;
        let all = DefList::from(self.defs(found));
        let is_one_name = all
            .iter()
            .all(|&def| self.name_of(def) == self.name_of(all[0]));
        if overloads == Overloads::None && (all.len() == 1 || !is_one_name) {
            return Meaning::Defs(found);
        }
        let mut suited = self.suited(place, &all, found.owner, arguments);
        let mut owner = found.owner;
        if suited.is_empty()
            && overloads == Overloads::Parameters
            && !self.def(all[0]).is(DefFlags::CONSTRUCTOR)
        {
            let name = self.facts_of(all[0].file).text(self.def(all[0]).name);
            let query = self.query(place.file, name, Wanted::Callable);
            for ancestor in self.ancestors_of(found.owner) {
                let inherited = self.own_members(ancestor, query);
                (suited, owner) = (
                    self.suited(place, &inherited, ancestor, arguments),
                    ancestor,
                );
                if !suited.is_empty() {
                    break;
                }
            }
        }
        match suited.is_empty() {
            true if overloads == Overloads::Arity => Meaning::OUTSIDE,
            true if all.len() > 1 && overloads == Overloads::Parameters => Meaning::Unknown,
            true => Meaning::Defs(found),
            false => self.found(&suited, owner),
        }
    }

    /// The functions that take the arguments best; of equals, the nearest.
    fn suited(
        &mut self,
        place: Place,
        functions: &[DefRef],
        owner: Ty,
        arguments: &[TermId],
    ) -> DefList {
        let is_spread = |&argument: &TermId| {
            matches!(place.facts.term(argument), Term::Unary(Unary::Spread, _))
        };
        let generics = if let Type::Named(_, generics) = self.types.shape(owner) {
            generics
        } else {
            Tys::NONE
        };
        let mut ranked = smallvec::SmallVec::<_, 4>::new();
        for &function in functions {
            let (entry, inside) = (self.def(function), self.place(function, generics));
            let parameters = inside.facts.parameters(function.def);
            let is_variadic = entry.is(DefFlags::VARIADIC);
            let counts = usize::from(entry.required) <= arguments.len()
                && (is_variadic || arguments.len() <= parameters.len());
            if !counts && !arguments.iter().any(is_spread) {
                continue;
            }
            let fixed = &parameters[..parameters.len().saturating_sub(usize::from(is_variadic))];
            let mut fits = Vec::new();
            for (&parameter, &argument) in fixed.iter().zip(arguments) {
                let (parameter, argument) =
                    (self.named_type(inside, parameter), self.ty(place, argument));
                fits.push(self.fit(place, argument, parameter));
            }
            if !fits.contains(&Fit::No) {
                let score: usize = fits
                    .iter()
                    .map(|&fit| fit as usize - Fit::Maybe as usize)
                    .sum();
                ranked.push((
                    function,
                    (score, !is_variadic, self.closeness(function, place.file)),
                ));
            }
        }
        keep_best(&mut ranked, |&(_, (score, is_fixed, ..))| (score, is_fixed));
        // Overloads that the arguments do not tell apart all stay; twins elsewhere do not.
        keep_best(&mut ranked, |&(_, (.., closeness))| closeness);
        ranked.into_iter().map(|(function, _)| function).collect()
    }

    fn fit(&mut self, place: Place, argument: Ty, parameter: Ty) -> Fit {
        let library = self.library(place.language());
        let is_basic = |name| name == STRING || library.number(name).is_some();
        let exact_if = |is_exact| if is_exact { Fit::Exact } else { Fit::No };
        match (self.types.shape(argument), self.types.shape(parameter)) {
            (Type::Named(given, _), Type::Named(wanted, _)) if given == wanted => Fit::Exact,
            (Type::Named(..), Type::Named(wanted, _)) => {
                let ancestors = self.ancestors_of(argument);
                let shapes = || ancestors.iter().map(|&ancestor| self.types.shape(ancestor));
                match shapes().any(|shape| matches!(shape, Type::Named(def, _) if def == wanted)) {
                    true => Fit::Derived,
                    false if shapes().any(|shape| shape == Type::Unknown) => Fit::Maybe,
                    false => Fit::No,
                }
            }
            (Type::Foreign(given, _), Type::Foreign(wanted, _)) if given == wanted => Fit::Exact,
            (Type::Foreign(given, _), Type::Foreign(wanted, _))
                if is_basic(given) && is_basic(wanted) =>
            {
                let widens = |name| !matches!(library.number(name), None | Some(Number::Bool));
                if widens(given) && widens(wanted) {
                    Fit::Maybe
                } else {
                    exact_if(library.number(given) == library.number(wanted))
                }
            }
            (Type::Literal(Literal::Null), Type::Foreign(..) | Type::Named(..)) => Fit::Maybe,
            (Type::Literal(literal), Type::Foreign(wanted, _)) if is_basic(wanted) => {
                match (literal, library.number(wanted)) {
                    (Literal::String, number) => exact_if(number.is_none()),
                    (Literal::Bool, number) => exact_if(number == Some(Number::Bool)),
                    (_, None | Some(Number::Bool)) => Fit::No,
                    (Literal::Integer, Some(Number::I32))
                    | (Literal::Float, Some(Number::F64))
                    | (Literal::Char, Some(Number::Char)) => Fit::Exact,
                    (Literal::Float, Some(number)) if number != Number::F32 => Fit::No,
                    (Literal::Integer, Some(Number::I64)) => Fit::Derived,
                    _ => Fit::Maybe,
                }
            }
            (Type::Foreign(given, _), Type::Named(..)) if library.is_type(given) => Fit::No,
            (Type::Array(_), Type::Array(_)) => Fit::Derived,
            (Type::Named(..) | Type::Array(_), Type::Foreign(wanted, _)) if is_basic(wanted) => {
                Fit::No
            }
            (Type::Foreign(given, _), Type::Named(..) | Type::Array(_)) if is_basic(given) => {
                Fit::No
            }
            (
                Type::Literal(Literal::String | Literal::Integer | Literal::Bool),
                Type::Named(..) | Type::Array(_),
            ) => Fit::No,
            _ => Fit::Maybe,
        }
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
