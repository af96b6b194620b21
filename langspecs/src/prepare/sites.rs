//! Sites read from tokens alone, for code that no grammar sees: macro bodies and dropped text.

use super::brackets::{angle_end, launch_end};
use super::token::{Flags, Kind, Token};
use crate::facts::{Access, DefId, DefKind, FactsBuilder, Literal, Role, Term, TermId, Unary};
use crate::words::could_name;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

fn literal(token: &Token, source: &[u8]) -> Literal {
    match (token.kind, token.text(source)) {
        (Kind::Char, _) => Literal::Char,

        (Kind::Number, _) => token.number(source),
        (_, b"NULL" | b"nullptr" | b"nil" | b"Nil") => Literal::Null,
        _ => Literal::Bool,
    }
}

/// A bracket that is open, and what lies in it so far.
struct Group {
    /// What is called, or unknown.
    callee: TermId,
    arguments: SmallVec<TermId, 6>,
    /// The sites whose context is the call.
    waiting: SmallVec<usize, 4>,
    /// The tokens of the present argument start here.
    argument_start: usize,
    /// How many template argument lists were open around it.
    suspended: usize,
    /// The number of arguments is unknown.
    open_ended: bool,
}

pub(super) struct Scanner<'a, 'f> {
    pub source: &'a [u8],
    pub facts: &'a mut FactsBuilder<'f>,
    pub scope: DefId,
    /// Names that are no sites; those that the tokens declare are added.
    pub locals: FxHashSet<&'a [u8]>,
}

impl Scanner<'_, '_> {
    /// Records the sites of `tokens[from..]`, and gives their term if they are one operand.
    pub fn scan(&mut self, tokens: &[Token], from: usize) -> TermId {
        let kind = |at: usize| match tokens.get(at) {
            Some(token) if at >= from => token.kind,
            _ => Kind::End,
        };
        let mut groups: Vec<Group> = Vec::new();
        // The operand that the last token ended, and its site if it ended in a name.
        let (mut operand, mut site) = (TermId::UNKNOWN, None);
        let mut single = true;
        // Where template or launch arguments end, and the operand before them.
        let mut suspended: Vec<(usize, TermId, Option<usize>)> = Vec::new();
        for (at, token) in tokens.iter().enumerate().skip(from) {
            let (last, last_site) = (std::mem::take(&mut operand), site.take());
            match token.kind {
                Kind::Name => {
                    let around = [at.wrapping_sub(2), at.wrapping_sub(1), at + 1].map(kind);
                    (operand, site) = self.name(token, around, last);
                    single &= !groups.is_empty() || at == from || around[1] == Kind::Scope;
                }
                Kind::This => operand = self.facts.term(Term::This),
                Kind::Text => {
                    let contents = token.contents(self.source);
                    if kind(at + 1) == Kind::Hash
                        && !matches!(kind(at.wrapping_sub(1)), Kind::Text | Kind::Name)
                        && could_name(contents)
                    {
                        self.note_pasted(contents, token);
                    }
                    let whole = |at| !matches!(kind(at), Kind::Text | Kind::Name | Kind::Hash);
                    (operand, site) = self.text(token, whole(at.wrapping_sub(1)) && whole(at + 1));
                }
                Kind::Dot | Kind::Arrow | Kind::Scope => operand = last,
                Kind::Less | Kind::Launch if last.is_known() => {
                    let end = match token.kind {
                        Kind::Less => angle_end(tokens, at),
                        _ => launch_end(tokens, at),
                    };
                    let goes_on = |&end: &usize| {
                        matches!(kind(end), Kind::Paren | Kind::Scope | Kind::Launch)
                    };
                    if let Some(end) = end.filter(goes_on) {
                        suspended.push((end, last, last_site));
                    }
                    single &= !groups.is_empty();
                }
                Kind::Greater if let Some(held) = suspended.pop_if(|held| held.0 <= at + 1) => {
                    (operand, site) = (held.1, held.2);
                }
                Kind::Comma if let Some(group) = groups.last_mut() => {
                    if suspended.len() <= group.suspended {
                        self.argument(group, &tokens[..at], last, last_site);
                    }
                }
                kind if kind.opens() => {
                    let called = kind == Kind::Paren;
                    let callee = last_site.filter(|_| called);
                    if let Some(callee) = callee {
                        self.facts.facts.sites[callee].role = Role::Callee;
                    }
                    groups.push(Group {
                        callee: if called { last } else { TermId::UNKNOWN },
                        arguments: SmallVec::new(),
                        waiting: callee.into_iter().collect(),
                        argument_start: at + 1,
                        suspended: suspended.len(),
                        open_ended: false,
                    });
                }
                kind if kind.closes()
                    && let Some(mut group) = groups.pop() =>
                {
                    if group.callee.is_known() {
                        if at > group.argument_start || !group.arguments.is_empty() {
                            self.argument(&mut group, &tokens[..at], last, last_site);
                        }
                        operand = self.call(group);
                    } else if at == group.argument_start + 1 && kind == Kind::ParenEnd {
                        (operand, site) = (last, last_site);
                    }
                }
                _ => single &= !groups.is_empty(),
            }
        }
        if single { operand } else { TermId::UNKNOWN }
    }

    /// Notes the fixed start of a name that a macro pastes together.
    fn note_pasted(&mut self, start: &[u8], token: &Token) {
        if self.facts.facts.def(self.scope).kind == DefKind::Macro {
            self.facts
                .note(self.scope, b"pastes", start, token.start as usize);
        }
    }

