//! The `knowledge` tool: carries rules, decisions and intent between repositories.

use super::{desk, exchange};
use crate::error::{Error, Result};
use crate::rules::Rules;
use crate::tools::{Access, Answer, Call, Param, Record, Tool, contracts};
use crate::work::Board;
use crate::work::knowledge::{self, Artifact};

pub(super) const TOOL: Tool = Tool {
    name: "knowledge",
    description: "Export rules, ADRs and intent, merge such artifacts, or apply one (only adds).",
    params: &[
        Param::choice("op", &["export", "merge", "apply"], "")
            .required()
            .positional(),
        Param::text("path", "output; for apply input").positional(),
        Param::list("paths", "inputs"),
        Param::text("body", "inline input"),
    ],
    access: Access::Writes,
    destructive: false,
    paged: false,
    run,
};

fn run(call: &Call) -> Result<Answer> {
    desk::at_home(call, |call| match call.args.require("op")? {
        "export" => deliver(call, &export(call)?),
        "merge" => deliver(call, &inputs(call, call.args.list("paths"))?),
        _ => apply(call),
    })
}

/// The name by which the repository goes in an artifact: that of its folder.
fn source(call: &Call) -> String {
    let home = crate::tools::fleet::site::home(call);
    home.root.file_name().map_or("workspace".into(), |name| {
        name.to_string_lossy().into_owned()
    })
}

fn export(call: &Call) -> Result<Artifact> {
    let files = call.files()?;
    Ok(knowledge::export(
        &source(call),
        &Rules::load(&files)?,
        &Board::load(&files)?,
    ))
}

/// The artifacts in the files `paths` and in `body`, merged.
fn inputs(call: &Call, paths: Vec<&str>) -> Result<Artifact> {
    let mut merged = Artifact::default();
    for path in &paths {
        merged.merge(Artifact::parse(path, &exchange::read_input(call, path)?)?);
    }
    match call.args.text("body") {
        // An artifact that came as a result can be handed back as it is.
        Some(body) if body.starts_with("| ") => {
            let lines = body
                .lines()
                .filter_map(|line| line.strip_prefix("| ").or(line.strip_prefix('|')));
            merged.merge(Artifact::parse(
                "body",
                &lines.flat_map(|line| [line, "\n"]).collect::<String>(),
            )?);
        }
        Some(body) => merged.merge(Artifact::parse("body", body)?),
        None if paths.is_empty() => {
            return Err(Error::argument(
                "paths",
                "no artifact was given",
                "name its file, or pass its text as `body`",
            ));
        }
        None => {}
    }
    Ok(merged)
}

/// Writes the artifact to `path`, or else shows it, and reports its conflicts.
fn deliver(call: &Call, artifact: &Artifact) -> Result<Answer> {
    let text = artifact.render()?;
    let mut answer: Answer = match call.args.text("path") {
        None => Record::lines(&text).collect(),
        Some(_) => {
            let path = exchange::write_output(call, &text, |path, old| {
                Artifact::parse(path, old).is_ok()
            })?;
            Record::ok(format_args!(
                "{path}: {} entries from {} sources",
                artifact.groups().flatten().count(),
                artifact.sources.len()
            ))
            .into()
        }
    };
    let conflicts = artifact.groups().filter(|group| group.len() > 1);
    answer.extend(conflicts.map(|group| {
        Record::warning_of(&knowledge::conflict(
            &group,
            "all are kept: delete those that lose",
        ))
    }));
    Ok(answer)
}

fn apply(call: &Call) -> Result<Answer> {
    let paths = call
        .args
        .text("path")
        .into_iter()
        .chain(call.args.list("paths"));
    let artifact = inputs(call, paths.collect())?;
    let mut ledger = desk::ledger(call)?;
    let applied = ledger.apply(&artifact, &|stem, next| {
        contracts::rule_number(call, stem, next)
    })?;
    let rules = Rules::load(ledger.transaction())?;
    let mut answer: Answer = applied
        .rules
        .iter()
        .filter_map(|id| rules.get(id))
        .map(contracts::rule_record)
        .collect();
    answer.append(desk::outcome(
        &desk::commit(call, ledger)?,
        applied.decisions.iter().map(|adr| &adr.id),
    ));
    let (rules, decisions) = (applied.rules.len(), applied.decisions.len());
    answer.push(Record::ok(format_args!(
        "added rules={rules} decisions={decisions} intent={}",
        applied.paragraphs
    )));
    Ok(answer)
}
