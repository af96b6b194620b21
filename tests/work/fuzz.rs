//! Valid files, damaged at random. Each is read or refused, and a change to one part of what was
//! read leaves all others as they were. `FUZZ_ROUNDS` asks for a longer run.

use fastrand::Rng;
use serde_json::{Value, json};
use spectackle::documents::{Card, Patch};
use spectackle::rules::{self, Anchor, Anchors, Edit, NewRule, Rules};
use spectackle::work::knowledge::Artifact;
use spectackle::work::{self, Board, Item, Kind, Ledger, State, package};
use spectackle::workspace::journal::{self, Event};
use spectackle::workspace::text::one_line;
use spectackle::workspace::write::Transaction;
use spectackle::workspace::{CONFIG_FILE, Config};

use crate::client::Agent;
use crate::support::Project;

const SPEC: &str = "pump/.spectackle/spec.md";
const WORK: &str = ".spectackle/work.md";
const JOURNAL: &str = ".spectackle/journal.ndjson";
const ANCHORS: &str = ".spectackle/anchors.tsv";
const CARD: &str = "constellation/api/API-SAXPY.md";
const SKILL: &str = "skills/gpu/cuda/SKILL.md";

/// Each is syntax, or the edge of a range, in one of the formats.
#[rustfmt::skip]
const PIECES: &[&str] = &[
    "\n", "\n\n", "\r\n", "\r", " ", "  ", "\t", "\0", "\u{feff}", "\u{2028}", "\u{85}", "\u{a0}", "é", "İ", "停",
    "---\n", "...\n", "#", "# ", "## ", "\n## intent\n", "\n## A-001\n", "\n## T-0007 x\n", "<!--", "```", "\\",
    "<<<<<<< a\n", "=======\n", ">>>>>>> b\n", "{", "}", "[", "]", "[[", "]]", ":", ": ", ",", "-", "- ", "~", "@",
    "\"", "'", "&a ", "*a", "<<: ", "!!binary ", "? ", "|", ">", "%", "null", "../", "/", "*", "\\ud800", "\\n",
    "0", "-1", "4294967295", "18446744073709551616", "1e999", "999999999999999999", " SHALL ", "WHEN ",
    "\nRationale: ", "\nstate: done\n", "\nstate: blocked\n", "\nrounds: 4294967295\n", "\nneeds: T-0007\n", "\nx: y\n",
];

fn damaged(text: &str, random: &mut Rng) -> String {
    let mut text = text.to_owned();
    for _ in 0..random.usize(1..6) {
        let mut place = || text.floor_char_boundary(random.usize(..=text.len()));
        let (at, other) = (place(), place());
        let line_start = |at: usize| text[..at].rfind('\n').map_or(0, |end| end + 1);
        let piece = PIECES[random.usize(..PIECES.len())];
        let line = text[line_start(other)..]
            .split_inclusive('\n')
            .next()
            .unwrap_or_default()
            .to_owned();
        let (start, near) = (
            line_start(at),
            text.floor_char_boundary(at + random.usize(..12)),
        );
        match random.u8(..20) {
            0 => text.truncate(at),
            1 => text = text.replace('\n', "\r\n"),
            2..5 => text.insert_str(start, &line),
            5..7 => text = text.replacen(&line, "", 1),
            7..10 => text.replace_range(at..near, ""),
            10..13 => text.replace_range(at..near, piece),
            13..16 => text.insert_str(start, piece),
            _ => text.insert_str(at, piece),
        }
    }
    text
}

/// Gives `check` damaged forms of `valid`. It tells whether it could read one, as some must be.
fn fuzz(valid: &str, share: usize, mut check: impl FnMut(&str, &mut Rng) -> bool) {
    /// Names the input when a check fails.
    struct Input(usize, String);
    impl Drop for Input {
        fn drop(&mut self) {
            if std::thread::panicking() {
                eprintln!("round {}: {:?}", self.0, self.1);
            }
        }
    }
    let rounds = share * std::env::var("FUZZ_ROUNDS").map_or(6, |rounds| rounds.parse().unwrap());
    let read = (0..rounds).filter(|&round| {
        let mut random = Rng::with_seed(round as u64);
        let input = Input(round, damaged(valid, &mut random));
        check(&input.1, &mut random)
    });
    assert!(read.count() > rounds / 20, "hardly any input was read");
}

