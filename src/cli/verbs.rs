//! Makes a verb of each tool, with its arguments as flags.

use clap::builder::PossibleValuesParser;
use clap::{Arg, ArgAction, ArgMatches, Command};
use serde_json::{Map, Value};

use super::{Cli, pictures};
use crate::error::{Error, Result};
use crate::tools::{Answer, Outcome, Param, ParamKind, Tool};

fn is_list(param: &Param) -> bool {
    matches!(
        param.kind,
        ParamKind::List | ParamKind::Texts | ParamKind::Objects
    )
}

fn flag_id(param: &Param) -> String {
    format!("--{}", param.name)
}

fn arg(param: &Param, id: String) -> Arg {
    let help = match param.name {
        "budget" => "tokens to print, at 4 bytes each [default: 2000]",
        "cur" => "continue from the token of a `cur` record",
        _ => param.about,
    };
    let arg = Arg::new(id).help(help);
    let valued = arg.clone().value_name(param.name.to_uppercase());
    match param.kind {
        ParamKind::Flag => arg.action(ArgAction::SetTrue),
        ParamKind::Choice(words) => valued
            .value_parser(PossibleValuesParser::new(words))
            .ignore_case(true),
        _ if is_list(param) => valued.action(ArgAction::Append),
        _ => valued,
    }
}

/// The tool's arguments as flags, and its positional ones also bare.
pub(super) fn args(tool: &Tool) -> Vec<Arg> {
    let bare: Vec<&Param> = tool
        .params
        .iter()
        .filter(|param| param.positional)
        .collect();
    let mut args = Vec::new();
    for (index, param) in bare.iter().enumerate() {
        let positional = arg(param, param.name.into()).conflicts_with(flag_id(param));
        // The last one takes the remaining words, so that they need no quotes.
        let greedy = index + 1 == bare.len() && (is_list(param) || param.kind == ParamKind::Text);
        args.push(if greedy {
            positional.num_args(1..)
        } else {
            positional
        });
    }
    args.extend(tool.all_params().map(|param| {
        let flag = arg(param, flag_id(param))
            .long(param.name.replace('_', "-"))
            .hide(param.positional);
        let flag = if param.name.contains('_') {
            flag.alias(param.name)
        } else {
            flag
        };
        // A Markdown body may well start with a dash.
        flag.allow_hyphen_values(matches!(param.kind, ParamKind::Text | ParamKind::Texts))
    }));
    args
}

pub(super) fn command(tool: &Tool) -> Command {
    let (summary, rest) = tool
        .description
        .split_once(". ")
        .unwrap_or((tool.description, ""));
    let command = Command::new(tool.name)
        .about(summary.trim_end_matches('.'))
        .args(args(tool));
    let command = if rest.is_empty() {
        command
    } else {
        command.after_help(rest)
    };
    if tool.name == "get" {
        command.args(pictures::args())
    } else {
        command
    }
}

/// The arguments that [`args`] parsed, as the tool takes them.
pub(super) fn arguments(tool: &Tool, matches: &ArgMatches) -> Map<String, Value> {
    let value = |param: &Param| -> Option<Value> {
        if param.kind == ParamKind::Flag {
            return matches.get_flag(&flag_id(param)).then_some(true.into());
        }
        let bare = param
            .positional
            .then(|| matches.get_many::<String>(param.name))
            .flatten();
        let words: Vec<String> = bare
            .or(matches.get_many(&flag_id(param)))?
            .cloned()
            .collect();
        Some(if is_list(param) {
            words.into()
        } else {
            words.join(" ").into()
        })
    };
    tool.all_params()
        .filter_map(|param| Some((param.name.to_owned(), value(param)?)))
        .collect()
}

impl Cli {
    /// Runs a tool as any client would.
    pub fn run_tool(&self, name: &str, arguments: &Map<String, Value>) -> Answer {
        match self.service.call(name, arguments, &self.caller) {
            Outcome::Done(answer) => answer,
            Outcome::Ask(_) => Error::internal("a tool asked a caller that cannot reply").into(),
        }
    }
}

pub(super) fn run(cli: &Cli, verb: &str, matches: &ArgMatches) -> Result<u8> {
    let arguments = arguments(cli.service.tool(verb)?, matches);
    if verb == "get" {
        return pictures::show_get(cli, matches, arguments);
    }
    cli.print(&cli.run_tool(verb, &arguments))
}
