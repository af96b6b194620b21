//! The file operations of `work`: `plan`, `export` and `import`.

use crate::error::Result;
use crate::tools::lifecycle::records::item_record;
use crate::tools::lifecycle::{budget, desk, exchange};
use crate::tools::{Answer, Call, Record};
use crate::work::package::{self, Arrival};

pub(super) fn plan(call: &Call) -> Result<Answer> {
    let text = exchange::read_input(call, call.args.require("path")?)?;
    let mut ledger = desk::ledger(call)?;
    let parent = call
        .args
        .text("item")
        .map(|id| ledger.open_parent(id))
        .transpose()?;
    let tasks = ledger.draft_plan(&call.path("path")?, &text, parent.as_deref())?;
    let answer = desk::outcome(
        &desk::commit(call, ledger)?,
        tasks.iter().map(|task| &task.id),
    );
    Ok(budget::summed_up(
        call,
        answer.records,
        "items",
        format!("drafted {} tasks", tasks.len()),
    ))
}

/// Writes every item, or `item` with all below it.
pub(super) fn export(call: &Call) -> Result<Answer> {
    let board = desk::board(call)?;
    let items = match desk::named_item(call, &board)? {
        Some(top) => board.family(&top.id),
        None => board.all().collect(),
    };
    let is_package = |path: &str, text: &str| package::unpack(path, text).is_ok();
    let path = exchange::write_output(call, &package::pack(&board, &items)?, is_package)?;
    Ok(Record::ok(format_args!("{path}: {} items", items.len())).into())
}

pub(super) fn import(call: &Call) -> Result<Answer> {
    let path = call.args.require("path")?;
    let items = package::unpack(path, &exchange::read_input(call, path)?)?;
    let mut ledger = desk::ledger(call)?;
    let arrivals = items
        .into_iter()
        .map(|(item, note)| ledger.import(item, &note))
        .collect::<Result<Vec<_>>>()?;
    ledger.validate()?;
    let board = ledger.board();
    let those = |wanted: Arrival| {
        arrivals
            .iter()
            .filter(move |(_, arrival)| *arrival == wanted)
            .map(|(item, _)| item)
    };
    let differs = "the package holds another version; the one here stays";
    let conflicts = those(Arrival::Conflict)
        .map(|item| Record::warning("CONFLICT", board.short(&item.id), differs));
    let records = conflicts
        .chain(those(Arrival::New).map(|item| item_record(board, item)))
        .collect();
    let [new, same, conflicting] =
        [Arrival::New, Arrival::Same, Arrival::Conflict].map(|arrival| those(arrival).count());
    let verb = match call.args.flag("apply") {
        true => desk::commit(call, ledger).map(|_| "imported")?,
        false => "dry run: apply=true would import",
    };
    Ok(budget::summed_up(
        call,
        records,
        "items",
        format!("{verb} new={new} same={same} conflicts={conflicting}"),
    ))
}
