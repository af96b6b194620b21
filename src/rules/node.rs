//! The node IDs that rules name: their parts, and the symbols that they stand for.

use rustc_hash::{FxHashMap, FxHashSet};

use super::anchors::{Anchor, Anchors};
use super::cascade::{Rules, distinct};
use super::source::{Checkout, Sources};
use super::spec::Rule;
use crate::error::{Error, Result};
use crate::graph::id::split;
use crate::graph::{Graph, Lookup, Symbol};

/// The tags that any build accepts, whichever languages it indexes.
const FORMAT_TAGS: [&str; 32] = [
    "go", "c", "cpp", "cu", "msl", "glsl", "asm", "objc", "py", "js", "ts", "rs", "java", "rb",
    "php", "kt", "swift", "cs", "scala", "sh", "lua", "zig", "pl", "dart", "groovy", "ex", "erl",
    "jl", "hs", "ml", "r", "f90",
];
/// How many candidates a refusal lists.
const SHOWN_CANDIDATES: usize = 8;

/// The ID without what tells it from its namesakes.
pub(super) fn base(id: &str) -> &str {
    let parts = split(id);
    &id[..parts.tag.len() + usize::from(!parts.tag.is_empty()) + parts.name.len()]
}

/// The symbol's own name, the last part of its ID. Of a selector, that is the first word.
pub fn name(id: &str) -> &str {
    split(id)
        .name
        .rsplit('.')
        .find(|part| !part.is_empty())
        .and_then(|last| last.split(':').next())
        .unwrap_or_default()
}

/// Whether `id` has the form `tag:name`, with a known tag, and can stand in a rule's heading.
pub(super) fn is_well_formed(graph: &Graph, id: &str) -> bool {
    let is_known = |tag| {
        FORMAT_TAGS.contains(&tag)
            || graph
                .languages()
                .iter()
                .any(|(_, language)| language.tag == tag)
    };
    fits_heading(id)
        && id
            .split_once(':')
            .is_some_and(|(tag, name)| is_known(tag) && !name.is_empty())
}

fn fits_heading(id: &str) -> bool {
    !id.contains(|c: char| c.is_whitespace() || c.is_control() || [',', '{', '}'].contains(&c))
}

/// Anchors for the nodes that a caller names, in any form that `get` takes. A full ID that names
/// nothing yet gives a pending anchor, since a rule may come before its code.
pub fn anchors_for(checkout: Checkout, nodes: &[&str]) -> Result<Vec<Anchor>> {
    let mut sources = Sources::new(checkout.workspace);
    let anchors = nodes
        .iter()
        .map(|node| anchor_for(checkout.graph, &mut sources, node));
    let mut anchors = anchors.collect::<Result<Vec<_>>>()?;
    let mut seen = FxHashSet::default();
    anchors.retain(|anchor| seen.insert(anchor.node.clone()));
    Ok(anchors)
}

pub(super) fn anchor_for(graph: &Graph, sources: &mut Sources, node: &str) -> Result<Anchor> {
    let (cause, remedy) = match graph.lookup(node) {
        Lookup::One(symbol) if fits_heading(&symbol.id) => return sources.stamp(&symbol),
        Lookup::None if is_well_formed(graph, node) => return Ok(Anchor::pending(node)),
        Lookup::One(_) => (
            "a rule's heading cannot hold this ID",
            "name a symbol inside it".into(),
        ),
        Lookup::Many(symbols) => {
            let ids: Vec<&str> = symbols
                .iter()
                .take(SHOWN_CANDIDATES)
                .map(|symbol| symbol.id.as_str())
                .collect();
            (
                "several symbols have this name",
                format!("name one, such as {}", ids.join(" ")),
            )
        }
        Lookup::None => (
            "no such symbol, and not a full ID such as go:pkg.Func",
            match graph.nearest(node).join(" ").as_str() {
                "" => "look it up with `find`".into(),
                nearest => format!("the nearest are {nearest}"),
            },
        ),
    };
    Err(Error::refusal("NODE", cause, remedy).about(node))
}

/// The rules whose headings name one of `symbols`, in the order of the symbols.
pub fn naming<'a>(
    graph: &Graph,
    rules: &'a Rules,
    anchors: &Anchors,
    symbols: &[Symbol],
) -> Vec<&'a Rule> {
    let names: FxHashSet<&str> = symbols.iter().map(|symbol| name(&symbol.id)).collect();
    let near = anchors
        .iter()
        .filter(|anchor| names.contains(name(&anchor.node)));
    let by_key: FxHashMap<_, _> = near.map(|anchor| (anchor.key(), anchor)).collect();
    let mut found = Vec::new();
    for rule in rules.all() {
        for node in rule
            .applies
            .iter()
            .filter(|node| names.contains(name(node)))
        {
            let meant = meant_by(
                graph,
                node,
                by_key.get(&(rule.id.as_str(), node.as_str())).copied(),
            );
            let position = symbols.iter().position(|symbol| {
                meant.contains(&symbol.id) && !rules.is_overridden(rule, &symbol.file)
            });
            found.extend(position.map(|position| (position, rule)));
        }
    }
    found.sort_by_key(|(position, _)| *position);
    distinct(found.into_iter().map(|(_, rule)| rule))
}

/// The present IDs of what `node` may stand for. Where it has become ambiguous, the file of its
/// anchor narrows it down.
fn meant_by(graph: &Graph, node: &str, anchor: Option<&Anchor>) -> Vec<String> {
    let mut symbols = graph.namesakes(node);
    let tests: [&dyn Fn(&Symbol) -> bool; 2] = [
        &|symbol| anchor.is_some_and(|anchor| anchor.place.file == symbol.file),
        &|symbol| symbol.id == node,
    ];
    for test in tests {
        if symbols.iter().any(test) {
            symbols.retain(test);
        }
    }
    symbols.into_iter().map(|symbol| symbol.id).collect()
}
