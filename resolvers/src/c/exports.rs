//! The functions that other languages can call by their C names.

use super::filing::GLOBAL;
use crate::engine::{Binder, DefList};
use crate::keys::{content_key, linker_symbol};
use crate::tree::DefRef;
use spectackle_langspecs::{DefFlags, DefId, DefKind, Name, Term};

impl Binder<'_> {
    fn is_c_function(&self, def: DefRef) -> bool {
        let entry = self.def(def);
        entry.kind == DefKind::Function
            && (entry.is(DefFlags::C_LINKAGE) || self.library(entry.language).c_linkage)
            && !self.is_private(def)
    }

    /// A macro before a global function, as in `API int f() {…}`, may stand for `extern "C"`.
    fn is_exported_by_macro(&mut self, def: DefRef) -> bool {
        let (facts, entry) = (self.facts_of(def.file), self.def(def));
        let is_global = entry.kind == DefKind::Function && entry.parent == DefId::FILE;
        if !is_global || entry.is(DefFlags::BODYLESS | DefFlags::KERNEL | DefFlags::DEVICE) {
            return false;
        }
        self.read(content_key(self.path(def.file)));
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
        names.any(|name| Some(name) != result && !facts.text(name).contains(char::is_lowercase))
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
