//! Objective-C: classes and protocols, messages and blocks.

use super::{Editor, Place, Region};
use crate::facts::{Access, Role, Term, TermId};
use crate::prepare::stream::Insert;
use crate::prepare::token::{Flags, Kind, Output};
use std::ops::Range;

/// How many tokens can stand between `^` and the body of a block.
const LONGEST_BLOCK_HEAD: usize = 32;

impl Editor<'_, '_> {
    /// Edits all from `@interface` to `@end`, and gives the index after it.
    pub(super) fn interface(&mut self, range: Range<usize>) -> usize {
        let start = range.start;
        if matches!(self.kind(start + 2), Kind::Semicolon | Kind::Comma)
            && self.text(start) == b"@protocol"
        {
            let end = range
                .end
                .min(self.until(range.clone(), Kind::Semicolon) + 1);
            self.omit(start..end);
            return end;
        }
        let end = self.find(start + 1..range.end, |kind| {
            matches!(kind, Kind::InterfaceEnd | Kind::Interface)
        });
        let mut at = end.min(start + 2);
        while at < end {
            at = match self.kind(at) {
                Kind::Less => self.angles_end(at).unwrap_or(at + 1),
                Kind::Colon => at + 2,
                Kind::Paren => self.skip(at),
                _ => break,
            };
        }
        at = at.min(end);
        let lowered = self.spec.lowers().then(|| self.lower_head(start..at));
        if self.kind(at) == Kind::Brace {
            if lowered.is_some() {
                self.omit_brackets(at);
            }
            at = self.edit_inside(Region::Members(Place::Class(start)), at);
        }
        let mut is_open = true;
        while at < end {
            let is_member = matches!(self.kind(at), Kind::Additive | Kind::Property);
            if let Some(class) = lowered.as_ref().filter(|_| is_member != is_open) {
                is_open = is_member;
                self.lower_gap(at, class, start + 1, is_open);
            }
            let next = match self.kind(at) {
                Kind::Additive => self.method(at..end),
                Kind::Property => {
                    let first = self.skip_call(at);
                    self.omit(at + usize::from(lowered.is_none())..first);
                    self.declaration(first..end, Place::Class(start))
                }
                Kind::Access | Kind::Semicolon => self.omitted(at..at + 1),

                _ => self.member(at..end, Place::File),
            };
            at = next.max(at + 1);
        }
        let next = end + usize::from(self.kind(end) == Kind::InterfaceEnd);
        if lowered.is_some() {
            self.omit(end..next);
            self.insert(next, Insert::After(if is_open { "};" } else { "" }));
        }
        next
    }

    /// `@class A, B;` becomes `struct A; struct B;`. Gives the index after it.
    pub(super) fn forward_classes(&mut self, range: Range<usize>) -> usize {
        let end = self.until(range.clone(), Kind::Semicolon);
        let mut at = range.start + 1;
        self.omit(range.start..range.end.min(end + 1));
        while at < end && self.kind(at) == Kind::Name {
            self.insert(at, Insert::Before("struct"));
            self.set(at, Output::Source);
            self.insert(at + 1, Insert::After(";"));
            at = self.angled_until(at..end, |kind| kind == Kind::Comma) + 1;
        }
        end + 1
    }

    /// Edits `- (Result)part:(Type)name …`, and gives the index after it.
    fn method(&mut self, range: Range<usize>) -> usize {
        let checkpoint = self.scopes.checkpoint();
        let end = self.find(range.clone(), |kind| {
            matches!(kind, Kind::Semicolon | Kind::Brace)
        });
        self.note_attributes(range.start, end);
        let mut words = Vec::new();
        let mut at = self.method_type(range.start + 1);
        while at < end
            && self.kind(at).is_word()
            && (words.is_empty() || self.kind(at + 1) == Kind::Colon)
        {
            words.push(at);
            at += 1;
            if self.kind(at) != Kind::Colon {
                break;
            }
            at = self.method_type(at + 1);
            while self.looks_like_macro(at)
                && self.kind(at + 1) == Kind::Name
                && self.kind(at + 2) != Kind::Colon
                && !self.looks_like_macro(at + 1)
            {
                at = self.omitted(at..at + 1);
            }
            self.declare(at);
            at += 1;
        }
        if self.kind(at) == Kind::Comma && self.kind(at + 1) == Kind::Ellipsis {
            at += 2;
        }
        self.omit(at.min(end)..end);
        if self.spec.lowers() {
            self.lower_method(range.start..end, &words);
        }
        let body = end + usize::from(self.kind(end) == Kind::Semicolon);
        let has_body = self.kind(body) == Kind::Brace && body < range.end;
        if has_body {
            self.omit(end..body);
            self.edit(Region::Function, body..self.skip(body));
        }
        self.scopes.restore(checkpoint);
        if has_body { self.skip(body) } else { end + 1 }
    }

