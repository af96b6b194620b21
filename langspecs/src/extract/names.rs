//! Rules for the leaves of an expression: names, paths, strings and other literals.

use super::walker::{Hint, Interest, Value, Walker};
use crate::facts::{Access, DefId, Literal, Sym, Term, TermId, Unary};
use crate::parse::NodeId;
use crate::words::{LONGEST_NAME, fits_name, is_word_byte};
use std::ops::Range;

impl Walker<'_, '_> {
    pub(super) fn open_site(&self, term: TermId, node: NodeId) -> Value {
        Value {
            term,
            site: term,
            offset: self.tree[node].start,
            interest: Interest::Always,
        }
    }

    pub(super) fn name(&mut self, node: NodeId, hint: Hint) -> Value {
        let name = self.out.sym(self.tree.text(node));
        if name == Sym::EMPTY {
            return Value::default();
        }
        if let Some((access, owner)) = hint.owner {
            let member = self.term(Term::Member(access, owner, name));
            return self.open_site(member, node);
        }
        let key = if self.syntax.ignores_case {
            self.local_name(self.tree.text(node))
        } else {
            name
        };
        if let Some(local) = self.state.locals.get(key).filter(|_| !hint.ignores_locals) {
            let is_brought_in = matches!(self.out.facts.term(local), Term::Member(Access::Scope, _, last) if last == name);
            return match is_brought_in
                || (self.syntax.nests_definitions && self.is_nested_definition(local))
            {
                true => self.open_site(local, node),
                false => local.into(),
            };
        }
        // One term serves all mentions in a scope, so that binding looks the name up once.
        let (index, scope) = (name.0 as usize, self.state.context.scope);
        if self.state.named.len() <= index {
            self.state
                .named
                .resize(index + 64, (DefId::FILE, TermId::UNKNOWN));
        }
        if self.state.named[index].0 != scope || !self.state.named[index].1.is_known() {
            self.state.named[index] = (scope, self.term(Term::Name(name)));
        }
        self.open_site(self.state.named[index].1, node)
    }

    /// Whether the node spells a local that is no type, and so cannot stand before `::`.
    pub(super) fn names_local_value(&mut self, node: NodeId) -> bool {
        let name = self.out.sym(self.tree.text(node));
        let local = self
            .state
            .locals
            .get(name)
            .map(|local| self.out.facts.term(local));
        self.syntax.constant.is_given()
            && matches!(
                local,
                Some(Term::Unary(Unary::Value | Unary::Local | Unary::Copy, _))
            )
    }

    pub(super) fn literal(&mut self, kind: Literal, node: NodeId) -> TermId {
        let kind = match (kind, self.tree.text(node)) {
            (Literal::Integer, number) => Literal::of_number(number),
            (Literal::Float, [.., b'f' | b'F']) => Literal::Single,
            _ => kind,
        };
        self.term(Term::Literal(kind))
    }

    /// The source between a string's quotes, which the prepared text may have lost.
    pub(super) fn string_contents(&mut self, node: NodeId) -> Range<usize> {
        let range = self.source_range(self.tree.range(node));
        let literal = &self.out.source[range.clone()];
        let Some(open) = literal
            .iter()
            .take(4)
            .position(|byte| b"\"'`".contains(byte))
        else {
            return range;
        };
        let close = literal.len() - usize::from(literal.len() > open + 1);
        range.start + open + 1..range.start + close
    }

    pub(super) fn text(&mut self, node: NodeId) -> Value {
        let contents = self.string_contents(node);
        let mut text = &self.out.source[contents];
        // A signature such as `mul(Tensor a) -> Tensor` stands for its name.
        if let Some(open) = text
            .iter()
            .take(LONGEST_NAME)
            .position(|&byte| byte == b'(')
            && memchr::memmem::find(text, b") ->").is_some()
        {
            text = &text[..open];
        }
        if !fits_name(text) {
            return self.term(Term::Literal(Literal::String)).into();
        }
        let has_letter = text.iter().any(u8::is_ascii_alphabetic);
        let text = self.out.sym(text);
        let term = self.term(Term::Text(text));
        if !has_letter {
            return term.into();
        }
        Value {
            interest: Interest::Passed,
            ..self.open_site(term, node)
        }
    }

    /// The symbol under which a local of this spelling is bound.
    pub(super) fn local_name(&mut self, text: &[u8]) -> Sym {
        match self.syntax.ignores_case {
            true => self.out.sym(&text.to_ascii_lowercase()),
            false => self.out.sym(text),
        }
    }

    /// Reads `a.b`, `a::b` or `a\b`, bare or between quotes. Its site is at the last part.
    pub(super) fn path(&mut self, node: NodeId) -> Value {
        let whole = self.tree.text(node);
        let is_quoted = matches!(whole, [b'"' | b'\'', _, .., b'"' | b'\'']);
        let text = &whole[usize::from(is_quoted)..whole.len() - usize::from(is_quoted)];
        let is_joint = |byte: &u8| b".:\\".contains(byte);
        // A `$` starts a variable, or puts one into a string.
        let fits = |byte: &u8| is_word_byte(*byte) && *byte != b'$' || is_joint(byte);
        if text.len() > LONGEST_NAME || !text.iter().all(fits) {
            return Value::default();
        }
        let mut term = text
            .first()
            .is_some_and(is_joint)
            .then(|| self.term(Term::Root));
        let mut value = Value::default();
        let mut offset = self.tree[node].start + u32::from(is_quoted);
        for part in text.split(is_joint) {
            if !part.is_empty() {
                let name = self.out.sym(part);
                let named = term.map_or(Term::Name(name), |owner| {
                    Term::Member(Access::Scope, owner, name)
                });
                let named = self.term(named);
                term = Some(named);
                value = Value {
                    offset,
                    ..self.open_site(named, node)
                };
            }
            offset += part.len() as u32 + 1;
        }
        value
    }
}
