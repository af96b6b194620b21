//! The steps on disk that every reader and writer of a workspace's own files shares.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Component, Path, PathBuf};

use crate::error::{Error, IoContext, Result};

/// The largest file that is read, other than source code.
const MAX_FILE_BYTES: u64 = 256 << 20;

/// Where `path` lies on disk. Refuses a path that leaves the root, enters `.git` or passes a link.
pub fn locate(root: &Path, path: &str) -> Result<PathBuf> {
    let mut file = root.to_owned();
    for part in path.split('/') {
        let plain = Path::new(part)
            .components()
            .eq([Component::Normal(part.as_ref())]);
        // Windows drops dots and spaces from the end of a name.
        if !plain
            || part
                .trim_end_matches(['.', ' '])
                .eq_ignore_ascii_case(".git")
        {
            return Err(Error::refusal(
                "PATH",
                "the path leads out of the workspace's files",
                "give a path below the root, without `..`",
            )
            .about(path));
        }
        file.push(part);
        if file.is_symlink() {
            return Err(Error::refusal(
                "PATH",
                format!("`{part}` is a symbolic link"),
                "replace the link with a real file or folder",
            )
            .about(path));
        }
    }
    Ok(file)
}

/// The bytes of `path` on disk, or `None` if nothing is there. This takes no lock.
pub fn read_stored(root: &Path, path: &str) -> Result<Option<Vec<u8>>> {
    let file = locate(root, path)?;
    stored_length(&file, path)?
        .map(|_| fs::read(&file).on("read", path))
        .transpose()
}

/// Like [`length`], and refuses a file past the size limit.
pub(super) fn stored_length(file: &Path, path: &str) -> Result<Option<u64>> {
    match length(file, path)? {
        Some(bytes) if bytes > MAX_FILE_BYTES => {
            let cause = format!("the file is larger than {} MiB", MAX_FILE_BYTES >> 20);
            Err(Error::refusal("LIMIT", cause, "move part of it elsewhere").about(path))
        }
        length => Ok(length),
    }
}

/// The length of `file`, or `None` if nothing is there. Only a regular file has one: opening a
/// named pipe would wait for ever.
pub(super) fn length(file: &Path, path: &str) -> Result<Option<u64>> {
    match fs::metadata(file) {
        Ok(meta) if meta.is_file() => Ok(Some(meta.len())),
        Ok(_) => Err(Error::refusal("PATH", "not a regular file", "move it away").about(path)),
        Err(error) if is_absence(&error) => Ok(None),
        Err(error) => Err(Error::io("read", path, error)),
    }
}

fn is_absence(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}

/// Removes a file, or a folder with all in it. What is not there counts as removed.
pub fn remove(path: &Path) -> Result<()> {
    let outcome = path
        .symlink_metadata()
        .and_then(|meta| match meta.is_dir() {
            true => fs::remove_dir_all(path),
            false => fs::remove_file(path),
        });
    match outcome {
        Err(error) if is_absence(&error) => Ok(()),
        outcome => outcome.on("remove", path),
    }
}

/// Makes `folder`, with a `.gitignore` that hides all of it.
pub fn hide_from_git(folder: &Path) -> io::Result<()> {
    let marker = folder.join(".gitignore");
    // A crash can leave it empty. Whatever else is there is not ours to open.
    if marker
        .symlink_metadata()
        .is_ok_and(|meta| !meta.is_file() || meta.len() > 0)
    {
        return Ok(());
    }
    fs::create_dir_all(folder)?;
    fs::write(marker, "*\n")
}

/// Replaces one file whole, so that no reader or crash sees half of it. Versioned files change
/// through a [`super::write::Transaction`] instead.
pub fn replace_file(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || {
        let folder = path.parent().unwrap_or(path);
        fs::create_dir_all(folder)?;
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(bytes)?;
        // Unlike `persist`, this replaces a file that a reader has open on Windows.
        fs::rename(file.into_temp_path(), path)
    };
    write().on("write", path)
}

/// Opens a file that exists only to be locked.
pub fn lock_file(path: &Path) -> io::Result<File> {
    if path.symlink_metadata().is_ok_and(|meta| !meta.is_file()) {
        fs::remove_file(path)?;
    }
    // Windows locks no file that is opened for appending alone.
    File::options()
        .create(true)
        .write(true)
        .truncate(false)
        .open(path)
}

/// A file that has been locked. The system frees it when its holder dies.
pub struct Held(pub File);

impl Drop for Held {
    fn drop(&mut self) {
        // Closing is not enough while a child that another thread forked shares the descriptor.
        let _ = self.0.unlock();
    }
}
