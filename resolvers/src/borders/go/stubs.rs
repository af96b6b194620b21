//! Go declarations whose bodies are assembly, or lie behind a `//go:linkname`.

use super::symbol::{linknames, renamed};
use crate::borders::{Crossings, MISSING_BODY};
use crate::engine::Binder;
use crate::links::{Basis, Edge, EdgeKind, Via, Warning};
use crate::tree::DefRef;
use spectackle_langspecs::{DefFlags, DefKind};

/// A warning names this many platforms.
const SHOWN_PORTS: usize = 3;

pub(super) fn link(binder: &mut Binder, out: &mut Crossings) {
    let (file, facts) = (binder.file, binder.facts);
    let renames = linknames(facts).next().is_some();
    for (id, def) in facts.each_def() {
        let is_stub = def.kind == DefKind::Function
            && def.is(DefFlags::BODYLESS)
            && facts.def(def.parent).kind == DefKind::Namespace;
        if !(is_stub || renames && def.kind == DefKind::Variable) {
            continue;
        }
        let declared = file.def(id);
        let is_own = renamed(facts, id).is_none();
        if is_own && !is_stub {
            continue;
        }
        let symbol = binder.symbol(declared);
        let mut targets = binder.providers(symbol);
        if is_own {
            out.warnings
                .extend(missing_body(binder, declared, &targets));
        } else {
            let bearers = binder.bearers(symbol).into_iter();
            targets.extend(bearers.filter(|&bearer| {
                bearer != declared && !binder.def(bearer).is(DefFlags::BODYLESS)
            }));
            targets.extend(binder.in_c(file, symbol));
        }
        binder.keep_buildable(file, &mut targets);
        out.edges.extend(targets.into_iter().map(|target| Edge {
            source: declared,
            target,
            kind: if binder.is_assembly(target.file) {
                EdgeKind::Asm
            } else {
                EdgeKind::Link
            },
            basis: Basis::Rule,
            via: Via::Declaration(id),
        }));
    }
}

fn missing_body(binder: &mut Binder, stub: DefRef, bodies: &[DefRef]) -> Option<Warning> {
    let (facts, name) = (binder.facts, binder.spelled_name(stub));
    let own = binder.constraint(stub.file);
    // The host or another package may supply what no assembly does.
    let supplied_elsewhere = facts.note(stub.def, "wasmimport").is_some()
        || linknames(facts).any(|(local, _)| local == name)
        || bodies.iter().any(|body| !binder.is_assembly(body.file));
    if supplied_elsewhere || own.is_ignored() {
        return None;
    }
    let mut ports = own.ports_without(bodies.iter().map(|body| binder.constraint(body.file)));
    if ports.is_empty() {
        return None;
    }
    // The standard library's inner stubs may be known to the compiler, or unused on a platform.
    let package = binder.folder(stub.file);
    let is_public =
        name.starts_with(char::is_uppercase) && !package.split('/').any(|part| part == "internal");
    if binder.ask_modules(|modules| modules.is_standard(package))
        && (bodies.is_empty() || !is_public)
    {
        return None;
    }
    // Without any assembly, the file only describes what a generator or a compiler supplies.
    if bodies.is_empty() && binder.files_in(package, super::ASSEMBLY_TAG).is_empty() {
        return None;
    }
    ports.sort_by_key(|port| (!port.starts_with("linux"), port.clone()));
    let shown = ports[..ports.len().min(SHOWN_PORTS)].join(", ");
    let more = match ports.len().saturating_sub(SHOWN_PORTS) {
        0 => String::new(),
        more => format!(" and {more} more"),
    };
    Some(Warning {
        code: MISSING_BODY.into(),
        name: name.into(),
        at: binder.def(stub).at,
        message: format!(
            "`{name}` has no body for {shown}{more}; add the assembly, or narrow this file's build constraint"
        ),
    })
}
