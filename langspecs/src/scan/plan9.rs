//! Go's assembly.
//!
//! A definition is named without its package, which its `package` note holds: empty for `·f`,
//! absent for a plain linker symbol. A site is a member of the package's name, of [`Term::Root`]
//! for a plain symbol, or of [`Term::This`] for `f<>`. A site that is a bare name uses a macro.

use super::lines::{self, Token, extent};
use crate::facts::FactsBuilder;
use crate::words::Words;
use crate::{Access, DefFlags, DefId, DefKind, Role, Term, TermId};
use memchr::memmem;
use rustc_hash::FxHashMap;

/// The assembler's stand-ins for `.` and `/` in a symbol.
const DOT: &str = "·";
const SLASH: &str = "∕";

#[derive(Clone, Debug, serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Spec {
    comments: Words,
    function: String,
    variable: String,
    data: String,
    base: String,
    calls: Words,
}

#[derive(Clone, Copy)]
struct Symbol<'s> {
    package: Option<&'s [u8]>,
    name: Token<'s>,
    private: bool,
}

impl<'s> Symbol<'s> {
    /// Reads the symbol that `tokens` begin with.
    fn read(tokens: &[Token<'s>]) -> Option<Self> {
        let word = *tokens.first().filter(|word| word.is_name())?;
        let last_part = memmem::rfind(word.text, SLASH.as_bytes()).unwrap_or(0);
        let dot = memmem::find(&word.text[last_part..], DOT.as_bytes()).map(|at| last_part + at);
        let skipped = dot.map_or(0, |dot| dot + DOT.len());
        let name = Token {
            text: &word.text[skipped..],
            start: word.start + skipped,
        };
        (!name.text.is_empty()).then_some(Self {
            package: dot.map(|dot| &word.text[..dot]),
            name,
            private: matches!(tokens, [_, open, close, ..] if open.is(b'<') && close.is(b'>')),
        })
    }

    fn import_path(self) -> Option<String> {
        let package = String::from_utf8_lossy(self.package?);
        Some(package.replace(DOT, ".").replace(SLASH, "/"))
    }
}

struct Scanner<'a, 's> {
    spec: &'a Spec,
    facts: &'a mut FactsBuilder<'s>,
    function: DefId,
    variables: FxHashMap<&'s [u8], DefId>,
    /// Each macro of the file, and which of its arguments it makes a function of.
    macros: FxHashMap<&'s [u8], Option<usize>>,
}

pub(super) fn scan(spec: &Spec, facts: &mut FactsBuilder) {
    let source = facts.source;
    let mut scanner = Scanner {
        spec,
        facts,
        function: DefId::FILE,
        variables: FxHashMap::default(),
        macros: FxHashMap::default(),
    };
    let code_start = lines::for_each_line(source, &spec.comments, |line| {
        if line[0].is(b'#') {
            scanner.directive(line);
        } else {
            lines::statements(line).for_each(|tokens| scanner.statement(without_labels(tokens)));
        }
    });
    lines::note_build_constraint(facts, code_start);
}

impl<'s> Scanner<'_, 's> {
    fn directive(&mut self, line: &[Token<'s>]) {
        let Some(define) = lines::directive(line, self.facts) else {
            return;
        };
        let mut makes = None;
        for statement in lines::statements(define.body).map(without_labels) {
            if let Some([name, ..]) = self.function_made_by(statement) {
                let mut parameters = define.parameters.iter();
                makes = makes.or(parameters.position(|&parameter| parameter == name.text));
            } else {
                self.instruction(statement, define.def, &define.parameters);
            }
        }
        self.macros.insert(define.name, makes);
    }

    /// The tokens from the name on, if the statement begins a function.
    fn function_made_by<'t>(&self, statement: &'t [Token<'s>]) -> Option<&'t [Token<'s>]> {
        let (word, rest) = statement.split_first()?;
        if word.text == self.spec.function.as_bytes() {
            return Some(rest);
        }
        let argument = (*self.macros.get(word.text)?)?;
        rest.get(1..)?.split(|token| token.is(b',')).nth(argument)
    }

    fn statement(&mut self, statement: &[Token<'s>]) {
        let Some((word, operands)) = statement.split_first() else {
            return;
        };
        let declares = word.text == self.spec.variable.as_bytes();
        if let Some(symbol) = self.function_made_by(statement).and_then(Symbol::read) {
            self.function = self.define(DefKind::Function, symbol, statement);
            self.macro_use(statement, self.function, &[]);
        } else if declares || word.text == self.spec.data.as_bytes() {
            self.variable(statement, operands, declares);
        } else {
            lines::extend(self.facts, self.function, statement);
            self.instruction(statement, self.function, &[]);
        }
    }

    fn define(&mut self, kind: DefKind, symbol: Symbol, statement: &[Token]) -> DefId {
        let def = lines::define(self.facts, kind, symbol.name, extent(statement));
        lines::set_signature(self.facts, def, extent(statement));
        if symbol.private {
            self.facts.def_mut(def).flags = DefFlags::STATIC;
        } else if let Some(path) = symbol.import_path() {
            (self.facts).note(def, b"package", path.as_bytes(), symbol.name.start);
        }
        def
    }

    /// A variable spans its data and its declaration, which bears its name.
    fn variable(&mut self, statement: &[Token<'s>], operands: &[Token<'s>], declares: bool) {
        let Some(symbol) = Symbol::read(operands) else {
            return;
        };
        let def = match self.variables.get(operands[0].text) {
            Some(&def) => def,
            None => self.define(DefKind::Variable, symbol, statement),
        };
        self.variables.insert(operands[0].text, def);
        lines::extend(self.facts, def, statement);
        if declares {
            self.facts.def_mut(def).at = self.facts.position(symbol.name.start);
            lines::set_signature(self.facts, def, extent(statement));
        } else if let Some(value) = operands.split(|token| token.is(b',')).nth(1) {
            self.operand(value, def, Role::Read, &[]);
        }
    }

    fn instruction(&mut self, statement: &[Token<'s>], scope: DefId, parameters: &[&[u8]]) {
        let Some((word, operands)) = statement.split_first() else {
            return;
        };
        let uses_macro = self.macro_use(statement, scope, parameters);
        let role = match self.spec.calls.has(word.text) {
            true => Role::Callee,
            false => Role::Read,
        };
        // What a macro stands for may be one operand, with no instruction before it.
        let is_operand =
            !uses_macro && operands.first().is_none_or(|next| next.start == word.end());
        let operands = if is_operand { statement } else { operands };
        for operand in operands.split(|token| token.is(b',')) {
            self.operand(operand, scope, role, parameters);
        }
    }

    fn macro_use(&mut self, statement: &[Token], scope: DefId, parameters: &[&[u8]]) -> bool {
        let word = statement[0];
        let takes_arguments = matches!(statement, [_, open, first, ..]
            if open.is(b'(') && open.start == word.end() && first.text != self.spec.base.as_bytes());
        let is_macro = word.is_name()
            && !parameters.contains(&word.text)
            && (takes_arguments || self.macros.contains_key(word.text));
        if is_macro {
            self.facts.plain_call(word.text, scope, word.start);
        }
        is_macro
    }

    fn operand(&mut self, operand: &[Token<'s>], scope: DefId, role: Role, parameters: &[&[u8]]) {
        let Some(first) = operand.iter().position(|token| token.is_name()) else {
            return;
        };
        let (word, rest) = (operand[first], &operand[first + 1..]);
        let base = self.spec.base.as_bytes();
        let names_symbol = rest.iter().any(|token| token.text == base)
            || !word.text.is_ascii() && memmem::find(word.text, DOT.as_bytes()).is_some();
        if !names_symbol || parameters.contains(&word.text) {
            return;
        }
        let Some(symbol) = Symbol::read(&operand[first..]) else {
            return;
        };
        let owner = match symbol.import_path() {
            _ if symbol.private => Term::This,
            Some(path) => Term::Name(self.facts.sym(path.as_bytes())),
            None => Term::Root,
        };
        let owner = self.facts.term(owner);
        let name = self.facts.sym(symbol.name.text);
        let term = self.facts.term(Term::Member(Access::Scope, owner, name));
        (self.facts).site(term, scope, role, TermId::UNKNOWN, symbol.name.start);
    }
}

fn without_labels<'t, 's>(mut statement: &'t [Token<'s>]) -> &'t [Token<'s>] {
    while let [_, colon, rest @ ..] = statement
        && colon.is(b':')
    {
        statement = rest;
    }
    statement
}
