//! What a macro's body says about the places that use it.

use super::directives::Directives;
use crate::facts::{Access, DefFlags, DefId, Sym, Term, TermId};
use crate::prepare::token::{Kind, Token};
use smallvec::SmallVec;

/// Bounds the search for a word among a macro's parameters.
const MOST_PARAMETERS: usize = 16;

impl Directives<'_, '_> {
    /// `head` is the macro's name with its parameter list.
    pub(super) fn describe_macro(&mut self, id: DefId, head: &[Token], body: &[Token]) {
        let words = head[1..].iter().filter(|token| token.kind.is_word());
        let parameters: SmallVec<_, 4> = words
            .take(MOST_PARAMETERS)
            .map(|token| token.text(self.source))
            .collect();
        if self.marks_kernel(body, &parameters) {
            self.facts.def_mut(id).flags |= DefFlags::KERNEL;
        }
        let receivers: SmallVec<_, 4> = parameters
            .iter()
            .map(|parameter| self.receiver(parameter, body, &parameters))
            .collect();
        if receivers.iter().any(|term| term.is_known()) {
            self.facts.def_mut(id).bases = self.facts.list(receivers.into_iter());
        }
    }

    /// Whether a body starts the head of a kernel, and leaves the name to the macro's user.
    fn marks_kernel(&self, body: &[Token], parameters: &[&[u8]]) -> bool {
        let is_mark = |token: &Token| {
            let word = token.text(self.source);
            let mut marks = self.spec.marks.iter();
            marks.any(|(mark, flags)| mark.as_bytes() == word && flags.contains(DefFlags::KERNEL))
                && !parameters.contains(&word)
        };
        let ends_head = |token: &Token| matches!(token.kind, Kind::Brace | Kind::Semicolon);
        let mut words = body.iter().take_while(|token| token.kind != Kind::Paren);
        words.any(is_mark) && !body.iter().any(ends_head)
    }

    /// The `object->` of `object->parameter(…)`, as a member without a name.
    fn receiver(&mut self, parameter: &[u8], body: &[Token], parameters: &[&[u8]]) -> TermId {
        let source = self.source;
        for (at, [object, sign, member, open]) in body.array_windows().enumerate() {
            let access = match sign.kind {
                Kind::Arrow => Access::Arrow,
                Kind::Dot => Access::Dot,
                _ => continue,
            };
            let is_nested = body[..at]
                .last()
                .is_some_and(|before| matches!(before.kind, Kind::Dot | Kind::Arrow | Kind::Scope));
            if member.text(source) == parameter
                && (object.kind, open.kind) == (Kind::Name, Kind::Paren)
                && !is_nested
                && !parameters.contains(&object.text(source))
            {
                let object = self.facts.name(object.text(source));
                return self.facts.term(Term::Member(access, object, Sym::EMPTY));
            }
        }
        TermId::UNKNOWN
    }
}
