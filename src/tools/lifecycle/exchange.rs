//! The files that a caller names for an export or an import.

use crate::error::{Error, Result};
use crate::tools::Call;
use crate::workspace::STATE_DIR;

/// The text of a file in the workspace that a caller named.
pub fn read_input(call: &Call, given: &str) -> Result<String> {
    let path = call.workspace().relative(given.trim())?;
    let missing = || {
        Error::refusal(
            "IO",
            "no such file",
            "give its path from the workspace's root",
        )
        .about(given)
    };
    call.workspace().read_text(&path)?.ok_or_else(missing)
}

/// Writes `text` to the file that the argument `path` names, and returns that path. A file that
/// is there is replaced only if `is_ours` knows its text for an earlier output.
pub fn write_output(
    call: &Call,
    text: &str,
    is_ours: impl Fn(&str, &str) -> bool,
) -> Result<String> {
    call.args.require("path")?;
    let path = call.path("path")?;
    let refuse = |cause| Err(Error::refusal("PATH", cause, "name another file").about(&path));
    if path.is_empty()
        || path
            .split('/')
            .any(|part| part.eq_ignore_ascii_case(STATE_DIR))
    {
        return refuse("this is no place for an export");
    }
    let mut tx = call.transaction()?;
    if tx
        .text(&path)?
        .is_some_and(|old| !old.is_empty() && !is_ours(&path, &old))
    {
        return refuse("the file exists and is no earlier export");
    }
    tx.allow(&path);
    tx.write(&path, text)?;
    tx.commit().map(|()| path)
}
