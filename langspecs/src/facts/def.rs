//! Definitions and declarations.

use super::{List, Position, Sym, TermId};
use crate::LanguageId;
use bitcode::{Decode, Encode};
use serde::Deserialize;

/// A definition's place in its file. Parents come before their children.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Encode, Decode)]
pub struct DefId(pub u32);

impl DefId {
    /// The file itself, which is its own parent.
    pub const FILE: Self = Self(0);
}

#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
pub struct Def {
    pub name: Sym,
    pub kind: DefKind,
    /// Differs from the file's inside embedded code, such as a cgo preamble.
    pub language: LanguageId,
    pub flags: DefFlags,
    pub parent: DefId,
    /// Unique in the file, and unchanged by edits to bodies or to other definitions.
    pub identity: u32,
    /// The owner that is named, not enclosing: `A` of `A::f`, or a receiver's type.
    pub qualifier: TermId,
    /// The type of a variable or function, or what an alias stands for.
    pub ty: TermId,
    /// Base classes, protocols and embedded interfaces. Of a function: the macros in its head.
    /// Of a macro: for each parameter, the object whose method it names.
    pub bases: List,
    /// How many arguments a call must pass.
    pub required: u8,
    /// How many type parameters enclose the definition, and how many it adds.
    pub outer_generics: u8,
    pub own_generics: u8,
    /// Its own type parameters or, in a specialization, the arguments that it is for.
    pub generics: List,
    pub signature: Sym,
    /// Where the name starts.
    pub at: Position,
    pub first_line: u32,
    pub last_line: u32,
}

impl Def {
    pub fn is(&self, flags: DefFlags) -> bool {
        self.flags.intersects(flags)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Encode, Decode, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DefKind {
    #[default]
    #[serde(skip)]
    File,
    /// Code of another language inside the file.
    #[serde(skip)]
    Embedded,
    /// A namespace, module or package.
    Namespace,
    /// Opens the namespace `ty` in the parent's scope.
    Using,
    Function,
    Type,
    /// Another name for `ty`.
    Alias,
    /// Adds members to the type `qualifier`.
    Extension,
    Field,
    Variable,
    Constant,
    Macro,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Encode, Decode, Deserialize)]
#[serde(try_from = "String")]
pub struct DefFlags(u32);

bitflags::bitflags! {
    impl DefFlags: u32 {
        /// Declared here, defined elsewhere or nowhere.
        const BODYLESS = 1;
        /// Private to its file or, in a type, not tied to an instance.
        const STATIC = 1 << 1;
        const EXTERN = 1 << 2;
        const C_LINKAGE = 1 << 3;
        /// On a macro: it makes a kernel of the function whose head names it.
        const KERNEL = 1 << 4;
        /// Runs on the GPU only.
        const DEVICE = 1 << 5;
        const VIRTUAL = 1 << 6;
        /// A method that only subtypes define.
        const ABSTRACT = 1 << 7;
        /// A method that leaves its object unchanged.
        const CONST = 1 << 8;
        const VARIADIC = 1 << 9;
        const INTERFACE = 1 << 10;
        const ENUM = 1 << 11;
        /// Its members are also found in its parent, as those of a C enum are.
        const OPEN = 1 << 12;
        /// A field whose own members are found in its parent.
        const EMBEDDED = 1 << 13;
        /// A macro with a parameter list.
        const PARAMETERS = 1 << 14;
        const CONSTRUCTOR = 1 << 15;
        /// Takes part in binding, but is no node of the graph.
        const HIDDEN = 1 << 16;
        const TEST = 1 << 17;
        /// A template for particular arguments.
        const SPECIALIZATION = 1 << 18;
        /// Written inside a type, but a member of the scope around it.
        const FRIEND = 1 << 19;
        /// A function that is read like a field.
        const PROPERTY = 1 << 20;
        /// Defined in a block, outside of which its name means nothing.
        const LOCAL = 1 << 21;
    }
}

impl TryFrom<String> for DefFlags {
    type Error = String;

    /// Reads lowercase flag names separated by spaces.
    fn try_from(words: String) -> Result<Self, String> {
        let flag = |word: &str| {
            Self::from_name(&word.to_uppercase()).ok_or_else(|| {
                let known: Vec<_> = Self::all().iter_names().map(|(name, _)| name).collect();
                format!(
                    "unknown flag `{word}`, expected any of {}",
                    known.join(" ").to_lowercase()
                )
            })
        };
        words.split_whitespace().map(flag).collect()
    }
}
