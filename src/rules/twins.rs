//! Finds rules that read so much alike that one of them may be spare.

use rustc_hash::{FxHashMap, FxHashSet};

use super::spec::{Rule, Spec};
use crate::workspace::text::words;

/// Each rule of `spec` with the first before it that has its pattern, its code and nearly all its
/// words.
pub fn twins(spec: &Spec) -> Vec<(&Rule, &Rule)> {
    let texts: Vec<String> = spec
        .rules
        .iter()
        .map(|rule| rule.text.to_lowercase())
        .collect();
    let worded: Vec<FxHashSet<&str>> = texts.iter().map(|text| words(text).collect()).collect();
    let mut uses: FxHashMap<&str, usize> = FxHashMap::default();
    worded
        .iter()
        .flatten()
        .for_each(|word| *uses.entry(word).or_default() += 1);
    let mut by_rare_word: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
    let mut twins = Vec::new();
    for (place, (rule, own)) in spec.rules.iter().zip(&worded).enumerate() {
        let is_twin = |&earlier: &usize| {
            let (other, theirs) = (&spec.rules[earlier], &worded[earlier]);
            let on_same_code = other.applies.is_empty()
                || rule.applies.is_empty()
                || other.applies.iter().any(|node| rule.applies.contains(node));
            other.pattern == rule.pattern
                && on_same_code
                && 9 * own.intersection(theirs).count() >= 4 * (own.len() + theirs.len())
        };
        // Twins share four fifths of the words of each, and so one beyond the commonest of those.
        let mut rare: Vec<&str> = own.iter().copied().collect();
        rare.sort_by_cached_key(|word| (uses[word], *word));
        rare.truncate(own.len() / 5 + 1);
        let sharing = rare.iter().filter_map(|word| by_rare_word.get(word));
        let first = sharing
            .filter_map(|earlier| earlier.iter().copied().find(is_twin))
            .min();
        twins.extend(first.map(|first| (&spec.rules[first], rule)));
        rare.into_iter()
            .for_each(|word| by_rare_word.entry(word).or_default().push(place));
    }
    twins
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn looking_at_rare_words_alone_misses_no_pair() {
        let mut random = fastrand::Rng::with_seed(8);
        let mut sentence = || (0..14).filter(|_| random.u8(..4) > 0).collect::<Vec<u8>>();
        let sets: Vec<_> = (0..120).map(|_| sentence()).collect();
        let text: String = sets
            .iter()
            .enumerate()
            .map(|(n, set)| format!("## {n}\n{set:?}\n"))
            .collect();
        let first_twin = |n: usize| {
            let shared = |other: &[u8]| other.iter().filter(|word| sets[n].contains(word)).count();
            let is_twin = |other: &Vec<u8>| 9 * shared(other) >= 4 * (other.len() + sets[n].len());
            Some(format!("{} {n}", sets[..n].iter().position(is_twin)?))
        };
        let expected: Vec<_> = (0..sets.len()).filter_map(first_twin).collect();
        let spec = Spec::parse("", &text).unwrap();
        let found: Vec<_> = twins(&spec)
            .iter()
            .map(|(a, b)| format!("{} {}", a.id, b.id))
            .collect();
        assert!(expected.len() > 20);
        assert_eq!(found, expected);
    }
}
