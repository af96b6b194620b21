//! The nodes and edges of an answer, as every picture takes them.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::graph::{Basis, EdgeKind, Graph, NodeId, NodeKind, id};
use crate::tools::Record;
use crate::workspace::text::one_line;

/// Dark enough for white text, and told apart with the common kinds of colour blindness.
const COLOURS: [&str; 10] = [
    "#0b6fb8", "#6f42c1", "#1a7f4b", "#946200", "#b0307a", "#0e7c86", "#57606a", "#7a4a2b",
    "#3f4bc4", "#5f7300",
];
/// Kept for border crossings alone.
pub(super) const BORDER_COLOUR: &str = "#e8490f";
/// A longer label loses its start, since the end of a name tells most.
const LABEL_CHARS: usize = 40;

#[derive(Default)]
pub(super) struct Vertex {
    pub id: String,
    pub kind: String,
    pub file: String,
    pub start: u32,
    pub end: u32,
    pub signature: String,
    /// Asked for, or changed.
    pub is_target: bool,
    /// The incoming sites of a hub that was not followed.
    pub hub: Option<String>,
}

pub(super) struct Link {
    pub source: usize,
    pub target: usize,
    pub kind: String,
    pub crosses: bool,
    /// It rests on a pattern or on a unique name.
    pub is_guess: bool,
    pub site: String,
}

#[derive(Default)]
pub struct Picture {
    pub(super) title: String,
    /// The most relevant first.
    pub(super) nodes: Vec<Vertex>,
    pub(super) links: Vec<Link>,
    /// The languages, in the order of their colours.
    pub(super) tags: Vec<String>,
    /// What the picture does not show.
    pub notes: Vec<String>,
}

/// `text` on one line, without its start if it is longer than `limit` characters.
pub(super) fn tail(text: &str, limit: usize) -> String {
    let text = one_line(text);
    match text.chars().count().saturating_sub(limit) {
        0 => text,
        excess => ['…']
            .into_iter()
            .chain(text.chars().skip(excess + 1))
            .collect(),
    }
}

impl Vertex {
    fn is_file(&self) -> bool {
        self.kind == NodeKind::File.as_str()
    }

    pub fn is_kernel(&self) -> bool {
        self.kind == NodeKind::Kernel.as_str()
    }

    pub fn tag(&self) -> &str {
        if self.is_file() {
            "file"
        } else {
            id::split(&self.id).tag
        }
    }

    /// The qualified name, without the tag and the suffix.
    pub fn label(&self) -> String {
        let name = if self.is_file() {
            &self.file
        } else {
            id::split(&self.id).name
        };
        tail(name, LABEL_CHARS)
    }

    pub fn place(&self) -> String {
        format!("{}:{}", self.file, self.start)
    }
}

impl Picture {
    /// The picture of what `get` answered for `ids`.
    pub fn new(ids: &str, records: &[Record]) -> Self {
        let mut picture = Self {
            title: if ids == "diff:" {
                "uncommitted changes"
            } else {
                ids
            }
            .into(),
            ..Self::default()
        };
        let mut places = FxHashMap::default();
        let (mut section, mut anchored) = ("", FxHashSet::default());
        // The targets lead an answer, unless it lists them as changed or as a rule's anchors.
        let mut leading = ids
            .split_whitespace()
            .filter(|id| !id.starts_with("diff:"))
            .count();
        let mut target_files = FxHashSet::default();
        for record in records {
            match record {
                Record::Section { name } => section = name,
                Record::Anchor { node, .. } => {
                    anchored.insert(node);
                    leading = 0;
                }
                Record::Node { id, .. } if section == "deleted" => {
                    picture.notes.push(format!("deleted: {}", one_line(id)));
                }
                Record::Node { .. } if section == "tests" => {}
                Record::Node {
                    id,
                    kind,
                    file,
                    start,
                    end,
                    sig,
                } if !places.contains_key(id) => {
                    let is_asked = picture.nodes.len() < leading;
                    let vertex = Vertex {
                        id: id.clone(),
                        kind: kind.clone(),
                        file: file.clone(),
                        start: *start,
                        end: *end,
                        signature: sig.clone(),
                        is_target: is_asked
                            || section == "changed"
                            || anchored.contains(id)
                            || target_files.contains(file),
                        hub: None,
                    };
                    target_files.extend((is_asked && vertex.is_file()).then_some(file));
                    places.insert(id, picture.nodes.len());
                    picture.nodes.push(vertex);
                }
                Record::Finding { .. } | Record::Unresolved { .. } | Record::Cursor { .. } => {
                    picture.notes.push(record.to_string());
                }
                _ => {}
            }
        }
        for record in records {
            match record {
                Record::Edge {
                    src,
                    kind,
                    dst,
                    file,
                    line,
                    why,
                } => {
                    let is_border =
                        |each: &EdgeKind| each.crosses_border() && each.as_str() == kind;
                    let ends = places.get(src).zip(places.get(dst));
                    picture.links.extend(ends.map(|(&source, &target)| Link {
                        source,
                        target,
                        kind: kind.clone(),
                        crosses: EdgeKind::ALL.iter().any(is_border),
                        is_guess: !why.is_empty(),
                        site: format!("{file}:{line}"),
                    }));
                }
                Record::Other {
                    tag: "hub", words, ..
                } => {
                    if let Some(&at) = words.first().and_then(|id| places.get(id)) {
                        picture.nodes[at].hub = words.get(1).cloned();
                    }
                }
                _ => {}
            }
        }
        if matches!(records.last(), Some(Record::Cursor { .. })) {
            picture.drop_last_strays();
        }
        picture.list_tags();
        picture
    }

