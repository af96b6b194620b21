//! Which of several functions of one name suit the arguments of a call.

use super::Wanted;
use crate::c;
use crate::engine::{Binder, DefList, Found, Meaning, Place, Ty, Type};
use crate::library::Number;
use crate::lists::keep_best;
use crate::tree::DefRef;
use smallvec::SmallVec;
use spectackle_langspecs::scoping::Overloads;
use spectackle_langspecs::{DefFlags, Literal, TermId};

/// How well an argument suits a parameter.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    No,
    Maybe,
    Derived,
    Exact,
}

impl Binder<'_> {
    pub(super) fn overload(&mut self, place: Place, found: Found, arguments: &[TermId]) -> Meaning {
        let overloads = self.scoping(place.file).overloads;
        let all = self.def_list(found);
        let is_one_name = all
            .iter()
            .all(|&def| self.name_of(def) == self.name_of(all[0]));
        if overloads == Overloads::None && (all.len() == 1 || !is_one_name) {
            return Meaning::Defs(found);
        }
        let mut suited = self.suited(
            place,
            &self.without_caller(place, &all),
            found.owner,
            arguments,
        );
        let mut owner = found.owner;
        if suited.is_empty()
            && overloads == Overloads::Parameters
            && !self.def(all[0]).is(DefFlags::CONSTRUCTOR)
        {
            let name = self.spelled_name(all[0]);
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
            true if (all.len() > 1 || self.is_bridged(all[0]))
                && overloads == Overloads::Parameters =>
            {
                Meaning::Unknown
            }
            true if all[..] == [place.def()] && self.def(all[0]).is(DefFlags::CONSTRUCTOR) => {
                Meaning::Unknown
            }
            true => Meaning::Defs(found),
            false => self.found(&suited, owner),
        }
    }

    /// A constructor that hands over to another does not mean itself.
    pub(super) fn without_caller(&self, place: Place, functions: &[DefRef]) -> DefList {
        let is_caller =
            |&def: &DefRef| def == place.def() && self.def(def).is(DefFlags::CONSTRUCTOR);
        functions
            .iter()
            .copied()
            .filter(|def| !is_caller(def))
            .collect()
    }

    /// The functions that take the arguments best; of equals, the nearest.
    pub(super) fn suited(
        &mut self,
        place: Place,
        functions: &[DefRef],
        owner: Ty,
        arguments: &[TermId],
    ) -> DefList {
        let generics = self.types.generics(owner);
        let mut ranked = SmallVec::<_, 4>::new();
        for &function in functions {
            let (entry, inside) = (self.def(function), self.place(function, generics));
            let parameters = inside.facts.parameters(function.def);
            let is_variadic = entry.is(DefFlags::VARIADIC);
            let takes = match self.is_bridged(function) && c::throws(self, function) {
                true => self.takes_count(function, arguments.len() + 1),
                false => self.takes(place, function, arguments),
            };
            if !takes {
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
        // Labels tell the methods of a bridged class apart, and the facts do not hold them.
        if ranked.len() > 1
            && ranked
                .iter()
                .any(|&(function, _)| self.is_bridged(function))
        {
            return DefList::new();
        }
        // Overloads that the arguments do not tell apart all stay; twins elsewhere do not.
        keep_best(&mut ranked, |&(_, (.., closeness))| closeness);
        ranked.into_iter().map(|(function, _)| function).collect()
    }

    fn fit(&mut self, place: Place, argument: Ty, parameter: Ty) -> Fit {
        let library = self.library(place.language());
        let is_basic = |name| library.strings.has(name) || library.number(name).is_some();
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
                    | (Literal::Long, Some(Number::I64))
                    | (Literal::Single, Some(Number::F32))
                    | (Literal::Float, Some(Number::F64))
                    | (Literal::Char, Some(Number::Char)) => Fit::Exact,
                    (Literal::Single, Some(Number::F64)) => Fit::Derived,
                    (Literal::Float | Literal::Single, Some(number)) if number != Number::F32 => {
                        Fit::No
                    }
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
                Type::Literal(Literal::String | Literal::Integer | Literal::Long | Literal::Bool),
                Type::Named(..) | Type::Array(_),
            ) => Fit::No,
            _ => Fit::Maybe,
        }
    }
}
