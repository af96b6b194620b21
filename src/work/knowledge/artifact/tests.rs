//! Merging, and artifacts as chance damages them.

use super::*;

fn decision(source: &str, choice: &str) -> Artifact {
    let text = format!(
        "---\nschema: v1\nkind: knowledge\nsources: [{source}]\n---\n\n## adr 0\nquestion: Which size?\n\
             decision: \"{choice}\"\ncount: 9\nsources:\n    - source: {source}\n      dir: \"\"\n"
    );
    Artifact::parse("k.md", &text).unwrap()
}

fn choices(artifact: &Artifact) -> Vec<(&str, usize)> {
    let entries = artifact.groups().flatten();
    entries
        .map(|entry| (entry.decision.as_str(), entry.count))
        .collect()
}

#[test]
fn equal_entries_unite_and_disagreeing_ones_stay_apart() {
    let mut all = decision("a", "128");
    all.merge(decision("b", "256"));
    all.merge(decision("c", "128"));
    assert_eq!(choices(&all), [("128", 2), ("256", 1)]);
    let settled = all.render().unwrap()
        + "\n## resolution adr 0\nwinner: {question: \"Which size?\", decision: \"256\"}\nlosers: [{decision: \"128\"}]\n";
    let mut settled = Artifact::parse("k.md", &settled).unwrap();
    settled.merge(all);
    assert_eq!(choices(&settled), [("256", 1)]);
}

#[test]
fn mistakes_name_their_line() {
    let head = "---\nschema: v1\nkind: knowledge\n---\n";
    let subject = |text: String| Artifact::parse("k.md", &text).unwrap_err().subject;
    assert_eq!(subject(format!("{head}\n## recipe 0\n")), "k.md:6");
    assert_eq!(
        subject(format!("{head}## rule 0\ntext: x\ncount: many\n")),
        "k.md:7"
    );
    assert_eq!(subject("---\nschema: v1\n---\n".into()), "k.md");
}

#[test]
fn any_text_comes_back_and_any_damage_is_survived() {
    const PIECES: [&str; 16] = [
        "\n",
        "\n\n",
        "\r\n",
        " ",
        "## rule 0",
        "---",
        "text: x",
        "\"",
        "'",
        "#",
        "null",
        "- ",
        "é",
        "\t",
        "128",
        "a long run of plain words that a writer may want to fold over several lines",
    ];
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..300 {
        let mut noise = || -> String {
            (0..random.usize(..7))
                .map(|_| PIECES[random.usize(..16)])
                .collect()
        };
        let mut artifact = Artifact::default();
        artifact.add(Entry {
            kind: EntryKind::Adr,
            question: format!("{}?{}", noise(), noise()),
            decision: noise(),
            options: vec![noise()],
            ..Entry::default()
        });
        let mut text = artifact.render().unwrap();
        assert_eq!(Artifact::parse("k.md", &text).unwrap(), artifact, "{text}");
        let damage = noise();
        text.insert_str(
            text.floor_char_boundary(random.usize(..text.len())),
            &damage,
        );
        if let Err(error) = Artifact::parse("k.md", &text) {
            assert!(error.subject.starts_with("k.md"), "{error}");
        }
    }
}
