//! The keys of the definitions and files of the scoped languages.

use super::imports::is_shared;
use super::spaces::{CONSTRUCTOR, Layout, Space, extended, module_path, name_of};
use crate::engine::Filing;
use crate::paths::{ancestors, file_name};
use crate::tree::Key;
use spectackle_langspecs::scoping::{Modules, Scoping};
use spectackle_langspecs::{DefFlags, DefId, DefKind, Name, Sym};

pub(super) fn keys(file: &Filing, id: DefId, under: &mut dyn FnMut(Key)) {
    let (facts, def) = (file.facts, file.facts.def(id));
    let scoping = file.languages.get(facts.language()).scoping();
    let layout = Layout {
        scoping,
        path: file.path,
        facts,
    };
    let (root, name) = (Space::root(scoping), |sym| {
        name_of(scoping, facts.text(sym))
    });
    let own_name = name(def.name);
    match def.kind {
        DefKind::File => file_keys(file, scoping, under),
        // No name leads here, but a term of the file's that others evaluate may.
        _ if def.is(DefFlags::LOCAL) => under(file.member_key(id, Name::EMPTY)),
        DefKind::Namespace => {
            let mut is_below = false;
            let around = layout.space(def.parent, &mut |_, _| ());
            let space = layout.space(id, &mut |parent, space| {
                is_below |= parent == around;
                if is_below {
                    under(space.inside());
                }
            });
            under(space.holders());
        }
        DefKind::Extension => {
            if let Some(owner) = facts.last_sym(def.qualifier) {
                under(root.extends(name(owner), Name::EMPTY));
            }
        }
        _ if def.name == Sym::EMPTY || (def.kind == DefKind::Type && def.is(DefFlags::HIDDEN)) => {}
        _ => {
            let parent = facts.def(def.parent);
            let is_constructor = def.is(DefFlags::CONSTRUCTOR);
            let names = [
                is_constructor.then_some(Name::of(CONSTRUCTOR)),
                (!is_constructor || def.name != parent.name).then_some(own_name),
            ];
            for member in names.into_iter().flatten() {
                match extended(facts, def).map(|owner| facts.last_sym(owner)) {
                    Some(owner) => owner
                        .into_iter()
                        .for_each(|owner| under(root.extends(name(owner), member))),
                    None => under(layout.home(def).member(member)),
                }
                if parent.is(DefFlags::OPEN) {
                    under(layout.home(parent).member(member));
                }
            }
        }
    }
}

fn file_keys(file: &Filing, scoping: &Scoping, under: &mut dyn FnMut(Key)) {
    let root = Space::root(scoping);
    if file.languages.get(file.facts.language()).is_manifest() {
        return file
            .facts
            .note(DefId::FILE, "name")
            .into_iter()
            .for_each(|name| under(root.package(name)));
    }
    let path = module_path(scoping, file.path);
    under(root.files_named(file_name(path)));
    if file.facts.imports.iter().any(is_shared) {
        under(root.sharing_imports());
    }
    if scoping.modules == Modules::Files {
        under(Space::at(scoping, path).holders());
        let folders = ancestors(path).filter(|folder| !folder.is_empty());
        folders.for_each(|folder| under(Space::at(scoping, folder).inside()));
    }
}
