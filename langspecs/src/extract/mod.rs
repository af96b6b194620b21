//! The one extractor: prepares a file, parses it passage by passage, and applies its rules.

mod calls;
mod construction;
mod definitions;
mod expressions;
mod fields;
mod imports;
mod locals;
mod members;
mod names;
mod nested;
mod notes;
mod patterns;
mod scopes;
mod signatures;
mod variables;
mod walker;

use crate::facts::{DefFlags, DefId, DefKind, Facts, FactsBuilder, Sym};
use crate::limits::{self, TooMuchCode};
use crate::parse;
use crate::prepare::{Abridged, Prepared, prepare, says_generated};
use crate::{LanguageId, Languages, scan};
use std::ops::Range;
use walker::{FileState, Walker};

const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";
/// As in git, a zero byte this near the start makes a file binary.
const BINARY_PROBE: usize = 8000;
const HEADER_BYTES: usize = 512;
/// No one writes lines of this mean length.
const MINIFIED_LINE: usize = 500;

impl Languages {
    /// The facts of a file, or `None` if its content is binary or in no known language.
    pub fn extract(&self, path: &str, bytes: &[u8]) -> Option<Facts> {
        let source = bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(bytes);
        if memchr::memchr(0, &source[..source.len().min(BINARY_PROBE)]).is_some() {
            return None;
        }
        let language = self.detect(path, source)?;
        let facts = self.read_file(source, language);
        Some(facts.unwrap_or_else(|TooMuchCode| refused(source, language)))
    }

    /// Parses the untouched bytes with the stock grammar and the system allocator, as a yardstick.
    pub fn bare_parse(&self, language: LanguageId, bytes: &[u8]) {
        if let Some(grammar) = self.get(language).tree_sitter() {
            parse::bare_parse(&grammar, bytes);
        }
    }

    fn read_file(&self, source: &[u8], language: LanguageId) -> Result<Facts, TooMuchCode> {
        (source.len() <= limits::MOST_BYTES).ok_or(TooMuchCode)?;
        let mut facts = FactsBuilder::new(source, language);
        self.read(0..source.len(), DefId::FILE, &mut facts)?;
        limits::check_facts(&facts.facts)?;
        Ok(facts.finish())
    }

    fn read(
        &self,
        range: Range<usize>,
        scope: DefId,
        facts: &mut FactsBuilder,
    ) -> Result<(), TooMuchCode> {
        let language = self.get(facts.language);
        let Ok(reading) = language.reading() else {
            facts.unread(range);
            return Ok(());
        };
        if let Some(spec) = &reading.scan {
            limits::check_text(facts.source)?;
            scan::scan(spec, facts);
        }
        let Some(syntax) = &reading.syntax else {
            return Ok(());
        };
        let prepared = match &reading.prepare {
            Some(spec) => prepare(spec, range, scope, facts)?,
            None => {
                facts.facts.generated |= looks_generated(&facts.source[range.clone()]);
                let mut untouched = Prepared::default();
                untouched.copy(facts.source, range);
                untouched
            }
        };
        limits::check_text(&prepared.text)?;
        limits::check_facts(&facts.facts)?;
        if scope == DefId::FILE
            && let Some(inner) = language.embeds.as_deref().and_then(|name| self.named(name))
        {
            self.read_embedded(&prepared.embedded, inner, facts)?;
        }
        let mut abridged = Abridged::default();
        let mut state = FileState::new(scope);
        for passage in prepared
            .passages()
            .filter(|passage| !prepared.text[passage.clone()].trim_ascii().is_empty())
        {
            let input = reading.prepare.as_ref().map(|spec| {
                abridged.fill(spec, &prepared.text, passage.clone());
                &abridged
            });
            match parse::parse(&syntax.grammar, &prepared.text, passage.clone(), input) {
                Some(tree) => Walker::new(syntax, &tree, &prepared, &mut state, facts).run(),
                None => {
                    let [start, last] = [passage.start, passage.end - 1]
                        .map(|offset| prepared.origin(offset, &mut 0));
                    facts.unread(start..last + 1);
                    facts.facts.hit_limit = true;
                }
            }
        }
        prepared.finish(facts);
        Ok(())
    }

    /// All the embedded code of a file shares one scope.
    fn read_embedded(
        &self,
        ranges: &[Range<usize>],
        inner: LanguageId,
        facts: &mut FactsBuilder,
    ) -> Result<(), TooMuchCode> {
        let (Some(first), Some(last)) = (ranges.first(), ranges.last()) else {
            return Ok(());
        };
        let outer = std::mem::replace(&mut facts.language, inner);
        let scope = facts.define(
            DefKind::Embedded,
            Sym::EMPTY,
            DefId::FILE,
            first.start,
            first.start..last.end,
        );
        facts.def_mut(scope).flags = DefFlags::HIDDEN;
        for range in ranges {
            self.read(range.clone(), scope, facts)?;
        }
        facts.language = outer;
        Ok(())
    }
}

/// The facts of a file of which no line was read.
fn refused(source: &[u8], language: LanguageId) -> Facts {
    let breaks = memchr::memchr_iter(b'\n', &source[..source.len() - 1]).count();
    let last_line = u32::try_from(breaks + 1).unwrap_or(u32::MAX);
    let mut builder = FactsBuilder::new(b"", language);
    builder.def_mut(DefId::FILE).last_line = last_line;
    builder.facts.unread.push((1, last_line));
    builder.facts.hit_limit = true;
    builder.finish()
}

/// Whether a file says near its top that a program wrote it, or is minified.
fn looks_generated(source: &[u8]) -> bool {
    let lines = memchr::memchr_iter(b'\n', source).count() + 1;
    says_generated(&source[..source.len().min(HEADER_BYTES)])
        || source.len() / lines > MINIFIED_LINE
}
