//! Every snapshot shows the disk, and an update does no more than it must.

use std::fs;

use spectackle::index::{Index, Report};

use crate::support::Project;
use crate::{PUMP, callers, open, paths};

fn work(index: &Index) -> (usize, usize) {
    let Report { parsed, linked, .. } = index.refresh(&()).unwrap().1;
    (parsed, linked)
}

#[test]
fn only_what_an_edit_can_affect_is_done_again() {
    let project = Project::new(PUMP);
    let refresh = || work(&open(project.root(), false));
    assert_eq!(refresh(), (4, 4));
    assert_eq!(refresh(), (0, 0));
    project.write("pump.c", project.read("pump.c"));
    assert_eq!(refresh(), (0, 0));
    project.edit("pump.c", "return level;", "\n\nreturn level + 1;");
    assert_eq!(refresh(), (1, 1));
    project.edit(
        "pump.c",
        "int prime",
        "int other(void) { return 0; }\nint prime",
    );
    assert_eq!(refresh().0, 1);
    assert_eq!(
        callers(&open(project.root(), false).snapshot().unwrap(), "prime"),
        ["main"]
    );
    project.edit("pump.c", "prime", "primed");
    let (parsed, linked) = refresh();
    assert!(
        parsed == 1 && (2..4).contains(&linked),
        "{parsed} parsed, {linked} linked"
    );
    assert!(callers(&open(project.root(), false).snapshot().unwrap(), "primed").is_empty());
}

#[cfg(unix)]
#[test]
fn an_edit_of_the_same_size_and_time_is_seen() {
    let project = Project::new(PUMP);
    let resident = open(project.root(), true);
    let time = fs::metadata(project.path("gauge.c"))
        .unwrap()
        .modified()
        .unwrap();
    for round in 10..40 {
        let name = format!("gauge{round}");
        project.write("gauge.c", format!("int {name}(void) {{ return 0; }}"));
        fs::File::options()
            .write(true)
            .open(project.path("gauge.c"))
            .unwrap()
            .set_modified(time)
            .unwrap();
        let one_shot = open(project.root(), false);
        let index = if round % 3 == 0 { &resident } else { &one_shot };
        assert_eq!(index.snapshot().unwrap().named(&name).len(), 1, "{name}");
    }
}

