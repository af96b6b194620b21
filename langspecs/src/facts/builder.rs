//! Collects the facts of one file, for the extractor and the line scanners alike.

use super::{
    Def, DefId, DefKind, Facts, Import, ImportKind, List, Name, Note, Position, Role, Site, Sym,
    Term, TermId,
};
use crate::LanguageId;
use crate::search::run_at;
use rustc_hash::FxHashMap;
use std::ops::Range;

/// Offsets and ranges are those of the source, after any byte order mark.
pub(crate) struct FactsBuilder<'s> {
    pub facts: Facts,
    pub source: &'s [u8],
    /// The language of the definitions that come next.
    pub language: LanguageId,
    line_starts: Vec<u32>,
    /// Positions are asked for nearly in order, so the search starts at the last line found.
    last_line: std::cell::Cell<usize>,
    syms: FxHashMap<Name, Sym>,
}

impl<'s> FactsBuilder<'s> {
    pub fn new(source: &'s [u8], language: LanguageId) -> Self {
        let breaks = memchr::memchr_iter(b'\n', source).map(|offset| offset as u32 + 1);
        let mut builder = Self {
            facts: Facts::default(),
            source,
            language,
            line_starts: std::iter::once(0).chain(breaks).collect(),
            last_line: 0.into(),
            syms: FxHashMap::with_capacity_and_hasher(source.len() / 64, Default::default()),
        };
        builder.facts.terms.reserve(source.len() / 16);
        builder.sym(b"");
        builder.facts.terms.push(Term::Unknown);
        builder.facts.lists.push(TermId(0));
        builder.define(DefKind::File, Sym::EMPTY, DefId::FILE, 0, 0..source.len());
        builder
    }

    pub fn position(&self, offset: usize) -> Position {
        let offset = offset as u32;
        let starts = &self.line_starts;
        let line = run_at(starts, |&start| start, offset, self.last_line.get());
        self.last_line.set(line);
        Position {
            line: line as u32 + 1,
            column: offset - starts[line],
        }
    }

    /// The first and last line of a range.
    pub fn lines(&self, range: Range<usize>) -> (u32, u32) {
        let last = range.end.saturating_sub(1).max(range.start);
        (self.position(range.start).line, self.position(last).line)
    }

    pub fn sym(&mut self, text: &[u8]) -> Sym {
        let name = Name::of(text);
        *self
            .syms
            .entry(name)
            .or_insert_with(|| match std::str::from_utf8(text) {
                Ok(text) => self.facts.names.push(text, name),
                Err(_) => {
                    let text = String::from_utf8_lossy(text);
                    self.facts.names.push(&text, Name::of(&*text))
                }
            })
    }

    pub fn term(&mut self, term: Term) -> TermId {
        self.facts.terms.push(term);
        TermId(self.facts.terms.len() as u32 - 1)
    }

    pub fn name(&mut self, text: &[u8]) -> TermId {
        let sym = self.sym(text);
        self.term(Term::Name(sym))
    }

    pub fn list(&mut self, items: impl ExactSizeIterator<Item = TermId>) -> List {
        if items.len() == 0 {
            return List::EMPTY;
        }
        let list = List(self.facts.lists.len() as u32);
        self.facts.lists.push(TermId(items.len() as u32));
        self.facts.lists.extend(items);
        list
    }

    /// Adds a definition; [`Self::def_mut`] sets the rest. Children must directly follow a parent.
    pub fn define(
        &mut self,
        kind: DefKind,
        name: Sym,
        parent: DefId,
        name_offset: usize,
        span: Range<usize>,
    ) -> DefId {
        let (first_line, last_line) = self.lines(span);
        let at = self.position(name_offset);
        self.facts.defs.push(Def {
            name,
            kind,
            language: self.language,
            parent,
            at,
            first_line: first_line.min(at.line),
            last_line: last_line.max(at.line),
            ..Def::default()
        });
        DefId(self.facts.defs.len() as u32 - 1)
    }

    pub fn def_mut(&mut self, id: DefId) -> &mut Def {
        &mut self.facts.defs[id.0 as usize]
    }

    /// Sites may come in any order; of two with one position and name, the first stays.
    pub fn site(&mut self, term: TermId, scope: DefId, role: Role, context: TermId, offset: usize) {
        let at = self.position(offset);
        self.facts.sites.push(Site {
            term,
            scope,
            role,
            context,
            at,
        });
    }

    /// A site that calls a bare name, with arguments that are not known.
    pub fn plain_call(&mut self, name: &[u8], scope: DefId, offset: usize) {
        let term = self.name(name);
        self.site(term, scope, Role::Callee, TermId::UNKNOWN, offset);
    }

    /// `words` are the path, the item and the alias.
    pub fn import(&mut self, kind: ImportKind, words: [&[u8]; 3], scope: DefId, offset: usize) {
        let [path, item, alias] = words.map(|word| self.sym(word));
        let at = self.position(offset);
        self.facts.imports.push(Import {
            kind,
            path,
            item,
            alias,
            scope,
            at,
        });
    }

    pub fn note(&mut self, def: DefId, key: &[u8], value: &[u8], offset: usize) {
        let note = Note {
            def,
            key: self.sym(key),
            value: self.sym(value),
            at: self.position(offset),
        };
        self.facts.notes.push(note);
    }

    pub fn unread(&mut self, range: Range<usize>) {
        let lines = self.lines(range);
        self.facts.unread.push(lines);
    }

    pub fn finish(self) -> Facts {
        let mut facts = self.facts;
        facts.sites.sort_by_key(|site| site.at);
        facts
            .sites
            .dedup_by_key(|site| (site.at, facts.terms[site.term.0 as usize].sym()));
        facts.notes.sort_by_key(|note| note.def);
        facts.notes.dedup();
        facts.unread.sort_unstable();
        facts.unread.dedup_by(|next, kept| {
            let touches = next.0 <= kept.1 + 1;
            if touches {
                kept.1 = kept.1.max(next.1);
            }
            touches
        });
        facts.drop_unused();
        facts.assign_identities();
        facts
    }
}
