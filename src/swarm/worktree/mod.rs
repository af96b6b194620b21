//! A git worktree for each item: its record, and opening and closing it.
//!
//! Every step can be repeated, and the record says how far things got, so the remedy for a crash
//! is to make the same call again.

mod bundles;
mod merge;
mod submit;
mod verify;

use std::fs::{self, TryLockError};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

pub use submit::{Submission, Submitted};
pub use verify::Failure;

use crate::error::{Error, IoContext, Result};
use crate::work::id;
use crate::workspace::disk::{self, Held};
use crate::workspace::{Git, Workspace, paths};

/// Holds the records, wherever the worktrees are. It lies outside `cache/`.
const RECORDS: &str = ".spectackle/wt";

/// Lists the contexts of the workspace at a root.
pub type Contexts<'a> = &'a dyn Fn(&Path) -> Result<Vec<String>>;

/// How far a worktree has got.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Phase {
    Opening,
    Open,
    /// Its `.spectackle` files are set aside while git commits and merges.
    Merging,
    Conflict,
    Closing,
}

impl Phase {
    pub fn name(self) -> &'static str {
        ["opening", "open", "merging", "conflict", "closing"][self as usize]
    }
}

/// The record of one worktree.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Worktree {
    pub item: String,
    /// Who works in it; empty once its pick was given back.
    pub agent: String,
    pub phase: Phase,
    /// The checkout, relative to the main workspace.
    folder: String,
    /// Where the workspace lies within the repository.
    prefix: String,
    /// The branch that it started from and lands on, as `refs/heads/…`.
    base: String,
    /// The files that the last merge left in conflict.
    #[serde(default)]
    conflicts: Vec<String>,
    /// The root of the main workspace.
    #[serde(skip)]
    main: PathBuf,
}

/// Git in `dir`, without hooks: the only commands that run are those in `config.yaml`.
fn git(dir: &Path) -> Git {
    Git::new(dir).with_setting("core.hooksPath=/dev/null")
}

/// Takes the lock `name`, unless another call has it.
fn try_lock(main: &Path, name: &str) -> Result<Option<Held>> {
    let path = main.join(RECORDS).join(format!("{name}.lock"));
    let file = disk::lock_file(&path).on("lock", &path)?;
    match file.try_lock() {
        Ok(()) => Ok(Some(Held(file))),
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(error)) => Err(Error::io("lock", path, error)),
    }
}

impl Worktree {
    /// The worktrees of the main workspace `main`, by item.
    pub fn all(main: &Path) -> Vec<Self> {
        let entries = fs::read_dir(main.join(RECORDS))
            .into_iter()
            .flatten()
            .flatten();
        let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
        let mut all: Vec<_> = names
            .filter_map(|name| Self::of(main, name.strip_suffix(".json")?))
            .collect();
        all.sort_by(|a, b| a.item.cmp(&b.item));
        all
    }

    /// The worktree of the item with this whole ID.
    pub fn of(main: &Path, item: &str) -> Option<Self> {
        let bytes = disk::read_stored(main, &format!("{RECORDS}/{item}.json")).ok()??;
        let record: Self = serde_json::from_slice(&bytes).ok()?;
        let is_plain = |path: &str| {
            Path::new(path)
                .components()
                .all(|part| matches!(part, std::path::Component::Normal(_)))
        };
        let is_sound = id::is_whole(item)
            && record.item == item
            && paths::file_name(&record.folder) == item
            && is_plain(&record.folder)
            && is_plain(&record.prefix)
            && record.base.starts_with("refs/heads/");
        is_sound.then(|| Self {
            main: main.to_owned(),
            ..record
        })
    }

    /// A worktree for `item` that does not exist yet. Refused where git cannot make one.
    pub fn plan(main: &Workspace, item: &str) -> Result<Self> {
        let git = main.git();
        let prefix = git.text(&["rev-parse", "--show-prefix"])?;
        let refuse = |cause, remedy| Error::refusal("GIT", cause, remedy).about("work");
        if !git.has("HEAD")? {
            return Err(refuse(
                "the repository has no commit to start from",
                "commit once",
            ));
        }

        let folder = paths::join(&main.relative(&main.config().worktrees_dir)?, item);
        main.resolve(&folder)?;
        Ok(Self {
            item: item.to_owned(),
            agent: String::new(),
            phase: Phase::Opening,
            folder,
            prefix: prefix.trim_end_matches('/').to_owned(),
            base: git
                .branch()
                .ok_or_else(|| refuse("the main checkout is on no branch", "check one out"))?,
            conflicts: Vec::new(),
            main: main.root().to_owned(),
        })
    }

