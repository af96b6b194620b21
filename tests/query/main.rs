//! `find`, `get`, the command line and the server, through the real binary.

#[path = "../support/mod.rs"]
pub mod support;

mod cli;
mod examples;
mod find;
mod get;
mod hostile;
mod ids;
mod large;
mod server;
mod setup;

/// The IDs of the `n` records that a run prints.
#[track_caller]
fn nodes(project: &support::Project, args: &[&str]) -> Vec<String> {
    let run = project.run(args).exits(0);
    run.records("n")
        .iter()
        .map(|line| line.split(' ').nth(1).unwrap().to_owned())
        .collect()
}
