//! Assembly as lines of tokens, and the preprocessor lines that both dialects share.

use crate::facts::FactsBuilder;
use crate::words::Words;
use crate::{DefFlags, DefId, DefKind, ImportKind};
use std::ops::Range;

/// A word, a quoted string or one mark of punctuation.
#[derive(Clone, Copy)]
pub(super) struct Token<'s> {
    pub text: &'s [u8],
    pub start: usize,
}

impl Token<'_> {
    pub fn end(self) -> usize {
        self.start + self.text.len()
    }

    pub fn is(self, mark: u8) -> bool {
        self.text == [mark]
    }

    pub fn is_name(self) -> bool {
        (self.text.first()).is_some_and(|&first| in_word(first) && !first.is_ascii_digit())
    }
}

fn in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | 0x80..)
}

/// The bytes that some tokens cover. There must be at least one.
pub(super) fn extent(tokens: &[Token]) -> Range<usize> {
    tokens[0].start..tokens[tokens.len() - 1].end()
}

/// A line's statements. Inside a macro, the backslash at the end of a line parts them too.
pub(super) fn statements<'t, 's>(line: &'t [Token<'s>]) -> impl Iterator<Item = &'t [Token<'s>]> {
    line.split(|token| token.is(b';') || token.is(b'\\'))
        .filter(|statement| !statement.is_empty())
}

/// Calls `visit` for each line that has tokens, joined with the lines that continue it.
/// Gives the offset of the first token.
pub(super) fn for_each_line<'s>(
    source: &'s [u8],
    comments: &Words,
    mut visit: impl FnMut(&[Token<'s>]),
) -> usize {
    let mut opens_comment = [false; 256];
    for &first in comments.iter().filter_map(<[u8]>::first) {
        opens_comment[usize::from(first)] = true;
    }
    let mut line: Vec<Token> = Vec::new();
    let mut continued = false;
    let (mut start, mut code_start) = (0, source.len());
    while let Some(&byte) = source.get(start) {
        let rest = &source[start..];
        let rest_of_line = || &rest[..memchr::memchr(b'\n', rest).unwrap_or(rest.len())];
        let length = match byte {
            b' ' | b'\t' | b'\r' | b'\x0C' => {
                start += 1;
                continue;
            }
            b'\n' => {
                if !std::mem::take(&mut continued) && !line.is_empty() {
                    visit(&line);
                    line.clear();
                }
                start += 1;
                continue;
            }
            b'/' if rest.starts_with(b"/*") => {
                start += memchr::memmem::find(&rest[2..], b"*/").map_or(rest.len(), |end| end + 4);
                continue;
            }
            _ if opens_comment[usize::from(byte)]
                && comments.iter().any(|comment| rest.starts_with(comment))
                && !(line.is_empty() && is_directive(rest_of_line())) =>
            {
                start += rest_of_line().len().max(1);
                continue;
            }
            b'"' => string_length(rest),
            _ if in_word(byte) => rest.iter().take_while(|&&byte| in_word(byte)).count(),
            _ => 1,
        };
        code_start = code_start.min(start);
        continued = byte == b'\\';
        line.push(Token {
            text: &rest[..length],
            start,
        });
        start += length;
    }
    if !line.is_empty() {
        visit(&line);
    }
    code_start
}

/// `# define` is no comment, even where `# ` begins one.
fn is_directive(line: &[u8]) -> bool {
    line.strip_prefix(b"#").is_some_and(|rest| {
        let rest = rest.trim_ascii_start();
        rest.starts_with(b"define") || rest.starts_with(b"include")
    })
}

/// An unclosed string ends with its line.
fn string_length(text: &[u8]) -> usize {
    let mut length = 1;
    loop {
        match text.get(length) {
            None | Some(b'\n') => return length.min(text.len()),
            Some(b'"') => return length + 1,
            Some(b'\\') => length += 2,
            Some(_) => length += 1,
        }
    }
}

pub(super) struct Define<'t, 's> {
    pub def: DefId,
    pub name: &'s [u8],
    pub parameters: Vec<&'s [u8]>,
    pub body: &'t [Token<'s>],
}

/// Records an `#include` or a `#define`, and returns the latter.
pub(super) fn directive<'t, 's>(
    line: &'t [Token<'s>],
    facts: &mut FactsBuilder,
) -> Option<Define<'t, 's>> {
    let [_, word, first, rest @ ..] = line else {
        return None;
    };
    if word.text == b"include" {
        let (kind, path) = match first.text {
            [b'"', path @ .., b'"'] => (ImportKind::Include, path),
            b"<" => {
                let close = rest.iter().find(|token| token.is(b'>'))?;
                let path = &facts.source[first.end()..close.start];
                (ImportKind::SystemInclude, path)
            }
            _ => return None,
        };
        facts.import(kind, [path, b"", b""], DefId::FILE, first.start + 1);
    }
    if word.text != b"define" || !first.is_name() {
        return None;
    }
    let (head, body) = match rest.first() {
        Some(open) if open.is(b'(') && open.start == first.end() => {
            rest.split_at(rest.iter().position(|token| token.is(b')'))? + 1)
        }
        _ => rest.split_at(0),
    };
    let def = define(facts, DefKind::Macro, *first, extent(line));
    let head_end = head.last().unwrap_or(first).end();
    set_signature(facts, def, line[0].start..head_end);
    (facts.def_mut(def).flags).set(DefFlags::PARAMETERS, !head.is_empty());
    let names = head.iter().filter(|token| token.is_name());
    Some(Define {
        def,
        name: first.text,
        parameters: names.map(|token| token.text).collect(),
        body,
    })
}

pub(super) fn define(
    facts: &mut FactsBuilder,
    kind: DefKind,
    name: Token,
    span: Range<usize>,
) -> DefId {
    let sym = facts.sym(name.text);
    facts.define(kind, sym, DefId::FILE, name.start, span)
}

/// The source's text, on one line and with single spaces.
pub(super) fn set_signature(facts: &mut FactsBuilder, def: DefId, text: Range<usize>) {
    let words = facts.source[text].split(u8::is_ascii_whitespace);
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    facts.def_mut(def).signature = facts.sym(&words.join(&b' '));
}

/// Makes the definition's span reach the end of `tokens`.
pub(super) fn extend(facts: &mut FactsBuilder, def: DefId, tokens: &[Token]) {
    if def != DefId::FILE {
        facts.def_mut(def).last_line = facts.position(extent(tokens).end - 1).line;
    }
}

/// Notes the constraint among the comments that open the file, which ends at `code_start`.
pub(super) fn note_build_constraint(facts: &mut FactsBuilder, code_start: usize) {
    let source = facts.source;
    let mut offset = 0;
    for line in source[..code_start].split(|&byte| byte == b'\n') {
        for (prefix, key) in [("//go:build ", "build"), ("// +build ", "+build")] {
            if let Some(expression) = line.strip_prefix(prefix.as_bytes()) {
                facts.note(DefId::FILE, key.as_bytes(), expression.trim_ascii(), offset);
            }
        }
        offset += line.len() + 1;
    }
}
