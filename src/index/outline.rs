//! The nodes of one file, stored apart from its facts so that a query decodes little.

use std::sync::OnceLock;

use bitcode::{Decode, Encode};
use rustc_hash::FxHashMap;
use spectackle_langspecs::{DefFlags, DefId, Facts, LanguageId, Languages, Position};
use spectackle_resolvers::{FileId, Links, NodeKind};

use super::manifest::File;
use super::names::{NameRow, owner_hash};
use super::sorts::Sorts;
use super::store::stored_as_bitcode;

/// A node. It stays the same while edits leave the definition's name and scope alone.
///
/// Its order depends on the history of the index, so no result may depend on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId {
    pub file: FileId,
    pub identity: u32,
}

impl NodeId {
    pub(super) fn key(self) -> u64 {
        u64::from(self.file.0) << 32 | u64::from(self.identity)
    }
}

#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub id: NodeId,
    pub file: &'a File,
    /// Its definition in the file's facts. These rise in source order.
    pub def: DefId,
    /// A file's own node is named by its path.
    pub name: &'a str,
    /// Dotted, and empty if there is none.
    pub owner: &'a str,
    pub tag: &'a str,
    pub language: LanguageId,
    pub kind: NodeKind,
    pub signature: &'a str,
    /// Where the name starts.
    pub at: Position,
    pub first_line: u32,
    pub last_line: u32,
    pub flags: DefFlags,
    /// Calls end here, and `impl` edges lead on.
    pub slot: bool,
    /// The tree holds only this declaration, so no edge leads here.
    pub declared_only: bool,
    pub is_test: bool,
}

impl<'a> Node<'a> {
    /// The last part of its owner: a member's type, or else its namespace.
    pub fn parent_name(&self) -> &'a str {
        self.owner.rsplit('.').next().unwrap_or_default()
    }
}

#[derive(Encode, Decode)]
struct Entry {
    node: spectackle_resolvers::Node,
    identity: u32,
    flags: DefFlags,
    at: Position,
    /// Distances and lengths pack better than places.
    lines_before: u32,
    lines_after: u32,
    name_length: u32,
    signature_length: u32,
}

#[derive(Default, Encode, Decode)]
pub(super) struct Outline {
    entries: Vec<Entry>,
    owners: Vec<String>,
    /// Each node's name followed by its signature.
    text: String,
    #[bitcode(skip)]
    starts: OnceLock<Vec<u32>>,
    #[bitcode(skip)]
    places: OnceLock<FxHashMap<u32, u32>>,
}

stored_as_bitcode!(Outline);

impl Outline {
    pub fn new(facts: &Facts, links: &mut Links) -> Self {
        let mut text = String::new();
        let entry = |&node: &spectackle_resolvers::Node| {
            let def = facts.def(node.def);
            let (name, signature) = (facts.text(def.name), facts.text(def.signature));
            text.extend([name, signature]);
            Entry {
                node,
                identity: def.identity,
                flags: def.flags,
                at: def.at,
                lines_before: def.at.line.wrapping_sub(def.first_line),
                lines_after: def.last_line.wrapping_sub(def.at.line),
                name_length: name.len() as u32,
                signature_length: signature.len() as u32,
            }
        };
        let entries = links.nodes.iter().map(entry).collect();
        Self {
            entries,
            owners: std::mem::take(&mut links.owners),
            text,
            ..Self::default()
        }
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn sorts(&self) -> Sorts {
        let nodes = || self.entries.iter().map(|entry| entry.node);
        Sorts::new(
            nodes().map(|node| node.kind),
            nodes().map(|node| node.language),
        )
    }

    pub fn place_of(&self, identity: u32) -> Option<usize> {
        let places = self.places.get_or_init(|| {
            self.entries
                .iter()
                .map(|entry| entry.identity)
                .zip(0..)
                .collect()
        });
        places.get(&identity).map(|&place| place as usize)
    }

    pub fn kind_at(&self, place: usize) -> NodeKind {
        self.entries[place].node.kind
    }

    /// The name and the signature.
    fn texts(&self, place: usize) -> (&str, &str) {
        let starts = self.starts.get_or_init(|| {
            let advance = |end: &mut u32, entry: &Entry| {
                Some(std::mem::replace(
                    end,
                    *end + entry.name_length + entry.signature_length,
                ))
            };
            self.entries.iter().scan(0, advance).collect()
        });
        let entry = &self.entries[place];
        let (name, rest) = self.text[starts[place] as usize..].split_at(entry.name_length as usize);
        (name, &rest[..entry.signature_length as usize])
    }

    pub fn node<'a>(
        &'a self,
        place: usize,
        id: FileId,
        file: &'a File,
        languages: &'a Languages,
    ) -> Node<'a> {
        let Entry {
            node,
            identity,
            flags,
            at,
            lines_before,
            lines_after,
            ..
        } = self.entries[place];
        let (name, signature) = self.texts(place);
        Node {
            id: NodeId { file: id, identity },
            file,
            def: node.def,
            name: if node.kind == NodeKind::File {
                &file.path
            } else {
                name
            },
            owner: self
                .owners
                .get(node.owner as usize)
                .map_or("", String::as_str),
            tag: &languages.get(node.language).tag,
            language: node.language,
            kind: node.kind,
            signature,
            at,
            first_line: at.line.wrapping_sub(lines_before),
            last_line: at.line.wrapping_add(lines_after),
            flags,
            slot: node.slot,
            declared_only: node.declared_only,
            is_test: file.is_test || flags.contains(DefFlags::TEST),
        }
    }

    /// What the file adds to the dictionary. The names are borrowed from its facts.
    pub fn name_rows<'a>(&self, file: FileId, facts: &'a Facts) -> Vec<NameRow<'a>> {
        let owners: Vec<u32> = self.owners.iter().map(|owner| owner_hash(owner)).collect();
        let row = |entry: &Entry| {
            let owner = owners
                .get(entry.node.owner as usize)
                .copied()
                .unwrap_or_else(|| owner_hash(""));
            NameRow::new(
                facts.text(facts.def(entry.node.def).name),
                NodeId {
                    file,
                    identity: entry.identity,
                },
                owner,
            )
        };
        self.entries
            .iter()
            .filter(|entry| entry.node.kind != NodeKind::File)
            .map(row)
            .collect()
    }
}
