//! What one file's text gives rise to: edges, prototypes, unresolved sites and warnings.

use std::sync::OnceLock;

use bitcode::{Decode, Encode};
use rustc_hash::FxHashMap;
use spectackle_langspecs::{Facts, Name, Position};
use spectackle_resolvers::{Basis, DefRef, EdgeKind, FileId, Links, Tree, Via, Warning};

use super::edges::{Edge, Prototype};
use super::outline::NodeId;
use super::postings::Posting;
use super::store::stored_as_bitcode;

/// How a file involves a node: the value of a row in the table of mentions.
#[derive(Clone, Copy, Default)]
pub(super) struct Mention(pub u32);

impl Mention {
    const SOURCE: u32 = 1;
    const PROTOTYPE: u32 = 2;
    const EDGE_IN: u32 = 4;

    /// The file holds edges out of the node, which another file defines.
    pub fn is_source(self) -> bool {
        self.0 & Self::SOURCE != 0
    }

    pub fn is_prototype(self) -> bool {
        self.0 & Self::PROTOTYPE != 0
    }

    pub fn edges_in(self) -> usize {
        (self.0 / Self::EDGE_IN) as usize
    }
}

#[derive(Clone, Copy)]
pub(super) enum End {
    Source,
    Target,
}

#[derive(Encode, Decode)]
struct Wire {
    /// The places of its source and its target among the file's ends.
    ends: (u32, u32),
    kind: EdgeKind,
    basis: Basis,
    line: u32,
    via: Via,
}

#[derive(Encode, Decode)]
struct Announcement {
    end: u32,
    at: Position,
    lines: (u32, u32),
}

#[derive(Default, Encode, Decode)]
pub(super) struct Wiring {
    /// File and identity of each node that is involved.
    ends: Vec<(u32, u32)>,
    wires: Vec<Wire>,
    prototypes: Vec<Announcement>,
    /// The hash of each name that has unresolved sites, and how many it has.
    unresolved_names: Vec<(u64, u32)>,
    /// Grouped as the names are.
    unresolved: Vec<Position>,
    pub warnings: Vec<Warning>,
    #[bitcode(skip)]
    places: OnceLock<FxHashMap<(u32, u32), u32>>,
    /// For either end, the wires ordered by it.
    #[bitcode(skip)]
    sorted: [OnceLock<Adjacency>; 2],
}

stored_as_bitcode!(Wiring);

struct Adjacency {
    /// Where the wires of each end start, and one entry more.
    starts: Vec<u32>,
    wires: Vec<u32>,
}

pub(super) fn position(facts: &Facts, via: Via) -> Position {
    match via {
        Via::Site(site) => facts.sites[site as usize].at,
        Via::Import(import) => facts.imports[import as usize].at,
        Via::Declaration(def) | Via::Implied(def) => facts.def(def).at,
    }
}

impl Wiring {
    pub fn new(tree: &impl Tree, facts: &Facts, links: &mut Links) -> Self {
        let mut wiring = Self {
            warnings: std::mem::take(&mut links.warnings),
            ..Self::default()
        };
        let mut places =
            FxHashMap::with_capacity_and_hasher(links.edges.len().min(1024), Default::default());
        let mut end = |def: DefRef| {
            *places.entry(def).or_insert_with(|| {
                wiring
                    .ends
                    .push((def.file.0, tree.facts(def.file).def(def.def).identity));
                wiring.ends.len() as u32 - 1
            })
        };
        wiring.wires.extend(links.edges.iter().map(|edge| Wire {
            ends: (end(edge.source), end(edge.target)),
            kind: edge.kind,
            basis: edge.basis,
            line: position(facts, edge.via).line,
            via: edge.via,
        }));
        wiring
            .prototypes
            .extend(links.prototypes.iter().map(|&(prototype, definition)| {
                let def = facts.def(prototype);
                Announcement {
                    end: end(definition),
                    at: def.at,
                    lines: (def.first_line, def.last_line),
                }
            }));

        let sites = links
            .unresolved
            .iter()
            .map(|&site| &facts.sites[site as usize]);
        let mut sites: Vec<_> = sites
            .map(|site| (Name::of(facts.spelling(site)).0, site.at))
            .collect();
        sites.sort_unstable();
        wiring.unresolved_names = sites
            .chunk_by(|a, b| a.0 == b.0)
            .map(|run| (run[0].0, run.len() as u32))
            .collect();
        wiring.unresolved = sites.into_iter().map(|(_, at)| at).collect();
        wiring
    }

