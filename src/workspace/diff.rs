//! Asks git which files differ between a revision and the working tree.

use std::io::{BufRead, Read, Write};
use std::process::Stdio;

use super::Git;
use crate::error::{Error, IoContext, Result};

/// A file that differs.
pub struct Entry {
    pub path: String,
    /// The object that held it at the base, if it was a regular file there.
    pub blob: Option<String>,
    pub is_new: bool,
}

/// The commit to compare the working tree with: where `revision` and `HEAD` parted. `None` in a
/// repository without commits.
pub fn base(git: &Git, revision: &str) -> Result<Option<String>> {
    let head = git.commit("HEAD");
    if head.is_err() && !git.succeeds(&["rev-parse", "--git-dir"])? {
        return Err(Error::refusal(
            "GIT",
            "the workspace is not in a git repository, so nothing counts as changed",
            "name the symbols or files to `get` instead",
        ));
    }
    if revision.is_empty() {
        return Ok(head.ok());
    }
    let head = head?;
    let (from, to) = revision
        .split_once("...")
        .or(revision.split_once(".."))
        .unwrap_or((revision, ""));
    if !to.is_empty() && git.commit(to)? != head {
        let cause = format!("the graph is that of the working tree, and `{to}` is not checked out");
        return Err(Error::refusal(
            "GIT",
            cause,
            format!("check out `{to}`, then give just `{from}`"),
        )
        .about(revision));
    }
    let base = git
        .text(&["merge-base", &git.commit(from)?, &head])
        .map_err(|_| {
            let remedy = "fetch more history: `git fetch --unshallow`, or `fetch-depth: 0` in CI";
            Error::refusal(
                "GIT",
                "no common ancestor with HEAD is in this clone",
                remedy,
            )
            .about(revision)
        })?;
    Ok(Some(base))
}

/// The staged, unstaged and untracked files that differ from `base`, by path.
pub fn entries(git: &Git, base: Option<&str>) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    if let Some(base) = base {
        // Unlike `git diff`, this never rewrites git's index. It may list files that were only touched.
        let raw = git.fields(&[
            "diff-index",
            "--raw",
            "-z",
            "--no-abbrev",
            "--no-renames",
            "--relative",
            base,
            "--",
        ])?;
        for pair in raw.as_chunks::<2>().0 {
            // `:old-mode new-mode old-object new-object status`
            let blob = pair[0]
                .split(' ')
                .nth(2)
                .filter(|_| pair[0].starts_with(":100"));
            entries.push(Entry {
                path: pair[1].clone(),
                blob: blob.map(str::to_owned),
                is_new: pair[0].starts_with(":000"),
            });
        }
    }
    let tracked: &[&str] = if base.is_none() { &["--cached"] } else { &[] };
    let new = git.fields(
        &[
            &["ls-files", "-z", "--others", "--exclude-standard"],
            tracked,
        ]
        .concat(),
    )?;
    entries.extend(new.into_iter().map(|path| Entry {
        path: path.trim_end_matches('/').to_owned(),
        blob: None,
        is_new: true,
    }));
    entries.sort_by(|a, b| a.path.cmp(&b.path));
    entries.dedup_by(|later, first| later.path == first.path);
    Ok(entries)
}

/// The contents of these objects, through one process.
pub fn blobs(git: &Git, objects: &[&str]) -> Result<Vec<Vec<u8>>> {
    if objects.is_empty() {
        return Ok(Vec::new());
    }
    let read = || -> std::io::Result<_> {
        let mut command = git.command(&["cat-file", "--batch"]);
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()?;
        let mut requests = child.stdin.take().expect("stdin is piped");
        let output = std::thread::scope(|scope| {
            scope.spawn(move || writeln!(requests, "{}", objects.join("\n")));
            child.wait_with_output()
        })?;
        let mut rest = &output.stdout[..];
        let next = |object| {
            // `object type size`, the content, and a line break
            let mut header = String::new();
            rest.read_line(&mut header)?;
            let size = header
                .split_whitespace()
                .nth(2)
                .and_then(|size| size.parse().ok());
            let mut content = vec![
                0;
                size.ok_or_else(|| std::io::Error::other(format!(
                    "git has no object {object}"
                )))?
            ];
            rest.read_exact(&mut content)?;
            rest.skip_until(b'\n')?;
            Ok(content)
        };
        objects.iter().map(next).collect()
    };
    read().on("read from git", "the base revision")
}
