//! Expressions whose value nothing needs: of them only the names matter.

use super::Editor;
use crate::facts::{Access, Role, Term, TermId};
use crate::prepare::stream::Insert;
use crate::prepare::token::{Flags, Kind, Output};
use std::ops::Range;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Use {
    /// Compared, computed with or assigned to: it is no method.
    Read,
    /// Handed on, as a method can be.
    Passed,
}

impl Editor<'_, '_> {
    /// Makes a statement of each operand that needs the grammar, and sites or nothing of the rest.
    pub(super) fn effects(&mut self, range: Range<usize>, owned: bool, usage: Use) {
        let edited = self.nested(range.clone(), |editor| {
            let mut start = range.start;
            loop {
                let first = editor.after_prefixes(start..range.end);
                let end = editor.operand_end(first..range.end);
                let whole = (start == range.start || editor.before(start) == Kind::Comma)
                    && (end == range.end || editor.kind(end) == Kind::Comma);
                let plain =
                    first == start || matches!(editor.before(first), Kind::Return | Kind::Arrow);
                editor.omit(start..first);
                let usage = if whole && plain { usage } else { Use::Read };
                editor.operand(first..end, owned || end < range.end, usage);
                if end >= range.end {
                    break;
                }
                start = end + 1;
            }
        });
        if !edited {
            self.insert(range.start, Insert::Before("_("));
            self.insert(range.end, Insert::After(")"));
            self.terminate(range.end, owned);
        }
    }

    fn after_prefixes(&self, range: Range<usize>) -> usize {
        let is_prefix = |kind| {
            matches!(
                kind,
                Kind::Not
                    | Kind::Star
                    | Kind::Ampersand
                    | Kind::Additive
                    | Kind::Caret
                    | Kind::Arrow
                    | Kind::Prefix
                    | Kind::Return
            )
        };
        self.find(range, |kind| !is_prefix(kind))
    }

    fn operand_end(&self, range: Range<usize>) -> usize {
        let mut at = range.start;
        // No operator can follow here, since a type has begun.
        let mut in_type = matches!(self.kind(at), Kind::Square | Kind::Specifier);
        while at < range.end {
            match self.kind(at) {
                Kind::Function => {
                    at = self.signature_end(at).0;
                    continue;
                }
                Kind::Star | Kind::Arrow if in_type => {}
                Kind::Paren | Kind::Brace => in_type = false,
                Kind::Dot | Kind::Square => {}
                kind if kind.is_word() || kind.is_literal() => {}
                _ => return at,
            }
            at = self.skip(at);
        }
        range.end
    }

    /// Takes an operand apart from its end, as long as what is left is of no use to the rest.
    fn operand(&mut self, range: Range<usize>, mut owned: bool, mut usage: Use) {
        let (start, mut end) = (range.start, range.end);
        while end > start {
            let last = end - 1;
            let open = self.mate(last);
            let path = self.path_end(start);
            match self.kind(last) {
                _ if path == end && !self.has(start, Flags::LOCAL) => {
                    return self.drop_operand(start..end, owned, false);
                }
                _ if last == start => break,
                _ if self.is_type(start..end) => {
                    return self.drop_operand(start..end, owned, false);
                }
                Kind::Name if usage == Use::Read && self.before(last) == Kind::Dot => {
                    self.omit(last..end + usize::from(owned));
                    end = last - 1;
                }
                Kind::SquareEnd if open > start => {
                    self.omit(end..end + usize::from(owned));
                    self.effects(self.inside(open), true, Use::Read);
                    end = open;
                }
                Kind::ParenEnd if self.before(open) == Kind::Dot && open > start => {
                    self.set_aside(open..end, false);
                    self.omit(end..end + usize::from(owned));
                    end = open - 1;
                }
                Kind::BraceEnd if path == open && !self.has(open, Flags::NAMES) => {
                    return self.drop_operand(start..end, owned, false);
                }
                Kind::ParenEnd if !self.crosses_border(open) => {
                    return self.call(start..open, owned);
                }
                _ if self.repeats.is_repeat(&self.stream, start..end, false) => break,
                _ => {
                    self.value(start..end);
                    return self.terminate(end, owned);
                }
            }
            (owned, usage) = (true, Use::Read);
        }
        self.omit(start..end + usize::from(owned));
    }

    fn drop_operand(&mut self, range: Range<usize>, owned: bool, called: bool) {
        self.omit(range.end..range.end + usize::from(owned));
        self.set_aside(range, called);
    }

