//! The EARS linter, for one sentence and for a workspace's spec files.

use super::cascade::{Rules, read_spec};
use super::ears::Pattern;
use super::id;
use super::spec::{self, NearMiss, Rule, Spec};
use crate::error::Error;
use crate::workspace::files::Snapshot;
use crate::workspace::text::one_line;

const MAX_WORDS: usize = 40;
const KEYWORDS: [&str; 5] = ["WHEN", "WHILE", "IF", "WHERE", "THEN"];
const VAGUE_TERMS: [&str; 22] = [
    "appropriate",
    "appropriately",
    "properly",
    "adequate",
    "user-friendly",
    "as needed",
    "if necessary",
    "etc",
    "and so on",
    "robust",
    "efficient",
    "efficiently",
    "fast",
    "quickly",
    "easily",
    "seamless",
    "seamlessly",
    "reasonable",
    "reasonably",
    "flexible",
    "intuitive",
    "handle",
];

/// Each code with what it stands for. `E` is an error, `W` a warning.
pub const CODES: [(&str, &str); 10] = [
    ("E001", "The sentence has no SHALL"),
    ("E002", "The sentence is missing or fits no EARS pattern"),
    ("E003", "The sentence has several SHALLs"),
    ("E004", "The sentence holds a vague term"),
    ("E005", "The rule ID or its heading is malformed"),
    ("E006", "The rule ID is used twice"),
    ("W001", "The response names nothing that a test could check"),
    ("W002", "The sentence is too long"),
    ("W003", "A keyword is doubled"),
    ("W004", "A heading starts with a rule ID but opens no rule"),
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Flaw {
    pub code: &'static str,
    pub message: String,
}

impl Flaw {
    fn new(code: &'static str, message: impl Into<String>) -> Self {
        Self {
            code,
            message: message.into(),
        }
    }

    /// An error blocks a write and fails the gate.
    pub fn is_error(&self) -> bool {
        self.code.starts_with('E')
    }
}

/// A flaw in a spec file.
#[derive(Clone, Debug)]
pub struct Finding {
    pub file: String,
    pub line: usize,
    pub flaw: Flaw,
}

/// What is wrong with one sentence.
pub fn sentence(text: &str) -> Vec<Flaw> {
    let text = one_line(text);
    if text.is_empty() {
        return vec![Flaw::new(
            "E002",
            "no sentence; write one under the heading, or make the heading more than one word",
        )];
    }
    let shalls = text.matches("SHALL").count();
    if shalls == 0 {
        return vec![Flaw::new(
            "E001",
            "no SHALL; say what the system SHALL do, in capitals",
        )];
    }
    let mut flaws = Vec::new();
    if Pattern::of(&text) == Pattern::Unknown {
        let shapes =
            "`The X SHALL …`, `WHEN|WHILE|WHERE …, the X SHALL …` or `IF …, THEN the X SHALL …`";
        flaws.push(Flaw::new(
            "E002",
            format!("no EARS pattern fits; write {shapes}"),
        ));
    }
    if shalls > 1 {
        flaws.push(Flaw::new(
            "E003",
            format!("{shalls} SHALLs; write one rule for each"),
        ));
    }
    for term in vague_terms(&text) {
        flaws.push(Flaw::new(
            "E004",
            format!("`{term}` is vague; say what a test would observe"),
        ));
    }
    if text
        .split_once("SHALL ")
        .is_some_and(|(_, response)| !is_concrete(response))
    {
        flaws.push(Flaw::new(
            "W001",
            "the response names nothing concrete; add a number, an identifier or a path",
        ));
    }
    let words: Vec<&str> = text.split(' ').collect();
    if words.len() > MAX_WORDS {
        flaws.push(Flaw::new(
            "W002",
            format!(
                "{} words; keep to {MAX_WORDS} or split the rule",
                words.len()
            ),
        ));
    }
    if let Some(pair) = words
        .windows(2)
        .find(|pair| pair[0] == pair[1] && KEYWORDS.contains(&pair[0]))
    {
        flaws.push(Flaw::new(
            "W003",
            format!("{} is doubled; drop one", pair[0]),
        ));
    }
    flaws
}

/// Those that start a word of `text`, and end before a space, a comma or a dot. Each comes once.
fn vague_terms(text: &str) -> Vec<&'static str> {
    let lower = text.to_lowercase();
    let mut found = Vec::new();
    for start in memchr::memchr_iter(b' ', lower.as_bytes())
        .map(|at| at + 1)
        .chain([0])
    {
        let rest = &lower.as_bytes()[start..];
        let opens = |term: &&str| {
            rest.first() == term.as_bytes().first()
                && matches!(
                    rest.strip_prefix(term.as_bytes()),
                    Some([] | [b' ' | b',' | b'.', ..])
                )
        };
        found.extend(VAGUE_TERMS.into_iter().filter(opens));
    }
    found.sort_unstable();
    found.dedup();
    found
}

