use std::collections::BTreeMap;
use std::fs;

use tempfile::TempDir;

use super::*;
use crate::workspace::Config;
use crate::workspace::parsed::FileCache;

const SPEC: &str = ".spectackle/spec.md";
const LOG: &str = ".spectackle/journal.ndjson";
const OLD: &str = ".spectackle/work.md";
const NEW: &str = "gpu/.spectackle/spec.md";

fn begin(root: &Path) -> Transaction {
    Transaction::begin(root, &[]).unwrap()
}

fn seeded() -> TempDir {
    let root = TempDir::new().unwrap();
    let mut tx = begin(root.path());
    tx.write(SPEC, "one").unwrap();
    tx.write(OLD, "old").unwrap();
    tx.append_line(LOG, "first").unwrap();
    tx.commit().unwrap();
    root
}

fn change_everything(root: &Path) -> Transaction {
    let mut tx = begin(root);
    tx.write(SPEC, "two").unwrap();
    tx.write(NEW, "new").unwrap();
    tx.remove(OLD).unwrap();
    tx.append_line(LOG, "second").unwrap();
    tx
}

type Contents = BTreeMap<&'static str, Option<String>>;

fn contents(read: impl Fn(&str) -> Option<String>) -> Contents {
    [SPEC, LOG, OLD, NEW, "gpu/.spectackle/.gitattributes"]
        .map(|path| (path, read(path)))
        .into()
}

fn on_disk(root: &Path) -> Contents {
    contents(|path| fs::read_to_string(root.join(path)).ok())
}

fn as_read(root: &Path) -> Contents {
    let snapshot = Snapshot::open(root, &[]).unwrap();
    contents(|path| snapshot.text(path).unwrap())
}

/// Runs a commit up to its first `steps` changes, and tells whether those were all.
fn crash_after(root: &Path, steps: usize) -> bool {
    let changes = change_everything(root).prepare().unwrap();
    undo::record(root, &changes).unwrap();
    for (path, change) in changes.iter().take(steps) {
        undo::apply(root, path, change).unwrap();
    }
    steps >= changes.len()
}

#[test]
fn a_crash_at_any_step_leaves_all_or_nothing() {
    let whole = seeded();
    let before = on_disk(whole.path());
    change_everything(whole.path()).commit().unwrap();
    let after = on_disk(whole.path());
    assert_eq!(after[LOG].as_deref(), Some("first\nsecond\n"));

    for steps in 0..=5 {
        let root = seeded();
        let expected = if crash_after(root.path(), steps) {
            &after
        } else {
            &before
        };
        fs::remove_dir_all(root.path().join(".spectackle/cache")).unwrap();
        let wreck = on_disk(root.path());
        assert_eq!(&as_read(root.path()), expected, "after {steps} steps");
        assert_eq!(on_disk(root.path()), wreck, "reading must not write");
        drop(begin(root.path()));
        assert_eq!(&on_disk(root.path()), expected, "after {steps} steps");
        assert!(!root.path().join(undo::PENDING_DIR).exists());
    }
}

#[test]
fn half_an_appended_line_is_taken_back() {
    let root = seeded();
    crash_after(root.path(), 0);
    fs::write(root.path().join(LOG), "first\nsec").unwrap();
    assert_eq!(as_read(root.path())[LOG].as_deref(), Some("first\n"));
}

#[test]
fn recovery_keeps_an_edit_made_after_the_crash() {
    let root = seeded();
    crash_after(root.path(), 2);
    fs::write(root.path().join(SPEC), "by hand").unwrap();
    drop(begin(root.path()));
    let found = on_disk(root.path());
    assert_eq!(
        (found[SPEC].as_deref(), found[LOG].as_deref()),
        (Some("by hand"), Some("first\n"))
    );
}

#[test]
fn a_failed_commit_and_a_dropped_transaction_change_nothing() {
    let root = seeded();
    let before = on_disk(root.path());
    drop(change_everything(root.path()));
    assert_eq!(on_disk(root.path()), before);
    fs::write(root.path().join("gpu"), "a file where a folder is needed").unwrap();
    assert!(change_everything(root.path()).commit().is_err());
    assert_eq!(on_disk(root.path()), before);
}

