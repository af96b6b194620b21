//! Skills: playbooks in Markdown, from the workspace's libraries and from agents' proposals.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Fields, texts};
use crate::error::Error;
use crate::workspace::config::Skills;
use crate::workspace::files::Snapshot;
use crate::workspace::front_matter::{refuse_lone_returns, split};
use crate::workspace::parsed::FileCache;
use crate::workspace::paths::{below, file_name, parent};
use crate::workspace::text::one_line;

/// What `get` takes before a skill's name.
pub const PREFIX: &str = "skill:";
/// Where proposals go. No harness reads skills from here, so none sees one before it is approved.
pub const PROPOSALS: &str = ".spectackle/skills";
/// The one library that also holds flat `NAME.md` files.
const FLAT_LIBRARY: &str = ".claude/skills";
const LIBRARIES: [&str; 2] = ["skills", FLAT_LIBRARY];

static SKILLS: FileCache<Skill> = FileCache::new();

#[derive(Debug, Default)]
pub struct Skill {
    /// The name of its folder, or of its flat file.
    pub name: String,
    pub path: String,
    pub description: String,
    pub body: String,
    pub line_count: usize,
    /// Why its front matter cannot be read. The skill still can.
    pub broken: Option<Error>,
    /// The folders between its library and itself.
    pub(super) shelf: String,
    fields: Fields,
}

impl Skill {
    fn parse(library: &str, name: &str, path: &str, text: &str) -> Self {
        // A playbook may well show conflict markers, and is never rewritten.
        let parts = refuse_lone_returns(path, text).and_then(|()| split(path, text));
        let fields = parts.clone().and_then(|parts| parts.untyped_fields(path));
        let own_folder = if is_skill_file(path) {
            parent(path)
        } else {
            path
        };
        let mut skill = Self {
            name: name.to_owned(),
            path: path.to_owned(),
            body: parts
                .map_or(text, |parts| parts.body)
                .trim_start_matches(['\r', '\n'])
                .trim_end()
                .to_owned(),
            line_count: text.trim_end().lines().count(),
            broken: fields.as_ref().err().cloned(),
            shelf: below(parent(own_folder), library)
                .unwrap_or_default()
                .to_owned(),
            fields: fields.unwrap_or_default(),
            description: String::new(),
        };
        let first_line = skill
            .body
            .lines()
            .find(|line| !line.trim().is_empty() && !line.starts_with('#'));
        let description = one_line(
            skill
                .values(&["description"])
                .next()
                .or(first_line)
                .unwrap_or_default(),
        );
        skill.description = description;
        skill
    }

    /// The texts under these keys of its front matter.
    pub fn values<'a>(&'a self, keys: &'a [&str]) -> impl Iterator<Item = &'a str> {
        keys.iter()
            .filter_map(|key| self.fields.get(*key))
            .flat_map(texts)
    }

    pub fn is_proposal(&self) -> bool {
        parent(&self.path) == PROPOSALS
    }

    /// The ADR that approves or declines a proposal.
    pub fn decision(&self) -> &str {
        self.values(&["decision"]).next().unwrap_or_default()
    }
}

fn is_skill_file(path: &str) -> bool {
    file_name(path).eq_ignore_ascii_case("SKILL.md")
}

/// Skills by library and path. Of two with one name, the first is here.
#[derive(Default)]
pub struct Library {
    skills: Vec<Arc<Skill>>,
    names: FxHashSet<String>,
    /// The files that could not be read.
    pub unreadable: Vec<Error>,
}

impl Library {
    /// The skills of the built-in folders, then those of the configured ones.
    pub fn load(files: &Snapshot, settings: &Skills) -> Self {
        let mut library = Self::default();
        let configured = settings
            .folders
            .iter()
            .map(|folder| folder.trim_start_matches("./").trim_end_matches('/'));
        LIBRARIES
            .into_iter()
            .chain(configured)
            .for_each(|folder| library.add_folder(files, folder));
        library
    }

    /// Adds the proposals, approved or not. None takes the place of a library's skill.
    pub fn add_proposals(&mut self, files: &Snapshot) {
        self.add_folder(files, PROPOSALS);
    }

    fn add_folder(&mut self, files: &Snapshot, folder: &str) {
        for path in files.list(folder) {
            let is_flat = parent(&path) == folder && [FLAT_LIBRARY, PROPOSALS].contains(&folder);
            let name = match file_name(&path).strip_suffix(".md") {
                _ if is_skill_file(&path) => file_name(parent(&path)),
                Some(stem) if is_flat && !stem.eq_ignore_ascii_case("readme") => stem,
                _ => continue,
            };
            // IDs are parted by spaces.
            let name = one_line(name).replace(' ', "-");
            // A link has no claim to the name of the skill that it may lead to.
            let is_link = files.root().join(&path).is_symlink();
            let key = name.to_lowercase();
            if !self.names.contains(&key) {
                self.names.extend((!is_link).then_some(key));
                match files.parsed(&SKILLS, &path, |text| {
                    Ok(Skill::parse(folder, &name, &path, text))
                }) {
                    Ok(skill) => self.skills.push(skill),
                    Err(error) => self.unreadable.push(error),
                }
            }
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Skill> {
        self.skills.iter().map(Arc::as_ref)
    }

    pub fn get(&self, name: &str) -> Option<&Skill> {
        self.iter()
            .find(|skill| skill.name.eq_ignore_ascii_case(name))
    }
}
