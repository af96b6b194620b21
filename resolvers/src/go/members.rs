//! Fields and methods, promoted through embedding.

use super::{Go, interfaces, is_package_level};
use crate::engine::{Binder, DefList, Filing, Meaning, Place, Rules, Ty, TyList, Type};
use crate::tree::{DefRef, Key};
use spectackle_langspecs::{DefFlags, DefId, DefKind, Name, Sym};

const TYPE_MEMBER: Key = Key::family("go type member");
const METHODS: Key = Key::family("go methods");
const EMBEDDING_DEPTH: usize = 8;

pub(crate) fn type_member_key(folder: Name, owner: Name, name: Name) -> Key {
    TYPE_MEMBER.with(folder).with(owner).with(name)
}

/// A package's type is known by its name, so that its methods and its twins share their keys.
pub(super) fn keys(file: &Filing, id: DefId, under: &mut dyn FnMut(Key)) {
    let facts = file.facts;
    let def = facts.def(id);
    let (name, parent) = (facts.name(def.name), facts.def(def.parent));
    if let Some(receiver) = facts
        .last_sym(def.qualifier)
        .map(|receiver| facts.name(receiver))
    {
        under(type_member_key(file.folder, receiver, name));
        under(METHODS.with(file.folder).with(receiver));
    } else if parent.kind == DefKind::Type && def.kind != DefKind::Type {
        under(
            match is_package_level(facts, def.parent) && parent.name != Sym::EMPTY {
                true => type_member_key(file.folder, facts.name(parent.name), name),
                false => file.member_key(def.parent, name),
            },
        );
    }
}

fn is_named_in_package(binder: &Binder, ty: DefRef) -> bool {
    is_package_level(binder.facts_of(ty.file), ty.def) && binder.def(ty).name != Sym::EMPTY
}

fn in_package_of(binder: &mut Binder, ty: DefRef, key: Key) -> DefList {
    let (declared, linker) = (binder.lookup(key), binder.linker);
    // The type's file only names the package: a twin of the type may be the one that is built.
    let package = linker.go_unit(ty.file).package;
    let mut defs = binder.buildable(declared, binder.file);
    if defs.is_empty() {
        defs = binder.buildable(declared, ty.file);
    }
    defs.retain(|def| linker.go_unit(def.file).package == package);
    defs
}

fn own_members(binder: &mut Binder, ty: DefRef, name: Name) -> DefList {
    if !is_named_in_package(binder, ty) {
        return binder.members(ty, name).into();
    }
    let package = binder.linker.go_unit(ty.file).folder;
    let key = type_member_key(package, binder.name_of(ty), name);
    in_package_of(binder, ty, key)
}

pub(super) fn own_methods(binder: &mut Binder, ty: DefRef) -> DefList {
    if !is_named_in_package(binder, ty) {
        return DefList::new();
    }
    let declared = binder.lookup(
        METHODS
            .with(binder.linker.go_unit(ty.file).folder)
            .with(binder.name_of(ty)),
    );
    declared.into()
}

fn without_pointer(binder: &mut Binder, ty: Ty) -> Ty {
    let underlying = binder.underlying(ty);
    if let Type::Pointer(inner) = binder.types.get(underlying) {
        inner
    } else {
        ty
    }
}

pub(super) fn has_fields(binder: &mut Binder, ty: Ty) -> bool {
    let ty = without_pointer(binder, ty);
    let ty = binder.underlying(ty);
    !matches!(binder.types.get(ty), Type::Map(..) | Type::Array(_))
}

/// The key of a map or array literal is a name in scope. The entry has the element's type.
pub(super) fn keyed(binder: &mut Binder, place: Place, whole: Ty, key: Sym) -> Meaning {
    match Go.name(binder, place, key) {
        Meaning::Defs(found) => Meaning::Defs(found.keying(whole)),
        _ => binder.piece(place, whole, 0),
    }
}

/// The types whose members a type promotes.
pub(super) fn embedded(binder: &mut Binder, ty: Ty) -> TyList {
    if let Some((_, bases)) = interfaces::embedded_in(binder, ty) {
        return bases;
    }
    let ty = binder.underlying(ty);
    let Type::Named(def, generics) = binder.types.get(ty) else {
        return TyList::new();
    };
    let fields = binder
        .children(def)
        .filter(|(_, field)| field.is(DefFlags::EMBEDDED));
    let declared = fields.map(|(field, _)| {
        let ty = binder.declared_type(field, generics);
        without_pointer(binder, ty)
    });
    declared.collect()
}

pub(super) fn select(binder: &mut Binder, place: Place, ty: Ty, name: Name) -> Meaning {
    let ty = without_pointer(binder, ty);
    binder.remembered(
        |binder| &mut binder.go.members,
        (ty, name),
        |binder| shallowest(binder, place, ty, name),
    )
}

/// Whether the library data says that a type from outside the tree has this method.
fn is_described(binder: &Binder, ty: Ty, method: Name) -> bool {
    matches!(binder.types.get(ty), Type::Foreign(name, _) if binder.library(binder.facts.language()).has_member(name, method))
}

fn shallowest(binder: &mut Binder, place: Place, ty: Ty, name: Name) -> Meaning {
    let mut level = TyList::from([ty]);
    let mut seen = TyList::new();
    let mut outside = Meaning::Unknown;
    for _ in 0..EMBEDDING_DEPTH {
        for &ty in &level {
            match direct(binder, place, ty, name) {
                found @ Meaning::Defs(_) => return found,
                foreign @ Meaning::ForeignMember(_) if is_described(binder, ty, name) => {
                    return foreign;
                }
                foreign @ Meaning::ForeignMember(_) => outside = foreign,
                _ => {}
            }
        }
        seen.extend(&level);
        level = level
            .iter()
            .flat_map(|&ty| embedded(binder, ty))
            .filter(|ty| !seen.contains(ty))
            .collect();
    }
    outside
}

/// A member of the type itself, or a field or interface method of the type it is defined from.
fn direct(binder: &mut Binder, place: Place, ty: Ty, name: Name) -> Meaning {
    let def = match binder.types.get(ty) {
        Type::Named(def, _) => def,
        Type::Foreign(..) | Type::Outside => {
            return Meaning::ForeignMember(binder.foreign_member(place, ty, name));
        }
        _ => return Meaning::Unknown,
    };
    let own = own_members(binder, def, name);
    let underlying = binder.underlying(ty);
    if !own.is_empty() || underlying == ty {
        return binder.found(&own, ty);
    }
    let Type::Named(base, _) = binder.types.get(underlying) else {
        return Meaning::OUTSIDE;
    };
    let mut inherited = own_members(binder, base, name);
    inherited.retain(|&member| !binder.def(member).qualifier.is_known());
    binder.found(&inherited, underlying)
}
