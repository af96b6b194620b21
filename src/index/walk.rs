//! Lists the source files and the context folders of a tree.

use std::fs::{self, DirEntry, Metadata};
use std::io::{self, ErrorKind};
use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use parking_lot::Mutex;
use rayon::prelude::*;

use super::checkouts::{GIT, is_linked_worktree};
use super::ignores::{IGNORE_FILE, Ignores};
use super::manifest::Skip;
use super::watch::Watcher;
use crate::error::{IoContext, Result};
use crate::workspace::stamp::Stamp;
use crate::workspace::{STATE_DIR, Workspace, paths};

/// Whether a folder of this name is never entered.
pub(super) fn is_left_out(name: &str) -> bool {
    name.starts_with('.') || matches!(name, "testdata" | "node_modules")
}

/// A source file, or a folder that could not be read.
#[derive(Clone)]
pub(super) struct Found {
    pub path: String,
    pub size: u64,
    pub stamp: Stamp,
    /// Set if the metadata alone rules it out.
    pub skip: Option<Skip>,
}

impl Found {
    /// `None` if it has gone, or is a link. `now` is a time before the metadata was read.
    pub fn new(
        path: String,
        meta: io::Result<Metadata>,
        limit: u64,
        now: SystemTime,
    ) -> Option<Self> {
        match meta {
            Err(error) => Self::unreadable(path, &error),
            Ok(meta) if meta.is_symlink() => None,
            Ok(meta) if !meta.is_file() => Some(Self::skipped(path, Skip::NotRegular)),
            Ok(meta) if meta.len() > limit => Some(Self::skipped(path, Skip::TooLarge { limit })),
            Ok(meta) => Some(Self {
                path,
                size: meta.len(),
                stamp: Stamp::of(&meta, now),
                skip: None,
            }),
        }
    }

    fn skipped(path: String, reason: Skip) -> Self {
        Self {
            path,
            size: 0,
            stamp: Stamp::default(),
            skip: Some(reason),
        }
    }

    fn unreadable(path: String, error: &io::Error) -> Option<Self> {
        reason_for(error).map(|reason| Self::skipped(path, reason))
    }
}

/// `None` if the error says that the file is no longer there.
pub(super) fn reason_for(error: &io::Error) -> Option<Skip> {
    let is_gone = matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory);
    (!is_gone).then(|| Skip::Unreadable(error.kind().to_string()))
}

/// Each list is sorted by path.
pub(super) struct Listing {
    pub files: Vec<Found>,
    pub contexts: Arc<[String]>,
}

impl Listing {
    /// Takes new stamps of the `touched` files. `None` if one is new or gone, so that it takes a walk.
    pub fn restamped(mut self, workspace: &Workspace, touched: &[String]) -> Option<Self> {
        for path in touched {
            match self.files.binary_search_by(|found| found.path.cmp(path)) {
                Ok(place) if self.files[place].skip == Some(Skip::BadName) => return None,
                Ok(place) => {
                    self.files[place] = Found {
                        skip: None,
                        stamp: Stamp::default(),
                        ..self.files[place].clone()
                    }
                }
                Err(_) => return None,
            }
        }
        // Files that had not settled last time get their stamp now, too.
        let now = SystemTime::now();
        for found in self
            .files
            .iter_mut()
            .filter(|found| found.skip.is_none() && found.stamp == Stamp::default())
        {
            let meta = workspace.root().join(&found.path).symlink_metadata();
            *found = Found::new(
                found.path.clone(),
                meta,
                workspace.config().max_file_size,
                now,
            )?;
        }
        Some(self)
    }
}

struct Walk<'a> {
    workspace: &'a Workspace,
    claims: &'a (dyn Fn(&str) -> bool + Sync),
    watcher: Option<&'a Watcher>,
    started: SystemTime,
    contexts: Mutex<Vec<String>>,
}

/// A folder is watched before it is read, so that no change falls between the two.
pub(super) fn walk(
    workspace: &Workspace,
    claims: &(dyn Fn(&str) -> bool + Sync),
    watcher: Option<&Watcher>,
) -> Result<Listing> {
    let walk = Walk::new(workspace, claims, watcher);
    let ignores = Ignores::around(workspace.root(), &|file| walk.depends_on(file));
    let mut files = walk
        .folder("", ignores)
        .on("read the folder", workspace.root())?;
    // Two names that are not UTF-8 can be shown alike.
    files.dedup_by(|a, b| a.path == b.path);
    let mut contexts = walk.contexts.into_inner();
    contexts.sort_unstable();
    Ok(Listing {
        files,
        contexts: contexts.into(),
    })
}

/// Whether a walk would get to this root-relative path, which need not exist or be a source file.
pub fn is_walked(workspace: &Workspace, path: &str, is_folder: bool) -> bool {
    let walk = Walk::new(workspace, &|_| true, None);
    let reach = |ignores: Option<Ignores>, part: &str| {
        let absolute = workspace.root().join(part);
        if part.is_empty() {
            return walk.enter(&absolute, ignores, |name| absolute.join(name).exists());
        }
        if absolute.is_symlink() || !walk.takes(part, is_folder || part != path, ignores.as_ref()) {
            return None;
        }
        walk.enter(&absolute, walk.below(ignores.as_ref(), part), |name| {
            absolute.join(name).exists()
        })
    };
    paths::spine(path)
        .try_fold(Ignores::around(workspace.root(), &|_| {}), reach)
        .is_some()
}

