//! A consistent view of the workspace's versioned files.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::disk::{locate, read_stored};
use super::text::utf8;
use super::write::{Lock, new_contexts, undo};
use super::{STATE_DIR, paths};
use crate::error::Result;

/// The path of the file `name` in the context `dir`, where the root is `""`.
pub fn bundle_path(dir: &str, name: &str) -> String {
    paths::join(dir, &format!("{STATE_DIR}/{name}"))
}

/// The context and the name of a file that lies directly in a `.spectackle` folder.
pub fn split_bundle_path(path: &str) -> Option<(&str, &str)> {
    let (folder, name) = path.rsplit_once('/')?;
    let (dir, last) = folder.rsplit_once('/').unwrap_or(("", folder));
    (last == STATE_DIR && !dir.split('/').any(|part| part == STATE_DIR)).then_some((dir, name))
}

/// What a view shows in place of a file's bytes on disk.
#[derive(Clone, Debug)]
pub(super) enum Change {
    Replace(Vec<u8>),
    Append(Vec<u8>),
    Remove,
}

/// The workspace's files at one moment. No transaction commits while a snapshot lives.
pub struct Snapshot {
    root: PathBuf,
    contexts: Vec<String>,
    pub(super) changes: BTreeMap<String, Change>,
    _lock: Lock,
}

impl Snapshot {
    /// Opens a view; `found` are the context folders that a walk of the tree saw. What a killed
    /// writer left half done is hidden, without touching the disk.
    pub fn open(root: &Path, found: &[String]) -> Result<Self> {
        let mut snapshot = Self::under(Lock::shared(root)?, root, found);
        snapshot.changes = undo::pending(root)?.into_iter().collect();
        Ok(snapshot)
    }

    pub(super) fn under(lock: Lock, root: &Path, found: &[String]) -> Self {
        let mut snapshot = Self {
            root: root.to_owned(),
            contexts: found.to_vec(),
            changes: BTreeMap::new(),
            _lock: lock,
        };
        snapshot.add_contexts(
            new_contexts::recent(root)
                .into_iter()
                .chain([String::new()]),
        );
        snapshot
    }

    pub(super) fn add_contexts(&mut self, dirs: impl IntoIterator<Item = String>) {
        self.contexts.extend(dirs);
        let depth = |dir: &str| dir.matches('/').count() + usize::from(!dir.is_empty());
        self.contexts
            .sort_by(|a, b| (depth(a), a).cmp(&(depth(b), b)));
        self.contexts.dedup();
    }

    /// The same view, with an editor's unsaved text in the place of one file.
    #[must_use]
    pub fn with_text(mut self, path: &str, text: &str) -> Self {
        self.changes
            .insert(path.to_owned(), Change::Replace(text.into()));
        self
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The context folders: the root (`""`), then the shallowest, then by name.
    pub fn contexts(&self) -> &[String] {
        &self.contexts
    }

    /// The deepest context that holds `path`.
    pub fn context_for(&self, path: &str) -> &str {
        self.contexts
            .iter()
            .rfind(|dir| paths::is_within(path, dir))
            .map_or("", String::as_str)
    }

    /// The bytes of `path`, or `None` if there is no such file.
    pub fn read(&self, path: &str) -> Result<Option<Vec<u8>>> {
        Ok(match self.changes.get(path) {
            None => read_stored(&self.root, path)?,
            Some(Change::Remove) => None,
            Some(Change::Replace(bytes)) => Some(bytes.clone()),
            Some(Change::Append(added)) => {
                let mut bytes = read_stored(&self.root, path)?.unwrap_or_default();
                bytes.extend(added);
                Some(bytes)
            }
        })
    }

    /// All but the folders below the folder `dir`, by path, less what is hidden. A link is listed,
    /// so that reading it says why it is not followed.
    pub fn list(&self, dir: &str) -> Vec<String> {
        let walk = |folder| {
            ignore::WalkBuilder::new(folder)
                .standard_filters(false)
                .hidden(true)
                .filter_entry(|entry| entry.file_name() != "node_modules")
                .build()
        };
        let relative = |entry: ignore::DirEntry| {
            let parts = entry.path().strip_prefix(&self.root).ok()?.iter();
            let parts: Option<Vec<_>> = parts.map(|part| part.to_str()).collect();
            Some(parts?.join("/"))
        };
        let mut listed: BTreeSet<String> = (locate(&self.root, dir).into_iter())
            .flat_map(walk)
            .flatten()
            .filter(|entry| {
                entry.depth() > 0 && entry.file_type().is_some_and(|kind| !kind.is_dir())
            })
            .filter_map(relative)
            .collect();
        for (path, change) in self
            .changes
            .iter()
            .filter(|(path, _)| paths::is_within(path, dir))
        {
            match change {
                Change::Remove => listed.remove(path),
                _ => listed.insert(path.clone()),
            };
        }
        listed.into_iter().collect()
    }

    /// The text of `path` as stored, line endings and byte order mark included.
    pub fn text(&self, path: &str) -> Result<Option<String>> {
        self.read(path)?
            .map(|bytes| utf8(path, &bytes).map(str::to_owned))
            .transpose()
    }
}
