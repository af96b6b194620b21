//! Plan cards and skills: Markdown that agents need beside the code.

mod card;
pub mod handle;
pub mod history;
mod links;
pub mod lint;
mod patch;
mod plan;
pub mod skill;
pub mod stack;

pub use card::{Card, STATUSES};
pub use links::{CodeLink, Link, Origin};
pub use patch::Patch;
pub use plan::{Connection, FOLDER, Plan};
pub use skill::{Library, Skill};

use serde_json::{Map, Value};

/// Front matter: its keys in the order of the file.
pub type Fields = Map<String, Value>;

/// Every text within `value`, at any depth.
fn texts(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter().flat_map(texts).collect(),
        Value::Object(map) => map.values().flat_map(texts).collect(),
        _ => Vec::new(),
    }
}
