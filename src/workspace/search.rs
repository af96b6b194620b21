//! Full-text search over short documents, where any text at all is a valid query.
//!
//! Each search scans its documents. That takes about as long as telling whether an index of them
//! is still current, and a small part of the time to build one.

use std::borrow::Cow;
use std::sync::OnceLock;

use rayon::prelude::*;
use regex::Regex;
use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::FxHashSet;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::text::words;

/// Words of a longer query are left out.
const MAX_QUERY_WORDS: usize = 48;
/// A longer word is matched by its start.
const MAX_WORD_BYTES: usize = 100;
/// A shorter word is not taken as the start of longer ones.
const MIN_PREFIX_CHARS: usize = 3;
/// Occurrences of one word in one part of a document count up to this.
const MAX_OCCURRENCES: usize = 20;
/// Fewer documents than this are scanned faster than they are handed to another thread.
const DOCUMENTS_PER_THREAD: usize = 500;
/// BM25's usual constants: how soon repetition stops counting, and how much length matters.
const SATURATION: f64 = 1.2;
const LENGTH_SHARE: f64 = 0.75;

/// The weights of a title and of a body.
pub const TITLE_AND_BODY: [f64; 2] = [4.0, 1.0];

const STOP_WORDS: [&str; 24] = [
    "a", "an", "and", "are", "as", "at", "be", "by", "for", "from", "how", "in", "is", "it", "of",
    "on", "or", "shall", "that", "the", "this", "to", "what", "with",
];

/// Words to look for: by stem, by prefix and inside camelCase, whatever their case and accents.
pub struct Query {
    terms: Vec<Term>,
}

/// A document that holds some of a query's words.
pub struct Hit<T> {
    pub document: T,
    /// How many of them.
    pub matched: usize,
    /// Whether that is all of them.
    pub complete: bool,
}

impl Query {
    pub fn new(text: &str) -> Self {
        let text = unaccented(text);
        let any_telling = words(&text).any(is_telling);
        Self::of(words(&text).filter(|word| is_telling(word) || !any_telling))
    }

    /// The longer words of `text`, which tell its subject. See [`Self::is_alike`].
    pub fn like(text: &str) -> Self {
        Self::of(words(&unaccented(text)).filter(|word| word.len() > 3 && is_telling(word)))
    }

    fn of<'a>(words: impl Iterator<Item = &'a str>) -> Self {
        let mut seen = FxHashSet::default();
        let distinct = words.filter(|word| seen.insert(word.to_lowercase()));
        Self {
            terms: distinct.take(MAX_QUERY_WORDS).map(Term::new).collect(),
        }
    }

    /// Also matches in the middle of a word, as `axpy` does in `SAXPY`.
    #[must_use]
    pub fn inside_words(mut self) -> Self {
        self.terms
            .iter_mut()
            .for_each(|term| term.inside_words = true);
        self
    }

    /// Whether a hit shares the query's subject. One word is chance, unless there is only one.
    pub fn is_alike<T>(&self, hit: &Hit<T>) -> bool {
        hit.complete || hit.matched >= self.terms.len().div_ceil(5).clamp(2, 6)
    }

    /// Whether `text` holds any of the words.
    pub fn is_in(&self, text: &str) -> bool {
        let text = unaccented(text);
        self.terms.iter().any(|term| term.count(&text) > 0)
    }

    /// The documents that match: first those with every word, then by BM25 over their `parts`,
    /// then in the order given.
    pub fn rank<T: Sync, const N: usize>(
        &self,
        documents: impl IntoIterator<Item = T>,
        weights: [f64; N],
        parts: impl Fn(&T) -> [Cow<str>; N] + Sync,
    ) -> Vec<Hit<T>> {
        let documents: Vec<T> = documents.into_iter().collect();
        let tallies: Vec<Tally<N>> = (documents.par_iter().with_min_len(DOCUMENTS_PER_THREAD))
            .map(|document| self.tally(&parts(document)))
            .collect();
        let (mut holders, mut bytes) = (vec![0; self.terms.len()], [1; N]);
        for tally in &tallies {
            tally
                .counts
                .iter()
                .for_each(|&(term, _)| holders[term] += 1);
            (0..N).for_each(|part| bytes[part] += tally.bytes[part]);
        }
        let total = documents.len() as f64;
        let score = |tally: &Tally<N>| {
            let of_term = |(term, counts): &(usize, [usize; N])| {
                let of_part = |part: usize| {
                    let length = tally.bytes[part] as f64 * total / bytes[part] as f64;
                    let count = counts[part] as f64;
                    let damping = SATURATION * (1.0 - LENGTH_SHARE + LENGTH_SHARE * length);
                    weights[part] * count / (count + damping)
                };
                let rarity = ((total + 1.0) / (f64::from(holders[*term]) + 0.5)).ln();
                rarity * (0..N).map(of_part).sum::<f64>()
            };
            tally.counts.iter().map(of_term).sum::<f64>()
        };
        let mut hits = Vec::new();
        for (document, tally) in documents.into_iter().zip(&tallies) {
            if let matched @ 1.. = tally.counts.len() {
                let complete = matched == self.terms.len();
                hits.push((
                    score(tally),
                    Hit {
                        document,
                        matched,
                        complete,
                    },
                ));
            }
        }
        hits.sort_by(|a, b| b.1.complete.cmp(&a.1.complete).then(b.0.total_cmp(&a.0)));
        hits.into_iter().map(|(_, hit)| hit).collect()
    }

    fn tally<const N: usize>(&self, parts: &[Cow<str>; N]) -> Tally<N> {
        let parts = parts.each_ref().map(|part| unaccented(part));
        let counts = self
            .terms
            .iter()
            .map(|term| parts.each_ref().map(|part| term.count(part)));
        Tally {
            bytes: parts.each_ref().map(|part| part.len()),
            counts: counts
                .enumerate()
                .filter(|(_, counts)| *counts != [0; N])
                .collect(),
        }
    }
}

