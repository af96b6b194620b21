//! What git knows of the cards: how they changed since a commit, and each one's log.

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::card::Card;
use super::plan::Plan;
use super::{Fields, handle};
use crate::error::{Error, Result};
use crate::workspace::files::Snapshot;
use crate::workspace::text::{hash, without_bom};
use crate::workspace::write::Transaction;
use crate::workspace::{Git, diff, journal};

/// Names the commit whose plan the code was last brought in line with.
const SYNC_FILE: &str = "constellation/.sync.json";

#[derive(Debug, PartialEq, Eq)]
pub struct Change {
    pub handle: String,
    /// `added`, `modified`, `removed` or `renamed`.
    pub kind: &'static str,
    /// The earlier path of a renamed card.
    pub from: Option<String>,
    pub keys: Vec<String>,
    pub body_changed: bool,
}

fn read_marker(files: &Snapshot) -> Result<Option<Fields>> {
    let parse = |bytes: Vec<u8>| {
        let refuse = |error: serde_json::Error| {
            Error::refusal(
                "SYNC",
                "no JSON object",
                "delete the file, and run `card op=sync`",
            )
            .at(SYNC_FILE, error.line())
        };
        serde_json::from_slice(without_bom(&bytes)).map_err(refuse)
    };
    files.read(SYNC_FILE)?.map(parse).transpose()
}

/// The key that holds the commit, as the file spells it.
fn commit_key(marker: &Fields) -> &str {
    let spelled = marker
        .keys()
        .find(|key| key.to_ascii_lowercase().ends_with("sha"));
    spelled.map_or("synced_sha", String::as_str)
}

/// The commit of the sync point, if one was set.
pub fn sync_point(files: &Snapshot, git: &Git) -> Result<Option<String>> {
    let Some(marker) = read_marker(files)? else {
        return Ok(None);
    };
    let named = marker.get(commit_key(&marker)).and_then(Value::as_str);
    let commit = named.and_then(|revision| git.commit(revision).ok());
    let refuse = || {
        Error::refusal(
            "SYNC",
            "the sync point is no commit of this clone",
            "fetch more history, or run `card op=sync`",
        )
        .about(SYNC_FILE)
    };
    commit.ok_or_else(refuse).map(Some)
}

pub fn set_sync_point(tx: &mut Transaction, commit: &str) -> Result<()> {
    let mut marker = read_marker(tx)?.unwrap_or_default();
    let key = commit_key(&marker).to_owned();
    marker.extend([
        (key, commit.into()),
        ("synced_at".into(), journal::now().into()),
    ]);
    tx.write(SYNC_FILE, format!("{:#}\n", Value::from(marker)))
}

/// How the cards of `plan` differ from those of the commit `base`, by handle.
pub fn changes(plan: &Plan, git: &Git, base: Option<&str>) -> Result<Vec<Change>> {
    let mut entries = diff::entries(git, base)?;
    entries.retain(|entry| handle::of_path(&entry.path).is_some_and(handle::is_valid));
    let stored: Vec<(&str, &str)> = entries
        .iter()
        .filter_map(|entry| Some((entry.path.as_str(), entry.blob.as_deref()?)))
        .collect();
    let blobs = diff::blobs(
        git,
        &stored.iter().map(|(_, blob)| *blob).collect::<Vec<_>>(),
    )?;
    let parsed = stored
        .iter()
        .zip(blobs)
        .map(|((path, _), blob)| Card::parse(path, &String::from_utf8_lossy(&blob)));
    let (kept, gone): (Vec<Card>, Vec<Card>) =
        parsed.partition(|old| plan.get(&old.handle).is_some());
    let mut removed: FxHashMap<String, Vec<Card>> = FxHashMap::default();
    for old in gone {
        removed.entry(content_hash(&old)).or_default().push(old);
    }
    let kept: FxHashMap<&str, &Card> = kept.iter().map(|old| (old.handle.as_str(), old)).collect();

    let mut changes = Vec::new();
    let present = entries.iter().filter_map(|entry| {
        plan.get(handle::of_path(&entry.path)?)
            .filter(|card| card.path == entry.path)
    });
    for card in present {
        let mut change = Change::plain(card, "added");
        if let Some(old) = kept.get(card.handle.as_str()) {
            let keys = card.fields.keys().chain(
                old.fields
                    .keys()
                    .filter(|key| !card.fields.contains_key(*key)),
            );
            change.keys = keys
                .filter(|key| old.fields.get(*key) != card.fields.get(*key))
                .cloned()
                .collect();
            change.body_changed = hash(old.body()) != hash(card.body());
            change.from = (old.path != card.path).then(|| old.path.clone());
            change.kind = if change.from.is_some() {
                "renamed"
            } else {
                "modified"
            };
        } else if let Some(old) = removed.get_mut(&content_hash(card)).and_then(Vec::pop) {
            (change.kind, change.from) = ("renamed", Some(old.path));
        }
        if change != Change::plain(card, "modified") {
            changes.push(change);
        }
    }
    changes.extend(
        removed
            .values()
            .flatten()
            .map(|old| Change::plain(old, "removed")),
    );
    changes.sort_by(|a, b| a.handle.cmp(&b.handle));
    Ok(changes)
}

/// Blind to line endings, which git may convert on a checkout.
fn content_hash(card: &Card) -> String {
    hash(without_bom(card.text.as_bytes()))
}

impl Change {
    fn plain(card: &Card, kind: &'static str) -> Self {
        Self {
            handle: card.handle.clone(),
            kind,
            from: None,
            keys: Vec::new(),
            body_changed: false,
        }
    }
}

/// The commits that touched the card at `path`, newest first: each one's hash, and its date,
/// author and subject.
pub fn log(git: &Git, path: &str) -> Result<Vec<(String, String)>> {
    let text = git.text(&[
        "--literal-pathspecs",
        "log",
        "--follow",
        "--no-show-signature",
        "--format=%h %as %an: %s",
        "--",
        path,
    ])?;
    Ok(text
        .lines()
        .filter_map(|line| line.split_once(' '))
        .map(|(commit, rest)| (commit.to_owned(), rest.to_owned()))
        .collect())
}
