//! Calls across a border that pass another number of arguments than their target takes.

use super::ARGUMENT_COUNT;
use crate::engine::Binder;
use crate::links::{Edge, EdgeKind, Via, Warning};
use crate::terms::is_capitals;
use crate::tree::DefRef;
use spectackle_langspecs::{
    Binding, Def, DefFlags, DefKind, Facts, Position, Role, Term, TermId, Unary,
};

/// A pack, or a macro in capitals, may stand for any number of arguments or parameters.
fn may_expand(facts: &Facts, term: TermId) -> bool {
    let name = match facts.term(term) {
        Term::Unary(Unary::Spread, _) => return true,
        Term::Name(name) => Some(name),
        Term::Call(callee, _) => facts.last_sym(callee),
        _ => None,
    };
    name.is_some_and(|name| facts.text(name).len() > 2 && is_capitals(facts.text(name)))
}

/// `#ifdef` and `#[cfg]` among the parameters leave their number to the build.
pub(super) fn has_conditional_parameters(facts: &Facts, function: &Def) -> bool {
    facts.text(function.signature).contains('#')
}

fn accepts(binder: &Binder, target: DefRef, count: usize) -> bool {
    let (facts, def) = (binder.facts_of(target.file), binder.def(target));
    let Term::Function(parameters, _) = facts.term(def.ty) else {
        return true;
    };
    let parameters = facts.list(parameters);
    def.kind != DefKind::Function
        || has_conditional_parameters(facts, def)
        || binder.takes_count(target, count)
        || parameters
            .iter()
            .any(|&parameter| may_expand(facts, parameter))
}

/// Warns if there are targets and none takes `count` arguments.
pub(super) fn check(
    binder: &Binder,
    name: &str,
    at: Position,
    count: usize,
    targets: &[DefRef],
) -> Option<Warning> {
    let &target = targets.first()?;
    if targets.iter().any(|&target| accepts(binder, target, count)) {
        return None;
    }
    let (takes, path) = (binder.parameter_count(target), binder.path(target.file));
    let plural = if count == 1 { "" } else { "s" };
    Some(Warning {
        code: ARGUMENT_COUNT.into(),
        name: name.into(),
        at,
        message: format!(
            "`{name}` gets {count} argument{plural} here but takes {takes} in {path}; make the two sides agree"
        ),
    })
}

/// Checks the cgo calls and the kernel launches among a file's edges.
pub(super) fn check_calls(binder: &Binder, edges: &[Edge]) -> Vec<Warning> {
    let facts = binder.facts;
    // In a script, a kernel's decorators supply arguments of their own.
    if !matches!(
        binder.language(facts.language()).binding,
        Binding::C | Binding::Go
    ) {
        return Vec::new();
    }
    let crossing = edges.iter().filter_map(|edge| match (edge.kind, edge.via) {
        (EdgeKind::Cgo | EdgeKind::Launch, Via::Site(site)) => Some((site, edge.target)),
        _ => None,
    });
    let mut crossing: Vec<_> = crossing.collect();
    crossing.sort_by_key(|&(site, _)| site);
    let calls = crossing.chunk_by(|a, b| a.0 == b.0).filter_map(|edges| {
        let site = &facts.sites[edges[0].0 as usize];
        let (Role::Callee, Term::Call(_, arguments)) = (site.role, facts.term(site.context)) else {
            return None;
        };
        let arguments = facts.list(arguments);
        let mut around = facts.lineage(site.scope).map(|def| facts.def(def));
        if around.any(|def| def.is(DefFlags::VARIADIC) || def.kind == DefKind::Macro)
            || arguments
                .iter()
                .any(|&argument| may_expand(facts, argument))
        {
            return None;
        }
        let targets: Vec<_> = edges.iter().map(|&(_, target)| target).collect();
        check(
            binder,
            facts.spelling(site),
            site.at,
            arguments.len(),
            &targets,
        )
    });
    calls.collect()
}
