//! Function bodies, flattened to the declarations that are needed and the operands that name.
//!
//! No name depends on control flow, and without it no macro can unbalance an `if` and its `else`.

use super::names::Likeness;
use super::variables::Variables;
use super::{Editor, Place, Region};
use crate::prepare::stream::Insert;
use crate::prepare::token::{Flags, Kind, Output};
use smallvec::SmallVec;
use std::ops::Range;

/// How far a statement after a macro is searched for its assignment.
const LONGEST_TARGET: usize = 24;

/// The declarations of a block, or of the head of a control statement.
#[derive(Default)]
struct Scope {
    checkpoint: usize,
    /// The parenthesis of the head.
    open: usize,
    /// The colon of `for (element : range)`.
    each: Option<usize>,
    waiting: SmallVec<Variables, 2>,
    /// Some declaration stays.
    declares: bool,
}

fn starts_statement(kind: Kind) -> bool {
    matches!(
        kind,
        Kind::If | Kind::For | Kind::Return | Kind::Joint | Kind::Jump | Kind::Case
    )
}

impl Editor<'_, '_> {
    /// `optional` braces lie around the range, and stay only if it declares something.
    pub(super) fn block(&mut self, range: Range<usize>, optional: bool) {
        let mut scope = self.open_scope(range.start);
        // Those of control statements, which end with their bodies.
        let mut heads: Vec<Scope> = Vec::new();
        let mut at = range.start;
        // Where the last search for a semicolon ended; a statement can end before it.
        let mut searched = 0;
        while at < range.end {
            let rest = at..range.end;
            let (next, is_whole) = match self.kind(at) {
                Kind::If | Kind::For | Kind::Catch => (self.control(rest, &mut heads), false),
                Kind::Joint => (self.omitted(at..at + 1), false),
                Kind::Case => (self.case(rest), false),
                Kind::Name if self.kind(at + 1) == Kind::Colon => (self.omitted(at..at + 2), false),
                Kind::Name if let Some(end) = self.bare_macro(rest.clone()) => (end, false),
                _ => (
                    self.statement(rest, &mut searched, heads.last_mut().unwrap_or(&mut scope)),
                    true,
                ),
            };
            at = next.clamp(at + 1, range.end);
            if is_whole && !matches!(self.kind(at), Kind::Joint | Kind::Catch) || at == range.end {
                while let Some(head) = heads.pop() {
                    self.close_head(head, at);
                }
            }
        }
        if !self.close_scope(&mut scope) && optional {
            self.omit_brackets(range.start - 1);
        }
    }

    fn open_scope(&self, open: usize) -> Scope {
        Scope {
            checkpoint: self.scopes.checkpoint(),
            open,
            ..Scope::default()
        }
    }

    /// Says whether a declaration stays. Later ones decide which earlier ones are needed.
    fn close_scope(&mut self, scope: &mut Scope) -> bool {
        while let Some(variables) = scope.waiting.pop() {
            scope.declares |= self.settle(variables);
        }
        self.scopes.restore(scope.checkpoint);
        scope.declares
    }

    fn close_head(&mut self, mut head: Scope, end: usize) {
        let declares = self.close_scope(&mut head);
        if let Some(sign) = head.each {
            if !self.each_loop(head.open, sign) {
                return;
            }
        } else if declares {
            self.set(head.open, Output::Brace);
        } else {
            return;
        }
        self.insert(end, Insert::After("}"));
    }

    /// Edits a statement that holds no other but in braces, and gives the index after it.
    fn statement(&mut self, range: Range<usize>, searched: &mut usize, scope: &mut Scope) -> usize {
        let start = range.start;
        if self.kind(start) == Kind::Brace {
            return self.edit_inside(Region::Block { optional: true }, start);
        }
        if *searched <= start {
            let first = start + usize::from(starts_statement(self.kind(start)));
            *searched = self.find(first..range.end, |kind| {
                kind == Kind::Semicolon || starts_statement(kind)
            });
            self.resolve(start..*searched);
        }
        let end = *searched;
        let owned = end < range.end && self.kind(end) == Kind::Semicolon;
        let next = end + usize::from(owned);
        match self.kind(start) {
            Kind::Jump => self.omit(start..next),
            Kind::Assembly | Kind::Assert => self.set_aside(start..next),
            Kind::Using | Kind::Namespace => {
                scope.declares = true;
                let next = self.using(range);
                self.need_kept(start..end);
                if self.kind(start + 1) != Kind::Namespace {
                    self.declare(self.until(start..end, Kind::Assign) - 1);
                }
                return next;
            }
            Kind::Return if self.is_result_needed(start + 1..end) => {
                if self.text(start) != b"return" {
                    self.replace(start, "return");
                }
                self.keep(start + 1..end, owned);
            }
            Kind::Return => {
                self.omit_one(start);
                self.effects(start + 1..end, owned);
            }
            _ if self.starts_local(start) => {
                return self.local(start..end, owned, range.end, scope);
            }
            _ => self.effects(start..end, owned),
        }
        next
    }

