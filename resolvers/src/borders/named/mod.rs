//! The borders where a string, a declaration or a mangled name means a symbol of another language.
//!
//! All that is particular to one of them is data: see [`spectackle_langspecs::border`].

mod attributes;
mod declarations;
mod fitting;
mod instances;
mod jni;
mod macros;
mod missing;
mod modules;
mod offers;
mod pattern;
mod source;
mod strings;
mod targets;
mod wrappers;

pub(crate) use offers::Shared;

use super::{Crossings, arity};
use crate::engine::{Binder, DefList, Filing};
use crate::links::{Basis, Edge, EdgeKind, Links, Via};
use crate::tree::{FileId, Key};
use offers::Offers;
use rustc_hash::FxHashSet;
use source::Source;
use spectackle_langspecs::border::{Border, BorderEdge, LanguageList};
use spectackle_langspecs::{DefId, Name, Position};
use std::borrow::Cow;
use wrappers::Leads;

fn key(family: Key, border: &Border) -> Key {
    family.with_text(&border.name)
}

pub(super) fn keys(file: &Filing, keys: &mut Vec<(Key, DefId)>) {
    let source = Source::new(file.languages, file.path, file.facts);
    macros::keys(file.facts, keys);
    for border in file.languages.borders().iter() {
        targets::keys(border, &source, keys);
        instances::keys(border, &source, keys);
        wrappers::keys(border, &source, keys);
        attributes::keys(border, &source, keys);
        modules::keys(border, &source, keys);
    }
}

/// The function or library that binds a name, and what tells apart its uses.
type Loader = (Name, u64);

/// A name in one file, and what it means across a border.
struct Reference<'a> {
    name: Cow<'a, str>,
    scope: DefId,
    via: Via,
    at: Position,
    targets: DefList,
    basis: Basis,
    /// Known where the name is certainly meant for the other side.
    loader: Option<Loader>,
    /// How many arguments the target will get.
    arguments: Option<usize>,
}

impl<'a> Reference<'a> {
    fn at_site(source: &Source<'a>, index: u32, targets: DefList) -> Self {
        let site = &source.facts.sites[index as usize];
        Self {
            name: source.facts.spelling(site).into(),
            scope: site.scope,
            via: Via::Site(index),
            at: site.at,
            targets,
            basis: Basis::Rule,
            loader: None,
            arguments: None,
        }
    }

    fn resting_on(self, basis: Basis) -> Self {
        Self { basis, ..self }
    }
}

/// One file's side of one border.
struct Side<'r, 'a, 't> {
    binder: &'r mut Binder<'t>,
    border: &'a Border,
    source: &'r Source<'a>,
    found: Vec<Reference<'a>>,
    /// The files whose offers the links already depend on.
    asked: FxHashSet<FileId>,
}

impl<'r, 'a, 't> Side<'r, 'a, 't> {
    fn new(binder: &'r mut Binder<'t>, border: &'a Border, source: &'r Source<'a>) -> Self {
        Self {
            binder,
            border,
            source,
            found: Vec::new(),
            asked: FxHashSet::default(),
        }
    }

    fn offers(&mut self, file: FileId) -> &'t Offers {
        let offers = Offers::of(self.binder.linker, file);
        if self.asked.insert(file) {
            self.binder.read_all(&offers.reads);
        }
        offers
    }

    fn bind(&mut self, leads: &Leads) {
        let (border, language) = (self.border, self.source.language);
        let applies = |languages: &LanguageList| languages.has(language);
        for row in border.string.iter().filter(|row| applies(&row.languages)) {
            self.strings(row, leads);
        }
        for row in border.path.iter().filter(|row| applies(&row.languages)) {
            self.paths(row);
        }
        for row in border
            .attribute
            .iter()
            .filter(|row| applies(&row.languages))
        {
            self.attributes(row);
        }
        for row in border.import.iter().filter(|row| applies(&row.languages)) {
            self.imports(row);
        }
        for row in border.unbound.iter().filter(|row| applies(&row.languages)) {
            self.unbound_calls(row);
        }
        border
            .declaration
            .iter()
            .for_each(|row| self.declarations(row));

        let mut found = std::mem::take(&mut self.found);
        for reference in &mut found {
            if reference.loader.is_some() && reference.targets.is_empty() {
                reference.targets = self.instances_named(&reference.name);
                if reference.targets.is_empty() {
                    reference.targets = self.pasted(&reference.name);
                }
                reference.basis = Basis::Pattern;
            }
        }
        self.found = found;
    }
}

/// `links` are those that the file has within its language.
pub(super) fn link(binder: &mut Binder, links: &Links, out: &mut Crossings) {
    let (languages, file) = (binder.linker.tree.languages(), binder.file);
    let source = Source::new(languages, binder.path(file), binder.facts).with_links(links);
    let leads = Leads::of(binder, &source);
    let mut references = Vec::new();
    for border in languages.borders().iter() {
        let mut side = Side::new(binder, border, &source);
        side.bind(&leads);
        out.warnings.extend(side.missing());
        let kind = match border.edge {
            BorderEdge::Ffi => EdgeKind::Ffi,
            BorderEdge::Launch => EdgeKind::Launch,
        };
        references.extend(side.found.into_iter().map(|reference| (kind, reference)));
    }

    // What one border is certain of, no other may guess at.
    let certain = references
        .iter()
        .filter(|(_, reference)| reference.loader.is_some());
    let certain: FxHashSet<_> = certain.map(|(_, reference)| reference.at).collect();
    for (kind, reference) in references {
        if reference.loader.is_none()
            && reference.basis != Basis::Rule
            && certain.contains(&reference.at)
        {
            continue;
        }
        if let (Via::Site(index), true) = (reference.via, reference.loader.is_some()) {
            out.expected.push(index);
        }
        if let Some(count) = reference.arguments {
            out.warnings.extend(arity::check(
                binder,
                &reference.name,
                reference.at,
                count,
                &reference.targets,
            ));
        }
        out.edges
            .extend(reference.targets.iter().map(|&target| Edge {
                source: file.def(reference.scope),
                target,
                kind,
                basis: reference.basis,
                via: reference.via,
            }));
    }
}
