//! The commands and the files that the manual shows work as they stand.

use regex::Regex;
use spectackle::workspace::{CONFIG_FILE, Config};

use crate::client::first_item;
use crate::support::{Project, Run};

const RULES: &str = include_str!("../../docs/rules.md");
const CI: &str = include_str!("../../docs/ci.md");
const LIFECYCLE: &str = include_str!("../../docs/lifecycle.md");
const SWARM: &str = include_str!("../../docs/swarm.md");
const CARDS: &str = include_str!("../../docs/cards.md");
const CONFIGURATION: &str = include_str!("../../docs/configuration.md");

/// A page's code block, counted from 0 among those of its language.
fn block(page: &str, language: &str, number: usize) -> String {
    let page = page.replace("\r\n", "\n");
    let rest = page
        .split(&format!("```{language}\n"))
        .nth(number + 1)
        .unwrap();
    rest.split_once("```\n").unwrap().0.to_owned()
}

/// Runs the `spectackle` lines of a block as the agent `ana`. Each must succeed.
fn follow(project: &Project, block: &str) -> Vec<String> {
    let word = Regex::new(r#""([^"]*)"|([^\s#]+)|#.*"#).unwrap();
    let run = |line: &str| {
        let words = word
            .captures_iter(line)
            .filter_map(|found| found.get(1).or(found.get(2)));
        let mut command = project.command(&words.map(|word| word.as_str()).collect::<Vec<_>>());
        Run::of(command.env("SPECTACKLE_AGENT", "ana"), "")
            .exits(0)
            .stdout
    };
    block
        .lines()
        .filter_map(|line| line.strip_prefix("spectackle "))
        .map(run)
        .collect()
}

fn saxpy() -> Project {
    Project::copy_of("examples/saxpy").with_git()
}

#[test]
fn a_proposal_goes_from_research_to_the_intent() {
    let project = saxpy();
    assert_eq!(follow(&project, &block(LIFECYCLE, "sh", 0)).len(), 5);
    assert!(
        project
            .read(".spectackle/spec.md")
            .contains("Skip the GPU when a is zero: Saxpy returns early.")
    );
}

#[test]
fn knowledge_moves_between_repositories() {
    let (mill, plant) = (saxpy(), Project::copy_of("tests/fixtures/go-workspace"));
    mill.ok(&["knowledge", "export", "mill.md"]);
    plant.write("mill.md", mill.read("mill.md"));
    let said = follow(&plant, &block(LIFECYCLE, "sh", 1));
    assert!(said[2].contains("added rules=4 "), "{said:?}");
}

#[test]
fn an_agent_starts_and_submits() {
    let project = saxpy();
    let task = first_item(&project.ok(&["draft", "task", "Return early"]));
    project.ok(&["move", &task, "approved"]);
    let said = follow(&project, &block(SWARM, "sh", 0));
    assert!(
        said[0].contains("\nwt ")
            && said[1].contains("ok landed")
            && said[2].contains("lane done 1"),
        "{said:?}"
    );
}

#[test]
fn the_sample_files_are_read() {
    let project = saxpy();
    project.add_copy("examples/saxpy-plan", "");
    project.write(
        "constellation/api/API-SAXPY.md",
        block(CARDS, "markdown", 0),
    );
    project.write(".spectackle/work.md", block(LIFECYCLE, "markdown", 0));
    assert_eq!(project.ok(&["check"]), "ok\n");
    project
        .run(&["get", "T-01MB"])
        .exits(0)
        .says("field targets cu:scale_kernel");
    project.write("plan.md", block(SWARM, "markdown", 0));
    project
        .run(&["work", "plan", "--path", "plan.md"])
        .exits(0)
        .says("drafted 2 tasks");
    project.write("saxpy/.spectackle/spec.md", block(RULES, "markdown", 0));
    assert_eq!(project.ok(&["lint"]), "ok\n");
    project
        .run(&["get", "cu:saxpy_kernel"])
        .says("r PMP-KRN-001 E saxpy ");

    let config = Config::parse(&(block(CI, "yaml", 0) + &block(CARDS, "yaml", 0))).unwrap();
    assert!(config.borders.silence.matches("legacy_init"));
    assert_eq!(config.skills.roles["reviewer"].exclude, ["cuda"]);
}

#[test]
fn each_setting_is_listed_with_its_default() {
    let project = Project::new("");
    project.ok(&["draft", "task", "Make the settings"]);
    let written = project.read(CONFIG_FILE);
    for setting in Regex::new(r"(?m)^ *(\w+): *(\d*)")
        .unwrap()
        .captures_iter(&written)
    {
        let (key, number) = (&setting[1], &setting[2]);
        let row = Regex::new(&format!(r"[`.]{key}[`.][^|]*\| {number}")).unwrap();
        assert!(row.is_match(CONFIGURATION), "{key} {number}");
    }
}
