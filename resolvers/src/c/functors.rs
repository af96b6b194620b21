//! Classes that only stand for a function, so that naming one hands that function on.

use crate::engine::{Binder, DefList, Filing};
use crate::tree::{DefRef, Key};
use spectackle_langspecs::{Binding, Def, DefFlags, DefId, DefKind, Facts, Name};

const FUNCTOR: Key = Key::family("c functor");
const CALL_OPERATOR: Name = Name::constant("operator()");

fn key(file: Name, class: &Def) -> Key {
    FUNCTOR.with(file).with(Name(class.identity.into()))
}

/// The overloads of a class's only function, if that is a call operator or is static.
fn functions(facts: &Facts, class: DefId) -> impl Iterator<Item = DefId> {
    let own_name = facts.def(class).name;
    let mut functions = facts
        .children(class)
        .filter(|(_, def)| def.kind == DefKind::Function && def.name != own_name);
    let only = functions.next().map(|(_, first)| first).filter(|first| {
        let has_state = || {
            facts
                .children(class)
                .any(|(_, def)| def.kind == DefKind::Field)
        };
        (facts.name(first.name) == CALL_OPERATOR || first.is(DefFlags::STATIC) && !has_state())
            && functions.all(|(_, def)| def.name == first.name)
    });
    only.into_iter().flat_map(move |only| {
        facts
            .children(class)
            .filter(move |(_, def)| def.name == only.name)
            .map(|(id, _)| id)
    })
}

pub(crate) fn functor_keys(file: &Filing, keys: &mut Vec<(Key, DefId)>) {
    for (id, def) in file.facts.each_def() {
        if def.kind == DefKind::Type && file.languages.get(def.language).binding == Binding::C {
            keys.extend(functions(file.facts, id).map(|function| (key(file.file, def), function)));
        }
    }
}

pub(super) fn stands_for(binder: &mut Binder, class: DefRef) -> DefList {
    if !binder.library(binder.def(class).language).overloads {
        return DefList::new();
    }
    match binder.lookup(key(binder.linker.path_name(class.file), binder.def(class))) {
        [] => DefList::new(),
        functions => binder.linked_targets(functions),
    }
}
