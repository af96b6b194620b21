//! The scheduling operations of `work`.

use std::sync::Arc;

use super::work::{report, require_holder, subject};
use super::{lease, site, views};
use crate::error::{Error, Result};
use crate::swarm::schedule::{self, Pick, Picker};
use crate::swarm::worktree::Worktree;
use crate::swarm::{Coord, Progress, gates};
use crate::tools::lifecycle::records::item_record;
use crate::tools::lifecycle::{brief, desk};
use crate::tools::{Answer, Call, Record};
use crate::work::needs::Dependencies;
use crate::work::{Board, Item, Ledger, State};

/// An item that the caller now holds.
pub(super) struct Taken {
    pub item: Arc<Item>,
    pub board: Board,
    /// Its leases and any warnings.
    pub records: Vec<Record>,
}

fn checkout(call: &Call) -> String {
    call.workspace().root().to_string_lossy().into_owned()
}

/// Takes the item that the call names, or the best one. `admit` may still refuse it.
pub(super) fn take(
    call: &Call,
    agent: &str,
    admit: impl FnOnce(&Ledger, &Item) -> Result<()>,
) -> Result<Result<Taken, Answer>> {
    let home = site::home(call);
    let coord = Coord::open(&home)?;
    let picker = Picker {
        coord: &coord,
        agent,
        checkout: checkout(call),
        lease_ttl: call.workspace().config().swarm.lease_ttl,
        scopes: &|item| lease::scopes_of(call, item),
    };
    desk::will_need_graph(call)?;
    let mut ledger = desk::ledger(call)?;
    picker.sweep(ledger.board(), |item| {
        Worktree::of(&home.root, item).is_some_and(|open| !open.agent.is_empty())
    })?;
    let named = desk::named_item(call, ledger.board())?;
    let pick = match &named {
        Some(item) => picker.take(&mut ledger, item)?,
        None => picker.next(&mut ledger)?,
    };
    let (item, scopes) = match pick {
        Pick::Taken(item, scopes) => (item, scopes),
        Pick::Barred(leases) if named.is_some() => {
            return Ok(Err(lease::conflicts(ledger.board(), &leases)));
        }
        Pick::Barred(leases) => {
            let board = ledger.board();
            let count = |state| board.open().filter(|item| item.state == state).count();
            let idle = format!(
                "nothing to pick: approved={} active={}",
                count(State::Approved),
                count(State::Active)
            );
            let held = leases
                .iter()
                .map(|lease| Record::warning_of(&lease::conflict(board, lease)));
            return Ok(Err([Record::ok(idle)].into_iter().chain(held).collect()));
        }
    };
    if let Err(refusal) = admit(&ledger, &item) {
        if named.is_none_or(|before| before.agent.is_empty()) {
            schedule::let_go(&coord, ledger.board(), &item.id)?;
        }
        return Err(refusal);
    }
    report(call).record(&mut ledger, &item)?;
    let receipt = desk::commit(call, ledger)?;
    let mut records = lease::granted(call, &receipt.board, &coord, agent, &scopes)?;
    records.extend(receipt.warnings.iter().map(Record::warning_of));
    Ok(Ok(Taken {
        item,
        board: receipt.board,
        records,
    }))
}

impl Taken {
    /// The brief, with the leases after its first line.
    pub fn answer(self, call: &Call) -> Result<Answer> {
        let mut answer = brief::brief(call, &self.board, &self.item)?;
        answer.records.splice(1..1, self.records);
        Ok(answer)
    }
}

pub(super) fn pick(call: &Call) -> Result<Answer> {
    let mut taken = match take(call, &site::require_agent(call)?, |_, _| Ok(()))? {
        Ok(taken) => taken,
        Err(answer) => return Ok(answer),
    };
    if let Some(worktree) = Worktree::of(&site::home(call).root, &taken.item.id) {
        let hint = "an earlier attempt left a worktree; `work op=start` goes on in it";
        taken
            .records
            .push(Record::warning("WORKTREE", worktree.root().display(), hint));
    }
    let reviewed = Worktree::of(&site::home(call).root, &taken.item.reviews);
    taken
        .records
        .extend(reviewed.map(|worktree| views::worktree_record(&taken.board, &worktree)));
    taken.answer(call)
}

/// The active item that the caller may report on.
fn held(call: &Call, ledger: &Ledger) -> Result<Arc<Item>> {
    let agent = site::require_agent(call)?;
    let item = subject(call, ledger.board(), &agent)?;
    require_holder(call, ledger.board(), &item, &item.agent, &agent)?;
    if item.state != State::Active {
        return Err(ledger.refusal(
            "STATE",
            &item,
            format!("it is {}, not active", item.state),
            "pick it first",
        ));
    }
    Ok(item)
}

