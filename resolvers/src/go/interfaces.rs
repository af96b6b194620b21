//! Which interfaces a type satisfies, and so which slots its methods fill.

use super::{is_exported, members};
use crate::engine::{Binder, DefList, Filing, Meaning, Place, Ty, TyList, Type, Tys};
use crate::links::Links;
use crate::lists::reachable;
use crate::tree::{DefRef, Key};
use spectackle_langspecs::{DefFlags, DefId, DefKind, Facts, Name};

const INTERFACE: Key = Key::family("go interface");
/// Bounds the types that one method set is gathered from.
const MOST_EMBEDDED: usize = 32;

fn method_key(facts: &Facts, method: DefId) -> Key {
    INTERFACE.with(facts.name(facts.def(method).name))
}

/// An interface is filed under one of its methods: the longest name, which few others will share.
pub(super) fn keys(file: &Filing, interface: DefId, under: &mut dyn FnMut(Key)) {
    let methods = file
        .facts
        .children(interface)
        .filter(|(_, def)| def.kind == DefKind::Function);
    if let Some((method, _)) = methods.max_by_key(|(_, def)| file.facts.text(def.name).len()) {
        under(method_key(file.facts, method));
    }
}

/// What an interface embeds; `None` for any other type.
pub(super) fn embedded_in<'t>(binder: &mut Binder<'t>, ty: Ty) -> Option<(Place<'t>, TyList)> {
    let ty = binder.underlying(ty);
    let Type::Named(def, generics) = binder.types.get(ty) else {
        return None;
    };
    let (entry, place) = (binder.def(def), binder.place(def, generics));
    entry
        .is(DefFlags::INTERFACE)
        .then(|| (place, binder.type_list(place, entry.bases)))
}

/// The type and all that it embeds, at any depth: those of the tree, and the names of the others.
fn with_embedded(binder: &mut Binder, ty: Ty) -> (DefList, Vec<Name>) {
    let (mut defs, mut foreign) = (DefList::new(), Vec::new());
    for ty in reachable(TyList::from([ty]), MOST_EMBEDDED, |ty| {
        members::embedded(binder, ty)
    }) {
        match binder.types.get(ty) {
            Type::Named(def, _) => defs.push(def),
            Type::Foreign(name, _) => foreign.push(name),
            _ => {}
        }
    }
    (defs, foreign)
}

fn slots_of(binder: &mut Binder, interface: DefRef) -> DefList {
    binder
        .children(interface)
        .filter(|(_, def)| def.is(DefFlags::ABSTRACT))
        .map(|(slot, _)| slot)
        .collect()
}

pub(super) fn link_satisfied(binder: &mut Binder, id: DefId, links: &mut Links) {
    let def = binder.file.def(id);
    let ty = binder.types.make(Type::Named(def, Tys::NONE));
    let mut methods = DefList::new();
    let (parts, foreign) = with_embedded(binder, ty);
    for part in parts {
        methods.extend(members::own_methods(binder, part));
        if binder.def(part).is(DefFlags::INTERFACE) {
            methods.extend(slots_of(binder, part));
        }
    }
    let mut keys: Vec<_> = methods
        .iter()
        .map(|method| method_key(binder.facts_of(method.file), method.def))
        .collect();
    let library = binder.library(binder.facts.language());
    keys.extend(
        foreign
            .into_iter()
            .flat_map(|ty| library.members_of(ty))
            .map(|method| INTERFACE.with(method)),
    );
    keys.sort_unstable();
    keys.dedup();
    let linked = binder.linker.go_unit(binder.file);
    for key in keys.iter().copied() {
        for &interface in binder.lookup(key) {
            let unit = binder.linker.go_unit(interface.file);
            // No other package's types meet a test's interfaces but through that test.
            if (unit.is_test && unit.folder != linked.folder)
                || !unit.constraint.compatible(&linked.constraint)
            {
                continue;
            }
            let facts = binder.facts_of(interface.file);
            let slots = slots_of(binder, interface);
            if slots
                .iter()
                .all(|slot| keys.binary_search(&method_key(facts, slot.def)).is_ok())
            {
                binder.refuel();
                link_interface(binder, def, ty, interface, links);
            }
        }
    }
}

