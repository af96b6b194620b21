//! Finds symbols by name, and ranks them.

use rustc_hash::FxHashSet;

use super::dictionary::{Match, Wanted, has_piece, words};
use super::{Graph, Node, NodeId, NodeKind, Sort, file_standing, id, map, split_line};
use crate::index::{Named, Sorts};
use crate::workspace::paths;

/// How many nodes of one grade of match are loaded. Past it, the most used are preferred.
const LOADED: usize = 64;
/// How many names of one grade have their uses counted. Past it, the shorter are preferred.
const COUNTED: usize = 2000;
const NEAREST: usize = 5;

/// What to search for.
#[derive(Debug, Clone, Default)]
pub struct Query<'a> {
    /// A name, a tail of an ID, or words. Empty matches all.
    pub text: &'a str,
    pub limit: usize,
    pub sort: Sort<'a>,
    /// The file or folder to search in; empty for all.
    pub path: &'a str,
    /// Ranks by nearness to this node.
    pub focus: Option<NodeId>,
}

impl Query<'_> {
    fn admits(&self, node: &Node) -> bool {
        self.sort.fits(node) && paths::is_within(&node.file.path, self.path)
    }
}

/// A search under way.
struct Search<'g, 'q> {
    graph: &'g Graph,
    query: Query<'q>,
    sorts: Sorts,
    /// The best first.
    found: Vec<NodeId>,
    seen: FxHashSet<NodeId>,
}

impl<'g> Search<'g, '_> {
    fn is_full(&self) -> bool {
        self.found.len() >= self.query.limit
    }

    /// Adds nodes that match equally well.
    fn take(&mut self, mut nodes: Vec<Node>) {
        nodes.retain(|node| self.query.admits(node) && self.seen.insert(node.id));
        self.graph.sort_by_weight(&mut nodes);
        self.found.extend(nodes.iter().map(|node| node.id));
    }

    /// Adds the nodes of these names, grade by grade, whose owner has each of the `owner` words.
    fn take_names(&mut self, mut names: Vec<(Match, Named<'g>)>, owner: &str) {
        let graph = self.graph;
        names.sort_by_key(|(grade, named)| (*grade, named.name.len()));
        let batches = names
            .chunk_by(|a, b| a.0 == b.0)
            .flat_map(|grade| grade.chunks(COUNTED));
        for batch in batches {
            if self.is_full() {
                return;
            }
            // All of this is known without loading a file.
            let mut candidates = Vec::new();
            for (place, (_, named)) in batch.iter().enumerate() {
                for id in named.nodes().filter(|id| !self.seen.contains(id)) {
                    let file = graph.file(id.file);
                    if file.sorts.meets(self.sorts) && paths::is_within(&file.path, self.query.path)
                    {
                        let standing = file_standing(file);
                        let uses = std::cmp::Reverse(graph.count_in(id));
                        candidates.push((
                            standing,
                            uses,
                            place,
                            graph.path_rank(id.file),
                            id.identity,
                            id,
                        ));
                    }
                }
            }
            candidates.sort_unstable();
            let is_owned = |node: &Node| words(owner).all(|piece| has_piece(node.owner, piece));
            let nodes = candidates.iter().map(|&(.., id)| graph.node(id));
            let wanted = (self.query.limit - self.found.len())
                .saturating_mul(2)
                .min(LOADED.max(self.query.limit));
            self.take(
                nodes
                    .filter(|node| self.query.admits(node) && is_owned(node))
                    .take(wanted)
                    .collect(),
            );
        }
    }

    fn take_similar(&mut self, text: &str) {
        let graph = self.graph;
        let dotted = text.rsplit_once('.').filter(|(_, name)| !name.is_empty());
        let is_path = dotted.is_some() && graph.languages().claims(text) || text.contains('/');
        if is_path || self.query.sort.kind == Some(NodeKind::File) {
            self.take_files(text);
        }
        // Each way to read it as an owner and a name: "table read row" may be `Table.read_row`.
        let mut readings = vec![dotted.unwrap_or(("", text))];
        if let Some(((first, tail), (head, last))) = text.split_once(' ').zip(text.rsplit_once(' '))
        {
            readings.extend([(head, last), (first, tail), (last, head)]);
            readings.dedup();
        }
        let readings: Vec<_> = readings
            .into_iter()
            .filter_map(|(owner, name)| Some((owner, Wanted::new(name)?)))
            .collect();
        for (owner, wanted) in &readings {
            if self.is_full() {
                return;
            }
            let mut names = wanted.prefixed(graph);
            names.retain(|(grade, _)| owner.is_empty() || *grade <= Match::Restyled);
            self.take_names(names, owner);
        }
        if self.is_full() || readings.is_empty() {
            return;
        }
        let mut within = graph.sift_names(|block| {
            let matches = |(reading, (_, wanted)): (usize, &(_, Wanted))| {
                let matches = wanted.within(block).into_iter();
                matches.map(move |(grade, place)| ((reading, grade), place))
            };
            readings.iter().enumerate().flat_map(matches).collect()
        });
        for (reading, (owner, _)) in readings.iter().enumerate() {
            let names = within.extract_if(.., |((of, _), _)| *of == reading);
            self.take_names(
                names.map(|((_, grade), named)| (grade, named)).collect(),
                owner,
            );
        }
        if let Some((owner, wanted)) = readings.first().filter(|_| self.found.is_empty()) {
            self.take_names(wanted.near(graph), owner);
        }
    }

    /// Adds the matches around `focus`, the nearest first. The very name goes before pieces of
    /// it, and product code before tests.
    fn take_near(&mut self, focus: NodeId, text: &str) {
        let has_pieces = |node: &Node| {
            words(text).all(|piece| has_piece(node.name, piece) || has_piece(node.owner, piece))
        };
        let mut near = self.graph.nodes(self.graph.nearness(focus));
        near.retain(|node| {
            self.query.admits(node) && has_pieces(node) && (node.id != focus || !text.is_empty())
        });
        near.sort_by_key(|node| (!node.name.eq_ignore_ascii_case(text), node.is_test));
        near.into_iter()
            .take(self.query.limit)
            .for_each(|node| self.take(vec![node]));
    }

    fn take_files(&mut self, text: &str) {
        let graph = self.graph;
        let mut files: Vec<_> = graph
            .within(self.query.path)
            .filter(|(_, file)| file.path.contains(text))
            .collect();
        files.sort_by_key(|(_, file)| (paths::file_name(&file.path) != text, file.path.len()));
        for (file, _) in files.into_iter().take(self.query.limit) {
            self.take(graph.file_node(file).into_iter().collect());
        }
    }

    /// With no text, everything matches equally well.
    fn take_all(&mut self) {
        let graph = self.graph;
        let is_listed = |node: &Node| {
            self.query.admits(node)
                && (node.kind != NodeKind::File || self.query.sort.kind.is_some())
        };
        let files = graph.foremost_files(self.query.path).into_iter();
        let listed = files
            .filter(|(_, file)| file.sorts.meets(self.sorts))
            .flat_map(|(file, _)| graph.nodes_in(file))
            .filter(is_listed);
        self.take(listed.take(map::WEIGHED.max(self.query.limit)).collect());
    }
}

