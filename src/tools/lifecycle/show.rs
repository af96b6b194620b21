//! `get` on items, and the items that end an answer about code.

use super::pack::{self, Subject};
use super::records::{event_record, item_record};
use super::{budget, desk};
use crate::error::Result;
use crate::tools::{Answer, Call, Detail, Reach, Record};
use crate::work::needs::Dependencies;
use crate::work::target::Footprint;
use crate::work::{Board, Item, id};
use crate::workspace::journal::Event;
use crate::workspace::paths;

/// How many items follow an answer about code.
const FOLLOWING: usize = 8;
const MORE_ITEMS: &str = "items: see `state`";

pub(super) fn is_item(call: &Call, given: &str) -> Result<bool> {
    let digits = id::digits(given);
    let is_shaped =
        id::is_prefix(given) || (digits == given && id::is_prefix(&format!("T-{given}")));
    if !is_shaped || !digits.starts_with(|first: char| first.is_ascii_digit()) {
        return Ok(false);
    }
    let is_long = digits != given && (digits.len() > 8 || id::is_whole(given));
    Ok(is_long || !desk::board(call)?.matching(given).is_empty())
}

/// An item with its fields and its body.
pub(super) fn whole(board: &Board, item: &Item) -> Vec<Record> {
    let mut records = vec![item_record(board, item)];
    for (key, value) in item
        .header()
        .filter(|(key, _)| !matches!(*key, "kind" | "state"))
    {
        let value = match key {
            "parent" | "refs" | "needs" | "reviews" => value
                .split(", ")
                .map(|id| board.short(id))
                .collect::<Vec<_>>()
                .join(" "),
            _ => value,
        };
        records.push(Record::other("field", [key], value));
    }
    if item.state.is_closed() && !board.closing_note(&item.id).is_empty() {
        records.push(Record::other(
            "field",
            ["note"],
            board.closing_note(&item.id),
        ));
    }
    records.extend(Record::lines(&item.body));
    records
}

fn one(call: &Call, board: &Board, item: &Item) -> Result<Answer> {
    if call.detail() == Detail::None {
        return Ok(item_record(board, item).into());
    }
    let mut answer: Answer = whole(board, item).into();
    let history = board.history(&item.id);
    let listed = |items: Vec<&Item>| {
        items
            .into_iter()
            .map(|item| item_record(board, item))
            .collect()
    };
    let needs: Vec<_> = item.needs.iter().filter_map(|id| board.item(id)).collect();
    answer.section("needs", listed(needs.iter().map(|item| &**item).collect()));
    answer.section(
        "children",
        listed(board.children(&item.id).map(|item| &**item).collect()),
    );
    if item.state.is_pending() {
        answer.section(
            "unlocks",
            listed(Dependencies::new(board).unlocked_by(&item.id)),
        );
    }
    if call.detail() == Detail::Full {
        let earlier_body = |event: &Event| match event.kind() {
            "revise" => Record::lines(event.text("body")).collect(),
            _ => Vec::new(),
        };
        let told = history
            .iter()
            .map(|event| [vec![event_record(board, event)], earlier_body(event)].concat());
        answer.section("history", told.flatten().collect());
    }
    if let Some(depth) = call.args.number("depth").filter(|depth| *depth > 0) {
        let subject = Subject {
            text: &item.title,
            targets: &item.targets,
            item: &item.id,
            role: None,
            depth,
        };
        answer.append(pack::sections(call, board, &subject, call.first_page_bytes())?.0);
    }
    Ok(answer)
}

pub(super) fn items(call: &Call, ids: &[&str]) -> Result<Answer> {
    let board = desk::board(call)?;
    let mut answer = Answer::default();
    for &given in ids {
        answer.append(match board.resolve(given) {
            Ok(item) => one(call, &board, &item)?,
            Err(error) if error.subject != given => error.into(),
            Err(_) => {
                let matching = board
                    .matching(given)
                    .into_iter()
                    .take(FOLLOWING)
                    .map(|id| board.short(id));
                let near = Some(matching.collect::<Vec<_>>()).filter(|ids| !ids.is_empty());
                let nearest = near
                    .unwrap_or_else(|| board.nearest(given))
                    .into_iter()
                    .map(str::to_owned)
                    .collect();
                Answer::not_found(given, nearest)
            }
        });
    }
    Ok(answer)
}

/// Whether an item targets the code of `reach`, or is filed in one of its folders.
fn bears_on(reach: &Reach) -> impl Fn(&Item) -> bool {
    let footprint = Footprint::new(reach.symbols(), &reach.paths);
    move |item| {
        reach
            .paths
            .iter()
            .any(|path| paths::is_within(&item.dir, path))
            || item.targets.iter().any(|target| footprint.meets(target))
    }
}

/// The open items that bear on `reach`, the furthest along first, but for the item `except`.
pub(super) fn bearing_on(board: &Board, reach: &Reach, except: &str) -> Vec<Record> {
    let bears = bears_on(reach);
    let mut items: Vec<_> = board
        .open()
        .filter(|item| bears(item) && item.id != except)
        .collect();
    items.sort_by_key(|item| (!item.state.is_pending(), std::cmp::Reverse(item.state)));
    let mut records: Vec<_> = items
        .iter()
        .take(FOLLOWING)
        .map(|item| item_record(board, item))
        .collect();
    if items.len() > FOLLOWING {
        records.push(budget::more(items.len() - FOLLOWING, MORE_ITEMS));
    }
    records
}

/// Whether [`bearing_on`] gave this record.
pub(super) fn is_listing(record: &Record) -> bool {
    match record {
        Record::Other { text, .. } => text == MORE_ITEMS,
        other => matches!(other, Record::Item { .. }),
    }
}

/// The items that end an answer of `get`. A pack lists them itself, from the board that it has.
pub(super) fn items_on(call: &Call, reach: &Reach) -> Result<Vec<Record>> {
    let is_wanted = call.tool == "get" && !call.service.options().code_only;
    if is_wanted
        && desk::at_home(call, |call| {
            Board::any_open(&call.files()?, bears_on(reach))
        })?
    {
        return Ok(bearing_on(&desk::board(call)?, reach, ""));
    }
    Ok(Vec::new())
}
