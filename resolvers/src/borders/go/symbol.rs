//! The names that Go's linker joins: a package's import path, and a name in it.

use crate::engine::{Binder, DefList};
use crate::go::constraints::Constraint;
use crate::go::packages::{Modules, package_member_key};
use crate::go::type_member_key;
use crate::tree::{DefRef, FileId, Key};
use spectackle_langspecs::{DefFlags, DefId, DefKind, Facts, Name};

/// Filed by name alone, since only the tree can tell which package an import path means.
const SYMBOLS: Key = Key::family("go: assembly, and bodies that a linkname renames");

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Package<'t> {
    Folder(Name),
    /// An import path that no folder of the tree has.
    Outside(&'t str),
    /// A plain symbol, as C has them.
    None,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Symbol<'t> {
    pub package: Package<'t>,
    pub receiver: Option<&'t str>,
    pub name: &'t str,
}

/// The `//go:linkname` directives of a file: a local name, and the symbol if one is given.
pub(super) fn linknames(facts: &Facts) -> impl Iterator<Item = (&str, Option<&str>)> {
    let notes = facts.notes_on(DefId::FILE).iter();
    notes
        .filter(|note| facts.text(note.key) == "linkname")
        .filter_map(|note| {
            let mut words = facts.text(note.value).split_whitespace();
            Some((words.next()?, words.next()))
        })
}

/// Whether a definition is a function or variable of its package, as a linkname needs.
pub(super) fn is_linkable(facts: &Facts, id: DefId) -> bool {
    let def = facts.def(id);
    matches!(def.kind, DefKind::Function | DefKind::Variable)
        && facts.def(def.parent).kind == DefKind::Namespace
        && !def.qualifier.is_known()
}

pub(super) fn renamed(facts: &Facts, id: DefId) -> Option<&str> {
    let name = facts.text(facts.def(id).name);
    let mut directives = linknames(facts).filter(|(local, ..)| *local == name);
    directives
        .find_map(|(_, symbol)| symbol)
        .filter(|_| is_linkable(facts, id))
}

/// The package, receiver and name of `net/url.(*URL).String`.
fn split(symbol: &str) -> (Option<&str>, Option<&str>, &str) {
    let last_part = symbol.rfind('/').unwrap_or(0);
    let Some(dot) = symbol[last_part..].find('.').map(|dot| last_part + dot) else {
        return (None, None, symbol);
    };
    let (package, rest) = (&symbol[..dot], &symbol[dot + 1..]);
    match rest.rsplit_once('.') {
        Some((receiver, name)) => (
            Some(package),
            Some(receiver.trim_matches(['(', '*', ')'])),
            name,
        ),
        None => (Some(package), None, rest),
    }
}

pub(super) fn assembly_keys(facts: &Facts, keys: &mut Vec<(Key, DefId)>) {
    for (id, def) in facts.each_def() {
        if matches!(def.kind, DefKind::Function | DefKind::Variable) && !def.is(DefFlags::STATIC) {
            keys.push((SYMBOLS.with(facts.name(def.name)), id));
        }
    }
}

pub(super) fn linkname_keys(facts: &Facts, keys: &mut Vec<(Key, DefId)>) {
    if linknames(facts).next().is_none() {
        return;
    }
    for (id, def) in facts.each_def() {
        if def.kind == DefKind::Function && !def.is(DefFlags::BODYLESS) {
            keys.extend(renamed(facts, id).map(|symbol| (SYMBOLS.with_text(split(symbol).2), id)));
        }
    }
}

impl<'t> Binder<'t> {
    pub(super) fn ask_modules<T>(&mut self, ask: impl FnOnce(&mut Modules<'t>) -> T) -> T {
        let mut modules = Modules {
            linker: self.linker,
            reads: Vec::new(),
        };
        let answer = ask(&mut modules);
        self.read_all(&modules.reads);
        answer
    }

    pub(super) fn constraint(&self, file: FileId) -> &'t Constraint {
        &self.linker.go_unit(file).constraint
    }

    /// What `file` means by an import path; the empty path is its own package.
    pub(super) fn package(&mut self, file: FileId, path: Option<&'t str>) -> Package<'t> {
        match path {
            None => Package::None,
            Some("") => Package::Folder(self.linker.go_unit(file).folder),
            // The linker escapes the dots of a path's last part.
            Some(path) => {
                let (from, import) = (self.path(file), path.replace("%2e", "."));
                // An external test lies in the folder of the package that it tests.
                let paths = [&import, import.trim_end_matches("_test")];
                let found = self.ask_modules(|modules| {
                    paths.iter().find_map(|path| modules.folder_of(from, path))
                });
                found.map_or(Package::Outside(path), |folder| {
                    Package::Folder(Name::of(folder))
                })
            }
        }
    }

    /// The symbol that a Go or assembly definition declares or provides.
    pub(super) fn symbol(&mut self, of: DefRef) -> Symbol<'t> {
        let facts = self.facts_of(of.file);
        let def = facts.def(of.def);
        let name = facts.text(def.name);
        let (package, receiver, name) = match renamed(facts, of.def) {
            Some(symbol) => split(symbol),
            None if self.is_assembly(of.file) => (facts.note(of.def, "package"), None, name),
            None => (
                Some(""),
                facts.last_sym(def.qualifier).map(|sym| facts.text(sym)),
                name,
            ),
        };
        Symbol {
            package: self.package(of.file, package),
            receiver,
            name,
        }
    }

    /// The assembly and the renamed Go bodies that provide a symbol, in any build.
    pub(super) fn providers(&mut self, symbol: Symbol<'t>) -> DefList {
        let mut found = DefList::from(self.lookup(SYMBOLS.with_text(symbol.name)));
        found.retain(|&provider| self.symbol(provider) == symbol);
        found
    }

    /// The Go functions and variables that bear a symbol by their own name, in any build.
    pub(super) fn bearers(&mut self, symbol: Symbol<'t>) -> DefList {
        let Package::Folder(folder) = symbol.package else {
            return DefList::new();
        };
        let name = Name::of(symbol.name);
        let mut found = DefList::from(self.lookup(match symbol.receiver {
            Some(receiver) => type_member_key(folder, Name::of(receiver), name),
            None => package_member_key(folder, name),
        }));
        found.retain(|&bearer| {
            matches!(self.def(bearer).kind, DefKind::Function | DefKind::Variable)
                && self.symbol(bearer) == symbol
        });
        found
    }

    /// The C definitions of a plain symbol that cgo builds into the package of `file`.
    pub(super) fn in_c(&mut self, file: FileId, symbol: Symbol) -> DefList {
        if symbol.package != Package::None {
            return DefList::new();
        }
        let found = self.c_definitions(symbol.name).into_iter();
        found
            .filter(|found| self.folder(found.file) == self.folder(file))
            .collect()
    }

    pub(super) fn keep_buildable(&mut self, file: FileId, targets: &mut DefList) {
        targets.retain(|target| {
            target.file == file || {
                let theirs = self.constraint(target.file);
                !theirs.is_ignored() && theirs.compatible(self.constraint(file))
            }
        });
    }
}
