//! Cards in `get`, `find`, `check` and `impact`.

use crate::support::Project;
use crate::{API, ids, planned};

#[test]
fn one_get_brings_a_card_and_every_connected_card_whole() {
    let project = planned();
    let run = project
        .run(&["get", "API-SAXPY", "--depth", "1", "--detail", "full"])
        .exits(0);
    assert_eq!(
        ids(&run, "card"),
        "API-SAXPY DATATYPE-VECTOR TEST-BOUNDS JOB-KERNEL DIAGRAM-CHAIN FILE-DEMO PLAN-PROJECT"
    );
    let shown: String = run
        .records("|")
        .iter()
        .map(|line| format!("{}\n", line.get(2..).unwrap_or_default()))
        .collect();
    let files = run
        .records("n")
        .into_iter()
        .filter(|line| line.contains(" card "))
        .map(|line| line.split([' ', ':']).nth(3).unwrap());
    assert_eq!(
        shown,
        files.map(|file| project.read(file)).collect::<String>()
    );
    run.says("\nn go:saxpy.Saxpy fn ")
        .says("e FILE-DEMO link API-SAXPY via=constellation/file/FILE-DEMO.md:5\n");
}

#[test]
fn depth_and_detail_choose_how_much() {
    let project = planned();
    let alone = "n JOB-KERNEL card constellation/job/JOB-KERNEL.md:1-7 sig=job/gpu built: One thread for each element\n";
    assert_eq!(
        project.ok(&["get", "job-kernel", "--detail", "none"]),
        alone
    );
    let two = project.run(&[
        "get",
        "DATATYPE-VECTOR constellation/job/JOB-KERNEL.md",
        "--depth",
        "1",
    ]);
    assert_eq!(
        ids(&two, "card"),
        "DATATYPE-VECTOR JOB-KERNEL API-SAXPY DIAGRAM-CHAIN"
    );
    assert!(
        two.stdout.contains("| name: Vector") && !two.stdout.contains("| name: The Go binding")
    );
    assert_eq!(
        ids(
            &project.run(&["get", "DATATYPE-VECTOR", "--depth", "1000000"]),
            "card"
        )
        .split(' ')
        .count(),
        7
    );
    project
        .run(&["get", "API-SAXPI"])
        .exits(1)
        .says("nf API-SAXPI API-SAXPY");
    project
        .run(&["get", "log:API-SAXPY"])
        .exits(0)
        .says(" Test: Start");
}

#[test]
fn find_ranks_handle_over_name_over_kind_over_body() {
    let project = Project::new(
        "
        //- constellation/doc/DOC-A.md
        A pump, a pump, a pump.
        //- constellation/doc/DOC-B.md
        ---
        kind: pump
        status: built
        connections: [DOC-A]
        ---
        //- constellation/job/JOB-C.md
        ---
        name: Pump
        status: built
        ---
        //- constellation/job/JOB-PUMP.md
        ",
    );
    let found = |args: &[&str]| {
        ids(
            &project
                .run(&[&["find", "--scope", "card"], args].concat())
                .exits(0),
            "card",
        )
    };
    assert_eq!(found(&["pump"]), "JOB-PUMP JOB-C DOC-B DOC-A");
    assert_eq!(found(&["--kind", "built"]), "DOC-B JOB-C");
    assert_eq!(found(&["--kind", "job,built"]), "JOB-C");
    assert_eq!(found(&["--kind", "orphan"]), "JOB-C JOB-PUMP");
    project
        .run(&["find", "pump"])
        .says("sig=doc\n| A pump, a pump, a pump.");
}

