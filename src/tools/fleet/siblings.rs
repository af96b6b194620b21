//! What a call owes the other agents, and what it hears from them.

use super::site::{PROCESS_NAME, agent, contexts_at, home};
use super::views::news_record;
use crate::error::Result;
use crate::rules::{self, Spec};
use crate::swarm::worktree::Worktree;
use crate::swarm::{Coord, News, Scope, schedule};
use crate::tools::lifecycle::budget;
use crate::tools::{Call, Record};
use crate::work::{Board, Item, Ledger, Receipt};
use crate::workspace::disk;

/// How much news rides on one result.
const RIDING: usize = 8;

/// Counts the call as a heartbeat, and gives what siblings did since the caller's last one.
pub(super) fn unheard_news(call: &Call) -> Result<Vec<Record>> {
    let options = call.service.options();
    let Some(agent) = agent(call).filter(|agent| options.resident || *agent != *PROCESS_NAME)
    else {
        return Ok(Vec::new());
    };
    // A lone reader is not made to pay for coordination, nor a tree whose cache lies elsewhere.
    let joins = (call.agent().is_some() || call.tool == "swarm") && options.cache_dir.is_none();
    let home = home(call);
    let Some(coord) = (if joins {
        Some(Coord::open(&home)?)
    } else {
        Coord::existing(&home)?
    }) else {
        return Ok(Vec::new());
    };
    let mut news = coord.check_in(&agent)?;
    if call.tool == "swarm" {
        return Ok(Vec::new());
    }
    news.sort_by_key(|news| (news.is_lesson(), news.seq));
    let mut shown = news.split_off(news.len().saturating_sub(RIDING));
    shown.sort_by_key(|news| news.seq);
    let rest = (!news.is_empty())
        .then(|| budget::more(news.len(), "news: see `swarm` or `find scope=history`"));
    Ok(shown.into_iter().map(news_record).chain(rest).collect())
}

/// Ends the picks of the items that the staged changes take out of `active`. This happens under
/// the ledger's lock, so that it cannot hit the next pick of the same item.
pub fn end_picks(call: &Call, ledger: &Ledger) -> Result<()> {
    let moves = ledger
        .events()
        .iter()
        .filter(|event| event.kind() == "move");
    let ends = |to: &str, from: &str| {
        to != "active"
            && (from == "active"
                || matches!(to, "done" | "archived" | "rejected")
                || from == "blocked")
    };
    let ended: Vec<_> = moves
        .filter(|event| ends(event.text("to"), event.text("fr")))
        .collect();
    let home = home(call);
    let coord = if ended.is_empty() {
        None
    } else {
        Coord::existing(&home)?
    };
    for event in ended {
        let id = event.text("id");
        if let Some(mut worktree) = Worktree::of(&home.root, id) {
            // Code that has yet to land keeps its leases.
            if matches!(event.text("to"), "done" | "archived" | "blocked") {
                continue;
            }
            worktree.agent.clear();
            worktree.save()?;
        }
        coord
            .iter()
            .try_for_each(|coord| schedule::let_go(coord, ledger.board(), id))?;
    }
    Ok(())
}

/// Tells the siblings what a commit did. It is made by now, so a failure here is only a warning.
pub fn announce(call: &Call, receipt: &mut Receipt) {
    let news: Vec<_> = receipt
        .events
        .iter()
        .filter_map(|event| News::of(event, &receipt.board))
        .collect();
    let publish = || Coord::open(&home(call))?.publish(&agent(call).unwrap_or_default(), &news);
    if !news.is_empty() {
        receipt.warnings.extend(publish().err());
    }
}

/// Refuses to start on an item that another agent has leased.
pub fn require_unleased(call: &Call, board: &Board, item: &Item) -> Result<()> {
    let leases = Coord::leases_at(&home(call))?;
    let (agent, scope) = (
        agent(call).unwrap_or_default(),
        [Scope::Item(item.id.clone())],
    );
    match leases.iter().find(|lease| lease.bars(&agent, &scope)) {
        Some(lease) => Err(super::lease::conflict(board, lease)),
        None => Ok(()),
    }
}

/// A rule number that no sibling has had, in whichever worktree.
pub(super) fn rule_number(call: &Call, stem: &str, next: u64) -> Result<u64> {
    let home = home(call);
    Coord::open(&home)?.rule_number(stem, next, || {
        let worktrees = Worktree::all(&home.root)
            .into_iter()
            .filter(Worktree::is_usable);
        let roots = worktrees
            .map(|worktree| worktree.root())
            .chain([home.root.clone()]);
        let mut highest = 0;
        for root in roots.filter(|root| root != call.workspace().root()) {
            for dir in contexts_at(call, &root)? {
                // Read without the lock: two writers that waited for each other's would wait for ever.
                let stored = disk::read_stored(&root, &rules::spec::path(&dir));
                let text = String::from_utf8_lossy_owned(stored.ok().flatten().unwrap_or_default());
                let specs = Spec::parse(&dir, &text)
                    .map(|spec| spec.rules)
                    .unwrap_or_default();
                let numbers = specs.iter().filter_map(|rule| rules::id::split(&rule.id));
                highest = numbers
                    .filter(|(own, _)| *own == stem)
                    .map(|(_, number)| number)
                    .fold(highest, u64::max);
            }
        }
        Ok(highest)
    })
}
