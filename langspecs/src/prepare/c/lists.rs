//! Braced lists of values, without the elements that could name no function.

use super::{Editor, Region};
use crate::limits::PLACES;
use crate::prepare::stream::Insert;
use crate::prepare::token::{Flags, Kind};
use std::ops::Range;

/// So many elements of a list stay if they could be a constructor's arguments.
const MOST_ARGUMENTS: usize = 12;

impl Editor<'_, '_> {
    pub(super) fn list(&mut self, range: Range<usize>) {
        let open = range.start - 1;
        let is_row = matches!(self.before(open), Kind::Brace | Kind::Comma);
        if is_row && !self.has(open, Flags::NAMES) {
            return self.omit(range);
        }
        let mut places = PLACES;
        // In a function, a C++ list can be a constructor's arguments.
        let needs_types = self.spec.syntax.classes && !self.scopes.is_empty();
        let named_at = open - usize::from(self.before(open) == Kind::Assign);
        let follows_name = matches!(self.before(named_at), Kind::Name | Kind::Greater);
        let mut arguments =
            0..MOST_ARGUMENTS * usize::from(self.spec.syntax.classes && follows_name);
        let (mut start, mut kept_end) = (range.start, range.start);
        while start < range.end {
            let end = self.value_end(start..range.end);
            let stays = arguments.next().is_some() && start < end
                || self.level(start..end).any(|at| self.is_named_string(at));
            if !stays && !self.holds_name(start..end) {
                self.omit(start..range.end.min(end + 1));
            } else if !stays && !needs_types && self.is_constant(self.after_index(start)..end) {
                self.set_aside(start..range.end.min(end + 1));
            } else {
                if !matches!(self.kind(start), Kind::Dot | Kind::Square) {
                    self.hold_places(kept_end..start, &mut places);
                }
                places = places.saturating_sub(1);
                self.element(start..end);
                kept_end = end + 1;
            }
            start = end + 1;
        }
        if kept_end > range.start && kept_end <= range.end {
            self.omit_one(kept_end - 1);
        }
    }

    /// Where the value of `[index] = value` starts, or of any other element.
    fn after_index(&self, start: usize) -> usize {
        let sign = self.skip(start);
        let is_indexed = self.kind(start) == Kind::Square && self.kind(sign) == Kind::Assign;
        if is_indexed { sign + 1 } else { start }
    }

    /// Whether a range names only locals, fields and what is spelled as a constant.
    fn is_constant(&self, range: Range<usize>) -> bool {
        range.into_iter().all(|at| match self.kind(at) {
            Kind::Name if matches!(self.before(at), Kind::Dot | Kind::Arrow) => {
                self.kind(at + 1) != Kind::Paren && !self.may_be_property(at)
            }
            Kind::Name if self.has(at, Flags::LOCAL) => !self.has(self.mate(at), Flags::VALUED),
            Kind::Name => !self.text(at).iter().any(u8::is_ascii_lowercase),
            Kind::Semicolon => false,
            _ => true,
        })
    }

    fn hold_places(&mut self, elements: Range<usize>, places: &mut u32) {
        let mut start = elements.start;
        while start < elements.end && *places > 0 {
            let end = self.value_end(start..elements.end);
            if end > start {
                let is_literal = self.kind(start).is_literal();
                self.hold_place(start..end, is_literal);
                *places -= 1;
            }
            start = end + 1;
        }
    }

    fn element(&mut self, range: Range<usize>) {
        let mut start = range.start;
        // Macros that bring their own comma.
        while self.kind(start) == Kind::Name && !self.starts_string(start..range.end) {
            let end = self.skip_call(start);
            let next = self.kind(end);
            let stands_alone = matches!(next, Kind::Name | Kind::Number)
                || next == Kind::Brace && !self.spec.syntax.classes
                || self.has(end, Flags::LINE)
                    && matches!(
                        next,
                        Kind::Brace | Kind::Dot | Kind::Square | Kind::Ampersand | Kind::Constant
                    )
                    && self.looks_like_macro(start);
            if end >= range.end || !stands_alone {
                break;
            }
            self.expression(start..end);
            self.insert(end, Insert::After(","));
            start = end;
        }
        let value = match self.kind(start) {
            Kind::Square
                if !self.spec.syntax.messages
                    && matches!(
                        self.kind(self.skip(start)),
                        Kind::Assign | Kind::Dot | Kind::Square
                    ) =>
            {
                self.edit_inside(Region::Expression, start)
            }
            _ => start,
        };
        self.expression(value..range.end);
    }
}
