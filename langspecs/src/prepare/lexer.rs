//! Bytes to tokens, for Go and the C family.

use super::spec::{Family, PrepareSpec};
use super::token::{Flags, Kind, Output, Token};
use crate::limits::PLACES;
use crate::limits::{MOST_HELD_TOKENS, TooMuchCode};
use crate::words::is_word_byte;
use memchr::{memchr, memchr3, memmem};
use std::ops::Range;

/// Further numbers in a row of this many are data that nothing reads, if they end their list.
const LONGEST_NUMBER_ROW: u32 = 48;

pub(super) struct Lexer<'s> {
    /// Ends where the range to read does.
    source: &'s [u8],
    spec: &'s PrepareSpec,
    pub at: usize,
    /// The end of the line is the end of the input, as in a preprocessor line.
    pub one_line: bool,
    pub keeps_comments: bool,
    pub comments: Vec<Range<usize>>,
    starts_line: bool,
    previous: Kind,
    number_row: u32,
}

impl<'s> Lexer<'s> {
    pub fn new(spec: &'s PrepareSpec, source: &'s [u8], range: Range<usize>) -> Self {
        Self {
            source: &source[..range.end],
            spec,
            at: range.start,
            one_line: false,
            keeps_comments: spec.family == Family::Go,
            comments: Vec::new(),
            starts_line: true,
            previous: Kind::End,
            number_row: 0,
        }
    }

    #[inline]
    fn byte(&self, offset: usize) -> u8 {
        self.source.get(offset).copied().unwrap_or(0)
    }

    #[inline]
    fn span(&self, from: usize, belongs: impl Fn(u8) -> bool) -> usize {
        let mut end = from;
        while self.source.get(end).is_some_and(|&byte| belongs(byte)) {
            end += 1;
        }
        end
    }

    #[inline(always)]
    fn token(&mut self, kind: Kind, start: usize, end: usize) -> Token {
        let mut flags = Flags::empty();
        if std::mem::take(&mut self.starts_line) {
            flags = Flags::LINE;
            flags.set(Flags::MARGIN, start == 0 || self.source[start - 1] == b'\n');
        }
        self.previous = kind;
        self.at = end;
        Token {
            start: start as u32,
            end: end as u32,
            mate: 0,
            kind,
            flags,
            output: Output::Source,
        }
    }

    /// Looks at sixteen bytes at once: a loop that ends at each word is hard to predict.
    #[inline(always)]
    fn word_end(&self, from: usize) -> usize {
        const ONES: u128 = u128::MAX / 255;
        const HIGH: u128 = ONES * 0x80;
        let Some(chunk) = self.source.get(from..).and_then(<[u8]>::first_chunk) else {
            return self.span(from, is_word_byte);
        };
        let bytes = u128::from_le_bytes(*chunk);
        let within = |bytes: u128, first: u8, last: u8| {
            (bytes + ONES * u128::from(0x80 - first)) & !(bytes + ONES * u128::from(0x7f - last))
        };
        let low = bytes & !HIGH;
        let belongs = within(low | (ONES * 0x20), b'a', b'z')
            | within(low, b'0', b'9')
            | within(low, b'_', b'_');
        let end = from + (!belongs & HIGH).trailing_zeros() as usize / 8;
        if is_word_byte(self.byte(end)) {
            self.span(end, is_word_byte)
        } else {
            end
        }
    }

    fn ends_statement(&self) -> bool {
        self.spec.syntax.implied_semicolons
            && (self.previous.ends_operand()
                || matches!(self.previous, Kind::Jump | Kind::Return | Kind::Type))
    }

    fn implied_semicolon(&mut self, at: usize) -> Token {
        let mut token = self.token(Kind::Semicolon, at, at);
        token.output = Output::Semicolon;
        token
    }

    /// Lexes into `tokens` up to the first one that `stops`, which it gives instead.
    #[inline]
    pub fn read_until(
        &mut self,
        tokens: &mut Vec<Token>,
        stops: impl Fn(&Token) -> bool,
    ) -> Result<Option<Token>, TooMuchCode> {
        while let Some(token) = self.next() {
            if stops(&token) {
                return Ok(Some(token));
            }
            if tokens.len() >= MOST_HELD_TOKENS {
                return Err(TooMuchCode);
            }
            tokens.push(token);
        }
        Ok(None)
    }

