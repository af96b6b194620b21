//! The module or file that an import's path leads to.

use super::spaces::{Space, module_path};
use crate::engine::{Binder, DefList};
use crate::lists::keep_best;
use crate::paths::{ancestors, file_name, folder, join, without_extension};
use crate::tree::FileId;
use spectackle_langspecs::{DefId, Import, ImportKind};

impl Binder<'_> {
    /// The module of a file at this path, which has no extension.
    fn module_at(&mut self, from: FileId, path: Option<String>) -> Option<Space> {
        let holder = *self
            .lookup(Space::at(self.scoping(from), &path?).holders())
            .first()?;
        Some(self.space_in(holder))
    }

    /// The folders around a file, nearest first, each followed by its source folders.
    fn search_roots(&self, from: FileId) -> Vec<String> {
        let inner = || {
            std::iter::once("").chain(self.scoping(from).source_folders.iter().map(String::as_str))
        };
        let around = ancestors(self.folder(from));
        around
            .flat_map(|above| inner().filter_map(move |inner| join(above, inner)))
            .collect()
    }

    /// A path as written, without the extension or index file that it may end in.
    fn as_module_path<'p>(&self, from: FileId, path: &'p str) -> &'p str {
        let scoping = self.scoping(from);
        match self.linker.tree.languages().claims(path) {
            true => module_path(scoping, path),
            false
                if scoping
                    .index_stems
                    .iter()
                    .any(|stem| stem == file_name(path)) =>
            {
                folder(path)
            }
            false => path,
        }
    }

    /// The module that a path such as `./a/b.js`, `@/a` or `package/a` means.
    pub(super) fn module_at_path(&mut self, from: FileId, written: &str) -> Space {
        let (scoping, here) = (self.scoping(from), self.folder(from));
        let in_package = written
            .strip_prefix(&scoping.package_prefix)
            .filter(|_| !scoping.package_prefix.is_empty());
        let is_relative = written.starts_with('.')
            || (scoping.bare_paths_are_relative && self.linker.tree.languages().claims(written));
        if is_relative && in_package.is_none() {
            let path = join(here, written).map(|path| self.as_module_path(from, &path).to_owned());
            return self.module_at(from, path).unwrap_or(Space::OUTSIDE);
        }
        let path = in_package.unwrap_or(written);
        let (first, rest) = path.split_once('/').unwrap_or((path, ""));
        if let Some(aliased) = scoping.path_aliases.get(first) {
            let path = format!("{aliased}/{}", self.as_module_path(from, rest));
            let found = ancestors(here).find_map(|above| self.module_at(from, join(above, &path)));
            return found.unwrap_or(Space::OUTSIDE);
        }
        // A package's name may hold one slash, as `@scope/name` does.
        let ends = path
            .match_indices('/')
            .map(|(slash, _)| slash)
            .chain([path.len()]);
        let mut splits = ends.take(2).map(|end| path.split_at(end));
        let found = splits.find_map(|(package, rest)| {
            self.package_module(from, package, self.as_module_path(from, rest))
        });
        found.unwrap_or(Space::OUTSIDE)
    }

    /// A module of the package of the tree whose manifest gives it this name.
    pub(super) fn package_module(
        &mut self,
        from: FileId,
        package: &str,
        inside: &str,
    ) -> Option<Space> {
        let scoping = self.scoping(from);
        let mut manifests: DefList = self.lookup(Space::root(scoping).package(package)).into();
        keep_best(&mut manifests, |&manifest| self.closeness(manifest, from));
        let home = self.folder(manifests.first()?.file);
        let mut folders = scoping
            .source_folders
            .iter()
            .map(String::as_str)
            .chain([""]);
        folders.find_map(|sources| self.module_at(from, join(home, &format!("{sources}/{inside}"))))
    }

    /// The module that a path such as `a.b` or `..a` means. Only with an `item` that is a file may
    /// it be a mere folder.
    pub(super) fn dotted_module(&mut self, from: FileId, written: &str, item: &str) -> Space {
        let scoping = self.scoping(from);
        let path = written.trim_start_matches('.').replace('.', "/");
        let dots = written.len() - path.len();
        let below = |binder: &mut Self, root: &str| {
            let module = join(root, &path)?;
            let holds_item =
                |binder: &mut Self| binder.module_at(from, join(&module, item)).is_some();
            binder
                .module_at(from, Some(module.clone()))
                .or_else(|| holds_item(binder).then(|| Space::at(scoping, &module)))
        };
        if dots > 0 {
            let root = ancestors(self.folder(from)).nth(dots - 1);
            return root
                .and_then(|root| below(self, root))
                .unwrap_or(Space::OUTSIDE);
        }
        for root in self.search_roots(from) {
            // Inside a package, its own files are not found by their bare names.
            if (root.is_empty() || !self.is_package(from, &root))
                && let Some(found) = below(self, &root)
            {
                return found;
            }
        }
        // A package that is installed from elsewhere in the tree.
        let first = path.split('/').next().unwrap_or_default();
        let mut homes = Vec::new();
        for file in self.lookup(Space::root(scoping).files_named(first)) {
            let package = module_path(scoping, self.path(file.file));
            if package == self.folder(file.file) && !self.is_package(from, folder(package)) {
                homes.push(folder(package));
            }
        }
        homes.dedup();
        match homes[..] {
            [home] => below(self, home).map_or(Space::OUTSIDE, Space::guessed),
            _ => Space::OUTSIDE,
        }
    }

    fn is_package(&mut self, from: FileId, path: &str) -> bool {
        let holders = self.lookup(Space::at(self.scoping(from), path).holders());
        holders
            .iter()
            .any(|holder| holder.def == DefId::FILE && self.folder(holder.file) == path)
    }

    /// The file of an include, and whether more than the end of its path speaks for it.
    pub(super) fn included_file(
        &mut self,
        from: FileId,
        import: &Import,
    ) -> Option<(FileId, bool)> {
        let written = self.facts_of(from).text(import.path);
        // What comes before a variable's slash is not known until the program runs.
        let after_variable = written
            .rfind(['$', ')', '}'])
            .map(|last| written[last..].split_once('/').map_or("", |(_, rest)| rest));
        let path = after_variable
            .unwrap_or(written)
            .trim_matches(['"', '\'', '/']);
        let path = if self.linker.tree.languages().claims(path) {
            without_extension(path)
        } else {
            path
        };
        let scoping = self.scoping(from);
        let namesakes = self.lookup(Space::root(scoping).files_named(file_name(path)));
        let is_beside = import.kind == ImportKind::Include;
        let mut roots = self.search_roots(from);
        // A library's name is never that of a file beside the includer.
        roots.retain(|root| {
            is_beside
                || scoping
                    .source_folders
                    .iter()
                    .any(|sources| sources == file_name(root))
        });
        for wanted in roots.iter().filter_map(|root| join(root, path)) {
            if let Some(found) = namesakes
                .iter()
                .find(|file| without_extension(self.path(file.file)) == wanted)
            {
                return Some((found.file, true));
            }
        }
        let tail = path.trim_start_matches(['.', '/']);
        self.file_by_tail(from, tail)
            .filter(|_| is_beside || tail.contains('/'))
            .map(|(file, _)| (file, false))
    }

    /// The one module whose path ends so, and whether it lies in the folder of `from`.
    pub(super) fn file_by_tail(&mut self, from: FileId, tail: &str) -> Option<(FileId, bool)> {
        let scoping = self.scoping(from);
        let mut files: DefList = self
            .lookup(Space::root(scoping).files_named(file_name(tail)))
            .into();
        let path = |file: FileId| module_path(scoping, self.path(file));
        let ends_so = |path: &str| {
            path.strip_suffix(tail)
                .is_some_and(|before| before.is_empty() || before.ends_with('/'))
        };
        files.retain(|file| file.file != from && ends_so(path(file.file)));
        let is_beside = |file: FileId| self.folder(file) == self.folder(from);
        keep_best(&mut files, |file| is_beside(file.file));
        let first = files.first()?.file;
        files
            .iter()
            .all(|file| path(file.file) == path(first))
            .then_some((first, is_beside(first)))
    }
}
