//! The binding engine: an evaluator for terms, around which each family supplies its [`Rules`].

mod calls;
mod evaluate;
mod foreign;
mod nodes;
mod operations;
mod rules;
mod sites;
mod types;

pub(crate) use operations::Operation;
pub(crate) use rules::{DefList, Filing, Rules, rules_of};
pub(crate) use types::{Found, Meaning, Ty, TyList, Type, Tys};

use crate::keys::content_key;
use crate::library::Library;
use crate::linker::Linker;
use crate::paths::{folder, shared_depth};
use crate::tree::{DefRef, FileId, Key};
use rustc_hash::FxHashMap;
use spectackle_langspecs::{Binding, Def, DefId, Facts, Language, LanguageId, Name};
use std::hash::Hash;
use types::Types;

/// Where a term stands, and what the type parameters there are bound to.
#[derive(Clone, Copy)]
pub(crate) struct Place<'t> {
    pub file: FileId,
    pub facts: &'t Facts,
    pub scope: DefId,
    pub generics: Tys,
}

impl Place<'_> {
    pub fn def(&self) -> DefRef {
        self.file.def(self.scope)
    }

    pub fn language(&self) -> LanguageId {
        self.facts.def(self.scope).language
    }
}

/// Binds one file. What it remembers dies with it, so results never depend on other files' turns.
pub(crate) struct Binder<'t> {
    pub linker: &'t Linker<'t>,
    pub file: FileId,
    pub facts: &'t Facts,
    pub types: Types,
    pub c: crate::c::Memory,
    pub go: crate::go::Memory,
    pub scoped: crate::scoped::Memory,
    reads: Vec<Key>,
    found: Vec<DefRef>,
    /// By term of the linked file.
    meanings: Vec<Option<Meaning>>,
    declared: FxHashMap<(DefRef, Tys), Meaning>,
    slots: FxHashMap<DefRef, bool>,
    depth: u32,
    open_bounds: u32,
    /// Steps left for the current site, so that no input can make evaluation explode.
    fuel: u32,
}

/// A site that could mean more definitions than this stays unresolved, without a look at them.
pub(crate) const MOST_TWINS: usize = 1000;

const MEMBER: Key = Key::family("member");
const CHILDREN: Key = Key::family("children");

fn member_key(file: Name, owner: u32, name: Name) -> Key {
    MEMBER.with(file).with(Name(owner.into())).with(name)
}

/// Changes with any definition directly inside the owner.
pub(crate) fn children_key(file: Name, owner: &Def) -> Key {
    CHILDREN.with(file).with(Name(owner.identity.into()))
}

impl<'t> Binder<'t> {
    pub fn new(linker: &'t Linker<'t>, file: FileId) -> Self {
        let facts = linker.tree.facts(file);
        let mut binder = Self {
            linker,
            file,
            facts,
            types: Types::new(),
            c: crate::c::Memory::default(),
            go: crate::go::Memory::default(),
            scoped: crate::scoped::Memory::default(),
            reads: Vec::new(),
            found: Vec::new(),
            meanings: vec![None; facts.terms.len()],
            declared: FxHashMap::default(),
            slots: FxHashMap::default(),
            depth: 0,
            open_bounds: 0,
            fuel: 0,
        };
        binder.refuel();
        binder
    }

    pub fn into_reads(mut self) -> Vec<Key> {
        self.reads.sort_unstable();
        self.reads.dedup();
        self.reads
    }

    /// Records that the links depend on a key.
    pub fn read(&mut self, key: Key) {
        self.reads.push(key);
    }

    pub fn read_all(&mut self, keys: &[Key]) {
        self.reads.extend_from_slice(keys);
    }

