//! Go's rules: names by package and import, members through embedding, interfaces by structure.

pub(crate) mod constraints;
mod interfaces;
mod members;
pub(crate) mod packages;
mod platforms;

pub(crate) use members::type_member_key;
pub(crate) use packages::{Shared, module_keys};

use crate::c;
use crate::engine::{Binder, DefList, Filing, Meaning, Operation, Place, Rules, Ty, Type, Tys};
use crate::keys::linker_symbol;
use crate::links::Links;
use crate::tree::{DefRef, FileId, Key};
use packages::{package_key, package_member_key};
use rustc_hash::{FxHashMap, FxHashSet};
use spectackle_langspecs::{
    Access, DefFlags, DefId, DefKind, Facts, List, Name, Sym, Term, TermId,
};

/// The pseudo-package of cgo.
const CGO: Name = Name::constant("C");
const OUTSIDE_PACKAGE: u64 = 0;

pub(crate) struct Go;

#[derive(Default)]
pub(crate) struct Memory {
    imports_read: FxHashSet<FileId>,
    names: FxHashMap<(FileId, Name), Meaning>,
    exported: FxHashMap<(Name, Name), Meaning>,
    members: FxHashMap<(Ty, Name), Meaning>,
}

fn is_package_level(facts: &Facts, def: DefId) -> bool {
    matches!(
        facts.def(facts.def(def).parent).kind,
        DefKind::Namespace | DefKind::File
    )
}

impl Rules for Go {
    fn keys(&self, file: &Filing, id: DefId, under: &mut dyn FnMut(Key)) {
        let facts = file.facts;
        let def = facts.def(id);
        let name = facts.name(def.name);
        match def.kind {
            DefKind::File => {}
            DefKind::Namespace => under(package_key(file.folder)),
            _ if !is_package_level(facts, id) || def.qualifier.is_known() => {
                members::keys(file, id, under)
            }
            _ if !matches!(facts.text(def.name), "" | "_") => {
                under(package_member_key(file.folder, name))
            }
            _ => {}
        }
        if def.is(DefFlags::INTERFACE) {
            interfaces::keys(file, id, under);
        }
        if let Some(exported) = facts.note(id, "export") {
            under(linker_symbol(Name::of(exported)));
        }
    }

    fn declare(&self, binder: &mut Binder, defs: &[DefId], links: &mut Links) {
        let facts = binder.facts;
        let mut last = (None, 0);
        for &id in defs {
            let def = facts.def(id);
            let receiver = facts.last_sym(def.qualifier);
            if last.0 != Some((def.parent, receiver)) {
                let mut parts: Vec<_> = receiver.into_iter().collect();
                for around in facts.lineage(def.parent).map(|around| facts.def(around)) {
                    parts.extend(
                        [around.name]
                            .into_iter()
                            .chain(facts.last_sym(around.qualifier)),
                    );
                }
                let parts: Vec<_> = parts
                    .iter()
                    .rev()
                    .filter(|&&part| part != Sym::EMPTY)
                    .map(|&part| facts.text(part))
                    .collect();
                last = (Some((def.parent, receiver)), links.owner(&parts.join(".")));
            }
            binder.refuel();
            if facts.text(def.name) != "_" || def.kind == DefKind::Function {
                links.nodes.extend(binder.node(id, last.1));
            }
            if def.kind == DefKind::Type && !def.is(DefFlags::INTERFACE | DefFlags::HIDDEN) {
                interfaces::link_satisfied(binder, id, links);
            }
        }
    }

    fn name(&self, binder: &mut Binder, place: Place, name: Sym) -> Meaning {
        let name = place.facts.name(name);
        binder.remembered(
            |binder| &mut binder.go.names,
            (place.file, name),
            |binder| file_scope(binder, place.file, name),
        )
    }

    fn member(
        &self,
        binder: &mut Binder,
        place: Place,
        object: TermId,
        access: Access,
        sym: Sym,
    ) -> Meaning {
        let name = place.facts.name(sym);
        match binder.meaning(place, object) {
            Meaning::Space(space) if space == CGO.0 => c::cgo_name(binder, place, sym),
            Meaning::Space(OUTSIDE_PACKAGE) => Meaning::Foreign(name, Tys::NONE),
            Meaning::Space(folder) => exported(binder, Name(folder), name),
            object => {
                let ty = binder.type_of(object);
                match access {
                    Access::Key if !members::has_fields(binder, ty) => {
                        members::keyed(binder, place, ty, sym)
                    }
                    _ => members::select(binder, place, ty, name),
                }
            }
        }
    }

