//! Functions of native modules, which a script imports as if they were its own.

use super::source::Source;
use super::targets::{Registered, picked, strings};
use super::{Reference, Side, key};
use crate::engine::DefList;
use crate::keys::imports_key;
use crate::lists::keep_best;
use crate::paths::file_name;
use crate::scoped::module_path;
use crate::tree::{DefRef, Key};
use smallvec::SmallVec;
use spectackle_langspecs::border::{Border, ImportRow};
use spectackle_langspecs::{DefId, DefKind, Facts, ImportKind, Position, Term, TermId};

const MODULES: Key = Key::family("border: files that declare a module");
const SCRIPTS: Key = Key::family("border: scripts by the name of their module");

/// How many scripts a name is followed through that only import it.
const REEXPORT_DEPTH: u32 = 3;

type Path<'a> = SmallVec<&'a str, 6>;

/// The modules and classes that a file declares, each by the last part of its name.
pub(super) fn declared<'a>(border: &'a Border, source: &Source<'a>) -> Vec<(Position, String)> {
    let mut modules = Vec::new();
    for row in &border.module {
        let defs = picked(row, source, |_| true);
        modules.extend(defs.map(|(def, name)| (source.facts.def(def).at, name.into_owned())));
    }
    for row in &border.module_string {
        // `vision::nms` declares its library, and `package._C` its last part.
        let last_part = |name: &str| match name.split_once("::") {
            Some((library, _)) => library.to_owned(),
            None => name.rsplit('.').next().unwrap_or(name).to_owned(),
        };
        modules.extend(strings(row, source).map(|(_, site, name)| (site.at, last_part(name))));
    }
    modules.sort();
    modules
}

pub(super) fn keys(border: &Border, source: &Source, keys: &mut Vec<(Key, DefId)>) {
    for (_, name) in declared(border, source) {
        let family = key(MODULES, border);
        keys.extend([family, family.with_text(&name)].map(|key| (key, DefId::FILE)));
    }
    if border
        .import
        .iter()
        .any(|row| row.languages.has(source.language))
    {
        let module = file_name(module_path(source.language.scoping(), source.path));
        keys.push((SCRIPTS.with_text(module), DefId::FILE));
    }
}

fn is_class(name: &str) -> bool {
    name.starts_with(char::is_uppercase)
}

fn parts(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    path.split('.').filter(|part| !part.is_empty())
}

/// The dotted paths that a name in a script may stand for, by way of its imports.
fn imported<'a>(facts: &'a Facts, name: &'a str) -> SmallVec<Path<'a>, 1> {
    let mut paths = SmallVec::new();
    for import in &facts.imports {
        let [path, item, alias] =
            [import.path, import.item, import.alias].map(|sym| facts.text(sym));
        let whole = || parts(path).chain(parts(item));
        if import.kind == ImportKind::Wildcard {
            paths.push(parts(path).chain([name]).collect());
        } else if alias == name || alias.is_empty() && item == name {
            return SmallVec::from([whole().collect()]);
        } else if alias.is_empty() && item.is_empty() && parts(path).next() == Some(name) {
            return SmallVec::from([Path::from([name])]);
        }
    }
    paths
}

/// The paths of a term. An object counts as the class that was called to make it.
fn paths_of<'a>(source: &Source<'a>, mut term: TermId) -> SmallVec<Path<'a>, 1> {
    let facts = source.facts;
    let mut members = Path::new();
    let root = loop {
        match source.peeled(term) {
            Term::Member(_, object, name) => {
                members.insert(0, facts.text(name));
                term = object;
            }
            Term::Call(callee, _) => term = callee,
            Term::Name(root) => break facts.text(root),
            _ => return SmallVec::new(),
        }
    };
    let mut paths = imported(facts, root);
    paths.iter_mut().for_each(|path| path.extend(&members));
    paths
}

