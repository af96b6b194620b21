//! Changes to items, staged on one transaction so that they happen wholly or not at all.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::board::Board;
use super::file::{Changes, WORK_FILE};
use super::history::Closing;
use super::item::Item;
use super::needs::Dependencies;
use super::state::State;
use crate::error::{Error, Result};
use crate::rules::{self, Anchor};
use crate::workspace::Config;
use crate::workspace::files::bundle_path;
use crate::workspace::journal::Event;
use crate::workspace::write::Transaction;

const MAX_TITLE_BYTES: usize = 2000;
const MAX_BODY_BYTES: usize = 4 << 20;

/// The board under the workspace's lock. Dropping it changes nothing.
pub struct Ledger {
    pub(super) tx: Transaction,
    pub(super) board: Board,
    pub(super) config: Config,
    changes: BTreeMap<String, Changes>,
    /// The items whose outcome has yet to join the spec.
    pub(super) archived: Vec<String>,
    /// The items that gained something to wait for.
    linked: Vec<String>,
    /// For each ID, the items that name it, or named it, as their parent or as what they review.
    attached: OnceCell<FxHashMap<String, Vec<String>>>,
    /// The anchors whose rule was reworded, once a guard has asked.
    pub(super) reworded: OnceCell<Vec<Anchor>>,
    events: Vec<Event>,
    warnings: Vec<Error>,
    warned: FxHashSet<String>,
}

/// What a commit did.
pub struct Receipt {
    /// The items as they now are. Its history ends before `events`.
    pub board: Board,
    pub events: Vec<Event>,
    pub warnings: Vec<Error>,
}

fn attach(attached: &mut FxHashMap<String, Vec<String>>, item: &Item) {
    for id in [&item.parent, &item.reviews]
        .into_iter()
        .filter(|id| !id.is_empty())
    {
        attached
            .entry(id.clone())
            .or_default()
            .push(item.id.clone());
    }
}

impl Ledger {
    pub fn open(tx: Transaction, config: &Config) -> Result<Self> {
        Ok(Self {
            board: Board::load(&tx)?,
            tx,
            config: config.clone(),
            changes: BTreeMap::new(),
            archived: Vec::new(),
            linked: Vec::new(),
            attached: OnceCell::new(),
            reworded: OnceCell::new(),
            events: Vec::new(),
            warnings: Vec::new(),
            warned: FxHashSet::default(),
        })
    }

    /// The items, with the staged changes.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The transaction, for other files that must change together with the items.
    pub fn transaction(&mut self) -> &mut Transaction {
        &mut self.tx
    }

    pub fn contexts(&self) -> &[String] {
        self.tx.contexts()
    }

    /// The deepest context that holds `path`.
    pub fn context_for(&self, path: &str) -> &str {
        self.tx.context_for(path)
    }

    /// Adds an item.
    pub fn create(&mut self, item: Item) -> Result<Arc<Item>> {
        if item.title.trim().is_empty() {
            return Err(Error::argument(
                "title",
                "missing",
                "say in one line what the item is about",
            ));
        }
        let item = self.put(item)?;
        let event = Event::new("create").with("k", item.kind.name());
        self.record(&item, event.with("ti", item.title.as_str()))?;
        Ok(item)
    }

    /// Replaces a draft. Its earlier text goes into the journal.
    pub fn revise(&mut self, mut item: Item) -> Result<Arc<Item>> {
        let old = self.board.resolve(&item.id)?;
        if !matches!(old.state, State::Draft | State::Submitted) {
            let cause = format!("it is {}, and only a draft can be revised", old.state);
            let remedy = "draft a follow-up, or reject it and move it back to draft";
            return Err(self.refusal("STATE", &old, cause, remedy));
        }
        item.normalise();
        if item == *old {
            return Ok(old);
        }
        if (&item.body, &item.targets) != (&old.body, &old.targets) {
            item.grilled.clear();
        }
        self.record(&old, old.to_event("revise"))?;
        self.put(item)
    }

    /// Changes fields of an open item. Its state changes only through a transition.
    pub fn amend(&mut self, id: &str, change: impl FnOnce(&mut Item)) -> Result<Arc<Item>> {
        let old = self.board.resolve(id)?;
        if old.state.is_closed() {
            let remedy = "choose an open item";
            return Err(self.refusal("STATE", &old, format!("it is {}", old.state), remedy));
        }
        let mut item = Item::clone(&old);
        change(&mut item);
        item.state = old.state;
        self.put(item)
    }

