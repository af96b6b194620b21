//! Carries the rules, anchors and history that another checkout changed over to this one.
//!
//! This is a three-way merge by rule and by anchor. Merging by line would call any two additions
//! at the end of a file a conflict. Replaying twice is the same as once.

use rustc_hash::{FxHashMap, FxHashSet};

use super::anchors::{self, Anchor, Anchors, Restamp};
use super::spec::{self, Spec};
use super::splice;
use crate::error::{Error, Result};
use crate::workspace::files::Snapshot;
use crate::workspace::journal::{self, Journal};
use crate::workspace::text::{hash, line_ending, lines};
use crate::workspace::write::Transaction;

/// Stages in `tx` what `side` has changed in spec files, anchors and journals. `base` gives a
/// file's text as it was when the two parted, or `None` if it did not exist. A rule that both
/// have changed, each in its own way, is a conflict.
pub fn replay(
    tx: &mut Transaction,
    side: &Snapshot,
    base: impl Fn(&str) -> Result<Option<String>>,
) -> Result<()> {
    let base = |path: &str| base(path).map(Option::unwrap_or_default);
    let mut dirs = [side.contexts(), tx.contexts()].concat();
    dirs.sort();
    dirs.dedup();
    for dir in &dirs {
        let path = spec::path(dir);
        let (before, theirs) = (base(&path)?, side.text(&path)?.unwrap_or_default());
        if hash(&before) != hash(&theirs) {
            let ours = tx.text(&path)?.unwrap_or_default();
            match merge_spec(dir, &before, &ours, &theirs)? {
                merged if merged.is_empty() => tx.remove(path)?,
                merged => tx.write(path, merged)?,
            }
        }
        let theirs = journal::read(side, dir)?;
        if !theirs.events.is_empty() {
            // What was there before and is gone here was compacted, and stays gone.
            let before = Journal::parse(dir, base(&journal::path(dir))?.as_bytes());
            let ours = journal::read(tx, dir)?;
            for event in theirs
                .events
                .iter()
                .filter(|event| !before.contains(event) && !ours.contains(event))
            {
                tx.append_line(journal::path(dir), event.line())?;
            }
        }
    }
    replay_anchors(
        tx,
        &Anchors::parse(&base(anchors::PATH)?)?,
        &*Anchors::load(side)?,
    )
}

/// The other side's row wins: should it be out of date after the merge, `check` says so.
fn replay_anchors(tx: &mut Transaction, before: &Anchors, theirs: &Anchors) -> Result<()> {
    let unchanged: FxHashSet<&Anchor> = before.iter().collect();
    let kept: FxHashSet<_> = theirs.iter().map(Anchor::key).collect();
    let mut restamp = Restamp::default();
    before
        .iter()
        .filter(|anchor| !kept.contains(&anchor.key()))
        .for_each(|anchor| restamp.remove(anchor));
    for anchor in theirs.iter().filter(|anchor| !unchanged.contains(anchor)) {
        restamp.set(&anchor.node, anchor.clone());
    }
    restamp.stage(tx).map(drop)
}

/// A block's heading without its nodes, and which block of that heading it is. What stands before
/// the first heading has an empty one.
type BlockKey<'a> = (&'a str, usize);

fn blocks(text: &str) -> Vec<(BlockKey<'_>, &str)> {
    let headings = lines(text).filter_map(|line| {
        Some((
            line.start,
            spec::heading(line.text)?.split('{').next()?.trim_end(),
        ))
    });
    let starts: Vec<(usize, &str)> = [(0, "")]
        .into_iter()
        .chain(headings)
        .chain([(text.len(), "")])
        .collect();
    let mut counts = FxHashMap::default();
    let block = |pair: &[(usize, _)]| {
        let count: &mut usize = counts.entry(pair[0].1).or_default();
        *count += 1;
        ((pair[0].1, *count), &text[pair[0].0..pair[1].0])
    };
    starts
        .windows(2)
        .map(block)
        .filter(|(_, block)| !block.is_empty())
        .collect()
}

