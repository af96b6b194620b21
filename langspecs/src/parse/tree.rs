//! A syntax tree as one array in source order, which is quick to walk and to search.

use std::ops::{Index, Range};

pub(crate) type NodeId = u32;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Node {
    pub kind: u16,
    /// Its field in its parent, or 0.
    pub field: u16,
    pub named: bool,
    pub parent: NodeId,
    /// The first node that is not inside it.
    pub after: NodeId,
    pub start: u32,
    pub end: u32,
}

/// Node 0 is the root. Offsets are those of the whole text, of which the tree covers a passage.
pub(crate) struct SyntaxTree<'t> {
    pub text: &'t [u8],
    pub nodes: Vec<Node>,
    /// The outermost stretches that the grammar could not read.
    pub errors: Vec<Range<usize>>,
}

impl Index<NodeId> for SyntaxTree<'_> {
    type Output = Node;

    fn index(&self, node: NodeId) -> &Node {
        &self.nodes[node as usize]
    }
}

impl<'t> SyntaxTree<'t> {
    pub fn range(&self, node: NodeId) -> Range<usize> {
        self[node].start as usize..self[node].end as usize
    }

    pub fn text(&self, node: NodeId) -> &'t [u8] {
        &self.text[self.range(node)]
    }

    pub fn parent(&self, node: NodeId) -> Option<NodeId> {
        (node != 0).then(|| self[node].parent)
    }

    /// The sibling before the node.
    pub fn previous(&self, node: NodeId) -> Option<NodeId> {
        let parent = self.parent(node)?;
        let upward = std::iter::successors(Some(node - 1), |&before| self.parent(before));
        upward.take_while(|&before| before != parent).last()
    }

    /// The children that are no tokens.
    #[inline]
    pub fn named_children(&self, node: NodeId) -> impl Iterator<Item = NodeId> + use<'_, 't> {
        self.children(node).filter(|&child| self[child].named)
    }

    #[inline]
    pub fn children(&self, node: NodeId) -> impl Iterator<Item = NodeId> + use<'_, 't> {
        let end = self[node].after;
        let mut next = node + 1;
        std::iter::from_fn(move || {
            let child = (next < end).then_some(next)?;
            next = self[child].after;
            Some(child)
        })
    }
}
