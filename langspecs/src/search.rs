//! A search for offsets that are asked for nearly in order.

/// The index of the last run that starts at or before `offset`. The runs from `near` on are
/// tried first.
#[inline]
pub(crate) fn run_at<T>(runs: &[T], start: impl Fn(&T) -> u32, offset: u32, near: usize) -> usize {
    let holds = |&index: &usize| {
        runs.get(index).is_some_and(|run| start(run) <= offset)
            && runs.get(index + 1).is_none_or(|next| offset < start(next))
    };
    (near..near + 4).find(holds).unwrap_or_else(|| {
        runs.partition_point(|run| start(run) <= offset)
            .saturating_sub(1)
    })
}
