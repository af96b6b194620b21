//! The members of a module: those that it defines, and those that it passes on.

use super::names::guessed;
use super::spaces::{Space, is_one_of};
use super::{Query, Question, Wanted};
use crate::engine::{Binder, Meaning, Type, Tys};
use crate::tree::{DefRef, FileId};
use spectackle_langspecs::scoping::{Keyword, Modules};

impl Binder<'_> {
    /// A member of a module, as code in the file `from` sees it.
    pub(super) fn exported(&mut self, space: Space, query: Query, from: FileId) -> Meaning {
        if space == Space::OUTSIDE {
            return Meaning::Foreign(query.name, Tys::NONE);
        }
        if query.scoping.keyword(query.text) == Some(Keyword::Parent) {
            return self.parent_space(space).unwrap_or(Space::OUTSIDE).meaning();
        }
        let defs = self.defined_in(space, query);
        let meaning = match defs.is_empty() {
            false => self.nearest_meaning(defs, from),
            true => self.ask(
                Question::Export(space, query.name, query.wanted),
                |binder| binder.passed_on(space, query),
            ),
        };
        if space.is_guessed() {
            guessed(meaning)
        } else {
            meaning
        }
    }

    /// A member that a module does not define itself: one it imports, or a module inside it.
    fn passed_on(&mut self, space: Space, query: Query) -> Meaning {
        let reexports = query.scoping.reexports || query.scoping.modules == Modules::Files;
        let holders = if reexports {
            self.lookup(space.holders())
        } else {
            &[]
        };
        let mut meaning = Meaning::Unknown;
        for &holder in holders {
            meaning = meaning.or_else(|| self.imported(holder, query, None));
        }
        if !meaning.is_known() && query.wanted != Wanted::Callable {
            let inner = self
                .subspace(space, query.name)
                .or_else(|| self.beside_own_root(space, query));
            meaning = inner.map_or(Meaning::Unknown, |inner| self.module_meaning(inner, query));
        }
        for &holder in holders {
            meaning = meaning.or_else(|| self.wildcard(holder, query, None));
        }
        meaning
    }

    /// A file in a folder that is no module starts a tree of its own, whose modules lie beside it.
    pub(super) fn beside_own_root(&mut self, space: Space, query: Query) -> Option<Space> {
        let parent = self
            .parent_space(space)
            .filter(|_| !query.scoping.root_stems.is_empty())?;
        let holders = self.lookup(space.holders());
        let is_rooted =
            |holder: &DefRef| is_one_of(&query.scoping.root_stems, self.path(holder.file));
        if holders.iter().any(is_rooted) || !self.lookup(parent.holders()).is_empty() {
            return None;
        }
        self.subspace(parent, query.name)
    }

    /// What importing a module gives: the module, or the one thing that it exports in its place.
    pub(super) fn whole_module(&mut self, space: Space, query: Query, from: FileId) -> Meaning {
        let mut whole = Meaning::Unknown;
        if space != Space::OUTSIDE && !query.scoping.whole_export.is_empty() {
            whole = self.exported(
                space,
                query
                    .named(&query.scoping.whole_export)
                    .wanting(Wanted::Anything),
                from,
            );
        }
        whole.or_else(|| self.module_meaning(space, query))
    }

    pub(super) fn module_meaning(&mut self, space: Space, query: Query) -> Meaning {
        let holders = if query.scoping.modules_are_types {
            self.lookup(space.holders())
        } else {
            &[]
        };
        match holders.first() {
            Some(&holder) => Meaning::Type(self.types.make(Type::Named(holder, Tys::NONE))),
            None => space.meaning(),
        }
    }
}