    fn node(&self, end: u32) -> NodeId {
        let (file, identity) = self.ends[end as usize];
        NodeId {
            file: FileId(file),
            identity,
        }
    }

    fn edge(&self, wire: &Wire, file: FileId) -> Edge {
        Edge {
            source: self.node(wire.ends.0),
            target: self.node(wire.ends.1),
            kind: wire.kind,
            basis: wire.basis,
            file,
            line: wire.line,
            via: wire.via,
        }
    }

    pub fn edges(&self, file: FileId) -> impl Iterator<Item = Edge> {
        self.wires.iter().map(move |wire| self.edge(wire, file))
    }

    /// The edges that have `node` at this end.
    pub fn edges_of(
        &self,
        node: NodeId,
        end: End,
        file: FileId,
    ) -> impl ExactSizeIterator<Item = Edge> {
        let wires = self
            .places()
            .get(&(node.file.0, node.identity))
            .map_or(&[][..], |&place| {
                let Adjacency { starts, wires } = self.sorted_by(end);
                &wires[starts[place as usize] as usize..starts[place as usize + 1] as usize]
            });
        wires
            .iter()
            .map(move |&wire| self.edge(&self.wires[wire as usize], file))
    }

    /// Does now what the first search for edges would do.
    pub fn prepare(&self) {
        self.places();
        self.sorted_by(End::Source);
        self.sorted_by(End::Target);
    }

    fn places(&self) -> &FxHashMap<(u32, u32), u32> {
        self.places
            .get_or_init(|| self.ends.iter().copied().zip(0..).collect())
    }

    fn sorted_by(&self, end: End) -> &Adjacency {
        self.sorted[end as usize].get_or_init(|| self.sort_by(end))
    }

    fn sort_by(&self, end: End) -> Adjacency {
        let place = |wire: &Wire| [wire.ends.0, wire.ends.1][end as usize] as usize;
        let mut starts = vec![0; self.ends.len() + 1];
        self.wires.iter().for_each(|wire| starts[place(wire)] += 1);
        (1..starts.len()).for_each(|at| starts[at] += starts[at - 1]);
        let mut wires = vec![0; self.wires.len()];
        for (index, wire) in self.wires.iter().enumerate().rev() {
            starts[place(wire)] -= 1;
            wires[starts[place(wire)] as usize] = index as u32;
        }
        Adjacency { starts, wires }
    }

    pub fn prototypes(&self, file: FileId) -> impl Iterator<Item = Prototype> {
        self.prototypes
            .iter()
            .map(move |&Announcement { end, at, lines }| Prototype {
                node: self.node(end),
                file,
                at,
                first_line: lines.0,
                last_line: lines.1,
            })
    }

    pub fn unresolved(&self, name: Name) -> &[Position] {
        let mut start = 0;
        for &(other, count) in &self.unresolved_names {
            if other == name.0 {
                return &self.unresolved[start..start + count as usize];
            }
            start += count as usize;
        }
        &[]
    }

    pub fn edges_by_kind(&self) -> [u64; EdgeKind::ALL.len()] {
        let mut edges = [0; EdgeKind::ALL.len()];
        self.wires
            .iter()
            .for_each(|wire| edges[wire.kind as usize] += 1);
        edges
    }

    /// What the file adds to the table of mentions. Lines play no part, so most edits change none.
    pub fn mention_rows(&self, file: FileId) -> Vec<Posting> {
        let mut values = vec![0; self.ends.len()];
        for &Wire {
            ends: (source, target),
            ..
        } in &self.wires
        {
            values[target as usize] += Mention::EDGE_IN;
            if self.ends[source as usize].0 != file.0 {
                values[source as usize] |= Mention::SOURCE;
            }
        }
        self.prototypes
            .iter()
            .for_each(|prototype| values[prototype.end as usize] |= Mention::PROTOTYPE);
        let rows = (0..).zip(values).filter(|&(_, value)| value != 0);
        rows.map(|(end, value)| Posting {
            key: self.node(end).key(),
            file: file.0,
            value,
        })
        .collect()
    }

    pub fn unresolved_rows(&self, file: FileId) -> Vec<Posting> {
        self.unresolved_names
            .iter()
            .map(|&(key, value)| Posting {
                key,
                file: file.0,
                value,
            })
            .collect()
    }
}
