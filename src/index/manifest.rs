//! One state of the tree: its files, and the blobs that hold what is known about them.

use std::fmt;

use bitcode::{Decode, Encode};
use rustc_hash::{FxHashMap, FxHashSet};
use spectackle_langspecs::LanguageId;
use spectackle_resolvers::{EdgeKind, FileId};

use super::reads::Reads;
use super::sorts::Sorts;
use super::store::{Blob, stored_as_bitcode};
use super::table::Table;
use crate::workspace::stamp::Stamp;

/// An indexed source file.
#[derive(Clone, Default, Encode, Decode)]
pub struct File {
    /// Relative to the root, with `/` between its parts.
    pub path: String,
    pub size: u64,
    /// Of the content.
    pub hash: u64,
    pub lines: u32,
    pub language: LanguageId,
    pub is_test: bool,
    pub is_vendored: bool,
    pub is_generated: bool,
    /// First and last line of each stretch that could not be read.
    pub unread: Vec<(u32, u32)>,
    /// The parse reached its work limit; `unread` says where.
    pub hit_limit: bool,
    /// How many nodes it has, its own included.
    pub nodes: u32,
    pub sorts: Sorts,
    /// Its text gives rise to an edge across a border.
    pub crosses_border: bool,
    pub(super) has_warnings: bool,
    /// Edits have shifted its definitions, so the key table knows its keys but not their places.
    pub(super) renumbered: bool,
    pub(super) stamp: Stamp,
    pub(super) facts: Blob,
    pub(super) outline: Blob,
    pub(super) wiring: Blob,
}

impl File {
    /// The same while its nodes and their places are. `None` unless it is saved.
    pub fn outline_checksum(&self) -> Option<u64> {
        self.outline.checksum()
    }
}

/// Why a source file or a folder is not in the index.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Encode, Decode)]
pub enum Skip {
    TooLarge { limit: u64 },
    Unreadable(String),
    NotRegular,
    BadName,
    NotSource,
    Fault,
}

impl fmt::Display for Skip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooLarge { limit } => write!(f, "larger than max_file_size ({limit} bytes)"),
            Self::Unreadable(cause) => write!(f, "cannot be read: {cause}"),
            Self::NotRegular => f.write_str("not a regular file"),
            Self::BadName => f.write_str("its name is not UTF-8"),
            Self::NotSource => f.write_str("binary, or not in the language of its extension"),
            Self::Fault => {
                f.write_str("reading it failed on a fault in spectackle; please report this")
            }
        }
    }
}

#[derive(Clone, PartialEq, Encode, Decode)]
pub(super) struct Skipped {
    pub path: String,
    pub reason: Skip,
    pub stamp: Stamp,
}

/// What the index holds.
#[derive(Clone, Debug, Default, PartialEq, Eq, Encode, Decode)]
pub struct Totals {
    pub files: u64,
    pub bytes: u64,
    pub nodes: u64,
    /// In the order of [`EdgeKind::ALL`].
    pub edges_by_kind: [u64; EdgeKind::ALL.len()],
    /// Sites whose target could not be told.
    pub unresolved: u64,
    pub skipped: u64,
    /// Files with lines that could not be read.
    pub partial: u64,
}

impl Totals {
    pub fn edges(&self) -> u64 {
        self.edges_by_kind.iter().sum()
    }
}

#[derive(Clone, Default, Encode, Decode)]
pub(super) struct Manifest {
    /// By ID. A deleted file leaves a gap, which a later one fills.
    pub files: Vec<Option<File>>,
    /// The IDs in the order of their paths.
    pub order: Vec<u32>,
    /// Ordered by path.
    pub skipped: Vec<Skipped>,
    /// From a key of the linker to the definitions filed under it.
    pub keys: Table<u64>,
    /// From a node to the files whose edges or prototypes involve it.
    pub mentions: Table<u64>,
    /// From a name to the files that have unresolved sites of it.
    pub unresolved: Table<u64>,
    /// From a name to its nodes.
    pub names: Table<String>,
    /// The keys that each group of files read when it was linked.
    pub reads: Vec<Reads>,
    pub totals: Totals,
    /// A hash of every path and content. Zero until the first update.
    pub generation: u64,
}

stored_as_bitcode!(Manifest);

impl Manifest {
    pub fn get(&self, id: FileId) -> Option<&File> {
        self.files.get(id.0 as usize)?.as_ref()
    }

    pub fn file(&self, id: FileId) -> &File {
        self.get(id)
            .expect("a file ID is used with its own snapshot")
    }

    /// The files from the first whose path is not before `path`, in order.
    pub fn files_from<'a>(
        &'a self,
        path: &str,
    ) -> impl Iterator<Item = (FileId, &'a File)> + use<'a> {
        let start = self
            .order
            .partition_point(|&id| *self.file(FileId(id)).path < *path);
        self.order[start..]
            .iter()
            .map(|&id| (FileId(id), self.file(FileId(id))))
    }

    pub fn find(&self, path: &str) -> Option<(FileId, &File)> {
        self.files_from(path)
            .next()
            .filter(|(_, file)| file.path == path)
    }

    pub fn find_skipped(&self, path: &str) -> Option<&Skipped> {
        let place = self
            .skipped
            .binary_search_by(|skipped| skipped.path.as_str().cmp(path));
        Some(&self.skipped[place.ok()?])
    }

    /// For each ID, its file's place in the order of paths.
    pub fn ranks(&self) -> Vec<u32> {
        let mut ranks = vec![0; self.files.len()];
        for (rank, &id) in (0..).zip(&self.order) {
            ranks[id as usize] = rank;
        }
        ranks
    }

    fn blobs(&self) -> impl Iterator<Item = &Blob> {
        let files = self.files.iter().flatten();
        let tables = [
            &self.keys.blocks,
            &self.mentions.blocks,
            &self.unresolved.blocks,
            &self.names.blocks,
        ];
        files
            .flat_map(|file| [&file.facts, &file.outline, &file.wiring])
            .chain(tables.into_iter().flatten())
            .chain(
                self.reads
                    .iter()
                    .flat_map(|group| [&group.keys, &group.readers]),
            )
    }

    pub fn blobs_mut(&mut self) -> impl Iterator<Item = &mut Blob> {
        let files = self.files.iter_mut().flatten();
        let tables = [
            &mut self.keys.blocks,
            &mut self.mentions.blocks,
            &mut self.unresolved.blocks,
            &mut self.names.blocks,
        ];
        files
            .flat_map(|file| [&mut file.facts, &mut file.outline, &mut file.wiring])
            .chain(tables.into_iter().flatten())
            .chain(
                self.reads
                    .iter_mut()
                    .flat_map(|group| [&mut group.keys, &mut group.readers]),
            )
    }

    /// The rows that `self` uses and `newer` does not.
    pub fn rows_dropped_by(&self, newer: &Self) -> Vec<i64> {
        let kept: FxHashSet<i64> = newer.blobs().filter_map(Blob::row).collect();
        self.blobs()
            .filter_map(Blob::row)
            .filter(|row| !kept.contains(row))
            .collect()
    }

    /// Takes over what `older` has decoded.
    pub fn share(&mut self, older: &Self) {
        let known: FxHashMap<i64, &Blob> = older
            .blobs()
            .filter_map(|blob| Some((blob.row()?, blob)))
            .collect();
        for blob in self.blobs_mut() {
            if let Some(other) = blob.row().and_then(|row| known.get(&row)) {
                blob.share(other);
            }
        }
    }
}
