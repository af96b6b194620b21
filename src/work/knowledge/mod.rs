//! Knowledge that outlives a repository: taking it out of one, and adding it to another.

mod artifact;

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

pub use artifact::{Artifact, Entry, EntryKind, Origin};

use super::{Answers, Board, Item, Kind, Ledger, State};
use crate::error::{Error, Result};
use crate::rules::{self, NewRule, Rules};
use crate::workspace::text::{hash, one_line};

/// Sets rules that came from elsewhere apart from a repository's own.
const STEM: &str = "KNW";

/// The answered questions, but for those about a blocked item, which teach nothing elsewhere.
fn decisions(board: &Board) -> impl Iterator<Item = Arc<Item>> {
    let adrs = board
        .ids()
        .filter(|id| Kind::of_id(id) == Some(Kind::Adr))
        .filter_map(|id| board.item(id));
    adrs.filter(|adr| !adr.decision.is_empty() && !adr.is_escalation())
}

fn decision_entry(adr: &Item) -> Entry {
    Entry {
        kind: EntryKind::Adr,
        question: adr.title.clone(),
        context: adr.context.clone(),
        decision: adr.decision.clone(),
        consequences: adr.consequences.clone(),
        status: adr.status.clone(),
        options: Answers::of(adr)
            .options()
            .into_iter()
            .map(str::to_owned)
            .collect(),
        ..Entry::default()
    }
}

/// The rules, decisions and prose of the repository that goes by the name `source`.
pub fn export(source: &str, rules: &Rules, board: &Board) -> Artifact {
    let mut artifact = Artifact::default();
    artifact.sources.insert(source.to_owned());
    let mut add = |dir: &str, mut entry: Entry| {
        let (source, dir) = (source.to_owned(), dir.to_owned());
        entry.sources.insert(Origin { source, dir });
        if !entry.subject().is_empty() {
            artifact.add(entry);
        }
    };
    for rule in rules.all() {
        let (text, rationale) = (rule.text.clone(), rule.rationale.clone());
        add(
            &rule.dir,
            Entry {
                text,
                rationale,
                ..Entry::default()
            },
        );
    }
    for adr in decisions(board).filter(|adr| adr.state != State::Rejected) {
        add(&adr.dir, decision_entry(&adr));
    }
    for section in rules.prose() {
        let (kind, prose) = (EntryKind::Intent, section.text.trim().to_owned());
        add(
            &section.dir,
            Entry {
                kind,
                prose,
                ..Entry::default()
            },
        );
    }
    artifact
}

/// Reports entries that answer one question in different ways.
pub fn conflict(entries: &[&Entry], remedy: &str) -> Error {
    let side = |entry: &&Entry| {
        let sources = entry.sources.iter().map(|origin| origin.source.as_str());
        format!(
            "`{}` ({})",
            entry.decision,
            sources.collect::<Vec<_>>().join(", ")
        )
    };
    let sides = entries
        .iter()
        .map(side)
        .collect::<Vec<_>>()
        .join(" against ");
    let cause = format!(
        "the records on \"{}\" differ: {sides}",
        entries[0].subject()
    );
    Error::refusal("CONFLICT", cause, remedy).about(entries[0].key())
}

/// What applying an artifact added. What it passed over is among the ledger's warnings.
#[derive(Default)]
pub struct Applied {
    pub rules: Vec<String>,
    pub decisions: Vec<Arc<Item>>,
    pub paragraphs: usize,
}

/// The paragraphs of some prose, with each entry of a list as one.
fn paragraphs(prose: &str) -> Vec<String> {
    let prose = prose
        .lines()
        .map(str::trim_end)
        .collect::<Vec<_>>()
        .join("\n")
        .replace("\n- ", "\n\n- ");
    prose
        .split("\n\n")
        .filter(|text| !text.trim().is_empty())
        .map(str::to_owned)
        .collect()
}

