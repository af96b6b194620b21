//! The result of a call, with type arguments given or inferred.

use super::{Binder, Found, Meaning, Operation, Place, Ty, TyList, Type, Tys};
use crate::terms::is_spread;
use crate::tree::DefRef;
use spectackle_langspecs::{DefFlags, DefKind, List, Term, TermId, Unary};

impl Binder<'_> {
    /// A generic type with its arguments. A function keeps its meaning; its call reads them.
    pub fn instantiate(&mut self, base: Meaning, arguments: &[Ty]) -> Meaning {
        match base {
            Meaning::Foreign(name, _) => Meaning::Foreign(name, self.types.list(arguments)),
            Meaning::Defs(found) => {
                let def = self.best_known(found);
                if !matches!(self.def(def).kind, DefKind::Type | DefKind::Alias) {
                    return base;
                }
                let (def, generics) = self
                    .specialized(def, found, arguments)
                    .unwrap_or_else(|| (def, self.generics_for(def, found, arguments)));
                let generics = self.types.list(&generics);
                match self.declared(def, generics) {
                    // An alias of a template's name, such as `using std::vector`.
                    Meaning::Foreign(name, Tys::NONE) => {
                        Meaning::Foreign(name, self.types.list(arguments))
                    }
                    declared => declared,
                }
            }
            Meaning::Type(ty) if let Type::Foreign(name, Tys::NONE) = self.types.get(ty) => {
                Meaning::Foreign(name, self.types.list(arguments))
            }
            Meaning::Type(ty) if let Type::Named(def, Tys::NONE) = self.types.get(ty) => {
                let arguments = self.types.list(arguments);
                Meaning::Type(self.types.make(Type::Named(def, arguments)))
            }
            other => other,
        }
    }

    /// Of twin aliases, the first that does not lead to an undescribed type outside the tree.
    fn best_known(&mut self, found: Found) -> DefRef {
        let twins = self.def_list(found);
        let is_described = |&&twin: &&DefRef| {
            let ty = self.declared_type(twin, Tys::NONE);
            !matches!(self.types.shape(ty), Type::Foreign(name, _) if !self.library(self.def(twin).language).is_type(name))
        };
        twins
            .iter()
            .filter(|_| twins.len() > 1)
            .find(is_described)
            .copied()
            .unwrap_or(twins[0])
    }

    /// The specialization that fits the arguments, with its own type parameters bound.
    pub fn specialized(
        &mut self,
        generic: DefRef,
        found: Found,
        arguments: &[Ty],
    ) -> Option<(DefRef, TyList)> {
        if arguments.contains(&Ty::UNKNOWN) {
            return None;
        }
        self.rules(self.def(generic).language)
            .specializations(self, generic)
            .into_iter()
            .find_map(|special| {
                let (inside, patterns) =
                    (self.place(special, Tys::NONE), self.def(special).generics);
                let mut generics = self.generics_for(special, found, &[]);
                if patterns == List::EMPTY && self.def(special).kind == DefKind::Function {
                    // `template <> int f()` leaves its arguments to its type.
                    let asked = self.generics_for(generic, found, arguments);
                    let (asked, own) = (self.types.list(&asked), self.types.list(&generics));
                    let fits =
                        self.declared_type(generic, asked) == self.declared_type(special, own);
                    return fits.then_some((special, generics));
                }
                for (&pattern, &argument) in inside.facts.list(patterns).iter().zip(arguments) {
                    self.infer(inside, pattern, argument, &mut generics);
                }
                let bound = Place {
                    generics: self.types.list(&generics),
                    ..inside
                };
                (self.type_list(bound, patterns).as_slice() == arguments)
                    .then_some((special, generics))
            })
    }

    /// The owner's type arguments, followed by the definition's own as far as they are given.
    fn generics_for(&self, def: DefRef, found: Found, given: &[Ty]) -> TyList {
        let entry = self.def(def);
        let outer = usize::from(entry.outer_generics);
        let mut generics = TyList::from(self.types.items(self.types.generics(found.owner)));
        // A method defined apart from its type declares the type's parameters again.
        if !entry.qualifier.is_known() {
            generics.resize(outer, Ty::UNKNOWN);
        }
        generics.extend(given);
        generics.resize(outer + usize::from(entry.own_generics), Ty::UNKNOWN);
        generics
    }

    /// Whether a function can be given this many arguments.
    pub fn takes_count(&self, function: DefRef, count: usize) -> bool {
        let entry = self.def(function);
        count >= entry.required.into()
            && (count <= self.parameter_count(function) || entry.is(DefFlags::VARIADIC))
    }

    /// Whether the number of a call's arguments leaves a function in the running.
    pub fn takes(&self, place: Place, function: DefRef, arguments: &[TermId]) -> bool {
        self.takes_count(function, arguments.len())
            || arguments
                .iter()
                .any(|&argument| is_spread(place.facts, argument))
    }

    pub(super) fn call(&mut self, place: Place, callee: TermId, arguments: List) -> Ty {
        let meaning = self.meaning(place, callee);
        if let Meaning::Foreign(name, generics) = meaning
            && let Some(result) = self.foreign_call(place, name, generics, arguments)
        {
            return result;
        }
        let constructed = match self.force(meaning) {
            Meaning::Type(ty) => return ty,
            Meaning::ForeignMember(result) => return result,
            Meaning::Foreign(name, generics) if self.library(place.language()).is_type(name) => {
                self.types.make(Type::Foreign(name, generics))
            }
            _ => Ty::UNKNOWN,
        };
        match self
            .rules(place.language())
            .choose(self, place, callee, meaning, arguments)
        {
            Meaning::Defs(found) if self.first_def(found).kind == DefKind::Function => {
                self.result(place, found, callee, arguments)
            }
            Meaning::Defs(found) if self.first_def(found).is(DefFlags::PARAMETERS) => {
                self.type_of(Meaning::Defs(found))
            }
            Meaning::Foreign(..) => constructed,
            chosen => {
                let function = self.type_of(chosen);
                self.operate(place, Operation::Call, function)
            }
        }
    }

    pub fn result(&mut self, place: Place, found: Found, callee: TermId, arguments: List) -> Ty {
        let def = self.first(found);
        let mut generics = self.types.generics(found.owner);
        if self.def(def).own_generics > 0 {
            let given = match place.facts.term(callee) {
                Term::Instance(_, given) => self.type_list(place, given),
                Term::Index(_, given) => TyList::from([self.named_type(place, given)]),
                _ => TyList::new(),
            };
            let mut inferred = self.generics_for(def, found, &given);
            let inside = self.place(def, Tys::NONE);
            for (&parameter, &argument) in inside
                .facts
                .parameters(def.def)
                .iter()
                .zip(place.facts.list(arguments))
            {
                if inferred.contains(&Ty::UNKNOWN) {
                    let argument = self.ty(place, argument);
                    self.infer(inside, parameter, argument, &mut inferred);
                }
            }
            generics = self.types.list(&inferred);
        }
        let inside = self.place(def, generics);
        let Term::Function(_, result) = inside.facts.term(self.def(def).ty) else {
            return Ty::UNKNOWN;
        };
        if self
            .library(inside.language())
            .means_receiver(inside.facts, result)
        {
            return self.types.make(Type::Pointer(found.owner));
        }
        self.named_type(inside, result)
    }

    /// Binds the type parameters in `parameter` to the matching parts of `argument`.
    fn infer(&mut self, place: Place, parameter: TermId, argument: Ty, generics: &mut TyList) {
        let mut pairs = vec![(parameter, argument)];
        let all = |list: List, types: &[Ty]| -> Vec<_> {
            place
                .facts
                .list(list)
                .iter()
                .copied()
                .zip(types.iter().copied())
                .collect()
        };
        while let Some((parameter, argument)) = pairs.pop() {
            let term = place.facts.term(parameter);
            let shape = match term {
                Term::Instance(..) | Term::Generic(..) => argument,
                _ => self.underlying(argument),
            };
            match (term, self.types.shape(shape)) {
                (_, Type::Unknown | Type::Literal(_)) => {}
                (Term::Generic(index, bound), _) => {
                    if let Some(slot @ &mut Ty::UNKNOWN) = generics.get_mut(index as usize) {
                        *slot = self.types.plain(argument);
                        pairs.push((bound, argument));
                    }
                }
                (Term::Unary(Unary::Const | Unary::Reference | Unary::Temporary, inner), _) => {
                    pairs.push((inner, argument))
                }
                (
                    Term::Unary(_, inner),
                    Type::Pointer(part) | Type::Array(part) | Type::Channel(part),
                ) => pairs.push((inner, part)),
                // The element of a variadic parameter.
                (Term::Unary(Unary::Array, inner), _) => pairs.push((inner, argument)),
                (Term::Map(key, value), Type::Map(key_type, value_type)) => {
                    pairs.extend([(key, key_type), (value, value_type)])
                }
                (Term::Function(list, result), Type::Function(types, result_type)) => {
                    pairs.push((result, result_type));
                    pairs.extend(all(list, self.types.items(types)));
                }
                (Term::Instance(_, list), Type::Named(_, types) | Type::Foreign(_, types))
                | (Term::Tuple(list), Type::Tuple(types)) => {
                    pairs.extend(all(list, self.types.items(types)))
                }
                _ => {}
            }
        }
    }
}