/// Whether the text holds a number, code, a path, or a word that is spelled like an identifier.
fn is_concrete(response: &str) -> bool {
    let bytes = response.as_bytes();
    (0..bytes.len()).any(|at| match bytes[at..] {
        [b'0'..=b'9' | b'`' | b'/', ..] | [b'_', b'(', ..] => true,
        [letter, b'A'..=b'Z' | b'(', ..] => letter.is_ascii_alphabetic(),
        [letter, b'.', next, ..] => letter.is_ascii_alphabetic() && next.is_ascii_alphabetic(),
        _ => false,
    })
}

/// The rules of the spec files that can be read, and why the others cannot.
pub fn load_readable(files: &Snapshot) -> (Rules, Vec<Error>) {
    let (mut specs, mut errors) = (Vec::new(), Vec::new());
    for dir in files.contexts() {
        match read_spec(files, dir) {
            Ok(spec) => specs.push(spec),
            Err(error) => errors.push(error),
        }
    }
    (Rules::new(specs), errors)
}

/// What is wrong in `spec`, one of the files of `rules`, by line.
pub fn spec_file(rules: &Rules, spec: &Spec) -> Vec<Finding> {
    let of_rules = spec.rules.iter().flat_map(|rule| {
        rule_flaws(rules, rule)
            .into_iter()
            .map(move |flaw| (rule.line, &rule.id, flaw))
    });
    let ignored = "this heading opens no rule; write `## ID` or `## ID {applies: NODE,NODE}` and nothing more";
    let of_headings = spec
        .near_misses
        .iter()
        .map(|NearMiss { line, id, is_meant }| {
            (
                *line,
                id,
                Flaw::new(if *is_meant { "E005" } else { "W004" }, ignored),
            )
        });
    let mut findings: Vec<Finding> = of_rules
        .chain(of_headings)
        .map(|(line, id, flaw)| Finding {
            file: spec::path(&spec.dir),
            line,
            flaw: Flaw::new(flaw.code, format!("{id}: {}", flaw.message)),
        })
        .collect();
    findings.sort_by_key(|finding| finding.line);
    findings
}

fn rule_flaws(rules: &Rules, rule: &Rule) -> Vec<Flaw> {
    let mut flaws = Vec::new();
    if id::split(&rule.id).is_none() {
        flaws.push(Flaw::new("E005", "not a rule ID such as PMP-IO-001; prose goes under intent, notes, design, context or a heading of several words"));
    }
    if let Some(first) = rules.get(&rule.id).filter(|_| !rules.counts(rule)) {
        flaws.push(Flaw::new(
            "E006",
            format!(
                "the ID is taken at {}:{}; renumber this rule",
                first.file(),
                first.line
            ),
        ));
    }
    flaws.extend(sentence(&rule.text));
    flaws
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_code_has_its_sentence() {
        let long = format!("The pump SHALL stop{} in 2 s.", " now".repeat(34));
        for (text, expected) in [
            ("The pump SHALL stop within 2 s.", ""),
            ("the pump shall handle it", "E001"),
            ("", "E002"),
            ("Pumps SHALL stop in 2 s.", "E002"),
            ("The pump SHALL stop and SHALL ring.", "E003"),
            ("The pump SHALL Handle 2 leaks, etc.", "E004 E004"),
            ("The breakfast handler SHALL close `handle`.", ""),
            ("The pump SHALL stop. Now.", "W001"),
            ("The pump SHALL call stop().", ""),
            ("The pump SHALL use pump.stop", ""),
            ("The pump SHALL use stopNow", ""),
            (&long, "W002"),
            ("WHEN WHEN hot, the pump SHALL stop in 2 s.", "W003"),
        ] {
            let codes: Vec<_> = sentence(text).iter().map(|flaw| flaw.code).collect();
            assert_eq!(codes.join(" "), expected, "{text}");
        }
    }
}