impl Side<'_, '_, '_> {
    pub(super) fn imports(&mut self, row: &ImportRow) {
        let source = self.source;
        if self.binder.lookup(key(MODULES, self.border)).is_empty() {
            return;
        }
        for (index, site) in source.sites() {
            if source
                .bound(index)
                .is_some_and(|target| !row.stubs.fit(self.binder.path(target.file)))
            {
                continue;
            }
            for path in paths_of(source, site.term) {
                let targets = match (&row.under, &path[..]) {
                    (Some(under), [above @ .., module, name])
                        if parts(under).eq(above.iter().copied()) =>
                    {
                        self.member(module, name)
                    }
                    (None, path) => self.at_path(path, REEXPORT_DEPTH),
                    _ => continue,
                };
                self.found.push(Reference::at_site(source, index, targets));
            }
        }
    }

    fn at_path(&mut self, path: &[&str], depth: u32) -> DefList {
        let [above @ .., module, name] = path else {
            return DefList::new();
        };
        let found = self.member(module, name);
        // A class is meant only if it comes from a module that is native too.
        let is_class = is_class(module) && !above.is_empty();
        if !found.is_empty() && is_class && !self.is_native(&path[..path.len() - 1], depth) {
            return DefList::new();
        }
        if !found.is_empty() || depth == 0 {
            return found;
        }
        let paths = self.reexports(module, name);
        paths
            .iter()
            .flat_map(|path| self.at_path(&parts(path).collect::<Path>(), depth - 1))
            .collect()
    }

    fn is_native(&mut self, path: &[&str], depth: u32) -> bool {
        let [.., module, name] = path else {
            return false;
        };
        !self
            .binder
            .lookup(key(MODULES, self.border).with_text(module))
            .is_empty()
            || depth > 0
                && (self.reexports(module, name).iter())
                    .any(|path| self.is_native(&parts(path).collect::<Path>(), depth - 1))
    }

    /// The dotted paths from which the scripts named `module` import `name`.
    fn reexports(&mut self, module: &str, name: &str) -> Vec<String> {
        let mut paths = Vec::new();
        for script in self.binder.lookup(SCRIPTS.with_text(module)) {
            self.binder
                .read(imports_key(self.binder.linker.path_name(script.file)));
            let imported = imported(self.binder.facts_of(script.file), name);
            paths.extend(imported.iter().map(|path| path.join(".")));
        }
        paths
    }

    /// Only a class has methods, and only a module has functions.
    fn may_own(&mut self, owner: &str, function: DefRef) -> bool {
        let block = self.binder.def(self.binder.parent(function));
        if block.kind != DefKind::Extension {
            return !is_class(owner);
        }
        // A class that the scripts know by another name is not declared under its own.
        let facts = self.binder.facts_of(function.file);
        let class = facts.text(facts.last_sym(block.qualifier).unwrap_or(block.name));
        let is_renamed = self
            .binder
            .lookup(key(MODULES, self.border).with_text(class))
            .is_empty();
        class == owner || is_renamed && is_class(owner)
    }

    /// The functions that `module` has under `name`.
    fn member(&mut self, module: &str, name: &str) -> DefList {
        let declaring = self
            .binder
            .lookup(key(MODULES, self.border).with_text(module));
        if declaring.is_empty() {
            return DefList::new();
        }
        let mut found = self.registered(name);
        let mut defined = self.defined(name);
        defined.retain(|&def| self.may_own(module, def));
        found.extend(defined.into_iter().map(|target| Registered {
            file: target.file,
            at: self.binder.def(target).at,
            targets: DefList::from([target]),
        }));

        // A file that declares modules fills only those; any other fills the nearest.
        let mut ranked = SmallVec::<_, 1>::new();
        for candidate in found {
            let own = self.offers(candidate.file).modules(self.border);

            let declares = own.iter().any(|(_, name)| name == module);
            if declares || own.iter().all(|(_, name)| is_class(name)) {
                let before = own.iter().rfind(|(at, _)| *at < candidate.at);
                let nearness = declaring
                    .iter()
                    .map(|other| self.binder.shared_folders(candidate.file, other.file));
                let follows = before.is_some_and(|(_, name)| name == module);
                ranked.push(((declares, nearness.max(), follows), candidate.targets));
            }
        }
        keep_best(&mut ranked, |(rank, _)| *rank);
        ranked
            .into_iter()
            .flat_map(|(.., targets)| targets)
            .collect()
    }
}