#[test]
fn check_names_each_fault_with_its_place() {
    let project = planned();
    assert_eq!(project.ok(&["check", "--deny", "warnings"]), "ok\n");
    project.write(
        "constellation/doc/DOC-BAD.md",
        "---\nstatus: done\ncharset: UTF-8\nuses: DB-GONE\nconnections: [API-GONE]\n---\n",
    );
    project.write(
        "constellation/doc/DOC-BROKEN.md",
        "---\nname: a\nkind: [b\n---\n",
    );
    project.write("constellation/doc/lower.md", "");
    project.write("constellation/zz/API-SAXPY.md", "");
    project.edit(
        "saxpy/kernels/saxpy.cu",
        "void saxpy_kernel",
        "void axpy_kernel",
    );
    std::fs::remove_file(project.path("main.go")).unwrap();
    let run = project.run(&["check", "constellation"]).exits(1);
    let found: Vec<String> = run
        .records("!")
        .iter()
        .map(|line| {
            line.split(' ')
                .skip(1)
                .take(3)
                .collect::<Vec<_>>()
                .join(" ")
                .replace("constellation/", "")
        })
        .collect();
    let expected = [
        "CARD E doc/DOC-BAD.md:2",
        "DANGLING W doc/DOC-BAD.md:4",
        "DANGLING E doc/DOC-BAD.md:5",
        "ORPHAN W doc/DOC-BAD.md:1",
        "YAML E doc/DOC-BROKEN.md:3",
        "HANDLE E doc/lower.md:1",
        "GONE E file/FILE-DEMO.md:4",
        "GONE E job/JOB-KERNEL.md:7",
        "HANDLE E zz/API-SAXPY.md:1",
    ];
    assert_eq!(found, expected);
}

#[test]
fn a_card_shows_in_the_radius_of_its_code_and_in_impact() {
    let project = planned();
    assert_eq!(ids(&project.run(&["get", "Saxpy"]), "card"), "API-SAXPY");
    assert_eq!(
        ids(&project.run(&["get", "saxpy/kernels"]), "card"),
        "JOB-KERNEL"
    );
    assert_eq!(
        ids(&project.run(&["get", "Saxpy", "--depth", "2"]), "card"),
        "API-SAXPY JOB-KERNEL FILE-DEMO"
    );
    project.edit("saxpy/kernels/saxpy.cu", "i < n", "i <= n");
    project
        .run(&["impact"])
        .says("#cards\nn JOB-KERNEL card ")
        .says("e JOB-KERNEL link cu:saxpy_kernel ");
}

#[test]
fn changed_cards_are_measured_from_the_sync_point() {
    let project = planned();
    project.ok(&["card", "sync"]);
    project.edit(API, "status: built", "status: verified");
    project.edit(API, "checks", "tests");
    project.write(
        "constellation/job/JOB-KERNEL.md",
        project
            .read("constellation/job/JOB-KERNEL.md")
            .replace('\n', "\r\n"),
    );
    project.git(&[
        "mv",
        "constellation/test/TEST-BOUNDS.md",
        "constellation/test/TEST-LENGTHS.md",
    ]);
    project.git(&["rm", "--quiet", "constellation/file/FILE-DEMO.md"]);
    project.write("constellation/doc/DOC-NEW.md", "New.\n");
    project
        .run(&["card", "sync"])
        .says("! SYNC W constellation 4 card(s) are not committed");
    project.commit("Change the plan");
    let expected = [
        "f modified API-SAXPY keys=status body",
        "f added DOC-NEW",
        "f removed FILE-DEMO",
        "f renamed TEST-LENGTHS from=constellation/test/TEST-BOUNDS.md",
    ];
    assert_eq!(project.run(&["get", "diff:"]).records("f"), expected);
    assert!(project.run(&["get", "diff:HEAD"]).records("f").is_empty());
    project.ok(&["card", "sync"]);
    assert!(!project.ok(&["get", "diff:"]).contains("#cards"));
}

#[test]
fn find_matches_the_middle_of_a_handle_or_a_word() {
    let project = planned();
    let found = |query| ids(&project.run(&["find", "--scope", "card", query]), "card");
    assert!(found("axpy").starts_with("API-SAXPY"));
    assert!(found("ector").starts_with("DATATYPE-VECTOR"));
}
