//! The command line.

mod contracts;
mod export;
mod index;
mod languages;
mod lsp;
mod pictures;
mod server;
mod setup;
mod shell;
mod verbs;

use std::ffi::OsString;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Arg, ArgAction, ArgMatches, Command, ValueHint, value_parser};

use crate::error::{EXIT_USAGE, Error, IoContext, Result};
use crate::tools::{self, Answer, Call, Caller, Options, Service};

/// A module of verbs: their definitions, and the function that runs one and gives its exit code.
type Verbs = (
    fn() -> Vec<Command>,
    fn(&Cli, &str, &ArgMatches) -> Result<u8>,
);

/// The verbs that are not plain tools. One of these wins over a tool of the same name.
const MODULES: &[Verbs] = &[
    (index::commands, index::run),
    (contracts::commands, contracts::run),
    (export::commands, export::run),
    (server::commands, server::run),
    (setup::commands, setup::run),
    (lsp::commands, lsp::run),
    (languages::commands, languages::run),
    (shell::commands, shell::run),
];

/// The long flags that also work with one dash.
const ONE_DASH_FLAGS: [&str; 4] = ["-root", "-http", "-pidfile", "-instructions"];

/// What every verb is given.
pub struct Cli {
    pub service: Service,
    pub caller: Caller,
    /// Whether `--json` was given.
    pub json: bool,
}

impl Cli {
    /// The workspace and its graph, for a verb that uses the layers directly.
    pub fn call(&self) -> Result<Call<'_>> {
        Ok(Call::new(
            &self.service,
            self.service.session()?,
            &self.caller,
        ))
    }

    /// Prints an answer as records or as JSON, and gives its exit code. Wrong use goes to stderr.
    pub fn print(&self, answer: &Answer) -> Result<u8> {
        if answer.exit_code == EXIT_USAGE && !self.json {
            eprintln!("{answer}");
            return Ok(EXIT_USAGE);
        }
        self.print_to_stdout(answer)
    }

    fn print_to_stdout(&self, answer: &Answer) -> Result<u8> {
        if self.json {
            write_stdout(|out| {
                serde_json::to_writer(&mut *out, answer)?;
                writeln!(out)
            })?;
        } else {
            write_stdout(|out| writeln!(out, "{answer}"))?;
        }
        Ok(answer.exit_code)
    }
}

/// Writes to standard output through a buffer. A closed pipe is no error.
pub fn write_stdout(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result.on("write", "standard output"),
    }
}

/// A flag without a value.
fn switch(name: &'static str, help: &'static str) -> Arg {
    Arg::new(name)
        .long(name)
        .action(ArgAction::SetTrue)
        .help(help)
}

/// The whole command line, from which help, completions and the man page are made.
pub fn command() -> Command {
    let folder = |name: &'static str, help: &'static str| {
        let arg = Arg::new(name)
            .long(name)
            .global(true)
            .help(help)
            .value_name("DIR");
        arg.value_parser(value_parser!(PathBuf))
            .value_hint(ValueHint::DirPath)
    };
    let own: Vec<Command> = MODULES
        .iter()
        .flat_map(|(commands, _)| commands())
        .collect();
    let plain = tools::all().filter(|tool| own.iter().all(|verb| verb.get_name() != tool.name));
    let mut verbs: Vec<Command> = plain.map(verbs::command).collect();
    // `find` and `get` lead, and the verbs of the work lifecycle come last.
    verbs.splice(2..2, own);
    Command::new("spectackle")
        .version(env!("CARGO_PKG_VERSION"))
        .about(env!("CARGO_PKG_DESCRIPTION"))
        .subcommand_required(true)
        .arg_required_else_help(true)
        .next_help_heading("Global options")
        .arg(folder(
            "root",
            "The workspace [default: nearest .spectackle/config.yaml or git root]",
        ))
        .arg(folder(
            "cache-dir",
            "Where to keep the index [default: .spectackle/cache]",
        ))
        .arg(switch("json", "Print JSON").global(true))
        .subcommands(verbs)
}

fn with_two_dashes(args: impl Iterator<Item = OsString>) -> impl Iterator<Item = OsString> {
    let mut literal = false;
    args.map(move |arg| {
        literal |= arg == "--";
        let is_flag =
            |text: &&str| ONE_DASH_FLAGS.contains(&text.split('=').next().unwrap_or(text));
        let flag = arg.to_str().filter(is_flag).filter(|_| !literal);
        flag.map(|flag| format!("-{flag}").into()).unwrap_or(arg)
    })
}

fn dispatch(cli: &Cli, verb: &str, matches: &ArgMatches) -> Result<u8> {
    let defines = |module: &&Verbs| module.0().iter().any(|command| command.get_name() == verb);
    match MODULES.iter().find(defines) {
        Some((_, run)) => run(cli, verb, matches),
        None => verbs::run(cli, verb, matches),
    }
}

fn report(cli: &Cli, error: Error) -> u8 {
    let exit_code = error.exit_code;
    if !cli.json || cli.print(&error.clone().into()).is_err() {
        eprintln!("spectackle: {error}");
    }
    exit_code
}

/// Runs the process's command line.
pub fn main() -> ExitCode {
    let matches = command().get_matches_from(with_two_dashes(std::env::args_os()));
    let (verb, matches) = matches.subcommand().expect("clap requires a verb");
    let folder = |name| matches.get_one::<PathBuf>(name).cloned();
    let options = Options {
        root: folder("root"),
        cache_dir: folder("cache-dir"),
        ..Options::default()
    };
    let cli = Cli {
        service: Service::new(options),
        caller: Caller::local(),
        json: matches.get_flag("json"),
    };
    let result = crate::index::recovering(|| dispatch(&cli, verb, matches));
    let exit_code = result.unwrap_or_else(|error| report(&cli, error));
    // Freeing an index piece by piece takes longer than most queries.
    std::mem::forget(cli);
    exit_code.into()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_definition_is_sound() {
        super::command().debug_assert();
    }
}
