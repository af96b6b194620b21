//! Tokens with their brackets matched, and the edits made to them.

use super::brackets::{match_brackets, mend_brackets};
use super::prepared::Mark;
use super::token::{Flags, Kind, Output, Token};
use crate::facts::FactsBuilder;
use crate::words::could_name;
use std::ops::Range;

/// What is added before a token.
pub(super) enum Insert {
    /// Stands for the token.
    Before(&'static str),
    /// Stands for the end of the token before.
    After(&'static str),
    /// Stands for the token with this index.
    Name(Vec<u8>, usize),
    /// A name of nothing.
    MadeUp,
    Mark(Mark),
}

/// Every bracket has a mate, and groups nest.
pub(super) struct Stream<'s> {
    pub source: &'s [u8],
    pub tokens: Vec<Token>,
    /// Those not yet written, each with the index of its token.
    pub inserts: Vec<(usize, Insert)>,
}

impl<'s> Stream<'s> {
    /// Brackets that do not match are mended, and reported as unread.
    pub fn new(source: &'s [u8], mut tokens: Vec<Token>, facts: &mut FactsBuilder) -> Self {
        if !match_brackets(&mut tokens) {
            tokens = mend_brackets(&tokens, facts);
            match_brackets(&mut tokens);
        }
        Self {
            source,
            tokens,
            inserts: Vec::new(),
        }
    }

    #[inline]
    pub fn kind(&self, at: usize) -> Kind {
        self.tokens.get(at).map_or(Kind::End, |token| token.kind)
    }

    #[inline]
    pub fn before(&self, at: usize) -> Kind {
        self.kind(at.wrapping_sub(1))
    }

    #[inline]
    pub fn text(&self, at: usize) -> &'s [u8] {
        self.tokens
            .get(at)
            .map_or(b"", |token| token.text(self.source))
    }

    #[inline]
    pub fn has(&self, at: usize, flags: Flags) -> bool {
        self.tokens
            .get(at)
            .is_some_and(|token| token.flags.intersects(flags))
    }

    #[inline]
    pub fn mate(&self, at: usize) -> usize {
        self.tokens.get(at).map_or(at, |token| token.mate as usize)
    }

    /// The index after a token, or after the group that it opens.
    #[inline]
    pub fn skip(&self, at: usize) -> usize {
        self.mate(at).max(at) + 1
    }

    /// The index after a word and the parentheses that may follow it.
    pub fn skip_call(&self, at: usize) -> usize {
        match self.kind(at + 1) {
            Kind::Paren => self.skip(at + 1),
            _ => at + 1,
        }
    }

    #[inline]
    pub fn inside(&self, open: usize) -> Range<usize> {
        open + 1..self.mate(open).max(open + 1)
    }

    /// The tokens of a range that lie in none of its groups; a group counts by its opener.
    #[inline]
    pub fn level(&self, range: Range<usize>) -> impl Iterator<Item = usize> + Clone {
        std::iter::successors(Some(range.start), |&at| Some(self.skip(at)))
            .take_while(move |&at| at < range.end)
    }

    /// The first token of the level that is wanted, or the end of the range.
    #[inline]
    pub fn find(&self, range: Range<usize>, wanted: impl Fn(Kind) -> bool) -> usize {
        let mut at = range.start;
        while at < range.end && !wanted(self.kind(at)) {
            at = self.skip(at);
        }
        at.min(range.end)
    }

    /// The first token of the level that is of this kind, or the end of the range.
    #[inline]
    pub fn until(&self, range: Range<usize>, wanted: Kind) -> usize {
        self.find(range, |kind| kind == wanted)
    }

    /// The parts of a range between its commas.
    pub fn pieces(&self, range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let mut start = range.start;
        std::iter::from_fn(move || {
            let piece = start..self.until(start..range.end, Kind::Comma);
            start = piece.end + 1;
            (piece.start < range.end).then_some(piece)
        })
    }

    #[inline]
    pub fn holds(&self, range: Range<usize>, wanted: impl Fn(Kind) -> bool) -> bool {
        self.find(range.clone(), wanted) < range.end
    }

    #[inline]
    pub fn holds_name(&self, range: Range<usize>) -> bool {
        self.level(range)
            .any(|at| self.kind(at) == Kind::Name || self.has(at, Flags::NAMES))
    }

    /// Whether a token is a string that could be a name.
    pub fn is_named_string(&self, at: usize) -> bool {
        self.kind(at) == Kind::Text && could_name(self.tokens[at].contents(self.source))
    }

    #[inline]
    pub fn set(&mut self, at: usize, output: Output) {
        if let Some(token) = self.tokens.get_mut(at) {
            token.output = output;
        }
    }

    #[inline]
    pub fn omit(&mut self, range: Range<usize>) {
        range.for_each(|at| self.set(at, Output::Nothing));
    }

    #[inline]
    pub fn omit_one(&mut self, at: usize) {
        self.set(at, Output::Nothing);
    }

    /// Brings back one token for an element of a list that was dropped, and its comma.
    pub fn hold_place(&mut self, element: Range<usize>, is_kept: bool) {
        let is_kept = is_kept && element.len() == 1;
        self.set(
            element.start,
            if is_kept {
                Output::Source
            } else {
                Output::Zero
            },
        );
        self.set(element.end, Output::Source);
    }

    pub fn omit_brackets(&mut self, open: usize) {
        self.omit_one(open);
        self.omit_one(self.mate(open));
    }

    pub fn insert(&mut self, at: usize, insert: Insert) {
        self.inserts.push((at, insert));
    }

    /// Ends a statement at `end`. If that token is `owned`, it becomes the semicolon.
    pub fn terminate(&mut self, end: usize, owned: bool) {
        if owned {
            self.set(end, Output::Semicolon);
        } else {
            self.insert(end, Insert::After(";"));
        }
    }

    /// Takes back the latest inserts, as far as they belong to tokens from `start` on.
    pub fn forget_inserts(&mut self, start: usize) {
        let belongs = |(at, insert): &mut (usize, Insert)| {
            *at >= start + usize::from(matches!(insert, Insert::After(_)))
        };
        while self.inserts.pop_if(belongs).is_some() {}
    }

    pub fn replace(&mut self, at: usize, text: &'static str) {
        self.omit_one(at);
        self.insert(at, Insert::Before(text));
    }
}
