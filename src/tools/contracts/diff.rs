//! `get diff:REV`: what a change touches, what it reaches, and which rules and tests bear on it.

use rustc_hash::FxHashSet;

use super::drift::failing;
use crate::error::Result;
use crate::graph::{Direction, Graph, NodeKind, Symbol};
use crate::rules::changes::{Changes, Deleted};
use crate::rules::classify;
use crate::tools::{Answer, Call, Reach, Record, code};

pub(super) const PREFIX: &str = "diff:";
/// Enough to get from a kernel through its launcher and a C wrapper to the binding.
const DEFAULT_DEPTH: usize = 3;
const MAX_TESTS: usize = 40;
const MAX_USERS: usize = 20;
const MAX_CROSSINGS: usize = 12;
const SHORT_COMMIT: usize = 12;

pub(super) fn answer(call: &Call, revision: &str) -> Result<Answer> {
    let graph = call.graph()?;
    let changes = Changes::since(super::checkout(call)?, call.session.index(), revision)?;
    let base = changes
        .base
        .as_deref()
        .map_or("the empty tree", |commit| &commit[..SHORT_COMMIT]);
    if changes.files.is_empty() {
        // Cards are measured from their own sync point.
        let mut answer = Answer::from(Record::ok(format_args!("no change since {base}")));
        answer.extend(call.follow(&Reach {
            diff: Some(revision.to_owned()),
            ..Reach::default()
        }));
        return Ok(answer);
    }
    let (files, changed, deleted) = (
        changes.files.len(),
        changes.changed.len(),
        changes.deleted.len(),
    );
    let mut answer = Answer::from(Record::ok(format_args!(
        "since {base}: files={files} changed={changed} deleted={deleted}"
    )));
    answer.section(
        "changed",
        changes.changed.iter().map(code::node_record).collect(),
    );

    let mut targets = changes.changed.clone();
    let mut deleted = Vec::new();
    for Deleted { symbol, users } in &changes.deleted {
        deleted.push(code::node_record(symbol));
        deleted.extend(users.iter().take(MAX_USERS).map(|user| Record::Edge {
            src: user.by.id.clone(),
            kind: user.kind.as_str().into(),
            dst: symbol.id.clone(),
            file: user.by.file.clone(),
            line: user.line,
            why: String::new(),
        }));
        deleted.extend(more(users.len(), MAX_USERS, "users"));
        targets.extend(
            users
                .iter()
                .map(|user| user.by.clone())
                .filter(|user| user.kind != NodeKind::File),
        );
    }
    answer.section("deleted", deleted);
    answer.section("drift", drift(call, &changes));

    let tests = tests(graph, &targets);
    let (radius, mut reach) = radius(call, targets, &answer.records)?;
    answer.section("impact", radius);
    answer.section("tests", tests);
    reach.paths = changes.files.keys().cloned().collect();
    reach.diff = Some(revision.to_owned());
    let mut contracts = call.follow(&reach);
    let own_section = contracts
        .iter()
        .position(|record| matches!(record, Record::Section { .. }));
    let others = contracts.split_off(own_section.unwrap_or(contracts.len()));
    answer.section("contracts", contracts);
    answer.extend(others);
    answer.section(
        "files",
        changes
            .files
            .iter()
            .map(|(path, status)| Record::other("f", [status.name(), path], ""))
            .collect(),
    );
    Ok(answer)
}

/// The records of the radius, but for those that are `listed` already. Unless the caller names a
/// direction, that is the callers, and of the callees only the crossings of a border: a change
/// does nothing to the helpers that it calls.
fn radius(call: &Call, targets: Vec<Symbol>, listed: &[Record]) -> Result<(Vec<Record>, Reach)> {
    let graph = call.graph()?;
    let depth = call.args.number("depth").unwrap_or(DEFAULT_DEPTH);
    let direction = call.args.text("dir").map(|_| code::direction(call));
    let nodes: Vec<_> = targets.iter().map(|target| target.node).collect();
    let mut impact = code::impact_of(call, targets, depth, direction.unwrap_or(Direction::In))?;
    let mut records = Vec::new();
    if direction.is_none() {
        let callees = graph.radius(&nodes, depth, Direction::Out);
        let crossings: Vec<_> = callees
            .steps
            .iter()
            .filter(|step| step.edge.kind.crosses_border())
            .collect();
        for step in crossings.iter().take(MAX_CROSSINGS) {
            let beyond = graph.symbol(step.far);
            records.extend([
                code::node_record(&beyond),
                code::edge_record(graph, &step.edge),
            ]);
            impact.reach.radius.push(beyond);
        }
        records.extend(more(
            crossings.len(),
            MAX_CROSSINGS,
            "calls across a border",
        ));
    }
    records.extend(
        impact
            .records(call.first_page_bytes() / 2 + listed.iter().map(Record::size).sum::<usize>()),
    );
    let mut seen: FxHashSet<Record> = listed.iter().cloned().collect();
    records.retain(|record| seen.insert(record.clone()));
    Ok((records, impact.reach))
}

fn tests(graph: &Graph, targets: &[Symbol]) -> Vec<Record> {
    let tests = graph.tests_of(targets);
    let shown = graph.symbols(tests.found.iter().copied().take(MAX_TESTS));
    let early = "the search for tests ended early, so more may reach the change";
    let cuts = [
        more(tests.found.len(), MAX_TESTS, "tests"),
        (!tests.is_complete).then(|| Record::warning("CUT", "", early)),
    ];
    shown
        .iter()
        .map(code::node_record)
        .chain(cuts.into_iter().flatten())
        .collect()
}

fn more(total: usize, shown: usize, what: &str) -> Option<Record> {
    (total > shown)
        .then(|| Record::warning("CUT", "", format_args!("{} more {what}", total - shown)))
}

/// The anchors in changed files that the gate would refuse.
fn drift(call: &Call, changes: &Changes) -> Vec<Record> {
    let records = super::load(call).and_then(|(rules, anchors)| {
        let in_spec = |id| {
            rules
                .get(id)
                .is_some_and(|rule| changes.files.contains_key(&rule.file()))
        };
        let touched = anchors.iter().filter(|anchor| {
            changes.files.contains_key(&anchor.place.file) || in_spec(&anchor.rule)
        });
        Ok(failing(&rules, &classify(super::checkout(call)?, &rules, touched)?).collect())
    });
    // A broken spec file is reported with the rules.
    records.unwrap_or_default()
}
