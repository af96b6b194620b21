//! The contexts that were made so lately that another process's walk may have missed them.

use std::fs;
use std::path::Path;
use std::time::Duration;

use crate::error::{IoContext, Result};
use crate::workspace::CACHE_DIR;
use crate::workspace::disk::{hide_from_git, locate, read_stored, replace_file};
use crate::workspace::files::bundle_path;

const LIST: &str = ".spectackle/cache/new-contexts";
/// Longer than any call takes from its walk to its lock.
const LIFETIME: Duration = Duration::from_secs(120);

pub(in crate::workspace) fn recent(root: &Path) -> Vec<String> {
    let written = fs::metadata(root.join(LIST)).and_then(|meta| meta.modified());
    if !written.is_ok_and(|time| time.elapsed().unwrap_or_default() < LIFETIME) {
        return Vec::new();
    }
    let listed = read_stored(root, LIST).ok().flatten().unwrap_or_default();
    let mut dirs: Vec<String> = serde_json::from_slice(&listed).unwrap_or_default();
    dirs.retain(|dir| {
        locate(root, bundle_path(dir, "").trim_end_matches('/')).is_ok_and(|folder| folder.is_dir())
    });
    dirs
}

/// Tells processes that walked the tree before now about the contexts `dirs`.
pub(super) fn announce(root: &Path, dirs: &[String]) -> Result<()> {
    let listed = serde_json::Value::from([&recent(root), dirs].concat());
    hide_from_git(&locate(root, CACHE_DIR)?).on("write", CACHE_DIR)?;
    replace_file(&root.join(LIST), listed.to_string().as_bytes())
}
