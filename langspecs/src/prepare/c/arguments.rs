//! The arguments of a call, which a macro lets be types, statements or nothing.

use super::{Editor, Place, Region};
use crate::facts::Literal;
use crate::prepare::stream::Insert;
use crate::prepare::token::{Flags, Kind, Output};
use std::ops::Range;

impl Editor<'_, '_> {
    pub(super) fn arguments(&mut self, range: Range<usize>) {
        let has_statements = self.has(range.start - 1, Flags::STATEMENTS);
        let mut start = range.start;
        while start < range.end + usize::from(start > range.start) {
            let mut end = self.value_end(start..range.end);
            if has_statements
                && (self.kind(end) == Kind::Semicolon
                    || end > start + 1
                        && self.holds(start..end, |kind| {
                            matches!(
                                kind,
                                Kind::If | Kind::For | Kind::Return | Kind::Joint | Kind::Case
                            )
                        }))
            {
                end = range.end;
                self.statements_argument(start..end);
            } else {
                self.argument(start..end);
            }
            start = end + 1;
        }
    }

    fn statements_argument(&mut self, range: Range<usize>) {
        self.insert(range.start, Insert::Before("({"));
        self.insert(range.end, Insert::Before("})"));
        self.edit(Region::Block { optional: false }, range);
    }

    fn argument(&mut self, range: Range<usize>) {
        let (start, first) = (range.start, self.kind(range.start));
        if range.len() == 1 && (first == Kind::Name || first.is_literal() || first == Kind::This) {
            return;
        }
        let last = self.before(range.end);
        let is_keyword = first.is_word() && range.len() == 1 && first != Kind::Type;
        if range.is_empty() {
            self.insert(start, Insert::Before("0"));
        } else if !is_keyword && self.is_typed(range.clone()) {
            let is_named = last == Kind::Name
                && range.len() > 1
                && !matches!(
                    self.kind(range.end - 2),
                    Kind::Tag | Kind::Enum | Kind::Scope | Kind::Specifier
                )
                && !self.looks_like_macro(range.end - 1);
            if self.holds(range.clone(), |kind| {
                matches!(kind, Kind::Assign | Kind::Brace)
            }) {
                return self.statements_argument(range);
            }
            // In `MACRO(T name)`, only the macro knows whether an object is made.
            let end = range.end - usize::from(is_named);
            self.omit(end..range.end);
            self.insert(start, Insert::Before("("));
            self.insert(range.end, Insert::Before(")0"));
            self.declaration(start..end, Place::Type);
        } else if !self.is_expression(range.clone()) {
            self.set_aside(range);
            self.set(start, Output::Zero);
        } else if first == Kind::Brace
            && self.skip(start) == range.end
            && (self.has(start, Flags::STATEMENTS)
                || !self.spec.syntax.classes
                    && !self.is_list(start)
                    && !self.kind(start + 1).is_literal())
        {
            self.insert(start, Insert::Before("("));
            self.insert(range.end, Insert::Before(")"));
            self.edit_inside(Region::Block { optional: false }, start);
        } else {
            if first == Kind::Brace && !self.spec.syntax.classes {
                self.insert(start, Insert::Before("(int)"));
            }
            let end = self.typing_end(range.clone());
            self.omit(end..range.end);
            self.expression(start..end);
        }
    }

    /// Whether a range is arithmetic on integers, locals and their fields.
    pub(super) fn is_idle(&self, range: Range<usize>) -> bool {
        range.into_iter().all(|at| match self.kind(at) {
            Kind::Name if self.kind(at + 1) == Kind::Paren => false,
            Kind::Name if matches!(self.before(at), Kind::Dot | Kind::Arrow) => {
                !self.may_be_property(at)
            }
            Kind::Name => self.has(at, Flags::LOCAL) && !self.has(self.mate(at), Flags::VALUED),
            Kind::Number => !matches!(
                self.tokens[at].number(self.source),
                Literal::Float | Literal::Single
            ),
            Kind::Binary => self.text(at).len() == 1,
            kind => matches!(
                kind,
                Kind::Additive
                    | Kind::Star
                    | Kind::Step
                    | Kind::Dot
                    | Kind::Arrow
                    | Kind::Paren
                    | Kind::ParenEnd
                    | Kind::Square
                    | Kind::SquareEnd
            ),
        })
    }

    /// The end of the first operand of a sum or product, if the rest cannot well change its type.
    fn typing_end(&self, range: Range<usize>) -> usize {
        let is_link = |kind| {
            matches!(
                kind,
                Kind::Name | Kind::Dot | Kind::Arrow | Kind::Square | Kind::Paren
            )
        };
        let sign = self.find(range.clone(), |kind| !is_link(kind));
        let is_named = self.kind(range.start) == Kind::Name
            && !self.has(self.mate(range.start), Flags::VALUED);
        // A difference of pointers is no pointer.
        let keeps_type = matches!(self.text(sign), b"+" | b"*" | b"/" | b"%");
        if is_named && keeps_type && self.is_idle(sign..range.end) {
            sign
        } else {
            range.end
        }
    }

    /// Whether a range starts and ends as an expression can; a macro's argument need not.
    pub(super) fn is_expression(&self, range: Range<usize>) -> bool {
        let last = self.before(range.end);
        let starts_well = match self.kind(range.start) {
            Kind::Square => self.spec.syntax.classes || self.spec.syntax.messages,
            Kind::Name
            | Kind::This
            | Kind::Type
            | Kind::TypeOf
            | Kind::Opaque
            | Kind::Prefix
            | Kind::Operator
            | Kind::Specifier
            | Kind::Requires
            | Kind::Interface
            | Kind::Paren
            | Kind::Brace
            | Kind::Star
            | Kind::Ampersand
            | Kind::Additive
            | Kind::Not
            | Kind::Tilde
            | Kind::Step
            | Kind::Scope
            | Kind::Caret
            | Kind::At => true,
            kind => kind.is_literal(),
        };
        starts_well
            && (last.ends_operand() && (last != Kind::Step || range.len() > 1)
                || matches!(last, Kind::Greater | Kind::Ellipsis) && range.len() > 1)
    }
}
