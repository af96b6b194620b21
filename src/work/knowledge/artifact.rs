//! The knowledge artifact: rules, decisions and intent in a file that travels between repositories.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::workspace::front_matter::{SCHEMA, split_bundle};
use crate::workspace::{text, yaml};

/// What an entry holds, in the order of the file.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum EntryKind {
    #[default]
    Rule,
    Adr,
    Intent,
}

impl EntryKind {
    pub fn name(self) -> &'static str {
        ["rule", "adr", "intent"][self as usize]
    }

    fn parse(name: &str) -> Option<Self> {
        let mut kinds = [Self::Rule, Self::Adr, Self::Intent].into_iter();
        kinds.find(|kind| kind.name().eq_ignore_ascii_case(name))
    }
}

/// A repository, and the context in it that holds an entry.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(default)]
pub struct Origin {
    pub source: String,
    pub dir: String,
}

/// One piece of knowledge. Only the fields of its kind are set.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Entry {
    #[serde(skip)]
    pub kind: EntryKind,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub text: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub rationale: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub question: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub context: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub decision: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub consequences: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub status: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub options: Vec<String>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub prose: String,
    /// How many repositories hold it.
    pub count: usize,
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub sources: BTreeSet<Origin>,
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub derived_from: BTreeSet<Origin>,
}

impl Entry {
    /// The sentence, the question or the prose.
    pub fn subject(&self) -> &str {
        [&self.text, &self.question, &self.prose][self.kind as usize].trim()
    }

    pub fn key(&self) -> String {
        text::hash(self.subject())
    }

    /// What two decisions on one question must agree in.
    pub fn verdict(&self) -> [String; 4] {
        [
            &self.context,
            &self.decision,
            &self.consequences,
            &self.status,
        ]
        .map(|text| text::one_line(text))
    }

    fn absorb(&mut self, other: Self) {
        if self.rationale.is_empty() {
            self.rationale = other.rationale;
        }
        for option in other.options {
            if !self.options.contains(&option) {
                self.options.push(option);
            }
        }
        let Self {
            sources,
            derived_from,
            ..
        } = other;
        let holds = |origins: &BTreeSet<Origin>, source: &String| {
            let first = Origin {
                source: source.clone(),
                dir: String::new(),
            };
            origins
                .range(first..)
                .next()
                .is_some_and(|origin| origin.source == *source)
        };
        let named: BTreeSet<_> = sources
            .iter()
            .chain(&derived_from)
            .map(|origin| &origin.source)
            .collect();
        let is_new =
            |source: &&String| !holds(&self.sources, source) && !holds(&self.derived_from, source);
        self.count += named.into_iter().filter(is_new).count();
        self.sources.extend(sources);
        self.derived_from.extend(derived_from);
    }
}

/// How a person settled a conflict.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Resolution {
    pub winner: Entry,
    pub losers: Vec<Entry>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Head {
    schema: String,
    kind: String,
    sources: BTreeSet<String>,
}

/// A set of entries. Decisions that disagree stand side by side until one is taken out.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Artifact {
    pub sources: BTreeSet<String>,
    groups: BTreeMap<(EntryKind, String), Group>,
}

/// What is said on one subject.
#[derive(Debug, Clone, Default, PartialEq)]
struct Group {
    by_verdict: BTreeMap<[String; 4], Entry>,
    resolutions: Vec<Resolution>,
}

fn to_yaml(value: &impl Serialize) -> Result<String> {
    serde_saphyr::to_string(value).map_err(Error::internal)
}

impl Artifact {
    fn group_of(&mut self, entry: &Entry) -> &mut Group {
        self.groups.entry((entry.kind, entry.key())).or_default()
    }

    /// Adds an entry, united with the one that says the same.
    pub fn add(&mut self, entry: Entry) {
        let slot = self.group_of(&entry).by_verdict.entry(entry.verdict());
        let uncounted = || Entry {
            count: 0,
            sources: BTreeSet::new(),
            derived_from: BTreeSet::new(),
            ..entry.clone()
        };
        slot.or_insert_with(uncounted).absorb(entry);
    }

