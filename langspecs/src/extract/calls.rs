//! Rules for calls: plain ones, messages, constructors, and those in unparsed tokens.

use super::expressions::owned_by;
use super::walker::{Hint, Interest, Value, Walker};
use crate::facts::{Access, Role, Sym, Term, TermId, Unary};
use crate::parse::NodeId;
use crate::spec::rule::{Call, Rule};
use crate::spec::selector::Selector;
use smallvec::SmallVec;

type Values = SmallVec<Value, 6>;

impl Walker<'_, '_> {
    pub(super) fn call_rule(&mut self, node: NodeId, rule: &Call, mut hint: Hint) -> TermId {
        hint.ignores_locals = rule.ignores_locals;
        if rule.receiver.matches(self.tree, node) {
            hint = owned_by(Access::Dot, self.operand(&rule.receiver, node));
        }
        let first_site = self.out.facts.sites.len();
        let mut callee = self.visit_at(&rule.callee, node, hint);
        if rule.generics.matches(self.tree, node) {
            callee = self.instance(callee, &rule.generics, node);
        }
        let callee_sites = first_site..self.out.facts.sites.len();
        let element = self.iterated_element(callee.term);
        let outer = std::mem::replace(&mut self.state.context.element, element);
        let call = self.call(callee, &rule.arguments.all(self.tree, node));
        self.state.context.element = outer;
        if rule.constructs
            && let Term::Call(_, arguments) = self.out.facts.term(call)
            && let Term::Instance(_, types) = self.out.facts.term(callee.term)
            && let [ty, ..] = *self.out.facts.list(types)
        {
            self.resettle_made(callee_sites, ty, (Role::Constructed, arguments));
        }
        rule.then
            .map_or(call, |op| self.term(Term::Unary(op, call)))
    }

    /// The type of the elements of `items`, if the callee is a method such as `items.map`.
    fn iterated_element(&mut self, callee: TermId) -> TermId {
        match self.out.facts.term(callee) {
            Term::Member(_, items, method)
                if self.syntax.iterators.contains(&self.out.facts.name(method)) =>
            {
                let element = self.term(Term::Unary(Unary::Element, items));
                self.term(Term::Unary(Unary::TypeOf, element))
            }
            _ => TermId::UNKNOWN,
        }
    }

    /// A name that calls a function, unless it is a local.
    pub(super) fn bare_call(&mut self, node: NodeId, hint: Hint) -> Value {
        let name = self.name(node, hint);
        let is_callee = hint.ignores_locals || hint.owner.is_some();
        match name.site.is_known() && !is_callee {
            true => self.call(name, &[]).into(),
            false => name,
        }
    }

    pub(super) fn call(&mut self, callee: Value, arguments: &[NodeId]) -> TermId {
        let arguments: Values = arguments
            .iter()
            .map(|&argument| self.visit(argument, Hint::default()))
            .collect();
        let list = self
            .out
            .list(arguments.iter().map(|argument| argument.term));
        let call = self.term(Term::Call(callee.term, list));
        self.settle(callee, Role::Callee, call);
        for argument in arguments {
            self.settle(argument, Role::Argument, call);
        }
        call
    }

    pub(super) fn send(
        &mut self,
        node: NodeId,
        receiver: &Selector,
        words: &Selector,
        arguments: &Selector,
    ) -> TermId {
        let receiver = self.operand(receiver, node);
        let words = words.all(self.tree, node);
        let Some(&first) = words.first() else {
            return TermId::UNKNOWN;
        };
        let selector = self.selector_name(&words);
        let method = self.term(Term::Member(Access::Send, receiver, selector));
        let mut arguments = arguments.all(self.tree, node);
        arguments.retain(|argument| *argument > first && words.binary_search(argument).is_err());
        self.call(self.open_site(method, first), &arguments)
    }

    /// Joins the words of a selector, each with the colon that follows it.
    pub(super) fn selector_name(&mut self, words: &[NodeId]) -> Sym {
        let mut name = Vec::new();
        for (index, &word) in words.iter().enumerate() {
            self.claim(word);
            let has_colon = self.tree.text[self.tree[word].end as usize..]
                .trim_ascii_start()
                .starts_with(b":");
            if has_colon || index == 0 {
                name.extend(self.tree.text(word));
                name.extend(has_colon.then_some(b':'));
            }
        }
        self.out.sym(&name)
    }

    /// A site for `this(…)` or `super(…)`: the keyword as a tag of the object that it stands for.
    pub(super) fn constructor(&mut self, node: NodeId, of_base: bool) -> Value {
        let object = self.term(if of_base { Term::Super } else { Term::This });
        let keyword = self.out.sym(self.tree.text(node));
        let term = self.term(Term::Member(Access::Tag, object, keyword));
        self.open_site(term, node)
    }

    fn may_be_local(&self, term: TermId) -> bool {
        let facts = &self.out.facts;
        matches!(facts.term(term), Term::Name(name) if !facts.text(name).starts_with(char::is_uppercase))
    }

    /// Follows chains such as `a::b(…).c(…)` by the text between neighbouring nodes.
    pub(super) fn tokens(&mut self, node: NodeId) -> TermId {
        let tree = self.tree;
        let (mut chain, mut end) = (Value::default(), tree[node].start as usize);
        for child in tree.named_children(node) {
            let gap = tree.text[end..(tree[child].start as usize).max(end)].trim_ascii();
            end = tree[child].end as usize;
            let is_group = matches!(self.syntax.rule(tree, child), Some(Rule::Tokens));
            if is_group && gap.is_empty() && tree.text(child).starts_with(b"(") {
                let any = self.term(Term::Unary(Unary::Spread, TermId::UNKNOWN));
                let arguments = self.out.list([any].into_iter());
                let call = self.term(Term::Call(chain.term, arguments));
                self.settle(chain, Role::Callee, call);
                let _ = self.visit(child, Hint::default());
                chain = call.into();
                continue;
            }
            let hint = match gap {
                // A closure or pattern among the tokens may have bound this name.
                b"." if self.may_be_local(chain.term) => owned_by(Access::Dot, TermId::UNKNOWN),
                b"." => owned_by(Access::Dot, chain.term),
                b"::" => owned_by(Access::Scope, self.as_container(chain, Access::Scope).term),
                [.., b'.', b'.'] => Hint::default(),
                [.., b'.'] | [.., b':', b':'] | [.., b'$' | b'#'] => {
                    owned_by(Access::Dot, TermId::UNKNOWN)
                }
                _ => Hint::default(),
            };
            chain = Value {
                interest: Interest::Called,
                ..self.visit(child, hint)
            };
        }
        TermId::UNKNOWN
    }
}
