//! Expressions that stay for their type, without the parts that cannot change it.

use super::Editor;
use super::operands::Use;
use crate::prepare::stream::Insert;
use crate::prepare::token::{Flags, Kind, Output};
use std::ops::Range;

/// A longer list is an array, in which the place of an element means nothing.
const LONGEST_RECORD: usize = 64;

impl Editor<'_, '_> {
    /// Keeps a range, and with it the locals that it names.
    pub(super) fn value(&mut self, range: Range<usize>) {
        let mut at = range.start;
        // How many slice, array or map types have been read since the last other token.
        let mut containers = 0;
        while at < range.end {
            let kind = self.kind(at);
            let next = match kind {
                Kind::Function => match self.signature_end(at) {
                    (body, true) if self.before(at) != Kind::SquareEnd => self.skip(body),
                    (end, _) => self.keep(at..end),
                },
                Kind::Brace if self.before(at) == Kind::Tag => {
                    self.drop_tags(self.inside(at));
                    self.keep(at..self.skip(at))
                }
                Kind::Brace => {
                    self.literal(at, std::mem::take(&mut containers));
                    self.skip(at)
                }
                Kind::Square => {
                    let indexes =
                        containers == 0 && self.before(at).ends_operand() && at > range.start;
                    containers += usize::from(!indexes || self.kind(at + 1) == Kind::SquareEnd);
                    if indexes
                        && self.is_idle(self.inside(at), Use::Read)
                        && self.has(at, Flags::NAMES)
                        && self.has(at - 1, Flags::LOCAL)
                    {
                        self.idle_index(at)
                    } else {
                        self.inner_value(at)
                    }
                }
                Kind::Paren if self.is_method_call(at, range.start) && !self.crosses_border(at) => {
                    self.arguments(at)
                }
                Kind::Paren => self.inner_value(at),
                Kind::Name if self.kind(at + 1) == Kind::Paren && !self.has(at, Flags::LOCAL) => {
                    self.allocation(at);
                    at + 1
                }
                _ => self.keep(at..at + 1),
            };
            if !(kind.is_word()
                || matches!(kind, Kind::Square | Kind::Dot | Kind::Star | Kind::Brace))
            {
                containers = 0;
            }
            at = next;
        }
    }

    #[inline]
    fn keep(&mut self, range: Range<usize>) -> usize {
        range.clone().for_each(|at| self.need(at));
        range.end
    }

    fn inner_value(&mut self, open: usize) -> usize {
        let inside = self.inside(open);
        self.nested(inside.clone(), |editor| editor.value(inside));
        self.skip(open)
    }

    /// Of an index only this matters: whether it slices.
    fn idle_index(&mut self, open: usize) -> usize {
        let inside = self.inside(open);
        let colon = self.until(inside.clone(), Kind::Colon);
        self.omit(inside.clone());
        if colon < inside.end {
            self.set(colon, Output::Source);
        } else {
            self.set(inside.start, Output::Zero);
        }
        inside.end + 1
    }

    /// A method has no type parameters, so its arguments do not change its result.
    fn is_method_call(&self, open: usize, start: usize) -> bool {
        open >= start + 3
            && self.kind(open - 1) == Kind::Name
            && self.kind(open - 2) == Kind::Dot
            && (self.has(open - 3, Flags::LOCAL)
                || self.kind(open - 3) != Kind::Name
                || self.before(open - 3) == Kind::Dot)
    }

    fn arguments(&mut self, open: usize) -> usize {
        let inside = self.inside(open);
        self.nested(inside.clone(), |editor| {
            let mut start = inside.start;
            while start < inside.end {
                let end = editor.until(start..inside.end, Kind::Comma);
                if editor.is_idle(start..end, Use::Passed) {
                    editor.omit(start..inside.end.min(end + 1));
                } else {
                    editor.value(start..end);
                }
                start = end + 1;
            }
        });
        inside.end + 1
    }