    pub(super) fn put(&mut self, mut item: Item) -> Result<Arc<Item>> {
        item.normalise();
        let old = self.board.item(&item.id).unwrap_or_default();
        for (name, new, old, limit) in [
            ("title", &item.title, &old.title, MAX_TITLE_BYTES),
            ("body", &item.body, &old.body, MAX_BODY_BYTES),
        ] {
            if new.len() > limit.max(old.len()) {
                let cause = format!("{} bytes, and the limit is {limit}", new.len());
                return Err(Error::argument(
                    name,
                    cause,
                    "shorten it, or name a file that holds the rest",
                ));
            }
        }
        let awaited: FxHashSet<_> = old.needs.iter().collect();
        let waits_anew = item.needs.iter().any(|need| !awaited.contains(need));
        if waits_anew || (!old.id.is_empty() && item.parent != old.parent) {
            self.linked.push(item.id.clone());
        }
        if let Some(attached) = self.attached.get_mut() {
            attach(attached, &item);
        }
        let item = Arc::new(item);
        self.board.put(item.clone());
        self.stage(&item, Some(item.clone()));
        Ok(item)
    }

    /// The open items that `link` ties to `id`: its children or its reviews.
    pub(super) fn attached_to(&self, id: &str, link: fn(&Item) -> &str) -> Vec<&Arc<Item>> {
        let attached = self.attached.get_or_init(|| {
            let mut attached = FxHashMap::default();
            self.board
                .open()
                .for_each(|item| attach(&mut attached, item));
            attached
        });
        let ids: BTreeSet<_> = attached.get(id).into_iter().flatten().collect();
        let items = ids.into_iter().filter_map(|id| self.board.open_item(id));
        items.filter(|item| link(item) == id).collect()
    }

    /// Takes an item out of `work.md` and into `event`, which holds all of it.
    pub(super) fn close(&mut self, item: &Item, event: Event) -> Result<()> {
        let kept = Arc::new(event.clone().with("dir", item.dir.as_str()));
        Closing::of(&kept)
            .into_iter()
            .for_each(|closing| self.board.close(closing));
        self.stage(item, None);
        self.record(item, event)
    }

    fn stage(&mut self, item: &Item, form: Option<Arc<Item>>) {
        let changes = self.changes.entry(item.dir.clone()).or_default();
        changes.insert(item.id.clone(), form);
    }

    /// Adds an event about `item` to the journal of its context.
    pub fn record(&mut self, item: &Item, event: Event) -> Result<()> {
        let event = event.with("id", item.id.as_str());
        self.events.push(event.clone());
        self.tx.record(&item.dir, event)
    }

    /// A refusal that names `item`.
    pub fn refusal(
        &self,
        code: &'static str,
        item: &Item,
        cause: impl std::fmt::Display,
        remedy: impl std::fmt::Display,
    ) -> Error {
        Error::refusal(code, cause, remedy).about(self.board.short(&item.id))
    }

    pub(super) fn warn(&mut self, warning: Error) {
        if self.warned.insert(warning.to_string()) {
            self.warnings.push(warning);
        }
    }

    /// Refuses the staged changes if they make an item wait for itself.
    pub fn validate(&self) -> Result<()> {
        if self.linked.is_empty() {
            return Ok(());
        }
        let dependencies = Dependencies::new(&self.board);
        let Some(cycle) = dependencies.cycle_through(&self.linked) else {
            return Ok(());
        };
        let cause = format!(
            "these would wait for each other: {}",
            self.board.list(&cycle)
        );
        let remedy = "drop a need (a parent also waits for its children)";
        Err(Error::refusal("CYCLE", cause, remedy).about("needs"))
    }

    /// The events that are staged.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// What was let through with a doubt.
    pub fn warnings(&self) -> &[Error] {
        &self.warnings
    }

    /// The item that `id` names, if it can still take children.
    pub fn open_parent(&self, id: &str) -> Result<Arc<Item>> {
        let parent = self.board.resolve(id)?;
        if parent.state.is_closed() {
            let cause = format!("it is {}, and takes no children", parent.state);
            return Err(self.refusal("STATE", &parent, cause, "name it in `refs` instead"));
        }
        Ok(parent)
    }

    /// Adds a line for each archived item to the intent of its context.
    fn merge_outcomes(&mut self) -> Result<()> {
        let mut by_context: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for closing in self.archived.iter().filter_map(|id| self.board.closing(id)) {
            let event = &closing.event;
            by_context.entry(event.dir()).or_default().push((
                event.text("id"),
                event.text("ti"),
                event.text("gist"),
            ));
        }
        by_context
            .iter()
            .try_for_each(|(dir, items)| rules::append_intents(&mut self.tx, dir, items).map(drop))
    }

    pub fn commit(mut self) -> Result<Receipt> {
        self.validate()?;
        self.merge_outcomes()?;
        for (dir, changes) in &self.changes {
            let file = match self.board.files.get(dir) {
                Some(file) => file.clone(),
                None => Board::work_file(&self.tx, dir)?,
            };
            file.admit(changes)?;
            let text = file.rewrite(changes);
            if !text.is_empty() || self.tx.read(&bundle_path(dir, WORK_FILE))?.is_some() {
                self.tx.write(bundle_path(dir, WORK_FILE), text)?;
            }
        }
        self.tx.commit()?;
        Ok(Receipt {
            board: self.board,
            events: self.events,
            warnings: self.warnings,
        })
    }
}
