//! `spectackle impact` and `get diff:REV`.

use crate::support::Project;
use crate::{KERNEL, saxpy};

/// The second words of the records with `tag` under the heading `#name`.
fn section(text: &str, name: &str, tag: &str) -> String {
    let lines = text
        .lines()
        .skip_while(|line| line.strip_prefix('#') != Some(name))
        .skip(1);
    let records = lines
        .take_while(|line| !line.starts_with('#'))
        .filter_map(|line| line.strip_prefix(tag)?.strip_prefix(' '));
    records
        .map(|rest| rest.split(' ').next().unwrap())
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn an_edited_kernel_reaches_its_go_caller_its_rules_and_its_tests() {
    let project = saxpy();
    project.write("saxpy/far_test.go", "package saxpy\n\nimport \"testing\"\n\nfunc run() { Saxpy(1, 1, nil, nil) }\n\nfunc TestFar(t *testing.T) { run() }\n\nfunc TestOther(t *testing.T) {}\n");
    project.commit("Add tests");
    assert!(project.ok(&["impact"]).starts_with("ok no change since "));
    project.edit(KERNEL, "i < n", "i <= n");

    let report = project.ok(&["impact"]);
    assert_eq!(section(&report, "changed", "n"), "cu:saxpy_kernel");
    assert!(
        section(&report, "impact", "n").contains("go:saxpy.Saxpy"),
        "{report}"
    );
    assert_eq!(section(&report, "drift", "d"), "evolved");
    assert!(
        section(&report, "contracts", "r").starts_with("SXP-KRN-001")
            && report.contains("r SXP-API-002")
    );
    assert_eq!(section(&report, "tests", "n"), "go:saxpy.TestFar");
    assert_eq!(project.ok(&["get", "diff:"]), report);

    let comment = project.ok(&["impact", "--format", "markdown"]);
    assert!(
        comment
            .contains("### Changed\n\n- `cu:saxpy_kernel` kernel in `saxpy/kernels/saxpy.cu:7`\n"),
        "{comment}"
    );
    assert!(
        comment.contains("- `go:saxpy.Saxpy` → `c:launch_saxpy` by **cgo**"),
        "{comment}"
    );
}

#[test]
fn an_edited_binding_reaches_the_kernel_behind_it() {
    let project = saxpy();
    project.edit("saxpy/saxpy.go", "n < 1", "n < 2");
    let reached = |args| section(&project.ok(args), "impact", "n");
    assert_eq!(
        reached(&["impact"]),
        "c:launch_saxpy cu:saxpy_kernel go:main.main"
    );
    assert_eq!(reached(&["impact", "--dir", "in"]), "go:main.main");
}

#[test]
fn code_that_only_moved_has_not_changed() {
    let project = saxpy();
    project.write(KERNEL, format!("// A comment.\n{}", project.read(KERNEL)));
    project.write("main.go", project.read("main.go").replace('\n', "\r\n"));
    std::fs::rename(
        project.path("saxpy/saxpy.go"),
        project.path("saxpy/binding.go"),
    )
    .unwrap();
    let report = project.ok(&["impact"]);
    assert!(report.contains("files=3 changed=0 deleted=0"), "{report}");
    assert_eq!(section(&report, "files", "f"), "added modified deleted");
}

fn shapes() -> Project {
    Project::new(
        "
        //- shape.h
        int area(int side);
        class Box {
         public:
          int width() { return 1; }
          int height() { return 2; }
        };
        //- shape.cpp
        #include \"shape.h\"
        int area(int side) { return side * side; }
        //- old.c
        int legacy(void) { return 0; }
        //- user.c
        int legacy(void);
        int user(void) { return legacy(); }
        ",
    )
    .with_git()
}

#[test]
fn staged_unstaged_untracked_and_deleted_symbols_all_count() {
    let project = shapes();
    project.edit("shape.h", "return 2", "return 3");
    project.git(&["add", "shape.h"]);
    project.edit("shape.h", "int side", "int length");
    project.write("new file.c", "int fresh(void) { return 1; }\n");
    std::fs::remove_file(project.path("old.c")).unwrap();
    let report = project.ok(&["impact"]);
    assert_eq!(
        section(&report, "changed", "n"),
        "c:fresh cpp:Box.height cpp:area"
    );
    assert_eq!(section(&report, "deleted", "n"), "c:legacy");
    assert!(
        report.contains("e c:user call c:legacy via=user.c:2")
            && section(&report, "impact", "n").contains("c:user"),
        "{report}"
    );
}

#[test]
fn a_branch_is_compared_from_its_merge_base() {
    let project = shapes();
    project.git(&["branch", "topic"]);
    project.edit("old.c", "return 0", "return 1");
    project.commit("Change main");
    project.git(&["checkout", "--quiet", "topic"]);
    project.edit("user.c", "legacy();", "legacy() + 1;");
    project.commit("Change the topic");
    for revision in ["main", "main...HEAD", "HEAD~1"] {
        assert_eq!(
            section(&project.ok(&["impact", revision]), "changed", "n"),
            "c:user"
        );
    }
    project
        .run(&["impact", "topic..main"])
        .exits(1)
        .says("is not checked out");
    assert_ne!(project.run(&["get", "diff:--output=x"]).code, 0);
    assert!(!project.path("x").exists());
}

#[test]
fn a_repository_without_commits_is_all_new_and_no_repository_is_refused() {
    let project = Project::new("//- a.c\nint first(void) { return 1; }");
    project
        .run(&["impact"])
        .exits(1)
        .says("not in a git repository");
    project.git(&["init", "--quiet"]);
    assert_eq!(section(&project.ok(&["impact"]), "changed", "n"), "c:first");
}

#[test]
fn files_past_the_size_limit_are_compared_by_git() {
    let project = Project::new("//- .spectackle/config.yaml\nmax_file_size: 30");
    for name in ["changed.bin", "deleted.bin", "touched.bin"] {
        project.write(name, [1; 100]);
    }
    let project = project.with_git();
    project.write("changed.bin", [2; 100]);
    std::fs::remove_file(project.path("deleted.bin")).unwrap();
    let touched = std::fs::File::create(project.path("touched.bin")).unwrap();
    project.write("touched.bin", [1; 100]);
    touched.set_modified(std::time::UNIX_EPOCH).unwrap();
    let listed = ["f modified changed.bin", "f deleted deleted.bin"];
    assert_eq!(project.run(&["impact"]).records("f"), listed);
}
