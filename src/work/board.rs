//! Every item of a workspace at one moment: the open ones from `work.md`, the rest from the journal.

use std::collections::BTreeMap;
use std::ops::Bound::{Excluded, Included, Unbounded};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::file::{WORK_FILE, WorkFile};
use super::history::{Closing, History};
use super::id::{self, Kind};
use super::item::Item;
use super::state::State;
use crate::error::{Error, Result};
use crate::workspace::files::{Snapshot, bundle_path};
use crate::workspace::journal::{Event, Journal};
use crate::workspace::parsed::FileCache;
use crate::workspace::text::utf8;

static WORK_FILES: FileCache<WorkFile> = FileCache::new();

/// How many candidates a refusal lists.
const LISTED: usize = 5;

/// The items and their history.
pub struct Board {
    pub(super) files: BTreeMap<String, Arc<WorkFile>>,
    /// Sorted by ID.
    open: Vec<Arc<Item>>,
    /// The items that a ledger has closed, and `history` does not know of.
    just_closed: BTreeMap<String, Arc<Closing>>,
    history: Arc<History>,
    problems: Vec<Error>,
    /// For the ID of each block that cannot be read, its place among the problems.
    broken: BTreeMap<String, usize>,
}

impl Board {
    pub fn load(files: &Snapshot) -> Result<Self> {
        let read = |dir: &String| Ok((dir.clone(), Self::work_file(files, dir)?));
        let mut board = Self {
            files: files.contexts().iter().map(read).collect::<Result<_>>()?,
            open: Vec::new(),
            just_closed: BTreeMap::new(),
            history: History::load(files)?,
            problems: Vec::new(),
            broken: BTreeMap::new(),
        };
        for file in board.files.values() {
            for (id, problem) in &file.broken {
                board.broken.insert(id.clone(), board.problems.len());
                board.problems.push(problem.clone());
            }
            board.open.extend(file.items().cloned());
        }
        board.open.sort_by(|a, b| a.id.cmp(&b.id));
        board.open.dedup_by(|later, first| {
            if later.id == first.id {
                let cause = format!("{} appears a second time, which is ignored", later.id);
                let error = Error::refusal("ITEM", cause, "delete one of the two blocks");
                board
                    .problems
                    .push(error.about(bundle_path(&later.dir, WORK_FILE)));
            }
            later.id == first.id
        });
        Ok(board)
    }

