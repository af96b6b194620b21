//! Follows an anchor to the code that it was stamped on.

use super::anchors::{Anchor, Place};
use super::node;
use super::source::Sources;
use crate::error::Result;
use crate::graph::id::split;
use crate::graph::{Graph, Symbol};
use crate::workspace::text::hash;

/// How far up or down a span is looked for in a file that has no symbols.
const MAX_BLIND_SHIFT: u32 = 2000;
/// Each place that is tried costs a hash of the span, so a long one is looked for less far.
const MAX_BLIND_BYTES: usize = 32 << 20;
/// How many lines of attributes or return type may stand above a definition's name.
const MAX_LINES_BEFORE_NAME: u32 = 8;
/// From this likeness on, a new name at a vanished symbol's place is offered.
const LIKE_NAMES: f64 = 0.8;

/// What became of an anchor's code.
pub(super) enum Trace {
    /// The same text; `moved` if its place or its ID is another.
    Same {
        now: Anchor,
        moved: bool,
    },
    Changed(Anchor),
    ChangedElsewhere(Anchor),
    Lost,
}

pub(super) fn trace(graph: &Graph, sources: &mut Sources, anchor: &Anchor) -> Result<Trace> {
    let Anchor { node, place, .. } = anchor;
    if !graph.has_file(&place.file) && sources.exists(&place.file) {
        return trace_lines(sources, anchor);
    }

    let (here, elsewhere): (Vec<_>, Vec<_>) = graph
        .namesakes(node)
        .into_iter()
        .partition(|symbol| symbol.file == place.file);
    // An unchanged twin in another file must not hide a change in this one.
    let candidates = if here.is_empty() { &elsewhere } else { &here };
    let mut same = Vec::new();
    for symbol in candidates {
        same.extend(find_text(sources, anchor, symbol)?.map(|start| (symbol, start)));
    }
    let stands_here = here
        .iter()
        .any(|symbol| symbol.id == *node && symbol.start == place.start);
    let found = if stands_here {
        same.iter().find(|(symbol, _)| symbol.id == *node)
    } else if here.is_empty() {
        same.iter()
            .find(|(symbol, _)| same.len() == 1 || symbol.id == *node)
    } else {
        same.iter()
            .min_by_key(|(symbol, start)| (symbol.id != *node, start.abs_diff(place.start)))
    };
    // A prototype that outlives its function does not take over the anchor.
    let heir = heir(anchor, candidates).filter(|symbol| !graph.node(symbol.node).declared_only);
    Ok(match (found, heir) {
        (Some(&(symbol, start)), _) => {
            let moved = here.is_empty() || start != place.start || changed_id(node, &symbol.id);
            Trace::Same {
                now: sources.stamp(symbol)?,
                moved,
            }
        }
        (None, Some(symbol)) if here.is_empty() => Trace::ChangedElsewhere(sources.stamp(symbol)?),
        (None, Some(symbol)) => Trace::Changed(sources.stamp(symbol)?),
        (None, None) => Trace::Lost,
    })
}

/// The usual case, which is told without naming every namesake in the tree.
pub(super) fn is_untouched(graph: &Graph, sources: &mut Sources, anchor: &Anchor) -> Result<bool> {
    let Anchor {
        node,
        place,
        code_hash,
        ..
    } = anchor;
    let Some(file) = graph.file_id(&place.file) else {
        return Ok(false);
    };
    // The answer is remembered for this graph, so it must be about the bytes that the graph saw.
    let source = sources.get(&place.file)?;
    let in_file = graph
        .nodes_in(file)
        .filter(|_| source.fingerprint() == graph.file(file).hash);
    let mut at_place =
        in_file.filter(|node| (node.first_line, node.last_line) == (place.start, place.end));
    Ok(at_place.any(|found| graph.id(found.id) == *node)
        && source.hash(place.start, place.end) == *code_hash)
}

/// The one of `symbols` that the anchor means although its text has changed. A symbol that has
/// vanished does not pass its anchor to an overload, or to a member of the same name.
fn heir<'s>(anchor: &Anchor, symbols: &'s [Symbol]) -> Option<&'s Symbol> {
    let parts = split(&anchor.node);
    let had_twin_in_file =
        !parts.overload.is_empty() || parts.order.is_some_and(|(_, count)| count.is_some());
    let is_meant = |symbol: &&Symbol| {
        node::base(&symbol.id) == node::base(&anchor.node) || overlaps(symbol, &anchor.place)
    };
    let mut meant = symbols.iter().filter(is_meant);
    let only = meant
        .next()
        .filter(|_| meant.next().is_none() && !had_twin_in_file);
    symbols
        .iter()
        .find(|symbol| symbol.id == anchor.node)
        .or(only)
}

