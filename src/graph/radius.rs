//! The impact radius: callers of callers and callees of callees, ranked by what a change meets.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use super::links::Intake;
use super::{Basis, Direction, Edge, EdgeKind, Graph, NodeId, NodeKind, is_callable, standing};
use crate::index::DefFlags;

/// Past this many steps, only the targets' own edges are still added.
const MAX_STEPS: usize = 1500;
/// How many steps of border chains go before everything else. The rest rank as calls do.
const CHAIN_STEPS: usize = 16;

// What pushes a step down the ranking. Each step costs its parent's cost and a hop.
const HOP: u32 = 100;
const TEST: u32 = 130;
/// A type, constant or global that a function names, or a type's own member.
const ASIDE: u32 = 120;
const HUB: u32 = 70;
const ALREADY_SHOWN: u32 = 50;
const MACRO: u32 = 40;
/// A callee as short as an accessor.
const SLIGHT: u32 = 40;
/// A change breaks callers, so past the first hop they go before callees.
const DEEP_CALLEE: u32 = 30;
const GUESS: u32 = 10;
/// For each sibling of its class before it, so that no one parent fills the page.
const CALLER_OF_TARGET: u32 = 2;
const CALLEE_OF_TARGET: u32 = 5;
const SIBLING_BEYOND: u32 = 15;
const SLIGHT_LINES: u32 = 4;
/// A slot's work is done by its fillers, so it counts as a callee of this length.
const SLOT_LINES: u32 = 16;

/// One edge of a radius.
#[derive(Debug, Clone, Copy)]
pub struct Step {
    pub edge: Edge,
    /// The end that lies further from the targets.
    pub far: NodeId,
    /// If `far` was not followed because it is a hub: its incoming sites.
    pub hub: Option<usize>,
    way: Direction,
    parent: Option<usize>,
    cost: u32,
    /// Whether the chain up to here is product code that runs, without a hub.
    is_direct: bool,
}

/// What some targets reach, and what reaches them.
#[derive(Debug, Default)]
pub struct Radius {
    /// The most relevant first. A step comes after the one that leads to it.
    pub steps: Vec<Step>,
    /// The nodes within the depth whose edges were left out, for the radius was full.
    pub unexplored: usize,
    /// The sites that use a target and were left out, for they lie in too many files.
    pub unlisted: usize,
}

impl Step {
    /// A step of a chain.
    pub(super) fn along(edge: Edge, way: Direction) -> Self {
        Self {
            edge,
            far: way.far(&edge),
            hub: None,
            way,
            parent: None,
            cost: 0,
            is_direct: true,
        }
    }
}

struct Walk<'g> {
    graph: &'g Graph,
    intake: Intake,
    steps: Vec<Step>,
    edges: FxHashSet<(NodeId, EdgeKind, NodeId)>,
    reached: FxHashSet<(NodeId, Direction)>,
    /// For targets that are tests themselves, tests are as good as any code.
    demotes_tests: bool,
    /// The hop that is being added, from 1, and the last to add.
    level: usize,
    depth: usize,
}

