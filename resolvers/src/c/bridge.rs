//! Objective-C classes as Swift sees them: all headers at once, and methods by a part of their selectors.

use super::filing::{GLOBAL, apart_key};
use super::includes::is_header;
use crate::engine::{Binder, DefList};
use crate::lists::keep_best;
use crate::tree::DefRef;
use crate::words::{first_word, word_breaks};
use spectackle_langspecs::{DefFlags, DefKind, Name};

/// The class or protocol that a header of a bridged language declares under a name.
pub(crate) fn bridged_class(binder: &mut Binder, name: Name) -> DefList {
    let bridges = &binder.library(binder.facts.language()).bridges;
    if bridges.is_empty() {
        return DefList::new();
    }
    let mut classes = DefList::from(binder.lookup(GLOBAL.with(name)));
    classes.retain(|&def| {
        let entry = binder.def(def);
        entry.kind == DefKind::Type
            && !entry.is(DefFlags::BODYLESS | DefFlags::HIDDEN)
            && is_header(binder.path(def.file))
            && bridges.has(Name::of(&binder.language(entry.language).tag))
    });
    keep_best(&mut classes, |&def| {
        !binder.def(def).is(DefFlags::INTERFACE)
    });
    binder.keep_nearest(&mut classes);
    classes
}

/// The properties and methods that `name` may mean in a class or its categories. `None` asks for its initialisers.
pub(crate) fn bridged_members(binder: &mut Binder, class: DefRef, name: Option<&str>) -> DefList {
    let categories = binder.lookup(apart_key(binder.name_of(class), Name::EMPTY));
    let mut members = DefList::new();
    for &part in [class].iter().chain(categories) {
        if is_header(binder.path(part.file)) {
            members.extend(binder.children(part).map(|(member, _)| member));
        }
    }
    let fit = |member: DefRef| {
        let spelled = binder.spelled_name(member);
        match (binder.def(member).kind, name) {
            (DefKind::Function, _)
                if let Some(given) = binder.facts_of(member.file).note(member.def, RENAMING) =>
            {
                let given = given.split('(').next().unwrap_or(given).trim();
                (given == name.unwrap_or(INITIALISER)).then_some(Fit::Whole)
            }
            (DefKind::Function, Some(name)) => selector_fit(spelled, name),
            (DefKind::Function, None) => selector_fit(spelled, INITIALISER).and(Some(Fit::Whole)),
            (DefKind::Field, Some(name)) => (spelled == name).then_some(Fit::Whole),
            _ => None,
        }
    };
    members.retain(|&member| fit(member).is_some());
    keep_best(&mut members, |&member| fit(member));
    members
}

const PREPOSITIONS: [&str; 14] = [
    "After", "As", "At", "Before", "By", "For", "From", "In", "Into", "Of", "On", "To", "Using",
    "With",
];
const INITIALISER: &str = "init";
/// The attribute that states a method's name in Swift.
const RENAMING: &str = "NS_SWIFT_NAME";

/// Whether a method reports failure through a parameter, which Swift leaves out and throws.
pub(crate) fn throws(binder: &Binder, method: DefRef) -> bool {
    let selector = binder.spelled_name(method);
    selector.contains(":error:") || selector.ends_with("AndReturnError:")
}

/// The names by which a bridged language may call a method or property.
pub fn bridged_names(selector: &str) -> impl Iterator<Item = &str> {
    let word = selector.split(':').next().unwrap_or(selector);
    let starts = word_breaks(word).map(|end| &word[..end]).chain([word]);
    starts.filter(|name| selector_fit(selector, name).is_some())
}

/// How much of the first word of a selector a name is.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    /// Swift drops the words that only repeat a type, and makes a label of a preposition:
    /// `addLayer:` is `add`, and `imageWithSize:` is `withSize` or `image`.
    Part,
    Whole,
}

fn selector_fit(selector: &str, name: &str) -> Option<Fit> {
    let (word, has_arguments) = selector
        .split_once(':')
        .map_or((selector, false), |(word, _)| (word, true));
    if word == name {
        return Some(Fit::Whole);
    }
    let is_preposition = |rest: &str| PREPOSITIONS.contains(&first_word(rest));
    let starts = word.strip_prefix(name).is_some_and(|rest| {
        is_preposition(rest)
            || rest.starts_with(char::is_uppercase)
                && !word_breaks(rest).any(|at| is_preposition(&rest[at..]))
    });
    let end = word
        .len()
        .checked_sub(name.len())
        .and_then(|start| word.get(start..));
    let ends = name.contains(char::is_uppercase)
        && end.is_some_and(|end| {
            end.starts_with(char::is_uppercase) && end.eq_ignore_ascii_case(name)
        });
    (has_arguments && (starts || ends)).then_some(Fit::Part)
}