pub(super) fn progress(call: &Call, op: &str) -> Result<Answer> {
    let percent = call.args.number("percent");
    if percent.is_some_and(|percent| percent > 100) {
        return Err(Error::argument(
            "percent",
            "it is over 100",
            "give 0 to 100",
        ));
    }
    let (coord, mut ledger) = (Coord::open(&site::home(call))?, desk::ledger(call)?);
    let item = held(call, &ledger)?;
    let before = coord.picks()?.remove(&item.id).unwrap_or_default();
    let progress = Progress {
        checkout: checkout(call),
        percent: percent.map_or(before.percent, |percent| percent as u32),
        note: call.args.text("note").map_or(before.note, str::to_owned),
        paused: if op == "progress" {
            before.paused
        } else {
            op == "pause"
        },
    };
    report(call).record(&mut ledger, &item)?;
    coord.set_progress(&item.id, &progress)?;
    Ok(views::progress_record(&desk::commit(call, ledger)?.board, &item, &progress).into())
}

/// The items that can be picked now that `id` is done.
pub(super) fn unlocked(board: &Board, id: &str) -> Vec<Record> {
    let items = Dependencies::new(board).unlocked_by(id);
    items
        .into_iter()
        .map(|item| item_record(board, item))
        .collect()
}

/// Ends a pick: `done`, `fail` or `release`.
pub(super) fn end(call: &Call, op: &str) -> Result<Answer> {
    let (report, mut ledger) = (report(call), desk::ledger(call)?);
    let item = held(call, &ledger)?;
    report.record(&mut ledger, &item)?;
    let changed = match op {
        "release" => vec![ledger.requeue(&item.id, false, report.note)?],
        "fail" => gates::fail(&mut ledger, &item, call.args.require("note")?)?,
        _ if Worktree::of(&site::home(call).root, &item.id).is_some() => {
            return Err(ledger.refusal(
                "WORKTREE",
                &item,
                "its code has not landed",
                "use `work op=submit`, or abort",
            ));
        }
        _ => vec![ledger.shift(&item.id, State::Done, report.note)?],
    };
    let receipt = desk::commit(call, ledger)?;
    let mut answer = desk::outcome(&receipt, changed.iter().map(|item| &item.id));
    if op == "done" {
        answer.section("unlocks", unlocked(&receipt.board, &item.id));
    }
    Ok(answer)
}

pub(super) fn recover(call: &Call) -> Result<Answer> {
    let (coord, mut ledger) = (Coord::open(&site::home(call))?, desk::ledger(call)?);
    let ttl = call
        .args
        .number("ttl")
        .map_or(call.workspace().config().swarm.agent_ttl, |ttl| ttl as u64);
    let only = desk::named_item(call, ledger.board())?;
    let mut stale = schedule::stale_picks(ledger.board(), Some(&coord), ttl)?;
    stale.retain(|(item, _)| only.as_ref().is_none_or(|only| only.id == item.id));
    if !call.args.flag("apply") {
        let mut answer: Answer = stale
            .iter()
            .map(|(item, age)| views::stale_record(ledger.board(), item, *age))
            .collect();
        answer.push(Record::ok(format_args!(
            "dry run: apply=true would free {} picks",
            stale.len()
        )));
        return Ok(answer);
    }
    for (item, age) in &stale {
        ledger.requeue(
            &item.id,
            true,
            &format!("taken back from {}, silent for {age}s", item.agent),
        )?;
    }
    let mut answer = desk::outcome(
        &desk::commit(call, ledger)?,
        stale.iter().map(|(item, _)| &item.id),
    );
    answer.push(Record::ok(format_args!("freed {} picks", stale.len())));
    Ok(answer)
}

pub(super) fn set(call: &Call) -> Result<Answer> {
    let mut ledger = desk::ledger(call)?;
    let priority = call
        .args
        .number("priority")
        .map(|priority| i32::try_from(priority).unwrap_or(i32::MAX));
    let needs = (!call.args.list("needs").is_empty())
        .then(|| desk::ids(call, ledger.board(), "needs"))
        .transpose()?;
    if priority.is_none() && needs.is_none() {
        return Err(Error::argument(
            "op",
            "nothing to set",
            "give `priority` or `needs`; needs=- clears them",
        ));
    }
    let item = ledger.amend(call.args.require("item")?, |item| {
        item.priority = priority.unwrap_or(item.priority);
        item.needs = needs.unwrap_or(std::mem::take(&mut item.needs));
    })?;
    Ok(desk::outcome(&desk::commit(call, ledger)?, [&item.id]))
}

/// `gate`, `approve`, `deny` and `review`.
pub(super) fn hold_back(call: &Call, op: &str) -> Result<Answer> {
    let agent = site::require_agent(call)?;
    let (note, mut ledger) = (report(call).note, desk::ledger(call)?);
    let item = subject(call, ledger.board(), &agent)?;
    let changed = match op {
        "review" => gates::request_review(&mut ledger, &item, note)?,
        "gate" => gates::set_approval(&mut ledger, &item, "requested", &agent, note)?,
        "approve" => gates::set_approval(&mut ledger, &item, "approved", &agent, note)?,
        _ => gates::set_approval(&mut ledger, &item, "denied", &agent, note)?,
    };
    let mut answer = desk::outcome(&desk::commit(call, ledger)?, [&changed.id]);
    answer
        .extend((op != "review").then(|| Record::other("field", ["approval"], &changed.approval)));
    Ok(answer)
}
