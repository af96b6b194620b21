//! Rules and prose in `find`.

use std::borrow::Cow;

use super::rule_record;
use super::show::prose_record;
use crate::error::Result;
use crate::rules::{Prose, Rule, Rules};
use crate::tools::{Call, Record, Search};
use crate::workspace::paths::is_within;
use crate::workspace::search::{Query, TITLE_AND_BODY};

/// A longer entry of prose is cut; `get` has all of it.
const EXCERPT_CHARS: usize = 300;

/// Something that can be found.
#[derive(Clone, Copy)]
enum Document<'a> {
    Rule(&'a Rule),
    Entry(&'a Prose, &'a str),
}

impl<'a> Document<'a> {
    fn title_and_body(&self) -> [Cow<'_, str>; 2] {
        match self {
            Self::Rule(rule) => {
                let body = [&rule.text, &rule.rationale, &rule.applies.join(" ")]
                    .map(String::as_str)
                    .join(" ");
                [rule.id.as_str().into(), body.into()]
            }
            Self::Entry(prose, entry) => [prose.name.into(), Cow::from(*entry)],
        }
    }

    fn dir(self) -> &'a str {
        match self {
            Self::Rule(rule) => &rule.dir,
            Self::Entry(prose, _) => &prose.dir,
        }
    }

    fn record(self) -> Record {
        match self {
            Self::Rule(rule) => rule_record(rule),
            Self::Entry(prose, entry) => match entry.char_indices().nth(EXCERPT_CHARS) {
                Some((end, _)) => prose_record(prose, &format!("{}…", &entry[..end])),
                None => prose_record(prose, entry),
            },
        }
    }
}

pub(super) fn matches(call: &Call, search: &Search) -> Result<Vec<Record>> {
    let is_general = search.scope == "all";
    if !search.covers("rule") && !search.covers("spec") || is_general && search.kind.is_some() {
        return Ok(Vec::new());
    }
    let rules = match Rules::load(&call.files()?) {
        Err(error) if is_general => {
            return Ok(vec![Record::warning_of(&error)]);
        }
        rules => rules?,
    };
    if let Some(rule) = rules.get(search.query) {
        return Ok(vec![rule_record(rule)]);
    }
    let mut found = ranked(rules.all().map(Document::Rule), search);
    if search.scope != "rule" {
        let entries = rules.prose().flat_map(|prose| {
            // A listing shows each section once.
            let count = if search.query.is_empty() {
                1
            } else {
                usize::MAX
            };
            prose
                .entries()
                .take(count)
                .map(move |entry| Document::Entry(prose, entry))
        });
        let entries = ranked(entries, search);
        let at = if is_general { found.len() } else { 0 };
        found.splice(at..at, entries);
    }
    // Beside matches in code, or a better one here, a word in common is only noise.
    if is_general || found.iter().any(|(_, is_complete)| *is_complete) {
        found.retain(|(_, is_complete)| *is_complete);
    }

    Ok(found
        .into_iter()
        .take(match_limit(call, search))
        .map(|(document, _)| document.record())
        .collect())
}

/// The documents that match, best first, each with whether it holds every word of the query.
fn ranked<'a>(
    documents: impl Iterator<Item = Document<'a>>,
    search: &Search,
) -> Vec<(Document<'a>, bool)> {
    let is_wanted = |document: &Document| {
        let dir = document.dir();
        is_within(dir, &search.path) || is_within(&search.path, dir) && !dir.is_empty()
    };
    let documents: Vec<_> = documents.filter(is_wanted).collect();
    if search.query.is_empty() || documents.is_empty() {
        return documents
            .into_iter()
            .map(|document| (document, true))
            .collect();
    }
    let hits = Query::new(search.query).rank(documents, TITLE_AND_BODY, Document::title_and_body);
    hits.iter()
        .map(|hit| (hit.document, hit.complete))
        .collect()
}

/// How many matches are wanted. A listing of one scope is paged, not cut, unless the caller sets a
/// number.
pub fn match_limit(call: &Call, search: &Search) -> usize {
    let is_listing = search.query.is_empty() && search.scope != "all" && !call.args.has("k");
    if is_listing { usize::MAX } else { search.limit }
}
