//! GNU assembly: the symbols that C can see, the functions private to a file, and calls.

use super::lines::{self, Token, extent};
use crate::facts::FactsBuilder;
use crate::words::Words;
use crate::{DefFlags, DefId, DefKind};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone, Debug, serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Spec {
    comments: Words,
    globals: Words,
    typed: String,
    function_types: Words,
    sections: Words,
    section_returns: Words,
    data_sections: Words,
    macro_start: String,
    macro_end: String,
    underscore_marks: Words,
    functions: Words,
    local_functions: Words,
    variables: Words,
    ends: Words,
    calls: Words,
}

/// What a file says about its labels, before or after it places them.
#[derive(Default)]
struct Labels<'s> {
    placed: FxHashSet<&'s [u8]>,
    global: FxHashSet<&'s [u8]>,
    kinds: FxHashMap<&'s [u8], DefKind>,
    underscored: bool,
}

impl<'s> Labels<'s> {
    fn read(spec: &Spec, source: &'s [u8]) -> Self {
        let mut labels = Self::default();
        lines::for_each_line(source, &spec.comments, |line| {
            for mut statement in lines::statements(line) {
                while let Some((label, rest)) = split_label(statement) {
                    labels.placed.insert(label.text);
                    statement = rest;
                }
                if let [word, operands @ ..] = statement
                    && word.text.starts_with(b".")
                {
                    labels.declare(spec, word.text, operands);
                }
            }
        });
        labels
    }

