//! The meaning and the type of a term.

use super::{Binder, Meaning, Operation, Place, Ty, TyList, Type, Tys};
use crate::tree::DefRef;
use spectackle_langspecs::{DefFlags, DefId, DefKind, List, Literal, Term, TermId, Unary};

const MAX_DEPTH: u32 = 64;
const BOUND_NESTING: u32 = 2;
const FUEL: u32 = 20_000;

impl Binder<'_> {
    pub fn refuel(&mut self) {
        self.fuel = FUEL;
    }

    /// Runs a step that may lead to others; past the limits its answer is "unknown".
    pub fn bounded<T: Default>(&mut self, step: impl FnOnce(&mut Self) -> T) -> T {
        if self.depth >= MAX_DEPTH || self.fuel == 0 {
            return T::default();
        }
        self.fuel -= 1;
        self.depth += 1;
        let result = step(self);
        self.depth -= 1;
        result
    }

    #[inline]
    pub fn meaning(&mut self, place: Place, term: TermId) -> Meaning {
        let remembered = place.file == self.file && place.generics == Tys::NONE;
        if remembered && let Some(known) = self.meanings[term.0 as usize] {
            return known;
        }
        let meaning = self.bounded(|binder| binder.evaluate(place, term));
        if remembered {
            self.meanings[term.0 as usize] = Some(meaning);
        }
        meaning
    }

    /// The type that a term is or has.
    pub fn ty(&mut self, place: Place, term: TermId) -> Ty {
        let meaning = self.meaning(place, term);
        self.type_of(meaning)
    }

    /// The meaning of a term before `::`, which no function or variable can hide.
    pub fn scope_meaning(&mut self, place: Place, term: TermId) -> Meaning {
        let meaning = self.meaning(place, term);
        match (meaning, place.facts.term(term)) {
            (Meaning::Defs(found), Term::Name(name))
                if !matches!(
                    self.first_def(found).kind,
                    DefKind::Type | DefKind::Alias | DefKind::Macro
                ) =>
            {
                self.rules(place.language()).type_name(self, place, name)
            }
            _ => meaning,
        }
    }

    /// The meaning of a term that stands for a type, unless the grammar took a value for one.
    pub fn type_meaning(&mut self, place: Place, term: TermId) -> Meaning {
        match self.scope_meaning(place, term) {
            Meaning::Unknown | Meaning::Foreign(..) => self.meaning(place, term),
            meaning => meaning,
        }
    }

    pub fn named_type(&mut self, place: Place, term: TermId) -> Ty {
        let meaning = self.type_meaning(place, term);
        self.type_of(meaning)
    }

    pub fn type_list(&mut self, place: Place, list: List) -> TyList {
        place
            .facts
            .list(list)
            .iter()
            .map(|&term| self.named_type(place, term))
            .collect()
    }

    pub fn type_of(&mut self, meaning: Meaning) -> Ty {
        match self.force(meaning) {
            Meaning::Type(ty) | Meaning::Value(ty) | Meaning::ForeignMember(ty) => ty,
            Meaning::Foreign(name, arguments) => self.types.make(Type::Foreign(name, arguments)),
            _ => Ty::UNKNOWN,
        }
    }

    /// Goes from definitions to the type or value that they define.
    pub fn force(&mut self, meaning: Meaning) -> Meaning {
        let Meaning::Defs(found) = meaning else {
            return meaning;
        };
        if found.is_key {
            return self.piece(self.own_place(), found.owner, 0);
        }
        let generics = self.types.generics(found.owner);
        // Twins may differ in what can be told about them.
        let mut forced = (0..found.len.min(4) as usize)
            .map(|index| self.declared(self.defs(found)[index], generics));
        match forced.find(|&forced| forced.is_known() && forced != Meaning::Value(Ty::UNKNOWN)) {
            Some(Meaning::Value(ty)) if self.first_def(found).kind == DefKind::Field => {
                Meaning::Value(self.types.as_const_as(ty, found.owner))
            }
            other => other.unwrap_or_default(),
        }
    }

    /// What a definition stands for. Never [`Meaning::Defs`].
    pub fn declared(&mut self, def: DefRef, generics: Tys) -> Meaning {
        let entry = self.def(def);
        let generics = if entry.outer_generics == 0 && entry.own_generics == 0 {
            Tys::NONE
        } else {
            generics
        };
        if entry.kind == DefKind::Type {
            return Meaning::Type(self.types.make(Type::Named(def, generics)));
        }
        if let Some(&known) = self.declared.get(&(def, generics)) {
            return known;
        }
        // A definition that depends on itself finds this.
        self.declared.insert((def, generics), Meaning::Unknown);
        let place = self.place(def, generics);
        let parent = self.parent(def);
        let meaning = self.bounded(|binder| match entry.kind {
            DefKind::Alias | DefKind::Macro => {
                let meaning = binder.meaning(place, entry.ty);
                binder.force(meaning)
            }
            DefKind::Constant if binder.def(parent).is(DefFlags::ENUM) => {
                Meaning::Value(binder.types.make(Type::Named(parent, Tys::NONE)))
            }
            _ => Meaning::Value(binder.named_type(place, entry.ty)),
        });
        self.declared.insert((def, generics), meaning);
        meaning
    }

    pub fn declared_type(&mut self, def: DefRef, generics: Tys) -> Ty {
        let meaning = self.declared(def, generics);
        self.type_of(meaning)
    }

    fn evaluate(&mut self, place: Place, term: TermId) -> Meaning {
        let rules = self.rules(place.language());
        match place.facts.term(term) {
            Term::Unknown | Term::Root => Meaning::Unknown,
            Term::This => rules.this(self, place, false),
            Term::Super => rules.this(self, place, true),
            Term::Name(name) => rules.name(self, place, name),
            Term::Member(access, object, name) => rules.member(self, place, object, access, name),
            Term::Builtin(name) => Meaning::Type(
                self.types
                    .make(Type::Foreign(place.facts.name(name), Tys::NONE)),
            ),
            Term::Literal(kind) => Meaning::Value(self.types.make(Type::Literal(kind))),
            Term::Text(_) => Meaning::Value(self.types.make(Type::Literal(Literal::String))),
            Term::Def(def) => self.local_definition(place, place.file.def(def)),
            Term::Generic(index, bound) => match self.types.nth(place.generics, index as usize) {
                Ty::UNKNOWN => Meaning::Type(self.open_parameter(place, index as usize, bound)),
                argument => Meaning::Type(argument),
            },
            Term::Call(callee, arguments) => Meaning::Value(self.call(place, callee, arguments)),
            Term::Instance(base, arguments) => {
                let (base, arguments) =
                    (self.meaning(place, base), self.type_list(place, arguments));
                self.instantiate(base, &arguments)
            }
            Term::Index(object, index) => self.index(place, object, index),
            Term::Unary(op, inner) => self.unary(place, op, inner),
            Term::Nth(all, index) => {
                let all = self.ty(place, all);
                Meaning::Value(match self.types.shape(all) {
                    Type::Tuple(items) => self.types.nth(items, index as usize),
                    _ if index == 0 || all == Ty::OUTSIDE => all,
                    _ => Ty::UNKNOWN,
                })
            }
            Term::Piece(whole, index) => {
                let whole = self.ty(place, whole);
                self.piece(place, whole, index as usize)
            }
            Term::Either(left, right) => Meaning::Value(self.either(place, left, right)),
            Term::Map(key, value) => {
                let map = Type::Map(self.named_type(place, key), self.named_type(place, value));
                Meaning::Type(self.types.make(map))
            }
            Term::Function(parameters, result) => {
                let parameters = self.type_list(place, parameters);
                let function =
                    Type::Function(self.types.list(&parameters), self.named_type(place, result));
                Meaning::Type(self.types.make(function))
            }
            Term::Tuple(items) => match self.type_list(place, items).as_slice() {
                &[only] => Meaning::Type(only),
                items => Meaning::Type(self.types.tuple(items)),
            },
        }
    }

    /// What is known of a type parameter that nothing binds. A method's receiver repeats its
    /// type's parameters without their bounds, and a bound may mention its own parameter.
    fn open_parameter(&mut self, place: Place, index: usize, written: TermId) -> Ty {
        if written.is_known() {
            return self.named_type(place, written);
        }
        let declares = |&def: &DefId| {
            let entry = place.facts.def(def);
            entry.own_generics > 0 && usize::from(entry.outer_generics) <= index
        };
        let Some(def) = place.facts.lineage(place.scope).find(declares) else {
            return Ty::UNKNOWN;
        };
        if self.open_bounds >= BOUND_NESTING || self.library(place.language()).overloads {
            return Ty::UNKNOWN;
        }
        self.open_bounds += 1;
        let mut owner = place.file.def(def);
        if let Some(receiver) = place.facts.last_sym(self.def(owner).qualifier)
            && let Meaning::Defs(found) = self.rules(place.language()).name(self, place, receiver)
        {
            owner = self.first(found);
        }
        let inside = self.place(owner, Tys::NONE);
        let parameter = inside
            .facts
            .list(self.def(owner).generics)
            .get(index.wrapping_sub(self.def(owner).outer_generics.into()));
        let ty = match parameter.map(|&parameter| inside.facts.term(parameter)) {
            Some(Term::Generic(_, bound)) => {
                let meaning = self.bounded(|binder| binder.evaluate(inside, bound));
                self.type_of(meaning)
            }
            _ => Ty::UNKNOWN,
        };
        self.open_bounds -= 1;
        ty
    }

    /// An unnamed type sees the type parameters of the place where it is written.
    fn local_definition(&mut self, place: Place, def: DefRef) -> Meaning {
        self.read(super::children_key(
            self.linker.path_name(def.file),
            self.def(self.parent(def)),
        ));
        match self.def(def).kind {
            DefKind::Type => self.declared(def, place.generics),
            _ => self.found(&[def], Ty::UNKNOWN),
        }
    }

    fn either(&mut self, place: Place, left: TermId, right: TermId) -> Ty {
        let left = self.ty(place, left);
        if !matches!(self.types.get(left), Type::Unknown | Type::Literal(_)) {
            return left;
        }
        let right = self.ty(place, right);
        // `1 + unknown` is no integer: the unknown side may be a pointer.
        match self.types.get(right) {
            Type::Literal(_)
                if left.is_known() && self.types.get(left) != Type::Literal(Literal::Integer) =>
            {
                left
            }
            Type::Literal(_) if !left.is_known() => Ty::UNKNOWN,
            _ => right,
        }
    }

    /// `f[T]` and `T[U]` look like indexing where a grammar cannot tell.
    fn index(&mut self, place: Place, object: TermId, index: TermId) -> Meaning {
        let object = self.meaning(place, object);
        if let Meaning::Defs(found) = object
            && matches!(
                self.first_def(found).kind,
                DefKind::Function | DefKind::Type | DefKind::Alias
            )
        {
            let argument = self.named_type(place, index);
            return self.instantiate(object, &[argument]);
        }
        let object = self.type_of(object);
        Meaning::Value(self.operate(place, Operation::Index, object))
    }

    fn unary(&mut self, place: Place, op: Unary, inner: TermId) -> Meaning {
        let meaning = match op {
            Unary::Local
            | Unary::Copy
            | Unary::Deref
            | Unary::Address
            | Unary::Element
            | Unary::Entry
            | Unary::TypeOf => self.meaning(place, inner),
            _ => self.type_meaning(place, inner),
        };
        let meaning = self.force(meaning);
        let ty = self.type_of(meaning);
        let is_value = matches!(meaning, Meaning::Value(_));
        match op {
            Unary::Reference | Unary::Temporary | Unary::TypeOf => Meaning::Type(ty),
            Unary::Value | Unary::Local => Meaning::Value(ty),
            Unary::Copy => Meaning::Value(self.types.plain(ty)),
            Unary::Spread => Meaning::Unknown,
            Unary::Const if is_value => Meaning::Value(self.types.constant(ty)),
            Unary::Const => Meaning::Type(self.types.constant(ty)),
            Unary::Pointer => Meaning::Type(self.types.make(Type::Pointer(ty))),
            Unary::Array => Meaning::Type(self.types.make(Type::Array(ty))),
            Unary::Channel => Meaning::Type(self.types.make(Type::Channel(ty))),
            Unary::Address => Meaning::Value(self.types.make(Type::Pointer(ty))),
            // In `(*T)(x)` a grammar reads the pointer type as a dereference.
            Unary::Deref if matches!(meaning, Meaning::Type(_) | Meaning::Foreign(..)) => {
                Meaning::Type(self.types.make(Type::Pointer(ty)))
            }
            Unary::Deref => Meaning::Value(self.operate(place, Operation::Deref, ty)),
            Unary::Element => Meaning::Value(self.operate(place, Operation::Element, ty)),
            Unary::Entry => Meaning::Value(self.operate(place, Operation::Entry, ty)),
        }
    }
}
