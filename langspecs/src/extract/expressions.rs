//! Rules for expressions and types: each turns a node into a term, and names into sites.

use super::walker::{Hint, Interest, Value, Walker};
use crate::facts::{Access, List, Literal, Role, Term, TermId, Unary};
use crate::limits::PLACES;
use crate::parse::NodeId;
use crate::spec::rule::{MemberSites, Rule};
use crate::spec::selector::Selector;
use smallvec::SmallVec;

impl<'a> Walker<'a, '_> {
    pub(super) fn evaluate(&mut self, rule: &'a Rule, node: NodeId, hint: Hint) -> Value {
        let value = match rule {
            Rule::Skip | Rule::Note { .. } => return Value::default(),
            Rule::Skipping(skipped, rule) => {
                self.skip(skipped, node);
                return self.evaluate(rule, node, hint);
            }
            Rule::Name => return self.name(node, hint),
            Rule::BareCall => return self.bare_call(node, hint),
            Rule::Path => return self.path(node),
            Rule::Tokens => return self.tokens(node).into(),
            Rule::Constructor { of_base } => return self.constructor(node, *of_base),
            Rule::This => return self.term(Term::This).into(),
            Rule::Super => return self.term(Term::Super).into(),
            Rule::Literal(Literal::Bool) => self.term(Term::Literal(Literal::Bool)).into(),
            Rule::Literal(kind) => return self.literal(*kind, node).into(),
            Rule::Builtin => {
                let name = self.out.sym(self.tree.text(node));
                return self.term(Term::Builtin(name)).into();
            }
            Rule::Implied { name, arguments } => {
                let name = self.out.sym(name.as_bytes());
                let base = self.term(Term::Builtin(name));
                let ty = self.instance(base.into(), arguments, node).term;
                self.term(Term::Unary(Unary::Value, ty)).into()
            }
            Rule::Walk => Value::default(),
            Rule::Text => self.text(node),
            Rule::Member {
                object,
                name,
                access,
                sites,
            } => self.member(node, object, name, *access, *sites, hint),
            Rule::Tag { name } => self.visit_at(name, node, owned_by(Access::Tag, TermId::UNKNOWN)),
            Rule::Call(rule) => self.call_rule(node, rule, hint).into(),
            Rule::Send {
                receiver,
                words,
                arguments,
            } => self.send(node, receiver, words, arguments).into(),
            Rule::Instance { base, arguments } => {
                let base = self.visit_at(base, node, hint);
                self.instance(base, arguments, node)
            }
            Rule::Index { object, index } => {
                let object = self.visit_at(object, node, Hint::default());
                let index = self.operand(index, node);
                // The site stays open: in `f[T](x)` it is a callee.
                Value {
                    term: self.term(Term::Index(object.term, index)),
                    ..object
                }
            }
            Rule::Same { of } => self.visit_at(of, node, hint),
            Rule::Unary { op, of } => {
                let inner = self.visit_at(of, node, Hint::default());
                self.wrap(*op, inner)
            }
            Rule::Either { left, right } => self.either(node, left, right, hint),
            Rule::Map { key, value } => {
                let map = Term::Map(self.operand(key, node), self.operand(value, node));
                self.term(map).into()
            }
            Rule::Tuple { of } => {
                let items = self.operands(of, node);
                self.term(Term::Tuple(items)).into()
            }
            Rule::Type { ty, pattern } => self.refined_type(node, ty, pattern),
            Rule::Cast { ty, value } => self.cast(node, ty, value),
            Rule::Aggregate { items } => {
                self.store_pieces(&items.all(self.tree, node), hint.destination);
                self.term(Term::Literal(Literal::Aggregate)).into()
            }
            Rule::Construct {
                ty,
                field,
                list,
                then,
            } => {
                let made = self.construct(node, ty, field, list);
                then.map_or(made, |op| self.term(Term::Unary(op, made)))
                    .into()
            }
            Rule::Entry { key, value } => self.entry(node, key, value, hint.destination).into(),
            Rule::Assign {
                target,
                value,
                sets,
            } => self.assign(node, target, value, *sets).into(),
            Rule::Return { value } => self.returned(node, value).into(),
            Rule::SetField { target, ty, value } => self.set_field(node, target, ty, value).into(),
            Rule::Import(rule) => {
                self.import(node, rule);
                if !rule.walks {
                    return Value::default();
                }
                Value::default()
            }
            Rule::Parameters => {
                let types = self.parameter_list(&[node]).types;
                let types = self.out.list(types.into_iter());
                return self.term(Term::Tuple(types)).into();
            }
            Rule::Function(rule) => return self.scoped(|walker| walker.lambda(node, rule)).into(),
            Rule::Scope(rule) => return self.scoped(|walker| walker.block(node, rule)).into(),
            Rule::Variable(rule) => {
                self.variable(node, rule);
                return Value::default();
            }
            Rule::Define(rule) => return self.define(node, rule).into(),
        };
        self.visit_rest(node);
        value
    }

    fn member(
        &mut self,
        node: NodeId,
        object: &Selector,
        name: &Selector,
        access: Access,
        sites: MemberSites,
        hint: Hint,
    ) -> Value {
        let object = match object.first(self.tree, node) {
            Some(object) => {
                let ignores_locals = access == Access::Scope && self.names_local_value(object);
                let object = self.visit(
                    object,
                    Hint {
                        owner: hint.owner,
                        ignores_locals,
                        ..Hint::default()
                    },
                );
                let object = self.as_container(object, access);
                self.read(object)
            }
            None => self.term(Term::Root),
        };
        let member = self.visit_at(name, node, owned_by(access, object));
        // What follows a name or a scope may be a package's or a type's member, and so a node.
        let may_be_node =
            access == Access::Scope || matches!(self.out.facts.term(object), Term::Name(_));
        let interest = match sites {
            MemberSites::Calls => Interest::Called,
            MemberSites::Likely if !may_be_node => Interest::Passed,
            MemberSites::Likely | MemberSites::Every => member.interest,
        };
        Value { interest, ..member }
    }

    /// Where a function may share a module's name, the `a` of `a::b` can only mean the module.
    pub(super) fn as_container(&mut self, object: Value, access: Access) -> Value {
        match self.out.facts.term(object.term) {
            Term::Name(name) if access == Access::Scope && self.syntax.scopes_apart => {
                let term = self.term(Term::Member(Access::Tag, TermId::UNKNOWN, name));
                Value {
                    term,
                    site: term,
                    ..object
                }
            }
            _ => object,
        }
    }

    pub(super) fn operands(&mut self, selector: &Selector, node: NodeId) -> List {
        let mut terms = SmallVec::<TermId, 6>::new();
        for item in selector.all(self.tree, node) {
            let value = self.visit(item, Hint::default());
            terms.push(self.read(value));
        }
        self.out.list(terms.into_iter())
    }

    pub(super) fn instance(&mut self, base: Value, arguments: &Selector, node: NodeId) -> Value {
        let arguments = self.operands(arguments, node);
        Value {
            term: self.term(Term::Instance(base.term, arguments)),
            ..base
        }
    }

    /// `&f` and `*f` still name `f` in whatever role they have.
    fn wrap(&mut self, op: Unary, inner: Value) -> Value {
        let term = self.term(Term::Unary(op, inner.term));
        if matches!(op, Unary::Address | Unary::Deref) {
            return Value { term, ..inner };
        }
        self.read(inner);
        term.into()
    }

    /// Both sides of a choice reach the destination; those of an operation do not.
    fn either(&mut self, node: NodeId, left: &Selector, right: &Selector, hint: Hint) -> Value {
        let mut side = |selector| {
            let value = self.visit_at(
                selector,
                node,
                Hint {
                    owner: None,
                    ..hint
                },
            );
            let is_text = matches!(self.out.facts.term(value.site), Term::Text(_));
            match hint.destination.is_known() || is_text {
                true => self.settle(value, Role::Stored, hint.destination),
                false => self.read(value),
            }
        };
        let either = Term::Either(side(left), side(right));
        self.term(either).into()
    }

    fn cast(&mut self, node: NodeId, ty: &Selector, value: &Selector) -> Value {
        let ty = self.operand(ty, node);
        let term = self.term(Term::Unary(Unary::Value, ty));
        Value {
            term,
            ..self.visit_at(value, node, flowing_to(term))
        }
    }

    /// Reads a value that goes to `destination`.
    pub(super) fn store(&mut self, value: NodeId, destination: TermId) -> TermId {
        let value = self.visit(value, flowing_to(destination));
        self.settle(value, Role::Stored, destination)
    }

    /// Reads the items of an aggregate, and gives the term in each of its places.
    pub(super) fn store_pieces(&mut self, items: &[NodeId], whole: TermId) -> SmallVec<TermId, 6> {
        let mut placed = SmallVec::<(NodeId, TermId), 6>::new();
        for &item in items {
            // The items in each branch of an `#if` start at the same place.
            while let Some(&(earlier, _)) = placed.last()
                && self.are_exclusive(earlier, item)
            {
                placed.pop();
            }
            let place = match placed.len() as u32 {
                place @ ..PLACES => place,
                _ => u32::MAX,
            };
            let destination = match self.syntax.rule(self.tree, item) {
                Some(Rule::Entry { .. }) => whole,
                _ => self.term(Term::Piece(whole, place)),
            };
            placed.push((item, self.store(item, destination)));
        }
        placed.into_iter().map(|(_, term)| term).collect()
    }

    fn are_exclusive(&mut self, a: NodeId, b: NodeId) -> bool {
        if self.out.facts.branches.is_empty() {
            return false;
        }
        let [a, b] = [a, b].map(|node| self.origin(self.tree[node].start as usize));
        let [a, b] = [a, b].map(|offset| self.out.position(offset).line);
        self.out.facts.are_exclusive(a, b)
    }

    fn entry(
        &mut self,
        node: NodeId,
        keys: &Selector,
        value: &Selector,
        mut place: TermId,
    ) -> TermId {
        for key in keys.all(self.tree, node) {
            place = if let Some(Rule::Name) = self.syntax.rule(self.tree, key) {
                let name = self.out.sym(self.tree.text(key));
                let member = self.visit(key, owned_by(Access::Key, place));
                if self.state.locals.get(name).is_some() {
                    member.term
                } else {
                    self.read(member)
                }
            } else {
                let key = self.visit(key, Hint::default());
                self.read(key);
                self.term(Term::Piece(place, 0))
            };
        }
        if let Some(value) = value.first(self.tree, node) {
            self.store(value, place);
        }
        TermId::UNKNOWN
    }

    fn assign(
        &mut self,
        node: NodeId,
        targets: &Selector,
        values: &Selector,
        sets: bool,
    ) -> TermId {
        let mut last = TermId::UNKNOWN;
        for (target, value) in targets
            .all(self.tree, node)
            .into_iter()
            .zip(values.all(self.tree, node))
        {
            let target = self.visit(target, Hint::default());
            let is_set = sets
                && target.term == target.site
                && matches!(
                    self.out.facts.term(target.site),
                    Term::Member(Access::Dot, ..)
                );
            last = self.settle(
                target,
                if is_set { Role::Assigned } else { Role::Read },
                TermId::UNKNOWN,
            );
            self.store(value, last);
        }
        last
    }

    pub(super) fn returned(&mut self, node: NodeId, values: &Selector) -> TermId {
        for value in values.all(self.tree, node) {
            let destination = self.term(Term::Unary(Unary::Value, self.state.context.result));
            let term = self.store(value, destination);
            if term.is_known() && self.says_little(self.state.context.returned) {
                self.state.context.returned = term;
            }
        }
        TermId::UNKNOWN
    }
}

pub(super) fn owned_by(access: Access, owner: TermId) -> Hint {
    Hint {
        owner: Some((access, owner)),
        ..Hint::default()
    }
}

fn flowing_to(destination: TermId) -> Hint {
    Hint {
        destination,
        ..Hint::default()
    }
}
