//! The functions that pass a name on to a border's call, and the folders that hold them.

use super::key;
use super::source::{Call, Source};
use crate::engine::Binder;
use crate::paths::folder;
use crate::tree::{DefRef, Key};
use rustc_hash::{FxHashMap, FxHashSet};
use spectackle_langspecs::border::{Border, StringRow};
use spectackle_langspecs::{DefId, Name, Role, Site, Term, TermId};

/// Each is filed for its border, and for no border so that one look-up rules out all of them.
pub(super) const WRAPPERS: Key = Key::family("border: functions that pass a name on");
pub(super) const HOSTS: Key = Key::family("border: files of a folder that make the call");

/// The names that the targets of any such call bear.
pub(super) const WANTED: Key = Key::family("border: names that a host may ask for");

/// How many functions of one file a name is followed through.
const WRAPPER_DEPTH: usize = 3;

impl Source<'_> {
    pub(super) fn makes_call(&self, row: &StringRow) -> bool {
        self.words.iter().any(|&word| row.calls.has(word)) && row.mentions.allows(&self.words)
    }

    /// Whether the function around a call has the other names that the row asks for.
    pub(super) fn has_company(&self, row: &StringRow, call: &Site) -> bool {
        let scope = self.facts.def(call.scope);
        let sites = &self.facts.sites;
        let inside = sites[sites.partition_point(|site| site.at.line < scope.first_line)..].iter();
        let inside = inside.take_while(|site| site.at.line <= scope.last_line);
        let mut names = inside.filter_map(|site| self.facts.term(site.term).sym());
        row.beside.is_empty() || names.any(|sym| row.beside.has(self.facts.name(sym)))
    }

    pub(super) fn asks_for_computed_name(&self, row: &StringRow, site: &Site, call: Call) -> bool {
        row.calls.has(self.facts.name(call.callee))
            && call
                .arguments
                .get(row.argument)
                .map_or(call.arguments.is_empty(), |&name| !self.is_literal(name))
            && self.has_company(row, site)
    }

    pub(super) fn has_no_literal(&self, call: Call) -> bool {
        !call.arguments.iter().any(|&term| self.is_literal(term))
    }

    /// After `"prefix_" + name`, what the caller gave is no longer the name.
    fn joins_strings(&self, term: TermId) -> bool {
        matches!(self.peeled(term), Term::Either(a, b) if self.is_literal(a) || self.is_literal(b))
    }

    fn wrappers(&self, row: &StringRow) -> Vec<DefId> {
        let facts = self.facts;
        let mut wrappers: FxHashSet<DefId> = FxHashSet::default();
        let mut names = FxHashSet::default();
        for _ in 0..WRAPPER_DEPTH {
            for (_, site, call) in self.calls() {
                if self.asks_for_computed_name(row, site, call)
                    && !call
                        .arguments
                        .get(row.argument)
                        .is_some_and(|&name| self.joins_strings(name))
                    || names.contains(&facts.name(call.callee))
                        && self.has_no_literal(call)
                        && !call
                            .arguments
                            .iter()
                            .any(|&argument| self.joins_strings(argument))
                {
                    let around = self.functions_around(site);
                    wrappers.extend(around.filter(|&def| !facts.parameters(def).is_empty()));
                }
            }
            names.extend(wrappers.iter().map(|&def| facts.name(facts.def(def).name)));
        }
        let made = self
            .results()
            .filter(|(.., function)| names.contains(function));
        wrappers
            .into_iter()
            .chain(made.map(|(def, ..)| def))
            .collect()
    }
}

pub(super) fn keys(border: &Border, source: &Source, keys: &mut Vec<(Key, DefId)>) {
    for row in &border.string {
        if !source.makes_call(row) || !row.languages.has(source.language) {
            continue;
        }
        for def in source.wrappers(row) {
            let name = source.facts.name(source.facts.def(def).name);
            keys.extend([WRAPPERS, key(WRAPPERS, border)].map(|key| (key.with(name), def)));
        }
        if row.nearby {
            keys.push((HOSTS, DefId::FILE));
            let here = Name::of(folder(source.path));
            keys.extend([HOSTS, key(HOSTS, border)].map(|key| (key.with(here), DefId::FILE)));
        }
    }
}

/// What suggests, for any border, that a file's strings are names.
#[derive(Default)]
pub(super) struct Leads {
    /// Callees that are given a literal, each with the wrapper that it is or that returned it.
    pub wrappers: FxHashMap<Name, Name>,
    pub near_host: bool,
    /// The calls that are given the name of a target.
    pub naming: FxHashSet<TermId>,
}

impl Leads {
    pub fn of(binder: &mut Binder, source: &Source) -> Self {
        if source.texts().next().is_none() {
            return Self::default();
        }
        let calls = source
            .texts()
            .filter_map(|(_, site, _)| source.passed_to(site));
        let callees = calls.map(|call| source.facts.name(call.callee));
        let mut wrappers: FxHashMap<_, _> = callees.map(|name| (name, name)).collect();
        for (_, variable, function) in source.results() {
            wrappers
                .entry(variable)
                .and_modify(|wrapper| *wrapper = function);
        }
        wrappers.retain(|_, wrapper| !binder.lookup(WRAPPERS.with(*wrapper)).is_empty());
        let mut leads = Self {
            wrappers,
            ..Self::default()
        };
        if !binder.lookup(HOSTS).is_empty() {
            leads.near_host = is_near_host(binder, HOSTS, source.path);
            for (_, site, text) in source
                .texts()
                .filter(|(_, site, _)| site.role == Role::Argument)
            {
                if !binder.lookup(WANTED.with_text(text)).is_empty() {
                    leads.naming.insert(site.context);
                }
            }
        }
        leads
    }
}

/// Whether a function hands what it is given to a wrapper in yet another file.
pub(super) fn calls_wrapper(binder: &mut Binder, border: &Border, function: DefRef) -> bool {
    let source = Source::read(binder, function.file);
    let mut calls = source
        .calls()
        .filter(|&(_, site, call)| site.scope == function.def && source.has_no_literal(call));
    calls.any(|(.., call)| {
        !binder
            .lookup(key(WRAPPERS, border).with(source.facts.name(call.callee)))
            .is_empty()
    })
}

pub(super) fn is_near_host(binder: &mut Binder, hosts: Key, path: &str) -> bool {
    let folders = [folder(path), folder(folder(path))];
    folders
        .iter()
        .any(|folder| !binder.lookup(hosts.with_text(folder)).is_empty())
}
