//! What assembly refers to: its own symbols and macros, Go, and C.

use super::symbol::Symbol;
use crate::borders::Crossings;
use crate::engine::{Binder, DefList};
use crate::links::{Basis, Edge, EdgeKind, Via};
use crate::tree::{DefRef, FileId};
use rustc_hash::FxHashMap;
use spectackle_langspecs::{DefFlags, DefKind, Name, Role, Site, Term};

/// `includes` are the edges to the file's headers.
pub(super) fn link(binder: &mut Binder, includes: &[Edge], is_plan9: bool, out: &mut Crossings) {
    let (file, facts) = (binder.file, binder.facts);
    let mut files: Vec<_> = includes.iter().map(|edge| edge.target.file).collect();
    files.retain(|&header| binder.is_assembly(header));
    files.push(file);
    let mut visible = FxHashMap::<Name, DefList>::default();
    for &visible_file in &files {
        let facts = binder.whole_file(visible_file);
        for (id, def) in facts.each_def().skip(1) {
            visible
                .entry(facts.name(def.name))
                .or_default()
                .push(visible_file.def(id));
        }
    }

    let mut known = FxHashMap::<(Option<Term>, Name), DefList>::default();
    for (index, site) in (0..).zip(&facts.sites) {
        let term = facts.term(site.term);
        let name = facts.name(term.sym().unwrap_or_default());
        let owner = match term {
            Term::Member(_, owner, _) => Some(facts.term(owner)),
            _ => None,
        };
        let targets = known.entry((owner, name)).or_insert_with(|| {
            let mut own = visible.get(&name).cloned().unwrap_or_default();
            own.retain(|&def| {
                (binder.def(def).kind == DefKind::Macro) == (is_plan9 && owner.is_none())
            });
            match owner {
                None if is_plan9 || !own.is_empty() => own,
                None => binder.c_definitions(facts.spelling(site)),
                Some(Term::This) => own
                    .into_iter()
                    .filter(|&def| binder.def(def).is(DefFlags::STATIC))
                    .collect(),
                Some(owner) => global(binder, file, owner, site),
            }
        });
        if targets.is_empty() {
            out.expected
                .extend((site.role == Role::Callee).then_some(index));
        }
        for &target in targets.iter() {
            let kind = match binder.def(target).kind {
                DefKind::Function if !binder.is_assembly(target.file) => EdgeKind::Asm,
                DefKind::Function | DefKind::Macro if site.role == Role::Callee => EdgeKind::Call,
                _ => EdgeKind::Use,
            };
            out.edges.push(Edge {
                source: file.def(site.scope),
                target,
                kind,
                basis: Basis::Rule,
                via: Via::Site(index),
            });
        }
    }
}

/// The bodies of a Go symbol or, if the tree has none, its declaration.
fn global(binder: &mut Binder, file: FileId, owner: Term, site: &Site) -> DefList {
    let facts = binder.facts_of(file);
    let symbol = Symbol {
        package: binder.package(file, owner.sym().map(|path| facts.text(path))),
        receiver: None,
        name: facts.spelling(site),
    };
    let mut targets = binder.providers(symbol);
    targets.extend(binder.bearers(symbol));
    targets.extend(binder.in_c(file, symbol));
    binder.keep_buildable(file, &mut targets);
    let is_body = |target: &DefRef| !binder.def(*target).is(DefFlags::BODYLESS);
    if targets.iter().any(is_body) {
        targets.retain(|target| is_body(target));
    }
    targets
}
