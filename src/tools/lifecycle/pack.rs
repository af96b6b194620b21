//! The context pack: what some code reaches, the rules on it, and what failed there before.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::budget::{fit, size};
use super::records::event_record;
use super::targets::{impact, not_found};
use crate::error::Result;
use crate::tools::{Answer, Call, Pack, Reach, Record};
use crate::work::Board;
use crate::work::recall;
use crate::work::target::Footprint;
use crate::workspace::journal::Event;

/// Far enough to get from a binding through its wrapper to the kernel.
pub const DEPTH: usize = 2;
const MAX_REJECTIONS: usize = 12;

/// What a pack is about.
#[derive(Default)]
pub struct Subject<'a> {
    /// The title or the question, with any further words.
    pub text: &'a str,
    pub targets: &'a [String],
    /// The item itself, which the pack does not list.
    pub item: &'a str,
    pub role: Option<&'a str>,
    pub depth: usize,
}

/// The rejections that touched the targets, then those that touched the radius, then those that
/// read alike. Within each group the newest comes first.
pub fn rejections<'a>(board: &'a Board, subject: &Subject, reach: &Reach) -> Vec<&'a Arc<Event>> {
    let (direct, radius) = (
        Footprint::new(&reach.targets, &reach.paths),
        Footprint::new(&reach.radius, &[]),
    );
    let distance =
        |name: &str| match subject.targets.iter().any(|own| own == name) || direct.meets(name) {
            true => Some(0),
            false => radius.meets(name).then_some(1),
        };
    let near = board.rejections().iter().rev().filter_map(|closing| {
        let nearest = closing
            .targets
            .iter()
            .filter_map(|name| distance(name))
            .min()?;
        Some(((nearest, std::cmp::Reverse(&closing.time)), &closing.event))
    });
    let mut near: Vec<_> = near.collect();
    near.sort_by_key(|(order, _)| *order);
    let mut alike = recall::rejections_like(board, subject.text);
    alike.truncate(MAX_REJECTIONS / 2);
    // Both on the same code and about the same thing is the likeliest repeat.
    near.sort_by_key(|(_, event)| !alike.iter().any(|other| Arc::ptr_eq(other, event)));
    let rest = near.split_off(near.len().min(MAX_REJECTIONS));
    let all = near
        .into_iter()
        .map(|(_, event)| event)
        .chain(alike)
        .chain(rest.into_iter().map(|(_, event)| event));
    let mut seen = FxHashSet::default();
    all.filter(|event| seen.insert(Arc::as_ptr(event)))
        .collect()
}

/// The sections of a pack within `room` bytes, and the code that they are about.
pub fn sections(
    call: &Call,
    board: &Board,
    subject: &Subject,
    room: usize,
) -> Result<(Answer, Reach)> {
    let impact = match subject.targets {
        [] => None,
        targets => Some(impact(call, targets, subject.depth)?),
    };
    let reach = impact
        .as_ref()
        .map(|impact| impact.reach.clone())
        .unwrap_or_default();
    let past = rejections(board, subject, &reach);
    let past: Vec<_> = past
        .into_iter()
        .map(|event| event_record(board, event))
        .collect();
    let others = call.pack_sections(&Pack {
        reach: &reach,
        text: subject.text,
        role: subject.role,
        room: room / 6,
    })?;
    let mut answer = Answer::default();
    let mut room = room.saturating_sub(
        size(&others) + "#impact #contracts #rejections #items ok none ok none ".len(),
    );
    let Some(impact) = impact else {
        answer.section("rejections", fit(past, room / 2, "find scope=rejection"));
        answer.extend(others);
        return Ok((answer, reach));
    };
    let mut contracts = call.follow(&reach);
    contracts.retain(|record| !super::show::is_listing(record));
    let items = super::show::bearing_on(board, &reach, subject.item);
    let unknown = impact
        .unknown
        .iter()
        .map(|id| not_found(call, id))
        .collect::<Result<Vec<_>>>()?;
    let mut take = |records: Vec<Record>, limit: &dyn Fn(usize) -> usize, how: &str| {
        let records = fit(records, limit(room), how);
        room = room.saturating_sub(size(&records));
        records
    };
    let unknown = take(unknown, &|room| room / 5, "unknown targets");
    let past = take(past, &|room| room / 4, "find scope=rejection");
    let items = take(items, &|room| room / 8, "get a target");
    // The rules get half of what is left, and whatever the radius does not need.
    let wanted = size(&impact.records(usize::MAX));
    let contracts = take(
        contracts,
        &|room| (room / 2).max(room.saturating_sub(wanted)),
        "get a target",
    );
    let radius = impact.records(if wanted <= room { usize::MAX } else { room });
    // Its caveats are never cut, so in very little room they could overflow.
    let radius = fit(radius, room, "get a target with depth");
    for (name, records) in [
        ("impact", [unknown, radius].concat()),
        ("contracts", contracts),
        ("rejections", past),
    ] {
        answer.section(
            name,
            if records.is_empty() {
                vec![Record::ok("none")]
            } else {
                records
            },
        );
    }
    answer.section("items", items);
    answer.extend(others);
    Ok((answer, reach))
}
