//! Objective-C++, which no grammar reads, written as C++, and its facts turned back afterwards.
//!
//! `[a b:c]` becomes `a->$b$(c)`, a class a struct, and a category or implementation `struct $$A`.

use super::{Editor, Region};
use crate::facts::{Access, DefFlags, DefKind, FactsBuilder, Sym, Term, Unary};
use crate::prepare::prepared::Mark;
use crate::prepare::stream::Insert;
use crate::prepare::token::{Kind, Output};
use std::ops::Range;

impl Editor<'_, '_> {
    /// Opens a struct for the head from `@interface` to its first member or brace.
    pub(super) fn lower_head(&mut self, head: Range<usize>) -> Vec<u8> {
        let (keyword, name) = (head.start, head.start + 1);
        let category = self.until(head.clone(), Kind::Paren) < head.end;
        let is_implementation = self.text(keyword) == b"@implementation";
        let mut flags = DefFlags::empty();
        flags.set(DefFlags::INTERFACE, self.text(keyword) == b"@protocol");
        flags.set(DefFlags::BODYLESS, category && !is_implementation);
        let prefix: &[u8] = if category || is_implementation {
            b"$$"
        } else {
            b""
        };
        let spelled = [prefix, self.text(name)].concat();
        self.omit(head.clone());
        self.insert(keyword, Insert::Before("struct"));
        self.insert(name, Insert::Mark(Mark::Flags(flags)));
        self.insert(name, Insert::Name(spelled.clone(), name));
        // Type parameters come before the superclass or category, protocols last.
        let first_base = self.find(head.clone(), |kind| {
            matches!(kind, Kind::Colon | Kind::Paren)
        });
        let bases = if first_base < head.end {
            first_base
        } else {
            name + 1
        }..head.end;
        let bases: Vec<_> = self
            .level(bases)
            .filter(|&at| self.kind(at) == Kind::Name && self.kind(at + 1) != Kind::Star)
            .collect();
        for (index, base) in bases.into_iter().enumerate() {
            self.insert(base, Insert::Before(if index == 0 { ":" } else { "," }));
            self.set(base, Output::Source);
        }
        self.insert(head.end, Insert::After("{"));
        spelled
    }

    /// Closes the struct before a C declaration, which is no member, or opens it again.
    pub(super) fn lower_gap(&mut self, at: usize, class: &[u8], name: usize, opens: bool) {
        if opens {
            self.insert(at, Insert::Name(b"struct".to_vec(), name - 1));
            self.insert(at, Insert::Name([class, b"{"].concat(), name));
        } else {
            self.insert(at, Insert::After("};"));
        }
    }

    /// `- (R)a:(T)x b:(U)y` becomes `R $a$b$(T x, U y)`. `words` are those of the selector.
    pub(super) fn lower_method(&mut self, head: Range<usize>, words: &[usize]) {
        let Some(&first) = words.first() else {
            return self.omit(head);
        };
        let is_class_method = self.text(head.start) == b"+";
        self.replace(head.start, if is_class_method { "static" } else { "" });
        self.lower_type(head.start + 1);
        self.stream
            .insert(first, Insert::Name(self.spelled_selector(words), first));
        self.insert(first, Insert::Before("("));
        for &word in words {
            self.omit_one(word);
            if self.kind(word + 1) == Kind::Colon {
                self.set(
                    word + 1,
                    if word == first {
                        Output::Nothing
                    } else {
                        Output::Comma
                    },
                );
                self.lower_type(word + 2);
            }
        }
        self.insert(head.end, Insert::After(")"));
    }

    fn lower_type(&mut self, open: usize) {
        if self.kind(open) != Kind::Paren {
            return self.insert(open, Insert::Before("id"));
        }
        let inside = self.inside(open);
        self.omit_brackets(open);
        if self.holds(inside.clone(), Kind::opens) {
            self.set_aside(inside);
            self.insert(open, Insert::Before("void*"));
        } else {
            self.edit(Region::Type, inside);
        }
    }

    fn spelled_selector(&self, words: &[usize]) -> Vec<u8> {
        let mut name = vec![b'$'];
        for &word in words {
            name.extend(self.text(word));
            name.extend((self.kind(word + 1) == Kind::Colon).then_some(b'$'));
        }
        name
    }

    pub(super) fn lower_message(&mut self, square: usize, words: &[usize]) {
        let first = words[0];
        let is_simple = self.skip(square + 1) == first;
        self.replace(square, if is_simple { "" } else { "(" });
        self.insert(first, Insert::Before(if is_simple { "->" } else { ")->" }));
        self.stream
            .insert(first, Insert::Name(self.spelled_selector(words), first));
        self.insert(first, Insert::Before("("));
        for &word in words {
            self.set(
                word,
                if word == first {
                    Output::Nothing
                } else {
                    Output::Comma
                },
            );
            if self.kind(word + 1) == Kind::Colon {
                self.omit_one(word + 1);
            }
        }
        self.stream.replace(self.mate(square), ")");
    }

    /// `@[…]`, `@{…}` and `@(…)` become calls. Gives the index after the literal.
    pub(super) fn lower_literal(&mut self, sign: usize) -> usize {
        self.omit_one(sign);
        if !self.kind(sign + 1).opens() {
            return sign + 1;
        }
        let inside = self.inside(sign + 1);
        self.replace(sign + 1, "$(");

        let mut choices = 0;
        for at in self.level(inside.clone()).collect::<Vec<_>>() {
            match self.kind(at) {
                Kind::Question => choices += 1,
                Kind::Colon if choices > 0 => choices -= 1,
                Kind::Colon => {
                    self.tokens[at].kind = Kind::Comma;
                    self.set(at, Output::Comma);
                }
                _ => {}
            }
        }
        self.edit_inside(Region::Arguments, sign + 1);
        self.replace(inside.end, ")");
        inside.end + 1
    }
}

/// Turns the facts of lowered code into those that the Objective-C grammar would have given.
pub(in crate::prepare) fn raise(builder: &mut FactsBuilder) {
    let selector = |builder: &mut FactsBuilder, sym: Sym| {
        let spelled = builder.facts.text(sym).strip_prefix('$')?.replace('$', ":");
        Some(builder.sym(spelled.as_bytes()))
    };
    for index in 0..builder.facts.terms.len() {
        let facts = &builder.facts;
        builder.facts.terms[index] = match facts.terms[index] {
            Term::Name(sym) => match facts.text(sym) {
                "self" => Term::This,
                "super" => Term::Super,
                "id" | "instancetype" => Term::Builtin(sym),
                _ => continue,
            },
            Term::Instance(base, list) if matches!(facts.term(base), Term::Builtin(_)) => {
                Term::Unary(
                    Unary::Pointer,
                    facts.list(list).first().copied().unwrap_or_default(),
                )
            }
            Term::Member(Access::Arrow, receiver, sym) => match selector(builder, sym) {
                Some(sym) => Term::Member(Access::Send, receiver, sym),
                None => continue,
            },
            _ => continue,
        };
    }
    for index in 0..builder.facts.defs.len() {
        let name = builder.facts.defs[index].name;
        if let Some(class) = builder
            .facts
            .text(name)
            .strip_prefix("$$")
            .map(str::to_owned)
        {
            let name = builder.sym(class.as_bytes());
            let def = &mut builder.facts.defs[index];
            (def.name, def.kind) = (name, DefKind::Extension);
            def.flags |= DefFlags::HIDDEN;
        } else if let Some(name) = selector(builder, name) {
            builder.facts.defs[index].name = name;
        }
    }
}
