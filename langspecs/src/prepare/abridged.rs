//! A passage with one letter for each long name. The grammars' lexers spend more on a letter of a
//! name than on anything else, and no rule of theirs depends on one.

use super::spec::PrepareSpec;
use super::token::Kind;
use crate::words::is_word_byte;
use std::ops::Range;

/// No keyword that a spec may leave unlisted is longer.
const LONGEST_KEYWORD: usize = 7;

/// What the parser reads in the place of a passage.
#[derive(Default)]
pub(crate) struct Abridged {
    pub text: Vec<u8>,
    /// For each offset of `text`, and for its end, the offset in the whole text.
    pub offsets: Vec<u32>,
}

impl Abridged {
    pub fn fill(&mut self, spec: &PrepareSpec, text: &[u8], passage: Range<usize>) {
        self.text.clear();
        self.offsets.clear();
        let mut at = passage.start;
        while at < passage.end {
            let rest = &text[at..passage.end];
            let tail = match rest[0] == b'@' || is_word_byte(rest[0]) {
                true => rest[1..]
                    .iter()
                    .take_while(|&&byte| is_word_byte(byte))
                    .count(),
                false => 0,
            };
            let word = &rest[..=tail];
            let is_long =
                tail >= LONGEST_KEYWORD || tail > 1 && !word.iter().all(u8::is_ascii_lowercase);
            let is_name = is_long
                && word[0] != b'@'
                && !word[0].is_ascii_digit()
                && spec.words.role(word) == Kind::Name;
            let written: &[u8] = if is_name { b"x" } else { word };
            for (&byte, offset) in written.iter().zip(at as u32..) {
                self.text.push(byte);
                self.offsets.push(offset);
            }
            at += word.len();
        }
        self.offsets.push(passage.end as u32);
    }
}
