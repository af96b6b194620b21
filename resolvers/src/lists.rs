//! Ways to gather and narrow the short lists that binding works with.

use smallvec::SmallVec;

/// Keeps the items of the highest rank.
pub(crate) fn keep_best<T, const N: usize, R: Ord>(
    items: &mut SmallVec<T, N>,
    mut rank: impl FnMut(&T) -> R,
) {
    if items.len() > 1 {
        let ranks: SmallVec<R, 8> = items.iter().map(&mut rank).collect();
        let best = ranks.iter().max();
        let mut ranks = ranks.iter();
        items.retain(|_| ranks.next() == best);
    }
}

/// `all` and whatever `next` leads to, nearest first. Only the first `limit` items are followed.
pub(crate) fn reachable<T: Copy + PartialEq, const N: usize, More: IntoIterator<Item = T>>(
    mut all: SmallVec<T, N>,
    limit: usize,
    mut next: impl FnMut(T) -> More,
) -> SmallVec<T, N> {
    for index in 0..limit {
        let Some(&item) = all.get(index) else { break };
        for more in next(item) {
            if !all.contains(&more) {
                all.push(more);
            }
        }
    }
    all
}
