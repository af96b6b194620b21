//! Declarations: one type and one name stay, and the macros around them go.

use super::names::{Likeness, Word};
use super::{Editor, Place};
use crate::prepare::stream::Insert;
use crate::prepare::token::{Flags, Kind};
use smallvec::SmallVec;
use std::ops::Range;

/// A declaration with more names before its declarator is a run of macros.
const MOST_WORDS: usize = 24;

/// What has been read of a declaration before its declarator.
#[derive(Default)]
pub(super) struct Head {
    pub start: usize,
    pub words: SmallVec<Word, 4>,
    /// A keyword has given the type.
    pub typed: bool,
    /// How many words come before the first `*` or `&`, and before the last.
    pub pointers: Option<(usize, usize)>,
    /// A keyword has been read.
    pub specified: bool,
    pub is_typedef: bool,
    /// The type is a class or enum with a body.
    pub has_body: bool,
}

impl Head {
    pub fn has_type(&self) -> bool {
        self.typed
            || self.pointers.is_some()
            || self.words.len() > 1
            || self
                .words
                .iter()
                .any(|word| word.likeness != Likeness::Certain || word.is_invoked())
    }
}

impl Editor<'_, '_> {
    /// Edits the declaration at the start of a range, and gives the index after it.
    pub(super) fn declaration(&mut self, range: Range<usize>, place: Place) -> usize {
        let mut head = Head {
            start: range.start,
            ..Head::default()
        };
        let mut at = range.start;
        while at < range.end {
            if head.is_typedef
                && self.kind(at) == Kind::Type
                && self.kind(at + 1) == Kind::Semicolon
            {
                self.tokens[at].kind = Kind::Name;
            }
            let kind = self.kind(at);
            let starts_anew = matches!(
                kind,
                Kind::Template
                    | Kind::Typedef
                    | Kind::Extern
                    | Kind::Namespace
                    | Kind::Using
                    | Kind::Access
                    | Kind::Assert
                    | Kind::Interface
                    | Kind::InterfaceEnd
                    | Kind::Property
            );
            let only_macros = !head.words.is_empty() && !head.specified && head.pointers.is_none();
            let follows_macro = kind == Kind::Specifier
                && self.has(at, Flags::LINE)
                && head
                    .words
                    .last()
                    .is_some_and(|word| word.likeness >= Likeness::CapitalWords);
            if only_macros && (starts_anew || follows_macro) || head.words.len() > MOST_WORDS {
                self.drop_words(&head.words);
                return at;
            }
            if head.has_body && self.has(at, Flags::LINE) && kind != Kind::Name && kind.is_word() {
                break;
            }
            at = match kind {
                Kind::Name | Kind::Scope | Kind::Tilde | Kind::Operator => {
                    let word = self.word(at);
                    if self.before(word.name_end) == Kind::Scope
                        && self.kind(word.name_end) == Kind::Star
                    {
                        self.omit(at..word.name_end);
                    } else if word.is_invoked()
                        && let Some(end) = self.invoked(&mut head, word, range.end, place)
                    {
                        return end;
                    } else {
                        head.words.push(word);
                    }
                    word.end
                }
                Kind::Star | Kind::Ampersand | Kind::And => {
                    let count = head.words.len();
                    head.pointers = Some((head.pointers.map_or(count, |(first, _)| first), count));
                    at + 1
                }
                Kind::Using if at > range.start => return self.using(at..range.end),
                Kind::Ellipsis => at + 1,
                Kind::Paren
                    if self.name_end(at + 1) == self.mate(at)
                        && self.kind(self.skip(at)) == Kind::Paren
                        && head.has_type() =>
                {
                    // `(name)(…)`, as written to keep a macro of that name away.
                    self.settle_type(&head);
                    self.omit_brackets(at);
                    return self.function(
                        &head,
                        self.word(at + 1),
                        self.skip(at)..range.end,
                        place,
                    );
                }
                _ => match self.keyword(&mut head, at..range.end, place) {
                    Some(next) => next,
                    None => break,
                },
            };
        }
        self.variables(head, at.min(range.end)..range.end, place)
    }

    /// Reads the keyword at the start of a range, if it is part of a head.
    fn keyword(&mut self, head: &mut Head, range: Range<usize>, place: Place) -> Option<usize> {
        let at = range.start;
        if matches!(
            self.kind(at),
            Kind::Type | Kind::TypeOf | Kind::Tag | Kind::Enum
        ) {
            self.drop_words(&std::mem::take(&mut head.words));
        }
        let next = match self.kind(at) {
            Kind::Specifier => at + 1,
            Kind::Extern => at + 1 + usize::from(self.kind(at + 1) == Kind::Text),
            Kind::Typedef => {
                head.is_typedef = true;
                at + 1
            }
            Kind::Template => self.template_head(at),
            Kind::Requires => {
                let end = self.constraint_end(at);
                self.set_aside(at..end);
                end
            }
            Kind::Type => {
                head.typed = true;
                at + 1
            }
            Kind::TypeOf => {
                head.typed = true;
                self.type_of(at)
            }
            Kind::Tag | Kind::Enum => {
                head.typed = true;
                self.tag(head, range, place)
            }
            _ => return None,
        };
        // After `template <…>`, a macro still starts the declaration.
        head.specified |= self.kind(at) != Kind::Template;
        Some(next)
    }

