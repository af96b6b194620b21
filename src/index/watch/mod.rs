//! Tells a resident index what has changed since it last asked, without a walk.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(any(test, not(target_os = "linux")))]
mod portable;

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::Mutex;
use rustc_hash::FxHashSet;

use super::checkouts::GIT;
use super::ignores::IGNORE_FILE;
use crate::workspace::Workspace;

#[cfg(target_os = "linux")]
use linux::Events;
#[cfg(not(target_os = "linux"))]
use portable::Events;

/// Set where changes raise no events, as on a network mount that another machine writes to.
const NO_WATCH: &str = "SPECTACKLE_NO_WATCH";

struct Event {
    path: PathBuf,
    is_folder: bool,
}

pub(super) struct Watcher {
    root: PathBuf,
    events: Events,
    /// Files and folders that decide what is indexed, or how.
    settings: Mutex<FxHashSet<PathBuf>>,
    /// A folder could not be watched, so only a walk can tell what changed.
    incomplete: AtomicBool,
}

impl Watcher {
    pub fn start(workspace: &Workspace) -> Option<Self> {
        if std::env::var_os(NO_WATCH).is_some_and(|value| !value.is_empty()) {
            return None;
        }
        let events = Events::start(workspace).ok()?;
        Some(Self {
            root: workspace.root().to_owned(),
            events,
            settings: Mutex::default(),
            incomplete: AtomicBool::new(false),
        })
    }

    pub fn watch_folder(&self, folder: &Path) {
        self.note(self.events.watch(folder));
    }

    /// Watches a path that need not exist.
    pub fn watch_setting(&self, path: &Path) {
        for (path, folder) in path.ancestors().zip(path.ancestors().skip(1)) {
            self.settings.lock().insert(path.to_owned());
            match self.events.watch(folder) {
                Err(error) if error.kind() == ErrorKind::NotFound => {}
                result => return self.note(result),
            }
        }
    }

    /// Watches all that lies directly in `folder` as a setting.
    pub fn watch_settings_in(&self, folder: &Path) {
        self.settings.lock().insert(folder.join("*"));
        self.watch_folder(folder);
    }

    fn note(&self, result: io::Result<()>) {
        // The folder above reports when such a folder appears or becomes readable.
        let harmless = [
            ErrorKind::NotFound,
            ErrorKind::NotADirectory,
            ErrorKind::PermissionDenied,
        ];
        if result.is_err_and(|error| !harmless.contains(&error.kind())) {
            self.incomplete.store(true, Ordering::Relaxed);
        }
    }

    pub fn is_complete(&self) -> bool {
        !self.incomplete.load(Ordering::Relaxed)
    }

    /// The files written before this call and after the last, or `None` if it takes a walk to tell.
    pub fn touched_files(&self) -> Option<Vec<String>> {
        let settings = self.settings.lock();
        let mut files = Vec::new();
        for Event { path, is_folder } in self.events.drain()? {
            if settings.contains(&path) || settings.contains(&path.with_file_name("*")) {
                return None;
            }
            let Ok(relative) = path.strip_prefix(&self.root) else {
                continue;
            };
            let parts: Vec<_> = relative.iter().map(|part| part.to_string_lossy()).collect();
            let (name, folders) = parts.split_last()?;
            if folders
                .iter()
                .any(|folder| super::walk::is_left_out(folder))
            {
                continue;
            }
            if is_folder || name == IGNORE_FILE || name == GIT {
                return None;
            }
            files.push(parts.join("/"));
        }
        files.sort_unstable();
        files.dedup();
        Some(files)
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn the_barrier_lets_no_earlier_write_slip() {
        let folder = tempfile::tempdir().unwrap();
        let workspace = Workspace::open(folder.path()).unwrap();
        let events = portable::Events::start(&workspace).unwrap();
        events.watch(workspace.root()).unwrap();
        for round in 0..50 {
            let file = workspace.root().join(format!("{round}.c"));
            fs::write(&file, "").unwrap();
            assert!(
                events
                    .drain()
                    .unwrap()
                    .iter()
                    .any(|event| event.path == file && !event.is_folder)
            );
        }
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn lost_events_call_for_a_walk() {
        let folder = tempfile::tempdir().unwrap();
        let workspace = Workspace::open(folder.path()).unwrap();
        let watcher = Watcher::start(&workspace).unwrap();
        watcher.watch_folder(workspace.root());
        let files =
            ["a.c", "b.c"].map(|name| fs::File::create(workspace.root().join(name)).unwrap());
        assert_eq!(watcher.touched_files().unwrap(), ["a.c", "b.c"]);
        let queue: usize = fs::read_to_string("/proc/sys/fs/inotify/max_queued_events")
            .unwrap()
            .trim()
            .parse()
            .unwrap();
        (0..=queue).for_each(|round| files[round % 2].set_len(round as u64).unwrap());
        assert_eq!(watcher.touched_files(), None);
        assert_eq!(watcher.touched_files(), Some(Vec::new()));

        assert!(watcher.is_complete());
        watcher.note(Err(ErrorKind::StorageFull.into()));
        assert!(!watcher.is_complete());
    }
}