    fn declare(&mut self, spec: &Spec, word: &[u8], operands: &[Token<'s>]) {
        let mut names = operands.split(|token| token.is(b',')).filter_map(symbol);
        if spec.globals.has(word) {
            self.global.extend(names.map(|name| name.text));
        } else if word == spec.typed.as_bytes()
            && let (Some(name), Some(kind)) = (names.next(), operands.last())
        {
            let kind = match spec.function_types.has(kind.text) {
                true => DefKind::Function,
                false => DefKind::Variable,
            };
            self.kinds.insert(name.text, kind);
        }
        let marks = &spec.underscore_marks;
        self.underscored |=
            marks.has(word) || operands.first().is_some_and(|first| marks.has(first.text));
    }

    fn is_definition(&self, name: &[u8]) -> bool {
        self.global.contains(name) || self.kinds.contains_key(name)
    }

    fn c_name(&self, symbol: Token<'s>) -> Token<'s> {
        match symbol.text {
            [b'_', text @ ..] if self.underscored && !text.is_empty() => Token {
                text,
                start: symbol.start + 1,
            },
            _ => symbol,
        }
    }
}

struct Scanner<'a, 's> {
    spec: &'a Spec,
    facts: &'a mut FactsBuilder<'s>,
    labels: Labels<'s>,
    current: DefId,
    /// Whether the current definition has no instruction yet, and those before it that had none.
    is_empty: bool,
    aliases: Vec<DefId>,
    /// The `.macro` being read.
    in_macro: Option<DefId>,
    in_data: bool,
    was_in_data: bool,
}

pub(super) fn scan(spec: &Spec, facts: &mut FactsBuilder) {
    let source = facts.source;
    let mut scanner = Scanner {
        spec,
        facts,
        labels: Labels::read(spec, source),
        current: DefId::FILE,
        is_empty: false,
        aliases: Vec::new(),
        in_macro: None,
        in_data: false,
        was_in_data: false,
    };
    let code_start = lines::for_each_line(source, &spec.comments, |line| {
        if line[0].is(b'#') {
            lines::directive(line, scanner.facts);
        } else {
            // A backslash inside a line marks a macro's argument, so it stays in its statement.
            let statements = line.split(|token| token.is(b';'));
            statements.for_each(|statement| scanner.statement(statement));
        }
    });
    scanner.close();
    lines::note_build_constraint(facts, code_start);
}

impl<'s> Scanner<'_, 's> {
    fn statement(&mut self, mut statement: &[Token<'s>]) {
        while let Some((label, rest)) = split_label(statement) {
            if self.in_macro.is_none() && self.labels.is_definition(label.text) {
                let kind = self.labels.kinds.get(label.text).copied();
                let global = self.labels.global.contains(label.text);
                self.open(
                    kind,
                    global,
                    label,
                    &statement[..statement.len() - rest.len()],
                );
            }
            statement = rest;
        }
        let Some((word, operands)) = statement.split_first() else {
            return;
        };
        let (spec, word) = (self.spec, word.text);
        let first = operands.iter().copied().find(|token| token.is_name());
        if let Some(def) = self.in_macro {
            lines::extend(self.facts, def, statement);
            self.call(word, operands, def);
            self.in_macro.take_if(|_| word == spec.macro_end.as_bytes());
        } else if let Some(name) = first.filter(|_| word == spec.macro_start.as_bytes()) {
            let def = lines::define(self.facts, DefKind::Macro, name, extent(statement));
            lines::set_signature(self.facts, def, extent(statement));
            self.in_macro = Some(def);
        } else if let (Some(name), Some((kind, global))) = (first, self.defined_by(word)) {
            self.open(kind, global, name, statement);
        } else if spec.ends.has(word) {
            lines::extend(self.facts, self.current, statement);
            self.close();
        } else if spec.sections.has(word) {
            let name = operands.first().map_or(word, |name| name.text);
            let mut parts = spec.data_sections.iter();
            let holds_data = parts.any(|part| memchr::memmem::find(name, part).is_some());
            self.was_in_data = std::mem::replace(&mut self.in_data, holds_data);
        } else if spec.section_returns.has(word) {
            std::mem::swap(&mut self.in_data, &mut self.was_in_data);
        } else if self.is_content(word) {
            self.is_empty = false;
            lines::extend(self.facts, self.current, statement);
            self.call(word, operands, self.current);
        }
    }

    /// Directives between two functions belong to neither.
    fn is_content(&self, word: &[u8]) -> bool {
        let declares = self.spec.globals.has(word) || word == self.spec.typed.as_bytes();
        let in_variable = self.facts.facts.def(self.current).kind == DefKind::Variable;
        !word.starts_with(b".") || in_variable && !declares
    }

    /// The kind of symbol that a macro defines, unless the section decides, and if it is global.
    fn defined_by(&self, word: &[u8]) -> Option<(Option<DefKind>, bool)> {
        let spec = self.spec;
        if spec.functions.has(word) {
            Some((None, true))
        } else if spec.local_functions.has(word) {
            Some((Some(DefKind::Function), false))
        } else {
            (spec.variables.has(word)).then_some((Some(DefKind::Variable), true))
        }
    }

    fn open(&mut self, kind: Option<DefKind>, global: bool, name: Token<'s>, head: &[Token]) {
        if self.is_empty {
            self.aliases.push(self.current);
        } else {
            self.close();
        }
        let kind = kind.unwrap_or(match self.in_data {
            true => DefKind::Variable,
            false => DefKind::Function,
        });
        self.current = lines::define(self.facts, kind, self.labels.c_name(name), extent(head));
        self.is_empty = true;
        lines::set_signature(self.facts, self.current, extent(head));
        self.facts.def_mut(self.current).flags = match global {
            true => DefFlags::C_LINKAGE,
            false => DefFlags::STATIC,
        };
    }

    /// Labels in a row name the same code, so they end together.
    fn close(&mut self) {
        let last_line = self.facts.def_mut(self.current).last_line;
        for alias in self.aliases.drain(..) {
            self.facts.def_mut(alias).last_line = last_line;
        }
        self.current = DefId::FILE;
        self.is_empty = false;
    }

    fn call(&mut self, word: &[u8], operands: &[Token<'s>], scope: DefId) {
        if !(self.spec.calls.iter()).any(|call| call.eq_ignore_ascii_case(word)) {
            return;
        }
        let Some(name) = operands
            .rsplit(|token| token.is(b','))
            .next()
            .and_then(symbol)
        else {
            return;
        };
        let is_jump_within = name.text.starts_with(b".")
            || self.labels.placed.contains(name.text) && !self.labels.is_definition(name.text);
        if !is_jump_within {
            let name = self.labels.c_name(name);
            self.facts.plain_call(name.text, scope, name.start);
        }
    }
}

/// The symbol of `f`, `f@PLT` or `EXT(f)`, where a macro adds the platform's prefix.
fn symbol<'s>(operand: &[Token<'s>]) -> Option<Token<'s>> {
    let name = match *operand {
        [wrapper, open, name, _] if wrapper.is_name() && open.is(b'(') => name,
        [_, next, ..] if next.is(b'\\') => return None,
        [name, ..] => name,
        [] => return None,
    };
    name.is_name().then_some(name)
}

fn split_label<'t, 's>(statement: &'t [Token<'s>]) -> Option<(Token<'s>, &'t [Token<'s>])> {
    match statement {
        [name, colon, rest @ ..] if colon.is(b':') => Some((*name, rest)),
        [_, open, name, _, colon, rest @ ..] if open.is(b'(') && colon.is(b':') => {
            Some((*name, rest))
        }
        _ => None,
    }
}
