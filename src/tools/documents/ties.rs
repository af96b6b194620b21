//! The ties between cards and code, both ways, and the cards of a diff.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{card_record, link_record};
use crate::documents::{Card, CodeLink, Plan, history};
use crate::error::Result;
use crate::graph::id::spell_path;
use crate::graph::{Graph, Lookup, Symbol};
use crate::rules::node;
use crate::tools::{Answer, Call, Reach, Record, code};
use crate::workspace::diff;
use crate::workspace::paths::spine;

/// The symbols that a link names. An ID that has gained twins names them all.
fn symbols(graph: &Graph, link: &CodeLink) -> Vec<Symbol> {
    match graph.lookup(&link.target) {
        Lookup::One(symbol) => vec![symbol],
        Lookup::Many(symbols) => symbols,
        Lookup::None => Vec::new(),
    }
}

/// The edges from `cards` to code, and if wanted the nodes at their ends.
pub(super) fn code_of(call: &Call, cards: &[&Card], with_nodes: bool) -> Result<Vec<Record>> {
    let (mut records, mut seen) = (Vec::new(), FxHashSet::default());
    for (card, link) in cards
        .iter()
        .flat_map(|&card| card.code.iter().map(move |link| (card, link)))
    {
        let found = if with_nodes {
            symbols(call.graph()?, link)
        } else {
            Vec::new()
        };
        if found.is_empty() {
            records.push(link_record(card, &spell_path(&link.target), link.line));
        }
        for symbol in found {
            records.extend(seen.insert(symbol.node).then(|| code::node_record(&symbol)));
            records.push(link_record(card, &symbol.id, link.line));
        }
    }
    Ok(records)
}

/// The cards that are tied to the code of `reach`, and for a diff those that changed.
pub(super) fn follow(call: &Call, reach: &Reach) -> Result<Vec<Record>> {
    let plan = super::plan(call)?;
    if plan.files().next().is_none() {
        return Ok(Vec::new());
    }
    let mut records = tied(call.graph()?, &plan, reach);
    let Some(revision) = &reach.diff else {
        return Ok(records);
    };
    records.extend(changed(call, &plan, revision)?);
    let mut answer = Answer::default();
    answer.section("cards", records);
    Ok(answer.records)
}

/// Those tied to the targets come first.
fn tied(graph: &Graph, plan: &Plan, reach: &Reach) -> Vec<Record> {
    let mut by_node = FxHashMap::default();
    // For each file in the reach, and each folder above one, the nearest thing within it.
    let mut by_path = FxHashMap::default();
    for (rank, symbol) in reach.symbols().enumerate() {
        by_node.entry(symbol.node).or_insert(rank);
        for path in spine(&symbol.file) {
            by_path.entry(path).or_insert((rank, symbol.id.as_str()));
        }
    }
    for asked in &reach.paths {
        for path in spine(asked) {
            by_path.entry(path).or_insert((0, asked));
        }
    }
    // In a diff, a file's other symbols have not changed with it.
    let asked: FxHashSet<&str> = reach
        .paths
        .iter()
        .filter(|_| reach.diff.is_none())
        .map(String::as_str)
        .collect();
    let is_asked = |path: &str| spine(path).any(|above| asked.contains(above));
    let names: FxHashSet<&str> = reach
        .symbols()
        .map(|symbol| node::name(&symbol.id))
        .collect();
    let tie = |link: &CodeLink| match link.is_path {
        true => {
            let within = by_path
                .get(link.target.as_str())
                .map(|&(rank, id)| (rank, id.to_owned()));
            within.or_else(|| {
                is_asked(&link.target).then(|| (0, spell_path(&link.target).into_owned()))
            })
        }
        false if asked.is_empty() && !names.contains(node::name(&link.target)) => None,
        false => symbols(graph, link).into_iter().find_map(|symbol| {
            let rank = by_node
                .get(&symbol.node)
                .copied()
                .or(is_asked(&symbol.file).then_some(0))?;
            Some((rank, symbol.id))
        }),
    };
    let nearest_tie = |card| {
        let card: &Card = card;
        let ties = card
            .code
            .iter()
            .filter_map(|link| Some((tie(link)?, link.line)));
        ties.min().map(|((rank, target), line)| {
            (rank, [card_record(card), link_record(card, &target, line)])
        })
    };
    let mut found: Vec<_> = plan.cards().filter_map(nearest_tie).collect();
    found.sort_by_key(|(rank, _)| *rank);
    found.into_iter().flat_map(|(_, records)| records).collect()
}

/// Without a revision, cards are measured from the sync point, or else from `HEAD`.
fn changed(call: &Call, plan: &Plan, revision: &str) -> Result<Vec<Record>> {
    let git = call.workspace().git();
    let mut records = Vec::new();
    let synced = if revision.is_empty() {
        history::sync_point(&super::files(call)?, &git)
    } else {
        Ok(None)
    };
    let synced = synced.unwrap_or_else(|error| {
        records.push(Record::warning_of(&error));
        None
    });
    let base = synced
        .clone()
        .map_or_else(|| diff::base(&git, revision), |commit| Ok(Some(commit)))?;
    let changes = history::changes(plan, &git, base.as_deref())?;
    if let Some(commit) = synced.filter(|_| !changes.is_empty()) {
        records.push(Record::ok(format_args!(
            "cards since the sync point {commit:.12}"
        )));
    }
    records.extend(changes.iter().map(|change| {
        let from = change.from.iter().map(|path| format!("from={path}"));
        let keys = (!change.keys.is_empty()).then(|| format!("keys={}", change.keys.join(",")));
        let details: Vec<String> = from
            .chain(keys)
            .chain(change.body_changed.then(|| "body".into()))
            .collect();
        Record::other("f", [change.kind, &change.handle], details.join(" "))
    }));
    Ok(records)
}
