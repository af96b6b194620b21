//! What a name can mean: the definitions and registrations that the rows of a border pick.

use super::source::Source;
use super::wrappers::WANTED;
use super::{Side, jni, key, macros};
use crate::engine::DefList;
use crate::keys::linker_symbol;
use crate::lists::keep_best;
use crate::paths::{file_name, folder, shared_depth};
use crate::tree::{DefRef, FileId, Key};
use smallvec::SmallVec;
use spectackle_langspecs::border::{Border, CallRow, DefRow, Mangling};
use spectackle_langspecs::{Def, DefFlags, DefId, DefKind, Facts, Name, Position, Site};
use std::borrow::Cow;

pub(super) const DEFINED: Key = Key::family("border: definitions by name");
pub(super) const EVERY_DEFINITION: Key = Key::family("border: all definitions");
const REGISTERED: Key = Key::family("border: files that register a name");

pub(super) fn keys(border: &Border, source: &Source, keys: &mut Vec<(Key, DefId)>) {
    for row in &border.definition {
        // Only an attribute tells that a type is offered.
        let fits = if row.notes.is_empty() {
            is_body
        } else {
            is_body_or_type
        };
        for (def, name) in picked(row, source, fits) {
            keys.push((key(DEFINED, border).with_text(&name), def));
            macros::alias_keys(source.facts, def, key(DEFINED, border), keys);
            if border.string.iter().any(|row| row.follows_names()) {
                keys.push((key(EVERY_DEFINITION, border), def));
                keys.push((WANTED.with_text(&name), DefId::FILE));
            }
        }
    }
    for row in &border.export {
        let exports = picked(row, source, is_body);
        keys.extend(exports.map(|(def, name)| (linker_symbol(Name::of(&*name)), def)));
    }
    for row in &border.registration {
        let names = strings(row, source).map(|(.., text)| unqualified(text));
        keys.extend(names.map(|name| (key(REGISTERED, border).with_text(name), DefId::FILE)));
    }
}

fn is_body(def: &Def) -> bool {
    def.kind == DefKind::Function && !def.is(DefFlags::BODYLESS)
}

fn is_body_or_type(def: &Def) -> bool {
    is_body(def) || def.kind == DefKind::Type
}

/// The definitions that a row picks among those that `fit`, once for each of their names.
pub(super) fn picked<'a>(
    row: &'a DefRow,
    source: &Source<'a>,
    fits: fn(&Def) -> bool,
) -> impl Iterator<Item = (DefId, Cow<'a, str>)> + use<'a> {
    let (facts, path) = (source.facts, source.path);
    let applies = row.mentions.allows(&source.words)
        && row.notes.allows(&source.words)
        && row.languages.has(source.language);
    let has_note =
        move |def| (facts.notes_on(def).iter()).any(|note| row.notes.has(facts.name(note.key)));
    let defs = facts.each_def().take(if applies { usize::MAX } else { 0 });
    let defs = defs.filter(move |&(id, def)| {
        // A note on a block of methods counts for each of them.
        let in_block = || facts.def(def.parent).kind == DefKind::Extension && has_note(def.parent);
        def.flags.contains(row.flags)
            && fits(def)
            && row.named.allows(&[facts.name(def.name)])
            && (row.prefix.is_empty() || facts.text(def.name).starts_with(&row.prefix))
            && (row.notes.is_empty() || has_note(id) || in_block())
    });
    defs.flat_map(move |(id, _)| {
        names(row, path, facts, id)
            .into_iter()
            .map(move |name| (id, name))
    })
}

fn names<'a>(row: &DefRow, path: &str, facts: &'a Facts, id: DefId) -> SmallVec<Cow<'a, str>, 1> {
    let def = facts.def(id);
    let name = facts.text(def.name);
    let one = |name| SmallVec::from([name]);
    for rename in &row.rename {
        let text = match rename.from.as_str() {
            "name" => Some(name),
            "signature" => Some(facts.text(def.signature)),
            note => facts.note(id, note),
        };
        match text.and_then(|text| rename.pattern.capture(text)) {
            Some(name) => return one(name.into()),
            None if rename.required => return SmallVec::new(),
            None => {}
        }
    }
    match row.mangling {
        Some(Mangling::Jni) if def.is(DefFlags::BODYLESS) => {
            one(jni::mangle(path, facts, id).into())
        }
        Some(Mangling::Jni) => one(jni::split_overload(name).0.into()),
        _ if row.names.is_empty() => one(name.into()),
        _ => {
            let file = file_name(path);
            let (stem, extension) = file.rsplit_once('.').unwrap_or((file, ""));
            let owner = facts
                .last_sym(def.qualifier)
                .unwrap_or(facts.def(def.parent).name);
            row.filled_names([
                name,
                &name.to_lowercase(),
                facts.text(owner),
                file,
                stem,
                extension,
            ])
            .map(Cow::from)
            .collect()
        }
    }
}

