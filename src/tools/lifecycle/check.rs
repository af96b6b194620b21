//! This topic's part of `check`: unreadable items, compaction due, and proposals for drift.

use std::collections::BTreeMap;

use super::desk;
use super::draft::shared_context;
use super::targets::Target;
use crate::error::Result;
use crate::rules::{Drift, Rules};
use crate::tools::{Answer, Call, Record, contracts};
use crate::work::compaction::backlogs;
use crate::work::{Item, Kind};
use crate::workspace::paths::is_within;

/// The blocks of `work.md` that cannot be read, and the compactions that are due.
pub(super) fn upkeep(call: &Call, path: &str) -> Answer {
    let board = match desk::board(call) {
        Ok(board) => board,
        Err(error) => return Answer::from(Record::from(error)).failed_if(true),
    };
    let problems = board
        .problems()
        .iter()
        .filter(|problem| is_within(&problem.subject, path));
    let mut answer: Answer = problems.map(Record::warning_of).collect();
    for backlog in backlogs(&board, path) {
        let record = |(reason, count): (&str, usize)| Record::Compaction {
            dir: backlog.dir.clone(),
            reason: reason.into(),
            count,
        };
        answer.extend(backlog.due(call.workspace().config()).map(record));
    }
    answer
}

pub(super) fn findings(call: &Call, path: &str) -> Result<Answer> {
    let mut answer = upkeep(call, path);
    if call.args.flag("fix") {
        answer.append(propose(call, path)?);
    }
    Ok(answer)
}

fn proposal(rules: &Rules, rule: &str, drifts: &[Drift]) -> Item {
    let sentence = rules
        .get(rule)
        .map_or("The rule no longer exists.", |rule| &rule.text);
    let line = |drift: &Drift| {
        let (class, place) = (drift.class, drift.place());
        format!(
            "- {class}: {} in {} ({})",
            drift.anchor.node,
            place.file,
            class.meaning()
        )
    };
    let lines = drifts.iter().map(line).collect::<Vec<_>>().join("\n");
    let mut item = Item::new(
        Kind::Proposal,
        &format!("Bring {rule} and its code back in line"),
        "",
    );
    item.body = format!(
        "{rule}: {sentence}\n\n{lines}\n\nChange the code or the rule, then run `spectackle check`."
    );
    item
}

/// One proposal for each rule that has drifted, unless an unfinished one is there.
fn propose(call: &Call, path: &str) -> Result<Answer> {
    let mut by_rule: BTreeMap<String, Vec<Drift>> = BTreeMap::new();
    for drift in contracts::drifts(call, path)?
        .into_iter()
        .filter(|drift| !drift.class.passes())
    {
        by_rule
            .entry(drift.anchor.rule.clone())
            .or_default()
            .push(drift);
    }
    if by_rule.is_empty() {
        return Ok(Answer::default());
    }
    let rules = Rules::load(&call.files()?)?;
    let mut ledger = desk::ledger(call)?;
    let pending = ledger.board().open().filter(|item| item.state.is_pending());
    let known: BTreeMap<_, _> = pending
        .map(|item| (item.origin.clone(), item.id.clone()))
        .collect();
    let mut ids = Vec::new();
    for (rule, drifts) in &by_rule {
        let origin = format!("drift:{rule}");
        if let Some(id) = known.get(&origin) {
            ids.push(id.clone());
            continue;
        }
        let target = |drift: &Drift| Target {
            name: drift.current.as_ref().unwrap_or(&drift.anchor).node.clone(),
            place: rules.get(rule).map(|rule| rule.dir.clone()),
        };
        let targets: Vec<_> = drifts.iter().map(target).collect();
        let item = Item {
            dir: shared_context(&ledger, &targets),
            targets: targets.into_iter().map(|target| target.name).collect(),
            origin,
            ..proposal(&rules, rule, drifts)
        };
        ids.push(ledger.create(item)?.id.clone());
    }
    Ok(desk::outcome(&desk::commit(call, ledger)?, ids))
}
