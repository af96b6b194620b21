//! The heads of classes and enums, and types that macros or operators compute.

use super::declarations::Head;
use super::names::{Likeness, Word};
use super::{Editor, Place, Region};
use crate::prepare::stream::Insert;
use crate::prepare::token::{Kind, Output};
use smallvec::SmallVec;
use std::ops::Range;

/// More words between `class` and its brace are no class head.
const MOST_HEAD_WORDS: usize = 8;

impl Editor<'_, '_> {
    /// Reads `struct Name` and any bases and body, and gives the index after them.
    pub(super) fn tag(&mut self, head: &mut Head, range: Range<usize>, place: Place) -> usize {
        let keyword = range.start;
        let is_enum = self.kind(keyword) == Kind::Enum;
        let first = keyword + 1 + usize::from(is_enum && self.kind(keyword + 1) == Kind::Tag);
        let mut words: SmallVec<Word, 4> = SmallVec::new();
        let mut at = first;
        while matches!(self.kind(at), Kind::Name | Kind::Scope)
            && at < range.end
            && words.len() < MOST_HEAD_WORDS
        {
            words.push(self.word(at));
            at = words[words.len() - 1].end;
        }
        let is_final = |word: &Word| self.spec.final_words.has(self.text(word.start));
        // `struct a b(…) {` is a function, and `struct a b{…}` a variable.
        let plain = words
            .iter()
            .filter(|word| word.likeness < Likeness::Capitals && !is_final(word));
        let function = words.len() > 1
            && words
                .last()
                .is_some_and(|word| word.is_invoked() && self.holds_parameters(word.name_end));
        let brace = match self.kind(at) {
            Kind::Colon if self.kind(at + 1) != Kind::Number => self.base_clause_end(at..range.end),
            _ => at,
        };
        let defines =
            self.kind(brace) == Kind::Brace && brace < range.end && plain.count() < 2 && !function;
        if !defines {
            let forward = self.kind(brace) == Kind::Semicolon && brace > at;
            let is_macro = |word: &&Word| {
                word.is_invoked() && word.likeness > Likeness::Plain
                    || word.likeness == Likeness::Certain
            };
            let macros = words
                .iter()
                .take_while(is_macro)
                .count()
                .min(words.len().saturating_sub(1));
            self.drop_words(&words[..macros]);
            let Some(name) = words.get(macros) else {
                return first;
            };
            if name.is_invoked()
                && name.likeness > Likeness::Plain
                && self.kind(name.end) != Kind::Paren
            {
                self.set_aside(name.name_end..name.end);
                return name.end;
            }
            return if forward { brace } else { name.name_end };
        }
        let candidates = words
            .iter()
            .rev()
            .filter(|word| !is_final(word) || words.len() == 1);
        let name = candidates
            .min_by_key(|word| (word.is_invoked(), word.likeness))
            .copied();
        let anonymous = |word: &Word| word.likeness >= Likeness::Reserved && word.is_invoked();
        let name = name.filter(|name| !anonymous(name));
        for word in &words {
            let kept = if name.is_some_and(|name| name.start == word.start) {
                word.name_end
            } else {
                word.start
            };
            self.omit(kept..word.end);
        }
        if is_enum && name.is_none() {
            self.omit(at..brace);
        } else {
            self.bases(at..brace);
        }
        head.has_body = true;
        if let Some(name) = name.filter(|_| place == Place::Block && self.spec.syntax.classes) {
            self.declare(name.start);
        }
        if is_enum {
            return self.edit_inside(Region::Enumerators, brace);
        }
        let last_part = |name: Word| {
            let parts = (name.start..name.name_end).take_while(|&at| self.kind(at) != Kind::Less);
            parts.last().unwrap_or(name.start)
        };
        self.edit_inside(
            Region::Members(Place::Class(name.map_or(keyword, last_part))),
            brace,
        )
    }

