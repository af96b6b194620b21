//! Heads and names for the functions that macros define.

use super::declarations::Head;
use super::names::{Likeness, Word};
use super::{Editor, Place, Region};
use crate::facts::DefFlags;
use crate::prepare::prepared::Mark;
use crate::prepare::stream::Insert;
use crate::prepare::token::{Kind, Output};
use crate::words::is_word_byte;
use std::ops::Range;

/// A made-up name is cut to this many bytes.
const LONGEST_NAME: usize = 96;

impl Editor<'_, '_> {
    pub(super) fn is_test(&self, name: usize) -> bool {
        self.text(name)
            .split(|&byte| byte == b'_')
            .any(|part| self.spec.test_words.has(part))
    }

    /// Gives a head to the body after a macro that defines a function.
    pub(super) fn defining(&mut self, head: &Head, word: Word, body: usize) -> usize {
        let (open, inside) = (word.name_end, self.inside(word.name_end));
        let end = self.skip(body);
        let own_parameters = body > word.end;
        if word.likeness == Likeness::Plain
            && !own_parameters
            && (inside.is_empty() || self.holds_parameters(open))
        {
            // A function of old C, which returns `int`.
            self.insert(word.start, Insert::Before("int"));
            self.edit(Region::Function, open..end);
            return end;
        }
        self.set_aside(word.start..open);
        self.insert(word.start, Insert::Before("void"));
        let is_test = self.is_test(word.start);
        if is_test {
            self.insert(word.start, Insert::Mark(Mark::Flags(DefFlags::TEST)));
        }
        self.mark(head.start, word.start);
        let first = self.value_end(inside.clone());
        let is_pair = inside.len() == 3
            && first == open + 2
            && self.kind(open + 1) == Kind::Name
            && self.kind(open + 3) == Kind::Name;
        let mut parameters = word.end..word.end;
        if is_pair && self.spec.syntax.classes && (is_test || own_parameters) {
            self.omit_brackets(open);
            self.replace(first, "::");
        } else {
            let named_by = if is_pair && is_test || own_parameters {
                inside.end
            } else {
                first
            };
            let prefix = (!is_test || self.kind(open + 1) != Kind::Name) && !own_parameters;
            let parts = prefix
                .then_some(word.start)
                .into_iter()
                .chain(inside.start..named_by);
            let name = self.joined(parts);
            let anchor = if inside.is_empty() {
                word.start
            } else {
                inside.start
            };
            self.omit(open..word.end);
            self.insert(anchor, Insert::Name(name, anchor));
            parameters = named_by..inside.end;
        }
        if own_parameters {
            self.edit(Region::Function, word.end..end);
        } else if self.restore_parameters(parameters.clone()) {
            self.edit(Region::Function, body..end);
        } else {
            self.insert(body, Insert::After("()"));
            self.edit(Region::Function, body..end);
        }
        end
    }

    /// Makes parameters of `, type, name, …` or `, type name, …`, if the range is either.
    fn restore_parameters(&mut self, range: Range<usize>) -> bool {
        let mut pieces = Vec::new();
        let mut at = range.start + 1;
        while at < range.end {
            pieces.push(at..self.value_end(at..range.end));
            at = pieces[pieces.len() - 1].end + 1;
        }
        let is_name =
            |piece: &Range<usize>| piece.len() == 1 && self.kind(piece.start) == Kind::Name;
        let is_type = |piece: &Range<usize>| is_name(piece) || self.is_typed(piece.clone());
        let is_whole = |piece: &Range<usize>| {
            self.before(piece.end) == Kind::Name
                && piece.len() > 1
                && self.starts_declaration(piece.start)
        };
        let in_pairs = pieces.len() % 2 == 0
            && pieces.chunks(2).all(|pair| {
                is_type(&pair[0]) && is_name(&pair[1]) && !self.looks_like_macro(pair[1].start)
            });
        if pieces.is_empty() || !in_pairs && !pieces.iter().all(is_whole) {
            self.set_aside(range);
            return false;
        }
        (range.start + 1..=range.end).for_each(|at| self.set(at, Output::Source));
        self.insert(range.start, Insert::Before("("));
        if !in_pairs {
            self.edit(Region::Parameters, range.start + 1..range.end);
        }
        for pair in pieces.chunks(2).filter(|_| in_pairs) {
            self.declaration(pair[0].clone(), Place::Type);
            self.omit_one(pair[0].end);
            self.declare(pair[1].start);
        }
        true
    }

    /// Leaves of `WRAPPER(name)` the name, and of `PASTE(a, b)` one made of the arguments.
    pub(super) fn join_name(&mut self, word: &Word, several: bool) {
        let inside = self.inside(word.name_end);
        self.set_aside(word.start..word.name_end);
        self.omit_brackets(word.name_end);
        if several || self.kind(inside.start) != Kind::Name {
            let name = self.joined(inside.clone());
            self.omit(inside.clone());
            self.insert(inside.start, Insert::Name(name, inside.start));
        }
    }

    /// One identifier of the words among these tokens.
    fn joined(&self, tokens: impl Iterator<Item = usize>) -> Vec<u8> {
        let words = tokens.flat_map(|at| {
            self.text(at)
                .split(|&byte| !is_word_byte(byte) || !byte.is_ascii())
        });
        let words: Vec<_> = words
            .filter(|word| !word.is_empty())
            .take(LONGEST_NAME)
            .collect();
        let mut name = words.join(&b'_');
        name.truncate(LONGEST_NAME);
        if name.first().is_none_or(u8::is_ascii_digit) || self.spec.words.role(&name) != Kind::Name
        {
            name.insert(0, b'_');
        }
        name
    }
}
