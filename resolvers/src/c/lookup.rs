//! The scopes that a name is looked up in, and what their declarations amount to.

use super::filing::{GLOBAL, apart_key, holder};
use super::includes::is_header;
use super::linkage::same_parameters;
use super::spaces::{ROOT, Spaces};
use crate::engine::{Binder, DefList, Meaning, Place, Ty, TyList, Type, Tys};
use crate::lists::keep_best;
use crate::tree::DefRef;
use spectackle_langspecs::{DefFlags, DefKind, Sym, Term, TermId};
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Wanted {
    Anything,
    /// A type, an alias or a namespace.
    Type,
    /// A type by its own name, as after `struct`.
    Tag,
}

/// What lies around a piece of code, innermost first.
#[derive(Default, PartialEq)]
pub(super) struct Scope {
    pub classes: TyList,
    pub spaces: Spaces,
}

impl<'t> Binder<'t> {
    /// Many definitions have the same surroundings, and so share a number and its look-ups.
    pub(super) fn scope(&mut self, place: Place) -> (u32, Rc<Scope>) {
        let key = (place.def(), place.generics);
        let number = match self.c.scope_numbers.get(&key) {
            Some(&number) => number,
            None => {
                let scope = self.bounded(|binder| {
                    let mut scope = binder.surroundings(place.def(), place.generics);
                    let around = binder.place(binder.parent(place.def()), place.generics);
                    scope
                        .spaces
                        .extend(binder.opened_inside(place.def(), around));
                    scope
                });
                let recent = self
                    .c
                    .scopes
                    .iter()
                    .rev()
                    .take(48)
                    .position(|known| **known == scope);
                let back = recent.unwrap_or_else(|| {
                    self.c.scopes.push(Rc::new(scope));
                    0
                });
                let number = (self.c.scopes.len() - 1 - back) as u32;
                self.c.scope_numbers.insert(key, number);
                number
            }
        };
        (number, self.c.scopes[number as usize].clone())
    }

    fn surroundings(&mut self, def: DefRef, generics: Tys) -> Scope {
        let entry = self.def(def);
        if matches!(
            entry.kind,
            DefKind::File | DefKind::Embedded | DefKind::Namespace
        ) {
            return Scope {
                classes: TyList::new(),
                spaces: self.spaces_around(def),
            };
        }
        let outside = self.place(self.parent(def), generics);
        let around = match self.named_owner(def, generics) {
            Meaning::Space(space) => {
                let (_, lexical) = self.scope(outside);
                let mut spaces = lexical.spaces.clone();
                spaces.insert(0, space);
                return Scope {
                    classes: TyList::new(),
                    spaces,
                };
            }
            Meaning::Type(ty) if let Type::Named(class, generics) = self.types.shape(ty) => {
                self.place(class, generics)
            }
            _ => outside,
        };
        let (_, around) = self.scope(around);
        let mut scope = Scope {
            classes: around.classes.clone(),
            spaces: around.spaces.clone(),
        };
        if entry.kind == DefKind::Type {
            scope.classes.insert(0, self.declared_type(def, generics));
        }
        scope
    }

    /// The type or namespace that a definition names as its owner.
    pub(super) fn named_owner(&mut self, def: DefRef, generics: Tys) -> Meaning {
        let entry = self.def(def);
        let outside = self.place(self.parent(def), generics);
        let owner = match entry.kind {
            DefKind::Extension => self.unqualified(outside, entry.name, Wanted::Type),
            _ if entry.qualifier == TermId::UNKNOWN => return Meaning::Unknown,
            _ => self.type_meaning(outside, entry.qualifier),
        };
        self.force(owner)
    }

    pub(super) fn unqualified(&mut self, place: Place, sym: Sym, wanted: Wanted) -> Meaning {
        let name = place.facts.name(sym);
        let (number, scope) = self.scope(place);
        if let Some(&known) = self.c.names.get(&(number, name, wanted)) {
            return known;
        }
        let mut inherited = Meaning::Unknown;
        let mut meaning = Meaning::Unknown;
        for &class in &scope.classes {
            match self.class_member(class, name, wanted) {
                found @ Meaning::Defs(_) | found @ Meaning::Type(_) => meaning = found,
                other if !inherited.is_known() => inherited = other,
                _ => {}
            }
            if meaning.is_known() {
                break;
            }
        }
        if !meaning.is_known() {
            meaning = self.in_namespaces(place, &scope.spaces, sym, wanted, true);
        }
        if matches!(meaning, Meaning::Foreign(..) | Meaning::Unknown) && inherited.is_known() {
            meaning = inherited;
        }
        self.c.names.insert((number, name, wanted), meaning);
        meaning
    }

    /// `struct name`, which a function may define for itself.
    pub(super) fn tag(&mut self, place: Place, name: Sym) -> Meaning {
        let local = match place.facts.def(place.scope).kind {
            DefKind::Function => self.members(place.def(), place.facts.name(name)),
            _ => &[],
        };
        if local.is_empty() {
            self.unqualified(place, name, Wanted::Tag)
        } else {
            self.found(local, Ty::UNKNOWN)
        }
    }

