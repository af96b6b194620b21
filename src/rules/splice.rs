//! Edits the text of a `spec.md`, leaving every byte outside the edit as it is.
//!
//! Each value is put on one line behind a fixed lead, so that none can open a heading.

use std::ops::Range;

use super::spec::{RATIONALE, Rule, Spec, is_rationale};
use crate::workspace::front_matter::SCHEMA;
use crate::workspace::text::{line_ending, lines, one_line, spliced};

/// The parts of a rule to replace.
#[derive(Default)]
pub(super) struct Revision<'a> {
    pub applies: Option<&'a [String]>,
    pub sentence: Option<&'a str>,
    /// An empty one removes it.
    pub rationale: Option<&'a str>,
}

fn heading(id: &str, applies: &[String]) -> String {
    if applies.is_empty() {
        format!("## {id}")
    } else {
        format!("## {id} {{applies: {}}}", applies.join(","))
    }
}

fn rationale_line(rationale: &str) -> String {
    one_line(&format!("{RATIONALE} {rationale}"))
}

/// Adds `block` to the end of `text`, after a blank line. An empty file gets its front matter.
pub(super) fn add_block(text: &mut String, prefix: &str, block: &str) {
    let eol = line_ending(text);
    let filled = text.trim_end().len();
    if text[..filled].trim_start_matches('\u{feff}').is_empty() {
        let prefix = if prefix.is_empty() {
            String::new()
        } else {
            format!("prefix: {prefix}\n")
        };
        *text = format!("---\nschema: {SCHEMA}\n{prefix}---\n\n{block}\n");
        return;
    }
    let breaks = if text.ends_with('\n') {
        text[filled..].matches('\n').count()
    } else {
        0
    };
    let gap = "\n".repeat(2_usize.saturating_sub(breaks));
    text.push_str(&format!("{gap}{block}\n").replace('\n', eol));
}

pub(super) fn add_rule(
    text: &mut String,
    id: &str,
    applies: &[String],
    sentence: &str,
    rationale: &str,
) {
    let mut block = format!("{}\n{}", heading(id, applies), one_line(sentence));
    if !one_line(rationale).is_empty() {
        block = format!("{block}\n\n{}", rationale_line(rationale));
    }
    add_block(text, id.split('-').next().unwrap_or_default(), &block);
}

/// Applies each revision to its rule; the rules must be those that `text` parses to.
pub(super) fn revise_rules<'a>(
    text: &str,
    revisions: impl IntoIterator<Item = (&'a Rule, Revision<'a>)>,
) -> String {
    let eol = line_ending(text);
    let mut edits: Vec<(Range<usize>, String)> = Vec::new();
    for (rule, revision) in revisions {
        let bytes = &rule.bytes;
        let after_heading = bytes.heading.end..bytes.heading.end;
        if let Some(applies) = revision.applies.filter(|applies| *applies != rule.applies) {
            edits.push((bytes.heading.clone(), heading(&rule.id, applies)));
        }
        if let Some(sentence) = revision
            .sentence
            .map(one_line)
            .filter(|sentence| *sentence != rule.text)
        {
            edits.push(match &bytes.sentence {
                Some(old) => (old.clone(), sentence),
                None => (after_heading.clone(), format!("{eol}{sentence}")),
            });
        }
        if let Some(rationale) = revision
            .rationale
            .map(one_line)
            .filter(|rationale| *rationale != rule.rationale)
        {
            edits.push(match &bytes.rationale {
                // An empty line stays where a later rationale would else take the place.
                Some(old)
                    if rationale.is_empty()
                        && !lines(&text[old.end..bytes.block.end])
                            .any(|line| is_rationale(&line)) =>
                {
                    (
                        text[..old.start]
                            .trim_end()
                            .len()
                            .max(end_of_text_before(rule, old.start))
                            ..old.end,
                        String::new(),
                    )
                }
                Some(old) => (old.clone(), rationale_line(&rationale)),
                None => {
                    let end = last_line_end(text, &bytes.block);
                    (
                        end..end,
                        format!("{eol}{eol}{}", rationale_line(&rationale)),
                    )
                }
            });
        }
    }
    spliced(text, edits)
}

/// The end of the heading or sentence that comes last before `offset`, trailing blanks included.
fn end_of_text_before(rule: &Rule, offset: usize) -> usize {
    rule.bytes
        .sentence
        .as_ref()
        .filter(|sentence| sentence.end <= offset)
        .unwrap_or(&rule.bytes.heading)
        .end
}

/// The end of the last line in `block` that is not blank, before its line ending.
fn last_line_end(text: &str, block: &Range<usize>) -> usize {
    let last = lines(&text[block.clone()])
        .filter(|line| !line.is_blank())
        .last();
    block.start + last.map_or(0, |line| line.start + line.text.len())
}

pub(super) fn remove_rule(text: &str, rule: &Rule) -> String {
    let Range { start, end } = rule.bytes.block;
    let mut before = &text[..start];
    let eol = line_ending(text);
    // The blank line that set off the last rule goes with it.
    if end == text.len() && before.ends_with(&eol.repeat(2)) {
        before = &before[..before.len() - eol.len()];
    }
    [before, &text[end..]].concat()
}

/// Adds `lines` to the end of `## intent`, which is opened if need be.
pub(super) fn add_intent(text: &mut String, spec: &Spec, lines: &[String]) {
    let added = lines.join("\n");
    match spec.prose.iter().find(|prose| prose.name == "intent") {
        Some(intent) => text.insert_str(
            intent.end,
            &format!("\n{added}").replace('\n', line_ending(text)),
        ),
        None => add_block(text, "", &format!("## intent\n{added}")),
    }
}
