//! Lands a worktree: verify, commit, merge, verify again, fast-forward, replay.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use super::verify::{self, Failure};
use super::{Contexts, Phase, Worktree, git, try_lock};
use crate::error::{Error, Result};
use crate::swarm::{Coord, Home, Report};
use crate::work::{Item, Ledger, Receipt, State};
use crate::workspace::Workspace;
use crate::workspace::disk::Held;
use crate::workspace::journal::Event;
use crate::workspace::write::Transaction;

/// How often the base branch may move under one submit, by commits that take no lock.
const ATTEMPTS: usize = 3;

/// One call of `submit`.
pub struct Submission<'a> {
    pub main: &'a Workspace,
    pub agent: &'a str,
    pub item: &'a Item,
    pub report: &'a Report<'a>,
    pub contexts: Contexts<'a>,
}

/// How a submit ended. Unless it landed, the worktree is as the agent needs it to go on.
pub enum Submitted {
    Landed {
        commit: String,
        receipt: Box<Receipt>,
        /// The files that changed in the worktree meanwhile.
        left_over: Vec<String>,
    },
    Failed(Failure),
    Conflict(Vec<String>),
}

impl Submission<'_> {
    /// The caller holds the worktree's lock, and closes the worktree once it has landed.
    pub fn run(&self, worktree: &mut Worktree) -> Result<Submitted> {
        let settings = &self.main.config().swarm;
        let pause = Duration::from_millis(settings.lease_ttl.min(settings.agent_ttl).min(90) * 300);
        let (home, agent) = (Home::of(self.main.root()), self.agent);
        let (running, stopped) = mpsc::channel::<()>();
        std::thread::scope(|scope| {
            // A long test run must not make the agent look gone.
            scope.spawn(move || {
                while stopped.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
                    let _ = Coord::open(&home).and_then(|coord| coord.beat(agent));
                }
            });
            let outcome = self.steps(worktree);
            drop(running);
            outcome
        })
    }

    fn steps(&self, worktree: &mut Worktree) -> Result<Submitted> {
        worktree.repair(self.contexts)?;
        let unresolved = worktree.unresolved()?;
        if !unresolved.is_empty() {
            return Ok(Submitted::Conflict(unresolved));
        }
        // What would be refused at the end is refused before any command runs.
        self.require_base_branch(worktree)?;
        drop(self.staged(worktree)?);
        let verify =
            |worktree: &Worktree| verify::run(&self.main.config().verify, &worktree.root());
        if let Some(failure) = verify(worktree)? {
            return Ok(Submitted::Failed(failure));
        }
        let _turn = self.wait_for_turn()?;
        let message = format!(
            "{}\n\n{}\n\nItem: {}",
            self.item.title, self.report.note, self.item.id
        );
        for _ in 0..ATTEMPTS {
            let brought_changes = worktree.commit_and_merge(&message, self.contexts)?;
            if worktree.phase == Phase::Conflict {
                return Ok(Submitted::Conflict(worktree.conflicts.clone()));
            }
            if brought_changes && let Some(failure) = verify(worktree)? {
                return Ok(Submitted::Failed(failure));
            }
            if let Some(landed) = self.land(worktree)? {
                return Ok(landed);
            }
        }
        Err(
            Error::refusal("GIT", "the base branch keeps moving", "submit again")
                .about(&self.item.id),
        )
    }

    /// Submits merge and land one at a time, so that what was verified is what lands.
    fn wait_for_turn(&self) -> Result<Held> {
        loop {
            match try_lock(self.main.root(), "integrate")? {
                Some(held) => return Ok(held),
                None => std::thread::sleep(Duration::from_millis(20)),
            }
        }
    }

    fn require_base_branch(&self, worktree: &Worktree) -> Result<()> {
        if self.main.git().branch().as_ref() == Some(&worktree.base) {
            return Ok(());
        }
        let name = worktree.base.trim_start_matches("refs/heads/");
        let cause = format!("the main checkout has left {name}, where this work started");
        Err(Error::refusal(
            "GIT",
            cause,
            format!("check out {name} there, and submit again"),
        )
        .about(&self.item.id))
    }

    /// The main workspace under its lock, with the worktree's rules replayed and the guards passed.
    fn staged(&self, worktree: &Worktree) -> Result<Ledger> {
        let kept = worktree.kept()?;
        let own = worktree.own_bundles(&kept, self.contexts)?;
        let mut tx = Transaction::begin(self.main.root(), &(self.contexts)(self.main.root())?)?;
        tx.set_agent(self.agent);
        own.replay(&kept.base, &mut tx)?;
        let mut ledger = Ledger::open(tx, self.main.config())?;
        if !ledger
            .board()
            .state(&self.item.id)
            .is_some_and(State::is_finished)
        {
            ledger.shift(&self.item.id, State::Done, self.report.note)?;
        }
        Ok(ledger)
    }

    /// `None` if the base branch has moved since the merge.
    fn land(&self, worktree: &Worktree) -> Result<Option<Submitted>> {
        let mut ledger = self.staged(worktree)?;
        self.require_base_branch(worktree)?;
        let (git, commit) = (git(self.main.root()), worktree.git().commit("HEAD")?);
        if !git.succeeds(&["merge-base", "--is-ancestor", "HEAD", &commit])? {
            return Ok(None);
        }
        let files = git.fields(&[
            "diff",
            "--name-only",
            "--no-renames",
            "--relative",
            "-z",
            "HEAD",
            &commit,
        ])?;
        let forward = [
            "merge",
            "--quiet",
            "--ff-only",
            "--no-squash",
            "--no-autostash",
            "--no-overwrite-ignore",
            &commit,
        ];
        git.text(&forward).map_err(|error| {
            let remedy =
                "settle that in the main checkout, by a commit or a stash, then submit again";
            Error::refusal("MAIN", error.cause, remedy).about(&self.item.id)
        })?;
        let is_this = |event: &std::sync::Arc<Event>| {
            event.kind() == "submit" && event.text("commit") == commit
        };
        if !ledger.board().history(&self.item.id).iter().any(is_this) {
            let mut report = self.report.clone();
            if report.files.is_empty() {
                report.files = files.iter().map(String::as_str).collect();
            }
            report
                .commands
                .extend(self.main.config().verify.iter().map(String::as_str));
            report.record(&mut ledger, self.item)?;
            ledger.record(
                self.item,
                Event::new("submit").with("commit", commit.as_str()),
            )?;
        }
        let receipt = Box::new(ledger.commit()?);
        let left_over = worktree.uncommitted_code(
            &[
                (self.contexts)(&worktree.root())?,
                worktree.kept()?.base.dirs(),
            ]
            .concat(),
        )?;
        Ok(Some(Submitted::Landed {
            commit,
            receipt,
            left_over,
        }))
    }
}
