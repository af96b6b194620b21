//! Remembers which anchors were found untouched.
//!
//! Telling so means reading each anchored file and its symbols. What is remembered are hashes of
//! all that the answer rests on, so one that is out of date or damaged matches nothing.

use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::anchors::Anchor;
use super::source::{Checkout, Sources};
use super::trace::is_untouched;
use crate::error::Result;
use crate::graph::id;
use crate::workspace::disk;

const FILE_NAME: &str = "verified-anchors";
/// Fewer anchors than this are checked faster than they are remembered.
const MIN_ANCHORS: usize = 64;

/// Two hashes of an untouched anchor, either of which shows that it still is.
#[derive(Clone, Copy)]
pub(super) struct Proof {
    /// With all sources. This costs nothing to compare.
    whole: u64,
    /// With its own file and the symbols of its namesakes' files. This outlives other edits.
    near: Option<u64>,
}

pub(super) struct Verified<'a> {
    checkout: Checkout<'a>,
    near_by_whole: FxHashMap<u64, u64>,
    near: FxHashSet<u64>,
}

impl<'a> Verified<'a> {
    pub fn load(checkout: Checkout<'a>) -> Self {
        let stored = disk::read_stored(&checkout.workspace.cache_dir(), FILE_NAME);
        let pairs: Vec<(u64, u64)> = (stored.ok().flatten())
            .and_then(|bytes| bitcode::decode(&bytes).ok())
            .unwrap_or_default();
        Self {
            checkout,
            near: pairs.iter().map(|&(_, near)| near).collect(),
            near_by_whole: pairs.into_iter().collect(),
        }
    }

    /// `None` unless the anchor's symbol has the same ID, place and text.
    pub fn prove(&self, sources: &mut Sources, anchor: &Anchor) -> Result<Option<Proof>> {
        let graph = self.checkout.graph;
        let text = format!("{} {} {}", anchor.node, anchor.place, anchor.code_hash);
        let whole = xxh3_64_with_seed(text.as_bytes(), graph.generation());
        if let Some(&near) = self.near_by_whole.get(&whole) {
            return Ok(Some(Proof {
                whole,
                near: Some(near),
            }));
        }
        let near = self
            .surroundings(anchor)
            .map(|seed| xxh3_64_with_seed(text.as_bytes(), seed));
        let holds = near.is_some_and(|near| self.near.contains(&near))
            || is_untouched(graph, sources, anchor)?;
        Ok(holds.then_some(Proof { whole, near }))
    }

    /// A hash of the anchor's file, and of all that decides the IDs of the symbols of its name.
    fn surroundings(&self, anchor: &Anchor) -> Option<u64> {
        let graph = self.checkout.graph;
        let own = graph.file_id(&anchor.place.file)?;
        // An ID may spell a name otherwise, as an operator's, and then finds no namesakes.
        let named = Some(graph.named(id::split(&anchor.node).name.rsplit('.').next()?));
        let named = named.filter(|named| named.iter().any(|node| node.file == own))?;
        named.iter().map(|node| graph.file(node.file)).try_fold(
            graph.file(own).hash,
            |all, file| {
                Some(xxh3_64_with_seed(
                    file.path.as_bytes(),
                    all ^ file.outline_checksum()?,
                ))
            },
        )
    }

    /// Replaces what is remembered, if that is worth it. A failure costs only time.
    pub fn store(&self, proofs: impl Iterator<Item = Proof>) {
        let pairs: Vec<_> = proofs
            .map(|Proof { whole, near }| (whole, near.unwrap_or(whole)))
            .collect();
        let new = pairs
            .iter()
            .filter(|(whole, _)| !self.near_by_whole.contains_key(whole));
        if new.count() >= MIN_ANCHORS
            && let Ok(dir) = self.checkout.workspace.ensure_cache_dir()
        {
            let _ = disk::replace_file(&dir.join(FILE_NAME), &bitcode::encode(&pairs));
        }
    }
}