    fn site(&mut self, term: Term, token: &Token) -> (TermId, Option<usize>) {
        let term = self.facts.term(term);
        let offset = token.start as usize;
        let role = if token.kind == Kind::Text {
            Role::Stored
        } else {
            Role::Read
        };
        self.facts
            .site(term, self.scope, role, TermId::UNKNOWN, offset);
        (term, Some(self.facts.facts.sites.len() - 1))
    }

    fn text(&mut self, token: &Token, whole: bool) -> (TermId, Option<usize>) {
        let contents = token.contents(self.source);
        if whole && could_name(contents) {
            let sym = self.facts.sym(contents);
            self.site(Term::Text(sym), token)
        } else {
            (self.facts.term(Term::Literal(Literal::String)), None)
        }
    }

    /// `around` is the kinds of the two tokens before the name and of the one after it.
    fn name(
        &mut self,
        token: &Token,
        around: [Kind; 3],
        object: TermId,
    ) -> (TermId, Option<usize>) {
        const NONE: (TermId, Option<usize>) = (TermId::UNKNOWN, None);
        let [earlier, before, after] = around;
        let text = token.text(self.source);
        if after == Kind::Paste
            && before != Kind::Paste
            && text.contains(&b'_')
            && !self.locals.contains(text)
        {
            self.note_pasted(text, token);
        }
        if matches!(before, Kind::Paste | Kind::Hash | Kind::Jump) || after == Kind::Paste {
            return NONE;
        }
        let access = match before {
            Kind::Dot => Some(Access::Dot),
            Kind::Arrow => Some(Access::Arrow),
            Kind::Scope => Some(Access::Scope),
            Kind::Tag | Kind::Enum => Some(Access::Tag),
            _ => None,
        };
        if access.is_none() && declares(around) {
            self.locals.insert(text);
        }
        if token.flags.contains(Flags::LOCAL)
            || !self.locals.is_empty() && self.locals.contains(text)
        {
            return NONE;
        }
        let sym = self.facts.sym(text);
        let term = match access {
            Some(Access::Scope)
                if !matches!(earlier, Kind::Name | Kind::Greater | Kind::ParenEnd) =>
            {
                Term::Member(Access::Scope, self.facts.term(Term::Root), sym)
            }
            Some(access) => Term::Member(access, object, sym),
            None => Term::Name(sym),
        };
        // Of fields, only those that are called can be functions.
        if matches!(before, Kind::Dot | Kind::Arrow) && !matches!(after, Kind::Paren | Kind::Less) {
            return (self.facts.term(term), None);
        }
        self.site(term, token)
    }

    /// Ends the argument that `tokens` ends with.
    fn argument(&mut self, group: &mut Group, tokens: &[Token], last: TermId, site: Option<usize>) {
        if !group.callee.is_known() {
            return;
        }
        let start = std::mem::replace(&mut group.argument_start, tokens.len() + 1);
        let is_operand = |from: usize| {
            let level = std::iter::successors(Some(from), |&at| {
                Some(at.max(tokens.get(at)?.mate as usize) + 1)
            });
            level
                .map_while(|at| tokens.get(at))
                .enumerate()
                .all(|(index, token)| match token.kind {
                    Kind::Paren => index > 0,
                    Kind::Name
                    | Kind::Scope
                    | Kind::Dot
                    | Kind::Arrow
                    | Kind::This
                    | Kind::Text => true,
                    _ => false,
                })
        };
        let own = &tokens[start..];
        let term = match own {
            [token] if token.kind.is_literal() && token.kind != Kind::Text => {
                self.facts.term(Term::Literal(literal(token, self.source)))
            }
            [first, ..] if first.kind == Kind::Ampersand && is_operand(start + 1) => {
                group.waiting.extend(site);
                self.facts.term(Term::Unary(Unary::Address, last))
            }
            _ if is_operand(start) => {
                group.waiting.extend(site);
                last
            }
            _ => TermId::UNKNOWN,
        };
        // Passed-on variable arguments leave the count open.
        if own
            .last()
            .is_some_and(|token| token.text(self.source) == b"__VA_ARGS__")
        {
            group.open_ended = true;
        }
        group.arguments.push(term);
    }

    fn call(&mut self, group: Group) -> TermId {
        let arguments = self.facts.list(group.arguments.into_iter());
        let call = self.facts.term(Term::Call(group.callee, arguments));
        for index in group.waiting {
            let site = &mut self.facts.facts.sites[index];
            if site.role != Role::Callee {
                (site.role, site.context) = (Role::Argument, call);
            } else if !group.open_ended {
                site.context = call;
            }
        }
        call
    }
}

/// Whether a name with these neighbours is being declared, as in `T name =` or `T *name;`.
fn declares([earlier, before, after]: [Kind; 3]) -> bool {
    let typed = matches!(before, Kind::Name | Kind::Type | Kind::Specifier);
    match after {
        Kind::Assign => {
            typed
                || matches!(before, Kind::Greater | Kind::ParenEnd) && earlier != Kind::Name
                || before.points()
                    && (earlier.is_word()
                        || earlier.points()
                        || matches!(earlier, Kind::ParenEnd | Kind::Greater))
        }
        Kind::Semicolon | Kind::Comma | Kind::ParenEnd | Kind::Square | Kind::Colon => {
            typed || before.points() && matches!(earlier, Kind::Type | Kind::Specifier)
        }
        Kind::Paren => before == Kind::Type,
        _ => false,
    }
}
