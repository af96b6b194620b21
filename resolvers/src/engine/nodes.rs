//! Which definitions are nodes of the graph.

use super::{Binder, Tys};
use crate::links::{Node, NodeKind};
use crate::tree::DefRef;
use spectackle_langspecs::{DefFlags, DefId, DefKind, List, Term, TermId, Unary};

/// A function type is looked for behind this many aliases.
const ALIAS_STEPS: u32 = 3;

impl Binder<'_> {
    /// `None` if the definition is no node. The answer is the same whichever file asks.
    pub fn node_kind(&mut self, def: DefRef) -> Option<NodeKind> {
        let entry = self.def(def);
        if entry.is(DefFlags::HIDDEN) {
            return None;
        }
        let in_type = |binder: &Self| {
            matches!(
                binder.def(binder.parent(def)).kind,
                DefKind::Type | DefKind::Extension
            )
        };
        Some(match entry.kind {
            DefKind::File => NodeKind::File,
            DefKind::Function if self.is_kernel(def) => NodeKind::Kernel,
            DefKind::Function if entry.qualifier.is_known() || in_type(self) => NodeKind::Method,
            DefKind::Function => NodeKind::Function,
            DefKind::Type | DefKind::Alias => NodeKind::Type,
            DefKind::Field if entry.is(DefFlags::STATIC) => NodeKind::Variable,
            DefKind::Field => return self.holds_function(def).then_some(NodeKind::Field),
            DefKind::Variable => NodeKind::Variable,
            DefKind::Constant => NodeKind::Constant,
            DefKind::Macro => NodeKind::Macro,
            DefKind::Embedded | DefKind::Namespace | DefKind::Using | DefKind::Extension => {
                return None;
            }
        })
    }

    /// Whether a function is marked as a kernel, directly or by a macro.
    pub fn is_kernel(&mut self, def: DefRef) -> bool {
        let entry = self.def(def);
        entry.is(DefFlags::KERNEL) && entry.kind == DefKind::Function
            || entry.bases != List::EMPTY && self.has_kernel_macro(def)
    }

    /// The node of one of the linked file's definitions, for its family to refine.
    pub fn node(&mut self, def: DefId, owner: u32) -> Option<Node> {
        let entry = self.facts.def(def);
        let kind = self.node_kind(self.file.def(def))?;
        let slot = entry.is(DefFlags::VIRTUAL | DefFlags::ABSTRACT)
            || self.holds_function(self.file.def(def));
        Some(Node {
            def,
            kind,
            language: entry.language,
            owner,
            declared_only: false,
            slot,
        })
    }

    /// Whether a field or variable holds functions, so that calls pass through it.
    pub fn holds_function(&mut self, def: DefRef) -> bool {
        let entry = self.def(def);
        if !matches!(entry.kind, DefKind::Field | DefKind::Variable) || entry.is(DefFlags::EMBEDDED)
        {
            return false;
        }
        self.remembered(
            |binder| &mut binder.slots,
            def,
            |binder| binder.is_function_type(def, entry.ty, ALIAS_STEPS),
        )
    }

    /// Goes by spelling, since what a name means in C depends on the file that includes it.
    fn is_function_type(&mut self, def: DefRef, mut ty: TermId, steps: u32) -> bool {
        let place = self.place(def, Tys::NONE);
        loop {
            match place.facts.term(ty) {
                Term::Function(..) => return true,
                Term::Unary(Unary::Channel, _) => return false,
                Term::Unary(_, inner) | Term::Map(_, inner) | Term::Instance(inner, _) => {
                    ty = inner
                }
                Term::Name(name) | Term::Member(_, _, name) => {
                    let namesakes = self.rules(place.language()).namesakes(self, place, ty);
                    if namesakes.is_empty() {
                        return self
                            .library(place.language())
                            .is_callable(place.facts.name(name));
                    }
                    let is_type = |binder: &Self, def| {
                        matches!(binder.def(def).kind, DefKind::Alias | DefKind::Type)
                    };
                    return steps > 0
                        && namesakes.iter().any(|&alias| {
                            is_type(self, alias)
                                && self.is_function_type(alias, self.def(alias).ty, steps - 1)
                        });
                }
                _ => return false,
            }
        }
    }
}
