//! The answer of `get` for symbols, files and folders.

use super::layout::{self, Blocks};
use super::targets::{self, Target};
use super::{Impact, caveats, direction, folder, impact_of};
use crate::error::{Error, Result};
use crate::graph::{self, Chains, Direction, Goal, NodeKind, Sort, Symbol};
use crate::rules::Sources;
use crate::tools::{Answer, Call, Detail, Record};
use crate::workspace::text;

/// Source comes in blocks of this many lines, and a longer line than this is cut.
const SOURCE_LINES: usize = 20;
const LINE_BYTES: usize = 1000;
/// With `detail=full`, this many symbols of the radius show their source too.
const SOURCES: usize = 20;
/// How many chains to the nodes of a kind are given.
const CHAINS: usize = 500;

fn source(sources: &mut Sources, symbol: &Symbol) -> Result<Vec<Vec<Record>>> {
    let text = String::from_utf8_lossy(sources.get(&symbol.file)?.lines(symbol.start, symbol.end));
    let lines = text::lines(&text).map(|line| Record::Line {
        text: layout::shortened(line.text, LINE_BYTES),
    });
    let heading = Record::section(format_args!("source {}", symbol.id));
    let records: Vec<Record> = [heading].into_iter().chain(lines).collect();
    Ok(records
        .chunks(SOURCE_LINES)
        .map(<[Record]>::to_vec)
        .collect())
}

/// What a type defines within its own span.
fn members(call: &Call, symbol: &Symbol) -> Result<Vec<Record>> {
    let graph = call.graph()?;
    let own = graph.node(symbol.node);
    let is_member = |node: &graph::Node| node.parent_name() == own.name && node.id != own.id;
    let defined = graph
        .nodes_in(own.id.file)
        .filter(is_member)
        .map(|node| (node.at, node.id));
    let declared = graph
        .prototypes_in(own.id.file)
        .filter(|each| is_member(&graph.node(each.node)));
    let mut members: Vec<_> = defined
        .chain(declared.map(|each| (each.at, each.node)))
        .collect();
    members.sort_by_key(|&(at, _)| at);
    let mut seen = rustc_hash::FxHashSet::default();
    members.retain(|&(_, node)| seen.insert(node));
    Ok(members
        .into_iter()
        .map(|(_, node)| layout::brief(call, &graph.symbol(node)))
        .collect())
}

/// The goal that the `to` argument names, or the records that refuse it.
fn goal<'a>(call: &Call, text: &'a str) -> Result<Result<Goal<'a>, Vec<Record>>> {
    let graph = call.graph()?;
    if let Some(kind) = graph::kind_named(text) {
        return Ok(Ok(Goal::Each(Sort {
            kind: Some(kind),
            tag: None,
        })));
    }
    let nodes =
        |symbols: &[Symbol]| Goal::Nodes(symbols.iter().map(|symbol| symbol.node).collect());
    Ok(
        match (Target::named(call, text)?, targets::tag(graph, text)) {
            (_, Ok(tag)) if tag == text => Ok(Goal::Each(Sort {
                kind: None,
                tag: Some(text),
            })),
            (Target::Symbol(file), _) if file.kind == NodeKind::File => {
                Ok(nodes(&graph.outline(&file.file)))
            }
            (Target::Symbol(symbol), _) => Ok(nodes(&[symbol])),
            // The chain itself says which of them it reaches.
            (Target::Ambiguous(symbols), _) => Ok(nodes(&symbols)),
            (other, _) => Err(other.refusal_records(call, text)?),
        },
    )
}

