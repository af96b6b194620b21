//! Function bodies, flattened to the declarations that are needed and the operands that name.

use super::Editor;
use super::declarations::Declaration;
use super::operands::Use;
use crate::prepare::stream::Insert;
use crate::prepare::token::{Kind, Output};
use smallvec::SmallVec;
use std::ops::Range;

/// The declarations of one scope.
#[derive(Default)]
struct Scope {
    /// Its first token.
    start: usize,
    waiting: SmallVec<Declaration, 2>,
    /// Some declaration stays.
    declares: bool,
}

impl Editor<'_, '_> {
    /// Edits statements whose scope starts at `start`, and says whether they still need one.
    pub(super) fn block(&mut self, range: Range<usize>, start: usize) -> bool {
        let checkpoint = self.scopes.checkpoint();
        let mut scope = Scope {
            start,
            ..Scope::default()
        };
        let edited = self.nested(range.clone(), |editor| {
            let mut at = range.start;
            while at < range.end {
                at = editor.statement(at..range.end, &mut scope).max(at + 1);
            }
            editor.close(&mut scope);
        });
        if !edited
            && !matches!(
                self.before(range.end),
                Kind::Semicolon | Kind::Brace | Kind::Colon
            )
        {
            self.insert(range.end, Insert::After(";"));
        }
        self.scopes.restore(checkpoint);
        scope.declares || !edited
    }

    /// Later declarations go first, since they decide which earlier ones are needed.
    fn close(&mut self, scope: &mut Scope) {
        while let Some(declaration) = scope.waiting.pop() {
            scope.declares |= self.settle(declaration);
        }
    }

    /// Edits statements that need braces only if they declare.
    fn optional_block(&mut self, range: Range<usize>) {
        if self.block(range.clone(), range.start) {
            self.wrap(range);
        }
    }

    fn wrap(&mut self, range: Range<usize>) {
        self.insert(range.start, Insert::Before("{"));
        self.insert(range.end, Insert::After("};"));
    }

    /// Edits the first statement of a range, and gives the index after it.
    fn statement(&mut self, range: Range<usize>, scope: &mut Scope) -> usize {
        let start = range.start;
        let next = match self.kind(start) {
            Kind::If | Kind::For | Kind::Select => return self.control(range),
            Kind::Brace => {
                self.omit_brackets(start);
                self.optional_block(self.inside(start));
                return self.skip(start);
            }
            Kind::Semicolon => start + 1,
            Kind::Name | Kind::Type if self.kind(start + 1) == Kind::Colon => start + 2,
            Kind::Jump => range.end.min(self.until(range, Kind::Semicolon) + 1),
            _ => {
                let end = self.until(range.clone(), Kind::Semicolon);
                self.simple(start..end, end < range.end, scope);
                return end + 1;
            }
        };
        self.omit(start..next);
        next
    }

    /// A statement that holds no other. If the token after it is `owned`, it can end it.
    fn simple(&mut self, range: Range<usize>, owned: bool, scope: &mut Scope) {
        let start = range.start;
        let kind = if range.is_empty() {
            Kind::End
        } else {
            self.kind(start)
        };
        if matches!(kind, Kind::Variable | Kind::Typedef) {
            let declaration = self.keyword_declaration(range, owned);
            scope.declares |= declaration.is_none();
            return scope.waiting.extend(declaration);
        }
        let sign = self.find(range.clone(), |kind| {
            matches!(kind, Kind::Define | Kind::Assign)
        });
        if sign < range.end && self.kind(sign) == Kind::Define {
            let declaration = self.short_declaration(range, sign, owned, scope.start);
            return scope.waiting.push(declaration);
        }
        self.resolve(range.clone());
        if sign < range.end && self.may_fill_slot(start..sign, sign + 1..range.end) {
            self.value(range.clone());
            self.terminate(range.end, owned);
        } else if sign < range.end {
            self.effects(start..sign, true, Use::Read);
            self.effects(sign + 1..range.end, owned, Use::Passed);
        } else {
            let usage = if kind == Kind::Return {
                Use::Passed
            } else {
                Use::Read
            };
            self.effects(range, owned, usage);
        }
    }

