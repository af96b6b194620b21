//! The undo log: what a commit is about to change, kept until it has changed all of it.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use bitcode::{Decode, Encode};
use xxhash_rust::xxh3::xxh3_128;

use crate::error::{Error, IoContext, Result};
use crate::workspace::disk::{hide_from_git, locate, read_stored, stored_length};
use crate::workspace::files::Change;

/// Exists only during a commit or after a crash. It lies outside `cache/`, which may be deleted.
pub(super) const PENDING_DIR: &str = ".spectackle/pending";
const LOG: &str = ".spectackle/pending/undo";
const SCRATCH: &str = ".spectackle/pending/scratch";

#[derive(Encode, Decode)]
enum Undo {
    /// `None` stands for a missing file.
    Replace {
        before: Option<Vec<u8>>,
        after_hash: Option<u128>,
    },
    Append {
        length: Option<u64>,
        added: Vec<u8>,
    },
}

/// How far the change to one file got.
#[derive(Default)]
struct Progress {
    unfinished: bool,
    /// Takes back what was done. A file that someone has edited since is left alone.
    reversal: Option<Change>,
}

impl Undo {
    fn progress(self, current: Option<Vec<u8>>) -> Progress {
        match self {
            Self::Replace { before, .. } if before == current => Progress {
                unfinished: true,
                reversal: None,
            },
            Self::Replace { before, after_hash } => Progress {
                unfinished: false,
                reversal: (after_hash == current.as_deref().map(xxh3_128))
                    .then(|| before.map_or(Change::Remove, Change::Replace)),
            },
            Self::Append { length, added } => {
                let Some(bytes) = current else {
                    return Progress {
                        unfinished: length.is_none(),
                        reversal: None,
                    };
                };
                match bytes.split_at_checked(length.unwrap_or(0) as usize) {
                    Some((before, tail)) if added.starts_with(tail) => Progress {
                        unfinished: tail.len() < added.len(),
                        reversal: Some(
                            length.map_or(Change::Remove, |_| Change::Replace(before.to_vec())),
                        ),
                    },
                    _ => Progress::default(),
                }
            }
        }
    }
}

/// Records how to take back `changes`, before the first is made.
pub(super) fn record(root: &Path, changes: &[(String, Change)]) -> Result<()> {
    let mut log = Vec::new();
    for (path, change) in changes {
        let undo = match change {
            Change::Replace(bytes) => Undo::Replace {
                before: read_stored(root, path)?,
                after_hash: Some(xxh3_128(bytes)),
            },
            Change::Remove => Undo::Replace {
                before: read_stored(root, path)?,
                after_hash: None,
            },
            Change::Append(added) => Undo::Append {
                length: stored_length(&locate(root, path)?, path)?,
                added: added.clone(),
            },
        };
        log.push((path.clone(), undo));
    }
    hide_from_git(&locate(root, PENDING_DIR)?).on("write", PENDING_DIR)?;
    let scratch = locate(root, SCRATCH)?;
    fs::write(&scratch, bitcode::encode(&log))
        .and_then(|()| fs::rename(&scratch, root.join(LOG)))
        .on("write", LOG)
}

/// The changes that take back an interrupted commit: none if it had reached every file.
pub(in crate::workspace) fn pending(root: &Path) -> Result<Vec<(String, Change)>> {
    // The log appears whole or not at all; only a power cut can leave it empty.
    let Some(bytes) = read_stored(root, LOG)?.filter(|bytes| !bytes.is_empty()) else {
        return Ok(Vec::new());
    };
    let log: Vec<(String, Undo)> = bitcode::decode(&bytes).map_err(|_| {
        Error::refusal(
            "WRITE",
            "the record of an interrupted write cannot be read",
            format!("review the .spectackle folders with `git diff`, then delete {PENDING_DIR}"),
        )
        .about(LOG)
    })?;
    let mut unfinished = false;
    let mut reversals = Vec::new();
    for (path, undo) in log {
        let progress = undo.progress(read_stored(root, &path)?);
        unfinished |= progress.unfinished;
        reversals.extend(progress.reversal.map(|change| (path, change)));
    }
    Ok(if unfinished { reversals } else { Vec::new() })
}

/// Takes back an interrupted commit. It may itself be interrupted and run again.
pub(super) fn recover(root: &Path) -> Result<()> {
    if !locate(root, PENDING_DIR)?.exists() {
        return Ok(());
    }
    for (path, change) in pending(root)? {
        apply(root, &path, &change)?;
    }
    forget(root)
}

pub(super) fn forget(root: &Path) -> Result<()> {
    // The log goes before the `.gitignore` that hides it.
    let _ = fs::remove_file(root.join(LOG));
    fs::remove_dir_all(root.join(PENDING_DIR)).on("write", PENDING_DIR)
}

pub(super) fn apply(root: &Path, path: &str, change: &Change) -> Result<()> {
    let file = locate(root, path)?;
    let make_parent = || fs::create_dir_all(file.parent().unwrap_or(root));
    match change {
        Change::Remove => fs::remove_file(&file),
        Change::Replace(bytes) => {
            let scratch = locate(root, SCRATCH)?;
            make_parent().and_then(|()| replace(&scratch, &file, bytes))
        }
        Change::Append(added) => make_parent().and_then(|()| {
            File::options()
                .create(true)
                .append(true)
                .open(&file)?
                .write_all(added)
        }),
    }
    .on("write", path)
}

fn replace(scratch: &Path, file: &Path, bytes: &[u8]) -> io::Result<()> {
    let _ = fs::remove_file(scratch);
    let mut out = File::create_new(scratch)?;
    out.write_all(bytes)?;
    if let Ok(old) = fs::metadata(file) {
        out.set_permissions(old.permissions())?;
        // Else a power cut could trade the old content for an empty file.
        out.sync_data()?;
    }
    drop(out);
    fs::rename(scratch, file)
}
