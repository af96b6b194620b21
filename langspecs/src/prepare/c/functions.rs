//! Functions from their name on: parameters, qualifiers, initialisers and body.

use super::declarations::Head;
use super::names::Word;
use super::{Editor, Place, Region};
use crate::prepare::stream::Insert;
use crate::prepare::token::{Flags, Kind};
use std::ops::Range;

/// How far an old-style definition may declare its parameters.
const LONGEST_PARAMETER_DECLARATIONS: usize = 256;

impl Editor<'_, '_> {
    /// Edits a function from its parameters on, and gives the index after it.
    pub(super) fn function(
        &mut self,
        head: &Head,
        name: Word,
        range: Range<usize>,
        place: Place,
    ) -> usize {
        let parameters = range.start;
        self.declared(head, name.start, place);
        if place == Place::Block
            && head.pointers.is_some()
            && !self.inside(parameters).is_empty()
            && !self.starts_declaration(parameters + 1)
            && !self.is_typed(self.inside(parameters))
        {
            // The grammar has no `T &name(value)`.
            self.insert(parameters, Insert::Before("="));
            let next = self.edit_inside(Region::Expression, parameters);
            return self.declarators(next..range.end, place);
        }
        if matches!(place, Place::Block | Place::Parameter | Place::Type) {
            return self.declarators(range, place);
        }
        if self.is_instance(head.start) {
            return self.instance(head.start..range.end, name);
        }
        if place == Place::File {
            self.mark_macros(head, name.start);
        }
        let mut at = self
            .old_style_body(parameters)
            .unwrap_or(self.skip(parameters));
        while at < range.end {
            let end = match self.kind(at) {
                Kind::Specifier if !self.has(at, Flags::MARGIN) || !self.kind(at + 1).is_word() => {
                    at += 1;
                    continue;
                }
                Kind::Ampersand | Kind::And | Kind::Joint => at + 1,
                Kind::Name if self.name_end(at) > at + 1 => break,
                Kind::Name if !self.has(at, Flags::MARGIN) || !self.starts_declaration(at) => {
                    self.skip_call(at)
                }
                Kind::Assembly | Kind::Prefix => self.skip_call(at),
                Kind::Requires => self.constraint_end(at),
                Kind::Arrow => {
                    let end = self.result_end(at + 1..range.end);
                    self.declaration(at + 1..end, Place::Type);
                    at = end;
                    continue;
                }
                Kind::Colon => {
                    at = self.initializers_end(at..range.end);
                    break;
                }
                _ => break,
            };
            self.set_aside(at..end);
            at = end;
        }
        if self.kind(at) == Kind::Brace && at < range.end {
            self.name_instance(head.start, name, head.start..self.skip(at));
            let infers = (head.start..name.start).any(|at| self.text(at) == b"auto");
            let outer = std::mem::replace(&mut self.state.infers_result, infers);
            self.edit(Region::Function, parameters..self.skip(at));
            self.state.infers_result = outer;
            return self.skip(at);
        }
        self.edit(Region::Signature, self.inside(parameters));
        if self.kind(at) == Kind::Assign && self.kind(at + 1) == Kind::Prefix {
            // The grammar knows `= delete` only in a class.
            let end = self.value_end(at..range.end);
            self.omit(at..end);
            at = end;
        }
        if self.kind(at).is_word() {
            self.insert(at, Insert::After(";"));
            return at;
        }
        self.declarators(at.min(range.end)..range.end, place)
    }

    /// The brace of `f(a, b) int a; int b; {`, whose declarations are made parameters.
    fn old_style_body(&mut self, parameters: usize) -> Option<usize> {
        let first = self.skip(parameters);
        if self.spec.syntax.classes || !self.starts_declaration(first) {
            return None;
        }
        let inside = self.inside(parameters);
        if inside.is_empty() || self.holds(inside, |kind| !matches!(kind, Kind::Name | Kind::Comma))
        {
            return None;
        }
        let ends = |kind: Kind| kind.closes() || matches!(kind, Kind::Brace | Kind::End);
        let brace = self.find(first..first + LONGEST_PARAMETER_DECLARATIONS, ends);
        if self.kind(brace) != Kind::Brace || self.before(brace) != Kind::Semicolon {
            return None;
        }
        for at in self.inside(parameters).step_by(2) {
            self.insert(at, Insert::Before("int"));
            self.declare(at);
        }
        self.resolve(first..brace);
        self.set_aside(first..brace);
        Some(brace)
    }

    /// The end of a result type after `->`.
    pub(super) fn result_end(&self, range: Range<usize>) -> usize {
        let mut at = range.start;
        let ends = |kind| {
            matches!(
                kind,
                Kind::Brace | Kind::Semicolon | Kind::Assign | Kind::Requires | Kind::Comma
            )
        };
        while at < range.end && !ends(self.kind(at)) {
            at = self.angles_end(at).unwrap_or(self.skip(at));
        }
        at.min(range.end)
    }

    /// The body that follows the initialisers of a constructor.
    fn initializers_end(&self, range: Range<usize>) -> usize {
        let is_body = |&at: &usize| match self.kind(at) {
            Kind::Brace => {
                !matches!(self.before(at), Kind::Name | Kind::Greater)
                    || self.has(at, Flags::STATEMENTS)
                    || !matches!(
                        self.kind(self.skip(at)),
                        Kind::Comma | Kind::Brace | Kind::Ellipsis | Kind::Name
                    )
            }
            kind => kind == Kind::Semicolon,
        };
        self.level(range.clone()).find(is_body).unwrap_or(range.end)
    }

    /// Edits parameters, initialisers and body, with the locals of one function.
    pub(super) fn function_body(&mut self, range: Range<usize>) {
        let body = self.mate(range.end - 1);
        if self.kind(range.start) == Kind::Paren {
            self.edit_inside(Region::Parameters, range.start);
            let colon = self.until(range.start..body, Kind::Colon);
            self.resolve(colon..body);
            self.initializers(colon..body);
        }
        self.block(self.inside(body), false);
    }

    /// Keeps the commas right where macros or branches of `#if` add initialisers.
    fn initializers(&mut self, range: Range<usize>) {
        let mut at = range.start;
        let mut kept = false;
        while at < range.end {
            let open = self.name_end(at);
            let is_initializer = open > at
                && open < range.end
                && matches!(self.kind(open), Kind::Paren | Kind::Brace);
            if !is_initializer {
                let end = self.skip(at).max(open).min(range.end);
                self.omit(at..end);
                at = end;
                continue;
            }
            self.insert(at, Insert::Before(if kept { "," } else { ":" }));
            kept = true;
            let region = if self.kind(open) == Kind::Paren {
                Region::Arguments
            } else {
                Region::List
            };
            at = self.edit_inside(region, open);
        }
    }
}