/// Puts the chains to a goal in the place of a radius.
fn add_chains(call: &Call, impact: &mut Impact, goal: &Goal, to: &str) -> Result<()> {
    let graph = call.graph()?;
    let starts: Vec<_> = impact
        .reach
        .targets
        .iter()
        .map(|target| target.node)
        .collect();
    let Chains {
        found: chains,
        is_cut,
    } = graph.chains(&starts, goal, direction(call));
    // A long chain has to fit the page, and its edges say more than the signatures along it.
    let detail = if call.detail() == Detail::Full {
        Detail::Full
    } else {
        Detail::None
    };
    let mut blocks = Blocks::new(graph, detail, &impact.reach.targets);
    impact.blocks = chains
        .iter()
        .take(CHAINS)
        .map(|chain| blocks.block(chain))
        .collect();
    for block in &mut impact.blocks {
        block.sort_by_key(|record| !matches!(record, Record::Edge { .. }));
    }
    impact.reach.radius = blocks.met;
    if chains.len() > CHAINS {
        let text = format!(
            "{} longer chains are left out; start further down, or name one end",
            chains.len() - CHAINS
        );
        impact.caveats.push(Record::warning("CUT", to, text));
    }
    if is_cut {
        let text = "the search ended early, so longer chains may exist; start further down, or name one end";
        impact.caveats.push(Record::warning("CUT", to, text));
    } else if chains.is_empty() {
        let way = match direction(call) {
            Direction::In => "comes from it",
            Direction::Out => "leads to it",
            Direction::Both => "leads to it or comes from it",
        };
        impact.caveats.push(Record::warning(
            "NOCHAIN",
            to,
            format_args!("no chain of resolved edges {way}"),
        ));
        if let Goal::Nodes(ends) = goal {
            impact.caveats.extend(
                ends.first()
                    .and_then(|&end| caveats::possible_users(graph, end)),
            );
        }
        impact.caveats.extend(caveats::skipped(graph, ""));
    }
    Ok(())
}

pub(super) fn answer(call: &Call, ids: &[&str]) -> Result<Answer> {
    let (mut symbols, mut paths, mut maps) = (Vec::new(), Vec::new(), Vec::new());
    let (mut refusals, mut closing) = (Vec::new(), Vec::new());
    for &id in ids {
        match Target::named(call, id)? {
            Target::Symbol(symbol) => {
                closing.extend(targets::reinterpretation(id, &symbol));
                symbols.push(symbol);
            }
            Target::Folder(path) => {
                let (blocks, caveats) = folder::map(call, &path)?;
                maps.extend(blocks);
                closing.extend(caveats);
                paths.push(path);
            }
            Target::OtherFile(path, why) => {
                closing.push(Record::warning(
                    "SKIPPED",
                    &path,
                    format_args!("not indexed: {why}"),
                ));
                paths.push(path);
            }
            refused => refusals.extend(refused.refusal_records(call, id)?),
        }
    }
    let to = call.args.text("to").map(str::trim);
    if to.is_some() && !paths.is_empty() {
        return Err(Error::argument(
            "to",
            "a chain cannot start at a folder or an unindexed file",
            "give a symbol or a source file as id",
        ));
    }
    let depth = call
        .args
        .number("depth")
        .filter(|_| to.is_none())
        .unwrap_or(0);
    let mut impact = impact_of(call, symbols.clone(), depth, direction(call))?;
    impact.reach.paths.extend(paths);
    if let Some(to) = to.filter(|_| !symbols.is_empty()) {
        match goal(call, to)? {
            Ok(goal) => add_chains(call, &mut impact, &goal, to)?,
            Err(records) => refusals.extend(records),
        }
    }

    let mut blocks = impact.ordered_blocks();
    if call.detail() == Detail::Full {
        let mut sources = Sources::new(call.workspace());
        // The targets' source goes ahead of all but the first of their radius.
        let later = blocks.split_off(blocks.len() - impact.blocks.len().saturating_sub(1));
        for symbol in &symbols {
            blocks.extend(source(&mut sources, symbol)?);
        }
        blocks.extend(later);
        let met = impact.reach.radius.iter();
        for symbol in met.filter(|met| met.kind != NodeKind::File).take(SOURCES) {
            blocks.extend(source(&mut sources, symbol)?);
        }
    }
    if depth == 0 && to.is_none() && call.detail() != Detail::None {
        for symbol in symbols
            .iter()
            .filter(|symbol| symbol.kind == NodeKind::Type)
        {
            blocks.extend(
                members(call, symbol)?
                    .chunks(layout::BLOCK_STEPS)
                    .map(<[Record]>::to_vec),
            );
        }
    }
    blocks.extend(maps);
    closing.append(&mut impact.caveats);
    if !(impact.reach.targets.is_empty() && impact.reach.paths.is_empty()) {
        closing.extend(call.follow(&impact.reach));
    }
    let is_refused = !refusals.is_empty();
    let room = call
        .first_page_bytes()
        .saturating_sub(layout::size(&refusals));
    refusals.extend(layout::arrange(blocks, closing, room));
    Ok(Answer::from(refusals).failed_if(is_refused))
}
