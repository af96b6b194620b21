//! The journal: each context's append-only history, one JSON object a line.

mod event;

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_64;

pub use self::event::{Event, now};
use super::files::{Snapshot, bundle_path};
use super::parsed::FileCache;
use super::text::without_bom;
use super::write::Transaction;
use crate::error::Result;

pub const FILE_NAME: &str = "journal.ndjson";

/// Fewer lines than this are read faster than they are handed to another thread.
const LINES_PER_THREAD: usize = 1000;

static JOURNALS: FileCache<Journal> = FileCache::new();

/// The journal file of the context `dir`.
pub fn path(dir: &str) -> String {
    bundle_path(dir, FILE_NAME)
}

/// A line that is no event. It stays in the file.
#[derive(Clone, Debug, PartialEq)]
pub struct Malformed {
    pub line: usize,
    pub cause: String,
}

/// One context's history.
#[derive(Clone, Debug, Default)]
pub struct Journal {
    /// In the order of the file, each event once.
    pub events: Vec<Arc<Event>>,
    pub malformed: Vec<Malformed>,
    seen: FxHashSet<u64>,
    line_count: usize,
}

impl Journal {
    /// Reads the content of a journal of the context `dir`.
    pub fn parse(dir: &str, bytes: &[u8]) -> Self {
        Self::default().extended(dir, bytes)
    }

    fn extended(mut self, dir: &str, bytes: &[u8]) -> Self {
        for (_, read) in parse_lines(dir, bytes) {
            self.line_count += 1;
            match read {
                Some(Ok(event)) if self.seen.insert(event.identity()) => self.events.push(event),
                Some(Err(cause)) => self.malformed.push(Malformed {
                    line: self.line_count,
                    cause,
                }),
                _ => {}
            }
        }
        self
    }

    /// Whether a copy of `event` is here.
    pub fn contains(&self, event: &Event) -> bool {
        self.seen.contains(&event.identity())
    }
}

/// A line's event, or why it is none. `None` for a blank line.
type Read = Option<Result<Arc<Event>, String>>;

/// Each line, with its ending, and what it holds.
fn parse_lines<'a>(dir: &str, bytes: &'a [u8]) -> Vec<(&'a [u8], Read)> {
    let context = Arc::from(dir);
    let read = |raw| {
        let line = without_bom(raw).trim_ascii();
        (
            raw,
            (!line.is_empty()).then(|| Event::parse(&context, line).map(Arc::new)),
        )
    };
    let ends = memchr::memchr_iter(b'\n', bytes)
        .map(|at| at + 1)
        .chain([bytes.len()]);
    let lines = ends.scan(0, |start, end| {
        Some(&bytes[std::mem::replace(start, end)..end])
    });
    let lines: Vec<_> = lines.filter(|line| !line.is_empty()).collect();
    lines
        .into_par_iter()
        .with_min_len(LINES_PER_THREAD)
        .map(read)
        .collect()
}

/// The journal of the context `dir`. Only what was appended since the last call is parsed.
pub fn read(files: &Snapshot, dir: &str) -> Result<Arc<Journal>> {
    files.reparsed(&JOURNALS, &path(dir), |bytes, earlier| {
        Ok(match earlier {
            Some((known, journal)) if known.ends_with(b"\n") && bytes.starts_with(known) => {
                journal.clone().extended(dir, &bytes[known.len()..])
            }
            _ => Journal::parse(dir, bytes),
        })
    })
}

/// The events of all contexts, each context's in the order of its file.
pub fn read_all(files: &Snapshot) -> Result<Vec<Arc<Event>>> {
    let mut events = Vec::new();
    for dir in files.contexts() {
        events.extend_from_slice(&read(files, dir)?.events);
    }
    Ok(events)
}

/// Drops the events of the context `dir` that `keep` declines, and counts them. Every other line
/// stays as it is, but for exact repeats.
pub fn retain(
    tx: &mut Transaction,
    dir: &str,
    mut keep: impl FnMut(&Event) -> bool,
) -> Result<usize> {
    let bytes = tx.read(&path(dir))?.unwrap_or_default();
    let (mut kept, mut seen, mut dropped) = (Vec::new(), FxHashSet::default(), 0);
    for (raw, read) in parse_lines(dir, &bytes) {
        match read {
            Some(Ok(event)) if !keep(&event) => {
                dropped += usize::from(seen.insert(event.identity()))
            }
            Some(Ok(event)) if !seen.insert(xxh3_64(event.line().as_bytes())) => {}
            _ => kept.extend_from_slice(raw),
        }
    }
    if kept != bytes {
        tx.write(path(dir), kept)?;
    }
    Ok(dropped)
}

#[cfg(test)]
mod tests {
    use super::*;

    const MERGED: &str = "\u{feff}{\"eid\":\"a\",\"ev\":\"move\",\"x\":{\"y\": 1}}\r\n\n{\"ev\":\"old\"}\n{\"ev\":\n{\"eid\":\"a\",\"ev\":\"move\"}\n{\"ev\":\"old\"}";

    #[test]
    fn duplicates_count_once_and_bad_lines_are_reported() {
        let journal = Journal::parse("gpu", MERGED.as_bytes());
        let kinds: Vec<_> = journal
            .events
            .iter()
            .map(|event| (event.kind(), event.dir()))
            .collect();
        assert_eq!(kinds, [("move", "gpu"), ("old", "gpu")]);
        assert_eq!(journal.events[0].value("x").unwrap()["y"], 1);
        assert_eq!(
            journal
                .malformed
                .iter()
                .map(|bad| bad.line)
                .collect::<Vec<_>>(),
            [4]
        );
    }

    #[test]
    fn times_read_in_utc_so_that_they_sort_as_text() {
        for (written, read) in [
            ("2027-01-03T01:00:05+05:30", "2027-01-02T19:30:05Z"),
            ("2027-01-02T19:30:05.25Z", "2027-01-02T19:30:05Z"),
            ("at some time on the second", "at some time on the second"),
        ] {
            let line = format!(r#"{{"ev":"move","t":"{written}"}}"#);
            let journal = Journal::parse("", line.as_bytes());
            assert_eq!(
                (journal.events[0].time(), journal.events[0].line()),
                (read, &*line)
            );
        }
    }

    #[test]
    fn recording_and_retaining_keep_every_other_byte() {
        let root = tempfile::tempdir().unwrap();
        let mut tx = Transaction::begin(root.path(), &[]).unwrap();
        tx.set_agent("planner");
        tx.write(path("gpu"), MERGED).unwrap();
        for note in ["two\nlines", "again"] {
            tx.record(
                "gpu",
                Event::new("reject")
                    .with("note", note)
                    .with("rnd", 0)
                    .with("tg", vec!["c:f"]),
            )
            .unwrap();
            let last = read(&tx, "gpu").unwrap().events.last().unwrap().clone();
            assert_eq!(
                (last.text("note"), last.list("tg"), last.value("rnd")),
                (note, vec!["c:f"], None)
            );
            assert_eq!(
                (last.text("ag"), last.text("eid").len(), last.time().len()),
                ("planner", 16, 20)
            );
        }
        assert_eq!(read(&tx, "gpu").unwrap().events.len(), 4);
        assert_eq!(
            retain(&mut tx, "gpu", |event| event.kind() != "reject").unwrap(),
            2
        );
        let left = tx.text(&path("gpu")).unwrap().unwrap();
        assert!(
            left.ends_with("\"move\"}\n") && MERGED.starts_with(&left),
            "{left}"
        );
    }
}