fn link_interface(binder: &mut Binder, def: DefRef, ty: Ty, interface: DefRef, links: &mut Links) {
    let place = binder.place(def, Tys::NONE);
    let whole = binder.types.make(Type::Named(interface, Tys::NONE));
    let mut filled = Vec::new();
    let mut owners = TyList::new();
    for part in with_embedded(binder, whole).0 {
        for slot in slots_of(binder, part) {
            let found = match members::select(binder, place, ty, binder.name_of(slot)) {
                Meaning::Defs(found) => found,
                // An embedded type from outside the tree brings this one.
                Meaning::ForeignMember(_) => {
                    owners.push(Ty::OUTSIDE);
                    continue;
                }
                _ => return,
            };
            let mut fillers = binder.def_list(found);
            fillers.retain(|&method| fills(binder, slot, method));
            if fillers.is_empty() {
                return;
            }
            owners.push(found.owner);
            // An embedded interface is satisfied, and so linked, in its own right.
            filled.extend(
                fillers
                    .into_iter()
                    .filter(|_| part == interface)
                    .map(|method| (slot, method)),
            );
        }
    }
    // So is an embedded type that brings all the methods.
    if owners
        .iter()
        .all(|&owner| owner == owners[0] && owner != ty)
    {
        return;
    }
    for (slot, method) in filled.into_iter().filter(|(slot, method)| slot != method) {
        let via = if method.file == binder.file {
            method.def
        } else {
            def.def
        };
        links.implement(slot, method, via);
    }
}

fn fills(binder: &mut Binder, slot: DefRef, method: DefRef) -> bool {
    let same_package =
        binder.linker.go_unit(slot.file).folder == binder.linker.go_unit(method.file).folder;
    let [wanted, offered] = [slot, method].map(|def| binder.declared_type(def, Tys::NONE));
    let is_generic = binder.def(slot).outer_generics > 0 || binder.def(method).own_generics > 0;
    binder.def(method).kind == DefKind::Function
        && binder.def(slot).required == binder.def(method).required
        && (same_package || is_exported(binder, slot))
        && (is_generic || alike(binder, wanted, offered))
}

/// Equal, where the spellings of one built-in type count as the same.
fn alike(binder: &Binder, a: Ty, b: Ty) -> bool {
    let types = &binder.types;
    let all = |a, b| {
        let (a, b) = (types.items(a), types.items(b));
        a.len() == b.len() && a.iter().zip(b).all(|(&a, &b)| alike(binder, a, b))
    };
    let library = binder.library(binder.facts.language());
    a == b
        || match (types.get(a), types.get(b)) {
            (Type::Foreign(a, _), Type::Foreign(b, _)) => a == b || library.are_synonyms(a, b),
            (Type::Pointer(a), Type::Pointer(b))
            | (Type::Array(a), Type::Array(b))
            | (Type::Channel(a), Type::Channel(b)) => alike(binder, a, b),
            (Type::Map(key_a, a), Type::Map(key_b, b)) => {
                alike(binder, key_a, key_b) && alike(binder, a, b)
            }
            (Type::Function(inputs_a, a), Type::Function(inputs_b, b)) => {
                all(inputs_a, inputs_b) && alike(binder, a, b)
            }
            (Type::Tuple(a), Type::Tuple(b)) => all(a, b),
            // Unnamed structs and interfaces are written out anew each time.
            (Type::Named(a, _), Type::Named(b, _)) => {
                a == b
                    || [a, b]
                        .iter()
                        .all(|&def| binder.def(def).is(DefFlags::HIDDEN))
            }
            _ => false,
        }
}
