//! Borders and kernels as seen from a node.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::graph::{Direction, Edge, Goal, Graph, NodeId, NodeKind, Sort};
use crate::render::is_from_stub;

/// A border further off than this many hops, or nodes searched, says little about a symbol.
const BORDER_HOPS: usize = 4;
const BORDER_SEARCH: usize = 2000;

/// Whether an edge leaves what one language's own server follows.
pub(super) fn crosses(graph: &Graph, edge: &Edge) -> bool {
    let language = |node| graph.node(node).language;
    edge.kind.crosses_border() || !graph.are_akin(language(edge.source), language(edge.target))
}

/// The edges from a stub to its bodies.
pub(super) fn bodies(graph: &Graph, stub: NodeId) -> impl Iterator<Item = Edge> {
    graph.edges_out(stub).filter(is_from_stub)
}

/// The edges to a body from its stubs.
pub(super) fn stubs(graph: &Graph, body: NodeId) -> impl Iterator<Item = Edge> {
    graph.edges_in(body).filter(is_from_stub)
}

/// Whether a node is a kernel, or an end of an edge that crosses.
pub(super) fn is_at_border(graph: &Graph, node: NodeId) -> bool {
    let mut edges = graph.edges_out(node).chain(graph.edges_in(node));
    graph.node(node).kind == NodeKind::Kernel || edges.any(|edge| crosses(graph, &edge))
}

/// The shortest chain that ends by crossing a border, in the order in which it runs.
pub(super) fn nearest_border(graph: &Graph, start: NodeId, way: Direction) -> Option<Vec<Edge>> {
    let mut queue = VecDeque::from([(start, Vec::new())]);
    let mut seen = FxHashSet::from_iter([start]);
    while let Some((node, chain)) = queue.pop_front() {
        let links = graph.links(node, way);
        for edge in links.into_iter().filter(|edge| graph.is_flow(edge)) {
            let longer = || [&chain[..], &[edge]].concat();
            if edge.kind.crosses_border() {
                let mut chain = longer();
                if way == Direction::In {
                    chain.reverse();
                }
                return Some(chain);
            }
            let has_room = chain.len() + 1 < BORDER_HOPS && seen.len() < BORDER_SEARCH;
            if has_room && seen.insert(way.far(&edge)) {
                queue.push_back((way.far(&edge), longer()));
            }
        }
    }
    None
}

/// A shortest chain to each kernel that the nodes reach, the nearest first.
pub(super) fn chains_to_kernels(graph: &Graph, starts: &[NodeId]) -> Vec<Vec<Edge>> {
    let chains = graph.chains(starts, &Goal::Each(Sort::KERNELS), Direction::Out);
    let edges = |chain: Vec<crate::graph::Step>| chain.iter().map(|step| step.edge).collect();
    chains.found.into_iter().map(edges).collect()
}

/// Up to `limit` nearest kernels of all that `starts` reach, in one pass down and one pass up.
pub(super) fn nearest_kernels(
    graph: &Graph,
    starts: &[NodeId],
    limit: usize,
) -> FxHashMap<NodeId, Vec<NodeId>> {
    let mut found = FxHashMap::<NodeId, Vec<NodeId>>::default();
    if graph.files_with(Sort::KERNELS).next().is_none() {
        return found;
    }
    let mut callers: FxHashMap<NodeId, Vec<NodeId>> =
        starts.iter().map(|&node| (node, Vec::new())).collect();
    let mut down: VecDeque<NodeId> = starts.iter().copied().collect();
    let mut up = VecDeque::new();
    while let Some(node) = down.pop_front() {
        if graph.node(node).kind == NodeKind::Kernel {
            up.push_back((node, node));
            continue;
        }
        for edge in graph.edges_out(node).filter(|edge| graph.is_flow(edge)) {
            let known = callers.entry(edge.target).or_insert_with(|| {
                down.push_back(edge.target);
                Vec::new()
            });
            known.push(node);
        }
    }
    while let Some((node, kernel)) = up.pop_front() {
        for &caller in &callers[&node] {
            let kernels = found.entry(caller).or_default();
            if kernels.len() < limit && !kernels.contains(&kernel) {
                kernels.push(kernel);
                up.push_back((caller, kernel));
            }
        }
    }
    found
}
