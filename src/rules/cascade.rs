//! All rules of a workspace, and which of them bind a path.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::spec::{self, Prose, Rule, Spec};
use crate::error::Result;
use crate::workspace::files::Snapshot;
use crate::workspace::parsed::FileCache;
use crate::workspace::{paths, text};

static SPECS: FileCache<Spec> = FileCache::new();

/// The spec file of the context `dir`; a missing one has no rules.
pub(super) fn read_spec(files: &Snapshot, dir: &str) -> Result<Arc<Spec>> {
    files.parsed(&SPECS, &spec::path(dir), |text| Spec::parse(dir, text))
}

/// The spec files of all contexts, shallowest first.
#[derive(Debug, Default)]
pub struct Rules {
    specs: Vec<Arc<Spec>>,
    by_dir: FxHashMap<String, usize>,
    /// The spec and the position of the first rule with each ID.
    by_id: FxHashMap<String, (usize, usize)>,
}

impl Rules {
    pub fn load(files: &Snapshot) -> Result<Self> {
        let specs = files.contexts().iter().map(|dir| read_spec(files, dir));
        Ok(Self::new(specs.collect::<Result<_>>()?))
    }

    pub(super) fn new(specs: Vec<Arc<Spec>>) -> Self {
        let mut by_id = FxHashMap::default();
        for (index, spec) in specs.iter().enumerate() {
            for (position, rule) in spec.rules.iter().enumerate() {
                by_id.entry(rule.id.clone()).or_insert((index, position));
            }
        }
        let by_dir = specs
            .iter()
            .enumerate()
            .map(|(index, spec)| (spec.dir.clone(), index))
            .collect();
        Self {
            specs,
            by_dir,
            by_id,
        }
    }

    pub fn specs(&self) -> impl Iterator<Item = &Spec> {
        self.specs.iter().map(Arc::as_ref)
    }

    /// The spec of the context `dir`.
    pub fn spec(&self, dir: &str) -> Option<&Spec> {
        self.by_dir.get(dir).map(|&index| &*self.specs[index])
    }

    /// Every rule once: of two with one ID, the shallower, then the first by path.
    pub fn all(&self) -> impl Iterator<Item = &Rule> {
        self.specs()
            .flat_map(|spec| &spec.rules)
            .filter(|rule| self.counts(rule))
    }

    /// The rule with this ID, in any letter case.
    pub fn get(&self, id: &str) -> Option<&Rule> {
        let &(spec, position) = self
            .by_id
            .get(id)
            .or_else(|| self.by_id.get(&id.to_ascii_uppercase()))?;
        Some(&self.specs[spec].rules[position])
    }

    /// The IDs most like `id`, best first.
    pub fn nearest(&self, id: &str) -> Vec<String> {
        text::nearest(&id.to_ascii_uppercase(), self.all().map(|rule| &rule.id))
    }

    pub fn prose(&self) -> impl Iterator<Item = &Prose> {
        self.specs().flat_map(|spec| &spec.prose)
    }

    pub(super) fn counts(&self, rule: &Rule) -> bool {
        self.get(&rule.id)
            .is_some_and(|winner| std::ptr::eq(winner, rule))
    }

