//! What comments say: directives, and the C code before `import "C"`.

use super::prepared::{Mark, Prepared};
use super::spec::PrepareSpec;
use super::stream::Stream;
use super::token::Kind;
use crate::facts::{DefId, FactsBuilder};
use std::ops::Range;

/// Each preamble costs a copy of the file up to it.
const MOST_PREAMBLES: usize = 32;

pub(super) struct Comments<'s> {
    spec: &'s PrepareSpec,
    source: &'s [u8],
    all: &'s [Range<usize>],
    /// How many have been read.
    read: usize,
    header_end: usize,
}

impl<'s> Comments<'s> {
    /// The first token starts at `header_end`.
    pub fn new(
        spec: &'s PrepareSpec,
        source: &'s [u8],
        all: &'s [Range<usize>],
        header_end: usize,
    ) -> Self {
        Self {
            spec,
            source,
            all,
            read: 0,
            header_end,
        }
    }

    /// Records the directives before an offset.
    pub fn read_until(&mut self, offset: usize, facts: &mut FactsBuilder, prepared: &mut Prepared) {
        while let Some(comment) = self.all.get(self.read).filter(|next| next.start < offset) {
            self.read += 1;
            let text = self.source[comment.clone()].trim_ascii_end();
            for (prefix, directive) in &self.spec.directives {
                let Some(rest @ [b' ' | b'\t', ..]) = text.strip_prefix(prefix.as_bytes()) else {
                    continue;
                };
                if directive.header_only && comment.start > self.header_end {
                    continue;
                }
                let end = comment.start + text.len();
                let value = end - rest.trim_ascii_start().len()..end;
                let key = directive.key.as_bytes();
                if directive.on_definition {
                    let key_end = comment.start + prefix.len();
                    let key = key_end.saturating_sub(key.len())..key_end;
                    prepared.mark(Mark::Note((key, value)));
                } else {
                    facts.note(DefId::FILE, key, &self.source[value.clone()], value.start);
                }
            }
        }
    }

    /// Finds the comments that belong to the embedding import in an import declaration.
    pub fn find_preambles(&self, stream: &Stream, import: Range<usize>, prepared: &mut Prepared) {
        let Some(wanted) = &self.spec.embedding_import else {
            return;
        };
        let paths = import.clone().filter(|&at| stream.kind(at) == Kind::Text);
        let alone = paths.clone().count() == 1;
        for at in paths.filter(|&at| stream.tokens[at].contents(self.source) == wanted.as_bytes()) {
            let own = self.run_before(stream.tokens[at].start as usize);
            let shared = || self.run_before(stream.tokens[import.start].start as usize);
            let preamble = own.or_else(|| shared().filter(|_| alone));
            if prepared.embedded.len() < MOST_PREAMBLES {
                prepared.embedded.extend(preamble);
            }
        }
    }

    /// The comments that lead up to an offset with no blank line among them.
    fn run_before(&self, offset: usize) -> Option<Range<usize>> {
        let earlier = &self.all[..self.all.partition_point(|comment| comment.start < offset)];
        let mut start = offset;
        for comment in earlier.iter().rev() {
            let gap = &self.source[comment.end..start];
            let breaks = gap.iter().filter(|&&byte| byte == b'\n');
            if !gap.iter().all(u8::is_ascii_whitespace) || breaks.count() > 1 {
                break;
            }
            start = comment.start;
        }
        earlier
            .last()
            .filter(|_| start < offset)
            .map(|last| start..last.end)
    }
}
