//! The systems and architectures that Go's build constraints can name.

use crate::paths::stem;
use rustc_hash::FxHashMap;
use spectackle_langspecs::Name;
use std::collections::BTreeMap;
use std::sync::LazyLock;

const MAX_SYSTEMS: usize = 20;

/// For each operating system, one bit per architecture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Platforms([u32; MAX_SYSTEMS]);

impl Platforms {
    fn combine(self, other: Self, bits: impl Fn(u32, u32) -> u32) -> Self {
        Self(std::array::from_fn(|os| bits(self.0[os], other.0[os])))
    }

    pub fn and(self, other: Self) -> Self {
        self.combine(other, |a, b| a & b)
    }

    pub fn or(self, other: Self) -> Self {
        self.combine(other, |a, b| a | b)
    }

    pub fn without(self, other: Self) -> Self {
        self.combine(other, |a, b| a & !b)
    }

    pub fn any(self) -> bool {
        self != Self::default()
    }
}

#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields)]
struct Data {
    architectures: Vec<String>,
    set_by_default: Vec<String>,
    opposites: BTreeMap<String, String>,
    systems: BTreeMap<String, System>,
}

#[derive(Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
struct System {
    ports: Vec<String>,
    also: Vec<String>,
}

pub(super) struct Known {
    data: Data,
    tags: FxHashMap<Name, Platforms>,
    pub all: Platforms,
    pub ports: Platforms,
}

pub(super) static KNOWN: LazyLock<Known> = LazyLock::new(|| {
    let data: Data = toml::from_str(include_str!("platforms.toml")).expect("tests load this file");
    let mut tags = FxHashMap::<Name, Platforms>::default();
    let (mut all, mut ports) = (Platforms::default(), Platforms::default());
    for (os, (name, system)) in data.systems.iter().enumerate() {
        for (bit, architecture) in data.architectures.iter().enumerate() {
            for tag in system.also.iter().chain([name, architecture]) {
                tags.entry(Name::of(tag)).or_default().0[os] |= 1 << bit;
            }
            all.0[os] |= 1 << bit;
            ports.0[os] |= u32::from(system.ports.contains(architecture)) << bit;
        }
    }
    Known {
        data,
        tags,
        all,
        ports,
    }
});

impl Known {
    /// The platforms that set a tag, if it names a system, an architecture or a group of them.
    pub fn setting(&self, tag: Name) -> Option<Platforms> {
        self.tags.get(&tag).copied()
    }

    pub fn is_set_by_default(&self, tag: Name) -> bool {
        self.data
            .set_by_default
            .iter()
            .any(|name| Name::of(name) == tag)
    }

    /// The tag that a build sets just when it does not set this one.
    pub fn opposite(&self, tag: &str) -> Option<&String> {
        self.data.opposites.get(tag)
    }

    /// The ports among some platforms, as `os/arch`.
    pub fn port_names(&self, platforms: Platforms) -> Vec<String> {
        let systems = self.data.systems.keys().zip(platforms.and(self.ports).0);
        let ports = systems.flat_map(|(system, bits)| {
            let architectures = self.data.architectures.iter().enumerate();
            let set = architectures.filter(move |(bit, _)| bits >> bit & 1 == 1);
            set.map(move |(_, architecture)| format!("{system}/{architecture}"))
        });
        ports.collect()
    }
}

/// The system and architecture that a name such as `poll_linux_arm64_test.go` asks for.
pub(super) fn suffixes(file_name: &str) -> impl Iterator<Item = &str> {
    let stem = stem(file_name);
    let stem = stem.strip_suffix("_test").unwrap_or(stem);
    let mut parts = stem
        .split_once('_')
        .into_iter()
        .flat_map(|(_, rest)| rest.rsplit('_'));
    let is_system = |part: &&str| KNOWN.data.systems.contains_key(*part);
    let last = parts.next();
    let architecture = last.filter(|part| KNOWN.data.architectures.iter().any(|a| a == part));
    let system = if architecture.is_some() {
        parts.next()
    } else {
        last
    };
    architecture.into_iter().chain(system.filter(is_system))
}
