//! Links one file after another, and holds what their binders can share.

use crate::engine::{Binder, rules_of};
use crate::library::Library;
use crate::links::{Links, Node, NodeKind};
use crate::tree::{FileId, Key, Tree};
use crate::{borders, c, go};
use spectackle_langspecs::{Binding, DefId, LanguageId, Name};
use std::sync::OnceLock;

/// A value per file, computed on first use. It may depend on the tree, never on who asks.
pub(crate) struct PerFile<T>(Vec<OnceLock<T>>);

impl<T> PerFile<T> {
    pub fn new(tree: &dyn Tree) -> Self {
        Self(
            std::iter::repeat_with(OnceLock::new)
                .take(tree.file_limit())
                .collect(),
        )
    }

    /// The value, if it is ready.
    pub fn peek(&self, file: FileId) -> Option<&T> {
        self.0[file.0 as usize].get()
    }

    pub fn get(&self, file: FileId, compute: impl FnOnce() -> T) -> &T {
        self.0[file.0 as usize].get_or_init(compute)
    }
}

/// Links the files of one state of a tree, from any number of threads.
pub struct Linker<'t> {
    pub(crate) tree: &'t dyn Tree,
    pub(crate) c: c::Shared,
    pub(crate) go: go::Shared,
    pub(crate) borders: borders::Shared,
    path_names: PerFile<Name>,
    libraries: Vec<OnceLock<Library>>,
}

impl<'t> Linker<'t> {
    pub fn new(tree: &'t dyn Tree) -> Self {
        Self {
            tree,
            c: c::Shared::new(tree),
            go: go::Shared::new(tree),
            borders: borders::Shared::new(tree),
            path_names: PerFile::new(tree),
            libraries: tree.languages().iter().map(|_| OnceLock::new()).collect(),
        }
    }

    pub fn link(&self, file: FileId) -> Links {
        let mut binder = Binder::new(self, file);
        let mut links = Links::default();
        let (language, owner) = (binder.facts.language(), links.owner(""));
        links.nodes.push(Node {
            def: DefId::FILE,
            kind: NodeKind::File,
            language,
            owner,
            declared_only: false,
            slot: false,
        });

        // Embedded code makes a file hold two families.
        let mut families: Vec<(Binding, Vec<DefId>)> =
            vec![(binder.language(language).binding, Vec::new())];
        for (id, def) in binder.facts.each_def().skip(1) {
            let binding = binder.language(def.language).binding;
            match families.iter_mut().find(|(known, _)| *known == binding) {
                Some((_, defs)) => defs.push(id),
                None => families.push((binding, vec![id])),
            }
        }
        for (binding, defs) in families {
            rules_of(binding).declare(&mut binder, &defs, &mut links);
        }
        links.nodes.sort_by_key(|node| node.def);
        binder.link_sites(&mut links);
        borders::link(&mut binder, &mut links);
        links.reads = binder.into_reads();
        links
    }

    /// Adds to changed keys those that change with them. The tree already holds the edit.
    pub fn widen(&self, mut keys: Vec<Key>) -> Vec<Key> {
        let includers: Vec<_> = keys
            .iter()
            .flat_map(|&key| c::includer_keys(self, key))
            .collect();
        keys.extend(includers);
        keys.sort_unstable();
        keys.dedup();
        keys
    }

    pub(crate) fn path_name(&self, file: FileId) -> Name {
        *self.path_names.get(file, || Name::of(self.tree.path(file)))
    }

    pub(crate) fn library(&self, language: LanguageId) -> &Library {
        let read = || {
            self.tree
                .languages()
                .get(language)
                .data(crate::library::FILE)
                .ok()
                .flatten()
                .unwrap_or_default()
        };
        self.libraries[usize::from(language.0)].get_or_init(read)
    }
}