    /// The brace after the head of a control statement.
    fn body(&self, range: Range<usize>) -> usize {
        // The next brace belongs to a literal.
        let mut in_type = false;
        let mut at = range.start;
        while at < range.end {
            match self.kind(at) {
                Kind::Brace if self.before(at) == Kind::Tag => {}
                Kind::Brace if in_type => in_type = false,
                Kind::Brace => return at,
                Kind::Function => {
                    at = self.signature_end(at).0;
                    in_type = true;
                    continue;
                }
                Kind::Tag | Kind::Specifier => in_type = true,
                Kind::Square => {
                    in_type |= !self.before(at).ends_operand() && self.before(at) != Kind::Type
                }
                Kind::Paren | Kind::Semicolon => in_type = false,
                _ => {}
            }
            at = self.skip(at);
        }
        range.end
    }

    /// Edits a control statement with its `else` branches, and gives the index after it.
    fn control(&mut self, range: Range<usize>) -> usize {
        let checkpoint = self.scopes.checkpoint();
        let mut scope = Scope::default();
        let mut at = range.start;
        let end = loop {
            let body = self.body(at..range.end);
            if body == range.end {
                break range.end;
            }
            scope.start = at;
            self.branch(at, body, &mut scope);
            at = self.skip(body);
            if self.kind(at) != Kind::Joint || at >= range.end {
                break at;
            }
            self.omit_one(at);
            at += 1;
        };
        self.close(&mut scope);
        if scope.declares {
            self.wrap(range.start..end);
        }
        self.scopes.restore(checkpoint);
        end
    }

    fn branch(&mut self, keyword: usize, body: usize, scope: &mut Scope) {
        let mut at = body.min(keyword + 1);
        let mut end = self.until(at..body, Kind::Semicolon);
        while end < body {
            self.simple(at..end, true, scope);
            at = end + 1;
            end = self.until(at..body, Kind::Semicolon);
        }
        self.omit_one(keyword);
        let sign = self.until(at..body, Kind::Define);
        let switches_type = self.before(body) == Kind::ParenEnd
            && self.kind(body - 2) == Kind::Typedef
            && body >= at + 5;
        if switches_type || sign < body && self.kind(keyword) == Kind::For {
            return self.declaring_branch(keyword, at..body, sign);
        }
        self.omit_brackets(body);
        self.simple(at..body, true, scope);
        match self.kind(keyword) {
            Kind::Select => self.clauses(body),
            _ => self.optional_block(self.inside(body)),
        }
    }

    /// A range loop or type switch keeps its form if its variables, which that types, are needed.
    fn declaring_branch(&mut self, keyword: usize, head: Range<usize>, sign: usize) {
        let body = head.end;
        let is_loop = self.kind(keyword) == Kind::For;
        let whole = head.start..if is_loop { body } else { body - 4 };
        let declaration = if sign < whole.end {
            self.short_declaration(whole, sign, true, head.start)
        } else {
            self.resolve(whole.clone());
            let none = head.start..head.start;
            Declaration {
                names: none.clone(),
                ty: none,
                value: whole.clone(),
                whole,
                owned: true,
            }
        };
        let mut labels = Vec::new();
        if is_loop {
            self.optional_block(self.inside(body));
        }
        let mut at = body + 1;
        while !is_loop && at < self.mate(body) {
            let (colon, end) = self.clause(at, body);
            // The variable has another type in each clause.
            self.repeats.forget();
            self.resolve(at..colon);
            self.optional_block(end.min(colon + 1)..end);
            labels.push(at..end.min(colon + 1));
            at = end;
        }
        if self.is_needed(&declaration) {
            self.insert(
                head.start,
                Insert::Before(if is_loop { "for" } else { "switch" }),
            );
            self.value(head);
            labels.into_iter().flatten().for_each(|at| self.need(at));
            let after = self.skip(body);
            self.insert(after, Insert::After(";"));
        } else {
            self.omit(declaration.whole.end..body);
            self.omit_brackets(body);
            labels
                .into_iter()
                .for_each(|label| self.set_aside(label, false));
            self.settle(declaration);
        }
    }

    /// The colon and the end of the clause that starts at `start`.
    fn clause(&self, start: usize, body: usize) -> (usize, usize) {
        let end = self.until(self.skip(start)..self.mate(body), Kind::Case);
        (self.until(start..end, Kind::Colon), end)
    }

    fn clauses(&mut self, body: usize) {
        let mut at = body + 1;
        while at < self.mate(body) {
            let (colon, end) = self.clause(at, body);
            if self.kind(at) == Kind::Case && colon < end {
                self.omit_one(at);
                // The label becomes the first statement of its clause.
                self.tokens[colon].kind = Kind::Semicolon;
                self.set(colon, Output::Semicolon);
                at += 1;
            }
            self.optional_block(at..end);
            at = end;
        }
    }
}