    /// A page that was cut can end with nodes whose edges are on the next one.
    fn drop_last_strays(&mut self) {
        let linked = self
            .links
            .iter()
            .map(|link| link.source.max(link.target))
            .max();
        let targets = self.nodes.iter().rposition(|node| node.is_target);
        if let Some(last) = linked.and(linked.max(targets)) {
            self.nodes.truncate(last + 1);
        }
    }

    /// Every symbol of the graph, with one link for each pair and kind.
    pub fn whole(graph: &Graph) -> Self {
        let files: Vec<_> = graph.files().map(|(file, _)| file).collect();
        let ids = files.iter().flat_map(|&file| graph.nodes_in(file));
        let ids: Vec<NodeId> = ids.map(|node| node.id).collect();
        let places: FxHashMap<NodeId, usize> = ids.iter().copied().zip(0..).collect();
        let vertex = |&id: &NodeId| {
            let node = graph.node(id);
            Vertex {
                id: graph.id(id),
                kind: node.kind.as_str().into(),
                file: node.file.path.clone(),
                start: node.first_line,
                end: node.last_line,
                ..Vertex::default()
            }
        };
        let mut seen = FxHashSet::default();
        let edges = files.iter().flat_map(|&file| graph.edges_at(file));
        let links = edges
            .filter(|edge| seen.insert((edge.source, edge.kind, edge.target)))
            .map(|edge| Link {
                source: places[&edge.source],
                target: places[&edge.target],
                kind: edge.kind.as_str().into(),
                crosses: edge.kind.crosses_border(),
                is_guess: edge.basis != Basis::Rule,
                site: format!("{}:{}", graph.file(edge.file).path, edge.line),
            });
        let mut picture = Self {
            links: links.collect(),
            nodes: ids.par_iter().map(vertex).collect(),
            ..Self::default()
        };
        picture.list_tags();
        picture
    }

    fn list_tags(&mut self) {
        let mut seen = FxHashSet::default();
        let tags = self.nodes.iter().map(Vertex::tag);
        self.tags = tags
            .filter(|tag| seen.insert(*tag))
            .map(str::to_owned)
            .collect();
    }

    /// Keeps the `limit` most relevant nodes, and says so.
    pub fn truncate(&mut self, limit: usize) {
        let total = self.nodes.len();
        if total > limit {
            self.nodes.truncate(limit);
            self.links
                .retain(|link| link.source.max(link.target) < limit);
            self.list_tags();
            self.notes.push(format!(
                "the {limit} most relevant of {total} nodes are drawn; narrow with --dir, --depth or --to, or draw all that fit a --budget"
            ));
        }
    }

    /// The number of a language, by which it is coloured.
    pub(super) fn shade(&self, tag: &str) -> usize {
        self.tags.iter().position(|own| own == tag).unwrap_or(0)
    }

    pub(super) fn colour(&self, tag: &str) -> &'static str {
        COLOURS[self.shade(tag) % COLOURS.len()]
    }

    /// For each node, the numbers of the links that leave it, and of those that come to it.
    pub(super) fn adjacency(&self) -> [Vec<Vec<usize>>; 2] {
        let mut sides = [(); 2].map(|()| vec![Vec::new(); self.nodes.len()]);
        for (number, link) in self.links.iter().enumerate() {
            sides[OUT][link.source].push(number);
            sides[IN][link.target].push(number);
        }
        sides
    }
}

/// The sides of [`Picture::adjacency`].
pub(super) const OUT: usize = 0;
pub(super) const IN: usize = 1;

impl Link {
    /// The end that one comes to by following it to that side.
    pub fn far(&self, side: usize) -> usize {
        if side == OUT {
            self.target
        } else {
            self.source
        }
    }
}
