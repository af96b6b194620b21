//! The C family's rules: headers and linkage, namespaces, classes, overloads and messages.

mod bridge;
mod classes;
mod construction;
mod conversions;
mod crowds;
mod exports;
mod filing;
mod functors;
mod globals;
mod includes;
mod linkage;
mod lookup;
mod macros;
mod messages;
mod nodes;
mod overloads;
mod spaces;
mod visibility;

pub use bridge::bridged_names;
pub(crate) use bridge::{bridged_class, bridged_members, throws};
pub(crate) use exports::cgo_name;
pub(crate) use functors::functor_keys;
pub(crate) use includes::{Shared, file_keys, includer_keys, includes_key};

use crate::engine::{
    Binder, DefList, Filing, Found, Meaning, Operation, Place, Rules, Ty, TyList, Type, Tys,
};
use crate::links::Links;
use crate::tree::{DefRef, FileId, Key};
use filing::GLOBAL;
use lookup::{Scope, Wanted};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spaces::Spaces;
use spectackle_langspecs::{
    Access, DefFlags, DefId, DefKind, List, Name, Role, Site, Sym, Term, TermId,
};
use std::rc::Rc;
use visibility::Closure;

pub(crate) struct CFamily;

#[derive(Default)]
pub(crate) struct Memory {
    visible: Closure,
    /// The linked file is in a language that bridges to the family.
    sees_all_headers: bool,
    closures: FxHashMap<FileId, Closure>,
    includer: Option<FileId>,
    spaces: FxHashMap<DefRef, Spaces>,
    /// By name: the namespaces that it can end, sorted.
    namespaces: FxHashMap<Name, Vec<u64>>,
    opened: Option<SmallVec<(u64, u64), 4>>,
    scopes: Vec<Rc<Scope>>,
    scope_numbers: FxHashMap<(DefRef, Tys), u32>,
    names: FxHashMap<(u32, Name, Wanted), Meaning>,
    qualified: FxHashMap<(u64, Name), Meaning>,
    members: FxHashMap<(Ty, Name, Wanted), Meaning>,
    bases: FxHashMap<Ty, TyList>,
    definitions: FxHashMap<DefRef, DefList>,
    /// By the first of some namesakes and their number.
    spellings: FxHashMap<(DefRef, usize), Rc<crowds::BySpelling>>,
    crowds: FxHashMap<Found, Rc<crowds::ByParameter>>,
    /// The `using` declarations being followed.
    following: Vec<DefRef>,
}

impl Memory {
    fn forget_names(&mut self) {
        self.names.clear();
        self.qualified.clear();
    }
}

impl Rules for CFamily {
    fn keys(&self, file: &Filing, def: DefId, under: &mut dyn FnMut(Key)) {
        filing::keys(file, def, under);
    }

    fn declare(&self, binder: &mut Binder, defs: &[DefId], links: &mut Links) {
        nodes::declare(binder, defs, links);
    }

    fn name(&self, binder: &mut Binder, place: Place, name: Sym) -> Meaning {
        match binder.unqualified(place, name, Wanted::Anything) {
            Meaning::Defs(found)
                if found.owner.is_known() && place.facts.def(place.scope).is(DefFlags::CONST) =>
            {
                Meaning::Defs(found.owned_by(binder.types.constant(found.owner)))
            }
            Meaning::Unknown | Meaning::Foreign(..) | Meaning::ForeignMember(_)
                if binder.library(place.language()).frameworks
                    && let variable @ Meaning::Defs(_) = binder.instance_variable(place, name) =>
            {
                variable
            }
            other => other,
        }
    }

    fn type_name(&self, binder: &mut Binder, place: Place, name: Sym) -> Meaning {
        binder.unqualified(place, name, Wanted::Type)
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
        match access {
            Access::Tag => binder.tag(place, sym),
            Access::Scope => binder.qualified(place, object, sym),
            Access::Send => binder.send(place, object, sym),
            Access::Dot
                if binder.library(place.language()).frameworks
                    && let Some(property) = binder.dotted(place, object, name) =>
            {
                property
            }
            Access::Dot | Access::Arrow | Access::Key => {
                let mut ty = binder.ty(place, object);
                if access == Access::Arrow {
                    ty = binder.pointee(place, ty);
                }
                match (access, binder.types.shape(ty)) {
                    // Outside a body, `T name(argument);` reads as a function's declaration.
                    (Access::Dot, Type::Function(_, result)) => binder.select(place, result, name),
                    (Access::Key, Type::Array(_)) => {
                        match binder.unqualified(place, sym, Wanted::Anything) {
                            Meaning::Defs(found) => Meaning::Defs(found.keying(ty)),
                            _ => binder.piece(place, ty, 0),
                        }
                    }
                    _ => binder.select(place, ty, name),
                }
            }
        }
    }

    fn this(&self, binder: &mut Binder, place: Place, inherited: bool) -> Meaning {
        let (_, scope) = binder.scope(place);
        let Some(&own) = scope.classes.first() else {
            return Meaning::Unknown;
        };
        let class = if inherited {
            binder.bases(own).first().copied().unwrap_or_default()
        } else {
            own
        };
        match place.facts.def(place.scope) {
            method if method.is(DefFlags::STATIC) => Meaning::Type(class),
            method => {
                let class = if method.is(DefFlags::CONST) {
                    binder.types.constant(class)
                } else {
                    class
                };
                Meaning::Value(binder.types.make(Type::Pointer(class)))
            }
        }
    }

    fn choose(
        &self,
        binder: &mut Binder,
        place: Place,
        callee: TermId,
        meaning: Meaning,
        arguments: List,
    ) -> Meaning {
        match binder.thinned(place, meaning, arguments) {
            Meaning::Unknown if meaning.is_known() => Meaning::Unknown,
            meaning => binder.choose_overload(place, callee, meaning, arguments),
        }
    }

    fn implied_callee(&self, binder: &mut Binder, site: &Site) -> Meaning {
        match (site.role, binder.facts.term(site.term)) {
            (Role::Constructed | Role::Braced, _) => binder.implied_constructor(site),
            (Role::Argument, Term::Name(name)) => {
                let name = binder.facts.name(name);
                binder.method_by_macro(site, name).unwrap_or_default()
            }
            (_, Term::Member(Access::Dot, object, name))
                if binder.library(binder.place_of(site).language()).frameworks =>
            {
                binder.accessor(site, object, name)
            }
            _ => Meaning::Unknown,
        }
    }

    fn specializations(&self, binder: &mut Binder, generic: DefRef) -> DefList {
        binder.specializations(generic)
    }

    fn operate(&self, binder: &mut Binder, operation: Operation, operand: Ty) -> Ty {
        binder.overloaded_operation(operation, operand)
    }

    fn targets(&self, binder: &mut Binder, defs: &[DefRef]) -> DefList {
        binder.linked_targets(defs)
    }

    fn stands_for(&self, binder: &mut Binder, ty: DefRef) -> DefList {
        functors::stands_for(binder, ty)
    }

    fn namesakes(&self, binder: &mut Binder, place: Place, ty: TermId) -> DefList {
        let name = match place.facts.term(ty) {
            Term::Name(name) | Term::Member(Access::Scope, _, name) => place.facts.name(name),
            _ => return DefList::new(),
        };
        let mut all: DefList = binder.lookup(GLOBAL.with(name)).into();
        all.retain(|def| def.file == place.file || includes::is_header(binder.path(def.file)));
        for class in place
            .facts
            .lineage(place.scope)
            .filter(|&around| place.facts.def(around).kind == DefKind::Type)
        {
            all.extend(binder.members(place.file.def(class), name));
        }
        all
    }
}
