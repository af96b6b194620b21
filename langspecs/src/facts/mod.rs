//! What one source file says, read without looking at any other file.

mod branches;
mod builder;
mod compact;
mod def;
mod fingerprint;
mod names;
mod spell;
mod term;

pub use branches::Branch;
pub(crate) use builder::FactsBuilder;
pub use def::{Def, DefFlags, DefId, DefKind};
pub use names::{Name, Names, Sym};
pub use term::{Access, List, Literal, Term, TermId, Unary};

use bitcode::{Decode, Encode};

#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
pub struct Facts {
    pub names: Names,
    pub defs: Vec<Def>,
    pub terms: Vec<Term>,
    /// Each list is its length followed by its items.
    lists: Vec<TermId>,
    /// In source order.
    pub sites: Vec<Site>,
    pub imports: Vec<Import>,
    /// Ordered by definition.
    pub notes: Vec<Note>,
    /// In source order.
    pub branches: Vec<Branch>,
    /// First and last line of each stretch that could not be read.
    pub unread: Vec<(u32, u32)>,
    /// The file has too much code, or a parse reached its work limit; `unread` says where.
    pub hit_limit: bool,
    /// The file says that a program wrote it.
    pub generated: bool,
}

/// Lines start at 1; columns are bytes, start at 0 and do not count a byte order mark.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Encode, Decode)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

/// A place where the code names something that is not a local.
#[derive(Clone, Copy, Debug, PartialEq, Encode, Decode)]
pub struct Site {
    /// A [`Term::Name`], [`Term::Member`] or [`Term::Text`].
    pub term: TermId,
    /// The innermost definition around the site.
    pub scope: DefId,
    pub role: Role,
    /// Depends on `role`.
    pub context: TermId,
    pub at: Position,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
pub enum Role {
    Read,
    /// The context is the [`Term::Call`], or unknown if the arguments are.
    Callee,
    /// The context is the [`Term::Call`] that receives it.
    Argument,
    /// The context is the variable, field or aggregate part that receives it.
    Stored,
    /// A type or field of which an object is made. The context is a [`Term::Call`] of it, with the
    /// constructor's arguments.
    Constructed,
    /// The same, with the arguments in braces.
    Braced,
    /// A member that is assigned to, which may run its setter.
    Assigned,
}

#[derive(Clone, Copy, Debug, PartialEq, Encode, Decode)]
pub struct Import {
    pub kind: ImportKind,
    /// As written, without quotes.
    pub path: Sym,
    /// The one item taken from the module, if not all of it.
    pub item: Sym,
    pub alias: Sym,
    pub scope: DefId,
    pub at: Position,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Encode, Decode, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ImportKind {
    #[default]
    Module,
    /// Brings every name of the module into scope.
    Wildcard,
    /// `#include "path"`.
    Include,
    /// `#include <path>`.
    SystemInclude,
}

/// A directive, attribute or decorator, on a definition or on [`DefId::FILE`].
#[derive(Clone, Copy, Debug, PartialEq, Encode, Decode)]
pub struct Note {
    pub def: DefId,
    pub key: Sym,
    pub value: Sym,
    pub at: Position,
}

impl Facts {
    pub fn encode(&self) -> Vec<u8> {
        bitcode::encode(self)
    }

    /// Reads what [`Facts::encode`] of the same build wrote.
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let mut facts: Self = bitcode::decode(bytes).ok()?;
        facts.names.rehash();
        Some(facts)
    }

    pub fn language(&self) -> crate::LanguageId {
        self.def(DefId::FILE).language
    }

    #[inline]
    pub fn def(&self, id: DefId) -> &Def {
        &self.defs[id.0 as usize]
    }

    pub fn each_def(&self) -> impl DoubleEndedIterator<Item = (DefId, &Def)> {
        self.defs
            .iter()
            .enumerate()
            .map(|(index, def)| (DefId(index as u32), def))
    }

    /// The definition and those around it, innermost first, ending with the file.
    pub fn lineage(&self, id: DefId) -> impl Iterator<Item = DefId> {
        std::iter::successors(Some(id), |&id| {
            (id != DefId::FILE).then(|| self.def(id).parent)
        })
    }

    /// The definitions directly inside `parent`, in source order. Those that only another reading
    /// of the file adds, as a second `#if` branch may, are not among them.
    pub fn children(&self, parent: DefId) -> impl Iterator<Item = (DefId, &Def)> {
        let first = parent.0 + 1;
        let inside = self.defs[first as usize..].iter().zip(first..);
        inside
            .take_while(move |(def, _)| def.parent >= parent)
            .filter(move |(def, _)| def.parent == parent)
            .map(|(def, index)| (DefId(index), def))
    }

    #[inline]
    pub fn term(&self, id: TermId) -> Term {
        self.terms[id.0 as usize]
    }

    #[inline]
    pub fn list(&self, list: List) -> &[TermId] {
        let start = list.0 as usize + 1;
        &self.lists[start..start + self.lists[start - 1].0 as usize]
    }

    #[inline]
    pub fn text(&self, sym: Sym) -> &str {
        self.names.text(sym)
    }

    #[inline]
    pub fn name(&self, sym: Sym) -> Name {
        self.names.name(sym)
    }

    pub fn notes_on(&self, def: DefId) -> &[Note] {
        let start = self.notes.partition_point(|note| note.def < def);
        let count = self.notes[start..].partition_point(|note| note.def == def);
        &self.notes[start..start + count]
    }

    /// The value of the first note on `def` with this key.
    pub fn note(&self, def: DefId, key: &str) -> Option<&str> {
        let note = self
            .notes_on(def)
            .iter()
            .find(|note| self.text(note.key) == key)?;
        Some(self.text(note.value))
    }

    /// The parameter types of a function; none for anything else.
    #[inline]
    pub fn parameters(&self, def: DefId) -> &[TermId] {
        match self.term(self.def(def).ty) {
            Term::Function(parameters, _) => self.list(parameters),
            _ => &[],
        }
    }
}
