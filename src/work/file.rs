//! `work.md`: a context's open items. Whatever a change does not concern keeps its bytes.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;

use super::block;
use super::item::Item;
use crate::error::{Error, Result};
use crate::workspace::files::bundle_path;
use crate::workspace::front_matter::{SCHEMA, split_bundle};
use crate::workspace::text::{line_at, line_ending, spliced};

/// The file's name inside a context's folder.
pub const WORK_FILE: &str = "work.md";
const CONFLICT_MARK: &str = "<<<<<<<";
const CHUNK: usize = 32;
/// Fewer blocks than this are read faster than they are handed to another thread.
const BLOCKS_PER_THREAD: usize = 500;

/// The new form of each changed item by its ID; `None` removes the item.
pub(super) type Changes = BTreeMap<String, Option<Arc<Item>>>;

/// What cannot be read: where, the item's ID if it has one, and why.
type Broken = (usize, String, Error);

#[derive(Debug, Clone, PartialEq)]
struct Block {
    /// Where the blank line before the heading starts. It comes and goes with the item.
    lead: usize,
    range: Range<usize>,
    item: Arc<Item>,
}

/// A parsed `work.md`.
#[derive(Debug, PartialEq)]
pub(super) struct WorkFile {
    text: String,
    blocks: Vec<Block>,
    /// The blocks that cannot be read, by ID. They stay in the file.
    pub broken: Vec<(String, Error)>,
    /// Whether it holds nothing broken, and nothing that could be part of a merge conflict.
    is_plain: bool,
}

/// Where each item's heading starts, with the start of the blank line before it.
fn headings(text: &str, from: usize) -> Vec<(usize, usize)> {
    let marks = memchr::memmem::find_iter(&text.as_bytes()[from..], b"##").map(|at| from + at);
    let opens_line = |&at: &usize| at == from || text.as_bytes()[at - 1] == b'\n';
    let opens_item = |&at: &usize| text[at..].lines().next().and_then(block::heading).is_some();
    let with_lead = |at: usize| {
        let before = text[..at].strip_suffix('\n').unwrap_or_default();
        let before = before.strip_suffix('\r').unwrap_or(before);
        (
            if before.ends_with('\n') {
                before.len()
            } else {
                at
            },
            at,
        )
    };
    marks
        .filter(opens_line)
        .filter(opens_item)
        .map(with_lead)
        .collect()
}

/// The lines that head an item's fields and yet open no item, as when an ID is mistyped.
fn near_misses(text: &str) -> impl Iterator<Item = usize> {
    memchr::memmem::find_iter(text.as_bytes(), b"\nkind:").filter_map(|at| {
        let (start, mut after) = (
            text[..at].rfind('\n').map_or(0, |end| end + 1),
            text[at..].lines(),
        );
        let line = &text[start..at];
        let follows_text = || {
            text[..start]
                .lines()
                .next_back()
                .is_some_and(|last| !last.trim().is_empty())
        };
        let continues_field = line.starts_with("  ") && follows_text();
        let is_near = block::heading(line.trim_start_matches('\u{feff}')).is_none()
            && line.contains("# ")
            && !line.starts_with('\\')
            && !continues_field
            && after.nth(2).is_some_and(|next| next.starts_with("state:"));
        is_near.then_some(start)
    })
}

fn near_miss() -> Error {
    Error::refusal(
        "ITEM",
        "this line opens no item",
        "write it as `## ID title`, with the whole ID",
    )
}

/// How many leading chunks are the same, in bytes. Whole chunks compare far faster than bytes.
fn same_length<'a>(pairs: impl Iterator<Item = (&'a [u8], &'a [u8])>) -> usize {
    pairs
        .take_while(|(a, b)| a == b)
        .map(|(a, _)| a.len())
        .sum()
}

/// Reads the blocks from the byte `from` to the end of `text`.
fn read_blocks(dir: &str, text: &str, from: usize) -> (Vec<Block>, Vec<Broken>) {
    let starts = headings(text, from);
    let read = |(place, &(lead, start)): (usize, &(usize, usize))| {
        let range = start..starts.get(place + 1).map_or(text.len(), |next| next.0);
        (
            lead,
            block::read(&text[range.clone()], dir).map(Arc::new),
            range,
        )
    };
    let read: Vec<_> = starts
        .par_iter()
        .enumerate()
        .with_min_len(BLOCKS_PER_THREAD)
        .map(read)
        .collect();
    let (mut blocks, mut broken) = (Vec::with_capacity(starts.len()), Vec::new());
    for (lead, item, range) in read {
        let start = range.start;
        match item {
            Ok(item) => blocks.push(Block { lead, range, item }),
            Err(fault) => {
                let (id, _) = block::heading(&text[range]).unwrap_or_default();
                let error = Error::refusal("ITEM", fault.cause, "correct that line");
                broken.push((start + fault.offset, id.to_ascii_uppercase(), error));
            }
        }
    }
    for start in near_misses(&text[from..]) {
        broken.push((from + start, String::new(), near_miss()));
    }
    (blocks, broken)
}

