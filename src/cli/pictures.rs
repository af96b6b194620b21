//! Prints an answer as a picture or a tree.

use std::io::{self, IsTerminal};

use clap::{Arg, ArgMatches};
use serde_json::{Map, Value};

use super::contracts::WHOLE_ANSWER;
use super::{Cli, write_stdout};
use crate::error::Result;
use crate::render::{self, Picture};
use crate::tools::Answer;

/// The formats that draw, each with the most nodes that stay readable in it.
const PICTURES: [(&str, usize); 4] = [("mermaid", 100), ("dot", 200), ("svg", 200), ("html", 300)];
/// A picture of a lone node shows nothing.
const PICTURE_DEPTH: usize = 2;

/// The flags of `get` that choose a picture.
pub(super) fn args() -> Vec<Arg> {
    let formats = ["text", "tree"]
        .into_iter()
        .chain(PICTURES.map(|row| row.0));
    vec![
        Arg::new("format")
            .long("format")
            .value_name("FORMAT")
            .value_parser(Vec::from_iter(formats))
            .conflicts_with("json")
            .help("How to print [default: tree on a terminal, else text]"),
    ]
}

pub(super) fn is_picture(format: &str) -> bool {
    PICTURES.iter().any(|row| row.0 == format)
}

fn given_ids(arguments: &Map<String, Value>) -> &str {
    arguments.get("id").and_then(Value::as_str).unwrap_or("")
}

/// Runs `get` and shows its answer in the form that was asked for.
pub(super) fn show_get(
    cli: &Cli,
    matches: &ArgMatches,
    mut arguments: Map<String, Value>,
) -> Result<u8> {
    let is_watched = io::stdout().is_terminal() && !cli.json;
    let format = matches.get_one::<String>("format").map(String::as_str);
    let format = format.unwrap_or(if is_watched { "tree" } else { "text" });
    if is_picture(format) {
        arguments.entry("budget").or_insert(WHOLE_ANSWER.into());
        if !given_ids(&arguments).starts_with("diff:") {
            arguments.entry("depth").or_insert(PICTURE_DEPTH.into());
        }
    }
    let answer = cli.run_tool("get", &arguments);
    if is_picture(format) {
        return draw(cli, format, &arguments, &answer);
    }
    if format == "text" || answer.is_failure() {
        return cli.print(&answer);
    }
    // This drops the colours where they are not wanted, and takes a closed pipe quietly.
    anstream::print!("{}", render::tree(given_ids(&arguments), &answer.records));
    Ok(answer.exit_code)
}

/// Prints the answer of `get` to these arguments as a picture.
pub(super) fn draw(
    cli: &Cli,
    format: &str,
    arguments: &Map<String, Value>,
    answer: &Answer,
) -> Result<u8> {
    // A refusal must not end up in the picture's file.
    if answer.is_failure() {
        eprintln!("{answer}");
        return Ok(answer.exit_code);
    }
    let mut picture = Picture::new(given_ids(arguments), &answer.records);
    let has_budget = arguments.get("budget") != Some(&WHOLE_ANSWER.into());
    if let Some((_, limit)) = PICTURES.iter().find(|row| row.0 == format && !has_budget) {
        picture.truncate(*limit);
    }
    let text = match format {
        "mermaid" => render::mermaid(&picture),
        "dot" => render::dot(&picture),
        "svg" => render::svg(&picture),
        _ => render::page(&cli.call()?, &picture)?,
    };
    write_stdout(|out| out.write_all(text.as_bytes()))?;
    for note in &picture.notes {
        eprintln!("{note}");
    }
    Ok(answer.exit_code)
}
