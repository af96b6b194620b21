//! Names whose targets are not in the tree, although the project ships that side of the border.

use super::source::Source;
use super::wrappers::Leads;
use super::{Loader, Reference, Side};
use crate::links::{Via, Warning};
use crate::paths::folder;
use crate::words::first_word;
use rustc_hash::{FxHashMap, FxHashSet};
use spectackle_langspecs::border::BorderEdge;

/// How many other files of a package are asked what their names resolve to.
const MAX_NEIGHBOURS: usize = 64;

/// The different names that one loader binds.
#[derive(Default)]
struct Tally {
    resolved: FxHashSet<String>,
    missing: FxHashSet<String>,
}

impl Tally {
    fn mostly_resolves(&self) -> bool {
        self.resolved.len() > self.missing.len()
    }
}

fn count(references: &[Reference], tallies: &mut FxHashMap<Loader, Tally>) {
    for reference in references {
        if let Some(tally) = reference.loader.and_then(|loader| tallies.get_mut(&loader)) {
            let names = match reference.targets.is_empty() {
                true => &mut tally.missing,
                false => &mut tally.resolved,
            };
            names.insert(reference.name.to_string());
        }
    }
}

impl Side<'_, '_, '_> {
    pub(super) fn missing(&mut self) -> Vec<Warning> {
        let found = std::mem::take(&mut self.found);
        let unresolved = || {
            found
                .iter()
                .filter(|reference| reference.targets.is_empty())
        };
        let loaders = unresolved().filter_map(|reference| reference.loader);
        let mut tallies: FxHashMap<_, _> =
            loaders.map(|loader| (loader, Tally::default())).collect();
        count(&found, &mut tallies);
        let is_declared = |reference: &Reference| matches!(reference.via, Via::Declaration(_));
        if !tallies.values().all(Tally::mostly_resolves) && !unresolved().any(is_declared) {
            self.count_neighbours(&mut tallies);
        }

        let mut warnings = Vec::new();
        let mut reported = FxHashSet::default();
        for reference in unresolved() {
            let Some(tally) = reference.loader.map(|loader| &tallies[&loader]) else {
                continue;
            };
            let name = &*reference.name;
            // One block may declare the project's functions among those of the C library.
            let is_ours = || {
                tally
                    .resolved
                    .iter()
                    .any(|other| first_word(other) == first_word(name))
            };
            if !tally.mostly_resolves()
                || is_declared(reference) && !is_ours()
                || self.may_be_generated(name)
                || !reported.insert(name)
            {
                continue;
            }
            let target = match self.border.edge {
                BorderEdge::Launch => "kernel",
                BorderEdge::Ffi if self.border.c_symbols => "function with C linkage",
                BorderEdge::Ffi => "function",
            };
            let (resolved, all) = (
                tally.resolved.len(),
                tally.resolved.len() + tally.missing.len(),
            );
            warnings.push(Warning {
                code: crate::borders::MISSING_TARGET.into(),
                name: name.into(),
                at: reference.at,
                message: format!(
                    "the tree has no {target} `{name}`, but it has {resolved} of the {all} names \
                     bound this way; correct the name or remove the binding"
                ),
            });
        }
        self.found = found;
        warnings
    }

    fn count_neighbours(&mut self, tallies: &mut FxHashMap<Loader, Tally>) {
        let neighbours = self
            .binder
            .files_in(folder(self.source.path), &self.source.language.tag);
        let mut asked = 0;
        for neighbour in neighbours {
            let source = Source::read(self.binder, neighbour.file);
            let mut callees = source
                .facts
                .sites
                .iter()
                .filter_map(|site| source.facts.term(site.term).sym());
            let loads = |name| tallies.keys().any(|(loader, _)| *loader == name);
            if source.path == self.source.path || !callees.any(|sym| loads(source.facts.name(sym)))
            {
                continue;
            }
            let leads = Leads::of(self.binder, &source);
            let mut side = Side::new(self.binder, self.border, &source);
            side.bind(&leads);
            count(&side.found, tallies);
            asked += 1;
            if asked == MAX_NEIGHBOURS {
                break;
            }
        }
    }
}
