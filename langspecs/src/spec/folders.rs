//! Folders of spec files to languages: each checked, and laid over those it inherits from.

use super::grammars::grammar_names;
use super::language::{Content, Language};
use super::source::{SpecError, SpecFile, read_merged};
use std::collections::BTreeMap;

const MANIFEST: &str = "language.toml";

const SPEC_FILES: [&str; 6] = [
    MANIFEST,
    "syntax.toml",
    "binding.toml",
    "library.toml",
    "prepare.toml",
    "scan.toml",
];

type Folders = BTreeMap<String, Vec<SpecFile>>;

pub(super) fn read(files: impl Iterator<Item = SpecFile>) -> Result<Vec<Language>, SpecError> {
    let mut folders = Folders::new();
    for file in files {
        folders
            .entry(file.language().to_owned())
            .or_default()
            .push(file);
    }
    if folders.len() > usize::from(u8::MAX) + 1
        && let Some(added) = folders.values().flatten().rfind(|file| !file.built_in)
    {
        return Err(added.error_at(0, "there are more than 256 languages; remove some"));
    }
    let manifests = folders.keys().map(|name| read_manifest(name, &folders));
    let mut languages = manifests.collect::<Result<Vec<_>, _>>()?;
    for index in 0..languages.len() {
        inherit(&mut languages, index, &folders)?;
    }
    Ok(languages)
}

fn read_manifest(name: &str, folders: &Folders) -> Result<Language, SpecError> {
    let files = &folders[name];
    if let Some(stray) = files.iter().find(|file| !SPEC_FILES.contains(&file.name())) {
        let cause = format!(
            "a language is a folder with any of {}; rename or move this file",
            SPEC_FILES.join(", ")
        );
        return Err(stray.error_at(0, cause));
    }
    let manifests: Vec<_> = files
        .iter()
        .filter(|file| file.name() == MANIFEST)
        .collect();
    let missing = || files[0].error_at(0, format!("its folder has no {MANIFEST}; add one"));
    let mut language: Language = read_merged(&manifests)?.ok_or_else(missing)?;
    language.name = name.to_owned();
    let manifest = manifests[manifests.len() - 1];
    for other in [&language.inherits, &language.embeds].into_iter().flatten() {
        if !folders.contains_key(other) {
            return Err(manifest.error_about(other, format!("there is no language `{other}`")));
        }
    }
    if !manifest.built_in {
        check_added(&language, manifest, files)?;
    }
    Ok(language)
}

/// What the tests ensure of a built-in language.
fn check_added(
    language: &Language,
    manifest: &SpecFile,
    files: &[SpecFile],
) -> Result<(), SpecError> {
    let tag = &language.tag;
    if tag.is_empty() || !tag.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        let cause = "a tag starts every ID, so it holds only letters and digits";
        return Err(manifest.error_about("tag", cause));
    }
    let reads_nothing = language.grammar.is_none() && language.inherits.is_none();
    if reads_nothing && files.iter().all(|file| file.name() != "scan.toml") {
        let cause = "the language has no `grammar`; name one, or the language that it `inherits`";
        return Err(manifest.error_at(0, cause));
    }
    if let Some(grammar) = &language.grammar
        && language.tree_sitter().is_none()
    {
        let known = grammar_names().join(", ");
        let cause = format!("this build has no grammar `{grammar}`; use one of {known}");
        return Err(manifest.error_about("grammar", cause));
    }
    check_content(language, manifest)
}

pub(super) fn check_content(language: &Language, manifest: &SpecFile) -> Result<(), SpecError> {
    for (key, content) in [
        ("content", &language.content),
        ("rejects", &language.rejects),
    ] {
        if let Some(Err(error)) = content.as_ref().map(Content::regex) {
            return Err(manifest.error_about(key, error.to_string()));
        }
    }
    Ok(())
}

/// Gives a language its own files and those of its ancestors.
fn inherit(languages: &mut [Language], index: usize, folders: &Folders) -> Result<(), SpecError> {
    let language = &languages[index];
    let own = &folders[&language.name];
    let parent = |heir: &&Language| {
        let name = heir.inherits.as_ref()?;
        languages.iter().find(|language| language.name == *name)
    };
    let chain: Vec<_> = std::iter::successors(Some(language), parent)
        .take(languages.len() + 1)
        .collect();
    if chain.len() > languages.len() {
        let manifest = own
            .iter()
            .rfind(|file| file.name() == MANIFEST)
            .unwrap_or(&own[0]);
        let cause = "the language inherits from itself, or from one that does";
        return Err(manifest.error_about("inherits", cause));
    }
    let files = chain
        .iter()
        .rev()
        .flat_map(|language| folders[&language.name].clone())
        .collect();
    // A workspace's dialect need not repeat these; a built-in one says all that it means.
    let is_dialect = language.grammar.is_none()
        && own
            .iter()
            .all(|file| !file.built_in && file.name() != "scan.toml");
    if is_dialect && let Some(model) = chain.iter().find(|language| language.grammar.is_some()) {
        (languages[index].grammar, languages[index].binding) =
            (model.grammar.clone(), model.binding);
    }
    languages[index].files = files;
    Ok(())
}
