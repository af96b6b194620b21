//! Where and for whom a call runs.

use std::path::{Path, PathBuf};
use std::sync::{LazyLock, OnceLock};

use crate::error::{Error, Result};
use crate::swarm::Home;
use crate::swarm::worktree::{Phase, Worktree};
use crate::tools::{Call, Record};
use crate::workspace::Workspace;

/// Starts the name of an agent that gave none.
pub(super) const UNNAMED: &str = "unnamed-";

pub(super) static PROCESS_NAME: LazyLock<String> =
    LazyLock::new(|| format!("{UNNAMED}{:08x}", fastrand::u32(..)));

/// The main checkout of the call's workspace.
pub fn home(call: &Call) -> Home {
    call.state::<OnceLock<Home>>()
        .get_or_init(|| Home::of(call.workspace().root()))
        .clone()
}

/// The item's worktree that the call runs in, if it does.
pub fn own_worktree(call: &Call) -> Option<Worktree> {
    let (home, root) = (home(call), call.workspace().root());
    let item = root
        .strip_prefix(&home.root)
        .ok()?
        .iter()
        .find_map(|part| Worktree::of(&home.root, part.to_str()?));
    item.filter(|worktree| worktree.root() == root)
}

/// Who calls. Without a name, it is the agent of the worktree that the process was started in, or
/// else the process itself, unless that serves many.
pub(super) fn agent(call: &Call) -> Option<String> {
    let started_in = || {
        let start = call.at(call.service.root().ok()?).ok()?;
        own_worktree(&start)
            .map(|worktree| worktree.agent)
            .filter(|name| !name.is_empty())
    };
    match call.agent() {
        Some(name) => Some(name.to_owned()),
        None if call.caller.shared => None,
        None => started_in().or_else(|| Some(PROCESS_NAME.clone())),
    }
}

pub(super) fn require_agent(call: &Call) -> Result<String> {
    agent(call).ok_or_else(|| {
        let remedy =
            "send the header Spectackle-Agent; `call --http` fills it in from SPECTACKLE_AGENT";
        Error::refusal(
            "AGENT",
            "this server serves many, and the request names no agent",
            remedy,
        )
        .about(call.tool)
    })
}

/// Warns a caller whose name ends with this process that it holds something under that name.
pub(super) fn fleeting_name(call: &Call, agent: &str) -> Option<Record> {
    let is_fleeting = agent == *PROCESS_NAME && !call.service.options().resident;
    is_fleeting.then(|| {
        Record::warning(
            "AGENT",
            agent,
            format!("this is held under a made-up name; go on with SPECTACKLE_AGENT={agent}"),
        )
    })
}

/// The contexts of the workspace at `root`.
pub(super) fn contexts_at(call: &Call, root: &Path) -> Result<Vec<String>> {
    if root == call.service.root()? {
        return call.at(root)?.contexts();
    }
    // Only a walk: a worktree that nobody has queried need not be indexed for this.
    crate::index::contexts(&Workspace::open(root)?)
}

/// An agent with a worktree works there, with every tool but `work`, which moves between the two.
pub(super) fn redirect(call: &Call) -> Result<Option<PathBuf>> {
    if call.tool == "work" {
        return Ok(None);
    }
    let main = home(call).root;
    let of_agent = || {
        let worktrees = Some(Worktree::all(&main))
            .filter(|all| !all.is_empty() && main == call.workspace().root())?;
        let agent = agent(call)?;
        worktrees
            .into_iter()
            .find(|worktree| worktree.agent == agent)
    };
    let Some(mut worktree) = own_worktree(call)
        .or_else(of_agent)
        .filter(Worktree::is_usable)
    else {
        return Ok(None);
    };
    // Its rules are set aside, by a submit that is either still running or was killed.
    if worktree.phase == Phase::Merging {
        let _held = worktree.lock()?;
        worktree.repair(&|root| contexts_at(call, root))?;
    }
    Ok(Some(worktree.root()).filter(|root| root != call.workspace().root()))
}
