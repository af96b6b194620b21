//! `anchors.tsv`: for each rule and node, the code and the wording that were last confirmed.

use std::fmt;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::cascade::Rules;
use crate::error::Result;
use crate::workspace::files::Snapshot;
use crate::workspace::front_matter::refuse_unreadable;
use crate::workspace::parsed::FileCache;
use crate::workspace::text::{Line, line_ending, lines, spliced};
use crate::workspace::write::Transaction;

pub const PATH: &str = ".spectackle/anchors.tsv";
const HEADER: &str = "# rule\tnode\tfile\tspan\tchash\trhash";
const ABSENT: &str = "-";

static ANCHORS: FileCache<Anchors> = FileCache::new();

/// Whole lines of a file, from 1 and inclusive.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub file: String,
    pub start: u32,
    pub end: u32,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}-{}", self.file, self.start, self.end)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Anchor {
    pub rule: String,
    pub node: String,
    pub place: Place,
    pub code_hash: String,
    pub rule_hash: String,
}

impl Anchor {
    /// An anchor for a node that does not exist yet, still without its rule.
    pub fn pending(node: &str) -> Self {
        let place = Place {
            file: ABSENT.into(),
            start: 0,
            end: 0,
        };
        Self {
            rule: String::new(),
            node: node.into(),
            place,
            code_hash: ABSENT.into(),
            rule_hash: String::new(),
        }
    }

    pub fn is_pending(&self) -> bool {
        self.place.file == ABSENT
    }

    pub fn key(&self) -> (&str, &str) {
        (&self.rule, &self.node)
    }

    fn parse(row: &str) -> Result<Self, &'static str> {
        let fields: Vec<&str> = row.trim().split('\t').map(str::trim).collect();
        let [rule, node, file, span, code_hash, rule_hash] = fields[..] else {
            return Err("the row does not have 6 tab-separated fields");
        };
        let span = span
            .split_once('-')
            .and_then(|(start, end)| Some((start.parse().ok()?, end.parse().ok()?)));
        let (start, end) = span
            .filter(|(start, end)| start <= end)
            .ok_or("the span is not START-END")?;
        Ok(Self {
            rule: rule.into(),
            node: node.into(),
            place: Place {
                file: unescape(file),
                start,
                end,
            },
            code_hash: code_hash.to_ascii_lowercase(),
            rule_hash: rule_hash.to_ascii_lowercase(),
        })
    }

    fn row(&self) -> String {
        let Self {
            rule,
            node,
            place: Place { file, start, end },
            code_hash,
            rule_hash,
        } = self;
        format!(
            "{rule}\t{node}\t{}\t{start}-{end}\t{code_hash}\t{rule_hash}",
            escape(file)
        )
    }
}

/// A file name that would break its row is written as a JSON string.
fn escape(file: &str) -> String {
    let is_plain =
        !file.contains(char::is_control) && !file.starts_with('"') && file.trim() == file;
    if is_plain {
        file.to_owned()
    } else {
        serde_json::Value::from(file).to_string()
    }
}

fn unescape(field: &str) -> String {
    field
        .starts_with('"')
        .then(|| serde_json::from_str(field).ok())
        .flatten()
        .unwrap_or_else(|| field.to_owned())
}

fn is_row(line: &str) -> bool {
    !line.trim().is_empty() && !line.trim_start().starts_with('#')
}

#[derive(Debug, Default)]
pub struct Anchors {
    /// With their lines, in the order of the file. A key can occur twice.
    pub rows: Vec<(usize, Anchor)>,
    /// Lines that are no anchors, with the cause. They stay in the file.
    pub malformed: Vec<(usize, &'static str)>,
}

impl Anchors {
    pub fn load(files: &Snapshot) -> Result<Arc<Self>> {
        files.parsed(&ANCHORS, PATH, Self::parse)
    }

