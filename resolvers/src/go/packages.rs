//! Go's packages: which files make one up, and what an import path means.

use super::constraints::Constraint;
use crate::engine::{Binder, DefList, Filing};
use crate::keys::imports_key;
use crate::linker::{Linker, PerFile};
use crate::lists::keep_best;
use crate::paths::{ancestors, file_name, folder, join};
use crate::tree::{DefRef, FileId, Key, Tree};
use spectackle_langspecs::{DefId, DefKind, Facts, Import, ImportKind, Name, Sym};

const PACKAGE: Key = Key::family("go package");
const PACKAGE_MEMBER: Key = Key::family("go package member");
const MODULE_IN: Key = Key::family("go module in folder");
const MODULE_NAMED: Key = Key::family("go module named");
/// The standard library's module, whose import paths have no prefix.
const STANDARD_MODULE: &str = "std";

pub(super) fn package_key(folder: Name) -> Key {
    PACKAGE.with(folder)
}

pub(crate) fn package_member_key(folder: Name, name: Name) -> Key {
    PACKAGE_MEMBER.with(folder).with(name)
}

pub(crate) fn module_keys(file: &Filing, under: &mut dyn FnMut(Key)) {
    if matches!(file_name(file.path), "go.mod" | "go.work") {
        under(MODULE_IN.with(file.folder));
        if let Some(module) = file.facts.note(DefId::FILE, "module") {
            under(MODULE_NAMED.with_text(module));
        }
    }
}

pub(crate) struct Shared {
    units: PerFile<Box<Unit>>,
    imports: PerFile<Box<Imports>>,
}

impl Shared {
    pub fn new(tree: &dyn Tree) -> Self {
        Self {
            units: PerFile::new(tree),
            imports: PerFile::new(tree),
        }
    }
}

/// A file as a part of a build. Every definition's fingerprint covers this.
pub(crate) struct Unit {
    pub constraint: Constraint,
    pub folder: Name,
    pub package: Name,
    pub is_test: bool,
    /// Not a program, an external test or a file that no build takes.
    pub is_importable: bool,
}

#[derive(Default)]
pub(super) struct Imports {
    pub packages: Vec<Imported>,
    reads: Vec<Key>,
}

pub(super) struct Imported {
    /// Empty for a dot import.
    pub name: Name,
    /// `None` outside the tree.
    pub folder: Option<Name>,
}

fn package_clause(facts: &Facts) -> &str {
    let clause = facts
        .defs
        .iter()
        .find(|def| def.kind == DefKind::Namespace && def.language == facts.language());
    facts.text(clause.map_or(Sym::EMPTY, |def| def.name))
}

impl Linker<'_> {
    pub(crate) fn go_unit(&self, file: FileId) -> &Unit {
        self.go.units.get(file, || {
            let (path, facts) = (self.tree.path(file), self.tree.facts(file));
            let (constraint, package) = (Constraint::of(path, facts), package_clause(facts));
            let is_test = path.ends_with("_test.go");
            let is_importable = package != "main"
                && !(is_test && package.ends_with("_test"))
                && !constraint.is_ignored();
            Box::new(Unit {
                constraint,
                folder: Name::of(folder(path)),
                package: Name::of(package),
                is_test,
                is_importable,
            })
        })
    }

    fn go_imports(&self, file: FileId) -> &Imports {
        self.go.imports.get(file, || {
            let facts = self.tree.facts(file);
            let mut modules = Modules {
                linker: self,
                reads: vec![imports_key(self.path_name(file))],
            };
            let imports = facts
                .imports
                .iter()
                .filter(|import| matches!(import.kind, ImportKind::Module | ImportKind::Wildcard));
            let packages = imports
                .map(|import| modules.import(file, facts, import))
                .collect();
            modules.reads.sort_unstable();
            modules.reads.dedup();
            Box::new(Imports {
                packages,
                reads: modules.reads,
            })
        })
    }
}

/// Reads `go.mod` and `go.work` files, and keeps the keys that it asked.
pub(crate) struct Modules<'t> {
    pub linker: &'t Linker<'t>,
    pub reads: Vec<Key>,
}

