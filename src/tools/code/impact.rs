//! The impact radius as records, for `get` and for the packs that hold one.

use rustc_hash::FxHashSet;

use super::caveats;
use super::layout::{self, BLOCK_STEPS, Blocks};
use super::targets::Target;
use crate::error::Result;
use crate::graph::{Direction, NodeKind, Symbol};
use crate::tools::{Call, Reach, Record};

/// How many of the targets' `?` records and warnings are given.
const CAVEATS: usize = 8;

/// Some targets and their radius.
#[derive(Debug, Default)]
pub struct Impact {
    pub reach: Reach,
    /// The IDs that name neither one symbol nor a path.
    pub unknown: Vec<String>,
    /// The targets' own records.
    pub(super) targets: Vec<Record>,
    /// The radius, the most relevant first.
    pub(super) blocks: Vec<Vec<Record>>,
    pub(super) caveats: Vec<Record>,
}

/// The radius of symbols and files given by ID, both ways. A folder has no radius, and is only
/// noted in [`Reach::paths`].
pub fn impact(call: &Call, ids: &[impl AsRef<str>], depth: usize) -> Result<Impact> {
    if ids.is_empty() {
        return Ok(Impact::default());
    }
    let (mut symbols, mut paths, mut unknown) = (Vec::new(), Vec::new(), Vec::new());
    for id in ids.iter().map(AsRef::as_ref) {
        match Target::named(call, id) {
            Ok(Target::Symbol(symbol)) => symbols.push(symbol),
            Ok(Target::Folder(path) | Target::OtherFile(path, _)) => paths.push(path),
            Err(error) if error.code != "PATH" => return Err(error),
            _ => unknown.push(id.to_owned()),
        }
    }
    let mut impact = impact_of(call, symbols, depth, Direction::Both)?;
    impact.reach.paths.extend(paths);
    Ok(Impact { unknown, ..impact })
}

/// The radius of some symbols. A file stands for itself and all that it defines.
pub fn impact_of(
    call: &Call,
    symbols: Vec<Symbol>,
    depth: usize,
    direction: Direction,
) -> Result<Impact> {
    let graph = call.graph()?;
    let mut impact = Impact::default();
    let (mut seen, mut told) = (FxHashSet::default(), FxHashSet::default());
    for symbol in symbols {
        if !seen.insert(symbol.node) {
            continue;
        }
        impact.targets.push(layout::detailed(call, &symbol));
        impact.caveats.extend(caveats::about(graph, &symbol));
        if symbol.kind == NodeKind::File {
            let mut outline = graph.outline(&symbol.file);
            outline.retain(|member| seen.insert(member.node));
            impact
                .targets
                .extend(outline.iter().map(|member| layout::brief(call, member)));
            impact.reach.paths.push(symbol.file.clone());
            impact.reach.targets.push(symbol);
            impact.reach.targets.extend(outline);
        } else {
            let unresolved = caveats::possible_users(graph, symbol.node);
            impact
                .caveats
                .extend(unresolved.filter(|record| told.insert(record.clone())));
            impact.reach.targets.push(symbol);
        }
    }
    let left_out = impact.caveats.len().saturating_sub(CAVEATS);
    if left_out > 0 {
        impact.caveats.truncate(CAVEATS);
        impact.caveats.push(Record::warning(
            "CUT",
            "",
            format_args!("{left_out} more `?` records and warnings; get fewer symbols to see them"),
        ));
    }

    let nodes: Vec<_> = impact
        .reach
        .targets
        .iter()
        .map(|target| target.node)
        .collect();
    let radius = graph.radius(&nodes, depth, direction);
    let mut blocks = Blocks::new(graph, call.detail(), &impact.reach.targets);
    impact.blocks = radius
        .steps
        .chunks(BLOCK_STEPS)
        .map(|steps| blocks.block(steps))
        .collect();
    impact.reach.radius = blocks.met;
    if radius.unexplored > 0 {
        let text = format!(
            "the radius is full, so {} of its nodes were not followed; narrow it with dir, depth or to",
            radius.unexplored
        );
        impact.caveats.push(Record::warning("CUT", "", text));
    }
    if radius.unlisted > 0 {
        let text = format!(
            "{} more sites use the targets; `spectackle export --format sites` lists all",
            radius.unlisted
        );
        impact.caveats.push(Record::warning("CUT", "", text));
    }
    if depth > 0 {
        impact.caveats.extend(caveats::skipped(graph, ""));
    }
    Ok(impact)
}

impl Impact {
    /// The targets and the radius in blocks. Many targets, such as a long outline, leave the
    /// radius room on the first page.
    pub(super) fn ordered_blocks(&self) -> Vec<Vec<Record>> {
        let mut targets = self.targets.chunks(2 * BLOCK_STEPS).map(<[Record]>::to_vec);
        let mut radius = self.blocks.iter().cloned();
        let mut blocks = Vec::new();
        while targets.len() + radius.len() > 0 {
            blocks.extend(targets.next().into_iter().chain(radius.next()));
        }
        blocks
    }

    /// The most relevant records that fit `room` bytes, and a warning if some were left out.
    pub fn records(&self, room: usize) -> Vec<Record> {
        let cut = |count: usize| {
            Record::warning(
                "CUT",
                "",
                format_args!("{count} more records; get the targets with depth to see all"),
            )
        };
        let mut room = room.saturating_sub(layout::size(&self.caveats) + cut(0).size());
        let mut records = self.ordered_blocks().concat();
        let fitting = records.iter().position(|record| {
            room.checked_sub(record.size())
                .map(|left| room = left)
                .is_none()
        });
        let left_out = records.split_off(fitting.unwrap_or(records.len())).len();
        records.extend(
            self.caveats
                .iter()
                .cloned()
                .chain((left_out > 0).then(|| cut(left_out))),
        );
        records
    }
}
