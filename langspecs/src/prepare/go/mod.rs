//! Go: directives and the cgo preamble out of the comments, and bodies cut down to what names.

mod declarations;
mod operands;
mod statements;
mod values;

use super::comments::Comments;
use super::editor::{self, DEEPEST_EDIT};
use super::lexer::Lexer;
use super::prepared::Prepared;
use super::spec::PrepareSpec;
use super::token::Kind;
use crate::facts::{DefId, FactsBuilder};
use crate::limits::TooMuchCode;
use std::ops::Range;

pub(super) fn prepare(
    spec: &PrepareSpec,
    source: &[u8],
    range: Range<usize>,
    facts: &mut FactsBuilder,
    prepared: &mut Prepared,
) -> Result<(), TooMuchCode> {
    let mut tokens = Vec::with_capacity(range.len() / 4);
    let mut lexer = Lexer::new(spec, source, range);
    lexer.read_until(&mut tokens, |_| false)?;
    let first_loose = facts.facts.sites.len();
    let mut editor = Editor::new(spec, source, tokens, DefId::FILE, facts, Go);
    let header_end = editor
        .tokens
        .first()
        .map_or(usize::MAX, |token| token.start as usize);
    let mut comments = Comments::new(spec, source, &lexer.comments, header_end);
    let (mut start, count) = (0, editor.tokens.len());
    while start < count {
        let end = editor.until(start..count, Kind::Semicolon);
        if prepared.is_passage_longer(spec.passage_bytes) {
            prepared.cuts.push(prepared.text.len());
        }
        comments.read_until(editor.tokens[start].start as usize, editor.facts, prepared);
        editor.repeats.forget();
        match editor.kind(start) {
            Kind::Import => comments.find_preambles(&editor, start..end, prepared),
            Kind::Function => drop(editor.function(start..end)),
            Kind::Variable => {
                editor.resolve(start..end);
                editor.value(start..end);
            }
            _ => editor.drop_tags(start..end),
        }
        prepared.write_tokens(&mut editor, start..end + 1);
        start = end + 1;
    }
    comments.read_until(usize::MAX, editor.facts, prepared);
    prepared.repeats = editor.repeats.pairs;
    prepared.loose_sites = first_loose..editor.facts.facts.sites.len();
    Ok(())
}

/// Go needs no state of its own.
struct Go;

type Editor<'a, 'f> = editor::Editor<'a, 'f, Go>;

impl Editor<'_, '_> {
    /// Edits a range one level deeper, or keeps it whole. Says whether it was edited.
    fn nested(&mut self, range: Range<usize>, edit: impl FnOnce(&mut Self)) -> bool {
        if self.depth >= DEEPEST_EDIT {
            for at in range {
                self.resolve_name(at);
                self.need(at);
            }
            return false;
        }
        self.depth += 1;
        edit(self);
        self.depth -= 1;
        true
    }
}