    #[inline(always)]
    fn next(&mut self) -> Option<Token> {
        let mut at = self.at;
        loop {
            at += usize::from(self.byte(at) == b' ');
            let Some(&byte) = self.source.get(at) else {
                self.at = at;
                return self.ends_statement().then(|| self.implied_semicolon(at));
            };
            match byte {
                b' ' | b'\t' => at += 1,
                b'\n' if self.one_line => {
                    self.at = at;
                    return None;
                }
                b'\n' if self.ends_statement() => return Some(self.implied_semicolon(at)),
                b'\n' => {
                    self.starts_line = true;
                    at = self.span(at + 1, |byte| byte == b' ' || byte == b'\t');
                }
                b'\r' | 0x0b | 0x0c | 0x1a => at += 1,
                b'0'..=b'9' => return Some(self.number(at)),
                _ if is_word_byte(byte) => return Some(self.word(at)),
                b'/' if matches!(self.byte(at + 1), b'/' | b'*') => at = self.comment(at),
                b'\\' if let Some(next) = self.continuation(at) => at = next,
                b'"' | b'\'' => return Some(self.quoted(at)),
                _ => return Some(self.sign(byte, at)),
            }
        }
    }

    /// Where the text goes on after a backslash that ends its line.
    fn continuation(&self, backslash: usize) -> Option<usize> {
        let end = self.span(backslash + 1, |byte| matches!(byte, b' ' | b'\t' | b'\r'));
        (self.byte(end) == b'\n').then_some(end + 1)
    }

    fn find(&self, byte: u8, from: usize) -> usize {
        memchr(byte, &self.source[from..]).map_or(self.source.len(), |found| from + found)
    }

    fn comment(&mut self, start: usize) -> usize {
        let length = self.source.len();
        let mut end;
        if self.source[start + 1] == b'*' {
            end = self.find(b'/', length.min(start + 3));
            while end < length && self.source[end - 1] != b'*' {
                end = self.find(b'/', end + 1);
            }
            end = length.min(end + 1);
        } else {
            end = self.find(b'\n', start);
            let continues =
                |end: usize| matches!(self.source[..end], [.., b'\\'] | [.., b'\\', b'\r']);
            while self.spec.family == Family::C && end < length && continues(end) {
                end = self.find(b'\n', end + 1);
            }
        }
        if self.keeps_comments {
            self.comments.push(start..end);
        }
        end
    }

    #[inline(always)]
    fn word(&mut self, start: usize) -> Token {
        let end = self.word_end(start + 1);
        let word = &self.source[start..end];
        if matches!(self.byte(end), b'"' | b'\'') {
            match word {
                b"L" | b"u" | b"U" | b"u8" => return self.quoted(end),
                b"R" | b"LR" | b"uR" | b"UR" | b"u8R" if self.spec.syntax.delimited_strings => {
                    return self.delimited(end);
                }
                _ => {}
            }
        }
        self.number_row = 0;
        self.token(self.spec.words.role(word), start, end)
    }

    fn number_end(&self, start: usize) -> usize {
        let hexadecimal = self.byte(start + 1) | 0x20 == b'x';
        let exponent = if hexadecimal { b'p' } else { b'e' };
        let mut end = start;
        loop {
            end = self.span(end + 1, is_word_byte);
            let goes_on = match self.byte(end) {
                b'.' => self.byte(end + 1) != b'.',
                b'+' | b'-' => self.source[end - 1] | 0x20 == exponent,
                b'\'' => self.byte(end + 1).is_ascii_hexdigit(),
                _ => false,
            };
            if !goes_on {
                return end;
            }
        }
    }

    fn number(&mut self, start: usize) -> Token {
        let in_row = self.previous == Kind::Comma;
        self.number_row = if in_row { self.number_row + 1 } else { 0 };
        let token = self.token(Kind::Number, start, self.number_end(start));
        let is_past_places = self.number_row >= PLACES;
        if (self.number_row == LONGEST_NUMBER_ROW || is_past_places) && !self.one_line {
            let end = self.row_end();
            // What follows the row in its list has to keep its place.
            let next = self.span(end, |byte| byte == b',' || byte.is_ascii_whitespace());
            if is_past_places || self.byte(next) == b'}' {
                self.at = end;
            }
        }
        token
    }

    /// The end of the numbers that follow, each behind a comma.
    fn row_end(&self) -> usize {
        let mut end = self.at;
        while self.byte(end) == b',' {
            let next = self.span(end + 1, |byte| byte.is_ascii_whitespace());
            if !self.byte(next).is_ascii_digit() {
                break;
            }
            end = self.number_end(next);
        }
        end
    }

