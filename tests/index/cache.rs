//! Kills, corruption, full disks and other processes never lead to a wrong answer.

use std::fs;
use std::path::PathBuf;
use std::process::Stdio;
use std::time::Instant;

use spectackle::index::recovering;

use crate::dump::{assert_same, dump, fresh};
use crate::support::Project;
use crate::{PUMP, callers, open};

const EXPORT: [&str; 3] = ["export", "--format", "sites"];

fn database(project: &Project) -> PathBuf {
    let files = fs::read_dir(project.path(".spectackle/cache"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let mut databases =
        files.filter(|path| path.extension().is_some_and(|extension| extension == "db"));
    databases.next().unwrap()
}

fn fresh_export(project: &Project) -> String {
    let cache = tempfile::tempdir().unwrap();
    project.ok(&[
        &EXPORT[..],
        &["--cache-dir", cache.path().to_str().unwrap()],
    ]
    .concat())
}

/// Files whose functions call those of the file before, with lines that depend on `round`.
fn write_chain(project: &Project, files: usize, round: usize) {
    for file in 1..=files {
        let before = file - 1;
        let function = |number| {
            format!(
                "int f{before}_{number}(void);\nint f{file}_{number}(void) {{ return f{before}_{number}(); }}\n"
            )
        };
        project.write(
            format!("f{file}.c"),
            "\n".repeat(round) + &(0..20).map(function).collect::<String>(),
        );
    }
}

#[test]
fn a_damaged_cache_is_rebuilt() {
    let project = Project::new("");
    write_chain(&project, 12, 0);
    let mut random = fastrand::Rng::with_seed(1);
    let mut expected = fresh(project.root());
    let resident = open(project.root(), true);
    for round in 0..12 {
        open(project.root(), false).rebuild(&()).unwrap();
        let path = database(&project);
        let mut bytes = fs::read(&path).unwrap();
        let at = random.usize(..bytes.len());
        match round % 4 {
            0 => bytes.truncate(at),
            1 => bytes[at..].iter_mut().take(4096).for_each(|byte| *byte = 0),
            2 => bytes
                .iter_mut()
                .skip(at)
                .step_by(997)
                .for_each(|byte| *byte ^= 1),
            _ => random.fill(&mut bytes[..at]),
        }
        fs::write(path, bytes).unwrap();
        if round % 3 == 0 {
            write_chain(&project, 3, round);
            expected = fresh(project.root());
        }
        let one_shot = open(project.root(), false);
        let index = if round % 5 == 0 { &resident } else { &one_shot };
        let found = recovering(|| Ok(dump(&index.snapshot()?))).unwrap();
        assert_same(&found, &expected, &format!("round {round}"));
    }
}

#[test]
fn the_command_line_recovers_from_a_damaged_blob() {
    let project = Project::new(PUMP);
    for command in [
        &EXPORT[..],
        &["get", "c:prime", "--depth", "1"],
        &["call", "find", r#"{"q":"prime"}"#],
    ] {
        let expected = project.ok(command);
        for damage in ["UPDATE blobs SET bytes = x'00'", "DELETE FROM blobs"] {
            rusqlite::Connection::open(database(&project))
                .unwrap()
                .execute(damage, [])
                .unwrap();
            let run = project.run(command).exits(0);
            assert_eq!((&run.stdout, run.stderr.as_str()), (&expected, ""));
        }
    }
}

#[test]
fn a_kill_at_any_moment_leaves_a_usable_cache() {
    let project = Project::new("");
    write_chain(&project, 12, 0);
    let start = Instant::now();
    project.ok(&["index"]);
    let whole = start.elapsed();
    for round in 1..=8 {
        write_chain(&project, 9, round);
        let mut command = project.command(&[if round % 3 == 0 { "reindex" } else { "index" }]);
        let mut child = command.stdout(Stdio::null()).spawn().unwrap();
        std::thread::sleep(whole * round as u32 / 8);
        child.kill().unwrap();
        child.wait().unwrap();
        assert_eq!(project.ok(&EXPORT), fresh_export(&project), "round {round}");
    }
}

#[test]
fn processes_share_one_cache() {
    let project = Project::new(PUMP);
    std::thread::scope(|scope| {
        for agent in 0..6 {
            let project = &project;
            scope.spawn(move || {
                for round in 0..3 {
                    let text = format!(
                        "#include \"pump.h\"\n{}int agent{agent}(void) {{ return prime(0); }}",
                        "\n".repeat(round)
                    );
                    project.write(format!("agent{agent}.c"), text);
                    if agent == 0 {
                        assert!(!project.ok(&["reindex"]).contains("CACHE"));
                    }
                    project
                        .run(&EXPORT)
                        .exits(0)
                        .says(&format!("agent{agent}.c\t{}\tprime\tpump.c", round + 2));
                }
            });
        }
    });
    project.run(&["index"]).says(" 0 parsed");
    assert_eq!(project.ok(&EXPORT), fresh_export(&project));
}

#[test]
fn indexes_in_one_process_share_one_cache() {
    let project = Project::new(PUMP);
    std::thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| {
                assert_eq!(
                    open(project.root(), false).rebuild(&()).unwrap().1.parsed,
                    4
                )
            });
        }
    });
}

