//! What files parse to, kept for as long as they stay the same.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::files::Snapshot;
use super::stamp::Stamp;
use super::text::utf8;
use crate::error::Result;

/// The last parse of each file of one kind. Entries are checked against the disk on every use.
pub struct FileCache<T> {
    by_root: Mutex<BTreeMap<PathBuf, ByPath<T>>>,
}

type ByPath<T> = FxHashMap<String, Arc<Parsed<T>>>;

struct Parsed<T> {
    stamp: Stamp,
    bytes: Vec<u8>,
    value: Arc<T>,
}

impl<T> FileCache<T> {
    #[expect(clippy::new_without_default, reason = "each one is a static")]
    pub const fn new() -> Self {
        Self {
            by_root: Mutex::new(BTreeMap::new()),
        }
    }
}

impl Snapshot {
    /// What `parse` makes of the text of `path`, reusing its last result while the bytes are the
    /// same. A missing file is parsed as empty.
    pub fn parsed<T>(
        &self,
        cache: &FileCache<T>,
        path: &str,
        parse: impl FnOnce(&str) -> Result<T>,
    ) -> Result<Arc<T>> {
        self.reparsed(cache, path, |bytes, _| parse(utf8(path, bytes)?))
    }

    /// Like [`Self::parsed`], and shows `parse` the earlier bytes and result to build on.
    pub fn reparsed<T>(
        &self,
        cache: &FileCache<T>,
        path: &str,
        parse: impl FnOnce(&[u8], Option<(&[u8], &T)>) -> Result<T>,
    ) -> Result<Arc<T>> {
        let (root, stamp) = (self.root(), self.stamp(path));
        let earlier = cache
            .by_root
            .lock()
            .get(root)
            .and_then(|known| known.get(path).cloned());
        if let Some(entry) = earlier
            .as_ref()
            .filter(|entry| entry.stamp.proves_same(stamp))
        {
            return Ok(entry.value.clone());
        }
        let bytes = self.read(path)?.unwrap_or_default();
        let value = match earlier.as_deref() {
            Some(entry) if entry.bytes == bytes => entry.value.clone(),
            entry => Arc::new(parse(
                &bytes,
                entry.map(|entry| (&entry.bytes[..], &*entry.value)),
            )?),
        };
        let entry = Arc::new(Parsed {
            stamp,
            bytes,
            value: value.clone(),
        });
        let mut by_root = cache.by_root.lock();
        if !by_root.contains_key(root) {
            // A resident server outlives many worktrees.
            by_root.retain(|root, _| root.exists());
        }
        by_root
            .entry(root.to_owned())
            .or_default()
            .insert(path.to_owned(), entry);
        Ok(value)
    }

    /// One that proves nothing, unless this view shows the file as the disk has it.
    fn stamp(&self, path: &str) -> Stamp {
        let now = SystemTime::now();
        match self.root().join(path).symlink_metadata() {
            Ok(meta) if !self.changes.contains_key(path) => Stamp::of(&meta, now),
            _ => Stamp::default(),
        }
    }
}
