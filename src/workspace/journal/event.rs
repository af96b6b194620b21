//! One line of a journal.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value};
use xxhash_rust::xxh3::xxh3_64;

/// The present moment, as events state it.
pub fn now() -> String {
    in_utc(jiff::Timestamp::now())
}

fn in_utc(time: jiff::Timestamp) -> String {
    time.strftime("%Y-%m-%dT%H:%M:%SZ").to_string()
}

/// One event. Fields of any name are kept; an absent one reads as empty, zero or false.
#[derive(Clone, Debug, Default)]
pub struct Event {
    /// The stored line, and behind it each key and each text. A call may read every event of a
    /// journal, and an allocation for each field would be most of its time.
    buffer: String,
    line_length: usize,
    fields: Vec<(Range<usize>, Field)>,
    /// The context whose journal holds it.
    context: Arc<str>,
    /// Its time, where the line gives that with an offset or with fractions of a second.
    utc: Option<Box<str>>,
}

#[derive(Clone, Debug)]
enum Field {
    Text(Range<usize>),
    Other(Box<Value>),
}

/// A key or a value as a line has it.
#[derive(Deserialize)]
#[serde(untagged)]
enum Written<'a> {
    Text(#[serde(borrow)] Cow<'a, str>),
    Other(Value),
}

/// An event reads its own fields.
impl<'de> Visitor<'de> for Event {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<M: MapAccess<'de>>(mut self, mut map: M) -> Result<Self, M::Error> {
        while let Some((Written::Text(key), value)) = map.next_entry()? {
            self.push(&key, value);
        }
        Ok(self)
    }
}

impl Event {
    pub fn new(kind: &str) -> Self {
        Self::default().with("ev", kind)
    }

    /// Sets a field; an empty, zero or false value leaves it out.
    pub fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        let value = value.into();
        let is_empty = match &value {
            Value::Null => true,
            Value::Bool(flag) => !flag,
            Value::Number(number) => number.as_u64() == Some(0),
            Value::String(text) => text.is_empty(),
            Value::Array(list) => list.is_empty(),
            Value::Object(map) => map.is_empty(),
        };
        self.fields
            .retain(|(name, _)| self.buffer[name.clone()] != *key);
        match value {
            _ if is_empty => {}
            Value::String(text) => self.push(key, Written::Text(text.into())),
            other => self.push(key, Written::Other(other)),
        }
        self
    }

    fn push(&mut self, key: &str, value: Written) {
        let mut keep = |text: &str| {
            self.buffer.push_str(text);
            self.buffer.len() - text.len()..self.buffer.len()
        };
        let key = keep(key);
        let field = match value {
            Written::Text(text) => Field::Text(keep(&text)),
            Written::Other(value) => Field::Other(Box::new(value)),
        };
        self.fields.push((key, field));
    }

    /// Of two with one key, the later counts.
    fn field(&self, key: &str) -> Option<&Field> {
        let is_it = |name: &Range<usize>| self.buffer.as_bytes()[name.clone()] == *key.as_bytes();
        self.fields
            .iter()
            .rfind(|(name, _)| is_it(name))
            .map(|(_, field)| field)
    }

    /// A field that is no text.
    pub fn value(&self, key: &str) -> Option<&Value> {
        match self.field(key)? {
            Field::Text(_) => None,
            Field::Other(value) => Some(value),
        }
    }

    pub fn text(&self, key: &str) -> &str {
        match self.field(key) {
            Some(Field::Text(text)) => &self.buffer[text.clone()],
            _ => "",
        }
    }

    pub fn list(&self, key: &str) -> Vec<&str> {
        self.value(key)
            .and_then(Value::as_array)
            .into_iter()
            .flatten()
            .filter_map(Value::as_str)
            .collect()
    }

    pub fn number(&self, key: &str) -> u64 {
        self.value(key).and_then(Value::as_u64).unwrap_or_default()
    }

    pub fn kind(&self) -> &str {
        self.text("ev")
    }

    /// RFC 3339 in UTC, so that the order of the texts is that of the times.
    pub fn time(&self) -> &str {
        self.utc.as_deref().unwrap_or_else(|| self.text("t"))
    }

    /// The context that the event is about.
    pub fn dir(&self) -> &str {
        match self.text("dir") {
            "" => &self.context,
            "." => "",
            dir => dir,
        }
    }

    /// The line as stored; empty for an event that was not read from a journal.
    pub fn line(&self) -> &str {
        &self.buffer[..self.line_length]
    }

    /// The same for all copies of an event, such as a union merge leaves.
    pub fn identity(&self) -> u64 {
        match self.text("eid") {
            "" => xxh3_64(self.line().as_bytes()),
            eid => xxh3_64(eid.as_bytes()),
        }
    }

    /// The line to store. The event's own fields win over the defaults given here.
    pub(in crate::workspace) fn stamped(self, agent: &str, dir: &str) -> String {
        let (high, low) = uuid::Uuid::new_v4().as_u64_pair();
        let defaults = Self::default()
            .with("t", now())
            .with("eid", format!("{:016x}", high ^ low))
            .with("ag", agent)
            .with("ev", self.kind())
            .with("dir", dir);
        Value::Object(Map::from_iter(defaults.entries().chain(self.entries()))).to_string()
    }

    fn entries(&self) -> impl Iterator<Item = (String, Value)> {
        self.fields.iter().map(|(key, field)| {
            let value = match field {
                Field::Text(text) => self.buffer[text.clone()].into(),
                Field::Other(value) => Value::clone(value),
            };
            (self.buffer[key.clone()].to_owned(), value)
        })
    }

    /// Reads a line of the journal of `context`, or says why it is no event.
    pub(super) fn parse(context: &Arc<str>, line: &[u8]) -> Result<Self, String> {
        let line = str::from_utf8(line).map_err(|_| "the line is not UTF-8")?;
        let mut event = Self {
            buffer: String::with_capacity(2 * line.len()),
            line_length: line.len(),
            fields: Vec::with_capacity(8),
            context: context.clone(),
            utc: None,
        };
        event.buffer.push_str(line);
        let mut reader = serde_json::Deserializer::from_str(line);
        let read = reader
            .deserialize_map(event)
            .and_then(|event| reader.end().map(|()| event));
        match read {
            Err(error) => Err(format!(
                "no JSON object: it breaks off at column {}",
                error.column()
            )),
            Ok(event) if event.kind().is_empty() => Err("the event has no `ev` field".into()),
            Ok(mut event) => {
                if event.time().len() > "2027-01-02T03:04:05Z".len() {
                    event.utc = event.time().parse().ok().map(|time| in_utc(time).into());
                }
                Ok(event)
            }
        }
    }
}
