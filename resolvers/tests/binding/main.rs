//! Binding within each family of languages and across borders, on the small trees under `trees/`.
//!
//! In a tree, `--- path` starts a file. A line ends in `=> kind target, …` for each of its edges,
//! in any order; `~` marks a guess, and `@line` or `@path` picks one of several namesakes.
//! A warning is listed as `warn CODE`. Edges of the kinds
//! `use` and `incl` may go unlisted, unless the line lists one of that kind or ends in `=> none`.

mod tree;

use spectackle_langspecs::{Facts, Languages, Overlay};
use spectackle_resolvers::{FileId, Linker, changed_keys};
use std::collections::BTreeMap;
use std::path::Path;
use tree::Files;

const MARKER: &str = " => ";
const MARKS: [&str; 11] = [
    "call ", "use ", "incl ", "impl ", "cgo ", "asm ", "launch ", "link ", "ffi ", "warn ", "none",
];

/// A file's lines, each with the edges that it lists.
type Source = Vec<(String, Vec<String>)>;

fn read_trees() -> Vec<(String, BTreeMap<String, Source>)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/binding/trees");
    let read = |entry: std::io::Result<std::fs::DirEntry>| {
        let path = entry.unwrap().path();
        let text = format!("\n{}", std::fs::read_to_string(&path).unwrap());
        (
            path.display().to_string(),
            text.split("\n--- ").skip(1).map(read_file).collect(),
        )
    };
    std::fs::read_dir(folder).unwrap().map(read).collect()
}

fn read_file(text: &str) -> (String, Source) {
    let read_line = |line: &str| {
        let marked = line
            .rsplit_once(MARKER)
            .filter(|(_, edges)| MARKS.iter().any(|mark| edges.starts_with(mark)));
        let (code, edges) = marked.unwrap_or((line, ""));
        (
            code.to_owned(),
            edges.split_terminator(", ").map(String::from).collect(),
        )
    };
    let mut lines = text.lines();
    (
        lines.next().unwrap().to_owned(),
        lines.map(read_line).collect(),
    )
}

fn extract<'a>(
    languages: &Languages,
    path: &str,
    lines: impl Iterator<Item = &'a (String, Vec<String>)>,
) -> (String, Facts) {
    let text: String = lines.flat_map(|(code, _)| [code, "\n"]).collect();
    (
        path.to_owned(),
        languages.extract(path, text.as_bytes()).unwrap(),
    )
}

fn link<'l>(languages: &'l Languages, sources: &BTreeMap<String, Source>) -> Files<'l> {
    let files = sources
        .iter()
        .map(|(path, lines)| extract(languages, path, lines.iter()));
    Files::link(languages, files.collect())
}

#[test]
fn each_line_has_the_edges_that_it_lists() {
    let languages = Languages::load(&Overlay::default()).unwrap();
    let mut mistakes = Vec::new();
    for (name, sources) in read_trees() {
        let tree = link(&languages, &sources);
        for ((path, lines), file) in sources.iter().zip((0..).map(FileId)) {
            assert_eq!(tree.facts(file).unread, [], "{name}: {path}");
            let edges = &tree.links[file.0 as usize].edges;
            let edges: Vec<_> = edges.iter().map(|edge| tree.describe(file, edge)).collect();
            for ((code, listed), line) in lines.iter().zip(1..) {
                let lists = |start: &str| listed.iter().any(|edge| edge.starts_with(start));
                let counts = |edge: &str| {
                    lists("none")
                        || ["use ", "incl "]
                            .iter()
                            .all(|kind| !edge.starts_with(kind) || lists(kind))
                };
                let on_line = edges
                    .iter()
                    .filter(|(at, _, edge)| *at == line && counts(edge));
                let pinned = on_line.map(|(_, other, edge)| match lists(&format!("{edge}@")) {
                    true if lists(&format!("{edge}@{}", tree.path(other.file))) => {
                        format!("{edge}@{}", tree.path(other.file))
                    }
                    true => format!("{edge}@{}", tree.facts(other.file).def(other.def).at.line),
                    false => edge.clone(),
                });
                let warnings = tree.links[file.0 as usize]
                    .warnings
                    .iter()
                    .filter(|warning| warning.at.line == line);
                let mut found: Vec<_> = pinned
                    .chain(warnings.map(|warning| format!("warn {}", warning.code)))
                    .collect();
                let mut listed: Vec<_> = listed
                    .iter()
                    .filter(|edge| *edge != "none")
                    .cloned()
                    .collect();
                found.sort();
                listed.sort();
                if found != listed {
                    mistakes.push(format!(
                        "{path}:{line}: {}\n    has {found:?}, lists {listed:?}",
                        code.trim()
                    ));
                }
            }
        }
    }
    assert!(mistakes.is_empty(), "{}", mistakes.join("\n"));
}