    /// Whether a range names only locals and what could only be their fields.
    fn is_idle(&self, range: Range<usize>, usage: Use) -> bool {
        let could_be_method =
            usage == Use::Passed && range.len() > 1 && self.path_end(range.start) == range.end;
        !could_be_method
            && range.into_iter().all(|at| match self.kind(at) {
                Kind::Name if self.before(at) == Kind::Dot => self.kind(at + 1) != Kind::Paren,
                Kind::Name => self.has(at, Flags::LOCAL),
                Kind::Function => false,
                Kind::Brace => !self.has(at, Flags::NAMES),
                _ => true,
            })
    }

    /// Thins a composite literal. In `containers` levels of it, keys are values, not fields.
    fn literal(&mut self, open: usize, containers: usize) {
        let inside = self.inside(open);
        if !self.has(open, Flags::NAMES) {
            return self.omit(inside);
        }
        self.nested(inside.clone(), |editor| editor.elements(inside, containers));
    }

    fn elements(&mut self, inside: Range<usize>, containers: usize) {
        let positional = containers == 0
            && self.pieces(inside.clone()).take(LONGEST_RECORD).count() < LONGEST_RECORD;
        let mut kept_end = inside.start;
        let mut start = inside.start;
        while start < inside.end {
            let end = self.until(start..inside.end, Kind::Comma);
            let colon = self.until(start..end, Kind::Colon);
            let value = if colon < end { colon + 1 } else { start }..end;
            let is_row = self.kind(value.start) == Kind::Brace && self.skip(value.start) == end;
            let idle = if is_row {
                self.literal(value.start, containers.saturating_sub(1));
                self.level(self.inside(value.start))
                    .all(|at| self.tokens[at].output == Output::Nothing)
            } else {
                self.is_idle(value.clone(), Use::Passed)
            };
            let plain_key = colon == end
                || self.path_end(start) == colon
                || self.is_idle(start..colon, Use::Read);
            if idle && plain_key {
                if containers > 0 && colon < end {
                    self.set_aside(start..colon, false);
                }
                self.omit(start..inside.end.min(end + 1));
            } else {
                if positional && colon == end {
                    for dropped in self.pieces(kept_end..start).collect::<Vec<_>>() {
                        let is_name = self.is_named_string(dropped.start);
                        self.hold_place(dropped, is_name);
                    }
                }
                self.value(start..if is_row { value.start } else { end });
                kept_end = end + 1;
            }
            start = end + 1;
        }
        if kept_end > inside.start && kept_end <= inside.end {
            self.omit_one(kept_end - 1);
        }
    }

    /// The grammar takes only a type after `new` or `make`. `new(value)` is typed as `&(value)`.
    fn allocation(&mut self, at: usize) {
        let word = self.text(at);
        if !matches!(word, b"new" | b"make") || self.before(at) == Kind::Dot {
            return;
        }
        let inside = self.inside(at + 1);
        let first = inside.start..self.until(inside.clone(), Kind::Comma);
        let is_signature = self.holds(first.clone(), |kind| kind == Kind::Function);
        let is_channel = self.holds(first.clone(), |kind| kind == Kind::Specifier);
        let is_value = self.level(first.clone()).any(|part| match self.kind(part) {
            Kind::Paren => part > first.start && !is_signature && !is_channel,
            Kind::Brace => self.before(part) != Kind::Tag,
            Kind::Star => self.before(part) == Kind::Name,
            Kind::Square => {
                self.holds(self.inside(part), |kind| kind == Kind::Colon)
                    || self.has(part - 1, Flags::LOCAL) && part > first.start
            }
            Kind::Arrow => !is_channel,
            Kind::Dot => self.has(part - 1, Flags::LOCAL) || self.before(part - 1) == Kind::Dot,
            kind => !kind.is_word() || kind == Kind::Constant,
        });
        if is_value && word == b"new" && first.end == inside.end {
            self.replace(at, "&");
        } else if is_value {
            self.insert(at, Insert::Before("("));
            self.insert(at + 1, Insert::After(")"));
        }
    }
}
