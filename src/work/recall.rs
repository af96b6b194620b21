//! Searches the items, the rejections and the history.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::sync::Arc;

use super::board::Board;
use super::id::{self, Kind};
use super::item::Item;
use crate::workspace::journal::Event;
use crate::workspace::search::{Hit, Query, TITLE_AND_BODY};

/// The fields of an event that hold words, besides its title.
const TEXT_FIELDS: [&str; 9] = [
    "note", "body", "txt", "rule", "node", "ctx", "dec", "cons", "ev",
];
const LIST_FIELDS: [&str; 5] = ["tg", "ap", "files", "cmds", "tests"];

fn event_words(event: &Event) -> [Cow<'_, str>; 2] {
    let texts = TEXT_FIELDS.iter().map(|key| event.text(key));
    let lists = LIST_FIELDS.iter().flat_map(|key| event.list(key));
    let mut body = String::with_capacity(event.line().len());
    body.extend(texts.chain(lists).flat_map(|text| [text, " "]));
    body.push_str(summary(event));
    [event.text("ti").into(), body.into()]
}

/// The Go implementation archived most items with this in place of their body.
fn summary(event: &Event) -> &str {
    if event.text("body").is_empty() {
        event.text("sum")
    } else {
        ""
    }
}

/// An item where it lives.
enum Stored<'a> {
    Open(&'a Item),
    Closed(&'a Event),
}

impl<'a> Stored<'a> {
    fn all(board: &'a Board) -> impl Iterator<Item = Self> {
        let closed = board.closings().map(|closing| Self::Closed(&closing.event));
        board.open().map(|item| Self::Open(item)).chain(closed)
    }

    fn id(&self) -> &'a str {
        match self {
            Self::Open(item) => &item.id,
            Self::Closed(event) => event.text("id"),
        }
    }

    fn words(&self) -> [Cow<'_, str>; 2] {
        match self {
            Self::Open(item) => {
                let texts = [
                    &item.body,
                    &item.context,
                    &item.decision,
                    &item.consequences,
                ];
                let texts: Vec<&str> = texts
                    .into_iter()
                    .chain(&item.targets)
                    .map(String::as_str)
                    .collect();
                [item.title.as_str().into(), texts.join(" ").into()]
            }
            Self::Closed(event) => event_words(event),
        }
    }
}

/// The items of one kind, or of all, that match `query`, and whether each has all its words.
/// An empty query lists them: open ones first, newest first.
pub fn items<'a>(
    board: &'a Board,
    kind: Option<Kind>,
    query: &str,
) -> impl Iterator<Item = (Arc<Item>, bool)> + use<'a> {
    let fits = |id: &str| kind.is_none() || Kind::of_id(id) == kind;
    let stored = Stored::all(board).filter(|stored| fits(stored.id()));
    let named = if id::is_prefix(query.trim()) {
        board.matching(query)
    } else {
        Vec::new()
    };
    let found: Vec<(&str, bool)> = if query.trim().is_empty() {
        let mut all: Vec<_> = stored.collect();
        all.sort_by_cached_key(|stored| {
            Reverse((matches!(stored, Stored::Open(_)), id::digits(stored.id())))
        });
        all.iter().map(|stored| (stored.id(), true)).collect()
    } else if !named.is_empty() {
        named
            .into_iter()
            .filter(|id| fits(id))
            .map(|id| (id, true))
            .collect()
    } else {
        let hits = Query::new(query).rank(stored, TITLE_AND_BODY, Stored::words);
        hits.iter()
            .map(|hit| (hit.document.id(), hit.complete))
            .collect()
    };
    found
        .into_iter()
        .filter_map(|(id, complete)| Some((board.item(id)?, complete)))
}

/// The items that read like `text`, the most alike first.
pub fn items_like<'a>(board: &'a Board, text: &str) -> impl Iterator<Item = Arc<Item>> + use<'a> {
    let query = Query::like(text);
    let hits = query
        .rank(Stored::all(board), TITLE_AND_BODY, Stored::words)
        .into_iter();
    hits.filter(move |hit| query.is_alike(hit))
        .filter_map(|hit| board.item(hit.document.id()))
}

/// Of two that match as well, the newer comes first.
fn events<'a>(all: impl Iterator<Item = &'a Arc<Event>>, query: &str) -> Vec<&'a Arc<Event>> {
    let mut events: Vec<_> = all.collect();
    events.sort_by_cached_key(|event| event.time());
    events.reverse();
    let query = query.trim();
    if id::is_prefix(query) && id::digits(query).starts_with('0') {
        let start = query.to_ascii_uppercase();
        events.retain(|event| event.text("id").starts_with(&start));
    } else if !query.is_empty() {
        let hits = Query::new(query).rank(events, TITLE_AND_BODY, |event| event_words(event));
        events = hits.into_iter().map(|hit| hit.document).collect();
    }
    events
}

/// The rejections that match `query`; for an empty one all, the newest first.
pub fn rejections<'a>(board: &'a Board, query: &str) -> Vec<&'a Arc<Event>> {
    events(
        board.rejections().iter().map(|closing| &closing.event),
        query,
    )
}

/// The events that match `query`; for an empty one all, the newest first.
pub fn history<'a>(board: &'a Board, query: &str) -> Vec<&'a Arc<Event>> {
    let repeats_closing = |event: &Event| {
        event.kind() == "move" && matches!(event.text("to"), "rejected" | "archived")
    };
    events(
        board.events().filter(|event| !repeats_closing(event)),
        query,
    )
}

/// The rejections that read like `text`, the most alike first.
pub fn rejections_like<'a>(board: &'a Board, text: &str) -> Vec<&'a Arc<Event>> {
    if board.rejections().is_empty() {
        return Vec::new();
    }
    let query = Query::like(text);
    let all = board
        .rejections()
        .iter()
        .rev()
        .map(|closing| &closing.event);
    let hits = query.rank(all, TITLE_AND_BODY, |event| {
        [
            event.text("ti").into(),
            [event.text("body"), event.text("note")].join(" ").into(),
        ]
    });
    let alike = hits.into_iter().filter(|hit| query.is_alike(hit));
    alike.map(|Hit { document, .. }| document).collect()
}
