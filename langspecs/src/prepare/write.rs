//! Edited tokens to text, with no more spaces than keep them apart.

use super::prepared::{MADE_UP_NAME, Prepared};
use super::stream::{Insert, Stream};
use super::token::{Kind, Output, Token};
use crate::facts::Literal;
use crate::words::is_word_byte;
use std::ops::Range;

/// Whether two bytes that were apart could be read as parts of one token.
#[inline]
fn could_join(left: u8, right: u8) -> bool {
    let alone = |byte| matches!(byte, b'(' | b')' | b'[' | b']' | b'{' | b'}' | b',' | b';');
    match (is_word_byte(left), is_word_byte(right)) {
        (true, true) => true,
        (true, false) => {
            matches!(right, b'"' | b'\'' | b'@') || right == b'.' && left.is_ascii_digit()
        }
        (false, true) => matches!(left, b'"' | b'\'') || left == b'.' && right.is_ascii_digit(),
        (false, false) => !alone(left) && !alone(right) && right != b'"',
    }
}

impl Prepared {
    #[inline]
    pub(super) fn write_apart(&mut self, bytes: &[u8], origin: usize) {
        if let (Some(&left), Some(&right)) = (self.text.last(), bytes.first())
            && could_join(left, right)
        {
            self.text.push(b' ');
        }
        self.write(bytes, origin);
    }

    /// Writes a range of tokens, and all inserts made since the last time.
    pub(super) fn write_tokens(&mut self, stream: &mut Stream, range: Range<usize>) {
        let mut inserts = std::mem::take(&mut stream.inserts);
        inserts.sort_by_key(|(at, insert)| (*at, !matches!(insert, Insert::After(_))));
        let mut from = range.start;
        for (at, insert) in inserts.drain(..) {
            let at = at.clamp(from, range.end);
            self.write_stretch(stream, from..at);
            from = at;
            let token = |at: usize| stream.tokens.get(at).or(stream.tokens.last());
            let start = token(at).map_or(0, |token| token.start as usize);
            match insert {
                Insert::Before(text) => self.write_apart(text.as_bytes(), start),
                Insert::Name(name, origin) => {
                    self.write_apart(&name, token(origin).map_or(0, |token| token.start as usize))
                }
                Insert::MadeUp => {
                    self.has_made_up_names = true;
                    self.write_apart(MADE_UP_NAME.as_bytes(), start);
                }
                Insert::After(text) => {
                    let end = token(at.saturating_sub(1)).map_or(0, |token| token.end as usize);
                    self.write_apart(text.as_bytes(), end.saturating_sub(text.len()));
                }
                Insert::Mark(mark) => self.mark(mark),
            }
        }
        self.write_stretch(stream, from..range.end);
        stream.inserts = inserts;
    }

    /// Tokens that touch in the source are copied together.
    fn write_stretch(&mut self, stream: &Stream, range: Range<usize>) {
        let source = stream.source;
        let mut run = 0..0;
        let end = range.end.min(stream.tokens.len());
        for token in &stream.tokens[range.start.min(end)..end] {
            if token.output == Output::Nothing {
                continue;
            }
            let start = token.start as usize;
            let spelling = spelling(token, source);
            if spelling.is_none() && start == run.end {
                run.end = token.end as usize;
                continue;
            }
            if !run.is_empty() {
                self.write_apart(&source[run.clone()], run.start);
            }
            run = start..token.end as usize;
            if let Some(text) = spelling {
                self.write_apart(text.as_bytes(), start);
                if text == "\"" {
                    self.write(b"\"", run.end.saturating_sub(1));
                }
                run = 0..0;
            }
        }
        if !run.is_empty() {
            self.write_apart(&source[run.clone()], run.start);
        }
    }
}

/// What is written for a token, if not its source. Of a string, that is its first quote.
#[inline]
fn spelling(token: &Token, source: &[u8]) -> Option<&'static str> {
    Some(match (token.output, token.kind) {
        (Output::Source, Kind::Text) => "\"",
        (Output::Source, Kind::Char) => "'c'",
        (Output::Source, Kind::Number) => match token.text(source) {
            [_] | [b'1'..=b'9', b'0'..=b'9'] => return None,
            _ => match token.number(source) {
                Literal::Unsigned => "1u",
                Literal::Long => "1l",
                Literal::UnsignedLong => "1ul",
                Literal::Float => "1.0",
                Literal::Single => "1.0f",
                _ => "1",
            },
        },
        (Output::Source | Output::Nothing, _) => return None,
        (Output::Semicolon, _) => ";",
        (Output::Comma, _) => ",",
        (Output::Zero, _) => "0",
        (Output::Brace, _) => "{",
        (Output::EmptyCall, _) => "();",
        (Output::Closer, Kind::ParenEnd) => ")",
        (Output::Closer, Kind::SquareEnd) => "]",
        (Output::Closer, _) => "}",
    })
}
