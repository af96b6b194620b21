//! Namespaces, each known by a hash of its path. Unnamed and inline ones are transparent.

use super::filing::{DIRECTIVES_IN_HEADERS, GLOBAL, NAMESPACE, SPELLED_BY};
use crate::engine::{Binder, Meaning, Place, Tys};
use crate::terms::{is_capitals, path_of};
use crate::tree::{DefRef, Key};
use smallvec::SmallVec;
use spectackle_langspecs::{DefFlags, DefKind, Facts, Name, Sym, Term};

pub(super) const ROOT: u64 = 0;

pub(super) type Spaces = SmallVec<u64, 4>;

pub(super) fn inside(space: u64, name: Name) -> u64 {
    Key(space).with(name).0
}

impl<'t> Binder<'t> {
    /// A namespace's name, which a macro may stand for.
    pub(super) fn space_name(&mut self, facts: &'t Facts, sym: Sym) -> (&'t str, Name) {
        let (text, name) = (facts.text(sym), facts.name(sym));
        if !is_capitals(text) {
            return (text, name);
        }
        let spelled = self.lookup(GLOBAL.with(name)).iter().find_map(|&def| {
            let facts = self.facts_of(def.file);
            match (self.def(def).kind, facts.term(self.def(def).ty)) {
                (DefKind::Macro, Term::Name(spelled)) => {
                    Some((facts.text(spelled), facts.name(spelled)))
                }
                _ => None,
            }
        });
        spelled.unwrap_or((text, name))
    }

    /// The namespaces around a definition, innermost first, ending with the root.
    pub(super) fn spaces_around(&mut self, def: DefRef) -> Spaces {
        let facts = self.facts_of(def.file);
        let nearest = facts
            .lineage(def.def)
            .find(|&around| facts.def(around).kind == DefKind::Namespace);
        let Some(nearest) = nearest.map(|nearest| def.file.def(nearest)) else {
            return Spaces::from([ROOT]);
        };
        if let Some(known) = self.c.spaces.get(&nearest) {
            return known.clone();
        }
        let mut spaces = Spaces::from([ROOT]);
        let lineage: SmallVec<_, 4> = facts
            .lineage(nearest.def)
            .map(|around| facts.def(around))
            .collect();
        for namespace in lineage
            .iter()
            .rev()
            .filter(|def| def.kind == DefKind::Namespace && !def.is(DefFlags::OPEN))
        {
            for part in path_of(facts, namespace.qualifier)
                .into_iter()
                .chain([namespace.name])
            {
                let (_, name) = self.space_name(facts, part);
                spaces.insert(0, inside(spaces[0], name));
            }
        }
        self.c.spaces.insert(nearest, spaces.clone());
        spaces
    }

    pub(super) fn space_of(&mut self, def: DefRef) -> u64 {
        self.spaces_around(def)[0]
    }

    /// The namespace of this name inside the first of `outer` that has one.
    pub(super) fn namespace(&mut self, outer: &[u64], facts: &'t Facts, sym: Sym) -> Option<u64> {
        let (_, name) = self.space_name(facts, sym);
        if !self.c.namespaces.contains_key(&name) {
            let mut openings = self.lookup(NAMESPACE.with(name)).to_vec();
            for &spelling in self.lookup(SPELLED_BY.with(name)) {
                openings.extend(self.lookup(NAMESPACE.with(self.name_of(spelling))));
            }
            openings.retain(|opening| self.sees(opening.file));
            let mut known: Vec<u64> = Vec::new();
            for opening in openings {
                known.extend(self.spaces_around(opening));
                // An inline namespace is another name for the one around it.
                if self.def(opening).is(DefFlags::OPEN) {
                    known.push(!inside(self.space_of(opening), name));
                }
            }
            known.sort_unstable();
            known.dedup();
            self.c.namespaces.insert(name, known);
        }
        let known = &self.c.namespaces[&name];
        outer.iter().find_map(|&space| match inside(space, name) {
            inner if known.binary_search(&inner).is_ok() => Some(inner),
            inner => known.binary_search(&!inner).is_ok().then_some(space),
        })
    }

    /// Whether the tree has a namespace of this name, or at least no class.
    pub(super) fn may_be_namespace(&mut self, name: Name) -> bool {
        let namesakes = self.lookup(GLOBAL.with(name));
        !namesakes
            .iter()
            .any(|&def| self.def(def).kind == DefKind::Type)
            || !self.lookup(NAMESPACE.with(name)).is_empty()
    }

    /// The namespaces that a function of the linked file opens for itself. `around` names them.
    pub(super) fn opened_inside(&mut self, function: DefRef, around: Place) -> Spaces {
        let mut opened = Spaces::new();
        if function.file == self.file && self.def(function).kind == DefKind::Function {
            for (_, directive) in self
                .facts
                .children(function.def)
                .filter(|(_, def)| def.kind == DefKind::Using)
            {
                if let Meaning::Space(space) = self.scope_meaning(around, directive.ty) {
                    opened.push(space);
                }
            }
        }
        opened
    }

    /// The namespaces that `using namespace` opens for the linked file, each with the one it opens into.
    pub(super) fn opened_spaces(&mut self) -> SmallVec<(u64, u64), 4> {
        if let Some(known) = &self.c.opened {
            return known.clone();
        }
        self.c.opened = Some(SmallVec::new());
        let mut directives = self.lookup(DIRECTIVES_IN_HEADERS).to_vec();
        directives.retain(|directive| directive.file != self.file && self.sees(directive.file));
        let own = self
            .facts
            .each_def()
            .filter(|(_, def)| def.kind == DefKind::Using);
        directives.extend(own.map(|(id, _)| self.file.def(id)));
        directives.retain(|&directive| self.def(self.parent(directive)).kind != DefKind::Function);
        let mut opened = SmallVec::<(u64, u64), 4>::new();
        for directive in directives {
            let place: Place = self.place(directive, Tys::NONE);
            if let Meaning::Space(space) = self.type_meaning(place, self.def(directive).ty) {
                let pair = (space, self.space_of(directive));
                if !opened.contains(&pair) {
                    opened.push(pair);
                    self.c.opened = Some(opened.clone());
                    // Scopes that were worked out on the way did not know this namespace yet.
                    self.c.forget_names();
                }
            }
        }
        opened
    }
}
