//! One file as the rows of a border see it.

use super::targets::unqualified;
use crate::engine::Binder;
use crate::links::{Edge, Links, Via};
use crate::terms::is_spread;
use crate::tree::{DefRef, FileId};
use smallvec::SmallVec;
use spectackle_langspecs::{
    DefId, DefKind, Facts, Language, Languages, Name, Role, Site, Sym, Term, TermId,
};
use std::cell::OnceCell;

/// Choices nested deeper than this are not searched for strings.
const MAX_CHOICES: u32 = 8;

pub(super) struct Source<'a> {
    pub path: &'a str,
    pub facts: &'a Facts,
    pub language: &'a Language,
    /// The words of any row that occur in the file.
    pub words: SmallVec<Name, 4>,
    /// What binding within the language found, where that is known.
    edges: &'a [Edge],
    unresolved: &'a [u32],
    bound: OnceCell<Vec<Option<DefRef>>>,
    texts: OnceCell<Vec<u32>>,
}

/// The facts may leave out the arguments of a call that is given no string.
#[derive(Clone, Copy)]
pub(super) struct Call<'a> {
    pub callee: Sym,
    pub arguments: &'a [TermId],
}

impl<'a> Source<'a> {
    pub fn new(languages: &'a Languages, path: &'a str, facts: &'a Facts) -> Self {
        Self {
            path,
            facts,
            language: languages.get(facts.language()),
            words: languages.borders().words_in(facts),
            edges: &[],
            unresolved: &[],
            bound: OnceCell::new(),
            texts: OnceCell::new(),
        }
    }

    /// A file of the tree, on all of which the binder's links then depend.
    pub fn read(binder: &mut Binder<'a>, file: FileId) -> Self {
        Self::new(
            binder.linker.tree.languages(),
            binder.path(file),
            binder.whole_file(file),
        )
    }

    pub fn with_links(self, links: &'a Links) -> Self {
        Self {
            edges: &links.edges,
            unresolved: &links.unresolved,
            ..self
        }
    }

    /// Whether the language's own rules can neither bind a call nor place it outside the tree.
    pub fn is_unresolved(&self, site: u32) -> bool {
        self.unresolved.binary_search(&site).is_ok()
    }

    pub fn sites(&self) -> impl Iterator<Item = (u32, &'a Site)> + use<'a> {
        (0..).zip(&self.facts.sites)
    }

    /// The string literals, each with its site and that site's index.
    pub fn texts(&self) -> impl Iterator<Item = (u32, &'a Site, &'a str)> {
        let facts = self.facts;
        let indices = self.texts.get_or_init(|| {
            let is_text = |(_, site): &(u32, &Site)| matches!(facts.term(site.term), Term::Text(_));
            self.sites()
                .filter(is_text)
                .map(|(index, _)| index)
                .collect()
        });
        indices.iter().map(move |&index| {
            let site = &facts.sites[index as usize];
            (index, site, facts.spelling(site))
        })
    }

    /// The calls, each with the site of its callee and that site's index.
    pub fn calls(&self) -> impl Iterator<Item = (u32, &'a Site, Call<'a>)> {
        let callees = self.sites().filter(|(_, site)| site.role == Role::Callee);
        callees.filter_map(|(index, site)| {
            let without_arguments = || {
                Some(Call {
                    callee: self.origin(site.term)?,
                    arguments: &[],
                })
            };
            Some((
                index,
                site,
                self.call(site.context).or_else(without_arguments)?,
            ))
        })
    }

    pub fn call(&self, term: TermId) -> Option<Call<'a>> {
        let Term::Call(callee, arguments) = self.facts.term(term) else {
            return None;
        };
        Some(Call {
            callee: self.origin(callee)?,
            arguments: self.facts.list(arguments),
        })
    }

