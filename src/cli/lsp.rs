//! The verb `lsp`.

use clap::{ArgMatches, Command};

use super::{Cli, switch};
use crate::error::Result;

pub(super) fn commands() -> Vec<Command> {
    let cross_only = switch(
        "cross-language-only",
        "Leave answers within one language to another server, such as gopls or clangd",
    );
    vec![
        Command::new("lsp")
            .about("Serve an editor over the Language Server Protocol")
            .arg(cross_only)
            // Many clients add this to any server's command.
            .arg(switch("stdio", "").hide(true)),
    ]
}

pub(super) fn run(cli: &Cli, _verb: &str, matches: &ArgMatches) -> Result<u8> {
    let options = cli.service.options().clone();
    crate::lsp::serve(options, matches.get_flag("cross-language-only"))
}