impl Graph {
    /// The best matches: the exact name, then prefixes, word pieces and near spellings.
    pub fn search(&self, query: &Query) -> Vec<NodeId> {
        let parts = id::split(query.text);
        let is_tag = self
            .languages()
            .iter()
            .any(|(_, language)| language.tag == parts.tag);
        let text = if is_tag { parts.name } else { query.text }.replace("::", ".");
        let mut query = query.clone();
        query.sort.tag = query.sort.tag.or(is_tag.then_some(parts.tag));
        let mut search = Search {
            graph: self,
            query: query.clone(),
            sorts: self.sorts(query.sort),
            found: Vec::new(),
            seen: FxHashSet::default(),
        };
        if let Some(focus) = query.focus {
            search.take_near(focus, &text);
        }
        if text.is_empty() && query.focus.is_none() {
            search.take_all();
        } else if !text.is_empty() && !search.is_full() {
            // A plain name is left to the dictionary, which need not load each of its bearers.
            if !query.text.chars().all(|c| c.is_alphanumeric() || c == '_')
                || words(&text).next().is_none()
            {
                search.take(self.fitting(query.text));
            }
            search.take_similar(&text);
        }
        search.found.truncate(query.limit);
        search.found
    }

    /// The IDs that someone who gave this unknown one may have meant.
    pub fn nearest(&self, text: &str) -> Vec<String> {
        let path = split_line(text).map_or(text, |(path, _)| path);
        let parts = id::split(path);
        let last = parts
            .name
            .rsplit(['.', ':', '/'])
            .find(|word| !word.is_empty())
            .unwrap_or_default();
        let tag = Some(parts.tag).filter(|tag| !tag.is_empty());
        let attempts = match tag.is_none() && path.contains('.') && self.languages().claims(path) {
            true => vec![(paths::file_name(path), None)],
            false => vec![
                (parts.name, tag),
                (parts.name, None),
                (last, tag),
                (last, None),
            ],
        };
        let attempts = attempts.into_iter().filter(|(text, _)| !text.is_empty());
        let mut results = attempts.map(|(text, tag)| {
            self.search(&Query {
                text,
                sort: Sort { kind: None, tag },
                limit: NEAREST,
                ..Query::default()
            })
        });
        let nodes = results.find(|nodes| !nodes.is_empty()).unwrap_or_default();
        nodes.into_iter().map(|node| self.id(node)).collect()
    }
}
