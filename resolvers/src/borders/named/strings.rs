//! Strings that name symbols.
//!
//! A string passed to a border's call, or to a function that wraps it, is a name for certain.
//! Any other needs evidence, and its edge is marked: the file lies beside one that makes the call,
//! and either its function asks for a computed name or the name is no plain word.

use super::pattern::Pattern;
use super::source::Call;
use super::wrappers::{HOSTS, Leads, WRAPPERS, calls_wrapper, is_near_host};
use super::{Reference, Side, key};
use crate::engine::DefList;
use crate::links::Basis;
use crate::lists::keep_best;
use crate::paths::{file_name, folder};
use crate::tree::DefRef;
use crate::words::{demangle, is_compound};
use rustc_hash::FxHashSet;
use spectackle_langspecs::border::{Mangling, PathRow, StringRow};
use spectackle_langspecs::{DefId, DefKind, Name, Role, Site, TermId};

/// A pattern needs this many letters and digits of its own.
const MIN_SUBSTANCE: usize = 4;
/// How far before a name the call is looked for that loaded its program.
const ORIGIN_SITES: usize = 200;

/// What the calls of a file have to do with a row.
#[derive(Default)]
struct Callees {
    wrappers: FxHashSet<Name>,
    in_tree: FxHashSet<Name>,
    /// The functions that ask for a name which is no literal.
    asking: FxHashSet<DefId>,
    /// The calls that give the name of a target to something named like a taker of such names.
    hinted: FxHashSet<TermId>,
}

impl<'a> Side<'_, 'a, '_> {
    pub(super) fn strings(&mut self, row: &StringRow, leads: &Leads) {
        let (source, facts) = (self.source, self.source.facts);
        let makes_call = source.makes_call(row);
        let wrappers = key(WRAPPERS, self.border);
        let mut leading = leads.wrappers.values();
        let is_host = makes_call
            || row.nearby
                && leads.near_host
                && is_near_host(self.binder, key(HOSTS, self.border), source.path);
        let may_name = row.follows_names() && !leads.naming.is_empty();
        if !is_host
            && !may_name
            && leading.all(|&wrapper| self.binder.lookup(wrappers.with(wrapper)).is_empty())
        {
            return;
        }
        let callees = self.callees(row, leads);
        if !is_host && callees.wrappers.is_empty() {
            return self.hinted(row, &callees);
        }

        let builders = &self.binder.library(facts.language()).string_builders;
        let mut patterns = Vec::new();
        for (index, site, text) in source.texts() {
            let call = source.passed_to(site);
            let callee = call.map(|call| facts.name(call.callee));
            let position = call.and_then(|call| source.position_in(call, site));
            let is_direct =
                callee.is_some_and(|callee| match makes_call && row.calls.has(callee) {
                    true => position == Some(row.argument) && source.has_company(row, site),
                    false => position.is_some() && callees.wrappers.contains(&callee),
                });
            // What an outside function such as `puts` is given goes nowhere.
            let may_be_passed_on = call.is_none_or(|call| {
                builders.has(facts.name(call.callee))
                    || callees.in_tree.contains(&facts.name(call.callee))
            });
            if !(is_direct || row.nearby && may_be_passed_on) {
                continue;
            }
            let asked_for = is_direct || callees.asking.contains(&site.scope);
            if let Some(pattern) = Pattern::at(source, site, text) {
                if row.follows_names() && pattern.substance() >= MIN_SUBSTANCE {
                    patterns.push((index, pattern, asked_for));
                }
            } else if is_direct
                && !row.labels
                && let (Some(call), Some(position)) = (call, position)
            {
                self.named_in_call(row, index, call, position);
            } else if asked_for
                || is_compound(text)
                || callees.hinted.contains(&site.context)
                || self.is_hinted_constant(row, site)
            {
                let targets = self.named(row, index, text);
                self.found
                    .push(Reference::at_site(source, index, targets).resting_on(Basis::Name));
            }
        }
        self.patterns(&patterns);
        if row.follows_names() {
            self.spelled_instances(&callees.asking);
        }
    }

