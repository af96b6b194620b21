//! From a declaration to the definitions that a linker would give it.

use super::filing::{GLOBAL, apart_key, holder};
use super::spaces::ROOT;
use crate::engine::{Binder, DefList};
use crate::keys::linker_symbol;
use crate::lists::keep_best;
use crate::terms::path_of;
use crate::tree::DefRef;
use spectackle_langspecs::{DefFlags, DefKind, Facts, Name, Term, TermId, Unary};
use std::cmp::Reverse;

/// A parameter's type as it is written: its last name, how it is passed, and its first type argument.
pub(super) type Spelling = (Name, u32, Name);

pub(super) fn spelling(facts: &Facts, mut term: TermId) -> Spelling {
    let (mut passing, mut argument) = (0u32, Name::EMPTY);
    loop {
        match facts.term(term) {
            // A parameter's own constness is no part of a function's type.
            Term::Unary(Unary::Const, inner) if passing == 0 => term = inner,
            Term::Unary(op, inner) => {
                let op = if op == Unary::Array {
                    Unary::Pointer
                } else {
                    op
                };
                passing = passing.wrapping_mul(16).wrapping_add(op as u32 + 1);
                term = inner;
            }
            Term::Instance(base, arguments) => {
                let first = facts
                    .list(arguments)
                    .first()
                    .and_then(|&first| facts.last_sym(first));
                argument = first.map_or(Name::EMPTY, |sym| facts.name(sym));
                term = base;
            }
            _ => {
                return (
                    facts
                        .last_sym(term)
                        .map_or(Name::EMPTY, |sym| facts.name(sym)),
                    passing,
                    argument,
                );
            }
        }
    }
}

/// How many parameters two functions spell differently; `None` if they cannot be the same.
pub(super) fn differences(binder: &Binder, a: DefRef, b: DefRef) -> Option<usize> {
    let (facts_a, facts_b) = (binder.facts_of(a.file), binder.facts_of(b.file));
    let (list_a, list_b) = (facts_a.parameters(a.def), facts_b.parameters(b.def));
    let same_constness =
        facts_a.def(a.def).is(DefFlags::CONST) == facts_b.def(b.def).is(DefFlags::CONST);
    let differing = list_a
        .iter()
        .zip(list_b)
        .filter(|&(&a, &b)| spelling(facts_a, a) != spelling(facts_b, b));
    (list_a.len() == list_b.len() && same_constness).then(|| differing.count())
}

pub(super) fn same_parameters(binder: &Binder, a: DefRef, b: DefRef) -> bool {
    differences(binder, a, b) == Some(0)
}

