//! Declarators and destructuring patterns: the layers between a type and the name it is given to.

use super::expressions::owned_by;
use super::walker::{Hint, Parameters, Value, Walker};
use crate::facts::{Access, DefFlags, List, Term, TermId, Unary};
use crate::parse::NodeId;
use crate::spec::rule::{Pattern, Rule, VariableKind};
use crate::spec::selector::{Nodes, Selector};
use smallvec::SmallVec;
use std::ops::Range;

/// A pattern taken apart, with none of it evaluated yet.
#[derive(Default)]
pub(super) struct Shape<'a> {
    /// Outermost first.
    layers: SmallVec<(NodeId, &'a Pattern), 4>,
    /// Where the name stands in the prepared text; empty if there is none.
    pub name: Range<usize>,
    /// The layer that makes the name a function's, and its parameter list.
    pub function: Option<(NodeId, NodeId)>,
    pub value: Option<NodeId>,
    pub arguments: Option<NodeId>,
    pub pieces: Nodes,
    /// The member that it takes as a piece.
    pub key: Option<NodeId>,
    pub flags: DefFlags,
}

impl Shape<'_> {
    pub fn named(name: Range<usize>) -> Self {
        Self {
            name,
            ..Self::default()
        }
    }

    /// What the layer nearest to the type makes of it, such as a pointer.
    pub fn first_wrap(&self) -> Option<Unary> {
        self.layers.iter().find_map(|(_, layer)| layer.wrap)
    }

    /// The outermost layer that changes the type.
    pub fn outermost(&self) -> Option<NodeId> {
        let changes = |layer: &Pattern| layer.wrap.is_some() || layer.parameters.is_given();
        self.layers
            .iter()
            .find(|(_, layer)| changes(layer))
            .map(|&(node, _)| node)
    }

    pub fn has_layers(&self) -> bool {
        !self.layers.is_empty()
    }
}

