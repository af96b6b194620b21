//! The borders that a linker closes: Go's and GNU assembly, and `//go:linkname`.

mod assembly;
mod stubs;
mod symbol;

use super::Crossings;
use crate::engine::Binder;
use crate::keys::linker_symbol;
use crate::links::Links;
use crate::tree::{FileId, Key};
use spectackle_langspecs::{Binding, DefFlags, DefId, Facts, Language};

const ASSEMBLY_TAG: &str = "asm";
const PLAN9: &str = "plan9";

pub(super) fn keys(language: &Language, facts: &Facts, keys: &mut Vec<(Key, DefId)>) {
    if language.binding == Binding::Go {
        symbol::linkname_keys(facts, keys);
    } else if language.name == PLAN9 {
        symbol::assembly_keys(facts, keys);
    } else if language.tag == ASSEMBLY_TAG {
        let global = facts
            .each_def()
            .filter(|(_, def)| def.is(DefFlags::C_LINKAGE));
        keys.extend(global.map(|(id, def)| (linker_symbol(facts.name(def.name)), id)));
    }
}

pub(super) fn link(binder: &mut Binder, links: &mut Links, out: &mut Crossings) {
    let language = binder.language(binder.facts.language());
    if language.binding == Binding::Go {
        stubs::link(binder, out);
    } else if language.tag == ASSEMBLY_TAG {
        binder.link_includes(links);
        assembly::link(binder, &links.edges, language.name == PLAN9, out);
    }
}

impl Binder<'_> {
    fn is_assembly(&self, file: FileId) -> bool {
        self.language(self.facts_of(file).language()).tag == ASSEMBLY_TAG
    }
}
