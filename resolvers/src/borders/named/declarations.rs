//! Functions that a file declares without a body, or calls without any declaration.

use super::{Reference, Side, targets};
use crate::borders::arity;
use crate::links::{Basis, Via};
use crate::words::is_compound;
use spectackle_langspecs::border::{DefRow, Mangling, UnboundRow};
use spectackle_langspecs::{Access, DefFlags, DefKind, ImportKind, Name, Role, Term};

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
    pub(super) fn unbound_calls(&mut self, row: &UnboundRow) {
        let (source, facts) = (self.source, self.source.facts);
        let takes_all = facts
            .imports
            .iter()
            .any(|import| import.kind == ImportKind::Wildcard);
        for (index, site) in source.sites().filter(|(_, site)| site.role == Role::Callee) {
            let name = facts.spelling(site);
            let is_unanswered = match facts.term(site.term) {
                Term::Name(sym) if row.generated => {
                    is_compound(name)
                        && source.bound(index).is_none()
                        && (takes_all || source.imports(facts.name(sym)))
                }
                Term::Name(_) => source.bound(index).is_none(),
                Term::Member(Access::Scope, module, _) if row.generated => {
                    source.is_unresolved(index)
                        && facts.last_sym(module).is_some_and(|module| {
                            facts.text(module).starts_with(char::is_lowercase)
                        })
                }
                _ => false,
            };
            if is_unanswered && (!self.border.c_symbols || self.binder.c_is_declared(name)) {
                let reference = Reference::at_site(source, index, self.resolve(name));
                self.found
                    .push(reference.resting_on(Basis::of_guess(row.generated)));
            }
        }
    }
}
