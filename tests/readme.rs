//! The commands of the README and the manual do what is said, and the links lead somewhere.

pub mod support;

use regex::Regex;
use std::path::Path;
use support::Project;

const README: &str = include_str!("../README.md");
const PICTURES: &str = include_str!("../docs/pictures.md");

/// The command of a page's first transcript, and the output that is shown for it.
fn transcript(page: &str) -> (&str, &str) {
    let (_, transcript) = page.split_once("\n$ spectackle ").unwrap();
    let (shown, _) = transcript.split_once("```").unwrap();
    shown.split_once('\n').unwrap()
}

fn output_of(command: &str) -> String {
    Project::copy_of("examples/saxpy").ok(&Vec::from_iter(command.split(' ')))
}

#[test]
fn the_transcripts_are_true() {
    let (command, shown) = transcript(README);
    assert_eq!(output_of(command), shown);
    assert!(README.contains(&format!(
        "cargo run --release -- {command} --root examples/saxpy"
    )));
    let (command, shown) = transcript(PICTURES);
    assert!(output_of(command).starts_with(shown.strip_suffix("…\n").unwrap()));
}

#[cfg(unix)]
#[test]
fn the_shell_examples_run() {
    let pages = [
        include_str!("../docs/cache.md"),
        include_str!("../docs/cli.md"),
        include_str!("../docs/mcp.md"),
        PICTURES,
    ];
    let project = Project::copy_of("examples/saxpy").with_git();
    let home = tempfile::tempdir().unwrap();
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let free_address = listener.local_addr().unwrap().to_string();
    drop(listener);
    for page in pages {
        let blocks = page.split("```sh\n").skip(1);
        let script: String = blocks
            .filter_map(|block| block.split("```").next())
            .collect();
        assert!(script.contains("spectackle "));
        let script = script.replace("127.0.0.1:7331", &free_address);
        let mut shell = std::process::Command::new("sh");
        shell
            .args([
                "-exc",
                &format!("PATH=$(dirname \"$0\"):$PATH\n{script}"),
                support::BINARY,
            ])
            .current_dir(project.root())
            .env("HOME", home.path());
        support::Run::of(&mut shell, "").exits(0);
    }
}

#[test]
fn each_listed_command_succeeds() {
    let project = Project::copy_of("examples/saxpy").with_git();
    let listed = Regex::new(r"\| `spectackle ([^`>]+)").unwrap();
    let commands: Vec<_> = listed.captures_iter(README).collect();
    assert!(commands.len() >= 6);
    for command in commands {
        let arguments: Vec<_> = command[1].split_whitespace().collect();
        assert_ne!(project.ok(&arguments), "", "{arguments:?}");
    }
}

#[test]
fn links_lead_to_files() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let link = Regex::new(r"\]\(([\w./-]+)[#)]").unwrap();
    let manual = std::fs::read_dir(root.join("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    for page in manual
        .chain([root.join("README.md")])
        .filter(|page| page.extension().is_some_and(|extension| extension == "md"))
    {
        for target in link.captures_iter(&std::fs::read_to_string(&page).unwrap()) {
            assert!(
                page.with_file_name(&target[1]).exists(),
                "{} links to {}",
                page.display(),
                &target[1]
            );
        }
    }
}
