//! A work item, and how its fields appear in a `work.md` header and in a journal event.

use std::fmt::Display;
use std::str::FromStr;

use super::id::{self, Kind};
use super::state::State;
use crate::workspace::journal::Event;
use crate::workspace::text::one_line;

/// A proposal, task, bug, piece of research or decision. Empty text means "not set".
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Item {
    pub id: String,
    pub title: String,
    /// The context whose files hold it.
    pub dir: String,
    pub kind: Kind,
    pub state: State,
    pub created: String,
    pub parent: String,
    pub refs: Vec<String>,
    pub rounds: u32,
    pub grilled: String,
    pub needs: Vec<String>,
    /// Whether its one override of the round limit is spent.
    pub overridden: bool,
    pub context: String,
    pub decision: String,
    pub consequences: String,
    pub status: String,
    pub targets: Vec<String>,
    /// Higher is picked first.
    pub priority: i32,
    /// Who picked it, for as long as it is active.
    pub agent: String,
    /// How often it went back into the queue after a failure.
    pub retries: u32,
    /// `requested`, or `approved` or `denied` and by whom.
    pub approval: String,
    /// The item that cannot be done before this review is.
    pub reviews: String,
    /// What a tool made it from, such as a plan's todo, so that it is made only once.
    pub origin: String,
    /// Header lines that this release does not know, as they were written.
    pub unknown: Vec<String>,
    pub body: String,
}

/// How a field is stored in a journal event.
#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Text,
    List,
    Number,
    Flag,
}

/// A header key, in the order of writing, and its name in a journal event.
pub(super) struct Field {
    pub key: &'static str,
    short: &'static str,
    shape: Shape,
    pub get: fn(&Item) -> String,
    /// Returns `None` for a value that the field cannot hold.
    pub set: fn(&mut Item, &str) -> Option<()>,
}

macro_rules! field {
    ($key:literal, $short:literal, $name:ident, $shape:ident, $show:expr, $read:expr) => {
        Field {
            key: $key,
            short: $short,
            shape: Shape::$shape,
            get: |item| $show(&item.$name),
            set: |item, text| $read(text).map(|value| item.$name = value),
        }
    };
    ($key:literal, $short:literal, $name:ident, Text) => {
        field!($key, $short, $name, Text, String::clone, read_text)
    };
    ($key:literal, $short:literal, $name:ident, List) => {
        field!($key, $short, $name, List, show_list, read_list)
    };
    ($key:literal, $short:literal, $name:ident, Number) => {
        field!($key, $short, $name, Number, show_unless_zero, read_number)
    };
}

pub(super) const FIELDS: [Field; 20] = [
    field!("kind", "k", kind, Text, Kind::to_string, Kind::parse),
    field!("state", "", state, Text, State::to_string, State::parse),
    field!("created", "crt", created, Text),
    field!("parent", "par", parent, Text, String::clone, read_id),
    field!("refs", "refs", refs, List, show_list, read_ids),
    field!("rounds", "rnd", rounds, Number),
    field!("grilled", "gr", grilled, Text),
    field!("needs", "nd", needs, List, show_list, read_ids),
    field!(
        "override",
        "ov",
        overridden,
        Flag,
        show_unless_zero,
        read_flag
    ),
    field!("context", "ctx", context, Text),
    field!("decision", "dec", decision, Text),
    field!("consequences", "cons", consequences, Text),
    field!("status", "st", status, Text),
    field!("targets", "tg", targets, List),
    field!("priority", "pri", priority, Number),
    field!("agent", "", agent, Text),
    field!("retries", "try", retries, Number),
    field!("approval", "apr", approval, Text),
    field!("reviews", "rvw", reviews, Text, String::clone, read_id),
    field!("origin", "org", origin, Text),
];

fn read_text(text: &str) -> Option<String> {
    Some(text.to_owned())
}

/// An ID counts in any letter case, as it does in a heading.
fn read_id(text: &str) -> Option<String> {
    Some(if id::is_whole(text) {
        text.to_ascii_uppercase()
    } else {
        text.to_owned()
    })
}

fn read_ids(text: &str) -> Option<Vec<String>> {
    read_list(text)?.iter().map(|id| read_id(id)).collect()
}

fn show_list(list: &[String]) -> String {
    list.join(", ")
}

fn read_list(text: &str) -> Option<Vec<String>> {
    let elements = text.split([',', '\n']).map(str::trim);
    let kept = elements.filter(|element| !matches!(*element, "" | "-"));
    Some(kept.map(str::to_owned).collect())
}

fn show_unless_zero<T: Default + PartialEq + Display>(value: &T) -> String {
    if *value == T::default() {
        String::new()
    } else {
        value.to_string()
    }
}

