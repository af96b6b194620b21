//! A file's nodes and their owners, and the edges that its overrides and imports imply.

use super::Wanted;
use super::spaces::{Space, is_one_of, segments};
use crate::engine::{Binder, DefList, Meaning, Ty, TyList, Type, Tys};
use crate::links::{Basis, Links, NodeKind};
use crate::lists::keep_best;
use crate::paths::{file_name, folder, without_extension};
use crate::terms::{is_include, path_of};
use crate::tree::{DefRef, FileId};
use rustc_hash::FxHashSet;
use spectackle_langspecs::scoping::{Modules, Overloads, Paths};
use spectackle_langspecs::{DefFlags, DefId, DefKind, Import, List, Sym};

pub(super) fn declare(binder: &mut Binder, defs: &[DefId], links: &mut Links) {
    link_imports(binder, links);
    for &id in defs {
        let (def, entry) = (binder.file.def(id), binder.facts.def(id));
        binder.refuel();
        let Some(mut node) = binder.node(id, 0) else {
            continue;
        };
        let definitions = definitions(binder, def);
        if links.announce(def, &definitions) {
            continue;
        }
        node.owner = links.owner(&owner_path(binder, id));
        if node.kind == NodeKind::Method {
            node.slot |= entry.is(DefFlags::BODYLESS) && !entry.is(DefFlags::EXTERN);
            link_overridden(binder, def, links);
        }
        links.nodes.push(node);
    }
}

/// The functions that a declaration, such as one in an interface file, announces; else the
/// definition itself. One that names a foreign function stays, for a border to lead on from.
pub(super) fn definitions(binder: &mut Binder, def: DefRef) -> DefList {
    let (facts, entry) = (binder.facts_of(def.file), binder.def(def));
    let is_member = matches!(
        facts.def(entry.parent).kind,
        DefKind::Type | DefKind::Extension
    );
    let announces = entry.is(DefFlags::BODYLESS)
        && !entry.is(DefFlags::EXTERN | DefFlags::ABSTRACT)
        && !is_member;
    let mut bodies = DefList::new();
    if announces && facts.notes_on(def.def).is_empty() {
        let query = binder.query(def.file, facts.text(entry.name), Wanted::Callable);
        let global =
            (query.scoping.modules == Modules::Namespaces).then(|| Space::root(query.scoping));
        for space in [binder.home_of(def)].into_iter().chain(global) {
            if bodies.is_empty() {
                bodies = binder.defined_in(space, query);
                bodies.retain(|body| !binder.def(*body).is(DefFlags::BODYLESS));
            }
        }
        keep_best(&mut bodies, |&body| binder.closeness(body, def.file));
    }
    if bodies.is_empty() {
        bodies.push(def);
    }
    bodies
}

/// The file's stem, then the types and functions around the definition.
fn owner_path(binder: &Binder, id: DefId) -> String {
    let (facts, path, scoping) = (
        binder.facts,
        binder.path(binder.file),
        binder.scoping(binder.file),
    );
    let names_namespaces = scoping.names_namespaces || scoping.modules == Modules::Files;
    let mut parts: Vec<&str> = Vec::new();
    for around in facts.lineage(id) {
        let def = facts.def(around);
        let is_skipped = match def.kind {
            DefKind::Namespace => !names_namespaces,
            DefKind::Type => def.is(DefFlags::OPEN),
            // A field that a method sets belongs to the method's type.
            DefKind::Function => {
                facts.def(id).kind == DefKind::Field && around == facts.def(id).parent
            }
            _ => false,
        };
        if around != id && !is_skipped && def.name != Sym::EMPTY {
            parts.extend(segments(facts.text(def.name)).rev());
        }
        let qualifier = path_of(facts, def.qualifier);
        let own = if def.kind == DefKind::Extension {
            qualifier.len().saturating_sub(1)
        } else {
            0
        };
        parts.extend(qualifier[own..].iter().rev().map(|&part| facts.text(part)));
    }
    let stands_for_folder = is_one_of(&scoping.index_stems, path) && path.contains('/');
    let stem = file_name(if stands_for_folder {
        folder(path)
    } else {
        without_extension(path)
    });
    // `Circle.java` holds `Circle.draw`; its constructor must not take the ID of the class.
    if parts.last() != Some(&stem) || parts == [facts.text(facts.def(id).name)] {
        parts.push(stem);
    }
    parts.reverse();
    parts.join(".")
}

