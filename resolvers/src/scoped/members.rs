//! The members of modules, types and objects: their own, or added from outside.

use super::names::guessed;
use super::spaces::{CONSTRUCTOR, Space, extended, name_of};
use super::{Query, Wanted};
use crate::c;
use crate::engine::{Binder, DefList, Meaning, Place, Ty, Type, Tys};
use crate::lists::keep_best;
use crate::tree::{DefRef, FileId};
use spectackle_langspecs::{Access, Binding, DefKind, List, Name, Term, TermId};

/// A library type that has this member lends out the members of what it holds.
const POINTEE: Name = Name::constant("->");

impl Binder<'_> {
    pub(super) fn scoped_member(
        &mut self,
        place: Place,
        object: TermId,
        access: Access,
        query: Query,
    ) -> Meaning {
        let whole = match (access, place.facts.term(object)) {
            (Access::Tag, Term::Unknown) => {
                return self.scoped_name(place, query.wanting(Wanted::Container));
            }
            (Access::Tag, Term::Def(nested)) => {
                let nested = self.members(place.file.def(nested), Name::EMPTY).into();
                return self.meaning_of(nested, Ty::UNKNOWN);
            }
            (Access::Tag, _) => {
                let ty = self.ty(place, object);
                return self
                    .member_of_type(ty, query.named(CONSTRUCTOR))
                    .or_else(|| Meaning::OUTSIDE);
            }
            (_, Term::Root) => Space::root(query.scoping).meaning(),
            (_, Term::Super) => {
                let this = self.object_at_hand(place);
                let this = self.type_of(this);
                return self.inherited(this, query);
            }
            (Access::Scope, Term::Member(Access::Scope, ..)) => {
                let whole = self.meaning(place, object);
                let is_function = matches!(whole, Meaning::Defs(found) if self.first_def(found).kind == DefKind::Function);
                if is_function {
                    self.meaning_wanting(place, object, Wanted::Container)
                } else {
                    whole
                }
            }
            _ => self.meaning(place, object),
        };
        // The library may know a function of an outside type, as it does `Box::new`.
        if let (Meaning::Foreign(..), Access::Scope, Some(owner)) =
            (whole, access, place.facts.last_sym(object))
        {
            let function = Name::of(format!("{}::{}", place.facts.text(owner), query.text));
            if self.library(query.language).is_standard(function) {
                return Meaning::Foreign(function, Tys::NONE);
            }
        }
        self.member_of(whole, query, place.file)
    }

    pub(super) fn member_of(&mut self, whole: Meaning, query: Query, from: FileId) -> Meaning {
        match whole {
            Meaning::Unknown => Meaning::Unknown,
            Meaning::Space(space) => {
                self.exported(Space(space), query, from).or_else(|| {
                    match self.whole_module(Space(space), query, from) {
                        whole @ Meaning::Defs(_) => self.member_of(whole, query, from),
                        _ => Meaning::Unknown,
                    }
                })
            }
            Meaning::Foreign(name, Tys::NONE) => {
                let added = self.added_to(None, name, query);
                self.found(&added, Ty::UNKNOWN)
                    .or_else(|| Meaning::Foreign(query.name, Tys::NONE))
            }
            Meaning::Defs(found) => {
                let owner = self.first(found);
                let mut member = Meaning::Unknown;
                if self.def(owner).kind != DefKind::Type {
                    let added = self.added_to(Some(owner), self.folded_name(owner), query);
                    member = self.found(&added, Ty::UNKNOWN);
                }
                member = member.or_else(|| self.member_of_value(whole, query));
                if found.guessed {
                    guessed(member)
                } else {
                    member
                }
            }
            _ => self.member_of_value(whole, query),
        }
    }

    fn member_of_value(&mut self, value: Meaning, query: Query) -> Meaning {
        let ty = self.type_of(value);
        self.member_of_type(ty, query)
    }

    pub(super) fn member_of_type(&mut self, ty: Ty, query: Query) -> Meaning {
        let library = self.library(query.language);
        let place = self.own_place();
        match self.types.shape(ty) {
            Type::Named(def, _)
                if matches!(self.def(def).kind, DefKind::File | DefKind::Namespace) =>
            {
                let space = self.space_in(def);
                self.exported(space, query, def.file)
            }
            Type::Named(..) | Type::Tuple(_) if let Ok(index) = query.text.parse() => {
                Meaning::Value(self.nth_field(ty, index))
            }
            Type::Named(def, _) => match self.own_or_inherited(ty, query) {
                Meaning::Defs(found) if self.is_bridged(self.first(found)) => {
                    Meaning::Defs(found.as_guess())
                }
                Meaning::Defs(found) => Meaning::Defs(found),
                _ if query.text == query.scoping.construct_with => self.found(&[def], Ty::UNKNOWN),
                outside @ Meaning::ForeignMember(_) => {
                    self.delegated(ty, query).or_else(|| outside)
                }
                other => other,
            },
            Type::Foreign(name, _)
                if query
                    .scoping
                    .opaque_types
                    .iter()
                    .any(|opaque| Name::of(opaque) == name) =>
            {
                Meaning::Unknown
            }
            Type::Foreign(name, _)
                if !library.has_member(name, query.name) && library.has_member(name, POINTEE) =>
            {
                let pointee = self.foreign_member(place, ty, POINTEE);
                self.bounded(|binder| binder.member_of_type(pointee, query))
            }
            Type::Foreign(name, _) => {
                let added = self.added_to(None, name, query);
                self.found(&added, ty)
                    .or_else(|| Meaning::ForeignMember(self.foreign_member(place, ty, query.name)))
            }
            Type::Array(element) => {
                let array = Type::Foreign(
                    Name::of(&query.scoping.array_type),
                    self.types.list(&[element]),
                );
                let array = self.types.make(array);
                Meaning::ForeignMember(self.foreign_member(place, array, query.name))
            }
            Type::Pointer(object) if !library.bridges.is_empty() => {
                self.bounded(|binder| binder.member_of_type(object, query))
            }
            // A script may give a function members of its own.
            Type::Unknown | Type::Function(..) => Meaning::Unknown,
            _ => Meaning::OUTSIDE,
        }
    }

    /// A tuple of one type is that type.
    fn nth_field(&mut self, ty: Ty, index: usize) -> Ty {
        let fields = match self.types.shape(ty) {
            Type::Named(def, generics) => {
                self.named_type(self.place(def, generics), self.def(def).ty)
            }
            _ => ty,
        };
        match self.types.shape(fields) {
            Type::Tuple(items) => self.types.nth(items, index),
            _ => fields,
        }
    }

    pub(super) fn own_members(&mut self, ty: Ty, query: Query) -> DefList {
        let Type::Named(def, _) = self.types.shape(ty) else {
            return DefList::new();
        };
        let question = (def, query.name, query.wanted);
        self.remembered(
            |binder| &mut binder.scoped.members,
            question,
            |binder| binder.members_declared(def, query),
        )
    }

    fn members_declared(&mut self, def: DefRef, query: Query) -> DefList {
        let space = self.space_in(def);
        let mut defs: DefList = self.lookup(space.member(query.name)).into();
        defs.retain(|member| member.file == def.file || query.scoping.reopens_types);
        if self.is_bridged(def) {
            let name = (query.text != CONSTRUCTOR).then_some(query.text);
            defs.extend(c::bridged_members(self, def, name));
        }
        defs.extend(self.added_to(Some(def), self.folded_name(def), query));
        let mut defs = self.wanted_among(defs, query);
        // A type's own method comes before one that it has for the sake of an interface.
        keep_best(&mut defs, |&member| {
            let around = self.def(self.parent(member));
            query.scoping.reopens_types
                || around.kind != DefKind::Extension
                || around.bases == List::EMPTY
        });
        defs
    }

    /// Whether a definition is of the C family, which names its members in its own way.
    pub(super) fn is_bridged(&self, def: DefRef) -> bool {
        self.family(def) == Binding::C
    }

    pub(super) fn folded_name(&self, def: DefRef) -> Name {
        name_of(self.scoping(def.file), self.spelled_name(def))
    }

    /// What extensions and qualified definitions add to `owner`, or to an outside type of that name.
    pub(super) fn added_to(
        &mut self,
        owner: Option<DefRef>,
        owner_name: Name,
        query: Query,
    ) -> DefList {
        let candidates = self.lookup(Space::root(query.scoping).extends(owner_name, query.name));
        let mut added = DefList::new();
        for &candidate in candidates {
            let entry = self.def(candidate);
            let qualifier =
                extended(self.facts_of(candidate.file), entry).unwrap_or(entry.qualifier);
            // The qualifier is read outside of what it qualifies.
            let holder = if entry.qualifier.is_known() {
                candidate
            } else {
                self.parent(candidate)
            };
            let place = self.place(self.parent(holder), Tys::NONE);
            let meaning =
                self.bounded(|binder| binder.meaning_wanting(place, qualifier, Wanted::Anything));
            let is_owner = match (meaning, owner) {
                (Meaning::Defs(found), Some(owner)) => {
                    let reopens = query.scoping.reopens_types
                        && self.home_of(self.first(found)) == self.home_of(owner);
                    reopens || self.defs(found).contains(&owner)
                }
                (meaning, None) => matches!(meaning, Meaning::Foreign(..) | Meaning::Type(_)),
                _ => false,
            };
            added.extend(is_owner.then_some(candidate));
        }
        added
    }

    /// What `this` means at a place.
    pub(super) fn object_at_hand(&mut self, place: Place) -> Meaning {
        let modules_are_types = self.scoping(place.file).modules_are_types;
        for id in place.facts.lineage(place.scope) {
            let (def, entry) = (place.file.def(id), place.facts.def(id));
            let is_module = matches!(entry.kind, DefKind::File | DefKind::Namespace);
            if entry.kind == DefKind::Type || (is_module && modules_are_types) {
                let has_generics = entry.outer_generics > 0 || entry.own_generics > 0;
                let generics = if has_generics {
                    place.generics
                } else {
                    Tys::NONE
                };
                return Meaning::Value(self.types.make(Type::Named(def, generics)));
            }
            if matches!(entry.kind, DefKind::Extension | DefKind::Function)
                && entry.qualifier.is_known()
            {
                let outside = self.place(self.parent(def), place.generics);
                return match place.facts.term(entry.qualifier) {
                    Term::Name(_) | Term::Member(..) => {
                        self.meaning_wanting(outside, entry.qualifier, Wanted::Anything)
                    }
                    _ => self.meaning(outside, entry.qualifier),
                };
            }
        }
        Meaning::Unknown
    }
}
