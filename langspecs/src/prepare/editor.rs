//! What the passes for Go and for the C family share while they edit tokens.

use super::locals::Scopes;
use super::repeats::Repeats;
use super::spec::PrepareSpec;
use super::stream::Stream;
use super::token::Token;
use crate::facts::{DefId, FactsBuilder};
use std::ops::{Deref, DerefMut, Range};

/// Code that is nested deeper stays as it is, which bounds the stack.
pub(super) const DEEPEST_EDIT: u32 = 64;

/// Edits one reading of a file. Each family of languages adds its own methods and `State`.
pub(super) struct Editor<'a, 'f, State> {
    pub spec: &'a PrepareSpec,
    pub stream: Stream<'a>,
    pub facts: &'a mut FactsBuilder<'f>,
    /// The definition that all the code lies in.
    pub scope: DefId,
    pub scopes: Scopes,
    pub depth: u32,
    pub repeats: Repeats,
    pub state: State,
}

impl<'a, 'f, State> Editor<'a, 'f, State> {
    pub fn new(
        spec: &'a PrepareSpec,
        source: &'a [u8],
        tokens: Vec<Token>,
        scope: DefId,
        facts: &'a mut FactsBuilder<'f>,
        state: State,
    ) -> Self {
        Self {
            spec,
            stream: Stream::new(source, tokens, facts),
            facts,
            scope,
            scopes: Scopes::default(),
            depth: 0,
            repeats: Repeats::default(),
            state,
        }
    }

    /// Omits a range, and gives the index after it.
    pub fn omitted(&mut self, range: Range<usize>) -> usize {
        self.omit(range.clone());
        range.end
    }
}

impl<'a, State> Deref for Editor<'a, '_, State> {
    type Target = Stream<'a>;

    fn deref(&self) -> &Stream<'a> {
        &self.stream
    }
}

impl<State> DerefMut for Editor<'_, '_, State> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.stream
    }
}
