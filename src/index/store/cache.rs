//! The cache folder: which database is the current one, and who may write.
//!
//! Each database has a name of its own, so that a process that still reads a replaced one never
//! takes its successor's journal for its own.

use std::fs::{self, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;

use super::database::Database;
use crate::workspace::disk::{Held, lock_file};

const PREFIX: &str = "index-";
const COMPLETE: &str = "db";
const UNFINISHED: &str = "part";

pub struct Cache {
    folder: PathBuf,
    opened: Mutex<Option<Arc<Database>>>,
}

/// The file of a database that is being built. It is deleted unless it is published.
pub struct Draft(PathBuf);

impl Draft {
    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.0);
    }
}

impl Cache {
    pub fn new(folder: PathBuf) -> Self {
        Self {
            folder,
            opened: Mutex::default(),
        }
    }

    /// Waits for the right to write, and calls `waiting` first if another process has it.
    pub fn lock(&self, waiting: impl FnOnce()) -> io::Result<Held> {
        let file = lock_file(&self.folder.join("index.lock"))?;
        // On Windows, locking a file that this handle has locked already waits for ever.
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => {
                waiting();
                file.lock()?;
            }
            result => result?,
        }
        Ok(Held(file))
    }

    /// The current database, unless there is none or it is known to be damaged.
    pub fn database(&self) -> Option<Arc<Database>> {
        let path = self
            .own_files()
            .filter(|path| has_extension(path, COMPLETE))
            .max()?;
        let mut opened = self.opened.lock();
        if opened.as_ref().is_none_or(|known| known.path() != path) {
            *opened = Database::open(&path).ok().map(Arc::new);
        }
        opened.clone().filter(|database| !database.is_condemned())
    }

    /// Clears the folder for a new database.
    pub fn draft(&self, _: &Held) -> Draft {
        for path in self.own_files() {
            // Windows keeps a file that is open. The new name sorts after it.
            let _ = fs::remove_file(path);
        }
        let name = uuid::Uuid::now_v7().simple();
        Draft(self.folder.join(format!("{PREFIX}{name}.{UNFINISHED}")))
    }

    pub fn publish(&self, draft: Draft) -> io::Result<Arc<Database>> {
        let path = draft.0.with_extension(COMPLETE);
        fs::rename(&draft.0, &path)?;
        let database = Arc::new(Database::open(&path).map_err(io::Error::other)?);
        *self.opened.lock() = Some(database.clone());
        Ok(database)
    }

    /// Starts from a copy of the database of `other`, if it has one.
    pub fn seed(&self, lock: &Held, other: &Self) -> io::Result<()> {
        let _unchanging = other.lock(|| {})?;
        // Reading rolls back what a killed writer left half done.
        if let Some(original) = other
            .database()
            .filter(|database| database.revision().is_ok())
        {
            let draft = self.draft(lock);
            fs::copy(original.path(), draft.path())?;
            self.publish(draft)?;
        }
        Ok(())
    }

    /// Bytes on disk.
    pub fn size(&self) -> u64 {
        self.own_files()
            .filter_map(|path| path.metadata().ok())
            .map(|meta| meta.len())
            .sum()
    }

    /// The folder may be the user's, so nothing else in it is touched.
    fn own_files(&self) -> impl Iterator<Item = PathBuf> {
        let is_own = |path: &PathBuf| {
            let id = path
                .file_stem()
                .and_then(|stem| stem.to_str()?.strip_prefix(PREFIX));
            id.is_some_and(|id| uuid::Uuid::try_parse(id).is_ok())
                && [COMPLETE, UNFINISHED, "db-journal"]
                    .iter()
                    .any(|extension| has_extension(path, extension))
        };
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        entries
            .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_file()))
            .map(|entry| entry.path())
            .filter(is_own)
    }
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own == extension)
}