    /// The callee stays if it needs the grammar; the arguments follow as statements.
    fn call(&mut self, callee: Range<usize>, owned: bool) {
        let (start, open) = (callee.start, callee.end);
        let after = self.skip(open);
        let is_path = self.path_end(start) == open;
        let is_group = self.kind(start) == Kind::Paren && self.skip(start) == open;
        let converts = callee.is_empty()
            || is_group
            || self.is_type(callee.clone())
            || self.kind(start) == Kind::Type && callee.len() == 1;
        if is_group {
            self.operand(callee, true, Use::Read);
        } else if converts || is_path && (callee.len() == 1 || !self.has(start, Flags::LOCAL)) {
            self.drop_operand(callee.clone(), true, is_path);
        } else if self.repeats.is_repeat(&self.stream, callee.clone(), true) {
            self.omit(start..open + 1);
        } else {
            self.value(callee.clone());
            self.set(open, Output::EmptyCall);
        }
        self.omit(after..after + usize::from(owned));
        self.effects(
            self.inside(open),
            true,
            if converts { Use::Read } else { Use::Passed },
        );
    }

    /// The index after `name.name…`.
    pub(super) fn path_end(&self, start: usize) -> usize {
        if !matches!(self.kind(start), Kind::Name) {
            return start;
        }
        let mut end = start + 1;
        while self.kind(end) == Kind::Dot && self.kind(end + 1) == Kind::Name && end < start + 16 {
            end += 2;
        }
        end
    }

    fn is_type(&self, range: Range<usize>) -> bool {
        let is_value = |at: usize| match self.kind(at) {
            Kind::Brace => self.before(at) != Kind::Tag,
            Kind::Paren => {
                self.kind(range.start) != Kind::Function && self.before(at) != Kind::Function
            }
            _ => false,
        };
        matches!(
            self.kind(range.start),
            Kind::Square | Kind::Specifier | Kind::Tag | Kind::Function
        ) && !self.level(range.clone()).any(is_value)
    }

    /// Whether a call could cross a border: it goes to C, or passes a string that could be a name.
    pub(super) fn crosses_border(&self, open: usize) -> bool {
        let is_converted = |at: usize| {
            self.kind(at) == Kind::Paren && self.mate(at) == at + 2 && self.is_named_string(at + 1)
        };
        let is_foreign = |import: &String| {
            self.before(open - 1) == Kind::Dot && self.text(open - 3) == import.as_bytes()
        };
        open > 2 && self.spec.embedding_import.as_ref().is_some_and(is_foreign)
            || self
                .level(self.inside(open))
                .any(|at| self.is_named_string(at) || is_converted(at))
    }

    /// Takes tokens out of the text, and makes sites of the paths that start with no local.
    pub(super) fn set_aside(&mut self, range: Range<usize>, called: bool) {
        let mut object = None;
        for at in range.clone() {
            self.omit_one(at);
            if self.kind(at) != Kind::Name {
                object = object.filter(|_| self.kind(at) == Kind::Dot);
                continue;
            }
            let is_member = self.before(at) == Kind::Dot && at > range.start;
            // The name of a field or parameter.
            let declared = at + 1 < range.end
                && (self.kind(at + 1).is_word()
                    || matches!(self.kind(at + 1), Kind::Star | Kind::Ellipsis));
            if self.has(at, Flags::LOCAL)
                || declared
                || is_member && object.is_none()
                || self.text(at) == b"_"
            {
                object = None;
                continue;
            }
            let sym = self.facts.sym(self.stream.text(at));
            let term = self.facts.term(match object.filter(|_| is_member) {
                Some(object) => Term::Member(Access::Dot, object, sym),
                None => Term::Name(sym),
            });
            let role = if called && at + 1 == range.end {
                Role::Callee
            } else {
                Role::Read
            };
            let offset = self.stream.tokens[at].start as usize;
            self.facts
                .site(term, self.scope, role, TermId::UNKNOWN, offset);
            object = Some(term);
        }
    }

    /// Whether an assignment could put a function into a field or a global.
    pub(super) fn may_fill_slot(&self, targets: Range<usize>, values: Range<usize>) -> bool {
        let is_slot = |target: Range<usize>| {
            !(target.len() == 1
                && (self.has(target.start, Flags::LOCAL) || self.text(target.start) == b"_"))
        };
        let is_function = |value: Range<usize>| {
            self.path_end(value.start) == value.end
                && (value.len() > 1 || !self.has(value.start, Flags::LOCAL))
        };
        self.pieces(values).any(is_function) && self.pieces(targets).any(is_slot)
    }
}