impl<'a> Walker<'a, '_> {
    /// The pattern of a definition, whose innermost node is the name.
    pub(super) fn shape(&mut self, pattern: Option<NodeId>) -> Shape<'a> {
        self.shape_with(pattern, &Selector::default())
    }

    /// The pattern of a parameter or local, which may hold literals and constructors too.
    pub(super) fn local_shape(&mut self, pattern: Option<NodeId>) -> Shape<'a> {
        self.shape_with(pattern, &self.syntax.binds)
    }

    fn shape_with(&mut self, pattern: Option<NodeId>, binds: &Selector) -> Shape<'a> {
        let tree = self.tree;
        let mut shape = Shape::default();
        let mut next = pattern;
        while let Some(node) = next {
            let Some(layer) = self.syntax.pattern(tree, node) else {
                if binds.is_given() && binds.first(tree, node) != Some(node) {
                    shape.pieces.extend(binds.all(tree, node));
                } else {
                    self.claim(node);
                    shape.name = tree.range(node);
                }
                break;
            };
            self.enter(node);
            shape.layers.push((node, layer));
            shape.flags |= layer.flags;
            shape.value = shape.value.or_else(|| layer.value.first(tree, node));
            shape.arguments = shape
                .arguments
                .or_else(|| layer.arguments.first(tree, node));
            shape.pieces.extend(layer.pieces.all(tree, node));
            shape.key = shape.key.or_else(|| layer.key.first(tree, node));
            if let Some(parameters) = layer.parameters.first(tree, node) {
                shape.function = Some((node, parameters));
            } else if layer.wrap.is_some() {
                shape.function = None;
            }
            // Only a step down is sure to end.
            next = layer.inner.first(tree, node).filter(|&inner| inner > node);
            if let Some(inner) = next.filter(|_| layer.spells_name) {
                shape.name = tree[node].start as usize..tree[inner].start as usize;
            }
        }
        shape
    }

    /// The type that the pattern gives its name or, if that is a function, its result.
    pub(super) fn apply_layers(&mut self, shape: &Shape, mut ty: TermId) -> TermId {
        for &(node, layer) in &shape.layers {
            if let Some(op) = layer.wrap.filter(|_| ty.is_known()) {
                let op = if layer.temporary.matches(self.tree, node) {
                    Unary::Temporary
                } else {
                    op
                };
                ty = self.term(Term::Unary(op, ty));
            }
            let is_own = shape.function.is_some_and(|(own, _)| own == node);
            if let Some(list) = layer.parameters.first(self.tree, node).filter(|_| !is_own) {
                ty = self.function_type(list, ty);
            }
        }
        ty
    }

    /// Like [`Self::apply_layers`], where a function is just another type.
    pub(super) fn whole_type(&mut self, shape: &Shape, base: TermId) -> TermId {
        let ty = self.apply_layers(shape, base);
        shape
            .function
            .map_or(ty, |(_, list)| self.function_type(list, ty))
    }

    fn function_type(&mut self, list: NodeId, result: TermId) -> TermId {
        let types = self.scoped(|walker| walker.parameter_list(&[list])).types;
        let types = self.out.list(types.into_iter());
        self.term(Term::Function(types, result))
    }

    /// The type parameters from `first` on, or what a specialization has in their place.
    pub(super) fn generic_list(&mut self, shape: &Shape, first: u32) -> List {
        if let Some(&(node, layer)) = shape
            .layers
            .iter()
            .find(|(_, layer)| layer.specializes.is_given())
        {
            return self.operands(&layer.specializes, node);
        }
        let locals = &self.state.locals;
        let own = locals
            .generic_terms
            .get(first as usize..locals.generics as usize)
            .unwrap_or_default();
        self.out.list(own.iter().copied())
    }

    /// The `A::B` of `A::B::name`.
    pub(super) fn qualifier(&mut self, shape: &Shape) -> TermId {
        let mut owner = TermId::UNKNOWN;
        for &(node, layer) in &shape.layers {
            if let Some(part) = layer.qualifier.first(self.tree, node) {
                let hint = if owner.is_known() {
                    owned_by(Access::Scope, owner)
                } else {
                    Hint::default()
                };
                let part = self.visit(part, hint);
                owner = self.read(part);
            }
        }
        owner
    }

    /// Reads parameters, or lists of them, and leaves their names bound.
    pub(super) fn parameter_list(&mut self, nodes: &[NodeId]) -> Parameters {
        self.callback_parameters(nodes, TermId::UNKNOWN)
    }

    /// `first` is the type that the caller is known to pass first.
    pub(super) fn callback_parameters(&mut self, nodes: &[NodeId], first: TermId) -> Parameters {
        let outer = std::mem::take(&mut self.parameters);
        self.parameters.first = first;
        for &node in nodes {
            if let Some(Rule::Parameters) = self.syntax.rule(self.tree, node) {
                self.claim(node);
                if self.syntax.binds.is_given() {
                    let tree = self.tree;
                    tree.named_children(node)
                        .for_each(|child| self.listed_parameter(child));
                }
                self.visit_rest(node);
            } else {
                self.listed_parameter(node);
            }
        }
        std::mem::replace(&mut self.parameters, outer)
    }

    fn listed_parameter(&mut self, node: NodeId) {
        let declares = match self.syntax.rule(self.tree, node).map(Rule::unwrapped) {
            Some(Rule::Variable(rule)) => rule.kind == VariableKind::Parameter,
            rule => matches!(rule, Some(Rule::Skip | Rule::Note { .. })),
        };
        if self.is_done(node) {
            return;
        }
        if declares || !self.syntax.binds.is_given() {
            let value = self.visit(node, Hint::default());
            self.read(value);
        } else {
            let shape = self.local_shape(Some(node));
            let variadic = shape.flags.contains(DefFlags::VARIADIC);
            self.add_parameter(&shape, TermId::UNKNOWN, shape.value.is_some(), variadic);
        }
    }

    /// The selected type, with the constness that `node` gives it.
    pub(super) fn base_type(&mut self, node: NodeId, ty: &Selector) -> Value {
        let base = self.visit_at(ty, node, Hint::default());
        if base.term.is_known() && self.syntax.constant.matches(self.tree, node) {
            return Value {
                term: self.term(Term::Unary(Unary::Const, base.term)),
                ..base
            };
        }
        base
    }

    pub(super) fn refined_type(
        &mut self,
        node: NodeId,
        ty: &Selector,
        pattern: &Selector,
    ) -> Value {
        let base = self.base_type(node, ty);
        let shape = self.shape(pattern.first(self.tree, node));
        Value {
            term: self.whole_type(&shape, base.term),
            ..base
        }
    }
}
