//! Spaces, and the keys of what lies in them.
//!
//! Folders, files, namespaces and types form one tree of names for each family of languages. Each
//! node of it is a space, known by a hash of the names that lead there.

use crate::engine::{Binder, Meaning};
use crate::paths::{file_name, folder, without_extension};
use crate::terms::path_of;
use crate::tree::{DefRef, Key};
use smallvec::SmallVec;
use spectackle_langspecs::scoping::{Modules, Scoping};
use spectackle_langspecs::{Def, DefFlags, DefId, DefKind, Facts, Name, Sym, Term, TermId};

const ROOT: Key = Key::family("scoped root");
const LOCAL: Key = Key::family("scoped local");
const MEMBER: Name = Name::constant("member");
const HOLDERS: Name = Name::constant("holders");
const INSIDE: Name = Name::constant("inside");
const STEM: Name = Name::constant("stem");
const PACKAGE: Name = Name::constant("package");
const SHARING: Name = Name::constant("sharing");
const EXTENDS: Name = Name::constant("extends");
/// What constructors are filed under, whatever they are called.
pub(super) const CONSTRUCTOR: &str = "(constructor)";

/// The lowest bit says that only a unique name led here.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Space(pub u64);

impl Space {
    /// Any module that the tree does not hold.
    pub const OUTSIDE: Self = Self(0);

    fn new(key: Key) -> Self {
        Self(key.0 & !1)
    }

    pub fn root(scoping: &Scoping) -> Self {
        Self::new(ROOT.with_text(&scoping.family))
    }

    /// The space of a folder, or of a file's path without its extension.
    pub fn at(scoping: &Scoping, path: &str) -> Self {
        let parts = path.split('/').filter(|part| !part.is_empty());
        parts.fold(Self::root(scoping), |space, part| {
            space.child(name_of(scoping, part))
        })
    }

    pub fn key(self) -> Key {
        Key(self.0 & !1)
    }

    pub fn child(self, name: Name) -> Self {
        Self(Self::new(self.key().with(name)).0 | (self.0 & 1))
    }

    pub fn guessed(self) -> Self {
        Self(self.0 | 1)
    }

    pub fn is_guessed(self) -> bool {
        self.0 & 1 == 1
    }

    pub fn meaning(self) -> Meaning {
        Meaning::Space(self.0)
    }

    fn about(self, topic: Name) -> Key {
        Key(!self.key().0).with(topic)
    }

    pub fn member(self, name: Name) -> Key {
        self.about(MEMBER).with(name)
    }

    /// The files and namespace definitions that are this space.
    pub fn holders(self) -> Key {
        self.about(HOLDERS)
    }

    /// The files and namespaces at or below it.
    pub fn inside(self) -> Key {
        self.about(INSIDE)
    }

    /// Of the root: the files whose module path ends in this name.
    pub fn files_named(self, stem: &str) -> Key {
        self.about(STEM).with_text(stem)
    }

    /// Of the root: the files with imports that hold for their whole project.
    pub fn sharing_imports(self) -> Key {
        self.about(SHARING)
    }

    /// Of the root: the manifests of the packages of this name.
    pub fn package(self, name: &str) -> Key {
        self.about(PACKAGE).with_text(&name.replace('-', "_"))
    }

    /// Of the root: what is added from outside to anything called `owner`. Without a member's name,
    /// the extensions that add bases.
    pub fn extends(self, owner: Name, member: Name) -> Key {
        self.about(EXTENDS).with(owner).with(member)
    }
}

pub(super) fn name_of(scoping: &Scoping, text: &str) -> Name {
    match scoping.ignores_case {
        true => Name::of(text.to_ascii_lowercase()),
        false => Name::of(text),
    }
}

/// The names in `a.b`, `a::b` or `a\b`.
pub(super) fn segments(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    path.split(['.', ':', '\\'])
        .map(str::trim)
        .filter(|part| !part.is_empty())
}

pub(super) fn is_one_of(stems: &[String], path: &str) -> bool {
    let stem = file_name(without_extension(path));
    stems.iter().any(|known| known == stem)
}

/// The path by which a file is imported.
pub(crate) fn module_path<'p>(scoping: &Scoping, path: &'p str) -> &'p str {
    match is_one_of(&scoping.index_stems, path) || is_one_of(&scoping.root_stems, path) {
        true => folder(path),
        false => without_extension(path),
    }
}

