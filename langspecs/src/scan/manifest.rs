//! Files of directives such as `go.mod`, where `verb (` applies the verb to each line up to `)`.

use crate::DefId;
use crate::facts::FactsBuilder;
use crate::words::Words;

#[derive(Clone, Debug, serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Spec {
    comment: String,
    paths: Words,
    redirects: Words,
    /// Keys of lines such as `key = value` or `"key": "value"`.
    settings: Option<Words>,
}

pub(super) fn scan(spec: &Spec, facts: &mut FactsBuilder) {
    let source = facts.source;
    let mut block: Option<&[u8]> = None;
    let mut offset = 0;
    for line in source.split(|&byte| byte == b'\n') {
        let mut words = words(line, spec.comment.as_bytes());
        words.splice(..0, block);
        match words[..] {
            [_, b")"] => block = None,
            [verb, b"("] => block = Some(verb),
            [verb, ref arguments @ ..] => {
                let verb = verb.strip_suffix(b":").unwrap_or(verb);
                if let Some(value) = note_value(spec, verb, arguments) {
                    facts.note(DefId::FILE, verb, &value, offset);
                }
            }
            [] => {}
        }
        offset += line.len() + 1;
    }
}

fn note_value(spec: &Spec, verb: &[u8], arguments: &[&[u8]]) -> Option<Vec<u8>> {
    let is_setting = spec.settings.as_ref().is_some_and(|keys| keys.has(verb));
    match *arguments {
        [b"=" | b":", value, ..] | [value] if is_setting => Some(value.to_vec()),
        [path, ..] if spec.paths.has(verb) && path != b"(" => Some(path.to_vec()),
        // A module on the right would be followed by its version.
        [old, .., b"=>", folder] if spec.redirects.has(verb) => Some([old, folder].join(&b' ')),
        _ => None,
    }
}

/// The words before any comment, without their quotes. A parenthesis is a word of its own.
fn words<'s>(mut line: &'s [u8], comment: &[u8]) -> Vec<&'s [u8]> {
    let mut words = Vec::new();
    loop {
        line = line.trim_ascii_start();
        let (word, rest) = match line {
            [] => return words,
            _ if line.starts_with(comment) => return words,
            [quote @ (b'"' | b'`'), rest @ ..] => {
                let end = memchr::memchr(*quote, rest).unwrap_or(rest.len());
                (&rest[..end], rest.get(end + 1..).unwrap_or_default())
            }
            [b'(' | b')', ..] => line.split_at(1),
            _ => {
                let ends_word = |&at: &usize| {
                    line[at].is_ascii_whitespace()
                        || matches!(line[at], b'(' | b')')
                        || line[at..].starts_with(comment)
                };
                line.split_at((1..line.len()).find(ends_word).unwrap_or(line.len()))
            }
        };
        words.push(word);
        line = rest;
    }
}
