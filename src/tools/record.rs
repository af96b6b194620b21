//! Records, of which every result is made.

use std::fmt::Display;

use serde::Serialize;

use crate::error::Error;

/// How grave a finding is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
}

/// One line of a result. `Display` gives the line, whatever the fields hold; an empty field shows
/// as `-`, and an empty `dir` as `.`. `Serialize` gives the form that `--json` prints.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize)]
#[serde(tag = "record", rename_all = "snake_case")]
pub enum Record {
    /// `n ID KIND FILE:START[-END] [sig=…]`
    Node {
        id: String,
        kind: String,
        file: String,
        start: u32,
        end: u32,
        sig: String,
    },
    /// `e SRC KIND DST via=FILE:LINE [~WHY]`
    Edge {
        src: String,
        kind: String,
        dst: String,
        file: String,
        line: u32,
        why: String,
    },
    /// `? NAME N FILE:LINE …`
    Unresolved {
        name: String,
        count: usize,
        sites: Vec<String>,
    },
    /// `r RULE PATTERN DIR TEXT`
    Rule {
        id: String,
        pattern: String,
        dir: String,
        text: String,
    },
    /// `r-root RULE …`
    RootRules { ids: Vec<String> },
    /// `a RULE NODE FILE:START-END HASH`
    Anchor {
        rule: String,
        node: String,
        file: String,
        start: u32,
        end: u32,
        hash: String,
    },
    /// `d CLASS RULE NODE FILE:START-END …`
    Drift {
        class: String,
        rule: String,
        node: String,
        file: String,
        start: u32,
        end: u32,
        text: String,
    },
    /// `g KIND REF TEXT`
    Gap {
        kind: String,
        subject: String,
        text: String,
    },
    /// `i ID KIND STATE DIR TITLE`
    Item {
        id: String,
        kind: String,
        state: String,
        dir: String,
        title: String,
    },
    /// `j REF SUMMARY`
    History { subject: String, summary: String },
    /// `s sec:DIR#NAME TEXT`
    Prose {
        dir: String,
        name: String,
        text: String,
    },
    /// `c DIR REASON N`
    Compaction {
        dir: String,
        reason: String,
        count: usize,
    },
    /// `ag NAME ITEM AGE WORKTREE`, with the age in seconds
    Agent {
        name: String,
        item: String,
        age: u64,
        worktree: String,
    },
    /// `l PATH AGENT ITEM LEFT`, with the time left in seconds
    Lease {
        path: String,
        agent: String,
        item: String,
        left: u64,
    },
    /// `wt ITEM STATE ROOT`
    Worktree {
        item: String,
        state: String,
        root: String,
    },
    /// `sw SEQ AGENT EVENT REF TEXT`
    News {
        seq: u64,
        agent: String,
        event: String,
        subject: String,
        text: String,
    },
    /// `! CODE E|W REF TEXT`
    Finding {
        code: String,
        severity: Severity,
        subject: String,
        text: String,
    },
    /// `need SLOT QUESTION`
    Need { slot: String, question: String },
    /// `q REF QUESTION`
    Question { subject: String, question: String },
    /// `nf ID NEAREST …`
    NotFound { id: String, nearest: Vec<String> },
    /// `ok [TEXT]`
    Ok { text: String },
    /// `cur TOKEN [what is left]`
    Cursor { token: String, left: String },
    /// `#NAME`
    Section { name: String },
    /// `| TEXT`: one line of source or of a body
    Line { text: String },
    /// `TAG WORD … [TEXT]`, for a record that a single topic has
    Other {
        tag: &'static str,
        words: Vec<String>,
        text: String,
    },
}

impl Record {
    pub fn ok(text: impl Display) -> Self {
        Self::Ok {
            text: text.to_string(),
        }
    }

    pub fn section(name: impl Display) -> Self {
        Self::Section {
            name: name.to_string(),
        }
    }

    pub fn error(code: &str, subject: impl Display, text: impl Display) -> Self {
        Self::finding(code, Severity::Error, subject, text)
    }

    pub fn warning(code: &str, subject: impl Display, text: impl Display) -> Self {
        Self::finding(code, Severity::Warning, subject, text)
    }

    /// An error that is not to fail the call.
    pub fn warning_of(error: &Error) -> Self {
        Self::warning(error.code, &error.subject, error.message())
    }

    pub fn finding(
        code: &str,
        severity: Severity,
        subject: impl Display,
        text: impl Display,
    ) -> Self {
        Self::Finding {
            code: code.into(),
            severity,
            subject: subject.to_string(),
            text: text.to_string(),
        }
    }

    pub fn other<W: Display>(
        tag: &'static str,
        words: impl IntoIterator<Item = W>,
        text: impl Display,
    ) -> Self {
        let words = words.into_iter().map(|word| word.to_string()).collect();
        Self::Other {
            tag,
            words,
            text: text.to_string(),
        }
    }

    /// A text of any length, as one record for each of its lines.
    pub fn lines(text: &str) -> impl Iterator<Item = Self> {
        text.lines().map(|line| Self::Line {
            text: line.to_owned(),
        })
    }
}

impl From<Error> for Record {
    fn from(error: Error) -> Self {
        Self::error(error.code, &error.subject, error.message())
    }
}