impl Binder<'_> {
    /// Whether only its own translation unit can link to a definition.
    pub(super) fn is_private(&self, def: DefRef) -> bool {
        let facts = self.facts_of(def.file);
        let hides = |around| {
            facts.def(around).kind == DefKind::Namespace && facts.def(around).is(DefFlags::STATIC)
        };
        (self.def(def).is(DefFlags::STATIC) && holder(facts, def.def).is_none())
            || facts.lineage(def.def).any(hides)
    }

    /// Whether calls end at a declaration that has no body: a pure virtual or protocol method.
    pub(super) fn is_abstract(&self, def: DefRef) -> bool {
        self.def(def).is(DefFlags::ABSTRACT) || self.def(self.parent(def)).is(DefFlags::INTERFACE)
    }

    pub(super) fn linked_targets(&mut self, defs: &[DefRef]) -> DefList {
        if let &[only] = defs
            && !self.def(only).is(DefFlags::BODYLESS)
        {
            return defs.into();
        }
        let mut targets = DefList::new();
        for &def in defs {
            for definition in self.definitions(def) {
                if !targets.contains(&definition) {
                    targets.push(definition);
                }
            }
        }
        // A macro and a function of one name are both reached; twins in far folders are not.
        let mut macros = targets.clone();
        macros.retain(|&def| self.def(def).kind == DefKind::Macro);
        targets.retain(|def| !macros.contains(def));
        self.keep_nearest(&mut macros);
        self.keep_nearest(&mut targets);
        targets.extend(macros);
        targets
    }

    pub(super) fn definitions(&mut self, def: DefRef) -> DefList {
        if !self.def(def).is(DefFlags::BODYLESS)
            || self.def(self.parent(def)).is(DefFlags::INTERFACE)
        {
            return DefList::from([def]);
        }
        if let Some(known) = self.c.definitions.get(&def) {
            return known.clone();
        }
        let mut bodies = match holder(self.facts_of(def.file), def.def) {
            Some(class) => self.member_bodies(def, def.file.def(class)),
            None => self.free_bodies(def),
        };
        if bodies.iter().any(|body| body.file != bodies[0].file) {
            keep_best(&mut bodies, |body| self.sees(body.file));
            keep_best(&mut bodies, |body| self.file_sees(body.file, def.file));
            keep_best(&mut bodies, |&body| !self.is_test(body));
        }
        // A pure virtual method may have a body, for its overrides to call.
        if bodies.is_empty() && self.is_abstract(def) {
            bodies.push(def);
        }
        self.c.definitions.insert(def, bodies.clone());
        bodies
    }

    fn is_body_for(&self, body: DefRef, declaration: DefRef) -> bool {
        let entry = self.def(body);
        entry.kind == self.def(declaration).kind && !entry.is(DefFlags::BODYLESS | DefFlags::HIDDEN)
    }

    /// Keeps the bodies whose parameters are the declaration's, allowing for typedefs.
    fn keep_matching(&self, bodies: &mut DefList, declaration: DefRef) {
        bodies.retain(|&body| differences(self, body, declaration).is_some());
        keep_best(bodies, |&body| {
            Reverse(differences(self, body, declaration))
        });
        keep_best(bodies, |&body| !self.def(body).is(DefFlags::SPECIALIZATION));
    }

    fn member_bodies(&mut self, declaration: DefRef, class: DefRef) -> DefList {
        let namesakes = self.lookup(apart_key(self.name_of(class), self.name_of(declaration)));
        let mut bodies = self.counterparts(declaration, namesakes);
        bodies.retain(|&body| self.is_body_for(body, declaration));
        bodies.retain(|&body| match self.def(self.parent(body)).kind {
            DefKind::Extension => {
                self.def(body).is(DefFlags::STATIC) == self.def(declaration).is(DefFlags::STATIC)
            }
            _ => {
                (body.file == class.file || !self.is_private(class)) && self.could_own(class, body)
            }
        });
        self.keep_matching(&mut bodies, declaration);
        bodies
    }

    /// Whether the path that a body spells for its class fits that class's.
    pub(super) fn could_own(&mut self, class: DefRef, body: DefRef) -> bool {
        let (class_facts, body_facts) = (self.facts_of(class.file), self.facts_of(body.file));
        let spelled = path_of(body_facts, self.def(body).qualifier);
        let outer = class_facts
            .lineage(class.def)
            .map(|around| class_facts.def(around))
            .take_while(|def| def.kind == DefKind::Type);
        let mut parts = spelled.iter().rev().map(|&part| body_facts.name(part));
        let nested_alike = outer
            .zip(&mut parts)
            .all(|(def, part)| class_facts.name(def.name) == part);
        // `struct Outer::Inner {…}` names the class around it, and does not stand in it.
        let is_named_owner = |part| {
            let mut owners = class_facts
                .lineage(class.def)
                .flat_map(|around| path_of(class_facts, class_facts.def(around).qualifier));
            owners.any(|owner| class_facts.name(owner) == part)
        };
        let home = self.space_of(body);
        nested_alike
            && self.spaces_around(class).contains(&home)
            && parts.all(|part| is_named_owner(part) || self.may_be_namespace(part))
    }

    fn free_bodies(&mut self, declaration: DefRef) -> DefList {
        let (entry, name) = (self.def(declaration), self.name_of(declaration));
        let has_c_linkage = entry.is(DefFlags::C_LINKAGE) || self.library(entry.language).c_linkage;
        let space = self.space_of(declaration);
        let is_private = self.is_private(declaration);
        let mut bodies = DefList::new();
        let namesakes = self.lookup(GLOBAL.with(name));
        for body in self.counterparts(declaration, namesakes) {
            let is_near = body.file == declaration.file || self.sees(body.file);
            if (is_near || !is_private)
                && self.is_body_for(body, declaration)
                && (is_near || !self.is_private(body))
                && (self.space_of(body) == space
                    || (has_c_linkage && self.def(body).is(DefFlags::C_LINKAGE)))
            {
                bodies.push(body);
            }
        }
        if space != ROOT {
            let facts = self.facts_of(declaration.file);
            let namespace = facts
                .lineage(declaration.def)
                .map(|around| facts.def(around))
                .find(|def| def.kind == DefKind::Namespace);
            let apart = namespace.map_or(&[][..], |namespace| {
                self.lookup(apart_key(facts.name(namespace.name), name))
            });
            bodies.extend(
                apart
                    .iter()
                    .copied()
                    .filter(|&body| self.is_body_for(body, declaration)),
            );
        }
        if entry.kind == DefKind::Function {
            // C has one function of a name; a body in C++ may be an overload of it.
            let mut matching = bodies.clone();
            self.keep_matching(&mut matching, declaration);
            let is_cpp = |body: &DefRef| self.library(self.def(*body).language).overloads;
            bodies.retain(|body| matching.contains(body) || (has_c_linkage && !is_cpp(body)));
        }
        if bodies.is_empty() && has_c_linkage && !is_private {
            bodies.extend(self.lookup(linker_symbol(name)));
        }
        bodies
    }
}
