//! What each import brings into its scope.

use super::names::guessed;
use super::spaces::{Space, name_of, segments};
use super::{Query, Question, Wanted};
use crate::engine::{Binder, DefList, Meaning, Tys};
use crate::keys::imports_key;
use crate::lists::{keep_best, reachable};
use crate::terms::is_include;
use crate::tree::{DefRef, FileId};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spectackle_langspecs::scoping::{ImpliedName, Keyword, Modules, Paths, Scoping};
use spectackle_langspecs::{DefId, Facts, Import, ImportKind, Name, Sym};
use std::rc::Rc;

/// Includes are followed through this many files.
const MOST_INCLUDED: usize = 256;

/// A file's imports by their scope and the name that they bind; wildcards bind the empty name.
#[derive(Default)]
pub(super) struct Table(FxHashMap<(DefId, Name), SmallVec<usize, 1>>);

/// A wildcard has no use for an alias, so one marks an import of the whole project.
pub(super) fn is_shared(import: &Import) -> bool {
    import.kind == ImportKind::Wildcard && import.alias != Sym::EMPTY
}

/// The item's names, without a keyword that stands for the path itself.
fn item_names<'f>(scoping: &Scoping, facts: &'f Facts, import: &Import) -> SmallVec<&'f str, 4> {
    match facts.text(import.item) {
        "" => SmallVec::new(),
        item if import.path != Sym::EMPTY
            && scoping.keyword(item) == Some(Keyword::Module)
            && scoping.paths == Paths::Names =>
        {
            SmallVec::new()
        }
        item if scoping.paths == Paths::Files => SmallVec::from([item]),
        item => segments(item).collect(),
    }
}

fn bound_name<'f>(scoping: &Scoping, facts: &'f Facts, import: &Import) -> Option<&'f str> {
    let (path, items) = (facts.text(import.path), item_names(scoping, facts, import));
    match (import.alias, scoping.implied_name) {
        _ if import.kind == ImportKind::Wildcard => Some(""),
        _ if is_include(import) => None,
        (alias, _) if alias != Sym::EMPTY => Some(facts.text(alias)),
        (_, ImpliedName::First) if path.is_empty() => items.first().copied(),
        (_, ImpliedName::Last) => items.last().copied().or(segments(path).next_back()),
        _ => items.last().copied(),
    }
}

