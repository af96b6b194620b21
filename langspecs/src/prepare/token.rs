//! Tokens, and what the pass writes in their place.

use crate::facts::Literal;
use serde::Deserialize;

/// What a token does. A spec's `[words]` gives each keyword one of the roles up to `Name`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Kind {
    /// Always dropped.
    Noise,
    /// Dropped with its parentheses.
    Attribute,
    /// Dropped where it stands before or in a type; elsewhere a name.
    Qualifier,
    /// A qualifier that leaves flags behind.
    Mark,
    Type,
    TypeOf,
    /// A value whose arguments are no expressions, as those of `offsetof` are.
    Opaque,
    Specifier,
    Extern,
    Typedef,
    Tag,
    Enum,
    Namespace,
    Template,
    /// Dropped before a qualified name, as `typename` can be; elsewhere a specifier.
    Dependent,
    Requires,
    Using,
    Operator,
    Access,
    Assert,
    If,
    For,
    Catch,
    /// Joins statements, as `else` does.
    Joint,
    Case,
    Jump,
    Return,
    Assembly,
    /// An operator before its operand, as `new` is.
    Prefix,
    Infix,
    Constant,
    This,
    Function,
    Variable,
    Import,
    Select,
    /// Opens an Objective-C class or protocol.
    Interface,
    Property,
    InterfaceEnd,
    Name,
    Number,
    Char,
    Text,
    Paren,
    Square,
    Brace,
    ParenEnd,
    SquareEnd,
    BraceEnd,
    Semicolon,
    Comma,
    Colon,
    Scope,
    Dot,
    Arrow,
    Ellipsis,
    Assign,
    /// `+=` and its kin.
    Update,
    /// `:=`.
    Define,
    /// `++` or `--`.
    Step,
    Less,
    Greater,
    Star,
    Ampersand,
    And,
    Caret,
    Tilde,
    Not,
    Question,
    /// `+` or `-`.
    Additive,
    /// Any other operator with two operands.
    Binary,
    /// `<<<`.
    Launch,
    Hash,
    Paste,
    At,
    Stray,
    End,
}

impl Kind {
    pub fn is_word(self) -> bool {
        self <= Self::Name
    }

    pub fn is_literal(self) -> bool {
        matches!(
            self,
            Self::Number | Self::Char | Self::Text | Self::Constant
        )
    }

    /// Whether an operand can end with it.
    pub fn ends_operand(self) -> bool {
        self.is_literal() || self.closes() || matches!(self, Self::Name | Self::This | Self::Step)
    }

    pub fn opens(self) -> bool {
        matches!(self, Self::Paren | Self::Square | Self::Brace)
    }

    pub fn closes(self) -> bool {
        matches!(self, Self::ParenEnd | Self::SquareEnd | Self::BraceEnd)
    }

    /// Whether it can make a pointer or reference of a type.
    pub fn points(self) -> bool {
        matches!(self, Self::Star | Self::Ampersand | Self::And)
    }
}

/// What stands for a token in the prepared text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Output {
    Source,
    Nothing,
    Semicolon,
    Comma,
    Zero,
    Brace,
    /// `();`.
    EmptyCall,
    Closer,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(super) struct Flags: u8 {
        /// First on its line.
        const LINE = 1;
        /// In the first column.
        const MARGIN = 1 << 1;
        /// An opening bracket with a name somewhere inside.
        const NAMES = 1 << 2;
        /// An opening bracket with statements directly inside.
        const STATEMENTS = 1 << 3;
        /// A name that means a local; its mate is the token that declares it.
        const LOCAL = 1 << 4;
        /// The declaration of a local that the prepared text names.
        const NEEDED = 1 << 5;
        /// The declaration of a local that has been given a function or a name-like string.
        const VALUED = 1 << 6;
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token {
    /// Of a string, the offset of the byte before its contents.
    pub start: u32,
    /// Of a string, one past the byte after its contents.
    pub end: u32,
    /// Of a bracket, the index of the other one; else the token's own.
    pub mate: u32,
    pub kind: Kind,
    pub flags: Flags,
    pub output: Output,
}

impl Token {
    pub fn text<'s>(&self, source: &'s [u8]) -> &'s [u8] {
        &source[self.start as usize..self.end as usize]
    }

    pub fn number(&self, source: &[u8]) -> Literal {
        Literal::of_number(self.text(source))
    }

    /// What lies between the quotes of a string.
    pub fn contents<'s>(&self, source: &'s [u8]) -> &'s [u8] {
        let range = self.start as usize + 1..(self.end as usize).saturating_sub(1);
        source.get(range).unwrap_or_default()
    }
}
