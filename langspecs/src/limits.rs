//! How much code one file may hold. Each limit is a count, and so the same on every machine.

use crate::facts::Facts;
use crate::words::is_word_byte;

/// How many elements of a list keep their places. Later ones fill no field by position.
pub(crate) const PLACES: u32 = 1024;

/// Offsets have 32 bits, and prepared text can be longer than its source.
pub(crate) const MOST_BYTES: usize = 1 << 30;
/// Tokens that the pre-parse pass holds at once.
pub(crate) const MOST_HELD_TOKENS: usize = 12_000_000;
/// Words and signs that a grammar or a line scanner gets.
const MOST_READ_TOKENS: usize = 4_000_000;
const MOST_DEFINITIONS: usize = 1_000_000;
const MOST_SITES: usize = 4_000_000;

/// The file is past one of these limits.
#[derive(Debug)]
pub(crate) struct TooMuchCode;

pub(crate) fn check_text(text: &[u8]) -> Result<(), TooMuchCode> {
    let starts_token = |&[before, byte]: &[u8; 2]| {
        !(byte.is_ascii_whitespace() || is_word_byte(before) && is_word_byte(byte))
    };
    let mut tokens = text.array_windows().filter(|pair| starts_token(pair));
    (text.len() <= MOST_READ_TOKENS || tokens.nth(MOST_READ_TOKENS).is_none()).ok_or(TooMuchCode)
}

pub(crate) fn check_facts(facts: &Facts) -> Result<(), TooMuchCode> {
    (facts.defs.len() <= MOST_DEFINITIONS && facts.sites.len() <= MOST_SITES).ok_or(TooMuchCode)
}