/// The strings that a row picks, each with its site and that site's index.
pub(super) fn strings<'a>(
    row: &CallRow,
    source: &Source<'a>,
) -> impl Iterator<Item = (u32, &'a Site, &'a str)> {
    let facts = source.facts;
    let table = row
        .table
        .as_ref()
        .map(Name::of)
        .filter(|table| source.words.contains(table));
    let applies = (table.is_some()
        || row.macros
        || !row.paths.is_empty()
        || source.words.iter().any(|&word| row.calls.has(word)))
        && row.mentions.allows(&source.words)
        && row.languages.has(source.language);
    let in_call = move |site: &Site| {
        source.passed_to(site).is_some_and(|call| {
            let first_string = call
                .arguments
                .iter()
                .position(|&term| source.is_literal(term));
            let is_invocation = row.macros && source.functions_around(site).next().is_none();
            let has_path = || {
                source
                    .string_after(site)
                    .is_some_and(|path| row.paths.fit(path))
            };
            (is_invocation || has_path() || row.calls.has(facts.name(call.callee)))
                && source.position_in(call, site) == first_string
        })
    };
    let in_table = move |site: &Site| table.is_some() && source.table_of(site) == table;
    let texts = applies.then(|| source.texts()).into_iter().flatten();
    texts.filter(move |(_, site, _)| in_call(site) || in_table(site))
}

/// An operator's name may follow its library, as in `vision::nms`.
pub(super) fn unqualified(name: &str) -> &str {
    name.rsplit("::").next().unwrap_or(name)
}

/// A function that a file registers under a name.
pub(super) struct Registered {
    pub file: FileId,
    pub at: Position,
    pub targets: DefList,
}

impl Side<'_, '_, '_> {
    /// The definitions that bear a name, in the whole tree.
    pub(super) fn defined(&mut self, name: &str) -> DefList {
        let mut found = DefList::new();
        if !self.border.definition.is_empty() {
            found.extend(
                self.binder
                    .lookup(key(DEFINED, self.border).with_text(name)),
            );
        }
        if self.border.c_symbols {
            found.extend(self.binder.c_definitions(name));
        }
        found
    }

    pub(super) fn registered(&mut self, name: &str) -> Vec<Registered> {
        let mut found = Vec::new();
        if self.border.registration.is_empty() {
            return found;
        }
        for &DefRef { file, .. } in self
            .binder
            .lookup(key(REGISTERED, self.border).with_text(name))
        {
            let registered = self
                .offers(file)
                .registered(self.border, name)
                .iter()
                .cloned();
            found.extend(registered.map(|(at, targets)| Registered { file, at, targets }));
        }
        found
    }

    /// The nearest of the functions that a name means.
    pub(super) fn resolve(&mut self, name: &str) -> DefList {
        let mut found = self.defined(name);
        found.extend(
            self.registered(name)
                .into_iter()
                .flat_map(|found| found.targets),
        );
        self.keep_nearest(&mut found);
        found
    }

    /// Among namesakes, those that share the most folders with this file are meant.
    pub(super) fn keep_nearest(&self, targets: &mut DefList) {
        let here = folder(self.source.path);
        keep_best(targets, |&target| {
            (
                shared_depth(here, self.binder.folder(target.file)),
                !self.binder.is_test(target),
            )
        });
    }
}
