//! All that a snapshot can tell, as text that does not depend on its history.

use std::collections::BTreeSet;
use std::path::Path;

use spectackle::index::{Edge, NodeId, Snapshot};

use crate::open_apart;

pub fn dump(snapshot: &Snapshot) -> Vec<String> {
    let path = |file| &snapshot.file(file).path;
    let id = |node: NodeId| {
        format!(
            "{}#{:x}({})",
            path(node.file),
            node.identity,
            snapshot.node(node).name
        )
    };
    let edge = |edge: Edge| {
        format!(
            "{} {:?} {} {:?} {}:{}",
            id(edge.source),
            edge.kind,
            id(edge.target),
            edge.basis,
            path(edge.file),
            edge.line
        )
    };
    let mut lines = Vec::new();
    let mut spellings = BTreeSet::new();
    for (file_id, file) in snapshot.files() {
        lines.push(format!(
            "file {} {} {:?} {}",
            file.path, file.hash, file.unread, file.nodes
        ));
        for node in snapshot.nodes_in(file_id) {
            let place = (node.at, node.first_line, node.last_line);
            let sort = (
                node.tag,
                node.owner,
                node.kind,
                node.signature,
                node.slot,
                node.declared_only,
            );
            let degrees = (snapshot.count_in(node.id), snapshot.count_out(node.id));
            lines.push(format!(
                "node {} {sort:?} {place:?} {degrees:?}",
                id(node.id)
            ));
            lines.extend(
                snapshot
                    .edges_in(node.id)
                    .map(|one| format!("in {}", edge(one))),
            );
            lines.extend(
                snapshot
                    .edges_out(node.id)
                    .map(|one| format!("out {}", edge(one))),
            );
            lines.extend(
                snapshot.prototypes(node.id).map(|one| {
                    format!("prototype {} {} {:?}", id(node.id), path(one.file), one.at)
                }),
            );
        }
        lines.extend(
            snapshot
                .edges_at(file_id)
                .map(|one| format!("at {} {:?}", edge(one), snapshot.site(&one))),
        );
        let facts = snapshot.facts(file_id);
        spellings.extend(facts.sites.iter().map(|site| facts.spelling(site)));
    }
    for name in spellings {
        lines.extend(
            snapshot
                .unresolved(name)
                .map(|(file, at)| format!("unresolved {name} {} {at:?}", path(file))),
        );
    }
    for named in snapshot.names_with_prefix("") {
        let nodes: Vec<_> = snapshot.named(named.name).into_iter().map(id).collect();
        assert_eq!(nodes.len(), named.nodes().len());
        lines.push(format!("name {} {nodes:?}", named.name));
    }
    lines.extend(
        snapshot
            .warnings()
            .map(|(file, warning)| format!("warning {} {warning:?}", path(file))),
    );
    lines.extend(
        snapshot
            .skipped()
            .map(|(path, reason)| format!("skipped {path} {reason}")),
    );
    lines.push(format!("{:?} {}", snapshot.totals(), snapshot.generation()));
    lines
}

/// The dump of an index made from nothing.
pub fn fresh(root: &Path) -> Vec<String> {
    let cache = tempfile::tempdir().unwrap();
    dump(&open_apart(root, cache.path(), false).snapshot().unwrap())
}

#[track_caller]
pub fn assert_same(updated: &[String], fresh: &[String], story: &str) {
    if updated != fresh {
        let sets = [updated, fresh].map(|lines| lines.iter().collect::<BTreeSet<_>>());
        let [stale, missing] =
            [(0, 1), (1, 0)].map(|(a, b)| sets[a].difference(&sets[b]).take(8).collect::<Vec<_>>());
        panic!("{story}\nonly after the update: {stale:#?}\nonly in a fresh index: {missing:#?}");
    }
}
