//! Source files to [`Facts`]: one folder of data per language, and one extractor for all of them.

pub mod border;
mod extract;
mod facts;
mod limits;
mod parse;
mod prepare;
mod scan;
mod search;
mod spec;
mod words;

pub use facts::{
    Access, Branch, Def, DefFlags, DefId, DefKind, Facts, Import, ImportKind, List, Literal, Name,
    Names, Note, Position, Role, Site, Sym, Term, TermId, Unary,
};
pub use spec::scoping;
pub use spec::{Binding, Language, LanguageId, Languages, Overlay, SpecError};
