//! What binding one file yields: its nodes, and the edges that its text gives rise to.

use crate::tree::{DefRef, FileId, Key};
use bitcode::{Decode, Encode};
use spectackle_langspecs::{DefId, Facts, LanguageId, Position};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Links {
    /// Ordered by definition. Every end of an edge is a node of its file.
    pub nodes: Vec<Node>,
    /// The dotted owners that [`Node::owner`] refers to; one may be empty.
    pub owners: Vec<String>,
    pub edges: Vec<Edge>,
    /// This file's prototypes, each with a definition that it announces. They are no nodes.
    pub prototypes: Vec<(DefId, DefRef)>,
    /// Indices of the sites whose target could not be told, or is only declared in the tree.
    pub unresolved: Vec<u32>,
    pub warnings: Vec<Warning>,
    /// Sorted. The links stay the same until the file or one of these keys changes.
    pub reads: Vec<Key>,
}

impl Links {
    /// The number of an owner, for [`Node::owner`]. Neighbouring nodes mostly share theirs.
    pub(crate) fn owner(&mut self, owner: &str) -> u32 {
        let recent = self
            .owners
            .iter()
            .rev()
            .take(4)
            .position(|known| known == owner);
        let back = recent.unwrap_or_else(|| {
            self.owners.push(owner.to_owned());
            0
        });
        (self.owners.len() - 1 - back) as u32
    }

    pub(crate) fn include(&mut self, from: FileId, included: FileId, import: u32, basis: Basis) {
        self.edges.push(Edge {
            source: from.def(DefId::FILE),
            target: included.def(DefId::FILE),
            kind: EdgeKind::Include,
            basis,
            via: Via::Import(import),
        });
    }

    /// Makes `def` a prototype of its definitions, unless it is its own. Says whether it did.
    pub(crate) fn announce(&mut self, def: DefRef, definitions: &[DefRef]) -> bool {
        let is_prototype = definitions.first().is_some_and(|&first| first != def);
        if is_prototype {
            self.prototypes
                .extend(definitions.iter().map(|&definition| (def.def, definition)));
        }
        is_prototype
    }

    /// Adds the edge from a slot to a function that fills it because of the definition `via`.
    pub(crate) fn implement(&mut self, slot: DefRef, filler: DefRef, via: DefId) {
        let (kind, basis, via) = (EdgeKind::Impl, Basis::Rule, Via::Implied(via));
        self.edges.push(Edge {
            source: slot,
            target: filler,
            kind,
            basis,
            via,
        });
    }
}

/// A definition's node, named `tag:owner.name`. The file's own node is named by its path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
pub struct Node {
    pub def: DefId,
    pub kind: NodeKind,
    /// The language whose tag the node bears, which a header can decide.
    pub language: LanguageId,
    pub owner: u32,
    /// The tree holds only this declaration, so no edge leads here.
    pub declared_only: bool,
    /// Calls end here, and `impl` edges lead on.
    pub slot: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Encode, Decode)]
pub enum NodeKind {
    Kernel,
    Function,
    Method,
    Type,
    Field,
    Variable,
    Constant,
    Macro,
    File,
}

impl NodeKind {
    pub const ALL: [Self; 9] = [
        Self::Kernel,
        Self::Function,
        Self::Method,
        Self::Type,
        Self::Field,
        Self::Variable,
        Self::Constant,
        Self::Macro,
        Self::File,
    ];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Kernel => "kernel",
            Self::Function => "fn",
            Self::Method => "method",
            Self::Type => "type",
            Self::Field => "field",
            Self::Variable => "var",
            Self::Constant => "const",
            Self::Macro => "macro",
            Self::File => "file",
        }
    }
}

/// Either end may lie in another file: a table's file holds the edge from a slot to its filler.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edge {
    pub source: DefRef,
    pub target: DefRef,
    pub kind: EdgeKind,
    pub basis: Basis,
    pub via: Via,
}

impl Edge {
    /// Where in the linked file, whose facts these are, the edge's name stands, and that name.
    pub fn site<'f>(&self, facts: &'f Facts) -> Option<(Position, &'f str)> {
        match self.via {
            Via::Site(index) => facts
                .sites
                .get(index as usize)
                .map(|site| (site.at, facts.spelling(site))),
            Via::Import(index) => facts
                .imports
                .get(index as usize)
                .map(|import| (import.at, facts.text(import.path))),
            Via::Declaration(def) => Some((facts.def(def).at, facts.text(facts.def(def).name))),
            Via::Implied(_) => None,
        }
    }
}

/// What in the linked file an edge rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Encode, Decode)]
pub enum Via {
    /// An index into its sites.
    Site(u32),
    /// An index into its imports.
    Import(u32),
    /// A declaration whose name is the site, such as a bodyless Go function.
    Declaration(DefId),
    /// A definition that implies the edge, such as an override. It counts as no site.
    Implied(DefId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Encode, Decode)]
pub enum EdgeKind {
    Call,
    Use,
    Include,
    Impl,
    Cgo,
    Asm,
    Launch,
    Link,
    Ffi,
}

impl EdgeKind {
    pub const ALL: [Self; 9] = [
        Self::Call,
        Self::Use,
        Self::Include,
        Self::Impl,
        Self::Cgo,
        Self::Asm,
        Self::Launch,
        Self::Link,
        Self::Ffi,
    ];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Call => "call",
            Self::Use => "use",
            Self::Include => "incl",
            Self::Impl => "impl",
            Self::Cgo => "cgo",
            Self::Asm => "asm",
            Self::Launch => "launch",
            Self::Link => "link",
            Self::Ffi => "ffi",
        }
    }

    pub fn crosses_border(self) -> bool {
        matches!(
            self,
            Self::Cgo | Self::Asm | Self::Launch | Self::Link | Self::Ffi
        )
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Encode, Decode)]
pub enum Basis {
    /// The rules of the language or the border decide.
    Rule,
    /// A pattern such as `kernel_%s` matches the target's name.
    Pattern,
    /// Only one definition bears the name.
    Name,
}

impl Basis {
    pub(crate) fn of_guess(guessed: bool) -> Self {
        if guessed { Self::Name } else { Self::Rule }
    }
}

/// A border that will fail when the program is built or run.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode)]
pub struct Warning {
    pub code: String,
    /// The bound name, by which a workspace can silence the warning.
    pub name: String,
    pub at: Position,
    pub message: String,
}
