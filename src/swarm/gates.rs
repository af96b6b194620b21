//! What stands between an attempt and `done`: failures, reviews and approvals.

use std::sync::Arc;

use crate::error::{Error, Result};
use crate::work::{Item, Kind, Ledger, State};
use crate::workspace::journal::Event;

/// Gives up on an attempt. A review that fails waits for a new bug, which holds its findings.
pub fn fail(ledger: &mut Ledger, item: &Item, note: &str) -> Result<Vec<Arc<Item>>> {
    let mut changed = vec![ledger.requeue(&item.id, true, note)?];
    if let Some(reviewed) = ledger.board().open_item(&item.reviews).cloned() {
        let mut fix = Item::new(
            Kind::Bug,
            &format!("Fix: {}", reviewed.title),
            &reviewed.dir,
        );
        (fix.state, fix.body, fix.priority) = (State::Approved, note.to_owned(), reviewed.priority);
        fix.refs = vec![reviewed.id.clone(), item.id.clone()];
        let fix = ledger.create(fix)?;
        ledger.amend(&item.id, |review| review.needs.push(fix.id.clone()))?;
        changed.push(fix);
    }
    Ok(changed)
}

fn require_unfinished(ledger: &Ledger, item: &Item) -> Result<()> {
    if item.state.is_pending() {
        return Ok(());
    }
    Err(ledger.refusal(
        "STATE",
        item,
        format!("it is already {}", item.state),
        "reopen it first, with `move`",
    ))
}

/// Queues a review, which holds `item` back from `done`.
pub fn request_review(ledger: &mut Ledger, item: &Item, note: &str) -> Result<Arc<Item>> {
    require_unfinished(ledger, item)?;
    let mut review = Item::new(Kind::Task, &format!("Review: {}", item.title), &item.dir);
    (review.state, review.priority) = (State::Approved, item.priority);
    (review.reviews, review.body) = (item.id.clone(), note.to_owned());
    ledger.create(review)
}

/// Asks for an approval (`verdict` is `requested`), or gives one (`approved`, `denied`).
pub fn set_approval(
    ledger: &mut Ledger,
    item: &Item,
    verdict: &str,
    by: &str,
    note: &str,
) -> Result<Arc<Item>> {
    require_unfinished(ledger, item)?;
    let refuse =
        |cause: &str, remedy: &str| -> Error { ledger.refusal("APPROVAL", item, cause, remedy) };
    if verdict != "requested" && item.approval.is_empty() {
        return Err(refuse(
            "no approval was asked for",
            "ask with `work op=gate`, or use `move to=approved`",
        ));
    } else if verdict == "approved" && item.agent == by {
        return Err(refuse(
            "an agent cannot approve its own work",
            "leave it to a person",
        ));
    }
    ledger.record(
        item,
        Event::new("approval")
            .with("op", verdict)
            .with("by", by)
            .with("note", format!("{verdict} {note}").trim()),
    )?;
    ledger.amend(&item.id, |item| {
        item.approval = format!("{verdict} by {by}")
    })
}
