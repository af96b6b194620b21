//! Brings a state up to a listing: in the shared cache where that can be written, else in memory.

use std::sync::Arc;

use rusqlite::ErrorCode;

use super::checkouts;
use super::manifest::Manifest;
use super::progress::{Phase, Recorder};
use super::snapshot::{Build, State};
use super::store::{Cache, Sink, Source, Writer};
use super::update::{Changes, Content, Suspect, Update};
use super::walk::Found;
use crate::workspace::Workspace;
use crate::workspace::disk::Held;

/// Why an update could not be saved.
type Unsaved = Box<dyn std::error::Error + Send + Sync>;

pub(super) struct Refresh<'a> {
    pub workspace: &'a Workspace,
    pub cache: &'a Cache,
    pub build: &'a Arc<Build>,
    pub listing: &'a [Found],
    /// Text that stands in for a file's, to measure an edit without making it.
    pub stand_in: Option<(&'a Found, &'a [u8])>,
    /// Whether what is written is likely to be read again by this process.
    pub resident: bool,
    pub recorder: &'a Recorder<'a>,
}

/// The state that the cache holds, sharing what `known` has decoded.
pub(super) fn load(
    cache: &Cache,
    build: &Arc<Build>,
    known: Option<&Arc<State>>,
) -> Option<Arc<State>> {
    let database = cache.database()?;
    if let Some(known) = known.filter(|known| known.saved && known.source.is_head_of(&database)) {
        return Some(known.clone());
    }
    let (mut manifest, revision) = database.head::<Manifest>(build.hash)?;
    if let Some(known) = known {
        manifest.share(&known.manifest);
    }
    Some(State::new(
        manifest,
        Arc::new(Source::new(database, revision)),
        build.clone(),
        true,
    ))
}

/// `old` after `changes`, with nothing written to disk.
pub(super) fn in_memory(
    workspace: &Workspace,
    old: &Arc<State>,
    changes: &Changes,
    recorder: &Recorder,
) -> Arc<State> {
    let update = Update {
        workspace,
        old,
        sink: Sink {
            writer: None,
            keep: true,
        },
        recorder,
    };
    let state = |manifest| State::new(manifest, old.source.clone(), old.build.clone(), false);
    update.apply(changes).map_or_else(|| old.clone(), state)
}

/// Whether a new database would fare no better.
fn is_beyond_the_cache(error: &rusqlite::Error) -> bool {
    use ErrorCode::*;
    let causes = [
        DiskFull,
        SystemIoFailure,
        ReadOnly,
        CannotOpen,
        PermissionDenied,
        DatabaseBusy,
        OutOfMemory,
    ];
    error
        .sqlite_error_code()
        .is_some_and(|code| causes.contains(&code))
}

impl Refresh<'_> {
    /// Starts from nothing if `afresh`, else from `known` or whatever newer the cache holds.
    pub fn run(&self, known: Option<&Arc<State>>, afresh: bool) -> Arc<State> {
        if let Some(known) = known.filter(|known| self.changes(known).is_empty()) {
            return known.clone();
        }
        self.saving(known, afresh).unwrap_or_else(|cause| {
            self.recorder.note(|report| {
                (report.parsed, report.removed, report.unsaved) = (0, 0, Some(cause.to_string()))
            });
            let old = known
                .filter(|known| !known.source.is_spoiled())
                .cloned()
                .unwrap_or_else(|| State::empty(self.build));
            in_memory(self.workspace, &old, &self.changes(&old), self.recorder)
        })
    }

    fn changes(&self, old: &State) -> Changes<'_> {
        let mut changes = Changes::between(&old.manifest, self.listing);
        if let Some((found, text)) = self.stand_in {
            changes
                .suspects
                .retain(|suspect| suspect.found.path != found.path);
            changes.suspects.push(Suspect {
                found,
                content: Content::Buffer(text),
            });
        }
        changes
    }

    fn saving(&self, known: Option<&Arc<State>>, afresh: bool) -> Result<Arc<State>, Unsaved> {
        self.workspace
            .ensure_cache_dir()
            .map_err(|error| error.cause)?;
        let lock = self.cache.lock(|| self.recorder.begin(Phase::Wait, 0))?;
        if afresh {
            return self.create(&lock);
        }
        let saved = load(self.cache, self.build, known);
        // Two builds that each replaced the other's cache would index the tree on every call.
        if self.resident
            && saved.is_none()
            && known.is_some_and(|known| !known.saved || self.cache.database().is_some())
        {
            return Err("the cache is another build's, or could not be written".into());
        }
        if let Some(old) = saved.or_else(|| self.seeded(&lock)) {
            let changes = self.changes(&old);
            if !changes.replace_most_of(&old.manifest) {
                match self.amend(&old, &changes) {
                    Err(error) if !is_beyond_the_cache(&error) => {
                        old.source.database().inspect(|database| database.condemn());
                    }
                    result => return Ok(result?),
                }
            }
        }
        self.create(&lock)
    }

    /// A new worktree starts from the main checkout's cache, since most of its files are the same.
    fn seeded(&self, lock: &Held) -> Option<Arc<State>> {
        let main = Workspace::open(checkouts::in_main_checkout(self.workspace.root())?)
            .ok()?
            .cache_dir();
        if dunce::canonicalize(&main).ok()?
            == dunce::canonicalize(self.workspace.cache_dir()).ok()?
        {
            return None;
        }
        self.cache.seed(lock, &Cache::new(main)).ok()?;
        load(self.cache, self.build, None)
    }

    fn amend(&self, old: &Arc<State>, changes: &Changes) -> rusqlite::Result<Arc<State>> {
        let Some(database) = old.source.database().filter(|_| !changes.is_empty()) else {
            return Ok(old.clone());
        };
        let writer = Writer::amend(database)?;
        let Some(manifest) = self.update(old, &writer, self.resident).apply(changes) else {
            return Ok(old.clone());
        };
        let revision = writer.commit(
            self.build.hash,
            &manifest,
            &old.manifest.rows_dropped_by(&manifest),
        )?;
        Ok(State::new(
            manifest,
            Arc::new(Source::new(database.clone(), revision)),
            self.build.clone(),
            true,
        ))
    }

    fn create(&self, lock: &Held) -> Result<Arc<State>, Unsaved> {
        let draft = self.cache.draft(lock);
        let writer = Writer::create(draft.path())?;
        let empty = State::empty(self.build);
        let mut manifest = self
            .update(&empty, &writer, false)
            .apply(&self.changes(&empty))
            .unwrap_or_default();
        let revision = writer.commit(self.build.hash, &manifest, &[])?;
        let source = Source::new(self.cache.publish(draft)?, revision);
        // Freeing a tree's facts takes a while, and a process that is about to exit need not wait.
        let facts: Vec<_> = manifest
            .files
            .iter_mut()
            .flatten()
            .map(|file| file.facts.unload())
            .collect();
        rayon::spawn(move || drop(facts));
        Ok(State::new(
            manifest,
            Arc::new(source),
            self.build.clone(),
            true,
        ))
    }

    fn update<'a>(&'a self, old: &'a State, writer: &'a Writer, keep: bool) -> Update<'a> {
        Update {
            workspace: self.workspace,
            old,
            sink: Sink {
                writer: Some(writer),
                keep,
            },
            recorder: self.recorder,
        }
    }
}
