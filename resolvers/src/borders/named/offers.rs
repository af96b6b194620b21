//! What a file offers by name at run time: the functions that it registers, and its modules.

use super::instances::Instances;
use super::source::Source;
use super::targets::{strings, unqualified};
use super::{Side, instances, jni, modules};
use crate::engine::{Binder, DefList, Type};
use crate::linker::{Linker, PerFile};
use crate::tree::{FileId, Key, Tree};
use rustc_hash::FxHashMap;
use spectackle_langspecs::border::Border;
use spectackle_langspecs::{DefKind, Name, Position, Role, Site, Sym, Term, TermId};

/// A function is registered within this many lines of its name.
const REGISTRATION_LINES: u32 = 4;

/// Many scripts ask about one file, which is read once for all of them.
pub(crate) struct Shared(PerFile<Box<Offers>>);

impl Shared {
    pub fn new(tree: &dyn Tree) -> Self {
        Self(PerFile::new(tree))
    }
}

/// The maps go by the border's name first.
#[derive(Default)]
pub(super) struct Offers {
    registered: FxHashMap<(Name, Name), Vec<(Position, DefList)>>,
    modules: FxHashMap<Name, Vec<(Position, String)>>,
    /// The Java classes that the file names.
    pub classes: Vec<String>,
    pub instances: Vec<Instances>,
    pub reads: Vec<Key>,
}

impl Offers {
    pub fn of<'t>(linker: &'t Linker<'t>, file: FileId) -> &'t Self {
        linker
            .borders
            .0
            .get(file, || Box::new(Self::read(Binder::new(linker, file))))
    }

    fn read(mut binder: Binder) -> Self {
        let (languages, file) = (binder.linker.tree.languages(), binder.file);
        let source = Source::read(&mut binder, file);
        let mut offers = Self::default();
        for border in languages.borders().iter() {
            let key = Name::of(&border.name);
            offers
                .modules
                .insert(key, modules::declared(border, &source));
            let rows = border.registration.iter();
            let named = rows.flat_map(|row| strings(row, &source).map(move |found| (row, found)));
            for (row, (index, site, name)) in named {
                let targets = match source.string_after(site).filter(|path| row.paths.fit(path)) {
                    Some(path) => Side::new(&mut binder, border, &source).in_file(path),
                    None if row.types => registered_type(&mut binder, &source, site),
                    None => registered_at(&mut binder, &source, index),
                };
                if !targets.is_empty() {
                    let namesakes = offers
                        .registered
                        .entry((key, Name::of(unqualified(name))))
                        .or_default();
                    namesakes.push((site.at, targets));
                }
            }
        }
        let texts = source.texts().map(|(.., text)| text);
        offers.classes = texts
            .filter(|text| jni::is_class_path(text))
            .map(Into::into)
            .collect();
        offers.instances = instances::offered(&mut binder, &source);
        offers.reads = binder.into_reads();
        offers
    }

    pub fn registered(&self, border: &Border, name: &str) -> &[(Position, DefList)] {
        let found = self
            .registered
            .get(&(Name::of(&border.name), Name::of(name)));
        found.map_or(&[], Vec::as_slice)
    }

    pub fn modules(&self, border: &Border) -> &[(Position, String)] {
        &self.modules[&Name::of(&border.name)]
    }
}

/// The function that follows the string at a site.
fn registered_at(binder: &mut Binder, source: &Source, index: u32) -> DefList {
    let facts = source.facts;
    let text = &facts.sites[index as usize];
    let passed = source.passed_to(text).map(|call| {
        let position = source.position_in(call, text);
        &call.arguments[position.map_or(0, |position| position + 1)..]
    });
    // A macro or a cast may wrap the function.
    let unwrapped = |&term: &TermId| match source.peeled(term) {
        Term::Call(_, arguments) => facts.last_sym(*facts.list(arguments).first()?),
        _ => facts.last_sym(term),
    };
    let last_line = text.at.line + REGISTRATION_LINES;
    for site in &facts.sites[index as usize + 1..] {
        if site.at.line > last_line || passed.is_none() && source.table_of(site).is_some() {
            break;
        }
        let name = facts.term(site.term).sym();
        let is_passed =
            passed.is_none_or(|passed| passed.iter().any(|term| unwrapped(term) == name));
        if matches!(site.role, Role::Argument | Role::Stored) && is_passed {
            let functions = functions_at(binder, site);
            if !functions.is_empty() {
                return functions;
            }
        }
    }
    let result = passed
        .unwrap_or_default()
        .iter()
        .find_map(|&term| match source.peeled(term) {
            Term::Function(_, result) => Some(source.origin(result)),
            _ => None,
        });
    result.map_or_else(DefList::new, |result| {
        behind_lambda(binder, source, index, result)
    })
}

/// The first type argument of the call that a string is passed to, as in `class_<Cat>(m, "Cat")`.
fn registered_type(binder: &mut Binder, source: &Source, text: &Site) -> DefList {
    let facts = source.facts;
    if let Term::Call(callee, _) = facts.term(text.context)
        && let Term::Instance(_, types) = facts.term(callee)
        && let Some(&first) = facts.list(types).first()
    {
        binder.refuel();
        let ty = binder.named_type(binder.place_of(text), first);
        if let Type::Named(class, _) = binder.types.shape(ty) {
            return DefList::from([class]);
        }
    }
    DefList::new()
}

/// What a lambda forwards to: its namesake or the function whose result it returns.
/// Failing that, it counts as the function around it.
fn behind_lambda(binder: &mut Binder, source: &Source, index: u32, result: Option<Sym>) -> DefList {
    let facts = source.facts;
    let text = &facts.sites[index as usize];
    let registering = source.passed_to(text).map(|call| call.callee);
    let name_at = |site: &Site| facts.term(site.term).sym();
    let later = facts.sites[index as usize + 1..]
        .iter()
        .filter(|site| site.role == Role::Callee);
    let inside = later.take_while(|site| site.scope == text.scope && name_at(site) != registering);
    for wanted in [name_at(text), result] {
        for site in inside.clone().filter(|site| name_at(site) == wanted) {
            let functions = functions_at(binder, site);
            if !functions.is_empty() {
                return functions;
            }
        }
    }
    let around = source.functions_around(text).take(1);
    around.map(|def| binder.file.def(def)).collect()
}

pub(super) fn functions_at(binder: &mut Binder, site: &Site) -> DefList {
    let mut found = binder.bind(site).unwrap_or_default().defs;
    found.retain(|&target| binder.def(target).kind == DefKind::Function);
    found
}
