//! Names with very many overloads, as generated serialisers have:
//! comparing them all for each call or prototype would be quadratic.

use super::conversions::cost;
use super::linkage::{Spelling, spelling};
use crate::engine::{Binder, DefList, Found, MOST_TWINS, Meaning, Place, Ty, Type};
use crate::tree::DefRef;
use rustc_hash::FxHashMap;
use spectackle_langspecs::{DefFlags, DefKind, List};
use std::rc::Rc;

/// Up to this many overloads are all ranked.
const FEW: usize = 64;

/// Overloads by the place and the type of each of their parameters.
pub(super) type ByParameter = FxHashMap<(usize, Ty), DefList>;

/// Namesakes by whether they lack a body.
#[derive(Default)]
pub(super) struct BySpelling {
    all: [DefList; 2],
    /// And by how they spell their parameters.
    alike: FxHashMap<(bool, Vec<Spelling>), DefList>,
}

impl Binder<'_> {
    /// The namesakes that may be a prototype's bodies, or a body's prototypes.
    pub(super) fn counterparts(&mut self, function: DefRef, namesakes: &[DefRef]) -> DefList {
        let entry = self.def(function);
        if namesakes.len() <= FEW
            || entry.kind != DefKind::Function
            || !self.library(entry.language).overloads
            || entry.is(DefFlags::C_LINKAGE)
        {
            return namesakes.into();
        }
        let spelled = |binder: &Self, def: DefRef| {
            let facts = binder.facts_of(def.file);
            facts
                .parameters(def.def)
                .iter()
                .map(|&parameter| spelling(facts, parameter))
                .collect()
        };
        let table = self.remembered(
            |binder| &mut binder.c.spellings,
            (namesakes[0], namesakes.len()),
            |binder| {
                let mut table = BySpelling::default();
                for &def in namesakes {
                    let key = (binder.def(def).is(DefFlags::BODYLESS), spelled(binder, def));
                    table.all[usize::from(key.0)].push(def);
                    table.alike.entry(key).or_default().push(def);
                }
                Rc::new(table)
            },
        );
        let wanted = !entry.is(DefFlags::BODYLESS);
        let alike = table.alike.get(&(wanted, spelled(self, function)));
        match alike.unwrap_or(&table.all[usize::from(wanted)]) {
            twins if twins.len() > MOST_TWINS => DefList::new(),
            few => few.clone(),
        }
    }

    /// Keeps the overloads that take some argument's very type, if one of them is viable:
    /// no other can then beat them all.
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
            overloads.len() <= MOST_TWINS
                && overloads.iter().any(|&overload| {
                    self.takes(place, overload, arguments)
                        && self.passing_cost(place, overload, found.owner, arguments)
                            < cost::DOUBTFUL
                })
        });
        match fitting {
            Some(overloads) => match self.found(overloads, found.owner) {
                Meaning::Defs(few) if found.guessed => Meaning::Defs(few.as_guess()),
                few => few,
            },
            None if self.defs(found).len() > MOST_TWINS => Meaning::Unknown,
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
