//! The `.spectackle` files of a worktree. Git never merges them: they are copied in from the main
//! workspace, set aside while git works, and their changes are replayed rule by rule.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use bitcode::{Decode, Encode};

use super::{Contexts, Worktree};
use crate::error::{Error, IoContext, Result};
use crate::rules;
use crate::workspace::files::{Snapshot, bundle_path, split_bundle_path};
use crate::workspace::write::Transaction;
use crate::workspace::{Workspace, disk, journal};

/// The files that lie directly in the `.spectackle` folders of a workspace's contexts.
#[derive(Debug, Clone, Default, PartialEq, Encode, Decode)]
pub(super) struct Bundles(BTreeMap<String, Vec<u8>>);

/// What is kept beside a worktree's record, in one file so that it changes in one step.
#[derive(Default, Encode, Decode)]
pub(super) struct Kept {
    /// The main workspace's files, as the worktree last received them.
    pub base: Bundles,
    /// The worktree's own, while they are set aside.
    pub parked: Option<Bundles>,
}

impl Bundles {
    pub fn read(files: &Snapshot) -> Result<Self> {
        let mut bundles = Self::default();
        for dir in files.contexts() {
            let entries = fs::read_dir(files.root().join(bundle_path(dir, "")))
                .into_iter()
                .flatten()
                .flatten();
            let regular =
                entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_file()));
            for name in regular.filter_map(|entry| entry.file_name().into_string().ok()) {
                let path = bundle_path(dir, &name);
                bundles
                    .0
                    .extend(files.read(&path)?.map(|bytes| (path, bytes)));
            }
        }
        Ok(bundles)
    }

    pub fn dirs(&self) -> Vec<String> {
        let dirs: BTreeSet<_> = self
            .0
            .keys()
            .filter_map(|path| Some(split_bundle_path(path)?.0))
            .collect();
        dirs.into_iter().map(str::to_owned).collect()
    }

    /// Makes these the only files in the contexts `dirs` and their own at `root`.
    pub fn install(&self, root: &Path, dirs: &[String]) -> Result<()> {
        fs::create_dir_all(root).on("create", root)?;
        let workspace = Workspace::open(root)?;
        let lock = Transaction::begin(root, &[dirs, &self.dirs()].concat())?;
        let present = Self::read(&lock)?;
        for path in present.0.keys().filter(|path| !self.0.contains_key(*path)) {
            disk::remove(&workspace.resolve(path)?)?;
        }
        let mut changed = self
            .0
            .iter()
            .filter(|(path, bytes)| present.0.get(*path) != Some(bytes));
        changed.try_for_each(|(path, bytes)| disk::replace_file(&workspace.resolve(path)?, bytes))
    }

    /// The files in which these differ from `base`.
    pub fn changed_from<'a>(&'a self, base: &'a Self) -> impl Iterator<Item = &'a String> {
        let paths: BTreeSet<_> = self.0.keys().chain(base.0.keys()).collect();
        paths
            .into_iter()
            .filter(|path| self.0.get(*path) != base.0.get(*path))
    }

    /// Stages in `tx` what these have changed since `base`. A change that cannot be replayed is
    /// refused, and so never dropped.
    pub fn replay(&self, base: &Self, tx: &mut Transaction) -> Result<()> {
        let mut changed = self.changed_from(base).peekable();
        if changed.peek().is_none() {
            return Ok(());
        }
        for path in changed {
            let name = split_bundle_path(path).map_or("", |(_, name)| name);
            let is_replayed = [rules::spec::FILE_NAME, journal::FILE_NAME, ".gitattributes"]
                .contains(&name)
                || path == rules::anchors::PATH;
            let mine = self.0.get(path);
            if !is_replayed && mine.is_some() && mine != tx.read(path)?.as_ref() {
                let cause =
                    "the worktree changed or moved this file, and only rules are carried over";
                let remedy = "make the change in the main checkout, then delete the file here";
                return Err(Error::refusal("REPLAY", cause, remedy).about(path));
            }
        }
        let scratch = tempfile::tempdir().on("create", std::env::temp_dir())?;
        self.install(scratch.path(), &[])?;
        let side = Snapshot::open(scratch.path(), &[self.dirs(), base.dirs()].concat())?;
        rules::replay(tx, &side, |path| {
            Ok(base
                .0
                .get(path)
                .map(|bytes| String::from_utf8_lossy(bytes).into_owned()))
        })
    }
}

impl Worktree {
    pub(super) fn kept(&self) -> Result<Kept> {
        let file = self.record_file("bundles");
        let bytes = fs::read(&file).on("read", &file)?;
        bitcode::decode(&bytes).map_err(|_| {
            let remedy = "copy your changes out, then `work op=abort force=true`";
            Error::refusal("WORKTREE", "this record is damaged", remedy).about(file.display())
        })
    }

    fn keep(&self, kept: &Kept) -> Result<()> {
        disk::replace_file(&self.record_file("bundles"), &bitcode::encode(kept))
    }

    /// The worktree's files as they are now.
    pub(super) fn own_bundles(&self, kept: &Kept, contexts: Contexts) -> Result<Bundles> {
        let dirs = [contexts(&self.root())?, kept.base.dirs()].concat();
        Bundles::read(&Snapshot::open(&self.root(), &dirs)?)
    }

    pub(super) fn receive_bundles(&self, contexts: Contexts) -> Result<()> {
        let dirs = contexts(&self.main)?;
        let base = Bundles::read(&Snapshot::open(&self.main, &dirs)?)?;
        base.install(&self.root(), &dirs)?;
        self.keep(&Kept { base, parked: None })
    }

    /// Sets the worktree's files aside and removes them. Returns the contexts concerned.
    pub(super) fn park(&self, contexts: Contexts) -> Result<Vec<String>> {
        let mut kept = self.kept()?;
        let own = self.own_bundles(&kept, contexts)?;
        let dirs = [own.dirs(), kept.base.dirs()].concat();
        kept.parked = Some(own);
        self.keep(&kept)?;
        Bundles::default().install(&self.root(), &dirs)?;
        Ok(dirs)
    }

    /// Puts the files that were set aside back as they were.
    pub(super) fn unpark(&self, contexts: Contexts) -> Result<()> {
        let mut kept = self.kept()?;
        let Some(parked) = kept.parked.take() else {
            return Ok(());
        };
        parked.install(
            &self.root(),
            &[contexts(&self.main)?, kept.base.dirs()].concat(),
        )?;
        self.keep(&kept)
    }

    /// Puts the changes that were set aside on top of what the main workspace has by now.
    pub(super) fn unpark_onto_main(&self, contexts: Contexts) -> Result<()> {
        let Kept {
            base: earlier,
            parked,
        } = self.kept()?;
        let parked = parked.unwrap_or_default();
        let base = Bundles::read(&Snapshot::open(&self.main, &contexts(&self.main)?)?)?;
        let dirs = [parked.dirs(), earlier.dirs(), base.dirs()].concat();
        base.install(&self.root(), &dirs)?;
        let mut tx = Transaction::begin(&self.root(), &dirs)?;
        parked.replay(&earlier, &mut tx)?;
        tx.commit()?;
        self.keep(&Kept { base, parked: None })
    }
}
