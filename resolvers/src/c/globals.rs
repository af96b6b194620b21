//! Names at namespace level: those that the linked file sees, and failing that, the likeliest.

use super::filing::{GLOBAL, apart_key, holder};
use super::includes::is_header;
use super::lookup::Wanted;
use super::spaces::{ROOT, Spaces};
use crate::engine::{Binder, DefList, Meaning, Place, Ty, Tys};
use crate::keys::linker_symbol;
use crate::lists::{keep_best, reachable};
use crate::tree::DefRef;
use spectackle_langspecs::{DefFlags, DefKind, Name, Sym};
use std::path::Path;

impl Binder<'_> {
    /// Looks in each of `spaces` in turn, and in those that `using namespace` opens into it.
    pub(super) fn in_namespaces(
        &mut self,
        place: Place,
        spaces: &[u64],
        sym: Sym,
        wanted: Wanted,
        may_guess: bool,
    ) -> Meaning {
        let name = place.facts.name(sym);
        let library = self.library(place.language());
        let all = self.lookup(GLOBAL.with(name));
        let mut seen = DefList::new();
        for &def in all {
            if (self.sees(def.file) || def.file == place.file) && self.is_wanted(def, wanted) {
                seen.push(def);
            }
        }
        let mut searched = Spaces::new();
        let opened = if library.overloads {
            self.opened_spaces()
        } else {
            Default::default()
        };
        for &space in spaces {
            let first = searched.len();
            searched.extend(reachable(Spaces::from([space]), usize::MAX, |into| {
                opened
                    .iter()
                    .filter(move |pair| pair.1 == into)
                    .map(|pair| pair.0)
            }));
            let mut here = seen.clone();
            here.retain(|&def| searched[first..].contains(&self.home_space(def)));
            let is_macro = |def: &DefRef| self.def(*def).kind == DefKind::Macro;
            if !here.is_empty()
                && here.iter().all(is_macro)
                && library.overloads
                && let Some(space) = self.namespace(&searched, self.facts_of(place.file), sym)
            {
                return Meaning::Space(space);
            }
            if !here.is_empty() {
                return self.settle(place, here, Ty::UNKNOWN, wanted);
            }
        }
        // Adding a specialization to `std` does not bring that namespace into the tree.
        if library.overloads
            && wanted != Wanted::Tag
            && !library.standard_namespaces.has(name)
            && let Some(space) = self.namespace(&searched, self.facts_of(place.file), sym)
        {
            return Meaning::Space(space);
        }
        if library.is_standard(name) || !may_guess {
            return Meaning::Foreign(name, Tys::NONE);
        }
        self.unseen(name, all, &searched, wanted)
    }

    /// `space::name`, where no file opens `space`. A library that opens its namespace with a macro
    /// seems to define everything globally, in headers under a folder of that name.
    pub(super) fn in_hidden_namespace(&mut self, place: Place, space: Sym, name: Name) -> Meaning {
        let mut defs = DefList::new();
        let standard = &self.library(place.language()).standard_namespaces;
        if !standard.has(place.facts.name(space)) {
            let space = place.facts.text(space);
            defs.extend(self.lookup(GLOBAL.with(name)));
            defs.retain(|def| {
                self.sees(def.file) && self.path(def.file).split('/').any(|part| part == space)
            });
            defs.retain(|&def| self.space_of(def) == ROOT && self.def(def).kind != DefKind::Macro);
        }
        match self.settle(place, defs, Ty::UNKNOWN, Wanted::Anything) {
            Meaning::Defs(found) => Meaning::Defs(found.as_guess()),
            _ => Meaning::Foreign(name, Tys::NONE),
        }
    }

    pub(super) fn specializations(&mut self, generic: DefRef) -> DefList {
        let name = self.name_of(generic);
        let mut all: DefList = match holder(self.facts_of(generic.file), generic.def) {
            Some(class) => {
                let class = generic.file.def(class);
                let mut all: DefList = self.lookup(apart_key(self.name_of(class), name)).into();
                all.retain(|&def| {
                    self.def(def).is(DefFlags::SPECIALIZATION) && self.could_own(class, def)
                });
                all.extend(self.members(class, name).iter().copied());
                all
            }
            None => self.lookup(GLOBAL.with(name)).into(),
        };
        all.retain(|&def| self.sees(def.file) && self.def(def).is(DefFlags::SPECIALIZATION));
        all
    }

    /// Macros ignore namespaces.
    fn home_space(&mut self, def: DefRef) -> u64 {
        if self.def(def).kind == DefKind::Macro {
            ROOT
        } else {
            self.space_of(def)
        }
    }

    pub(super) fn is_wanted(&self, def: DefRef, wanted: Wanted) -> bool {
        let entry = self.def(def);
        match wanted {
            Wanted::Anything => true,
            Wanted::Type => {
                matches!(entry.kind, DefKind::Type | DefKind::Alias | DefKind::Macro)
                    && !entry.is(DefFlags::PARAMETERS)
            }
            Wanted::Tag => entry.kind == DefKind::Type,
        }
    }

    /// A name that no visible header declares: the includes may be beyond what the tree tells.
    fn unseen(&mut self, name: Name, all: &[DefRef], spaces: &[u64], wanted: Wanted) -> Meaning {
        let here = self.folder(self.file);
        let mut offered: DefList = self.lookup(linker_symbol(name)).into();
        offered.retain(|def| wanted == Wanted::Anything && self.folder(def.file) == here);
        if !offered.is_empty() {
            return self.found(&offered, Ty::UNKNOWN);
        }
        if all.is_empty() {
            return Meaning::Foreign(name, Tys::NONE);
        }
        let mut relied_on: DefList = all
            .iter()
            .copied()
            .filter(|def| self.includer_sees(def.file))
            .collect();
        relied_on
            .retain(|&def| self.is_wanted(def, wanted) && spaces.contains(&self.home_space(def)));
        if !relied_on.is_empty() {
            return self.settle(self.own_place(), relied_on, Ty::UNKNOWN, wanted);
        }
        // What is left is a guess. Paths come first: most namesakes are private to source files.
        let mut shared: DefList = all
            .iter()
            .copied()
            .filter(|def| is_header(self.path(def.file)))
            .collect();
        if shared.is_empty() && all.len() == 1 && self.def(all[0]).kind == DefKind::Function {
            shared.extend(all.iter().copied().filter(|&def| !self.is_private(def)));
        }
        shared.retain(|&def| self.is_wanted(def, wanted) && spaces.contains(&self.home_space(def)));
        keep_best(&mut shared, |&def| {
            !(self.def(def).kind == DefKind::Type && self.def(def).is(DefFlags::BODYLESS))
        });
        let is_unique = shared
            .first()
            .is_some_and(|first| shared.iter().all(|def| def.file == first.file));
        if !is_unique || !self.may_see_more(shared[0]) {
            return Meaning::Unknown;
        }
        match self.settle(self.own_place(), shared, Ty::UNKNOWN, wanted) {
            Meaning::Defs(found) => Meaning::Defs(found.as_guess()),
            other => other,
        }
    }

    /// Whether the linked file may well use a definition that it does not include. C needs no
    /// prototype, and a build can force a precompiled header on a file, but neither reaches into
    /// a sibling project's folder: there, a namesake mostly imitates a platform's own.
    fn may_see_more(&self, def: DefRef) -> bool {
        let home = self.folder(def.file);
        let project = home
            .split("/include")
            .next()
            .filter(|_| !home.starts_with("include"))
            .unwrap_or_default();
        Path::new(self.path(self.file)).starts_with(project)
    }
}