impl<'t> Modules<'t> {
    fn lookup(&mut self, key: Key) -> &'t [DefRef] {
        self.reads.push(key);
        self.linker.tree.lookup(key)
    }

    fn import(&mut self, file: FileId, facts: &Facts, import: &Import) -> Imported {
        let path = facts.text(import.path);
        let folder = self
            .folder_of(self.linker.tree.path(file), path)
            .map(Name::of);
        let name = match (import.kind, import.alias, folder) {
            (ImportKind::Wildcard, ..) => Name::EMPTY,
            (_, Sym::EMPTY, Some(folder)) => self
                .package_name(folder)
                .unwrap_or_else(|| Name::of(usual_name(path))),
            (_, Sym::EMPTY, None) => Name::of(usual_name(path)),
            (_, alias, _) => facts.name(alias),
        };
        Imported { name, folder }
    }

    fn package_name(&mut self, folder: Name) -> Option<Name> {
        let files = self
            .lookup(package_key(folder))
            .iter()
            .map(|clause| self.linker.go_unit(clause.file));
        files
            .filter(|unit| unit.is_importable)
            .map(|unit| unit.package)
            .next()
    }

    fn holds_package(&mut self, folder: &str) -> bool {
        !self.lookup(package_key(Name::of(folder))).is_empty()
    }

    /// The notes of the module and workspace files around a folder, nearest first, each with its folder.
    fn notes_around(&mut self, start: &str, key: &str) -> Vec<(&'t str, &'t str)> {
        let mut notes = Vec::new();
        for above in ancestors(start) {
            for manifest in self.lookup(MODULE_IN.with_text(above)) {
                let (home, facts) = (
                    folder(self.linker.tree.path(manifest.file)),
                    self.linker.tree.facts(manifest.file),
                );
                let named = facts
                    .notes_on(DefId::FILE)
                    .iter()
                    .filter(|note| facts.text(note.key) == key);
                notes.extend(named.map(|note| (home, facts.text(note.value))));
            }
        }
        notes
    }

    /// The folder that an import path means in the file at `from`.
    pub fn folder_of(&mut self, from: &str, import: &str) -> Option<String> {
        let from = folder(from);
        if import.starts_with('.') {
            return join(from, import);
        }
        let inside = |module: &str, home: &str| {
            let rest = import
                .strip_prefix(module)
                .filter(|rest| rest.is_empty() || rest.starts_with('/'))?;
            join(home, rest)
        };
        let around = self.notes_around(from, "module");
        let mut candidates = Vec::new();
        if let Some(&(home, module)) = around.first() {
            candidates.extend(inside(module, home));
            candidates.extend(join(home, &format!("vendor/{import}")));
        }
        if let Some(found) = candidates
            .drain(..)
            .find(|folder| self.holds_package(folder))
        {
            return Some(found);
        }
        for (home, replacement) in self.notes_around(from, "replace") {
            let Some((module, target)) = replacement.split_once(' ') else {
                continue;
            };
            candidates.extend(join(home, target).and_then(|home| inside(module, &home)));
        }
        let is_standard = !import
            .split('/')
            .next()
            .is_some_and(|host| host.contains('.'));
        let modules = ancestors(import).filter(|prefix| !prefix.is_empty());
        for module in modules.chain(is_standard.then_some(STANDARD_MODULE)) {
            for manifest in self.lookup(MODULE_NAMED.with_text(module)) {
                let home = folder(self.linker.tree.path(manifest.file));
                candidates.extend(if module == STANDARD_MODULE {
                    join(home, import)
                } else {
                    inside(module, home)
                });
            }
        }
        // Without a module, the tree is a GOPATH or a part of a module whose root lies above it.
        if around.is_empty() && !is_standard {
            candidates.extend(
                ancestors(from).filter_map(|above| join(above, &format!("vendor/{import}"))),
            );
            candidates.extend([format!("src/{import}"), import.to_owned()]);
            candidates.extend(
                import
                    .match_indices('/')
                    .skip(2)
                    .map(|(slash, _)| import[slash + 1..].to_owned()),
            );
        }
        candidates
            .into_iter()
            .find(|folder| self.holds_package(folder))
    }

    /// Whether the package in a folder belongs to the standard library.
    pub fn is_standard(&mut self, package: &str) -> bool {
        let around = self.notes_around(package, "module");
        matches!(around[..], [(_, STANDARD_MODULE), ..])
    }
}

/// The name that a package outside the tree most likely has: `yaml` for `…/go-yaml.v3` or `…/yaml/v3`.
fn usual_name(path: &str) -> &str {
    let is_version = |part: &&str| {
        part.strip_prefix('v')
            .is_some_and(|number| number.parse::<u32>().is_ok())
    };
    let last = path
        .rsplit('/')
        .find(|part| !is_version(part))
        .unwrap_or(path);
    let last = last.strip_prefix("go-").unwrap_or(last);
    last.split(['.', '-']).next().unwrap_or(last)
}

impl<'t> Binder<'t> {
    pub(super) fn go_imports(&mut self, file: FileId) -> &'t [Imported] {
        let imports = self.linker.go_imports(file);
        if self.go.imports_read.insert(file) {
            self.read_all(&imports.reads);
        }
        &imports.packages
    }

    /// Keeps the definitions that can be in one build with the linked file and with `from`.
    pub(super) fn buildable(&mut self, defs: &[DefRef], from: FileId) -> DefList {
        let linker = self.linker;
        let (linked, asking) = (linker.go_unit(self.file), linker.go_unit(from));
        let fits = |def: &DefRef| {
            let unit = linker.go_unit(def.file);
            let same_package = unit.folder == asking.folder && unit.package == asking.package;
            def.file == from
                || ((same_package || unit.is_importable)
                    && (!unit.is_test || (linked.is_test && unit.folder == linked.folder))
                    && (def.file == self.file || unit.constraint.compatible(&linked.constraint))
                    && (from == self.file || unit.constraint.compatible(&asking.constraint))
                    && (def.file == self.file || !unit.constraint.is_ignored()))
        };
        let mut fitting: DefList = defs.iter().copied().filter(fits).collect();
        // One build holds one definition of a name, so the file's own rules out the others.
        keep_best(&mut fitting, |def| {
            def.file == from || def.file == self.file
        });
        fitting
    }
}