    fn base_clause_end(&self, range: Range<usize>) -> usize {
        let mut at = range.start;
        while at < range.end && !matches!(self.kind(at), Kind::Brace | Kind::Semicolon | Kind::Tag)
        {
            at = self.angles_end(at).unwrap_or(self.skip(at));
        }
        at
    }

    /// Access and `virtual` say nothing about what a class inherits.
    fn bases(&mut self, range: Range<usize>) {
        let mut at = range.start;
        while at < range.end {
            at = match self.kind(at) {
                Kind::Access | Kind::Specifier | Kind::Ellipsis => {
                    self.omit_one(at);
                    at + 1
                }
                Kind::Name | Kind::Scope => {
                    let word = self.word(at);
                    let follows_base = self.before(at) == Kind::Name
                        && !self.looks_like_macro(at - 1)
                        || self.before(at) == Kind::Greater;
                    if follows_base
                        || word.likeness > Likeness::Plain
                            && matches!(self.kind(word.end), Kind::Name | Kind::Access)
                    {
                        self.omit(at..word.end);
                    } else if word.is_invoked() {
                        self.set_aside(word.name_end..word.end);
                    }
                    word.end
                }
                Kind::Type if self.before(at) == Kind::Type => {
                    self.omit_one(at - 1);
                    at + 1
                }
                Kind::TypeOf => {
                    let end = self.name_end(self.skip_call(at));
                    self.set_aside(at..end);
                    self.insert(at, Insert::MadeUp);
                    end
                }
                _ => self.skip(at),
            };
        }
    }

    /// Values are kept only where they name something, and macros among the names go.
    pub(super) fn enumerators(&mut self, range: Range<usize>) {
        let mut at = range.start;
        while at < range.end {
            let next = self.kind(at + 1);
            let is_macro = next == Kind::Paren
                || self.is_alone(at) && next == Kind::Name && self.kind(at + 2) != Kind::Paren;
            if self.kind(at) != Kind::Name || is_macro {
                let end = if is_macro {
                    self.skip_call(at)
                } else {
                    self.skip(at)
                };
                self.set_aside(at..end);
                at = end;
                continue;
            }
            let end = self.value_end(at..range.end);
            self.set_aside(at + 1..end);
            if end < range.end {
                self.set(end, Output::Comma);
            }
            at = end + 1;
        }
    }

    /// `typeof(…)` as the grammar can read it. Gives the index after it.
    pub(super) fn type_of(&mut self, keyword: usize) -> usize {
        let end = self.skip_call(keyword);
        if !self.spec.syntax.classes || end == keyword + 1 {
            self.set_aside(keyword..end);
            self.insert(keyword, Insert::Before("void"));
            return end;
        }
        if self.text(keyword) != b"decltype" {
            self.replace(keyword, "decltype");
        }
        if self.kind(keyword + 2) != Kind::Type {
            let inside = self.inside(keyword + 1);
            let mut last = inside.start;
            while self.value_end(last..inside.end) < inside.end {
                last = self.value_end(last..inside.end) + 1;
            }
            self.set_aside(inside.start..last);
            self.edit(Region::Expression, last..inside.end);
        }
        if self.kind(end) == Kind::Scope {
            self.name_end(end)
        } else {
            end
        }
    }

    /// Of `WRAPPER(type)` the type stays; of any other invocation, the macro's name.
    pub(super) fn unwrap_type(&mut self, word: &Word) {
        let inside = self.inside(word.name_end);
        let is_type = self.is_typed(inside.clone()) || self.name_end(inside.start) == inside.end;
        let nested = self.holds(inside.clone(), |kind| kind.opens());
        if is_type && !nested && !inside.is_empty() && self.value_end(inside.clone()) == inside.end
        {
            self.set_aside(word.start..word.name_end);
            self.omit_brackets(word.name_end);
        } else {
            self.set_aside(word.name_end..word.end);
        }
    }
}
