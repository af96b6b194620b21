//! What dropped words and attributes make of a function: a kernel, a named instance, a note.

use super::Editor;
use super::declarations::Head;
use super::names::Word;
use super::noise::Remark;
use crate::facts::{DefFlags, DefKind};
use crate::prepare::prepared::Mark;
use crate::prepare::stream::Insert;
use crate::prepare::token::Kind;
use smallvec::SmallVec;
use std::ops::Range;

impl Editor<'_, '_> {
    /// What was dropped between the token before `start` and the token `end`.
    fn remarks_between(&self, start: usize, end: usize) -> &[Remark] {
        if self.state.remarks.is_empty() {
            return &[];
        }
        let from = self
            .tokens
            .get(start.wrapping_sub(1))
            .map_or(0, |token| token.end);
        let to = self.tokens.get(end).map_or(u32::MAX, |token| token.start);
        let rest = &self.state.remarks[self
            .state
            .remarks
            .partition_point(|remark| remark.offset < from)..];
        &rest[..rest.partition_point(|remark| remark.offset < to)]
    }

    fn flags_between(&self, start: usize, end: usize) -> DefFlags {
        let remarks = self.remarks_between(start, end).iter();
        let given: DefFlags = remarks.clone().map(|remark| remark.flags).collect();
        given - remarks.map(|remark| remark.cleared).collect()
    }

    pub(super) fn mark(&mut self, start: usize, name: usize) {
        let flags = self.flags_between(start, name);
        if !flags.is_empty() {
            self.insert(name, Insert::Mark(Mark::Flags(flags)));
        }
    }

    /// Passes on the macros before a function that could be a kernel: one may stand for a mark.
    pub(super) fn mark_macros(&mut self, head: &Head, name: usize) {
        let has_result = head.typed && !(head.start..name).any(|at| self.text(at) == b"void");
        if has_result || head.pointers.is_some() {
            return;
        }
        // A macro that looked like a declaration of its own has been dropped before the head.
        let before = head.start.saturating_sub(1);
        let first = match self.kind(before) {
            Kind::ParenEnd => self.mate(before).saturating_sub(1),
            _ => before,
        };
        for at in self.level(first..name).collect::<SmallVec<_, 8>>() {
            if self.looks_like_macro(at) {
                let token = self.tokens[at];
                let range = token.start as usize..token.end as usize;
                self.insert(name, Insert::Mark(Mark::Macro(range)));
            }
        }
    }

    /// Gives the definition that starts at `start` the notes of its attributes up to `end`.
    pub(super) fn note_attributes(&mut self, start: usize, end: usize) {
        let remarks = self.remarks_between(start + 1, end).iter();
        for note in remarks
            .filter_map(|remark| remark.note.clone())
            .collect::<Vec<_>>()
        {
            self.insert(start, Insert::Mark(Mark::Note(note)));
        }
    }

    /// Whether a declaration is `template` or `extern template` without parameters.
    pub(super) fn is_instance(&self, start: usize) -> bool {
        let keyword = start + usize::from(self.kind(start) == Kind::Extern);
        self.kind(keyword) == Kind::Template && self.kind(keyword + 1) != Kind::Less
    }

    /// An explicit instance declares nothing new, unless an attribute names it.
    pub(super) fn instance(&mut self, range: Range<usize>, name: Word) -> usize {
        let end = range
            .end
            .min(self.until(range.clone(), Kind::Semicolon) + 1);
        self.forget_inserts(range.start);
        self.name_instance(range.start, name, range.start..end);
        self.set_aside(range.start..end);
        end
    }

    /// Defines the name that an attribute gives to the function `name`.
    pub(super) fn name_instance(&mut self, start: usize, name: Word, span: Range<usize>) {
        let remarks = self.remarks_between(start, name.start);
        let Some(string) = remarks.iter().find_map(|remark| remark.instance) else {
            return;
        };
        let text = string.contents(self.source);
        let is_own_name = text == self.text(name.start) && !self.is_instance(start);
        if is_own_name || !self.is_fresh(span.clone()) {
            return;
        }
        let flags = self.flags_between(start, name.start) | DefFlags::KERNEL;
        let callee = self.tokens[name.start];
        let span = self.tokens[span.start].start as usize..self.tokens[span.end - 1].end as usize;
        let source = self.source;
        let facts = &mut *self.facts;
        let sym = facts.sym(text);
        let id = facts.define(
            DefKind::Function,
            sym,
            self.scope,
            string.start as usize + 1,
            span,
        );
        facts.def_mut(id).flags = flags;
        facts.plain_call(callee.text(source), id, callee.start as usize);
    }
}
