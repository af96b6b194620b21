//! What a bare name means: in the scopes around it, in their imports, or as a unique name.

use super::spaces::{Space, is_one_of, is_set_by_method, segments};
use super::{MOST_NAMESAKES, Query, Wanted};
use crate::c;
use crate::engine::{Binder, DefList, MOST_TWINS, Meaning, Place, Ty, Tys};
use crate::lists::keep_best;
use crate::tree::{DefRef, FileId};
use spectackle_langspecs::scoping::{BareMembers, Keyword, Modules, Overloads};
use spectackle_langspecs::{DefFlags, DefId, DefKind};

/// Only a name speaks for the meaning.
pub(super) fn guessed(meaning: Meaning) -> Meaning {
    match meaning {
        Meaning::Defs(found) => Meaning::Defs(found.as_guess()),
        Meaning::Space(space) if Space(space) != Space::OUTSIDE => Space(space).guessed().meaning(),
        other => other,
    }
}

impl Binder<'_> {
    pub(super) fn scoped_name(&mut self, place: Place, query: Query) -> Meaning {
        if query.scoping.keyword(query.text) == Some(Keyword::Type) {
            let this = self.object_at_hand(place);
            return match self.force(this) {
                Meaning::Value(ty) => Meaning::Type(ty),
                other => other,
            };
        }
        let meaning = self.in_scope(place.def(), query, None);
        if meaning.is_known() || self.is_crowded(place, query) {
            return meaning;
        }
        self.outside_scope(place.file, query)
    }

    /// Whether a scope around defines a name too often to tell which is meant.
    fn is_crowded(&mut self, place: Place, query: Query) -> bool {
        place.facts.lineage(place.scope).any(|scope| {
            let space = self.space_in(place.file.def(scope));
            let defs = self.lookup(space.member(query.name));
            let mut own = defs.iter().filter(|def| def.file == place.file);
            defs.len() > MOST_NAMESAKES && own.nth(MOST_NAMESAKES).is_some()
        })
    }

    /// Searches from the inside of a definition outwards, past the import `except`.
    pub(super) fn in_scope(
        &mut self,
        start: DefRef,
        query: Query,
        except: Option<usize>,
    ) -> Meaning {
        if let Some(keyword) = query.scoping.keyword(query.text) {
            return self.module_keyword(start, keyword);
        }
        let facts = self.facts_of(start.file);
        let mut in_method = false;
        for scope in facts.lineage(start.def).map(|id| start.file.def(id)) {
            let meaning = match facts.def(scope.def).kind {
                DefKind::Type | DefKind::Extension => {
                    let sees_members = match query.scoping.bare_members {
                        BareMembers::Nowhere => false,
                        BareMembers::OutsideMethods => !in_method && scope != start,
                        BareMembers::Everywhere => true,
                    };
                    let member = if sees_members {
                        self.bare_member(scope, start, query)
                    } else {
                        Meaning::Unknown
                    };
                    member.or_else(|| self.imported(scope, query, except))
                }
                DefKind::File | DefKind::Namespace => self.in_module(scope, query, except),
                kind => {
                    in_method |= kind == DefKind::Function;
                    self.in_body(scope, query, except)
                }
            };
            if meaning.is_known() {
                return meaning;
            }
        }
        Meaning::Unknown
    }

    fn bare_member(&mut self, scope: DefRef, start: DefRef, query: Query) -> Meaning {
        let this = self.object_at_hand(self.place(scope, Tys::NONE));
        let this = self.type_of(this);
        match self.member_of_type(this, query) {
            // In `name = name`, the second is not the field.
            Meaning::Defs(found)
                if self.defs(found) == [start] && self.def(start).kind == DefKind::Field =>
            {
                Meaning::Unknown
            }
            member @ (Meaning::Defs(_) | Meaning::Type(_)) => member,
            _ => Meaning::Unknown,
        }
    }

    fn in_body(&mut self, scope: DefRef, query: Query, except: Option<usize>) -> Meaning {
        let is_plain = scope.file == self.file && self.facts.children(scope.def).next().is_none();
        let mut meaning = Meaning::Unknown;
        if !is_plain {
            let space = self.space_in(scope);
            let defs = self.defined_in(space, query);
            meaning = self.meaning_of(defs, Ty::UNKNOWN);
        }
        meaning = meaning.or_else(|| self.imported(scope, query, except));
        meaning = meaning.or_else(|| self.wildcard(scope, query, except));
        // An extension function sees the members of its receiver.
        if query.scoping.bare_members == BareMembers::Everywhere
            && self.def(scope).qualifier.is_known()
        {
            meaning = meaning.or_else(|| self.bare_member(scope, scope, query));
        }
        meaning
    }

    fn in_module(&mut self, scope: DefRef, query: Query, except: Option<usize>) -> Meaning {
        let space = self.space_in(scope);
        let defs = self.defined_in(space, query);
        let own: DefList = defs
            .iter()
            .copied()
            .filter(|def| def.file == scope.file)
            .collect();
        let is_root =
            space == Space::root(query.scoping) && query.scoping.modules == Modules::Namespaces;
        let mut meaning = Meaning::Unknown;
        // A variable that holds nothing known stands in for an import that may fail.
        let is_stand_in = |def: &DefRef| {
            self.def(*def).kind == DefKind::Variable && !self.def(*def).ty.is_known()
        };
        if own.iter().all(is_stand_in) {
            meaning = self.imported(scope, query, except);
        }
        if !meaning.is_known() {
            let overloads_spread = query.scoping.overloads == Overloads::Parameters && !is_root;
            let defs = if is_root || (!own.is_empty() && !overloads_spread) {
                own
            } else {
                defs
            };
            meaning = self.nearest_meaning(defs, scope.file);
        }
        if !meaning.is_known() && query.wanted != Wanted::Callable {
            meaning = self
                .subspace(space, query.name)
                .map_or(Meaning::Unknown, |space| self.module_meaning(space, query));
        }
        if query.scoping.sees_parents {
            let mut above = space;
            for _ in segments(self.spelled_name(scope)).skip(1) {
                above = self.parent_space(above).unwrap_or(above);
                meaning = meaning.or_else(|| self.exported(above, query, scope.file));
            }
        }
        meaning.or_else(|| self.wildcard(scope, query, except))
    }

    /// A name that neither the file nor its imports define.
    fn outside_scope(&mut self, file: FileId, query: Query) -> Meaning {
        let foreign = Meaning::Foreign(query.name, Tys::NONE);
        if query.scoping.modules == Modules::Files {
            return self.module_named(file, query).or_else(|| foreign);
        }
        let shared = self.shared_import(file, query);
        if shared.is_known() {
            return shared;
        }
        let mut defs = self.defined_in(Space::root(query.scoping), query);
        if defs.is_empty() && !self.library(query.language).is_standard(query.name) {
            let classes = c::bridged_class(self, query.name);
            return guessed(self.found(&classes, Ty::UNKNOWN)).or_else(|| foreign);
        }
        let included = self.included_by(file);
        if defs.iter().any(|def| included.contains(&def.file)) {
            defs.retain(|def| included.contains(&def.file));
            return self.nearest_meaning(defs, file);
        }
        if self.library(query.language).is_standard(query.name) {
            return foreign;
        }
        // Code does not lean on its tests, nor on the variables that a script leaves about.
        defs.retain(|&def| !self.is_test(def) || self.is_test(file.def(DefId::FILE)));
        keep_best(&mut defs, |def| {
            (
                !self.is_test(*def),
                self.def(*def).kind != DefKind::Variable,
            )
        });
        let first = defs
            .iter()
            .find(|&&def| self.def(def).kind != DefKind::Function)
            .or(defs.first());
        let Some(&first) = first else { return foreign };
        let is_one = |def: &DefRef| match self.def(*def).kind {
            DefKind::Type if query.scoping.reopens_types => true,
            DefKind::Function if query.scoping.overloads == Overloads::Parameters => true,
            _ => def.file == first.file,
        };
        match defs.iter().all(is_one) {
            true => guessed(self.nearest_meaning(defs, file)),
            false => Meaning::Unknown,
        }
    }

    fn module_keyword(&mut self, start: DefRef, keyword: Keyword) -> Meaning {
        let facts = self.facts_of(start.file);
        let module = facts
            .lineage(start.def)
            .find(|&id| facts.def(id).kind == DefKind::Namespace);
        let mut space = self.space_in(start.file.def(module.unwrap_or(DefId::FILE)));
        let root_stems = &self.scoping(start.file).root_stems;
        match keyword {
            Keyword::Type => return Meaning::Unknown,
            Keyword::Module => {}
            Keyword::Parent => space = self.parent_space(space).unwrap_or(Space::OUTSIDE),
            Keyword::Root => {
                while let Some(parent) = self.parent_space(space) {
                    let holders = self.lookup(space.holders());
                    let is_root = holders.iter().any(|&holder| {
                        holder.def == DefId::FILE && is_one_of(root_stems, self.path(holder.file))
                    });
                    if is_root || self.lookup(parent.holders()).is_empty() {
                        break;
                    }
                    space = parent;
                }
            }
        }
        space.meaning()
    }

    pub(super) fn defined_in(&mut self, space: Space, query: Query) -> DefList {
        let defs = self.lookup(space.member(query.name));
        // They are in the order of their files, and many files may each have their own.
        let mut runs = defs.chunks(MOST_TWINS + 1);
        if runs.any(|run| {
            run.get(MOST_TWINS)
                .is_some_and(|last| last.file == run[0].file)
        }) {
            return DefList::new();
        }
        self.wanted_among(defs.into(), query)
    }

    /// Keeps the namesakes that the place of the name calls for.
    pub(super) fn wanted_among(&self, mut defs: DefList, query: Query) -> DefList {
        let is_function = |def: DefRef| self.def(def).kind == DefKind::Function;
        match query.wanted {
            Wanted::Container => {
                defs.retain(|def| matches!(self.def(*def).kind, DefKind::Type | DefKind::Alias))
            }
            Wanted::Callable => defs.retain(|def| is_function(*def)),
            Wanted::Anything if query.scoping.methods_apart => {
                keep_best(&mut defs, |&def| !is_function(def))
            }
            Wanted::Anything => {}
        }
        keep_best(&mut defs, |&def| {
            let entry = self.def(def);
            let is_declaration = entry.is(DefFlags::HIDDEN) && entry.is(DefFlags::BODYLESS);
            (
                !is_set_by_method(self.facts_of(def.file), entry),
                !is_declaration,
            )
        });
        defs
    }

    /// Of twins in several projects of a tree, the nearest is meant. Overloads all stay.
    pub(super) fn nearest_meaning(&mut self, mut defs: DefList, to: FileId) -> Meaning {
        let overloads = self.scoping(to).overloads == Overloads::Parameters;
        if !overloads
            || defs
                .iter()
                .all(|&def| self.def(def).kind != DefKind::Function)
        {
            keep_best(&mut defs, |&def| self.closeness(def, to));
        }
        self.meaning_of(defs, Ty::UNKNOWN)
    }

    /// An alias that is no node means what it stands for.
    pub(super) fn meaning_of(&mut self, defs: DefList, owner: Ty) -> Meaning {
        if defs.len() > MOST_NAMESAKES {
            return Meaning::Unknown;
        }
        let &[alias] = defs.as_slice() else {
            return self.found(&defs, owner);
        };
        let entry = self.def(alias);
        if entry.kind != DefKind::Alias || !entry.is(DefFlags::HIDDEN) {
            return self.found(&defs, owner);
        }
        let place = self.place(alias, Tys::NONE);
        self.bounded(|binder| match entry.ty.is_known() {
            true => binder.meaning(place, entry.ty),
            false => binder.in_scope(
                alias,
                binder.query(alias.file, place.facts.text(entry.name), Wanted::Anything),
                None,
            ),
        })
    }
}