impl Walk<'_> {
    /// Adds the steps from a node, and returns those whose far end is to be followed in turn.
    fn expand(&mut self, node: NodeId, way: Direction, parent: Option<usize>) -> Vec<usize> {
        let near = self.graph.node(node);
        let from = parent.map(|parent| self.steps[parent]);
        let is_out = way == Direction::Out;
        let mut found = Vec::new();
        for edge in self.intake.links(self.graph, node, way) {
            let far = self.graph.node(way.far(&edge));
            let is_named_data = is_out && is_callable(near.kind) && !self.graph.is_flow(&edge);
            // The types and constants that a callee names say nothing about the target.
            if is_named_data && parent.is_some()
                || !self.edges.insert((edge.source, edge.kind, edge.target))
            {
                continue;
            }
            let crosses = edge.kind.crosses_border();
            let (sites, lines) = (
                self.graph.count_in(far.id),
                far.last_line - far.first_line + 1,
            );
            let is_hub = !crosses && self.graph.is_hub(far.id);
            let is_test = far.is_test && self.demotes_tests;
            let is_own_member =
                !is_out && near.kind == NodeKind::Type && far.parent_name() == near.name;
            let is_callee = is_out && edge.kind == EdgeKind::Call;
            let penalties = [
                (is_test, TEST),
                (is_named_data || is_own_member, ASIDE),
                (is_hub && is_out && edge.kind != EdgeKind::Impl, HUB),
                (self.reached.contains(&(far.id, way)), ALREADY_SHOWN),
                (far.kind == NodeKind::Macro, MACRO),
                (
                    is_callee
                        && lines <= SLIGHT_LINES
                        && !far.flags.contains(DefFlags::BODYLESS)
                        && !far.slot,
                    SLIGHT,
                ),
                (is_out && parent.is_some(), DEEP_CALLEE),
                (edge.basis != Basis::Rule, GUESS),
            ];
            let penalty: u32 = penalties
                .iter()
                .filter(|(applies, _)| *applies)
                .map(|(_, cost)| cost)
                .sum();
            // Of callees, the longer do more of the work. Of the rest, the most used matter most.
            let length = lines.max(if far.slot { SLOT_LINES } else { 1 });
            let weight = if is_callee {
                length.ilog2() as usize
            } else {
                sites
            };
            let step = Step {
                hub: is_hub.then_some(sites),
                parent,
                is_direct: !is_test && !is_named_data && from.is_none_or(|step| step.is_direct),
                ..Step::along(edge, way)
            };
            let leads_on = !is_named_data || far.kind == NodeKind::Variable;
            found.push((
                (penalty, !crosses, standing(&far), Reverse(weight)),
                step,
                leads_on,
            ));
        }
        found.sort_by_key(|(order, ..)| *order);

        let sibling = match parent {
            Some(_) => SIBLING_BEYOND,
            None if is_out => CALLEE_OF_TARGET,
            None => CALLER_OF_TARGET,
        };
        let mut next = Vec::new();
        for class in found.chunk_by(|a, b| a.0.0 == b.0.0) {
            for (&((penalty, ..), mut step, leads_on), place) in class.iter().zip(0..) {
                step.cost = from
                    .map_or(0, |step| step.cost)
                    .saturating_add(HOP + penalty + sibling * place);
                let is_due =
                    self.reached.insert((step.far, way)) && leads_on && self.level < self.depth;
                step.hub = step.hub.filter(|_| is_due);
                if is_due && step.hub.is_none() {
                    next.push(self.steps.len());
                }
                self.steps.push(step);
            }
        }
        next
    }

    /// The steps by rank: whole chains that cross a border, and then the cheapest.
    fn ranked(self) -> Vec<Step> {
        let steps = &self.steps;
        let mut order: Vec<usize> = (0..steps.len()).collect();
        order.sort_by_key(|&index| steps[index].cost);
        let mut chains: Vec<usize> = Vec::new();
        for &end in order
            .iter()
            .filter(|&&index| steps[index].is_direct && steps[index].edge.kind.crosses_border())
        {
            if chains.len() >= CHAIN_STEPS {
                break;
            }
            let upward = std::iter::successors(Some(end), |&index| steps[index].parent);
            let new: Vec<usize> = upward.take_while(|index| !chains.contains(index)).collect();
            chains.extend(new.iter().rev());
        }
        order.retain(|index| !chains.contains(index));
        chains
            .iter()
            .chain(&order)
            .map(|&index| steps[index])
            .collect()
    }
}

impl Graph {
    /// The radius of the targets. Each way is followed on its own, so that it never turns back
    /// through a shared helper, and a hub is counted and not followed.
    pub fn radius(&self, targets: &[NodeId], depth: usize, direction: Direction) -> Radius {
        let starts = || {
            targets
                .iter()
                .flat_map(|&node| direction.ways().iter().map(move |&way| (node, way)))
        };
        let mut walk = Walk {
            graph: self,
            intake: Intake::default(),
            steps: Vec::new(),
            edges: FxHashSet::default(),
            reached: starts().collect(),
            level: 1,
            depth,
            demotes_tests: targets.iter().any(|&node| !self.node(node).is_test),
        };
        let (mut frontier, mut unexplored) = (Vec::new(), 0);
        for (node, way) in starts().filter(|_| depth > 0) {
            frontier.extend(walk.expand(node, way, None));
        }
        let room = walk.steps.len() + MAX_STEPS;
        while !frontier.is_empty() {
            walk.level += 1;
            frontier.sort_by_key(|&index| walk.steps[index].cost);
            for index in std::mem::take(&mut frontier) {
                let Step { far, way, .. } = walk.steps[index];
                match walk.steps.len() < room {
                    true => frontier.extend(walk.expand(far, way, Some(index))),
                    false => unexplored += 1,
                }
            }
        }
        Radius {
            unlisted: walk.intake.left_out,
            steps: walk.ranked(),
            unexplored,
        }
    }
}