    /// A literal that lacks its closing quote ends with its line.
    fn quoted(&mut self, start: usize) -> Token {
        let (quote, length) = (self.source[start], self.source.len());
        let mut at = start + 1;
        let end = loop {
            match memchr3(quote, b'\\', b'\n', &self.source[at..]).map(|found| at + found) {
                None => break length,
                Some(found) if self.source[found] == b'\n' => break found,
                Some(found) if self.source[found] == quote => break found + 1,
                Some(found) => at = self.continuation(found).unwrap_or(length.min(found + 2)),
            }
        };
        let kind = if quote == b'"' {
            Kind::Text
        } else {
            Kind::Char
        };
        let declares_suffix = self.previous == Kind::Operator;
        let token = self.token(kind, start, end);
        // A user-defined suffix, as in `"name"sv`; in capitals it is a macro.
        if self.spec.syntax.classes
            && !declares_suffix
            && matches!(self.byte(end), b'_' | b'a'..=b'z')
        {
            self.at = self.span(end, is_word_byte);
        }
        token
    }

    fn delimited(&mut self, quote: usize) -> Token {
        let rest = &self.source[quote + 1..];
        let Some(width) = rest.iter().take(17).position(|&byte| byte == b'(') else {
            return self.quoted(quote);
        };
        let open = quote + 1 + width;
        let closer = [b")", &rest[..width], b"\""].concat();
        let length = self.source.len();
        let close = memmem::find(&self.source[open..], &closer).map_or(length, |at| open + at);
        let token = self.token(Kind::Text, open, length.min(close + 1));
        self.at = self.span(length.min(close + closer.len()), is_word_byte);
        token
    }

    #[inline(always)]
    fn sign(&mut self, byte: u8, at: usize) -> Token {
        use Kind::*;
        let syntax = &self.spec.syntax;
        let go = self.spec.family == Family::Go;
        let (kind, length) = match (byte, self.byte(at + 1)) {
            (b'(', _) => (Paren, 1),
            (b')', _) => (ParenEnd, 1),
            (b'[', _) => (Square, 1),
            (b']', _) => (SquareEnd, 1),
            (b'{', _) => (Brace, 1),
            (b'}', _) => (BraceEnd, 1),
            (b';', _) => (Semicolon, 1),
            (b',', _) => (Comma, 1),
            (b'.', b'0'..=b'9') => return self.number(at),
            (b'.', b'.') if self.byte(at + 2) == b'.' => (Ellipsis, 3),
            (b'.', _) => (Dot, 1),
            (b':', b':') if !go => (Scope, 2),
            (b':', b'=') if go => (Define, 2),
            (b':', _) => (Colon, 1),
            (b'-', b'>') => (Arrow, 2),
            (b'<', b'-') if go => (Arrow, 2),
            (b'+', b'+') | (b'-', b'-') => (Step, 2),
            (b'&', b'&') => (And, 2),
            (b'<', b'<') if self.byte(at + 2) == b'<' => (Launch, 3),
            (b'<', b'=') if self.byte(at + 2) == b'>' => (Binary, 3),
            (b'<', b'<') | (b'>', b'>') | (b'&', b'^') if self.byte(at + 2) == b'=' => (Update, 3),
            (b'=' | b'!' | b'<' | b'>', b'=') | (b'|', b'|') | (b'<', b'<') => (Binary, 2),
            (b'>', b'>') | (b'&', b'^') if go => (Binary, 2),
            (b'+' | b'-' | b'*' | b'/' | b'%' | b'&' | b'|' | b'^', b'=') => (Update, 2),
            (b'=', _) => (Assign, 1),
            (b'<', _) => (Less, 1),
            (b'>', _) => (Greater, 1),
            (b'*', _) => (Star, 1),
            (b'&', _) => (Ampersand, 1),
            (b'^', _) => (Caret, 1),
            (b'~', _) => (Tilde, 1),
            (b'!', _) => (Not, 1),
            (b'?', _) => (Question, 1),
            (b'+' | b'-', _) => (Additive, 1),
            (b'/' | b'%' | b'|', _) => (Binary, 1),
            (b'#', b'#') => (Paste, 2),
            (b'#', _) => (Hash, 1),
            (b'`', _) if syntax.backquoted_strings => (
                Text,
                self.source.len().min(self.find(b'`', at + 1) + 1) - at,
            ),
            (b'@', b'"') if syntax.messages => return self.quoted(at + 1),
            (b'@', b'a'..=b'z') if syntax.messages => return self.word(at),
            (b'@', _) => (At, 1),
            _ => (Stray, 1),
        };
        self.token(kind, at, at + length)
    }
}
