//! Operands that repeat an earlier one are not parsed again: they get copies of its sites.

use super::stream::Stream;
use super::token::{Flags, Kind};
use crate::facts::{FactsBuilder, Name, Site};
use rustc_hash::{FxHashMap, FxHasher};
use std::hash::{Hash, Hasher};
use std::ops::Range;

#[derive(Default)]
pub(super) struct Repeats {
    /// By a hash of its words and locals, where each operand of this function first starts.
    seen: FxHashMap<u64, usize>,
    /// The source offsets of a name and of its repetition.
    pub pairs: Vec<(u32, u32)>,
}

impl Repeats {
    /// Starts on a function, since sites belong to the one around them.
    pub fn forget(&mut self) {
        // Clearing costs as much as the table is large.
        if self.seen.capacity() > 512 {
            self.seen = FxHashMap::default();
        }
        self.seen.clear();
    }

    /// Whether `local.a.b().c` has been kept before, and likewise as a callee or not.
    pub fn is_repeat(&mut self, stream: &Stream, range: Range<usize>, is_callee: bool) -> bool {
        if !stream.has(range.start, Flags::LOCAL) {
            return false;
        }
        let mut state = FxHasher::default();
        (is_callee, stream.mate(range.start)).hash(&mut state);
        for at in range.start + 1..range.end {
            match (stream.before(at), stream.kind(at)) {
                (Kind::Dot | Kind::Arrow, Kind::Name) => Name::of(stream.text(at)).hash(&mut state),
                (_, kind @ (Kind::Dot | Kind::Arrow | Kind::Paren | Kind::ParenEnd)) => {
                    (kind as u8).hash(&mut state)
                }
                _ => return false,
            }
        }
        let first = *self.seen.entry(state.finish()).or_insert(range.start);
        if first == range.start {
            return false;
        }
        let names = (1..range.len()).filter(|index| stream.kind(first + index) == Kind::Name);
        let start = |at: usize| stream.tokens[at].start;
        self.pairs
            .extend(names.map(|index| (start(first + index), start(range.start + index))));
        true
    }
}

/// Adds for each pair the site of its first name at its second.
pub(super) fn copy_sites(pairs: &[(u32, u32)], builder: &mut FactsBuilder) {
    if pairs.is_empty() {
        return;
    }
    builder.facts.sites.sort_by_key(|site| site.at);
    let count = builder.facts.sites.len();
    for &(first, repeated) in pairs {
        let [first, at] = [first, repeated].map(|offset| builder.position(offset as usize));
        let sites = &mut builder.facts.sites;
        if let Ok(index) = sites[..count].binary_search_by_key(&first, |site| site.at) {
            sites.push(Site { at, ..sites[index] });
        }
    }
}
