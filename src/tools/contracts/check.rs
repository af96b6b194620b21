//! The `check` tool, and this topic's findings: lint, drift, gaps and broken borders.

use std::borrow::Cow;

use crate::error::{Error, Result};
use crate::graph::Graph;
use crate::index::{FileId, Warning};
use crate::rules::{self, Anchors, Audit, Authority, Class, Drift, Rule, Rules, anchors};
use crate::tools::{Access, Answer, Call, Param, Record, Severity, Tool};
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

/// The lint findings of the spec files within `path`.
pub fn lint(files: &Snapshot, path: &str) -> Answer {
    let (rules, broken) = rules::lint::load_readable(files);
    lint_rules(&rules, &broken, path)
}

fn lies_within(error: &Error, path: &str) -> bool {
    is_within(
        error
            .subject
            .trim_end_matches(|c: char| c.is_ascii_digit())
            .trim_end_matches(':'),
        path,
    )
}

fn lint_rules(rules: &Rules, broken: &[Error], path: &str) -> Answer {
    let mut answer = Answer::default();
    for error in broken.iter().filter(|error| lies_within(error, path)) {
        answer.append(Answer::from(Record::from(error.clone())).failed_if(true));
    }
    let specs = rules
        .specs()
        .filter(|spec| is_within(&rules::spec::path(&spec.dir), path));
    for finding in specs.flat_map(|spec| rules::lint::spec_file(rules, spec)) {
        let is_error = finding.flaw.is_error();
        let severity = if is_error {
            Severity::Error
        } else {
            Severity::Warning
        };
        let record = Record::finding(
            finding.flaw.code,
            severity,
            format!("{}:{}", finding.file, finding.line),
            finding.flaw.message,
        );
        answer.append(Answer::from(record).failed_if(is_error));
    }
    answer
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

/// How each anchor within `path` has fared.
pub fn drifts(call: &Call, path: &str) -> Result<Vec<Drift>> {
    let (rules, stored) = super::load(call)?;
    Ok(Audit::new(super::checkout(call)?, &rules, &stored, path)?.drifts)
}

/// Stamps anchors anew on a person's word: all that need no review, or all of the rules `ids`.
/// Gives a record for each that had failed.
pub fn accept(call: &Call, path: &str, ids: &[String]) -> Result<Vec<Record>> {
    let (rules, stored) = super::load(call)?;
    let is_known = |id: &&String| {
        rules.get(id).is_some()
            || stored
                .iter()
                .any(|anchor| anchor.rule.eq_ignore_ascii_case(id))
    };
    if let Some(id) = ids.iter().find(|id| !is_known(id)) {
        let remedy = format!(
            "give rule IDs, such as {}",
            rules
                .nearest(id)
                .first()
                .map_or("PMP-IO-001", String::as_str)
        );
        return Err(Error::argument(
            "--accept",
            format!("there is no rule `{id}`"),
            remedy,
        ));
    }
    Ok(settle(
        call,
        path,
        if ids.is_empty() {
            Authority::Accept
        } else {
            Authority::AcceptRules(ids)
        },
    )?
    .0)
}

/// What was settled, and what is left.
fn settle(call: &Call, path: &str, authority: Authority) -> Result<(Vec<Record>, Answer)> {
    let checkout = super::checkout(call)?;
    let mut tx = call.transaction()?;
    let rules = Rules::load(&tx)?;
    let mut audit = Audit::new(checkout, &rules, &*Anchors::load(&tx)?, path)?;
    let settled = audit.settle(&mut tx, checkout, authority)?;
    tx.commit()?;
    audit
        .drifts
        .retain(|drift| !authority.settles(&rules, drift));
    let record = |drift: &Drift| match (&drift.current, drift.class) {
        (None, class) => drift_record("dropped", drift, format!("was {class}")),
        (Some(now), Class::Evolved) => drift_record(
            "healed",
            drift,
            format!("{} -> {}", drift.anchor.code_hash, now.code_hash),
        ),
        (Some(_), class) => drift_record("stamped", drift, format!("was {class}")),
    };
    Ok((settled.iter().map(record).collect(), unsettled(&audit)))
}

fn unsettled(audit: &Audit) -> Answer {
    let mut answer: Answer = failing(audit.rules, &audit.drifts).collect();
    answer.extend(audit.orphans.iter().map(|(rule, node)| Record::Gap {
        kind: "orphan".into(),
        subject: rule.id.clone(),
        text: format!("{node} has no anchor; if it names one symbol, run `spectackle check --accept`, else correct the rule's heading"),
    }));
    let failed = !answer.records.is_empty();
    answer.failed_if(failed)
}

/// A record for each anchor that fails the gate: what happened, the rule, and what settles it.
pub(super) fn failing<'a>(
    rules: &'a Rules,
    drifts: &'a [Drift],
) -> impl Iterator<Item = Record> + 'a {
    drifts
        .iter()
        .filter(|drift| !drift.class.passes())
        .map(|drift| {
            let rule = rules.get(&drift.anchor.rule);
            let successor = drift
                .successor
                .as_ref()
                .map(|id| format!(", likely renamed to {id}"))
                .unwrap_or_default();
            let sentence = rule
                .map(|rule| format!(" \"{}\"", rule.text))
                .unwrap_or_default();
            drift_record(
                drift.class.name(),
                drift,
                format!(
                    "{}{successor}.{sentence} {}",
                    drift.class.meaning(),
                    remedy(rules, rule, drift)
                ),
            )
        })
}

fn remedy(rules: &Rules, rule: Option<&Rule>, drift: &Drift) -> String {
    let id = quoted(&drift.anchor.rule);
    match rule.filter(|_| !drift.is_obsolete(rules)) {
        None => format!("To drop the anchor, run `spectackle check --accept {id}`"),
        Some(_) if Authority::Accept.settles(rules, drift) => {
            "If the code keeps the rule, run `spectackle check --accept`".into()
        }
        Some(_) if drift.current.is_some() => {
            format!("If the code keeps the rule, run `spectackle check --accept {id}`")
        }
        Some(rule) => {
            let others = rule
                .applies
                .iter()
                .map(String::as_str)
                .filter(|node| *node != drift.anchor.node);
            let nodes: Vec<&str> = others
                .chain([drift.successor.as_deref().unwrap_or("NODE")])
                .collect();
            let opening = if drift.class == Class::Pending {
                "Write the code, or run"
            } else {
                "Run"
            };
            format!(
                "{opening} `spectackle rule edit {id} --applies {}`, or `spectackle rule retire {id}`",
                quoted(&nodes.join(","))
            )
        }
    }
}

/// `word` as one argument of a shell command.
fn quoted(word: &str) -> Cow<'_, str> {
    let is_plain = word
        .chars()
        .all(|c| c.is_alphanumeric() || "-_.,:/@~".contains(c));
    if is_plain {
        word.into()
    } else {
        format!("'{}'", word.replace('\'', r"'\''")).into()
    }
}

fn drift_record(class: &str, drift: &Drift, text: String) -> Record {
    let place = drift.place().clone();
    let node = drift.current.as_ref().unwrap_or(&drift.anchor).node.clone();
    Record::Drift {
        class: class.into(),
        rule: drift.anchor.rule.clone(),
        node,
        file: place.file,
        start: place.start,
        end: place.end,
        text,
    }
}

fn coverage(call: &Call, rules: &Rules, path: &str) -> Result<Answer> {
    if call.workspace().config().coverage_gate == CoverageGate::Off {
        return Ok(Answer::default());
    }
    let folders = rules::uncovered_folders(rules, call.graph()?.files_within(path));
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
