//! The index at one moment: its files, nodes and names.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use spectackle_langspecs::{Facts, Languages};
use spectackle_resolvers::{FileId, NodeKind, Warning};

use super::manifest::{File, Manifest, Skip, Totals};
use super::names::{self, NameBlock, Named};
use super::outline::{Node, NodeId, Outline};
use super::postings::Postings;
use super::store::Source;
use super::wiring::Wiring;
use crate::workspace::paths;

/// So many passes over the dictionary keep only the blocks that they pick from. Fresh memory for
/// all of a large one costs more than decoding it, and one search takes at most two passes.
const PASSING_SIFTINGS: usize = 2;
/// Fewer blocks are sifted sooner than another thread wakes.
const BLOCKS_FOR_A_THREAD: usize = 512;

/// The languages in use, and a hash of all that decides what they make of a file.
pub(super) struct Build {
    pub languages: Languages,
    pub hash: u64,
}

/// A manifest with what it takes to read it.
pub(super) struct State {
    pub manifest: Manifest,
    pub source: Arc<Source>,
    pub build: Arc<Build>,
    /// Whether all of it is in the database.
    pub saved: bool,
    ranks: OnceLock<Vec<u32>>,
    siftings: AtomicUsize,
}

impl State {
    pub fn new(
        manifest: Manifest,
        source: Arc<Source>,
        build: Arc<Build>,
        saved: bool,
    ) -> Arc<Self> {
        Arc::new(Self {
            manifest,
            source,
            build,
            saved,
            ranks: OnceLock::new(),
            siftings: AtomicUsize::new(0),
        })
    }

    pub fn empty(build: &Arc<Build>) -> Arc<Self> {
        Self::new(Manifest::default(), Arc::default(), build.clone(), false)
    }

    /// Decodes all that queries read.
    pub fn preload(&self) {
        let (manifest, source) = (&self.manifest, &*self.source);
        for block in &manifest.names.blocks {
            block.get::<NameBlock>(source).folded();
        }
        for block in manifest
            .mentions
            .blocks
            .iter()
            .chain(&manifest.unresolved.blocks)
        {
            block.get::<Postings>(source);
        }
        for file in manifest.files.iter().flatten() {
            file.outline.get::<Outline>(source).place_of(0);
            file.wiring.get::<Wiring>(source).prepare();
        }
    }
}

/// The index at one moment. It is cheap to clone, and decodes only what is asked for.
///
/// A read that finds the cache damaged unwinds to [`super::recovering`].
#[derive(Clone)]
pub struct Snapshot {
    pub(super) state: Arc<State>,
    pub(super) contexts: Arc<[String]>,
}

impl Snapshot {
    /// The same for the same sources and languages, in any process.
    pub fn generation(&self) -> u64 {
        self.state.manifest.generation
    }

    pub fn languages(&self) -> &Languages {
        &self.state.build.languages
    }

    /// The folders that hold a `.spectackle` folder, sorted. The root is `""`.
    pub fn contexts(&self) -> &[String] {
        &self.contexts
    }

    pub fn totals(&self) -> &Totals {
        &self.state.manifest.totals
    }

    /// Ordered by path.
    pub fn files(&self) -> impl Iterator<Item = (FileId, &File)> {
        self.state.manifest.files_from("")
    }

