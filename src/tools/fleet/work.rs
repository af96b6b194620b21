//! The `work` tool: its arguments, and the way to each of its operations.

use std::sync::Arc;

use super::{queue, site, transfer, views, worktrees};
use crate::error::{Error, Result};
use crate::swarm::Report;
use crate::swarm::worktree::Worktree;
use crate::tools::lifecycle::desk;
use crate::tools::{Access, Answer, Call, Param, ParamKind, Tool};
use crate::work::{Board, Item};

const OPS: &[&str] = &[
    "pick", "start", "submit", "abort", "status", "progress", "pause", "resume", "release", "done",
    "fail", "recover", "set", "gate", "approve", "deny", "review", "plan", "export", "import",
];

pub(super) const TOOL: Tool = Tool {
    name: "work",
    description: "Pick ready items from the queue and finish them. start is pick with a worktree; submit verifies \
        and lands it. set: priority, needs. gate (approve, deny) and review hold back done. plan drafts a file's \
        todos. recover (stale picks) and import preview unless apply.",
    params: &[
        Param::choice("op", OPS, "").required().positional(),
        Param::text("item", "").positional(),
        Param::text("note", ""),
        Param::number("percent", ""),
        Param::number("priority", ""),
        Param::list("needs", ""),
        Param::list("files", ""),
        Param::new("commands", ParamKind::Texts, "evidence, not run"),
        Param::new("tests", ParamKind::Texts, ""),
        Param::text("model", ""),
        Param::number("tokens_in", ""),
        Param::number("tokens_out", ""),
        Param::text("role", "chooses skills"),
        Param::text("path", ""),
        Param::number("ttl", "stale after seconds"),
        Param::flag("apply", ""),
        Param::flag("force", ""),
    ],
    access: Access::Writes,
    destructive: true,
    paged: false,
    run,
};

/// What the caller says of its work.
pub(super) fn report<'a>(call: &'a Call) -> Report<'a> {
    let args = &call.args;
    Report {
        note: args.text("note").unwrap_or_default(),
        files: args.list("files"),
        commands: args.list("commands"),
        tests: args.list("tests"),
        model: args.text("model").unwrap_or("unknown").trim(),
        tokens_in: args.number("tokens_in").unwrap_or(0),
        tokens_out: args.number("tokens_out").unwrap_or(0),
    }
}

/// The item that the call names, or else the one that `agent` is working on.
pub(super) fn subject(call: &Call, board: &Board, agent: &str) -> Result<Arc<Item>> {
    if let Some(id) = call.args.text("item") {
        return board.resolve(id);
    }
    let worktree = Worktree::all(&site::home(call).root)
        .into_iter()
        .find(|worktree| worktree.agent == agent);
    let picked = board
        .open()
        .filter(|item| item.agent == agent)
        .map(|item| item.id.clone());
    match &worktree.map_or_else(|| picked.collect(), |worktree| vec![worktree.item])[..] {
        [id] => board.resolve(id),
        [] => Err(Error::argument(
            "item",
            format!("{agent} holds no item"),
            "name one",
        )),
        ids => Err(Error::argument(
            "item",
            format!("{agent} holds {}", board.list(ids)),
            "name one",
        )),
    }
}

/// Refuses to act for `holder`, unless that is the caller or nobody, or the call is forced.
pub(super) fn require_holder(
    call: &Call,
    board: &Board,
    item: &Item,
    holder: &str,
    agent: &str,
) -> Result<()> {
    if holder.is_empty() || holder == agent || call.args.flag("force") {
        return Ok(());
    }
    let remedy = "if that agent is gone, use `work op=recover` or force=true";
    Err(Error::refusal("LEASE", format!("held by {holder}"), remedy).about(board.short(&item.id)))
}

fn run(call: &Call) -> Result<Answer> {
    let op = call.args.require("op")?;
    // Files are named from where the caller works; all else happens where the items are.
    match op {
        "plan" => return transfer::plan(call),
        "export" => return transfer::export(call),
        "import" => return transfer::import(call),
        _ => {}
    }
    desk::at_home(call, |call| match op {
        "pick" => queue::pick(call),
        "start" => worktrees::start(call),
        "submit" => worktrees::submit(call),
        "abort" => worktrees::abort(call),
        "status" => views::status(call),
        "progress" | "pause" | "resume" => queue::progress(call, op),
        "release" | "done" | "fail" => queue::end(call, op),
        "recover" => queue::recover(call),
        "set" => queue::set(call),
        _ => queue::hold_back(call, op),
    })
}
