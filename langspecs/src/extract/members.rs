//! Names that a declaration defines outside a body: globals, constants, fields and aliases.

use super::definitions::Head;
use super::patterns::Shape;
use super::variables::{Declaration, Source};
use super::walker::{Value, Walker};
use crate::facts::{DefFlags, DefId, DefKind, Sym, Term, TermId, Unary};
use crate::parse::NodeId;
use crate::spec::rule::{Define, Variable, VariableKind};

/// A longer type says too little at a glance to be worth a signature.
const LONGEST_TYPE: usize = 80;

impl<'a> Walker<'a, '_> {
    pub(super) fn members(&mut self, declaration: &Declaration<'a>) {
        let Declaration { node, rule, .. } = *declaration;
        let mut first_site = self.out.facts.sites.len();
        let base = self.base_type(node, &rule.ty);
        let mut ty = self.read(base);
        let mut type_sites = base
            .site
            .is_known()
            .then_some(first_site..self.out.facts.sites.len());
        let patterns = rule.names.all(self.tree, node);
        let values = rule.value.all(self.tree, node);
        if rule.repeats && !ty.is_known() && values.is_empty() {
            ty = self.state.last_constant;
        }
        if patterns.is_empty() {
            return self.unnamed_member(node, rule, Value { term: ty, ..base }, first_site);
        }
        let mut shared = None;
        for (index, &pattern) in patterns.iter().enumerate() {
            let shape = self.shape(Some(pattern));
            let place = rule
                .once
                .then(|| (self.state.context.scope, self.declared_name(&shape)));
            let earlier = place.and_then(|place| self.state.assigned.get(&place).copied());
            let defined =
                earlier.or_else(|| self.member_definition(declaration, &shape, ty, first_site));
            if let Some(def) = defined {
                self.state.assigned.extend(place.map(|place| (place, def)));
                let outer = self.state.context;
                if earlier.is_none() {
                    self.read_notes(node, def);
                    self.state.context.scope = def;
                }
                let source = Self::source(rule, &shape, &values, index, patterns.len());
                let destination = self.term(Term::Def(def));
                // A field without a value is made by a constructor of its class.
                let is_made = source.is_some()
                    || rule.kind == VariableKind::Variable
                        && !self.out.facts.def(def).is(DefFlags::BODYLESS);
                if let Some(sites) = type_sites.take().filter(|_| is_made)
                    && let Some(making) =
                        self.declared_making(&shape, source.map(Source::node), destination)
                {
                    self.resettle_made(sites, ty, making);
                }
                if let Some(source) = source {
                    let value = self.initial_value(rule, source, destination, &mut shared);
                    self.out.def_mut(def).flags.remove(DefFlags::BODYLESS);
                    let may_change = rule.once && self.says_little(value);
                    if !self.out.facts.def(def).ty.is_known() && !may_change {
                        self.out.def_mut(def).ty = self.term(Term::Unary(Unary::TypeOf, value));
                    }
                }
                self.visit_rest(pattern);
                self.state.last_constant = self.out.facts.def(def).ty;
                self.state.context = outer;
            }
            first_site = self.out.facts.sites.len();
        }
    }

    /// An embedded field bears its type's name, and an unnamed struct lends out its fields.
    fn unnamed_member(&mut self, node: NodeId, rule: &'a Variable, ty: Value, first_site: usize) {
        if let Term::Def(inner) = self.out.facts.term(ty.term) {
            if self.out.facts.def(inner).is(DefFlags::HIDDEN)
                && !self.out.facts.def(inner).is(DefFlags::BODYLESS)
            {
                self.out.def_mut(inner).flags |= DefFlags::OPEN;
            }
        } else if rule.flags.contains(DefFlags::EMBEDDED)
            && let Some(name) = self.out.facts.last_sym(ty.term)
        {
            let head = Head {
                kind: DefKind::Field,
                name,
                name_offset: self.tree[node].start as usize,
                flags: rule.flags,
            };
            let def = self.open_definition(node, head, first_site);
            self.out.def_mut(def).ty = ty.term;
        }
    }

    /// Defines one name. Returns the definition if a value may follow.
    pub(super) fn member_definition(
        &mut self,
        declaration: &Declaration<'a>,
        shape: &Shape<'a>,
        base: TermId,
        first_site: usize,
    ) -> Option<DefId> {
        let Declaration {
            node,
            rule,
            modifiers,
            ..
        } = *declaration;
        let is_alias = rule.kind == VariableKind::Alias;
        // A C struct has no methods: such a field is a pointer whose `*` a macro hides.
        let is_pointer = rule.kind == VariableKind::Field && !self.syntax.constructs_locals;
        if shape.function.is_some() && !is_alias && !is_pointer {
            let function = Define {
                kind: DefKind::Function,
                ty: rule.ty.clone(),
                flags: modifiers,
                ..Define::default()
            };
            self.scoped(|walker| walker.definition(node, &function, shape, Some(base), first_site));
            return None;
        }
        let name = self.declared_name(shape);
        if is_alias && !shape.has_layers() && self.name_unnamed_type(base, name, shape, node) {
            return None;
        }
        let around = self.out.facts.def(self.state.context.scope).kind;
        let in_type = matches!(around, DefKind::Type | DefKind::Extension);
        if rule.once {
            self.state.locals.unbind(name);
        }
        let kind = match rule.kind {
            VariableKind::Alias => DefKind::Alias,
            VariableKind::Constant => DefKind::Constant,
            VariableKind::Field => DefKind::Field,
            _ if in_type => DefKind::Field,
            _ => DefKind::Variable,
        };
        let mut flags = rule.flags | shape.flags | modifiers;
        flags.set(DefFlags::BODYLESS, flags.contains(DefFlags::EXTERN));
        if is_alias && self.out.facts.last_sym(base) == Some(name) && !shape.has_layers() {
            flags |= DefFlags::HIDDEN;
        }
        let def = self.open_definition(
            node,
            Head {
                kind,
                name,
                name_offset: shape.name.start,
                flags,
            },
            first_site,
        );
        let outer = std::mem::replace(&mut self.state.context.scope, def);
        let (qualifier, ty) = (self.qualifier(shape), self.whole_type(shape, base));
        self.state.context.scope = outer;
        let spelled = declaration.ty.map(|ty| self.tree.range(ty));
        let signature =
            self.signature(spelled.filter(|ty| ty.len() <= LONGEST_TYPE && !shape.has_layers()));
        let entry = self.out.def_mut(def);
        (entry.qualifier, entry.ty, entry.signature) = (qualifier, ty, signature);
        Some(def)
    }

    /// In `typedef struct {…} name`, the name becomes the struct's own.
    fn name_unnamed_type(&mut self, ty: TermId, name: Sym, shape: &Shape, node: NodeId) -> bool {
        let Term::Def(inner) = self.out.facts.term(ty) else {
            return false;
        };
        if self.out.facts.def(inner).name != Sym::EMPTY {
            return false;
        }
        let offset = self.origin(shape.name.start);
        let span = self.source_range(self.tree.range(node));
        let (at, (_, last_line)) = (self.out.position(offset), self.out.lines(span));
        let def = self.out.def_mut(inner);
        (def.name, def.at, def.last_line) = (name, at, last_line);
        def.flags.remove(DefFlags::HIDDEN);
        true
    }
}
