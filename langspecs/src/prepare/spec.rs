//! A language's `prepare.toml`.

use super::token::Kind;
use crate::facts::{DefFlags, Name};
use crate::words::Words;
use rustc_hash::FxHashMap;
use serde::Deserialize;
use std::collections::BTreeMap;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct PrepareSpec {
    pub(super) family: Family,
    /// A passage ends at the first declaration that starts past this many bytes.
    pub(super) passage_bytes: usize,
    pub(super) words: Keywords,
    #[serde(default)]
    pub(super) syntax: Switches,
    /// The flags that a word or `[[attribute]]` gives the next definition.
    #[serde(default)]
    pub(super) marks: BTreeMap<String, DefFlags>,
    /// The flags that a word takes back.
    #[serde(default)]
    pub(super) unmarks: BTreeMap<String, DefFlags>,
    /// Comment prefixes, each with the note that the rest of its line becomes.
    #[serde(default)]
    pub(super) directives: BTreeMap<String, Directive>,
    /// The import whose comment is code of another language.
    pub(super) embedding_import: Option<String>,
    /// Attributes after a method's head, whose arguments become a note on it.
    #[serde(default)]
    pub(super) noted_attributes: Words,
    /// The attribute whose string names an instance of a template.
    pub(super) instance_attribute: Option<String>,
    /// A macro that defines a function defines a test if one of these is a word of its name.
    #[serde(default)]
    pub(super) test_words: Words,
    /// Macros that are defined where a header is read as assembly.
    #[serde(default)]
    pub(super) assembly_conditions: Words,
    /// Functions without overloads, and namespaces outside every tree: no argument's type matters.
    #[serde(default)]
    pub(super) plain_callees: Words,
    /// Keywords after the name of a class that are not its name.
    #[serde(default)]
    pub(super) final_words: Words,
    /// Of two names that could be a type, one that ends so is the macro.
    #[serde(default)]
    pub(super) macro_endings: Words,
}

impl PrepareSpec {
    /// Whether Objective-C is written as C++, since no grammar reads the two together.
    pub(super) fn lowers(&self) -> bool {
        self.syntax.classes && self.syntax.messages
    }
}

/// Which rules read the tokens.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Family {
    C,
    Go,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Switches {
    /// `a::b`, templates and constructors.
    pub classes: bool,
    /// `[object message]` and `@keyword`.
    pub messages: bool,
    /// `R"x(…)x"`.
    pub delimited_strings: bool,
    pub backquoted_strings: bool,
    /// The end of a line can end a statement.
    pub implied_semicolons: bool,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Directive {
    pub key: String,
    /// The note goes on the next definition, not on the file.
    #[serde(default)]
    pub on_definition: bool,
    /// It counts only before the first token.
    #[serde(default)]
    pub header_only: bool,
}

/// The role of each keyword.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "BTreeMap<Kind, Vec<String>>")]
pub(super) struct Keywords {
    roles: FxHashMap<Name, Kind>,
    /// By a hash of first and last byte, the lengths of keywords: most names need no look-up.
    lengths: Box<[u32; 1024]>,
}

fn sieve(word: &[u8]) -> (usize, u32) {
    let byte = |byte: Option<&u8>| usize::from(byte.copied().unwrap_or(0));
    let slot = (byte(word.first()) * 37 + byte(word.last())) % 1024;
    (slot, 1 << (word.len() % 32))
}

impl Keywords {
    #[inline]
    pub fn role(&self, word: &[u8]) -> Kind {
        let (slot, length) = sieve(word);
        if self.lengths[slot] & length == 0 {
            return Kind::Name;
        }
        self.roles
            .get(&Name::of(word))
            .copied()
            .unwrap_or(Kind::Name)
    }
}

impl TryFrom<BTreeMap<Kind, Vec<String>>> for Keywords {
    type Error = String;

    /// An entry may hold several words. Of two roles, a word takes the one declared later.
    fn try_from(lists: BTreeMap<Kind, Vec<String>>) -> Result<Self, String> {
        let mut words = Self {
            roles: FxHashMap::default(),
            lengths: Box::new([0; 1024]),
        };
        for (role, list) in lists {
            if !role.is_word() {
                return Err(format!("`{role:?}` is no role for a word"));
            }
            for word in list.iter().flat_map(|entry| entry.split_whitespace()) {
                let (slot, length) = sieve(word.as_bytes());
                words.lengths[slot] |= length;
                words.roles.insert(Name::of(word), role);
            }
        }
        Ok(words)
    }
}
