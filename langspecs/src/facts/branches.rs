//! The branches of conditional compilation, of which one build sees only one.

use super::Facts;
use bitcode::{Decode, Encode};

/// The line of an `#else` or `#elif`, and those of its `#if` and `#endif`.
#[derive(Clone, Copy, Debug, PartialEq, Encode, Decode)]
pub struct Branch {
    pub first_line: u32,
    pub line: u32,
    pub last_line: u32,
    /// The index of the innermost branch around its condition.
    pub outer: Option<u32>,
}

impl Facts {
    /// Whether two lines lie in different branches of one condition.
    pub fn are_exclusive(&self, line_a: u32, line_b: u32) -> bool {
        let (upper, lower) = (line_a.min(line_b), line_a.max(line_b));
        let before = self.branches.partition_point(|branch| branch.line < lower);
        let outer = |branch: &&Branch| self.branches.get(branch.outer? as usize);
        std::iter::successors(self.branches[..before].last(), outer)
            .take_while(|branch| upper < branch.line)
            .any(|branch| branch.first_line < upper && lower < branch.last_line)
    }
}
