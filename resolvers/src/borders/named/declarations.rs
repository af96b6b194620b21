//! Functions that a file declares without a body, or calls without any declaration.

use super::{Reference, Side, targets};
use crate::borders::arity;
use crate::links::{Basis, Via};
use spectackle_langspecs::border::{DefRow, Mangling};
use spectackle_langspecs::{DefFlags, DefKind, Name, Role, Term};

impl<'a> Side<'_, 'a, '_> {
    pub(super) fn declarations(&mut self, row: &'a DefRow) {
        let facts = self.source.facts;
        let declared = targets::picked(row, self.source, |def| {
            def.kind == DefKind::Function && def.is(DefFlags::BODYLESS)
        });
        for (id, name) in declared {
            let def = facts.def(id);
            let (targets, basis) = match row.mangling {
                Some(Mangling::Jni) => self.native_method(id, &name),
                _ => (self.resolve(&name), Basis::Rule),
            };
            let notes = facts.notes_on(id).iter();
            let is_checked = !notes
                .map(|note| facts.name(note.key))
                .any(|key| row.conditions.has(key));
            let is_countable = is_checked
                && !def.is(DefFlags::VARIADIC)
                && !arity::has_conditional_parameters(facts, def);
            let extra = row.extra_parameters.filter(|_| is_countable);
            self.found.push(Reference {
                name,
                scope: id,
                via: Via::Declaration(id),
                at: def.at,
                targets,
                basis,
                loader: is_checked.then_some((Name::EMPTY, def.parent.0.into())),
                arguments: extra.map(|extra| facts.parameters(id).len() + usize::from(extra)),
            });
        }
    }

    /// Calls that nothing in their own language answers, of functions that a header declares.
    pub(super) fn unbound_calls(&mut self) {
        let source = self.source;
        for (index, site) in source.sites() {
            let name = source.facts.spelling(site);
            if site.role == Role::Callee
                && matches!(source.facts.term(site.term), Term::Name(_))
                && source.bound(index).is_none()
                && (!self.border.c_symbols || self.binder.c_is_declared(name))
            {
                let targets = self.resolve(name);
                self.found.push(Reference::at_site(source, index, targets));
            }
        }
    }
}