fn overlaps(symbol: &Symbol, place: &Place) -> bool {
    symbol.file == place.file && symbol.start <= place.end && place.start <= symbol.end
}

/// The line on which `symbol` still has the stamped text. The Go implementation stamped from
/// the line of the name on, and in some languages that line alone.
fn find_text(sources: &mut Sources, anchor: &Anchor, symbol: &Symbol) -> Result<Option<u32>> {
    let Anchor {
        place, code_hash, ..
    } = anchor;
    let source = sources.get(&symbol.file)?;
    if source.hash(symbol.start, symbol.end) == *code_hash {
        return Ok(Some(symbol.start));
    }
    let holds_name = |&line: &u32| {
        memchr::memmem::find(source.lines(line, line), symbol.name.as_bytes()).is_some()
    };
    let mut head =
        (symbol.start..=symbol.end.min(symbol.start + MAX_LINES_BEFORE_NAME)).filter(holds_name);
    Ok(if place.start == place.end {
        head.find(|&line| source.hash(line, line) == *code_hash)
    } else {
        head.find(|&line| {
            line == place.start
                && place.end >= symbol.end
                && source.hash(line, place.end) == *code_hash
        })
    })
}

/// Checks the span as stored, in a file that this build or these settings do not index.
fn trace_lines(sources: &mut Sources, anchor: &Anchor) -> Result<Trace> {
    let Anchor {
        place, code_hash, ..
    } = anchor;
    let source = sources.get(&place.file)?;
    let end = |start: u32| start.saturating_add(place.end - place.start);
    let at = |start| Anchor {
        place: Place {
            start,
            end: end(start),
            ..place.clone()
        },
        code_hash: source.hash(start, end(start)),
        ..anchor.clone()
    };
    let outwards = (0..=MAX_BLIND_SHIFT)
        .flat_map(|shift| {
            [
                place.start.checked_add(shift),
                place.start.checked_sub(shift),
            ]
        })
        .flatten();
    // The hash ignores blank lines at the edges, but a span starts on a line with text.
    let starts =
        outwards.filter(|&start| start >= 1 && !source.lines(start, start).trim_ascii().is_empty());
    let mut hashed = 0;
    let mut starts = starts.take_while(|&start| {
        let is_affordable = hashed < MAX_BLIND_BYTES;
        hashed += source.lines(start, end(start)).len();
        is_affordable
    });
    Ok(
        match starts.find(|&start| source.hash(start, end(start)) == *code_hash) {
            Some(start) => Trace::Same {
                now: at(start),
                moved: start != place.start,
            },
            None => Trace::Changed(at(place.start)),
        },
    )
}

/// Whether the suffix changed. The Go implementation's own forms of an ID stay valid as they are.
fn changed_id(stored: &str, current: &str) -> bool {
    let is_numbered = split(stored)
        .order
        .is_some_and(|(_, count)| count.is_none());
    stored != current && node::base(stored) == node::base(current) && !is_numbered
}

/// The symbol that has the anchor's text under another name, or else a like one in its place.
pub(super) fn successor(
    graph: &Graph,
    sources: &mut Sources,
    anchor: &Anchor,
) -> Result<Option<String>> {
    let Anchor {
        node,
        place,
        code_hash,
        ..
    } = anchor;
    let old_name = node::name(node);
    let mut symbols = graph.outline(&place.file);
    for id in graph
        .nearest(node)
        .iter()
        .map(String::as_str)
        .chain([old_name])
    {
        symbols.extend(graph.namesakes(id));
    }
    symbols.retain(|symbol| !graph.node(symbol.node).declared_only);
    let length = place.end - place.start;
    for symbol in symbols
        .iter()
        .filter(|symbol| length == 0 || symbol.end - symbol.start == length)
    {
        let text = String::from_utf8_lossy(
            sources
                .get(&symbol.file)?
                .lines(symbol.start, symbol.start + length),
        )
        .into_owned();
        if [
            text.replace(&symbol.name, old_name),
            text.replacen(&symbol.name, old_name, 1),
        ]
        .iter()
        .any(|text| hash(text) == *code_hash)
        {
            return Ok(Some(symbol.id.clone()));
        }
    }
    let in_place = symbols.iter().filter(|symbol| {
        overlaps(symbol, place) || symbol.file == place.file && symbol.name == old_name
    });
    let scored = in_place
        .map(|symbol| (strsim::jaro_winkler(&symbol.name, old_name), symbol))
        .filter(|(likeness, _)| *likeness >= LIKE_NAMES);
    Ok(scored
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, symbol)| symbol.id.clone()))
}
