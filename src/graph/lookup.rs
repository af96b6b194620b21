//! Finds the nodes that a text names.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use spectackle_resolvers::{bridged_names, bridges_to};

use super::id::{self, Parts};
use super::symbols::twin;
use super::twins::{Twin, fitted};
use super::{Graph, Node, NodeId, NodeKind, Symbol, legacy, place, standing};
use crate::index::{DefFlags, FileId, Position};

/// How many of an unknown name's underscores are tried as stand-ins for a reserved character.
const RESPELLED: usize = 8;

/// The tags of plain linker symbols, which any language can bind.
const LINKER_TAGS: [&str; 2] = ["c", "asm"];

/// What a text names.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Lookup {
    One(Symbol),
    /// The candidates, the likeliest first.
    Many(Vec<Symbol>),
    None,
}

/// The parts of `file:line`. A column or the end of a span may follow.
pub fn split_line(text: &str) -> Option<(&str, u32)> {
    let (file, place) = text.rsplit_once(':')?;
    let line = place
        .split_once('-')
        .map_or(place, |(start, _)| start)
        .parse()
        .ok()?;
    split_line(file).or(Some((file, line)))
}

/// Whether `qualifier` is the end of the node's owner, from a dot on.
fn is_owned_by(node: &Node, qualifier: &str) -> bool {
    let is_whole_word = |head: &str| head.is_empty() || head.ends_with('.');
    qualifier.is_empty()
        || id::spell_name(node.owner)
            .strip_suffix(qualifier)
            .is_some_and(is_whole_word)
}

impl Graph {
    /// The innermost node around a line, which may be the file's own. A prototype stands for its
    /// definition.
    pub fn node_at(&self, file: FileId, line: u32) -> Option<NodeId> {
        let nodes = self.nodes_in(file).map(|node| {
            (
                node.kind == NodeKind::File,
                node.first_line,
                node.last_line,
                node.id,
            )
        });
        let prototypes = self
            .prototypes_in(file)
            .map(|each| (false, each.first_line, each.last_line, each.node));
        let around = nodes
            .chain(prototypes)
            .filter(|&(_, first, last, _)| (first..=last).contains(&line));
        around
            .min_by_key(|&(is_file, first, last, _)| (is_file, last - first))
            .map(|(.., node)| node)
    }

    /// The unresolved sites of a node's name, in the languages that could reach it.
    pub fn possible_sites(&self, node: NodeId) -> impl Iterator<Item = (FileId, Position)> {
        let node = self.node(node);

        let is_open_to_all = node.kind == NodeKind::Kernel
            || node.flags.contains(DefFlags::C_LINKAGE)
            || LINKER_TAGS.contains(&node.tag);
        let akin = self.unresolved(node.name).filter(move |&(file, _)| {
            is_open_to_all || self.are_akin(self.file(file).language, node.language)
        });
        let languages = self.languages();
        let is_member = !is_open_to_all && matches!(node.kind, NodeKind::Method | NodeKind::Field);
        let mut verdicts = FxHashMap::default();
        let bridged = bridged_names(node.name)
            .filter(move |_| is_member)
            .flat_map(|name| self.unresolved(name))
            .filter(move |&(file, _)| {
                let language = self.file(file).language;
                // Asking for a bridge reads a spec file, and a language's own sites are in `akin`.
                *verdicts.entry(language).or_insert_with(|| {
                    !self.are_akin(language, node.language)
                        && bridges_to(languages.get(language), node.tag)
                })
            });
        akin.chain(bridged)
    }

    /// The sites of this name whose target could not be told, each with the symbol around it.
    pub fn unresolved_sites(
        &self,
        name: &str,
    ) -> impl Iterator<Item = (&str, u32, Option<Symbol>)> {
        self.unresolved(name).map(|(file, at)| {
            let around = self.node_at(file, at.line).map(|node| self.symbol(node));
            (self.file(file).path.as_str(), at.line, around)
        })
    }

    /// Each way to read a dotted text as a qualifier and a name, which may hold dots itself.
    fn readings(text: &str) -> impl Iterator<Item = (&str, &str)> {
        text.rmatch_indices('.')
            .map(|(at, _)| (&text[..at], &text[at + 1..]))
            .chain([("", text)])
    }

