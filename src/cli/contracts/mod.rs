//! The verbs `check`, `lint` and `impact`.

mod annotations;
mod markdown;
mod sarif;

use std::path::PathBuf;

use clap::{Arg, ArgMatches, Command, ValueHint, value_parser};
use serde_json::{Map, Value};

use super::{Cli, pictures, write_stdout};
use crate::error::{IoContext, Result};
use crate::tools::{Answer, Record, Severity, contracts};
use crate::workspace::Workspace;
use crate::workspace::files::Snapshot;

/// `impact` prints all of its answer unless it is given a budget.
pub(super) const WHOLE_ANSWER: usize = 1 << 30;

pub(super) fn commands() -> Vec<Command> {
    let path = |help| {
        Arg::new("path")
            .value_name("PATH")
            .value_hint(ValueHint::AnyPath)
            .help(help)
    };
    let format = |formats: &'static [&'static str]| {
        Arg::new("format")
            .long("format")
            .value_name("FORMAT")
            .value_parser(formats.to_vec())
            .help("How to print [default: text]")
    };
    let deny = Arg::new("deny")
        .long("deny")
        .value_name("LEVEL")
        .value_parser(["warnings"])
        .help("Fail on warnings too");
    let report_format = format(&["text", "json", "sarif", "github"]);
    let number = |name: &'static str, help| {
        Arg::new(name)
            .long(name)
            .value_name("N")
            .value_parser(value_parser!(usize))
            .help(help)
    };
    vec![
        Command::new("impact")
            .about("Show what a change reaches: symbols, callers across borders, rules and tests")
            .arg(Arg::new("revision").value_name("REV").help("Compare with where REV and HEAD parted [default: what is not committed]"))
            .arg(number("depth", "Hops from the changed symbols [default: 3]"))
            .arg(Arg::new("dir").long("dir").value_name("DIR").value_parser(["both", "in", "out"]).help("in: callers; out: callees [default: callers, and callees across a border]"))
            .arg(number("budget", "Tokens to print, at 4 bytes each [default: all]"))
            .arg(Arg::new("cur").long("cur").value_name("CUR").help("Continue from the token of a `cur` record"))
            .arg(format(&["text", "json", "markdown", "mermaid", "dot", "svg", "html"])),
        Command::new("check")
            .about("Fail if a rule is malformed, or if code and rule have parted ways")
            .arg(path("Check only this file or folder, relative to the root"))
            .arg(Arg::new("accept").long("accept").value_name("RULE").num_args(0..).value_delimiter(',').help("Confirm changed code under unchanged rules, or else everything about these rules"))
            .args([deny.clone(), report_format.clone()]),
        Command::new("lint")
            .about("Check the grammar of the rules, without indexing any code")
            .arg(path("Lint only the spec files in this folder, or this one"))
            .args([deny, report_format]),
    ]
}

pub(super) fn run(cli: &Cli, verb: &str, matches: &ArgMatches) -> Result<u8> {
    match verb {
        "impact" => impact(cli, matches),
        "check" => check(cli, matches),
        _ => lint(cli, matches),
    }
}

fn text<'a>(matches: &'a ArgMatches, name: &str) -> Option<&'a str> {
    matches.get_one::<String>(name).map(String::as_str)
}

fn impact(cli: &Cli, matches: &ArgMatches) -> Result<u8> {
    let number = |name| matches.get_one::<usize>(name).copied();
    let arguments: [(&str, Value); 5] = [
        (
            "id",
            format!("diff:{}", text(matches, "revision").unwrap_or_default()).into(),
        ),
        ("depth", number("depth").into()),
        ("dir", text(matches, "dir").into()),
        ("budget", number("budget").unwrap_or(WHOLE_ANSWER).into()),
        ("cur", text(matches, "cur").into()),
    ];
    let arguments = Map::from_iter(arguments.map(|(name, value)| (name.to_owned(), value)));
    let answer = cli.run_tool("get", &arguments);
    match text(matches, "format") {
        Some(format) if pictures::is_picture(format) => {
            return pictures::draw(cli, format, &arguments, &answer);
        }
        // A refusal must not end up as a pull request's comment.
        Some("markdown") if answer.is_failure() => eprintln!("{answer}"),
        Some("markdown") => {
            write_stdout(|out| out.write_all(markdown::render(&answer).as_bytes()))?
        }
        Some("json") => print_json(&serde_json::json!(answer))?,
        _ => return cli.print(&answer),
    }
    Ok(answer.exit_code)
}

