//! Packages: whole items in a JSON file, to carry them to another workspace.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::board::Board;
use super::id::{self, Kind};
use super::item::{FIELDS, Item};
use super::ledger::Ledger;
use super::state::State;
use crate::error::{Error, Result};
use crate::workspace::front_matter::{self, SCHEMA};
use crate::workspace::text::one_line;

const PACKAGE_KIND: &str = "items";

#[derive(Serialize, Deserialize)]
struct Package {
    schema: String,
    kind: String,
    items: Vec<Packed>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Packed {
    id: String,
    title: String,
    dir: String,
    header: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    unknown: Vec<String>,
    body: String,
    /// Why a closed item was closed.
    #[serde(skip_serializing_if = "String::is_empty")]
    note: String,
}

/// What an import does with an item.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Arrival {
    New,
    Same,
    /// Another item with its ID is here, and stays.
    Conflict,
}

/// An item as it travels: a pick means nothing elsewhere.
fn unpicked(item: &Item) -> Item {
    let mut item = item.clone();
    if !std::mem::take(&mut item.agent).is_empty() {
        item.state = State::Approved;
    }
    item
}

/// The package that holds `items`.
pub fn pack(board: &Board, items: &[Arc<Item>]) -> Result<String> {
    let packed = items.iter().map(|item| unpicked(item)).map(|item| Packed {
        header: item
            .header()
            .map(|(key, value)| (key.to_owned(), value))
            .collect(),
        note: board
            .closing(&item.id)
            .map_or("", |closing| closing.event.text("note"))
            .to_owned(),
        id: item.id,
        title: item.title,
        dir: item.dir,
        unknown: item.unknown,
        body: item.body,
    });
    let package = Package {
        schema: SCHEMA.into(),
        kind: PACKAGE_KIND.into(),
        items: packed.collect(),
    };
    Ok(serde_json::to_string_pretty(&package).map_err(Error::internal)? + "\n")
}

/// The items in `text`, the content of `path`, each with its closing note.
pub fn unpack(path: &str, text: &str) -> Result<Vec<(Item, String)>> {
    let refuse = |cause: String| {
        Error::refusal("PACKAGE", cause, "use a file that `work op=export` wrote").about(path)
    };
    let package: Package = serde_json::from_str(text.trim_start_matches('\u{feff}'))
        .map_err(|error| refuse(format!("this is no package of items: {error}")))?;
    front_matter::check_schema(path, &package.schema)?;
    if package.kind != PACKAGE_KIND {
        return Err(refuse(format!("it holds {}, not items", package.kind)));
    }
    let read = |packed: Packed| {
        let kind = Kind::of_id(&packed.id).filter(|_| id::is_whole(&packed.id));
        let mut item = Item {
            kind: kind.ok_or_else(|| refuse(format!("`{}` is no item ID", packed.id)))?,
            id: packed.id.to_ascii_uppercase(),
            title: packed.title,
            dir: packed.dir,
            unknown: packed.unknown,
            body: packed.body,
            ..Item::default()
        };
        for (key, value) in packed.header {
            match FIELDS.iter().find(|field| field.key == key) {
                Some(field) => (field.set)(&mut item, &value).ok_or_else(|| {
                    refuse(format!("`{value}` is no valid {key} of {}", packed.id))
                })?,
                None => item.unknown.push(one_line(&format!("{key}: {value}"))),
            }
        }
        item.normalise();
        Ok((unpicked(&item), packed.note))
    };
    package.items.into_iter().map(read).collect()
}

impl Ledger {
    /// Adds an item from a package, unless its ID is taken.
    pub fn import(&mut self, mut item: Item, note: &str) -> Result<(Arc<Item>, Arrival)> {
        if let Some(here) = self.board.item(&item.id) {
            item.dir.clone_from(&here.dir);
            let is_same = unpicked(&here) == item;
            return Ok((
                here,
                if is_same {
                    Arrival::Same
                } else {
                    Arrival::Conflict
                },
            ));
        }
        item.dir = self.context_for(&item.dir).to_owned();
        let closing = match item.state {
            State::Archived => "archive",
            State::Rejected => "reject",
            _ => return Ok((self.create(item)?, Arrival::New)),
        };
        self.close(&item, item.to_event(closing).with("note", note))?;
        Ok((Arc::new(item), Arrival::New))
    }
}
