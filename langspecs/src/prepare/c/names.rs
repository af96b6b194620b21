//! Names, and how much each looks like a macro.

use super::Editor;
use crate::prepare::brackets::{angle_end, launch_end};
use crate::prepare::token::{Flags, Kind};
use std::ops::Range;

/// How much a name in a declaration looks like a macro, least first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Likeness {
    Plain,
    /// `__u32`.
    ReservedType,
    /// `HANDLE`.
    Capitals,
    /// `NO_THROW`.
    CapitalWords,
    /// `__init`.
    Reserved,
    /// It has arguments.
    Invoked,
    /// `GLOW_API`.
    Certain,
}

/// A name, perhaps qualified, and the parentheses after it.
#[derive(Clone, Copy)]
pub(super) struct Word {
    pub start: usize,
    pub name_end: usize,
    pub end: usize,
    pub likeness: Likeness,
}

impl Word {
    pub fn is_invoked(&self) -> bool {
        self.end > self.name_end
    }

    pub fn is_simple(&self) -> bool {
        self.name_end == self.start + 1
    }
}

impl Editor<'_, '_> {
    /// The index after the template arguments that start at `at`, if some do.
    pub(super) fn angles_end(&self, at: usize) -> Option<usize> {
        let has_them = self.spec.syntax.classes || self.spec.syntax.messages;
        (self.kind(at) == Kind::Less && has_them).then(|| angle_end(&self.tokens, at))?
    }

    /// The index after a name with its qualifiers and template arguments.
    pub(super) fn name_end(&self, mut at: usize) -> usize {
        loop {
            for prefix in [Kind::Scope, Kind::Template, Kind::Tilde] {
                at += usize::from(self.kind(at) == prefix);
            }
            match self.kind(at) {
                Kind::Name => at = self.angles_end(at + 1).unwrap_or(at + 1),
                Kind::Operator => return self.operator_end(at),
                _ => return at,
            }
            if self.kind(at) != Kind::Scope {
                return at;
            }
        }
    }

    fn operator_end(&self, keyword: usize) -> usize {
        let mut at = self.skip(keyword + 1);
        let ends = |kind: Kind| {
            kind.closes()
                || matches!(
                    kind,
                    Kind::Paren | Kind::Semicolon | Kind::Brace | Kind::End
                )
        };
        while !ends(self.kind(at)) && at < keyword + 32 {
            at = self.skip(at);
        }
        at
    }

    /// The name that starts here, with its parentheses unless they hold a declarator.
    pub(super) fn word(&self, start: usize) -> Word {
        let name_end = self.name_end(start).max(self.skip(start));
        let invoked = self.kind(name_end) == Kind::Paren && !self.holds_declarator(name_end);
        Word {
            start,
            name_end,
            end: if invoked {
                self.skip(name_end)
            } else {
                name_end
            },
            likeness: match name_end - start {
                1 => self.likeness(start),
                _ => Likeness::Plain,
            },
        }
    }

    pub(super) fn likeness(&self, at: usize) -> Likeness {
        let text = self.text(at);
        let lowercase = text.iter().any(u8::is_ascii_lowercase);
        if lowercase && text[0] != b'_' {
            // `Py_GCC_ATTRIBUTE`: a prefix before words in capitals.
            let rest = text
                .splitn(2, |&byte| byte == b'_')
                .nth(1)
                .unwrap_or_default();
            let shouts = text[0].is_ascii_uppercase()
                && rest.len() > 4
                && !rest.iter().any(u8::is_ascii_lowercase);
            return if shouts {
                Likeness::Capitals
            } else {
                Likeness::Plain
            };
        }
        let ends = |ending| text.ends_with(ending);
        match text {
            [] | [_] | [_, b'0'..=b'9'] => Likeness::Plain,
            [.., b'_', b't'] | [b'_', .., b'0'..=b'9'] => Likeness::ReservedType,
            [b'_', b'_', ..] | [b'_', b'A'..=b'Z', .., b'_'] if lowercase => Likeness::Reserved,
            _ if lowercase => Likeness::Plain,
            _ if self.spec.macro_endings.iter().any(ends) => Likeness::Certain,
            _ if text.contains(&b'_') => Likeness::CapitalWords,
            _ => Likeness::Capitals,
        }
    }

    pub(super) fn looks_like_macro(&self, at: usize) -> bool {
        self.kind(at) == Kind::Name && self.likeness(at) >= Likeness::Capitals
    }

    /// Whether these parentheses are those of `(*name)(…)` or `(&name)[…]`.
    pub(super) fn holds_declarator(&self, open: usize) -> bool {
        if !matches!(self.kind(self.skip(open)), Kind::Paren | Kind::Square) {
            return false;
        }
        let mut at = open + 1;
        // A calling convention, or the class of a pointer to a member.
        while matches!(self.kind(at), Kind::Name | Kind::Scope) && at < open + 16 {
            at = self.name_end(at).max(at + 1);
        }
        self.kind(at).points() || self.kind(at) == Kind::Caret
    }