#[test]
fn without_a_place_for_the_cache_the_index_is_in_memory() {
    let project = Project::new(PUMP);
    project.write(".spectackle/cache", "a file is in the way");
    project
        .run(&["index"])
        .exits(0)
        .says("! CACHE W")
        .says("--cache-dir")
        .says("4 files indexed");
    assert_eq!(project.ok(&EXPORT), fresh_export(&project));
    let resident = open(project.root(), true);
    assert_eq!(callers(&resident.snapshot().unwrap(), "prime"), ["main"]);
    project.edit("main.c", "main", "start");
    let (snapshot, report) = resident.refresh(&()).unwrap();
    assert_eq!(
        (callers(&snapshot, "prime"), report.parsed),
        (vec!["start"], 1)
    );
}

#[test]
fn a_given_cache_folder_keeps_its_other_files_and_the_tree_stays_untouched() {
    let (project, cache) = (Project::new(PUMP), Project::new("//- index-mine.db\nmine"));
    for verb in ["index", "reindex"] {
        project.ok(&[verb, "--cache-dir", cache.root().to_str().unwrap()]);
    }
    assert_eq!(cache.read("index-mine.db"), "mine\n");
    assert!(!project.path(".spectackle").exists());
}

#[test]
fn the_cache_can_be_deleted_under_a_resident_index() {
    let project = Project::new(PUMP);
    let resident = open(project.root(), true);
    let before = resident.snapshot().unwrap();
    // Windows keeps an open file.
    let deleted = fs::remove_dir_all(project.path(".spectackle"));
    assert!(deleted.is_ok() || cfg!(windows));
    project.edit("main.c", "main", "start");
    assert_eq!(callers(&resident.snapshot().unwrap(), "prime"), ["start"]);
    assert_eq!(callers(&before, "prime"), ["main"]);
}

/// A limit on the size of files makes writes fail as a full disk does.
#[cfg(unix)]
#[test]
fn a_full_disk_costs_only_the_saving() {
    let project = Project::new("");
    let when_full = |args: &[&str]| {
        let mut command = std::process::Command::new("sh");
        command.args([
            "-c",
            "trap '' XFSZ; ulimit -f 40; exec \"$@\"",
            "sh",
            crate::support::BINARY,
        ]);
        crate::support::Run::of(command.args(args).arg("--root").arg(project.root()), "").exits(0)
    };
    for round in 0..2 {
        write_chain(&project, 20, round);
        when_full(&["index"]).says("the index was not saved");
        let expected = fresh_export(&project);
        assert_eq!(when_full(&EXPORT).stdout, expected);
        assert_eq!(project.ok(&EXPORT), expected);
    }
}