    pub(super) fn drop_words(&mut self, words: &[Word]) {
        words
            .iter()
            .for_each(|word| self.set_aside(word.start..word.end));
    }

    /// Keeps of the words one for the type, if no keyword gave it.
    pub(super) fn settle_type(&mut self, head: &Head) {
        let before_pointer = head
            .pointers
            .map_or(head.words.len(), |(first, _)| first.min(head.words.len()));
        let rank = |word: &Word| {
            let text = self.text(word.start);
            let spelled_as_type = !word.is_simple()
                || matches!(
                    text,
                    [b'A'..=b'Z', ..] | [.., b'_', b't'] | [.., b'0'..=b'9']
                );
            let likeness = if word.is_invoked() {
                Likeness::Invoked
            } else {
                word.likeness
            };
            // Of two sure macros, a calling convention comes second.
            let order = if likeness == Likeness::Certain {
                word.start
            } else {
                0
            };
            (likeness, !spelled_as_type, order)
        };
        let candidates = head.words[..before_pointer].iter().enumerate().rev();
        let chosen = match before_pointer {
            _ if head.typed => None,
            1 => Some(0),
            _ => candidates
                .min_by_key(|(_, word)| rank(word))
                .map(|(index, _)| index),
        };
        for (index, word) in head.words.iter().enumerate() {
            if Some(index) != chosen {
                self.set_aside(word.start..word.end);
            } else if word.is_invoked() {
                self.unwrap_type(word);
            }
        }
    }

    /// Takes out of the words the one that is declared.
    fn take_name(&self, head: &mut Head) -> Option<Word> {
        let first = match head.pointers {
            Some((_, last)) => last,
            None if head.typed => 0,
            None => {
                let surely_macros = head
                    .words
                    .iter()
                    .take_while(|word| word.likeness == Likeness::Certain);
                let most = head
                    .words
                    .iter()
                    .filter(|word| !word.is_invoked())
                    .count()
                    .saturating_sub(2);
                surely_macros.count().min(most) + 1
            }
        };
        let candidates = head.words.iter().enumerate().skip(first).rev();
        let plain = candidates.filter(|(_, word)| !word.is_invoked());
        let (index, word) = plain.min_by_key(|(_, word)| word.likeness)?;
        let is_attribute = head.has_body
            && matches!(self.kind(head.start), Kind::Tag | Kind::Enum)
            && word.likeness >= Likeness::Reserved;
        (!is_attribute).then(|| head.words.remove(index))
    }

    /// Ends a declaration whose head has not met a function's name.
    fn variables(&mut self, mut head: Head, rest: Range<usize>, place: Place) -> usize {
        let at = rest.start;
        let in_list = matches!(place, Place::Parameter | Place::Type);
        let grouped = self.kind(at) == Kind::Paren && !rest.is_empty();
        let only_macros = !head.specified && head.pointers.is_none() && !grouped && !in_list;
        if only_macros && !head.words.is_empty() {
            let ends = rest.is_empty()
                || self.has(at, Flags::LINE)
                    && !matches!(
                        self.kind(at),
                        Kind::Assign | Kind::Semicolon | Kind::Square | Kind::Comma | Kind::Brace
                    );
            if ends
                || head.words.len() == 1
                    && self.kind(at) != Kind::Colon
                    && self.kind(head.start) != Kind::Template
            {
                self.drop_words(&head.words);
                return at;
            }
        }
        let name = (!grouped && place != Place::Type)
            .then(|| self.take_name(&mut head))
            .flatten();
        if name.is_none()
            && (self.kind(at) == Kind::Assign && place == Place::Parameter
                || self.kind(at) == Kind::Colon && !in_list)
        {
            self.insert(at, Insert::MadeUp);
        }
        self.settle_type(&head);
        if let Some(name) = name {
            self.declared(&head, name.start, place);
            if self.kind(head.start) == Kind::Template && self.is_instance(head.start) {
                return self.instance(head.start..rest.end, name);
            }
        }
        self.declarators(rest, place)
    }

    pub(super) fn declared(&mut self, head: &Head, name: usize, place: Place) {
        match place {
            Place::Block | Place::Parameter => self.declare(name),
            Place::File | Place::Class(_) => self.mark(head.start, name),
            _ => {}
        }
    }
}
