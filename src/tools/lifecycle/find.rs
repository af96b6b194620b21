//! The scopes of `find` that hold items, rejections and history.

use std::sync::Arc;

use super::desk;
use super::records::{event_record, item_record};
use crate::error::Result;
use crate::tools::{Call, Record, Search};
use crate::work::recall;
use crate::work::{Item, Kind, State, target};
use crate::workspace::journal::{self, Event};
use crate::workspace::paths::is_within;

/// Items share an answer of scope `all` with code and rules.
const SHARED_LIMIT: usize = 3;

pub(super) fn matches(call: &Call, search: &Search) -> Result<Vec<Record>> {
    let kind = Kind::parse(search.scope);
    let is_shared = search.scope == "all";
    let is_ours = match search.scope {
        "all" => {
            !search.query.is_empty() && search.kind.is_none() && !call.service.options().code_only
        }
        scope => kind.is_some() || matches!(scope, "rejection" | "history"),
    };
    if !is_ours {
        return Ok(Vec::new());
    }
    let board = match desk::board(call) {
        Err(error) if is_shared => return Ok(vec![Record::warning_of(&error)]),
        board => board?,
    };

    let limit = if is_shared {
        search.limit.min(SHARED_LIMIT)
    } else {
        search.limit
    };
    let lies_within = |dir: &str, targets: &[&str]| {
        is_within(dir, &search.path)
            || targets
                .iter()
                .any(|name| is_within(target::path_of(name), &search.path))
    };
    let event_fits = |event: &&Arc<Event>| {
        let is_kind = |kind: &str| {
            [event.kind(), event.text("k")]
                .iter()
                .any(|own| own.eq_ignore_ascii_case(kind))
        };
        lies_within(event.dir(), &event.list("tg")) && search.kind.is_none_or(is_kind)
    };
    let item_fits = |(item, _): &(Arc<Item>, bool)| {
        let targets: Vec<_> = item.targets.iter().map(String::as_str).collect();
        let is_state = search
            .kind
            .is_none_or(|state| State::parse(state) == Some(item.state));
        lies_within(&item.dir, &targets) && is_state
    };
    let events = match search.scope {
        "rejection" => recall::rejections(&board, search.query),
        "history" => recall::history(&board, search.query),
        _ => Vec::new(),
    };
    let items = (is_shared || kind.is_some()).then(|| recall::items(&board, kind, search.query));
    let events = events
        .into_iter()
        .filter(event_fits)
        .map(|event| event_record(&board, event));
    let items = items
        .into_iter()
        .flatten()
        .take_while(|(_, has_every_word)| *has_every_word || !is_shared)
        .filter(item_fits)
        .map(|(item, _)| item_record(&board, &item));
    let mut all = events.chain(items);
    let mut records: Vec<_> = all.by_ref().take(limit).collect();
    if search.query.is_empty() && all.next().is_some() {
        records.push(Record::ok(format_args!(
            "the first {limit}; raise k for more"
        )));
    }
    for (dir, journal) in board.journals().filter(|_| !is_shared) {
        records.extend(journal.malformed.first().map(|first| {
            let place = format!("{}:{}", journal::path(dir), first.line);
            let text = format!(
                "{} line(s) were not searched; `check` says why",
                journal.malformed.len()
            );
            Record::warning("MALFORMED", place, text)
        }));
    }
    Ok(records)
}