#[test]
fn a_resident_index_follows_folders_ignore_files_and_contexts() {
    let project = Project::new("//- a.c\nint a;").with_git();
    let index = open(project.root(), true);
    let expect = |expected: &[&str]| assert_eq!(paths(&index.snapshot().unwrap()), expected);
    expect(&["a.c"]);
    project.write("new/deep/b.c", "int b;");
    expect(&["a.c", "new/deep/b.c"]);
    fs::rename(project.path("new"), project.path("old")).unwrap();
    expect(&["a.c", "old/deep/b.c"]);
    project.write("old/deep/b.c", "int moved;");
    assert_eq!(index.snapshot().unwrap().named("moved").len(), 1);
    project.write("old/.gitignore", "deep/\n");
    expect(&["a.c"]);
    project.git(&["add", "--force", "old/deep/b.c"]);
    expect(&["a.c", "old/deep/b.c"]);
    project.write("c.c", "int c;");
    expect(&["a.c", "c.c", "old/deep/b.c"]);
    project.write(".git/info/exclude", "c.c\n");
    expect(&["a.c", "old/deep/b.c"]);
    project.write("old/.spectackle/spec.md", "");
    assert_eq!(index.snapshot().unwrap().contexts(), ["", "old"]);
    fs::remove_dir_all(project.path("old")).unwrap();
    expect(&["a.c"]);
    assert_eq!(index.snapshot().unwrap().contexts(), [""]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_resident_index_does_not_walk_for_files_that_are_no_source() {
    let project = Project::new(PUMP);
    let index = open(project.root(), true);
    for _ in 0..2 {
        index.snapshot().unwrap();
    }
    project.write("notes.txt", "");
    project.write(".spectackle/pending/spec.md", "");
    assert!(index.refresh(&()).unwrap().1.phases.is_empty());
}

#[test]
fn settings_and_specs_invalidate_what_they_must() {
    let project = Project::new("//- a.c\nint a;\n//- b.frob\nint b;\n//- c.twiddle\nint c;");
    let one_shot = || open(project.root(), false).refresh(&()).unwrap();
    assert_eq!(paths(&one_shot().0), ["a.c"]);
    project.write(".spectackle/config.yaml", "extensions: {frob: c}");
    assert_eq!(paths(&one_shot().0), ["a.c", "b.frob"]);
    project.write(
        ".spectackle/config.yaml",
        "extensions: {frob: c}\nignore: [a.c]",
    );
    let (snapshot, report) = one_shot();
    assert_eq!((paths(&snapshot), report.parsed), (vec!["b.frob"], 0));

    let resident = open(project.root(), true);
    assert_eq!(paths(&resident.snapshot().unwrap()), ["b.frob"]);
    let spec = ".spectackle/langspecs/twiddle/language.toml";
    project.write(spec, "inherits = \n");
    for _ in 0..2 {
        assert!(resident.snapshot().err().unwrap().subject.starts_with(spec));
    }
    project.write(
        spec,
        "inherits = \"c\"\ntag = \"tw\"\nextensions = [\"twiddle\"]\n",
    );
    assert_eq!(
        paths(&resident.snapshot().unwrap()),
        ["b.frob", "c.twiddle"]
    );
}

#[test]
fn another_binary_does_not_trust_the_cache() {
    let project = Project::new(PUMP);
    project.run(&["index"]).says("4 parsed");
    project.run(&["index"]).says("0 parsed");
    // This test's own executable is another binary.
    assert_eq!(work(&open(project.root(), false)), (4, 4));
}

#[test]
fn buffers_are_seen_but_never_saved() {
    let project = Project::new(PUMP);
    project.write("testdata/sample.c", "");
    let index = open(project.root(), true);
    let text = b"#include \"pump.h\"\nint draft(void) { return prime(2); }";
    let typed = index
        .snapshot_with_buffers(&[
            ("gauge.c", text),
            ("new.c", b"int born;"),
            ("testdata/sample.c", text),
            ("../out.c", text),
        ])
        .unwrap();
    assert_eq!(callers(&typed, "prime"), ["draft", "main"]);
    assert_eq!(
        paths(&typed),
        ["gauge.c", "main.c", "new.c", "pump.c", "pump.h"]
    );
    let closed = index
        .snapshot_with_buffers(&[("new.c", b"int born;")])
        .unwrap();
    assert_eq!(callers(&closed, "prime"), ["main"]);
    let (other, report) = open(project.root(), false).refresh(&()).unwrap();
    assert_eq!(
        (callers(&other, "prime"), report.parsed, report.removed),
        (vec!["main"], 0, 0)
    );
}

#[test]
fn a_snapshot_keeps_its_moment() {
    let project = Project::new(PUMP);
    let before = open(project.root(), false).snapshot().unwrap();
    project.edit("main.c", "main", "start");
    let after = open(project.root(), false).snapshot().unwrap();
    open(project.root(), false).rebuild(&()).unwrap();
    assert_eq!(
        (callers(&before, "prime"), callers(&after, "prime")),
        (vec!["main"], vec!["start"])
    );
    assert_ne!(before.generation(), after.generation());
}

#[test]
fn a_new_worktree_starts_warm() {
    let project = Project::new(PUMP).with_git();
    assert_eq!(work(&open(project.root(), false)), (4, 4));
    project.git(&["worktree", "add", "--quiet", "side"]);
    project.edit("side/gauge.c", "return 0", "return 1");
    assert_eq!(work(&open(&project.path("side"), false)), (1, 1));
    assert_eq!(work(&open(project.root(), false)), (0, 0));
}

#[test]
fn names_are_found_by_prefix_across_blocks() {
    let project = Project::new("");
    let names =
        (0..6000).map(|number| format!("int {}_{number:04};\n", ["valve", "Valve"][number % 2]));
    project.write("many.c", names.collect::<String>());
    let snapshot = open(project.root(), false).snapshot().unwrap();
    let firsts = snapshot.sift_names(|_| vec![((), 0)]);
    assert!(firsts.len() > 2);
    let found = |prefix| {
        snapshot
            .names_with_prefix(prefix)
            .map(|named| named.name)
            .collect::<Vec<_>>()
    };
    assert_eq!(found("VALVE_").len(), 6000);
    assert_eq!(
        found("valve_102")[3..6],
        ["Valve_1023", "valve_1024", "Valve_1025"]
    );
    assert!(found("valves").is_empty() && snapshot.named("Valve_1024").is_empty());
}
