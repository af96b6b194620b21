//! Objective-C messages: by full selector, receiver class and `+` or `-`.

use super::filing::apart_key;
use crate::engine::{Binder, DefList, Meaning, Place, Ty, TyList, Type};
use crate::tree::DefRef;
use spectackle_langspecs::{DefFlags, DefKind, Name, Sym, TermId};

impl Binder<'_> {
    pub(super) fn send(&mut self, place: Place, receiver: TermId, selector: Sym) -> Meaning {
        let receiver = self.meaning(place, receiver);
        let receiver = self.force(receiver);
        let ty = self.type_of(receiver);
        let (class, to_class) = match self.types.shape(ty) {
            Type::Pointer(class) => (self.types.plain(class), false),
            Type::Named(..) => (ty, true),
            Type::Foreign(..) if matches!(receiver, Meaning::Foreign(..)) => (ty, true),
            Type::Outside | Type::Literal(_) => return Meaning::OUTSIDE,
            _ => return Meaning::Unknown,
        };
        let name = place.facts.name(selector);
        let mut classes = TyList::from([class]);
        classes.extend(self.adopted(class));
        // An implementation anywhere in the ancestry comes before a mere declaration.
        for wants_body in [true, false] {
            for &owner in &classes {
                let mut methods = self.methods_of(owner, name, to_class);
                methods.retain(|&method| self.def(method).is(DefFlags::BODYLESS) != wants_body);
                if !methods.is_empty() {
                    return self.found(&methods, class);
                }
            }
        }
        if self
            .library(place.language())
            .returns_receiver(place.facts.text(selector))
        {
            return Meaning::ForeignMember(self.types.make(Type::Pointer(class)));
        }
        match self.select(place, class, name) {
            property @ Meaning::Defs(_) => Meaning::ForeignMember(self.type_of(property)),
            _ if class.is_known() => Meaning::ForeignMember(Ty::UNKNOWN),
            _ => Meaning::Unknown,
        }
    }

    /// A class's ancestry, with the protocols that its categories adopt.
    pub(super) fn adopted(&mut self, class: Ty) -> TyList {
        let mut all = self.ancestry(class);
        if let Type::Named(def, generics) = self.types.shape(class) {
            for &category in self.lookup(apart_key(self.name_of(def), Name::EMPTY)) {
                for protocol in
                    self.type_list(self.place(category, generics), self.def(category).bases)
                {
                    all.push(protocol);
                    all.extend(self.ancestry(protocol));
                }
            }
        }
        all
    }

    /// The methods of one class or protocol, its categories included.
    pub(super) fn methods_of(&mut self, class: Ty, selector: Name, of_class: bool) -> DefList {
        let (class_name, declared): (_, &[DefRef]) = match self.types.shape(class) {
            Type::Named(def, _) if self.def(def).is(DefFlags::INTERFACE) => {
                (Name::EMPTY, self.members(def, selector))
            }
            Type::Named(def, _) => (self.name_of(def), self.members(def, selector)),
            Type::Foreign(name, _) => (name, &[]),
            _ => return DefList::new(),
        };
        let all = self
            .lookup(apart_key(class_name, selector))
            .iter()
            .chain(declared)
            .copied();
        all.filter(|&def| {
            self.def(def).kind == DefKind::Function
                && self.def(def).is(DefFlags::STATIC) == of_class
        })
        .collect()
    }
}
