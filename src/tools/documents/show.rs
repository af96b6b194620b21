//! Cards in `get`: the cards asked for, those around them, and a card's commits.

use rustc_hash::FxHashSet;

use super::{card_record, link_record, node_record, not_found, ties};
use crate::documents::{Card, Plan, history};
use crate::error::Result;
use crate::tools::{Answer, Call, Detail, Record};

pub(super) const LOG_PREFIX: &str = "log:";

/// The cards asked for come whole unless `detail` is none, and those around them if it is full.
pub(super) fn cards(call: &Call, handles: &[String]) -> Result<Answer> {
    let plan = super::plan(call)?;
    let (mut answer, mut asked, mut seen) = (Answer::default(), Vec::new(), FxHashSet::default());
    for handle in handles.iter().filter(|handle| seen.insert(*handle)) {
        match plan.get(handle) {
            Some(card) => asked.push(card),
            None => answer.append(not_found(&plan, handle)),
        }
    }
    let depth = call.args.number("depth").unwrap_or(0);
    let around = plan.around(&asked, depth);
    for (cards, is_whole) in [
        (&asked, call.detail() != Detail::None),
        (&around, call.detail() == Detail::Full),
    ] {
        answer.extend(cards.iter().flat_map(|card| {
            if is_whole {
                whole(card)
            } else {
                vec![card_record(card)]
            }
        }));
    }
    let faults = asked.iter().chain(&around).flat_map(|card| &card.broken);
    answer.extend(faults.map(Record::warning_of));
    if depth == 0 && call.detail() == Detail::None {
        return Ok(answer);
    }
    // The edges of the outermost ring lead beyond what was asked for.
    let mut inner = asked.clone();
    inner.extend(plan.around(&asked, depth.saturating_sub(1)));
    answer.extend(edges(&plan, &inner));
    answer.extend(ties::code_of(call, &inner, depth > 0)?);
    Ok(answer)
}

fn whole(card: &Card) -> Vec<Record> {
    let node = node_record(
        &card.handle,
        "card",
        &card.path,
        card.text.trim_end().lines().count(),
        String::new(),
    );

    [node]
        .into_iter()
        .chain(Record::lines(card.text.trim_start_matches('\u{feff}')))
        .collect()
}

/// One edge for each card that one of `cards` is connected to.
fn edges(plan: &Plan, cards: &[&Card]) -> Vec<Record> {
    let mut pairs = FxHashSet::default();
    let connections = cards.iter().flat_map(|card| plan.connections(card));
    connections
        .filter(|it| {
            pairs.insert((
                (&it.from.handle).min(&it.to.handle),
                (&it.from.handle).max(&it.to.handle),
            ))
        })
        .map(|it| link_record(it.from, &it.to.handle, it.link.line))
        .collect()
}

/// A deleted card has a log too.
pub(super) fn log(call: &Call, handle: &str) -> Result<Answer> {
    let plan = super::plan(call)?;
    let path = plan.get(handle).map_or_else(
        || crate::documents::handle::path_of(handle),
        |card| card.path.clone(),
    );
    let is_handle = crate::documents::handle::is_valid(handle);
    let commits = if is_handle {
        history::log(&call.workspace().git(), &path)?
    } else {
        Vec::new()
    };
    Ok(match (commits.is_empty(), plan.get(handle)) {
        (true, None) => not_found(&plan, handle),
        (true, Some(_)) => Record::ok(format_args!("{handle} is not committed yet")).into(),
        (false, _) => commits
            .into_iter()
            .map(|(subject, summary)| Record::History { subject, summary })
            .collect(),
    })
}
