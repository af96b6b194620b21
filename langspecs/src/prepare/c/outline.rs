//! The declarations of a file or class, and the cuts between them.

use super::{Editor, Place};
use crate::prepare::prepared::Prepared;
use crate::prepare::token::{Flags, Kind};
use std::ops::Range;

/// Deeper namespaces are not cut in, since each cut repeats their heads.
const DEEPEST_CUT: usize = 16;
/// A longer head of a namespace or friend is broken code.
const LONGEST_HEAD: usize = 48;

impl Editor<'_, '_> {
    pub(super) fn write_file(&mut self, prepared: &mut Prepared) {
        let count = self.tokens.len();
        // The heads of the namespaces around `at`, each up to its brace.
        let mut scopes: Vec<Range<usize>> = Vec::new();
        let mut at = 0;
        while at < count {
            let start = at;
            let end = scopes.last().map_or(count, |head| self.mate(head.end - 1));
            if at == end {
                scopes.pop();
                at += 1;
            } else if let Some(brace) = self.scope_head(at) {
                at = brace + 1;
                scopes.push(start..at);
            } else {
                if scopes.len() <= DEEPEST_CUT
                    && prepared.is_passage_longer(self.spec.passage_bytes)
                {
                    self.cut(&scopes, prepared);
                }
                at = self.member(at..end, Place::File);
                if self.spec.syntax.classes {
                    self.template_arguments(start..at);
                }
            }
            prepared.write_tokens(&mut self.stream, start..at);
        }
    }

    fn cut(&mut self, scopes: &[Range<usize>], prepared: &mut Prepared) {
        for head in scopes.iter().rev() {
            let closer = self.mate(head.end - 1);
            prepared.write_tokens(&mut self.stream, closer..closer + 1);
        }
        prepared.cuts.push(prepared.text.len());
        for head in scopes {
            prepared.write_tokens(&mut self.stream, head.clone());
        }
    }

    /// The brace of the namespace or `extern "C"` block that starts here.
    fn scope_head(&mut self, start: usize) -> Option<usize> {
        let keyword = match (self.kind(start), self.kind(start + 1)) {
            (Kind::Extern, Kind::Text) => {
                return Some(start + 2).filter(|&at| self.kind(at) == Kind::Brace);
            }
            (Kind::Namespace, _) => start,
            (Kind::Specifier, Kind::Namespace) => start + 1,
            _ => return None,
        };
        let ends =
            |kind: Kind| kind.closes() || matches!(kind, Kind::Brace | Kind::Semicolon | Kind::End);
        let brace = self.find(keyword..keyword + LONGEST_HEAD, ends);
        if self.kind(brace) != Kind::Brace {
            return None;
        }
        // Macros can stand before the name and after it.
        let mut words = Vec::new();
        let mut at = keyword + 1;
        while at < brace {
            let word = self.word(at);
            at = word.end;
            words.push(word);
        }
        let name = words
            .iter()
            .enumerate()
            .min_by_key(|(_, word)| word.likeness)
            .map(|(index, _)| index);
        for (index, word) in words.iter().enumerate() {
            let kept = if Some(index) == name {
                word.name_end
            } else {
                word.start
            };
            self.omit(kept..word.end);
        }
        Some(brace)
    }

    pub(super) fn members(&mut self, range: Range<usize>, place: Place) {
        let mut at = range.start;
        while at < range.end {
            at = self.member(at..range.end, place);
        }
    }

    /// Edits the first declaration of a range, and gives the index after it.
    pub(super) fn member(&mut self, range: Range<usize>, place: Place) -> usize {
        let (checkpoint, inserts) = (self.scopes.checkpoint(), self.inserts.len());
        let start = range.start;
        let end = self
            .member_end(range.clone(), place)
            .clamp(start + 1, range.end);
        self.scopes.restore(checkpoint);
        self.repeats.forget();
        if !self.is_fresh(start..end) {
            self.inserts.truncate(inserts);
            self.omit(start..end);
        }
        end
    }

    fn member_end(&mut self, range: Range<usize>, place: Place) -> usize {
        let start = range.start;
        let statement_end = |editor: &Self| editor.until(range.clone(), Kind::Semicolon) + 1;
        let dropped_end = match self.kind(start) {
            Kind::Semicolon | Kind::Comma => start + 1,
            Kind::Access => self.access_end(start),
            // `signals:` and its kin.
            Kind::Name
                if self.kind(start + 1) == Kind::Colon
                    && self.kind(start + 2) != Kind::Number
                    && (place == Place::File
                        || self.has(start + 2, Flags::LINE)
                        || self.kind(start + 3) != Kind::Semicolon) =>
            {
                start + 2
            }
            Kind::Interface => return self.interface(range),
            Kind::Template | Kind::Extern if self.is_class_instance(start) => {
                let end = statement_end(self).min(range.end);
                self.set_aside(start..end);
                return end;
            }
            Kind::Import if self.text(start) == b"@class" => return self.forward_classes(range),
            Kind::Assert | Kind::Assembly | Kind::Import => {
                let end = statement_end(self).min(range.end);
                self.set_aside(start..end);
                return end;
            }
            Kind::Specifier if let Some(end) = self.friend_end(range.clone()) => end,
            Kind::Namespace | Kind::Using => return self.using(range),
            _ if self.is_data(start) => {
                let end = self.data_end(range);
                self.set_aside(start..end);
                return end;
            }
            _ => return self.declaration(range, place),
        };
        self.omit(start..dropped_end);
        dropped_end
    }

    fn is_class_instance(&self, start: usize) -> bool {
        self.is_instance(start) && (start + 1..start + 3).any(|at| self.kind(at) == Kind::Tag)
    }

    /// The index after a friend that has no body, and so declares nothing.
    fn friend_end(&self, range: Range<usize>) -> Option<usize> {
        if self.text(range.start) != b"friend" {
            return None;
        }
        let end = self
            .level(range)
            .take(LONGEST_HEAD)
            .find(|&at| matches!(self.kind(at), Kind::Semicolon | Kind::Brace))?;
        (self.kind(end) == Kind::Semicolon).then_some(end + 1)
    }

    fn access_end(&self, start: usize) -> usize {
        let colon = (start + 1..start + 3).find(|&at| self.kind(at) == Kind::Colon);
        colon.unwrap_or(start) + 1
    }

    /// Whether values or statements start here, as in a file made to be included in other code.
    fn is_data(&self, start: usize) -> bool {
        match self.kind(start) {
            Kind::Name => matches!(
                self.kind(start + 1),
                Kind::Comma
                    | Kind::Assign
                    | Kind::Dot
                    | Kind::Arrow
                    | Kind::Binary
                    | Kind::Update
                    | Kind::Text
            ),
            Kind::Brace
            | Kind::Dot
            | Kind::Arrow
            | Kind::Square
            | Kind::Additive
            | Kind::Ampersand => true,
            Kind::If
            | Kind::For
            | Kind::Case
            | Kind::Jump
            | Kind::Return
            | Kind::Joint
            | Kind::Catch => true,
            kind => kind.is_literal(),
        }
    }

    /// Data ends with a semicolon, or before a line that starts a declaration.
    pub(super) fn data_end(&self, range: Range<usize>) -> usize {
        let ends = |&at: &usize| {
            let starts =
                at > range.start && self.has(at, Flags::LINE) && self.starts_declaration(at);
            starts || self.kind(at) == Kind::Semicolon
        };
        self.level(range.clone()).find(ends).unwrap_or(range.end)
    }
}