fn plant() -> Project {
    let project = Project::copy_of("tests/fixtures/go-workspace");
    project.add_copy("examples/saxpy-plan", "");
    project
}

/// A transaction that shows `text` at `path`.
fn with(project: &Project, path: &str, text: &str) -> Transaction {
    let mut tx = Transaction::begin(project.root(), &[]).unwrap();
    tx.write(path, text).unwrap();
    tx
}

#[test]
fn spec_files() {
    let project = plant();
    let valid = project.read(SPEC)
        + "\n## PMP-009\nWHEN hot,\nthe fan SHALL turn.\n\nRationale: Heat.\n\n## notes\nLast.\n";
    let said = |tx: &Transaction| {
        let rules = Rules::load(tx).unwrap();
        let said = |rule: &rules::Rule| {
            format!(
                "{} {:?} {} | {}",
                rule.id, rule.applies, rule.text, rule.rationale
            )
        };
        rules
            .spec("pump")
            .unwrap()
            .rules
            .iter()
            .map(said)
            .collect::<Vec<_>>()
    };
    fuzz(&valid, 40, |text, random| {
        let mut tx = with(&project, SPEC, text);
        let Ok(read) = Rules::load(&tx) else {
            return false;
        };
        let (spec, mut expected) = (read.spec("pump").unwrap(), said(&tx));
        rules::lint::spec_file(&read, spec);
        let (noise, place) = (
            damaged("Why.", random),
            random.usize(..spec.rules.len().max(1)),
        );
        match (spec.rules.get(place), random.u8(..4)) {
            (Some(rule), 0) => {
                rules::retire(&mut tx, rule, "").unwrap();
                expected.remove(place);
            }
            (Some(rule), 1) => {
                let edit = Edit {
                    rationale: Some(&noise),
                    ..Edit::default()
                };
                rules::edit(&mut tx, rule, edit).unwrap();
                expected[place] = format!(
                    "{} {:?} {} | {}",
                    rule.id,
                    rule.applies,
                    rule.text,
                    one_line(&noise)
                );
            }
            (_, 2) => _ = rules::append_intent_prose(&mut tx, "pump", &[noise]).unwrap(),
            _ => {
                let rule = NewRule {
                    dir: "pump",
                    stem: "NEW",
                    text: "The fan SHALL stop.",
                    rationale: &noise,
                    ..NewRule::default()
                };
                rules::add(&mut tx, rule, &|_, next| Ok(next)).unwrap();
                expected.push(format!(
                    "NEW-001 [] The fan SHALL stop. | {}",
                    one_line(&noise)
                ));
            }
        }
        assert_eq!(said(&tx), expected, "{:?}", tx.text(SPEC));
        true
    });
}

#[test]
fn work_files() {
    let project = plant();
    let valid = project.read(WORK)
        + "\n## T-0007 Trim\nkind: task\nstate: draft\ngoal: short\n  and neat\n\nOne.\n\n## Notes\nTwo.\n";
    let open = || {
        Ledger::open(
            Transaction::begin(project.root(), &[]).unwrap(),
            &Config::default(),
        )
    };
    let items = |board: &Board| {
        board
            .open()
            .map(|item| Item::clone(item))
            .collect::<Vec<_>>()
    };
    fuzz(&valid, 8, |text, random| {
        project.write(WORK, text);
        project.write(JOURNAL, "");
        let Ok(mut ledger) = open() else { return false };
        let (mut expected, problems) = (items(ledger.board()), ledger.board().problems().len());
        let (noise, place) = (
            damaged("Text.", random),
            random.usize(..expected.len().max(1)),
        );
        match (expected.get_mut(place), random.u8(..3)) {
            (Some(item), 0) => {
                let change = |item: &mut Item| (item.body, item.context) = (noise.clone(), noise);
                *item = Item::clone(&ledger.amend(&item.id, change).unwrap());
            }
            // To the journal and back.
            (Some(item), 1) if problems == 0 => {
                if ledger.shift(&item.id, State::Rejected, "No.").is_err() {
                    return false;
                }
                ledger.commit().unwrap();
                ledger = open().unwrap();
                let back = ledger.shift(&item.id, State::Draft, "").unwrap();
                assert_eq!(
                    (one_line(&back.body), &back.title, &back.unknown),
                    (one_line(&item.body), &item.title, &item.unknown)
                );
                *item = Item::clone(&back);
            }
            _ => {
                let item = Item {
                    body: noise,
                    ..Item::new(Kind::Bug, "New", "")
                };
                expected.push(Item::clone(&ledger.create(item).unwrap()));
                expected.sort_by_key(|item| item.id.clone());
            }
        }
        if ledger
            .commit()
            .is_err_and(|error| ["CYCLE", "ITEM"].contains(&error.code))
        {
            return false;
        }
        let after = open().unwrap();
        // A header line may be renamed, where it would else be taken for a field.
        let known = |items: Vec<Item>| {
            items
                .into_iter()
                .map(|item| {
                    (
                        item.unknown.len(),
                        Item {
                            unknown: Vec::new(),
                            ..item
                        },
                    )
                })
                .collect::<Vec<_>>()
        };
        assert_eq!(
            known(items(after.board())),
            known(expected),
            "{:?}",
            project.read(WORK)
        );
        assert_eq!(
            after.board().problems().len(),
            problems,
            "{:?}",
            project.read(WORK)
        );
        true
    });
}