    /// Whether an open item passes `test`. This reads no journal, and so costs far less than a load.
    pub fn any_open(files: &Snapshot, test: impl Fn(&Item) -> bool) -> Result<bool> {
        for dir in files.contexts() {
            if Self::work_file(files, dir)?.items().any(|item| test(item)) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub(super) fn work_file(files: &Snapshot, dir: &str) -> Result<Arc<WorkFile>> {
        let path = bundle_path(dir, WORK_FILE);
        files.reparsed(&WORK_FILES, &path, |bytes, earlier| {
            WorkFile::parse(dir, utf8(&path, bytes)?, earlier.map(|(_, file)| file))
        })
    }

    /// Where `id` stands, or would stand, among the open items.
    fn place(&self, id: &str) -> Result<usize, usize> {
        self.open.binary_search_by(|item| item.id.as_str().cmp(id))
    }

    pub(super) fn put(&mut self, item: Arc<Item>) {
        match self.place(&item.id) {
            Ok(place) => self.open[place] = item,
            Err(place) => self.open.insert(place, item),
        }
    }

    pub(super) fn close(&mut self, closing: Arc<Closing>) {
        if let Ok(place) = self.place(&closing.id) {
            self.open.remove(place);
        }
        self.just_closed.insert(closing.id.clone(), closing);
    }

    /// What holds the item with this whole ID, if it is archived or rejected.
    pub fn closing(&self, id: &str) -> Option<&Arc<Closing>> {
        let closing = self
            .just_closed
            .get(id)
            .or_else(|| self.history.closed.get(id));
        closing.filter(|_| self.place(id).is_err() && self.unreadable(id).is_none())
    }

    /// Why an item that `start` may name cannot be read.
    fn unreadable(&self, start: &str) -> Option<&Error> {
        let (id, &place) = self
            .broken
            .range::<str, _>((Included(start), Unbounded))
            .next()?;
        id.starts_with(start).then(|| &self.problems[place])
    }

    /// The blocks of `work.md` that cannot be used. They are never dropped.
    pub fn problems(&self) -> &[Error] {
        &self.problems
    }

    /// The items in `work.md`, by ID.
    pub fn open(&self) -> impl Iterator<Item = &Arc<Item>> {
        self.open.iter()
    }

    /// The item with this whole ID, if it is in `work.md`.
    pub fn open_item(&self, id: &str) -> Option<&Arc<Item>> {
        self.place(id).ok().map(|place| &self.open[place])
    }

    /// The archived and the rejected items.
    pub fn closings(&self) -> impl Iterator<Item = &Arc<Closing>> {
        let earlier = self.history.closed.values();
        let earlier = earlier.filter(|closing| !self.just_closed.contains_key(&closing.id));
        let is_closed = |closing: &&Arc<Closing>| {
            self.place(&closing.id).is_err() && self.unreadable(&closing.id).is_none()
        };
        earlier.chain(self.just_closed.values()).filter(is_closed)
    }

    /// Every rejection, the revoked ones too: their reasons are still worth knowing.
    pub fn rejections(&self) -> &[Arc<Closing>] {
        &self.history.rejections
    }

    /// The item with this whole ID, wherever it lives.
    pub fn item(&self, id: &str) -> Option<Arc<Item>> {
        let rebuilt = || {
            self.closing(id)
                .map(|closing| Arc::new(Item::from_event(&closing.event, closing.state)))
        };
        self.open_item(id).cloned().or_else(rebuilt)
    }

    /// The open items, then the closed ones.
    pub fn all(&self) -> impl Iterator<Item = Arc<Item>> {
        self.ids().filter_map(|id| self.item(id))
    }

    pub fn state(&self, id: &str) -> Option<State> {
        let open = self.open_item(id).map(|item| item.state);
        open.or_else(|| Some(self.closing(id)?.state))
    }

    /// The IDs of the open items, then of the closed ones.
    pub fn ids(&self) -> impl Iterator<Item = &str> {
        let closed = self.closings().map(|closing| closing.id.as_str());
        self.open().map(|item| item.id.as_str()).chain(closed)
    }

    /// The IDs that start with `text`, in any letter case, with or without the kind's letters.
    pub fn matching(&self, text: &str) -> Vec<&str> {
        let text = text.trim().to_ascii_uppercase();
        let open = self.open_item(&text).map(|item| &item.id);
        if let Some(id) = open.or_else(|| Some(&self.closing(&text)?.id)) {
            return vec![id];
        }
        let (kind, digits) = (Kind::of_id(&text), id::digits(&text));
        let fits = |id: &&str| match kind {
            Some(_) => id::digits(id).starts_with(digits) && Kind::of_id(id) == kind,
            None => {
                !text.is_empty() && (id::digits(id).starts_with(&text) || id.starts_with(&text))
            }
        };
        self.ids().filter(fits).collect()
    }

    /// The known IDs that are spelled most like `text`.
    pub fn nearest(&self, text: &str) -> Vec<&str> {
        let text: String = text
            .chars()
            .take(32)
            .collect::<String>()
            .to_ascii_uppercase();
        let distance = |id: &str| strsim::levenshtein(id.get(..text.len()).unwrap_or(id), &text);
        let mut near: Vec<_> = self.ids().map(|id| (distance(id), id)).collect();
        near.retain(|(distance, _)| *distance <= 3);
        near.sort_unstable();
        near.iter().take(3).map(|(_, id)| self.short(id)).collect()
    }

    /// The one item that `text` names.
    pub fn resolve(&self, text: &str) -> Result<Arc<Item>> {
        let matches = self.matching(text);
        if let [id] = matches[..]
            && let Some(item) = self.item(id)
        {
            return Ok(item);
        }
        let error = if !matches.is_empty() {
            let cause = format!(
                "{} items start like this: {}",
                matches.len(),
                self.list(&matches)
            );
            Error::refusal("ITEM", cause, "give more of the ID")
        } else if let Some(problem) = self.unreadable(&text.trim().to_ascii_uppercase()) {
            return Err(problem.clone());
        } else {
            let remedy = match &self.nearest(text)[..] {
                [] => "list the items with `state`".to_owned(),
                near => format!("did you mean {}", near.join(" or ")),
            };
            Error::refusal("ITEM", "no such item", remedy)
        };
        Err(error.about(text))
    }

    /// An ID as records show it: its shortest unique start of at least 13 digits.
    pub fn short<'a>(&self, id: &'a str) -> &'a str {
        fn around<'m, T>(map: &'m BTreeMap<String, T>, id: &str) -> impl Iterator<Item = &'m str> {
            let before = map.range::<str, _>((Unbounded, Excluded(id))).next_back();
            let after = map.range::<str, _>((Excluded(id), Unbounded)).next();
            before.into_iter().chain(after).map(|(id, _)| id.as_str())
        }
        if !id::is_whole(id) {
            return id;
        }
        let place = self.place(id).unwrap_or_else(|place| place);
        let open = self.open.iter().skip(place.saturating_sub(1)).take(3);
        let open = open
            .map(|item| item.id.as_str())
            .filter(|other| *other != id);
        let closed = around(&self.history.closed, id).chain(around(&self.just_closed, id));
        id::shorten(id, open.chain(closed))
    }

    /// The first few of `ids`, for a message.
    pub fn list(&self, ids: &[impl AsRef<str>]) -> String {
        let shown = ids.iter().take(LISTED).map(|id| self.short(id.as_ref()));
        let shown = shown.collect::<Vec<_>>().join(" ");
        match ids.len().saturating_sub(LISTED) {
            0 => shown,
            more => format!("{shown} and {more} more"),
        }
    }

    /// Each context with its journal, as they were when the board was loaded.
    pub fn journals(&self) -> impl Iterator<Item = (&str, &Journal)> {
        self.history
            .journals
            .iter()
            .map(|(dir, journal)| (dir.as_str(), &**journal))
    }

    /// The events of all contexts, each context's in the order of its file.
    pub fn events(&self) -> impl Iterator<Item = &Arc<Event>> {
        self.journals().flat_map(|(_, journal)| &journal.events)
    }

    /// What happened to one item, oldest first.
    pub fn history(&self, id: &str) -> &[Arc<Event>] {
        self.history.by_item.get(id).map_or(&[], Vec::as_slice)
    }

    /// What was said when the item was last finished or closed.
    pub fn closing_note(&self, id: &str) -> &str {
        let ends = |event: &&Arc<Event>| {
            event.text("to") == "done" || matches!(event.kind(), "archive" | "reject")
        };
        let notes = self
            .history(id)
            .iter()
            .filter(ends)
            .map(|event| event.text("note"));
        notes
            .rev()
            .find(|note| !note.is_empty())
            .unwrap_or_default()
    }

    /// The item `top` and all below it, open or closed, in the order of [`Self::all`].
    pub fn family(&self, top: &str) -> Vec<Arc<Item>> {
        let mut items: Vec<_> = self.all().collect();
        let mut children: FxHashMap<String, Vec<String>> = FxHashMap::default();
        for item in &items {
            children
                .entry(item.parent.clone())
                .or_default()
                .push(item.id.clone());
        }
        let (mut family, mut next) = (FxHashSet::default(), vec![top.to_owned()]);
        while let Some(id) = next.pop() {
            next.extend(children.remove(&id).unwrap_or_default());
            family.insert(id);
        }
        items.retain(|item| family.contains(&item.id));
        items
    }

    /// The items in `work.md` whose parent is `id`.
    pub fn children<'a>(&'a self, id: &'a str) -> impl Iterator<Item = &'a Arc<Item>> {
        self.open().filter(move |item| item.parent == id)
    }
}