#[test]
fn concurrent_writers_lose_nothing_and_readers_see_whole_commits() {
    let root = seeded();
    let in_step = |view: &Snapshot| {
        let (spec, log) = (
            view.text(SPEC).unwrap().unwrap(),
            view.text(LOG).unwrap().unwrap(),
        );
        assert_eq!(spec.len() - 2, log.lines().count());
        spec
    };
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| {
                for _ in 0..10 {
                    let mut tx = begin(root.path());
                    let spec = in_step(&tx);
                    tx.write(SPEC, spec + "+").unwrap();
                    tx.append_line(LOG, "more").unwrap();
                    tx.commit().unwrap();
                    in_step(&Snapshot::open(root.path(), &[]).unwrap());
                }
            });
        }
    });
    assert_eq!(
        on_disk(root.path())[LOG].as_ref().unwrap().lines().count(),
        41
    );
}

#[test]
fn only_declared_places_are_written() {
    let root = seeded();
    let mut tx = begin(root.path());
    tx.allow("plans");
    for path in [
        "main.go",
        "plans2/a.md",
        "plans/../a.md",
        "../.spectackle/spec.md",
        "/x/.spectackle/spec.md",
        ".git/.spectackle/a",
        ".spectackle/cache/a",
        ".spectackle/config.yaml",
    ] {
        assert!(tx.write(path, "x").is_err(), "{path}");
    }
    assert!(tx.append_line(LOG, "two\nlines").is_err());
    tx.write("plans/a.md", "x").unwrap();
    tx.commit().unwrap();
    assert_eq!(
        fs::read_to_string(root.path().join("plans/a.md")).unwrap(),
        "x"
    );
}

#[cfg(unix)]
#[test]
fn links_are_never_followed() {
    let (root, outside) = (seeded(), TempDir::new().unwrap());
    std::os::unix::fs::symlink(outside.path(), root.path().join("gpu")).unwrap();
    let mut tx = begin(root.path());
    assert!(
        tx.write(NEW, "x")
            .unwrap_err()
            .to_string()
            .contains("symbolic link")
    );
    assert!(tx.read(NEW).is_err());
}

#[test]
fn scaffolding_adds_what_is_missing_once() {
    let root = seeded();
    let read = |path: &str| fs::read_to_string(root.path().join(path)).unwrap();
    assert_eq!(read(CONFIG_FILE), scaffold::DEFAULT_CONFIG);
    assert_eq!(
        Config::parse(scaffold::DEFAULT_CONFIG),
        Ok(Config::default())
    );
    assert_eq!(
        read(".spectackle/.gitattributes"),
        "journal.ndjson merge=union\nbench.ndjson merge=union\n"
    );
    fs::write(root.path().join(CONFIG_FILE), "# mine").unwrap();
    fs::write(root.path().join(".spectackle/.gitignore"), "wt/\r\n").unwrap();
    change_everything(root.path()).commit().unwrap();
    assert_eq!(read(CONFIG_FILE), "# mine");
    assert_eq!(
        read(".spectackle/.gitignore"),
        "wt/\r\ncache/\r\nmigrate-backup-*/\r\n"
    );
}

#[test]
fn a_new_context_is_known_to_those_who_walked_before_it() {
    let root = seeded();
    change_everything(root.path()).commit().unwrap();
    let snapshot = Snapshot::open(root.path(), &["a/b".into(), "z".into()]).unwrap();
    assert_eq!(snapshot.contexts(), ["", "gpu", "z", "a/b"]);
    assert_eq!(
        [
            snapshot.context_for("gpu/k.cu"),
            snapshot.context_for("gpus/k.cu")
        ],
        ["gpu", ""]
    );
}

#[test]
fn a_thread_never_waits_for_itself() {
    let root = seeded();
    let snapshot = Snapshot::open(root.path(), &[]).unwrap();
    assert!(Transaction::begin(root.path(), &[]).is_err());
    drop(snapshot);
    let _tx = begin(root.path());
    assert_eq!(as_read(root.path())[SPEC].as_deref(), Some("one"));
}

#[test]
fn the_cache_notices_an_edit_of_the_same_length() {
    let (root, cache) = (seeded(), FileCache::new());
    let parsed = || {
        Snapshot::open(root.path(), &[])
            .unwrap()
            .parsed(&cache, SPEC, |text| Ok(text.to_owned()))
            .unwrap()
    };
    assert!(std::sync::Arc::ptr_eq(&parsed(), &parsed()));
    fs::write(root.path().join(SPEC), "uno").unwrap();
    assert_eq!(*parsed(), "uno");
}