#[test]
fn journals() {
    let project = plant();
    fuzz(&project.read(JOURNAL), 30, |text, _| {
        let mut tx = with(&project, JOURNAL, text);
        let before = journal::read(&tx, "").unwrap();
        for event in &before.events {
            let fields: serde_json::Map<_, _> = serde_json::from_str(event.line()).unwrap();
            for (key, value) in &fields {
                assert_eq!(
                    &event
                        .value(key)
                        .cloned()
                        .unwrap_or_else(|| event.text(key).into()),
                    value
                );
            }
        }
        Board::load(&tx)
            .unwrap()
            .all()
            .for_each(|item| _ = item.to_event("revise"));
        tx.record("", Event::new("mark").with("note", text))
            .unwrap();
        assert!(tx.text(JOURNAL).unwrap().unwrap().starts_with(text));
        journal::retain(&mut tx, "", |event| event.kind() == "mark").unwrap();
        let after = journal::read(&tx, "").unwrap();
        assert_eq!(
            after
                .events
                .iter()
                .map(|event| event.text("note"))
                .collect::<Vec<_>>(),
            [text]
        );
        assert_eq!(after.malformed.len(), before.malformed.len());
        !before.events.is_empty()
    });
}

#[test]
fn anchor_files() {
    let project = plant();
    fuzz(&project.read(ANCHORS), 30, |text, random| {
        let mut tx = with(&project, ANCHORS, text);
        let Ok(before) = Anchors::load(&tx) else {
            return false;
        };
        let mut anchor = Anchor::pending("c:new");
        anchor.place.file = damaged("a b.c", random);
        let rule = NewRule {
            stem: "NEW",
            text: "The fan SHALL stop.",
            anchors: vec![anchor.clone()],
            ..NewRule::default()
        };
        rules::add(&mut tx, rule, &|_, next| Ok(next)).unwrap();
        let after = Anchors::load(&tx).unwrap();
        let ((_, new), old) = after.rows.split_last().unwrap();
        assert_eq!(
            (old, &after.malformed, &new.place),
            (&before.rows[..], &before.malformed, &anchor.place)
        );
        true
    });
}

#[test]
fn cards() {
    let valid = plant()
        .read(CARD)
        .replacen("\n---", " # why\nnotes: |\n  One.\n  Two.\n---", 1);
    fuzz(&valid, 30, |text, random| {
        let card = Card::parse(CARD, text);
        let key = ["notes", "arguments", "new"][random.usize(..3)];
        let value = Value::from(damaged("Text.", random));
        let patch = Patch {
            fields: [(key.to_owned(), value.clone())].into_iter().collect(),
            body: None,
        };
        let Ok(changed) = patch.apply(&card) else {
            return false;
        };
        let (after, mut expected) = (Card::parse(CARD, &changed), card.fields.clone());
        expected.insert(key.to_owned(), value);
        assert_eq!(
            (&after.broken, &after.fields, after.body()),
            (&None, &expected, card.body())
        );
        true
    });
}

