//! Rules for scopes that define nothing: blocks, lambdas and type parameters.

use super::patterns::Shape;
use super::walker::{Context, Walker};
use crate::facts::{Term, TermId, Unary};
use crate::parse::NodeId;
use crate::spec::rule::{Generics, Lambda, Scope};

impl Walker<'_, '_> {
    pub(super) fn block(&mut self, node: NodeId, rule: &Scope) -> TermId {
        self.generics(node, &rule.generics);
        let outer = self.state.context;
        if rule.subject.is_given() {
            self.state.context.subject = self.operand(&rule.subject, node);
        }
        self.state.context.flags |= rule.flags;
        self.state.context.in_body |= rule.local;
        if rule.first.is_given() {
            self.operands(&rule.first, node);
        }
        let value = rule.value.first(self.tree, node).map(|last| {
            self.visit_fresh(node + 1..last);
            self.operand(&rule.value, node)
        });
        self.visit_rest(node);
        let inner = &mut self.state.context;
        (inner.flags, inner.in_body, inner.subject) = (outer.flags, outer.in_body, outer.subject);
        value.unwrap_or_default()
    }

    pub(super) fn lambda(&mut self, node: NodeId, rule: &Lambda) -> TermId {
        let Lambda {
            first,
            generics,
            parameters,
            result,
            body,
        } = rule;
        let outer = self.state.context;
        self.state.context.in_body = true;
        self.operand(first, node);
        self.generics(node, generics);
        let element = std::mem::take(&mut self.state.context.element);
        let types = self
            .callback_parameters(&parameters.all(self.tree, node), element)
            .types;
        let result = self.operand(result, node);
        self.state.context = Context {
            in_body: true,
            result,
            returned: TermId::UNKNOWN,
            element: TermId::UNKNOWN,
            ..outer
        };
        let last = self.operand(body, node);
        if last.is_known() {
            self.state.context.returned = last;
        }
        self.visit_rest(node);
        let result = self.result_type();
        self.state.context = outer;
        let types = self.out.list(types.into_iter());
        let function = self.term(Term::Function(types, result));
        if body.is_given() {
            self.term(Term::Unary(Unary::Value, function))
        } else {
            function
        }
    }

    /// The declared result or, failing that, the type of what is returned.
    pub(super) fn result_type(&mut self) -> TermId {
        match self.state.context {
            Context {
                result, returned, ..
            } if result.is_known() || !returned.is_known() => result,
            Context { returned, .. } => self.term(Term::Unary(Unary::TypeOf, returned)),
        }
    }

    pub(super) fn generics(&mut self, node: NodeId, generics: &Generics) {
        if !generics.names.is_given() {
            return;
        }
        let names = generics.names.all(self.tree, node);
        let first = self.state.locals.generics;
        self.state.locals.generics += names.len() as u32;
        let bind = |walker: &mut Self, index: u32, pattern: NodeId, bound: TermId| {
            // A bare name stays unread: it may stand inside a receiver, whose own rule comes next.
            let shape = match walker.syntax.pattern(walker.tree, pattern) {
                Some(_) => walker.shape(Some(pattern)),
                None => Shape::named(walker.tree.range(pattern)),
            };
            let (name, term) = (
                walker.declared_name(&shape),
                walker.term(Term::Generic(index, bound)),
            );
            walker.state.locals.bind(name, term);
            let terms = &mut walker.state.locals.generic_terms;
            terms.resize(terms.len().max(index as usize + 1), term);
            terms[index as usize] = term;
        };
        // A bound may mention any of the names, so all are bound before the first is read.
        (first..)
            .zip(&names)
            .for_each(|(index, &name)| bind(self, index, name, TermId::UNKNOWN));
        let mut last = (None, TermId::UNKNOWN);
        for (index, &name) in (first..).zip(&names) {
            let bound = generics.bound.first(self.tree, name);
            if bound != last.0 {
                last = (bound, self.operand(&generics.bound, name));
            }
            bind(self, index, name, last.1);
        }
    }
}
