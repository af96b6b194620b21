//! Which bracket closes which, in whole code and in broken code.

use super::token::{Flags, Kind, Output, Token};
use crate::facts::FactsBuilder;

/// How far a `<` looks for its `>`.
const LONGEST_TEMPLATE_ARGUMENTS: usize = 512;

fn closer_of(opener: Kind) -> Kind {
    match opener {
        Kind::Paren => Kind::ParenEnd,
        Kind::Square => Kind::SquareEnd,
        _ => Kind::BraceEnd,
    }
}

/// Sets mates and the flags of openers, unless some bracket has no mate.
pub(super) fn match_brackets(tokens: &mut [Token]) -> bool {
    let mut open: Vec<(usize, Flags)> = Vec::new();
    let mut seen = Flags::empty();
    for at in 0..tokens.len() {
        tokens[at].mate = at as u32;
        match tokens[at].kind {
            Kind::Name => seen |= Flags::NAMES,
            Kind::Semicolon | Kind::If | Kind::For | Kind::Return | Kind::Joint | Kind::Case => {
                seen |= Flags::STATEMENTS;
            }
            kind if kind.opens() => open.push((at, std::mem::take(&mut seen))),
            kind if kind.closes() => {
                let fits = |(opener, _): &(usize, Flags)| closer_of(tokens[*opener].kind) == kind;
                let Some((opener, outer)) = open.pop().filter(fits) else {
                    return false;
                };
                tokens[opener].mate = at as u32;
                tokens[opener].flags &= Flags::LINE | Flags::MARGIN;
                tokens[opener].flags |= seen;
                tokens[at].mate = opener as u32;
                seen = outer | (seen & Flags::NAMES);
            }
            _ => {}
        }
    }
    open.is_empty()
}

/// Adds and drops closers by the layout: code at the margin ends the indented groups before it.
pub(super) fn mend_brackets(tokens: &[Token], facts: &mut FactsBuilder) -> Vec<Token> {
    let mut mended: Vec<Token> = Vec::with_capacity(tokens.len());
    let mut open: Vec<usize> = Vec::new();
    // For each token, whether the next line is indented.
    let mut indents = vec![true; tokens.len()];
    for at in (1..tokens.len()).rev() {
        let flags = tokens[at].flags;
        let own = !flags.contains(Flags::MARGIN) || tokens[at].kind == Kind::Access;
        indents[at - 1] = if flags.contains(Flags::LINE) {
            own
        } else {
            indents[at]
        };
    }
    for at in 0..=tokens.len() {
        let kind = |at: usize| tokens.get(at).map_or(Kind::End, |token| token.kind);
        let margin = tokens
            .get(at)
            .is_some_and(|token| token.flags.contains(Flags::MARGIN));
        while let Some(&opener) = open.last() {
            let curly = kind(opener) == Kind::Brace;
            let nested = open.len() > 1 && indents[open[open.len() - 2]];
            let ends = match kind(at) {
                Kind::End => true,
                Kind::BraceEnd => !curly || (margin && nested),
                Kind::Access | Kind::Case => false,
                word => {
                    let starts = margin && word.is_word() && kind(at + 1) != Kind::Colon;
                    starts && (indents[opener] || !curly)
                }
            };
            if !ends {
                break;
            }
            open.pop();
            let end = tokens[at - 1].end.max(1);
            facts.unread(tokens[opener].start as usize..end as usize);
            mended.push(Token {
                start: end - 1,
                end,
                kind: closer_of(kind(opener)),
                flags: Flags::empty(),
                output: Output::Closer,
                mate: 0,
            });
            if kind(at) != Kind::BraceEnd && curly {
                let closer = mended[mended.len() - 1];
                mended.push(Token {
                    kind: Kind::Semicolon,
                    output: Output::Semicolon,
                    ..closer
                });
            }
        }
        let Some(&token) = tokens.get(at) else { break };
        if token.kind.opens() {
            open.push(at);
        } else if token.kind.closes()
            && open
                .pop_if(|opener| closer_of(kind(*opener)) == token.kind)
                .is_none()
        {
            facts.unread(token.start as usize..token.end as usize);
            continue;
        }
        mended.push(token);
    }
    mended
}

/// The index after the `>` of template arguments or parameters, if `<` opens some.
pub(super) fn angle_end(tokens: &[Token], less: usize) -> Option<usize> {
    let (mut depth, mut at) = (0, less);
    for _ in 0..LONGEST_TEMPLATE_ARGUMENTS {
        let token = tokens.get(at)?;
        match token.kind {
            Kind::Less if at == less || tokens[at - 1].kind.is_word() => depth += 1,
            Kind::Greater if depth == 1 => return Some(at + 1),
            Kind::Greater => depth -= 1,
            Kind::Semicolon | Kind::Update | Kind::Launch | Kind::Return | Kind::If => return None,
            kind if kind.closes() => return None,
            _ => {}
        }
        at = at.max(token.mate as usize) + 1;
    }
    None
}

/// The index after the `>>>` of a launch.
pub(super) fn launch_end(tokens: &[Token], launch: usize) -> Option<usize> {
    let ends = |four: &[Token]| {
        four[..3].iter().all(|token| token.kind == Kind::Greater) && four[3].kind == Kind::Paren
    };
    let mut windows = tokens[launch..].windows(4).take(LONGEST_TEMPLATE_ARGUMENTS);
    windows.position(ends).map(|found| launch + found + 3)
}
