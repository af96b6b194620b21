//! Files that are no files, YAML that explodes, and inputs on which quadratic work would not end.

use serde_json::json;

use crate::client::Agent;
use crate::support::Project;

/// Each file whose YAML is read, what stands around that, and a call that reads it.
const YAML_FILES: [(&str, &str, &str, &[&str]); 7] = [
    (".spectackle/config.yaml", "", "", &["state"]),
    (".spectackle/spec.md", "---\n", "---\n", &["lint"]),
    (".spectackle/work.md", "---\n", "---\n", &["decide", "ls"]),
    ("constellation/DOC-A.md", "---\n", "---\n", &["check"]),
    ("skills/a/SKILL.md", "---\n", "---\n", &["check"]),
    (
        "plan.md",
        "---\n",
        "---\n",
        &["work", "plan", "--path", "plan.md"],
    ),
    (
        "k.md",
        "---\nschema: v1\nkind: knowledge\n---\n## rule 0\n",
        "",
        &["knowledge", "apply", "k.md"],
    ),
];

#[test]
fn yaml_that_explodes_or_nests_without_end_is_refused() {
    let level = |n: usize| format!("k{n}: &k{n} [{}]\n", format!("*k{}, ", n - 1).repeat(9));
    let many_values = (1..12)
        .map(level)
        .fold("k0: &k0 x\n".to_owned(), |all, level| all + &level);
    let many_bytes = format!(
        "a: &a {}\nb: [{}]\n",
        "x".repeat(50_000),
        "*a, ".repeat(5000)
    );
    let deep_flow = format!("a: {}\n", "[".repeat(20_000));
    let deep_block = format!("a:\n{}x\n", "- ".repeat(20_000));
    for (path, before, after, call) in YAML_FILES {
        for yaml in [&many_values, &many_bytes, &deep_flow, &deep_block] {
            let project = Project::new("");
            project.write(path, [before, yaml, after].concat());
            let run = project.run(call).says(&format!("{path}:")).says("limit");
            assert!(run.stdout.len() + run.stderr.len() < 500, "{run:?}");
        }
    }
}

#[cfg(unix)]
#[test]
fn pipes_and_links_are_named_and_never_opened() {
    let outside = Project::new("//- secret\nsecret: text");
    let others = [".spectackle/journal.ndjson", ".spectackle/anchors.tsv"]
        .map(|path| (path, "", "", &["check"][..]));
    for (path, _, _, call) in YAML_FILES.into_iter().chain(others) {
        for is_pipe in [true, false] {
            let project = Project::new("");
            std::fs::create_dir_all(project.path(path).parent().unwrap()).unwrap();
            match is_pipe {
                true => make_pipe(&project, path),
                false => {
                    std::os::unix::fs::symlink(outside.path("secret"), project.path(path)).unwrap()
                }
            }
            project.run(call).says(path).says(if is_pipe {
                "not a regular file"
            } else {
                "link"
            });
        }
    }
}

#[cfg(unix)]
fn make_pipe(project: &Project, path: &str) {
    assert!(
        std::process::Command::new("mkfifo")
            .arg(project.path(path))
            .status()
            .unwrap()
            .success()
    );
}

#[cfg(unix)]
#[test]
fn pipes_among_the_unversioned_files_hold_up_no_call() {
    let project =
        Project::new("//- .spectackle/cache/a\n//- .spectackle/wt/a\n//- gpu/a.c\nint a;");
    for path in [
        "cache/.gitignore",
        "cache/new-contexts",
        "cache/verified-anchors",
        "wt/T-0001.json",
    ] {
        make_pipe(&project, &format!(".spectackle/{path}"));
    }
    project.ok(&["draft", "task", "Start", "--dir", "gpu"]);
    project.ok(&["state"]);
}

#[test]
fn keys_and_ids_count_in_any_letter_case() {
    let project = Project::new(
        "
        //- .spectackle/config.yaml
        Schema: V1
        Ignore: [gen]
        //- .spectackle/spec.md
        ## TOP-001
        The code SHALL use 2 spaces.
        //- gpu/.spectackle/spec.md
        ---
        Inherits: false
        ---
        //- .spectackle/work.md
        ## T-0001 First
        state: draft

        ## T-0002 Second
        State: Approved
        Needs: t-0001
        //- gpu/a.c
        int kept;
        //- gen/b.c
        int dropped;
        ",
    );
    assert_eq!(project.ok(&["get", "c:kept"]).lines().count(), 1);
    project.run(&["get", "c:dropped"]).exits(1);
    project
        .run(&["move", "T-0002", "active"])
        .exits(1)
        .says("it waits for T-0001");
}

#[test]
fn counters_at_their_end_neither_wrap_nor_crash() {
    let project = Project::new(
        "
        //- .spectackle/spec.md
        ## A-999999999999999999
        The pump SHALL stop in 2 s.
        //- .spectackle/work.md
        ## T-0001 First
        state: done
        rounds: 4294967295
        ",
    );
    let agent = Agent::new(&project);
    agent.shift("T-0001", "active", "").says(" blocked ");
    agent
        .call(
            "rule",
            json!({"op": "add", "system": "fan", "response": "stop in 2 s"}),
        )
        .exits(2)
        .says("no number left");
}

