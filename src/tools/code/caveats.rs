//! What an answer cannot vouch for, so that "unknown" is never read as "none".

use crate::graph::{Graph, NodeId, NodeKind, Symbol};
use crate::index::{FileId, Position, Skip};
use crate::tools::Record;
use crate::workspace::paths;

/// How many places a record lists.
const PLACES: usize = 4;

fn sites_record(
    graph: &Graph,
    name: &str,
    mut sites: impl Iterator<Item = (FileId, Position)>,
) -> Option<Record> {
    let place = |(file, at): (FileId, Position)| format!("{}:{}", graph.file(file).path, at.line);
    let mut first: Vec<String> = sites.by_ref().take(PLACES).map(place).collect();
    let count = first.len() + sites.count();
    first.dedup();
    (count > 0).then(|| Record::Unresolved {
        name: name.to_owned(),
        count,
        sites: first,
    })
}

/// The unresolved sites that carry a name which no symbol has.
pub(super) fn unresolved(graph: &Graph, name: &str) -> Option<Record> {
    sites_record(graph, name, graph.unresolved(name))
}

/// The unresolved sites that may mean this node.
pub(super) fn possible_users(graph: &Graph, node: NodeId) -> Option<Record> {
    sites_record(graph, graph.node(node).name, graph.possible_sites(node))
}

/// The source files within `path` that are not in the index.
pub(super) fn skipped(graph: &Graph, path: &str) -> Option<Record> {
    let mut skipped = graph
        .skipped()
        .filter(|(file, why)| **why != Skip::NotSource && paths::is_within(file, path));
    let (file, why) = skipped.next()?;
    Some(match skipped.count() {
        0 => Record::warning("SKIPPED", file, format_args!("not indexed: {why}")),
        more => Record::warning(
            "SKIPPED",
            file,
            format_args!("not indexed: {why}; nor are {more} more, which `spectackle index` names"),
        ),
    })
}

/// What is not known about a symbol that was asked for.
pub(super) fn about(graph: &Graph, symbol: &Symbol) -> Vec<Record> {
    let node = graph.node(symbol.node);
    let mut records = Vec::new();
    if node.declared_only {
        records.push(Record::warning(
            "DECLARED",
            &symbol.id,
            "the tree declares it but does not define it",
        ));
    }
    let is_operator = node
        .name
        .strip_prefix("operator")
        .is_some_and(|rest| rest.starts_with(|c: char| c != '_' && !c.is_alphanumeric()));
    let is_special_member =
        node.kind == NodeKind::Method && node.parent_name() == node.name.trim_start_matches('~');
    if (is_operator || is_special_member) && symbol.tag != "go" {
        records.push(Record::warning(
            "IMPLICIT",
            &symbol.id,
            "implicit calls are not tracked; see the uses of its type",
        ));
    }
    let unread = node
        .file
        .unread
        .iter()
        .filter(|&&(first, last)| first <= symbol.end && symbol.start <= last);
    let lines: Vec<String> = unread
        .map(|(first, last)| {
            if first == last {
                first.to_string()
            } else {
                format!("{first}-{last}")
            }
        })
        .collect();
    if !lines.is_empty() {
        let more = if lines.len() > PLACES { ", …" } else { "" };
        let lost = if symbol.kind == NodeKind::File {
            "symbols and edges"
        } else {
            "edges"
        };
        let lines = lines[..lines.len().min(PLACES)].join(", ");
        records.push(Record::warning(
            "PARTIAL",
            &symbol.file,
            format_args!("lines {lines}{more} did not parse; {lost} there may be missing"),
        ));
    }
    records
}