fn read_number<T: Default + FromStr>(text: &str) -> Option<T> {
    if text.is_empty() {
        Some(T::default())
    } else {
        text.parse().ok()
    }
}

fn read_flag(text: &str) -> Option<bool> {
    read_number(&text.to_ascii_lowercase())
}

/// Text as a header can hold it: trimmed lines, none of them blank.
pub fn header_text(text: &str) -> String {
    let lines = text.split(['\r', '\n']).map(str::trim);
    let lines: Vec<_> = lines.filter(|line| !line.is_empty()).collect();
    lines.join("\n")
}

/// Text as a body holds it: LF line ends, and no blank lines around it.
pub fn body_text(text: &str) -> String {
    let text = text.trim_end();
    let blank = &text[..text.len() - text.trim_start().len()];
    let text = &text[blank.rfind('\n').map_or(0, |end| end + 1)..];
    if !text.contains('\r') {
        return text.to_owned();
    }
    let lines: Vec<_> = text
        .split('\n')
        .map(|line| line.trim_end_matches('\r'))
        .collect();
    lines.join("\n")
}

impl Item {
    /// A draft with a fresh ID.
    pub fn new(kind: Kind, title: &str, dir: &str) -> Self {
        let id = id::mint(kind);
        Self {
            created: id::date(&id).unwrap_or_default(),
            id,
            title: title.to_owned(),
            dir: dir.to_owned(),
            kind,
            ..Self::default()
        }
    }

    /// Brings every text into the form in which `work.md` gives it back.
    pub(super) fn normalise(&mut self) {
        self.title = one_line(&self.title);
        self.body = body_text(&self.body);
        for field in &FIELDS {
            let value = header_text(&(field.get)(self));
            (field.set)(self, &value);
        }
    }

    /// The fields that are set, as header keys with their values.
    pub fn header(&self) -> impl Iterator<Item = (&'static str, String)> {
        let fields = FIELDS.iter().map(|field| (field.key, (field.get)(self)));
        fields.filter(|(_, value)| !value.is_empty())
    }

    /// Whether an approval was asked for and not granted.
    pub fn awaits_approval(&self) -> bool {
        !self.approval.is_empty() && !self.approval.to_ascii_lowercase().starts_with("approved")
    }

    /// The outcome in a few words, for want of a note.
    pub fn gist(&self) -> &str {
        match self.kind {
            Kind::Adr => &self.decision,
            _ => self.body.lines().next().unwrap_or_default(),
        }
    }

    /// An event that holds all of the item but its state and agent, so that it can be rebuilt.
    pub fn to_event(&self, kind: &str) -> Event {
        let mut summary = format!("{} {}", self.kind, self.title);
        if let Some(line) = self.body.lines().next() {
            summary = format!("{summary} — {}", &line[..line.floor_char_boundary(400)]);
        }
        let mut event = Event::new(kind)
            .with("id", self.id.as_str())
            .with("ti", self.title.as_str())
            .with("sum", summary)
            .with("body", self.body.as_str());
        for field in FIELDS.iter().filter(|field| !field.short.is_empty()) {
            let value = (field.get)(self);
            event = match field.shape {
                _ if field.key == "created" && id::date(&self.id).as_ref() == Some(&value) => event,
                Shape::Text => event.with(field.short, value),
                Shape::List => event.with(field.short, read_list(&value).unwrap_or_default()),
                Shape::Number => event.with(field.short, value.parse::<i64>().unwrap_or(0)),
                Shape::Flag => event.with(field.short, !value.is_empty()),
            };
        }
        event.with("hdr", self.unknown.clone())
    }

    /// The item that an event holds.
    pub fn from_event(event: &Event, state: State) -> Self {
        let id = event.text("id");
        let mut item = Self {
            id: id.to_owned(),
            title: event.text("ti").to_owned(),
            dir: event.dir().to_owned(),
            kind: Kind::of_id(id).unwrap_or_default(),
            state,
            created: id::date(id).unwrap_or_default(),
            unknown: event.list("hdr").into_iter().map(str::to_owned).collect(),
            body: event.text("body").to_owned(),
            ..Self::default()
        };
        for field in FIELDS.iter().filter(|field| !field.short.is_empty()) {
            let value = match field.shape {
                Shape::Text => event.text(field.short).to_owned(),
                Shape::List => event.list(field.short).join(", "),
                Shape::Number | Shape::Flag => {
                    let value = event.value(field.short);
                    value.map(ToString::to_string).unwrap_or_default()
                }
            };
            if !value.is_empty() {
                (field.set)(&mut item, &value);
            }
        }
        item
    }
}