    /// A function from outside the tree returns the tree's types only if it is handed some.
    fn choose(
        &self,
        binder: &mut Binder,
        place: Place,
        callee: TermId,
        meaning: Meaning,
        arguments: List,
    ) -> Meaning {
        let is_plain_import = matches!(
            (meaning, place.facts.term(callee)),
            (Meaning::Foreign(_, Tys::NONE), Term::Member(..))
        );
        let mut arguments = place.facts.list(arguments).iter();
        if is_plain_import && arguments.all(|&argument| is_foreign(binder, place, argument)) {
            Meaning::OUTSIDE
        } else {
            meaning
        }
    }

    /// A type parameter that is constrained to one type behaves as that type.
    fn operate(&self, binder: &mut Binder, operation: Operation, operand: Ty) -> Ty {
        let Some((place, bases)) = interfaces::embedded_in(binder, operand) else {
            return Ty::UNKNOWN;
        };
        bases
            .first()
            .map_or(Ty::UNKNOWN, |&core| binder.operate(place, operation, core))
    }

    fn namesakes(&self, binder: &mut Binder, place: Place, ty: TermId) -> DefList {
        let (folder, name) = match place.facts.term(ty) {
            Term::Name(name) => (Some(binder.linker.go_unit(place.file).folder), name),
            Term::Member(_, package, name) => {
                let package = place
                    .facts
                    .last_sym(package)
                    .map(|package| place.facts.name(package));
                let import = binder
                    .go_imports(place.file)
                    .iter()
                    .find(|import| Some(import.name) == package);
                (import.and_then(|import| import.folder), name)
            }
            _ => return DefList::new(),
        };
        folder
            .map(|folder| {
                binder
                    .lookup(package_member_key(folder, place.facts.name(name)))
                    .into()
            })
            .unwrap_or_default()
    }
}

fn is_foreign(binder: &mut Binder, place: Place, value: TermId) -> bool {
    let mut ty = binder.ty(place, value);
    while let Type::Pointer(inner) | Type::Array(inner) = binder.types.get(ty) {
        ty = inner;
    }
    matches!(
        binder.types.get(ty),
        Type::Outside | Type::Literal(_) | Type::Foreign(_, Tys::NONE)
    )
}

/// A name that no function declares: the package's, an import's, or else a built-in.
fn file_scope(binder: &mut Binder, file: FileId, name: Name) -> Meaning {
    let linker = binder.linker;
    let unit = linker.go_unit(file);
    let declared = binder.lookup(package_member_key(unit.folder, name));
    let mut own = binder.buildable(declared, file);
    own.retain(|def| linker.go_unit(def.file).package == unit.package);
    // An import in this file rules out a namesake in any build that holds the file.
    let needs_imports = own.is_empty() || file == binder.file;
    let imports = if needs_imports {
        binder.go_imports(file)
    } else {
        &[]
    };
    if let Some(import) = imports.iter().find(|import| import.name == name) {
        let outside = if name == CGO { CGO.0 } else { OUTSIDE_PACKAGE };
        return Meaning::Space(import.folder.map_or(outside, |folder| folder.0));
    }
    if !own.is_empty() {
        return binder.found(&own, Ty::UNKNOWN);
    }
    let dotted = imports
        .iter()
        .filter(|import| import.name == Name::EMPTY)
        .filter_map(|import| import.folder);
    let imported = dotted
        .map(|folder| exported(binder, folder, name))
        .find(|meaning| meaning.is_known());
    imported.unwrap_or(Meaning::Foreign(name, Tys::NONE))
}

fn exported(binder: &mut Binder, folder: Name, name: Name) -> Meaning {
    binder.remembered(
        |binder| &mut binder.go.exported,
        (folder, name),
        |binder| {
            let mut declared: DefList = binder.lookup(package_member_key(folder, name)).into();
            declared.retain(|&def| {
                binder.linker.go_unit(def.file).is_importable && is_exported(binder, def)
            });
            let defs = binder.buildable(&declared, binder.file);
            binder.found(&defs, Ty::UNKNOWN)
        },
    )
}

fn is_exported(binder: &Binder, def: DefRef) -> bool {
    binder.spelled_name(def).starts_with(char::is_uppercase)
}
