//! Kernels whose instances a macro names from pieces, as `[[host_name("scan_" #type)]] scan<type>` does.

use super::macros::PASTES;
use super::offers::functions_at;
use super::source::Source;
use super::{Reference, Side, key};
use crate::engine::{Binder, DefList};
use crate::links::Basis;
use crate::lists::keep_best;
use crate::tree::Key;
use crate::words::is_compound;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;
use spectackle_langspecs::border::Border;
use spectackle_langspecs::{DefId, Note};

const PASTING: Key = Key::family("border: files whose macros name instances");
/// A shorter start is as likely to be a piece of some other name.
const SHORTEST_START: usize = 3;
/// The kernel is among this many names after the pasted one.
const KERNEL_WITHIN: usize = 12;
/// A name is spelled from at most this many neighbouring literals.
const MOST_PIECES: usize = 12;

/// The fixed start of some instances' names, and the kernels that they are instances of.
pub(super) type Instances = (String, DefList);

fn pasted<'a>(source: &Source<'a>) -> impl Iterator<Item = &'a Note> + use<'a> {
    let facts = source.facts;
    facts
        .notes
        .iter()
        .filter(|note| facts.name(note.key) == PASTES)
}

pub(super) fn keys(border: &Border, source: &Source, keys: &mut Vec<(Key, DefId)>) {
    let mut rows = border.registration.iter();
    if rows.any(|row| row.macros && row.languages.has(source.language))
        && pasted(source).next().is_some()
    {
        keys.push((key(PASTING, border), DefId::FILE));
    }
}

/// Each start that a macro of the file pastes, with the kernel that the macro names next.
pub(super) fn offered(binder: &mut Binder, source: &Source) -> Vec<Instances> {
    let facts = source.facts;
    let mut offered = Vec::new();
    if !binder.library(facts.language()).shader {
        return offered;
    }
    for note in pasted(source).filter(|note| facts.text(note.value).len() >= SHORTEST_START) {
        let later = &facts.sites[facts.sites.partition_point(|site| site.at < note.at)..];
        let inside = later.iter().take_while(|site| site.scope == note.def);
        let kernels = inside.take(KERNEL_WITHIN).find_map(|site| {
            let mut functions = functions_at(binder, site);
            functions.retain(|&function| binder.is_kernel(function));
            (!functions.is_empty()).then_some(functions)
        });
        offered.extend(kernels.map(|kernels| (facts.text(note.value).to_owned(), kernels)));
    }
    offered
}

/// Whether `start` is the first literal followed by some of the others, in their order.
fn spells(start: &str, literals: &[&str]) -> bool {
    let [first, later @ ..] = literals else {
        return false;
    };
    let Some(rest) = start.strip_prefix(first) else {
        return false;
    };
    rest.trim_start_matches('_').is_empty()
        || (0..later.len()).any(|next| {
            spells(rest, &later[next..])
                || rest
                    .strip_prefix('_')
                    .is_some_and(|rest| spells(rest, &later[next..]))
        })
}

impl<'t> Side<'_, '_, 't> {
    fn instances(&mut self) -> Vec<&'t Instances> {
        let files = self.binder.lookup(key(PASTING, self.border));
        files
            .iter()
            .flat_map(|file| &self.offers(file.file).instances)
            .collect()
    }

    /// The kernels of the instances whose names start most like a whole name.
    pub(super) fn instances_named(&mut self, name: &str) -> DefList {
        let mut fitting: SmallVec<_, 4> = self.instances().into_iter().collect();
        fitting.retain(|(start, _)| name.starts_with(start));
        keep_best(&mut fitting, |(start, _)| start.len());
        fitting
            .into_iter()
            .flat_map(|(_, kernels)| kernels.iter().copied())
            .collect()
    }

    /// Links the literals of a function that, joined, are the start of some instances' names.
    pub(super) fn spelled_instances(&mut self, asking: &FxHashSet<DefId>) {
        let (source, instances) = (self.source, self.instances());
        if instances.is_empty() {
            return;
        }
        let texts: Vec<_> = source.texts().collect();
        for function in texts.chunk_by(|a, b| a.1.scope == b.1.scope) {
            let literals: Vec<_> = function.iter().map(|&(.., text)| text).collect();
            for (first, &(index, site, text)) in function.iter().enumerate() {
                let pieces = &literals[first..literals.len().min(first + MOST_PIECES)];
                let is_piece = asking.contains(&site.scope) || text.ends_with('_');
                let spelled = instances
                    .iter()
                    .filter(|(start, _)| (is_piece || is_compound(start)) && spells(start, pieces));
                let targets = spelled
                    .flat_map(|(_, kernels)| kernels.iter().copied())
                    .collect();
                self.found
                    .push(Reference::at_site(source, index, targets).resting_on(Basis::Pattern));
            }
        }
    }
}
