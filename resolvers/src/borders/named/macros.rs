//! Targets whose names the preprocessor makes, as in `kernel void repeat_##T(…)`.

use super::Side;
use super::source::Source;
use crate::engine::DefList;
use crate::terms::is_capitals;
use crate::tree::{DefRef, Key};
use crate::words;
use spectackle_langspecs::{DefFlags, DefId, DefKind, Facts, Name, Term};

/// Macros by the start of a name that they paste together, and functions that a macro names.
const STEMS: Key = Key::family("border: starts of made names");
pub(super) const PASTES: Name = Name::constant("pastes");

pub(super) fn keys(facts: &Facts, keys: &mut Vec<(Key, DefId)>) {
    let pasting = facts
        .notes
        .iter()
        .filter(|note| facts.name(note.key) == PASTES);
    keys.extend(pasting.map(|note| (STEMS.with(facts.name(note.value)), note.def)));
}

/// Files a function that `#define NAME real_name` names under `family` and its real names.
pub(super) fn alias_keys(
    facts: &Facts,
    function: DefId,
    family: Key,
    keys: &mut Vec<(Key, DefId)>,
) {
    let name = facts.def(function).name;
    if !is_capitals(facts.text(name)) {
        return;
    }
    for def in &facts.defs {
        if def.name == name
            && def.kind == DefKind::Macro
            && !def.is(DefFlags::PARAMETERS)
            && let Term::Name(real) = facts.term(def.ty)
        {
            keys.extend([family, STEMS].map(|key| (key.with(facts.name(real)), function)));
        }
    }
}

impl<'t> Side<'_, '_, 't> {
    /// Whatever can make a name that starts as `name` does, each with the length of that start.
    fn makers(&mut self, name: &str) -> Vec<(DefRef, usize)> {
        let mut makers = Vec::new();
        for length in words::word_breaks(name) {
            let found = self.binder.lookup(STEMS.with_text(&name[..length]));
            makers.extend(found.iter().map(|&maker| (maker, length)));
        }
        makers.retain(|&(maker, _)| {
            let language = self.binder.language(self.binder.def(maker).language);
            let mut rows = self.border.definition.iter();
            self.border.c_symbols || rows.any(|row| row.languages.has(language))
        });
        makers
    }

    /// The macros that their own file invokes with the rest of the name.
    pub(super) fn pasted(&mut self, name: &str) -> DefList {
        let mut found = DefList::new();
        for (maker, length) in self.makers(name) {
            let source = Source::read(self.binder, maker.file);
            let facts = source.facts;
            let is_rest = |&argument: &_| {
                facts
                    .last_sym(argument)
                    .is_some_and(|sym| facts.text(sym) == &name[length..])
            };
            let mut calls = source
                .calls()
                .filter(|(_, site, _)| source.functions_around(site).next().is_none());
            if calls.any(|(.., call)| {
                call.callee == facts.def(maker.def).name && call.arguments.iter().any(is_rest)
            }) {
                found.push(maker);
            }
        }
        found
    }

    /// Whether a macro, a compiler flag or a build step may define what the tree does not spell out.
    pub(super) fn may_be_generated(&mut self, name: &str) -> bool {
        // A start of one word, such as `kernel_`, fits too many names to excuse any.
        let is_telling = |&(_, length): &(DefRef, usize)| words::is_compound(&name[..length]);
        self.makers(name).iter().any(is_telling)
            || self.border.c_symbols && self.binder.c_is_declared(name)
    }
}
