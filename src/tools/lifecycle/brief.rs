//! The implementer's brief: all that an agent needs to carry out one item without exploring.

use super::pack::{self, Subject};
use super::records::{event_record, item_record};
use super::{budget, show};
use crate::error::Result;
use crate::tools::{Answer, Call, Record};
use crate::work::{Board, Item, Kind};

/// The least room for the context pack, however long the item's own text is.
const MIN_PACK_BYTES: usize = 2000;

/// What came of an item that another one needed or reviews.
fn outcome(board: &Board, id: &str) -> Vec<Record> {
    let Some(item) = board.item(id) else {
        return vec![Record::NotFound {
            id: id.to_owned(),
            nearest: Vec::new(),
        }];
    };
    let said = [&item.decision, &item.consequences, board.closing_note(id)];
    let mut records = vec![item_record(board, &item)];
    records.extend(said.into_iter().flat_map(Record::lines));
    let evidence = board
        .history(id)
        .iter()
        .rfind(|event| event.kind() == "evidence");
    records.extend(evidence.map(|event| event_record(board, event)));
    records
}

/// The item whole, the outcomes of what it needed, its earlier attempts, and its context pack.
pub fn brief(call: &Call, board: &Board, item: &Item) -> Result<Answer> {
    let budget = budget::room(call);
    let mut answer: Answer = show::whole(board, item).into();
    let mut needs = item.needs.clone();
    if let Some(parent) = board.item(&item.parent) {
        // What was decided for the whole holds for each part.
        let decisions = parent
            .needs
            .iter()
            .filter(|id| Kind::of_id(id) == Some(Kind::Adr));
        needs.extend(decisions.filter(|id| !item.needs.contains(id)).cloned());
        let records = [item_record(board, &parent)]
            .into_iter()
            .chain(Record::lines(&parent.body));
        answer.section(
            "parent",
            budget::fit(records.collect(), budget / 8, "get the parent"),
        );
    }
    let outcomes = needs.iter().flat_map(|id| outcome(board, id)).collect();
    answer.section("needs", budget::fit(outcomes, budget / 3, "get the needs"));
    let reviewed = board.item(&item.reviews);
    answer.section(
        "reviews",
        reviewed
            .iter()
            .flat_map(|item| show::whole(board, item))
            .collect(),
    );
    let moves = board
        .history(&item.id)
        .iter()
        .rev()
        .filter(|event| event.kind() == "move");
    let attempts = moves
        .filter(|event| !event.text("note").is_empty())
        .map(|event| event_record(board, event));
    answer.section(
        "history",
        budget::fit(attempts.collect(), budget / 8, "get it with detail=full"),
    );
    let subject = Subject {
        text: &item.title,
        targets: reviewed
            .as_ref()
            .map_or(&item.targets, |reviewed| &reviewed.targets),
        item: &item.id,
        role: call.args.text("role"),
        depth: pack::DEPTH,
    };
    let room = budget
        .saturating_sub(budget::size(&answer.records))
        .max(MIN_PACK_BYTES);
    answer.append(pack::sections(call, board, &subject, room)?.0);
    Ok(answer)
}
