//! Questions to the symbol graph: IDs, search, radius, paths and rank.

mod chains;
mod coverage;
mod dictionary;
pub mod id;
mod legacy;
mod links;
mod lookup;
mod map;
mod params;
mod radius;
mod rank;
mod search;
mod sweep;
mod symbols;
mod twins;

use std::ops::Deref;

pub use chains::{Chains, Goal};
pub use coverage::Tests;
pub use lookup::{Lookup, split_line};
pub use map::{Entry, FolderMap};
use parking_lot::Mutex;
pub use radius::{Radius, Step};
use rustc_hash::FxHashMap;
pub use search::Query;
use spectackle_langspecs::Binding;
pub use symbols::Symbol;

pub use crate::index::{Basis, Edge, EdgeKind, Node, NodeId, NodeKind};
use crate::index::{File, FileId, LanguageId, Snapshot, Sorts};

/// A node with more incoming sites than this in product code, or than the next in all, is a hub:
/// what it touches says little about any one of its users.
const HUB_PRODUCT_SITES: usize = 60;
const HUB_SITES: usize = 400;

/// A snapshot of the index, and the questions that can be put to it.
pub struct Graph {
    snapshot: Snapshot,
    /// The IDs that have been minted so far.
    ids: Mutex<FxHashMap<NodeId, String>>,
}

impl Graph {
    pub fn new(snapshot: Snapshot) -> Self {
        Self {
            snapshot,
            ids: Mutex::default(),
        }
    }

    pub fn has_file(&self, path: &str) -> bool {
        self.file_id(path).is_some()
    }

    /// Whether the names of one language can mean the definitions of the other, without a border.
    pub fn are_akin(&self, one: LanguageId, other: LanguageId) -> bool {
        let [one, other] = [one, other].map(|id| self.languages().get(id));
        one.binding == other.binding
            && (one.binding != Binding::Scoped || one.scoping().family == other.scoping().family)
    }

    fn sorts(&self, sort: Sort) -> Sorts {
        let kinds = NodeKind::ALL.into_iter();
        let languages = self.languages().iter();
        let languages = languages.filter(|(_, each)| sort.tag.is_none_or(|tag| tag == each.tag));
        Sorts::new(
            kinds.filter(|&each| sort.kind.is_none_or(|kind| kind == each)),
            languages.map(|(id, _)| id),
        )
    }

    /// The files that may hold a node of the sort, ordered by path.
    pub fn files_with(&self, sort: Sort) -> impl Iterator<Item = FileId> {
        let sorts = self.sorts(sort);
        self.files()
            .filter_map(move |(id, file)| file.sorts.meets(sorts).then_some(id))
    }

    fn is_hub(&self, node: NodeId) -> bool {
        let in_product = || {
            let files = self.counts_in_by_file(node).into_iter();
            files
                .filter(|&(file, _)| !self.file(file).is_test)
                .map(|(_, sites)| sites)
                .sum::<usize>()
        };
        let sites = self.count_in(node);
        sites > HUB_SITES || sites > HUB_PRODUCT_SITES && in_product() > HUB_PRODUCT_SITES
    }

    /// The paths of the indexed files within a folder, or of that one file, in order.
    pub fn files_within<'a>(&'a self, path: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        self.within(path).map(|(_, file)| file.path.as_str())
    }

    fn within<'a>(&'a self, path: &str) -> impl Iterator<Item = (FileId, &'a File)> + use<'a> {
        self.file_id(path)
            .map(|id| (id, self.file(id)))
            .into_iter()
            .chain(self.files_under(path))
    }
}

impl Deref for Graph {
    type Target = Snapshot;

    fn deref(&self) -> &Snapshot {
        &self.snapshot
    }
}

/// The nodes of one kind, of one language tag, or of both. The default is all nodes.
#[derive(Debug, Clone, Copy, Default)]
pub struct Sort<'a> {
    pub kind: Option<NodeKind>,
    pub tag: Option<&'a str>,
}

impl Sort<'_> {
    pub const KERNELS: Self = Self {
        kind: Some(NodeKind::Kernel),
        tag: None,
    };

    fn fits(self, node: &Node) -> bool {
        self.kind.is_none_or(|kind| kind == node.kind) && self.tag.is_none_or(|tag| tag == node.tag)
    }
}

/// Which way to follow edges.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Direction {
    /// To callers and users.
    In,
    /// To what is called and used.
    Out,
    Both,
}

impl Direction {
    /// The single ways that this stands for.
    pub fn ways(self) -> &'static [Self] {
        match self {
            Self::In => &[Self::In],
            Self::Out => &[Self::Out],
            Self::Both => &[Self::Out, Self::In],
        }
    }

    fn opposite(self) -> Self {
        match self {
            Self::In => Self::Out,
            Self::Out => Self::In,
            Self::Both => Self::Both,
        }
    }

    /// The end that one comes to by following an edge this way.
    pub fn far(self, edge: &Edge) -> NodeId {
        if self == Self::In {
            edge.source
        } else {
            edge.target
        }
    }
}

/// Whether nodes of this kind run.
pub fn is_callable(kind: NodeKind) -> bool {
    matches!(
        kind,
        NodeKind::Function | NodeKind::Method | NodeKind::Kernel
    )
}

/// The kind that a user's word names.
pub fn kind_named(word: &str) -> Option<NodeKind> {
    let word = word.to_ascii_lowercase();
    let word = match word.as_str() {
        "func" | "function" => "fn",
        "class" | "struct" | "interface" | "enum" => "type",
        "variable" => "var",
        "constant" => "const",
        word => word,
    };
    NodeKind::ALL.into_iter().find(|kind| kind.as_str() == word)
}

/// An order that is the same in every index of the same tree.
fn place<'g>(node: &Node<'g>) -> impl Ord + Copy + use<'g> {
    (node.file.path.as_str(), node.def)
}

/// Product code is 0, vendored or generated code 1, and tests 2.
fn file_standing(file: &File) -> u8 {
    if file.is_test {
        2
    } else {
        (file.is_vendored || file.is_generated).into()
    }
}

/// The standing of its file, unless it is a test among product code.
fn standing(node: &Node) -> u8 {
    if node.is_test {
        2
    } else {
        file_standing(node.file)
    }
}
