//! The languages that this build and this workspace know, and which of them a file is in.

mod folders;
mod grammars;
mod inspect;
mod keys;
mod language;
pub(crate) mod rule;
pub mod scoping;
pub(crate) mod selector;
mod source;
pub(crate) mod syntax;

pub use language::{Binding, Language, LanguageId};
pub use source::SpecError;
pub(crate) use source::SpecFile;

use crate::border::{self, Borders};
use language::Content;
use rustc_hash::FxHashMap;

const TEST_FOLDERS: [&str; 8] = [
    "test",
    "tests",
    "__tests__",
    "unittests",
    "test_util",
    "test_utils",
    "testutil",
    "testutils",
];

/// What a workspace adds to the built-in languages.
#[derive(Clone, Debug, Default, Hash)]
pub struct Overlay {
    /// Extensions, each with the name or tag of its language.
    pub extensions: Vec<(String, String)>,
    /// Root-relative path and text of each file under `.spectackle/langspecs/` and `borders/`.
    pub files: Vec<(String, String)>,
}

/// The languages that a file name may mean.
#[derive(Default)]
struct Claim {
    /// Tried in order against the content.
    by_content: Vec<LanguageId>,
    otherwise: Option<LanguageId>,
}

pub struct Languages {
    languages: Vec<Language>,
    /// By lowercase extension with its dot, or by whole file name.
    claims: FxHashMap<String, Claim>,
    borders: Borders,
}

impl Languages {
    pub fn load(overlay: &Overlay) -> Result<Self, SpecError> {
        let added = overlay
            .files
            .iter()
            .filter(|(path, _)| !path.starts_with(border::FOLDER));
        let added = added.map(|(path, text)| SpecFile {
            path: path.clone().into(),
            text: text.clone().into(),
            built_in: false,
        });
        let mut languages = folders::read(SpecFile::built_in().chain(added))?;
        languages.retain(|language| language.grammar.is_none() || language.tree_sitter().is_some());

        let mut all = Self {
            borders: Borders::load(overlay, &languages)?,
            languages,
            claims: FxHashMap::default(),
        };
        all.register_claims(overlay)?;
        all.languages
            .iter()
            .try_for_each(Language::check_customised)?;
        Ok(all)
    }

    fn register_claims(&mut self, overlay: &Overlay) -> Result<(), SpecError> {
        let dotted =
            |extension: &str| format!(".{}", extension.trim_start_matches('.').to_lowercase());
        let mut claims = FxHashMap::<String, Claim>::default();
        let mut ranked: Vec<_> = self.iter().collect();
        // A workspace's own languages come last, so that they take an extension over.
        ranked.sort_by_key(|(_, language)| {
            (language.is_customised(), std::cmp::Reverse(language.rank))
        });
        for (id, language) in ranked {
            for extension in &language.shares {
                claims
                    .entry(dotted(extension))
                    .or_default()
                    .by_content
                    .push(id);
            }
            let extensions = language
                .extensions
                .iter()
                .map(|extension| dotted(extension));
            for key in extensions.chain(language.file_names.iter().cloned()) {
                let claim = claims.entry(key).or_default();
                match language.content.is_some() && language.shares.is_empty() {
                    true => claim.by_content.push(id),
                    false => claim.otherwise = Some(id),
                }
            }
        }
        for (extension, name) in &overlay.extensions {
            let id = self.named(&name.to_lowercase()).ok_or_else(|| SpecError {
                file: ".spectackle/config.yaml".into(),
                line: 1,
                cause: format!("`{extension}` is mapped to `{name}`, which is no known language; docs/languages.md lists them"),
            })?;
            claims.insert(
                dotted(extension),
                Claim {
                    by_content: Vec::new(),
                    otherwise: Some(id),
                },
            );
        }
        self.claims = claims;
        Ok(())
    }

    pub fn get(&self, id: LanguageId) -> &Language {
        &self.languages[usize::from(id.0)]
    }

    pub fn iter(&self) -> impl Iterator<Item = (LanguageId, &Language)> {
        self.languages
            .iter()
            .enumerate()
            .map(|(index, language)| (LanguageId(index as u8), language))
    }

    /// The language with this folder name or, failing that, the first with this tag.
    pub fn named(&self, name: &str) -> Option<LanguageId> {
        let by_name = self.iter().find(|(_, language)| language.name == name);
        let is_usual = |language: &Language| {
            language.tag == name && language.extensions.contains(&language.tag)
        };
        by_name
            .or_else(|| self.iter().find(|(_, language)| is_usual(language)))
            .or_else(|| self.iter().find(|(_, language)| language.tag == name))
            .map(|(id, _)| id)
    }

    pub fn borders(&self) -> &Borders {
        &self.borders
    }

    fn claim(&self, path: &str) -> Option<&Claim> {
        let name = path.rsplit('/').next()?;
        self.claims
            .get(name)
            .or_else(|| self.claims.get(&name[name.rfind('.')?..].to_lowercase()))
    }

    /// Whether the file's name makes it a source file.
    pub fn claims(&self, path: &str) -> bool {
        self.claim(path).is_some()
    }

    /// Whether a file of this name can be in the language, whatever it holds.
    pub fn may_read(&self, language: LanguageId, path: &str) -> bool {
        let claim = self.claim(path);
        claim.is_some_and(|claim| {
            claim.otherwise == Some(language) || claim.by_content.contains(&language)
        })
    }

    pub(crate) fn detect(&self, path: &str, bytes: &[u8]) -> Option<LanguageId> {
        let claim = self.claim(path)?;
        let recognises = |id: &LanguageId| Content::is_in(&self.get(*id).content, bytes);
        let accepts =
            |id: &LanguageId| !Content::is_in(&self.get(*id).rejects, bytes) || recognises(id);
        claim
            .by_content
            .iter()
            .copied()
            .find(recognises)
            .or_else(|| claim.otherwise.filter(accepts))
    }

    /// Whether the file's name or folder marks it as a test.
    pub fn is_test(&self, language: LanguageId, path: &str) -> bool {
        let (folders, name) = path.rsplit_once('/').unwrap_or(("", path));
        let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        let fits = |pattern: &String| {
            let (prefix, suffix) = pattern.split_once('*').unwrap_or((pattern, pattern));
            stem.starts_with(prefix) && stem.ends_with(suffix)
        };
        self.get(language).tests.iter().any(fits)
            || folders
                .split('/')
                .any(|folder| TEST_FOLDERS.contains(&folder))
    }

    /// Reads all of every language's data, which otherwise waits for its first file.
    pub fn verify(&self) -> Result<(), SpecError> {
        self.languages.iter().try_for_each(|language| {
            folders::check_content(language, &language.files[0])?;
            language.read_scoping()?;
            language.reading().map(drop)
        })
    }
}
