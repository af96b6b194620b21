//! How a tool reaches the items, and ends a change to them.

use std::sync::Arc;

use super::records::item_record;
use crate::error::Result;
use crate::tools::{Answer, Call, Record, fleet};
use crate::work::{Board, Item, Ledger, Receipt};

/// Runs `work` in the workspace that holds the items. An item's worktree shares the main
/// checkout's, so that all agents see one queue.
pub fn at_home<T>(call: &Call, work: impl FnOnce(&Call) -> Result<T>) -> Result<T> {
    match fleet::site::own_worktree(call) {
        Some(_) => work(&call.at(&fleet::site::home(call).root)?),
        None => work(call),
    }
}

/// Brings the index up to date ahead of the items. Its walk of the tree then serves both, and
/// nobody waits for the lock during a first index.
pub fn will_need_graph(call: &Call) -> Result<()> {
    call.graph().map(drop)
}

/// The items as they are now.
pub fn board(call: &Call) -> Result<Board> {
    at_home(call, |call| Board::load(&call.files()?))
}

/// The items, locked for a change. End with [`commit`].
pub fn ledger(call: &Call) -> Result<Ledger> {
    at_home(call, |call| {
        Ledger::open(call.transaction()?, call.workspace().config())
    })
}

/// Makes the staged changes, and tells the other agents.
pub fn commit(call: &Call, ledger: Ledger) -> Result<Receipt> {
    fleet::siblings::end_picks(call, &ledger)?;
    let mut receipt = ledger.commit()?;
    fleet::siblings::announce(call, &mut receipt);
    Ok(receipt)
}

/// The items with these IDs as a commit left them, the questions that it opened, and its warnings.
pub fn outcome(receipt: &Receipt, ids: impl IntoIterator<Item = impl AsRef<str>>) -> Answer {
    let board = &receipt.board;
    let items = ids.into_iter().filter_map(|id| board.item(id.as_ref()));
    let mut answer: Answer = items.map(|item| item_record(board, &item)).collect();
    let escalations = receipt
        .events
        .iter()
        .filter(|event| event.kind() == "escalate");
    for adr in escalations.filter_map(|event| board.item(event.text("note"))) {
        answer.extend([item_record(board, &adr), super::decide::need(board, &adr)]);
    }
    answer.extend(receipt.warnings.iter().map(Record::warning_of));
    answer
}

/// The whole IDs that the list argument `name` names.
pub fn ids(call: &Call, board: &Board, name: &str) -> Result<Vec<String>> {
    let mut ids = Vec::new();
    for given in call
        .args
        .list(name)
        .into_iter()
        .flat_map(str::split_whitespace)
        .filter(|id| *id != "-")
    {
        let id = board.resolve(given)?.id.clone();
        if !ids.contains(&id) {
            ids.push(id);
        }
    }
    Ok(ids)
}

/// The item that the argument `item` names, if it is given.
pub fn named_item(call: &Call, board: &Board) -> Result<Option<Arc<Item>>> {
    call.args
        .text("item")
        .map(|id| board.resolve(id))
        .transpose()
}
