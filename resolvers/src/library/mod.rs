//! A language's `library.toml`: enough about code outside the tree to follow a project's own types
//! through containers, smart pointers and built-in functions.

mod formula;

pub(crate) use formula::Formula;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;
use spectackle_langspecs::{Facts, Language, Languages, Name, SpecError, TermId};
use std::collections::BTreeMap;

pub(crate) const FILE: &str = "library.toml";

/// docs/language-specs.md explains each key.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Library {
    /// `p[i]` reaches what `p` points to.
    pub pointer_arithmetic: bool,
    pub overloads: bool,
    /// Functions have C linkage without saying so.
    pub c_linkage: bool,
    /// All its code runs on the GPU, so that naming a kernel launches nothing.
    pub shader: bool,
    /// An include may name a header by its framework and not by its folder.
    pub frameworks: bool,
    /// Functions that pass their string arguments on, as `snprintf` does.
    pub string_builders: NameSet,
    /// The types that a string literal makes.
    pub strings: NameSet,
    pub tuples: NameSet,
    /// Namespaces that stay outside the tree although it adds to them.
    pub standard_namespaces: NameSet,
    /// The tags of the languages whose classes it can use without a declaration of its own.
    pub bridges: NameSet,
    standard_names: NameSet,
    standard_headers: NameSet,
    synonyms: Vec<NameSet>,
    receiver_types: NameSet,
    receiver_messages: Vec<String>,
    numbers: Numbers,
    functions: Formulas,
    types: Types,
}

/// Each entry of a list, and each key of a table, is words separated by spaces.
fn names(words: &str) -> impl Iterator<Item = Name> {
    words.split_whitespace().map(Name::of)
}

#[derive(Default, Deserialize)]
#[serde(from = "Vec<String>")]
pub(crate) struct NameSet(FxHashSet<Name>);

impl From<Vec<String>> for NameSet {
    fn from(lines: Vec<String>) -> Self {
        Self(lines.iter().flat_map(|line| names(line)).collect())
    }
}

impl NameSet {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has(&self, name: Name) -> bool {
        self.0.contains(&name)
    }
}

/// A built-in number type, as far as overloads can tell one from another.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Number {
    Bool,
    Char,
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F32,
    F64,
}

/// Commas part its keys, since a name such as `long long` holds spaces.
#[derive(Default, Deserialize)]
#[serde(from = "BTreeMap<String, Number>")]
struct Numbers(FxHashMap<Name, Number>);

impl From<BTreeMap<String, Number>> for Numbers {
    fn from(table: BTreeMap<String, Number>) -> Self {
        let each = table.iter().flat_map(|(spellings, &number)| {
            spellings
                .split(',')
                .map(move |spelling| (Name::of(spelling.trim()), number))
        });
        Self(each.collect())
    }
}

#[derive(Default, Deserialize)]
#[serde(from = "BTreeMap<String, Formula>")]
struct Formulas(FxHashMap<Name, Formula>);

impl From<BTreeMap<String, Formula>> for Formulas {
    fn from(table: BTreeMap<String, Formula>) -> Self {
        let each = table
            .iter()
            .flat_map(|(words, formula)| names(words).map(|name| (name, formula.clone())));
        Self(each.collect())
    }
}

/// The members of each type. Several tables may add to one type.
#[derive(Default, Deserialize)]
#[serde(from = "BTreeMap<String, Formulas>")]
struct Types(FxHashMap<Name, Formulas>);

impl From<BTreeMap<String, Formulas>> for Types {
    fn from(tables: BTreeMap<String, Formulas>) -> Self {
        let mut types = Self::default();
        for (words, members) in &tables {
            for ty in names(words) {
                types.0.entry(ty).or_default().0.extend(members.0.clone());
            }
        }
        types
    }
}

impl Library {
    /// Whether the language's standard library defines the name.
    pub fn is_standard(&self, name: Name) -> bool {
        self.standard_names.has(name)
            || self.types.0.contains_key(&name)
            || self.function(name).is_some()
    }

    pub fn is_standard_header(&self, path: &str) -> bool {
        self.standard_headers.has(Name::of(path))
    }

    pub fn is_type(&self, name: Name) -> bool {
        self.types.0.contains_key(&name) || self.number(name).is_some()
    }

    pub fn is_callable(&self, ty: Name) -> bool {
        self.has_member(ty, Name::constant("()"))
    }

    pub fn function(&self, name: Name) -> Option<&Formula> {
        self.functions.0.get(&name)
    }

    pub fn member(&self, ty: Name, member: Name) -> Option<&Formula> {
        self.types.0.get(&ty)?.0.get(&member)
    }

    pub fn has_member(&self, ty: Name, member: Name) -> bool {
        self.member(ty, member).is_some()
    }

    pub fn members_of(&self, ty: Name) -> impl Iterator<Item = Name> {
        self.types
            .0
            .get(&ty)
            .into_iter()
            .flat_map(|members| members.0.keys().copied())
    }

    /// Whether two names spell one built-in type.
    pub fn are_synonyms(&self, a: Name, b: Name) -> bool {
        self.synonyms
            .iter()
            .any(|group| group.has(a) && group.has(b))
    }

    pub fn number(&self, name: Name) -> Option<Number> {
        self.numbers.0.get(&name).copied()
    }

    /// Whether a result type is one such as `instancetype`.
    pub fn means_receiver(&self, facts: &Facts, ty: TermId) -> bool {
        facts
            .last_sym(ty)
            .is_some_and(|sym| self.receiver_types.has(facts.name(sym)))
    }

    /// Whether a message returns its receiver's type by convention, as `alloc` and `initWith…` do.
    pub fn returns_receiver(&self, selector: &str) -> bool {
        let words = self
            .receiver_messages
            .iter()
            .flat_map(|line| line.split_whitespace());
        words
            .filter_map(|word| selector.strip_prefix(word))
            .any(|rest| !rest.starts_with(char::is_lowercase))
    }
}

/// Finds a mistake in any `library.toml` that a workspace added to.
pub fn verify_libraries(languages: &Languages) -> Result<(), SpecError> {
    let mut customised = languages
        .iter()
        .filter(|(_, language)| language.is_customised());
    customised.try_for_each(|(_, language)| language.data::<Library>(FILE).map(drop))
}

/// Whether a language can use the classes of the one with this tag. It reads the library anew.
pub fn bridges_to(language: &Language, tag: &str) -> bool {
    let library = language.data::<Library>(FILE).ok().flatten();
    library.is_some_and(|library| library.bridges.has(Name::of(tag)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_built_in_libraries_are_sound() {
        for (_, language) in Languages::load(&Default::default()).unwrap().iter() {
            language.data::<Library>(FILE).unwrap();
        }
    }

    #[test]
    fn a_broken_formula_is_refused() {
        let read = |formula: &str| toml::from_str::<Library>(&format!("functions.f = '{formula}'"));
        assert!(read("pair<iterator<T0>, A1*>").is_ok());
        for formula in ["pair<T0", "T0>", "T0, T1", &"a<".repeat(100_000)] {
            let error = read(formula).err().unwrap();
            assert!(error.message().starts_with("expected a type"), "{error}");
        }
    }
}
