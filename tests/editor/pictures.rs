use crate::support::Project;

#[test]
fn the_tree_hangs_both_ways_from_the_target() {
    let project = Project::copy_of("examples/saxpy");
    let args = ["get", "go:saxpy.Saxpy", "--depth", "2", "--detail", "none"];
    let tree_args = [&args[..], &["--format", "tree"]].concat();
    let tree = project.ok(&tree_args);
    let expected = "\
go:saxpy.Saxpy  fn saxpy/saxpy.go:21
├─ ⇒ cgo c:launch_saxpy  fn saxpy/kernels/saxpy.cu:14
│  └─ ⇒ launch cu:saxpy_kernel  kernel saxpy/kernels/saxpy.cu:7
└─ ← call go:main.main  fn main.go:12, at main.go:20
r ";
    assert!(tree.starts_with(expected), "{tree}");
    assert!(project.ok(&args).starts_with("n go:saxpy.Saxpy fn "));
    let mut coloured = project.command(&tree_args);
    let coloured = coloured.env_remove("NO_COLOR").env("CLICOLOR_FORCE", "1");
    assert!(coloured.output().unwrap().stdout.contains(&0x1b));
}

#[test]
fn a_cycle_and_a_diamond_show_each_edge_once() {
    let project = Project::new(
        "
        //- a.c
        void top(void);
        void low(void) { top(); }
        void left(void) { low(); }
        void right(void) { low(); }
        void top(void) { left(); right(); top(); }
        ",
    );
    let tree = project.ok(&["get", "top", "--depth", "9", "--format", "tree"]);
    assert_eq!(tree.matches(" call ").count(), 6, "{tree}");
    let svg = project.ok(&["get", "top", "--depth", "9", "--format", "svg"]);
    assert_eq!(svg.matches("<g class=\"link").count(), 6);
}

#[test]
fn impact_draws_what_changed_as_the_target() {
    let project = Project::copy_of("examples/saxpy").with_git();
    project.edit("saxpy/kernels/saxpy.cu", "i < n", "n > i");
    let dot = project.ok(&["impact", "--format", "dot"]);
    let marked: Vec<&str> = dot
        .lines()
        .filter(|line| line.contains("color=black"))
        .collect();
    assert!(
        marked.len() == 1 && marked[0].contains("\"cu:saxpy_kernel\""),
        "{dot}"
    );
    assert!(
        dot.contains("\"go:saxpy.Saxpy\" -> \"c:launch_saxpy\" [class=cgo"),
        "{dot}"
    );
    assert!(
        project
            .ok(&["impact", "--format", "mermaid"])
            .contains("==>|launch|")
    );
    assert!(
        project
            .ok(&["impact", "--format", "html"])
            .contains("n &gt; i")
    );
}

#[test]
fn a_cut_is_told_and_a_refusal_draws_nothing() {
    let callers = (0..120).map(|n| format!("void f{n}(void) {{ core(); }}\n"));
    let callers: String = callers.collect();
    let project = Project::new(&format!("//- a.c\nvoid core(void) {{}}\n{callers}"));
    let cut = project
        .run(&["get", "core", "--format", "mermaid"])
        .exits(0);
    assert_eq!(cut.stdout.matches(":::lang").count(), 100);
    assert!(
        cut.stderr.contains("100 most relevant of 121 nodes"),
        "{cut:?}"
    );
    let all = project.ok(&["get", "core", "--format", "mermaid", "--budget", "99999"]);
    assert_eq!(all.matches(":::lang").count(), 121);
    for budget in ["150", "170", "190"] {
        let page = project.ok(&["get", "core", "--format", "mermaid", "--budget", budget]);
        assert_eq!(
            page.matches(":::lang").count(),
            page.matches("-->").count() + 1
        );
    }
    let refused = project.run(&["get", "absent", "--format", "html"]).exits(1);
    assert_eq!(refused.says("NOTFOUND").stdout, "");
}
