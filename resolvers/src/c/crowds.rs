//! Names with very many overloads, as generated serialisers have: ranking them all at each call is quadratic.

use crate::engine::{Binder, DefList, Found, Meaning, Place, Ty, Type};
use rustc_hash::FxHashMap;
use spectackle_langspecs::{DefKind, List};
use std::rc::Rc;

/// Up to this many overloads are all ranked.
const FEW: usize = 64;
/// A call that still fits more than this stays unresolved.
const MOST: usize = 1000;

/// Overloads by the place and the type of each of their parameters.
pub(super) type ByParameter = FxHashMap<(usize, Ty), DefList>;

impl Binder<'_> {
    /// Keeps the overloads that take some argument's very type: no other can beat them all.
    pub(super) fn thinned(&mut self, place: Place, meaning: Meaning, arguments: List) -> Meaning {
        let Meaning::Defs(found) = meaning else {
            return meaning;
        };
        if self.defs(found).len() <= FEW || self.first_def(found).kind != DefKind::Function {
            return meaning;
        }
        let table = self.remembered(
            |binder| &mut binder.c.crowds,
            found,
            |binder| Rc::new(binder.by_parameter(found)),
        );
        let arguments = place.facts.list(arguments);
        let mut fewest: Option<&DefList> = None;
        for (position, &argument) in arguments.iter().enumerate() {
            let ty = self.ty(place, argument);
            if let Type::Named(..) | Type::Pointer(_) = self.types.shape(ty) {
                let exact = table.get(&(position, self.types.plain(ty)));
                fewest = fewest
                    .into_iter()
                    .chain(exact)
                    .min_by_key(|overloads| overloads.len());
            }
        }
        let fitting = fewest.filter(|overloads| {
            overloads.len() <= MOST
                && overloads
                    .iter()
                    .any(|&overload| self.takes(place, overload, arguments))
        });
        match fitting {
            Some(overloads) => match self.found(overloads, found.owner) {
                Meaning::Defs(few) if found.guessed => Meaning::Defs(few.as_guess()),
                few => few,
            },
            None if self.defs(found).len() > MOST => Meaning::Unknown,
            None => meaning,
        }
    }

    fn by_parameter(&mut self, found: Found) -> ByParameter {
        let mut table = ByParameter::default();
        for overload in self.def_list(found) {
            self.refuel();
            let declared = self.declared_type(overload, self.types.generics(found.owner));
            if let Type::Function(parameters, _) = self.types.get(declared) {
                for (position, &ty) in self.types.items(parameters).iter().enumerate() {
                    table
                        .entry((position, self.types.plain(ty)))
                        .or_default()
                        .push(overload);
                }
            }
        }
        table
    }
}
