//! Borders as a user meets them. The edges of each are tested in the resolvers crate.

#[path = "../support/mod.rs"]
pub mod support;

use support::Project;

const JOBS: &str = r#"
//- go.mod
module example.test/shop
//- main.go
package main

func Enqueue(queue int, job string) {}

func later(job string) { Enqueue(0, job) }

func main() {
	Enqueue(0, "resize")
	Enqueue(0, "crop")
	Enqueue(0, "rotat")
	later("rotate")
}
//- jobs/jobs.c
void job_resize(void) {}
void job_crop(void) {}
void job_rotate(void) {}
void resize(void) {}
"#;

const BORDER: &str = ".spectackle/borders/jobs.toml";

/// The border that the manual's recipe declares.
fn recipe() -> &'static str {
    let manual = include_str!("../../docs/borders.md");
    manual
        .split("```toml")
        .nth(1)
        .unwrap()
        .split("```")
        .next()
        .unwrap()
}

fn crossings(project: &Project) -> Vec<String> {
    let sites = project.ok(&["export", "--format", "sites"]);
    let crossing = sites.lines().filter_map(|row| row.strip_suffix("\tffi"));
    crossing.map(|row| row.replace('\t', " ")).collect()
}

#[test]
fn a_workspace_declares_a_border_without_a_rebuild() {
    let project = Project::new(JOBS);
    assert!(crossings(&project).is_empty());

    project.write(
        BORDER,
        format!("\u{FEFF}{}", recipe().replace('\n', "\r\n")),
    );
    let expected = [
        "main.go 8 resize jobs/jobs.c 1",
        "main.go 9 crop jobs/jobs.c 2",
        "main.go 11 rotate jobs/jobs.c 3",
    ];
    assert_eq!(crossings(&project), expected);

    project.write(BORDER, "");
    assert!(crossings(&project).is_empty());
}

#[test]
fn a_target_may_be_named_by_its_owner_or_from_its_signature() {
    let project = Project::new(JOBS);
    project.write("jobs/jobs.c", "");
    project.write(
        "jobs/jobs.cc",
        "struct crop { void run() {} };\nvoid handle(resize_job job) {}\n",
    );
    let rows = r#"
        [[definition]]
        languages = ["cpp"]
        names = ["{owner}"]
        rename = [{ from = "signature", pattern = '(\w+)_job' }]
    "#;
    let strings = &recipe()[recipe().find("[[string]]").unwrap()..];
    project.write(BORDER, format!("{rows}\n{strings}"));
    assert_eq!(
        crossings(&project),
        [
            "main.go 8 resize jobs/jobs.cc 2",
            "main.go 9 crop jobs/jobs.cc 1"
        ]
    );
}

#[test]
fn a_mistake_in_a_border_is_reported_with_its_line() {
    let project = Project::new(JOBS);
    project.write(
        BORDER,
        "[[string]]\nlanguages = ['go']\ncall = ['Enqueue']\n",
    );
    let run = project.run(&["find", "resize"]);
    run.says(&format!("{BORDER}:3"))
        .says("unknown field `call`");
}

#[test]
fn a_broken_border_is_a_warning_until_it_is_mended_or_silenced() {
    let project = Project::new(JOBS);
    project.write(BORDER, recipe());
    let finding = "! UNBOUND W main.go:10 the tree has no function `rotat`";
    project.run(&["check"]).exits(0).says(finding);
    project
        .run(&["check", "--deny", "warnings"])
        .exits(1)
        .says(finding);

    project.edit("jobs/jobs.c", "void resize", "void job_rotat");
    project.run(&["check", "--deny", "warnings"]).exits(0);

    project.edit("jobs/jobs.c", "job_rotat(", "resize(");
    project.run(&["check"]).says(finding);
    project.write(".spectackle/config.yaml", "borders:\n  silence: [rotat]\n");
    project.run(&["check", "--deny", "warnings"]).exits(0);
}

#[test]
fn python_reaches_a_kernel_through_ctypes() {
    let project = Project::new(
        r#"
//- gpu.py
import ctypes
lib = ctypes.CDLL("libgpu.so")
def double():
    lib.run_double()
//- gpu.cu
__global__ void double_kernel() {}
extern "C" void run_double() { double_kernel<<<1, 1>>>(); }
"#,
    );
    let chain = project.run(&["get", "py:gpu.double", "--to", "kernel"]);
    let expected = [
        "e py:gpu.double ffi c:run_double via=gpu.py:4",
        "e c:run_double launch cu:double_kernel via=gpu.cu:2",
    ];
    assert_eq!(chain.records("e"), expected);
}
