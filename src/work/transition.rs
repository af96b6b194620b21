//! Moves an item through the state table: the guards of each step, and what it writes.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::id::Kind;
use super::item::Item;
use super::ledger::Ledger;
use super::needs::{dead_needs, pending_needs};
use super::state::{Actor, State, Step};
use super::target;
use crate::error::{Error, Result};
use crate::rules::{Anchor, Anchors, Rules};
use crate::workspace::journal::Event;
use crate::workspace::text::one_line;

const MAX_GIST_BYTES: usize = 400;

impl Ledger {
    /// Makes one transition for a caller. A reopening past the limit blocks the item instead.
    pub fn shift(&mut self, id: &str, to: State, note: &str) -> Result<Arc<Item>> {
        let item = self.board.resolve(id)?;
        if to.is_closed() || to.is_finished() {
            self.guard_escalation(&item)?;
        }
        self.transit(&item, to, Actor::Caller, note)
    }

    /// Refuses what [`Self::shift`] would refuse of a forward move, and stages nothing.
    pub fn check_shift(&mut self, id: &str, to: State) -> Result<()> {
        let item = self.board.resolve(id)?;
        self.legal_step(&item, to, Actor::Caller)?;
        self.guard_progress(&item, to)
    }

    /// Puts an active item back into the queue. A failure counts, and past the limit it blocks.
    pub fn requeue(&mut self, id: &str, failed: bool, note: &str) -> Result<Arc<Item>> {
        let mut item = Item::clone(&*self.board.resolve(id)?);
        self.legal_step(&item, State::Approved, Actor::Server)?;
        item.retries = item.retries.saturating_add(failed.into());
        if failed && item.retries > self.config.swarm.max_retries {
            let why = format!("failed {} times", item.retries);
            return self.escalate(item, &why, note);
        }
        self.transit(&item, State::Approved, Actor::Server, note)
    }

    /// Counts a round of feedback on an active or done item, and blocks it at the limit.
    pub fn count_round(&mut self, item: &Item, note: &str) -> Result<Arc<Item>> {
        let mut item = item.clone();
        item.rounds = item.rounds.saturating_add(1);
        if item.rounds >= self.config.feedback.max_rounds {
            let why = format!("used up its {} rounds", item.rounds);
            return self.escalate(item, &why, note);
        }
        self.enter(item, State::Active, note)
    }

    fn legal_step(&self, item: &Item, to: State, actor: Actor) -> Result<Step> {
        item.state.step(to, actor).ok_or_else(|| {
            let exits = item.state.exits(Actor::Caller).map(|(to, _)| to.name());
            let remedy = match item.state {
                State::Blocked => format!(
                    "only a decision frees it: decide op=answer id={} choose={}",
                    self.board.short(&item.id),
                    super::decision::outcomes(item).join("|")
                ),
                State::Archived => "it has no legal moves: draft a new item".to_owned(),
                _ => format!("legal moves: {}", exits.collect::<Vec<_>>().join(", ")),
            };
            let cause = match item.state {
                from if from == to => format!("it is already {to}"),
                from => format!("no move leads from {from} to {to}"),
            };
            self.refusal("STATE", item, cause, remedy)
        })
    }

    pub(super) fn transit(
        &mut self,
        item: &Item,
        to: State,
        actor: Actor,
        note: &str,
    ) -> Result<Arc<Item>> {
        let mut item = item.clone();
        match self.legal_step(&item, to, actor)? {
            Step::Reopen => return self.count_round(&item, note),
            Step::Reject if note.trim().is_empty() => {
                let remedy = "say why in `note`, so that nobody tries the same again";
                return Err(self.refusal("NOTE", &item, "a rejection needs a note", remedy));
            }
            Step::Reject => drop(self.finished_descendants(&item)?),
            Step::Revoke => {
                item.dir = self.context_for(&item.dir).to_owned();
                self.guard_progress(&item, to)?;
            }
            Step::Advance => self.guard_progress(&item, to)?,
            Step::Requeue | Step::Escalate | Step::Unblock => {}
        }
        if to == State::Archived {
            let mut descendants = self.finished_descendants(&item)?;
            descendants
                .iter()
                .try_for_each(|child| self.guard_drift(child))?;
            while let Some(child) = descendants.pop() {
                let note = self.board.closing_note(&child.id).to_owned();
                self.enter(Item::clone(&child), to, &note)?;
            }
        }
        self.enter(item, to, note)
    }

    /// Writes a transition whose guards have passed.
    pub(super) fn enter(&mut self, mut item: Item, to: State, note: &str) -> Result<Arc<Item>> {
        let from = std::mem::replace(&mut item.state, to);
        let event = Event::new("move")
            .with("fr", from.name())
            .with("to", to.name());
        self.record(&item, event.with("note", note).with("rnd", item.rounds))?;
        if to != State::Active {
            item.agent.clear();
        }
        let closing = match to {
            State::Rejected => item.to_event("reject"),
            State::Archived => {
                let gist = one_line(if note.trim().is_empty() {
                    item.gist()
                } else {
                    note
                });
                let gist = &gist[..gist.floor_char_boundary(MAX_GIST_BYTES)];
                self.archived.push(item.id.clone());
                item.to_event("archive").with("gist", gist)
            }
            _ => return self.put(item),
        };
        self.close(&item, closing.with("note", note))?;
        Ok(Arc::new(item))
    }

