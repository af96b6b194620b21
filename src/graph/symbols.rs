//! Mints IDs, and makes symbols of nodes.

use super::id;
use super::twins::{Twin, suffixes};
use super::{Graph, Node, NodeId, NodeKind, place};
use crate::index::DefFlags;

/// A node with its ID, free of the graph that it came from.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Symbol {
    pub node: NodeId,
    pub id: String,
    /// The last part of the ID, without a suffix.
    pub name: String,
    pub tag: String,
    pub kind: NodeKind,
    pub file: String,
    pub start: u32,
    pub end: u32,
    pub signature: String,
    pub is_test: bool,
}

pub(super) fn twin<'g>(node: &Node<'g>) -> Twin<'g> {
    Twin {
        file: &node.file.path,
        kind: node.kind,
        signature: node.signature,
        is_const: node.flags.contains(DefFlags::CONST),
    }
}

impl Graph {
    pub(super) fn nodes(&self, ids: impl IntoIterator<Item = NodeId>) -> Vec<Node<'_>> {
        ids.into_iter().map(|id| self.node(id)).collect()
    }

    /// The node's ID. It is minted only now, since few nodes are ever shown.
    pub fn id(&self, node: NodeId) -> String {
        if let Some(id) = self.ids.lock().get(&node) {
            return id.clone();
        }
        let own = self.node(node);
        if own.kind == NodeKind::File {
            return id::spell_path(&own.file.path).into_owned();
        }
        let base = id::base(own.tag, own.owner, own.name);
        let mut twins = self.nodes(self.named_in(own.owner, own.name));
        twins.retain(|twin| twin.tag == own.tag);
        if twins.len() < 2 {
            self.ids.lock().insert(node, base.clone());
            return base;
        }
        twins.sort_by_key(place);
        let suffixes = suffixes(&twins.iter().map(twin).collect::<Vec<_>>());
        let mut ids = self.ids.lock();
        ids.extend(
            twins
                .iter()
                .zip(suffixes)
                .map(|(twin, suffix)| (twin.id, base.clone() + &suffix)),
        );
        ids[&node].clone()
    }

    pub fn symbol(&self, node: NodeId) -> Symbol {
        let found = self.node(node);
        Symbol {
            node,
            id: self.id(node),
            name: found.name.to_owned(),
            tag: found.tag.to_owned(),
            kind: found.kind,
            file: found.file.path.clone(),
            start: found.first_line,
            end: found.last_line,
            signature: found.signature.to_owned(),
            is_test: found.is_test,
        }
    }

    pub fn symbols(&self, nodes: impl IntoIterator<Item = NodeId>) -> Vec<Symbol> {
        nodes.into_iter().map(|node| self.symbol(node)).collect()
    }

    /// The symbols of a file, in source order, without the file's own node.
    pub fn outline(&self, path: &str) -> Vec<Symbol> {
        let nodes = self
            .file_id(path)
            .into_iter()
            .flat_map(|file| self.nodes_in(file));
        self.symbols(
            nodes
                .filter(|node| node.kind != NodeKind::File)
                .map(|node| node.id),
        )
    }
}
