//! Keywords and attributes that tell nothing about names or types, taken out before all else.

use crate::facts::DefFlags;
use crate::prepare::prepared::SourceNote;
use crate::prepare::spec::PrepareSpec;
use crate::prepare::token::{Flags, Kind, Token};

/// An attribute of more tokens is broken code.
const LONGEST_ATTRIBUTE: usize = 256;

/// What a dropped word or attribute said of the next definition.
pub(super) struct Remark {
    /// Where it stood in the source.
    pub offset: u32,
    pub flags: DefFlags,
    pub cleared: DefFlags,
    /// The string that names an instance of a template.
    pub instance: Option<Token>,
    pub note: Option<SourceNote>,
}

/// The index after the group that opens at `open`.
fn group_end(tokens: &[Token], open: usize) -> Option<usize> {
    let mut depth = 0;
    let mut rest = tokens[open..].iter().take(LONGEST_ATTRIBUTE);
    let last = rest.position(|token| {
        depth += i32::from(token.kind.opens()) - i32::from(token.kind.closes());
        depth == 0
    });
    last.map(|last| open + last + 1)
}

/// Drops the noise, and gives what it said, in source order.
pub(super) fn remove(spec: &PrepareSpec, source: &[u8], tokens: &mut Vec<Token>) -> Vec<Remark> {
    let mut remarks = Vec::new();
    let (mut at, mut kept) = (0, 0usize);
    // The place in its line that the next token takes over from dropped ones.
    let mut place = Flags::empty();
    while let Some(&token) = tokens.get(at) {
        if token.kind >= Kind::Name && token.kind != Kind::Square && place.is_empty() {
            tokens[kept] = token;
            (at, kept) = (at + 1, kept + 1);
            continue;
        }
        let suspect = token.kind <= Kind::Mark
            || matches!(token.kind, Kind::Square | Kind::Template | Kind::Dependent);
        let end = suspect
            .then(|| noise_end(spec, source, tokens, at, kept))
            .flatten();
        let Some(end) = end else {
            let token = tokens[at];
            // The grammar reads `size_t` as a keyword, which no namespace can hold.
            if token.kind == Kind::Type && kept > 1 && tokens[kept - 1].kind == Kind::Scope {
                kept -= 1 + usize::from(tokens[kept - 2].kind == Kind::Name);
                place |= tokens[kept].flags;
            }
            let is_member = token.kind.is_word()
                && token.kind != Kind::Operator
                && kept > 0
                && tokens[kept - 1].kind == Kind::Dot;
            tokens[kept] = Token {
                kind: if token.kind <= Kind::Mark || is_member {
                    Kind::Name
                } else {
                    token.kind
                },
                flags: token.flags | std::mem::take(&mut place),
                ..token
            };
            (at, kept) = (at + 1, kept + 1);
            continue;
        };
        place |= token.flags;
        if matches!(token.kind, Kind::Mark | Kind::Square | Kind::Attribute) {
            remarks.extend(remark(spec, source, &tokens[at..end]));
        }
        at = end;
    }
    tokens.truncate(kept);
    remarks
}

/// Where the noise that starts at `at` ends. The tokens that stay end at `kept`.
fn noise_end(
    spec: &PrepareSpec,
    source: &[u8],
    tokens: &mut [Token],
    at: usize,
    kept: usize,
) -> Option<usize> {
    let kind = |at: usize| tokens.get(at).map_or(Kind::End, |token| token.kind);
    let (before, next) = (kind(kept.wrapping_sub(1)), kind(at + 1));
    match kind(at) {
        Kind::Square if next == Kind::Square && before != Kind::At => {
            let end = group_end(tokens, at)?;
            // `[[a b] c]` is a message.
            (group_end(tokens, at + 1)? + 1 == end).then_some(end)
        }
        Kind::Square => None,
        Kind::Template => matches!(before, Kind::Dot | Kind::Arrow | Kind::Scope).then_some(at + 1),
        Kind::Dependent
            if !next.is_word() && next != Kind::Scope
                || matches!(kind(at + 2), Kind::Comma | Kind::Greater | Kind::Assign) =>
        {
            tokens[at].kind = Kind::Specifier;
            None
        }
        Kind::Dependent => Some(at + 1),
        _ if matches!(before, Kind::Dot | Kind::Arrow) && !next.is_word() => None,
        Kind::Attribute if next == Kind::Paren => {
            let end = group_end(tokens, at + 1)?;
            // `noexcept(x)` as an operand.
            let operand = matches!(
                before,
                Kind::Assign | Kind::Return | Kind::And | Kind::Not | Kind::Less
            ) || matches!(before, Kind::Paren | Kind::Comma)
                && matches!(
                    kind(end),
                    Kind::ParenEnd | Kind::Comma | Kind::And | Kind::Greater
                );
            (!operand || tokens[at].text(source)[0] == b'_').then_some(end)
        }
        Kind::Noise if next == Kind::Namespace => {
            tokens[at].kind = Kind::Specifier;
            None
        }
        Kind::Noise | Kind::Attribute => Some(at + 1),
        _ => {
            let reserved = tokens[at].text(source)[0] == b'_';
            let in_type = next.is_word() && next != Kind::Infix
                || next == Kind::Square && kind(at + 2) == Kind::Square
                || next == Kind::Scope && tokens[at].end < tokens[at + 1].start
                || (before.is_word() || before.points()) && before != Kind::Return && next.points()
                || before == Kind::ParenEnd
                    && matches!(next, Kind::Brace | Kind::Colon | Kind::Semicolon);
            (reserved || in_type && (spec.syntax.classes || before != Kind::Tag)).then_some(at + 1)
        }
    }
}

fn remark(spec: &PrepareSpec, source: &[u8], noise: &[Token]) -> Option<Remark> {
    let mut remark = Remark {
        offset: noise[0].start,
        flags: DefFlags::empty(),
        cleared: DefFlags::empty(),
        instance: None,
        note: None,
    };
    if noise[0].kind == Kind::Attribute {
        let [word, open, .., close] = noise else {
            return None;
        };
        let range = |start, end| start as usize..end as usize;
        remark.note = Some((range(word.start, word.end), range(open.end, close.start)));
        return spec
            .noted_attributes
            .has(word.text(source))
            .then_some(remark);
    }
    for (at, token) in noise
        .iter()
        .enumerate()
        .filter(|(_, token)| token.kind.is_word())
    {
        let word = std::str::from_utf8(token.text(source)).unwrap_or_default();
        remark.flags |= spec.marks.get(word).copied().unwrap_or_default();
        remark.cleared |= spec.unmarks.get(word).copied().unwrap_or_default();
        if spec.instance_attribute.as_deref() == Some(word) {
            remark.instance = noise
                .get(at + 2)
                .copied()
                .filter(|name| name.kind == Kind::Text);
        }
    }
    (!(remark.flags | remark.cleared).is_empty() || remark.instance.is_some()).then_some(remark)
}
