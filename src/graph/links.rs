//! A node's edges, one for each neighbour, and a bound on how much of a large tree they load.

use rustc_hash::FxHashSet;

use super::{Direction, Edge, EdgeKind, Graph, NodeId, NodeKind, file_standing, is_callable};
use crate::index::FileId;

/// How many files one question loads for the edges into its nodes.
const FILES: usize = 2000;

/// The files that one question has loaded. Once they are too many, a hub brings in no more.
#[derive(Default)]
pub(super) struct Intake {
    files: FxHashSet<FileId>,
    /// The sites of hubs that were not loaded.
    pub left_out: usize,
}

impl Intake {
    pub fn is_full(&self) -> bool {
        self.files.len() >= FILES
    }

    /// Like [`Graph::links`]. Of a hub's users, those in product code are taken first.
    pub fn links(&mut self, graph: &Graph, node: NodeId, way: Direction) -> Vec<Edge> {
        if way != Direction::In {
            return graph.links(node, way);
        }
        let is_hub = graph.is_hub(node);
        let mut files = graph.counts_in_by_file(node);
        files.sort_by_key(|&(file, _)| file_standing(graph.file(file)));
        let mut edges = Vec::new();
        for (file, sites) in files {
            if is_hub && self.is_full() && !self.files.contains(&file) {
                self.left_out += sites;
            } else {
                self.files.insert(file);
                edges.extend(graph.edges_in_from(node, file));
            }
        }
        graph.one_for_each_neighbour(edges, way)
    }
}

impl Graph {
    /// A node's edges one way, one for each neighbour and kind, in the order of their first sites.
    pub fn links(&self, node: NodeId, way: Direction) -> Vec<Edge> {
        self.one_for_each_neighbour(self.edges(node, way), way)
    }

    /// A node's edges one way, one for each site.
    pub fn edges(&self, node: NodeId, way: Direction) -> Vec<Edge> {
        match way {
            Direction::In => self.edges_in(node).collect(),
            _ => self.edges_out(node).collect(),
        }
    }

    fn one_for_each_neighbour(&self, mut edges: Vec<Edge>, way: Direction) -> Vec<Edge> {
        edges.sort_by_cached_key(|edge| {
            let far = way.far(edge);
            // A definition's own site goes before that of its prototype.
            let site = (
                self.path_rank(edge.source.file),
                edge.file != edge.source.file,
                self.path_rank(edge.file),
                edge.line,
                edge.via,
            );
            (site, edge.kind, self.path_rank(far.file), far.identity)
        });
        let mut seen = FxHashSet::default();
        edges.retain(|edge| seen.insert((way.far(edge), edge.kind)));
        edges
    }

    /// Whether control may flow along an edge, rather than data being named.
    pub fn is_flow(&self, edge: &Edge) -> bool {
        use NodeKind::*;
        match (edge.kind, self.kind_of(edge.target)) {
            (EdgeKind::Include, _) => false,
            (EdgeKind::Use, Some(Variable | Constant | Field)) => self.is_handle(edge.target),
            (EdgeKind::Use, kind) => kind.is_some_and(is_callable),
            (_, kind) => !matches!(kind, Some(Type | Constant)),
        }
    }

    /// Whether a value stands for a function beyond a border, as its name may.
    fn is_handle(&self, value: NodeId) -> bool {
        self.file(value.file).crosses_border
            && self.edges_out(value).any(|edge| edge.kind.crosses_border())
    }
}
