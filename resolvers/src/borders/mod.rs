//! Edges between languages that no language's own rules find, and warnings where they break.

mod arity;
mod go;
mod named;

pub(crate) use named::Shared;

use crate::engine::{Binder, Filing};
use crate::links::{Edge, Links, Via, Warning};
use crate::tree::{DefRef, Key};
use rustc_hash::FxHashSet;
use spectackle_langspecs::{DefId, Name};

const MISSING_TARGET: &str = "UNBOUND";
const ARGUMENT_COUNT: &str = "ARITY";
const MISSING_BODY: &str = "NOBODY";

const FOLDER: Key = Key::family("files of a folder, by tag");

/// What a file's borders add to its links.
#[derive(Default)]
struct Crossings {
    /// Each starts at the definition around its site, which need not be a node.
    edges: Vec<Edge>,
    /// The sites that surely name something across a border, whether or not it was found.
    expected: Vec<u32>,
    warnings: Vec<Warning>,
}

pub(crate) fn keys(file: &Filing, keys: &mut Vec<(Key, DefId)>) {
    let language = file.languages.get(file.facts.language());
    keys.push((
        FOLDER.with(file.folder).with_text(&language.tag),
        DefId::FILE,
    ));
    go::keys(language, file.facts, keys);
    named::keys(file, keys);
}

/// Adds to the links that the file has within its language.
pub(crate) fn link(binder: &mut Binder, links: &mut Links) {
    let mut out = Crossings {
        warnings: arity::check_calls(binder, &links.edges),
        ..Crossings::default()
    };
    go::link(binder, links, &mut out);
    named::link(binder, links, &mut out);
    out.warnings.sort_by_key(|warning| warning.at);
    links.warnings.append(&mut out.warnings);
    if out.edges.is_empty() && out.expected.is_empty() {
        return;
    }

    let sources = binder.sources(links);
    let mut seen = FxHashSet::default();
    let mut bound = FxHashSet::default();
    for edge in out.edges {
        let (site, declaration) = match edge.via {
            Via::Site(site) => (Some(site), None),
            _ => (None, Some(edge.source)),
        };
        if binder.node_kind(edge.target).is_some() && seen.insert((site, declaration, edge.target))
        {
            bound.extend(site);
            links.edges.push(Edge {
                source: sources[edge.source.def.0 as usize],
                ..edge
            });
        }
    }
    links.unresolved.append(&mut out.expected);
    links.unresolved.retain(|site| !bound.contains(site));
    links.unresolved.sort_unstable();
    links.unresolved.dedup();
}

impl<'t> Binder<'t> {
    fn files_in(&mut self, folder: &str, tag: &str) -> &'t [DefRef] {
        self.lookup(FOLDER.with(Name::of(folder)).with_text(tag))
    }
}
