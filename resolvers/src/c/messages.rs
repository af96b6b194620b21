//! Objective-C messages: by full selector, receiver class and `+` or `-`.

use super::filing::apart_key;
use crate::engine::{Binder, DefList, Meaning, Place, Ty, TyList, Type};
use crate::tree::DefRef;
use spectackle_langspecs::{DefFlags, DefKind, List, Name, Role, Site, Sym, Term, TermId};

/// The message that gives the receiver's class.
const CLASS: Name = Name::constant("class");

impl Binder<'_> {
    pub(super) fn send(&mut self, place: Place, receiver: TermId, selector: Sym) -> Meaning {
        let name = place.facts.name(selector);
        if place.facts.term(receiver) == Term::Root {
            return self.own_selector(place, name);
        }
        let (class, to_class) = match self.receiver(place, receiver) {
            Ok(receiver) => receiver,
            Err(meaning) => return meaning,
        };
        if name == CLASS {
            return Meaning::Type(class);
        }
        if let method @ Meaning::Defs(_) = self.method(class, name, to_class) {
            return method;
        }
        if self
            .library(place.language())
            .returns_receiver(place.facts.text(selector))
        {
            return Meaning::ForeignMember(self.types.make(Type::Pointer(class)));
        }
        match self.property(class, name) {
            property @ Meaning::Defs(_) => Meaning::ForeignMember(self.type_of(property)),
            _ if class.is_known() => Meaning::ForeignMember(Ty::UNKNOWN),
            _ => Meaning::Unknown,
        }
    }

    /// The class that gets a message, and whether it gets it itself. Otherwise, all that can be
    /// said of the message.
    fn receiver(&mut self, place: Place, receiver: TermId) -> Result<(Ty, bool), Meaning> {
        let receiver = self.meaning(place, receiver);
        let receiver = self.force(receiver);
        let ty = self.type_of(receiver);
        match self.types.shape(ty) {
            Type::Pointer(class) => Ok((self.types.plain(class), false)),
            Type::Named(..) => Ok((ty, true)),
            Type::Foreign(..) if matches!(receiver, Meaning::Foreign(..)) => Ok((ty, true)),
            Type::Outside | Type::Literal(_) => Err(Meaning::OUTSIDE),
            _ => Err(Meaning::Unknown),
        }
    }

    /// Like [`Self::receiver`] before a dot, where a value that is no pointer is a struct.
    fn dotted_receiver(&mut self, place: Place, object: TermId) -> Option<(Ty, bool)> {
        let (class, to_class) = self.receiver(place, object).ok()?;
        let object = self.meaning(place, object);
        (!to_class || !matches!(self.force(object), Meaning::Value(_))).then_some((class, to_class))
    }

    fn method(&mut self, class: Ty, selector: Name, of_class: bool) -> Meaning {
        let adopted = self.adopted(class);
        // An implementation anywhere in the ancestry comes before a mere declaration.
        for wants_body in [true, false] {
            for &owner in [class].iter().chain(&adopted) {
                let mut methods = self.methods_of(owner, selector, of_class);
                methods.retain(|&method| self.def(method).is(DefFlags::BODYLESS) != wants_body);
                if !methods.is_empty() {
                    return self.found(&methods, class);
                }
            }
        }
        Meaning::Unknown
    }

    /// `@selector(name)` names no receiver, but most often means the class around it.
    fn own_selector(&mut self, place: Place, selector: Name) -> Meaning {
        let (_, scope) = self.scope(place);
        let class = scope.classes.first().copied().unwrap_or_default();
        let mut methods = [false, true]
            .into_iter()
            .map(|of_class| self.method(class, selector, of_class));
        match methods.find(|method| method.is_known()) {
            Some(Meaning::Defs(found)) => Meaning::Defs(found.as_guess()),
            _ => Meaning::Unknown,
        }
    }

    /// A property or instance variable, which a category or the implementation may add.
    fn property(&mut self, class: Ty, name: Name) -> Meaning {
        let adopted = self.adopted(class);
        for &owner in [class].iter().chain(&adopted) {
            let Type::Named(def, _) = self.types.shape(owner) else {
                continue;
            };
            let mut fields: DefList = self.lookup(apart_key(self.name_of(def), name)).into();
            fields.extend(self.members(def, name));
            fields.retain(|&field| self.def(field).kind == DefKind::Field);
            if !fields.is_empty() {
                return self.found(&fields, owner);
            }
        }
        Meaning::Unknown
    }

    /// `object.name`, where the object takes messages: the property, or what its getter returns.
    pub(super) fn dotted(&mut self, place: Place, object: TermId, name: Name) -> Option<Meaning> {
        let (class, to_class) = self.dotted_receiver(place, object)?;
        if name == CLASS {
            return Some(Meaning::Type(class));
        }
        if let property @ Meaning::Defs(_) = self.property(class, name) {
            return Some(property);
        }
        let Meaning::Defs(getter) = self.method(class, name, to_class) else {
            return None;
        };
        Some(Meaning::Value(self.result(
            place,
            getter,
            TermId::UNKNOWN,
            List::EMPTY,
        )))
    }

    /// The getter or setter that `object.name` runs, if someone wrote it.
    pub(super) fn accessor(&mut self, site: &Site, object: TermId, name: Sym) -> Meaning {
        let place = self.place_of(site);
        let Some((class, to_class)) = self.dotted_receiver(place, object) else {
            return Meaning::Unknown;
        };
        let mut selector = place.facts.text(name).as_bytes().to_vec();
        if site.role == Role::Assigned
            && let [first, rest @ ..] = &selector[..]
        {
            selector = [b"set", &[first.to_ascii_uppercase()][..], rest, b":"].concat();
        }
        self.method(class, Name::of(selector), to_class)
    }

    /// A bare name in a method: an instance variable, or with `_` the one behind a property.
    pub(super) fn instance_variable(&mut self, place: Place, name: Sym) -> Meaning {
        let (_, scope) = self.scope(place);
        let class = scope.classes.first().copied().unwrap_or_default();
        match (
            self.property(class, place.facts.name(name)),
            place.facts.text(name).strip_prefix('_'),
        ) {
            (Meaning::Unknown, Some(property)) => self.property(class, Name::of(property)),
            (meaning, _) => meaning,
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
