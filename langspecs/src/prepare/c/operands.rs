//! Expressions whose value nothing needs: of them only the names matter.

use super::names::Likeness;
use super::{Editor, Region};
use crate::facts::{Access, Role, Term, TermId};
use crate::prepare::token::{Flags, Kind};
use crate::words::could_name;
use smallvec::SmallVec;
use std::ops::Range;

impl Editor<'_, '_> {
    /// Makes a statement of each operand that needs the grammar, and sites or nothing of the rest.
    ///
    /// If the token after the range is `owned`, it can become a semicolon.
    pub(super) fn effects(&mut self, range: Range<usize>, owned: bool) {
        self.edit(Region::Effects { owned }, range);
    }

    pub(super) fn operands(&mut self, range: Range<usize>, owned: bool) {
        let mut start = range.start;
        loop {
            let end = self.operand_end(start..range.end);
            self.operand(start..end, owned || end < range.end);
            if end >= range.end {
                return;
            }
            start = end + 1;
        }
    }

    /// The first operator of a range whose sides can be read apart, or the end.
    fn operand_end(&mut self, range: Range<usize>) -> usize {
        let mut at = range.start;
        while at < range.end {
            at = match self.kind(at) {
                Kind::Less if let Some(end) = self.template_arguments_end(at) => end,
                Kind::Comma
                | Kind::Binary
                | Kind::Update
                | Kind::Less
                | Kind::Greater
                | Kind::And
                | Kind::Question
                | Kind::Colon
                | Kind::Infix
                | Kind::Ellipsis => return at,
                Kind::Caret if at > range.start && self.before(at).ends_operand() => return at,
                Kind::Star | Kind::Ampersand | Kind::Additive
                    if at > range.start && self.ends_value(at - 1) =>
                {
                    return at;
                }
                Kind::Assign if at > range.start && self.may_be_property(at - 1) => {
                    return self.value_end(at..range.end);
                }
                Kind::Assign => {
                    // In a chain, only the last assignment is looked at.
                    let next = self.find(at + 1..range.end, |kind| {
                        matches!(kind, Kind::Assign | Kind::Comma)
                    });
                    if next < range.end && self.kind(next) == Kind::Assign {
                        return at;
                    }
                    let end = self.value_end(at..range.end);
                    let is_kept = at + 1 < end
                        && (self.may_be_function(at + 1..end)
                            || self.kind(at + 1) == Kind::Brace && self.has(at + 1, Flags::NAMES));
                    if is_kept && at == range.start + 1 && self.has(range.start, Flags::LOCAL) {
                        let declaration = self.mate(range.start);
                        self.tokens[declaration].flags |= Flags::VALUED;
                    }
                    return if is_kept { end } else { at };
                }
                Kind::Launch | Kind::Operator | Kind::Caret => {
                    return self.value_end(at..range.end);
                }
                Kind::Prefix if self.text(at) == b"new" => {
                    return self.until(at..self.value_end(at..range.end), Kind::Colon);
                }
                Kind::Square if at == range.start && self.is_lambda(at) => {
                    return self.value_end(at..range.end);
                }
                _ => self.skip(at),
            };
        }
        range.end
    }

    /// Whether a token surely ends a value; parentheses could be a cast.
    fn ends_value(&self, at: usize) -> bool {
        match self.kind(at) {
            Kind::ParenEnd => {
                let open = self.mate(at);
                matches!(
                    self.before(open),
                    Kind::Name | Kind::Greater | Kind::Prefix | Kind::Opaque
                ) || !self.could_cast(open)
            }
            kind => kind.ends_operand(),
        }
    }

    pub(super) fn could_cast(&self, open: usize) -> bool {
        let inside = self.inside(open);
        self.is_typed(inside.clone())
            || self.name_end(inside.start) == inside.end && !self.has(inside.start, Flags::LOCAL)
    }

    /// Whether a value could be a function or a string that names one, whose receiver then matters.
    pub(super) fn may_be_function(&self, value: Range<usize>) -> bool {
        let could_be = |last: usize| match self.kind(last) {
            Kind::Name if self.has(last, Flags::LOCAL) => self.has(self.mate(last), Flags::VALUED),
            Kind::Name => {
                // Not spelled as a data member or a constant.
                let text = self.text(last);
                !matches!(self.before(last), Kind::Dot | Kind::Arrow)
                    && !matches!(text, [.., b'_'] | [b'k', b'A'..=b'Z', ..])
                    && text.iter().any(u8::is_ascii_lowercase)
            }
            Kind::Text => self.is_named_string(last),
            Kind::Greater => true,
            Kind::BraceEnd => self.has(self.mate(last), Flags::STATEMENTS),
            _ => false,
        };
        let mut last = value.end - 1;
        // `cast<T>(function)` and `(function)`.
        if self.kind(last) == Kind::ParenEnd
            && (self.kind(value.start) == Kind::Prefix || self.kind(value.start) == Kind::Paren)
            && self.before(self.mate(last)) != Kind::Name
        {
            last -= 1;
        }
        let computes = |kind| {
            matches!(
                kind,
                Kind::Binary | Kind::Additive | Kind::Star | Kind::And | Kind::Not
            )
        };
        let choice = self.until(value.clone(), Kind::Question);
        let is_chosen = |at: usize| self.kind(at) == Kind::Colon && could_be(at - 1);
        match choice < value.end {
            true => could_be(last) || self.level(choice..value.end).any(is_chosen),
            false => {
                could_be(last) && (self.kind(last) != Kind::Name || !self.holds(value, computes))
            }
        }
    }