    /// A declaration that seems to take up `range`, but could end anywhere before `limit`.
    fn local(
        &mut self,
        range: Range<usize>,
        owned: bool,
        limit: usize,
        scope: &mut Scope,
    ) -> usize {
        if owned && let Some(variables) = self.plain_variables(range.clone()) {
            scope.waiting.push(variables);
            return range.end + 1;
        }
        scope.declares = true;
        let end = self.declaration(range.start..limit, Place::Block);
        self.need_kept(range.start..end);
        end
    }

    /// A result matters if it is a function, or gives its type to a lambda or an `auto` function.
    fn is_result_needed(&self, value: Range<usize>) -> bool {
        self.holds_name(value.clone()) && self.state.infers_result
            || !value.is_empty()
                && self.kind(value.start) != Kind::Brace
                && self.may_be_function(value)
    }

    fn starts_local(&self, start: usize) -> bool {
        if self.has(start, Flags::LOCAL)
            && !matches!(
                self.kind(start + 1),
                Kind::Name | Kind::Scope | Kind::Less | Kind::Specifier
            )
            && !self.kind(start + 1).points()
        {
            return false;
        }
        if self.kind(start) != Kind::Name || self.kind(start + 1) != Kind::Paren {
            return self.starts_declaration(start);
        }
        let after = self.skip(start + 1);
        if !self.looks_like_macro(start) {
            // `Type (*name)(…) =`.
            return after <= start + 6
                && self.kind(after) == Kind::Paren
                && self.holds_declarator(start + 1)
                && matches!(self.kind(self.skip(after)), Kind::Assign | Kind::Semicolon);
        }
        // `WRAPPER(type) name =`.
        let name = self.after_pointers(after);
        self.kind(name) == Kind::Name
            && !self.has(after, Flags::LINE)
            && matches!(
                self.kind(name + 1),
                Kind::Assign | Kind::Semicolon | Kind::Comma
            )
    }

    /// A macro that no semicolon follows: a loop's head, or a statement by itself.
    fn bare_macro(&mut self, range: Range<usize>) -> Option<usize> {
        let start = range.start;
        let end = self.skip_call(start);
        let next = self.kind(end);
        let is_bare = if end > start + 1 {
            let is_sign = |kind| matches!(kind, Kind::Assign | Kind::Update | Kind::Step);
            let starts_line = self.has(end, Flags::LINE)
                && match next {
                    Kind::Step | Kind::Scope => true,
                    Kind::Paren if self.kind(end + 1) == Kind::Type => true,
                    Kind::Star | Kind::Paren | Kind::Square => {
                        let ahead = end..range.end.min(end + LONGEST_TARGET);
                        is_sign(self.kind(
                            self.find(ahead, |kind| is_sign(kind) || kind == Kind::Semicolon),
                        ))
                    }
                    _ => false,
                };
            (next.is_word() && next != Kind::Infix || next == Kind::Brace || starts_line)
                && !self.starts_local(start)
        } else if next == Kind::Brace {
            self.has(end, Flags::STATEMENTS) || self.kind(self.skip(end)).is_word()
        } else {
            starts_statement(next)
                || next.is_word()
                    && self.is_alone(start)
                    && self.likeness(start) >= Likeness::Capitals
        };
        if !is_bare || end >= range.end {
            return None;
        }
        self.resolve(start..end);
        self.effects(start..end, false);
        Some(end)
    }

    fn case(&mut self, range: Range<usize>) -> usize {
        let colon = self.find(range.clone(), |kind| {
            matches!(kind, Kind::Colon | Kind::Semicolon)
        });
        self.omit_one(range.start);
        self.resolve(range.start..colon);
        self.effects(range.start + 1..colon, colon < range.end);
        colon + 1
    }

