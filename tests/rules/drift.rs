//! Each class of drift: what the gate says, what the tool heals, and what settles it.

use serde_json::json;
use spectackle::workspace::text::hash;

use crate::support::{Project, Run};
use crate::{ANCHORS, JOURNAL, SPEC, add_rule, pump};

const PUMP: &str = "pump/pump.go";
const STOP: &str = "func Stop(delay int) int {\n\treturn delay / 2\n}\n";

fn tool(project: &Project) -> Run {
    project.call("check", json!({}))
}

#[track_caller]
fn is_clean(project: &Project) {
    let before = project.read(ANCHORS);
    assert_eq!(project.ok(&["check"]), "ok\n");
    assert_eq!(project.read(ANCHORS), before);
}

/// Asserts the gate's one finding, and that the gate wrote nothing.
#[track_caller]
fn fails_with(project: &Project, start: &str) -> String {
    let before = [ANCHORS, SPEC, JOURNAL].map(|file| project.read(file));
    let said = project.run(&["check"]).exits(1).stdout;
    assert!(
        said.starts_with(start) && said.lines().count() == 1,
        "{said}"
    );
    assert_eq!(
        [ANCHORS, SPEC, JOURNAL].map(|file| project.read(file)),
        before
    );
    said
}

/// Asserts that only the command which the finding shows settles it.
#[track_caller]
fn needs_a_person(project: &Project, start: &str) {
    tool(project).exits(1).says(start);
    project.run(&["check", "--accept"]).exits(1).says(start);
    let finding = fails_with(project, start);
    let command = finding
        .split("`spectackle ")
        .nth(1)
        .unwrap()
        .split('`')
        .next()
        .unwrap();
    project.ok(&command.split(' ').collect::<Vec<_>>());
    is_clean(project);
}

#[test]
fn ok_survives_line_endings_a_bom_and_edits_elsewhere() {
    let project = pump();
    let stamped = project.read(ANCHORS);
    project.edit(PUMP, "return 1", "return 2");
    for file in [PUMP, SPEC] {
        project.write(
            file,
            format!("\u{feff}{}", project.read(file).replace('\n', " \r\n")),
        );
    }
    is_clean(&project);
    assert_eq!(tool(&project).exits(0).stdout, "ok\n");
    assert_eq!(project.read(ANCHORS), stamped);
}

#[test]
fn moved_passes_and_is_refreshed_in_silence() {
    let project = pump();
    let history = project.read(JOURNAL);
    project.edit(PUMP, "func Stop", "// Stops.\nfunc Stop");
    is_clean(&project);
    assert_eq!(tool(&project).exits(0).stdout, "ok\n");
    assert!(project.read(ANCHORS).contains("pump/pump.go\t4-6"));

    project.edit(PUMP, STOP, "");
    project.write("pump/stop.go", format!("package pump\n{STOP}"));
    is_clean(&project);
    tool(&project).exits(0);
    assert!(project.read(ANCHORS).contains("pump/stop.go\t2-4"));
    assert_eq!(project.read(JOURNAL), history);
}

#[test]
fn an_anchor_follows_an_id_that_gains_a_suffix_and_no_twin_hides_a_change() {
    let project = pump();
    project.write("old/pump/pump.go", format!("package pump\n\n{STOP}"));
    is_clean(&project);
    project.run(&["get", "pump/pump.go:3"]).says("r PMP-001 U");
    assert!(
        project
            .run(&["get", "old/pump/pump.go:3"])
            .records("r")
            .is_empty()
    );

    project.edit(PUMP, "/ 2", "/ 3");
    fails_with(&project, "d evolved PMP-001");
    project.edit(PUMP, "/ 3", "/ 2");
    assert_eq!(tool(&project).exits(0).stdout, "ok\n");
    let id = project
        .ok(&["get", "pump/pump.go:3"])
        .split(' ')
        .nth(1)
        .unwrap()
        .to_owned();
    assert_ne!(id, "go:pump.Stop");
    assert!(
        project
            .read(ANCHORS)
            .contains(&format!("\t{id}\tpump/pump.go\t"))
    );
    assert!(project.read(SPEC).contains(&format!("{{applies: {id}}}")));

    std::fs::remove_dir_all(project.path("old")).unwrap();
    assert_eq!(tool(&project).exits(0).stdout, "ok\n");
    assert!(project.read(SPEC).contains("{applies: go:pump.Stop}"));
}

