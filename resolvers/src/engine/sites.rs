//! Turns the meaning of each site into edges.

use super::{Binder, DefList, MOST_TWINS, Meaning, Place, Tys, rules_of};
use crate::links::{Basis, Edge, EdgeKind, Links, NodeKind, Via};
use crate::lists::keep_best;
use crate::tree::DefRef;
use rustc_hash::FxHashMap;
use spectackle_langspecs::{Access, Binding, Def, DefId, DefKind, Role, Site, Term, TermId};

/// A guess that fits more definitions than this is better called unresolved.
const MOST_GUESSES: usize = 2;

/// The definitions that a site's edges lead to.
#[derive(Clone, Default)]
pub(crate) struct Targets {
    pub defs: DefList,
    /// Only their name speaks for them.
    pub guessed: bool,
}

impl<'t> Binder<'t> {
    /// By definition: the node that the code inside it belongs to.
    pub fn sources(&self, links: &Links) -> Vec<DefRef> {
        let mut sources = vec![None; self.facts.defs.len()];
        for &(prototype, definition) in links.prototypes.iter().rev() {
            sources[prototype.0 as usize] = Some(definition);
        }
        for node in &links.nodes {
            sources[node.def.0 as usize] = Some(self.file.def(node.def));
        }
        let mut resolved: Vec<DefRef> = Vec::with_capacity(sources.len());
        for (source, def) in sources.into_iter().zip(&self.facts.defs) {
            let around = resolved.get(def.parent.0 as usize).copied();
            resolved.push(source.or(around).unwrap_or(self.file.def(DefId::FILE)));
        }
        resolved
    }

