//! Which overload a call means: by the number of its arguments, then by their types.

use super::conversions::cost;
use super::filing::GLOBAL;
use super::linkage::same_parameters;
use crate::engine::{Binder, DefList, Found, Meaning, Place, Ty, Type};
use crate::lists::keep_best;
use crate::tree::DefRef;
use spectackle_langspecs::{Def, DefFlags, DefKind, List, Term, TermId, Unary};
use std::cmp::Reverse;

impl Binder<'_> {
    pub(super) fn choose_overload(
        &mut self,
        place: Place,
        callee: TermId,
        meaning: Meaning,
        arguments: List,
    ) -> Meaning {
        let arguments = place.facts.list(arguments);
        let overloads = self.library(place.language()).overloads;
        let found = match meaning {
            Meaning::Defs(found) => found,
            Meaning::Unknown | Meaning::Foreign(..) if overloads => {
                match self.by_arguments(place, callee, arguments) {
                    Meaning::Defs(found) => found,
                    _ => return meaning,
                }
            }
            _ => return meaning,
        };
        let first = self.first(found);
        // A member template's specializations lie outside its class.
        let has_choice = self.defs(found).len() > 1
            || found.owner.is_known() && matches!(place.facts.term(callee), Term::Instance(..));
        match self.def(first).kind {
            DefKind::Function if overloads && has_choice => {
                let candidates = self.def_list(found);
                self.best_of(place, callee, found, candidates, arguments)
            }
            DefKind::Type | DefKind::Alias if overloads => {
                let class = self.type_of(meaning);
                match self.constructor(place, class, arguments) {
                    Meaning::Unknown => meaning,
                    constructor => constructor,
                }
            }
            _ => Meaning::Defs(found),
        }
    }

    /// Functions in the namespaces of the arguments' types.
    fn by_arguments(&mut self, place: Place, callee: TermId, arguments: &[TermId]) -> Meaning {
        let Term::Name(name) = place.facts.term(callee) else {
            return Meaning::Unknown;
        };
        let mut functions: DefList = self.lookup(GLOBAL.with(place.facts.name(name))).into();
        functions.retain(|&def| self.sees(def.file) && self.def(def).kind == DefKind::Function);
        if functions.is_empty() {
            return Meaning::Unknown;
        }
        let mut spaces = Vec::new();
        for &argument in arguments {
            let ty = self.ty(place, argument);
            let ty = if let Type::Pointer(inner) = self.types.shape(ty) {
                inner
            } else {
                ty
            };
            for class in self.ancestry(ty).into_iter().chain([ty]) {
                if let Type::Named(def, _) = self.types.shape(class) {
                    spaces.push(self.space_of(def));
                }
            }
        }
        functions.retain(|&def| spaces.contains(&self.space_of(def)));
        self.found(&functions, Ty::UNKNOWN)
    }

    pub(super) fn best_of(
        &mut self,
        place: Place,
        callee: TermId,
        found: Found,
        mut candidates: DefList,
        arguments: &[TermId],
    ) -> Meaning {
        keep_best(&mut candidates, |&function| {
            self.def(function).kind != DefKind::Function || self.takes(place, function, arguments)
        });
        if let Term::Instance(_, given) = place.facts.term(callee) {
            // The template that needs no more than the given arguments has nothing left to deduce.
            let count = place.facts.list(given).len();
            keep_best(&mut candidates, |&function| {
                let entry = self.def(function);
                let own = usize::from(entry.own_generics);
                let is_template = own > 0 || entry.is(DefFlags::SPECIALIZATION);
                is_template && (own >= count || own == 0 || entry.is(DefFlags::VARIADIC))
            });
            let given = self.type_list(place, given);
            if let Some(&generic) = candidates.first()
                && let Some((special, _)) = self.specialized(generic, found, &given)
            {
                return self.found(&[special], found.owner);
            }
        }
        if self.are_distinct(&candidates) {
            let is_const = self.types.is_const(found.owner);
            keep_best(&mut candidates, |&function| {
                let passing = self.passing_cost(place, function, found.owner, arguments);
                let entry = self.def(function);
                let receiver = match (is_const, entry.is(DefFlags::CONST)) {
                    (true, false) if !entry.is(DefFlags::STATIC) && found.owner.is_known() => {
                        cost::CONVERTED
                    }
                    (false, true) => cost::ADJUSTED,
                    _ => cost::EXACT,
                };
                (
                    Reverse(passing + receiver),
                    !entry.is(DefFlags::SPECIALIZATION),
                    Reverse(entry.own_generics),
                )
            });
        }
        keep_best(&mut candidates, |&function| {
            !self.def(function).is(DefFlags::SPECIALIZATION)
        });
        match self.found(&candidates, found.owner) {
            Meaning::Defs(chosen)
                if found.guessed
                    || self.are_distinct(&candidates)
                    || self.are_rivals(&candidates) =>
            {
                Meaning::Defs(chosen.as_guess())
            }
            chosen => chosen,
        }
    }

    /// Whether an argument is a temporary, which `T&&` binds and `T&` does not.
    pub(super) fn is_temporary(&mut self, place: Place, argument: TermId) -> bool {
        match place.facts.term(argument) {
            Term::Literal(_)
            | Term::Text(_)
            | Term::This
            | Term::Either(..)
            | Term::Unary(Unary::Address | Unary::Temporary, _) => true,
            Term::Call(callee, _) => match self.meaning(place, callee) {
                Meaning::Defs(found) => {
                    let (function, facts) =
                        (self.first_def(found), self.facts_of(self.first(found).file));
                    !matches!(facts.term(function.ty), Term::Function(_, result) if matches!(facts.term(result), Term::Unary(Unary::Reference, _)))
                }
                // A container hands out its elements, and a smart pointer a fresh pointer.
                Meaning::ForeignMember(result) => {
                    !matches!(self.types.shape(result), Type::Named(..))
                }
                _ => true,
            },
            _ => false,
        }
    }

    /// Whether these are more than declarations and twins of one function.
    pub(super) fn are_distinct(&self, functions: &[DefRef]) -> bool {
        let differs = |&other: &DefRef| {
            self.def(other).kind == DefKind::Function && !same_parameters(self, functions[0], other)
        };
        functions.len() > 1 && functions[1..].iter().any(differs)
    }

    /// Whether templates that are spelled alike stand side by side, so that their constraints decide.
    fn are_rivals(&mut self, functions: &[DefRef]) -> bool {
        functions.array_windows().any(|&[a, b]| {
            let is_template = |def: &Def| def.own_generics > 0 && !def.is(DefFlags::BODYLESS);
            let (first, second) = (self.def(a), self.def(b));
            a.file == b.file
                && is_template(first)
                && is_template(second)
                && !self
                    .whole_file(a.file)
                    .are_exclusive(first.at.line, second.at.line)
        })
    }

    pub(super) fn passing_cost(
        &mut self,
        place: Place,
        function: DefRef,
        owner: Ty,
        arguments: &[TermId],
    ) -> u32 {
        let inside = self.place(function, self.types.generics(owner));
        let declared = self.declared_type(function, inside.generics);
        let Type::Function(types, _) = self.types.get(declared) else {
            return cost::UNKNOWN * arguments.len() as u32;
        };
        let parameters = inside.facts.parameters(function.def);
        let mut total = 0;
        for (index, &argument) in arguments.iter().enumerate() {
            let Some(&parameter) = parameters.get(index) else {
                total += cost::CONSTRUCTED;
                continue;
            };
            let (wanted, given) = (self.types.nth(types, index), self.ty(place, argument));
            total += match wanted.is_known() || !given.is_known() {
                true => self.conversion_cost(place, wanted, given, true),
                false if self.def(function).own_generics > 0 => cost::DEDUCED,
                false => cost::UNKNOWN,
            };
            let is_converted = given.is_known()
                && wanted.is_known()
                && self.types.plain(given) != self.types.plain(wanted);
            let is_temporary = is_converted || self.is_temporary(place, argument);
            total += match inside.facts.term(parameter) {
                Term::Unary(Unary::Temporary, _) if wanted.is_known() && !is_temporary => {
                    cost::DOUBTFUL
                }
                Term::Unary(Unary::Reference, _) if self.types.is_const(wanted) => {
                    u32::from(is_temporary || !self.types.is_const(given)) * cost::ADJUSTED
                }
                Term::Unary(Unary::Reference, _)
                    if wanted.is_known()
                        && (self.types.is_const(given) || self.is_temporary(place, argument)) =>
                {
                    cost::DOUBTFUL
                }
                _ => cost::EXACT,
            };
            total += self.deduced_constness_cost(inside, parameter, given);
        }
        total
    }

    /// Of `const T*` and `T*`, or `const T&` and `T&`, prefers the one as constant as the argument.
    fn deduced_constness_cost(&self, inside: Place, parameter: TermId, given: Ty) -> u32 {
        let (target, given) = match (inside.facts.term(parameter), self.types.shape(given)) {
            (Term::Unary(Unary::Pointer, target), Type::Pointer(given)) => (target, given),
            (Term::Unary(Unary::Reference, target), _) => (target, given),
            _ => return cost::EXACT,
        };
        let (target, is_const) = match inside.facts.term(target) {
            Term::Unary(Unary::Const, inner) => (inside.facts.term(inner), true),
            plain => (plain, false),
        };
        let is_deduced = matches!(target, Term::Generic(index, _)
            if !self.types.nth(inside.generics, index as usize).is_known());
        u32::from(is_deduced && given.is_known() && is_const != self.types.is_const(given))
            * cost::ADJUSTED
    }
}
