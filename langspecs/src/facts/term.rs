//! Types and expressions, reduced to what decides the meaning of a name.

use super::{DefId, Sym};
use bitcode::{Decode, Encode};
use serde::Deserialize;

/// A term's parts always have lower IDs than the term itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Encode, Decode)]
pub struct TermId(pub u32);

impl TermId {
    pub const UNKNOWN: Self = Self(0);

    pub fn is_known(self) -> bool {
        self != Self::UNKNOWN
    }
}

/// A sequence of terms, read with [`super::Facts::list`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Encode, Decode)]
pub struct List(pub u32);

impl List {
    pub const EMPTY: Self = Self(0);
}

/// Locals do not appear by name: extraction puts what the local holds in its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Encode, Decode)]
pub enum Term {
    Unknown,
    /// `this` or `self`.
    This,
    /// `super`.
    Super,
    /// The outermost scope, as in `::name`.
    Root,
    /// An identifier that is not a local.
    Name(Sym),
    /// A type that the grammar spells as a keyword.
    Builtin(Sym),
    Literal(Literal),
    /// A string literal that could be a name, or a pattern for names.
    Text(Sym),
    /// A local or unnamed type or function of this file.
    Def(DefId),
    /// The nth of the type parameters in scope, and its bound or default.
    Generic(u32, TermId),
    Member(Access, TermId, Sym),
    Call(TermId, List),
    /// `base<arguments>`.
    Instance(TermId, List),
    Index(TermId, TermId),
    Unary(Unary, TermId),
    /// One of several results.
    Nth(TermId, u32),
    /// The nth field or element of an aggregate.
    Piece(TermId, u32),
    /// An operation or a choice, which has the type of either side.
    Either(TermId, TermId),
    Map(TermId, TermId),
    /// Parameter types and result type.
    Function(List, TermId),
    Tuple(List),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Encode, Decode, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Access {
    #[default]
    Dot,
    Arrow,
    /// `a::b`.
    Scope,
    /// `struct b`: only a type can be meant. The object is unknown.
    Tag,
    /// An Objective-C message; the name is the full selector.
    Send,
    /// `key: value` in an aggregate: a field of the object if it has fields, else a name in scope.
    Key,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Encode, Decode, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Unary {
    Pointer,
    Reference,
    /// `T&&` or, as an expression, a temporary of the type.
    Temporary,
    Const,
    Array,
    Channel,
    /// A value of the type.
    Value,
    /// The type of the value.
    TypeOf,
    /// A local that was set to the value.
    Local,
    /// A copy of the value, which is not constant even if the value is.
    Copy,
    Deref,
    Address,
    /// What iterating over the value yields.
    Element,
    /// What a loop with an index and an element yields.
    Entry,
    /// Any number of arguments, as in `args...`.
    Spread,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Encode, Decode, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Literal {
    Integer,
    /// `1u`.
    Unsigned,
    /// `1L`.
    Long,
    /// `1uL`.
    UnsignedLong,
    Float,
    /// `1.0f`.
    Single,
    Bool,
    Char,
    String,
    Null,
    /// A braced list, whose type its use decides.
    Aggregate,
}

impl Literal {
    /// The kind of a number, by its point, exponent and suffix.
    pub(crate) fn of_number(text: &[u8]) -> Self {
        let exponent = if matches!(text, [_, b'x' | b'X', ..]) {
            b'p'
        } else {
            b'e'
        };
        let letters = text.iter().map(u8::to_ascii_lowercase);
        let mut digits = letters
            .clone()
            .take_while(|&byte| byte == exponent || !(b'g'..=b'z').contains(&byte) || byte == b'x');
        let suffix = letters.rev().take_while(|byte| b"ul".contains(byte));
        let has = |letter| suffix.clone().any(|byte| byte == letter);
        match (
            digits.any(|byte| byte == b'.' || byte == exponent),
            has(b'u'),
            has(b'l'),
        ) {
            (true, ..) if matches!(text, [.., b'f' | b'F']) => Self::Single,
            (true, ..) => Self::Float,
            (_, true, true) => Self::UnsignedLong,
            (_, true, false) => Self::Unsigned,
            (_, false, true) => Self::Long,
            (_, false, false) => Self::Integer,
        }
    }
}

/// A reference from a term into its file's tables.
pub(crate) enum Part<'a> {
    Term(&'a mut TermId),
    List(&'a mut List),
    Sym(&'a mut Sym),
    Def(&'a mut DefId),
}

impl Term {
    /// The identifier or string that the term ends in.
    pub fn sym(self) -> Option<Sym> {
        match self {
            Self::Name(sym) | Self::Text(sym) | Self::Member(_, _, sym) => Some(sym),
            _ => None,
        }
    }

    #[inline]
    pub(crate) fn for_each_part(&mut self, mut visit: impl FnMut(Part)) {
        match self {
            Self::Unknown | Self::This | Self::Super | Self::Root | Self::Literal(_) => {}
            Self::Name(sym) | Self::Builtin(sym) | Self::Text(sym) => visit(Part::Sym(sym)),
            Self::Def(def) => visit(Part::Def(def)),
            Self::Generic(_, term)
            | Self::Unary(_, term)
            | Self::Nth(term, _)
            | Self::Piece(term, _) => {
                visit(Part::Term(term));
            }
            Self::Member(_, term, sym) => {
                visit(Part::Term(term));
                visit(Part::Sym(sym));
            }
            Self::Call(term, list) | Self::Instance(term, list) | Self::Function(list, term) => {
                visit(Part::Term(term));
                visit(Part::List(list));
            }
            Self::Index(a, b) | Self::Either(a, b) | Self::Map(a, b) => {
                visit(Part::Term(a));
                visit(Part::Term(b));
            }
            Self::Tuple(list) => visit(Part::List(list)),
        }
    }
}
