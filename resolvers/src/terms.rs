//! What a file's terms and imports spell, before any name is bound.

use smallvec::SmallVec;
use spectackle_langspecs::{Access, Facts, Import, ImportKind, Sym, Term, TermId, Unary};

/// The names of `a::b<T>::c` or `a.b.c`, outermost first.
pub(crate) fn path_of(facts: &Facts, mut term: TermId) -> SmallVec<Sym, 4> {
    let mut path = SmallVec::new();
    loop {
        match facts.term(term) {
            Term::Instance(base, _) => term = base,
            Term::Member(access, outer, name) if access != Access::Tag => {
                path.push(name);
                term = outer;
            }
            _ => break,
        }
    }
    path.extend(facts.last_sym(term));
    path.reverse();
    path
}

/// Whether an argument stands for any number of them.
pub(crate) fn is_spread(facts: &Facts, argument: TermId) -> bool {
    matches!(facts.term(argument), Term::Unary(Unary::Spread, _))
}

/// Whether a name is written as those of macros are.
pub(crate) fn is_capitals(name: &str) -> bool {
    !name.bytes().any(|byte| byte.is_ascii_lowercase())
}

pub(crate) fn is_include(import: &Import) -> bool {
    matches!(import.kind, ImportKind::Include | ImportKind::SystemInclude)
}