    pub fn lookup(&mut self, key: Key) -> &'t [DefRef] {
        self.read(key);
        self.linker.tree.lookup(key)
    }

    /// The definitions filed under [`Filing::member_key`].
    pub fn members(&mut self, owner: DefRef, name: Name) -> &'t [DefRef] {
        self.lookup(member_key(
            self.linker.path_name(owner.file),
            self.def(owner).identity,
            name,
        ))
    }

    /// The definitions directly inside a type, in source order.
    pub fn children(&mut self, owner: DefRef) -> impl Iterator<Item = (DefRef, &'t Def)> + use<'t> {
        self.read(children_key(
            self.linker.path_name(owner.file),
            self.def(owner),
        ));
        self.facts_of(owner.file)
            .children(owner.def)
            .map(move |(id, def)| (owner.file.def(id), def))
    }

    #[inline]
    pub fn facts_of(&self, file: FileId) -> &'t Facts {
        if file == self.file {
            self.facts
        } else {
            self.linker.tree.facts(file)
        }
    }

    pub fn def(&self, def: DefRef) -> &'t Def {
        self.facts_of(def.file).def(def.def)
    }

    pub fn name_of(&self, def: DefRef) -> Name {
        let facts = self.facts_of(def.file);
        facts.name(facts.def(def.def).name)
    }

    /// The facts of a file, on all of which the links then depend.
    pub fn whole_file(&mut self, file: FileId) -> &'t Facts {
        self.read(content_key(self.path(file)));
        self.facts_of(file)
    }

    pub fn spelled_name(&self, def: DefRef) -> &'t str {
        self.facts_of(def.file).text(self.def(def).name)
    }

    pub fn parameter_count(&self, def: DefRef) -> usize {
        self.facts_of(def.file).parameters(def.def).len()
    }

    pub fn parent(&self, def: DefRef) -> DefRef {
        def.file.def(self.def(def).parent)
    }

    pub fn path(&self, file: FileId) -> &'t str {
        self.linker.tree.path(file)
    }

    pub fn folder(&self, file: FileId) -> &'t str {
        folder(self.path(file))
    }

    /// How many folders lie around both files.
    pub fn shared_folders(&self, a: FileId, b: FileId) -> usize {
        shared_depth(self.folder(a), self.folder(b))
    }

    /// Ranks a definition by how near it is to a file: in it, or else by folder.
    pub fn closeness(&self, def: DefRef, to: FileId) -> (bool, usize) {
        (def.file == to, self.shared_folders(def.file, to))
    }

    pub fn is_test(&self, def: DefRef) -> bool {
        self.linker
            .tree
            .languages()
            .is_test(self.def(def).language, self.path(def.file))
    }

    /// Works an answer out once for the linked file. `table` is where it is kept.
    #[inline]
    pub fn remembered<Question: Hash + Eq, Answer: Clone>(
        &mut self,
        table: impl Fn(&mut Self) -> &mut FxHashMap<Question, Answer>,
        question: Question,
        work_out: impl FnOnce(&mut Self) -> Answer,
    ) -> Answer {
        if let Some(known) = table(self).get(&question) {
            return known.clone();
        }
        let answer = work_out(self);
        table(self).insert(question, answer.clone());
        answer
    }

    pub fn language(&self, id: LanguageId) -> &'t Language {
        self.linker.tree.languages().get(id)
    }

    pub fn family(&self, def: DefRef) -> Binding {
        self.language(self.def(def).language).binding
    }

    pub fn rules(&self, language: LanguageId) -> &'static dyn Rules {
        rules_of(self.language(language).binding)
    }

    pub fn library(&self, language: LanguageId) -> &'t Library {
        self.linker.library(language)
    }

    /// The inside of a definition.
    pub fn place(&self, def: DefRef, generics: Tys) -> Place<'t> {
        Place {
            file: def.file,
            facts: self.facts_of(def.file),
            scope: def.def,
            generics,
        }
    }

    /// The top of the linked file.
    pub fn own_place(&self) -> Place<'t> {
        self.place(self.file.def(DefId::FILE), Tys::NONE)
    }

    pub fn defs(&self, found: Found) -> &[DefRef] {
        &self.found[found.start as usize..][..found.len as usize]
    }

    pub fn def_list(&self, found: Found) -> DefList {
        self.defs(found).into()
    }

    /// The first of the definitions, which speaks for its twins and overloads.
    pub fn first(&self, found: Found) -> DefRef {
        self.found[found.start as usize]
    }

    pub fn first_def(&self, found: Found) -> &'t Def {
        self.def(self.first(found))
    }

    /// Unknown if there are no definitions.
    pub fn found(&mut self, defs: &[DefRef], owner: Ty) -> Meaning {
        if defs.is_empty() {
            return Meaning::Unknown;
        }
        let start = self.found.len() as u32;
        self.found.extend_from_slice(defs);
        Meaning::Defs(Found {
            start,
            len: defs.len() as u32,
            owner,
            ..Found::default()
        })
    }
}
