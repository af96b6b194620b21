//! A type's bases, and the members that it has from them.

use super::spaces::is_set_by_method;
use super::{Query, Wanted};
use crate::engine::{Binder, DefList, Meaning, Ty, TyList, Type};
use spectackle_langspecs::Name;

/// No more of a type's ancestors than this are searched.
const MOST_ANCESTORS: usize = 64;

impl Binder<'_> {
    /// The bases that a type declares, and those that other parts of it and extensions add.
    pub(super) fn scoped_bases(&mut self, ty: Ty) -> TyList {
        let Type::Named(def, generics) = self.types.shape(ty) else {
            return TyList::new();
        };
        if let Some(known) = self.scoped.bases.get(&ty) {
            return known.clone();
        }
        // Looking up a base may ask for the type's members.
        self.scoped.bases.insert(ty, TyList::new());
        let (query, name) = (
            self.query(def.file, "", Wanted::Anything),
            self.folded_name(def),
        );
        let mut parts = DefList::from([def]);
        if query.scoping.reopens_types {
            let others = self.lookup(self.home_of(def).member(name));
            parts.extend(others.iter().copied().filter(|&other| other != def));
        }
        parts.extend(self.added_to(Some(def), name, query));
        let mut bases = TyList::new();
        for part in parts {
            let declared = self.bounded(|binder| {
                binder.type_list(binder.place(part, generics), binder.def(part).bases)
            });
            let is_other =
                |base: &Ty| !matches!(self.types.shape(*base), Type::Named(base, _) if base == def);
            bases.extend(declared.into_iter().filter(is_other));
        }
        self.scoped.bases.insert(ty, bases.clone());
        bases
    }

    /// Depth first and in the order written, but with each type before all of its own bases.
    pub(super) fn ancestors_of(&mut self, ty: Ty) -> TyList {
        let (mut order, mut pending) = (TyList::new(), self.scoped_bases(ty));
        pending.reverse();
        for _ in 0..MOST_ANCESTORS {
            let Some(next) = pending.pop() else { break };
            order.retain(|earlier| *earlier != next);
            order.push(next);
            pending.extend(self.scoped_bases(next).into_iter().rev());
        }
        order
    }

    pub(super) fn own_or_inherited(&mut self, ty: Ty, query: Query) -> Meaning {
        let own = self.own_members(ty, query);
        match own.first() {
            None => self.inherited(ty, query),
            // Setting an inherited property or method declares nothing new.
            Some(&field) if is_set_by_method(self.facts_of(field.file), self.def(field)) => {
                let inherited = self.inherited(ty, query.wanting(Wanted::Callable));
                if matches!(inherited, Meaning::Defs(_)) {
                    inherited
                } else {
                    self.meaning_of(own, ty)
                }
            }
            Some(_) => self.meaning_of(own, ty),
        }
    }

    /// The member of the first ancestor that has one. It is outside the tree if an ancestor is.
    pub(super) fn inherited(&mut self, ty: Ty, query: Query) -> Meaning {
        let mut otherwise = Meaning::Unknown;
        for ancestor in self.ancestors_of(ty) {
            let own = self.own_members(ancestor, query);
            if !own.is_empty() {
                return self.meaning_of(own, ancestor);
            }
            if !matches!(self.types.shape(ancestor), Type::Named(..) | Type::Unknown) {
                otherwise = Meaning::ForeignMember(Ty::UNKNOWN);
            }
        }
        otherwise
    }

    /// The methods that a method inherited from outside the tree is known to call.
    pub(super) fn delegated(&mut self, ty: Ty, query: Query) -> Meaning {
        let mut methods = DefList::new();
        for (base, table) in &query.scoping.delegates {
            let Some(names) = table.get(query.text) else {
                continue;
            };
            let ancestors = self.ancestors_of(ty);
            let is_base = |&ancestor: &Ty| matches!(self.types.shape(ancestor), Type::Foreign(name, _) if name == Name::of(base));
            if !ancestors.iter().any(is_base) {
                continue;
            }
            for name in names {
                if let Meaning::Defs(found) = self.own_or_inherited(ty, query.named(name)) {
                    methods.extend(self.defs(found));
                }
            }
        }
        self.found(&methods, ty)
    }
}
