//! A tool's whole result.

use std::fmt::{self, Display, Formatter};

use serde::Serialize;

use super::Record;
use crate::error::{EXIT_REFUSED, Error};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct Answer {
    pub records: Vec<Record>,
    /// 0 for success, 1 for findings or a refusal, 2 for wrong use.
    pub exit_code: u8,
}

impl Answer {
    /// The refusal of an ID that names nothing, with those that may be meant.
    pub fn not_found(id: &str, nearest: Vec<String>) -> Self {
        let id = id.to_owned();
        Self::from(Record::NotFound { id, nearest }).failed_if(true)
    }

    pub fn push(&mut self, record: Record) {
        self.records.push(record);
    }

    /// Adds records under a heading, unless there are none.
    pub fn section(&mut self, name: &str, records: Vec<Record>) {
        if !records.is_empty() {
            self.push(Record::section(name));
            self.extend(records);
        }
    }

    /// Adds another answer. If that one failed, so does this.
    pub fn append(&mut self, other: Self) {
        self.exit_code = self.exit_code.max(other.exit_code);
        self.extend(other.records);
    }

    /// Marks this as findings or a refusal, if `failed`. No record does that by itself.
    #[must_use]
    pub fn failed_if(mut self, failed: bool) -> Self {
        if failed {
            self.exit_code = self.exit_code.max(EXIT_REFUSED);
        }
        self
    }

    /// Says `ok` if there is nothing else to say.
    #[must_use]
    pub fn or_ok(mut self) -> Self {
        if self.records.is_empty() {
            self.push(Record::ok(""));
        }
        self
    }

    pub fn is_failure(&self) -> bool {
        self.exit_code != 0
    }
}

/// The lines, without a break after the last.
impl Display for Answer {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        for (index, record) in self.records.iter().enumerate() {
            write!(f, "{}{record}", if index == 0 { "" } else { "\n" })?;
        }
        Ok(())
    }
}

impl Extend<Record> for Answer {
    fn extend<I: IntoIterator<Item = Record>>(&mut self, records: I) {
        self.records.extend(records);
    }
}

impl FromIterator<Record> for Answer {
    fn from_iter<I: IntoIterator<Item = Record>>(records: I) -> Self {
        Vec::from_iter(records).into()
    }
}

impl From<Vec<Record>> for Answer {
    fn from(records: Vec<Record>) -> Self {
        Self {
            records,
            exit_code: 0,
        }
    }
}

impl From<Record> for Answer {
    fn from(record: Record) -> Self {
        vec![record].into()
    }
}

impl From<Error> for Answer {
    fn from(error: Error) -> Self {
        Self {
            exit_code: error.exit_code,
            records: vec![error.into()],
        }
    }
}
