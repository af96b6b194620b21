//! The verbs `serve` and `call`.

use std::io::{self, BufRead};
use std::path::PathBuf;

use clap::{Arg, ArgMatches, Command, value_parser};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::{Cli, switch, write_stdout};
use crate::error::{Error, IoContext, Result};
use crate::mcp::{self, client::Client};
use crate::tools::{Answer, Options, Service};

pub(super) fn commands() -> Vec<Command> {
    let http = Arg::new("http").long("http").value_name("ADDR");
    let serve = Command::new("serve").about("Serve the tools over MCP, on stdio or HTTP").args([
        http.clone()
            .num_args(0..=1)
            .default_missing_value(mcp::DEFAULT_ADDRESS)
            .help("Listen on HOST:PORT. Beyond loopback, SPECTACKLE_TOKEN must hold a bearer token"),
        Arg::new("pidfile")
            .long("pidfile")
            .value_name("FILE")
            .value_parser(value_parser!(PathBuf))
            .help("Hold the process ID in this file while serving"),
        switch("read-only", "Offer only what changes no versioned file"),
        Arg::new("tools")
            .long("tools")
            .value_name("SET")
            .value_parser(["all", "code"])
            .default_value("all")
            .help("`code` offers only find, get and check"),
    ]);
    let call = Command::new("call")
        .about("Call one tool, or a batch of them from stdin")
        .args([
            Arg::new("name").value_name("NAME").help(
                r#"The tool. Without it, each line of stdin is {"name": …, "arguments": {…}}"#,
            ),
            Arg::new("arguments")
                .value_name("JSON")
                .help("Its arguments, as a JSON object"),
            http.conflicts_with("json")
                .help("Call the resident server at this address"),
            switch("instructions", "Print the server's instructions for agents")
                .conflicts_with("name"),
        ]);
    vec![serve, call]
}

pub(super) fn run(cli: &Cli, verb: &str, matches: &ArgMatches) -> Result<u8> {
    let http = matches.get_one::<String>("http").map(String::as_str);
    let resident = Options {
        resident: true,
        ..cli.service.options().clone()
    };
    if verb == "serve" {
        let service = Service::new(Options {
            read_only: matches.get_flag("read-only"),
            code_only: matches
                .get_one::<String>("tools")
                .is_some_and(|set| set == "code"),
            ..resident
        });
        // A root that was named is wrong use. One that was not found is told in each result.
        if service.options().root.is_some() {
            service.root()?;
        }
        mcp::serve(
            service,
            http,
            matches.get_one::<PathBuf>("pidfile").map(PathBuf::as_path),
        )?;
        return Ok(0);
    }
    let remote = http
        .map(|address| Client::connect(address, cli.caller.agent.as_deref()))
        .transpose()?;
    if matches.get_flag("instructions") {
        let text = remote.map_or_else(
            || cli.service.instructions(),
            |server| server.instructions(),
        );
        return write_stdout(|out| writeln!(out, "{text}")).map(|()| 0);
    }
    let Some(name) = matches.get_one::<String>("name") else {
        let cli = Cli {
            service: Service::new(resident),
            caller: cli.caller.clone(),
            json: cli.json,
        };
        return batch(&cli, remote.as_ref());
    };
    let arguments = matches
        .get_one::<String>("arguments")
        .map_or("{}", String::as_str);
    let arguments = serde_json::from_str(arguments).map_err(|cause| {
        Error::argument(
            "JSON",
            cause,
            r#"give one object, such as '{"q": "saxpy"}'"#,
        )
    })?;
    call(cli, remote.as_ref(), name, arguments)
}

/// Makes one call and prints its text, which is the same from either place.
fn call(
    cli: &Cli,
    remote: Option<&Client>,
    name: &str,
    arguments: Map<String, Value>,
) -> Result<u8> {
    let Some(server) = remote else {
        return cli.print_to_stdout(&cli.run_tool(name, &arguments));
    };
    let (text, refused) = server.call(name, arguments)?;
    write_stdout(|out| writeln!(out, "{text}"))?;
    Ok(refused.into())
}

/// One line of a batch.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Request {
    name: String,
    arguments: Option<Map<String, Value>>,
}

/// Answers each line as it comes. A failed call does not stop the rest.
fn batch(cli: &Cli, remote: Option<&Client>) -> Result<u8> {
    let mut exit_code = 0;
    for (line, number) in io::stdin().lock().lines().zip(1..) {
        let line = line.on("read", "stdin")?;
        let line = line.trim_start_matches('\u{feff}').trim();
        if line.is_empty() {
            continue;
        }
        exit_code = exit_code.max(match serde_json::from_str::<Request>(line) {
            Ok(request) => call(
                cli,
                remote,
                &request.name,
                request.arguments.unwrap_or_default(),
            )?,
            Err(cause) => {
                let remedy = r#"write one {"name": …, "arguments": {…}} on each line"#;
                cli.print_to_stdout(&Answer::from(
                    Error::usage("ARG", cause, remedy).at("stdin", number),
                ))?
            }
        });
    }
    Ok(exit_code)
}