    /// The nodes whose qualified name ends with `tail`.
    fn ending_with(&self, tail: &str) -> Vec<Node<'_>> {
        let mut found = Vec::new();
        for (qualifier, name) in Self::readings(tail) {
            let mut ids = self.named(name);
            if ids.is_empty() {
                // An ID has `_` for the space of `operator new`, and for other reserved characters.
                let heads = name
                    .match_indices('_')
                    .take(RESPELLED)
                    .map(|(at, _)| &name[..at]);
                let starts =
                    heads.flat_map(|head| id::RESERVED.map(|reserved| format!("{head}{reserved}")));
                for start in starts {
                    let alike = self
                        .names_with_prefix(&start)
                        .filter(|named| id::spell_name(named.name) == name);
                    ids.extend(alike.flat_map(|named| named.nodes()));
                }
            }
            found.extend(
                self.nodes(ids)
                    .into_iter()
                    .filter(|node| is_owned_by(node, qualifier)),
            );
        }
        found
    }

    /// The nodes that an ID could mean if it had no suffix: those with that very base, else those
    /// that the Go implementation gives it, else those with it as a tail.
    fn bearers(&self, id: &Parts) -> Vec<Node<'_>> {
        let name = id.name;
        let exact =
            Self::readings(name).flat_map(|(owner, name)| self.nodes(self.named_in(owner, name)));
        let mut nodes: Vec<Node> = exact.filter(|node| node.tag == id.tag).collect();
        if nodes.is_empty() {
            nodes = self.ending_with(name);
            nodes.retain(|node| id.tag.is_empty() || node.tag == id.tag);
            let base = format!("{}:{name}", id.tag);
            let is_respelled = |node: &Node| id::base(node.tag, node.owner, node.name) == base;
            if nodes.iter().any(is_respelled) {
                nodes.retain(is_respelled);
            } else if !id.tag.is_empty() {
                nodes = Some(legacy::bearers(self, id))
                    .filter(|older| !older.is_empty())
                    .unwrap_or(nodes);
            }
        }
        if nodes.is_empty() && name.contains("::") {
            return self.bearers(&Parts {
                name: &name.replace("::", "."),
                ..*id
            });
        }
        nodes.sort_by_key(place);
        nodes
    }

    /// Every node that `id` could mean, whatever its suffix, in the order of their paths.
    pub fn namesakes(&self, id: &str) -> Vec<Symbol> {
        let parts = id::split(id);
        let mut nodes = self.bearers(&parts);
        if parts.order.is_some_and(|(_, count)| count.is_none()) {
            nodes.extend(legacy::bearers(self, &parts));
            nodes.sort_by_key(place);
            nodes.dedup_by_key(|node| node.id);
        }
        self.symbols(nodes.iter().map(|node| node.id))
    }

    /// The nodes that an ID or a tail of one fits.
    pub(super) fn fitting(&self, text: &str) -> Vec<Node<'_>> {
        let parts = id::split(text);
        if let Some((number, None)) = parts.order {
            return legacy::numbered(self, &parts, number).into_iter().collect();
        }
        let mut nodes = self.bearers(&parts);
        if nodes.is_empty() && !parts.tag.is_empty() {
            // What looked like a tag may be the first word of a selector.
            nodes = self.bearers(&Parts {
                name: text,
                ..Parts::default()
            });
        }
        let twins: Vec<Twin> = nodes.iter().map(twin).collect();
        fitted(&twins, &parts)
            .into_iter()
            .map(|index| nodes[index])
            .collect()
    }

    /// The node that an ID or `file:line` names, or a tail of either. A path names its file.
    pub fn lookup(&self, text: &str) -> Lookup {
        let (path, line) = split_line(text).map_or((text, None), |(path, line)| (path, Some(line)));
        let in_file = |file| match line {
            Some(line) => self.node_at(file, line),
            None => self.file_node(file).map(|node| node.id),
        };
        let mut nodes = match self.file_named(path) {
            Some(file) => self.nodes(in_file(file)),
            None => self.fitting(text),
        };
        if nodes.is_empty() && !self.has_file(path) && self.languages().claims(path) {
            let has_tail = |file: &str| {
                file.strip_suffix(path)
                    .is_some_and(|head| head.ends_with('/'))
            };
            nodes = self.nodes(
                self.files()
                    .filter(|(_, file)| has_tail(&file.path))
                    .filter_map(|(id, _)| in_file(id)),
            );
        }
        self.sort_by_weight(&mut nodes);
        match &nodes[..] {
            [] => Lookup::None,
            [node] => Lookup::One(self.symbol(node.id)),
            _ => Lookup::Many(self.symbols(nodes.iter().map(|node| node.id))),
        }
    }

    /// The file at a root-relative path, plain or as an ID spells it.
    fn file_named(&self, path: &str) -> Option<FileId> {
        self.file_id(path).or_else(|| {
            let mut files = path.contains('%').then(|| self.files())?;
            files
                .find(|(_, file)| id::spell_path(&file.path) == path)
                .map(|(id, _)| id)
        })
    }

    /// Puts product code first, and within it what is most used.
    pub(super) fn sort_by_weight(&self, nodes: &mut [Node]) {
        nodes.sort_by_cached_key(|node| {
            (
                standing(node),
                node.declared_only,
                Reverse(self.count_in(node.id)),
                place(node),
            )
        });
    }
}
