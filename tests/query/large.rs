//! Answers stay bounded, and say so, where a graph is too large to walk.

use crate::nodes;
use crate::support::Project;

#[test]
fn a_hub_in_thousands_of_files_lists_product_code_and_counts_the_rest() {
    let project = Project::new("//- hub.c\nvoid hub(void) {}");
    for n in 0..2010 {
        let folder = if n < 10 { "a/tests" } else { "src" };
        project.write(
            format!("{folder}/f{n}.c"),
            format!("void hub(void);\nvoid f{n}(void) {{ hub(); }}\n"),
        );
    }
    let run = project.run(&["get", "hub", "--depth", "1", "--budget", "999999"]);
    let run = run.exits(0).says("! CUT W - 10 more sites use the targets");
    assert_eq!(run.records("e").len(), 2000);
    assert!(!run.stdout.contains("a/tests"));
}

#[test]
fn a_rare_goal_is_found_beyond_a_wide_fan_and_a_common_one_is_cut() {
    let mut source = "int count;\n__global__ void burn() {}\n\
        void near() { burn<<<1, 1>>>(); }\nvoid far() { near(); }\n"
        .to_owned();
    let mut start = String::new();
    for group in 0..200 {
        let leaves = (0..255).map(|leaf| format!("f{group}_{leaf}"));
        source.extend(
            leaves
                .clone()
                .map(|leaf| format!("void {leaf}() {{ count++; }}\n")),
        );
        let calls: String = leaves.map(|leaf| leaf + "();").collect();
        source += &format!("void g{group}() {{ {calls} }}\n");
        start += &format!("g{group}();");
    }
    source += &format!(
        "void last() {{ far(); }}\nvoid first() {{ last(); }}\n\
         void start() {{ {start} first(); }}\nvoid apart() {{ {start} }}\n"
    );
    let project = Project::new("");
    project.write("wide.cu", source);
    let to = |from, goal| ["get", from, "--to", goal, "--dir", "out"];

    assert_eq!(nodes(&project, &to("start", "kernel")).len(), 6);
    project.run(&to("apart", "kernel")).says("! NOCHAIN W");
    let cut = project
        .run(&to("apart", "var"))
        .says("! CUT W var the search ended early");
    assert!(!cut.stdout.contains("NOCHAIN"));
}

#[test]
fn tests_behind_a_busy_slot_are_unknown_and_not_absent() {
    let impact = |callers: usize| {
        let project = Project::new(
            "
            //- go.mod
            module pump
            //- pump.go
            package pump
            type Mover interface { Move() }
            type Pump struct{}
            func (Pump) Move() { _ = 1 }
            //- pump_test.go
            package pump
            func TestUse() { use0(Pump{}) }
            ",
        );
        let users = (0..callers).map(|n| format!("func use{n}(m Mover) {{ m.Move() }}\n"));
        project.write(
            "use.go",
            format!("package pump\n{}", String::from_iter(users)),
        );
        let project = project.with_git();
        project.edit("pump.go", "_ = 1", "_ = 2");
        project.ok(&["impact"])
    };
    let (few, many) = (impact(5), impact(70));
    assert!(
        few.contains("#tests\nn go:pump.TestUse") && !few.contains("ended early"),
        "{few}"
    );
    assert!(many.contains("the search for tests ended early"), "{many}");
}
