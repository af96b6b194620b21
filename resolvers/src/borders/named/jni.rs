//! The names by which the Java virtual machine finds native methods.

use super::Side;
use crate::engine::DefList;
use crate::links::Basis;
use crate::paths::stem;
use spectackle_langspecs::{DefId, DefKind, Facts, Term, TermId, Unary};
use std::fmt::Write;

const PRIMITIVES: [(&str, char); 8] = [
    ("boolean", 'Z'),
    ("byte", 'B'),
    ("char", 'C'),
    ("short", 'S'),
    ("int", 'I'),
    ("long", 'J'),
    ("float", 'F'),
    ("double", 'D'),
];

/// The class of a method as `FindClass` spells it: `java/util/Map$Entry`.
fn class_path(path: &str, facts: &Facts, method: DefId) -> String {
    let mut owners: Vec<_> = facts
        .lineage(method)
        .skip(1)
        .map(|id| facts.def(id))
        .collect();
    owners.reverse();
    let names = |kind| {
        owners
            .iter()
            .filter(move |def| def.kind == kind)
            .map(|def| facts.text(def.name))
    };
    let mut class = names(DefKind::Type).collect::<Vec<_>>().join("$");
    if class.is_empty() {
        // Kotlin puts the functions of a file into a class named after it.
        class = format!("{}Kt", stem(path));
    }
    let package = names(DefKind::Namespace).flat_map(|name| name.split('.'));
    package
        .chain([class.as_str()])
        .collect::<Vec<_>>()
        .join("/")
}

/// The short name of a native method, which its overloads share.
pub(super) fn mangle(path: &str, facts: &Facts, method: DefId) -> String {
    let name = facts.text(facts.def(method).name);
    format!(
        "Java_{}_{}",
        escape(&class_path(path, facts, method)),
        escape(name)
    )
}

fn escape(name: &str) -> String {
    let mut escaped = String::with_capacity(name.len());
    for unit in name.encode_utf16() {
        match u8::try_from(unit) {
            Ok(b'/') => escaped.push('_'),
            Ok(b'_') => escaped.push_str("_1"),
            Ok(byte) if byte.is_ascii_alphanumeric() => escaped.push(byte.into()),
            _ => _ = write!(escaped, "_0{unit:04x}"),
        }
    }
    escaped
}

/// The short name of a C function, and the parameter descriptors of a long name.
pub(super) fn split_overload(name: &str) -> (&str, Option<&str>) {
    // `__1` and `__0` are a separator before an escaped character.
    let starts_descriptors = |&at: &usize| {
        name.as_bytes()[at..].starts_with(b"__") && !name[at + 2..].starts_with(['0', '1'])
    };
    match (0..name.len()).find(starts_descriptors) {
        Some(at) => (&name[..at], Some(&name[at + 2..])),
        None => (name, None),
    }
}

/// How many class names agree, if the descriptors can be those of the parameters at all.
fn agreement(facts: &Facts, parameters: &[TermId], mut descriptors: &str) -> Option<usize> {
    let mut classes = 0;
    for &(mut parameter) in parameters {
        while let Term::Unary(unary, inner) = facts.term(parameter) {
            if unary == Unary::Array {
                descriptors = descriptors.strip_prefix("_3")?;
            }
            parameter = inner;
        }
        let name = facts.last_sym(parameter).map_or("", |sym| facts.text(sym));
        descriptors = descriptors.trim_start_matches("_3");
        if let Some(&(_, letter)) = PRIMITIVES.iter().find(|(word, _)| *word == name) {
            descriptors = descriptors.strip_prefix(letter)?;
        } else if name.is_empty() && !descriptors.starts_with('L') {
            descriptors = descriptors.get(1..)?;
        } else {
            let (class, rest) = descriptors.strip_prefix('L')?.split_once("_2")?;
            classes += usize::from(!name.is_empty() && class.ends_with(&escape(name)));
            descriptors = rest;
        }
    }
    descriptors.is_empty().then_some(classes)
}

impl Side<'_, '_, '_> {
    pub(super) fn native_method(&mut self, method: DefId, mangled: &str) -> (DefList, Basis) {
        let facts = self.source.facts;
        let mut found = self.defined(mangled);
        let fit = |target| match split_overload(self.binder.spelled_name(target)).1 {
            Some(descriptors) => agreement(facts, facts.parameters(method), descriptors),
            None => Some(usize::MAX),
        };
        let best = found.iter().filter_map(|&target| fit(target)).max();
        found.retain(|&target| best.is_some() && fit(target) == best);
        if !found.is_empty() {
            self.keep_nearest(&mut found);
            return (found, Basis::Rule);
        }

        let class = class_path(self.source.path, facts, method);
        let mut classless = DefList::new();
        for registered in self.registered(facts.text(facts.def(method).name)) {
            let classes = &self.offers(registered.file).classes;
            if classes.contains(&class) {
                found.extend(registered.targets);
            } else if classes.iter().all(|text| text.starts_with("java/")) {
                classless.extend(registered.targets);
            }
        }
        // Overloads share a name in the table too.
        let count = facts.parameters(method).len() + 2;
        let fits = |target: &_| self.binder.parameter_count(*target) == count;
        if found.iter().any(fits) {
            found.retain(|target| fits(target));
        }
        match classless[..] {
            [only] if found.is_empty() && fits(&only) => (classless, Basis::Name),
            _ => (found, Basis::Rule),
        }
    }
}

pub(super) fn is_class_path(text: &str) -> bool {
    let class = text.rsplit_once('/').map_or("", |(_, class)| class);
    class.starts_with(char::is_uppercase) && !text.contains(['.', ';', '('])
}
