//! Finds names by how they are spelled, whatever their case style.

use memchr::memmem;

use crate::index::{NameBlock, Named, Snapshot};

/// How well a name matches a query, the best first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Match {
    Exact,
    /// The same letters in another case style.
    Restyled,
    Prefix,
    /// Each word of the query starts a word of the name.
    Words,
    Within,
    /// This many slips away.
    Near(usize),
}

fn is_separator(byte: u8) -> bool {
    matches!(byte, b'_' | b'-' | b' ' | b'\n' | b':' | b'.')
}

/// Lower case without separators, so that `RmsNorm` and `rms_norm` are one.
fn fold(text: &str) -> impl Iterator<Item = u8> {
    text.bytes()
        .filter(|&byte| !is_separator(byte))
        .map(|byte| byte.to_ascii_lowercase())
}

/// The words of a name in any case style: `parseHTTPHeader_v2` has parse, HTTP, Header, v and 2.
pub(super) fn words(name: &str) -> impl Iterator<Item = &str> {
    let bytes = name.as_bytes();
    let starts_word = move |at: usize| {
        let (before, here) = (bytes[at - 1], bytes[at]);
        let opens_after_acronym = bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase);
        name.is_char_boundary(at)
            && (is_separator(before)
                || is_separator(here)
                || before.is_ascii_digit() != here.is_ascii_digit()
                || here.is_ascii_uppercase()
                    && (!before.is_ascii_uppercase() || opens_after_acronym))
    };
    let mut start = 0;
    let ends = (1..bytes.len())
        .filter(move |&at| starts_word(at))
        .chain([bytes.len()]);
    ends.map(move |end| &name[std::mem::replace(&mut start, end)..end])
        .filter(|word| {
            word.bytes()
                .next()
                .is_some_and(|first| !is_separator(first))
        })
}

/// Whether `piece` starts a word of `name`, running on into the next ones if it is longer.
pub(super) fn has_piece(name: &str, piece: &str) -> bool {
    words(name).any(|word| {
        let mut rest = fold(&name[word.as_ptr() as usize - name.as_ptr() as usize..]);
        fold(piece).all(|byte| rest.next() == Some(byte))
    })
}

/// A bit for each letter that a text holds.
fn letters(text: impl Iterator<Item = u8>) -> u64 {
    text.fold(0, |set, byte| set | 1 << (byte & 63))
}

/// A name that is sought.
pub(super) struct Wanted<'a> {
    text: &'a str,
    folded: String,
    /// In lower case.
    pieces: Vec<String>,
    /// One for each piece, the longest first.
    finders: Vec<memmem::Finder<'static>>,
}

impl<'a> Wanted<'a> {
    /// `None` if the text has no word.
    pub(super) fn new(text: &'a str) -> Option<Self> {
        let pieces: Vec<String> = words(text).map(str::to_ascii_lowercase).collect();
        let finders = pieces
            .iter()
            .map(|piece| memmem::Finder::new(piece).into_owned());
        let mut finders: Vec<_> = finders.collect();
        finders.sort_by_key(|finder| std::cmp::Reverse(finder.needle().len()));
        (!pieces.is_empty()).then(|| Self {
            finders,
            text,
            folded: pieces.concat(),
            pieces,
        })
    }

    fn grade(&self, name: &str) -> Option<Match> {
        let mut rest = fold(name);
        if self.folded.bytes().all(|byte| rest.next() == Some(byte)) {
            Some(match rest.next() {
                Some(_) => Match::Prefix,
                None if name == self.text => Match::Exact,
                None => Match::Restyled,
            })
        } else if self.pieces.iter().all(|piece| has_piece(name, piece)) {
            Some(Match::Words)
        } else {
            memmem::find(&fold(name).collect::<Vec<u8>>(), self.folded.as_bytes())
                .map(|_| Match::Within)
        }
    }

    /// The names that start like it in the usual case styles. This takes no scan.
    pub(super) fn prefixed<'g>(&self, snapshot: &'g Snapshot) -> Vec<(Match, Named<'g>)> {
        let mut styles = vec![
            self.text.to_ascii_lowercase(),
            self.folded.clone(),
            self.pieces.join("_"),
        ];
        styles.sort();
        styles.dedup_by(|longer, shorter| longer.starts_with(&*shorter));
        let names = styles
            .iter()
            .flat_map(|style| snapshot.names_with_prefix(style));
        names
            .filter_map(|named| Some((self.grade(named.name)?, named)))
            .collect()
    }

    /// The places of the names that hold each of its words.
    pub(super) fn within(&self, block: &NameBlock) -> Vec<(Match, usize)> {
        let (longest, others) = (&self.finders[0], &self.finders[1..]);
        let (text, mut end) = (block.folded().as_bytes(), 0);
        let mut matches = Vec::new();
        while let Some(found) = longest.find(&text[end..]).map(|found| end + found) {
            let start = memchr::memrchr(b'\n', &text[..found]).unwrap_or(0);
            end = memchr::memchr(b'\n', &text[found..]).map_or(text.len(), |rest| found + rest);
            if others
                .iter()
                .all(|finder| finder.find(&text[start..end]).is_some())
            {
                let place = block.place_at(found);
                matches.extend(
                    self.grade(block.get(place).name)
                        .map(|grade| (grade, place)),
                );
            }
        }
        matches
    }

    /// The names that a slip or two of the hand would turn into it.
    pub(super) fn near<'g>(&self, snapshot: &'g Snapshot) -> Vec<(Match, Named<'g>)> {
        let length = self.folded.len();
        let slips = match length {
            0..=2 | 200.. => return Vec::new(),
            3..=5 => 1,
            _ => 2,
        };
        let own_letters = letters(self.folded.bytes());
        let distance = |name: &str| {
            let is_close = (length - slips..=2 * length).contains(&name.len())
                && (letters(fold(name)) ^ own_letters).count_ones() as usize <= 2 * slips
                && fold(name).count().abs_diff(length) <= slips;
            let folded = is_close.then(|| fold(name).collect::<Vec<u8>>())?;
            Some(strsim::osa_distance(
                &self.folded,
                &String::from_utf8_lossy(&folded),
            ))
            .filter(|&d| d <= slips)
        };
        snapshot.sift_names(|block| {
            let near =
                |(place, named): (usize, Named)| Some((Match::Near(distance(named.name)?), place));
            block.iter().enumerate().filter_map(near).collect()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_found_in_any_case_style() {
        assert_eq!(
            words("_parseHTTPHeader__v2é").collect::<Vec<_>>(),
            ["parse", "HTTP", "Header", "v", "2", "é"]
        );
    }

    #[test]
    fn matches_are_graded() {
        let wanted = Wanted::new("read_row").unwrap();
        let names = [
            "read_row",
            "ReadRow",
            "read_rows",
            "row_reader",
            "spread_rows",
        ];
        let grades = [
            Match::Exact,
            Match::Restyled,
            Match::Prefix,
            Match::Words,
            Match::Within,
        ];
        assert_eq!(names.map(|name| wanted.grade(name)), grades.map(Some));
        assert_eq!(wanted.grade("row_spread"), None);
    }
}
