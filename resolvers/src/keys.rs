//! The keys under which a file's definitions are found, and those that an edit changes.

use crate::engine::{Filing, children_key, rules_of};
use crate::paths::folder;
use crate::tree::Key;
use crate::{borders, c, go};
use rustc_hash::{FxHashMap, FxHasher};
use spectackle_langspecs::{DefId, DefKind, Facts, Languages, Name};
use std::hash::{Hash, Hasher};

const CONTENT: Key = Key::family("content");
const IMPORTS: Key = Key::family("imports");
const LINKER_SYMBOL: Key = Key::family("linker symbol");

/// Changes with any change to the file's facts, its sites and positions included.
pub(crate) fn content_key(path: &str) -> Key {
    CONTENT.with_text(path)
}

/// Changes with the file's imports.
pub(crate) fn imports_key(path: Name) -> Key {
    IMPORTS.with(path)
}

/// A function that another language offers to C under this name.
pub(crate) fn linker_symbol(name: Name) -> Key {
    LINKER_SYMBOL.with(name)
}

fn filing<'a>(languages: &'a Languages, path: &'a str, facts: &'a Facts) -> Filing<'a> {
    Filing {
        languages,
        path,
        facts,
        file: Name::of(path),
        folder: Name::of(folder(path)),
    }
}

/// The keys under which other files find this file's definitions, ordered by definition.
pub fn keys(languages: &Languages, path: &str, facts: &Facts) -> Vec<(Key, DefId)> {
    let file = filing(languages, path, facts);
    let mut keys = Vec::with_capacity(facts.defs.len() + facts.imports.len());
    c::file_keys(&file, &mut |key| keys.push((key, DefId::FILE)));
    go::module_keys(&file, &mut |key| keys.push((key, DefId::FILE)));
    for (id, def) in facts.each_def() {
        rules_of(languages.get(def.language).binding)
            .keys(&file, id, &mut |key| keys.push((key, id)));
    }
    c::functor_keys(&file, &mut keys);
    borders::keys(&file, &mut keys);
    keys.sort_unstable_by_key(|&(key, def)| (def, key));
    keys.dedup();
    keys
}

/// The keys whose answers differ between two versions of a file, sorted. `None` is no file.
pub fn changed_keys(
    languages: &Languages,
    path: &str,
    old: Option<&Facts>,
    new: Option<&Facts>,
) -> Vec<Key> {
    if old == new {
        return Vec::new();
    }
    let [old, new] = [old, new].map(|facts| {
        facts
            .map(|facts| answers(languages, path, facts))
            .unwrap_or_default()
    });
    let differing = old
        .keys()
        .chain(new.keys())
        .filter(|key| old.get(key) != new.get(key));
    let mut changed: Vec<_> = differing.copied().chain([content_key(path)]).collect();
    changed.sort_unstable();
    changed.dedup();
    changed
}

/// For each key, a hash of all that this file adds to its answer.
fn answers(languages: &Languages, path: &str, facts: &Facts) -> FxHashMap<Key, u64> {
    let file = filing(languages, path, facts);
    let prints = facts.fingerprints();
    let mut answers = FxHashMap::<Key, u64>::default();
    let mut add = |key: Key, print: u64| {
        let answer = answers.entry(key).or_default();
        let mut state = FxHasher::default();
        (*answer, print).hash(&mut state);
        *answer = state.finish();
    };
    let whole_file = prints[0];
    let is_module_file = facts.defs.len() == 1 && facts.imports.is_empty();
    for (key, def) in keys(languages, path, facts) {
        // Who finds a file by its name does not yet depend on its imports.
        add(
            key,
            if def == DefId::FILE && !is_module_file {
                0
            } else {
                prints[def.0 as usize]
            },
        );
    }
    add(imports_key(file.file), whole_file);
    add(c::includes_key(path), whole_file);
    for (id, def) in facts.each_def().skip(1) {
        let parent = facts.def(def.parent);
        if matches!(parent.kind, DefKind::Type | DefKind::Extension) || def.kind == DefKind::Type {
            add(children_key(file.file, parent), prints[id.0 as usize]);
        }
    }
    answers
}
