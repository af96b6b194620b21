//! Adds, edits and retires rules: the spec file, the anchors and the journal in one transaction.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use rustc_hash::FxHashMap;

use super::anchors::{Anchor, Anchors, Restamp};
use super::cascade::Rules;
use super::spec::{self, Rule};
use super::splice::{self, Revision};
use super::{id, lint};
use crate::error::{Error, Result};
use crate::workspace::files::Snapshot;
use crate::workspace::journal::{self, Event};
use crate::workspace::text::{hash, one_line};
use crate::workspace::write::Transaction;

/// Is given a stem and its lowest free number here, and returns the number to use. One that is
/// shared between checkouts may skip ahead.
pub type Counter<'a> = &'a dyn Fn(&str, u64) -> Result<u64>;

/// A rule to add.
#[derive(Debug, Default)]
pub struct NewRule<'a> {
    pub dir: &'a str,
    /// See [`default_stem`].
    pub stem: &'a str,
    pub text: &'a str,
    pub rationale: &'a str,
    /// Where its nodes stand now. Their rule and its hash are filled in here.
    pub anchors: Vec<Anchor>,
    /// The work item that the rule comes from.
    pub item: &'a str,
}

/// What to change in a rule; `None` leaves a part as it is.
#[derive(Debug, Default)]
pub struct Edit<'a> {
    pub text: Option<&'a str>,
    pub rationale: Option<&'a str>,
    /// All of its anchors from now on.
    pub anchors: Option<Vec<Anchor>>,
    pub item: &'a str,
}

/// The stem of the last rule in the context `dir`, or else that file's prefix.
pub fn default_stem<'a>(rules: &'a Rules, dir: &str) -> Option<&'a str> {
    let spec = rules.spec(dir)?;
    let of_last_rule = spec
        .rules
        .iter()
        .rev()
        .find_map(|rule| Some(id::split(&rule.id)?.0));
    of_last_rule.or(Some(spec.prefix.as_str()).filter(|prefix| id::is_stem(prefix)))
}

/// Adds a rule and returns its ID. A sentence with a lint error is refused.
pub fn add(tx: &mut Transaction, rule: NewRule, counter: Counter) -> Result<String> {
    Ok(add_all(tx, vec![rule], counter)?.remove(0))
}

/// Like [`add`], and reads and writes each file once.
pub fn add_all(tx: &mut Transaction, rules: Vec<NewRule>, counter: Counter) -> Result<Vec<String>> {
    let (mut highest, mut ids) = (highest_numbers(tx)?, Vec::new());
    let (mut specs, mut restamp) = (BTreeMap::new(), Restamp::default());
    for rule in rules {
        let refuse = |cause: &str| {
            let remedy = "use capitals, digits and dashes, as in PMP-IO";
            Err(Error::argument(
                "stem",
                format!("`{}` {cause}", rule.stem),
                remedy,
            ))
        };
        if !id::is_stem(rule.stem) {
            return refuse("cannot start a rule ID");
        }
        let text = linted(rule.text)?;
        let number = highest.entry(rule.stem.to_owned()).or_default();
        *number = counter(rule.stem, *number + 1)?.max(*number + 1);
        let id = id::join(rule.stem, *number);
        if id::split(&id).is_none() {
            return refuse("has no number left");
        }
        let applies = nodes(&rule.anchors);
        let spec = match specs.entry(spec::path(rule.dir)) {
            Entry::Occupied(spec) => spec.into_mut(),
            Entry::Vacant(place) => {
                let stored = tx.text(place.key())?;
                place.insert(stored.unwrap_or_default())
            }
        };
        splice::add_rule(spec, &id, &applies, &text, rule.rationale);
        confirm(&mut restamp, rule.anchors, &id, &hash(&text));
        tx.record(rule.dir, event("add", &id, &text, applies, rule.item))?;
        ids.push(id);
    }
    specs
        .into_iter()
        .try_for_each(|(path, text)| tx.write(path, text))?;
    restamp.stage(tx)?;
    Ok(ids)
}

