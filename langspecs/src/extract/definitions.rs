//! The rule that defines functions, types and namespaces.

use super::patterns::Shape;
use super::signatures::squeeze;
use super::walker::{Context, Hint, Walker};
use crate::facts::{DefFlags, DefId, DefKind, Sym, Term, TermId};
use crate::parse::NodeId;
use crate::prepare::Mark;
use crate::spec::rule::{Clauses, Define};
use crate::spec::selector::Nodes;
use smallvec::SmallVec;
use std::ops::Range;

pub(super) struct Head {
    pub kind: DefKind,
    pub name: Sym,
    /// In the prepared text.
    pub name_offset: usize,
    pub flags: DefFlags,
}

impl<'a> Walker<'a, '_> {
    pub(super) fn define(&mut self, node: NodeId, rule: &Define) -> TermId {
        let mut shape = match rule.words.first(self.tree, node) {
            Some(word) => Shape::named(self.tree.range(word)),
            None => self.shape(rule.name.first(self.tree, node)),
        };
        if let Some(after) = rule.name_until.first(self.tree, node) {
            shape.name.end = shape.name.end.max(self.tree[after].start as usize);
        }
        let first_site = self.out.facts.sites.len();
        if rule.replaces && self.state.holds_rest == Some(self.state.context.scope) {
            self.state.context.scope = self.out.facts.def(self.state.context.scope).parent;
        }
        let def = self.scoped(|walker| walker.definition(node, rule, &shape, None, first_site));
        if rule.rest {
            self.state.context.scope = def;
            self.state.holds_rest = Some(def);
        }
        self.bind_local_definition(def, rule.global)
    }

    /// Inside a body, a type or function is known by its name from here on.
    fn bind_local_definition(&mut self, id: DefId, global: bool) -> TermId {
        let term = self.term(Term::Def(id));
        let def = self.out.facts.def(id);
        if self.syntax.nests_definitions {
            self.nest_definition(id, global);
        } else if self.state.context.in_body
            && def.name != Sym::EMPTY
            && !def.is(DefFlags::BODYLESS)
        {
            self.state.locals.bind(def.name, term);
        }
        term
    }

    /// `base` is given where the declaration's type, which several names may share, is read.
    pub(super) fn definition(
        &mut self,
        node: NodeId,
        rule: &Define,
        shape: &Shape<'a>,
        base: Option<TermId>,
        first_site: usize,
    ) -> DefId {
        let is_function = rule.kind == DefKind::Function;
        let body = rule.body.first(self.tree, node);
        let value = rule.value.first(self.tree, node);
        // A look at a shared declaration costs as much as it has names, so its reader takes that.
        let is_shared = base.is_some();
        let mut flags = rule.flags | shape.flags;
        if !is_shared {
            flags |= self.modifiers(node);
        }
        if let Some((declarator, _)) = shape.function {
            flags |= self.modifiers(declarator);
        }
        flags.set(
            DefFlags::BODYLESS,
            flags.contains(DefFlags::BODYLESS) || (is_function && body.or(value).is_none()),
        );
        let name = match rule.words.all(self.tree, node).as_slice() {
            [] => self.declared_name(shape),
            words => self.selector_name(words),
        };
        let name_offset = if shape.name.is_empty() {
            self.tree[node].start as usize
        } else {
            shape.name.start
        };
        let lists = shape.function.map_or_else(
            || rule.parameters.all(self.tree, node),
            |(_, list)| Nodes::from([list]),
        );
        let head = Head {
            kind: rule.kind,
            name,
            name_offset,
            flags,
        };
        let def = match rule.clauses {
            Some(Clauses::SameArity) => self.open_clause(node, head, lists.len()),
            Some(Clauses::SameName) => self.open_clause(node, head, 0),
            None => self.open_definition(node, head, first_site),
        };
        let clause = self.state.last_clause;
        self.read_notes(node, def);

        let outer = self.state.context;
        let inherited = if rule.kind == DefKind::Namespace {
            outer.flags
        } else {
            DefFlags::empty()
        };
        self.state.context = Context {
            scope: def,
            flags: inherited,
            ..Context::default()
        };
        self.generics(node, &rule.generics);
        self.state.context.generics = self.state.locals.generics;

        let qualifier = match rule.receiver.first(self.tree, node) {
            Some(receiver) => self.receiver(receiver),
            None => self.qualifier(shape),
        };
        if let Some(this) = rule.this.first(self.tree, node) {
            self.claim(this);
            let (name, this) = (self.local_name(self.tree.text(this)), self.term(Term::This));
            self.state.locals.bind(name, this);
        }
        self.out.def_mut(def).generics = self.generic_list(shape, outer.generics);
        let parameters = self.parameter_list(&lists);
        let base = base.unwrap_or_else(|| {
            let base = self.base_type(node, &rule.ty);
            self.read(base)
        });
        let mut ty = self.apply_layers(shape, base);
        let bases = self.operands(&rule.bases, node);
        self.state.context.in_body = !matches!(
            rule.kind,
            DefKind::Type | DefKind::Extension | DefKind::Namespace | DefKind::Alias
        );
        self.state.context.result = ty;
        self.operands(&rule.first, node);
        if let Some(body) = body {
            self.enter(body);
        }
        if value.is_some() {
            self.returned(node, &rule.value);
        }
        match shape.function.filter(|_| is_shared) {
            Some((declarator, _)) => self.visit_rest(declarator),
            None => self.visit_rest(node),
        }
        if value.is_some() && !is_function {
            ty = self.result_type();
        }

        let mut signature = Sym::EMPTY;
        if is_function {
            let result = self.result_type();
            let types = self.out.list(parameters.types.into_iter());
            ty = match flags.contains(DefFlags::PROPERTY) {
                true => result,
                false => self.term(Term::Function(types, result)),
            };
            signature = if rule.words.is_given() {
                // A selector interleaves its words with the parameters, so the whole head is shown.
                let end = lists
                    .last()
                    .map_or(shape.name.end, |&last| self.tree.range(last).end);
                self.signature(Some(self.tree.range(node).start..end))
            } else {
                self.function_signature(&lists, rule.ty.first(self.tree, node), shape)
            };
        }
        let own_generics = self.state.locals.generics.saturating_sub(outer.generics);
        let entry = self.out.def_mut(def);
        (entry.qualifier, entry.ty, entry.signature) = (qualifier, ty, signature);
        if rule.bases.is_given() {
            entry.bases = bases;
        }
        (entry.outer_generics, entry.own_generics) = (outer.generics as u8, own_generics as u8);
        entry.required = parameters.required;
        entry.flags.set(
            DefFlags::VARIADIC,
            parameters.variadic || flags.contains(DefFlags::VARIADIC),
        );
        self.state.context = outer;
        self.state.last_clause = clause.filter(|&(clause, _)| clause == def);
        self.state.marks_from = self.tree[node].end as usize;
        def
    }

    /// Continues the definition just before, if this is one more of its clauses.
    fn open_clause(&mut self, node: NodeId, head: Head, arity: usize) -> DefId {
        let facts = &self.out.facts;
        let newest = DefId(facts.defs.len() as u32 - 1);
        let earlier = self.state.last_clause.filter(|&(def, count)| {
            let entry = facts.def(def);
            (entry.name, entry.parent, count) == (head.name, self.state.context.scope, arity)
                && facts.lineage(newest).any(|around| around == def)
        });
        let def = match earlier {
            Some((def, _)) => {
                let span = self.span(node);
                let (_, last_line) = self.out.lines(span);
                let entry = self.out.def_mut(def);
                entry.last_line = last_line;
                entry.flags = entry.flags.difference(DefFlags::BODYLESS) | head.flags;
                def
            }
            None => self.open_definition(node, head, facts.sites.len()),
        };
        self.state.last_clause = Some((def, arity));
        def
    }

    /// The node's range in the source, without the blank lines that some grammars let it end in.
    fn span(&mut self, node: NodeId) -> Range<usize> {
        let start = self.tree[node].start as usize;
        self.source_range(start..start + self.tree.text(node).trim_ascii_end().len())
    }

    /// Adds the definition, and gives it the sites from `first_site` on, which its type holds.
    pub(super) fn open_definition(&mut self, node: NodeId, head: Head, first_site: usize) -> DefId {
        let Context {
            scope,
            flags,
            generics,
            ..
        } = self.state.context;
        let offset = self.origin(head.name_offset);
        let span = self.span(node);
        let def = match self.state.defined.get(&(offset, head.name)) {
            Some(&earlier) if self.out.facts.def(earlier).kind == head.kind => {
                let (_, last_line) = self.out.lines(span);
                let entry = self.out.def_mut(earlier);
                entry.last_line = entry.last_line.max(last_line);
                earlier
            }
            _ => self.out.define(head.kind, head.name, scope, offset, span),
        };
        self.state.defined.insert((offset, head.name), def);
        let own_generics = self.state.locals.generics.saturating_sub(generics);
        let entry = self.out.def_mut(def);
        (entry.outer_generics, entry.own_generics) = (generics as u8, own_generics as u8);
        entry.flags |= head.flags | flags;
        if head.name == Sym::EMPTY {
            entry.flags |= DefFlags::HIDDEN;
        } else {
            self.take_marks(def, head.name_offset);
        }
        for site in self.out.facts.sites[first_site..]
            .iter_mut()
            .filter(|site| site.scope == scope)
        {
            site.scope = def;
        }
        def
    }

    fn take_marks(&mut self, def: DefId, name_offset: usize) {
        let pending = &self.prepared.marks[self.state.next_mark..];
        let source = self.out.source;
        let mut macros = SmallVec::<TermId, 2>::new();
        for (offset, mark) in pending
            .iter()
            .take_while(|(offset, _)| *offset <= name_offset)
        {
            self.state.next_mark += 1;
            match mark {
                _ if *offset < self.state.marks_from => {}
                Mark::Flags(flags) => self.out.def_mut(def).flags |= *flags,
                Mark::Note((key, value)) => self.out.note(
                    def,
                    &source[key.clone()],
                    &source[value.clone()],
                    value.start,
                ),
                Mark::Macro(name) => macros.push(self.out.name(&source[name.clone()])),
            }
        }
        if !macros.is_empty() && self.out.facts.def(def).kind == DefKind::Function {
            self.out.def_mut(def).bases = self.out.list(macros.into_iter());
        }
    }

    pub(super) fn declared_name(&mut self, shape: &Shape) -> Sym {
        let text = match self.tree.text[shape.name.clone()].trim_ascii() {
            [b'"' | b'\'' | b'`', quoted @ .., b'"' | b'\'' | b'`'] => quoted,
            [b':', symbol @ ..] if symbol.first().is_some_and(u8::is_ascii_alphabetic) => symbol,
            text => text,
        };
        if !text.iter().any(u8::is_ascii_whitespace) {
            return self.out.sym(text);
        }
        let mut squeezed = SmallVec::new();
        squeeze(text, b'_', &mut squeezed);
        self.out.sym(&squeezed)
    }

    pub(super) fn modifiers(&self, node: NodeId) -> DefFlags {
        let present = self
            .syntax
            .flags
            .iter()
            .filter(|(selector, _)| selector.matches(self.tree, node));
        present.map(|&(_, flags)| flags).collect()
    }

    fn receiver(&mut self, node: NodeId) -> TermId {
        let value = self.visit(node, Hint::default());
        let term = self.read(value);
        match self.out.facts.term(term) {
            Term::Tuple(list) => self
                .out
                .facts
                .list(list)
                .first()
                .copied()
                .unwrap_or_default(),
            _ => term,
        }
    }
}
