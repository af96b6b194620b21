//! The walk over one syntax tree: which nodes are read, in what order, and how deep.

use super::locals::Locals;
use crate::facts::{Access, DefFlags, DefId, FactsBuilder, Role, Sym, Term, TermId};
use crate::parse::{NodeId, SyntaxTree};
use crate::prepare::Prepared;
use crate::spec::rule::Rule;
use crate::spec::selector::Selector;
use crate::spec::syntax::Syntax;
use rustc_hash::FxHashMap;
use std::ops::Range;

/// Rules call each other, so their depth is bounded. Past this depth a node with more than
/// `SMALL_NODE` descendants loses its own meaning, and a loop reads the small nodes inside it.
const RULE_DEPTH: u32 = 96;
const SMALL_NODE: u32 = 48;

/// What lasts from one passage of a file to the next.
pub(super) struct FileState {
    pub locals: Locals,
    pub context: Context,
    /// By symbol: the scope in which it was last named, and that term.
    pub named: Vec<(DefId, TermId)>,
    /// Definitions by the offset of their name, since prepared text may repeat source.
    pub defined: FxHashMap<(usize, Sym), DefId>,
    /// The variables and fields that a first assignment defined, by their scope and name.
    pub assigned: FxHashMap<(DefId, Sym), DefId>,
    /// The definition that a next clause would continue, and its number of parameters.
    pub last_clause: Option<(DefId, usize)>,
    /// The definition that holds the rest of the file.
    pub holds_rest: Option<DefId>,
    /// How many definitions the blocks around have made so far.
    pub nested: u32,
    pub next_mark: usize,
    /// Marks before this text offset belong to a definition that has ended.
    pub marks_from: usize,
    pub last_constant: TermId,
    origin_hint: usize,
}

/// What the innermost definition or lambda decides about the code inside it.
#[derive(Clone, Copy, Default)]
pub(super) struct Context {
    pub scope: DefId,
    pub in_body: bool,
    /// Flags that every definition here gets.
    pub flags: DefFlags,
    /// Type parameters that belong to enclosing definitions.
    pub generics: u32,
    pub result: TermId,
    /// The first value returned.
    pub returned: TermId,
    /// What the arms of the innermost `match` take apart.
    pub subject: TermId,
    /// What the call being read hands to a lambda among its arguments.
    pub element: TermId,
}

impl FileState {
    pub fn new(scope: DefId) -> Self {
        Self {
            locals: Locals::default(),
            context: Context {
                scope,
                ..Context::default()
            },
            named: Vec::new(),
            defined: FxHashMap::default(),
            assigned: FxHashMap::default(),
            last_clause: None,
            holds_rest: None,
            nested: 0,
            next_mark: 0,
            marks_from: 0,
            last_constant: TermId::UNKNOWN,
            origin_hint: 0,
        }
    }
}

/// What a node evaluates to. It may end in a name whose role only the node around it knows.
#[derive(Clone, Copy, Default)]
#[must_use = "settle it, or its site is lost"]
pub(super) struct Value {
    pub term: TermId,
    pub site: TermId,
    pub offset: u32,
    pub interest: Interest,
}

/// In which roles a name is worth a site.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Interest {
    #[default]
    Always,
    /// Unless it is a mere operand: only a function or a kernel's name would matter.
    Passed,
    Called,
}

impl From<TermId> for Value {
    fn from(term: TermId) -> Self {
        Self {
            term,
            ..Self::default()
        }
    }
}

/// What the node around tells a node.
#[derive(Clone, Copy, Default)]
pub(super) struct Hint {
    /// The next name is a member of this.
    pub owner: Option<(Access, TermId)>,
    /// The place that receives the value.
    pub destination: TermId,
    pub ignores_locals: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Progress {
    Fresh,
    /// A rule reached through it, so its own rule no longer applies.
    Entered,
    Done,
}

/// The parameters read so far, of the innermost parameter list.
#[derive(Default)]
pub(super) struct Parameters {
    pub types: smallvec::SmallVec<TermId, 8>,
    pub required: u8,
    pub variadic: bool,
    /// The type of the first, unless it declares one.
    pub first: TermId,
}

pub(super) struct Walker<'a, 's> {
    pub syntax: &'a Syntax,
    pub tree: &'a SyntaxTree<'a>,
    pub prepared: &'a Prepared,
    pub state: &'a mut FileState,
    pub out: &'a mut FactsBuilder<'s>,
    pub parameters: Parameters,
    /// The parameters being read are really a constructor's arguments.
    pub misread_arguments: bool,
    progress: Vec<Progress>,
    depth: u32,
}

impl<'a, 's> Walker<'a, 's> {
    pub fn new(
        syntax: &'a Syntax,
        tree: &'a SyntaxTree<'a>,
        prepared: &'a Prepared,
        state: &'a mut FileState,
        out: &'a mut FactsBuilder<'s>,
    ) -> Self {
        let progress = vec![Progress::Fresh; tree.nodes.len()];
        let parameters = Parameters::default();
        Self {
            syntax,
            tree,
            prepared,
            state,
            out,
            parameters,
            misread_arguments: false,
            progress,
            depth: 0,
        }
    }

