//! One language: its `language.toml`, and the rest of its folder, read on first use.

use super::grammars::grammar;
use super::scoping::Scoping;
use super::source::{SpecError, SpecFile, read_merged};
use super::syntax::Syntax;
use crate::prepare::PrepareSpec;
use crate::scan::ScanSpec;
use regex::bytes::{Regex, RegexBuilder};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use std::sync::OnceLock;

/// A language shows itself near the top of a file, so detection reads no further.
const DETECTION_BYTES: usize = 48 * 1024;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, bitcode::Encode, bitcode::Decode)]
pub struct LanguageId(pub u8);

/// The rules by which a language's names find their definitions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Binding {
    /// Only borders bind its names.
    #[default]
    None,
    /// Packages and structural interfaces.
    Go,
    /// Headers, linkage, namespaces and overloads.
    C,
    /// Modules, imports and classes.
    Scoped,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Language {
    /// The name of its folder.
    #[serde(skip)]
    pub name: String,
    /// What its node IDs start with.
    pub tag: String,
    #[serde(default)]
    pub extensions: Vec<String>,
    #[serde(default)]
    pub file_names: Vec<String>,
    #[serde(default)]
    pub binding: Binding,
    /// The language whose other files lie under this one's.
    pub(crate) inherits: Option<String>,
    pub(crate) grammar: Option<String>,
    /// The language of the code inside its comments.
    pub(crate) embeds: Option<String>,
    /// Extensions that it takes only if `content` matches, and otherwise leaves to others.
    #[serde(default)]
    pub(crate) shares: Vec<String>,
    pub(crate) content: Option<Content>,
    /// Marks a file of its extension as something else, unless `content` matches too.
    pub(crate) rejects: Option<Content>,
    #[serde(default)]
    pub(crate) rank: u32,
    /// Beginnings and endings of file stems that mark tests, as `test_*` or `*_test`.
    #[serde(default)]
    pub(crate) tests: Vec<String>,
    /// Its own files and the inherited ones, the most specific last.
    #[serde(skip)]
    pub(crate) files: Vec<SpecFile>,
    #[serde(skip)]
    reading: OnceLock<Result<Reading, SpecError>>,
    #[serde(skip)]
    scoping: OnceLock<Scoping>,
}

/// A regular expression over a file's first lines, compiled on first use.
#[derive(Deserialize)]
#[serde(transparent)]
pub(crate) struct Content {
    pattern: String,
    #[serde(skip)]
    compiled: OnceLock<Result<Regex, regex::Error>>,
}

impl Content {
    pub fn regex(&self) -> &Result<Regex, regex::Error> {
        let mut builder = RegexBuilder::new(&self.pattern);
        self.compiled
            .get_or_init(|| builder.multi_line(true).crlf(true).unicode(false).build())
    }

    pub fn is_in(content: &Option<Self>, bytes: &[u8]) -> bool {
        let regex = content
            .as_ref()
            .and_then(|content| content.regex().as_ref().ok());
        regex.is_some_and(|regex| regex.is_match(&bytes[..bytes.len().min(DETECTION_BYTES)]))
    }
}

/// How the language's text becomes facts.
pub(crate) struct Reading {
    pub scan: Option<ScanSpec>,
    pub prepare: Option<PrepareSpec>,
    pub syntax: Option<Syntax>,
}

impl Language {
    /// Reads a file of the language's folder over the same file of those it inherits from.
    pub fn data<T: DeserializeOwned>(&self, file_name: &str) -> Result<Option<T>, SpecError> {
        read_merged(&self.files_named(file_name))
    }

    /// Its `binding.toml`. A mistake in a workspace's was reported when the languages loaded.
    pub fn scoping(&self) -> &Scoping {
        self.scoping
            .get_or_init(|| self.read_scoping().unwrap_or_default())
    }

    pub(super) fn read_scoping(&self) -> Result<Scoping, SpecError> {
        let mut scoping: Scoping = self.data("binding.toml")?.unwrap_or_default();
        if scoping.family.is_empty() {
            scoping.family.clone_from(&self.tag);
        }
        Ok(scoping)
    }

    /// How far its names are bound, in a word that docs/languages.md explains.
    pub fn level(&self) -> &'static str {
        match self.binding {
            _ if self.is_manifest() => "manifest",
            Binding::None => "symbols",
            Binding::Scoped if !self.scoping().follows_types => "names",
            Binding::Go | Binding::C | Binding::Scoped => "types",
        }
    }

    /// Whether its files describe a package and hold no code.
    pub fn is_manifest(&self) -> bool {
        self.extensions.is_empty() && self.grammar.is_none()
    }

    /// Its extensions, each with its dot, and then its whole file names.
    pub fn file_patterns(&self) -> Vec<String> {
        let extensions = self
            .extensions
            .iter()
            .map(|extension| format!(".{extension}"));
        extensions.chain(self.file_names.iter().cloned()).collect()
    }

    /// Whether the workspace added to the language's data.
    pub fn is_customised(&self) -> bool {
        self.files.iter().any(|file| !file.built_in)
    }

    /// Reads now what the workspace added, and blames a mistake on one of the workspace's files.
    pub(super) fn check_customised(&self) -> Result<(), SpecError> {
        let added = || self.files.iter().filter(|file| !file.built_in);
        let Some(last) = added().next_back() else {
            return Ok(());
        };
        self.reading()
            .and_then(|_| self.read_scoping())
            .map(drop)
            .map_err(|error| match added().any(|file| file.path == error.file) {
                true => error,
                false => last.error_at(0, format!("it does not fit the built-in {error}")),
            })
    }

    fn files_named(&self, name: &str) -> Vec<&SpecFile> {
        self.files
            .iter()
            .filter(|file| file.name() == name)
            .collect()
    }

    pub(crate) fn tree_sitter(&self) -> Option<tree_sitter::Language> {
        grammar(self.grammar.as_deref()?).map(tree_sitter::Language::new)
    }

    pub(crate) fn reading(&self) -> Result<&Reading, SpecError> {
        let read = || {
            let compile =
                |grammar| Syntax::compile(grammar, &self.files_named("syntax.toml"), &self.name);
            Ok(Reading {
                scan: self.data("scan.toml")?,
                prepare: self.data("prepare.toml")?,
                syntax: self.tree_sitter().map(compile).transpose()?,
            })
        };
        self.reading
            .get_or_init(read)
            .as_ref()
            .map_err(Clone::clone)
    }
}
