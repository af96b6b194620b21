//! What a family of languages tells the engine.

use super::{Binder, Meaning, Operation, Place, Ty};
use crate::links::Links;
use crate::paths::file_name;
use crate::tree::{DefRef, Key};
use smallvec::SmallVec;
use spectackle_langspecs::{
    Access, Binding, DefId, Facts, Languages, List, Name, Site, Sym, TermId,
};

pub(crate) type DefList = SmallVec<DefRef, 4>;

/// Each method has the answer of a language without the feature.
pub(crate) trait Rules: Sync {
    /// Files one definition under the keys that others will look it up by.
    fn keys(&self, _file: &Filing, _def: DefId, _under: &mut dyn FnMut(Key)) {}

    /// Adds the nodes among the linked file's `defs`, with the edges that they imply.
    fn declare(&self, binder: &mut Binder, defs: &[DefId], links: &mut Links);

    fn name(&self, _binder: &mut Binder, _place: Place, _name: Sym) -> Meaning {
        Meaning::OUTSIDE
    }

    /// A name where only a type can stand, if a value of that name hides it.
    fn type_name(&self, _binder: &mut Binder, _place: Place, _name: Sym) -> Meaning {
        Meaning::Unknown
    }

    fn member(
        &self,
        _binder: &mut Binder,
        _place: Place,
        _object: TermId,
        _access: Access,
        _name: Sym,
    ) -> Meaning {
        Meaning::OUTSIDE
    }

    /// `this`, or with `inherited` the same object as its base type.
    fn this(&self, _binder: &mut Binder, _place: Place, _inherited: bool) -> Meaning {
        Meaning::Unknown
    }

    /// Narrows what `callee` means to what these arguments call: an overload, or a constructor.
    fn choose(
        &self,
        _binder: &mut Binder,
        _place: Place,
        _callee: TermId,
        meaning: Meaning,
        _arguments: List,
    ) -> Meaning {
        meaning
    }

    /// What a site runs beside what it names, such as a constructor or a getter.
    fn implied_callee(&self, _binder: &mut Binder, _site: &Site) -> Meaning {
        Meaning::Unknown
    }

    /// The definitions that may stand in for a generic one under particular arguments.
    fn specializations(&self, _binder: &mut Binder, _generic: DefRef) -> DefList {
        DefList::new()
    }

    /// An operation on a type of the tree.
    fn operate(&self, _binder: &mut Binder, _operation: Operation, _operand: Ty) -> Ty {
        Ty::UNKNOWN
    }

    /// Leads from declarations to their definitions. No targets means unresolved.
    fn targets(&self, _binder: &mut Binder, defs: &[DefRef]) -> DefList {
        defs.into()
    }

    /// The functions that code hands on by naming a type, as it does with a functor.
    fn stands_for(&self, _binder: &mut Binder, _ty: DefRef) -> DefList {
        DefList::new()
    }

    /// Every definition that a type's name could mean, from whichever file it is asked.
    fn namesakes(&self, _binder: &mut Binder, _place: Place, _ty: TermId) -> DefList {
        DefList::new()
    }
}

/// A file whose definitions are being filed.
pub(crate) struct Filing<'a> {
    pub languages: &'a Languages,
    pub path: &'a str,
    pub facts: &'a Facts,
    pub file: Name,
    pub folder: Name,
}

impl Filing<'_> {
    /// The key of a member of one particular definition.
    pub fn member_key(&self, owner: DefId, name: Name) -> Key {
        super::member_key(self.file, self.facts.def(owner).identity, name)
    }
}

/// Languages that only borders bind. Their nodes are named after their folder.
struct BordersOnly;

impl Rules for BordersOnly {
    fn declare(&self, binder: &mut Binder, defs: &[DefId], links: &mut Links) {
        let owner = links.owner(file_name(binder.folder(binder.file)));
        for &def in defs {
            links.nodes.extend(binder.node(def, owner));
        }
    }
}

pub(crate) fn rules_of(binding: Binding) -> &'static dyn Rules {
    match binding {
        Binding::Go => &crate::go::Go,
        Binding::C => &crate::c::CFamily,
        Binding::Scoped => &crate::scoped::Scoped,
        Binding::None => &BordersOnly,
    }
}
