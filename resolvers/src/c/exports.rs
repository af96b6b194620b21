//! What other languages reach by a C name.

use super::filing::GLOBAL;
use super::lookup::Wanted;
use super::spaces::ROOT;
use crate::engine::{Binder, DefList, Meaning, Place, Ty};
use crate::keys::linker_symbol;
use crate::terms::is_capitals;
use crate::tree::DefRef;
use spectackle_langspecs::{DefFlags, DefId, DefKind, Name, Sym, Term};

impl Binder<'_> {
    fn is_c_function(&self, def: DefRef) -> bool {
        let entry = self.def(def);
        entry.kind == DefKind::Function
            && (entry.is(DefFlags::C_LINKAGE) || self.library(entry.language).c_linkage)
            && !self.is_private(def)
    }

    /// A macro before a global function, as in `API int f() {…}`, may stand for `extern "C"`.
    fn is_exported_by_macro(&mut self, def: DefRef) -> bool {
        let entry = self.def(def);
        let is_global = entry.kind == DefKind::Function && entry.parent == DefId::FILE;
        if !is_global || entry.is(DefFlags::BODYLESS | DefFlags::DEVICE) || self.is_kernel(def) {
            return false;
        }
        let facts = self.whole_file(def.file);
        let before = &facts.sites[..facts.sites.partition_point(|site| site.at < entry.at)];
        let head = before
            .iter()
            .rev()
            .take_while(|site| site.at.line >= entry.first_line);
        let result = match facts.term(entry.ty) {
            Term::Function(_, result) => facts.last_sym(result),
            _ => None,
        };
        let mut names = head.filter_map(|site| facts.term(site.term).sym());
        names.any(|name| Some(name) != result && is_capitals(facts.text(name)))
    }

    /// The bodies with C linkage, their own or that of a prototype which their file sees.
    pub(crate) fn c_definitions(&mut self, name: &str) -> DefList {
        let name = Name::of(name);
        let mut found = DefList::from(self.lookup(linker_symbol(name)));
        for &def in self.lookup(GLOBAL.with(name)) {
            if !self.is_c_function(def) {
                continue;
            }
            for body in self.definitions(def) {
                if !found.contains(&body) && self.file_sees(body.file, def.file) {
                    found.push(body);
                }
            }
        }
        if found.is_empty() {
            let namesakes = self.lookup(GLOBAL.with(name)).iter().copied();
            found.extend(namesakes.filter(|&def| self.is_exported_by_macro(def)));
        }
        found.retain(|&body| !self.def(body).is(DefFlags::HIDDEN) && !self.is_private(body));
        found
    }

    pub(crate) fn c_is_declared(&mut self, name: &str) -> bool {
        let namesakes = self.lookup(GLOBAL.with_text(name));
        (namesakes.iter())
            .any(|&def| self.def(def).is(DefFlags::BODYLESS) && self.is_c_function(def))
    }
}

/// `C.name` in Go: what the preamble of the place's file declares or includes, and nothing else.
pub(crate) fn cgo_name(binder: &mut Binder, place: Place, sym: Sym) -> Meaning {
    let preamble = place
        .facts
        .each_def()
        .find(|(_, def)| def.kind == DefKind::Embedded);
    let Some((preamble, _)) = preamble.filter(|_| place.file == binder.file) else {
        return Meaning::OUTSIDE;
    };
    let place = Place {
        scope: preamble,
        ..place
    };
    let text = place.facts.text(sym);
    let Some(tag) = ["struct_", "union_", "enum_"]
        .iter()
        .find_map(|prefix| text.strip_prefix(prefix))
    else {
        return binder.in_namespaces(place, &[ROOT], sym, Wanted::Anything, false);
    };
    let mut types: DefList = binder.lookup(GLOBAL.with_text(tag)).into();
    types.retain(|&def| binder.sees(def.file) && binder.is_wanted(def, Wanted::Tag));
    binder.settle(place, types, Ty::UNKNOWN, Wanted::Tag)
}
