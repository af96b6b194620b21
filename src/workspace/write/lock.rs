//! The workspace's reader-writer lock, which the system frees when its holder dies.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::thread::{self, ThreadId};

use parking_lot::Mutex;

use crate::error::{Error, IoContext, Result};
use crate::workspace::STATE_DIR;
use crate::workspace::disk::{self, Held};

/// The locks of this process, so that no thread waits for itself.
static HELD: Mutex<Vec<Holder>> = Mutex::new(Vec::new());

#[derive(Clone, PartialEq)]
struct Holder {
    thread: ThreadId,
    root: PathBuf,
    exclusive: bool,
}

pub struct Lock {
    _file: Option<Held>,
    holder: Holder,
}

impl Lock {
    pub fn shared(root: &Path) -> Result<Self> {
        let holder = Holder {
            thread: thread::current().id(),
            root: root.to_owned(),
            exclusive: false,
        };
        let writing = HELD.lock().contains(&Holder {
            exclusive: true,
            ..holder.clone()
        });
        // Without a folder to lock, nothing has been written yet or nobody may write.
        let file = if writing {
            None
        } else {
            open(&root.join(STATE_DIR)).ok()
        };
        if let Some(file) = &file {
            file.lock_shared().on("lock", STATE_DIR)?;
        }
        Ok(Self::hold(file, holder))
    }

    pub fn exclusive(root: &Path) -> Result<Self> {
        let holder = Holder {
            thread: thread::current().id(),
            root: root.to_owned(),
            exclusive: true,
        };
        if HELD
            .lock()
            .iter()
            .any(|held| held.thread == holder.thread && held.root == root)
        {
            return Err(Error::internal(
                "a write began while its own thread had the workspace open",
            )
            .about(STATE_DIR));
        }
        let folder = disk::locate(root, STATE_DIR)?;
        let file = fs::create_dir_all(&folder)
            .and_then(|()| open(&folder))
            .and_then(|file| file.lock().map(|()| file))
            .on("lock", STATE_DIR)?;
        Ok(Self::hold(Some(file), holder))
    }

    fn hold(file: Option<File>, holder: Holder) -> Self {
        HELD.lock().push(holder.clone());
        Self {
            _file: file.map(Held),
            holder,
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        let mut held = HELD.lock();
        if let Some(position) = held.iter().position(|holder| *holder == self.holder) {
            held.swap_remove(position);
        }
    }
}

/// The folder itself is locked, so that deleting the cache never lets a second writer in.
#[cfg(unix)]
fn open(folder: &Path) -> io::Result<File> {
    if folder.is_dir() {
        File::open(folder)
    } else {
        Err(io::ErrorKind::NotADirectory.into())
    }
}

/// Only files can be locked here.
#[cfg(not(unix))]
fn open(folder: &Path) -> io::Result<File> {
    // A reader leaves a tree without the folder as it is.
    folder.metadata()?;
    let cache = folder.join("cache");
    disk::hide_from_git(&cache)?;
    disk::lock_file(&cache.join("write.lock"))
}
