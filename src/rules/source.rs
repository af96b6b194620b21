//! The lines of source files, as anchors hash them.

use memchr::memchr_iter;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::anchors::{Anchor, Place};
use crate::error::Result;
use crate::graph::{Graph, Symbol};
use crate::workspace::Workspace;
use crate::workspace::text::{hash, without_bom};

/// The graph, and the files that it was made from.
#[derive(Clone, Copy)]
pub struct Checkout<'a> {
    pub workspace: &'a Workspace,
    pub graph: &'a Graph,
}

/// Line breaks are counted by the block, which is many times faster than listing them.
const BLOCK_BYTES: usize = 1024;

/// One file's bytes, by line.
pub struct Source {
    bytes: Vec<u8>,
    /// For each block, the line breaks up to its end.
    breaks: Vec<usize>,
    fingerprint: u64,
}

impl Source {
    pub fn new(bytes: Vec<u8>) -> Self {
        let mut total = 0;
        let count = |block| {
            total += memchr_iter(b'\n', block).count();
            total
        };
        let breaks = bytes.chunks(BLOCK_BYTES).map(count).collect();
        Self {
            fingerprint: xxh3_64(&bytes),
            bytes,
            breaks,
        }
    }

    /// The hash by which the index knows this content.
    pub fn fingerprint(&self) -> u64 {
        self.fingerprint
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The lines `start` to `end`, as far as the file has them.
    pub fn lines(&self, start: u32, end: u32) -> &[u8] {
        let from = self.end_of(start.saturating_sub(1));
        &self.bytes[from..self.end_of(end).max(from)]
    }

    /// The offset past `line`. Line 0 is the byte order mark, if there is one.
    fn end_of(&self, line: u32) -> usize {
        let Some(earlier_breaks) = (line as usize).checked_sub(1) else {
            return self.bytes.len() - without_bom(&self.bytes).len();
        };
        let block = self
            .breaks
            .partition_point(|&breaks| breaks <= earlier_breaks);
        let passed = block.checked_sub(1).map_or(0, |before| self.breaks[before]);
        let from = (block * BLOCK_BYTES).min(self.bytes.len());
        let found = memchr_iter(b'\n', &self.bytes[from..]).nth(earlier_breaks - passed);
        found.map_or(self.bytes.len(), |at| from + at + 1)
    }

    pub fn hash(&self, start: u32, end: u32) -> String {
        hash(self.lines(start, end))
    }
}

/// Reads each file once.
pub struct Sources<'a> {
    workspace: &'a Workspace,
    read: FxHashMap<String, Source>,
}

impl<'a> Sources<'a> {
    pub fn new(workspace: &'a Workspace) -> Self {
        Self {
            workspace,
            read: FxHashMap::default(),
        }
    }

    pub fn exists(&self, file: &str) -> bool {
        self.workspace
            .resolve(file)
            .is_ok_and(|file| file.is_file())
    }

    /// A file that has just vanished reads as empty.
    pub fn get(&mut self, file: &str) -> Result<&Source> {
        if !self.read.contains_key(file) {
            let source = Source::new(self.workspace.read(file)?.unwrap_or_default());
            self.read.insert(file.to_owned(), source);
        }
        Ok(&self.read[file])
    }

    /// An anchor on the whole of `symbol` as it is now, still without its rule.
    pub fn stamp(&mut self, symbol: &Symbol) -> Result<Anchor> {
        let place = Place {
            file: symbol.file.clone(),
            start: symbol.start,
            end: symbol.end,
        };
        let code_hash = self.get(&place.file)?.hash(place.start, place.end);
        Ok(Anchor {
            place,
            code_hash,
            ..Anchor::pending(&symbol.id)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_found_across_blocks_and_clamped_to_the_file() {
        let mut random = fastrand::Rng::with_seed(4);
        for _ in 0..200 {
            let lines: Vec<String> = (0..random.usize(..30))
                .map(|_| "x".repeat([0, 7, 1023, 2500][random.usize(..4)]))
                .collect();
            let text = lines.join("\n");
            let source = Source::new(format!("\u{feff}{text}").into());
            let (start, length) = (random.u32(1..32), random.u32(..5));
            let expected: String = text
                .split_inclusive('\n')
                .skip(start as usize - 1)
                .take(length as usize + 1)
                .collect();
            assert_eq!(source.lines(start, start + length), expected.as_bytes());
        }
    }
}