impl WorkFile {
    /// Reads the file of the context `dir`, building on an `earlier` version where it can.
    pub fn parse(dir: &str, text: &str, earlier: Option<&Self>) -> Result<Self> {
        if let Some(file) = earlier.and_then(|earlier| earlier.updated(dir, text)) {
            return Ok(file);
        }
        let path = bundle_path(dir, WORK_FILE);
        let (blocks, mut broken) = read_blocks(dir, text, split_bundle(&path, text)?.body_start);
        broken.sort_by_key(|(offset, ..)| *offset);
        let (mut line, mut counted) = (1, 0);
        let placed = |(offset, id, error): Broken| {
            line += text[std::mem::replace(&mut counted, offset)..offset]
                .matches('\n')
                .count();
            (id, error.at(&path, line))
        };
        let broken: Vec<_> = broken.into_iter().map(placed).collect();
        Ok(Self {
            is_plain: broken.is_empty() && !text.contains(CONFLICT_MARK),
            text: text.to_owned(),
            blocks,
            broken,
        })
    }

    /// This file with another text, of which only the blocks that differ are read. `None` unless
    /// both are plain and the difference lies among the blocks.
    fn updated(&self, dir: &str, text: &str) -> Option<Self> {
        let (old, new) = (self.text.as_bytes(), text.as_bytes());
        let head = same_length(old.chunks(CHUNK).zip(new.chunks(CHUNK)));
        let tail = same_length(old[head..].rchunks(CHUNK).zip(new[head..].rchunks(CHUNK)));
        let first = self
            .blocks
            .partition_point(|block| block.range.start < head)
            .checked_sub(1)?;
        // Where a block starts depends on the line end before it.
        let kept = self
            .blocks
            .partition_point(|block| block.lead < old.len() - tail + "\n\r\n".len());
        let shifted = |offset: usize| offset + new.len() - old.len();
        let from = self.blocks[first].range.start;
        let upto = &text[..self
            .blocks
            .get(kept)
            .map_or(new.len(), |block| shifted(block.lead))];
        let (changed, broken) = read_blocks(dir, upto, from);
        let is_plain = self.is_plain && broken.is_empty() && !upto[from..].contains(CONFLICT_MARK);
        if !is_plain || changed.first()?.range.start != from {
            return None;
        }
        let later = self.blocks[kept..].iter().map(|block| Block {
            lead: shifted(block.lead),
            range: shifted(block.range.start)..shifted(block.range.end),
            item: block.item.clone(),
        });
        Some(Self {
            text: text.to_owned(),
            blocks: self.blocks[..first]
                .iter()
                .cloned()
                .chain(changed)
                .chain(later)
                .collect(),
            broken: Vec::new(),
            is_plain,
        })
    }

    pub fn items(&self) -> impl Iterator<Item = &Arc<Item>> {
        self.blocks.iter().map(|block| &block.item)
    }

    /// Refuses changes that would take an item with a mistyped heading away, as part of the body
    /// of the one above it.
    pub fn admit(&self, changes: &Changes) -> Result<()> {
        for Block { range, item, .. } in self.blocks.iter().filter(|_| !self.is_plain) {
            let loses_body =
                |new: &Option<Arc<Item>>| new.as_ref().is_none_or(|new| new.body != item.body);
            if changes.get(&item.id).is_some_and(loses_body)
                && let Some(at) = near_misses(&self.text[range.clone()]).next()
            {
                let line = line_at(&self.text, range.start + at);
                return Err(near_miss().at(bundle_path(&item.dir, WORK_FILE), line));
            }
        }
        Ok(())
    }

    /// The file's text after `changes`. New items go to the end.
    pub fn rewrite(&self, changes: &Changes) -> String {
        let eol = line_ending(&self.text);
        let mut left: BTreeMap<_, _> = changes.iter().collect();
        let edit = |Block { lead, range, item }: &Block| {
            Some(match left.remove(&item.id)? {
                None => (*lead..range.end, String::new()),
                Some(new) => (
                    range.clone(),
                    block::patch(&self.text[range.clone()], item, new, eol),
                ),
            })
        };
        let mut text = spliced(&self.text, self.blocks.iter().filter_map(edit).collect());
        for item in left.into_values().flatten() {
            if text.trim_start_matches('\u{feff}').trim().is_empty() {
                text = format!("---{eol}schema: {SCHEMA}{eol}---{eol}");
            } else if !text.ends_with('\n') {
                text.push_str(eol);
            }
            text.extend([eol, &block::write(item, eol)]);
        }
        text
    }
}

#[cfg(test)]
mod tests;