    /// The done items below `item`, parents first. Refused while one below it is unfinished.
    fn finished_descendants(&self, item: &Item) -> Result<Vec<Arc<Item>>> {
        let mut seen = FxHashSet::from_iter([item.id.as_str()]);
        let (mut below, mut parents) = (Vec::new(), vec![item.id.as_str()]);
        while let Some(parent) = parents.pop() {
            for child in self.attached_to(parent, |child| &child.parent) {
                if seen.insert(&child.id) {
                    parents.push(&child.id);
                    below.push(child.clone());
                }
            }
        }
        let open = below.iter().filter(|child| child.state.is_pending());
        let open: Vec<_> = open.map(|child| &child.id).collect();
        if open.is_empty() {
            return Ok(below);
        }
        Err(self.open_children(item, &open))
    }

    pub(super) fn open_children(&self, item: &Item, open: &[&String]) -> Error {
        let cause = format!("it has open children: {}", self.board.list(open));
        self.refusal("CHILDREN", item, cause, "finish or reject them first")
    }

    fn guard_progress(&mut self, item: &Item, to: State) -> Result<()> {
        if item.state < State::Approved && to >= State::Approved {
            self.guard_grill(item)?;
        }
        if to >= State::Active && item.state != State::Done {
            self.guard_needs(item)?;
        }
        if to.is_finished() {
            self.guard_gates(item)?;
            self.guard_drift(item)?;
        }
        Ok(())
    }

    fn guard_grill(&mut self, item: &Item) -> Result<()> {
        if item.kind != Kind::Proposal || !item.grilled.is_empty() {
            return Ok(());
        }
        let remedy = format!(
            "grill id={} shows what it lacks",
            self.board.short(&item.id)
        );
        let finding = self.refusal("GRILL", item, "the proposal was never grilled", remedy);
        if self.config.feedback.requires_grill() {
            return Err(finding);
        }
        self.warn(finding);
        Ok(())
    }

    fn guard_needs(&mut self, item: &Item) -> Result<()> {
        let remedy = "or change its needs with `work op=set`";
        let pending = pending_needs(&self.board, item);
        if !pending.is_empty() {
            let cause = format!("it waits for {}", self.board.list(&pending));
            return Err(self.refusal("NEEDS", item, cause, format!("finish that first, {remedy}")));
        }
        let dead = dead_needs(&self.board, item);
        if !dead.is_empty() {
            let cause = format!(
                "it needs {}, which is rejected or unknown",
                self.board.list(&dead)
            );
            self.warn(self.refusal("NEEDS", item, cause, format!("revoke that, {remedy}")));
        }
        Ok(())
    }

    /// Refuses to finish an item that awaits an approval or a review.
    fn guard_gates(&self, item: &Item) -> Result<()> {
        if item.awaits_approval() {
            let remedy = "a person grants it with `work op=approve`";
            return Err(self.refusal(
                "APPROVAL",
                item,
                format!("its approval is {}", item.approval),
                remedy,
            ));
        }
        let reviews = self
            .attached_to(&item.id, |review| &review.reviews)
            .into_iter();
        let reviews: Vec<_> = reviews
            .filter(|review| review.state.is_pending())
            .map(|review| &review.id)
            .collect();
        if reviews.is_empty() {
            return Ok(());
        }
        let cause = format!("its review is open: {}", self.board.list(&reviews));
        Err(self.refusal("REVIEW", item, cause, "finish the review first"))
    }

    /// Refuses to finish an item while a rule on its targets was reworded and not confirmed.
    pub(super) fn guard_drift(&self, item: &Item) -> Result<()> {
        if item.targets.is_empty() {
            return Ok(());
        }
        if self.reworded.get().is_none() {
            let (anchors, rules) = (Anchors::load(&self.tx)?, Rules::load(&self.tx)?);
            self.reworded
                .get_or_init(|| anchors.reworded(&rules).into_iter().cloned().collect());
        }
        let is_targeted = |anchor: &&Anchor| {
            let covers = |target: &String| target::covers(target, &anchor.node, &anchor.place.file);
            item.targets.iter().any(covers)
        };
        let Some(anchor) = self.reworded.get().into_iter().flatten().find(is_targeted) else {
            return Ok(());
        };
        let cause = format!(
            "{} was reworded since it was anchored to {}",
            anchor.rule, anchor.node
        );
        let remedy = format!(
            "look at the code, then run `spectackle check --accept {}`",
            anchor.rule
        );
        Err(self.refusal("DRIFT", item, cause, remedy))
    }

    /// The question that frees a blocked item ends only with an answer.
    fn guard_escalation(&self, item: &Item) -> Result<()> {
        match self.blocked_by(item) {
            None => Ok(()),
            Some(blocked) => {
                let cause = format!(
                    "{} is blocked until this is answered",
                    self.board.short(&blocked.id)
                );
                Err(self.refusal("STATE", item, cause, "answer it with `decide op=answer`"))
            }
        }
    }
}