    /// `owner::name`.
    pub(super) fn qualified(&mut self, place: Place, owner: TermId, sym: Sym) -> Meaning {
        let name = place.facts.name(sym);
        let spelled = place.facts.term(owner).sym();
        let owner = match place.facts.term(owner) {
            Term::Root => Meaning::Space(ROOT),
            _ => self.scope_meaning(place, owner),
        };
        match self.force(owner) {
            Meaning::Space(space) => self.remembered(
                |binder| &mut binder.c.qualified,
                (space, name),
                |binder| binder.in_namespaces(place, &[space], sym, Wanted::Anything, true),
            ),
            Meaning::Foreign(_, Tys::NONE) => {
                self.in_hidden_namespace(place, spelled.unwrap_or_default(), name)
            }
            owner => {
                let ty = self.type_of(owner);
                self.select(place, ty, name)
            }
        }
    }

    /// Makes one meaning of the declarations that a scope holds under a name.
    pub(super) fn settle(
        &mut self,
        place: Place,
        mut defs: DefList,
        owner: Ty,
        wanted: Wanted,
    ) -> Meaning {
        let is_redeclaration = |binder: &Self, def: DefRef| {
            binder.def(def).kind == DefKind::Alias && binder.def(def).is(DefFlags::HIDDEN)
        };
        let mut foreign = Meaning::Unknown;
        for alias in defs.clone() {
            if is_redeclaration(self, alias) {
                defs.retain(|def| *def != alias);
                match self.brought_in(alias, owner) {
                    Meaning::Defs(found) if defs.is_empty() => return Meaning::Defs(found),
                    Meaning::Defs(found) => {
                        // The scope's own function hides one with the same parameters.
                        let mut brought = self.def_list(found);
                        brought.retain(|&def| {
                            !defs.iter().any(|&own| {
                                own == def
                                    || (owner.is_known()
                                        && self.def(own).kind == DefKind::Function
                                        && same_parameters(self, own, def))
                            })
                        });
                        defs.extend(brought);
                    }
                    other => foreign = other,
                }
            }
        }
        let is_standard = defs.first().is_some_and(|&def| {
            self.library(place.language())
                .is_standard(self.name_of(def))
        });
        keep_best(&mut defs, |&def| match self.def(def) {
            def if def.kind == DefKind::Type && def.is(DefFlags::BODYLESS) => 0,
            def if def.kind == DefKind::Type && def.is(DefFlags::SPECIALIZATION) => 1,
            def if def.kind == DefKind::Type => 2,
            def if def.kind == DefKind::Alias => 3,
            def if def.kind == DefKind::Macro && wanted == Wanted::Type => 1,
            _ => 4,
        });
        let Some(&first) = defs.first() else {
            return foreign;
        };
        let entry = self.def(first);
        // A macro named like a standard function adapts it for some platform.
        if is_standard
            && defs.iter().all(|&def| {
                self.def(def).kind == DefKind::Macro && !self.def(def).is(DefFlags::PARAMETERS)
            })
        {
            return Meaning::Foreign(self.name_of(first), Tys::NONE);
        }
        if entry.kind == DefKind::Type && entry.is(DefFlags::BODYLESS) {
            defs = self.completions(first);
        }
        if matches!(entry.kind, DefKind::Type | DefKind::Alias) {
            self.keep_nearest(&mut defs);
        }
        // Types come from declarations, which macros of the same name only wrap.
        defs.sort_by_key(|&def| self.def(def).kind == DefKind::Macro);
        self.found(&defs, owner)
    }

    /// What a `using` declaration, or a typedef that repeats a tag, makes known.
    fn brought_in(&mut self, alias: DefRef, owner: Ty) -> Meaning {
        if self.c.following.contains(&alias) {
            return Meaning::Unknown;
        }
        self.c.following.push(alias);
        let generics = self.types.generics(owner);
        let meaning = self.meaning(self.place(alias, generics), self.def(alias).ty);
        self.c.following.pop();
        match meaning {
            Meaning::Type(ty) if let Type::Named(def, _) = self.types.get(ty) => {
                self.found(&[def], Ty::UNKNOWN)
            }
            other => other,
        }
    }

    /// The definitions of a type that is only declared where it can be seen.
    fn completions(&mut self, declaration: DefRef) -> DefList {
        let name = self.name_of(declaration);
        let key = match holder(self.facts_of(declaration.file), declaration.def) {
            Some(class) => apart_key(self.name_of(declaration.file.def(class)), name),
            None => GLOBAL.with(name),
        };
        let space = self.space_of(declaration);
        let mut defs: DefList = self.lookup(key).into();
        defs.retain(|&def| {
            self.def(def).kind == DefKind::Type
                && !self.def(def).is(DefFlags::BODYLESS)
                && self.space_of(def) == space
        });
        keep_best(&mut defs, |def| {
            (self.sees(def.file), is_header(self.path(def.file)))
        });
        self.keep_nearest(&mut defs);
        if defs.iter().any(|def| def.file != defs[0].file) {
            defs.retain(|def| self.file_sees(def.file, declaration.file));
        }
        defs
    }

    /// Of definitions in several files, those closest to the linked one.
    pub(super) fn keep_nearest(&self, defs: &mut DefList) {
        keep_best(defs, |&def| self.closeness(def, self.file));
    }
}
