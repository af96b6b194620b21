//! Shortest chains from a symbol to another, or to all of a kind, at any depth.

use petgraph::algo::astar;
use petgraph::graphmap::DiGraphMap;
use petgraph::visit::EdgeRef;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::{Basis, Direction, Edge, EdgeKind, Graph, Node, NodeId, Sort, Step};

/// How many equally short chains to one node are given.
const ALTERNATIVES: usize = 3;

/// Where chains are to end.
#[derive(Debug, Clone)]
pub enum Goal<'a> {
    /// At any one of these.
    Nodes(Vec<NodeId>),
    /// At each first node of this sort.
    Each(Sort<'a>),
}

#[derive(Debug, Default)]
pub struct Chains {
    /// The likeliest first, and of those the shortest.
    pub found: Vec<Vec<Step>>,
    /// The search met too many nodes, so there may be longer chains.
    pub is_cut: bool,
}

/// Which edges a search may take. The first that yields a chain wins, since a chain through a
/// test or through a mere mention is short but seldom the way that the program goes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Reach {
    ProductCalls,
    Calls,
    FunctionValues,
    Anything,
}

/// One end of a search that goes level by level.
pub(super) struct Side {
    pub way: Direction,
    pub frontier: Vec<NodeId>,
    pub depths: FxHashMap<NodeId, usize>,
}

impl Side {
    pub fn new(starts: &[NodeId], way: Direction) -> Self {
        Self {
            way,
            frontier: starts.to_vec(),
            depths: starts.iter().map(|&node| (node, 0)).collect(),
        }
    }
}

impl Graph {
    /// The shortest chains from `starts` to the goal. With both directions, chains that come
    /// from the goal are sought if none leads to it.
    pub fn chains(&self, starts: &[NodeId], goal: &Goal, direction: Direction) -> Chains {
        use Reach::*;
        let reaches: &[Reach] = match goal {
            Goal::Nodes(_) => &[ProductCalls, Calls, FunctionValues, Anything],
            Goal::Each(_) => &[ProductCalls, Calls, FunctionValues],
        };
        // A search that was cut would only be cut sooner with more edges to take.
        let mut cut = Vec::new();
        for &reach in reaches {
            for &way in direction.ways() {
                if cut.contains(&way) {
                    continue;
                }
                let mut chains = match goal {
                    Goal::Nodes(ends) => Chains {
                        found: self.between(starts, ends, way, reach),
                        is_cut: false,
                    },
                    Goal::Each(sort) => self.sweep(starts, *sort, way, reach),
                };
                if let Goal::Each(sort) = goal
                    && !chains.found.is_empty()
                    && !chains.is_cut
                    && reach < FunctionValues
                {
                    self.add_through_values(&mut chains, starts, *sort, way);
                }
                cut.extend(chains.is_cut.then_some(way));
                if !chains.found.is_empty() {
                    return Chains {
                        is_cut: !cut.is_empty(),
                        ..chains
                    };
                }
            }
        }
        Chains {
            found: Vec::new(),
            is_cut: !cut.is_empty(),
        }
    }

    /// How many edges the next level of a side has to look at.
    pub(super) fn edges_ahead(&self, side: &Side) -> usize {
        let degree = |&node: &NodeId| match side.way {
            Direction::In => self.count_in(node),
            _ => self.count_out(node),
        };
        side.frontier.iter().map(degree).sum()
    }