    /// Takes an operand apart from both ends, as long as what goes is of no use to the rest.
    fn operand(&mut self, range: Range<usize>, mut owned: bool) {
        let (mut start, mut end) = (range.start, range.end);
        if end > start + 2
            && self.holds(range.clone(), |kind| {
                matches!(kind, Kind::Assign | Kind::Launch | Kind::Operator)
            })
        {
            return self.whole_operand(range, owned);
        }
        while start < end {
            let (last, first) = (end - 1, self.kind(start));
            let open = if self.kind(last).closes() {
                self.mate(last)
            } else {
                last
            };
            let is_prefix = first == Kind::Square && self.before(start) == Kind::Prefix
                || matches!(
                    first,
                    Kind::Not
                        | Kind::Star
                        | Kind::Step
                        | Kind::Tilde
                        | Kind::Additive
                        | Kind::Ampersand
                );
            if last == start {
                break;
            } else if is_prefix
                || first == Kind::Prefix
                    && self.kind(start + 1) != Kind::Less
                    && self.text(start) != b"new"
            {
                start = self.omitted(start..self.skip(start));
            } else if first == Kind::Paren && self.skip(start) < end && self.is_cast(start) {
                let next = self.skip(start);
                self.set_aside(start..next);
                start = next;
            } else if self.kind(last) == Kind::Step
                || self.kind(last) == Kind::Name
                    && matches!(self.before(last), Kind::Dot | Kind::Arrow)
                    && !self.may_be_property(last)
            {
                let cut = last - usize::from(self.kind(last) == Kind::Name);
                self.omit(cut..end + usize::from(owned));
                (end, owned) = (cut, true);
            } else if self.kind(last) == Kind::SquareEnd
                && open > start
                && first != Kind::Prefix
                && self.before(open).ends_operand()
                && !self.is_message(open)
            {
                self.omit(end..end + usize::from(owned));
                self.effects(self.inside(open), true);
                (end, owned) = (open, true);
            } else if open < last
                && !self.has(open, Flags::STATEMENTS)
                && self.drop_callee(start..open)
            {
                self.omit(end..end + usize::from(owned));
                self.omit_one(open);
                return self.loose_arguments(open);
            } else if self.is_plain(start..end) || self.is_typed(start..end) {
                break;
            } else if self.repeats.is_repeat(&self.stream, start..end, false) {
                return self.omit(start..end + usize::from(owned));
            } else {
                return self.whole_operand(start..end, owned);
            }
        }
        self.set_aside(start..end);
        self.omit(end..end + usize::from(owned));
    }

    /// Whether parentheses that more follows hold a type.
    fn is_cast(&self, open: usize) -> bool {
        match self.kind(self.skip(open)) {
            Kind::Square => self.is_message(self.skip(open)),
            Kind::Brace | Kind::Dot | Kind::Arrow => false,
            Kind::Paren => self.is_typed(self.inside(open)),
            Kind::Step => self.kind(self.skip(open) + 1) == Kind::Name,
            _ => true,
        }
    }

    /// Whether tokens alone tell all about a range: it has only names of non-locals, calls and literals.
    fn is_plain(&self, range: Range<usize>) -> bool {
        let start = range.start;
        range.into_iter().all(|at| match self.kind(at) {
            Kind::Name => {
                !self.has(at, Flags::LOCAL)
                    && !self.may_be_property(at)
                    && (at == start || !self.before(at).ends_operand())
            }
            Kind::Paren => at > start && self.before(at) == Kind::Name,
            Kind::Scope | Kind::Dot | Kind::Arrow | Kind::Comma | Kind::ParenEnd | Kind::This => {
                true
            }
            kind => kind.is_literal(),
        })
    }

