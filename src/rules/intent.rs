//! Adds to a context's `## intent`, the running account of what it is for.

use rustc_hash::FxHashSet;

use super::cascade::read_spec;
use super::{spec, splice};
use crate::error::Result;
use crate::workspace::text::one_line;
use crate::workspace::write::Transaction;

/// Notes archived items, each given as its ID, title and gist, once for each ID. Tells whether any
/// was new.
pub fn append_intents(
    tx: &mut Transaction,
    dir: &str,
    items: &[(&str, &str, &str)],
) -> Result<bool> {
    extend(tx, dir, |intent| {
        let mut noted: FxHashSet<&str> = intent
            .lines()
            .filter_map(|line| line.strip_prefix("- ")?.split(' ').next())
            .collect();
        let entry = |(id, title, gist): &(&str, &str, &str)| {
            let colon = if gist.trim().is_empty() { "" } else { ":" };
            one_line(&format!("- {id} {title}{colon} {gist}"))
        };
        items
            .iter()
            .filter(|item| noted.insert(item.0))
            .map(entry)
            .collect()
    })
}

/// Adds the paragraphs that the section does not hold yet, and counts them.
pub fn append_intent_prose(
    tx: &mut Transaction,
    dir: &str,
    paragraphs: &[String],
) -> Result<usize> {
    let mut added = 0;
    extend(tx, dir, |intent| {
        let mut present: FxHashSet<String> = intent.lines().map(one_line).collect();
        let mut lines = Vec::new();
        for paragraph in paragraphs {
            let own: Vec<String> = paragraph.trim().lines().map(inert).collect();
            if own.iter().any(|line| !present.contains(&one_line(line))) {
                present.extend(own.iter().map(|line| one_line(line)));
                lines.extend(own);
                added += 1;
            }
        }
        lines
    })?;
    Ok(added)
}

/// A line of prose that can be read neither as a section's heading nor as a conflict marker.
fn inert(line: &str) -> String {
    let line = line
        .trim_end()
        .replace(|c: char| c.is_control() && c != '\t', " ");
    if spec::heading(&line).is_some() || line.starts_with("<<<<<<<") || line.starts_with(">>>>>>>")
    {
        format!("\\{line}")
    } else {
        line
    }
}

/// Adds the lines that `missing` finds the section's present text to lack.
fn extend(
    tx: &mut Transaction,
    dir: &str,
    missing: impl FnOnce(&str) -> Vec<String>,
) -> Result<bool> {
    let (path, spec) = (spec::path(dir), read_spec(tx, dir)?);
    let sections = spec.prose.iter().filter(|prose| prose.name == "intent");
    let lines = missing(
        &sections
            .map(|prose| prose.text.as_str())
            .collect::<Vec<_>>()
            .join("\n"),
    );
    if lines.is_empty() {
        return Ok(false);
    }
    let mut text = tx.text(&path)?.unwrap_or_default();
    splice::add_intent(&mut text, &spec, &lines);
    tx.write(path, text)?;
    Ok(true)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn entries_are_added_once_and_forge_nothing() {
        let root = tempfile::tempdir().unwrap();
        let mut tx = Transaction::begin(root.path(), &[]).unwrap();
        tx.write(
            spec::path(""),
            "## intent\r\nPumps.\r\n\r\n## A-001\r\nThe pump SHALL stop.",
        )
        .unwrap();
        for is_new in [true, false] {
            assert_eq!(
                append_intents(&mut tx, "", &[("T-0001", "Stop\n## B-001", "done"); 2]),
                Ok(is_new)
            );
            assert_eq!(
                append_intent_prose(&mut tx, "", &["More.\n## C-001\n".into()]),
                Ok(is_new.into())
            );
            assert_eq!(
                append_intents(&mut tx, "gpu", &[("T-0002", "Start", "")]),
                Ok(is_new)
            );
        }
        let text = |dir| tx.text(&spec::path(dir)).unwrap().unwrap();
        assert_eq!(
            text(""),
            "## intent\r\nPumps.\r\n- T-0001 Stop ## B-001: done\r\nMore.\r\n\\## C-001\r\n\r\n## A-001\r\nThe pump SHALL stop."
        );
        assert_eq!(
            text("gpu"),
            "---\nschema: v1\n---\n\n## intent\n- T-0002 Start\n"
        );
    }
}
