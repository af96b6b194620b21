//! Remembers which anchors were found untouched in one state of the sources.
//!
//! Telling so means reading each anchored file and its symbols. An entry is a hash of the anchor
//! and of all sources, so one that is out of date or damaged matches nothing.

use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::anchors::Anchor;
use super::source::Checkout;
use crate::workspace::{Workspace, disk};

const FILE_NAME: &str = "verified-anchors";
/// Fewer anchors than this are checked faster than they are remembered.
const MIN_ANCHORS: usize = 64;

pub(super) struct Verified {
    generation: u64,
    keys: FxHashSet<u64>,
}

impl Verified {
    pub fn load(checkout: Checkout) -> Self {
        let stored = disk::read_stored(&checkout.workspace.cache_dir(), FILE_NAME);
        let bytes = stored.ok().flatten().unwrap_or_default();
        let keys = bytes
            .as_chunks()
            .0
            .iter()
            .map(|&key| u64::from_le_bytes(key))
            .collect();
        Self {
            generation: checkout.graph.generation(),
            keys,
        }
    }

    fn key(&self, anchor: &Anchor) -> u64 {
        let text = format!("{} {} {}", anchor.node, anchor.place, anchor.code_hash);
        xxh3_64_with_seed(text.as_bytes(), self.generation)
    }

    pub fn contains(&self, anchor: &Anchor) -> bool {
        self.keys.contains(&self.key(anchor))
    }

    /// Replaces what is remembered, if that is worth it. A failure costs only time.
    pub fn store<'a>(&self, workspace: &Workspace, untouched: impl Iterator<Item = &'a Anchor>) {
        let keys: Vec<u64> = untouched.map(|anchor| self.key(anchor)).collect();
        if keys.iter().filter(|key| !self.keys.contains(key)).count() >= MIN_ANCHORS
            && let Ok(dir) = workspace.ensure_cache_dir()
        {
            let bytes: Vec<u8> = keys.into_iter().flat_map(u64::to_le_bytes).collect();
            let _ = disk::replace_file(&dir.join(FILE_NAME), &bytes);
        }
    }
}
