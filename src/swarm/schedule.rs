//! The queue: handing out ready items, and taking them back.

use std::sync::Arc;

use super::coord::{Agent, Coord, Progress};
use super::lease::{Lease, Scope};
use crate::error::Result;
use crate::work::needs::Dependencies;
use crate::work::{Board, Item, Kind, Ledger, State};

/// One agent at the queue of one checkout. Its methods run under that checkout's lock, which is
/// what makes a pick atomic.
pub struct Picker<'a> {
    pub coord: &'a Coord,
    pub agent: &'a str,
    pub checkout: String,
    pub lease_ttl: u64,
    /// What the targets of an item cover.
    pub scopes: &'a dyn Fn(&Item) -> Result<Vec<Scope>>,
}

/// How an attempt to take an item ended.
pub enum Pick {
    Taken(Arc<Item>, Vec<Scope>),
    /// The leases of others that stand in the way. None, if nothing was ready.
    Barred(Vec<Lease>),
}

impl Picker<'_> {
    /// Takes the best ready item that no other agent's lease touches.
    pub fn next(&self, ledger: &mut Ledger) -> Result<Pick> {
        let queue = Dependencies::new(ledger.board()).queue();
        let queue: Vec<_> = queue.into_iter().map(|item| item.id.clone()).collect();
        let (picks, leases) = (self.coord.picks()?, self.coord.leases()?);
        let mut barring: Vec<Lease> = Vec::new();
        for id in queue {
            let item = ledger.board().resolve(&id)?;
            let taken_elsewhere = picks
                .get(&id)
                .is_some_and(|pick| pick.checkout != self.checkout);
            if taken_elsewhere || self.would_review_itself(ledger.board(), &item) {
                continue;
            }
            match self.claim(ledger, &item, &leases)? {
                Pick::Barred(leases) if barring.is_empty() => barring = leases,
                Pick::Barred(_) => {}
                taken => return Ok(taken),
            }
        }
        Ok(Pick::Barred(barring))
    }

    /// Takes one item by name. Taking one's own again only renews its leases.
    pub fn take(&self, ledger: &mut Ledger, item: &Item) -> Result<Pick> {
        let refuse = |cause: String, remedy: &str| Err(ledger.refusal("PICK", item, cause, remedy));
        if !item.agent.is_empty() && item.agent != self.agent {
            let cause = format!("{} has picked it", item.agent);
            let remedy = "pick another; if that agent is gone, `work op=recover` frees it";
            return Err(ledger.refusal("LEASE", item, cause, remedy));
        } else if item.kind == Kind::Adr {
            return refuse("a question is no work".into(), "answer it with `decide`");
        } else if item.state.is_closed() || item.state == State::Done {
            return refuse(
                format!("it is {}", item.state),
                "pick another, or bring it back with `move`",
            );
        } else if self.would_review_itself(ledger.board(), item) {
            return refuse(
                "it reviews your own work".into(),
                "leave it to another agent",
            );
        }
        self.claim(ledger, item, &self.coord.leases()?)
    }

    fn would_review_itself(&self, board: &Board, item: &Item) -> bool {
        board
            .open_item(&item.reviews)
            .is_some_and(|reviewed| reviewed.agent == self.agent)
    }

    fn claim(&self, ledger: &mut Ledger, item: &Item, leases: &[Lease]) -> Result<Pick> {
        let mut scopes = (self.scopes)(item)?;
        scopes.push(Scope::Item(item.id.clone()));
        let barring: Vec<_> = leases
            .iter()
            .filter(|lease| lease.bars(self.agent, &scopes))
            .cloned()
            .collect();
        if !barring.is_empty() {
            return Ok(Pick::Barred(barring));
        }
        if item.state != State::Active {
            ledger.check_shift(&item.id, State::Active)?;
        }
        // This row comes first, so that leases which a crash leaves behind are known for a pick's.
        if item.agent.is_empty() {
            let checkout = self.checkout.clone();
            self.coord.set_progress(
                &item.id,
                &Progress {
                    checkout,
                    ..Progress::default()
                },
            )?;
        }
        let barring = self
            .coord
            .claim(self.agent, &item.id, &scopes, self.lease_ttl)?;
        if !barring.is_empty() {
            self.coord.forget_pick(&item.id)?;
            return Ok(Pick::Barred(barring));
        }
        if item.state != State::Active {
            ledger.shift(&item.id, State::Active, "")?;
        }
        let item = ledger.amend(&item.id, |item| item.agent = self.agent.to_owned())?;
        Ok(Pick::Taken(item, scopes))
    }

    /// Ends the leases of picks that the items do not know of, as a killed process leaves them.
    pub fn sweep(&self, board: &Board, has_worktree: impl Fn(&str) -> bool) -> Result<()> {
        let picks = self.coord.picks()?;
        for lease in self.coord.leases()? {
            let is_ours = picks
                .get(&lease.item)
                .is_some_and(|pick| pick.checkout == self.checkout);
            let is_held = board
                .open_item(&lease.item)
                .is_some_and(|item| !item.agent.is_empty());
            if is_ours && !is_held && !has_worktree(&lease.item) {
                let_go(self.coord, board, &lease.item)?;
            }
        }
        Ok(())
    }
}

/// Ends the live side of a pick. A finished one is remembered, so that a checkout which has not
/// seen the result yet does not hand the item out again.
pub fn let_go(coord: &Coord, board: &Board, id: &str) -> Result<()> {
    coord.release_item(id)?;
    if board.state(id).is_some_and(State::is_finished) {
        return Ok(());
    }
    coord.forget_pick(id)
}

/// The picked items whose agent has been silent for `ttl` seconds or more, with those seconds.
/// A paused pick is never stale. Without a heartbeat, the item's last event stands in for one.
pub fn stale_picks(
    board: &Board,
    coord: Option<&Coord>,
    ttl: u64,
) -> Result<Vec<(Arc<Item>, u64)>> {
    let agents: Vec<Agent> = coord.map(Coord::agents).transpose()?.unwrap_or_default();
    let picks = coord.map(Coord::picks).transpose()?.unwrap_or_default();
    let silence = |item: &Item| match agents.iter().find(|agent| agent.name == item.agent) {
        Some(agent) => agent.age,
        None => {
            let last = board
                .history(&item.id)
                .last()
                .and_then(|event| event.time().parse().ok());
            let last: jiff::Timestamp = last.unwrap_or_default();
            u64::try_from(jiff::Timestamp::now().as_second() - last.as_second()).unwrap_or(0)
        }
    };
    let held = board
        .open()
        .filter(|item| item.state == State::Active && !item.agent.is_empty());
    let running = held.filter(|item| !picks.get(&item.id).is_some_and(|pick| pick.paused));
    let aged = running.map(|item| (item.clone(), silence(item)));
    Ok(aged.filter(|(_, age)| *age >= ttl).collect())
}
