//! Rules in `get`: one rule, one prose section, and the rules that bind some code.

use rustc_hash::FxHashSet;

use super::{anchor_record, drift, rule_record};
use crate::error::Result;
use crate::rules::{self, Prose, Rule, Rules, id, lint};
use crate::tools::documents::Documents;
use crate::tools::lifecycle::{Lifecycle, desk};
use crate::tools::{Answer, Call, Detail, Reach, Record, Topic};
use crate::workspace::files::Snapshot;
use crate::workspace::paths::{self, shown};
use crate::workspace::{journal, text};

pub(super) const SECTION_PREFIX: &str = "sec:";

/// Whether `given` is the ID of a rule, of a retired one, or most likely a slip for one.
pub(super) fn is_rule(call: &Call, given: &str) -> Result<bool> {
    let upper = given.to_ascii_uppercase();
    let Some((stem, _)) = id::split(&upper) else {
        return Ok(false);
    };
    if call.detail() != Detail::None {
        desk::will_need_graph(call)?;
    }
    let files = call.files()?;
    let (rules, broken) = lint::load_readable(&files);
    if rules.get(&upper).is_some() {
        return Ok(true);
    }
    // An item's old four-digit ID, a card's handle or a folder's name can have the same shape.
    if Lifecycle.claims(call, given)?
        || Documents.claims(call, given)?
        || call.workspace().root().join(given).exists()
    {
        return Ok(false);
    }
    let has_kin = rules
        .all()
        .any(|rule| id::split(&rule.id).is_some_and(|(other, _)| other == stem));
    Ok(has_kin || !broken.is_empty() || retirement(&files, &upper)?.is_some())
}

fn retirement(files: &Snapshot, id: &str) -> Result<Option<Record>> {
    let events = journal::read_all(files)?;
    let retired = events
        .iter()
        .filter(|event| event.text("op") == "retire" && event.text("rule").eq_ignore_ascii_case(id))
        .max_by_key(|event| event.time());
    Ok(retired.map(|event| Record::History {
        subject: event.text("rule").into(),
        summary: format!("retired {}: {}", event.time(), event.text("txt")),
    }))
}

/// The answer for a rule ID that names nothing.
pub(super) fn not_found(files: &Snapshot, rules: &Rules, id: &str) -> Result<Answer> {
    let mut answer = Answer::not_found(id, rules.nearest(id));
    answer.extend(retirement(files, id)?);
    Ok(answer)
}

/// A rule with its rationale, its anchors and how they have fared.
pub(super) fn rule(call: &Call, id: &str) -> Result<Answer> {
    let (rules, anchors) = super::load(call)?;
    let Some(rule) = rules.get(id) else {
        return not_found(&call.files()?, &rules, id);
    };
    let mut answer = Answer::from(rule_record(rule));
    if call.detail() == Detail::None {
        return Ok(answer);
    }
    if !rule.rationale.is_empty() {
        answer.extend(Record::lines(&format!("Rationale: {}", rule.rationale)));
    }
    let drifts = rules::classify(super::checkout(call)?, &rules, anchors.of_rule(&rule.id))?;
    for drift in &drifts {
        answer.push(anchor_record(
            drift
                .current
                .as_ref()
                .filter(|_| drift.class.passes())
                .unwrap_or(&drift.anchor),
        ));
    }
    answer.extend(drift::failing(&rules, &drifts));
    answer.extend(
        rules::orphans(rule, anchors.of_rule(&rule.id)).map(|node| drift::orphan(rule, node)),
    );
    let nodes: Vec<&str> = drifts
        .iter()
        .filter_map(|drift| Some(drift.current.as_ref()?.node.as_str()))
        .collect();
    if let Some(depth) = call
        .args
        .number("depth")
        .filter(|&depth| depth > 0 && !nodes.is_empty())
    {
        answer.extend(
            crate::tools::code::impact(call, &nodes, depth)?.records(call.first_page_bytes()),
        );
    }
    Ok(answer)
}