enum Child {
    Found(Found),
    /// Its path ends in `/`, so that it sorts as its files do.
    Folder(String),
}

impl Child {
    fn path(&self) -> &str {
        match self {
            Self::Found(Found { path, .. }) | Self::Folder(path) => path,
        }
    }
}

impl<'a> Walk<'a> {
    fn new(
        workspace: &'a Workspace,
        claims: &'a (dyn Fn(&str) -> bool + Sync),
        watcher: Option<&'a Watcher>,
    ) -> Self {
        Self {
            workspace,
            claims,
            watcher,
            started: SystemTime::now(),
            contexts: Mutex::new(vec![String::new()]),
        }
    }

    fn depends_on(&self, file: &Path) {
        if let Some(watcher) = self.watcher {
            watcher.watch_setting(file);
        }
    }

    /// What is ignored in a folder, given what it holds. `None` if it is another worktree.
    fn enter(
        &self,
        folder: &Path,
        mut ignores: Option<Ignores>,
        holds: impl Fn(&str) -> bool,
    ) -> Option<Option<Ignores>> {
        if holds(GIT) {
            if folder != self.workspace.root() && is_linked_worktree(folder) {
                return None;
            }
            ignores = Some(Ignores::of_repository(folder, &|file| {
                self.depends_on(file)
            }));
        }
        if holds(IGNORE_FILE) {
            ignores = ignores.map(|outer| outer.with_file_in(folder));
        }
        Some(ignores)
    }

    fn below(&self, ignores: Option<&Ignores>, folder: &str) -> Option<Ignores> {
        ignores.map(|ignores| ignores.below(&self.workspace.root().join(folder)))
    }

    fn takes(&self, path: &str, is_folder: bool, ignores: Option<&Ignores>) -> bool {
        let covers = |ignores: &Ignores| {
            ignores.covers(&self.workspace.root().join(path), is_folder, &|file| {
                self.depends_on(file)
            })
        };
        let is_wanted = if is_folder {
            !is_left_out(paths::file_name(path))
        } else {
            (self.claims)(path)
        };
        is_wanted && !self.workspace.config().ignores(path) && !ignores.is_some_and(covers)
    }

    fn folder(&self, path: &str, ignores: Option<Ignores>) -> io::Result<Vec<Found>> {
        let absolute = self.workspace.root().join(path);
        if let Some(watcher) = self.watcher {
            watcher.watch_folder(&absolute);
        }
        let entries =
            fs::read_dir(&absolute)?.map(|entry| entry.map(|entry| (entry.file_name(), entry)));
        let entries = entries.collect::<io::Result<Vec<_>>>()?;
        let holds = |wanted: &str| entries.iter().any(|(name, _)| name == wanted);
        let Some(ignores) = self.enter(&absolute, ignores, holds) else {
            return Ok(Vec::new());
        };
        // Consuming the entries closes the folder, so a deep tree holds few descriptors.
        let child = |(name, entry): (std::ffi::OsString, DirEntry)| {
            self.child(path, &name, &entry, ignores.as_ref())
        };
        let mut children: Vec<Child> = entries.into_iter().filter_map(child).collect();
        children.sort_unstable_by(|a, b| a.path().cmp(b.path()));

        let folders: Vec<&str> = children
            .iter()
            .filter(|child| matches!(child, Child::Folder(_)))
            .map(Child::path)
            .collect();
        let below = folders.into_par_iter().map(|folder| {
            let path = folder.trim_end_matches('/');
            let listed = self.folder(path, self.below(ignores.as_ref(), path));
            listed.unwrap_or_else(|error| {
                Found::unreadable(folder.to_owned(), &error)
                    .into_iter()
                    .collect()
            })
        });
        let mut below = below.collect::<Vec<_>>().into_iter();
        let mut files = Vec::with_capacity(
            children.len() + below.as_slice().iter().map(Vec::len).sum::<usize>(),
        );
        for child in children {
            match child {
                Child::Found(found) => files.push(found),
                Child::Folder(_) => files.extend(below.next().into_iter().flatten()),
            }
        }
        Ok(files)
    }

    fn child(
        &self,
        folder: &str,
        name: &std::ffi::OsStr,
        entry: &DirEntry,
        ignores: Option<&Ignores>,
    ) -> Option<Child> {
        let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
        let shown = name.to_string_lossy();
        if is_folder && name == STATE_DIR && !folder.is_empty() {
            self.contexts.lock().push(folder.to_owned());
        }
        let path = paths::join(folder, &shown);
        if !self.takes(&path, is_folder, ignores) {
            return None;
        }
        if name.to_str().is_none() {
            Some(Child::Found(Found::skipped(path, Skip::BadName)))
        } else if is_folder {
            Some(Child::Folder(path + "/"))
        } else {
            Found::new(
                path,
                entry.metadata(),
                self.workspace.config().max_file_size,
                self.started,
            )
            .map(Child::Found)
        }
    }
}