    pub fn place_of(&self, site: &Site) -> Place<'t> {
        self.place(self.file.def(site.scope), Tys::NONE)
    }

    pub fn link_sites(&mut self, links: &mut Links) {
        let sources = self.sources(links);
        let first_edge = links.edges.len();
        links.edges.reserve(self.facts.sites.len());
        for (site, index) in self.facts.sites.iter().zip(0..) {
            if !matches!(self.facts.term(site.term), Term::Text(_)) {
                self.link_site(index, sources[site.scope.0 as usize], links);
            }
        }
        self.share_bodies(links, first_edge);
    }

    fn link_site(&mut self, index: u32, source: DefRef, links: &mut Links) {
        let (site, next) = (
            &self.facts.sites[index as usize],
            self.facts.sites.get(index as usize + 1),
        );
        let is_qualifier = next.is_some_and(|next| self.qualifies(site, next));
        if is_qualifier && self.is_hidden_scope(site) {
            return;
        }
        let mut add = |source, target, kind, basis| {
            links.edges.push(Edge {
                source,
                target,
                kind,
                basis,
                via: Via::Site(index),
            })
        };
        let implied = self.implied_callees(site);
        for &target in &implied {
            add(source, target, EdgeKind::Call, Basis::Rule);
        }
        // A word that a macro makes a method's name means nothing where it stands.
        if !implied.is_empty()
            && site.role == Role::Argument
            && matches!(self.facts.term(site.term), Term::Name(_))
        {
            return;
        }
        let Some(targets) = self.bind(site) else {
            return links
                .unresolved
                .extend((site.role == Role::Callee).then_some(index));
        };
        let basis = Basis::of_guess(targets.guessed);
        for target in targets.defs {
            let Some(node) = self.node_kind(target) else {
                continue;
            };
            if let Some(kind) = self.edge_kind(site, target, node) {
                add(source, target, kind, basis);
            }
            match node {
                NodeKind::Type if !is_qualifier && site.role != Role::Callee => {
                    for function in self
                        .rules(self.def(target).language)
                        .stands_for(self, target)
                    {
                        if function != source && self.node_kind(function).is_some() {
                            add(source, function, EdgeKind::Use, Basis::Pattern);
                        }
                    }
                }
                NodeKind::Function | NodeKind::Method if site.role == Role::Stored => {
                    for slot in self.slots_at(self.place_of(site), site.context) {
                        add(slot, target, EdgeKind::Impl, basis);
                    }
                }
                _ => {}
            }
        }
    }

    /// Where `#if` gives one body several heads, each of those functions has the body's edges.
    fn share_bodies(&self, links: &mut Links, first_edge: usize) {
        let functions = links
            .nodes
            .iter()
            .map(|node| (node.def, self.facts.def(node.def)));
        let mut functions: Vec<_> = functions
            .filter(|(_, def)| def.kind == DefKind::Function && def.first_line < def.last_line)
            .collect();
        functions.sort_by_key(|(_, def)| (def.last_line, def.name.0, def.at));
        let same_body = |a: &(DefId, &Def), b: &(DefId, &Def)| {
            (a.1.last_line, a.1.name, a.1.parent) == (b.1.last_line, b.1.name, b.1.parent)
        };
        let groups = functions
            .chunk_by(same_body)
            .filter(|twins| twins.len() > 1);
        let heads: FxHashMap<_, _> = groups
            .flat_map(|twins| {
                twins
                    .iter()
                    .map(move |&(twin, _)| (self.file.def(twin), twins))
            })
            .collect();
        if heads.is_empty() {
            return;
        }
        for index in first_edge..links.edges.len() {
            let edge = links.edges[index];
            if let Some(twins @ [.., (_, last)]) = heads.get(&edge.source)
                && edge
                    .site(self.facts)
                    .is_some_and(|(at, _)| at.line > last.first_line)
            {
                let others = twins
                    .iter()
                    .map(|&(twin, _)| self.file.def(twin))
                    .filter(|&twin| twin != edge.source);
                links
                    .edges
                    .extend(others.map(|source| Edge { source, ..edge }));
            }
        }
    }

    /// Whether a site is the `a` of the `a::b` at `next`.
    fn qualifies(&self, site: &Site, next: &Site) -> bool {
        matches!(self.facts.term(next.term), Term::Member(Access::Scope, owner, _) if owner == site.term)
    }

    /// Whether a qualifier only shares its name with a function or variable.
    fn is_hidden_scope(&mut self, site: &Site) -> bool {
        let place = self.place_of(site);
        self.refuel();
        self.scope_meaning(place, site.term) != self.meaning(place, site.term)
    }

    /// The definitions that a site of the linked file names. `None` if that cannot be told;
    /// empty if it names something outside the tree.
    pub fn bind(&mut self, site: &Site) -> Option<Targets> {
        self.refuel();
        let place = self.place_of(site);
        let mut meaning = self.meaning(place, site.term);
        if let (Role::Callee, Term::Call(callee, arguments)) =
            (site.role, self.facts.term(site.context))
        {
            meaning = self
                .rules(place.language())
                .choose(self, place, callee, meaning, arguments);
        }
        let found = match meaning {
            Meaning::Unknown => return None,
            Meaning::Defs(found) if self.defs(found).len() > MOST_TWINS => return None,
            Meaning::Defs(found) => found,
            _ => return Some(Targets::default()),
        };
        let defs = self.def_list(found);
        let mut targets = Targets {
            defs: self.targets(&defs),
            guessed: found.guessed,
        };

        if targets.guessed && targets.defs.len() > MOST_GUESSES {
            return None;
        }
        keep_best(&mut targets.defs, |&target| {
            let is_own = target.file == self.file;
            !(is_own
                && self
                    .facts
                    .are_exclusive(site.at.line, self.def(target).at.line))
        });
        (!targets.defs.is_empty()).then_some(targets)
    }

    fn implied_callees(&mut self, site: &Site) -> DefList {
        let rules = self.rules(self.facts.def(site.scope).language);
        let mut targets = match rules.implied_callee(self, site) {
            Meaning::Defs(found) if !found.guessed => self.targets(&self.def_list(found)),
            _ => return DefList::new(),
        };
        targets.retain(|&target| self.node_kind(target).is_some());
        targets
    }

    /// Leads from declarations to their definitions, each by the rules of its own family.
    pub fn targets(&mut self, defs: &[DefRef]) -> DefList {
        if let &[only] = defs {
            return rules_of(self.family(only)).targets(self, defs);
        }
        let mut targets = DefList::new();
        let mut rest = defs;
        while let Some(&first) = rest.first() {
            let family = self.family(first);
            let count = rest
                .iter()
                .take_while(|&&def| self.family(def) == family)
                .count();
            targets.extend(rules_of(family).targets(self, &rest[..count]));
            rest = &rest[count..];
        }
        targets
    }

    fn edge_kind(&mut self, site: &Site, target: DefRef, node: NodeKind) -> Option<EdgeKind> {
        let (from, to) = (
            self.facts.def(site.scope).language,
            self.def(target).language,
        );
        let families = (self.language(from).binding, self.language(to).binding);
        let is_called = site.role == Role::Callee;
        Some(match node {
            NodeKind::Kernel if !self.library(from).shader => EdgeKind::Launch,
            NodeKind::Kernel if is_called => EdgeKind::Call,
            NodeKind::Function | NodeKind::Method if families.0 != families.1 => match families {
                (Binding::Go, _) | (_, Binding::Go) => EdgeKind::Cgo,
                (_, Binding::None) => EdgeKind::Asm,
                _ => EdgeKind::Ffi,
            },
            NodeKind::Function | NodeKind::Method | NodeKind::Macro | NodeKind::Field
                if is_called =>
            {
                EdgeKind::Call
            }
            NodeKind::Variable if is_called && self.holds_function(target) => EdgeKind::Call,
            // Filling a slot is an `impl` edge, and a conversion crosses no border.
            NodeKind::Field
                if matches!(self.facts.term(site.term), Term::Member(Access::Key, ..)) =>
            {
                return None;
            }
            NodeKind::Type if is_called && families == (Binding::Go, Binding::C) => return None,
            _ => EdgeKind::Use,
        })
    }

    /// The slots that a value stored at `destination` ends up in.
    fn slots_at(&mut self, place: Place, mut destination: TermId) -> DefList {
        loop {
            if let Meaning::Defs(found) = self.meaning(place, destination)
                && !found.is_key
            {
                let defs = self.def_list(found);
                if !matches!(self.def(defs[0]).kind, DefKind::Field | DefKind::Variable) {
                    return DefList::new();
                }
                let mut slots = self.targets(&defs);
                slots.retain(|&slot| self.holds_function(slot) && self.node_kind(slot).is_some());
                return slots;
            }
            match place.facts.term(destination) {
                Term::Piece(whole, _)
                | Term::Index(whole, _)
                | Term::Member(Access::Key, whole, _) => destination = whole,
                _ => return DefList::new(),
            }
        }
    }
}
