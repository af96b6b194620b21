//! Where git keeps the state of a checkout, and of the worktrees that share a repository.

use std::fs;
use std::path::{Path, PathBuf};

pub(super) const GIT: &str = ".git";

/// Opening a named pipe would wait for ever.
pub(super) fn read_regular(file: &Path) -> Option<String> {
    let bytes = file.is_file().then(|| fs::read(file))?.ok()?;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

/// Where git keeps the state of the checkout at `top`.
pub(super) fn git_dir(top: &Path) -> PathBuf {
    let link = read_regular(&top.join(GIT));
    top.join(
        link.as_ref()
            .and_then(|link| link.strip_prefix("gitdir:"))
            .map_or(GIT, str::trim),
    )
}

/// Where git keeps what the worktrees of a repository share.
pub fn common_dir(top: &Path) -> PathBuf {
    let own = git_dir(top);
    read_regular(&own.join("commondir")).map_or_else(|| own.clone(), |path| own.join(path.trim()))
}

/// Whether the checkout at `top` was made by `git worktree add`.
pub fn is_linked_worktree(top: &Path) -> bool {
    git_dir(top).join("commondir").is_file()
}

/// The folder of the main checkout that matches `root`, if that lies in a linked worktree.
pub(super) fn in_main_checkout(root: &Path) -> Option<PathBuf> {
    let top = root
        .ancestors()
        .find(|folder| folder.join(GIT).exists())
        .filter(|top| is_linked_worktree(top))?;
    let common = dunce::canonicalize(common_dir(top)).ok()?;
    Some(common.parent()?.join(root.strip_prefix(top).ok()?))
}
