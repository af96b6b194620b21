//! A file's text by line, and its columns in the protocol's UTF-16 units.

use crate::rules::Source;

pub(super) struct Text {
    source: Source,
    /// Then a column takes no counting, which matters where a whole program is one line.
    is_ascii: bool,
}

impl Text {
    pub fn new(bytes: Vec<u8>) -> Self {
        Self {
            is_ascii: bytes.is_ascii(),
            source: Source::new(bytes),
        }
    }

    /// A line without its ending. Lines start at 1.
    pub fn line(&self, line: u32) -> &[u8] {
        let text = self.source.lines(line, line);
        let text = text.strip_suffix(b"\n").unwrap_or(text);
        text.strip_suffix(b"\r").unwrap_or(text)
    }

    /// The units in a part of this text.
    pub fn units(&self, part: &[u8]) -> u32 {
        if self.is_ascii {
            part.len() as u32
        } else {
            utf16_length(part)
        }
    }
}

fn utf16_length(bytes: &[u8]) -> u32 {
    String::from_utf8_lossy(bytes).encode_utf16().count() as u32
}

/// The byte at which the UTF-16 unit `character` of a line lies, or the line's end.
pub(super) fn byte_offset(line: &[u8], character: u32) -> usize {
    let widths = line.utf8_chunks().flat_map(|chunk| {
        let valid = chunk.valid().chars().map(|c| (c.len_utf8(), c.len_utf16()));
        let invalid = chunk.invalid().len();
        valid.chain((invalid > 0).then_some((invalid, 1)))
    });
    let mut units = 0;
    let before = widths.take_while(|&(_, width)| {
        units += width;
        units <= character as usize
    });
    before.map(|(bytes, _)| bytes).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn offsets_and_lengths_are_inverse() {
        let pieces: [&[u8]; 5] = [
            b"a",
            "é".as_bytes(),
            "€".as_bytes(),
            "🚀".as_bytes(),
            b"\xff",
        ];
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..200 {
            let line: Vec<&[u8]> = (0..12).map(|_| pieces[random.usize(..5)]).collect();
            let head = line[..random.usize(..=12)].concat();
            assert_eq!(byte_offset(&line.concat(), utf16_length(&head)), head.len());
        }
        assert_eq!(byte_offset("a🚀".as_bytes(), 2), 1);
        assert_eq!(byte_offset(b"ab", 99), 2);
    }
}
