//! The text that a grammar sees, and the way back from it to the source.

use crate::facts::{Def, DefFlags, DefId, DefKind, FactsBuilder, Position};
use crate::search::run_at;
use std::ops::Range;

/// Stands where the grammar wants a name and the source has none that it can read.
pub(super) const MADE_UP_NAME: &str = "$";

#[derive(Default)]
pub(crate) struct Prepared {
    /// Source bytes may appear in it twice, out of order or not at all.
    pub text: Vec<u8>,
    /// Ascending starts of runs, in the text and in the source.
    runs: Vec<(u32, u32)>,
    /// Ascending text offsets at which the text splits into passages that parse by themselves.
    pub cuts: Vec<usize>,
    /// By ascending text offset.
    pub marks: Vec<(usize, Mark)>,
    /// Source ranges that hold another language: the spec's `embeds`.
    pub embedded: Vec<Range<usize>>,
    /// The indices of the sites that were read from dropped text.
    pub(super) loose_sites: Range<usize>,
    /// The source offsets of names that were dropped as repeats, each after that of the first.
    pub(super) repeats: Vec<(u32, u32)>,
    /// Objective-C has been written as C++.
    pub(super) is_lowered: bool,
    pub(super) has_made_up_names: bool,
}

/// The source ranges of a note's key and value.
pub(crate) type SourceNote = (Range<usize>, Range<usize>);

/// Something taken out of the text that describes the next definition named after it.
pub(crate) enum Mark {
    Flags(DefFlags),
    Note(SourceNote),
    /// The source range of a macro in a function's head.
    Macro(Range<usize>),
}

impl Prepared {
    /// Appends a stretch of the source.
    pub fn copy(&mut self, source: &[u8], range: Range<usize>) {
        self.write(&source[range.clone()], range.start);
    }

    /// Appends bytes that stand for the source from `origin` on.
    pub fn write(&mut self, bytes: &[u8], origin: usize) {
        let (start, origin) = (self.text.len() as u32, origin as u32);
        let continues = |&(text, source): &(u32, u32)| source + (start - text) == origin;
        if !self.runs.last().is_some_and(continues) {
            self.runs.push((start, origin));
        }
        self.text.extend_from_slice(bytes);
    }

    /// The source offset of a byte of the text. `hint` speeds up look-ups that lie close together.
    pub fn origin(&self, offset: usize, hint: &mut usize) -> usize {
        let offset = offset as u32;
        let runs = &self.runs;
        *hint = run_at(runs, |run| run.0, offset, *hint);
        runs.get(*hint)
            .map_or(0, |&(text, source)| (source + (offset - text)) as usize)
    }

    /// Describes the next definition that the text will name.
    pub(super) fn mark(&mut self, mark: Mark) {
        self.marks.push((self.text.len(), mark));
    }

    pub(super) fn is_passage_longer(&self, bytes: usize) -> bool {
        self.text.len() - self.cuts.last().unwrap_or(&0) > bytes
    }

    /// After the parse, mends what the prepared text has made the facts say.
    pub fn finish(&self, builder: &mut FactsBuilder) {
        self.place_loose_sites(builder);
        super::repeats::copy_sites(&self.repeats, builder);
        if self.is_lowered {
            super::c::raise(builder);
        }
        if self.has_made_up_names || self.is_lowered {
            let facts = &mut builder.facts;
            let mut sites = std::mem::take(&mut facts.sites);
            sites.retain(|site| {
                facts
                    .term(site.term)
                    .sym()
                    .is_some_and(|sym| facts.text(sym) != MADE_UP_NAME)
            });
            facts.sites = sites;
        }
    }

    /// Gives each site of dropped text the innermost definition around it.
    fn place_loose_sites(&self, builder: &mut FactsBuilder) {
        let facts = &mut builder.facts;
        let sites = &mut facts.sites[self.loose_sites.clone()];
        if sites.is_empty() {
            return;
        }
        sites.sort_by_key(|site| site.at);
        let encloses = |kind| !matches!(kind, DefKind::Macro | DefKind::Using | DefKind::File);
        let mut defs: Vec<_> = facts
            .defs
            .iter()
            .zip(0..)
            .filter(|(def, _)| encloses(def.kind))
            .collect();
        // Only the name has a column, so what comes before it on its line counts as outside.
        let start = |def: &Def| match def.at.line == def.first_line {
            true => def.at,
            false => Position {
                line: def.first_line,
                column: 0,
            },
        };
        defs.sort_by_key(|(def, _)| start(def));
        let mut later = defs.into_iter().peekable();
        let mut open = Vec::new();
        for site in sites {
            let line = site.at.line;
            open.extend(std::iter::from_fn(|| {
                later.next_if(|(def, _)| start(def) <= site.at)
            }));
            while open.pop_if(|(def, _)| def.last_line < line).is_some() {}
            if let Some(&(_, id)) = open.last() {
                site.scope = DefId(id);
            }
        }
    }

    pub fn passages(&self) -> impl Iterator<Item = Range<usize>> {
        let starts = std::iter::once(0).chain(self.cuts.iter().copied());
        let ends = self.cuts.iter().copied().chain([self.text.len()]);
        starts.zip(ends).map(|(start, end)| start..end)
    }
}