    pub fn merge(&mut self, other: Self) {
        self.sources.extend(other.sources);
        for group in other.groups.into_values() {
            group
                .by_verdict
                .into_values()
                .for_each(|entry| self.add(entry));
            group
                .resolutions
                .into_iter()
                .for_each(|resolution| self.settle(resolution));
        }
    }

    fn settle(&mut self, resolution: Resolution) {
        let winner = resolution.winner.clone();
        let settled = &mut self.group_of(&winner).resolutions;
        if !settled.contains(&resolution) {
            settled.push(resolution);
            self.add(winner);
        }
    }

    /// The entries of each key, less those that lost a resolution. Several are a conflict.
    pub fn groups(&self) -> impl Iterator<Item = Vec<&Entry>> {
        self.groups.values().map(|group| {
            let losers = group.resolutions.iter().flat_map(|settled| &settled.losers);
            let mut lost: BTreeSet<_> = losers.map(Entry::verdict).collect();
            for settled in &group.resolutions {
                lost.remove(&settled.winner.verdict());
            }
            let standing = group
                .by_verdict
                .iter()
                .filter(|(verdict, _)| !lost.contains(*verdict));
            standing.map(|(_, entry)| entry).collect()
        })
    }

    /// Reads `content`, which `name` names in errors.
    pub fn parse(name: &str, content: &str) -> Result<Self> {
        let parts = split_bundle(name, content)?;
        let head: Head = parts.fields(name)?;
        if head.schema.is_empty() || !head.kind.eq_ignore_ascii_case("knowledge") {
            let remedy = "its front matter needs `schema: v1` and `kind: knowledge`";
            return Err(
                Error::refusal("KNOWLEDGE", "this is no knowledge artifact", remedy).about(name),
            );
        }
        let mut artifact = Self {
            sources: head.sources,
            ..Self::default()
        };
        let headings: Vec<_> = text::lines(parts.body)
            .filter(|line| line.text.starts_with("## "))
            .collect();
        let ends = headings
            .iter()
            .skip(1)
            .map(|line| line.start)
            .chain([parts.body.len()]);
        for (heading, end) in headings.iter().zip(ends) {
            let line = parts.body_line + heading.number - 1;
            let refuse = |cause: &str, remedy: &str| {
                Error::refusal("KNOWLEDGE", cause, remedy).at(name, line)
            };
            let mut words = heading.text.split_whitespace().skip(1).peekable();
            let is_resolution = words
                .next_if(|word| word.eq_ignore_ascii_case("resolution"))
                .is_some();
            let kind = words.next().and_then(EntryKind::parse);
            let kind =
                kind.ok_or_else(|| refuse("unknown kind of entry", "use rule, adr or intent"))?;
            let fields = &parts.body[heading.end..end];
            let mut read = Resolution::default();
            if is_resolution {
                read = yaml::parse(fields, name, line + 1)?;
            } else {
                read.winner = yaml::parse(fields, name, line + 1)?;
            }
            read.losers
                .iter_mut()
                .chain([&mut read.winner])
                .for_each(|entry| entry.kind = kind);
            if read.winner.subject().is_empty() {
                return Err(refuse(
                    "the entry is empty",
                    "give it its text, question or prose",
                ));
            }
            if is_resolution {
                artifact.settle(read);
            } else {
                artifact.add(read.winner);
            }
        }
        Ok(artifact)
    }

    pub fn render(&self) -> Result<String> {
        let head = Head {
            schema: SCHEMA.into(),
            kind: "knowledge".into(),
            sources: self.sources.clone(),
        };
        let mut text = format!("---\n{}---\n", to_yaml(&head)?);
        let mut entries: Vec<_> = self.groups().flatten().collect();
        entries.sort_by_key(|entry| (entry.kind, Reverse(entry.count)));
        for entry in entries {
            text += &format!(
                "\n## {} {}\n{}",
                entry.kind.name(),
                entry.key(),
                to_yaml(entry)?
            );
        }
        for resolution in self.groups.values().flat_map(|group| &group.resolutions) {
            let (kind, key) = (resolution.winner.kind.name(), resolution.winner.key());
            text += &format!("\n## resolution {kind} {key}\n{}", to_yaml(resolution)?);
        }
        Ok(text)
    }
}

#[cfg(test)]
mod tests;