    fn whole_operand(&mut self, range: Range<usize>, owned: bool) {
        let is_statement =
            self.kind(range.start) == Kind::Brace && self.skip(range.start) == range.end;
        if is_statement {
            self.edit_inside(Region::Block { optional: true }, range.start);
        } else if self.is_expression(range.clone())
            && !self.starts_declaration(range.start)
            && self.kind(range.start) != Kind::Brace
        {
            return self.keep(range, owned);
        } else {
            self.set_aside(range.clone());
        }
        self.omit(range.end..range.end + usize::from(owned));
    }

    /// Drops what stands before a group, if the group's types decide nothing about it.
    fn drop_callee(&mut self, callee: Range<usize>) -> bool {
        let (start, open) = (callee.start, callee.end);
        if callee.is_empty() {
            let is_block = self.kind(open) == Kind::Paren && self.kind(open + 1) == Kind::Brace;
            return self.kind(open) != Kind::Square && !is_block;
        }
        if self.kind(open) != Kind::Paren {
            return false;
        }
        let is_cast = self.kind(start) == Kind::Prefix && self.angles_end(start + 1) == Some(open);
        if is_cast || callee.len() == 1 && self.kind(start) == Kind::Type {
            self.set_aside(callee);
            return true;
        }
        let is_known = |word| self.spec.plain_callees.has(word);
        let is_plain = self.kind(start) == Kind::Name
            && !self.has(start, Flags::LOCAL)
            && match callee.len() {
                1 => {
                    !self.spec.syntax.classes
                        || matches!(
                            self.likeness(start),
                            Likeness::CapitalWords | Likeness::Certain
                        )
                        || is_known(self.text(start))
                }
                3 => self.kind(start + 1) == Kind::Scope && is_known(self.text(start)),
                _ => false,
            };
        let is_loose = is_plain && !self.is_traced(open);
        if is_loose {
            self.loose_call(callee);
        }
        is_loose
    }

    /// Whether a call passes a pattern for a name, or a local that holds a name or a function.
    fn is_traced(&self, open: usize) -> bool {
        let is_traced = |at: usize| match self.kind(at) {
            Kind::Name => self.has(at, Flags::LOCAL) && self.has(self.mate(at), Flags::VALUED),
            Kind::Text => {
                let text = self.tokens[at].contents(self.source);
                text.contains(&b'%') && text.contains(&b'_') && could_name(text)
            }
            _ => false,
        };
        self.level(self.inside(open)).any(is_traced)
    }

    /// Makes the sites of a call, whose callee is `name` or `scope::name`, and of the names it passes.
    fn loose_call(&mut self, path: Range<usize>) {
        let (callee, inside) = (path.end - 1, self.inside(path.end));
        let mut arguments: SmallVec<(TermId, usize), 8> = SmallVec::new();
        let mut at = inside.start;
        while at < inside.end {
            let end = self.value_end(at..inside.end);
            let last = end - 1;
            let is_single = last == at || last == at + 1 && self.kind(at) == Kind::Ampersand;
            let term = match self.kind(last) {
                Kind::Name if is_single && !self.has(last, Flags::LOCAL) => {
                    Some(Term::Name(self.facts.sym(self.stream.text(last))))
                }
                Kind::Text if is_single && self.is_named_string(last) => Some(Term::Text(
                    self.facts
                        .sym(self.stream.tokens[last].contents(self.stream.source)),
                )),
                _ => None,
            };
            arguments.push((
                term.map_or(TermId::UNKNOWN, |term| self.facts.term(term)),
                last,
            ));
            at = end + 1;
        }
        let last = self.facts.sym(self.stream.text(callee));
        let name = match path.len() {
            1 => Term::Name(last),
            _ => Term::Member(
                Access::Scope,
                self.facts.name(self.stream.text(path.start)),
                last,
            ),
        };
        let name = self.facts.term(name);
        let list = self.facts.list(arguments.iter().map(|(term, _)| *term));
        let call = self.facts.term(Term::Call(name, list));
        let passed = arguments.into_iter().filter(|(term, _)| term.is_known());
        let sites = passed.map(|(term, at)| (term, at, Role::Argument));
        for (term, at, role) in std::iter::once((name, callee, Role::Callee)).chain(sites) {
            let token = &mut self.stream.tokens[at];
            // It has its site, and is from now on a mere value.
            token.kind = Kind::Constant;
            self.facts
                .site(term, self.scope, role, call, token.start as usize);
        }
        self.omit(path);
    }

    fn loose_arguments(&mut self, open: usize) {
        let inside = self.inside(open);
        let mut at = inside.start;
        while at <= inside.end {
            let end = self.value_end(at..inside.end);
            if end > at + 1
                && self.is_typed(at..end)
                && !self.holds(at..end, |kind| kind == Kind::Assign)
            {
                self.set_aside(at..end + 1);
            } else {
                self.effects(at..end, true);
            }
            at = end + 1;
        }
    }
}
