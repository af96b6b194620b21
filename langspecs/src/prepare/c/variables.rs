//! Local variables: which names mean them, and which declarations have to stay.

use super::Editor;
use crate::prepare::token::{Flags, Kind, Output};
use smallvec::SmallVec;
use std::ops::Range;

/// `type a = value, *b;` with no macro in it. It stays only if the text that stays names one.
pub(super) struct Variables {
    ty: Range<usize>,
    declarators: SmallVec<Declarator, 1>,
    /// Its values give its type, or are a constructor's argument.
    needs_values: bool,
}

struct Declarator {
    name: usize,
    /// The `=`, or `end`.
    sign: usize,
    end: usize,
}

impl Editor<'_, '_> {
    /// Links the names of a range to their locals. Blocks inside it do that for themselves.
    pub(super) fn resolve(&mut self, range: Range<usize>) {
        let mut at = range.start;
        while at < range.end {
            match self.kind(at) {
                Kind::Name
                    if !matches!(
                        self.before(at),
                        Kind::Dot | Kind::Arrow | Kind::Scope | Kind::Tag | Kind::Enum
                    ) =>
                {
                    if let Some(declaration) = self.scopes.find(self.text(at)) {
                        self.link(at, declaration);
                    }
                }
                Kind::Brace if self.has(at, Flags::STATEMENTS) => at = self.mate(at),
                _ => {}
            }
            at += 1;
        }
    }

    pub(super) fn declare(&mut self, name: usize) {
        if self.kind(name) == Kind::Name {
            self.link(name, name);
            self.scopes.declare(&self.stream, name);
        }
    }

    /// Keeps the locals that are named by what is left of a range.
    pub(super) fn need_kept(&mut self, range: Range<usize>) {
        let mut at = range.start;
        while let Some(token) = self.tokens.get(at).filter(|_| at < range.end) {
            if token.flags.contains(Flags::LOCAL) && token.output == Output::Source {
                self.need(at);
            } else if token.kind == Kind::Brace && token.flags.contains(Flags::STATEMENTS) {
                at = self.mate(at);
            }
            at += 1;
        }
    }

    /// Keeps an expression as a statement.
    pub(super) fn keep(&mut self, range: Range<usize>, owned: bool) {
        self.expression(range.clone());
        self.need_kept(range.clone());
        self.terminate(range.end, owned);
    }

    /// Declares the variables of a declaration that has the plain form.
    pub(super) fn plain_variables(&mut self, range: Range<usize>) -> Option<Variables> {
        let (ty, is_named) = self.plain_type(range.start)?;
        let is_inferred = ty.clone().any(|at| self.text(at) == b"auto");
        let mut variables = Variables {
            ty: ty.clone(),
            declarators: SmallVec::new(),
            needs_values: is_inferred,
        };
        // No edge leads to the constructor of such a type.
        let is_outside = self.kind(ty.start + 1) == Kind::Scope
            && self.spec.plain_callees.has(self.text(ty.start));
        let mut at = ty.end;
        while at < range.end {
            let name = self.find(at..range.end, |kind| {
                !kind.points() && kind != Kind::Specifier
            });
            let sign = self.find(name + 1..range.end, |kind| kind != Kind::Square);
            let end = self.value_end(sign..range.end);
            let constructs = self.spec.syntax.classes && is_named && name == at;
            let is_plain = self.kind(name) == Kind::Name
                && name < range.end
                && (sign == end && (!constructs || is_outside)
                    || self.kind(sign) == Kind::Assign && sign + 1 < end);
            if !is_plain
                || (sign..end).any(|at| {
                    self.kind(at) == Kind::Brace
                        && (self.has(at, Flags::NAMES)
                            || constructs
                            || self.has(at, Flags::STATEMENTS))
                })
            {
                return None;
            }
            variables.needs_values |= constructs;
            variables.declarators.push(Declarator { name, sign, end });
            at = end + 1;
        }
        for &Declarator { name, sign, end } in &variables.declarators {
            self.declare(name);
            if sign < end && self.may_be_function(sign + 1..end) {
                self.tokens[name].flags |= Flags::NEEDED | Flags::VALUED;
            }
        }
        (!variables.declarators.is_empty()).then_some(variables)
    }

    /// The type that starts here, and whether it has a name.
    fn plain_type(&self, start: usize) -> Option<(Range<usize>, bool)> {
        let (mut at, mut is_builtin, mut is_named) = (start, false, false);
        loop {
            at = match self.kind(at) {
                Kind::Specifier => at + 1,
                Kind::Type if !is_named => {
                    is_builtin = true;
                    at + 1
                }
                Kind::Tag | Kind::Enum
                    if self.kind(at + 1) == Kind::Name && !is_builtin && !is_named =>
                {
                    at + 1
                }
                Kind::Name | Kind::Scope if !is_builtin && !is_named => {
                    is_named = true;
                    self.name_end(at)
                }
                _ => return (is_builtin || is_named).then_some((start..at, is_named)),
            };
        }
    }

    /// Keeps a declaration or only what it names, and says whether it was kept.
    pub(super) fn settle(&mut self, variables: Variables) -> bool {
        let Variables {
            ty,
            declarators,
            needs_values,
        } = variables;
        let is_needed = |declarator: &Declarator| self.has(declarator.name, Flags::NEEDED);
        if !declarators.iter().any(is_needed) {
            self.set_aside(ty.clone());
            let mut at = ty.end;
            for Declarator { sign, end, .. } in declarators {
                self.set_aside(at..end.min(sign + 1));
                self.effects(end.min(sign + 1)..end, true);
                at = end + 1;
            }
            return false;
        }
        let end = declarators[declarators.len() - 1].end;
        for Declarator {
            name,
            sign,
            end: own_end,
        } in declarators
        {
            self.expression(name + 1..sign);
            let is_apart =
                own_end == end && sign < end && !needs_values && !self.has(name, Flags::VALUED);
            if is_apart {
                self.set(sign, Output::Semicolon);
                self.need_kept(ty.start..sign);
                self.effects(sign + 1..end, true);
                return true;
            }
            self.expression(sign..own_end);
        }
        self.need_kept(ty.start..end);
        self.set(end, Output::Semicolon);
        true
    }
}