    /// Whether a declaration, not an expression, starts here.
    pub(super) fn starts_declaration(&self, start: usize) -> bool {
        match self.kind(start) {
            Kind::Type => {
                self.kind(start + 1) != Kind::Brace
                    && (self.kind(start + 1) != Kind::Paren
                        || self.holds_declarator(start + 1)
                        || self.kind(self.skip(start + 1)) == Kind::Paren)
            }
            Kind::TypeOf
                if matches!(self.kind(self.skip_call(start)), Kind::Brace | Kind::Paren) =>
            {
                self.holds_declarator(self.skip_call(start))
            }
            Kind::TypeOf
            | Kind::Specifier
            | Kind::Extern
            | Kind::Typedef
            | Kind::Tag
            | Kind::Enum
            | Kind::Template => true,
            Kind::Name | Kind::Scope => {
                let end = self.name_end(start);
                let next = self.after_pointers(end);
                match self.kind(next) {
                    Kind::Type
                    | Kind::Specifier
                    | Kind::Tag
                    | Kind::Enum
                    | Kind::Extern
                    | Kind::TypeOf => true,
                    Kind::Name if next == end => {
                        !matches!(self.kind(next + 1), Kind::Text | Kind::Dot | Kind::Arrow)
                    }
                    Kind::Paren if next > end => {
                        self.holds_declarator(next) && !self.has(start, Flags::LOCAL)
                    }
                    Kind::Name => {
                        self.kind(next + 1).is_word()
                            || matches!(
                                self.kind(next + 1),
                                Kind::Assign
                                    | Kind::Semicolon
                                    | Kind::Comma
                                    | Kind::Square
                                    | Kind::Colon
                                    | Kind::Brace
                                    | Kind::Paren
                                    | Kind::ParenEnd
                            )
                    }
                    _ => false,
                }
            }
            _ => false,
        }
    }

    pub(super) fn after_pointers(&self, mut at: usize) -> usize {
        while self.kind(at).points() {
            at += 1;
        }
        at
    }

    /// Whether a range that could be an expression is surely a type or a declaration.
    pub(super) fn is_typed(&self, range: Range<usize>) -> bool {
        let start = range.start;
        if !matches!(self.kind(start), Kind::Name | Kind::Scope) {
            return self.starts_declaration(start);
        }
        let end = self.name_end(start);
        let next = self.after_pointers(end);
        match self.kind(next) {
            _ if next >= range.end => next > end,
            Kind::Name if next == end => {
                !self.holds(range, |kind| kind == Kind::Text) && self.kind(next + 1) != Kind::Paren
            }
            Kind::Name => {
                self.kind(next + 1) == Kind::Assign
                    || self.likeness(next) == Likeness::Reserved
                        && next + 1 == range.end
                        && self.tokens[next].text(self.source)[1] == b'_'
                        && !self.has(next, Flags::LOCAL)
                        && !self.has(start, Flags::LOCAL)
            }
            Kind::Type => self.kind(next + 1) != Kind::Paren,
            Kind::Specifier | Kind::Tag | Kind::Enum | Kind::TypeOf => true,
            Kind::Paren if next == end => {
                self.kind(next + 1).points() && self.kind(next + 2) == Kind::ParenEnd
            }
            _ => false,
        }
    }

    /// Whether the first thing in these parentheses is a type with a name, or they say "none".
    pub(super) fn holds_parameters(&self, open: usize) -> bool {
        let inside = self.inside(open);
        let first = inside.start..self.value_end(inside.clone());
        let named = || {
            self.before(first.end) == Kind::Name
                && first.len() > 1
                && !matches!(self.kind(first.end - 2), Kind::Tag | Kind::Enum)
        };
        inside.is_empty()
            || self.text(first.start) == b"void" && first.len() == 1
            || self.starts_declaration(first.start) && named()
    }

    /// The comma or semicolon that ends the value at the start of a range.
    pub(super) fn value_end(&self, range: Range<usize>) -> usize {
        let mut at = range.start;
        while at < range.end {
            at = match self.kind(at) {
                Kind::Comma | Kind::Semicolon => return at,
                Kind::Less => self.template_arguments_end(at).unwrap_or(at + 1),
                Kind::Launch => launch_end(&self.tokens, at).unwrap_or(at + 1),
                _ => self.skip(at),
            };
        }
        range.end
    }

    /// Like [`Self::angles_end`], where `<` could also compare.
    pub(super) fn template_arguments_end(&self, less: usize) -> Option<usize> {
        let follows_name = matches!(self.before(less), Kind::Name | Kind::Prefix | Kind::Type);
        if self.before(less) == Kind::SquareEnd
            && matches!(
                self.kind(less + 1),
                Kind::Specifier | Kind::Tag | Kind::Type
            )
        {
            return self.angles_end(less);
        }
        if !follows_name
            || self.has(less - 1, Flags::LOCAL) && !self.has(self.mate(less - 1), Flags::VALUED)
        {
            return None;
        }
        let end = self.angles_end(less)?;
        let logical = |at: usize| {
            self.kind(at) == Kind::And && self.kind(at + 1) == Kind::Name || self.text(at) == b"||"
        };
        let is_member = matches!(self.before(less - 1), Kind::Dot | Kind::Arrow);
        match self.kind(end) {
            Kind::Number | Kind::Char | Kind::Additive => None,
            Kind::Name if is_member => None,
            Kind::Scope
            | Kind::Brace
            | Kind::Launch
            | Kind::Semicolon
            | Kind::Comma
            | Kind::ParenEnd
            | Kind::Greater => Some(end),
            Kind::Paren if !is_member => Some(end),
            _ => (!self.level(less..end).any(logical)).then_some(end),
        }
    }

    /// Whether a token is the only one on its line.
    pub(super) fn is_alone(&self, at: usize) -> bool {
        self.has(at, Flags::LINE) && self.has(at + 1, Flags::LINE)
    }
}
