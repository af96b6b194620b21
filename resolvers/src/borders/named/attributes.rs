//! Members of an object that stands for a native library, as in `CDLL("libm.so").cos`.

use super::source::Source;
use super::{Reference, Side, key};
use crate::tree::Key;
use rustc_hash::{FxHashMap, FxHashSet};
use spectackle_langspecs::border::{AttributeRow, Border};
use spectackle_langspecs::{DefId, Name, Role, Term, TermId};

const LOADING: Key = Key::family("border: files that load a library");
const LIBRARIES: Key = Key::family("border: variables and functions that give a library");

impl Source<'_> {
    /// The object and the name of a member.
    fn member(&self, term: TermId) -> Option<(TermId, Name)> {
        match self.facts.term(term) {
            Term::Member(_, object, name) => Some((object, self.facts.name(name))),
            _ => None,
        }
    }

    fn loads_library(&self, row: &AttributeRow) -> bool {
        self.words
            .iter()
            .any(|&word| row.loaders.has(word) || row.settings.has(word))
    }

    /// The names of what is or returns a library, as far as this file alone tells.
    fn libraries(&self, row: &AttributeRow) -> FxHashSet<Name> {
        let facts = self.facts;
        let mut names = FxHashSet::default();
        if !self.loads_library(row) {
            return names;
        }
        for (_, site) in self.sites() {
            let Some(name) = facts.term(site.term).sym().map(|sym| facts.name(sym)) else {
                continue;
            };
            if row.loaders.has(name) {
                let function = self.functions_around(site).next();
                names.extend(function.map(|def| facts.name(facts.def(def).name)));
                names.insert(name);
            } else if row.settings.has(name) {
                let function = self
                    .member(site.term)
                    .and_then(|(object, _)| self.member(object));
                let library = function.and_then(|(library, _)| self.origin(library));
                names.extend(library.map(|sym| facts.name(sym)));
            }
        }
        for (_, variable, function) in self.results() {
            if names.contains(&function) {
                names.insert(variable);
            }
        }
        names
    }

    /// Whether a term is an imported name, or a member or the result of one.
    fn is_imported(&self, mut term: TermId) -> bool {
        loop {
            match self.peeled(term) {
                Term::Member(_, inner, _) | Term::Call(inner, _) => term = inner,
                Term::Name(name) => return self.imports(self.facts.name(name)),
                _ => return false,
            }
        }
    }
}

pub(super) fn keys(border: &Border, source: &Source, keys: &mut Vec<(Key, DefId)>) {
    for row in &border.attribute {
        if source.loads_library(row) && row.languages.has(source.language) {
            keys.push((key(LOADING, border), DefId::FILE));
            let libraries = source.libraries(row);
            let named = source
                .facts
                .each_def()
                .map(|(id, def)| (source.facts.name(def.name), id));
            let own = named.filter(|(name, _)| libraries.contains(name));
            keys.extend(own.map(|(name, def)| (key(LIBRARIES, border).with(name), def)));
        }
    }
}

impl Side<'_, '_, '_> {
    pub(super) fn attributes(&mut self, row: &AttributeRow) {
        let (source, facts) = (self.source, self.source.facts);
        let mut libraries = source.libraries(row);
        if let Some(imported) = &row.imported
            && [&imported.name, &imported.beside]
                .iter()
                .all(|name| source.imports(Name::of(name)))
        {
            libraries.insert(Name::of(&imported.name));
        }
        let loaded_elsewhere = !self.binder.lookup(key(LOADING, self.border)).is_empty();
        if libraries.is_empty() && !loaded_elsewhere {
            return;
        }
        let elsewhere = key(LIBRARIES, self.border);
        for (def, variable, function) in source.results() {
            if source.is_imported(facts.def(def).ty)
                && !self.binder.lookup(elsewhere.with(function)).is_empty()
            {
                libraries.insert(variable);
            }
        }

        let listed = self.listed_parameters(row);
        // A script may keep values of its own on a library.
        let members = source
            .sites()
            .filter_map(|(_, site)| source.member(site.term));
        let settings = members.filter(|&(_, name)| row.settings.has(name));
        let configured: FxHashSet<_> = settings.map(|(function, _)| function).collect();
        let probed: FxHashSet<_> = source.texts().map(|(.., text)| text).collect();
        for (index, site) in source.sites() {
            let Some((object, _)) = source.member(site.term) else {
                continue;
            };
            let Some(library) = source.origin(object).map(|sym| facts.name(sym)) else {
                continue;
            };
            let is_library = libraries.contains(&library)
                || !self.binder.lookup(elsewhere.with(library)).is_empty()
                    && source.is_imported(object);
            if !is_library || source.bound(index).is_some() {
                continue;
            }
            let name = facts.spelling(site);
            let mut reference = Reference::at_site(source, index, self.resolve(name));
            // A name that the file also has as a string is probably tested with `hasattr`.
            let is_function = site.role == Role::Callee || configured.contains(&site.term);
            if is_function && !name.starts_with('_') && !probed.contains(name) {
                reference.loader = Some((library, self.library_file(object).0));
            }
            reference.arguments = listed.get(&site.term).copied();
            self.found.push(reference);
        }
    }

    /// For each function whose parameter types are set to a list, how many there are.
    fn listed_parameters(&self, row: &AttributeRow) -> FxHashMap<TermId, usize> {
        let source = self.source;
        let lists = source.sites().filter_map(|(_, site)| {
            let (function, _) = source
                .member(site.term)
                .filter(|(_, name)| row.parameters.has(*name))?;
            Some((function, source.list_length(site.context)?))
        });
        lists.collect()
    }

    /// What tells two libraries apart that are known only by their loader.
    fn library_file(&self, object: TermId) -> Name {
        let facts = self.source.facts;
        let Term::Call(_, arguments) = self.source.peeled(object) else {
            return Name::EMPTY;
        };
        let file = facts
            .list(arguments)
            .first()
            .and_then(|&file| facts.last_sym(file));
        file.map_or(Name::EMPTY, |sym| facts.name(sym))
    }
}