/// A field that a method sets.
pub(super) fn is_set_by_method(facts: &Facts, def: &Def) -> bool {
    def.kind == DefKind::Field && facts.term(def.qualifier) == Term::This
}

/// The type or object that a definition is added to from outside.
pub(super) fn extended(facts: &Facts, def: &Def) -> Option<TermId> {
    let parent = facts.def(def.parent);
    match def.kind {
        DefKind::Field if is_set_by_method(facts, def) => None,
        DefKind::Type | DefKind::Extension => None,
        _ if def.qualifier.is_known() => Some(def.qualifier),
        _ => (parent.kind == DefKind::Extension).then_some(parent.qualifier),
    }
}

/// What is needed to tell the spaces of one file's definitions.
#[derive(Clone, Copy)]
pub(super) struct Layout<'a> {
    pub scoping: &'a Scoping,
    pub path: &'a str,
    pub facts: &'a Facts,
}

impl Layout<'_> {
    /// The space inside a definition. `step` hears of each space on the way, after its parent.
    pub fn space(self, id: DefId, step: &mut dyn FnMut(Space, Space)) -> Space {
        let is_shared = |def: &Def| {
            matches!(def.kind, DefKind::Namespace | DefKind::Type)
                && def.name != Sym::EMPTY
                && !def.is(DefFlags::HIDDEN | DefFlags::LOCAL)
        };
        let lineage = self.facts.lineage(id).map(|id| self.facts.def(id));
        let shared = lineage.take_while(|def| is_shared(def));
        let shared: SmallVec<&Def, 4> = shared.collect();
        let base = shared.last().map_or(id, |outermost| outermost.parent);
        let mut space = match base {
            DefId::FILE => Space::root(self.scoping),
            local => Space::new(
                LOCAL
                    .with_text(self.path)
                    .with(Name(self.facts.def(local).identity.into())),
            ),
        };
        let mut descend = |part: &str| {
            let parent = space;
            space = parent.child(name_of(self.scoping, part));
            step(parent, space);
        };
        if base == DefId::FILE && self.scoping.modules == Modules::Files {
            let parts = module_path(self.scoping, self.path).split('/');
            parts.filter(|part| !part.is_empty()).for_each(&mut descend);
        }
        for def in shared.into_iter().rev() {
            for part in path_of(self.facts, def.qualifier) {
                descend(self.facts.text(part));
            }
            segments(self.facts.text(def.name)).for_each(&mut descend);
        }
        space
    }

    /// The space of which a definition is a member.
    pub fn home(self, def: &Def) -> Space {
        let mut lineage = self.facts.lineage(def.parent);
        let owner = match is_set_by_method(self.facts, def) {
            true => lineage.find(|&id| self.facts.def(id).kind == DefKind::Type),
            false => lineage.next(),
        };
        let space = self.space(owner.unwrap_or(def.parent), &mut |_, _| ());
        let names = path_of(self.facts, def.qualifier).into_iter();
        names.fold(space, |space, name| {
            space.child(name_of(self.scoping, self.facts.text(name)))
        })
    }
}

impl<'t> Binder<'t> {
    fn layout(&self, def: DefRef) -> Layout<'t> {
        Layout {
            scoping: self.scoping(def.file),
            path: self.path(def.file),
            facts: self.facts_of(def.file),
        }
    }

    /// The space inside a definition.
    pub(super) fn space_in(&mut self, def: DefRef) -> Space {
        if let Some(&known) = self.scoped.spaces.get(&def) {
            return known;
        }
        let space = self.layout(def).space(def.def, &mut |parent, space| {
            self.scoped.parents.insert(space.key(), parent);
        });
        self.scoped.spaces.insert(def, space);
        space
    }

    pub(super) fn home_of(&self, def: DefRef) -> Space {
        self.layout(def).home(self.def(def))
    }

    /// The folder, file or namespace of this name in a space.
    pub(super) fn subspace(&mut self, space: Space, name: Name) -> Option<Space> {
        let child = space.child(name);
        if self.lookup(child.inside()).is_empty() {
            return None;
        }
        self.scoped.parents.insert(child.key(), space);
        Some(child)
    }

    pub(super) fn parent_space(&self, space: Space) -> Option<Space> {
        self.scoped.parents.get(&space.key()).copied()
    }
}