/// Links a method to the nearest methods that it overrides, one for each line of its ancestors.
fn link_overridden(binder: &mut Binder, method: DefRef, links: &mut Links) {
    let (entry, parent) = (binder.def(method), binder.parent(method));
    let query = binder.query(method.file, binder.facts.text(entry.name), Wanted::Callable);
    if entry.is(DefFlags::CONSTRUCTOR) || entry.qualifier.is_known() {
        return;
    }
    let inside = binder.place(parent, Tys::NONE);
    let mut pending = match binder.def(parent) {
        around if around.kind == DefKind::Extension && around.bases != List::EMPTY => {
            binder.type_list(inside, around.bases)
        }
        around if around.kind == DefKind::Extension && !query.scoping.reopens_types => return,
        _ => {
            let this = binder.object_at_hand(inside);
            let this = binder.type_of(this);
            binder.scoped_bases(this)
        }
    };
    let (mut seen, mut slots) = (TyList::new(), DefList::new());
    while let Some(base) = pending.pop() {
        if seen.contains(&base) || seen.len() > u8::MAX.into() {
            continue;
        }
        seen.push(base);
        let mut alike = binder.own_members(base, query);
        if query.scoping.overloads == Overloads::Parameters {
            alike.retain(|&other| {
                !entry.is(DefFlags::STATIC) && takes_the_same(binder, method, other, base)
            });
        }
        if alike.iter().any(|&other| binder.is_bridged(other)) {
            alike = binder.targets(&alike);
        }
        if alike.is_empty() {
            pending.extend(binder.scoped_bases(base));
        }
        slots.extend(
            alike
                .into_iter()
                .filter(|&slot| slot != method && binder.node_kind(slot).is_some()),
        );
    }
    slots.sort_by_key(|&slot| (binder.path(slot.file), slot.def));
    slots.dedup();
    slots
        .into_iter()
        .for_each(|slot| links.implement(slot, method, method.def));
}

fn takes_the_same(binder: &mut Binder, method: DefRef, inherited: DefRef, base: Ty) -> bool {
    let Type::Named(_, generics) = binder.types.shape(base) else {
        return false;
    };
    let [own, other] = [(method, Tys::NONE), (inherited, generics)].map(|(def, generics)| {
        let inside = binder.place(def, generics);
        let parameters = inside.facts.parameters(def.def).iter();
        let types: TyList = parameters
            .map(|&parameter| binder.named_type(inside, parameter))
            .collect();
        types
    });
    let may_be_same =
        |(&own, &other): (&Ty, &Ty)| match (binder.types.shape(own), binder.types.shape(other)) {
            (Type::Named(own, _), Type::Named(other, _)) => own == other,
            (Type::Foreign(own, _), Type::Foreign(other, _)) => own == other,
            (Type::Unknown, _) | (_, Type::Unknown) => true,
            (own, other) => std::mem::discriminant(&own) == std::mem::discriminant(&other),
        };
    own.len() == other.len()
        && (binder.is_bridged(inherited) || own.iter().zip(&other).all(may_be_same))
}

/// One edge for each file that the imports name.
fn link_imports(binder: &mut Binder, links: &mut Links) {
    let mut linked = FxHashSet::from_iter([binder.file]);
    for (index, import) in binder.facts.imports.iter().enumerate() {
        binder.refuel();
        if let Some((file, is_sure)) = imported_file(binder, index, import)
            && linked.insert(file)
        {
            links.include(binder.file, file, index as u32, Basis::of_guess(!is_sure));
        }
    }
}

fn imported_file(binder: &mut Binder, index: usize, import: &Import) -> Option<(FileId, bool)> {
    let file = binder.file;
    if is_include(import) {
        return binder.included_file(file, import);
    }
    let meaning = match binder.scoping(file).paths {
        Paths::Files if import.path == Sym::EMPTY => return None,
        Paths::Files => binder
            .module_at_path(file, binder.facts.text(import.path))
            .meaning(),
        Paths::Dotted if import.path == Sym::EMPTY => binder
            .dotted_module(file, binder.facts.text(import.item), "")
            .meaning(),
        _ if import.item == Sym::EMPTY => {
            let module = binder.import_meaning(file, index, Wanted::Container);
            module.or_else(|| binder.import_meaning(file, index, Wanted::Anything))
        }
        _ => binder.import_meaning(file, index, Wanted::Anything),
    };
    match meaning {
        Meaning::Defs(found) => Some((binder.first(found).file, !found.guessed)),
        Meaning::Type(ty) if let Type::Named(def, _) = binder.types.shape(ty) => {
            Some((def.file, true))
        }
        Meaning::Space(space) => {
            let holders = binder.lookup(Space(space).holders());
            let is_one_file = binder.scoping(file).modules == Modules::Files || holders.len() == 1;
            holders
                .first()
                .filter(|_| is_one_file)
                .map(|holder| (holder.file, !Space(space).is_guessed()))
        }
        _ => None,
    }
}
