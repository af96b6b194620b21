//! What the name under the cursor stands for.

use lsp_types::{Position as Caret, Range};

use super::text::byte_offset;
use super::view::View;
use crate::graph::{Edge, Graph, NodeId, NodeKind};
use crate::index::{FileId, Position};
use crate::render::name_span;

pub(super) struct Cursor {
    pub file: FileId,
    /// Starts at 1.
    pub line: u32,
    /// The name's range, if the graph knows a name here.
    pub range: Option<Range>,
    /// The edges whose site the name is.
    pub edges: Vec<Edge>,
    /// The nodes that the name defines or announces.
    pub declared: Vec<NodeId>,
    /// For a site without an edge: the functions of its name that the tree only declares.
    pub undefined: Vec<NodeId>,
}

enum Meaning {
    Edge(Edge),
    Declared(NodeId),
    Site,
}

/// Every name on a line that the graph knows.
fn names_on(graph: &Graph, file: FileId, line: u32) -> Vec<(Position, &str, Meaning)> {
    let edges = graph.edges_at(file).filter(|edge| edge.line == line);
    let edges = edges.filter_map(|edge| {
        let site = graph.site(&edge)?;
        Some((site.at, site.spelling, Meaning::Edge(edge)))
    });
    let nodes = graph.nodes_in(file).filter(|n| n.kind != NodeKind::File);
    let prototypes = graph.prototypes_in(file).map(|each| (each.at, each.node));
    let declared = nodes.map(|node| (node.at, node.id)).chain(prototypes);
    let declared = declared
        .filter(|(at, _)| at.line == line)
        .map(|(at, node)| (at, graph.node(node).name, Meaning::Declared(node)));
    let facts = graph.facts(file);
    let sites = facts.sites.iter().filter(|site| site.at.line == line);
    let sites = sites.map(|site| (site.at, facts.spelling(site), Meaning::Site));
    edges.chain(declared).chain(sites).collect()
}

/// A name alone says which function is meant, but not which of several methods.
fn only_declared(graph: &Graph, file: FileId, at: Position, name: &str) -> Vec<NodeId> {
    let mut nodes = graph.named(name);
    let is_alone = nodes.len() == 1;
    nodes.retain(|&node| {
        let node = graph.node(node);
        node.declared_only && (is_alone || node.kind != NodeKind::Method)
    });
    if !nodes.is_empty() && !graph.unresolved(name).any(|site| site == (file, at)) {
        nodes.clear();
    }
    nodes
}

impl Cursor {
    pub fn new(view: &View, file: FileId, caret: Caret) -> Self {
        let (graph, line) = (&view.graph, caret.line.saturating_add(1));
        let path = &graph.file(file).path;
        let source = view.source(path);
        let text = source.line(line);
        let column = byte_offset(text, caret.character);
        // A cursor beside a name, as on its quote, means it too, unless it is within another.
        let nearness = |at: Position, name: &str| {
            let span = name_span(text, at.column, name);
            let start = span.start.min(at.column as usize);
            let touches = (start.saturating_sub(1)..=span.end).contains(&column);
            touches.then(|| (span.contains(&column), span.start))
        };
        let mut names = names_on(graph, file, line);
        let near = names.iter().filter_map(|&(at, name, _)| nearness(at, name));
        let best = near.max();
        names.retain(|&(at, name, _)| best.is_some() && nearness(at, name) == best);

        let first = names.first().map(|&(at, name, _)| (at, name));
        let (mut edges, mut declared) = (Vec::new(), Vec::new());
        for (.., meaning) in names {
            match meaning {
                Meaning::Edge(edge) => edges.push(edge),
                Meaning::Declared(node) => declared.push(node),
                Meaning::Site => {}
            }
        }
        let unbound = first.filter(|_| edges.is_empty() && declared.is_empty());
        Self {
            file,
            line,
            range: first.map(|(at, name)| view.name_range(path, at, name)),
            edges,
            declared,
            undefined: unbound
                .map_or_else(Vec::new, |(at, name)| only_declared(graph, file, at, name)),
        }
    }

    /// The nodes that the name means.
    pub fn subjects(&self) -> Vec<NodeId> {
        if !self.declared.is_empty() {
            return distinct(self.declared.iter().copied());
        }
        let targets = self.edges.iter().map(|edge| edge.target);
        distinct(targets.chain(self.undefined.iter().copied()))
    }
}

/// Each node once, in order.
pub(super) fn distinct(nodes: impl IntoIterator<Item = NodeId>) -> Vec<NodeId> {
    let mut seen = rustc_hash::FxHashSet::default();
    nodes.into_iter().filter(|&id| seen.insert(id)).collect()
}
