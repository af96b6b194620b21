//! All cards of a workspace, and the connections between them.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::card::Card;
use super::handle;
use super::links::Link;
use crate::workspace::files::Snapshot;
use crate::workspace::parsed::FileCache;
use crate::workspace::text;

pub const FOLDER: &str = "constellation";

static CARDS: FileCache<Card> = FileCache::new();

/// A link that leads to a card. It connects the two, whichever of them holds it.
#[derive(Clone, Copy)]
pub struct Connection<'a> {
    pub from: &'a Card,
    pub to: &'a Card,
    pub link: &'a Link,
}

impl<'a> Connection<'a> {
    /// The end that is not `card`.
    pub fn other(&self, card: &Card) -> &'a Card {
        if self.from.handle == card.handle {
            self.to
        } else {
            self.from
        }
    }
}

#[derive(Default)]
pub struct Plan {
    /// By path, with those whose handle is invalid or taken.
    files: Vec<Arc<Card>>,
    by_handle: BTreeMap<String, usize>,
    /// For each handle, the cards and their links that name it.
    mentions: FxHashMap<String, Vec<(usize, usize)>>,
    types: FxHashSet<String>,
}

impl Plan {
    pub fn load(files: &Snapshot) -> Self {
        let mut paths = files.list(FOLDER);
        paths.retain(|path| handle::of_path(path).is_some());
        let read = |path: &String| {
            let parsed = files.parsed(&CARDS, path, |text| Ok(Card::parse(path, text)));
            parsed.unwrap_or_else(|error| {
                let mut card = Card::empty(path);
                card.broken = Some(error);
                Arc::new(card)
            })
        };
        let mut plan = Self {
            files: paths.par_iter().map(read).collect(),
            ..Self::default()
        };
        for (index, card) in plan.files.iter().enumerate() {
            if handle::is_valid(&card.handle)
                && *plan.by_handle.entry(card.handle.clone()).or_insert(index) == index
            {
                plan.types.insert(handle::type_of(&card.handle).to_owned());
                for (place, link) in card.links.iter().enumerate() {
                    plan.mentions
                        .entry(link.handle.clone())
                        .or_default()
                        .push((index, place));
                }
            }
        }
        plan
    }

    /// Every file, whether or not it counts as a card.
    pub fn files(&self) -> impl Iterator<Item = &Card> {
        self.files.iter().map(Arc::as_ref)
    }

    /// By handle. Of two files with one handle, the first by path counts.
    pub fn cards(&self) -> impl Iterator<Item = &Card> {
        self.by_handle.values().map(|&index| &*self.files[index])
    }

    pub fn get(&self, handle: &str) -> Option<&Card> {
        self.by_handle.get(handle).map(|&index| &*self.files[index])
    }

    /// Whether a text of a handle's shape starts with a type, and so is not just `UTF-8`.
    pub fn has_type_of(&self, handle: &str) -> bool {
        handle::TYPES.contains(&handle::type_of(handle))
            || self.types.contains(handle::type_of(handle))
    }

    /// The handles most like `handle`, best first.
    pub fn nearest(&self, handle: &str) -> Vec<String> {
        text::nearest(handle, self.by_handle.keys())
    }

    /// The links of other cards that name `handle`, which need not exist.
    pub fn mentions(&self, handle: &str) -> impl Iterator<Item = (&Card, &Link)> {
        let places = self.mentions.get(handle).into_iter().flatten();
        places.map(|&(index, place)| (&*self.files[index], &self.files[index].links[place]))
    }

    /// Every link between `card` and another card: its own, then those of others.
    pub fn connections<'a>(&'a self, card: &'a Card) -> impl Iterator<Item = Connection<'a>> {
        let own = card.links.iter().filter_map(move |link| {
            Some(Connection {
                from: card,
                to: self.get(&link.handle)?,
                link,
            })
        });
        own.chain(
            self.mentions(&card.handle)
                .map(move |(from, link)| Connection {
                    from,
                    to: card,
                    link,
                }),
        )
    }

    pub fn is_orphan(&self, card: &Card) -> bool {
        self.connections(card).next().is_none()
    }

    /// The cards within `depth` connections of `starts`, nearest first and without `starts`.
    pub fn around<'a>(&'a self, starts: &[&'a Card], depth: usize) -> Vec<&'a Card> {
        let mut seen: FxHashSet<&str> = starts.iter().map(|card| card.handle.as_str()).collect();
        let (mut found, mut ring) = (Vec::new(), starts.to_vec());
        for _ in 0..depth.min(self.files.len()) {
            let next = ring.iter().flat_map(|&card| {
                self.connections(card)
                    .map(move |connection| connection.other(card))
            });
            ring = next.filter(|card| seen.insert(&card.handle)).collect();
            found.extend(&ring);
        }
        found
    }
}