    /// Edits the head of a control statement, and gives the index of its body.
    fn control(&mut self, range: Range<usize>, heads: &mut Vec<Scope>) -> usize {
        let keyword = range.start;
        let mut open = keyword + 1;
        while matches!(self.kind(open), Kind::Specifier | Kind::Prefix | Kind::Name)
            && open < keyword + 3
        {
            open += 1;
        }
        if self.kind(open) != Kind::Paren || open >= range.end {
            return self.omitted(keyword..keyword + 1);
        }
        self.omit(keyword..open + 1);
        let mut scope = self.open_scope(open);
        let inside = self.inside(open);
        let mut at = inside.start;
        while at <= inside.end {
            let end = self.until(at..inside.end, Kind::Semicolon);
            self.resolve(at..end);
            let each = (self.kind(keyword) == Kind::For && end == inside.end)
                .then(|| self.each_sign(at..end))
                .flatten();
            let is_catch = self.kind(keyword) == Kind::Catch;
            let declares = at < end
                && self.starts_declaration(at)
                && match is_catch {
                    true => self.before(end) == Kind::Name && end > at + 1,
                    false => {
                        end < inside.end && at == inside.start
                            || self
                                .holds(at..end, |kind| matches!(kind, Kind::Assign | Kind::Brace))
                    }
                };
            if let Some(sign) = each {
                if at > inside.start {
                    // The loop lies inside the scope of its first statement.
                    let inner = self.open_scope(at - 1);
                    heads.push(std::mem::replace(&mut scope, inner));
                }
                scope.each = Some(sign);
                self.tokens[sign].kind = Kind::Colon;
                self.declare_bound(at..sign);
            } else if declares {
                self.head_declaration(at..end, is_catch, &mut scope);
            } else if is_catch {
                self.set_aside(at..end + 1);
            } else {
                self.effects(at..end, true);
            }
            at = end + 1;
        }
        if scope.declares || scope.each.is_some() || !scope.waiting.is_empty() {
            heads.push(scope);
        }
        inside.end + 1
    }

    /// The token after the declaration, even a parenthesis, becomes its semicolon.
    fn head_declaration(&mut self, range: Range<usize>, is_caught: bool, scope: &mut Scope) {
        let end = range.end;
        self.tokens[end].kind = Kind::Semicolon;
        self.set(end, Output::Semicolon);
        if is_caught
            && matches!(self.before(end - 1), Kind::Name | Kind::Greater)
            && self.spec.syntax.classes
        {
            // Without a value it would seem to be constructed here.
            self.insert(end, Insert::After("=0"));
        }
        self.local(range, true, end + 1, scope);
    }

    /// The colon or `in` of `for (element : range)`.
    fn each_sign(&self, head: Range<usize>) -> Option<usize> {
        let is_sign = |&at: &usize| match self.kind(at) {
            Kind::Colon | Kind::Question => true,
            _ => self.spec.syntax.messages && at > head.start && self.text(at) == b"in",
        };
        let sign = self.level(head.clone()).find(is_sign)?;
        (self.kind(sign) != Kind::Question && sign > head.start).then_some(sign)
    }

    /// Declares the last name of a range, or the names in its last brackets.
    fn declare_bound(&mut self, range: Range<usize>) {
        let names = self.mate(range.end - 1).clamp(range.start, range.end - 1);
        let names = if self.before(range.end) == Kind::SquareEnd {
            names
        } else {
            range.end - 1
        };
        (names..range.end).for_each(|at| self.declare(at));
    }

    /// A loop over a range keeps its form if its variable, which that types, is needed.
    fn each_loop(&mut self, open: usize, sign: usize) -> bool {
        let close = self.until(open + 1..self.tokens.len(), Kind::ParenEnd);
        let (variable, values) = (open + 1..sign, sign + 1..close);
        let is_needed = variable.clone().any(|at| self.has(at, Flags::NEEDED));
        if !is_needed {
            self.set_aside(variable.start..values.start);
            self.effects(values, true);
            return false;
        }
        self.insert(variable.start, Insert::Before("for("));
        if self.starts_declaration(variable.start) {
            self.edit(Region::Signature, variable.clone());
        }
        if self.spec.syntax.classes && self.text(sign) != b":" {
            self.replace(sign, ":");
        }
        self.expression(values);
        self.need_kept(variable.start..close);
        self.insert(close + 1, Insert::After("{"));
        true
    }
}