    pub fn parse(text: &str) -> Result<Self> {
        refuse_unreadable(PATH, text)?;
        let mut anchors = Self::default();
        for line in lines(text).filter(|line| is_row(line.text)) {
            match Anchor::parse(line.text) {
                Ok(anchor) => anchors.rows.push((line.number, anchor)),
                Err(cause) => anchors.malformed.push((line.number, cause)),
            }
        }
        Ok(anchors)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Anchor> {
        self.rows.iter().map(|(_, anchor)| anchor)
    }

    /// The stamped anchors whose rule reads differently now: those that are `tightened` or
    /// `diverged` if their node still exists. Telling so needs no graph.
    pub fn reworded(&self, rules: &Rules) -> Vec<&Anchor> {
        let differs = |anchor: &&Anchor| {
            rules
                .get(&anchor.rule)
                .is_some_and(|rule| !rule.has_hash(&anchor.rule_hash))
        };
        let (mut reworded, confirmed): (Vec<_>, Vec<_>) = self.iter().partition(differs);
        let confirmed: FxHashSet<_> = confirmed.into_iter().map(Anchor::key).collect();
        reworded.retain(|anchor| !anchor.is_pending() && !confirmed.contains(&anchor.key()));
        reworded
    }

    pub fn of_rule(&self, rule: &str) -> impl Iterator<Item = &Anchor> {
        self.iter().filter(move |anchor| anchor.rule == rule)
    }
}

/// Changes to rows, by rule and node.
#[derive(Debug, Default)]
pub(super) struct Restamp {
    changes: Vec<((String, String), Option<Anchor>)>,
}

impl Restamp {
    /// Puts `anchor` in place of its rule's rows for `node`, or else at the end.
    pub fn set(&mut self, node: &str, anchor: Anchor) {
        self.changes
            .push(((anchor.rule.clone(), node.to_owned()), Some(anchor)));
    }

    pub fn remove(&mut self, anchor: &Anchor) {
        self.changes
            .push(((anchor.rule.clone(), anchor.node.clone()), None));
    }

    /// Tells whether that changes the file.
    pub fn stage(self, tx: &mut Transaction) -> Result<bool> {
        if self.changes.is_empty() {
            return Ok(false);
        }
        let text = tx.text(PATH)?.unwrap_or_default();
        refuse_unreadable(PATH, &text)?;
        let changed = self.applied_to(&text);
        if changed == text {
            return Ok(false);
        }
        tx.write(PATH, changed).map(|()| true)
    }

    fn applied_to(&self, text: &str) -> String {
        let eol = line_ending(text);
        // The last change to a key counts, and is taken out once it is written.
        let mut open: FxHashMap<(String, String), Option<&Anchor>> = self
            .changes
            .iter()
            .map(|(key, anchor)| (key.clone(), anchor.as_ref()))
            .collect();
        let edit = |line: Line| {
            let old = Anchor::parse(line.text).ok()?;
            match open.get_mut(&(old.rule.clone(), old.node.clone()))?.take() {
                Some(new) if *new == old => None,
                Some(new) => Some((line.start..line.start + line.text.len(), new.row())),
                None => Some((line.start..line.end, String::new())),
            }
        };
        let rows = lines(text).filter(|line| is_row(line.text));
        let mut result = spliced(text, rows.filter_map(edit).collect());
        for anchor in self
            .changes
            .iter()
            .filter_map(|(key, _)| open.remove(key).flatten())
        {
            if result.is_empty() {
                result.push_str(HEADER);
            }
            let opening = if result.ends_with('\n') { "" } else { eol };
            result.extend([opening, &anchor.row(), eol]);
        }
        result
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_named_rows_change() {
        let text = "\u{feff}# head\r\nA-001\tc:a\ta.c\t1-2\tX\ty\r\nbroken\r\nB-001\tc:b\tb.c\t3-4\tx\ty\r\nB-001\tc:b\tb.c\t9-9\tx\ty\r\nC-001\tc:c\tc.c\t1-1\tx\ty";
        let anchors = Anchors::parse(text).unwrap();
        assert_eq!(
            anchors
                .malformed
                .iter()
                .map(|bad| bad.0)
                .collect::<Vec<_>>(),
            [3]
        );
        let mut restamp = Restamp::default();
        restamp.set("c:a", anchors.rows[0].1.clone());
        restamp.set(
            "c:b",
            Anchor {
                rule: "B-001".into(),
                rule_hash: "z".into(),
                ..Anchor::pending("c:b2")
            },
        );
        let mut awkward = anchors.rows[0].1.clone();
        (awkward.node, awkward.place.file) = ("c:d".into(), "a\tb\n.c".into());
        restamp.set("c:d", awkward.clone());
        let changed = restamp.applied_to(text);
        let expected = "\u{feff}# head\r\nA-001\tc:a\ta.c\t1-2\tX\ty\r\nbroken\r\nB-001\tc:b2\t-\t0-0\t-\tz\r\nC-001\tc:c\tc.c\t1-1\tx\ty\r\nA-001\tc:d\t";
        assert!(changed.starts_with(expected), "{changed}");
        assert_eq!(
            Anchors::parse(&changed).unwrap().iter().last(),
            Some(&awkward)
        );
    }
}