pub(super) fn prose_record(prose: &Prose, text: &str) -> Record {
    Record::Prose {
        dir: prose.dir.clone(),
        name: prose.name.into(),
        text: text.into(),
    }
}

/// `sec:DIR#NAME`, a record for each entry so that it can be paged. No name gives all sections.
pub(super) fn section(call: &Call, id: &str) -> Result<Answer> {
    let place = &id[SECTION_PREFIX.len()..];
    let (dir, name) = place.rsplit_once('#').unwrap_or((place, ""));
    let dir = call.workspace().relative(dir)?;
    let rules = Rules::load(&call.files()?)?;
    let mut answer = Answer::default();
    for prose in rules.prose().filter(|prose| {
        prose.dir == dir && (name.is_empty() || prose.name.eq_ignore_ascii_case(name))
    }) {
        answer.extend(prose.entries().map(|entry| prose_record(prose, entry)));
        if prose.text.is_empty() {
            answer.push(prose_record(prose, ""));
        }
    }
    if answer.records.is_empty() {
        let wanted = format!("{SECTION_PREFIX}{}#{name}", shown(&dir));
        let nearest = text::nearest(&wanted, rules.prose().map(Prose::id));
        return Ok(Answer::not_found(id, nearest));
    }
    Ok(answer)
}

/// The rules of the targets, then those of the radius. Within each, the rules that name the code
/// come first. A root rule that names none of it is given by its ID alone.
pub(super) fn binding(call: &Call, reach: &Reach) -> Result<Vec<Record>> {
    let (rules, anchors) = super::load(call)?;
    if rules.all().next().is_none() {
        return Ok(Vec::new());
    }
    let graph = call.graph()?;
    let asked: FxHashSet<&str> = reach.paths.iter().map(String::as_str).collect();
    let in_paths = anchors.iter().filter(|anchor| {
        !anchor.is_pending()
            && paths::spine(&anchor.place.file)
                .skip(1)
                .any(|path| asked.contains(path))
    });
    let mut named = rules::naming(graph, &rules, &anchors, &reach.targets);
    named.extend(in_paths.filter_map(|anchor| {
        rules
            .get(&anchor.rule)
            .filter(|rule| !rules.is_overridden(rule, &anchor.place.file))
    }));

    let (folders, files): (Vec<&str>, Vec<&str>) = reach
        .paths
        .iter()
        .map(String::as_str)
        .partition(|path| call.workspace().root().join(path).is_dir());
    let mut inherited = rules.for_paths(
        reach
            .targets
            .iter()
            .map(|symbol| symbol.file.as_str())
            .chain(files),
    );
    for folder in folders {
        inherited.extend(rules.for_folder(folder, &graph.files_within(folder).collect::<Vec<_>>()));
    }
    let named_nearby = rules::naming(graph, &rules, &anchors, &reach.radius);
    let inherited_nearby = rules.for_paths(reach.radius.iter().map(|symbol| symbol.file.as_str()));

    // Whoever asks for the root itself wants to read its rules.
    let wants_root = asked.contains("");
    let is_whole = |rule: &&&Rule| wants_root || !rule.dir.is_empty();
    let whole = named
        .iter()
        .chain(inherited.iter().filter(is_whole))
        .chain(&named_nearby)
        .chain(inherited_nearby.iter().filter(is_whole));
    let mut seen = FxHashSet::default();
    let mut records: Vec<Record> = whole
        .filter(|rule| seen.insert(&rule.id))
        .map(|rule| rule_record(rule))
        .collect();
    let ids: Vec<String> = inherited
        .iter()
        .chain(&inherited_nearby)
        .filter(|rule| seen.insert(&rule.id))
        .map(|rule| rule.id.clone())
        .collect();
    if !ids.is_empty() {
        records.push(Record::RootRules { ids });
    }
    Ok(records)
}
