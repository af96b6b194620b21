//! Types and meanings, as the evaluator knows them. Equal types have equal IDs.

use crate::tree::DefRef;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spectackle_langspecs::{Literal, Name};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Ty(u32);

impl Ty {
    pub const UNKNOWN: Self = Self(0);
    /// Some type that the tree does not define.
    pub const OUTSIDE: Self = Self(1);

    pub fn is_known(self) -> bool {
        self != Self::UNKNOWN
    }
}

/// A sequence of types.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Tys(u32);

impl Tys {
    pub const NONE: Self = Self(0);
}

pub(crate) type TyList = SmallVec<Ty, 6>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Type {
    Unknown,
    Outside,
    /// A type of the tree, with an argument for each type parameter around and on it.
    Named(DefRef, Tys),
    /// A built-in or library type, by its unqualified name.
    Foreign(Name, Tys),
    Literal(Literal),
    Const(Ty),
    Pointer(Ty),
    Array(Ty),
    Channel(Ty),
    Map(Ty, Ty),
    Function(Tys, Ty),
    Tuple(Tys),
}

/// A run of definitions, read with [`super::Binder::defs`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Found {
    pub(super) start: u32,
    pub(super) len: u32,
    /// The type that they are members of.
    pub owner: Ty,
    /// Only their name speaks for them.
    pub guessed: bool,
    /// They are the key of an entry in the aggregate `owner`, and stand for that entry.
    pub(super) is_key: bool,
}

impl Found {
    pub fn owned_by(self, owner: Ty) -> Self {
        Self { owner, ..self }
    }

    pub fn as_guess(self) -> Self {
        Self {
            guessed: true,
            ..self
        }
    }

    pub fn keying(self, aggregate: Ty) -> Self {
        Self {
            owner: aggregate,
            is_key: true,
            ..self
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Meaning {
    #[default]
    Unknown,
    /// Overloads, or twins of one definition.
    Defs(Found),
    Type(Ty),
    Value(Ty),
    /// A namespace, package or module, in its family's own numbering.
    Space(u64),
    /// Whatever bears this name outside the tree, with its type arguments.
    Foreign(Name, Tys),
    /// A member of a type from outside the tree, which has or returns this type.
    ForeignMember(Ty),
}

impl Meaning {
    pub const OUTSIDE: Self = Self::ForeignMember(Ty::OUTSIDE);

    pub fn is_known(self) -> bool {
        self != Self::Unknown
    }

    /// This answer, or else the other.
    pub fn or_else(self, other: impl FnOnce() -> Self) -> Self {
        if self.is_known() { self } else { other() }
    }
}

pub(crate) struct Types {
    types: Vec<Type>,
    ids: FxHashMap<Type, Ty>,
    lists: Vec<TyList>,
    list_ids: FxHashMap<TyList, Tys>,
}

impl Types {
    pub fn new() -> Self {
        let types = vec![Type::Unknown, Type::Outside];
        let ids = [(Type::Unknown, Ty::UNKNOWN), (Type::Outside, Ty::OUTSIDE)]
            .into_iter()
            .collect();
        Self {
            types,
            ids,
            lists: vec![TyList::new()],
            list_ids: FxHashMap::default(),
        }
    }

    pub fn get(&self, ty: Ty) -> Type {
        self.types[ty.0 as usize]
    }

    pub fn make(&mut self, ty: Type) -> Ty {
        *self.ids.entry(ty).or_insert_with(|| {
            self.types.push(ty);
            Ty(self.types.len() as u32 - 1)
        })
    }

    pub fn items(&self, list: Tys) -> &[Ty] {
        &self.lists[list.0 as usize]
    }

    pub fn nth(&self, list: Tys, index: usize) -> Ty {
        self.items(list).get(index).copied().unwrap_or_default()
    }

    pub fn list(&mut self, items: &[Ty]) -> Tys {
        if items.is_empty() {
            return Tys::NONE;
        }
        if let Some(&known) = self.list_ids.get(items) {
            return known;
        }
        let id = Tys(self.lists.len() as u32);
        self.lists.push(items.into());
        self.list_ids.insert(items.into(), id);
        id
    }

    pub fn tuple(&mut self, items: &[Ty]) -> Ty {
        let items = self.list(items);
        self.make(Type::Tuple(items))
    }

    /// The type arguments of a type of the tree.
    pub fn generics(&self, ty: Ty) -> Tys {
        if let Type::Named(_, generics) = self.shape(ty) {
            generics
        } else {
            Tys::NONE
        }
    }

    pub fn is_const(&self, ty: Ty) -> bool {
        matches!(self.get(ty), Type::Const(_))
    }

    /// The type without its constness.
    pub fn plain(&self, ty: Ty) -> Ty {
        if let Type::Const(inner) = self.get(ty) {
            inner
        } else {
            ty
        }
    }

    pub fn shape(&self, ty: Ty) -> Type {
        self.get(self.plain(ty))
    }

    pub fn constant(&mut self, ty: Ty) -> Ty {
        if !ty.is_known() || self.is_const(ty) {
            ty
        } else {
            self.make(Type::Const(ty))
        }
    }

    /// Gives `part` the constness of the `whole` that it lies in.
    pub fn as_const_as(&mut self, part: Ty, whole: Ty) -> Ty {
        if self.is_const(whole) {
            self.constant(part)
        } else {
            part
        }
    }
}
