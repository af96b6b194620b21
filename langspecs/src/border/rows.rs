//! What a border's file may say. docs/borders.md describes each key.

use super::{Extensions, Pattern, Words};
use crate::{DefFlags, Language, Name};
use serde::Deserialize;
use toml::Spanned;

pub(super) const PLACEHOLDERS: [&str; 6] = [
    "{name}",
    "{lowercase}",
    "{owner}",
    "{file}",
    "{stem}",
    "{extension}",
];

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Border {
    #[serde(skip)]
    pub name: String,
    pub edge: BorderEdge,

    // What a name can mean.
    /// Any function with C linkage, in whatever language.
    pub c_symbols: bool,
    pub definition: Vec<DefRow>,
    pub registration: Vec<CallRow>,
    /// Functions that join the C symbols of every border, and of C itself.
    pub export: Vec<DefRow>,
    /// The modules and classes that own the targets.
    pub module: Vec<DefRow>,
    pub module_string: Vec<CallRow>,

    // Where names are used.
    pub string: Vec<StringRow>,
    pub path: Vec<PathRow>,
    pub attribute: Vec<AttributeRow>,
    pub declaration: Vec<DefRow>,
    pub import: Vec<ImportRow>,
    pub unbound: Vec<UnboundRow>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BorderEdge {
    #[default]
    Ffi,
    Launch,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mangling {
    Jni,
    Itanium,
}

/// Languages by name or by tag.
#[derive(Debug, Deserialize)]
pub struct LanguageList(pub(super) Vec<Spanned<String>>);

impl LanguageList {
    pub fn has(&self, language: &Language) -> bool {
        self.0.iter().any(|word| names(word, language))
    }
}

pub(super) fn names(word: &Spanned<String>, language: &Language) -> bool {
    *word.get_ref() == language.name || *word.get_ref() == language.tag
}

/// Picks definitions, and says by which names the other side knows them.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DefRow {
    pub languages: LanguageList,
    #[serde(default)]
    pub mentions: Words,
    #[serde(default)]
    pub flags: DefFlags,
    #[serde(default)]
    pub notes: Words,
    #[serde(default)]
    pub named: Words,
    #[serde(default)]
    pub prefix: String,
    #[serde(default)]
    pub rename: Vec<Rename>,
    #[serde(default)]
    pub names: Vec<Spanned<String>>,
    pub mangling: Option<Mangling>,
    /// Where given, the target must take this many parameters more than the declaration.
    pub extra_parameters: Option<u8>,
    /// Attributes that put a declaration into some builds only, so that it is not checked.
    #[serde(default)]
    pub conditions: Words,
}

impl DefRow {
    /// Its `names`, with a value for each of the placeholders in their order.
    pub fn filled_names(&self, values: [&str; PLACEHOLDERS.len()]) -> impl Iterator<Item = String> {
        let fill = |text: String, (key, value): (&&str, &str)| text.replace(key, value);
        self.names.iter().map(move |template| {
            PLACEHOLDERS
                .iter()
                .zip(values)
                .fold(template.get_ref().clone(), fill)
        })
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rename {
    /// `name`, `signature`, or the key of a note.
    pub from: String,
    pub pattern: Pattern,
    #[serde(default)]
    pub required: bool,
}

/// Picks the first string of some calls, or of each entry of a table.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CallRow {
    pub languages: LanguageList,
    #[serde(default)]
    pub mentions: Words,
    #[serde(default)]
    pub calls: Words,
    /// The type of the table's entries.
    pub table: Option<String>,
    /// Any macro that is invoked outside functions counts as one of the calls.
    #[serde(default)]
    pub macros: bool,
    /// So does any call whose next argument is a path with one of these extensions.
    #[serde(default)]
    pub paths: Extensions,
    /// The target is the call's first type argument, and not a function.
    #[serde(default)]
    pub types: bool,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StringRow {
    pub languages: LanguageList,
    #[serde(default)]
    pub mentions: Words,
    pub calls: Words,
    pub argument: usize,
    /// The calling function must use one of these names too.
    #[serde(default)]
    pub beside: Words,
    /// Names and patterns that reach the call by way of variables count too.
    #[serde(default)]
    pub nearby: bool,
    /// The strings only label what the call is given, so none is certain to be a name.
    #[serde(default)]
    pub labels: bool,
    /// Lowercase words in the names of a project's own functions and types that take a name.
    #[serde(default)]
    hints: Vec<String>,
    /// A list that follows the name has one item for each parameter of the target.
    #[serde(default)]
    pub lists_parameters: bool,
    pub mangling: Option<Mangling>,
    pub origins: Option<Origins>,
}

impl StringRow {
    /// Whether names are followed to the call through patterns and through other files.
    pub fn follows_names(&self) -> bool {
        self.nearby && !self.labels
    }

    pub fn has_hint(&self, name: &str) -> bool {
        let name = name.to_lowercase();
        self.hints.iter().any(|hint| name.contains(hint))
    }
}

/// Lowercase words in the names of the functions that load a program from the tree or from outside.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Origins {
    pub inside: String,
    pub outside: String,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PathRow {
    pub languages: LanguageList,
    pub extensions: Extensions,
}

/// Picks the members of an object that stands for a library.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AttributeRow {
    pub languages: LanguageList,
    pub loaders: Words,
    pub imported: Option<Imported>,
    /// Members that only a library's functions have, and those of them that list parameters.
    #[serde(default)]
    pub settings: Words,
    #[serde(default)]
    pub parameters: Words,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Imported {
    pub name: String,
    pub beside: String,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ImportRow {
    pub languages: LanguageList,
    /// The dotted path that the modules hang from, if they are not imported themselves.
    pub under: Option<String>,
    /// The extensions of files that only describe a native module.
    #[serde(default)]
    pub stubs: Extensions,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct UnboundRow {
    pub languages: LanguageList,
    /// The build writes the declarations into a module of the tree, so a path to them leads nowhere.
    #[serde(default)]
    pub generated: bool,
}

impl Border {
    pub(super) fn def_rows(&self) -> impl Iterator<Item = &DefRow> {
        [
            &self.definition,
            &self.export,
            &self.module,
            &self.declaration,
        ]
        .into_iter()
        .flatten()
    }

    pub(super) fn call_rows(&self) -> impl Iterator<Item = &CallRow> {
        self.registration.iter().chain(&self.module_string)
    }

    pub(super) fn telling_words(&self) -> impl Iterator<Item = Name> {
        let of_defs = self.def_rows().flat_map(|row| [&row.mentions, &row.notes]);
        let of_calls = self.call_rows().flat_map(|row| [&row.mentions, &row.calls]);
        let of_strings = self
            .string
            .iter()
            .flat_map(|row| [&row.mentions, &row.calls]);
        let of_attributes = self
            .attribute
            .iter()
            .flat_map(|row| [&row.loaders, &row.settings]);
        let tables = self.call_rows().filter_map(|row| row.table.as_ref());
        let words = of_defs
            .chain(of_calls)
            .chain(of_strings)
            .chain(of_attributes);
        words.flat_map(Words::iter).chain(tables.map(Name::of))
    }
}