    /// Moves a side one level on, and returns every edge into that level.
    pub(super) fn advance(
        &self,
        side: &mut Side,
        reach: Reach,
        is_goal: &dyn Fn(&Node) -> bool,
    ) -> Vec<Edge> {
        let mut taken = Vec::new();
        for node in std::mem::take(&mut side.frontier) {
            let depth = side.depths[&node] + 1;
            for edge in self.links(node, side.way) {
                if side
                    .depths
                    .get(&side.way.far(&edge))
                    .is_some_and(|&known| known < depth)
                {
                    continue;
                }
                let far = self.node(side.way.far(&edge));
                let needed = match edge.kind {
                    EdgeKind::Use if is_goal(&far) && side.way == Direction::Out => Reach::Calls,
                    EdgeKind::Use if self.is_flow(&edge) => Reach::FunctionValues,
                    EdgeKind::Use | EdgeKind::Include => Reach::Anything,
                    _ if far.is_test && !is_goal(&far) => Reach::Calls,
                    _ => Reach::ProductCalls,
                };
                if needed <= reach {
                    if side.depths.insert(far.id, depth).is_none() {
                        side.frontier.push(far.id);
                    }
                    taken.push(edge);
                }
            }
        }
        taken
    }

    /// Searches from both ends, always on from the one with fewer edges ahead, until they meet.
    fn between(
        &self,
        starts: &[NodeId],
        ends: &[NodeId],
        way: Direction,
        reach: Reach,
    ) -> Vec<Vec<Step>> {
        let (sources, targets) = if way == Direction::Out {
            (starts, ends)
        } else {
            (ends, starts)
        };
        let own: FxHashSet<NodeId> = sources.iter().copied().collect();
        let targets: Vec<NodeId> = targets
            .iter()
            .copied()
            .filter(|node| !own.contains(node))
            .collect();
        let sought: FxHashSet<NodeId> = targets.iter().copied().collect();
        let (mut down, mut up) = (
            Side::new(sources, Direction::Out),
            Side::new(&targets, Direction::In),
        );
        let is_end = |node: &Node| own.contains(&node.id) || sought.contains(&node.id);
        let mut explored = DiGraphMap::<NodeId, Edge, FxBuildHasher>::default();
        let (mut below, mut above) = (self.edges_ahead(&down), self.edges_ahead(&up));
        loop {
            let (side, ahead, other) = if below <= above {
                (&mut down, &mut below, &up)
            } else {
                (&mut up, &mut above, &down)
            };
            if side.frontier.is_empty() {
                return Vec::new();
            }
            for edge in self.advance(side, reach, &is_end) {
                if !explored.contains_edge(edge.source, edge.target) {
                    explored.add_edge(edge.source, edge.target, edge);
                }
            }
            if side
                .frontier
                .iter()
                .any(|node| other.depths.contains_key(node))
            {
                break;
            }
            *ahead = self.edges_ahead(side);
        }
        let mut chains: Vec<Vec<Step>> = Vec::new();
        while chains.len() < ALTERNATIVES {
            // Of equally short chains, the one with the fewest guesses wins.
            let cost = |edge: &Edge| 1000 + u32::from(edge.basis != Basis::Rule);
            let from = |&source: &NodeId| {
                astar(
                    &explored,
                    source,
                    |node| sought.contains(&node),
                    |edge| cost(edge.weight()),
                    |_| 0,
                )
            };
            let Some((_, path)) = sources
                .iter()
                .filter_map(from)
                .min_by_key(|(cost, _)| *cost)
            else {
                break;
            };
            if chains
                .first()
                .is_some_and(|first| first.len() + 1 < path.len())
            {
                break;
            }
            let mut edges: Vec<Edge> = path
                .windows(2)
                .map(|pair| explored[(pair[0], pair[1])])
                .collect();
            // The next chain has to go another way at the first place where there is one.
            let has_rival = |edge: &&Edge| {
                explored
                    .neighbors_directed(edge.target, petgraph::Incoming)
                    .nth(1)
                    .is_some()
            };
            let fork = *edges
                .iter()
                .find(has_rival)
                .unwrap_or(&edges[edges.len() - 1]);
            explored.remove_edge(fork.source, fork.target);
            if way == Direction::In {
                edges.reverse();
            }
            chains.push(
                edges
                    .into_iter()
                    .map(|edge| Step::along(edge, way))
                    .collect(),
            );
        }
        chains
    }
}