fn merge_spec(dir: &str, before: &str, ours: &str, theirs: &str) -> Result<String> {
    let prose: Vec<&str> = Spec::parse(dir, theirs)?
        .prose
        .iter()
        .map(|prose| prose.name)
        .collect();
    Spec::parse(dir, ours)?;
    if hash(ours) == hash(before) {
        return Ok(theirs.to_owned());
    }
    let eol = line_ending(ours);
    let converted = |block: &str| block.replace("\r\n", "\n").replace('\n', eol);
    let (our_blocks, their_blocks) = (blocks(ours), blocks(theirs));
    let [old, here, there] =
        [blocks(before), our_blocks.clone(), their_blocks.clone()].map(FxHashMap::from_iter);
    let same = |a: Option<&&str>, b: Option<&&str>| a.map(hash) == b.map(hash);
    let conflict = |key: BlockKey| {
        let what = if key.0.is_empty() {
            "the front matter"
        } else {
            key.0
        };
        Error::refusal(
            "CONFLICT",
            format!("both checkouts changed {what}"),
            "make it the same in both, then try again",
        )
        .about(spec::path(dir))
    };

    let mut merged = String::new();
    for (key, block) in our_blocks {
        let (old, theirs) = (old.get(&key), there.get(&key));
        match theirs {
            _ if same(old, theirs) || same(Some(&block), theirs) => merged.push_str(block),
            None if same(old, Some(&block)) => {}
            Some(theirs) if same(old, Some(&block)) => {
                merged.push_str(&with_content(block, &converted(theirs)))
            }
            Some(theirs) if prose.iter().any(|name| name.eq_ignore_ascii_case(key.0)) => {
                merged.push_str(&with_content(
                    block,
                    &merge_lines(old.unwrap_or(&""), block, theirs).join(eol),
                ));
            }
            // Each side made the file, and gave it the prefix of its own first rule.
            Some(theirs) if key.0.is_empty() && old.is_none() && is_bare_header(theirs) => {
                merged.push_str(block)
            }
            _ => return Err(conflict(key)),
        }
    }
    for (key, block) in their_blocks
        .into_iter()
        .filter(|(key, _)| !here.contains_key(key))
    {
        match old.get(&key) {
            None if key.0.is_empty() => merged.insert_str(0, &converted(block)),
            None => splice::add_block(&mut merged, "", &block.trim_end().replace("\r\n", "\n")),
            old if same(old, Some(&block)) => {}
            _ => return Err(conflict(key)),
        }
    }
    Ok(merged)
}

/// `content`, followed by the blank lines that followed `block`.
fn with_content(block: &str, content: &str) -> String {
    [content.trim_end(), &block[block.trim_end().len()..]].concat()
}

/// Our lines less those that the other side removed, and then those that it added.
fn merge_lines<'a>(before: &'a str, ours: &'a str, theirs: &'a str) -> Vec<&'a str> {
    let [old, here, there] =
        [before, ours, theirs].map(|text| text.lines().collect::<FxHashSet<_>>());
    let kept = ours
        .trim_end()
        .lines()
        .filter(|line| line.is_empty() || there.contains(line) || !old.contains(line));
    kept.chain(
        theirs
            .trim_end()
            .lines()
            .filter(|line| !old.contains(line) && !here.contains(line)),
    )
    .collect()
}

fn is_bare_header(text: &str) -> bool {
    lines(text).all(|line| {
        line.is_blank()
            || ["---", "schema:", "prefix:"]
                .iter()
                .any(|lead| line.text.starts_with(lead))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const BASE: &str =
        "---\nschema: v1\n---\n\n## intent\n- one\n\n## A-001\nfirst\n\n## A-002\nsecond\n";

    #[test]
    fn changes_to_different_rules_merge_once() {
        let ours = BASE
            .replace("- one", "- one\n- ours")
            .replace("second", "ours")
            + "\n## A-003\nthird\n";
        let theirs = BASE
            .replace("- one", "- one\n- theirs")
            .replace("## A-001\nfirst\n\n", "")
            + "\n## A-004 {applies: c:f}\nfourth\n";
        let merged = merge_spec("", BASE, &ours, &theirs).unwrap();
        let expected = "---\nschema: v1\n---\n\n## intent\n- one\n- ours\n- theirs\n\n## A-002\nours\n\n## A-003\nthird\n\n## A-004 {applies: c:f}\nfourth\n";
        assert_eq!(merged, expected);
        assert_eq!(merge_spec("", BASE, &merged, &theirs).unwrap(), expected);
    }

    #[test]
    fn changes_to_one_rule_conflict() {
        let theirs = BASE.replace("first", "theirs");
        for ours in [
            BASE.replace("first", "ours"),
            BASE.replace("## A-001\nfirst\n\n", ""),
        ] {
            assert_eq!(
                merge_spec("", BASE, &ours, &theirs).unwrap_err().cause,
                "both checkouts changed A-001"
            );
        }
    }

    #[test]
    fn two_checkouts_that_each_add_a_rule_end_with_both() {
        use crate::rules::{NewRule, Rules, add};
        let roots = ["A", "B"].map(|stem| {
            let root = tempfile::tempdir().unwrap();
            let mut tx = Transaction::begin(root.path(), &[]).unwrap();
            let anchors = vec![Anchor::pending("c:stop")];
            let rule = NewRule {
                dir: "gpu",
                stem,
                text: "The pump SHALL stop.",
                anchors,
                ..NewRule::default()
            };
            add(&mut tx, rule, &|_, next| Ok(next)).unwrap();
            tx.commit().unwrap();
            root
        });
        let mut tx = Transaction::begin(roots[0].path(), &[]).unwrap();
        for _ in 0..2 {
            replay(
                &mut tx,
                &Snapshot::open(roots[1].path(), &[]).unwrap(),
                |_| Ok(None),
            )
            .unwrap();
            assert_eq!(
                Rules::load(&tx)
                    .unwrap()
                    .all()
                    .map(|rule| &rule.id)
                    .collect::<Vec<_>>(),
                ["A-001", "B-001"]
            );
            assert_eq!(
                (
                    Anchors::load(&tx).unwrap().rows.len(),
                    journal::read_all(&tx).unwrap().len()
                ),
                (2, 2)
            );
        }
    }
}
