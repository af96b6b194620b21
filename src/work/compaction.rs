//! Compaction: archives done items, and folds the events that say nothing of lasting worth.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::board::Board;
use super::item::Item;
use super::ledger::Ledger;
use super::state::State;
use crate::error::{Error, Result};
use crate::workspace::Config;
use crate::workspace::journal::{self, Event};
use crate::workspace::paths;

/// Whether `event` only records a step whose result stands elsewhere. What a person or an agent
/// wrote, and any event of an unknown kind, is never noise.
fn is_noise(event: &Event) -> bool {
    match event.kind() {
        "create" | "drift" | "grill" | "gitskip" => true,
        "rule" => event.text("op") != "retire",
        // The event that closes an item repeats the note.
        "move" if matches!(event.text("to"), "rejected" | "archived") => true,
        "move" | "start" | "abort" => event.text("note").is_empty(),
        "revise" => event.text("note").is_empty() && event.text("ti").is_empty(),
        _ => false,
    }
}

/// The identities of the events in one journal that compaction drops.
fn foldable(board: &Board, events: &[Arc<Event>]) -> FxHashSet<u64> {
    let mut latest = FxHashMap::default();
    for event in events.iter().filter(|event| event.kind() == "move") {
        let (id, to) = (event.text("id"), event.text("to"));
        if matches!(to, "active" | "done") && board.open_item(id).is_some() {
            latest.insert((id, to), event.identity());
        }
    }
    let kept: FxHashSet<_> = latest.into_values().collect();
    let noise = events
        .iter()
        .filter(|event| is_noise(event))
        .map(|event| event.identity());
    noise.filter(|identity| !kept.contains(identity)).collect()
}

/// What compaction would do in one context.
#[derive(Debug, PartialEq, Eq)]
pub struct Backlog {
    pub dir: String,
    pub done: usize,
    pub noise: usize,
}

impl Backlog {
    /// Each reason for which compaction is due, with its count.
    pub fn due(&self, config: &Config) -> impl Iterator<Item = (&'static str, usize)> {
        let limits = &config.compact;
        let reasons = [
            ("done", self.done, limits.done_max),
            ("journal", self.noise, limits.journal_max),
        ];
        let exceeded = reasons
            .into_iter()
            .filter(|(_, count, limit)| count > limit);
        exceeded.map(|(reason, count, _)| (reason, count))
    }
}

/// The backlog of each context at or below `path`.
pub fn backlogs(board: &Board, path: &str) -> Vec<Backlog> {
    let mut done: FxHashMap<&str, usize> = FxHashMap::default();
    for item in board.open().filter(|item| item.state == State::Done) {
        *done.entry(&item.dir).or_default() += 1;
    }
    let journals = board
        .journals()
        .filter(|(dir, _)| paths::is_within(dir, path));
    let backlogs = journals.map(|(dir, journal)| Backlog {
        dir: dir.to_owned(),
        done: done.get(dir).copied().unwrap_or(0),
        noise: foldable(board, &journal.events).len(),
    });
    backlogs.collect()
}

impl Ledger {
    /// Archives the done items at or below `path`. One that a guard holds back becomes a warning.
    pub fn archive_done(&mut self, path: &str) -> Result<Vec<Arc<Item>>> {
        let is_due =
            |item: &&Arc<Item>| item.state == State::Done && paths::is_within(&item.dir, path);
        let done: Vec<_> = self.board.open().filter(is_due).cloned().collect();
        let mut held = self.held_from_below();
        for item in &done {
            if let Some(why) = held.remove(&item.id) {
                self.warn(why);
                continue;
            }
            if self.board.open_item(&item.id).is_none() {
                continue;
            }
            let note = self.board.closing_note(&item.id).to_owned();
            match self.shift(&item.id, State::Archived, &note) {
                Err(held) if matches!(held.code, "CHILDREN" | "DRIFT" | "APPROVAL" | "REVIEW") => {
                    self.warn(held)
                }
                outcome => drop(outcome?),
            }
        }
        let now = done.iter().filter_map(|item| self.board.item(&item.id));
        Ok(now.filter(|item| item.state == State::Archived).collect())
    }

    /// The items that one below them keeps from being archived, each with one such reason. A
    /// search down from each item would take the square of a chain's length.
    fn held_from_below(&self) -> FxHashMap<String, Error> {
        let mut held = FxHashMap::default();
        let parent = |item: &Item| self.board.open_item(&item.parent);
        for below in self.board.open().filter(|item| parent(item).is_some()) {
            let drift = match below.state.is_pending() {
                true => None,
                false => match self.guard_drift(below) {
                    Err(drift) if drift.code == "DRIFT" => Some(drift),
                    _ => continue,
                },
            };
            for above in std::iter::successors(parent(below), |above| parent(above)) {
                // All above it have their reason too, and this ends a loop of parents.
                if held.contains_key(&above.id) {
                    break;
                }
                let why = drift
                    .clone()
                    .unwrap_or_else(|| self.open_children(above, &[&below.id]));
                held.insert(above.id.clone(), why);
            }
        }
        held
    }

    /// Drops the noise from the journals at or below `path`, and counts it for each context.
    pub fn fold_journals(&mut self, path: &str) -> Result<Vec<(String, usize)>> {
        let mut folded = Vec::new();
        for dir in self.tx.contexts().to_vec() {
            if !paths::is_within(&dir, path) {
                continue;
            }
            let noise = foldable(&self.board, &journal::read(&self.tx, &dir)?.events);
            let dropped = journal::retain(&mut self.tx, &dir, |event| {
                !noise.contains(&event.identity())
            })?;
            if dropped > 0 {
                self.tx
                    .record(&dir, Event::new("compact").with("n", dropped))?;
                folded.push((dir, dropped));
            }
        }
        Ok(folded)
    }
}