impl Ledger {
    /// Adds what `artifact` holds and this workspace lacks. Nothing that is here changes.
    pub fn apply(&mut self, artifact: &Artifact, counter: rules::Counter) -> Result<Applied> {
        let rules = Rules::load(&self.tx)?;
        let mut sentences: FxHashSet<_> = rules.all().map(|rule| one_line(&rule.text)).collect();
        let prose = rules.prose().flat_map(|section| paragraphs(&section.text));
        let prose: FxHashSet<_> = prose.map(|text| one_line(&text)).collect();
        let mut decided: FxHashMap<String, Vec<Entry>> = FxHashMap::default();
        for adr in decisions(&self.board) {
            decided
                .entry(hash(&adr.title))
                .or_default()
                .push(decision_entry(&adr));
        }
        let (mut applied, mut new_rules) = (Applied::default(), Vec::new());
        let mut new_prose: BTreeMap<&str, Vec<String>> = BTreeMap::new();
        for group in artifact.groups() {
            let [entry] = group[..] else {
                self.warn(conflict(
                    &group,
                    "none was added: delete all but one from the artifact",
                ));
                continue;
            };
            let dir = self.place_for(entry);
            match entry.kind {
                EntryKind::Rule if sentences.insert(one_line(&entry.text)) => {
                    new_rules.extend(self.adoptable_rule(entry, dir));
                }
                EntryKind::Rule => {}
                EntryKind::Adr => {
                    let here = decided.entry(hash(one_line(&entry.question))).or_default();
                    applied
                        .decisions
                        .extend(self.adopt_decision(entry, dir, here)?);
                }
                EntryKind::Intent => {
                    let mut paragraphs = paragraphs(&entry.prose);
                    paragraphs.retain(|text| !prose.contains(&one_line(text)));
                    new_prose.entry(dir).or_default().extend(paragraphs);
                }
            }
        }
        applied.rules = rules::add_all(&mut self.tx, new_rules, counter)?;
        for (dir, paragraphs) in new_prose {
            applied.paragraphs += rules::append_intent_prose(&mut self.tx, dir, &paragraphs)?;
        }
        Ok(applied)
    }

    /// The folder that the entry came from, if this workspace has it as a context, else the root.
    fn place_for<'e>(&self, entry: &'e Entry) -> &'e str {
        let mut dirs = entry.sources.iter().map(|origin| origin.dir.as_str());
        dirs.find(|dir| self.context_for(dir) == *dir)
            .unwrap_or_default()
    }

    fn adoptable_rule<'e>(&mut self, entry: &'e Entry, dir: &'e str) -> Option<NewRule<'e>> {
        if let Some(flaw) = rules::lint::sentence(&entry.text)
            .into_iter()
            .find(rules::lint::Flaw::is_error)
        {
            let remedy = format!("this rule was not added: {}", entry.text);
            self.warn(Error::refusal(flaw.code, flaw.message, remedy).about(entry.key()));
            return None;
        }
        Some(NewRule {
            dir,
            stem: STEM,
            text: &entry.text,
            rationale: &entry.rationale,
            ..NewRule::default()
        })
    }

    fn adopt_decision(
        &mut self,
        entry: &Entry,
        dir: &str,
        here: &mut Vec<Entry>,
    ) -> Result<Option<Arc<Item>>> {
        if entry.decision.trim().is_empty()
            || here.iter().any(|known| known.verdict() == entry.verdict())
        {
            return Ok(None);
        }
        if let Some(mut known) = here.first().cloned() {
            known.sources = [Origin {
                source: "here".into(),
                dir: String::new(),
            }]
            .into();
            self.warn(conflict(&[&known, entry], "the decision made here stands"));
            return Ok(None);
        }
        let answers = match &entry.options[..] {
            [] => Answers::Text,
            options => Answers::OneOf(options.to_vec()),
        };
        here.push(entry.clone());
        let adr = Item {
            state: State::Done,
            context: entry.context.clone(),
            decision: entry.decision.clone(),
            consequences: entry.consequences.clone(),
            status: entry.status.clone(),
            body: format!("{}\nchoice: {}", answers.lines(), one_line(&entry.decision)),
            ..Item::new(Kind::Adr, &entry.question, dir)
        };
        self.create(adr).map(Some)
    }
}