    /// The files at any depth below a folder, ordered by path.
    pub fn files_under<'a>(
        &'a self,
        folder: &str,
    ) -> impl Iterator<Item = (FileId, &'a File)> + use<'a> {
        let prefix = paths::join(folder, "");
        self.state
            .manifest
            .files_from(&prefix)
            .take_while(move |(_, file)| file.path.starts_with(&prefix))
    }

    pub fn file(&self, id: FileId) -> &File {
        self.state.manifest.file(id)
    }

    pub fn file_id(&self, path: &str) -> Option<FileId> {
        self.state.manifest.find(path).map(|(id, _)| id)
    }

    /// The file's place in the order of paths. Unlike its ID, this is the same in a fresh index.
    pub fn path_rank(&self, id: FileId) -> u32 {
        self.state.ranks.get_or_init(|| self.state.manifest.ranks())[id.0 as usize]
    }

    /// The source files and folders that were left out, ordered by path.
    pub fn skipped(&self) -> impl Iterator<Item = (&str, &Skip)> {
        self.state
            .manifest
            .skipped
            .iter()
            .map(|skipped| (skipped.path.as_str(), &skipped.reason))
    }

    /// All that the file says. It costs several times what its nodes cost.
    pub fn facts(&self, file: FileId) -> &Facts {
        self.file(file).facts.get(&self.state.source)
    }

    /// A node's outline and its place there, unless `id` is from another snapshot and it has gone.
    fn locate(&self, id: NodeId) -> Option<(&Outline, usize)> {
        let file = self.state.manifest.get(id.file)?;
        let outline: &Outline = file.outline.get(&self.state.source);
        Some((outline, outline.place_of(id.identity)?))
    }

    /// Costs a part of what the whole node does. `None` if the node has gone.
    pub fn kind_of(&self, id: NodeId) -> Option<NodeKind> {
        self.locate(id)
            .map(|(outline, place)| outline.kind_at(place))
    }

    pub fn node(&self, id: NodeId) -> Node<'_> {
        let (outline, place) = self
            .locate(id)
            .expect("a node ID is used with its own snapshot");
        outline.node(place, id.file, self.file(id.file), self.languages())
    }

    /// In source order, starting with the file's own.
    pub fn nodes_in(&self, id: FileId) -> impl DoubleEndedIterator<Item = Node<'_>> {
        let file = self.file(id);
        let outline: &Outline = file.outline.get(&self.state.source);
        (0..outline.len()).map(move |place| outline.node(place, id, file, self.languages()))
    }

    pub fn file_node(&self, file: FileId) -> Option<Node<'_>> {
        self.nodes_in(file)
            .next()
            .filter(|node| node.kind == NodeKind::File)
    }

    /// The nodes of exactly this name, ordered by path.
    pub fn named(&self, name: &str) -> Vec<NodeId> {
        self.in_path_order(self.entry(name).into_iter().flat_map(Named::nodes))
    }

    /// The nodes of exactly this owner and name, ordered by path.
    pub fn named_in(&self, owner: &str, name: &str) -> Vec<NodeId> {
        let hash = names::owner_hash(owner);
        let likely = self
            .entry(name)
            .into_iter()
            .flat_map(|named| named.nodes_of(hash));
        self.in_path_order(likely.filter(|&id| self.node(id).owner == owner))
    }

    fn in_path_order(&self, nodes: impl Iterator<Item = NodeId>) -> Vec<NodeId> {
        let mut nodes: Vec<_> = nodes.collect();
        nodes.sort_unstable_by_key(|node| (self.path_rank(node.file), node.identity));
        nodes
    }

    fn entry(&self, name: &str) -> Option<Named<'_>> {
        let table = &self.state.manifest.names;
        let block = table
            .blocks
            .get(table.place(|first| names::compare(first, name).is_le()))?;
        let block: &NameBlock = block.get(&self.state.source);
        block
            .skipping(|other| names::compare(other, name).is_lt())
            .next()
            .filter(|named| named.name == name)
    }

    /// The names that start with `prefix` in any ASCII case, in the dictionary's order.
    pub fn names_with_prefix<'a>(&'a self, prefix: &str) -> impl Iterator<Item = Named<'a>> {
        let is_before = move |name: &str| names::compare_folded(name, prefix).is_lt();
        let start = self.state.manifest.names.place(|first| is_before(first));
        let blocks = self.state.manifest.names.blocks[start..].iter();
        blocks
            .map(|block| block.get::<NameBlock>(&self.state.source))
            .flat_map(move |block| block.skipping(is_before))
            .take_while(move |named| {
                named
                    .name
                    .as_bytes()
                    .get(..prefix.len())
                    .is_some_and(|head| head.eq_ignore_ascii_case(prefix.as_bytes()))
            })
    }

    /// The names that `sift` picks from each block of the dictionary, by their places in it, each
    /// with what it says of them. Files' own nodes are not in the dictionary.
    pub fn sift_names<T: Send>(
        &self,
        sift: impl Fn(&NameBlock) -> Vec<(T, usize)> + Sync,
    ) -> Vec<(T, Named<'_>)> {
        let source = &*self.state.source;
        let keeps = self.state.siftings.fetch_add(1, Ordering::Relaxed) >= PASSING_SIFTINGS;
        let blocks = self.state.manifest.names.blocks.par_iter();
        let picks = blocks
            .with_min_len(BLOCKS_FOR_A_THREAD)
            .flat_map_iter(|block| {
                let picked = match keeps {
                    true => sift(block.get(source)),
                    false => block.peek(source, &sift),
                };
                let named = move |place| block.get::<NameBlock>(source).get(place);
                picked
                    .into_iter()
                    .map(move |(said, place)| (said, named(place)))
            });
        picks.collect()
    }

    /// Borders that will fail when the program is built or run, ordered by path.
    pub fn warnings(&self) -> impl Iterator<Item = (FileId, &Warning)> {
        let files = self.files().filter(|(_, file)| file.has_warnings);
        files.flat_map(|(id, _)| {
            self.wiring(id)
                .warnings
                .iter()
                .map(move |warning| (id, warning))
        })
    }

    pub(super) fn wiring(&self, file: FileId) -> &Wiring {
        self.file(file).wiring.get(&self.state.source)
    }
}
