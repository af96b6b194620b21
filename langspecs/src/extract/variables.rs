//! The rule that binds names, for parameters and locals.

use super::patterns::Shape;
use super::walker::Walker;
use crate::facts::{Access, DefFlags, List, Role, Term, TermId, Unary};
use crate::parse::NodeId;
use crate::spec::rule::{Variable, VariableKind};
use crate::spec::selector::Nodes;
use smallvec::SmallVec;

const PATTERN_DEPTH: u32 = 16;

/// What all the names of a declaration share. A look at the node costs as much as it has names.
pub(super) struct Declaration<'a> {
    pub node: NodeId,
    pub rule: &'a Variable,
    pub modifiers: DefFlags,
    pub ty: Option<NodeId>,
    is_constant: bool,
}

/// Where one name's value comes from.
#[derive(Clone, Copy)]
pub(super) enum Source {
    Node(NodeId),
    /// The nth result of a node that several names share.
    Shared(NodeId, u32),
}

impl Source {
    pub fn node(self) -> NodeId {
        let (Self::Node(node) | Self::Shared(node, _)) = self;
        node
    }
}

impl<'a> Walker<'a, '_> {
    pub(super) fn variable(&mut self, node: NodeId, rule: &'a Variable) {
        let checkpoint = self.state.locals.checkpoint();
        self.operand(&rule.first, node);
        match rule.kind {
            VariableKind::Parameter => self.parameter(node, rule),
            _ if self.state.context.in_body || rule.local => {
                self.locals(&self.declaration(node, rule))
            }
            _ => self.members(&self.declaration(node, rule)),
        }
        self.visit_rest(node);
        if rule.scope {
            self.state.locals.restore(checkpoint);
        }
    }

    fn declaration(&self, node: NodeId, rule: &'a Variable) -> Declaration<'a> {
        Declaration {
            node,
            rule,
            modifiers: self.modifiers(node),
            ty: rule.ty.first(self.tree, node),
            is_constant: self.syntax.constant.matches(self.tree, node),
        }
    }

    fn parameter(&mut self, node: NodeId, rule: &'a Variable) {
        let base = self.base_type(node, &rule.ty);
        let patterns = rule.names.all(self.tree, node);
        let optional = rule.value.matches(self.tree, node);
        let variadic = rule.flags.contains(DefFlags::VARIADIC);
        let mut role = Role::Read;
        for index in 0..patterns.len().max(1) {
            let shape = self.local_shape(patterns.get(index).copied());
            let mut ty = self.whole_type(&shape, base.term);
            if self.misread_arguments && shape.has_layers() {
                role = Role::Callee;
                ty = self.term(Term::Call(base.term, List::EMPTY));
            }
            if let Some(op) = rule.each {
                ty = self.term(Term::Unary(op, ty));
            }
            let variadic = variadic || shape.flags.contains(DefFlags::VARIADIC);
            self.add_parameter(&shape, ty, optional, variadic);
            if let Some(field) = rule.field.first(self.tree, node) {
                let name = self.out.sym(self.tree.text(field));
                self.declare_field(node, name, self.tree[field].start as usize, ty);
            }
        }
        self.settle(base, role, TermId::UNKNOWN);
    }

    pub(super) fn add_parameter(
        &mut self,
        shape: &Shape,
        ty: TermId,
        optional: bool,
        variadic: bool,
    ) {
        let passed = std::mem::take(&mut self.parameters.first);
        let ty = if ty.is_known() { ty } else { passed };
        self.parameters.types.push(ty);
        self.parameters.variadic |= variadic;
        self.parameters.required = self
            .parameters
            .required
            .saturating_add(u8::from(!optional && !variadic));
        let value = self.term(Term::Unary(Unary::Value, ty));
        self.bind(shape, value, PATTERN_DEPTH);
    }

    fn bind(&mut self, shape: &Shape, value: TermId, depth: u32) {
        if !shape.name.is_empty() {
            let name = self.local_name(&self.tree.text[shape.name.clone()]);
            self.state.locals.bind(name, value);
        }
        for (index, &piece) in shape.pieces.iter().enumerate().filter(|_| depth > 0) {
            let mut shape = self.local_shape(Some(piece));
            let part = match shape.key {
                Some(key) => {
                    if key == piece {
                        shape.name = self.tree.range(key);
                    }
                    self.claim(key);
                    Term::Member(Access::Dot, value, self.out.sym(self.tree.text(key)))
                }
                None => Term::Piece(value, index as u32),
            };
            let part = self.term(part);
            self.bind(&shape, part, depth - 1);
        }
    }

    pub(super) fn source(
        rule: &Variable,
        shape: &Shape,
        values: &Nodes,
        index: usize,
        names: usize,
    ) -> Option<Source> {
        match (shape.value, values.as_slice()) {
            (Some(own), _) => Some(Source::Node(own)),
            (None, &[only]) if names > 1 || rule.each == Some(Unary::Entry) => {
                Some(Source::Shared(only, index as u32))
            }
            (None, values) => values.get(index).copied().map(Source::Node),
        }
    }

    /// Reads a name's value. `shared` keeps the term of a node that several names take from.
    pub(super) fn initial_value(
        &mut self,
        rule: &Variable,
        source: Source,
        destination: TermId,
        shared: &mut Option<TermId>,
    ) -> TermId {
        let mut read = |node, destination| {
            let value = self.store(node, destination);
            rule.each
                .map_or(value, |op| self.term(Term::Unary(op, value)))
        };
        match source {
            Source::Node(node) => read(node, destination),
            Source::Shared(node, index) => {
                let all = *shared.get_or_insert_with(|| read(node, TermId::UNKNOWN));
                self.term(Term::Nth(all, index))
            }
        }
    }

    fn locals(&mut self, declaration: &Declaration<'a>) {
        let Declaration { node, rule, .. } = *declaration;
        let mut base = self.base_type(node, &rule.ty);
        let patterns = rule.names.all(self.tree, node);
        let values = rule.value.all(self.tree, node);
        let mut shared = None;
        // Bound together at the end: in `a, b := b, a` the values are the outer names.
        let mut bindings = SmallVec::<(Shape, TermId), 2>::new();
        for (index, &pattern) in patterns.iter().enumerate() {
            let shape = self.local_shape(Some(pattern));
            let value = if rule.kind == VariableKind::Alias {
                self.whole_type(&shape, base.term)
            } else if self.declares_outer_name(declaration, &shape) {
                self.member_definition(declaration, &shape, base.term, self.out.facts.sites.len());
                continue;
            } else {
                let ty = self.apply_layers(&shape, base.term);
                let declared = self.term(Term::Unary(Unary::Value, ty));
                let source = Self::source(rule, &shape, &values, index, patterns.len());
                if self.call_declared_type(&shape, base) {
                    base = base.term.into();
                } else if base.site.is_known()
                    && let Some(making) =
                        self.declared_making(&shape, source.map(Source::node), declared)
                {
                    base = self.settle_made(base, making).into();
                }
                let value =
                    source.map(|source| self.initial_value(rule, source, declared, &mut shared));
                let value = value.or(rule.matches.then_some(self.state.context.subject));
                match value.filter(|_| !ty.is_known()) {
                    Some(value) => self.inferred(declaration, &shape, value),
                    None => declared,
                }
            };
            bindings.push((shape, value));
        }
        self.read(base);
        for (shape, value) in bindings {
            self.bind(&shape, value, PATTERN_DEPTH);
        }
    }

    /// A local that takes its type from its value, as far as `auto`'s own `const` lets it.
    fn inferred(&mut self, declaration: &Declaration, shape: &Shape, value: TermId) -> TermId {
        use Unary::{Address, Const, Copy, Deref, Local, Pointer};
        let steps: &[Unary] = match (declaration.is_constant, shape.first_wrap()) {
            (true, Some(Pointer)) => &[Deref, Const, Address, Local],
            (true, _) => &[Local, Const],
            (false, None) if self.syntax.constant.is_given() => &[Copy],
            (false, _) => &[Local],
        };
        steps
            .iter()
            .fold(value, |term, &op| self.term(Term::Unary(op, term)))
    }

    /// Whether a declaration in a body is a prototype or an `extern`, and so no local.
    fn declares_outer_name(&self, declaration: &Declaration, shape: &Shape) -> bool {
        (shape.function.is_some() && !self.syntax.constructs_locals)
            || declaration.modifiers.contains(DefFlags::EXTERN)
    }
}
