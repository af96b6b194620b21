//! What counts as a word or a name, for every reader of source text.

/// Longer strings are prose or code, not names.
pub(crate) const LONGEST_NAME: usize = 160;

const WORD_BYTES: [bool; 256] = {
    let mut table = [true; 256];
    let mut byte = 0u8;
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$';
        byte += 1;
    }
    table
};

#[inline]
pub(crate) fn is_word_byte(byte: u8) -> bool {
    WORD_BYTES[usize::from(byte)]
}

/// Whether a string's contents are spelled as a name, a path or a pattern for names can be.
pub(crate) fn fits_name(text: &[u8]) -> bool {
    let fits = |byte: &u8| byte.is_ascii_alphanumeric() || b"_%.:/-{}$".contains(byte);
    text.len() <= LONGEST_NAME && text.iter().all(fits)
}

/// Like [`fits_name`], with more letters than a format such as `%d` has.
pub(crate) fn could_name(text: &[u8]) -> bool {
    fits_name(text)
        && text
            .iter()
            .filter(|byte| byte.is_ascii_alphabetic())
            .count()
            > 1
}

/// A short list of words in a spec.
#[derive(Clone, Debug, Default, serde::Deserialize)]
pub(crate) struct Words(Vec<String>);

impl Words {
    pub fn has(&self, word: &[u8]) -> bool {
        self.iter().any(|known| known == word)
    }

    pub fn iter(&self) -> impl Iterator<Item = &[u8]> {
        self.0.iter().map(String::as_bytes)
    }
}
