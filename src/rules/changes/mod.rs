//! Maps a git diff to the symbols that it changes.
//!
//! The old texts are laid over the index, which gives the graph as it was. The definitions of the
//! two graphs are compared, not their lines: code that only moved has not changed.

mod outline;

use std::collections::BTreeMap;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use self::outline::{Definition, definitions};
use super::node;
use super::source::{Checkout, Source};
use crate::error::Result;
use crate::graph::{Direction, Edge, EdgeKind, Graph, Symbol};
use crate::index::Index;
use crate::workspace::diff;
use crate::workspace::text::{hash, without_bom};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Added,
    Modified,
    Deleted,
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Self::Added => "added",
            Self::Modified => "modified",
            Self::Deleted => "deleted",
        }
    }
}

/// How the working tree differs from a revision.
#[derive(Debug, Default)]
pub struct Changes {
    /// The commit that it is compared with; `None` before the first one.
    pub base: Option<String>,
    pub files: BTreeMap<String, Status>,
    /// Symbols that are new or whose text differs.
    pub changed: Vec<Symbol>,
    pub deleted: Vec<Deleted>,
}

/// A symbol that no longer exists, as it was.
#[derive(Debug)]
pub struct Deleted {
    pub symbol: Symbol,
    /// The symbols that relied on it and have not changed.
    pub users: Vec<Use>,
}

#[derive(Debug)]
pub struct Use {
    pub by: Symbol,
    pub kind: EdgeKind,
    /// Where it was in the old version of its file.
    pub line: u32,
}

/// A source file then and now; empty where it did not exist.
struct Versions<'a> {
    path: &'a str,
    old: Source,
    new: Source,
}

impl Changes {
    /// Compares with `HEAD` if `revision` is empty, else with the merge base of the two.
    pub fn since(checkout: Checkout, index: &Index, revision: &str) -> Result<Self> {
        let Checkout { workspace, graph } = checkout;
        let git = workspace.git();
        let base = diff::base(&git, revision)?;
        let mut entries = Vec::new();
        for mut entry in diff::entries(&git, base.as_deref())? {
            // A file is read only if it is code, or small and perhaps merely touched.
            let size = workspace
                .root()
                .join(&entry.path)
                .symlink_metadata()
                .ok()
                .map(|meta| meta.len());
            let is_read = match size {
                Some(size) => size <= workspace.config().max_file_size,
                None => graph.languages().claims(&entry.path),
            };
            let unread = entry.blob.take_if(|_| !is_read).filter(|_| size.is_some());
            if unread.is_none_or(|blob| git.text(&["hash-object", "--", &entry.path]) != Ok(blob)) {
                entries.push(entry);
            }
        }
        let objects: Vec<&str> = entries
            .iter()
            .filter_map(|entry| entry.blob.as_deref())
            .collect();
        let mut blobs = diff::blobs(&git, &objects)?.into_iter();

        let mut changes = Self {
            base,
            ..Self::default()
        };
        let mut versions = Vec::new();
        for entry in &entries {
            let old = entry.blob.as_ref().and_then(|_| blobs.next());
            let meta = workspace.root().join(&entry.path).symlink_metadata().ok();
            let is_indexed = graph.has_file(&entry.path);
            let is_wanted =
                meta.as_ref().is_some_and(|meta| meta.is_file()) && (is_indexed || old.is_some());
            let new = if is_wanted {
                workspace.read(&entry.path)?
            } else {
                None
            };
            let status = match (&old, &new) {
                _ if meta.is_none() && entry.is_new => continue,
                _ if meta.is_none() => Status::Deleted,
                (Some(old), Some(new)) if is_same_text(old, new) => {
                    continue;
                }
                _ if entry.is_new => Status::Added,
                _ => Status::Modified,
            };
            changes.files.insert(entry.path.clone(), status);
            if is_indexed || status == Status::Deleted && graph.languages().claims(&entry.path) {
                let source = |bytes: Option<_>| Source::new(bytes.unwrap_or_default());
                versions.push(Versions {
                    path: &entry.path,
                    old: source(old),
                    new: source(new),
                });
            }
        }
        let old_texts: Vec<_> = versions
            .iter()
            .map(|file| (file.path, file.old.bytes()))
            .collect();
        let before = Graph::new(index.snapshot_with_buffers(&old_texts)?);
        changes.compare(&before, graph, &versions);
        Ok(changes)
    }

    fn compare(&mut self, before: &Graph, now: &Graph, files: &[Versions]) {
        let same_text = |it: &Definition| format!("{} {}", node::base(&it.symbol.id), it.hash);
        let differences = files.par_iter().map(|file| {
            let (mut old, mut new) = (
                definitions(before, file.path, &file.old),
                definitions(now, file.path, &file.new),
            );
            cancel(&mut old, &mut new, same_text);
            (old, new)
        });
        let (removed, added): (Vec<_>, Vec<_>) = differences.unzip();
        let (mut removed, mut added) = (removed.concat(), added.concat());
        // Once more across files, for what moved from one to another.
        cancel(&mut removed, &mut added, same_text);
        let mut changed = FxHashSet::default();
        self.changed = added
            .iter()
            .filter(|it| changed.insert(it.symbol.node))
            .map(|it| it.symbol.clone())
            .collect();

        // What has a new version was edited. The closest likeness pairs first.
        removed.retain(|it| !it.is_prototype);
        added.retain(|it| !it.is_prototype);
        for parts in [3, 2, 1] {
            cancel(&mut removed, &mut added, |Definition { symbol, .. }| {
                [node::base(&symbol.id), &symbol.file, &symbol.signature][..parts].join(" ")
            });
        }
        let surviving = |edge: &Edge| {
            let old = before.symbol(edge.source);
            let same =
                |symbol: &Symbol| symbol.file == old.file && symbol.signature == old.signature;
            now.namesakes(&old.id)
                .into_iter()
                .find(same)
                .filter(|symbol| !changed.contains(&symbol.node))
        };
        for Definition { symbol, .. } in removed {
            let users = before.links(symbol.node, Direction::In);
            let users = users.iter().filter_map(|edge| {
                Some(Use {
                    by: surviving(edge)?,
                    kind: edge.kind,
                    line: edge.line,
                })
            });
            self.deleted.push(Deleted {
                users: users.collect(),
                symbol,
            });
        }
    }
}

/// Whether the two differ at most in what the content hash is blind to.
fn is_same_text(old: &[u8], new: &[u8]) -> bool {
    let [old, new] = [old, new].map(without_bom);
    // Counting is far cheaper than hashing, and nearly always enough.
    let ink = |text: &[u8]| text.iter().filter(|&&byte| byte > b' ').count();
    old == new || ink(old) == ink(new) && hash(old) == hash(new)
}

/// Takes out of both lists the pairs that have the same key.
fn cancel(
    left: &mut Vec<Definition>,
    right: &mut Vec<Definition>,
    key: impl Fn(&Definition) -> String,
) {
    let count = |definitions: &[Definition]| {
        let mut counts: FxHashMap<String, usize> = FxHashMap::default();
        definitions
            .iter()
            .for_each(|definition| *counts.entry(key(definition)).or_default() += 1);
        counts
    };
    let (in_left, in_right) = (count(left), count(right));
    for (list, mut partners) in [(left, in_right), (right, in_left)] {
        list.retain(|definition| match partners.get_mut(&key(definition)) {
            Some(free @ 1..) => {
                *free -= 1;
                false
            }
            _ => true,
        });
    }
}
