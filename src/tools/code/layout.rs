//! Nodes and edges as records, in an order that any cut leaves useful.

use rustc_hash::FxHashSet;

use crate::graph::{Basis, Edge, EdgeKind, Graph, NodeId, Step, Symbol};
use crate::tools::{Call, Detail, Record};

/// The longest signature of a symbol that was asked for, and of one that was merely met.
const SIGNATURE: usize = 600;
const BRIEF_SIGNATURE: usize = 90;
/// Steps come in blocks of this many, each with its nodes and then its edges.
pub(super) const BLOCK_STEPS: usize = 6;

/// `text`, cut to about `limit` bytes.
pub fn shortened(text: &str, limit: usize) -> String {
    if text.len() <= limit {
        text.to_owned()
    } else {
        format!("{}…", &text[..text.floor_char_boundary(limit)])
    }
}

fn node_with(symbol: &Symbol, signature_limit: usize) -> Record {
    Record::Node {
        id: symbol.id.clone(),
        kind: symbol.kind.as_str().to_owned(),
        file: symbol.file.clone(),
        start: symbol.start,
        end: symbol.end,
        sig: if signature_limit == 0 {
            String::new()
        } else {
            shortened(&symbol.signature, signature_limit)
        },
    }
}

/// The `n` record of a symbol.
pub fn node_record(symbol: &Symbol) -> Record {
    node_with(symbol, SIGNATURE)
}

/// The record of a symbol that was asked for.
pub(super) fn detailed(call: &Call, symbol: &Symbol) -> Record {
    node_with(
        symbol,
        if call.detail() == Detail::None {
            0
        } else {
            SIGNATURE
        },
    )
}

fn brief_limit(detail: Detail) -> usize {
    match detail {
        Detail::None => 0,
        Detail::Summary => BRIEF_SIGNATURE,
        Detail::Full => SIGNATURE,
    }
}

/// The record of one symbol among many.
pub(super) fn brief(call: &Call, symbol: &Symbol) -> Record {
    node_with(symbol, brief_limit(call.detail()))
}

/// The `e` record of an edge.
pub fn edge_record(graph: &Graph, edge: &Edge) -> Record {
    let (src, dst) = (graph.id(edge.source), graph.id(edge.target));
    let why = match edge.basis {
        Basis::Rule => "",
        Basis::Pattern => "pattern",
        Basis::Name => "name",
    };
    let file = graph.file(edge.file).path.clone();
    Record::Edge {
        src,
        kind: edge.kind.as_str().to_owned(),
        dst,
        file,
        line: edge.line,
        why: why.to_owned(),
    }
}

/// Turns steps into records, and shows each node and edge once.
pub(super) struct Blocks<'g> {
    graph: &'g Graph,
    detail: Detail,
    nodes: FxHashSet<NodeId>,
    edges: FxHashSet<(NodeId, EdgeKind, NodeId)>,
    /// The symbols that the steps have led to, in order.
    pub(super) met: Vec<Symbol>,
}

impl<'g> Blocks<'g> {
    /// The targets count as shown.
    pub(super) fn new(graph: &'g Graph, detail: Detail, targets: &[Symbol]) -> Self {
        let nodes = targets.iter().map(|target| target.node).collect();
        Self {
            graph,
            detail,
            nodes,
            edges: FxHashSet::default(),
            met: Vec::new(),
        }
    }

    pub(super) fn block(&mut self, steps: &[Step]) -> Vec<Record> {
        let (mut nodes, mut edges, mut hubs) = (Vec::new(), Vec::new(), Vec::new());
        for Step { edge, far, hub, .. } in steps {
            if self.nodes.insert(*far) {
                let symbol = self.graph.symbol(*far);
                nodes.push(node_with(
                    &symbol,
                    if hub.is_some() {
                        0
                    } else {
                        brief_limit(self.detail)
                    },
                ));
                hubs.extend(
                    hub.map(|sites| {
                        Record::other("hub", [symbol.id.clone(), sites.to_string()], "")
                    }),
                );
                self.met.push(symbol);
            }
            if self.edges.insert((edge.source, edge.kind, edge.target)) {
                edges.push(edge_record(self.graph, edge));
            }
        }
        nodes.extend(edges.into_iter().chain(hubs));
        nodes
    }
}

pub(super) fn size(records: &[Record]) -> usize {
    records.iter().map(Record::size).sum()
}

/// Puts `closing` where a first page of `room` bytes still holds it, and the blocks that do not
/// fit before it behind a `#more` heading. The blocks get at least half of the page.
pub(super) fn arrange(blocks: Vec<Vec<Record>>, closing: Vec<Record>, room: usize) -> Vec<Record> {
    let more = Record::section("more");
    let room = room.saturating_sub(size(&closing)).max(room / 2);
    let mut used = 0;
    let fitting = blocks.iter().position(|block| {
        used += size(block);
        used > room
    });
    let mut blocks = blocks.into_iter();
    let mut records: Vec<Record> = blocks
        .by_ref()
        .take(fitting.unwrap_or(usize::MAX).max(1))
        .flatten()
        .collect();
    let heading = (blocks.len() > 0 && !closing.is_empty()).then_some(more);
    records.extend(closing.into_iter().chain(heading).chain(blocks.flatten()));
    records
}