/// The edges of a file, in words that do not depend on the numbering of definitions elsewhere.
fn edges_of(tree: &Files, path: &str) -> Vec<String> {
    let file = tree.find(path).unwrap();
    let describe = |edge| {
        let (line, other, edge) = tree.describe(file, edge);
        format!("{line} {edge} {}", tree.path(other.file))
    };
    let links = &tree.links[file.0 as usize];
    let warnings = links.warnings.iter().map(|warning| warning.message.clone());
    links.edges.iter().map(describe).chain(warnings).collect()
}

#[test]
fn an_edit_changes_only_files_that_read_its_keys() {
    let languages = Languages::load(&Overlay::default()).unwrap();
    let mut random = fastrand::Rng::with_seed(11);
    for (name, sources) in read_trees() {
        let whole = link(&languages, &sources);
        for (path, lines) in &sources {
            let mut without_line = || {
                let dropped = random.usize(..lines.len().max(1));
                let kept = lines
                    .iter()
                    .enumerate()
                    .filter(|&(index, _)| index != dropped);
                Some(extract(&languages, path, kept.map(|(_, line)| line)))
            };
            for version in [None, without_line(), without_line(), without_line()] {
                let others = whole
                    .tree
                    .files()
                    .filter(|&other| whole.path(other) != path);
                let others =
                    others.map(|other| (whole.path(other).to_owned(), whole.facts(other).clone()));
                let edited = Files::link(&languages, others.chain(version).collect());
                for (before, after) in [(&whole, &edited), (&edited, &whole)] {
                    let [old, new] =
                        [before, after].map(|tree| tree.find(path).map(|file| tree.facts(file)));
                    let changed = changed_keys(&languages, path, old, new);
                    let changed = Linker::new(&after.tree).widen(changed);
                    for (other, links) in before.tree.files().zip(&before.links) {
                        let other = before.path(other);
                        if other != path && !links.reads.iter().any(|key| changed.contains(key)) {
                            assert_eq!(
                                edges_of(before, other),
                                edges_of(after, other),
                                "{name}: {other} after {path}"
                            );
                        }
                    }
                }
            }
        }
    }
}

/// For each call of `put` in a C++ file, its line and that of its target.
fn calls_of_put(text: &str) -> Vec<(u32, u32)> {
    let languages = Languages::load(&Overlay::default()).unwrap();
    let facts = languages.extract("wire.cc", text.as_bytes()).unwrap();
    let tree = Files::link(&languages, vec![("wire.cc".into(), facts)]);
    let edges = tree.links[0]
        .edges
        .iter()
        .map(|edge| tree.describe(FileId(0), edge));
    edges
        .filter(|(.., edge)| edge == "call .put")
        .map(|(line, target, _)| (line, tree.facts(target.file).def(target.def).at.line))
        .collect()
}

#[test]
fn one_of_thousands_of_overloads_is_found_by_its_type() {
    let line = |n| {
        format!(
            "struct T{n} {{}}; void put(const T{n} &); void put(const T{n} &t) {{}} void send{n}(T{n} t) {{ put(t); }}\n"
        )
    };
    let text: String = (1..=2000).map(line).collect();
    let calls = calls_of_put(&text);
    assert_eq!(calls.len(), 2000);
    for (line, target) in calls {
        assert_eq!(target, line);
    }
}

#[test]
fn among_many_overloads_an_exact_one_must_still_be_viable() {
    let mut text = String::from(
        "struct Base {}; struct Leaf : Base {};\nvoid put(Base *, int) {}\nvoid put(Leaf *, Base *) {}\n",
    );
    text.extend((0..70).map(|n| format!("struct T{n} {{}}; void put(T{n}) {{}}\n")));
    text += "void send(Leaf *leaf, int count) { put(leaf, count); }\n";
    let lines: Vec<_> = calls_of_put(&text)
        .into_iter()
        .map(|(_, target)| target)
        .collect();
    assert_eq!(lines, [2]);
}

#[test]
fn a_function_that_is_defined_over_a_thousand_times_gets_no_edges() {
    let languages = Languages::load(&Overlay::default()).unwrap();
    for (path, head, line) in [
        ("a.go", "package a\n", "func f() { f() }\n"),
        ("a.c", "", "void f(void) { f(); }\n"),
        ("a.cc", "", "void f(); void f() { f(); }\n"),
        ("a.js", "", "function f() { f(); }\n"),
        ("a.py", "", "def f(): f()\n"),
    ] {
        for (count, has_edges) in [(2, true), (1001, false)] {
            let text = head.to_owned() + &line.repeat(count);
            let facts = languages.extract(path, text.as_bytes()).unwrap();
            let tree = Files::link(&languages, vec![(path.into(), facts)]);
            assert_eq!(!tree.links[0].edges.is_empty(), has_edges, "{path} {count}");
            assert_eq!(
                tree.links[0].unresolved.is_empty(),
                has_edges,
                "{path} {count}"
            );
        }
    }
}
