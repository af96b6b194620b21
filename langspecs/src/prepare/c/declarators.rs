//! What follows the name in a declaration: further names, parameters and values.

use super::{Editor, Place, Region};
use crate::prepare::stream::Insert;
use crate::prepare::token::{Flags, Kind, Output};
use std::ops::Range;

impl Editor<'_, '_> {
    /// Edits what follows the first declared name, and gives the index after the declaration.
    pub(super) fn declarators(&mut self, range: Range<usize>, place: Place) -> usize {
        let in_list = matches!(place, Place::Parameter | Place::Type);
        let mut at = range.start;
        // A comma has been passed, and no name since.
        let mut awaits_name = false;
        while at < range.end {
            at = match self.kind(at) {
                Kind::Semicolon => return at + 1,
                Kind::Comma if in_list => return at + 1,
                Kind::Comma => {
                    awaits_name = true;
                    at + 1
                }
                Kind::Assign | Kind::Colon => {
                    let end = self.value_end(at + 1..range.end);
                    self.initializer(at, end, place);
                    end
                }
                Kind::Square
                    if place == Place::Block
                        && (self.before(at).points() || self.before(at) == Kind::Type) =>
                {
                    self.inside(at).for_each(|name| self.declare(name));
                    self.skip(at)
                }
                Kind::Square => self.edit_inside(Region::Expression, at),
                Kind::Brace
                    if self.has(at, Flags::STATEMENTS) || self.before(at) == Kind::ParenEnd =>
                {
                    self.edit(Region::Function, at..self.skip(at));
                    return self.skip(at);
                }
                Kind::Brace => self.edit_inside(Region::List, at),
                Kind::Paren
                    if self.holds_declarator(at)
                        || self.kind(at + 1).points() && self.before(at) != Kind::Name
                        || self.kind(self.skip(at)) == Kind::Paren =>
                {
                    awaits_name = false;
                    self.grouped_declarator(at, place)
                }
                Kind::Paren => self.edit_inside(Region::Signature, at),
                Kind::Name
                    if awaits_name
                        && (self.kind(self.after_pointers(at + 1)) != Kind::Name
                            || !self.looks_like_macro(at)) =>
                {
                    awaits_name = false;
                    if place == Place::Block {
                        self.declare(at);
                    }
                    self.name_end(at)
                }
                Kind::Name
                    if awaits_name || self.looks_like_macro(at) || !self.has(at, Flags::LINE) =>
                {
                    let end = self.skip_call(self.name_end(at) - 1);
                    self.set_aside(at..end);
                    end
                }
                Kind::Assembly => {
                    let end = self.skip_call(at);
                    self.omit(at..end);
                    end
                }
                kind if kind.is_word()
                    && !in_list
                    && self.has(at, Flags::LINE)
                    && at
                        > range
                            .start
                            .saturating_sub(usize::from(self.before(at) == Kind::BraceEnd)) =>
                {
                    break;
                }
                _ => self.skip(at),
            };
        }
        if !in_list {
            self.insert(at.min(range.end), Insert::After(";"));
        }
        at.min(range.end)
    }

    fn initializer(&mut self, sign: usize, end: usize, place: Place) {
        let value = sign + 1..end;
        if self.kind(sign) == Kind::Colon {
            // The width of a bit-field.
            if self.before(sign) == Kind::Comma {
                self.insert(sign, Insert::MadeUp);
            }
            return self.set_aside(sign..end);
        }
        if place == Place::Parameter && self.kind(value.start) == Kind::Brace {
            self.set_aside(value);
            return self.set(sign + 1, Output::Zero);
        }
        self.expression(value);
    }