/// What one document holds, by part.
struct Tally<const N: usize> {
    bytes: [usize; N],
    /// For each term that occurs at all.
    counts: Vec<(usize, [usize; N])>,
}

/// One word of a query.
struct Term {
    pattern: String,
    /// Compiled on first use: that costs more than a whole search for a symbol.
    forms: OnceLock<Regex>,
    is_short: bool,
    inside_words: bool,
}

impl Term {
    /// `word` holds only letters and digits, and so nothing that a pattern would read as syntax.
    fn new(word: &str) -> Self {
        let word = &word[..word.floor_char_boundary(MAX_WORD_BYTES)];
        let inner = word
            .char_indices()
            .map(|(at, _)| at)
            .filter(|&at| is_border(word, at));
        let borders: Vec<usize> = inner.chain([word.len()]).collect();
        let pieces: Vec<_> = borders
            .array_windows()
            .map(|&[start, end]| forms(&word[start..end]))
            .collect();
        let pattern = pieces.join("[a-z]{0,4}?[[:punct:][:space:]]*");
        Self {
            pattern: format!("(?i){pattern}"),
            forms: OnceLock::new(),
            is_short: is_short(word),
            inside_words: false,
        }
    }

    fn count(&self, text: &str) -> usize {
        let ends =
            |at| is_border(text, at) || text[at..].starts_with('s') && is_border(text, at + 1);
        let counts = |found: &regex::Match| {
            let is_long = !is_short(found.as_str());
            let is_word = is_border(text, found.start()) && (is_long || ends(found.end()));
            // The `id` that is left of `ids` would be inside too many words.
            is_word || self.inside_words && (is_long || self.is_short)
        };
        let compile = || Regex::new(&self.pattern).expect("a short word makes a valid pattern");
        self.forms
            .get_or_init(compile)
            .find_iter(text)
            .filter(counts)
            .take(MAX_OCCURRENCES)
            .count()
    }
}

fn is_short(word: &str) -> bool {
    word.chars().count() < MIN_PREFIX_CHARS
}

