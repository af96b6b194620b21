//! The edges, prototypes and unresolved sites of a snapshot.

use spectackle_langspecs::{Name, Position};
use spectackle_resolvers::{Basis, EdgeKind, FileId, Via};

use super::outline::NodeId;
use super::postings::Posting;
use super::snapshot::Snapshot;
use super::wiring::{self, End, Mention};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edge {
    pub source: NodeId,
    pub target: NodeId,
    pub kind: EdgeKind,
    pub basis: Basis,
    /// The file whose text gives rise to the edge. Either end may lie in another.
    pub file: FileId,
    pub line: u32,
    pub via: Via,
}

/// The name that an edge rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Site<'a> {
    pub at: Position,
    pub spelling: &'a str,
}

/// A declaration that announces `node`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Prototype {
    pub node: NodeId,
    pub file: FileId,
    pub at: Position,
    pub first_line: u32,
    pub last_line: u32,
}

impl Snapshot {
    /// How many edges lead to the node. None of them is loaded for this.
    pub fn count_in(&self, node: NodeId) -> usize {
        self.mentions(node)
            .map(|posting| Mention(posting.value).edges_in())
            .sum()
    }

    /// The files that hold edges to the node, ordered by path, each with how many it holds.
    pub fn counts_in_by_file(&self, node: NodeId) -> Vec<(FileId, usize)> {
        let counts = self
            .mentions(node)
            .map(|posting| (FileId(posting.file), Mention(posting.value).edges_in()));
        let mut counts: Vec<_> = counts.filter(|&(_, count)| count > 0).collect();
        counts.sort_unstable_by_key(|&(file, _)| self.path_rank(file));
        counts
    }

    pub fn count_out(&self, node: NodeId) -> usize {
        self.files_leading_out(node)
            .map(|file| self.wiring(file).edges_of(node, End::Source, file).len())
            .sum()
    }

    /// Ordered by path. Each file is loaded when the iterator gets to it.
    pub fn edges_in(&self, node: NodeId) -> impl Iterator<Item = Edge> {
        self.counts_in_by_file(node)
            .into_iter()
            .flat_map(move |(file, _)| self.edges_in_from(node, file))
    }

    /// The edges to the node that one file holds.
    pub fn edges_in_from(&self, node: NodeId, file: FileId) -> impl Iterator<Item = Edge> {
        self.wiring(file)
            .edges_of(node, End::Target, file)
            .filter(move |edge| self.is_there(edge.source))
    }

    /// Those in the node's own file, then the others by path.
    pub fn edges_out(&self, node: NodeId) -> impl Iterator<Item = Edge> {
        let edges = self
            .files_leading_out(node)
            .flat_map(move |file| self.wiring(file).edges_of(node, End::Source, file));
        edges.filter(|edge| self.is_there(edge.target))
    }

    /// The edges that a file's text gives rise to.
    pub fn edges_at(&self, file: FileId) -> impl Iterator<Item = Edge> {
        self.wiring(file)
            .edges(file)
            .filter(move |edge| self.is_there(edge.source) && self.is_there(edge.target))
    }

    /// `None` for an edge that a definition implies, such as an override.
    pub fn site(&self, edge: &Edge) -> Option<Site<'_>> {
        let facts = self.facts(edge.file);
        let spelling = match edge.via {
            Via::Site(site) => facts.spelling(&facts.sites[site as usize]),
            Via::Import(import) => facts.text(facts.imports[import as usize].path),
            Via::Declaration(def) => facts.text(facts.def(def).name),
            Via::Implied(_) => return None,
        };
        Some(Site {
            at: wiring::position(facts, edge.via),
            spelling,
        })
    }

    /// Ordered by path.
    pub fn prototypes(&self, node: NodeId) -> impl Iterator<Item = Prototype> {
        let files = self.files_of(
            self.mentions(node)
                .filter(|posting| Mention(posting.value).is_prototype()),
        );
        files
            .flat_map(|file| self.wiring(file).prototypes(file))
            .filter(move |prototype| prototype.node == node)
    }

    pub fn prototypes_in(&self, file: FileId) -> impl Iterator<Item = Prototype> {
        self.wiring(file)
            .prototypes(file)
            .filter(move |prototype| self.is_there(prototype.node))
    }

    /// The sites spelled `name` whose target could not be told, ordered by path and position.
    pub fn unresolved<'a>(
        &'a self,
        name: &str,
    ) -> impl Iterator<Item = (FileId, Position)> + use<'a> {
        let name = Name::of(name);
        let sites = move |file| {
            self.wiring(file)
                .unresolved(name)
                .iter()
                .map(move |&at| (file, at))
        };
        let table = &self.state.manifest.unresolved;
        self.files_of(table.postings(name.0, &self.state.source))
            .flat_map(sites)
    }

    fn mentions(&self, node: NodeId) -> impl Iterator<Item = Posting> {
        self.state
            .manifest
            .mentions
            .postings(node.key(), &self.state.source)
    }

    fn files_of(&self, postings: impl Iterator<Item = Posting>) -> std::vec::IntoIter<FileId> {
        let mut files: Vec<_> = postings.map(|posting| FileId(posting.file)).collect();
        files.sort_unstable_by_key(|&file| self.path_rank(file));
        files.into_iter()
    }

    fn files_leading_out(&self, node: NodeId) -> impl Iterator<Item = FileId> {
        let others = self
            .mentions(node)
            .filter(|posting| Mention(posting.value).is_source());
        std::iter::once(node.file).chain(self.files_of(others))
    }

    /// A file whose linking failed has no nodes, though others may still refer to them.
    fn is_there(&self, node: NodeId) -> bool {
        self.kind_of(node).is_some()
    }
}
