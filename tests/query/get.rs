//! The radius, chains, outlines, maps and pages of `get`.

use std::fmt::Write;

use crate::nodes;
use crate::support::Project;

const LAYERS: &str = "
    //- layers.c
    void shared(void) {}
    void leaf(void) {}
    void below(void) { leaf(); }
    void middle(void) { below(); shared(); }
    void stranger(void) { shared(); }
    void sibling(void) {}
    void above(void) { middle(); sibling(); }
    void top(void) { above(); }
";

fn sorted(mut ids: Vec<String>) -> String {
    ids.sort();
    ids.join(" ")
}

/// `work` has 150 callers and 150 callees, of which one is a hub and the last launches a kernel.
fn busy() -> Project {
    let mut source =
        "void deep() {}\nvoid note() { deep(); }\n__global__ void burn() {}\n".to_owned();
    let mut calls = "note();".to_owned();
    for n in 0..150 {
        writeln!(source, "void step_{n}() {{ note(); }}").unwrap();
        write!(calls, " step_{n}();").unwrap();
    }
    writeln!(
        source,
        "void start() {{ burn<<<1, 1>>>(); }}\nvoid work() {{ {calls} start(); }}"
    )
    .unwrap();
    (0..150).for_each(|n| writeln!(source, "void user_{n}() {{ work(); }}").unwrap());
    let project = Project::new("");
    project.write("busy.cu", source);
    project
}

#[test]
fn the_radius_does_not_zigzag() {
    let project = Project::new(LAYERS);
    let radius = |depth, dir| {
        sorted(nodes(
            &project,
            &["get", "middle", "--depth", depth, "--dir", dir],
        ))
    };
    assert_eq!(radius("0", "both"), "c:middle");
    assert_eq!(radius("1", "both"), "c:above c:below c:middle c:shared");
    assert_eq!(
        radius("1000000", "both"),
        "c:above c:below c:leaf c:middle c:shared c:top"
    );
    assert_eq!(radius("2", "in"), "c:above c:middle c:top");
    assert_eq!(radius("2", "out"), "c:below c:leaf c:middle c:shared");
}

#[test]
fn chains_go_either_way_at_any_depth() {
    let project = Project::new(LAYERS);
    let down = ["c:top", "c:above", "c:middle", "c:below", "c:leaf"];
    assert_eq!(nodes(&project, &["get", "top", "--to", "leaf"]), down);
    assert!(
        nodes(&project, &["get", "leaf", "--to", "top"])
            .iter()
            .eq(down.iter().rev())
    );
    project
        .run(&["get", "leaf", "--to", "top", "--dir", "out"])
        .exits(0)
        .says("! NOCHAIN W top");
    project
        .run(&["get", "stranger", "--to", "leaf"])
        .says("! NOCHAIN W");
    project
        .run(&["get", "top", "--to", "leef"])
        .exits(1)
        .says("nf leef c:leaf");
}

#[test]
fn a_kernel_behind_a_function_value_follows_those_that_are_called() {
    let project = Project::new(
        "
        //- a.cu
        __global__ void direct() {}
        __global__ void deferred() {}
        void later() { deferred<<<1, 1>>>(); }
        void inner() { direct<<<1, 1>>>(); }
        void outer() { inner(); }
        void run() { atexit(later); outer(); }
        ",
    );
    assert_eq!(
        nodes(&project, &["get", "run", "--to", "kernel"]).join(" "),
        "cu:run cu:outer cu:inner cu:direct cu:later cu:deferred"
    );
}

#[test]
fn a_chain_passes_through_a_variable_that_stands_for_a_foreign_function() {
    let project = Project::new(
        "
        //- pump.c
        int prime(void) { return 0; }
        //- pump.py
        import ctypes
        library = ctypes.CDLL('libpump.so')
        handles = [library.prime]
        def start(): return handles[0]()
        ",
    );
    assert_eq!(
        nodes(&project, &["get", "start", "--to", "c", "--dir", "out"]),
        ["py:pump.start", "py:pump.handles", "c:prime"]
    );
}

#[test]
fn a_border_chain_survives_a_small_budget() {
    let page = busy()
        .run(&["get", "work", "--depth", "2", "--budget", "200"])
        .exits(0);
    assert!(page.stdout.len() <= 800);
    assert_eq!(
        page.records("e")[..2],
        [
            "e cu:work call cu:start via=busy.cu:155",
            "e cu:start launch cu:burn via=busy.cu:154"
        ]
    );
}

#[test]
fn a_hub_is_counted_and_not_followed() {
    let project = busy();
    let all = project
        .run(&["get", "step_7", "--depth", "2", "--dir", "out"])
        .exits(0);
    assert_eq!(all.records("hub"), ["hub cu:note 151"]);
    assert!(!all.stdout.contains("cu:deep"));
    let asked = nodes(
        &project,
        &["get", "note", "--depth", "1", "--budget", "99999"],
    );
    assert_eq!(
        asked.len(),
        153,
        "asked for by name, a hub shows every neighbour"
    );
}