#[test]
fn evolved_fails_the_gate_until_it_is_healed_or_accepted() {
    let project = pump();
    project.edit(PUMP, "/ 2", "/ 3");
    let finding = fails_with(&project, "d evolved PMP-001 go:pump.Stop pump/pump.go:3-5");
    assert!(
        finding.contains("The pump SHALL stop within 2 s.")
            && finding.contains("`spectackle check --accept`")
    );
    tool(&project)
        .exits(0)
        .says("d healed PMP-001 go:pump.Stop pump/pump.go:3-5");
    assert!(
        project
            .read(JOURNAL)
            .contains(r#""ev":"drift","rule":"PMP-001","node":"go:pump.Stop","cls":"healed""#)
    );
    is_clean(&project);

    project.edit(PUMP, "/ 3", "/ 4");
    project
        .run(&["check", "--accept"])
        .exits(0)
        .says("d healed PMP-001");
    is_clean(&project);
}

#[test]
fn tightened_needs_a_person() {
    let project = pump();
    project.edit(SPEC, "within 2 s", "within\n2 s");
    is_clean(&project);
    project.edit(SPEC, "2 s", "1 s");
    needs_a_person(&project, "d tightened PMP-001");
}

#[test]
fn diverged_needs_a_person() {
    let project = pump();
    project.edit(SPEC, "2 s", "1 s");
    project.edit(PUMP, "/ 2", "/ 4");
    needs_a_person(&project, "d diverged PMP-001");
}

#[test]
fn crossfile_needs_a_person() {
    let project = pump();
    project.edit(PUMP, STOP, "");
    project.write("pump/stop.go", "package pump\n\nfunc Stop() {}\n");
    needs_a_person(
        &project,
        "d crossfile PMP-001 go:pump.Stop pump/stop.go:3-3",
    );
}

#[test]
fn gone_offers_the_new_name_only_where_there_is_one() {
    let project = pump();
    project.edit(PUMP, "func Stop", "func Halt");
    assert!(fails_with(&project, "d gone").contains("likely renamed to go:pump.Halt"));
    needs_a_person(&project, "d gone PMP-001 go:pump.Stop pump/pump.go:3-5");

    project.edit(PUMP, &format!("{}\n", STOP.replace("Stop", "Halt")), "");
    assert!(!fails_with(&project, "d gone").contains("renamed"));
}

#[test]
fn stale_needs_a_person() {
    let project = pump();
    project.write(SPEC, "---\nschema: v1\n---\n");
    needs_a_person(&project, "d stale PMP-001");
}

#[test]
fn unresolvable_is_no_node_id() {
    let project = pump();
    project.edit(ANCHORS, "go:pump.Stop", "cobol:Stop");
    project.edit(SPEC, " {applies: go:pump.Stop}", "");
    needs_a_person(&project, "d unresolvable PMP-001 cobol:Stop");
}

#[test]
fn pending_becomes_bound_once_the_code_exists() {
    let project = pump();
    add_rule(&project, &["--applies", "go:pump.Drain"])
        .exits(0)
        .says("! PENDING W go:pump.Drain");
    assert!(
        project
            .read(ANCHORS)
            .contains("PMP-002\tgo:pump.Drain\t-\t0-0\t-\t3e960d7dec5c2061\n")
    );
    fails_with(&project, "d pending PMP-002");
    project.write("pump/drain.go", "package pump\n\nfunc Drain() {}\n");
    fails_with(&project, "d bound PMP-002 go:pump.Drain pump/drain.go:3-3");
    tool(&project).exits(0);
    is_clean(&project);
}

#[test]
fn a_rule_written_by_hand_is_an_orphan_until_it_is_accepted() {
    let project = pump();
    project.write(
        SPEC,
        project.read(SPEC) + "\n## PMP-002 {applies: go:pump.Start}\nThe pump SHALL return 1.\n",
    );
    fails_with(&project, "g orphan PMP-002 go:pump.Start");
    tool(&project).exits(1);
    project.ok(&["check", "--accept"]);
    is_clean(&project);
    project
        .run(&["check", "--accept", "PMP-003"])
        .exits(2)
        .says("no rule `PMP-003`");
}

#[test]
fn a_one_line_span_is_checked_as_stored_and_widens_when_stamped() {
    let project = pump();
    let first_line = hash(STOP.lines().next().unwrap());
    project.edit(
        ANCHORS,
        &format!("3-5\t{}", hash(STOP)),
        &format!("3-3\t{first_line}"),
    );
    project.edit(PUMP, "/ 2", "/ 3");
    is_clean(&project);
    project.edit(PUMP, "func Stop", "\nfunc Stop");
    assert_eq!(tool(&project).stdout, "ok\n");
    assert!(project.read(ANCHORS).contains("\t4-6\t"));
}

#[test]
fn a_span_in_a_file_that_is_not_indexed_is_checked_as_stored() {
    let project = pump();
    project.write(".spectackle/config.yaml", "ignore: [pump/**]\n");
    project.edit(PUMP, "func Stop", "// Stops.\nfunc Stop");
    is_clean(&project);
    tool(&project).exits(0);
    project.edit(PUMP, "/ 2", "/ 3");
    fails_with(&project, "d evolved PMP-001 go:pump.Stop pump/pump.go:4-6");
}

#[test]
fn a_read_only_server_heals_nothing() {
    use spectackle::tools::{Caller, Options, Outcome, Service};
    let project = pump();
    project.edit(PUMP, "/ 2", "/ 3");
    let service = Service::new(Options {
        root: Some(project.root().into()),
        read_only: true,
        ..Options::default()
    });
    let Outcome::Done(answer) = service.call("check", &Default::default(), &Caller::default())
    else {
        panic!("check asked a question")
    };
    assert_eq!(answer.to_string() + "\n", fails_with(&project, "d evolved"));
}

#[test]
fn remembering_untouched_anchors_hides_no_later_change() {
    let functions: String = (0..70)
        .map(|n| format!("int f{n}(void) {{ return {n}; }}\n"))
        .collect();
    let nodes: Vec<String> = (0..70).map(|n| format!("c:f{n}")).collect();
    let project = Project::new("");
    project.write("a.c", functions);
    add_rule(&project, &["--applies", &nodes.join(",")]).exits(0);
    is_clean(&project);
    assert!(project.path(".spectackle/cache/verified-anchors").exists());
    project.edit(SPEC, "2 s", "3 s");
    assert_eq!(project.run(&["check"]).exits(1).records("d").len(), 70);
    project.edit(SPEC, "3 s", "2 s");
    project.write("b.c", "int other(void) { return 0; }\n");
    is_clean(&project);
    // A namesake in another file changes the ID, though the anchored file is the same.
    project.write("b.c", "static int f3(void) { return 0; }\n");
    project.call("check", json!({})).exits(0);
    assert!(project.read(SPEC).contains(",c:f3@a.c,"));
    project.edit("a.c", "return 7;", "return 8;");
    fails_with(&project, "d evolved PMP-001 c:f7 ");
}

#[test]
fn a_surviving_prototype_is_gone_and_a_malformed_heading_fails() {
    let project = Project::new("//- a.h\nint halt(void);\n//- a.c\nint halt(void) { return 1; }");
    add_rule(&project, &["--applies", "c:halt"]).exits(0);
    project.write("a.c", "");
    assert!(!fails_with(&project, "d gone PMP-001 c:halt").contains("renamed"));
    project.edit(SPEC, "c:halt}", "c:halt");
    project.run(&["lint"]).exits(1).says("! E005 E");
}
