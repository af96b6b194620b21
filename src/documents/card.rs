//! One plan card, as its file has it.

use serde_json::Value;

use super::links::{self, CodeLink, Link};
use super::{Fields, handle};
use crate::error::{Error, Result};
use crate::workspace::front_matter::{refuse_unreadable, split};

const RESERVED_KEYS: [&str; 4] = ["name", "kind", "status", "connections"];
pub const STATUSES: [&str; 4] = ["planned", "building", "built", "verified"];
const MAX_NAME_CHARS: usize = 200;
const MAX_KIND_CHARS: usize = 64;

#[derive(Debug, Default)]
pub struct Card {
    pub handle: String,
    pub path: String,
    /// The whole file.
    pub text: String,
    pub fields: Fields,
    pub links: Vec<Link>,
    pub code: Vec<CodeLink>,
    /// Why it cannot be read. It then has a handle and a text, and nothing else.
    pub broken: Option<Error>,
    /// What is wrong with its reserved keys.
    pub invalid: Vec<(&'static str, Error)>,
    body_start: usize,
}

impl Card {
    /// Reads the card at `path`. A fault in it is kept with it, and hides no other card.
    pub fn parse(path: &str, text: &str) -> Self {
        let mut card = Self::empty(path);
        card.text = text.to_owned();
        card.broken = card.read(text).err();
        card
    }

    pub(super) fn empty(path: &str) -> Self {
        Self {
            handle: handle::of_path(path).unwrap_or_default().to_owned(),
            path: path.to_owned(),
            ..Self::default()
        }
    }

    fn read(&mut self, text: &str) -> Result<()> {
        refuse_unreadable(&self.path, text)?;
        let parts = split(&self.path, text)?;
        self.fields = parts.untyped_fields(&self.path)?;
        self.body_start = parts.body_start;
        (self.links, self.code) = links::find(&self.handle, &parts, &self.fields);
        for key in RESERVED_KEYS {
            if let Some(remedy) = self.fields.get(key).and_then(|value| objection(key, value)) {
                let error = Error::refusal("CARD", format!("`{key}` is invalid"), remedy);
                self.invalid.push((
                    key,
                    error.at(&self.path, links::line_of(&parts, &format!("{key}:"))),
                ));
            }
        }
        Ok(())
    }

    pub fn body(&self) -> &str {
        &self.text[self.body_start..]
    }

    /// A text field, or nothing.
    pub fn field(&self, key: &str) -> &str {
        self.fields
            .get(key)
            .and_then(Value::as_str)
            .unwrap_or_default()
    }

    /// The first part of the handle, in lower case.
    pub fn type_name(&self) -> String {
        handle::type_of(&self.handle).to_ascii_lowercase()
    }

    /// The entries of `connections`, as they are written.
    pub fn listed_connections(&self) -> Vec<Value> {
        match self.fields.get("connections") {
            Some(Value::Array(listed)) => listed.clone(),
            None | Some(Value::Null) => Vec::new(),
            Some(single) => vec![single.clone()],
        }
    }

    /// Whether the code that it describes need not exist yet.
    pub fn is_ahead_of_code(&self) -> bool {
        STATUSES[..2].contains(&self.field("status"))
    }
}

/// What to give for a reserved key, if `value` will not do.
fn objection(key: &str, value: &Value) -> Option<String> {
    let is_slug = |text: &str| {
        text.starts_with(|c: char| c.is_ascii_lowercase())
            && text
                .bytes()
                .all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))
    };
    let is_handle = |value: &Value| value.as_str().is_some_and(handle::is_valid);
    let text = value.as_str();
    match key {
        _ if value.is_null() => None,
        "name" if text.is_none_or(|name| name.chars().count() > MAX_NAME_CHARS) => Some(format!(
            "give a text of at most {MAX_NAME_CHARS} characters"
        )),
        "kind" if text.is_none_or(|kind| !is_slug(kind) || kind.len() > MAX_KIND_CHARS) => {
            Some(format!(
                "give a lower-case word such as sql-table, of at most {MAX_KIND_CHARS} characters"
            ))
        }
        "status" if text.is_none_or(|status| !STATUSES.contains(&status)) => {
            Some(format!("give one of {}", STATUSES.join(", ")))
        }
        "connections"
            if value
                .as_array()
                .is_none_or(|listed| !listed.iter().all(is_handle)) =>
        {
            Some("give a list of handles in capitals, such as [API-TICKETS]".into())
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::documents::Origin;

    const TEXT: &str = "---\nname: No\nstatus: done\npath: ./gpu/\nuses: {a: [DB-ROWS, y], self: DOC-SELF}\nconnections:\n  - API-ONE\n---\n\
        See [[FLOW-TWO|this]], `[[NOT-CODE]]` and [[go:p.F]].\n````cpp\n[[gnu::cold]] [[NOT-FENCED]]\n```\n````\n```mermaid\nJOB-A-->JOB-B[x] -.-> lower-CASE\n```\n";

    #[test]
    fn links_come_from_fields_prose_and_diagrams_but_not_from_code() {
        for text in [
            TEXT.to_owned(),
            format!("\u{feff}{}", TEXT.replace('\n', "\r\n")),
        ] {
            let card = Card::parse("constellation/doc/DOC-SELF.md", &text);
            let links: Vec<_> = card
                .links
                .iter()
                .map(|link| (link.handle.as_str(), link.origin, link.line))
                .collect();
            let expected = [
                ("DB-ROWS", Origin::Field, 5),
                ("API-ONE", Origin::Connections, 7),
                ("FLOW-TWO", Origin::Body, 9),
                ("JOB-A", Origin::Diagram, 15),
                ("JOB-B", Origin::Diagram, 15),
            ];
            assert_eq!(links, expected);
            assert_eq!(
                card.code
                    .iter()
                    .map(|link| &link.target)
                    .collect::<Vec<_>>(),
                ["gpu", "go:p.F"]
            );
            assert_eq!(card.field("name"), "No");
            assert_eq!(
                card.invalid
                    .iter()
                    .map(|(_, error)| &error.subject)
                    .collect::<Vec<_>>(),
                ["constellation/doc/DOC-SELF.md:3"]
            );
        }
    }
}
