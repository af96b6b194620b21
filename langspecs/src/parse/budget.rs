//! The work that one parse may take. It is counted, and so does not depend on the machine.

use super::arena;
use std::cell::Cell;
use std::ops::ControlFlow;

/// The parser reports once in a hundred steps. Ordinary code takes under one step a byte.
const STEPS_PER_BYTE: usize = 20;
const STEPS_PER_REPORT: usize = 100;
const FREE_REPORTS: usize = 2_000;
/// One step of error recovery can rebuild the whole stack, which only its allocations show.
/// Ordinary code asks for under 300 bytes a byte.
const ASKED_PER_BYTE: usize = 1_000;
const FREE_ASKED: usize = 16 << 20;
const MOST_ASKED: usize = u32::MAX as usize;
const MEMORY_LIMIT: usize = 1 << 30;
/// Within one step, a lexer can search the rest of the file for the end of a string. It gets the
/// text in chunks, so that this shows. Ordinary code asks for a chunk a few times.
const CHUNK_BYTES: usize = 4 << 10;
const READS_PER_CHUNK: usize = 100;
const FREE_READS: usize = 4_000;

pub(super) struct Budget {
    reports: Cell<usize>,
    reads: Cell<usize>,
    /// Where the last chunk started.
    offset: Cell<usize>,
    most_asked: usize,
}

impl Budget {
    pub fn new(bytes: usize) -> Self {
        let asked = FREE_ASKED.saturating_add(bytes.saturating_mul(ASKED_PER_BYTE));
        Self {
            reports: Cell::new(FREE_REPORTS + bytes * STEPS_PER_BYTE / STEPS_PER_REPORT),
            reads: Cell::new(FREE_READS + bytes / CHUNK_BYTES * READS_PER_CHUNK),
            offset: Cell::new(0),
            most_asked: asked.min(MOST_ASKED),
        }
    }

    /// Whether the parser has been denied text or steps, so that its tree is not the file's.
    pub fn is_spent(&self) -> bool {
        self.reports.get() == 0 || self.reads.get() == 0
    }

    /// The chunk of `input` at `offset`. Once the budget is spent, the input seems to end.
    pub fn read<'t>(&self, input: &'t [u8], offset: usize) -> &'t [u8] {
        // Only a chunk that was mostly read counts: some lexers jump back for every token.
        let last = self.offset.replace(offset);
        if offset > last + CHUNK_BYTES / 2 {
            self.reads.update(|left| left.saturating_sub(1));
        }
        match input.get(offset..) {
            Some(rest) if !self.is_spent() => &rest[..rest.len().min(CHUNK_BYTES)],
            _ => &[],
        }
    }

    /// Counts a report of the parser's progress, and says whether it may go on.
    pub fn report(&self) -> ControlFlow<()> {
        self.reports.update(|left| left.saturating_sub(1));
        match self.is_spent() || arena::held() > MEMORY_LIMIT || arena::asked() > self.most_asked {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        }
    }
}
