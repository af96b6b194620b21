//! Cards and skills in `find`.

use std::borrow::Cow;

use super::{card_record, skills};
use crate::documents::{Card, Plan, STATUSES, Skill};
use crate::error::Result;
use crate::tools::contracts::match_limit;
use crate::tools::{Call, Record, Search};
use crate::workspace::paths::is_within;
use crate::workspace::search::Query;

/// What a word of the query is worth in a document's identity, name, kind and text. A match in one
/// outweighs those after it.
const WEIGHTS: [f64; 4] = [1e9, 1e6, 1e3, 1.0];
const EXCERPT_CHARS: usize = 200;

/// A card or a skill.
trait Document: Sync {
    /// In the order of [`WEIGHTS`].
    fn parts(&self) -> [Cow<'_, str>; 4];
    fn body(&self) -> &str;
}

impl Document for Card {
    fn parts(&self) -> [Cow<'_, str>; 4] {
        [
            &self.handle,
            self.field("name"),
            self.field("kind"),
            &self.text,
        ]
        .map(Cow::from)
    }

    fn body(&self) -> &str {
        self.body()
    }
}

impl Document for Skill {
    fn parts(&self) -> [Cow<'_, str>; 4] {
        let tags: Vec<_> = self.values(&["tags", "domain", "category"]).collect();
        [
            Cow::from(&self.name),
            Cow::from(&self.description),
            tags.join(" ").into(),
            Cow::from(&self.body),
        ]
    }

    fn body(&self) -> &str {
        &self.body
    }
}

pub(super) fn matches(call: &Call, search: &Search) -> Result<Vec<Record>> {
    // Beside other scopes, `kind` is a symbol's.
    let wants = |scope| {
        search.scope == scope
            || search.covers(scope) && search.kind.is_none_or(|kind| kind == scope)
    };
    let mut records = Vec::new();
    if wants("card") {
        let plan = super::plan(call)?;
        let filter = search
            .kind
            .filter(|_| search.scope == "card")
            .unwrap_or_default()
            .to_lowercase();
        let cards = plan
            .cards()
            .filter(|card| is_within(&card.path, &search.path) && passes(&plan, card, &filter));
        records.extend(best(call, search, cards.collect(), card_record));
    }
    if wants("skill") {
        let shelf = skills::Shelf::load(call)?;
        let skills = shelf
            .library
            .iter()
            .filter(|skill| is_within(&skill.path, &search.path));
        records.extend(best(call, search, skills.collect(), |skill| {
            shelf.record(skill)
        }));
    }
    Ok(records)
}

/// `filter` lists types or kinds, statuses, and `orphan`. A card must fit one of each sort given.
fn passes(plan: &Plan, card: &Card, filter: &str) -> bool {
    let words = filter
        .split([',', ' '])
        .filter(|word| !word.is_empty() && *word != "orphan");
    let (statuses, kinds): (Vec<&str>, Vec<&str>) = words.partition(|word| STATUSES.contains(word));
    (statuses.is_empty() || statuses.contains(&card.field("status")))
        && (kinds.is_empty()
            || kinds.contains(&card.field("kind"))
            || kinds.contains(&card.type_name().as_str()))
        && (!filter.split([',', ' ']).any(|word| word == "orphan") || plan.is_orphan(card))
}

/// The best matches. One that only its body makes is followed by the line that does.
fn best<D: Document>(
    call: &Call,
    search: &Search,
    documents: Vec<&D>,
    record: impl Fn(&D) -> Record,
) -> Vec<Record> {
    let limit = match_limit(call, search);
    if search.query.is_empty() || documents.is_empty() {
        return documents.into_iter().take(limit).map(record).collect();
    }
    let query = Query::new(search.query).inside_words();
    let mut hits = query.rank(documents, WEIGHTS, |document| document.parts());
    // Only the documents with the most words of the query; beside other scopes, with all of them.
    let most = hits.iter().map(|hit| hit.matched).max();
    hits.retain(|hit| Some(hit.matched) == most && (hit.complete || search.scope != "all"));
    hits.sort_by_cached_key(|hit| !hit.document.parts()[0].eq_ignore_ascii_case(search.query));
    let mut records = Vec::new();
    for document in hits.iter().take(limit).map(|hit| hit.document) {
        records.push(record(document));
        let [heading @ .., _] = document.parts();
        if !heading.iter().any(|part| query.is_in(part)) {
            let line = document.body().lines().find(|line| query.is_in(line));
            records.extend(line.map(|line| Record::Line {
                text: line.trim().chars().take(EXCERPT_CHARS).collect(),
            }));
        }
    }
    records
}