/// Edits `rule`, which must have been read through `tx`. A new sentence is confirmed in the
/// rule's anchors, but code that has changed under it is not, unless the anchors are given anew.
pub fn edit(tx: &mut Transaction, rule: &Rule, edit: Edit) -> Result<()> {
    let new_text = edit.text.map(linted).transpose()?;
    let text = new_text
        .as_deref()
        .filter(|text| *text != one_line(&rule.text));
    let applies = edit.anchors.as_deref().map(nodes);
    let old = tx.text(&rule.file())?.unwrap_or_default();
    let revision = Revision {
        applies: applies.as_deref(),
        sentence: text,
        rationale: edit.rationale,
    };
    let revised = splice::revise_rules(&old, [(rule, revision)]);

    let text = text.unwrap_or(&rule.text);
    let stored = Anchors::load(tx)?;
    let mut restamp = Restamp::default();
    if let Some(anchors) = edit.anchors {
        stored
            .of_rule(&rule.id)
            .for_each(|anchor| restamp.remove(anchor));
        confirm(&mut restamp, anchors, &rule.id, &hash(text));
    } else if new_text.is_some() {
        // Of two rows for one node, the first is the one that stays.
        let rows: Vec<Anchor> = stored.of_rule(&rule.id).cloned().collect();
        confirm(&mut restamp, rows.into_iter().rev(), &rule.id, &hash(text));
    }
    if restamp.stage(tx)? || revised != old {
        tx.write(rule.file(), revised)?;
        let applies = applies.unwrap_or_else(|| rule.applies.clone());
        tx.record(&rule.dir, event("edit", &rule.id, text, applies, edit.item))?;
    }
    Ok(())
}

/// Removes `rule` and its anchors. Whatever stood under its heading goes into the journal.
pub fn retire(tx: &mut Transaction, rule: &Rule, item: &str) -> Result<()> {
    let old = tx.text(&rule.file())?.unwrap_or_default();
    tx.write(rule.file(), splice::remove_rule(&old, rule))?;
    let mut restamp = Restamp::default();
    Anchors::load(tx)?
        .of_rule(&rule.id)
        .for_each(|anchor| restamp.remove(anchor));
    restamp.stage(tx)?;
    let body = Some(old[rule.bytes.heading.end..rule.bytes.block.end].trim())
        .filter(|body| *body != rule.text);
    tx.record(
        &rule.dir,
        event("retire", &rule.id, &rule.text, rule.applies.clone(), item).with("body", body),
    )
}

fn linted(text: &str) -> Result<String> {
    match lint::sentence(text).into_iter().find(lint::Flaw::is_error) {
        Some(flaw) => Err(Error::refusal(flaw.code, flaw.message, "")),
        None => Ok(one_line(text)),
    }
}

fn nodes(anchors: &[Anchor]) -> Vec<String> {
    anchors.iter().map(|anchor| anchor.node.clone()).collect()
}

fn confirm(
    restamp: &mut Restamp,
    anchors: impl IntoIterator<Item = Anchor>,
    rule: &str,
    rule_hash: &str,
) {
    for anchor in anchors {
        restamp.set(
            &anchor.node.clone(),
            Anchor {
                rule: rule.into(),
                rule_hash: rule_hash.into(),
                ..anchor
            },
        );
    }
}

fn event(op: &str, id: &str, text: &str, applies: Vec<String>, item: &str) -> Event {
    Event::new("rule")
        .with("op", op)
        .with("rule", id)
        .with("txt", text)
        .with("ap", applies)
        .with("item", item)
}

/// The highest number that each stem has ever had, so that a retired rule's ID is never used again.
fn highest_numbers(files: &Snapshot) -> Result<FxHashMap<String, u64>> {
    let (rules, anchors) = (Rules::load(files)?, Anchors::load(files)?);
    let events = journal::read_all(files)?;
    let in_history = events.iter().map(|event| event.text("rule"));
    let in_specs = rules.specs().flat_map(|spec| {
        let named = spec
            .overrides
            .iter()
            .chain(spec.near_misses.iter().map(|miss| &miss.id));
        spec.rules.iter().map(|rule| &rule.id).chain(named)
    });
    let ids = in_specs
        .chain(anchors.iter().map(|anchor| &anchor.rule))
        .map(String::as_str)
        .chain(in_history);
    let mut highest = FxHashMap::default();
    for (stem, number) in ids.filter_map(id::split) {
        let known = highest.entry(stem).or_insert(number);
        *known = number.max(*known);
    }
    Ok(highest
        .into_iter()
        .map(|(stem, number)| (stem.to_owned(), number))
        .collect())
}
