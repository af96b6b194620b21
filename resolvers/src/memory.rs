//! A tree whose facts are all at hand.

use crate::keys::keys;
use crate::tree::{DefRef, FileId, Key, Tree};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spectackle_langspecs::{Facts, Languages};

pub struct MemoryTree<'l> {
    languages: &'l Languages,
    files: Vec<(String, Facts)>,
    filed: FxHashMap<Key, SmallVec<DefRef, 1>>,
}

impl<'l> MemoryTree<'l> {
    /// Files get their IDs in the order of their paths.
    pub fn new(languages: &'l Languages, mut files: Vec<(String, Facts)>) -> Self {
        files.sort_by(|a, b| a.0.cmp(&b.0));
        let mut filed = FxHashMap::<Key, SmallVec<_, _>>::default();
        for ((path, facts), file) in files.iter().zip(0..) {
            for (key, def) in keys(languages, path, facts) {
                filed.entry(key).or_default().push(FileId(file).def(def));
            }
        }
        Self {
            languages,
            files,
            filed,
        }
    }

    pub fn files(&self) -> impl Iterator<Item = FileId> + use<> {
        (0..self.files.len() as u32).map(FileId)
    }
}

impl Tree for MemoryTree<'_> {
    fn languages(&self) -> &Languages {
        self.languages
    }

    fn file_limit(&self) -> usize {
        self.files.len()
    }

    fn path(&self, file: FileId) -> &str {
        &self.files[file.0 as usize].0
    }

    fn facts(&self, file: FileId) -> &Facts {
        &self.files[file.0 as usize].1
    }

    fn lookup(&self, key: Key) -> &[DefRef] {
        self.filed.get(&key).map_or(&[], SmallVec::as_slice)
    }
}