#[test]
fn settings() {
    let project = Project::new("");
    Agent::new(&project).draft("task", "Make the settings", json!({}));
    let written = project.read(CONFIG_FILE);
    let valid: String = written
        .split_inclusive('\n')
        .filter(|line| !line.trim_start().starts_with('#'))
        .collect();
    let valid = valid
        .replace("ignore: []", "ignore: ['gen/**', '*.{a,b}']")
        .replace("regex: []", "regex: ['_pb\\.(go|cc)$']");
    fuzz(&valid, 40, |text, _| {
        let read = Config::parse(text).map(|config| config.ignores("gen/a_pb.go"));
        read.inspect_err(|error| assert!(error.subject.starts_with(CONFIG_FILE), "{error}"))
            .is_ok()
    });
}

#[test]
fn artifacts_and_packages() {
    let project = plant();
    let agent = Agent::new(&project);
    agent.ok("knowledge", json!({"op": "export", "path": "k.md"}));
    agent.ok("work", json!({"op": "export", "path": "items.json"}));
    fuzz(&project.read("k.md"), 15, |text, _| {
        let Ok(artifact) = Artifact::parse("k.md", text) else {
            return false;
        };
        assert_eq!(
            Artifact::parse("k.md", &artifact.render().unwrap()).unwrap(),
            artifact
        );
        true
    });
    let board = crate::client::board(&project);
    fuzz(&project.read("items.json"), 40, |text, _| {
        let items = |text: &str| {
            Some(Vec::from_iter(
                package::unpack("", text)
                    .ok()?
                    .into_iter()
                    .map(|(item, _)| item.into()),
            ))
        };
        let Some(read) = items(text) else {
            return false;
        };
        assert_eq!(items(&package::pack(&board, &read).unwrap()), Some(read));
        true
    });
}

#[test]
fn ids() {
    let board = crate::client::board(&plant());
    for valid in [
        "PMP-IO-001",
        "T-0007",
        "P-01MBBHRRNRENJAE3AJ0BNQFWQZ",
        "cpp:A.f/1+int@a.cc~1of2",
    ] {
        fuzz(valid, 50, |text, _| {
            if let Some((stem, number)) = rules::id::split(text) {
                assert_eq!(
                    rules::id::split(&rules::id::join(stem, number)),
                    Some((stem, number))
                );
            }
            assert!(text.starts_with(board.short(text)) && text.contains(rules::node::name(text)));
            assert!(
                work::target::same_node(text, text) && text.contains(work::target::path_of(text))
            );
            assert!(work::id::date(text).is_none_or(|date| date.len() == 10));
            let found = board.resolve(text).map(|item| item.id.clone());
            assert!(
                found
                    .iter()
                    .all(|id| id.contains(&text.trim().to_uppercase()))
            );
            true
        });
    }
}

/// What the readers let through goes on into every tool.
#[test]
fn tools_on_damaged_files() {
    let item = "P-01M";
    let calls = [
        ("check", json!({"fix": true})),
        ("state", json!({})),
        ("research", json!({"q": "stop the pump in Scale"})),
        (
            "get",
            json!({"id": "pump API-SAXPY skill:cuda PMP-API-001 T-01M", "depth": 1, "detail": "full"}),
        ),
        ("find", json!({"q": "pump", "scope": "history"})),
        ("grill", json!({"id": item})),
        ("move", json!({"id": item, "to": "archived"})),
        ("work", json!({"op": "pick"})),
        ("compact", json!({"apply": true})),
        ("knowledge", json!({"op": "export"})),
    ];
    let (original, project) = (plant(), plant());
    let files = [SPEC, WORK, JOURNAL, ANCHORS, CARD, SKILL];
    let agent = Agent::named(&project, "ana");
    for path in files {
        fuzz(&original.read(path), 1, |text, random| {
            files
                .iter()
                .for_each(|file| project.write(file, original.read(file)));
            project.write(path, text);
            let mut succeeds = |_: &u8| {
                let (tool, arguments) = &calls[random.usize(..calls.len())];
                let run = agent.call(tool, arguments.clone());
                assert!(!run.stdout.contains("! BUG"), "{tool}: {}", run.stdout);
                run.code == 0
            };
            (0..4).filter(&mut succeeds).count() > 0
        });
    }
}
