//! Keeps a result that is not paged within its budget.

use crate::tools::{Answer, BYTES_PER_TOKEN, Call, Record};

/// Kept free for the record that tells of a cut.
pub const CUT_BYTES: usize = 70;

/// The bytes that the call's result may take.
pub fn room(call: &Call) -> usize {
    call.budget().saturating_mul(BYTES_PER_TOKEN)
}

/// Says that `count` records were left out, and how to get them.
pub fn more(count: usize, how: impl std::fmt::Display) -> Record {
    Record::other("more", [count], how)
}

pub fn size(records: &[Record]) -> usize {
    records.iter().map(Record::size).sum()
}

/// The first of `records` that fit into `room` bytes, and a record that tells of the rest.
pub fn fit(mut records: Vec<Record>, room: usize, how: &str) -> Vec<Record> {
    if size(&records) <= room {
        return records;
    }
    let mut used = CUT_BYTES;
    let fits = |record: &&Record| {
        used += record.size();
        used <= room
    };
    let kept = records.iter().take_while(fits).count();
    let cut = records.split_off(kept).len();
    records.push(more(cut, how));
    records
}

/// `records` within the call's budget, and then `summary`.
pub fn summed_up(call: &Call, records: Vec<Record>, what: &str, summary: String) -> Answer {
    let summary = Record::ok(summary);
    let kept = fit(records, room(call).saturating_sub(summary.size()), what);
    kept.into_iter().chain([summary]).collect()
}
