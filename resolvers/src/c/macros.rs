//! What macros do to the code that names them, as far as that shows without expanding them.

use super::filing::GLOBAL;
use super::lookup::Wanted;
use crate::engine::{Binder, Meaning};
use crate::tree::DefRef;
use spectackle_langspecs::{Access, DefFlags, DefKind, Name, Site, Term};

impl Binder<'_> {
    /// Whether a macro in a function's head stands for a kernel's mark, in any branch of `#if`.
    pub(crate) fn has_kernel_macro(&mut self, function: DefRef) -> bool {
        let facts = self.facts_of(function.file);
        let heads = facts.list(self.def(function).bases).iter();
        heads.filter_map(|&term| facts.last_sym(term)).any(|sym| {
            self.lookup(GLOBAL.with(facts.name(sym)))
                .iter()
                .any(|&def| {
                    self.def(def).kind == DefKind::Macro
                        && self.def(def).is(DefFlags::KERNEL)
                        && self.file_sees(function.file, def.file)
                })
        })
    }

    /// The method that `CALL(name)` calls, where the macro holds `field->parameter(…)`.
    pub(super) fn method_by_macro(&mut self, site: &Site, name: Name) -> Option<Meaning> {
        let place = self.place_of(site);
        let Term::Call(callee, arguments) = place.facts.term(site.context) else {
            return None;
        };
        let Meaning::Defs(found) = self.meaning(place, callee) else {
            return None;
        };
        let (facts, entry) = (self.facts_of(self.first(found).file), self.first_def(found));
        // Of a macro that is defined again, it is not known which definition holds.
        if entry.kind != DefKind::Macro || self.defs(found).len() > 1 {
            return None;
        }
        let mut pairs = facts
            .list(entry.bases)
            .iter()
            .zip(place.facts.list(arguments));
        let (&receiver, _) = pairs.find(|&(_, &argument)| argument == site.term)?;
        let Term::Member(access, object, _) = facts.term(receiver) else {
            return None;
        };
        let class = *self.scope(place).1.classes.first()?;
        let field = self.class_member(class, facts.name(facts.last_sym(object)?), Wanted::Anything);
        let mut ty = self.type_of(field);
        if access == Access::Arrow {
            ty = self.pointee(place, ty);
        }
        match self.select(place, ty, name) {
            Meaning::Defs(methods) if self.are_distinct(self.defs(methods)) => None,
            method => Some(method),
        }
    }
}
