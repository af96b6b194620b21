//! Members of structs and classes, through their bases and overloaded operators.

use super::filing::apart_key;
use super::lookup::Wanted;
use crate::engine::{Binder, DefList, Meaning, Operation, Place, Ty, TyList, Type};
use crate::lists::{keep_best, reachable};
use crate::tree::DefRef;
use spectackle_langspecs::{DefFlags, DefKind, List, Name, Term};

/// Bounds how many times `->` is applied to a smart pointer's result.
const ARROW_STEPS: usize = 4;
/// Bounds the bases that are gathered for one class.
pub(super) const MOST_BASES: usize = 64;

impl Binder<'_> {
    pub(super) fn bases(&mut self, class: Ty) -> TyList {
        let Type::Named(def, generics) = self.types.shape(class) else {
            return TyList::new();
        };
        if self.def(def).bases == List::EMPTY {
            return TyList::new();
        }
        if let Some(known) = self.c.bases.get(&class) {
            return known.clone();
        }
        self.c.bases.insert(class, TyList::new());
        // Bases are named from outside the class, whose members they are about to provide.
        let named_owner = self.named_owner(def, generics);
        let place = self.place(self.parent(def), generics);
        let terms = place
            .facts
            .list(self.def(def).bases)
            .iter()
            .filter(|term| term.is_known());
        let mut bases = TyList::new();
        for &term in terms {
            let sibling = match (named_owner, place.facts.term(term)) {
                (Meaning::Type(owner), Term::Name(name)) => {
                    self.class_member(owner, place.facts.name(name), Wanted::Type)
                }
                _ => Meaning::Unknown,
            };
            bases.push(if sibling.is_known() {
                self.type_of(sibling)
            } else {
                self.named_type(place, term)
            });
        }
        self.c.bases.insert(class, bases.clone());
        bases
    }

    /// All the bases of a class, nearest first.
    pub(super) fn ancestry(&mut self, class: Ty) -> TyList {
        reachable(self.bases(class), MOST_BASES, |base| self.bases(base))
    }

    /// A member of a class of the tree, or of the first of its bases that has one.
    pub(super) fn class_member(&mut self, class: Ty, name: Name, wanted: Wanted) -> Meaning {
        let class = self.types.plain(class);
        let Type::Named(def, generics) = self.types.get(class) else {
            return Meaning::Unknown;
        };
        if let Some(&known) = self.c.members.get(&(class, name, wanted)) {
            return known;
        }
        let place = self.place(def, generics);
        let meaning = self.bounded(|binder| {
            if name == binder.name_of(def) {
                return binder.injected_name(def, class);
            }
            let mut own: DefList = binder.members(def, name).into();
            own.retain(|&member| {
                binder.is_wanted(member, wanted) && !binder.c.following.contains(&member)
            });
            if !own.is_empty() {
                return binder.settle(place, own, class, wanted);
            }
            let mut foreign = Meaning::Unknown;
            if wanted == Wanted::Anything
                && let undeclared @ Meaning::Defs(_) = binder.undeclared_member(class, name)
            {
                return undeclared;
            }
            for base in binder.bases(class) {
                match binder.types.shape(base) {
                    Type::Foreign(ty, _)
                        if binder.library(binder.facts.language()).has_member(ty, name) =>
                    {
                        foreign = Meaning::ForeignMember(binder.foreign_member(
                            binder.own_place(),
                            base,
                            name,
                        ));
                    }
                    _ => match binder.class_member(base, name, wanted) {
                        Meaning::Unknown => {}
                        inherited @ Meaning::ForeignMember(_) => foreign = inherited,
                        inherited => return inherited,
                    },
                }
            }
            foreign
        });
        // While a class's bases are being named, it seems to have none.
        if meaning.is_known() || self.c.following.is_empty() {
            self.c.members.insert((class, name, wanted), meaning);
        }
        meaning
    }

    fn has_foreign_base(&mut self, class: Ty) -> bool {
        let ancestry = self.ancestry(class);
        ancestry.iter().all(|base| base.is_known())
            && ancestry
                .iter()
                .any(|&base| matches!(self.types.shape(base), Type::Foreign(..)))
    }

    /// A method that only its definition shows, because a macro declares it.
    fn undeclared_member(&mut self, class: Ty, name: Name) -> Meaning {
        let Type::Named(def, _) = self.types.shape(class) else {
            return Meaning::Unknown;
        };
        let mut bodies: DefList = self.lookup(apart_key(self.name_of(def), name)).into();
        bodies
            .retain(|&body| self.def(body).kind == DefKind::Function && self.could_own(def, body));
        self.found(&bodies, class)
    }

    /// Inside a class, its name means the class with the arguments that it has there.
    fn injected_name(&mut self, def: DefRef, class: Ty) -> Meaning {
        let owner = if self.def(def).own_generics > 0 || self.def(def).outer_generics > 0 {
            class
        } else {
            Ty::UNKNOWN
        };
        self.found(&[def], owner)
    }

    pub(super) fn constructors(&mut self, class: DefRef) -> DefList {
        let mut constructors: DefList = self.members(class, self.name_of(class)).into();
        constructors.retain(|&member| self.def(member).kind == DefKind::Function);
        constructors
    }

    /// `object.name`, where the object has the type `ty`.
    pub(super) fn select(&mut self, place: Place, ty: Ty, name: Name) -> Meaning {
        match self.types.shape(ty) {
            Type::Named(..) => match self.class_member(ty, name, Wanted::Anything) {
                Meaning::Defs(found) => {
                    Meaning::Defs(found.owned_by(self.types.as_const_as(found.owner, ty)))
                }
                Meaning::Unknown if self.has_foreign_base(ty) => {
                    Meaning::ForeignMember(Ty::UNKNOWN)
                }
                other => other,
            },
            Type::Foreign(..) => Meaning::ForeignMember(self.foreign_member(place, ty, name)),
            Type::Outside | Type::Literal(_) => Meaning::OUTSIDE,
            // A property, in Objective-C.
            Type::Pointer(inner) => self.bounded(|binder| binder.select(place, inner, name)),
            _ => Meaning::Unknown,
        }
    }

    /// What `->` reaches from a pointer or from something that acts as one.
    pub(super) fn pointee(&mut self, place: Place, mut ty: Ty) -> Ty {
        for _ in 0..ARROW_STEPS {
            let is_pointer = matches!(self.types.shape(ty), Type::Pointer(_) | Type::Array(_));
            let reached = self.operate(place, Operation::Arrow, ty);
            match self.types.shape(ty) {
                _ if is_pointer => return reached,
                // An undescribed pointer from outside may well point to one of the tree's types.
                Type::Foreign(..) | Type::Outside if reached == Ty::OUTSIDE => return Ty::UNKNOWN,
                _ => ty = reached,
            }
        }
        Ty::UNKNOWN
    }

    /// The result of a member that is called without its arguments mattering.
    fn member_result(&mut self, class: Ty, name: &str) -> Ty {
        let place = self.own_place();
        match self.select(place, class, Name::of(name)) {
            Meaning::Defs(found) => {
                let mut defs = self.def_list(found);
                keep_best(&mut defs, |&def| {
                    self.def(def).is(DefFlags::CONST) == self.types.is_const(class)
                });
                let function = self.found(&defs, found.owner);
                let function = self.type_of(function);
                self.operate(place, Operation::Call, function)
            }
            Meaning::ForeignMember(result) => result,
            _ => Ty::UNKNOWN,
        }
    }

    pub(super) fn overloaded_operation(&mut self, operation: Operation, class: Ty) -> Ty {
        let place = self.own_place();
        let result = match operation {
            Operation::Index => self.member_result(class, "operator[]"),
            Operation::Deref => self.member_result(class, "operator*"),
            Operation::Arrow => self.member_result(class, "operator->"),
            Operation::Call => self.member_result(class, "operator()"),
            Operation::Element | Operation::Entry => {
                let iterator = self.member_result(class, "begin");
                self.operate(place, Operation::Deref, iterator)
            }
        };
        if result.is_known() {
            return result;
        }
        let ancestry = self.ancestry(class);
        let foreign = ancestry
            .into_iter()
            .find(|&base| matches!(self.types.shape(base), Type::Foreign(..)));
        foreign.map_or(Ty::UNKNOWN, |base| self.operate(place, operation, base))
    }
}
