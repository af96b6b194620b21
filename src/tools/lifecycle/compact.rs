//! The `compact` tool: archives what is done, folds the journals, and points at twin rules.

use super::records::item_record;
use super::{budget, desk};
use crate::error::Result;
use crate::rules::{Rules, twins};
use crate::tools::{Access, Answer, Call, Param, Record, Tool};
use crate::work::{Item, State};
use crate::workspace::paths::is_within;

pub(super) const TOOL: Tool = Tool {
    name: "compact",
    description: "Archive done items and fold journal noise. A dry run unless apply.",
    params: &[Param::text("path", ""), Param::flag("apply", "")],
    access: Access::Writes,
    destructive: false,
    paged: false,
    run,
};

fn run(call: &Call) -> Result<Answer> {
    let path = call.path("path")?;
    let mut ledger = desk::ledger(call)?;
    let rules = Rules::load(ledger.transaction())?;
    let archived = ledger.archive_done(&path)?;
    let folded = ledger.fold_journals(&path)?;
    let events: usize = folded.iter().map(|(_, count)| count).sum();
    let summary =
        |archive, fold| format!("{archive} {} items, {fold} {events} events", archived.len());
    let (mut answer, summary) = if call.args.flag("apply") {
        let ids = archived.iter().map(|item| &item.id);
        (
            desk::outcome(&desk::commit(call, ledger)?, ids),
            summary("archived", "folded"),
        )
    } else {
        let (board, warnings) = (
            ledger.board(),
            ledger.warnings().iter().map(Record::warning_of),
        );
        let still_done = |item: &Item| Item {
            state: State::Done,
            ..item.clone()
        };
        let items = archived
            .iter()
            .map(|item| item_record(board, &still_done(item)));
        (
            items.chain(warnings).collect(),
            summary("dry run: apply=true would archive", "and fold"),
        )
    };
    answer.extend(folded.iter().map(|(dir, count)| Record::Compaction {
        dir: dir.clone(),
        reason: "journal".into(),
        count: *count,
    }));
    let specs = rules.specs().filter(|spec| is_within(&spec.dir, &path));
    answer.extend(specs.flat_map(twins).map(|(first, twin)| {
        Record::warning(
            "MERGE",
            &twin.id,
            format!(
                "reads much like {}; if they say the same, retire one",
                first.id
            ),
        )
    }));
    Ok(budget::summed_up(call, answer.records, "records", summary))
}