fn check(cli: &Cli, matches: &ArgMatches) -> Result<u8> {
    let call = cli.call()?;
    let path = call
        .workspace()
        .relative(text(matches, "path").unwrap_or_default())?;
    let accepted = matches
        .get_many::<String>("accept")
        .map(|ids| contracts::accept(&call, &path, &ids.cloned().collect::<Vec<_>>()));
    let settled = accepted.transpose()?.unwrap_or_default();
    let findings = call.findings(&path)?;
    report(
        cli,
        matches,
        call.workspace(),
        &call.contexts()?,
        settled,
        findings,
    )
}

fn lint(cli: &Cli, matches: &ArgMatches) -> Result<u8> {
    let given = text(matches, "path");
    // Without --root, the path says which workspace is meant, as with any linter.
    let (session, target) = match given.filter(|_| cli.service.options().root.is_none()) {
        Some(path) => {
            let target = dunce::canonicalize(path).on("lint", path)?;
            let folder = target
                .ancestors()
                .find(|dir| dir.is_dir() && !dir.ends_with(crate::workspace::STATE_DIR));
            let root = crate::workspace::discover(folder.unwrap_or(&target))?;
            (cli.service.session_at(&root)?, target)
        }
        None => (
            cli.service.session()?,
            PathBuf::from(given.unwrap_or_default()),
        ),
    };
    let workspace = session.workspace();
    let path = workspace.relative(&target)?;
    workspace.resolve(&path)?.metadata().on("lint", &target)?;
    let mut contexts = crate::index::contexts(workspace)?;
    // What is asked for by name is linted even where the walk does not go.
    contexts.extend(crate::workspace::paths::spine(&path).map(str::to_owned));
    let findings = contracts::lint(&Snapshot::open(workspace.root(), &contexts)?, &path);
    report(cli, matches, workspace, &contexts, Vec::new(), findings)
}

fn report(
    cli: &Cli,
    matches: &ArgMatches,
    workspace: &Workspace,
    contexts: &[String],
    settled: Vec<Record>,
    findings: Answer,
) -> Result<u8> {
    let denies = matches.contains_id("deny");
    let is_warning = |record: &Record| {
        matches!(
            record,
            Record::Finding {
                severity: Severity::Warning,
                ..
            } | Record::Compaction { .. }
        )
    };
    let warned = findings.records.iter().any(is_warning);
    let mut answer = findings.failed_if(denies && warned);
    let format = text(matches, "format");
    if let Some("sarif" | "github") = format {
        let located = annotations::locate(workspace, contexts, &answer.records, denies)?;
        if format == Some("sarif") {
            print_json(&sarif::log(&located))?;
        } else {
            write_stdout(|out| {
                located
                    .iter()
                    .try_for_each(|annotation| writeln!(out, "{}", annotation.workflow_command()))
            })?;
        }
        return Ok(answer.exit_code);
    }
    if answer.records.is_empty() {
        answer.push(Record::ok(""));
    }
    answer.records.splice(0..0, settled);
    if format == Some("json") {
        print_json(&serde_json::json!(answer))?;
        return Ok(answer.exit_code);
    }
    cli.print(&answer)
}

fn print_json(value: &Value) -> Result<()> {
    write_stdout(|out| writeln!(out, "{value}"))
}