#[test]
fn thousands_of_entries_are_applied_in_one_pass() {
    let project = Project::new("");
    let rules = (0..2000).map(|n| format!("## rule 0\ntext: The part{n} SHALL stop in {n} s.\n"));
    let prose = (0..2000).map(|n| format!("  - Entry {n}.\n"));
    let head = "---\nschema: v1\nkind: knowledge\n---\n".to_owned();
    let parts = [head]
        .into_iter()
        .chain(rules)
        .chain(["## intent 0\nprose: |\n".into()])
        .chain(prose);
    project.write("k.md", parts.collect::<String>());
    let agent = Agent::new(&project);
    let apply = || agent.ok("knowledge", json!({"op": "apply", "path": "k.md"}));
    apply().says("added rules=2000 decisions=0 intent=2000");
    apply().says("added rules=0 decisions=0 intent=0");
    assert!(
        project
            .read(".spectackle/spec.md")
            .contains("## KNW-2000\n")
    );
}

#[test]
fn an_item_with_a_mistyped_heading_does_not_leave_with_the_one_above() {
    let project = Project::new("");
    let agent = Agent::new(&project);
    let block = "## T-007 Second\nkind: task\nstate: draft";
    let quoting = agent.draft("task", "Quotes a block", json!({"body": block}));
    agent
        .ok("get", json!({"id": quoting}))
        .says("| state: draft");
    agent.shift(&quoting, "archived", "").exits(0);

    project.write(
        ".spectackle/work.md",
        format!("## T-0001 First\nstate: draft\n\n{block}\n"),
    );
    agent.shift("T-0001", "done", "").exits(0);
    agent
        .shift("T-0001", "archived", "")
        .exits(1)
        .says("work.md:4 this line opens no item");
}

#[test]
fn clearing_a_rationale_brings_up_no_second_one() {
    let spec = "## A-001\nThe pump SHALL stop in 2 s.\nRationale: One.\nRationale: Two.\n";
    let project = Project::new(&format!("//- .spectackle/spec.md\n{spec}"));
    project.ok(&["rule", "edit", "A-001", "--rationale", ""]);
    assert_eq!(
        project.read(".spectackle/spec.md"),
        spec.replace(" One.", "")
    );
    assert_eq!(project.ok(&["get", "A-001"]).lines().count(), 1);
}

#[test]
fn an_answer_says_what_it_could_not_read() {
    let project = Project::new(
        "//- .spectackle/spec.md\n## A-001 {applies: c:f}\nThe pump SHALL stop in 2 s.",
    );
    project.write(".spectackle/anchors.tsv", "A-001;c:f;f.c;1-1;0;0\n");
    project.write(".spectackle/journal.ndjson", "{\"ev\": \"reject\"},\n");
    for path in ["skills/a/SKILL.md", "constellation/DOC-A.md"] {
        project.write(path, "---\rname: A\r---\rText.\r");
    }
    project.run(&["get", "A-001"]).says("g orphan A-001 c:f");
    project
        .run(&["find", "--scope", "rejection"])
        .says("journal.ndjson:1 1 line(s) were not searched");
    for id in ["skill:a", "DOC-A"] {
        project
            .run(&["get", id, "--detail", "none"])
            .says("lone CR");
    }
}

#[test]
fn a_stray_header_line_joins_no_field_when_its_item_comes_back() {
    let project = Project::new(
        "//- .spectackle/work.md\n## T-0001 First\n  stray\nstate: draft\ntargets: a.c",
    );
    let agent = Agent::new(&project);
    agent.shift("T-0001", "rejected", "No.").exits(0);
    agent.shift("T-0001", "draft", "").exits(0);
    assert!(
        project
            .read(".spectackle/work.md")
            .ends_with("targets: a.c\nnote:   stray\n")
    );
}

#[test]
fn a_heading_quoted_in_a_field_is_no_mistyped_one() {
    let project = Project::new("");
    project.write(
        ".spectackle/work.md",
        "## ADR-0001 Which?\ncontext: See\n  ## T-0007 x\nkind: adr\nstate: submitted\n",
    );
    assert_eq!(project.ok(&["check"]), "ok\n");
}

#[test]
fn a_long_chain_above_an_unfinished_item_is_held_in_one_pass() {
    let block = |n: usize| {
        let state = if n == 1 { "draft" } else { "done" };
        format!(
            "## T-{n:04} Step\nstate: {state}\nparent: T-{:04}\n\n",
            n + 1
        )
    };
    let project = Project::new("");
    project.write(
        ".spectackle/work.md",
        (0..9000).map(block).collect::<String>(),
    );
    Agent::new(&project)
        .ok("compact", json!({}))
        .says("T-0003 it has open children: T-0001")
        .says("would archive 1 items");
}