impl Binder<'_> {
    fn import_table(&mut self, file: FileId) -> Rc<Table> {
        if let Some(known) = self.scoped.imports.get(&file) {
            return known.clone();
        }
        self.read(imports_key(self.linker.path_name(file)));
        let (facts, scoping) = (self.facts_of(file), self.scoping(file));
        let mut table = Table::default();
        for (index, import) in facts.imports.iter().enumerate() {
            if let Some(name) = bound_name(scoping, facts, import) {
                table
                    .0
                    .entry((import.scope, name_of(scoping, name)))
                    .or_default()
                    .push(index);
            }
        }
        self.scoped
            .imports
            .entry(file)
            .or_insert(Rc::new(table))
            .clone()
    }

    fn imports_binding(
        &mut self,
        scope: DefRef,
        name: Name,
        except: Option<usize>,
    ) -> SmallVec<usize, 1> {
        let table = self.import_table(scope.file);
        let indices = table.0.get(&(scope.def, name)).into_iter().flatten();
        indices
            .copied()
            .filter(|&index| Some(index) != except)
            .collect()
    }

    /// What an import of the scope calls by this name. Of several, one of the tree counts.
    pub(super) fn imported(
        &mut self,
        scope: DefRef,
        query: Query,
        except: Option<usize>,
    ) -> Meaning {
        let mut outside = Meaning::Unknown;
        for index in self.imports_binding(scope, query.name, except) {
            match self.import_meaning(scope.file, index, query.wanted) {
                Meaning::Unknown => {}
                meaning @ Meaning::Foreign(..) => outside = meaning,
                Meaning::Space(space) if Space(space) == Space::OUTSIDE => {
                    outside = Meaning::Space(space)
                }
                meaning => return meaning,
            }
        }
        outside
    }

    /// The name as a member of a module or type whose every member the scope imports.
    pub(super) fn wildcard(
        &mut self,
        scope: DefRef,
        query: Query,
        except: Option<usize>,
    ) -> Meaning {
        for index in self.imports_binding(scope, Name::EMPTY, except) {
            let member = match self.import_meaning(scope.file, index, Wanted::Container) {
                Meaning::Foreign(..) | Meaning::Unknown => continue,
                whole => self.member_of(whole, query, scope.file),
            };
            match member {
                Meaning::Defs(_) | Meaning::Type(_) => return member,
                Meaning::Space(space) if Space(space) != Space::OUTSIDE => return member,
                _ => {}
            }
        }
        Meaning::Unknown
    }

    /// The name as the nearest files import it for their whole project.
    pub(super) fn shared_import(&mut self, file: FileId, query: Query) -> Meaning {
        let mut sharing: DefList = self
            .lookup(Space::root(query.scoping).sharing_imports())
            .into();
        keep_best(&mut sharing, |&other| self.shared_folders(other.file, file));
        let mut members = sharing
            .into_iter()
            .map(|other| self.wildcard(other, query, None));
        members.find(|member| member.is_known()).unwrap_or_default()
    }

    pub(super) fn import_meaning(&mut self, file: FileId, index: usize, wanted: Wanted) -> Meaning {
        self.ask(Question::Import(file, index, wanted), |binder| {
            binder.resolve_import(file, index, wanted)
        })
    }

    fn resolve_import(&mut self, file: FileId, index: usize, wanted: Wanted) -> Meaning {
        let facts = self.facts_of(file);
        let (import, query) = (&facts.imports[index], self.query(file, "", wanted));
        let (scoping, scope, path) = (
            query.scoping,
            file.def(import.scope),
            facts.text(import.path),
        );
        let mut names = item_names(scoping, facts, import);
        // The name that a file gives one of its own definitions for others.
        let is_export =
            path.is_empty() && (scoping.paths == Paths::Files || !scoping.whole_export.is_empty());
        let start = match scoping.paths {
            _ if is_export => None,
            Paths::Names => {
                names.splice(0..0, segments(path));
                None
            }
            Paths::Files => Some(self.module_at_path(file, path)),
            Paths::Dotted if path.is_empty() => {
                let module = self.dotted_module(file, facts.text(import.item), "");
                let below = if import.alias == Sym::EMPTY {
                    names.len().saturating_sub(1)
                } else {
                    0
                };
                return (0..below)
                    .fold(module, |module, _| self.dotted_parent(module))
                    .meaning();
            }
            Paths::Dotted => Some(self.dotted_module(file, path, facts.text(import.item))),
        };
        let mut meaning = match start {
            Some(space) if import.kind == ImportKind::Wildcard => return space.meaning(),
            Some(space) if names.is_empty() => return self.whole_module(space, query, file),
            Some(space) => Some(space.meaning()),
            None => None,
        };
        for (position, &name) in names.iter().enumerate() {
            let step = query.named(name).wanting(if position + 1 < names.len() {
                Wanted::Container
            } else {
                wanted
            });
            meaning = Some(match meaning {
                None if is_export => self.in_scope(scope, step, Some(index)),
                None => self.path_start(scope, step, index),
                Some(Meaning::Space(space)) if name == scoping.default_export => self
                    .exported(Space(space), step, file)
                    .or_else(|| self.whole_module(Space(space), step, file)),
                Some(whole) => self.member_of(whole, step, file),
            });
        }
        match meaning.unwrap_or_default() {
            // A name that a namespace of the tree lacks may come from a library that shares it.
            Meaning::Unknown
                if scoping.modules == Modules::Namespaces && wanted == Wanted::Anything =>
            {
                Meaning::Foreign(
                    query.named(names.last().copied().unwrap_or_default()).name,
                    Tys::NONE,
                )
            }
            meaning => meaning,
        }
    }

    fn dotted_parent(&mut self, module: Space) -> Space {
        let parent = self.parent_space(module).unwrap_or(Space::OUTSIDE);
        if module.is_guessed() {
            parent.guessed()
        } else {
            parent
        }
    }

    /// The first name of an import's path.
    fn path_start(&mut self, scope: DefRef, query: Query, index: usize) -> Meaning {
        let mut meaning = Meaning::Unknown;
        if query.scoping.modules == Modules::Namespaces
            && query.scoping.keyword(query.text).is_none()
        {
            meaning = self.exported(Space::root(query.scoping), query, scope.file);
        }
        meaning = meaning.or_else(|| self.in_scope(scope, query, Some(index)));
        meaning = meaning.or_else(|| {
            let own = self.space_in(scope.file.def(DefId::FILE));
            self.beside_own_root(own, query)
                .map_or(Meaning::Unknown, Space::meaning)
        });
        meaning = meaning.or_else(|| self.module_named(scope.file, query));
        meaning.or_else(|| Space::OUTSIDE.meaning())
    }

    /// A module that needs no import: another package of the tree, or a file by its stem.
    pub(super) fn module_named(&mut self, from: FileId, query: Query) -> Meaning {
        if query.scoping.paths != Paths::Names || query.scoping.modules != Modules::Files {
            return Meaning::Unknown;
        }
        if query.scoping.files_need_no_import
            && query
                .text
                .starts_with(|first: char| first.is_ascii_uppercase())
        {
            let mut stem = query.text.to_owned();
            stem[..1].make_ascii_lowercase();
            let Some((file, is_sure)) = self.file_by_tail(from, &stem) else {
                return Meaning::Unknown;
            };
            let module = self.space_in(file.def(DefId::FILE)).meaning();
            return if is_sure { module } else { guessed(module) };
        }
        self.package_module(from, query.text, "")
            .map_or(Meaning::Unknown, Space::meaning)
    }

    /// A file and those that it includes, directly or through others.
    pub(super) fn included_by(&mut self, file: FileId) -> Rc<[FileId]> {
        self.remembered(
            |binder| &mut binder.scoped.included,
            file,
            |binder| {
                let all = reachable(SmallVec::<_, 4>::from([file]), MOST_INCLUDED, |includer| {
                    binder.import_table(includer);
                    let includes = binder
                        .facts_of(includer)
                        .imports
                        .iter()
                        .filter(|import| is_include(import));
                    let found =
                        includes.filter_map(|import| binder.included_file(includer, import));
                    found.map(|(included, _)| included).collect::<Vec<_>>()
                });
                all[..].into()
            },
        )
    }
}