#[test]
fn pages_join_and_a_stale_cursor_is_refused() {
    let project = busy();
    let get = ["get", "work", "--depth", "2"];
    let whole = project.ok(&[&get[..], &["--budget", "999999"]].concat());
    let (mut joined, mut cursors) = (String::new(), vec![String::new()]);
    loop {
        let page = project.ok(&[&get[..], &["--cur", cursors.last().unwrap()]].concat());
        assert!(page.len() <= 8000);
        let Some((records, cursor)) = page.split_once("\ncur ") else {
            break joined += &page;
        };
        joined.extend([records, "\n"]);
        cursors.push(cursor.split(' ').next().unwrap().to_owned());
    }
    assert!(cursors.len() > 2);
    assert_eq!(joined, whole);
    project.edit("busy.cu", " step_3();", "");
    project
        .run(&[&get[..], &["--cur", &cursors[1]]].concat())
        .exits(1)
        .says("! CURSOR E");
}

#[test]
fn product_code_ranks_before_tests() {
    let project = Project::new(
        "
        //- go.mod
        module example.com/m
        //- a_test.go
        package m
        func TestOpen() { Open() }
        //- z.go
        package m
        func Open() {}
        func Load() { Open() }
        ",
    );
    assert_eq!(
        nodes(&project, &["get", "Open", "--depth", "1"]),
        ["go:m.Open", "go:m.Load", "go:m.TestOpen"]
    );
}

#[test]
fn what_is_unknown_is_said() {
    let project = Project::new(
        "
        //- .spectackle/config.yaml
        max_file_size: 100
        //- use.c
        void elsewhere(void);
        void user(void) { elsewhere(); }
        ",
    );
    project.write("large.c", "int x;\n".repeat(50));
    let answer = project.run(&["get", "elsewhere", "--depth", "1"]).exits(0);
    assert_eq!(answer.records("?"), ["? elsewhere 1 use.c:2"]);
    answer
        .says("! DECLARED W c:elsewhere")
        .says("! SKIPPED W large.c not indexed: larger than max_file_size");
    project
        .run(&["get", "large.c"])
        .exits(0)
        .says("! SKIPPED W large.c");
}

#[test]
fn files_folders_source_and_several_ids() {
    let project = Project::new(LAYERS);
    project.write(
        "sub/crlf.c",
        "\u{feff}int twice(int n) {\r\n\treturn 2 * n;\r\n}\r\n",
    );
    assert_eq!(
        nodes(&project, &["get", "layers.c"])[..3],
        ["layers.c", "c:shared", "c:leaf"]
    );
    let map = project.run(&["get", "."]).exits(0);
    assert_eq!(map.records("f"), ["f sub/ 1 1 c", "f layers.c 1 8 c"]);
    assert!(
        map.records("n")[0].starts_with("n c:shared "),
        "{}",
        map.stdout
    );
    let full = project.run(&["get", "twice", "--detail", "full"]).exits(0);
    assert_eq!(
        full.records("|"),
        ["| int twice(int n) {", "| \treturn 2 * n;", "| }"]
    );
    let several = project.run(&["get", "top", "absent", "leaf"]).exits(1);
    assert_eq!(
        (several.records("n").len(), several.records("nf")),
        (2, vec!["nf absent"])
    );
}

#[test]
fn a_site_in_an_unrelated_language_is_no_possible_caller() {
    let project = Project::new(
        "
        //- door.c
        void unlock(void);
        void enter(void) { unlock(); }
        //- door.go
        package door
        func unlock() {}
        //- door.py
        def enter(door): door.bolt()
        //- door.ts
        class Door { bolt() {} }
        //- door.js
        function enter(door) { door.bolt(); }
        //- gate.js
        class Gate { bolt() {} }
        ",
    );
    assert_eq!(
        project.run(&["get", "c:unlock"]).records("?"),
        ["? unlock 1 door.c:2"]
    );
    assert_eq!(
        project.run(&["get", "Door.bolt"]).records("?"),
        ["? bolt 1 door.js:1"]
    );
    assert!(
        project
            .run(&["get", "go:door.unlock"])
            .exits(0)
            .records("?")
            .is_empty()
    );
}

#[test]
fn an_unresolved_swift_call_may_mean_an_objective_c_method() {
    let project = Project::new(
        "
        //- Cat.h
        @interface Cat : NSObject
        - (void)purr;
        - (void)feed:(int)a with:(int)b;
        - (void)feed:(int)a from:(int)b;
        @end
        //- home.swift
        func pet() { outside().purr() }
        func dine(c: Cat) { c.feed(1, with: 2) }
        //- home.py
        def pet(cat): cat.purr()
        ",
    );
    assert_eq!(
        project.run(&["get", "Cat.purr"]).records("?"),
        ["? purr 1 home.swift:1"]
    );
    assert_eq!(
        project.run(&["get", "objc:Cat.feed:with:"]).records("?"),
        ["? feed:with: 1 home.swift:2"]
    );
}
