//! Which file an `#include` means, without knowing the `-I` flags.

use super::visibility::Closures;
use crate::engine::{Binder, Filing};
use crate::linker::{Linker, PerFile};
use crate::links::{Basis, Links};
use crate::lists::keep_best;
use crate::paths::{file_name, folder, join, shared_depth};
use crate::terms::is_include;
use crate::tree::{FileId, Key, Tree};
use smallvec::SmallVec;
use spectackle_langspecs::{Binding, Facts, Import, ImportKind, LanguageId, Name};
use std::cmp::Reverse;

const FILE_NAMED: Key = Key::family("file named");
const INCLUDERS: Name = Name::constant("includers");
const INCLUDES: Key = Key::family("includes");
/// A file that includes a header's name may mean a namesake, so several are tried.
const INCLUDERS_TRIED: usize = 8;

/// Whether others are likely to include the file: `.h`, `.cuh`, `.inl`, `.tcc` and their like.
pub(super) fn is_header(path: &str) -> bool {
    let extension = path.rsplit('.').next().unwrap_or_default();
    extension.contains(['h', 'H']) && extension != "hip"
        || extension.starts_with('i')
        || extension.starts_with('t')
}

/// Changes with what the file includes. A folder's headers share one, to keep a closure's keys few.
pub(crate) fn includes_key(path: &str) -> Key {
    INCLUDES.with_text(if is_header(path) { folder(path) } else { path })
}

fn named_key(path: &str) -> Key {
    FILE_NAMED.with_text(
        &path
            .rsplit(['/', '\\'])
            .next()
            .unwrap_or(path)
            .to_ascii_lowercase(),
    )
}

fn includes(facts: &Facts) -> impl Iterator<Item = (u32, &Import)> {
    (0..)
        .zip(&facts.imports)
        .filter(|(_, import)| is_include(import))
}

pub(crate) fn file_keys(file: &Filing, under: &mut dyn FnMut(Key)) {
    if matches!(
        file.languages.get(file.facts.language()).binding,
        Binding::C | Binding::None
    ) {
        under(named_key(file.path));
    }
    includes(file.facts)
        .for_each(|(_, import)| under(named_key(file.facts.text(import.path)).with(INCLUDERS)));
}

/// A file that comes or goes changes what the includes of its name mean.
pub(crate) fn includer_keys<'t>(
    linker: &'t Linker,
    changed: Key,
) -> impl Iterator<Item = Key> + 't {
    linker
        .tree
        .lookup(changed.with(INCLUDERS))
        .iter()
        .map(|includer| includes_key(linker.tree.path(includer.file)))
}

pub(crate) struct Shared {
    direct: PerFile<Direct>,
    pub(super) closures: Closures,
}

impl Shared {
    pub fn new(tree: &dyn Tree) -> Self {
        Self {
            direct: PerFile::new(tree),
            closures: Closures::new(tree),
        }
    }
}

pub(super) struct Direct {
    pub key: Key,
    /// Each with the index of its import.
    pub files: Box<[(FileId, u32)]>,
}

impl Linker<'_> {
    pub(super) fn included(&self, file: FileId) -> &Direct {
        self.c.direct.get(file, || {
            let (path, facts) = (self.tree.path(file), self.tree.facts(file));
            let files = includes(facts).flat_map(|(index, import)| {
                let language = facts.def(import.scope).language;
                let found = self.find_header(path, language, facts.text(import.path), import.kind);
                found.into_iter().map(move |header| (header, index))
            });
            Direct {
                key: includes_key(path),
                files: files.collect(),
            }
        })
    }

    /// The file beside the includer or else the nearest whose path ends so. Several are twins.
    fn find_header(
        &self,
        from: &str,
        language: LanguageId,
        spelled: &str,
        kind: ImportKind,
    ) -> SmallVec<FileId, 2> {
        let namesakes = self
            .tree
            .lookup(named_key(spelled))
            .iter()
            .map(|file| (file.file, self.tree.path(file.file)));
        let home = folder(from);
        let beside = join(home, spelled).filter(|_| kind == ImportKind::Include);
        // Code from Windows and macOS may spell a name in another case, so only the rank minds that.
        let beside = beside.as_deref().unwrap_or_default();
        let neighbours = namesakes
            .clone()
            .filter(|(_, path)| path.eq_ignore_ascii_case(beside) && *path != from);
        if let Some((file, _)) = neighbours.max_by_key(|&(_, path)| path == beside) {
            return SmallVec::from([file]);
        }
        let Some(tail) = join("", spelled.trim_start_matches(['.', '/', '\\'])) else {
            return SmallVec::new();
        };
        let is_standard = self.library(language).is_standard_header(&tail);
        let mut matches: SmallVec<(FileId, &str), 4> = namesakes
            .clone()
            .filter(|&(_, path)| path != from)
            .filter_map(|(file, path)| Some((file, search_folder(path, &tail)?)))
            // A tree stands in for the C library only from an `include` folder above the includer.
            .filter(|&(_, root)| {
                !is_standard || (file_name(root) == "include" && home.starts_with(folder(root)))
            })
            .collect();
        // A framework's headers are flattened into one folder: `<Kit/View.h>` is `Kit/…/View.h`.
        if let Some((framework, name)) = tail
            .split_once('/')
            .filter(|_| matches.is_empty() && self.library(language).frameworks)
        {
            let is_umbrella = name.strip_suffix(".h") == Some(framework);
            let inside = namesakes.filter(|&(_, path)| {
                file_name(path) == name
                    && (is_umbrella || path.split('/').any(|part| part == framework))
            });
            matches.extend(inside.map(|(file, path)| (file, folder(path))));
        }
        keep_best(&mut matches, |&(file, _)| {
            self.tree.path(file).ends_with(&tail)
        });
        keep_best(&mut matches, |&(_, root)| {
            let (shared, depth) = (
                shared_depth(root, home),
                root.split('/').filter(|part| !part.is_empty()).count(),
            );
            let is_conventional = matches!(file_name(root), "include" | "inc");
            (
                shared,
                Reverse((depth - shared).saturating_sub(is_conventional.into())),
            )
        });
        matches.into_iter().map(|(file, _)| file).collect()
    }
}

/// The folder in which `tail` finds the file at `path`.
fn search_folder<'p>(path: &'p str, tail: &str) -> Option<&'p str> {
    let (root, end) = path.split_at_checked(path.len().checked_sub(tail.len())?)?;
    let root = end.eq_ignore_ascii_case(tail).then_some(root)?;
    if root.is_empty() {
        Some(root)
    } else {
        root.strip_suffix('/')
    }
}

impl Binder<'_> {
    /// One of the files that include a header: the first of those in the nearest folder.
    pub(super) fn nearest_includer(&mut self, header: FileId) -> Option<FileId> {
        let mut includers: Vec<_> = self
            .lookup(named_key(self.path(header)).with(INCLUDERS))
            .iter()
            .map(|def| def.file)
            .collect();
        includers.sort_by_cached_key(|&file| Reverse(self.shared_folders(file, header)));
        includers.into_iter().take(INCLUDERS_TRIED).find(|&file| {
            let direct = self.linker.included(file);
            self.read(direct.key);
            direct.files.iter().any(|&(included, _)| included == header)
        })
    }

    pub(crate) fn link_includes(&mut self, links: &mut Links) {
        let direct = self.linker.included(self.file);
        self.read(direct.key);
        for &(header, import) in &direct.files {
            links.include(self.file, header, import, Basis::Rule);
        }
    }
}
