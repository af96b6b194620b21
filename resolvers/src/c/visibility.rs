//! Which files a file sees through its includes, at any depth.

use super::includes::is_header;
use crate::engine::Binder;
use crate::linker::{Linker, PerFile};
use crate::tree::{FileId, Key, Tree};
use fixedbitset::FixedBitSet;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// How many includers up a header looks for the declarations that it relies on.
const INCLUDER_STEPS: usize = 3;

/// A file with all that it includes, and the keys on which that depends.
#[derive(Clone, Default)]
pub(super) struct Closure {
    files: FixedBitSet,
    /// By their numbers in [`Closures::keys`].
    keys: FixedBitSet,
}

impl Closure {
    #[inline]
    fn has(&self, file: FileId) -> bool {
        self.files.contains(file.0 as usize)
    }

    fn add(&mut self, file: FileId) {
        self.files.grow_and_insert(file.0 as usize);
    }

    fn unite(&mut self, other: &Self) {
        self.files.union_with(&other.files);
        self.keys.union_with(&other.keys);
    }
}

pub(super) struct Closures {
    of_headers: PerFile<Closure>,
    key_numbers: PerFile<usize>,
    keys: Mutex<IndexSet<Key, FxBuildHasher>>,
}

impl Closures {
    pub fn new(tree: &dyn Tree) -> Self {
        Self {
            of_headers: PerFile::new(tree),
            key_numbers: PerFile::new(tree),
            keys: Mutex::default(),
        }
    }

    fn keys(&self) -> MutexGuard<'_, IndexSet<Key, FxBuildHasher>> {
        self.keys.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Linker<'_> {
    fn key_number(&self, file: FileId) -> usize {
        *self.c.closures.key_numbers.get(file, || {
            let key = self.included(file).key;
            self.c.closures.keys().insert_full(key).0
        })
    }

    /// Takes over the closures that are ready, and waits for none: headers include each other.
    fn header_closure(&self, header: FileId) -> &Closure {
        let known = &self.c.closures.of_headers;
        known.get(header, || {
            let mut closure = Closure::default();
            let mut pending = vec![header];
            while let Some(next) = pending.pop() {
                if closure.has(next) {
                    continue;
                }
                if let Some(ready) = known.peek(next) {
                    closure.unite(ready);
                    continue;
                }
                closure.add(next);
                closure.keys.grow_and_insert(self.key_number(next));
                pending.extend(self.included(next).files.iter().map(|&(file, _)| file));
            }
            closure
        })
    }
}

impl Binder<'_> {
    fn closure(&mut self, file: FileId) -> Closure {
        let linker = self.linker;
        let direct = linker.included(file);
        let mut closure = Closure::default();
        for &(header, _) in &direct.files {
            closure.unite(linker.header_closure(header));
        }
        closure.add(file);
        self.read(direct.key);
        let keys = linker.c.closures.keys();
        closure
            .keys
            .ones()
            .for_each(|number| self.read(keys[number]));
        closure
    }

    /// Whether the linked file sees the declarations of `file`.
    #[inline]
    pub(crate) fn sees(&mut self, file: FileId) -> bool {
        if self.c.visible.files.is_empty() {
            self.c.visible = self.closure(self.file);
            self.c.sees_all_headers = !self.library(self.facts.language()).bridges.is_empty();
        }
        self.c.visible.has(file) || self.c.sees_all_headers && is_header(self.path(file))
    }

    pub(super) fn file_sees(&mut self, file: FileId, header: FileId) -> bool {
        let direct = self.linker.included(file);
        self.read(direct.key);
        if file == header || direct.files.iter().any(|&(included, _)| included == header) {
            return true;
        }
        if !self.c.closures.contains_key(&file) {
            let closure = self.closure(file);
            self.c.closures.insert(file, closure);
        }
        self.c.closures[&file].has(header)
    }

    /// Whether `file` is seen where the linked file is included. Many headers rely on that.
    pub(super) fn includer_sees(&mut self, file: FileId) -> bool {
        let includer = self.c.includer.unwrap_or_else(|| {
            let mut outermost = self.file;
            for _ in 0..INCLUDER_STEPS {
                let Some(next) = self.nearest_includer(outermost) else {
                    break;
                };
                outermost = next;
                if !is_header(self.path(next)) {
                    break;
                }
            }
            outermost
        });
        self.c.includer = Some(includer);
        includer != self.file && self.file_sees(includer, file)
    }
}
