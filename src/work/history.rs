//! What the journals say about items. It is kept between calls, and takes in only what is new.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::id;
use super::state::State;
use crate::error::Result;
use crate::workspace::files::Snapshot;
use crate::workspace::journal::{self, Event, Journal};

static BY_ROOT: Mutex<BTreeMap<PathBuf, Arc<History>>> = Mutex::new(BTreeMap::new());

/// An event that holds an archived or rejected item, with the fields that scans ask for.
#[derive(Debug)]
pub struct Closing {
    pub id: String,
    pub state: State,
    pub time: String,
    pub parent: String,
    pub targets: Vec<String>,
    pub identity: u64,
    pub event: Arc<Event>,
}

impl Closing {
    pub(super) fn of(event: &Arc<Event>) -> Option<Arc<Self>> {
        let state = match event.kind() {
            "archive" => State::Archived,
            "reject" => State::Rejected,
            _ => return None,
        };
        Some(Arc::new(Self {
            id: event.text("id").to_owned(),
            state,
            time: event.time().to_owned(),
            parent: event.text("par").to_owned(),
            targets: event.list("tg").into_iter().map(str::to_owned).collect(),
            identity: event.identity(),
            event: event.clone(),
        }))
    }

    /// Of two for one item the higher counts: an archiving is final, and else the later wins.
    fn rank(&self) -> (bool, &str) {
        (self.state == State::Archived, &self.time)
    }
}

#[derive(Clone, Default)]
pub(super) struct History {
    pub journals: BTreeMap<String, Arc<Journal>>,
    /// The closing that counts for each ID, even if the item is open again.
    pub closed: BTreeMap<String, Arc<Closing>>,
    pub rejections: Vec<Arc<Closing>>,
    /// Oldest first.
    pub by_item: FxHashMap<String, Vec<Arc<Event>>>,
    seen: FxHashSet<u64>,
}

impl History {
    pub fn load(files: &Snapshot) -> Result<Arc<Self>> {
        let read = |dir: &String| Ok((dir.clone(), journal::read(files, dir)?));
        let journals = files
            .contexts()
            .iter()
            .map(read)
            .collect::<Result<BTreeMap<_, _>>>()?;
        let mut by_root = BY_ROOT.lock();
        let history = by_root.entry(files.root().to_owned()).or_default();
        // A journal that was only appended to still holds the very same events.
        let has_only_grown = |(dir, old): (&String, &Arc<Journal>)| {
            let same_place = journals
                .get(dir)
                .and_then(|new| new.events.get(old.events.len().checked_sub(1)?));
            old.events
                .last()
                .is_none_or(|last| same_place.is_some_and(|event| Arc::ptr_eq(event, last)))
        };
        if !history.journals.iter().all(has_only_grown)
            || !history
                .journals
                .keys()
                .all(|dir| journals.contains_key(dir))
        {
            *history = Arc::default();
        }
        for (dir, journal) in journals {
            let known = history.journals.get(&dir);
            if !known.is_some_and(|known| Arc::ptr_eq(known, &journal)) {
                let known = known.map_or(0, |known| known.events.len());
                let history = Arc::make_mut(history);
                journal.events[known..]
                    .iter()
                    .for_each(|event| history.take_in(event));
                history.journals.insert(dir, journal);
            }
        }
        Ok(history.clone())
    }

    fn take_in(&mut self, event: &Arc<Event>) {
        let id = event.text("id");
        // A context that was moved or copied leaves its events in two journals.
        if !id::is_whole(id) || !self.seen.insert(event.identity()) {
            return;
        }
        let (events, time) = (self.by_item.entry(id.to_owned()).or_default(), event.time());
        let place = events.partition_point(|known| known.time() <= time);
        events.insert(place, event.clone());
        let Some(closing) = Closing::of(event) else {
            return;
        };
        if closing.state == State::Rejected {
            self.rejections.push(closing.clone());
        }
        if self
            .closed
            .get(id)
            .is_none_or(|known| known.rank() <= closing.rank())
        {
            self.closed.insert(id.to_owned(), closing);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::workspace::write::Transaction;

    #[test]
    fn it_follows_a_journal_that_grows_or_is_rewritten() {
        let root = tempfile::tempdir().unwrap();
        let mut random = fastrand::Rng::with_seed(4);
        let mut lines: Vec<String> = Vec::new();
        for step in 0..200 {
            match random.u8(..5) {
                0 => lines.retain(|_| random.u8(..4) > 0),
                _ => lines.push(format!(
                    "{{\"eid\":\"{step}\",\"ev\":\"reject\",\"id\":\"T-000{}\"}}\n",
                    random.u8(..4)
                )),
            }
            let mut tx = Transaction::begin(root.path(), &[]).unwrap();
            tx.write(journal::path(""), lines.concat()).unwrap();
            let history = History::load(&tx).unwrap();
            let rejections = history
                .rejections
                .iter()
                .map(|closing| closing.event.line());
            assert!(rejections.eq(lines.iter().map(|line| line.trim_end())));
            for (id, closing) in &history.closed {
                let latest = lines.iter().rfind(|line| line.contains(id));
                assert_eq!(
                    latest.map(|line| line.trim_end()),
                    Some(closing.event.line())
                );
            }
        }
    }
}