    /// The folders of `files` in which no rule below the root binds any file, the root aside.
    pub fn uncovered_folders<'a>(&self, files: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
        let (mut by_folder, mut by_chain) = (BTreeMap::new(), FxHashMap::default());
        for file in files {
            let chain = self.chain(file, |spec| spec.covers(file));
            let binds = by_chain.entry(chain).or_insert_with_key(|chain| {
                self.gather(chain).iter().any(|rule| !rule.dir.is_empty())
            });
            *by_folder.entry(paths::parent(file)).or_insert(false) |= *binds;
        }
        by_folder.retain(|dir, is_covered| !*is_covered && !dir.is_empty());
        by_folder.into_keys().collect()
    }

    /// The rules that bind the file `path`, those of the nearest context first.
    pub fn for_path(&self, path: &str) -> Vec<&Rule> {
        self.for_paths([path])
    }

    /// The rules that bind any of these files, each once, in the order of the files.
    pub fn for_paths<'a>(&self, paths: impl IntoIterator<Item = &'a str>) -> Vec<&Rule> {
        // Files that share their specs share their rules.
        let mut seen = FxHashSet::default();
        let chains = paths
            .into_iter()
            .map(|path| self.chain(path, |spec| spec.covers(path)));
        distinct(
            chains
                .filter(|chain| seen.insert(chain.clone()))
                .flat_map(|chain| self.gather(&chain)),
        )
    }

    /// The rules that the folder `dir` inherits or holds, and those of a spec on the way to it whose
    /// `scope` takes in one of `files`, the files below the folder.
    pub fn for_folder(&self, dir: &str, files: &[&str]) -> Vec<&Rule> {
        let in_part = |spec: &Spec| {
            spec.dir == dir || spec.covers(dir) || files.iter().any(|file| spec.covers(file))
        };
        let chains = [
            self.chain(dir, in_part),
            self.chain(dir, |spec| spec.covers(dir)),
        ];
        distinct(chains.iter().flat_map(|chain| self.gather(chain)))
    }

    /// Whether a spec on the way to the file `path` sets `rule` aside by name.
    pub fn is_overridden(&self, rule: &Rule, path: &str) -> bool {
        let chain = self.chain(path, |spec| spec.covers(path));
        chain
            .iter()
            .any(|&index| self.specs[index].overrides.contains(&rule.id))
    }

    /// The specs from the root down to `path` that are in scope.
    fn chain(&self, path: &str, in_scope: impl Fn(&Spec) -> bool) -> Vec<usize> {
        let on_spine = paths::spine(path).filter_map(|dir| self.by_dir.get(dir).copied());
        on_spine
            .filter(|&index| in_scope(&self.specs[index]))
            .collect()
    }

    fn gather(&self, chain: &[usize]) -> Vec<&Rule> {
        let specs = || chain.iter().map(|&index| &*self.specs[index]);
        let overridden: FxHashSet<&String> = specs().flat_map(|spec| &spec.overrides).collect();
        let cut = specs().rposition(|spec| !spec.inherits).unwrap_or(0);
        let inherited = specs().skip(cut).rev().flat_map(|spec| &spec.rules);
        inherited
            .filter(|rule| self.counts(rule) && !overridden.contains(&rule.id))
            .collect()
    }
}

/// Each rule once, in the order of first mention.
pub(super) fn distinct<'a>(rules: impl IntoIterator<Item = &'a Rule>) -> Vec<&'a Rule> {
    let mut seen = FxHashSet::default();
    rules
        .into_iter()
        .filter(|rule| seen.insert(&rule.id))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scope_inherits_and_overrides_shape_the_cascade() {
        let spec = |dir, header: &str, ids: &[&str]| {
            let rules: String = ids
                .iter()
                .map(|id| format!("## {id}\nThe pump SHALL stop.\n"))
                .collect();
            Arc::new(Spec::parse(dir, &format!("---\n{header}\n---\n{rules}")).unwrap())
        };
        let rules = Rules::new(vec![
            spec("", "", &["TOP-001", "TOP-002"]),
            spec(
                "gpu",
                "scope: ['**/*.cu']\noverrides: [TOP-002]",
                &["GPU-001", "TOP-001"],
            ),
            spec("gpu/own", "inherits: false", &["OWN-001"]),
        ]);
        let ids = |found: Vec<&Rule>| {
            found
                .iter()
                .map(|rule| rule.id.clone())
                .collect::<Vec<_>>()
                .join(" ")
        };
        assert_eq!(ids(rules.for_paths(["gpu/deep/k.cu"])), "GPU-001 TOP-001");
        assert_eq!(ids(rules.for_paths(["gpu/host.go"])), "TOP-001 TOP-002");
        assert_eq!(ids(rules.for_paths(["gpu/own/k.cu"])), "OWN-001");
        assert_eq!(
            ids(rules.for_paths(["gpu/own/a.c", "gpus/k.cu"])),
            "OWN-001 TOP-001 TOP-002"
        );
        assert_eq!(
            ids(rules.for_folder("gpu/deep", &["gpu/deep/k.cu"])),
            "GPU-001 TOP-001 TOP-002"
        );
        assert_eq!(ids(rules.for_folder("gpu/docs", &[])), "TOP-001 TOP-002");
        assert_eq!(rules.get("top-001").unwrap().dir, "");
    }
}
