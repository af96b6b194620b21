//! The rules of languages with modules, imports and classes, which each `binding.toml` sets out.

mod calls;
mod exports;
mod filing;
mod holders;
mod imports;
mod inheritance;
mod members;
mod names;
mod nodes;
mod overloads;
mod paths;
mod spaces;

pub(crate) use spaces::module_path;

use crate::engine::{Binder, DefList, Filing, Meaning, Operation, Place, Rules, Ty, TyList};
use crate::links::Links;
use crate::tree::{DefRef, FileId, Key};
use rustc_hash::FxHashMap;
use spaces::Space;
use spectackle_langspecs::scoping::Scoping;
use spectackle_langspecs::{Access, DefId, LanguageId, List, Name, Sym, Term, TermId};
use std::rc::Rc;

/// A name with more definitions than this, or a site with more targets, stays unresolved.
const MOST_NAMESAKES: usize = 256;
const MOST_TARGETS: usize = 32;

pub(crate) struct Scoped;

#[derive(Default)]
pub(crate) struct Memory {
    spaces: FxHashMap<DefRef, Space>,
    parents: FxHashMap<Key, Space>,
    imports: FxHashMap<FileId, Rc<imports::Table>>,
    included: FxHashMap<FileId, Rc<[FileId]>>,
    stores: FxHashMap<FileId, Rc<holders::Stores>>,
    bases: FxHashMap<Ty, TyList>,
    members: FxHashMap<(DefRef, Name, Wanted), DefList>,
    answers: FxHashMap<Question, Meaning>,
    /// The questions being answered, and those whose empty answer may be due to one of them.
    asking: u32,
    provisional: Vec<Question>,
}

/// A question whose answer may lead back to itself, as imports that form a cycle do.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Question {
    Import(FileId, usize, Wanted),
    Export(Space, Name, Wanted),
}

/// Which of several namesakes the place of a name calls for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Wanted {
    Anything,
    Callable,
    /// A type or a module.
    Container,
}

/// A name that is being looked up.
#[derive(Clone, Copy)]
struct Query<'a> {
    text: &'a str,
    /// The same for all spellings that the language takes for one.
    name: Name,
    wanted: Wanted,
    language: LanguageId,
    scoping: &'a Scoping,
}

impl<'a> Query<'a> {
    fn named(self, text: &'a str) -> Self {
        Self {
            text,
            name: spaces::name_of(self.scoping, text),
            ..self
        }
    }

    fn wanting(self, wanted: Wanted) -> Self {
        Self { wanted, ..self }
    }
}

impl<'t> Binder<'t> {
    fn scoping(&self, file: FileId) -> &'t Scoping {
        self.language(self.facts_of(file).language()).scoping()
    }

    fn query<'a>(&self, file: FileId, text: &'a str, wanted: Wanted) -> Query<'a>
    where
        't: 'a,
    {
        let (language, scoping) = (self.facts_of(file).language(), self.scoping(file));
        Query {
            text,
            name: spaces::name_of(scoping, text),
            wanted,
            language,
            scoping,
        }
    }

    /// Answers a question once. Asked again meanwhile, it has no answer.
    fn ask(&mut self, question: Question, answer: impl FnOnce(&mut Self) -> Meaning) -> Meaning {
        if let Some(&known) = self.scoped.answers.get(&question) {
            return known;
        }
        self.scoped.answers.insert(question, Meaning::Unknown);
        self.scoped.asking += 1;
        let meaning = self.bounded(answer);
        let memory = &mut self.scoped;
        memory.asking -= 1;
        memory.answers.insert(question, meaning);
        if memory.asking == 0 {
            for question in memory.provisional.drain(..) {
                memory.answers.remove(&question);
            }
        } else if !matches!(meaning, Meaning::Defs(_) | Meaning::Space(_)) {
            memory.provisional.push(question);
        }
        meaning
    }

    /// The meaning of a name or member, looked up again with something else in mind.
    fn meaning_wanting(&mut self, place: Place, term: TermId, wanted: Wanted) -> Meaning {
        match place.facts.term(term) {
            Term::Name(name) => self.scoped_name(
                place,
                self.query(place.file, place.facts.text(name), wanted),
            ),
            Term::Member(access, object, name) => {
                let query = self.query(place.file, place.facts.text(name), wanted);
                self.bounded(|binder| binder.scoped_member(place, object, access, query))
            }
            Term::Instance(base, _) => self.meaning_wanting(place, base, wanted),
            _ => self.meaning(place, term),
        }
    }
}

impl Rules for Scoped {
    fn keys(&self, file: &Filing, def: DefId, under: &mut dyn FnMut(Key)) {
        filing::keys(file, def, under);
    }

    fn declare(&self, binder: &mut Binder, defs: &[DefId], links: &mut Links) {
        nodes::declare(binder, defs, links);
    }

    fn name(&self, binder: &mut Binder, place: Place, name: Sym) -> Meaning {
        binder.scoped_name(
            place,
            binder.query(place.file, place.facts.text(name), Wanted::Anything),
        )
    }

    fn type_name(&self, binder: &mut Binder, place: Place, name: Sym) -> Meaning {
        let query = binder.query(place.file, place.facts.text(name), Wanted::Container);
        binder.in_scope(place.def(), query, None)
    }

    fn member(
        &self,
        binder: &mut Binder,
        place: Place,
        object: TermId,
        access: Access,
        name: Sym,
    ) -> Meaning {
        let query = binder.query(place.file, place.facts.text(name), Wanted::Anything);
        binder.scoped_member(place, object, access, query)
    }

    fn this(&self, binder: &mut Binder, place: Place, inherited: bool) -> Meaning {
        let this = binder.object_at_hand(place);
        if !inherited {
            return this;
        }
        let this = binder.type_of(this);
        Meaning::Value(
            binder
                .scoped_bases(this)
                .first()
                .copied()
                .unwrap_or(Ty::OUTSIDE),
        )
    }

    fn choose(
        &self,
        binder: &mut Binder,
        place: Place,
        callee: TermId,
        meaning: Meaning,
        arguments: List,
    ) -> Meaning {
        binder.called(place, callee, meaning, place.facts.list(arguments))
    }

    fn operate(&self, binder: &mut Binder, operation: Operation, operand: Ty) -> Ty {
        binder.operator_result(operation, operand)
    }

    fn targets(&self, binder: &mut Binder, defs: &[DefRef]) -> DefList {
        if defs.len() > MOST_TARGETS {
            return DefList::new();
        }
        let defs = defs.iter().flat_map(|&def| nodes::definitions(binder, def));
        defs.collect()
    }

    fn namesakes(&self, binder: &mut Binder, place: Place, ty: TermId) -> DefList {
        match binder.meaning(place, ty) {
            Meaning::Defs(found) => binder.defs(found).into(),
            _ => DefList::new(),
        }
    }
}
