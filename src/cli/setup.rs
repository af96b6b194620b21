//! The verb `setup`: the entry that connects an MCP client to this workspace.

use std::path::Path;

use clap::{Arg, ArgMatches, Command};
use jsonc_parser::cst::{CstInputValue, CstRootNode};
use toml_edit::{Array, DocumentMut, Item, Table, value};

use super::{Cli, switch, write_stdout};
use crate::error::{Error, IoContext, Result};
use crate::tools::Record;
use crate::workspace::text;

const SERVER: &str = "spectackle";

/// Where a client reads a project's servers from.
struct Client {
    name: &'static str,
    file: &'static str,
    /// The table that holds the servers by name.
    table: &'static str,
    /// Whether an entry states its transport.
    is_typed: bool,
    /// What the client replaces with the project's folder, which keeps the entry portable.
    root: Option<&'static str>,
}

const CLIENTS: [Client; 5] = [
    Client {
        name: "claude",
        file: ".mcp.json",
        table: "mcpServers",
        is_typed: true,
        root: None,
    },
    Client {
        name: "codex",
        file: ".codex/config.toml",
        table: "mcp_servers",
        is_typed: false,
        root: None,
    },
    Client {
        name: "cursor",
        file: ".cursor/mcp.json",
        table: "mcpServers",
        is_typed: true,
        root: Some("${workspaceFolder}"),
    },
    Client {
        name: "vscode",
        file: ".vscode/mcp.json",
        table: "servers",
        is_typed: true,
        root: Some("${workspaceFolder}"),
    },
    Client {
        name: "gemini",
        file: ".gemini/settings.json",
        table: "mcpServers",
        is_typed: false,
        root: None,
    },
];

pub(super) fn commands() -> Vec<Command> {
    let client = Arg::new("client")
        .value_name("CLIENT")
        .required(true)
        .value_parser(CLIENTS.map(|client| client.name));

    let setup = Command::new("setup").about("Print the entry that connects an MCP client");
    vec![setup.arg(client).arg(switch(
        "write",
        "Merge it into the client's settings in this project",
    ))]
}

/// The bare name if the PATH leads to this very binary, else its whole path.
fn program() -> Result<String> {
    let own = std::env::current_exe()
        .and_then(dunce::canonicalize)
        .on("locate", SERVER)?;
    let name = format!("{SERVER}{}", std::env::consts::EXE_SUFFIX);
    let path = std::env::var_os("PATH").unwrap_or_default();
    let first =
        std::env::split_paths(&path).find_map(|dir| dunce::canonicalize(dir.join(&name)).ok());
    Ok(if first.as_ref() == Some(&own) {
        SERVER.into()
    } else {
        own.to_string_lossy().into_owned()
    })
}

/// The server's arguments, with the flags that the user added to an older entry.
fn arguments<'a>(root: &str, older: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut arguments = vec!["serve", "--root", root];
    let mut older = older.skip_while(|&argument| argument != "serve").skip(1);
    while let Some(argument) = older.next() {
        match argument.trim_start_matches('-') {
            "root" => drop(older.next()),
            flag if flag.starts_with("root=") => {}
            _ => arguments.push(argument),
        }
    }
    arguments.into_iter().map(str::to_owned).collect()
}

impl Client {
    fn unreadable(&self, cause: impl std::fmt::Display) -> Error {
        Error::refusal("SETUP", cause, "correct the file, or add the entry by hand")
            .about(self.file)
    }

    fn merge_json(&self, settings: &str, program: &str, root: &str) -> Result<String> {
        let document = CstRootNode::parse(settings, &Default::default())
            .map_err(|cause| self.unreadable(cause))?;
        let servers = document
            .object_value_or_create()
            .and_then(|top| top.object_value_or_create(self.table));
        let entry = servers.and_then(|servers| servers.object_value_or_create(SERVER));
        let entry = entry.ok_or_else(|| {
            self.unreadable(format!("`{}` is not an object of objects", self.table))
        })?;
        let older = entry.to_serde_value().unwrap_or_default();
        let arguments = arguments(
            root,
            older["args"]
                .as_array()
                .into_iter()
                .flatten()
                .filter_map(|each| each.as_str()),
        );
        let set = |key: &str, value: CstInputValue| match entry.get(key) {
            Some(property) => property.set_value(value),
            None => drop(entry.append(key, value)),
        };
        if self.is_typed {
            set("type", "stdio".into());
        }
        set("command", program.into());
        if older["args"] != serde_json::json!(arguments) {
            set(
                "args",
                CstInputValue::Array(arguments.into_iter().map(Into::into).collect()),
            );
        }
        Ok(document.to_string())
    }

    fn merge_toml(&self, settings: &str, program: &str, root: &str) -> Result<String> {
        let mut document: DocumentMut = settings.parse().map_err(|cause| self.unreadable(cause))?;
        let mut heading_only = Table::new();
        heading_only.set_implicit(true);
        let servers = document
            .entry(self.table)
            .or_insert(Item::Table(heading_only));
        let fresh = if servers.is_table() {
            toml_edit::table()
        } else {
            value(toml_edit::InlineTable::new())
        };
        let entry = servers
            .as_table_like_mut()
            .and_then(|servers| servers.entry(SERVER).or_insert(fresh).as_table_like_mut());
        let entry = entry
            .ok_or_else(|| self.unreadable(format!("`{}` is not a table of tables", self.table)))?;
        let older = entry
            .get("args")
            .and_then(Item::as_array)
            .into_iter()
            .flatten();
        let arguments = Array::from_iter(arguments(root, older.filter_map(|each| each.as_str())));
        *entry.entry("command").or_insert(Item::None) = value(program);
        *entry.entry("args").or_insert(Item::None) = value(arguments);
        // The parser gives every line a bare line feed.
        Ok(document
            .to_string()
            .replace("\r\n", "\n")
            .replace('\n', text::line_ending(settings)))
    }

    /// `settings` with our entry in it, and all else as it was.
    fn merge(&self, settings: &str, root: &Path) -> Result<String> {
        let body = settings.trim_start_matches('\u{feff}');
        let root = root.to_string_lossy();
        let merge = if self.file.ends_with(".toml") {
            Self::merge_toml
        } else {
            Self::merge_json
        };
        let merged = merge(self, body, &program()?, self.root.unwrap_or(&root))?;
        Ok(format!(
            "{}{merged}",
            &settings[..settings.len() - body.len()]
        ))
    }
}

pub(super) fn run(cli: &Cli, _verb: &str, matches: &ArgMatches) -> Result<u8> {
    let name = matches
        .get_one::<String>("client")
        .expect("clap requires the client");
    let client = CLIENTS
        .iter()
        .find(|client| client.name == name)
        .expect("clap knows the clients");
    let call = cli.call()?;
    let root = call.workspace().root();
    if !matches.get_flag("write") {
        eprintln!("Add this to {}, or pass --write:", client.file);
        let entry = client.merge("", root)?;
        return write_stdout(|out| writeln!(out, "{}", entry.trim_end())).map(|()| 0);
    }
    let mut transaction = call.transaction()?;
    transaction.allow(client.file);
    let merged = client.merge(&transaction.text(client.file)?.unwrap_or_default(), root)?;
    transaction.write(client.file, merged)?;
    transaction.commit()?;
    cli.print(
        &Record::ok(format_args!(
            "{} starts the server; restart {name}",
            client.file
        ))
        .into(),
    )
}
