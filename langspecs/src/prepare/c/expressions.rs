//! Expressions, and what macros put into them: types, statements and pieces of strings.

use super::{Editor, Place, Region};
use crate::prepare::stream::Insert;
use crate::prepare::token::{Flags, Kind, Output};
use std::ops::Range;

impl Editor<'_, '_> {
    pub(super) fn expression(&mut self, range: Range<usize>) {
        let mut at = range.start;
        while at < range.end {
            let follows_operand = at > range.start
                && (self.before(at).ends_operand()
                    || matches!(self.before(at), Kind::Greater | Kind::Type | Kind::Operator));
            at = match self.kind(at) {
                Kind::Text => self.string(at..range.end),
                Kind::Name if self.starts_string(at..range.end) => self.string(at..range.end),
                Kind::Name if self.kind(at + 1) == Kind::Name && at + 1 < range.end => {
                    // A macro before an operand or after one.
                    let before = self.looks_like_macro(at) || !self.looks_like_macro(at + 1);
                    let (start, end) = if before {
                        (at, at + 1)
                    } else {
                        (at + 1, self.skip_call(at + 1))
                    };
                    self.set_aside(start..end);
                    end
                }
                Kind::Name
                    if at > range.start
                        && self.before(at) == Kind::ParenEnd
                        && self.before(self.mate(at - 1)) == Kind::Name
                        && self.mate(at - 1) > range.start =>
                {
                    let end = self.skip_call(at);
                    self.set_aside(at..end);
                    end
                }
                Kind::Less => self.template_arguments_end(at).unwrap_or(at + 1),
                Kind::Paren
                    if follows_operand
                        && (self.before(at) != Kind::Greater
                            || !self.is_typed(self.inside(at)))
                        && (self.before(at) != Kind::ParenEnd
                            || !self.is_typed(self.inside(at))) =>
                {
                    self.edit_inside(Region::Arguments, at)
                }
                Kind::Paren => self.edit_inside(Region::Group, at),
                Kind::Square if !follows_operand && self.is_lambda(at) => {
                    self.lambda(at..range.end)
                }
                Kind::Square if self.is_message(at) => self.message(at),
                Kind::Square
                    if follows_operand
                        && self.has(at, Flags::NAMES)
                        && self.is_idle(self.inside(at)) =>
                {
                    let end = self.omitted(self.inside(at));
                    self.set(at + 1, Output::Zero);
                    end + 1
                }
                Kind::Square => self.edit_inside(Region::Expression, at),
                Kind::Brace if self.has(at, Flags::STATEMENTS) => {
                    self.edit_inside(Region::Block { optional: false }, at)
                }
                Kind::Brace => self.edit_inside(Region::List, at),
                Kind::Caret
                    if self.spec.syntax.messages
                        && (!follows_operand || self.kind(at + 1) == Kind::Brace) =>
                {
                    self.block_literal(at..range.end)
                }
                Kind::Arrow | Kind::Dot if self.kind(at + 1) == Kind::Star => {
                    self.omit_one(at);
                    at + 1
                }
                Kind::TypeOf
                    if matches!(self.kind(self.skip_call(at)), Kind::Paren | Kind::Brace) =>
                {
                    self.unnamed(at..self.skip_call(at))
                }
                Kind::TypeOf => self.type_of(at),
                // A literal with a suffix can be assigned to.
                Kind::Assign if self.before(at) == Kind::Text => {
                    self.replace(at, "+");
                    at + 1
                }
                Kind::Prefix if self.text(at) == b"new" => self.allocation(at),
                Kind::Tilde if matches!(self.before(at), Kind::Dot | Kind::Arrow) => {
                    self.omitted(at + 2..self.name_end(at).max(at + 2))
                }
                Kind::At if self.spec.lowers() => self.lower_literal(at),
                Kind::At if self.kind(at + 1).opens() => {
                    self.edit_inside(Region::Expression, at + 1)
                }
                Kind::Opaque | Kind::Interface => {
                    if self.text(at) == b"@selector" {
                        self.selector_literal(at);
                    }
                    let end = self.skip_call(at);
                    let member = if self.kind(at + 3).is_literal() || self.text(at)[0] == b'@' {
                        at
                    } else {
                        self.value_end(self.inside(at + 1))
                    };
                    self.set_aside(at..member.min(end));
                    self.omit(member..end);
                    self.set(at, Output::Zero);
                    end
                }
                // The grammar has no `unsigned(x)`.
                Kind::Type
                    if matches!(self.kind(at + 1), Kind::Paren | Kind::Brace)
                        && matches!(
                            self.text(at),
                            b"unsigned" | b"signed" | b"long" | b"short"
                        ) =>
                {
                    self.replace(at, "int");
                    at + 1
                }
                Kind::Operator => self.unnamed(at..self.name_end(at).min(range.end)),
                Kind::Name
                    if at > range.start
                        && (self.before(at) == Kind::Number
                            || self.before(at) == Kind::ParenEnd
                                && self.looks_like_macro(at)
                                && self.mate(at - 1) >= range.start
                                && !self.could_cast(self.mate(at - 1))) =>
                {
                    self.set_aside(at..at + 1);
                    at + 1
                }
                Kind::Requires => {
                    let end = self.constraint_end(at - 1);
                    self.set_aside(at..end);
                    self.set(at, Output::Zero);
                    end.max(at + 1)
                }
                _ => at + 1,
            };
        }
    }