    fn top(&self) -> PathBuf {
        self.main.join(&self.folder)
    }

    /// The workspace's root within the worktree.
    pub fn root(&self) -> PathBuf {
        self.top().join(&self.prefix).components().collect()
    }

    pub fn branch(&self) -> String {
        format!("spectackle/{}", self.item)
    }

    /// Whether its files are there to be worked on.
    pub fn is_usable(&self) -> bool {
        self.may_hold_work() && self.top().join(".git").exists()
    }

    fn may_hold_work(&self) -> bool {
        !matches!(self.phase, Phase::Opening | Phase::Closing) && self.top().exists()
    }

    fn record_file(&self, ending: &str) -> PathBuf {
        self.main
            .join(RECORDS)
            .join(format!("{}.{ending}", self.item))
    }

    pub fn save(&self) -> Result<()> {
        disk::replace_file(
            &self.record_file("json"),
            &serde_json::to_vec(self).map_err(Error::internal)?,
        )
    }

    fn enter(&mut self, phase: Phase) -> Result<()> {
        self.phase = phase;
        self.save()
    }

    /// Keeps other calls away from this worktree, and reads its record again under that lock.
    pub fn lock(&mut self) -> Result<Held> {
        disk::hide_from_git(&disk::locate(&self.main, RECORDS)?).on("create", RECORDS)?;
        let held = try_lock(&self.main, &self.item)?.ok_or_else(|| {
            Error::refusal(
                "BUSY",
                "another call is at work on this worktree",
                "wait for it to end",
            )
            .about(&self.item)
        })?;
        match Self::of(&self.main, &self.item) {
            Some(current) => *self = current,
            None if self.phase != Phase::Opening => self.phase = Phase::Closing,
            None => {}
        }
        Ok(held)
    }

    /// Makes the checkout, with the main workspace's `.spectackle` files as they are now,
    /// committed or not. One that is already there is left alone. Tells whether it is new.
    pub fn open(&mut self, agent: &str, contexts: Contexts) -> Result<bool> {
        self.agent = agent.to_owned();
        if self.is_usable() {
            return self.save().map(|()| false);
        }
        let (top, branch) = (self.top(), self.branch());
        if self.may_hold_work() || (top.exists() && Self::of(&self.main, &self.item).is_none()) {
            let remedy = "save what you need from it, then delete it";
            return Err(
                Error::refusal("WORKTREE", "this folder is in the way", remedy)
                    .about(top.display()),
            );
        }
        self.enter(Phase::Opening)?;
        self.remove_checkout()?;
        let git = git(&self.main);
        if !git.has(&format!("refs/heads/{branch}"))? {
            git.text(&["branch", "--no-track", &branch, &self.base])?;
        }
        git.text(&[
            "worktree",
            "add",
            "--quiet",
            "--force",
            &self.folder,
            &branch,
        ])?;
        self.hide_checkout()?;
        self.receive_bundles(contexts)?;
        self.conflicts.clear();
        self.enter(Phase::Open).map(|()| true)
    }

    /// Keeps a checkout outside [`RECORDS`] out of the main one's `git status`.
    fn hide_checkout(&self) -> Result<()> {
        let folder = self.main.join(paths::parent(&self.folder));
        let entries = fs::read_dir(&folder).on("read", &folder)?.flatten();
        let mut names = entries.map(|entry| entry.file_name());
        if names.all(|name| name.to_str().is_some_and(id::is_whole)) {
            disk::hide_from_git(&folder).on("write", &folder)?;
        }
        Ok(())
    }

    fn remove_checkout(&self) -> Result<()> {
        let top = Workspace::open(&self.main)?.resolve(&self.folder)?;
        disk::remove(&top)?;
        // With the folder gone this only drops git's note of it, and fails if there is none.
        git(&self.main)
            .output(&["worktree", "remove", "--force", "--force", &self.folder])
            .map(drop)
    }

    /// Removes the checkout and the record. Returns the branch if it is kept, which it is while it
    /// holds commits that have not landed.
    pub fn close(mut self) -> Result<Option<String>> {
        self.enter(Phase::Closing)?;
        self.remove_checkout()?;
        let (git, branch) = (git(&self.main), self.branch());
        if git.succeeds(&["merge-base", "--is-ancestor", &branch, &self.base])? {
            git.text(&["branch", "--delete", "--force", &branch])?;
        }
        let is_kept = git.has(&format!("refs/heads/{branch}"))?;
        for file in ["bundles", "json", "lock"].map(|ending| self.record_file(ending)) {
            disk::remove(&file)?;
        }
        Ok(is_kept.then_some(branch))
    }
}