    fn callees(&mut self, row: &StringRow, leads: &Leads) -> Callees {
        let source = self.source;
        let mut callees = Callees::default();
        for (index, site, call) in source.calls() {
            let name = source.facts.name(call.callee);
            let bound = source.bound(index);
            callees.in_tree.extend(bound.map(|_| name));
            if let Some(target) = bound.filter(|_| leads.naming.contains(&site.context))
                && (row.has_hint(source.facts.text(call.callee))
                    || row.has_hint(self.binder.spelled_name(self.binder.parent(target))))
            {
                callees.hinted.insert(site.context);
            }
            let wrapper = leads.wrappers.get(&name).copied().unwrap_or(name);
            let wrappers = self.binder.lookup(key(WRAPPERS, self.border).with(wrapper));
            // A namesake of a wrapper is none, where binding can tell them apart.
            let wraps = match bound {
                Some(target) if wrapper == name => wrappers.contains(&target),
                _ => !wrappers.is_empty(),
            };
            let wraps = wraps
                || row.follows_names()
                    && leads.naming.contains(&site.context)
                    && !callees.wrappers.contains(&name)
                    && bound.is_some_and(|target| calls_wrapper(self.binder, self.border, target));
            callees.wrappers.extend(wraps.then_some(name));
            if wraps && source.has_no_literal(call)
                || source.asks_for_computed_name(row, site, call)
            {
                callees.asking.insert(site.scope);
            }
        }
        callees
    }

    /// In a file far from any host, only the hints speak for a string.
    fn hinted(&mut self, row: &StringRow, callees: &Callees) {
        let source = self.source;
        for (index, site, text) in source.texts() {
            if site.role == Role::Argument && callees.hinted.contains(&site.context) {
                let targets = self.named(row, index, text);
                self.found
                    .push(Reference::at_site(source, index, targets).resting_on(Basis::Name));
            }
        }
    }

    /// Whether a string is the value of a global such as `DefaultFunctionName`.
    fn is_hinted_constant(&self, row: &StringRow, site: &Site) -> bool {
        let holder = self.source.facts.def(site.scope);
        matches!(holder.kind, DefKind::Variable | DefKind::Constant)
            && row.has_hint(self.source.facts.text(holder.name))
    }

    fn named_in_call(&mut self, row: &StringRow, index: u32, call: Call, position: usize) {
        let facts = self.source.facts;
        let text = facts.spelling(&facts.sites[index as usize]);
        let mut reference = Reference::at_site(self.source, index, self.named(row, index, text));
        // A wrapper's other strings are labels, so each position is a loader of its own.
        let is_whole = self.source.is_literal(call.arguments[position]);
        let is_ours = is_whole && !self.is_precompiled(row, index);
        reference.loader = is_ours.then(|| (facts.name(call.callee), position as u64));
        if row.lists_parameters {
            let mut following = call.arguments[position + 1..].iter();
            reference.arguments = following.find_map(|&term| self.source.list_length(term));
        }
        self.found.push(reference);
    }

    /// Whether the last program that the function loaded came as a binary.
    fn is_precompiled(&self, row: &StringRow, index: u32) -> bool {
        let (facts, Some(origins)) = (self.source.facts, &row.origins) else {
            return false;
        };
        let (earlier, later) = facts.sites.split_at(index as usize);
        let earlier = earlier
            .iter()
            .rev()
            .take_while(|site| site.scope == later[0].scope);
        let mut calls = earlier
            .take(ORIGIN_SITES)
            .filter(|site| site.role == Role::Callee);
        let origin = calls.find_map(|site| {
            let callee = facts.spelling(site).to_lowercase();
            let is_outside = callee.contains(&origins.outside);
            (is_outside || callee.contains(&origins.inside)).then_some(is_outside)
        });
        origin == Some(true)
    }

    fn named(&mut self, row: &StringRow, index: u32, text: &str) -> DefList {
        let name = match row.mangling {
            Some(Mangling::Itanium) => demangle(text).unwrap_or(text),
            _ => text,
        };
        let mut targets = self.resolve(name);
        if targets.len() > 1 {
            // Of namesakes in several files, the one whose file the host named last is meant.
            let earlier: Vec<_> = self
                .source
                .texts()
                .take_while(|text| text.0 < index)
                .collect();
            let is_in = |target: &DefRef, text: &str| {
                file_name(self.binder.path(target.file)) == file_name(text)
            };
            let mut files = earlier.iter().rev().map(|(.., text)| *text);
            if let Some(file) = files.find(|text| targets.iter().any(|target| is_in(target, text)))
            {
                targets.retain(|target| is_in(target, file));
            }
        }
        targets
    }

    /// The targets that go by the name of their file.
    pub(super) fn in_file(&mut self, path: &str) -> DefList {
        let mut targets = self.defined(file_name(path));
        let written = folder(path.trim_start_matches(['.', '/']));
        keep_best(&mut targets, |target| {
            self.binder.folder(target.file).ends_with(written)
        });
        self.keep_nearest(&mut targets);
        targets
    }

    /// Strings that are paths of files.
    pub(super) fn paths(&mut self, row: &PathRow) {
        for (index, _, text) in self.source.texts() {
            if row.extensions.fit(text) {
                let targets = self.in_file(text);
                self.found
                    .push(Reference::at_site(self.source, index, targets));
            }
        }
    }
}
