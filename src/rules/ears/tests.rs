//! Composing and parsing, each against the other.

use super::*;

fn slots(given: &[(&str, &str)]) -> Slots {
    Slots::new(|name| given.iter().find(|pair| pair.0 == name).map(|pair| pair.1))
}

#[test]
fn slots_lose_what_the_sentence_supplies() {
    let given = slots(&[
        ("system", " The pump"),
        ("response", "stop\n## X-001."),
        ("condition", "if it leaks,"),
        ("state", "While on"),
    ]);
    assert_eq!(
        given.compose(None),
        Ok(Ok(
            "WHILE on, IF it leaks, THEN the pump SHALL stop ## X-001.".into()
        ))
    );
}

#[test]
fn a_slot_without_a_place_is_refused_and_a_missing_one_asked_for() {
    let event = slots(&[("trigger", "it rains")]);
    assert_eq!(
        event.compose(Some(Pattern::State)).unwrap_err().subject,
        "trigger"
    );
    assert!(
        slots(&[("trigger", "a"), ("condition", "b")])
            .compose(None)
            .is_err()
    );
    let needs = event.compose(Some(Pattern::Complex)).unwrap().unwrap_err();
    assert_eq!(
        needs.iter().map(|need| need.slot).collect::<Vec<_>>(),
        ["state", "system", "response"]
    );
}

#[test]
fn sentences_are_classified() {
    for (sentence, letter) in [
        ("The  pump SHALL stop", "U"),
        ("A pump SHALL stop.", "?"),
        ("WHEN `if (a, b)` holds, an alarm SHALL ring.", "E"),
        ("When it rains, the roof SHALL close.", "?"),
        ("IF it leaks, the pump SHALL stop.", "?"),
        ("WHILE on, IF it leaks, the pump SHALL stop.", "C"),
        ("WHERE fitted, WHILE on, the fan SHALL turn.", "O"),
        ("WHEN hot, WHILE on, the fan SHALL turn.", "C"),
        ("The pump SHALL", "?"),
    ] {
        assert_eq!(Pattern::of(sentence).letter(), letter, "{sentence}");
    }
}

#[test]
fn an_edit_keeps_the_slots_that_it_does_not_name() {
    let (_, earlier) = Slots::parse("WHILE on, WHEN hot, an alarm SHALL ring.").unwrap();
    let edited = |given, pattern| {
        slots(given)
            .inherit(earlier.clone(), pattern)
            .compose(pattern)
            .unwrap()
            .unwrap()
    };
    assert_eq!(
        edited(&[("response", "flash")], None),
        "WHILE on, WHEN hot, an alarm SHALL flash."
    );
    assert_eq!(
        edited(&[("condition", "wet")], None),
        "WHILE on, IF wet, THEN an alarm SHALL ring."
    );
    assert_eq!(
        edited(&[], Some(Pattern::Ubiquitous)),
        "The alarm SHALL ring."
    );
}

#[test]
fn what_is_composed_classifies_as_its_pattern_and_parses_back() {
    let words = [
        "pump", "a,", "the", "then", "`x, y`", "é", "\n", "2.5", "an", "#", "when",
    ];
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..2000 {
        let mut names = vec!["system", "response"];
        names.extend(["feature", "state"].into_iter().filter(|_| random.bool()));
        names.extend([None, Some("trigger"), Some("condition")][random.usize(..3)]);
        let mut phrase = || {
            (0..random.usize(..4)).fold("x".to_owned(), |all, _| {
                all + " " + words[random.usize(..words.len())]
            }) + " y"
        };
        let texts: Vec<String> = names.iter().map(|_| phrase()).collect();
        let given: Vec<_> = names
            .iter()
            .zip(&texts)
            .map(|(name, text)| (*name, text.as_str()))
            .collect();
        let sentence = slots(&given).compose(None).unwrap().unwrap();
        let expected = match names[2..] {
            [] => "U",
            ["trigger"] => "E",
            ["state"] => "S",
            ["condition"] => "N",
            ["feature"] | ["feature", "state"] => "O",
            _ => "C",
        };
        let (pattern, parsed) = Slots::parse(&sentence).unwrap();
        assert_eq!(pattern.letter(), expected, "{sentence}");
        assert_eq!(parsed.compose(None), Ok(Ok(sentence)));
    }
}
