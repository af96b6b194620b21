//! Preprocessor lines: includes and macros go into the facts, conditions into [`Branches`].

use super::branches::Branches;
use crate::facts::{Branch, DefFlags, DefId, DefKind, FactsBuilder, ImportKind};
use crate::limits::TooMuchCode;
use crate::prepare::brackets::match_brackets;
use crate::prepare::lexer::Lexer;
use crate::prepare::sites::Scanner;
use crate::prepare::spec::PrepareSpec;
use crate::prepare::token::{Flags, Kind, Token};
use crate::words::is_word_byte;
use rustc_hash::FxHashSet;
use std::ops::Range;

pub(super) struct Directives<'a, 'f> {
    pub spec: &'a PrepareSpec,
    pub source: &'a [u8],
    pub scope: DefId,
    pub facts: &'a mut FactsBuilder<'f>,
}

/// What is read of a branch.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Content {
    Nothing,
    /// Its code is assembly.
    Macros,
    Code,
}

struct Condition {
    content: Content,
    /// That of the later branches.
    rest: Content,
    /// The offset of its `#if`.
    start: usize,
    /// Its entries in the facts' branches.
    branches: Vec<usize>,
    /// The innermost entry around it.
    outer: Option<u32>,
}

#[derive(Default)]
struct Conditions<'a> {
    open: Vec<Condition>,
    /// The macro that the line before wanted undefined.
    asked: &'a [u8],
    in_assembler_macro: bool,
    /// The innermost entry of the facts' branches around the line.
    branch: Option<u32>,
}

impl Conditions<'_> {
    fn is_code(&self) -> bool {
        !self.in_assembler_macro
            && self
                .open
                .last()
                .is_none_or(|open| open.content == Content::Code)
    }
}

