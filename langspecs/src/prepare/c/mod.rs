//! The C family: no preprocessor for the grammar, no macros in its way, and no control flow.

mod arguments;
mod branches;
mod declarations;
mod declarators;
mod definers;
mod directives;
mod expressions;
mod functions;
mod interfaces;
mod invocations;
mod lists;
mod lowering;
mod macros;
mod marks;
mod names;
mod noise;
mod operands;
mod outline;
mod statements;
mod templates;
mod types;
mod variables;

use super::editor::{self, DEEPEST_EDIT};
use super::prepared::Prepared;
use super::sites::Scanner;
use super::spec::PrepareSpec;
use super::token::{Flags, Kind};
use crate::facts::{DefId, FactsBuilder};
use crate::limits::{MOST_HELD_TOKENS, TooMuchCode};
use directives::Directives;
pub(super) use lowering::raise;
use noise::Remark;
use rustc_hash::FxHashSet;
use std::ops::Range;

/// How often a file is read for branches that cannot follow one another.
const MOST_READINGS: usize = 24;
/// A file of millions of tokens is read less often.
const MOST_REREAD_TOKENS: usize = 3 * MOST_HELD_TOKENS;

pub(super) fn prepare(
    spec: &PrepareSpec,
    source: &[u8],
    range: Range<usize>,
    scope: DefId,
    facts: &mut FactsBuilder,
    prepared: &mut Prepared,
) -> Result<(), TooMuchCode> {
    let mut directives = Directives {
        spec,
        source,
        scope,
        facts,
    };
    let mut branches = directives.read(range)?;
    let most_readings = MOST_READINGS.min(MOST_REREAD_TOKENS / branches.tokens.len().max(1));
    branches
        .beyond(most_readings)
        .for_each(|range| facts.unread(range));
    let first_loose = facts.facts.sites.len();
    for number in 0..branches.readings.min(most_readings) {
        let (mut tokens, fresh) = branches.reading(number);
        let remarks = noise::remove(spec, source, &mut tokens);
        let reading = Reading {
            remarks,
            fresh: (number > 0).then_some(fresh),
            infers_result: false,
        };
        let mut editor = Editor::new(spec, source, tokens, scope, facts, reading);
        editor.write_file(prepared);
        prepared.repeats.append(&mut editor.repeats.pairs);
    }
    prepared.is_lowered = spec.lowers();
    prepared.loose_sites = first_loose..facts.facts.sites.len();
    Ok(())
}

/// Where a declaration stands.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    File,
    /// With the index of the class's name, or of the token before its brace.
    Class(usize),
    Block,
    Parameter,
    /// In a cast or the like, where it names nothing.
    Type,
}

/// What a stretch of tokens holds.
#[derive(Clone, Copy)]
enum Region {
    Members(Place),
    Enumerators,
    /// All of a function from its parameters on.
    Function,
    /// An expression whose value is not used; the token after it may be `owned`.
    Effects {
        owned: bool,
    },
    /// Parameters that no body follows.
    Signature,
    /// `optional` braces lie around it and matter only if it declares something.
    Block {
        optional: bool,
    },
    Parameters,
    Arguments,
    /// A type or an expression in parentheses.
    Group,
    Type,
    List,
    Expression,
}

/// What the editor knows of one reading of a file, beside its tokens.
struct Reading {
    remarks: Vec<Remark>,
    /// In a later reading, the source ranges that no earlier one showed.
    fresh: Option<Vec<Range<u32>>>,
    /// The function around takes its type from what it returns.
    infers_result: bool,
}

type Editor<'a, 'f> = editor::Editor<'a, 'f, Reading>;

impl Editor<'_, '_> {
    /// Edits the inside of a group, and gives the index after it.
    fn edit_inside(&mut self, region: Region, open: usize) -> usize {
        self.edit(region, self.inside(open));
        self.skip(open)
    }

    /// All recursion passes through here.
    fn edit(&mut self, region: Region, range: Range<usize>) {
        if self.depth >= DEEPEST_EDIT {
            return self.keep_whole(region, range);
        }
        self.depth += 1;
        let checkpoint = self.scopes.checkpoint();
        match region {
            Region::Members(place) => self.members(range, place),
            Region::Enumerators => self.enumerators(range),
            Region::Function => self.function_body(range),
            Region::Effects { owned } => self.operands(range, owned),
            Region::Block { optional } => self.block(range, optional),
            Region::Parameters | Region::Signature => self.parameters(range),
            Region::Arguments => self.arguments(range),
            Region::Group => self.group(range),
            Region::Type => drop(self.declaration(range, Place::Type)),
            Region::List => self.list(range),
            Region::Expression => self.expression(range),
        }
        if matches!(region, Region::Function | Region::Signature) {
            self.scopes.restore(checkpoint);
        }
        self.depth -= 1;
    }

    fn keep_whole(&mut self, region: Region, range: Range<usize>) {
        for at in range.clone() {
            if self.kind(at) == Kind::Name
                && let Some(declaration) = self.scopes.find(self.text(at))
            {
                self.tokens[declaration].flags |= Flags::NEEDED;
            }
        }
        if let Region::Effects { owned } = region {
            self.terminate(range.end, owned);
        }
    }

    /// Takes tokens out of the text, and keeps what they name as sites.
    fn set_aside(&mut self, range: Range<usize>) {
        let range = range.start..range.end.min(self.tokens.len());
        self.omit(range.clone());
        let names = |at: usize| {
            matches!(self.kind(at), Kind::Name | Kind::Text) && !self.has(at, Flags::LOCAL)
        };
        if !range.clone().any(names) {
            return;
        }
        let mut scanner = Scanner {
            source: self.stream.source,
            facts: self.facts,
            scope: self.scope,
            locals: FxHashSet::default(),
        };
        scanner.scan(&self.stream.tokens[..range.end], range.start);
    }

    /// Whether this reading is the first to show some part of a range.
    fn is_fresh(&self, range: Range<usize>) -> bool {
        let (Some(fresh), Some(tokens)) = (&self.state.fresh, self.tokens.get(range)) else {
            return true;
        };
        let (Some(first), Some(last)) = (tokens.first(), tokens.last()) else {
            return false;
        };
        let next = fresh.partition_point(|branch| branch.end <= first.start);
        fresh
            .get(next)
            .is_some_and(|branch| branch.start < last.end)
    }
}
