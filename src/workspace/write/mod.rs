//! The one way to write versioned files: several at once, wholly or not at all.
//!
//! A transaction holds the workspace's lock from its first read to its commit, and stages its
//! writes in memory. The commit records how to undo them and then makes them. If it is killed,
//! readers see the state before it, and the next writer restores that state on disk.

mod lock;
pub(super) mod new_contexts;
mod scaffold;
#[cfg(test)]
mod tests;
pub(super) mod undo;

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::ops::Deref;
use std::path::Path;

pub(super) use self::lock::Lock;
use super::disk::{locate, read_stored, stored_length};
use super::files::{Change, Snapshot, split_bundle_path};
use super::journal::{self, Event};
use super::{CONFIG_FILE, paths};
use crate::error::{Error, IoContext, Result};

/// Staged writes. Reading through it shows them; dropping it discards them.
pub struct Transaction {
    view: Snapshot,
    agent: String,
    places: Vec<String>,
    new_contexts: Vec<String>,
}

impl Deref for Transaction {
    type Target = Snapshot;

    fn deref(&self) -> &Snapshot {
        &self.view
    }
}

impl Transaction {
    /// Waits for the workspace's lock; `found` is as for [`Snapshot::open`].
    pub fn begin(root: &Path, found: &[String]) -> Result<Self> {
        let lock = Lock::exclusive(root)?;
        undo::recover(root)?;
        Ok(Self {
            view: Snapshot::under(lock, root, found),
            agent: String::new(),
            places: Vec::new(),
            new_contexts: Vec::new(),
        })
    }

    /// Names the writer of the events that follow.
    pub fn set_agent(&mut self, name: impl Into<String>) {
        self.agent = name.into();
    }

    /// Declares a file or folder that may be written, besides the files in `.spectackle` folders.
    pub fn allow(&mut self, place: impl AsRef<str>) {
        self.places
            .push(place.as_ref().trim_end_matches('/').to_owned());
    }

    /// Creates or replaces `path`.
    pub fn write(&mut self, path: impl AsRef<str>, content: impl Into<Vec<u8>>) -> Result<()> {
        self.stage(path.as_ref(), Change::Replace(content.into()))
    }

    pub fn remove(&mut self, path: impl AsRef<str>) -> Result<()> {
        self.stage(path.as_ref(), Change::Remove)
    }

    /// Adds a line to `path`, at a cost that does not depend on the file's size.
    pub fn append_line(&mut self, path: impl AsRef<str>, line: &str) -> Result<()> {
        let path = path.as_ref();
        if line.contains(['\n', '\r']) {
            return Err(Error::internal("an appended line holds a line break").about(path));
        }
        let mut stored_tail = Vec::new();
        if !self.changes.contains_key(path) {
            self.admit(path)?;
            stored_tail = self.stored_tail(path)?;
        }
        let change = self
            .view
            .changes
            .entry(path.to_owned())
            .or_insert(Change::Append(Vec::new()));
        let extend = |bytes: &mut Vec<u8>, tail: &[u8]| {
            let tail = if bytes.is_empty() { tail } else { &bytes[..] };
            let opening = if tail.last().is_some_and(|&last| last != b'\n') {
                "\n"
            } else {
                ""
            };
            let ending = if tail.ends_with(b"\r\n") {
                "\r\n"
            } else {
                "\n"
            };
            bytes.extend([opening, line, ending].concat().bytes());
        };
        match change {
            Change::Append(added) => extend(added, &stored_tail),
            Change::Replace(bytes) => extend(bytes, &[]),
            Change::Remove => *change = Change::Replace(format!("{line}\n").into()),
        }
        Ok(())
    }

    /// Adds `event` to the journal of the context `dir`, with its time, ID and writer.
    pub fn record(&mut self, dir: &str, event: Event) -> Result<()> {
        let line = event.stamped(&self.agent, dir);
        self.append_line(journal::path(dir), &line)
    }

    /// Makes the staged changes. After an error, none of them is made.
    pub fn commit(mut self) -> Result<()> {
        let changes = self.prepare()?;
        if changes.is_empty() {
            return Ok(());
        }
        let root = self.root();
        let outcome = undo::record(root, &changes).and_then(|()| {
            changes
                .iter()
                .try_for_each(|(path, change)| undo::apply(root, path, change))
        });
        // Should the clean-up fail, the log stays, and the next writer tries again.
        let _ = if outcome.is_ok() {
            undo::forget(root)
        } else {
            undo::recover(root)
        };
        outcome
    }

    /// The changes that alter something, with the scaffolding that they call for.
    fn prepare(&mut self) -> Result<Vec<(String, Change)>> {
        for (path, change) in std::mem::take(&mut self.view.changes) {
            let alters = match &change {
                Change::Replace(bytes) => {
                    stored_length(&self.root().join(&path), &path)? != Some(bytes.len() as u64)
                        || read_stored(self.root(), &path)?.as_ref() != Some(bytes)
                }
                Change::Remove => self.root().join(&path).exists(),
                Change::Append(_) => true,
            };
            if alters {
                self.view.changes.insert(path, change);
            }
        }
        scaffold::complete(self)?;
        if !self.new_contexts.is_empty() {
            new_contexts::announce(self.root(), &self.new_contexts)?;
        }
        Ok(std::mem::take(&mut self.view.changes).into_iter().collect())
    }

    fn stage(&mut self, path: &str, change: Change) -> Result<()> {
        self.admit(path)?;
        self.view.changes.insert(path.to_owned(), change);
        Ok(())
    }

    /// Refuses a path outside the declared places, and notes a context that it opens.
    fn admit(&mut self, path: &str) -> Result<()> {
        let exists = stored_length(&locate(self.root(), path)?, path)?.is_some();
        if exists && path == CONFIG_FILE {
            return Err(Error::refusal(
                "PATH",
                "the settings are never rewritten",
                "edit the file by hand",
            )
            .about(path));
        }
        match split_bundle_path(path) {
            Some((dir, _)) if self.contexts().iter().any(|known| known == dir) => {}
            Some((dir, _)) => {
                self.new_contexts.push(dir.to_owned());
                self.view.add_contexts([dir.to_owned()]);
            }
            None if self
                .places
                .iter()
                .any(|place| !place.is_empty() && paths::is_within(path, place)) => {}
            None => {
                return Err(Error::refusal(
                    "PATH",
                    "this tool may not write there",
                    "choose a place that the tool declares",
                )
                .about(path));
            }
        }
        Ok(())
    }

    /// The last two bytes of `path` on disk.
    fn stored_tail(&self, path: &str) -> Result<Vec<u8>> {
        let file = self.root().join(path);
        let mut tail = Vec::new();
        if let Some(length) = stored_length(&file, path)? {
            File::open(file)
                .and_then(|mut file| {
                    file.seek(SeekFrom::Start(length.saturating_sub(2)))?;
                    file.read_to_end(&mut tail)
                })
                .on("write", path)?;
        }
        Ok(tail)
    }
}
