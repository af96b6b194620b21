//! The tests that reach some code.

use rustc_hash::FxHashSet;

use super::links::Intake;
use super::{Direction, EdgeKind, Graph, NodeId, Symbol, is_callable};

/// How many nodes a search for tests visits.
const VISITED: usize = 20_000;

/// Functions of test code that no other function calls.
pub struct Tests {
    /// The nearest first.
    pub found: Vec<NodeId>,
    /// Whether the search got to every caller, so that there are no others.
    pub is_complete: bool,
}

impl Graph {
    /// The tests that reach any of the symbols.
    pub fn tests_of(&self, symbols: &[Symbol]) -> Tests {
        let mut queue: Vec<NodeId> = symbols.iter().map(|symbol| symbol.node).collect();
        let mut seen: FxHashSet<NodeId> = queue.iter().copied().collect();
        let (mut intake, mut found, mut next) = (Intake::default(), Vec::new(), 0);
        while let Some(&id) = queue.get(next) {
            let is_given = next < symbols.len();
            if !is_given && (next >= VISITED || intake.is_full()) {
                break;
            }
            next += 1;
            let node = self.node(id);
            // Most callers of a busy slot mean another of its fillers.
            if node.slot && !is_given && self.is_hub(id) {
                intake.left_out += self.count_in(id);
                continue;
            }
            let callers = intake.links(self, id, Direction::In);
            let is_called = callers
                .iter()
                .any(|edge| edge.kind != EdgeKind::Use && edge.source != id);
            if node.is_test && is_callable(node.kind) && !is_called {
                found.push(id);
            }
            let callers = callers.iter().map(|edge| edge.source);
            queue.extend(callers.filter(|&caller| seen.insert(caller)));
        }
        Tests {
            found,
            is_complete: next == queue.len() && intake.left_out == 0,
        }
    }
}
