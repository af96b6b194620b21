//! Text as the workspace files hold it: lines, line endings and the content hash.

use std::ops::Range;

use sha2::{Digest, Sha256};

use crate::error::{Error, Result};

/// How many near spellings are offered for a name that is unknown.
const NEAREST: usize = 3;
/// No name is longer, and comparing two takes the product of their lengths.
const MAX_COMPARED_BYTES: usize = 200;

/// One line of a text.
#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    /// Starts at 1.
    pub number: usize,
    /// Byte offset of `text`.
    pub start: usize,
    /// Byte offset past the line ending.
    pub end: usize,
    /// Without the line ending or a byte order mark.
    pub text: &'a str,
}

impl Line<'_> {
    pub fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }
}

/// The lines of `text` with their offsets, so that an edit can leave all other bytes alone.
pub fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let body = text.strip_prefix('\u{feff}').unwrap_or(text);
    let mut end = text.len() - body.len();
    body.split_inclusive('\n')
        .zip(1..)
        .map(move |(raw, number)| {
            let start = end;
            end += raw.len();
            let text = raw.strip_suffix('\n').unwrap_or(raw);
            let text = text.strip_suffix('\r').unwrap_or(text);
            Line {
                number,
                start,
                end,
                text,
            }
        })
}

/// The number of the line that holds the byte at `offset`.
pub fn line_at(text: impl AsRef<[u8]>, offset: usize) -> usize {
    1 + memchr::memchr_iter(b'\n', &text.as_ref()[..offset]).count()
}

/// `bytes`, the content of `path`, as text.
pub fn utf8<'a>(path: &str, bytes: &'a [u8]) -> Result<&'a str> {
    str::from_utf8(bytes).map_err(|error| {
        Error::refusal(
            "ENCODING",
            "the text is not UTF-8",
            "save the file as UTF-8",
        )
        .at(path, line_at(bytes, error.valid_up_to()))
    })
}

/// `text` with each range replaced. They come in any order, and must not overlap.
pub fn spliced(text: &str, mut edits: Vec<(Range<usize>, String)>) -> String {
    edits.sort_by_key(|(range, _)| (range.start, range.end));
    let (mut result, mut copied) = (String::with_capacity(text.len() + 1024), 0);
    for (range, replacement) in edits {
        result.extend([&text[copied..range.start], &replacement]);
        copied = range.end;
    }
    result + &text[copied..]
}

/// The runs of letters and digits.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
}

/// The few of `known` that are spelled most like `name`, best first.
pub fn nearest<S: AsRef<str>>(name: &str, known: impl Iterator<Item = S>) -> Vec<String> {
    fn start(name: &str) -> &str {
        &name[..name.floor_char_boundary(MAX_COMPARED_BYTES)]
    }
    let mut known: Vec<S> = known.collect();
    known.sort_by_cached_key(|other| strsim::levenshtein(start(other.as_ref()), start(name)));
    known
        .iter()
        .take(NEAREST)
        .map(|other| other.as_ref().to_owned())
        .collect()
}

/// The line ending that `text` uses, going by its first line.
pub fn line_ending(text: &str) -> &'static str {
    match text.split_once('\n') {
        Some((first, _)) if first.ends_with('\r') => "\r\n",
        _ => "\n",
    }
}

/// `text` with each run of white space or control characters as one space, and trimmed.
pub fn one_line(text: &str) -> String {
    let is_plain = text.bytes().all(|byte| matches!(byte, b' '..=b'~'));
    if is_plain && !text.contains("  ") {
        return text.trim().to_owned();
    }
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    words
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}

/// `bytes` without a leading UTF-8 byte order mark.
pub fn without_bom(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
}

/// The content hash of anchors and knowledge keys: 16 hex digits of SHA-256, blind to line
/// endings, trailing blanks and surrounding empty lines.
pub fn hash(text: impl AsRef<[u8]>) -> String {
    let mut digest = Sha256::new();
    // Breaks are held back until text follows them, which drops trailing empty lines.
    let mut owed_breaks = None;
    for raw in text.as_ref().split_inclusive(|&byte| byte == b'\n') {
        let mut line = raw
            .strip_suffix(b"\r\n")
            .or(raw.strip_suffix(b"\n"))
            .unwrap_or(raw);
        while let [rest @ .., b' ' | b'\t'] = line {
            line = rest;
        }
        if line.is_empty() {
            owed_breaks = owed_breaks.map(|count| count + 1);
            continue;
        }
        for _ in 0..owed_breaks.unwrap_or(0_usize) {
            digest.update(b"\n");
        }
        digest.update(line);
        owed_breaks = Some(1);
    }
    let leading = digest.finalize()[..8]
        .iter()
        .fold(0_u64, |all, &byte| all << 8 | u64::from(byte));
    format!("{leading:016x}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hash_matches_the_format() {
        assert_eq!(hash(""), "e3b0c44298fc1c14");
        assert_eq!(
            hash("\n\r\nfn a() {  \r\n\n\tb();\t\r\n}\n \n"),
            "af02f6af3f3dd032"
        );
        assert_eq!(hash("The pump SHALL stop within 2 s."), "3e960d7dec5c2061");
    }

    #[test]
    fn indentation_inner_blank_lines_and_lone_returns_count() {
        for other in ["a\n b", "a\n\nb", "a\rb", "a\nb\r"] {
            assert_ne!(hash("a\nb"), hash(other), "{other:?}");
        }
    }

    #[test]
    fn lines_know_their_bytes() {
        let text = "\u{feff}a\r\n\nb";
        let found: Vec<_> = lines(text)
            .map(|l| (l.number, l.start, l.end, l.text))
            .collect();
        assert_eq!(found, [(1, 3, 6, "a"), (2, 6, 7, ""), (3, 7, 8, "b")]);
    }

    #[test]
    fn one_line_removes_every_kind_of_break() {
        assert_eq!(one_line(" a\r\n## b\u{2028}c\u{85}\0d\t"), "a ## b c d");
    }
}
