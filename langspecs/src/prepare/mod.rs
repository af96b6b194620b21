//! The pass before the parse: less text for the grammar, and none that it would stumble over.

mod abridged;
mod brackets;
mod c;
mod comments;
mod editor;
mod go;
mod lexer;
mod locals;
mod prepared;
mod repeats;
mod sites;
mod spec;
mod stream;
#[cfg(test)]
mod tests;
mod token;
mod write;

pub(crate) use abridged::Abridged;
pub(crate) use prepared::{Mark, Prepared};
pub(crate) use spec::PrepareSpec;

use crate::facts::{DefId, FactsBuilder};
use crate::limits::TooMuchCode;
use memchr::memmem;
use spec::Family;
use std::ops::Range;

/// How much of the text before the first token is searched for a generator's notice.
const NOTICE_BYTES: usize = 4096;

/// Prepares a range of the source. What needs no parse, such as includes, macros and
/// directives, goes straight into the facts, under `scope`.
///
/// Under any scope but the file, the range is a run of comments that hold the code.
pub(crate) fn prepare(
    spec: &PrepareSpec,
    range: Range<usize>,
    scope: DefId,
    facts: &mut FactsBuilder,
) -> Result<Prepared, TooMuchCode> {
    let uncommented = (scope != DefId::FILE).then(|| uncomment(facts.source, range.clone()));
    let source = uncommented.as_deref().unwrap_or(facts.source);
    let mut prepared = Prepared::default();
    prepared.text.reserve(range.len() / 2);
    if scope == DefId::FILE {
        let mut lexer = lexer::Lexer::new(spec, source, range.clone());
        lexer.keeps_comments = true;
        let first = lexer.read_until(&mut Vec::new(), |_| true)?;
        let header_end = first.map_or(range.end, |token| token.start as usize);
        facts.facts.generated |= says_generated(&source[range.start..header_end]);
        if spec.family == Family::C {
            comments::Comments::new(spec, source, &lexer.comments, header_end).read_until(
                header_end,
                facts,
                &mut prepared,
            );
        }
    }
    match spec.family {
        Family::C => c::prepare(spec, source, range, scope, facts, &mut prepared)?,
        Family::Go => go::prepare(spec, source, range, facts, &mut prepared)?,
    }
    Ok(prepared)
}

pub(crate) fn says_generated(header: &[u8]) -> bool {
    let header = header[..header.len().min(NOTICE_BYTES)].to_ascii_lowercase();
    let says = |words: &str| memmem::find(&header, words.as_bytes()).is_some();
    says("generated") && (says("do not edit") || says("do not modify") || says("@generated"))
}

/// A copy of the source with spaces for the markers of the comments in `range`.
fn uncomment(source: &[u8], range: Range<usize>) -> Vec<u8> {
    let mut copy = source[..range.end].to_vec();
    let mut at = range.start;
    while let Some(marker) = copy.get(at..at + 2) {
        let closer: &[u8] = match marker {
            b"//" => b"\n",
            b"/*" => b"*/",
            _ => {
                at += 1;
                continue;
            }
        };
        copy[at..at + 2].fill(b' ');
        let Some(found) = memmem::find(&copy[at..], closer) else {
            break;
        };
        at += found;
        if closer.len() == 2 {
            copy[at..at + 2].copy_from_slice(b"\n ");
        }
    }
    copy
}