/// A pattern for the starts of the words that share a stem with `word`.
fn forms(word: &str) -> String {
    let lower = word.to_lowercase();
    let stem = Stemmer::create(Algorithm::English).stem(&lower);
    let mut forms = vec![word.to_owned()];
    // The stemmer knows no plurals such as `GPUs` and `IDs`.
    let singular = lower
        .strip_suffix('s')
        .filter(|rest| rest.len() > 1 && !rest.ends_with('s'));
    forms.extend(singular.map(str::to_owned));
    match (stem.strip_suffix('e'), stem.strip_suffix('i')) {
        _ if is_short(&stem) => {}
        (Some(root), _) => forms.push(format!("{root}(?:e|ing)")),
        (_, Some(root)) => forms.push(format!("{root}[iy]")),
        _ => forms.push(stem.into_owned()),
    }
    format!("(?:{})", forms.join("|"))
}

/// Whether a word, or a piece of one as in `launch|Kernel`, starts or ends at the byte `at`.
fn is_border(text: &str, at: usize) -> bool {
    // Chinese and Japanese put no space between words, so each of their signs counts as one.
    let stands_alone = |c: char| {
        !c.is_alphanumeric() || matches!(c, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}')
    };
    let around = text[..at]
        .chars()
        .next_back()
        .zip(text[at..].chars().next());
    around.is_none_or(|(a, b)| {
        a.is_lowercase() && b.is_uppercase() || stands_alone(a) || stands_alone(b)
    })
}

fn is_telling(word: &str) -> bool {
    !STOP_WORDS
        .iter()
        .any(|stop| stop.eq_ignore_ascii_case(word))
}

fn unaccented(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    text.nfd().filter(|&c| !is_combining_mark(c)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The places of the texts that match, best first.
    fn found(query: &str, texts: &[&str]) -> Vec<usize> {
        let hits = Query::new(query).rank(texts.iter().enumerate(), [1.0], |(_, text)| {
            [Cow::from(**text)]
        });
        hits.iter().map(|hit| hit.document.0).collect()
    }

    #[test]
    fn finds_stems_prefixes_and_word_pieces() {
        let texts = [
            "The pump stops",
            "launchKernel stopped the valve",
            "泵必须停止",
            "A copy, cached in the Café's DB",
            "Насос",
        ];
        for (query, expected) in [
            ("stopping the valve", &[1, 0][..]),
            ("kern", &[1]),
            ("launchkernel", &[1]),
            ("pumpStops", &[0]),
            ("停止", &[2]),
            ("止停", &[]),
            ("copies", &[3]),
            ("caching", &[3]),
            ("CAFE", &[3]),
            ("db", &[3]),
            ("pu", &[]),
            ("ump", &[]),
            ("НАСОС", &[4]),
        ] {
            assert_eq!(found(query, &texts), expected, "{query}");
        }
    }

    #[test]
    fn an_acronym_and_its_plural_find_each_other() {
        let texts = [
            "the IDs of each GPU",
            "one ID for all CPUs",
            "a valid identity",
        ];
        for (query, expected) in [
            ("gpus", &[0][..]),
            ("cpu", &[1]),
            ("IDs", &[0, 1]),
            ("id", &[0, 1]),
        ] {
            assert_eq!(found(query, &texts), expected, "{query}");
        }
        let is_inside = |query| Query::new(query).inside_words().is_in(texts[2]);
        assert_eq!(["dent", "li", "ids"].map(is_inside), [true, true, false]);
    }

    #[test]
    fn a_rare_word_and_a_short_text_count_for_more() {
        let texts = [
            "pump and other words besides",
            "pump",
            "valve seat",
            "pump pipe",
        ];
        assert_eq!(found("pump valve", &texts), [2, 1, 3, 0]);
    }

    #[test]
    fn any_text_is_a_query() {
        let long = "aB停".repeat(500);
        let parts = [
            "\"", "*", "(", ")", "|", "\\", "[", "^", "-", "\0", "é", "\u{345}", "Ⅷ", "İ", "'",
            "aB", "{", "+", &long,
        ];
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..60 {
            let noise: String = (0..random.usize(..8))
                .map(|_| parts[random.usize(..parts.len())])
                .collect();
            assert_eq!(found(&format!("{noise} pump"), &["pump"]), [0], "{noise:?}");
            assert!(found(&noise, &["pump"]).is_empty(), "{noise:?}");
        }
    }
}
