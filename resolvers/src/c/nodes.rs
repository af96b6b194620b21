//! The C family's nodes: their owners and tags, their prototypes, and the slots they fill.

use super::classes::MOST_BASES;
use super::filing::{GLOBAL, holder};
use super::linkage::differences;
use super::lookup::Wanted;
use crate::engine::{Binder, DefList, Meaning, Type, Tys};
use crate::links::{Links, NodeKind};
use crate::lists::keep_best;
use crate::terms::path_of;
use crate::tree::DefRef;
use spectackle_langspecs::{DefFlags, DefId, DefKind, Sym};
use std::cmp::Reverse;

pub(super) fn declare(binder: &mut Binder, defs: &[DefId], links: &mut Links) {
    binder.link_includes(links);
    let c_language = binder.linker.tree.languages().named("c");
    let no_owner = links.owner("");
    let mut last_owner = (DefId::FILE, no_owner);
    for &id in defs {
        let (def, entry) = (binder.file.def(id), binder.facts.def(id));
        binder.refuel();
        let Some(mut node) = binder.node(id, no_owner) else {
            continue;
        };
        if entry.kind == DefKind::Macro {
            links.nodes.push(node);
            continue;
        }
        let definitions = binder.definitions(def);
        if entry.kind == DefKind::Function {
            link_overridden(binder, def, &definitions, links);
        }
        if links.announce(def, &definitions) {
            continue;
        }
        node.declared_only = definitions.is_empty();
        if entry.qualifier.is_known() || entry.is(DefFlags::FRIEND) {
            node.owner = links.owner(&owner_path(binder, id));
        } else {
            if last_owner.0 != entry.parent {
                last_owner = (entry.parent, links.owner(&owner_path(binder, id)));
            }
            node.owner = last_owner.1;
        }
        if node.kind == NodeKind::Method {
            node.slot |= binder.is_abstract(def)
                || declarations(binder, def)
                    .iter()
                    .any(|&member| binder.def(member).is(DefFlags::VIRTUAL));
            if entry.is(DefFlags::FRIEND)
                || matches!(binder.named_owner(def, Tys::NONE), Meaning::Space(_))
            {
                node.kind = NodeKind::Function;
            }
        } else if entry.kind == DefKind::Function {
            let prototypes = declarations(binder, def);
            let is = |flag| {
                entry.is(flag)
                    || prototypes
                        .iter()
                        .any(|&prototype| binder.def(prototype).is(flag))
            };
            if is(DefFlags::C_LINKAGE) || binder.library(entry.language).c_linkage {
                (node.language, node.owner) = (c_language.unwrap_or(node.language), no_owner);
            }
        }
        links.nodes.push(node);
    }
}

/// The visible declarations of a function that is defined apart from them.
fn declarations(binder: &mut Binder, def: DefRef) -> DefList {
    let (entry, name) = (binder.def(def), binder.name_of(def));
    let namesakes = match binder.named_owner(def, Tys::NONE) {
        Meaning::Type(class) if let Type::Named(class, _) = binder.types.shape(class) => {
            binder.members(class, name)
        }
        Meaning::Unknown
            if holder(binder.facts, def.def).is_none()
                && binder.library(entry.language).overloads =>
        {
            binder.lookup(GLOBAL.with(name))
        }
        _ => &[],
    };
    let mut declared = binder.counterparts(def, namesakes);
    declared.retain(|&other| {
        (entry.qualifier.is_known() || binder.sees(other.file))
            && binder.def(other).is(DefFlags::BODYLESS)
            && binder.definitions(other).contains(&def)
    });
    declared
}

/// The namespaces and types around a definition, and those that it names, joined by dots.
fn owner_path(binder: &mut Binder, id: DefId) -> String {
    let facts = binder.facts;
    let mut parts = Vec::new();
    for around in facts.lineage(id) {
        let def = facts.def(around);
        let is_scope = match def.kind {
            DefKind::Type => !(def.is(DefFlags::OPEN) || facts.def(id).is(DefFlags::FRIEND)),
            DefKind::Namespace => !def.is(DefFlags::OPEN),
            _ => true,
        };
        let own = (around != id && is_scope && def.name != Sym::EMPTY).then_some(def.name);
        for part in own
            .into_iter()
            .chain(path_of(facts, def.qualifier).into_iter().rev())
        {
            parts.push(if def.kind == DefKind::Type {
                facts.text(part)
            } else {
                binder.space_name(facts, part).0
            });
        }
    }
    parts.reverse();
    parts.join(".")
}

/// Links a method to the nearest virtual or protocol methods that it overrides.
fn link_overridden(binder: &mut Binder, method: DefRef, definitions: &[DefRef], links: &mut Links) {
    let (entry, name, parent) = (
        binder.def(method),
        binder.name_of(method),
        binder.parent(method),
    );
    let mut overridden = DefList::new();
    match binder.def(parent).kind {
        DefKind::Extension if !entry.is(DefFlags::BODYLESS) => {
            let class = binder.named_owner(parent, Tys::NONE);
            let class = binder.type_of(class);
            let mut has_superclass_method = false;
            for base in binder.adopted(class) {
                for other in binder.methods_of(base, name, entry.is(DefFlags::STATIC)) {
                    let is_body = !binder.def(other).is(DefFlags::BODYLESS);
                    if binder.is_abstract(other)
                        || (is_body && !std::mem::replace(&mut has_superclass_method, true))
                    {
                        overridden.push(other);
                    }
                }
            }
        }
        DefKind::Type if !entry.is(DefFlags::STATIC) => {
            let class = binder.types.make(Type::Named(parent, Tys::NONE));
            let mut pending = binder.bases(class);
            let mut visited = 0;
            while let Some(base) = pending.pop().filter(|_| visited < MOST_BASES) {
                visited += 1;
                let Meaning::Defs(found) = binder.class_member(base, name, Wanted::Anything) else {
                    continue;
                };
                let mut alike = binder.def_list(found);
                // With `override` the compiler has checked what spelling cannot, such as typedefs.
                let tolerated = if entry.is(DefFlags::VIRTUAL) {
                    usize::MAX
                } else {
                    0
                };
                alike.retain(|&other| {
                    binder.def(other).is(DefFlags::VIRTUAL)
                        && differences(binder, method, other)
                            .is_some_and(|count| count <= tolerated)
                });
                keep_best(&mut alike, |&other| {
                    Reverse(differences(binder, method, other))
                });
                match alike.first() {
                    Some(&other) => overridden.extend(binder.definitions(other)),
                    None => pending.extend(binder.bases(found.owner)),
                }
            }
        }
        _ => {}
    }
    overridden.sort_by_key(|&slot| (binder.path(slot.file), slot.def));
    overridden.dedup();
    for slot in overridden {
        definitions
            .iter()
            .filter(|&&filler| filler != slot)
            .for_each(|&filler| links.implement(slot, filler, method.def));
    }
}
