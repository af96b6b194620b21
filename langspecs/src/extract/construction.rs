//! Objects that a declaration or an initialiser makes, without spelling a call.

use super::patterns::Shape;
use super::walker::{Hint, Value, Walker};
use crate::facts::{List, Role, Term, TermId, Unary};
use crate::parse::NodeId;
use crate::spec::rule::Rule;
use crate::spec::selector::{Nodes, Selector};
use smallvec::SmallVec;
use std::ops::Range;

/// How an object is made: [`Role::Constructed`] or [`Role::Braced`], and the arguments.
pub(super) type Making = (Role, List);

impl Walker<'_, '_> {
    pub(super) fn construct(
        &mut self,
        node: NodeId,
        ty: &Selector,
        field: &Selector,
        list: &Selector,
    ) -> TermId {
        // In `size(size)`, a parameter hides the field only in the parentheses.
        let hint = Hint {
            ignores_locals: field.is_given(),
            ..Hint::default()
        };
        let made = self.visit_at(if field.is_given() { field } else { ty }, node, hint);
        let destination = match field.is_given() {
            true => made.term,
            false => self.term(Term::Unary(Unary::Value, made.term)),
        };
        match list.first(self.tree, node) {
            Some(list) => {
                let making = self.making(list, destination);
                self.settle_made(made, making)
            }
            None => self.read(made),
        }
    }

    /// Reads how a declaration makes its object, unless it has none or copies a value.
    pub(super) fn declared_making(
        &mut self,
        shape: &Shape,
        value: Option<NodeId>,
        destination: TermId,
    ) -> Option<Making> {
        let is_object = self.syntax.constructs_locals && shape.outermost().is_none();
        match value {
            None if is_object => Some((Role::Constructed, List::EMPTY)),
            Some(list)
                if is_object && (shape.arguments == value || self.braced_items(list).is_some()) =>
            {
                Some(self.making(list, destination))
            }
            _ => None,
        }
    }

    /// In `T name(a, b)` the type is called. The grammar may have taken that for a function.
    pub(super) fn call_declared_type(&mut self, shape: &Shape, ty: Value) -> bool {
        if let Some(list) = shape.arguments {
            self.call(ty, &self.tree.named_children(list).collect::<Nodes>());
        } else if let Some((_, list)) = shape.function {
            let outer = std::mem::replace(&mut self.misread_arguments, true);
            let arguments = self.scoped(|walker| walker.parameter_list(&[list])).types;
            self.misread_arguments = outer;
            let arguments = self.out.list(arguments.into_iter());
            let call = self.term(Term::Call(ty.term, arguments));
            self.settle(ty, Role::Callee, call);
        }
        shape.arguments.is_some() || shape.function.is_some()
    }

    pub(super) fn settle_made(&mut self, made: Value, (role, arguments): Making) -> TermId {
        let call = self.term(Term::Call(made.term, arguments));
        self.settle(made, role, call)
    }

    /// Like [`Self::settle_made`], for a type that was read as one of these sites.
    pub(super) fn resettle_made(
        &mut self,
        sites: Range<usize>,
        ty: TermId,
        (role, arguments): Making,
    ) {
        let call = self.term(Term::Call(ty, arguments));
        let facts = &mut self.out.facts;
        let mut name = ty;
        while let Term::Unary(Unary::Const, inner) | Term::Instance(inner, _) = facts.term(name) {
            name = inner;
        }
        if let Some(site) = facts.sites[sites]
            .iter_mut()
            .rfind(|site| site.term == name)
        {
            (site.role, site.context) = (role, call);
        }
    }

    fn making(&mut self, list: NodeId, destination: TermId) -> Making {
        let (role, terms) = match self.braced_items(list) {
            Some(items) => (Role::Braced, self.store_pieces(&items, destination)),
            None => {
                let arguments: Nodes = self.tree.named_children(list).collect();
                // A lone argument may be the value itself, as a function is in a slot.
                let place = if arguments.len() == 1 {
                    destination
                } else {
                    TermId::UNKNOWN
                };
                let terms = arguments
                    .iter()
                    .map(|&argument| self.store(argument, place));
                (Role::Constructed, terms.collect::<SmallVec<_, _>>())
            }
        };
        self.enter(list);
        (role, self.out.list(terms.into_iter()))
    }

    fn braced_items(&self, list: NodeId) -> Option<Nodes> {
        match self.syntax.rule(self.tree, list)? {
            Rule::Aggregate { items } => Some(items.all(self.tree, list)),
            _ => None,
        }
    }
}
