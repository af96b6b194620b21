//! The `draft` tool: a new or revised item, and its context pack.

use super::pack::{self, Subject};
use super::records::item_record;
use super::targets::Target;
use super::{budget, desk};
use crate::error::{Error, Result};
use crate::tools::{Access, Answer, Call, Param, Tool, contracts};
use crate::work::{Item, Kind, Ledger};

pub(super) const TOOL: Tool = Tool {
    name: "draft",
    description: "Create a work item. With targets, also returns their impact, rules and past rejections.",
    params: &[
        Param::choice("kind", &["proposal", "task", "research", "bug", "adr"], "").positional(),
        Param::text("title", "").positional(),
        Param::text("body", ""),
        Param::list("targets", "nodes or paths"),
        Param::text("parent", ""),
        Param::list("refs", ""),
        Param::list("needs", "items that block it"),
        Param::text("dir", ""),
        Param::text("id", "draft to revise"),
        Param::number("budget", ""),
    ],
    access: Access::Writes,
    destructive: false,
    paged: false,
    run,
};

/// The deepest existing context that holds all of `targets`.
pub(super) fn shared_context(ledger: &Ledger, targets: &[Target]) -> String {
    let places: Vec<_> = targets
        .iter()
        .filter_map(|target| target.place.as_deref())
        .collect();
    contracts::shared_context(ledger.contexts(), &places).to_owned()
}

/// The item to start from: the draft to revise, or a new one.
fn subject_of(call: &Call, ledger: &Ledger, dir: String) -> Result<Item> {
    let kind = call.args.text("kind").and_then(Kind::parse);
    let Some(id) = call.args.text("id") else {
        let missing = || {
            Error::argument(
                "kind",
                "missing",
                "give proposal, task, research, bug or adr",
            )
        };
        let mut item = Item::new(kind.ok_or_else(missing)?, "", &dir);
        if item.kind == Kind::Adr {
            item.status = "proposed".into();
        }
        return Ok(item);
    };
    let item = Item::clone(&*ledger.board().resolve(id)?);
    for (name, changes) in [
        ("kind", kind.is_some_and(|kind| kind != item.kind)),
        ("dir", call.args.text("dir").is_some() && dir != item.dir),
    ] {
        if changes {
            return Err(Error::argument(
                name,
                "a revision cannot change it",
                "leave it out, or draft a new item",
            ));
        }
    }
    Ok(item)
}

fn run(call: &Call) -> Result<Answer> {
    let args = &call.args;
    let targets = Target::from_argument(call, "targets")?;
    let named_dir = args
        .text("dir")
        .map(|_| contracts::context_folder(call))
        .transpose()?;
    if !targets.is_empty() {
        desk::will_need_graph(call)?;
    }
    let mut ledger = desk::ledger(call)?;
    let dir = named_dir.unwrap_or_else(|| shared_context(&ledger, &targets));
    let mut item = subject_of(call, &ledger, dir)?;
    for (name, field) in [("title", &mut item.title), ("body", &mut item.body)] {
        if let Some(text) = args.text(name) {
            *field = text.to_owned();
        }
    }
    if !args.list("targets").is_empty() {
        item.targets = targets.into_iter().map(|target| target.name).collect();
    }
    for (name, field) in [("refs", &mut item.refs), ("needs", &mut item.needs)] {
        if !args.list(name).is_empty() {
            *field = desk::ids(call, ledger.board(), name)?;
        }
    }
    match args.text("parent") {
        Some("-") => item.parent.clear(),
        Some(parent) => item.parent = ledger.open_parent(parent)?.id.clone(),
        None => {}
    }
    let item = if args.text("id").is_some() {
        ledger.revise(item)?
    } else {
        ledger.create(item)?
    };
    ledger.validate()?;
    let mut pack = Answer::default();
    if !args.list("targets").is_empty() || args.text("id").is_none() {
        let text = format!("{} {}", item.title, item.gist());
        let subject = Subject {
            text: &text,
            targets: &item.targets,
            item: &item.id,
            role: None,
            depth: pack::DEPTH,
        };
        let own = item_record(ledger.board(), &item).size();
        let room = budget::room(call).saturating_sub(own);
        pack = pack::sections(call, ledger.board(), &subject, room)?.0;
    }
    let mut answer = desk::outcome(&desk::commit(call, ledger)?, [&item.id]);
    answer.append(pack);
    Ok(answer)
}
