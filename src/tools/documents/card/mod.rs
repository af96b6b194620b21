//! The `card` tool: every change to the plan, each call as one transaction.

mod draft;
mod request;

use std::collections::BTreeMap;

use serde_json::json;

use self::draft::Draft;
use self::request::{Request, requests};
use super::{card_record, findings, link_record, skills};
use crate::documents::{FOLDER, Origin, Plan, handle, history};
use crate::error::{Error, Result};
use crate::tools::{Access, Answer, Call, Param, ParamKind, Record, Tool};
use crate::workspace::write::Transaction;

pub(super) const TOOL: Tool = Tool {
    name: "card",
    description: "Edit plan cards, or propose a skill (id, name, body) for a person to approve.",
    params: &[
        Param::choice(
            "op",
            &[
                "init",
                "create",
                "update",
                "delete",
                "connect",
                "disconnect",
                "sync",
                "propose",
            ],
            "",
        )
        .required()
        .positional(),
        Param::text("id", "HANDLE; sync: revision").positional(),
        Param::list("to", "handles").positional(),
        Param::text("name", ""),
        Param::text("kind", ""),
        Param::text("status", ""),
        Param::new("fields", ParamKind::Object, "merged; null deletes"),
        Param::text("body", ""),
        Param::new("cards", ParamKind::Objects, "batch of these arguments"),
        Param::text("role", ""),
    ],
    access: Access::Writes,
    destructive: true,
    paged: false,
    run,
};

const STARTER_BODY: &str = "# Project plan\n\nWhat the project is for, where it stands, and the conventions that every card follows.";

fn run(call: &Call) -> Result<Answer> {
    let op = call.args.require("op")?;
    if op == "propose" {
        return skills::propose(call);
    }
    call.require_writable()?;
    // Cards lie in no context, so the tree is not searched for any.
    let mut tx = Transaction::begin(call.workspace().root(), &[])?;
    tx.allow(FOLDER);
    let before = Plan::load(&tx);
    let answer = match op {
        "init" if before.get(handle::PROJECT).is_some() => {
            Record::ok("the plan exists already").into()
        }
        "init" => {
            let starter =
                json!({"id": handle::PROJECT, "name": "Project plan", "body": STARTER_BODY});
            let starter = Request::read(&starter.as_object().cloned().unwrap_or_default())?;
            change(call, &mut tx, &before, "create", vec![starter])?
        }
        _ if !call.workspace().root().join(FOLDER).is_dir() => {
            return Err(Error::refusal(
                "CARD",
                "this workspace has no plan",
                "start one with `card op=init`",
            )
            .about(FOLDER));
        }
        "sync" => sync(call, &mut tx, &before)?,
        _ => change(call, &mut tx, &before, op, requests(call)?)?,
    };
    tx.commit()?;
    Ok(answer)
}

fn sync(call: &Call, tx: &mut Transaction, plan: &Plan) -> Result<Answer> {
    let git = call.workspace().git();
    let commit = git.commit(call.args.text("id").unwrap_or("HEAD").trim())?;
    history::set_sync_point(tx, &commit)?;
    let mut answer = Answer::from(Record::ok(format_args!("sync point {commit:.12}")));
    let uncommitted = history::changes(plan, &git, Some(&git.commit("HEAD")?))?.len();
    if uncommitted > 0 {
        answer.push(Record::warning(
            "SYNC",
            FOLDER,
            format!("{uncommitted} card(s) are not committed, and still count as changed"),
        ));
    }
    Ok(answer)
}

/// Stages all requests, and then lints once, so that the cards of a batch may name each other.
fn change(
    call: &Call,
    tx: &mut Transaction,
    before: &Plan,
    op: &str,
    requests: Vec<Request>,
) -> Result<Answer> {
    let pairs: Vec<(String, String)> = requests
        .iter()
        .flat_map(|it| {
            it.others
                .iter()
                .flatten()
                .map(|other| (it.handle.clone(), other.clone()))
        })
        .collect();
    let mut draft = Draft {
        plan: before,
        changed: BTreeMap::new(),
    };
    requests
        .into_iter()
        .try_for_each(|request| draft.apply(op, request))?;
    for (handle, card) in &draft.changed {
        match (card, before.get(handle)) {
            // Where file names ignore case, a file that is no card may stand there.
            (Some(card), None) if tx.read(&card.path)?.is_some() => {
                return Err(
                    Error::refusal("CARD", "a file is in the way", "rename it").about(&card.path)
                );
            }
            (Some(card), _) => tx.write(&card.path, card.text.clone())?,
            (None, Some(old)) => tx.remove(&old.path)?,
            (None, None) => {}
        }
    }

    let plan = Plan::load(tx);
    let written = || {
        draft
            .changed
            .iter()
            .filter(|(_, card)| card.is_some())
            .filter_map(|(handle, _)| plan.get(handle))
    };
    let mut answer: Answer = written().map(card_record).collect();
    for (handle, _) in draft.changed.iter().filter(|(_, card)| card.is_none()) {
        answer.push(Record::ok(format_args!("deleted {handle}")));
        answer.extend(
            plan.mentions(handle)
                .map(|(card, link)| link_record(card, handle, link.line)),
        );
    }
    for (one, other) in pairs.iter().filter(|_| op == "disconnect") {
        let links = plan.get(one).into_iter().flat_map(|card| {
            plan.connections(card)
                .filter(move |it| it.other(card).handle == *other)
        });
        answer.extend(
            links
                .filter(|it| it.link.origin != Origin::Connections)
                .map(|it| {
                    let text = format!(
                        "{one} and {other} stay connected through {}; edit that by hand",
                        it.link.origin.name()
                    );
                    Record::warning("CARD", format!("{}:{}", it.from.path, it.link.line), text)
                }),
        );
    }
    // The cards are written whatever the findings: they tell what is left to do.
    answer.extend(findings(call, &plan, written())?.records);
    Ok(answer)
}
