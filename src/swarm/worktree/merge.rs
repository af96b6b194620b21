//! The git side of a submit: committing the code, and merging the base branch into it.

use std::time::{Duration, Instant};

use super::{Contexts, Phase, Worktree, git};
use crate::error::{Error, Result};
use crate::workspace::files::{bundle_path, split_bundle_path};
use crate::workspace::front_matter::refuse_conflicts;
use crate::workspace::{Git, disk, paths};

/// How long a git process that outlived a killed submit gets to end by itself.
const GRACE: Duration = Duration::from_secs(2);

impl Worktree {
    pub(super) fn git(&self) -> Git {
        git(&self.top())
    }

    fn is_merging(&self) -> Result<bool> {
        self.git().has("MERGE_HEAD")
    }

    fn unmerged(&self) -> Result<Vec<String>> {
        self.git()
            .fields(&["diff", "--name-only", "--diff-filter=U", "-z"])
    }

    /// Undoes what a killed submit left half done.
    pub fn repair(&mut self, contexts: Contexts) -> Result<()> {
        if self.phase != Phase::Merging || !self.is_usable() {
            return Ok(());
        }
        let lock = self.top().join(
            self.git()
                .text(&["rev-parse", "--git-path", "index.lock"])?,
        );
        let started = Instant::now();
        while lock.exists() && started.elapsed() < GRACE {
            std::thread::sleep(Duration::from_millis(20));
        }
        disk::remove(&lock)?;
        self.unpark(contexts)?;
        self.note_conflicts()
    }

    fn note_conflicts(&mut self) -> Result<()> {
        self.conflicts = self.unmerged()?;
        self.enter(if self.conflicts.is_empty() {
            Phase::Open
        } else {
            Phase::Conflict
        })
    }

    /// The files whose conflict still stands. Taking the markers out settles one. Where git left
    /// none, as in a deleted or a binary file, only `git add` or `git rm` does.
    pub(super) fn unresolved(&self) -> Result<Vec<String>> {
        let mut files = [self.unmerged()?, self.conflicts.clone()].concat();
        files.sort();
        files.dedup();
        let stages = self.git().fields(&["ls-files", "--unmerged", "-z"])?;
        files.retain(|file| {
            let bytes = disk::read_stored(&self.top(), file)
                .ok()
                .flatten()
                .unwrap_or_default();
            let is_side = |stage: &&String| {
                [" 2\t", " 3\t"]
                    .iter()
                    .any(|side| stage.ends_with(&format!("{side}{file}")))
            };
            let has_no_markers = match stages.iter().filter(is_side).count() {
                0 => false,
                sides => sides == 1 || bytes.contains(&0),
            };
            has_no_markers || refuse_conflicts(file, &String::from_utf8_lossy(&bytes)).is_err()
        });
        Ok(files)
    }

    /// What closing the worktree would destroy: uncommitted code, and changes to rules.
    pub fn unsaved(&self, contexts: Contexts) -> Result<Vec<String>> {
        if !self.is_usable() {
            return Ok(Vec::from_iter(
                self.may_hold_work().then(|| self.folder.clone()),
            ));
        }
        let kept = self.kept()?;
        let own = self.own_bundles(&kept, contexts)?;
        let mut files = self.uncommitted_code(&[own.dirs(), kept.base.dirs()].concat())?;
        let stray =
            self.git()
                .text(&["rev-list", "--max-count=1", "HEAD", "--not", "--branches"])?;
        files.extend(
            (!stray.is_empty()).then(|| format!("the commit {stray:.12}, which is on no branch")),
        );
        // Anchors and journals change by themselves, whenever `check` heals.
        let is_written = |path: &&String| !path.ends_with(".tsv") && !path.ends_with(".ndjson");
        files.extend(own.changed_from(&kept.base).filter(is_written).cloned());
        Ok(files)
    }

    /// The changed and the new files, but for those of the contexts `dirs`.
    pub(super) fn uncommitted_code(&self, dirs: &[String]) -> Result<Vec<String>> {
        let status = [
            "status",
            "--porcelain",
            "--untracked-files=all",
            "--no-renames",
            "-z",
        ];
        let is_bundle = |path: &str| {
            let bundle = paths::below(path, &self.prefix).and_then(split_bundle_path);
            bundle.is_some_and(|(dir, _)| dirs.iter().any(|known| known == dir))
        };
        let entries = self.git().fields(&status)?;
        let files = entries.iter().filter_map(|entry| entry.get(3..));
        Ok(files
            .filter(|path| !is_bundle(path))
            .map(str::to_owned)
            .collect())
    }

    /// Commits the code and merges the base branch. Tells whether that brought anything; the
    /// phase tells of a conflict.
    pub(super) fn commit_and_merge(&mut self, message: &str, contexts: Contexts) -> Result<bool> {
        if self.git().branch() != Some(format!("refs/heads/{}", self.branch())) {
            let remedy = format!("bring your work onto {} and check that out", self.branch());
            return Err(
                Error::refusal("GIT", "the worktree has left its branch", remedy).about(&self.item),
            );
        }
        self.enter(Phase::Merging)?;
        let merged = self.park(contexts).and_then(|dirs| {
            self.commit_code(message, &dirs)?;
            let brought = self.merge_base_branch()?;
            self.unpark_onto_main(contexts).map(|()| brought)
        });
        self.unpark(contexts)?;
        self.note_conflicts()?;
        merged
    }

    /// Commits everything, with the files of the contexts `dirs` as the base branch gave them, so
    /// that the branch changes none of them.
    fn commit_code(&self, message: &str, dirs: &[String]) -> Result<()> {
        let (git, is_merging) = (git(&self.root()), self.is_merging()?);
        let source = match is_merging {
            true => "MERGE_HEAD".to_owned(),
            false => git.text(&["merge-base", "HEAD", &self.base])?,
        };
        let folders: Vec<_> = dirs.iter().map(|dir| bundle_path(dir, "")).collect();
        let list = [
            "--literal-pathspecs",
            "ls-tree",
            "-r",
            "--name-only",
            "-z",
            &source,
            "--",
        ];
        let mut tracked = git.fields(
            &list
                .into_iter()
                .chain(folders.iter().map(String::as_str))
                .collect::<Vec<_>>(),
        )?;
        tracked.retain(|path| split_bundle_path(path).is_some());
        for files in tracked.chunks(100) {
            let restore = ["--literal-pathspecs", "checkout", "--quiet", &source, "--"];
            git.text(
                &restore
                    .into_iter()
                    .chain(files.iter().map(String::as_str))
                    .collect::<Vec<_>>(),
            )?;
        }
        let git = self.git();
        git.text(&["add", "--all"])?;
        if is_merging {
            git.text(&["commit", "--quiet", "--no-edit", "--cleanup=strip"])?;
        } else if !git.succeeds(&["diff", "--cached", "--quiet"])? {
            git.text(&["commit", "--quiet", "--message", message])?;
        }
        Ok(())
    }

    fn merge_base_branch(&self) -> Result<bool> {
        let git = self.git();
        if git.succeeds(&["merge-base", "--is-ancestor", &self.base, "HEAD"])? {
            return Ok(false);
        }
        let merge = [
            "merge",
            "--quiet",
            "--ff",
            "--commit",
            "--no-edit",
            "--no-squash",
            "--no-rerere-autoupdate",
            &self.base,
        ];
        match git.text(&merge) {
            Err(error) if self.unmerged()?.is_empty() => Err(error),
            _ => Ok(true),
        }
    }
}