    /// The index after the type in parentheses that may start here.
    fn method_type(&mut self, at: usize) -> usize {
        match self.kind(at) {
            Kind::Paren if self.spec.lowers() => self.skip(at),
            Kind::Paren => self.edit_inside(Region::Type, at),
            _ => at,
        }
    }

    /// The first word of the selector, if the brackets hold a message.
    fn selector(&self, square: usize) -> Option<usize> {
        let inside = self.inside(square);
        let is_first = |&at: &usize| {
            let ends = self.kind(at + 1) == Kind::Colon || at + 1 == inside.end;
            let is_cast = self.before(at) == Kind::ParenEnd
                && self.mate(at - 1) == inside.start
                && self.is_typed(self.inside(inside.start));
            at > inside.start
                && self.kind(at).is_word()
                && ends
                && (self.before(at).ends_operand()
                    || self.before(at) == Kind::Greater
                        && self.angles_end(inside.start + 1) == Some(at))
                && !is_cast
        };
        self.level(inside.clone()).find(is_first)
    }

    pub(super) fn is_message(&self, square: usize) -> bool {
        let subscripts = matches!(self.before(square), Kind::Name | Kind::SquareEnd)
            && !self.has(square, Flags::LINE);
        self.spec.syntax.messages && !subscripts && self.selector(square).is_some()
    }

    /// Edits the receiver and the arguments of a message, and gives the index after it.
    pub(super) fn message(&mut self, square: usize) -> usize {
        let inside = self.inside(square);
        let mut word = self.selector(square).unwrap_or(inside.end);
        self.edit(Region::Expression, inside.start..word);
        let mut words = vec![word];
        while word + 1 < inside.end {
            let is_next = |&at: &usize| {
                self.kind(at).is_word()
                    && self.kind(at + 1) == Kind::Colon
                    && (self.before(at).ends_operand() || self.before(at) == Kind::Greater)
            };
            let next = self
                .level(word + 2..inside.end)
                .find(is_next)
                .unwrap_or(inside.end);
            self.edit(Region::Expression, word + 2..next);
            word = next;
            words.extend((word < inside.end).then_some(word));
        }
        if self.spec.lowers() {
            self.lower_message(square, &words);
        }
        inside.end + 1
    }

    /// Whether a token is the `b` of `a.b`, which can be a message.
    pub(super) fn may_be_property(&self, at: usize) -> bool {
        self.spec.syntax.messages && self.kind(at) == Kind::Name && self.before(at) == Kind::Dot
    }

    /// Makes a site of `@selector(a:b:)`: a message to the outermost scope, which is never sent.
    pub(super) fn selector_literal(&mut self, keyword: usize) {
        let words = self.inside(keyword + 1);
        if self.kind(words.start).is_word() && !words.is_empty() {
            let name: Vec<_> = words
                .clone()
                .flat_map(|at| self.text(at))
                .copied()
                .collect();
            let method = Term::Member(
                Access::Send,
                self.facts.term(Term::Root),
                self.facts.sym(&name),
            );
            let (method, offset) = (
                self.facts.term(method),
                self.tokens[words.start].start as usize,
            );
            self.facts
                .site(method, self.scope, Role::Read, TermId::UNKNOWN, offset);
        }
    }

    /// Edits `^Result(parameters) { … }`, and gives the index after it.
    pub(super) fn block_literal(&mut self, range: Range<usize>) -> usize {
        let head = self
            .level(range.clone())
            .take(LONGEST_BLOCK_HEAD)
            .find(|&at| matches!(self.kind(at), Kind::Brace | Kind::Comma | Kind::Colon));
        let Some(body) = head.filter(|&at| self.kind(at) == Kind::Brace) else {
            return range.start + 1;
        };
        let parameters = self.until(range.start..body, Kind::Paren);
        self.omit(range.start + 1..parameters);
        if parameters < body {
            let after = self.skip(parameters);
            self.omit(after..body);
        }
        if self.spec.lowers() {
            self.replace(range.start, "[]");
        }
        self.edit(Region::Function, parameters..self.skip(body));
        self.skip(body)
    }
}
