//! The targets that fit the patterns of a file.

use super::pattern::Pattern;
use super::targets::EVERY_DEFINITION;
use super::{Reference, Side, key};
use crate::engine::DefList;
use crate::links::Basis;
use crate::lists::keep_best;
use crate::tree::DefRef;
use crate::words::is_compound;
use smallvec::SmallVec;
use std::collections::BTreeMap;

impl Side<'_, '_, '_> {
    /// Each pattern comes with its site, and with whether its function asks for a computed name.
    pub(super) fn patterns(&mut self, patterns: &[(u32, Pattern, bool)]) {
        if patterns.is_empty() {
            return;
        }
        let source = self.source;
        let all = self.binder.lookup(key(EVERY_DEFINITION, self.border));
        let all: SmallVec<_, 1> = all
            .iter()
            .map(|&target| (target, self.binder.spelled_name(target)))
            .collect();
        let prefixes: Vec<_> = patterns
            .iter()
            .map(|(_, pattern, _)| pattern.prefix())
            .collect();
        for ((index, pattern, asked_for), prefix) in patterns.iter().zip(&prefixes) {
            let mut found = all.clone();
            found.retain(|(_, name)| name.starts_with(prefix) && pattern.matches(name));
            if !asked_for
                && (!is_compound(prefix) && found.len() * 2 > all.len() || prefix.is_empty())
            {
                continue;
            }
            keep_best(&mut found, |(_, name)| pattern.matches_stored(name));
            // `scan_%s` leaves `scan_rows_f16` to a `scan_rows_%s` in the same file.
            let longer = patterns.iter().zip(&prefixes);
            let longer: Vec<_> = longer
                .filter(|(_, other)| other.len() > prefix.len() && other.starts_with(prefix))
                .collect();
            keep_best(&mut found, |(_, name)| {
                !longer
                    .iter()
                    .any(|((_, other, _), prefix)| name.starts_with(*prefix) && other.matches(name))
            });
            let mut targets: DefList = found.into_iter().map(|(target, _)| target).collect();
            // Where macros make the instances, only their template is known: `blur` for `blur_%s`.
            let is_template = |side: &Self, def: &DefRef| side.binder.def(*def).own_generics > 0;
            if let Some(stem) = prefix.strip_suffix('_')
                && targets.iter().all(|def| is_template(self, def))
            {
                let templates = self.defined(stem);
                targets.extend(templates.into_iter().filter(|def| is_template(self, def)));
            }
            self.keep_nearest_namesakes(&mut targets);
            self.found
                .push(Reference::at_site(source, *index, targets).resting_on(Basis::Pattern));
        }
    }

    fn keep_nearest_namesakes(&self, targets: &mut DefList) {
        let mut by_name = BTreeMap::<&str, DefList>::new();
        for target in targets.drain(..) {
            by_name
                .entry(self.binder.spelled_name(target))
                .or_default()
                .push(target);
        }
        for mut namesakes in by_name.into_values() {
            self.keep_nearest(&mut namesakes);
            targets.append(&mut namesakes);
        }
    }
}