    /// Puts a name of nothing in the place of one that the grammar cannot read.
    pub(super) fn unnamed(&mut self, range: Range<usize>) -> usize {
        self.set_aside(range.clone());
        self.insert(range.start, Insert::MadeUp);
        range.end
    }

    /// The grammar has no `new (T)` or `new T*`.
    fn allocation(&mut self, keyword: usize) -> usize {
        let mut at = keyword + 1;
        if self.kind(at) == Kind::Paren
            && !self.kind(self.skip(at)).is_word()
            && self.kind(self.skip(at)) != Kind::Scope
        {
            self.omit_brackets(at);
        } else if self.kind(at) == Kind::Paren {
            at = self.edit_inside(Region::Arguments, at);
        }
        at += usize::from(self.kind(at) == Kind::Paren);
        at = self.name_end(self.find(at..at + 4, |kind| {
            !matches!(kind, Kind::Type | Kind::Specifier | Kind::Tag)
        }));
        at = self.omitted(at..self.after_pointers(at));
        if self.kind(at) == Kind::Square {
            self.edit_inside(Region::Expression, at)
        } else {
            at
        }
    }

    /// Whether macros that lead up to a string start a range.
    pub(super) fn starts_string(&self, range: Range<usize>) -> bool {
        let mut at = range.start;
        for _ in 0..4 {
            at = self.skip_call(at);
            match self.kind(at) {
                Kind::Name => {}
                kind => return kind == Kind::Text && at < range.end,
            }
        }
        false
    }

    /// Makes one string of pieces and macros, and gives the index after them.
    fn string(&mut self, range: Range<usize>) -> usize {
        let mut at = range.start;
        while at < range.end && matches!(self.kind(at), Kind::Text | Kind::Name) {
            at = if self.kind(at) == Kind::Name {
                self.skip_call(at)
            } else {
                at + 1
            };
        }
        if at > range.start + 1 {
            self.set_aside(range.start..at);
            // Its contents are all the pieces, which no name equals.
            let first = self.until(range.start..at, Kind::Text);
            self.tokens[first].start = self.tokens[range.start].start;
            self.tokens[first].end =
                self.tokens[at - 1].end + u32::from(self.before(at) != Kind::Text);
            self.tokens[first].end = self.tokens[first].end.min(self.source.len() as u32);
            self.set(first, Output::Source);
        }
        at
    }

    pub(super) fn is_lambda(&self, square: usize) -> bool {
        let follows = matches!(
            self.kind(self.skip(square)),
            Kind::Paren | Kind::Brace | Kind::Less | Kind::Arrow | Kind::Name | Kind::Specifier
        );
        follows
            && self.spec.syntax.classes
            && self.before(square) != Kind::Prefix
            && !self.is_message(square)
    }

    /// Captures matter only if they declare. Gives the index after the lambda.
    fn lambda(&mut self, range: Range<usize>) -> usize {
        let captures = self.inside(range.start);
        if self.holds(captures.start + 1..captures.end, |kind| {
            kind == Kind::Assign
        }) {
            self.edit(Region::Expression, captures.clone());
            self.need_kept(captures.clone());
            for at in captures.clone().skip(1) {
                if self.kind(at) == Kind::Assign {
                    self.declare(at - 1);
                }
            }
        } else {
            self.omit(captures);
        }
        let mut at = self.skip(range.start);
        at = self.angles_end(at).unwrap_or(at);
        let parameters = (self.kind(at) == Kind::Paren).then_some(at);
        at = parameters.map_or(at, |open| self.skip(open));
        let mut body = self.result_end(at..range.end);
        if self.kind(body) == Kind::Requires {
            let end = self.constraint_end(body);
            self.omit(body..end);
            body = end;
        }
        let arrow = self.until(at..body, Kind::Arrow);
        self.omit(at..if parameters.is_some() { arrow } else { body });
        if self.kind(body) != Kind::Brace || body >= range.end {
            return body;
        }
        let outer = std::mem::replace(&mut self.state.infers_result, arrow == body);
        self.edit(
            Region::Function,
            parameters.unwrap_or(body)..self.skip(body),
        );
        self.state.infers_result = outer;
        self.skip(body)
    }

    /// What parentheses hold that are no call's.
    pub(super) fn group(&mut self, range: Range<usize>) {
        if self.is_typed(range.clone()) {
            self.declaration(range, Place::Type);
        } else if self.kind(range.start) == Kind::Brace && self.skip(range.start) == range.end {
            self.edit_inside(Region::Block { optional: false }, range.start);
        } else {
            // The grammar misreads `(a = b, c)`.
            let comma = self.value_end(range.clone());
            let sign = self.until(range.start..comma, Kind::Assign);
            if sign < comma && comma < range.end {
                self.set(sign, Output::Comma);
            }
            self.expression(range);
        }
    }
}
