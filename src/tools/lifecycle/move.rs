//! The `move` tool: one transition, with its guards.

use super::desk;
use crate::error::{Error, Result};
use crate::tools::{Access, Answer, Call, Param, Tool, fleet};
use crate::work::State;

pub(super) const TOOL: Tool = Tool {
    name: "move",
    description: "Move items to a state. Any forward jump is one call. Rejecting needs a note and can be revoked.",
    params: &[
        Param::text("id", "").required().positional(),
        Param::text(
            "to",
            "draft submitted approved active done archived rejected",
        )
        .required()
        .positional(),
        Param::text("note", ""),
    ],
    access: Access::Writes,
    destructive: false,
    paged: false,
    run,
};

fn run(call: &Call) -> Result<Answer> {
    let name = call.args.require("to")?.trim();
    let remedy = "give draft, submitted, approved, active, done, archived or rejected";
    let to = State::parse(name)
        .ok_or_else(|| Error::argument("to", format!("`{name}` is no state"), remedy))?;
    let mut ledger = desk::ledger(call)?;
    let mut moved = Vec::new();
    for given in call
        .args
        .require("id")?
        .split([' ', ','])
        .filter(|id| !id.is_empty())
    {
        let item = ledger.board().resolve(given)?;
        if to == State::Active {
            fleet::siblings::require_unleased(call, ledger.board(), &item)?;
        }
        ledger.shift(&item.id, to, call.args.text("note").unwrap_or_default())?;
        moved.push(item.id.clone());
    }
    let receipt = desk::commit(call, ledger)?;
    let archived = receipt
        .events
        .iter()
        .filter(|event| event.kind() == "archive");
    let children: Vec<_> = archived
        .map(|event| event.text("id").to_owned())
        .filter(|id| !moved.contains(id))
        .collect();
    let is_blocked = receipt
        .events
        .iter()
        .any(|event| event.kind() == "escalate");
    Ok(desk::outcome(&receipt, moved.iter().chain(&children)).failed_if(is_blocked))
}
