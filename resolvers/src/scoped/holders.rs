//! Variables that are another name for functions.

use super::names::guessed;
use crate::engine::{Binder, DefList, Found, Meaning, Ty, Tys};
use crate::tree::{DefRef, FileId};
use rustc_hash::FxHashMap;
use spectackle_langspecs::{DefKind, Role, Site, Sym, Term, TermId, Unary};
use std::rc::Rc;

/// A variable that is set more often than this stands for no function in particular.
const MOST_STORES: usize = 32;

/// The sites of one file whose value goes into a variable, by its name.
pub(super) type Stores = FxHashMap<Sym, Vec<Site>>;

impl Binder<'_> {
    /// The name that a variable was set to, as in `run = Job.apply`.
    pub(super) fn alias_of(&self, holder: DefRef) -> Option<TermId> {
        let facts = self.facts_of(holder.file);
        match facts.term(self.def(holder).ty) {
            Term::Unary(Unary::TypeOf, value)
                if matches!(facts.term(value), Term::Name(_) | Term::Member(..)) =>
            {
                Some(value)
            }
            _ => None,
        }
    }

    /// The function that a variable starts as, and those that its file sets it to later.
    pub(super) fn held_functions(&mut self, holder: Found) -> Meaning {
        let (variable, value) = match *self.defs(holder) {
            [only] if let Some(value) = self.alias_of(only) => (only, value),
            _ => return Meaning::Unknown,
        };
        let first = match self.meaning(self.place(variable, Tys::NONE), value) {
            Meaning::Defs(found) if self.first_def(found).kind == DefKind::Function => found,
            _ => return Meaning::Unknown,
        };
        let stores = self.stores(variable.file);
        let stores = stores
            .get(&self.def(variable).name)
            .map_or(&[][..], Vec::as_slice);
        if stores.len() > MOST_STORES {
            return Meaning::Unknown;
        }
        let mut functions = self.def_list(first);
        let mut is_guess = first.guessed;
        for site in stores {
            let place = self.place(variable.file.def(site.scope), Tys::NONE);
            if matches!(self.meaning(place, site.context), Meaning::Defs(set) if self.defs(set) == [variable])
                && let Meaning::Defs(value) = self.meaning(place, site.term)
                && self.first_def(value).kind == DefKind::Function
            {
                let new: DefList = self
                    .defs(value)
                    .iter()
                    .copied()
                    .filter(|def| !functions.contains(def))
                    .collect();
                functions.extend(new);
                is_guess |= value.guessed;
            }
        }
        let owner = if functions.len() == self.defs(first).len() {
            first.owner
        } else {
            Ty::UNKNOWN
        };
        let all = self.found(&functions, owner);
        if is_guess { guessed(all) } else { all }
    }

    fn stores(&mut self, file: FileId) -> Rc<Stores> {
        let facts = self.whole_file(file);
        let gather = |_: &mut Self| {
            let mut stores = Stores::default();
            for site in facts.sites.iter().filter(|site| site.role == Role::Stored) {
                let name = match facts.term(site.context) {
                    Term::Def(def) => facts.def(def).name,
                    Term::Name(name) => name,
                    _ => continue,
                };
                stores.entry(name).or_default().push(*site);
            }
            Rc::new(stores)
        };
        self.remembered(|binder| &mut binder.scoped.stores, file, gather)
    }
}
