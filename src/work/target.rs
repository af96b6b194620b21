//! An item's targets, as far as they can be compared without the graph: node IDs and paths.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::graph::{Symbol, id};
use crate::rules::node;
use crate::workspace::paths;

/// Whether `target` has the shape of a node ID, `tag:name`, and not that of a path.
pub fn is_node(target: &str) -> bool {
    target.split_once(':').is_some_and(|(tag, name)| {
        let is_tag = !tag.is_empty() && tag.bytes().all(|byte| byte.is_ascii_alphanumeric());
        is_tag && name.starts_with(|first: char| !first.is_ascii_digit() && !"/\\".contains(first))
    })
}

/// The file or folder that a path target stands for. A glob stands for the folder that holds it.
pub fn path_of(target: &str) -> &str {
    let plain = match target.find(['*', '?']) {
        Some(wildcard) => paths::parent(&target[..wildcard]),
        None => target.trim_end_matches('/'),
    };
    if plain == "." {
        ""
    } else {
        plain.trim_start_matches("./")
    }
}

/// Whether two IDs may name one node. An ID gains a suffix when a namesake appears, and older
/// workspaces hold IDs without their namespaces.
pub fn same_node(a: &str, b: &str) -> bool {
    if a == b {
        return true;
    }
    let (a, b) = (id::split(a), id::split(b));
    let is_tail = |long: &str, bare: &str| a.tag == "cpp" && long.rsplit('.').next() == Some(bare);
    let agree = |x: &str, y: &str| {
        let mut parts = x.rsplit('/').zip(y.rsplit('/'));
        parts.all(|(x, y)| x == y || [x, y].iter().any(|part| matches!(*part, "" | ".")))
    };
    let place = |parts: id::Parts| parts.order.filter(|(_, count)| count.is_some());
    a.tag == b.tag
        && (a.name == b.name || is_tail(a.name, b.name) || is_tail(b.name, a.name))
        && (a.overload.is_empty()
            || b.overload.is_empty()
            || same_parameters(a.overload, b.overload))
        && agree(a.path, b.path)
        && place(a).zip(place(b)).is_none_or(|(x, y)| x == y)
}

/// An overload's suffix gives the number of parameters, and as many of the last types as it takes.
fn same_parameters(a: &str, b: &str) -> bool {
    let (mut a, mut b) = (a.split('+'), b.split('+'));
    a.next() == b.next() && a.rev().zip(b.rev()).all(|(a, b)| a == b)
}

/// Whether `target` takes in the node `id`, which lies in `file`.
pub fn covers(target: &str, id: &str, file: &str) -> bool {
    if is_node(target) {
        same_node(target, id)
    } else {
        paths::is_within(file, path_of(target))
    }
}

/// Whether one of two paths lies within the other.
pub fn overlap(a: &str, b: &str) -> bool {
    paths::is_within(a, b) || paths::is_within(b, a)
}

/// Some symbols and paths, arranged so that thousands of targets can be held against them.
pub struct Footprint<'a> {
    by_name: FxHashMap<&'a str, Vec<&'a str>>,
    /// The files of the symbols, with every folder above them.
    holders: FxHashSet<&'a str>,
    places: &'a [String],
}

impl<'a> Footprint<'a> {
    pub fn new(symbols: impl IntoIterator<Item = &'a Symbol>, places: &'a [String]) -> Self {
        let (mut by_name, mut holders) = (FxHashMap::<_, Vec<_>>::default(), FxHashSet::default());
        for symbol in symbols {
            by_name
                .entry(node::name(&symbol.id))
                .or_default()
                .push(symbol.id.as_str());
            holders.extend(paths::spine(&symbol.file));
        }
        Self {
            by_name,
            holders,
            places,
        }
    }

    /// Whether `target` takes in one of the symbols, or shares a file with one of the paths.
    pub fn meets(&self, target: &str) -> bool {
        if is_node(target) {
            let mut namesakes = self.by_name.get(node::name(target)).into_iter().flatten();
            return namesakes.any(|node| same_node(target, node));
        }
        let path = path_of(target);
        self.holders.contains(path) || self.places.iter().any(|place| overlap(place, path))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn targets_cover_their_nodes() {
        for target in [
            "cpp:db.Get",
            "cpp:Get",
            "cpp:Get~2",
            "src",
            "src/",
            "./src/**",
            "src/*.cc",
            ".",
        ] {
            assert!(covers(target, "cpp:db.Get", "src/db.cc"), "{target}");
        }
        for target in ["c:db.Get", "cpp:log.Get", "sr", "src/db.h", "lib/**"] {
            assert!(!covers(target, "cpp:db.Get", "src/db.cc"), "{target}");
        }
        assert!(!same_node("c:init@a.c", "c:init@ba.c") && same_node("c:init", "c:init@b.c"));
        assert!(!same_node("cpp:f/1+row", "cpp:f/1+rows") && same_node("cpp:f/1", "cpp:f/1+row"));
        assert!(!is_node("main.go:12") && !is_node("Makefile:3") && !is_node(r"C:\src"));
    }
}