    pub fn run(mut self) {
        for error in &self.tree.errors {
            let range = self.source_range(error.clone());
            self.out.unread(range);
        }
        let root = self.visit(0, Hint::default());
        self.read(root);
    }

    pub fn origin(&mut self, offset: usize) -> usize {
        self.prepared
            .origin(offset, &mut self.state.origin_hint)
            .min(self.out.source.len())
    }

    pub fn source_range(&mut self, range: Range<usize>) -> Range<usize> {
        let start = self.origin(range.start);
        let end = if range.is_empty() {
            start
        } else {
            self.origin(range.end - 1) + 1
        };
        start..end.clamp(start, self.out.source.len())
    }

    /// Marks a node as read, and says whether it was still unread.
    pub fn claim(&mut self, node: NodeId) -> bool {
        self.enter(self.tree[node].parent);
        std::mem::replace(&mut self.progress[node as usize], Progress::Done) != Progress::Done
    }

    pub fn skip(&mut self, selector: &Selector, node: NodeId) {
        for skipped in selector.all(self.tree, node) {
            self.claim(skipped);
        }
    }

    pub fn is_done(&self, node: NodeId) -> bool {
        self.progress[node as usize] == Progress::Done
    }

    /// Keeps the rules of a node, and of the unread nodes around it, from applying.
    pub fn enter(&mut self, mut node: NodeId) {
        while self.progress[node as usize] == Progress::Fresh {
            self.progress[node as usize] = Progress::Entered;
            node = self.tree[node].parent;
        }
    }

    #[inline]
    fn rule(&self, node: NodeId) -> Option<&'a Rule> {
        let too_deep = self.depth >= RULE_DEPTH && self.tree[node].after - node > SMALL_NODE;
        if too_deep {
            None
        } else {
            self.syntax.rule(self.tree, node)
        }
    }

    pub fn visit(&mut self, node: NodeId, hint: Hint) -> Value {
        if !self.claim(node) {
            return Value::default();
        }
        self.apply(self.rule(node).unwrap_or(&Rule::Walk), node, hint)
    }

    fn apply(&mut self, rule: &'a Rule, node: NodeId, hint: Hint) -> Value {
        self.depth += 1;
        let value = self.evaluate(rule, node, hint);
        self.depth -= 1;
        value
    }

    /// Reads whatever inside the node no rule has taken.
    pub fn visit_rest(&mut self, node: NodeId) {
        self.visit_fresh(node + 1..self.tree[node].after);
    }

    /// Reads the nodes of a range that no rule has taken.
    pub fn visit_fresh(&mut self, nodes: Range<NodeId>) {
        let (mut next, end) = (nodes.start, nodes.end);
        while next < end {
            let progress = self.progress[next as usize];
            let rule = if progress == Progress::Fresh {
                self.rule(next)
            } else {
                None
            };
            if let Some(rule) = rule {
                self.progress[next as usize] = Progress::Done;
                let value = self.apply(rule, next, Hint::default());
                self.read(value);
            }
            next = if rule.is_some() || progress == Progress::Done {
                self.tree[next].after
            } else {
                next + 1
            };
        }
    }

    pub fn visit_at(&mut self, selector: &Selector, node: NodeId, hint: Hint) -> Value {
        selector
            .first(self.tree, node)
            .map_or_else(Value::default, |found| self.visit(found, hint))
    }

    /// The term of the selected node, taken as a plain operand.
    pub fn operand(&mut self, selector: &Selector, node: NodeId) -> TermId {
        let value = self.visit_at(selector, node, Hint::default());
        self.read(value)
    }

    pub fn read(&mut self, value: Value) -> TermId {
        self.settle(value, Role::Read, TermId::UNKNOWN)
    }

    /// Records the value's site, now that its role is known.
    pub fn settle(&mut self, value: Value, role: Role, context: TermId) -> TermId {
        let wanted = match value.interest {
            Interest::Always => true,
            Interest::Passed => role != Role::Read,
            Interest::Called => role == Role::Callee,
        };
        if wanted && value.site.is_known() {
            let offset = self.origin(value.offset as usize);
            // In broken code, the grammar can take for a name what the pre-parse pass made up.
            let is_made_up = self.out.source.get(offset)
                != self.tree.text.get(value.offset as usize)
                && matches!(self.out.facts.term(value.site), Term::Name(_));
            if !is_made_up {
                self.out
                    .site(value.site, self.state.context.scope, role, context, offset);
            }
        }
        value.term
    }

    pub fn term(&mut self, term: Term) -> TermId {
        self.out.term(term)
    }

    /// Runs `inside` with locals of its own.
    pub fn scoped<T>(&mut self, inside: impl FnOnce(&mut Self) -> T) -> T {
        let checkpoint = self.state.locals.checkpoint();
        let (nested, first_site) = (self.state.nested, self.out.facts.sites.len());
        let result = inside(self);
        if std::mem::replace(&mut self.state.nested, nested) != nested {
            self.hoist(first_site);
        }
        self.state.locals.restore(checkpoint);
        result
    }
}
