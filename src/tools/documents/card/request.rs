//! Reads what a call asks about each card.

use serde_json::Value;

use crate::documents::{Fields, Patch, handle};
use crate::error::{Error, Result};
use crate::tools::Call;
use crate::tools::documents::handle_named;

/// The arguments that describe one card.
const CARD_ARGUMENTS: [&str; 7] = ["id", "to", "name", "kind", "status", "fields", "body"];

/// What is asked about one card.
pub(super) struct Request {
    pub handle: String,
    pub others: Option<Vec<String>>,
    pub patch: Patch,
}

impl Request {
    /// Reads the call's own arguments, or an entry of `cards`.
    pub fn read(arguments: &Fields) -> Result<Self> {
        let (mut handle, mut others, mut patch) = (String::new(), None, Patch::default());
        for (key, value) in arguments.iter().filter(|(_, value)| *value != "") {
            let wrong = |expected: &str| {
                Error::argument(
                    key,
                    format!("cannot take {:.80}", value.to_string()),
                    format!("give {expected}"),
                )
            };
            let text = |value: &Value| {
                value
                    .as_str()
                    .map(str::to_owned)
                    .ok_or_else(|| wrong("a text"))
            };
            match key.as_str() {
                "id" | "handle" => handle = valid(&text(value)?)?,
                "to" | "connections" => {
                    let listed = value
                        .as_array()
                        .map_or(std::slice::from_ref(value), Vec::as_slice);
                    others = Some(
                        listed
                            .iter()
                            .map(|other| valid(&text(other)?))
                            .collect::<Result<_>>()?,
                    );
                }
                "name" | "kind" | "status" => drop(patch.fields.insert(key.clone(), value.clone())),
                "fields" => patch
                    .fields
                    .extend(value.as_object().ok_or_else(|| wrong("an object"))?.clone()),
                "body" => patch.body = Some(text(value)?),
                _ => {
                    return Err(Error::argument(
                        key,
                        "a card has no such argument",
                        format!("use {}", CARD_ARGUMENTS.join(", ")),
                    ));
                }
            }
        }
        if handle.is_empty() {
            return Err(Error::argument(
                "id",
                "this argument is missing",
                "give a handle such as API-TICKETS",
            ));
        }
        Ok(Self {
            handle,
            others,
            patch,
        })
    }
}

fn valid(given: &str) -> Result<String> {
    let refuse = || {
        Error::argument(
            "id",
            format!("`{given}` is no handle"),
            "give a type and a name in letters, digits and dashes, such as API-TICKETS",
        )
    };
    Some(handle_named(given))
        .filter(|handle| handle::is_valid(handle))
        .ok_or_else(refuse)
}

pub(super) fn requests(call: &Call) -> Result<Vec<Request>> {
    let given = CARD_ARGUMENTS
        .iter()
        .filter_map(|&name| Some((name.to_owned(), call.args.json(name)?.clone())));
    let own: Fields = given.filter(|(_, value)| *value != "").collect();
    let batch = call
        .args
        .json("cards")
        .and_then(Value::as_array)
        .into_iter()
        .flatten()
        .filter_map(Value::as_object);
    let batch: Vec<&Fields> = batch.collect();
    let is_given = batch.is_empty() || own.contains_key("id");
    [&own]
        .into_iter()
        .filter(|_| is_given)
        .chain(batch)
        .map(Request::read)
        .collect()
}
