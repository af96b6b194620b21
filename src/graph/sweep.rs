//! One chain to each node of a kind or a language, without a walk through all of a large tree.

use std::cell::LazyCell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::chains::{Chains, Reach, Side};
use super::{Direction, Graph, Node, NodeId, Sort, Step};

/// How many nodes one search follows on from.
const FOLLOWED: usize = 50_000;
/// Once a search has met this many nodes, a second one starts from the goals.
const SIFTED_FROM: usize = 1000;
/// Goals in more files than this are too many to start from.
const GOAL_FILES: usize = 2000;

impl Graph {
    /// One shortest chain to each node of the sort. No chain goes on through one.
    pub(super) fn sweep(
        &self,
        starts: &[NodeId],
        sort: Sort,
        way: Direction,
        reach: Reach,
    ) -> Chains {
        let mut chains = Chains::default();
        if self.files_with(sort).next().is_none() {
            return chains;
        }
        let is_goal = |node: &Node| sort.fits(node);
        let mut side = Side::new(starts, way);
        let mut back = LazyCell::new(|| self.side_of_goals(sort, way));
        let (mut arrivals, mut followed) = (FxHashMap::<NodeId, Step>::default(), 0);
        while !side.frontier.is_empty() {
            if side.depths.len() >= SIFTED_FROM
                && let Some(back) = &mut *back
                && self.exhaust(back, side.depths.len())
            {
                side.frontier.retain(|node| back.depths.contains_key(node));
            }
            followed += side.frontier.len();
            if followed > FOLLOWED.max(starts.len()) {
                chains.is_cut = true;
                break;
            }
            for edge in self.advance(&mut side, reach, &is_goal) {
                let step = Step::along(edge, way);
                arrivals.entry(step.far).or_insert(step);
            }
            let mut goals = FxHashSet::default();
            for &node in side
                .frontier
                .iter()
                .filter(|&&node| is_goal(&self.node(node)))
            {
                goals.insert(node);
                let before = |step: &&Step| arrivals.get(&way.opposite().far(&step.edge));
                let back = std::iter::successors(arrivals.get(&node), before);
                let mut chain: Vec<Step> = back.copied().collect();
                chain.reverse();
                chains.found.push(chain);
            }
            side.frontier.retain(|node| !goals.contains(node));
        }
        chains
    }

    /// Adds the goals that only a function passed as a value leads to, outside the tests.
    pub(super) fn add_through_values(
        &self,
        chains: &mut Chains,
        starts: &[NodeId],
        sort: Sort,
        way: Direction,
    ) {
        let end = |chain: &[Step]| chain.last().map(|step| step.far);
        let known: FxHashSet<_> = chains.found.iter().map(|chain| end(chain)).collect();
        let mut further = self.sweep(starts, sort, way, Reach::FunctionValues);
        further.found.retain(|chain| {
            !known.contains(&end(chain)) && !chain.iter().any(|step| self.node(step.far).is_test)
        });
        chains.found.extend(further.found);
        chains.is_cut = further.is_cut;
    }

    fn side_of_goals(&self, sort: Sort, way: Direction) -> Option<Side> {
        self.files_with(sort).nth(GOAL_FILES).is_none().then(|| {
            let nodes = self.files_with(sort).flat_map(|file| self.nodes_in(file));
            let goals = nodes.filter(|node| sort.fits(node)).map(|node| node.id);
            Side::new(&Vec::from_iter(goals), way.opposite())
        })
    }

    /// Moves the goals' side on while a level takes no more than `effort` edges, and tells whether
    /// it has met every node from which a goal can be reached.
    fn exhaust(&self, back: &mut Side, effort: usize) -> bool {
        while let Some(first) = back.frontier.first() {
            if back.depths.len() + self.edges_ahead(back) > effort {
                return false;
            }
            // Any use of a goal itself can end a chain.
            let reach = match back.depths[first] {
                0 => Reach::Anything,
                _ => Reach::FunctionValues,
            };
            self.advance(back, reach, &|_| false);
        }
        true
    }
}
