//! Seeded property tests of the readers and writers of spec files, anchors and journals.

use fastrand::Rng;

use super::splice::{self, Revision};
use super::*;
use crate::workspace::journal::Journal;
use crate::workspace::text::one_line;
use crate::workspace::write::Transaction;

const FRAGMENTS: [&str; 40] = [
    "\n",
    "\n",
    "\n",
    "\r\n",
    "\r",
    " ",
    "\t",
    "\u{feff}",
    "\u{2028}",
    "é",
    "\0",
    "## ",
    "# ",
    "---",
    "\n## A-001",
    "\n## B-002 {applies: c:f,go:p.G}\n",
    "\n## intent\n",
    "{applies:",
    "}",
    "{",
    ",",
    ", ",
    ".",
    "Rationale:",
    "\nrationale: why",
    "The pump",
    " SHALL ",
    "WHEN ",
    "IF ",
    "WHILE ",
    "WHERE ",
    "THEN ",
    "the ",
    "<<<<<<< a",
    "=======",
    ">>>>>>> b",
    "1-2",
    "\"",
    "{\"ev\":\"x\"}",
    "scope: [",
];

fn noise(random: &mut Rng, most: usize) -> String {
    (0..random.usize(..=most))
        .map(|_| FRAGMENTS[random.usize(..FRAGMENTS.len())])
        .collect()
}

fn summary(rule: &Rule) -> (String, String, String, Vec<String>) {
    (
        rule.id.clone(),
        rule.text.clone(),
        rule.rationale.clone(),
        rule.applies.clone(),
    )
}

#[test]
fn any_text_is_read_or_refused_and_survives_an_edit() {
    let mut random = Rng::with_seed(1);
    let mut edited = 0;
    for _ in 0..3000 {
        let text = noise(&mut random, 30);
        lint::sentence(&text);
        let journal = Journal::parse("", text.as_bytes());
        assert!(journal.events.len() + journal.malformed.len() <= text.lines().count());
        assert!(Anchors::parse(&text).is_ok() || text.contains("<<<<<<<") || !text.contains('\n'));
        let Ok(spec) = Spec::parse("", &text) else {
            continue;
        };
        let before: Vec<_> = spec.rules.iter().map(summary).collect();
        let rules_of = |text: &str| {
            Spec::parse("", text)
                .unwrap()
                .rules
                .iter()
                .map(summary)
                .collect::<Vec<_>>()
        };

        let mut added = text.clone();
        splice::add_rule(
            &mut added,
            "N-001",
            &[],
            "The fan SHALL turn.",
            &noise(&mut random, 5),
        );
        assert!(
            added.starts_with(&text) || text.trim_start_matches('\u{feff}').trim().is_empty(),
            "{text:?}"
        );
        assert_eq!(rules_of(&added).len(), before.len() + 1, "{text:?}");

        let Some(rule) = spec.rules.first() else {
            continue;
        };
        assert_eq!(
            splice::revise_rules(&text, [(rule, Revision::default())]),
            text
        );
        let (applies, rationale) = (["c:new".to_owned()], noise(&mut random, 3));
        let revision = Revision {
            applies: Some(&applies),
            sentence: Some("The fan SHALL turn."),
            rationale: Some(&rationale),
        };
        let after = rules_of(&splice::revise_rules(&text, [(rule, revision)]));
        assert_eq!(
            (&after[1..], &after[0].3[..]),
            (&before[1..], &applies[..]),
            "{text:?}"
        );
        assert!(after[0].1.starts_with("The fan SHALL turn."), "{text:?}");
        assert_eq!(
            rules_of(&splice::remove_rule(&text, rule)),
            before[1..],
            "{text:?}"
        );
        edited += 1;
    }
    assert!(edited > 1000, "only {edited} inputs held a rule");
}

#[test]
fn what_is_written_reads_back_and_retiring_restores_the_file() {
    let root = tempfile::tempdir().unwrap();
    let mut random = Rng::with_seed(2);
    for eol in ["\n", "\r\n"] {
        let original = "\u{feff}---\nowner: me\n---\n# Pump\n\n## P-998\nThe pump  SHALL stop. \n\n## Loose ends\n\tkept\n".replace('\n', eol);
        let mut tx = Transaction::begin(root.path(), &[]).unwrap();
        tx.write(spec::path(""), original.clone()).unwrap();
        let mut sentence = || {
            format!(
                "The fan SHALL turn {} now.",
                noise(&mut random, 6).replace("SHALL", "shall")
            )
        };
        for number in 999..1040 {
            let (text, rationale) = (sentence(), sentence());
            let new = NewRule {
                stem: "P",
                text: &text,
                rationale: &rationale,
                anchors: vec![Anchor::pending("c:turn")],
                ..NewRule::default()
            };
            let id = add(&mut tx, new, &|_, next| Ok(next)).unwrap();
            assert_eq!(id, format!("P-{number}"));
            let read = |tx: &Transaction, text: &str, rationale: &str| {
                let rules = Rules::load(tx).unwrap();
                let rule = rules.get(&id).unwrap().clone();
                assert_eq!(
                    summary(&rule),
                    (
                        id.clone(),
                        one_line(text),
                        one_line(rationale),
                        vec!["c:turn".into()]
                    )
                );
                let stamped: Vec<_> = Anchors::load(tx)
                    .unwrap()
                    .iter()
                    .map(|anchor| anchor.rule_hash.clone())
                    .collect();
                assert_eq!((rules.all().count(), stamped), (2, vec![rule.hash()]));
                rule
            };
            let rule = read(&tx, &text, &rationale);
            let (text, rationale) = (
                sentence(),
                if number % 2 == 0 {
                    sentence()
                } else {
                    String::new()
                },
            );
            edit(
                &mut tx,
                &rule,
                Edit {
                    text: Some(&text),
                    rationale: Some(&rationale),
                    ..Edit::default()
                },
            )
            .unwrap();
            let rule = read(&tx, &text, &rationale);
            retire(&mut tx, &rule, "").unwrap();
            assert_eq!(tx.text(&spec::path("")).unwrap().unwrap(), original);
        }
    }
}
