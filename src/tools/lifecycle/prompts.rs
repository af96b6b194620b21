//! The three prompts. The slash commands share their wording.

use serde_json::json;

use super::{brief, budget, desk};
use crate::error::Result;
use crate::tools::{Call, Param, Prompt};
use crate::work::needs::Dependencies;

pub(super) static PROMPTS: [Prompt; 3] = [
    Prompt {
        name: "workflow",
        description: "Take a requirement from research to archive. Without one, show the state.",
        params: &[Param::text("task", "the requirement")],
        run: workflow,
    },
    Prompt {
        name: "next",
        description: "The brief of the next ready item, and how to carry it out.",
        params: &[Param::text("item", "this item instead")],
        run: next,
    },
    Prompt {
        name: "state",
        description: "Where the workspace stands.",
        params: &[],
        run: state,
    },
];

/// The loop, for the agent that plans.
pub(super) const WORKFLOW: &str = "\
1. `research q=…` returns the impact, the rules and what was rejected before. If that leaves too much open, `draft kind=research` and have it answered first.
2. `draft kind=proposal` with `targets`. Read the context pack that comes back.
3. `grill` the proposal. Close each gap: revise it with `draft id=…`, or add a contract with `rule op=add`.
4. If only a person can choose, `decide op=ask`.
5. Wait for the person's approval. Then `move to=approved`, draft its tasks (`parent`, `targets`, `needs`) and approve those too. A task's body names the files, the change and the commands that verify it.
6. Implement the tasks, or give each to a fresh agent, which starts with `work op=pick`.
7. `check` until it says `ok`, then `move to=done`.
8. `move to=archived`, with the outcome as `note`. What failed goes `to=rejected`, with the reason.

Only the tools change the files in `.spectackle/` folders.";

/// The loop, for the agent that implements.
pub(super) const IMPLEMENT: &str = "\
1. `work op=pick` takes the item and leases its targets; `work op=start` does so in a worktree of its own. If another agent holds it, take another.
2. Change only what the brief names, and keep its `r` rules true.
3. Run the brief's commands, then `check` until it says `ok`.
4. `work op=done` with a `note` and your `files`, `commands` and `tests`; from a worktree, `work op=submit`. If you cannot finish, `work op=fail` with the reason.";

fn state(call: &Call) -> Result<String> {
    let mut answer = call.run("state", &json!({}))?;
    answer.records = budget::fit(answer.records, budget::room(call), "call `state`");
    Ok(format!(
        "This is where the workspace stands. Sum it up, and change nothing.\n\n{answer}"
    ))
}

fn workflow(call: &Call) -> Result<String> {
    match call.args.text("task") {
        Some(task) => Ok(format!(
            "Carry out this requirement with the spectackle tools:\n\n{task}\n\n{WORKFLOW}"
        )),
        None => state(call),
    }
}

fn next(call: &Call) -> Result<String> {
    let board = desk::board(call)?;
    let best = Dependencies::new(&board)
        .queue()
        .first()
        .map(|item| item.id.as_str());
    let Some(id) = call.args.text("item").or(best) else {
        return Ok(
            "No item is ready: none is approved with all its needs met. `state` shows what waits."
                .into(),
        );
    };
    let item = board.resolve(id)?;
    let brief = brief::brief(call, &board, &item)?;
    Ok(format!(
        "Implement this item, passing item={}.\n\n{IMPLEMENT}\n\n{brief}",
        board.short(&item.id)
    ))
}
