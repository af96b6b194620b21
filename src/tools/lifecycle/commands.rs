//! The `commands` tool: slash commands for coding agents, and a managed block in `AGENTS.md`.

use super::prompts::{IMPLEMENT, WORKFLOW};
use crate::error::{Error, Result};
use crate::tools::{Access, Answer, Call, Param, Record, Tool};
use crate::workspace::text::{line_ending, lines};
use crate::workspace::write::Transaction;

pub(super) const TOOL: Tool = Tool {
    name: "commands",
    description: "Detect agent harnesses, or generate their slash commands.",
    params: &[
        Param::choice("op", &["detect", "gen"], "")
            .required()
            .positional(),
        Param::list("harness", "claude copilot agents"),
    ],
    access: Access::Writes,
    destructive: false,
    paged: false,
    run,
};

/// Marks a file as ours to replace.
const MARK: &str =
    "<!-- Written by `spectackle commands gen`. Delete this line to keep your own edits. -->";
const AGENTS_FILE: &str = "AGENTS.md";
const BLOCK_START: &str = "<!-- spectackle:start -->";
const BLOCK_END: &str = "<!-- spectackle:end -->";

struct Harness {
    name: &'static str,
    /// Files that show that it is in use.
    signs: &'static [&'static str],
    /// Where a command lies, around its name, and how it refers to what the person typed.
    commands: Option<(&'static str, &'static str, &'static str)>,
}

const HARNESSES: [Harness; 3] = [
    Harness {
        name: "claude",
        signs: &[".claude", "CLAUDE.md"],
        commands: Some((".claude/commands/", ".md", "$ARGUMENTS")),
    },
    Harness {
        name: "copilot",
        signs: &[".github/prompts", ".github/copilot-instructions.md"],
        commands: Some((".github/prompts/", ".prompt.md", "${input:request}")),
    },
    Harness {
        name: "agents",
        signs: &[AGENTS_FILE, ".codex"],
        commands: None,
    },
];

/// Each command's name, description and text. `INPUT` stands for what the person typed.
const COMMANDS: [(&str, &str, &[&str]); 4] = [
    (
        "spectackle",
        "Take a requirement from research to archive",
        &[
            "Requirement: INPUT",
            "If it is empty, call the spectackle tool `state`, sum it up and stop. Otherwise:",
            WORKFLOW,
        ],
    ),
    (
        "spectackle-state",
        "Show where the workspace stands",
        &["Call the spectackle tool `state` and sum it up. Change nothing."],
    ),
    (
        "spectackle-research",
        "Find the impact, rules and history of a topic",
        &[
            "Topic: INPUT",
            "Call the spectackle tool `research` with it as `q`, and sum up the result. Change nothing.",
        ],
    ),
    (
        "spectackle-next",
        "Implement the next ready item",
        &["Item, if one is named: INPUT", IMPLEMENT],
    ),
];

fn sign(call: &Call, harness: &Harness) -> Option<&'static str> {
    harness
        .signs
        .iter()
        .copied()
        .find(|sign| call.workspace().root().join(sign).exists())
}

/// The harnesses that were named; else those in use, and `AGENTS.md`.
fn chosen(call: &Call) -> Result<Vec<&'static Harness>> {
    let named = |name: &str| {
        let name = if name.eq_ignore_ascii_case("codex") {
            "agents"
        } else {
            name
        };
        let harness = HARNESSES
            .iter()
            .find(|harness| harness.name.eq_ignore_ascii_case(name));
        harness.ok_or_else(|| {
            Error::argument(
                "harness",
                format!("`{name}` is unknown"),
                "give claude, copilot or agents",
            )
        })
    };
    match &call.args.list("harness")[..] {
        [] => Ok(HARNESSES
            .iter()
            .filter(|harness| harness.commands.is_none() || sign(call, harness).is_some())
            .collect()),
        names => names.iter().map(|name| named(name)).collect(),
    }
}

/// `old` with the managed block in place of the one that it has, or else at its end.
fn with_block(old: &str) -> Result<String> {
    let eol = line_ending(old);
    let block = format!(
        "{BLOCK_START}\n## spectackle\n\nThis repository keeps its rules and its work in spectackle. Use its MCP tools, or \
         `spectackle call TOOL 'JSON'`.\n\nTo plan a change:\n\n{WORKFLOW}\n\nTo implement an item:\n\n{IMPLEMENT}\n{BLOCK_END}\n"
    )
    .replace('\n', eol);
    let marks: Vec<_> = lines(old)
        .filter(|line| [BLOCK_START, BLOCK_END].contains(&line.text.trim()))
        .collect();
    match marks[..] {
        [] if old.is_empty() => Ok(block),
        [] => Ok([old, if old.ends_with('\n') { "" } else { eol }, eol, &block].concat()),
        [start, end] if (start.text.trim(), end.text.trim()) == (BLOCK_START, BLOCK_END) => {
            Ok([&old[..start.start], &block, &old[end.end..]].concat())
        }
        _ => {
            let remedy =
                format!("leave one {BLOCK_START} and after it one {BLOCK_END}, or neither");
            Err(Error::refusal(
                "COMMANDS",
                "the marks of the managed block do not pair up",
                remedy,
            )
            .at(AGENTS_FILE, marks[0].number))
        }
    }
}

/// Stages the text that `update` makes of a file's, and says what became of the file.
fn stage(tx: &mut Transaction, path: &str, update: impl FnOnce(&str) -> Result<String>) -> Record {
    let attempt = || {
        let old = tx.text(path)?.unwrap_or_default();
        let new = update(&old)?;
        tx.allow(path);
        tx.write(path, new.as_str())?;
        Ok(Record::ok(format_args!(
            "{} {path}",
            if new == old { "unchanged" } else { "wrote" }
        )))
    };
    attempt().unwrap_or_else(|error: Error| Record::warning_of(&error))
}

fn generate(call: &Call) -> Result<Answer> {
    let harnesses = chosen(call)?;
    let mut tx = call.transaction()?;
    let mut answer = Answer::default();
    for harness in harnesses {
        let Some((folder, ending, input)) = harness.commands else {
            answer.push(stage(&mut tx, AGENTS_FILE, with_block));
            continue;
        };
        for (name, description, paragraphs) in COMMANDS {
            let path = format!("{folder}{name}{ending}");
            let text = paragraphs.join("\n\n").replace("INPUT", input);
            answer.push(stage(&mut tx, &path, |old| {
                match old.is_empty() || old.contains(MARK) {
                    true => Ok(
                        format!("---\ndescription: {description}\n---\n{MARK}\n\n{text}\n")
                            .replace('\n', line_ending(old)),
                    ),
                    false => Err(Error::refusal(
                        "COMMANDS",
                        "this file is yours, and was left alone",
                        "delete it to get ours",
                    )
                    .about(&path)),
                }
            }));
        }
    }
    tx.commit()?;
    Ok(answer)
}

fn run(call: &Call) -> Result<Answer> {
    if call.args.require("op")? == "gen" {
        return generate(call);
    }
    let found = HARNESSES
        .iter()
        .filter_map(|harness| Some(Record::other("h", [harness.name, sign(call, harness)?], "")));
    let answer: Answer = found.collect();
    Ok(if answer.records.is_empty() {
        Record::ok("no harness found; `gen` writes AGENTS.md alone").into()
    } else {
        answer
    })
}
