//! The `check` tool, and this topic's findings: lint, drift, gaps and broken borders.

use super::drift::{quoted, settle, unsettled};
use super::lint::{lies_within, lint_rules};
use crate::error::{Error, Result};
use crate::graph::Graph;
use crate::index::{FileId, Warning};
use crate::rules::{self, Anchors, Audit, Authority, Rules, anchors};
use crate::tools::{Access, Answer, Call, Param, Record, Tool};
use crate::workspace::Workspace;
use crate::workspace::config::CoverageGate;
use crate::workspace::files::Snapshot;
use crate::workspace::journal;
use crate::workspace::paths::is_within;

pub(super) const TOOL: Tool = Tool {
    name: "check",
    description: "Lint rules, and report drift, gaps and broken borders. Re-stamps anchors whose code alone changed. Clean is `ok`.",
    params: &[
        Param::text("path", ""),
        Param::flag("fix", "draft proposals for drift"),
    ],
    access: Access::Mixed,
    destructive: false,
    paged: true,
    run,
};

fn run(call: &Call) -> Result<Answer> {
    if call.args.flag("fix") {
        call.require_writable()?;
    }
    call.findings(&call.path("path")?)
}

/// The findings within `path`. Only the tool heals: the gate and a read-only server write nothing.
pub(super) fn findings(call: &Call, path: &str) -> Result<Answer> {
    if !call.workspace().resolve(path)?.exists() {
        return Err(Error::argument(
            "path",
            format!("`{path}` does not exist"),
            "name a file or folder, relative to the root",
        ));
    }
    let checkout = super::checkout(call)?;
    let files = call.files()?;
    let (rules, broken) = rules::lint::load_readable(&files);
    let mut answer = lint_rules(&rules, &broken, path);
    let stored = Anchors::load(&files);
    let malformed = malformed_lines(&files, stored.as_deref().ok(), path)?;
    drop(files);
    match stored {
        Err(error) => answer.append(error.into()),
        // The anchors of a file that cannot be read would all seem stale.
        Ok(_) if !broken.is_empty() => answer.extend(
            broken
                .iter()
                .filter(|error| !lies_within(error, path))
                .cloned()
                .map(Record::from),
        ),
        Ok(stored) => {
            let audit = Audit::new(checkout, &rules, &stored, path)?;
            let heals = call.tool == TOOL.name && !call.read_only();
            if heals
                && audit
                    .drifts
                    .iter()
                    .any(|drift| Authority::Heal.settles(&rules, drift))
            {
                let (healed, left) = settle(call, path, Authority::Heal)?;
                answer.append(left);
                answer.extend(healed);
            } else {
                answer.append(unsettled(&audit));
            }
            answer.append(coverage(call, &rules, path)?);
        }
    }
    answer.extend(broken_borders(call, path)?.into_iter().chain(malformed));
    Ok(answer.failed_if(!broken.is_empty()))
}

fn malformed_lines(files: &Snapshot, stored: Option<&Anchors>, path: &str) -> Result<Vec<Record>> {
    let warn = |file: &str, line, cause: &str| {
        Record::warning(
            "MALFORMED",
            format!("{file}:{line}"),
            format!("{cause}; it is kept, but not read until you repair it"),
        )
    };
    let rows = stored.iter().flat_map(|anchors| &anchors.malformed);
    let mut records: Vec<Record> = rows
        .map(|(line, cause)| warn(anchors::PATH, *line, cause))
        .collect();
    for dir in files.contexts().iter().filter(|dir| is_within(dir, path)) {
        records.extend(
            journal::read(files, dir)?
                .malformed
                .iter()
                .map(|bad| warn(&journal::path(dir), bad.line, &bad.cause)),
        );
    }
    Ok(records)
}

fn coverage(call: &Call, rules: &Rules, path: &str) -> Result<Answer> {
    if call.workspace().config().coverage_gate == CoverageGate::Off {
        return Ok(Answer::default());
    }
    let folders = rules.uncovered_folders(call.graph()?.files_within(path));
    let gap = |dir: &&str| Record::Gap {
        kind: "nocontract".into(),
        subject: dir.to_string(),
        text: format!(
            "no rule below the root covers this folder; add one with `spectackle rule add --dir {}`",
            quoted(dir)
        ),
    };
    Ok(folders
        .iter()
        .map(gap)
        .collect::<Answer>()
        .failed_if(!folders.is_empty()))
}

/// The broken borders that the settings do not silence.
pub fn border_warnings<'a>(
    workspace: &'a Workspace,
    graph: &'a Graph,
) -> impl Iterator<Item = (FileId, &'a Warning)> {
    let silence = &workspace.config().borders.silence;
    graph.warnings().filter(|(_, warning)| {
        ![&warning.name, &warning.code, &warning.code.to_lowercase()]
            .iter()
            .any(|name| silence.matches(name))
    })
}

fn broken_borders(call: &Call, path: &str) -> Result<Vec<Record>> {
    let mut records = Vec::new();
    let graph = call.graph()?;
    for (file, warning) in border_warnings(call.workspace(), graph) {
        let file = &graph.file(file).path;
        if is_within(file, path) {
            records.push(Record::warning(
                &warning.code,
                format!("{file}:{}", warning.at.line),
                &warning.message,
            ));
        }
    }
    Ok(records)
}

/// The `#rules` and `#drift` sections of `state`.
pub(super) fn state(call: &Call, path: &str) -> Result<Vec<Record>> {
    let mut answer = Answer::default();
    match super::load(call) {
        Err(error) => answer.section("rules", vec![error.into()]),
        Ok((rules, stored)) => {
            let audit = Audit::new(super::checkout(call)?, &rules, &stored, path)?;
            let count = rules
                .all()
                .filter(|rule| is_within(&rule.dir, path))
                .count();
            let holding = audit
                .drifts
                .iter()
                .filter(|drift| drift.class.passes())
                .count();
            let summary = Record::ok(format_args!(
                "rules={count} anchors={} holding={holding}",
                audit.drifts.len()
            ));
            answer.section(
                "rules",
                [summary]
                    .into_iter()
                    .chain(lint_rules(&rules, &[], path).records)
                    .collect(),
            );
            answer.section("drift", unsettled(&audit).records);
        }
    }
    Ok(answer.records)
}