impl<'a> Directives<'a, '_> {
    /// Lexes a range, and gives the tokens that are no part of a preprocessor line.
    pub fn read(&mut self, range: Range<usize>) -> Result<Branches, TooMuchCode> {
        let mut branches = Branches::with_capacity(range.len() / 6);
        let mut lexer = Lexer::new(self.spec, self.source, range);
        let mut line = Vec::new();
        let mut conditions = Conditions::default();
        loop {
            let count = branches.tokens.len();
            let stop = lexer.read_until(&mut branches.tokens, |token| {
                matches!(token.kind, Kind::Hash | Kind::Dot) && token.flags.contains(Flags::LINE)
            })?;
            if !conditions.is_code() {
                branches.tokens.truncate(count);
            }
            let Some(token) = stop else { break };
            if token.kind == Kind::Dot
                && !self.is_assembler_macro(&token, conditions.in_assembler_macro)
            {
                branches
                    .tokens
                    .extend(conditions.is_code().then_some(token));
                continue;
            }
            line.clear();
            lexer.one_line = true;
            lexer.read_until(&mut line, |_| false)?;
            lexer.one_line = false;
            let Some((keyword, rest)) = line.split_first_mut() else {
                continue;
            };
            match keyword.text(self.source) {
                keyword if token.kind == Kind::Dot => {
                    conditions.in_assembler_macro = keyword == b"macro"
                }
                keyword => self.directive(token, keyword, rest, &mut conditions, &mut branches),
            }
        }
        branches.finish();
        Ok(branches)
    }

    /// Whether a dot starts `.macro` or, `inside` one, `.endm`.
    fn is_assembler_macro(&self, dot: &Token, inside: bool) -> bool {
        let word: &[u8] = if inside { b"endm" } else { b"macro" };
        let Some(rest) = self.source[dot.end as usize..].strip_prefix(word) else {
            return false;
        };
        let is_named = rest
            .trim_ascii_start()
            .first()
            .is_some_and(|&byte| is_word_byte(byte));
        rest.first().is_none_or(u8::is_ascii_whitespace) && (inside || is_named)
    }

    fn directive(
        &mut self,
        hash: Token,
        keyword: &[u8],
        line: &mut [Token],
        conditions: &mut Conditions<'a>,
        branches: &mut Branches,
    ) {
        let asked = std::mem::take(&mut conditions.asked);
        let outer = conditions
            .open
            .last()
            .map_or(Content::Code, |open| open.content);
        match keyword {
            b"if" | b"ifdef" | b"ifndef" => {
                branches.open();
                conditions.asked = self.undefined_name(keyword, line);
                let (first, rest) = match self.asks_for_assembly(line) {
                    _ if self.is_never(line) => (Content::Nothing, Content::Code),
                    true if conditions.asked.is_empty() => (Content::Macros, Content::Code),
                    true => (Content::Code, Content::Macros),
                    false => (Content::Code, Content::Code),
                };
                conditions.open.push(Condition {
                    content: first.min(outer),
                    rest: rest.min(outer),
                    start: hash.start as usize,
                    branches: Vec::new(),
                    outer: conditions.branch,
                });
            }
            b"else" | b"elif" | b"elifdef" | b"elifndef" => {
                branches.next_branch();
                if let Some(open) = conditions.open.last_mut() {
                    let [first_line, line_number] = [open.start, hash.start as usize]
                        .map(|offset| self.facts.position(offset).line);

                    let index = self.facts.facts.branches.len() as u32;
                    open.branches.push(index as usize);
                    conditions.branch = Some(index);
                    self.facts.facts.branches.push(Branch {
                        first_line,
                        line: line_number,
                        last_line: u32::MAX,
                        outer: open.outer,
                    });
                    open.content = if self.is_never(line) {
                        Content::Nothing
                    } else {
                        open.rest
                    };
                }
            }
            b"endif" => {
                branches.close();
                if let Some(open) = conditions.open.pop() {
                    let last_line = self.facts.position(hash.start as usize).line;
                    for index in open.branches {
                        self.facts.facts.branches[index].last_line = last_line;
                    }
                    conditions.branch = open.outer;
                }
            }
            _ if outer == Content::Nothing => {}
            b"define" => self.define(hash.start as usize, line, asked, branches.tokens.is_empty()),
            b"include" | b"import" | b"include_next" => {
                self.include(line);
                branches.included(hash);
            }
            _ => {}
        }
    }

    fn asks_for_assembly(&self, condition: &[Token]) -> bool {
        let is_known = |token: &Token| self.spec.assembly_conditions.has(token.text(self.source));
        condition.len() <= 5 && condition.iter().any(is_known)
    }

    fn is_never(&self, condition: &[Token]) -> bool {
        let or = |token: &Token| token.text(self.source) == b"||";
        match condition {
            [first] => first.text(self.source) == b"0",
            [first, and, rest @ ..] if and.kind == Kind::And => {
                first.text(self.source) == b"0" && !rest.iter().any(or)
            }
            _ => false,
        }
    }

    /// `X` of `#ifndef X` or `#if !defined(X)`.
    fn undefined_name(&self, keyword: &[u8], condition: &[Token]) -> &'a [u8] {
        match condition {
            [name] if keyword == b"ifndef" => name.text(self.source),
            [not, _, name] | [not, _, _, name, _] if not.kind == Kind::Not => {
                name.text(self.source)
            }
            _ => b"",
        }
    }

    fn include(&mut self, line: &[Token]) {
        let (kind, path) = match line {
            [path, ..] if path.kind == Kind::Text => {
                (ImportKind::Include, path.contents(self.source))
            }
            [open, .., close] if open.kind == Kind::Less && close.kind == Kind::Greater => {
                let path = &self.source[open.end as usize..close.start as usize];
                (ImportKind::SystemInclude, path)
            }
            _ => return,
        };
        self.facts
            .import(kind, [path, b"", b""], self.scope, line[0].start as usize);
    }

    fn define(&mut self, start: usize, line: &mut [Token], asked: &[u8], before_code: bool) {
        let (Some(&name), Some(last)) = (line.first(), line.last()) else {
            return;
        };
        if !name.kind.is_word() {
            return;
        }
        let text = name.text(self.source);
        let sym = self.facts.sym(text);
        let span = start..last.end as usize;
        let id = self
            .facts
            .define(DefKind::Macro, sym, self.scope, name.start as usize, span);
        let mut locals = FxHashSet::default();
        let mut body = 1;
        if line
            .get(1)
            .is_some_and(|open| open.kind == Kind::Paren && open.start == name.end)
        {
            let close = line.iter().position(|token| token.kind == Kind::ParenEnd);
            body = close.map_or(line.len(), |close| close + 1);
            locals = self.parameters(id, &line[..body]);
        } else if text == asked && before_code && is_guard(text, line.len() > 1) {
            self.facts.def_mut(id).flags = DefFlags::HIDDEN;
        }
        let (head, body) = line.split_at_mut(body);
        self.describe_macro(id, head, body);
        if !body
            .iter()
            .any(|token| matches!(token.kind, Kind::Name | Kind::Text))
        {
            return;
        }
        if !match_brackets(body) {
            body.iter_mut()
                .zip(0..)
                .for_each(|(token, at)| token.mate = at);
        }
        let mut scanner = Scanner {
            source: self.source,
            facts: self.facts,
            scope: id,
            locals,
        };
        let term = scanner.scan(body, 0);
        self.facts.def_mut(id).ty = term;
    }

    /// Reads `NAME(a, b...)`, and gives the names that the body can use for its arguments.
    fn parameters(&mut self, id: DefId, head: &[Token]) -> FxHashSet<&'a [u8]> {
        let mut names = FxHashSet::default();
        let mut signature = Vec::new();
        let (mut required, mut flags) = (0u8, DefFlags::PARAMETERS);
        for (at, token) in head.iter().enumerate() {
            let text = token.text(self.source);
            signature.extend(text.iter().filter(|_| at > 0));
            match token.kind {
                Kind::Comma => signature.push(b' '),
                Kind::Ellipsis => {
                    flags |= DefFlags::VARIADIC;
                    names.extend([&b"__VA_ARGS__"[..], b"__VA_OPT__"]);
                    required = required.saturating_sub(head[at - 1].kind.is_word().into());
                }
                kind if kind.is_word() && at > 0 => {
                    required = required.saturating_add(1);
                    names.insert(text);
                }
                _ => {}
            }
        }
        let signature = self.facts.sym(&signature);
        let def = self.facts.def_mut(id);
        (def.flags, def.required, def.signature) = (flags, required, signature);
        names
    }
}

/// `#ifndef X`, `#define X 1` can as well be a default, unless the name is a header's.
fn is_guard(name: &[u8], has_value: bool) -> bool {
    let last_word = name
        .rsplit(|&byte| byte == b'_')
        .find(|word| !word.is_empty());
    !has_value || matches!(last_word, Some(b"H" | b"HPP" | b"INCLUDED"))
}
