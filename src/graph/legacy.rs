//! The IDs that the Go implementation mints, which its workspaces hold.

use super::id::Parts;
use super::{Graph, Node, NodeKind, place};
use crate::workspace::paths;

/// It goes by the extension alone, where we also look at the content and the linkage.
const TAGS_BY_EXTENSION: [(&str, &[&str]); 4] = [
    ("c", &["c", "h"]),
    ("cpp", &["cc", "cpp", "cxx", "hpp"]),
    ("cu", &["cu", "cuh"]),
    ("objc", &["m", "mm"]),
];
/// Folders that it does not walk, so that their nodes have no number.
const UNWALKED: [&str; 2] = ["vendor", "bin"];

/// Whether it would call `node`, if it stood in `file`, by this tag and qualifier.
fn is_called(node: &Node, file: &str, tag: &str, qualifier: &str) -> bool {
    let name = paths::file_name(file);
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    let has_extension =
        |(_, all): &&(&str, &[&str])| all.iter().any(|one| one.eq_ignore_ascii_case(extension));
    let own_tag = match TAGS_BY_EXTENSION.iter().find(has_extension) {
        Some(("cu", _)) if node.tag == "c" => "c",
        Some((tag, _)) => tag,
        None => node.tag,
    };
    let class = node.parent_name();
    own_tag == tag
        && match tag {
            "go" => qualifier == node.owner,
            "asm" => qualifier == paths::file_name(paths::parent(file)),
            "cu" if node.kind == NodeKind::Method => qualifier == class,
            "c" | "cpp" | "cu" | "msl" | "glsl" => qualifier.is_empty(),
            // Some languages keep a name that is spelled with its owner.
            _ => qualifier
                .strip_prefix(stem)
                .is_some_and(|rest| rest.is_empty() || rest.strip_prefix('.') == Some(class)),
        }
}

/// Each file where it would give this ID, in its order, with the node that we have for it.
fn places<'g>(graph: &'g Graph, id: &Parts) -> Vec<(&'g str, Node<'g>)> {
    let (qualifier, name) = id.name.rsplit_once('.').unwrap_or(("", id.name));
    let mut nodes = graph.nodes(graph.named(name));
    if id.tag == "objc" {
        let first_word = format!("{name}:");
        let selectors = graph
            .names_with_prefix(&first_word)
            .filter(|named| named.name.starts_with(name));
        nodes.extend(graph.nodes(selectors.flat_map(|named| named.nodes())));
    }
    let mut places = Vec::new();
    for node in nodes {
        // To it, a C prototype is a node too.
        let prototypes = (id.tag == "c")
            .then(|| graph.prototypes(node.id))
            .into_iter()
            .flatten();
        let own = prototypes
            .map(|each| (graph.file(each.file), each.at))
            .chain([(node.file, node.at)]);
        let own = own.filter(|(file, _)| is_called(&node, &file.path, id.tag, qualifier));
        places.extend(own.map(|(file, at)| (file.path.as_str(), at, node)));
    }
    places.sort_by_key(|&(file, at, node)| (file, at, place(&node)));
    places
        .into_iter()
        .map(|(file, _, node)| (file, node))
        .collect()
}

/// The nodes that it would give this ID, with any number or none.
pub(super) fn bearers<'g>(graph: &'g Graph, id: &Parts) -> Vec<Node<'g>> {
    let mut nodes: Vec<Node> = places(graph, id)
        .into_iter()
        .map(|(_, node)| node)
        .collect();
    nodes.sort_by_key(place);
    nodes.dedup_by_key(|node| node.id);
    nodes
}

/// The node that it would call `ID~number`.
pub(super) fn numbered<'g>(graph: &'g Graph, id: &Parts, number: usize) -> Option<Node<'g>> {
    let is_walked = |file: &str| {
        !paths::parent(file)
            .split('/')
            .any(|part| UNWALKED.contains(&part))
    };
    let mut walked = places(graph, id)
        .into_iter()
        .filter(|(file, _)| is_walked(file));
    walked.nth(number.checked_sub(1)?).map(|(_, node)| node)
}
