//! Which constructor makes an object, whether or not the code spells a call.

use super::conversions::{BRACED_LIST, cost};
use crate::engine::{Binder, DefList, Meaning, Place, Ty, Type};
use crate::tree::DefRef;
use spectackle_langspecs::{DefKind, Role, Site, Term, TermId, Unary};

impl Binder<'_> {
    /// The constructor that a declaration, an initialiser or a braced temporary runs.
    pub(super) fn implied_constructor(&mut self, site: &Site) -> Meaning {
        let place = self.place_of(site);
        let Term::Call(made, arguments) = place.facts.term(site.context) else {
            return Meaning::Unknown;
        };
        let arguments = place.facts.list(arguments);
        let class = match self.meaning(place, made) {
            field @ Meaning::Defs(found) if self.first_def(found).kind == DefKind::Field => {
                let first = self.first(found);
                match self.facts_of(first.file).term(self.def(first).ty) {
                    Term::Unary(Unary::Reference | Unary::Temporary, _) => return Meaning::Unknown,
                    _ => self.type_of(field),
                }
            }
            _ => self.named_type(place, made),
        };
        if site.role == Role::Braced
            && let Some(listed) = self.list_constructor(place, class, arguments)
        {
            return listed;
        }
        // A value of unknown type may well be copied, by a constructor that no one wrote.
        if let &[only] = arguments
            && !self.ty(place, only).is_known()
        {
            return Meaning::Unknown;
        }
        self.constructor(place, class, arguments)
    }

    /// The one defined constructor of `class` that fits the arguments best.
    pub(super) fn constructor(&mut self, place: Place, class: Ty, arguments: &[TermId]) -> Meaning {
        let class = self.types.plain(class);
        let Type::Named(def, _) = self.types.get(class) else {
            return Meaning::Unknown;
        };
        let mut fitting = self.constructors(def);
        fitting.retain(|&constructor| self.takes(place, constructor, arguments));
        if let &[only] = arguments
            && let given = self.ty(place, only)
            && self.is_same_class(class, given)
        {
            if self.is_made_in_place(place, only) {
                return Meaning::Unknown;
            }
            fitting.retain(|&constructor| {
                let first = self.first_parameter(constructor, class);
                self.is_same_class(class, first)
            });
        }
        let Meaning::Defs(found) = self.found(&fitting, class) else {
            return Meaning::Unknown;
        };
        match self.best_of(place, TermId::UNKNOWN, found, fitting, arguments) {
            Meaning::Defs(chosen)
                if !chosen.guessed && !self.definitions(self.first(chosen)).is_empty() =>
            {
                Meaning::Defs(chosen)
            }
            _ => Meaning::Unknown,
        }
    }

    /// Braces prefer a constructor from an `initializer_list`. `None` if there is none for them.
    fn list_constructor(&mut self, place: Place, class: Ty, items: &[TermId]) -> Option<Meaning> {
        let Type::Named(def, _) = self.types.shape(class) else {
            return None;
        };
        let given = self.ty(place, *items.first()?);
        let mut listed: DefList = self.constructors(def);
        listed.retain(|&constructor| {
            let first = self.first_parameter(constructor, class);
            matches!(self.types.shape(first), Type::Foreign(BRACED_LIST, element)
                if self.conversion_cost(place, self.types.nth(element, 0), given, true) < cost::DOUBTFUL)
        });
        (!listed.is_empty()).then(|| match self.are_distinct(&listed) {
            true => Meaning::Unknown,
            false => self.found(&listed, class),
        })
    }

    /// Whether a value is a fresh object, which is never copied into its place.
    fn is_made_in_place(&mut self, place: Place, value: TermId) -> bool {
        match place.facts.term(value) {
            Term::Call(callee, _) if !matches!(self.meaning(place, callee), Meaning::Defs(_)) => {
                false
            }
            _ => self.is_temporary(place, value),
        }
    }

    pub(super) fn first_parameter(&mut self, function: DefRef, owner: Ty) -> Ty {
        let declared = self.declared_type(function, self.types.generics(owner));
        match self.types.get(declared) {
            Type::Function(parameters, _) => self.types.nth(parameters, 0),
            _ => Ty::UNKNOWN,
        }
    }
}
