//! The keys of the C family's definitions.

use super::includes::is_header;
use crate::engine::Filing;
use crate::terms::path_of;
use crate::tree::Key;
use spectackle_langspecs::{DefFlags, DefId, DefKind, Facts, Name, Sym, Term};

/// What any namespace holds under a name. Callers sort out the namespace and who sees it.
pub(super) const GLOBAL: Key = Key::family("c global");
pub(super) const NAMESPACE: Key = Key::family("c namespace");
/// Macros that stand for just this name.
pub(super) const SPELLED_BY: Key = Key::family("c spelled by");
pub(super) const DIRECTIVES_IN_HEADERS: Key = Key::family("c using directives");
const DEFINED_APART: Key = Key::family("c defined apart");

/// A member defined outside its type or namespace, which it names.
pub(super) fn apart_key(owner: Name, name: Name) -> Key {
    DEFINED_APART.with(owner).with(name)
}

/// The type or function whose member a definition is; `None` at namespace level.
pub(super) fn holder(facts: &Facts, id: DefId) -> Option<DefId> {
    let def = facts.def(id);
    let parent = facts.def(def.parent);
    let stands_outside =
        def.is(DefFlags::FRIEND) || (parent.kind == DefKind::Function && def.kind != DefKind::Type);
    match parent.kind {
        DefKind::File | DefKind::Namespace | DefKind::Embedded => None,
        _ if stands_outside => None,
        _ => Some(def.parent),
    }
}

pub(super) fn keys(file: &Filing, id: DefId, under: &mut dyn FnMut(Key)) {
    let facts = file.facts;
    let def = facts.def(id);
    let name = facts.name(def.name);
    match def.kind {
        DefKind::Using if is_header(file.path) => return under(DIRECTIVES_IN_HEADERS),
        DefKind::Extension => return under(apart_key(name, Name::EMPTY)),
        _ if def.name == Sym::EMPTY => return,
        DefKind::Namespace => {
            for part in path_of(facts, def.qualifier).into_iter().chain([def.name]) {
                under(NAMESPACE.with(facts.name(part)));
            }
            return;
        }
        DefKind::Macro if let Term::Name(spelled) = facts.term(def.ty) => {
            under(SPELLED_BY.with(facts.name(spelled)))
        }
        _ => {}
    }
    if let Some(owner) = facts.last_sym(def.qualifier) {
        return under(apart_key(facts.name(owner), name));
    }
    let mut inner = id;
    while let Some(owner) = holder(facts, inner) {
        let entry = facts.def(owner);
        under(match entry.kind {
            DefKind::Extension => apart_key(facts.name(entry.name), name),
            _ => file.member_key(owner, name),
        });
        // A C struct is no scope for the types and constants inside it.
        let leaks = matches!(def.kind, DefKind::Type | DefKind::Constant)
            && file.languages.get(def.language).tag == "c";
        if !(entry.is(DefFlags::OPEN) || (leaks && entry.kind == DefKind::Type)) {
            return;
        }
        inner = owner;
    }
    under(GLOBAL.with(name));
}