    /// The call that a site is passed to.
    pub fn passed_to(&self, site: &Site) -> Option<Call<'a>> {
        self.call(site.context)
            .filter(|_| site.role == Role::Argument)
    }

    /// What the language's own rules bind a site to.
    pub fn bound(&self, site: u32) -> Option<DefRef> {
        let bound = self.bound.get_or_init(|| {
            let mut bound = vec![None; self.facts.sites.len()];
            for edge in self.edges {
                if let Via::Site(index) = edge.via {
                    bound[index as usize].get_or_insert(edge.target);
                }
            }
            bound
        });
        bound[site as usize]
    }

    /// The name of a value, or of the function that returned it.
    pub fn origin(&self, mut term: TermId) -> Option<Sym> {
        loop {
            match self.facts.term(term) {
                Term::Unary(_, inner) | Term::Call(inner, _) | Term::Either(inner, _) => {
                    term = inner;
                }
                Term::Text(_) => return None,
                _ => return self.facts.last_sym(term),
            }
        }
    }

    pub fn peeled(&self, mut term: TermId) -> Term {
        while let Term::Unary(_, inner) = self.facts.term(term) {
            term = inner;
        }
        self.facts.term(term)
    }

    /// The variables that hold the result of a call, each with the name of the function called.
    pub fn results(&self) -> impl Iterator<Item = (DefId, Name, Name)> {
        self.facts.each_def().filter_map(|(id, def)| {
            let holds_result =
                matches!(
                    def.kind,
                    DefKind::Variable | DefKind::Field | DefKind::Constant
                ) && matches!(self.peeled(def.ty), Term::Call(..) | Term::Either(..));
            let function = self.origin(def.ty).filter(|_| holds_result)?;
            Some((id, self.facts.name(def.name), self.facts.name(function)))
        })
    }

    /// The functions around a site, innermost first.
    pub fn functions_around(&self, site: &Site) -> impl Iterator<Item = DefId> + use<'a> {
        let facts = self.facts;
        (facts.lineage(site.scope)).filter(|&def| facts.def(def).kind == DefKind::Function)
    }

    /// Which argument of a call is the literal at `site`, or a choice that includes it.
    pub fn position_in(&self, call: Call, site: &Site) -> Option<usize> {
        let text = self.facts.term(site.term);
        (call.arguments.iter()).position(|&argument| self.may_be(argument, text, MAX_CHOICES))
    }

    /// The literal that a call is given right after the one at `site`.
    pub fn string_after(&self, site: &Site) -> Option<&'a str> {
        let call = self.passed_to(site)?;
        match self
            .facts
            .term(*call.arguments.get(self.position_in(call, site)? + 1)?)
        {
            Term::Text(text) => Some(self.facts.text(text)),
            _ => None,
        }
    }

    fn may_be(&self, term: TermId, wanted: Term, depth: u32) -> bool {
        match self.peeled(term) {
            Term::Either(a, b) if depth > 0 => {
                self.may_be(a, wanted, depth - 1) || self.may_be(b, wanted, depth - 1)
            }
            term => term == wanted,
        }
    }

    /// The type of a table's entries, if the site is the string that names one of them.
    pub fn table_of(&self, site: &Site) -> Option<Name> {
        let facts = self.facts;
        let entry = match facts.term(site.context) {
            _ if !self.is_literal(site.term) => return None,
            Term::Piece(entry, 0) => entry,
            Term::Member(_, entry, field) if facts.text(field).ends_with("name") => entry,
            _ => return None,
        };
        let table = match facts.term(entry) {
            Term::Piece(table, _) => table,
            _ => entry,
        };
        let entry_type = match self.peeled(table) {
            Term::Def(variable) => facts.def(variable).ty,
            _ => table,
        };
        facts.last_sym(entry_type).map(|sym| facts.name(sym))
    }

    /// How many items a list literal has, if that is known.
    pub fn list_length(&self, term: TermId) -> Option<usize> {
        let Term::Tuple(items) = self.facts.term(term) else {
            return None;
        };
        let items = self.facts.list(items);

        (!items.iter().any(|&item| is_spread(self.facts, item))).then_some(items.len())
    }

    pub fn imports(&self, name: Name) -> bool {
        let mut imports = self.facts.imports.iter();
        imports.any(|import| {
            [import.item, import.alias, import.path]
                .iter()
                .any(|&sym| Name::of(unqualified(self.facts.text(sym))) == name)
        })
    }

    pub fn is_literal(&self, term: TermId) -> bool {
        matches!(self.facts.term(term), Term::Text(_))
    }
}