    /// `(CONVENTION *name)`, or `(name)`. Gives the index after it.
    fn grouped_declarator(&mut self, open: usize, place: Place) -> usize {
        let inside = self.inside(open);
        let pointer = self.find(inside.clone(), |kind| kind.points() || kind == Kind::Caret);
        if pointer < inside.end && self.before(pointer) != Kind::ParenEnd {
            self.omit(inside.start..pointer);
            if self.kind(pointer) == Kind::Caret && self.spec.syntax.classes {
                self.replace(pointer, "*");
            }
        }
        let mut name: Option<usize> = None;
        let mut at = if pointer < inside.end {
            pointer
        } else {
            inside.start
        };
        while at < inside.end {
            match self.kind(at) {
                Kind::Name if self.before(at) != Kind::Scope => {
                    if let Some(earlier) = name {
                        let keeps_earlier = self.likeness(earlier) < self.likeness(at);
                        self.omit_one(if keeps_earlier { at } else { earlier });
                        name = keeps_earlier.then_some(earlier);
                    }
                    name.get_or_insert(at);
                }
                Kind::Paren if name.is_some() => self.edit(Region::Signature, self.inside(at)),
                _ => {}
            }
            at = self.skip(at);
        }
        if place == Place::Type {
            name.into_iter().for_each(|name| self.omit_one(name));
        }
        if let Some(name) = name.filter(|_| matches!(place, Place::Block | Place::Parameter)) {
            self.declare(name);
        }
        inside.end + 1
    }

    /// Whether a range starts as `WRAPPER(type) name` does.
    fn is_wrapped_type(&self, range: Range<usize>) -> bool {
        let after = self.skip_call(range.start);
        let name = self.find(after..range.end, |kind| {
            !kind.points() && kind != Kind::Ellipsis
        });
        let is_declared = self.kind(name).is_word()
            && !self.has(name, Flags::LOCAL)
            && (name == after || name + 1 == range.end);
        self.kind(range.start) == Kind::Name
            && after > range.start + 1
            && after < range.end
            && (is_declared || name == range.end)
    }

    /// Each of the parameters, or of the arguments of a constructor that look like them.
    pub(super) fn parameters(&mut self, range: Range<usize>) {
        let mut at = range.start;
        while at < range.end {
            let end = self.value_end(at..range.end);
            let pointer_to_function = self.kind(at) == Kind::Name
                && self.kind(at + 1) == Kind::Paren
                && self.holds_declarator(at + 1);
            let wrapped = self.is_wrapped_type(at..end);
            if self.kind(at) == Kind::This && self.kind(at + 1).is_word() {
                self.omit_one(at);
                at += 1;
            }
            if self.looks_like_macro(at)
                && self.kind(at + 1) == Kind::Paren
                && self.skip(at + 1) == end
                && self.holds_parameters(at + 1)
                && end > at + 3
            {
                // `UNUSED(int a)`.
                self.set_aside(at..at + 1);
                self.omit_brackets(at + 1);
                self.declaration(at + 2..end - 1, Place::Parameter);
                at = end + 1;
                continue;
            }
            let defaulted = self.kind(self.after_pointers(self.name_end(at))) == Kind::Assign
                && self.kind(at) != Kind::Assign;
            if defaulted
                || pointer_to_function
                || wrapped
                || self.starts_declaration(at)
                || self.is_typed(at..end)
            {
                self.declaration(at..end, Place::Parameter);
            } else if self.looks_like_macro(at) && self.skip_call(at) == end && end > at + 1 {
                self.unnamed(at..end);
            } else {
                if at == range.start
                    && self.kind(at) == Kind::Name
                    && self.holds(at..end, |kind| {
                        matches!(kind, Kind::Binary | Kind::Question)
                    })
                {
                    // The grammar would try to read a parameter.
                    self.insert(at, Insert::Before("("));
                    self.insert(end, Insert::Before(")"));
                }
                self.expression(at..end);
            }
            at = end + 1;
        }
    }

    /// `using …;` or a namespace alias.
    pub(super) fn using(&mut self, range: Range<usize>) -> usize {
        let start = range.start;
        let end = self.until(range.clone(), Kind::Semicolon);
        if self.holds(start..end, |kind| kind == Kind::Operator) {
            return self.omitted(start..range.end.min(end + 1));
        }
        let sign = self.until(start..end, Kind::Assign);
        if sign < end && self.kind(start) == Kind::Using {
            self.omit(start + 2..sign);
            self.declaration(sign + 1..end, Place::Type);
        } else if sign == end {
            // The grammar has no lists or packs here.
            let first = start
                + 1
                + usize::from(matches!(self.kind(start + 1), Kind::Namespace | Kind::Enum));
            self.stream.omit(self.name_end(first).max(first + 1)..end);
        }
        end + 1
    }
}
