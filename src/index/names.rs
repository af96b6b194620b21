//! The dictionary of node names, sorted without regard to ASCII case.

use std::cmp::Ordering;
use std::sync::OnceLock;

use bitcode::{Decode, Encode};
use spectackle_langspecs::Name;
use spectackle_resolvers::FileId;

use super::outline::NodeId;
use super::store::stored_as_bitcode;
use super::table::Row;

/// The order of the dictionary.
pub(super) fn compare(a: &str, b: &str) -> Ordering {
    compare_folded(a, b).then_with(|| a.cmp(b))
}

pub(super) fn compare_folded(a: &str, b: &str) -> Ordering {
    let (mut a, mut b) = (a.as_bytes(), b.as_bytes());
    // Generated names share long prefixes.
    while let (Some((x, rest_a)), Some((y, rest_b))) =
        (a.split_first_chunk::<8>(), b.split_first_chunk::<8>())
        && x == y
    {
        (a, b) = (rest_a, rest_b);
    }
    a.iter()
        .map(u8::to_ascii_lowercase)
        .cmp(b.iter().map(u8::to_ascii_lowercase))
}

pub(super) fn owner_hash(owner: &str) -> u32 {
    Name::of(owner).0 as u32
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Encode, Decode)]
struct Bearer {
    file: u32,
    identity: u32,
    owner: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct NameRow<'a> {
    /// The first bytes, folded, which settle most comparisons without a look at the name.
    head: [u32; 3],
    name: &'a str,
    bearer: Bearer,
}

impl<'a> NameRow<'a> {
    pub fn new(name: &'a str, node: NodeId, owner: u32) -> Self {
        let mut head = [[0; 4]; 3];
        for (folded, byte) in head.as_flattened_mut().iter_mut().zip(name.bytes()) {
            *folded = byte.to_ascii_lowercase();
        }
        Self {
            head: head.map(u32::from_be_bytes),
            name,
            bearer: Bearer {
                file: node.file.0,
                identity: node.identity,
                owner,
            },
        }
    }
}

impl Ord for NameRow<'_> {
    fn cmp(&self, other: &Self) -> Ordering {
        let names = || {
            if self.name == other.name {
                self.bearer.cmp(&other.bearer)
            } else {
                compare(self.name, other.name)
            }
        };
        self.head.cmp(&other.head).then_with(names)
    }
}

impl PartialOrd for NameRow<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// A stretch of the dictionary.
#[derive(Default, Encode, Decode)]
pub struct NameBlock {
    text: String,
    /// For each name, where it ends in `text` and where its bearers end.
    ends: Vec<(u32, u32)>,
    bearers: Vec<Bearer>,
    #[bitcode(skip)]
    folded: OnceLock<String>,
}

stored_as_bitcode!(NameBlock);

/// A name and the nodes that bear it.
#[derive(Clone, Copy)]
pub struct Named<'a> {
    pub name: &'a str,
    bearers: &'a [Bearer],
}

impl Bearer {
    fn node(&self) -> NodeId {
        NodeId {
            file: FileId(self.file),
            identity: self.identity,
        }
    }
}

impl<'a> Named<'a> {
    /// In no order that a result may depend on.
    pub fn nodes(self) -> impl ExactSizeIterator<Item = NodeId> + use<'a> {
        self.bearers.iter().map(Bearer::node)
    }

    pub(super) fn nodes_of(self, owner: u32) -> impl Iterator<Item = NodeId> + use<'a> {
        self.bearers
            .iter()
            .filter(move |bearer| bearer.owner == owner)
            .map(Bearer::node)
    }
}

impl NameBlock {
    /// The names in ASCII lower case, with a line feed before and after each.
    pub fn folded(&self) -> &str {
        self.folded.get_or_init(|| self.text.to_ascii_lowercase())
    }

    pub fn get(&self, place: usize) -> Named<'_> {
        let (before, first) = place
            .checked_sub(1)
            .map_or((0, 0), |before| self.ends[before]);
        let (end, last) = self.ends[place];
        Named {
            name: &self.text[before as usize + 1..end as usize],
            bearers: &self.bearers[first as usize..last as usize],
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = Named<'_>> {
        (0..self.ends.len()).map(|place| self.get(place))
    }

    /// The place of the name that holds this offset of the text.
    pub fn place_at(&self, offset: usize) -> usize {
        self.ends
            .partition_point(|&(end, _)| end as usize <= offset)
    }

    /// The names from the first that `is_before` does not hold for.
    pub(super) fn skipping(
        &self,
        is_before: impl Fn(&str) -> bool,
    ) -> impl Iterator<Item = Named<'_>> {
        let start = self
            .ends
            .partition_point(|&(end, _)| is_before(self.get(self.place_at(end as usize - 1)).name));
        (start..self.ends.len()).map(|place| self.get(place))
    }
}

impl<'a> Row<'a> for NameRow<'a> {
    type Key = String;
    type Block = NameBlock;

    const BLOCK_ROWS: usize = 1024;

    fn key(&self) -> String {
        self.name.to_owned()
    }

    fn shares_key(&self, other: &Self) -> bool {
        self.name == other.name
    }

    fn is_before(&self, key: &String) -> bool {
        compare(self.name, key).is_lt()
    }

    fn pack(rows: &[Self]) -> NameBlock {
        let mut block = NameBlock {
            text: "\n".into(),
            ..NameBlock::default()
        };
        for run in rows.chunk_by(Self::shares_key) {
            block.text.push_str(run[0].name);
            block.bearers.extend(run.iter().map(|row| row.bearer));
            block
                .ends
                .push((block.text.len() as u32, block.bearers.len() as u32));
            block.text.push('\n');
        }
        block
    }

    fn unpack(block: &'a NameBlock) -> Vec<Self> {
        let rows = |named: Named<'a>| {
            named
                .bearers
                .iter()
                .map(move |bearer| Self::new(named.name, bearer.node(), bearer.owner))
        };
        block.iter().flat_map(rows).collect()
    }
}
